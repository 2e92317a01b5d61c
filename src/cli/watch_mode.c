#include "cli/watch_mode.h"

#include "stage/progress.h"
#include "support/paths.h"
#include "support/system/files.h"
#include "support/system/process.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEPTH 2          /* levels of subfolders that are scanned */
#define MAX_ENTRIES 2000 /* scanned for one file, which may be in a home folder */

/* ---- Which files are watched ---- */

typedef LIST(char *) Folders; /* each path ends in a slash */

/* Adds the folder's scripts and meshes to `watch`, and its subfolders to `folders`. */
static void scan_folder(const char *path, FileWatch *watch, Folders *folders, size_t *entries) {
    DIR *folder = opendir(path);
    if (!folder) return;
    const struct dirent *entry = NULL;
    while ((entry = readdir(folder)) && ++*entries <= MAX_ENTRIES) {
        if (entry->d_name[0] == '.') continue;
        char *inner = path_beside(path, entry->d_name);
        FileStatus file;
        if (path_is_source(inner)) {
            file_watch_add(watch, inner);
        } else if (file_status(inner, &file) && file.folder) {
            LIST_ADD(*folders, format_text("%s/", inner));
        }
        free(inner);
    }
    closedir(folder);
}

/* The scan is breadth first, so that the nearest files are found within MAX_ENTRIES. */
static void watch_around(FileWatch *watch, const char *file) {
    Folders folders = {0};
    LIST_ADD(folders, path_beside(file, "./"));
    size_t entries = 0, next = 0;
    for (int depth = 0; depth <= DEPTH; depth++)
        for (size_t end = folders.count; next < end && entries < MAX_ENTRIES; next++)
            scan_folder(folders.at[next], watch, &folders, &entries);
    for (size_t i = 0; i < folders.count; i++) free(folders.at[i]);
    free(folders.at);
}

bool watch_rescan(WatchMode *watch) {
    size_t before = watch->neighbours.files.count;
    file_watch_clear(&watch->neighbours);
    for (size_t i = 0; i < watch->named.files.count; i++)
        watch_around(&watch->neighbours, watch->named.files.at[i].path);
    return watch->neighbours.files.count > before;
}

bool watch_add(WatchMode *watch, const char *file) {
    if (access(file, R_OK) != 0) return complain("cannot read %s: %s", file, strerror(errno));
    file_watch_add(&watch->named, file);
    return true;
}

void watch_free(WatchMode *watch) {
    file_watch_clear(&watch->named);
    file_watch_clear(&watch->neighbours);
}

void watch_begin(WatchMode *watch) {
    file_watch_poll(&watch->named);
    watch->named.changing = false;
    watch_rescan(watch);
}

/* ---- Reloading ---- */

void watch_say(const WatchMode *watch, const char *verb, const char *file, const char *details) {
    char *name = text_clean(file), *rest = text_clean(details);
    progress_wipe();
    put(watch->commentary, "%s %s%s%s\n", verb, name, *rest ? ": " : "", rest);
    (void)fflush(watch->commentary);
    free(name);
    free(rest);
}

/* Prints each reload, and returns whether any file was reloaded or refused. The log prints
 * refusals. */
static bool announce(const WatchMode *watch, lope_world *world) {
    const lope_event *event = NULL;
    bool any = false;
    for (size_t i = 0; (event = lope_world_event(world, i)); i++) {
        any |= event->kind == LOPE_EVENT_RELOAD || event->kind == LOPE_EVENT_ERROR;
        if (event->kind == LOPE_EVENT_RELOAD)
            watch_say(watch, "reloaded", event->file, event->message ? event->message : "");
    }
    lope_world_drop_read_events(world);
    return any;
}

static void discard_events(lope_world *world) {
    for (size_t i = 0; lope_world_event(world, i); i++) continue;
    lope_world_drop_read_events(world);
}

bool watch_reload(const WatchMode *watch, const Stage *stage) {
    lope_error error;
    size_t taken = 0;
    discard_events(stage->world);
    if (!lope_script_poll(stage->script, &taken, &error)) show_fault(error.message);
    announce(watch, stage->world);
    return taken > 0;
}

typedef bool Reload(lope_script *script, size_t *taken, lope_error *error);

/* Mutes the stages, because the load that follows will report the same errors. */
static bool reload_all(const WatchMode *watch, Stage *stages, size_t count, Reload *reload) {
    bool any = false;
    for (Stage *stage = stages; stage < stages + count; stage++) {
        if (!stage->script) continue;
        stage->muted = true;
        discard_events(stage->world);
        reload(stage->script, NULL, NULL);
        any |= announce(watch, stage->world);
    }
    return any;
}

/* An error message starts with "file:", and that file may be in any folder of this machine. */
static FileWatch watch_file_of(const char *fault) {
    FileWatch watch = {0};
    size_t root = file_root_length(fault);
    char *file = format_text("%.*s", (int)(root + strcspn(fault + root, ":")), fault);
    if (*file && !path_is_remote(file)) file_watch_add(&watch, file);
    free(file);
    return watch;
}

void watch_wait(WatchMode *watch, Stage *stages, size_t count, const char *fault) {
    if (interrupted()) return;
    put(watch->commentary, "waiting for a save; Ctrl-C ends\n");
    (void)fflush(watch->commentary);
    FileWatch faulty = watch_file_of(fault);
    bool saved = watch->named.changing;
    while (!saved && !interrupted()) {
        clock_sleep(WATCH_PERIOD);
        saved = file_watch_poll(&watch->named) || file_watch_poll(&watch->neighbours) ||
                file_watch_poll(&faulty) || (*fault && watch_rescan(watch)) ||
                reload_all(watch, stages, count, lope_script_poll);
    }
    file_watch_clear(&faulty);
    /* An editor may empty or remove a file before writing it, so wait until the files settle. */
    do clock_sleep(WATCH_PERIOD);
    while (file_watch_poll(&watch->neighbours) && !interrupted());
    if (saved) reload_all(watch, stages, count, lope_script_reload);
}
