/* The files that a scene is made from, so that a replay can say which have been edited. */
#ifndef LOPE_STAGE_SOURCES_H
#define LOPE_STAGE_SOURCES_H

#include "support/list.h"

#include <stdint.h>

#define MAX_SOURCES 1000

typedef struct SourceFile {
    char *name;        /* from the scene's folder */
    uint32_t checksum; /* of its bytes without carriage returns, which a checkout may add */
} SourceFile;

typedef LIST(SourceFile) Sources;

/* The scene first; then each script or mesh that is named in quotes in it, or in one of those. That
 * also finds what a behaviour will load only later, but not a name that a script puts together. */
Sources sources_find(const char *scene);
void sources_read_checksums(Sources *sources, const char *scene);
void sources_free(Sources *sources);

/* Or NULL. */
const SourceFile *source_named(const Sources *sources, const char *name);

#endif
