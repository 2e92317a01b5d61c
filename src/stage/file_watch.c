#include "stage/file_watch.h"

#include "support/paths.h"
#include "support/system/process.h"

#include <stdlib.h>

void file_watch_add(FileWatch *watch, const char *path) {
    LIST_ADD(watch->files, (WatchedFile){copy_text(path), path_version(path)});
}

void file_watch_clear(FileWatch *watch) {
    for (size_t i = 0; i < watch->files.count; i++) free(watch->files.at[i].path);
    free(watch->files.at);
    *watch = (FileWatch){0};
}

bool file_watch_poll(FileWatch *watch) {
    watch->changing = false;
    watch->next_poll = clock_now() + WATCH_PERIOD;
    for (size_t i = 0; i < watch->files.count; i++) {
        WatchedFile *file = &watch->files.at[i];
        uint64_t version = path_version(file->path);
        watch->changing |= version != file->version;
        file->version = version;
    }
    return watch->changing;
}

bool file_watch_saved(FileWatch *watch) {
    bool was_changing = watch->changing;
    return clock_now() >= watch->next_poll && !file_watch_poll(watch) && was_changing;
}
