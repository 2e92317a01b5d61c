/* The file of --record, which is written as the run goes so that it survives a crash. An existing
 * file that is not a recording may yet turn out to be an input, so it is left alone until the run
 * ends. Meanwhile the recording goes to FILE.part, or to FILE.2.part and so on. */
#ifndef LOPE_STAGE_RECORDING_RECORDING_FILE_H
#define LOPE_STAGE_RECORDING_RECORDING_FILE_H

#include <stdbool.h>
#include <stdio.h>

#define RECORDING_MAGIC "LOPERCRD" /* the first bytes of every recording */

/* A zeroed RecordingFile is closed. */
typedef struct RecordingFile {
    FILE *file;
    char *target;           /* the final path; NULL for a pipe or a device */
    char *written;          /* `target`, or the .part file beside it */
    bool is_new, was_empty; /* what was at `written` before: nothing, or an empty file */
} RecordingFile;

/* These three set errno on failure. Starting again replaces a file, but appends to a pipe. `prefix`
 * is the first bytes to write. */
bool recording_file_start(RecordingFile *out, const char *path, const void *prefix, size_t size);
bool recording_file_write(RecordingFile *out, const void *bytes, size_t size);
bool recording_file_keep(RecordingFile *out);

/* Closes the file and undoes its creation. An older recording that was overwritten stays lost. */
void recording_file_discard(RecordingFile *out);

/* Closes the file, without renaming a .part file. */
void recording_file_close(RecordingFile *out);

/* Returns `path`, or its .part file if the run never ended. The caller frees the result. */
char *recording_file_find(const char *path);

#endif
