#include "watch.h"

#include "clock.h"
#include "paths.h"
#include "progress.h"
#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define GRACE 3          /* s from a second Ctrl-C until a command that is stuck is ended */
#define DEPTH 2          /* of the folders that are looked into, beneath a file's own */
#define MAX_ENTRIES 2000 /* looked at round one file: it may lie in a home folder */

#ifdef __APPLE__
#define CHANGE_NANOSECONDS(status) (status).st_ctimensec
#else
#define CHANGE_NANOSECONDS(status) (status).st_ctim.tv_nsec
#endif

/* ---- Ctrl-C ---- */

static volatile sig_atomic_t asked_to_end;

static void on_interrupt(int signal_number) {
    (void)signal_number;
    if (asked_to_end) alarm(GRACE);
    asked_to_end = 1;
}

void catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupted(void) {
    return asked_to_end;
}

/* ---- Looking at files ---- */

static uint64_t stamp_of(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) return 0;
    const uint64_t parts[] = {(uint64_t)file.st_ctime, (uint64_t)CHANGE_NANOSECONDS(file),
                              (uint64_t)file.st_mtime, (uint64_t)file.st_size, file.st_ino};
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT(parts); i++) stamp = (stamp ^ parts[i]) * 0x100000001b3U;
    return stamp | (uint64_t)1 << 63;
}

static char *joined(const char *folder, const char *name) {
    char *path = allocate(strlen(folder) + strlen(name) + 2, 1);
    stpcpy(stpcpy(stpcpy(path, folder), *name ? "/" : ""), name);
    return path;
}

static void sight(Sightings *sightings, const char *path) {
    LIST_ADD(*sightings, (Sighting){joined(path, ""), stamp_of(path)});
}

static void forget(Sightings *sightings) {
    for (size_t i = 0; i < sightings->count; i++) free(sightings->at[i].path);
    free(sightings->at);
    *sightings = (Sightings){0};
}

/* Returns whether any had changed. */
static bool look_again(Sightings *sightings) {
    bool changed = false;
    for (size_t i = 0; i < sightings->count; i++) {
        uint64_t stamp = stamp_of(sightings->at[i].path);
        changed |= stamp != sightings->at[i].stamp;
        sightings->at[i].stamp = stamp;
    }
    return changed;
}

/* An editor may empty or remove a file before it writes it. */
static void let_settle(Sightings *sightings) {
    do clock_sleep(WATCH_PERIOD);
    while (look_again(sightings) && !interrupted());
}

/* Adds the folder's sources to `found`, and its folders to `folders`. */
static void list_folder(const char *path, Sightings *found, Sightings *folders, size_t *entries) {
    DIR *folder = opendir(path);
    if (!folder) return;
    const struct dirent *entry = NULL;
    while ((entry = readdir(folder)) && ++*entries <= MAX_ENTRIES) {
        if (entry->d_name[0] == '.') continue;
        char *inner = joined(path, entry->d_name);
        struct stat file;
        if (path_is_source(inner)) {
            sight(found, inner);
        } else if (stat(inner, &file) == 0 && S_ISDIR(file.st_mode)) {
            sight(folders, inner);
        }
        free(inner);
    }
    closedir(folder);
}

/* The nearest come first, in case there are too many. */
static void sight_around(Sightings *found, const char *file) {
    char *copy = joined(file, "");
    Sightings folders = {0};
    sight(&folders, dirname(copy));
    size_t entries = 0, next = 0;
    for (int depth = 0; depth <= DEPTH; depth++)
        for (size_t end = folders.count; next < end && entries < MAX_ENTRIES; next++)
            list_folder(folders.at[next].path, found, &folders, &entries);
    forget(&folders);
    free(copy);
}

/* Returns whether there are more than before: a fault may be a file that was missing. */
static bool list_neighbours(Watch *watch) {
    size_t before = watch->neighbours.count;
    forget(&watch->neighbours);
    for (size_t i = 0; i < watch->files.count; i++)
        sight_around(&watch->neighbours, watch->files.at[i].path);
    return watch->neighbours.count > before;
}

bool watch_add(Watch *watch, const char *file) {
    if (access(file, R_OK) != 0) return complain("cannot read %s: %s", file, strerror(errno));
    sight(&watch->files, file);
    return true;
}

void watch_free(Watch *watch) {
    forget(&watch->files);
    forget(&watch->neighbours);
}

void watch_begin(Watch *watch) {
    look_again(&watch->files);
    list_neighbours(watch);
}

void watch_pass_over_neighbours(Watch *watch) {
    list_neighbours(watch);
}

bool watch_saved(Watch *watch) {
    if (!look_again(&watch->files)) return false;
    let_settle(&watch->files);
    return true;
}

/* ---- Taking them ---- */

void watch_say(const Watch *watch, const char *verb, const char *file, const char *details) {
    char *name = text_clean(file), *rest = text_clean(details);
    progress_wipe();
    put(watch->commentary, "%s %s%s%s\n", verb, name, *rest ? ": " : "", rest);
    (void)fflush(watch->commentary);
    free(name);
    free(rest);
}

/* Returns whether a file was taken or refused. A refusal is shown by the log. */
static bool announce(const Watch *watch, lope_world *world) {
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

static void pass_over_events(lope_world *world) {
    for (size_t i = 0; lope_world_event(world, i); i++) continue;
    lope_world_drop_read_events(world);
}

bool watch_take(const Watch *watch, const Stage *stage) {
    lope_error error;
    size_t taken = 0;
    pass_over_events(stage->world);
    if (!lope_script_poll(stage->script, &taken, &error)) show_fault(error.message);
    announce(watch, stage->world);
    return taken > 0;
}

typedef bool Reload(lope_script *script, size_t *taken, lope_error *error);

/* Refusals are not shown: the load that follows will meet them. */
static bool reload_all(const Watch *watch, Stage *stages, size_t count, Reload *reload) {
    bool any = false;
    for (Stage *stage = stages; stage < stages + count; stage++) {
        if (!stage->script) continue;
        stage->muted = true;
        pass_over_events(stage->world);
        reload(stage->script, NULL, NULL);
        any |= announce(watch, stage->world);
    }
    return any;
}

/* A message starts with "file:", and that file may be anywhere. */
static void sight_culprit(Sightings *sightings, const char *fault) {
    char *file = joined(fault, "");
    file[strcspn(file, ":")] = '\0';
    if (*file) sight(sightings, file);
    free(file);
}

void watch_wait(Watch *watch, Stage *stages, size_t count, const char *fault) {
    if (interrupted()) return;
    put(watch->commentary, "waiting for a save; Ctrl-C ends\n");
    (void)fflush(watch->commentary);
    Sightings culprit = {0};
    sight_culprit(&culprit, fault);
    bool saved = false;
    while (!saved && !interrupted()) {
        clock_sleep(WATCH_PERIOD);
        saved = look_again(&watch->files) || look_again(&watch->neighbours) ||
                look_again(&culprit) || (*fault && list_neighbours(watch)) ||
                reload_all(watch, stages, count, lope_script_poll);
    }
    forget(&culprit);
    let_settle(&watch->neighbours);
    if (saved) reload_all(watch, stages, count, lope_script_reload);
}
