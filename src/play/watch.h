/* Lope watches what a scene loads. A scene runs only once, so its own file is the host's care. */
#ifndef PLAY_WATCH_H
#define PLAY_WATCH_H

#include <stdbool.h>
#include <sys/stat.h>

typedef struct Watch {
    struct stat seen;
    bool changing;
    double next_look; /* s */
} Watch;

/* Complains if there is no such file. */
bool watch_begin(Watch *watch, const char *file);

/* True once for each save, when the file has come to rest. */
bool watch_saved(Watch *watch, const char *file);

#endif
