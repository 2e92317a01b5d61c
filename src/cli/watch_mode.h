/* The --watch option: reloading saved files while a scene plays, and waiting for the next save. */
#ifndef LOPE_CLI_WATCH_MODE_H
#define LOPE_CLI_WATCH_MODE_H

#include "stage/file_watch.h"
#include "stage/stage.h"

/* A script watches only the files that it can hot reload. That excludes the scene and the scene's
 * own modules, and every file after a failed load. So --watch also polls the files on the command
 * line, and the scripts and meshes near them. */
typedef struct WatchMode {
    FILE *commentary;
    FileWatch named, neighbours;
} WatchMode;

/* Adds a file from the command line. Complains if the file cannot be read. */
bool watch_add(WatchMode *watch, const char *file);
void watch_free(WatchMode *watch);

/* Forgets every change so far. */
void watch_begin(WatchMode *watch);

/* Lists the neighbours again and forgets their changes. Returns whether there are more than before,
 * which may mend a load that failed for a missing file. */
bool watch_rescan(WatchMode *watch);

/* Reloads saved files into a live world, with a line for each. Returns whether any was reloaded. */
bool watch_reload(const WatchMode *watch, const Stage *stage);

/* Prints a prompt, and blocks until the next save or an interrupt. `fault` is the message of a
 * failed load, or empty. The stages may be closed; the open ones are left muted. */
void watch_wait(WatchMode *watch, Stage *stages, size_t count, const char *fault);

/* Prints and flushes "VERB FILE: DETAILS". */
void watch_say(const WatchMode *watch, const char *verb, const char *file, const char *details);

#endif
