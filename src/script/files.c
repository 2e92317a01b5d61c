#define _XOPEN_SOURCE 700

#include "script/files.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* Seconds. FAT keeps times in steps of two. */
#define COARSEST_FILE_TIME 2.1

/* Seconds: longer than a writer's pauses, and than the steps of a clock that has fractions. */
#define SETTLING_TIME 0.04

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

bool lp_file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

bool lp_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool lp_real_path(const char *path, Path *real) {
    _Static_assert(sizeof real->text >= PATH_MAX, "realpath may write that much");
    return realpath(path, real->text) != NULL;
}

static bool cannot_read(const char *path, const char *cause, lope_error *error) {
    return lp_fail(error, LOPE_ERROR_FILE, "cannot read '%s': %s", path, cause);
}

static bool read_whole(Bytes *out, const char *path, lope_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) return cannot_read(path, strerror(errno), error);
    bool whole = fread(out->bytes, 1, out->size, file) == out->size && fgetc(file) == EOF;
    (void)fclose(file);
    return whole || cannot_read(path, "it changed or failed while it was being read", error);
}

bool lp_file_read(Bytes *out, const char *path, size_t limit, const lope_allocator *allocator,
                  lope_error *error) {
    struct stat status;
    *out = (Bytes){0};
    if (stat(path, &status) != 0) return cannot_read(path, strerror(errno), error);
    /* A pipe or a device may never end. */
    if (!S_ISREG(status.st_mode)) return cannot_read(path, "it is not a plain file", error);
    if ((uint64_t)status.st_size > limit) {
        return lp_fail(error, LOPE_ERROR_FILE, "cannot read '%s': it is larger than %zu MB", path,
                       limit >> 20);
    }
    out->size = (size_t)status.st_size;
    out->bytes = lp_alloc(allocator, out->size, 1);
    if (out->bytes ? read_whole(out, path, error) : lp_no_memory(error)) return true;
    lp_bytes_free(out, allocator);
    return false;
}

void lp_bytes_free(Bytes *bytes, const lope_allocator *allocator) {
    lp_free(allocator, bytes->bytes, bytes->size, 1);
    *bytes = (Bytes){0};
}

static double seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* The age is that of the last change of any kind, which no program can set as it can the other. */
Stamp lp_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (Stamp){0};
    const uint64_t parts[] = {(uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec,
                              (uint64_t)status.st_size,        (uint64_t)status.st_ino};
    uint64_t hash = 0;
    for (size_t i = 0; i < LP_COUNT(parts); i++) hash = (hash ^ parts[i]) * 0x100000001b3U;
    double age = fabs(lp_wall_time() - seconds(status.st_ctim));
    bool fresh = age < SETTLING_TIME, coarse = status.st_mtim.tv_nsec == 0;
    return (Stamp){hash | (uint64_t)1 << 63, fresh, fresh || (coarse && age < COARSEST_FILE_TIME)};
}

double lp_wall_time(void) {
    struct timespec now;
    return timespec_get(&now, TIME_UTC) ? seconds(now) : 0;
}
