#include "stage.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

#define LOOK_PERIOD 0.05 /* s */
#define MEGABYTE 1048576.0

Setup setup_defaults(void) {
    lope_script_def script = lope_script_defaults();
    return (Setup){.hz = lope_world_defaults().tick_rate,
                   .budget = (double)script.budget,
                   .memory = (double)script.memory_limit / MEGABYTE};
}

static void log_nothing(void *user, lope_log_level level, const char *message) {
    (void)user, (void)level, (void)message;
}

bool stage_open(Stage *stage, const Setup *setup, bool quiet, lope_error *error) {
    lope_world_def world = lope_world_defaults();
    world.tick_rate = setup->hz;
    world.seed = (uint64_t)setup->seed;
    if (quiet) world.log = log_nothing;
    lope_script_def script = lope_script_defaults();
    script.budget = (uint64_t)setup->budget;
    script.memory_limit = (size_t)(setup->memory * MEGABYTE);
    stage->world = lope_world_create(&world, error);
    stage->script = stage->world ? lope_script_create(stage->world, &script, error) : NULL;
    for (size_t i = 0; stage->script && i < setup->roots.count; i++)
        if (!lope_script_add_root(stage->script, setup->roots.at[i], error)) return false;
    return stage->script != NULL;
}

void stage_close(Stage *stage) {
    lope_script_destroy(stage->script);
    lope_world_destroy(stage->world);
    *stage = (Stage){0};
}

bool watch_begin(Watch *watch, const char *file) {
    if (stat(file, &watch->seen) != 0)
        return complain("cannot read '%s': %s", file, strerror(errno));
    return S_ISREG(watch->seen.st_mode) ||
           complain("cannot read '%s': it is not a plain file", file);
}

static bool is_same(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

bool watch_saved(Watch *watch, const char *file) {
    if (seconds_now() < watch->next_look) return false;
    watch->next_look = seconds_now() + LOOK_PERIOD;
    struct stat now;
    if (stat(file, &now) != 0) now = (struct stat){0};
    bool was_changing = watch->changing;
    watch->changing = !is_same(&now, &watch->seen);
    watch->seen = now;
    return was_changing && !watch->changing;
}

double seconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
