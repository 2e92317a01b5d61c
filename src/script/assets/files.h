/* Where an interpreter's files come from: the host's `read` and `stamp`, or else the disk. */
#ifndef LOPE_SCRIPT_ASSETS_FILES_H
#define LOPE_SCRIPT_ASSETS_FILES_H

#include "script/sandbox/roots.h"

#include <lope/files.h>

typedef struct Files {
    const lope_allocator *allocator;
    const Roots *roots; /* NULL allows every path */
    lope_read_fn *read;
    lope_stamp_fn *stamp;
    void *user;
    size_t lenders; /* how many scripts share the host's callbacks */
    lope_reading_fn *reading;
} Files;

typedef LP_ARRAY(char) Bytes;

bool lp_file_exists(const Files *files, const char *path);

/* Reads a whole file of at most `limit` bytes. */
bool lp_file_read(const Files *files, const char *path, size_t limit, Bytes *out,
                  lope_error *error);
void lp_bytes_free(const Files *files, Bytes *bytes);

typedef struct Stamp {
    uint64_t value; /* changes when the file does; 0 if it is missing */
    bool fresh;     /* so new that it may be half written */
    bool unsure;    /* another save could still get the same value */
} Stamp;

Stamp lp_file_stamp(const Files *files, const char *path);

/* Whether some program is known to have it open for writing. */
bool lp_file_is_being_written(const Files *files, const char *path);

#endif
