#include "hosts/godot/nodes/files.h"

#include "hosts/godot/nodes/output.h"

#include <time.h>

/* Seconds. A file's time is in whole seconds, so a second save may have the time of the first. */
#define FRESH 2

static bool exists(Var path) {
    return gd_to_bool(gd_call_static("FileAccess", "file_exists", path));
}

static bool hand_over(lope_file_request *request, Var file, lope_error *error) {
    if (gd_is_nil(file)) return lg_refuse(error, "the file cannot be opened");
    size_t size;
    do {
        const void *bytes = gd_to_bytes(gd_call(file, "get_buffer", gd_int(1 << 18)), &size);
        if (size > 0 && !request->add(request, bytes, size)) break;
    } while (size > 0);
    return true;
}

static bool read_file(void *user, lope_file_request *request, lope_error *error) {
    enum { READ = 1 };
    (void)user;
    GdMark mark = gd_mark();
    Var path = gd_string(request->path);
    bool found =
        exists(path) &&
        hand_over(request, gd_call_static("FileAccess", "open", path, gd_int(READ)), error);
    gd_release(mark);
    return found;
}

/* The stamp of a fresh file comes from its contents. It changes once more as the file ages, when
 * Lope reads the file and finds nothing new. */
static uint64_t stamp_of(Var path) {
    int64_t modified = gd_to_int(gd_call_static("FileAccess", "get_modified_time", path));
    int64_t age = (int64_t)time(NULL) - modified;
    if (age < -FRESH || age > FRESH) return (uint64_t)modified + 1;
    return (uint64_t)gd_to_int(gd_call(gd_call_static("FileAccess", "get_md5", path), "hash")) + 1;
}

static uint64_t stamp_file(void *user, const char *name) {
    (void)user;
    GdMark mark = gd_mark();
    Var path = gd_string(name);
    uint64_t stamp = exists(path) ? stamp_of(path) : 0;
    gd_release(mark);
    return stamp;
}

lope_script *lg_create_script(lope_world *core, bool watch, lope_error *error) {
    lope_script_def def = lope_script_defaults();
    def.watch = watch;
    def.read = read_file;
    def.stamp = stamp_file;
    lope_script *script = lope_script_create(core, &def, error);
    if (!script || lope_script_add_root(script, "res://", error)) return script;
    lope_script_destroy(script);
    return NULL;
}

const char *lg_file_path(Var text) {
    return gd_to_text_or_null(gd_call_static("ResourceUID", "ensure_path", text));
}
