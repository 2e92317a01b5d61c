#include "script/assets/files.h"

#include "base/error.h"
#include "script/assets/disk.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* In seconds. FAT stores file times in steps of 2 s. */
#define COARSEST_FILE_TIME 2.1

/* In seconds. This is longer than a writer's pauses, and than the resolution of a file system with
 * fractional times. */
#define SETTLING_TIME 0.04

static bool cannot_read(const char *path, const char *cause, lope_error *error) {
    return lp_fail(error, LOPE_ERROR_FILE, "cannot read '%s': %s", path, cause);
}

static bool too_large(const char *path, size_t limit, lope_error *error) {
    return lp_fail(error, LOPE_ERROR_FILE, "cannot read '%s': it is larger than %zu MB", path,
                   limit >> 20);
}

/* ---- From the disk ---- */

static bool read_whole(const char *path, Bytes *out, lope_error *error) {
    FILE *file = lp_disk_open(path);
    if (!file) return cannot_read(path, strerror(errno), error);
    bool whole = fread(out->items, 1, out->count, file) == out->count && fgetc(file) == EOF;
    (void)fclose(file);
    return whole || cannot_read(path, "it changed or failed while it was being read", error);
}

static bool read_from_disk(const Files *files, const char *path, size_t limit, Bytes *out,
                           lope_error *error) {
    FileFacts facts;
    if (!lp_disk_facts(path, &facts)) return cannot_read(path, strerror(errno), error);
    /* A pipe or a device may never end. */
    if (!facts.plain) return cannot_read(path, "it is not a plain file", error);
    if (facts.size > limit) return too_large(path, limit, error);
    if (!lp_reserve(files->allocator, out, (size_t)facts.size)) return lp_no_memory(error);
    out->count = (size_t)facts.size;
    return read_whole(path, out, error);
}

static Stamp stamp_on_disk(const char *path) {
    FileFacts facts;
    if (!lp_disk_facts(path, &facts)) return (Stamp){0};
    double age = fabs(lp_wall_time() - facts.changed);
    bool fresh = age < SETTLING_TIME;
    return (Stamp){facts.version | (uint64_t)1 << 63, fresh,
                   fresh || (facts.coarse && age < COARSEST_FILE_TIME)};
}

/* ---- From the host ---- */

typedef struct Receiver {
    const lope_allocator *allocator;
    const char *path;
    size_t limit;
    Bytes *bytes; /* NULL if only existence is wanted */
    bool refused;
    lope_error *error;
} Receiver;

static bool keep(Receiver *receiver, const void *bytes, size_t size) {
    Bytes *out = receiver->bytes;
    if (!out || size == 0) return out != NULL;
    if (!bytes) return cannot_read(receiver->path, "the host gave NULL for bytes", receiver->error);
    if (size > receiver->limit - out->count)
        return too_large(receiver->path, receiver->limit, receiver->error);
    if (!lp_reserve(receiver->allocator, out, out->count + size))
        return lp_no_memory(receiver->error);
    memcpy(out->items + out->count, bytes, size);
    out->count += size;
    return true;
}

static bool receive(lope_file_request *request, const void *bytes, size_t size) {
    Receiver *receiver = request->user;
    receiver->refused = receiver->refused || !keep(receiver, bytes, size);
    return !receiver->refused;
}

static bool ask_host(const Files *files, Receiver *receiver) {
    lope_file_request request = {sizeof request, receiver->path, receive, receiver};
    lope_error cause = {0};
    bool given = files->read(files->user, &request, &cause);
    if (receiver->refused || given) return !receiver->refused;
    if (cause.code == LOPE_ERROR_MEMORY) return lp_no_memory(receiver->error);
    cause.message[sizeof cause.message - 1] = '\0';
    return cannot_read(receiver->path, cause.message[0] ? cause.message : "there is no such file",
                       receiver->error);
}

static bool host_has(const Files *files, const char *path) {
    if (files->stamp) return files->stamp(files->user, path) != 0;
    Receiver receiver = {.path = path};
    return ask_host(files, &receiver) || receiver.refused;
}

/* ---- From either ---- */

bool lp_file_exists(const Files *files, const char *path) {
    if (!lp_roots_check(files->roots, path, NULL)) return false;
    return files->read ? host_has(files, path) : lp_disk_facts(path, &(FileFacts){0});
}

bool lp_file_read(const Files *files, const char *path, size_t limit, Bytes *out,
                  lope_error *error) {
    *out = (Bytes){0};
    if (files->reading && lp_roots_reach(files->roots, path)) files->reading(files->user, path);
    if (!lp_roots_check(files->roots, path, error)) return false;
    if (!lp_reserve(files->allocator, out, 1))
        return lp_no_memory(error); /* so that `items` is never NULL */
    Receiver receiver = {files->allocator, path, limit, out, false, error};
    if (files->read ? ask_host(files, &receiver) : read_from_disk(files, path, limit, out, error))
        return true;
    lp_bytes_free(files, out);
    return false;
}

void lp_bytes_free(const Files *files, Bytes *bytes) {
    lp_free_array(files->allocator, bytes);
}

Stamp lp_file_stamp(const Files *files, const char *path) {
    if (!files->read) return lp_roots_reach(files->roots, path) ? stamp_on_disk(path) : (Stamp){0};
    if (!files->stamp) return (Stamp){.unsure = true};
    if (!lp_roots_check(files->roots, path, NULL)) return (Stamp){0};
    return (Stamp){.value = files->stamp(files->user, path)};
}

bool lp_file_is_being_written(const Files *files, const char *path) {
    return !files->read && lp_roots_check(files->roots, path, NULL) && lp_disk_has_writer(path);
}
