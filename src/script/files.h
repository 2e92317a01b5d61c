/* The only place that touches the file system or the clock. */
#ifndef LOPE_SCRIPT_FILES_H
#define LOPE_SCRIPT_FILES_H

#include <lope/base.h>

typedef struct Bytes {
    char *bytes;
    size_t size;
} Bytes;

typedef struct Path {
    char text[4096];
} Path;

bool lp_file_exists(const char *path);
bool lp_is_folder(const char *path);

/* The absolute path with every link followed. False if there is no such file. */
bool lp_real_path(const char *path, Path *real);

/* Reads a whole file of at most `limit` bytes. */
bool lp_file_read(Bytes *out, const char *path, size_t limit, const lope_allocator *allocator,
                  lope_error *error);
void lp_bytes_free(Bytes *bytes, const lope_allocator *allocator);

typedef struct Stamp {
    uint64_t value; /* changes when the file does; 0 if it is missing */
    bool fresh;     /* so new that it may be half written */
    bool unsure;    /* so new that another save could still get the same value */
} Stamp;

Stamp lp_file_stamp(const char *path);

/* Seconds, for pacing the polls. Nothing that is simulated may depend on it. */
double lp_wall_time(void);

#endif
