/* A world with a scene on it, and the watch on the scene's file. */
#ifndef PLAY_STAGE_H
#define PLAY_STAGE_H

#include "cli/command.h"

#include <lope/script.h>
#include <sys/stat.h>

/* What the command line asks for. */
typedef struct Setup {
    const char *scene;
    const char *record; /* or NULL */
    Words roots;
    double hz;
    double seed;
    double budget; /* instructions in one callback */
    double memory; /* MB */
} Setup;

Setup setup_defaults(void);

typedef struct Stage {
    lope_world *world;
    lope_script *script;
} Stage;

/* Opens an empty stage. Its log goes to standard error, unless it is `quiet`. Whether it fails or
 * not, close it. */
bool stage_open(Stage *stage, const Setup *setup, bool quiet, lope_error *error);
void stage_close(Stage *stage);

/* Lope watches what a scene loads. A scene runs only once, so its own file is the host's care. */
typedef struct Watch {
    struct stat seen;
    bool changing;
    double next_look; /* s */
} Watch;

/* Complains if there is no such file. */
bool watch_begin(Watch *watch, const char *file);

/* True once for each save, when the file has come to rest. */
bool watch_saved(Watch *watch, const char *file);

/* Real seconds, from some moment. */
double seconds_now(void);

#endif
