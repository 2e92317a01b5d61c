/* The only place that touches the file system or the clock. Paths are UTF-8. */
#ifndef LOPE_SCRIPT_ASSETS_DISK_H
#define LOPE_SCRIPT_ASSETS_DISK_H

#include <lope/base.h>

#include <stdio.h>

typedef struct Path {
    char text[4096];
} Path;

typedef struct FileFacts {
    bool plain, folder;
    uint64_t size;
    uint64_t version; /* changes when the file does */
    double changed;   /* wall time */
    bool coarse;      /* its file system keeps whole seconds */
} FileFacts;

/* These three set errno when they fail. */
bool lp_disk_facts(const char *path, FileFacts *facts);
FILE *lp_disk_open(const char *path);

/* Whether some process has the file open for writing. False where the system cannot tell. */
bool lp_disk_has_writer(const char *path);

/* Whether this system takes the letter as the end of a folder's name. */
bool lp_disk_divides(char letter);

/* The length of the "//server/share" that a path on Windows starts with, or of such a name for a
 * device; 0 for any other path. Just to look at such a path, Windows logs in to the server. */
size_t lp_disk_share_length(const char *path);

/* The absolute path, with every link followed and '/' between its names. */
bool lp_disk_real_path(const char *path, Path *real);

/* Seconds, for pacing the polls. Nothing that is simulated may depend on it. */
double lp_wall_time(void);

#endif
