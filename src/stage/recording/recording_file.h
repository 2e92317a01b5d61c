/* An output that is written as the run goes, so that a run that dies leaves it behind.
 *
 * A file that holds something else may yet turn out to be an input. It is left alone until the run
 * is over, and the tape lies beside it meanwhile, with ".part" after its name, or a number and
 * ".part" if that is taken too. */
#ifndef LOPE_STAGE_RECORDING_RECORDING_FILE_H
#define LOPE_STAGE_RECORDING_RECORDING_FILE_H

#include <stdbool.h>
#include <stdio.h>

#define RECORDING_MAGIC "LOPERCRD" /* what each starts with */

/* All zeros is one that is closed. */
typedef struct RecordingFile {
    FILE *file;
    char *target;           /* the file that it is for; NULL for a pipe or a device */
    char *written;          /* that, or the one beside it */
    bool is_new, was_empty; /* what was at `written` before: nothing, or an empty file */
} RecordingFile;

/* These three set errno if they fail. Starting again replaces a file, and goes on in a pipe.
 * `prefix` is what the file or the pipe begins with. */
bool recording_file_start(RecordingFile *out, const char *path, const void *prefix, size_t size);
bool recording_file_write(RecordingFile *out, const void *bytes, size_t size);
bool recording_file_keep(RecordingFile *out);

/* Closes it, and leaves its target as it was before, unless that was an older tape. */
void recording_file_discard(RecordingFile *out);

/* Leaves what has been written where it is. */
void recording_file_close(RecordingFile *out);

/* The path of the tape that was written for `path`, which is beside it if it was never kept.
 * Free it. */
char *recording_file_find(const char *path);

#endif
