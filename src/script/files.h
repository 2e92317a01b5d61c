/* The only place that touches the file system or the clock. */
#ifndef LOPE_SCRIPT_FILES_H
#define LOPE_SCRIPT_FILES_H

#include <lope/base.h>

typedef struct Bytes {
    char *bytes;
    size_t size;
} Bytes;

bool lp_file_exists(const char *path);

/* Reads a whole file of at most `limit` bytes. */
bool lp_file_read(Bytes *out, const char *path, size_t limit, const lope_allocator *allocator,
                  lope_error *error);
void lp_bytes_free(Bytes *bytes, const lope_allocator *allocator);

/* A number that changes whenever the file does. It is 0 when only reading can tell: the file is
 * missing, or so new that another save could still get the same time. */
uint64_t lp_file_stamp(const char *path);

/* Seconds, for pacing the polls. Nothing that is simulated may depend on it. */
double lp_wall_time(void);

#endif
