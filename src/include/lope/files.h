/* A host's own source of files, such as its asset pack. See lope_script_def.
 *
 * Threads: these callbacks run on the thread that uses the script, and must not call into it or its
 * world. */
#ifndef LOPE_FILES_H
#define LOPE_FILES_H

#include <lope/base.h>

/* Lope owns the request, which may grow at its end. */
typedef struct lope_file_request lope_file_request;
struct lope_file_request {
    size_t size;
    const char *path; /* as the host named it, or joined with '/' to the folder of such a file */
    /* Hands over the next bytes of the file, which Lope copies. Returns false if Lope wants no
     * more. */
    bool (*add)(lope_file_request *request, const void *bytes, size_t size);
    void *user; /* Lope's */
};

/* Returns false if there is no such file. For any other failure, also write the cause into
 * `error`'s message. */
typedef bool lope_read_fn(void *user, lope_file_request *request, lope_error *error);

/* Returns a number that changes when the file does, once the file is completely written; 0 if there
 * is no such file. */
typedef uint64_t lope_stamp_fn(void *user, const char *path);

/* Called with the path of each file that is about to be read, whether or not the file exists. */
typedef void lope_reading_fn(void *user, const char *path);

#endif
