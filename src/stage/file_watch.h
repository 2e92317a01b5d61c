/* Polls files for changes, by the same file version that the script library uses for hot reload.
 * The library watches what a scene loads; the tools use this for the rest, such as the scene
 * itself. */
#ifndef LOPE_STAGE_FILE_WATCH_H
#define LOPE_STAGE_FILE_WATCH_H

#include "support/list.h"

#include <stdbool.h>
#include <stdint.h>

#define WATCH_PERIOD 0.05 /* s between polls */

typedef struct WatchedFile {
    char *path;
    uint64_t version; /* 0 while the file is missing */
} WatchedFile;

/* A zeroed FileWatch is empty. */
typedef struct FileWatch {
    LIST(WatchedFile) files;
    bool changing;    /* the last poll found a change */
    double next_poll; /* s on the wall clock */
} FileWatch;

/* The file need not exist yet. */
void file_watch_add(FileWatch *watch, const char *path);
void file_watch_clear(FileWatch *watch);

/* Polls now, and returns whether any file has changed since the last poll. */
bool file_watch_poll(FileWatch *watch);

/* Cheap enough for every frame. Returns true once for each save, when the files have been unchanged
 * for a WATCH_PERIOD: an editor may empty or remove a file before writing it. */
bool file_watch_saved(FileWatch *watch);

#endif
