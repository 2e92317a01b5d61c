#include "script/files.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* Seconds. FAT keeps times in steps of two. */
enum { COARSEST_FILE_TIME = 2 };

bool lp_file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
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

uint64_t lp_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return 0;
    time_t latest = status.st_mtime > status.st_ctime ? status.st_mtime : status.st_ctime;
    if (difftime(time(NULL), latest) <= COARSEST_FILE_TIME) return 0;
    const uint64_t parts[] = {(uint64_t)status.st_mtime, (uint64_t)status.st_ctime,
                              (uint64_t)status.st_size, (uint64_t)status.st_ino};
    uint64_t stamp = 0;
    for (size_t i = 0; i < LP_COUNT(parts); i++) stamp = (stamp ^ parts[i]) * 0x100000001b3U;
    return stamp | (uint64_t)1 << 63;
}

double lp_wall_time(void) {
    struct timespec now;
    if (!timespec_get(&now, TIME_UTC)) return 0;
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
