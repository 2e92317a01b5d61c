/* What the tools need of the file system beyond standard C. Paths are UTF-8. A function that fails
 * sets errno, and the caller frees a `char *`. */
#ifndef LOPE_SUPPORT_SYSTEM_FILES_H
#define LOPE_SUPPORT_SYSTEM_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct FileStatus {
    bool plain, folder;
    bool device;            /* such as /dev/null or a terminal */
    uint64_t volume, index; /* together, these tell a file that is no device from all others */
    uint64_t size, links;
} FileStatus;

bool file_status(const char *path, FileStatus *status);
bool file_status_of_stdout(FileStatus *status);

/* Whether an existing file may be written. */
bool file_is_writable(const char *path);

/* Whether two absolute paths would name one file, if it were made. */
bool file_names_equal(const char *a, const char *b);

/* The length of the start that makes a path absolute, such as "/" or "C:/"; 0 if it is relative. */
size_t file_root_length(const char *path);

/* Where a symbolic link leads; NULL for any other file. */
char *file_link_target(const char *path);

/* An empty file to write and read, which is deleted when it is closed or the program ends. */
FILE *file_temporary(void);

/* Waits until what has been flushed is on the disk. A pipe or a device always succeeds. */
bool file_sync(FILE *file);

/* Renames a closed file in one step. A file that it replaces gives it its permissions. */
bool file_replace(const char *from, const char *to);

/* Why the last of these, or of C's own, failed. */
const char *file_failure(void);

#endif
