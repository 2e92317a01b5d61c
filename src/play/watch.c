#include "watch.h"

#include "cli/clock.h"
#include "cli/command.h"

#include <errno.h>
#include <string.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

#define LOOK_PERIOD 0.05 /* s */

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
    if (clock_now() < watch->next_look) return false;
    watch->next_look = clock_now() + LOOK_PERIOD;
    struct stat now;
    if (stat(file, &now) != 0) now = (struct stat){0};
    bool was_changing = watch->changing;
    watch->changing = !is_same(&now, &watch->seen);
    watch->seen = now;
    return was_changing && !watch->changing;
}
