/* The files that a scene is made from, so that a replay can say which have been edited. */
#ifndef LOPE_STAGE_SOURCES_H
#define LOPE_STAGE_SOURCES_H

#include "support/list.h"

#include <stdint.h>

#define MAX_SOURCES 1000

typedef struct SourceFile {
    char *name;        /* relative to the scene's folder */
    uint32_t checksum; /* CRC-32 without carriage returns, which a checkout may add */
} SourceFile;

typedef LIST(SourceFile) Sources;

/* Lists the scene, and then each file that a listed file names in quotes. This finds files that a
 * behaviour will load only later, but not names that a script computes. */
Sources sources_find(const char *scene);
void sources_read_checksums(Sources *sources, const char *scene);
void sources_free(Sources *sources);

/* Returns NULL if no source has the name. */
const SourceFile *source_named(const Sources *sources, const char *name);

#endif
