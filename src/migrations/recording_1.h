/* Recordings of format 1, which Lope 0.1.0 wrote. It is compiled into the programs, which alone
 * read recordings. */
#ifndef LOPE_MIGRATIONS_RECORDING_1_H
#define LOPE_MIGRATIONS_RECORDING_1_H

#include <lope/base.h>

/* Turns a recording into format 2, and returns the new size, or 0 on failure. The result is written
 * only if it fits in `capacity`. What the two formats share is copied, and left for the reader of
 * format 2 to check. */
size_t lp_migrate_recording_1(const void *old, size_t old_size, void *bytes, size_t capacity,
                              lope_error *error);

#endif
