/* For --watch: taking saved files, waiting for the next save, and Ctrl-C. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "stage.h"

#define WATCH_PERIOD 0.05 /* s between looks */

/* From now on Ctrl-C and SIGTERM only ask the command to finish. */
void catch_interrupts(void);
bool interrupted(void);

typedef struct Sighting {
    char *path;
    uint64_t stamp; /* 0 while the file is missing */
} Sighting;

typedef LIST(Sighting) Sightings;

/* A script follows the files that it can take live. It does not follow a scene or the scene's own
 * modules, and knows none after a load that failed. So the files that the user named are looked at
 * here, and so are the scripts and meshes around them. */
typedef struct Watch {
    FILE *commentary;
    Sightings files, neighbours;
} Watch;

/* Complains if there is no such file. */
bool watch_add(Watch *watch, const char *file);
void watch_free(Watch *watch);

/* Saves count from now. */
void watch_begin(Watch *watch);

/* For after a run, which has taken the saves of its neighbours as they came. */
void watch_pass_over_neighbours(Watch *watch);

/* Whether a file that was added has been saved since this was last asked, and is whole. */
bool watch_saved(Watch *watch);

/* Takes saved files into a live world, with a line for each. Returns whether any was taken. */
bool watch_take(const Watch *watch, const Stage *stage);

/* Says that it waits, and returns at the next save or when interrupted. `fault` is the message of a
 * load that failed, or empty. The stages, which may be closed, are muted from now on. */
void watch_wait(Watch *watch, Stage *stages, size_t count, const char *fault);

/* A line of commentary about a file, flushed at once. */
void watch_say(const Watch *watch, const char *verb, const char *file, const char *details);

#endif
