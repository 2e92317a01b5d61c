/* Version 1 of the behaviours' part, from Lope 0.1.0, into version 2. Version 1 is:
 *
 *   u8 1; for a world, two u64 of math.random
 *   each mover:  for a world, a varint with 1 for a u64 identity, and 2 for a recipe as a value and
 *                its u64 version; a varint count of runs; unless that is 0, a tree of overrides
 *   each run:    its name as a value; a varint of flags; if paused, a signature; its state's name
 *                or nil; with a name or flag 8, f64 seconds; its state; with flag 64, its backlog
 *   each camera: a recipe or nil; with a recipe, trees of its overrides and its settings
 *   each token:  a value
 *
 * Values have the same bytes in both versions. But names and recipes are shared strings in version
 * 2, which have a numbering of their own, so the values are numbered afresh. */
#include "base/error.h"
#include "base/memory.h"
#include "migrations/behaviours.h"

enum { DEEPEST_TABLE = 64 };

enum {
    TAG_NIL = 0,
    TAG_INTEGER = 3,
    TAG_FLOAT,
    TAG_STRING,
    TAG_AGAIN,
    TAG_TABLE,
    TAG_FROZEN,
    TAG_VEC,
    TAG_FRAME,
    TAG_PATH,
    TAG_FIRST_HANDLE = 14,
    TAG_LAST_HANDLE = 19
};

/* Flag 4 of a run was set for every mover once any had failed. That does not say which one had, so
 * it is dropped, and the mover at fault fails again. */
enum { OLD_HAS_IDENTITY = 1, OLD_HAS_RECIPE = 2, OLD_RUN_FAILED = 4 };

enum { NEW_HAS_DICE = 1 };
enum { NEW_HAS_RECIPE = 1, NEW_HAS_OVERRIDES = 4, NEW_IS_LATE = 32, NEW_RUN_IN_STATE = 4 };
enum { RUN_TIMED = 8, RUN_PAUSED = 16, RUN_HAS_BACKLOG = 64 };

/* A value that has a number in version 1. */
typedef struct Numbered {
    const unsigned char *text; /* NULL unless it is a string */
    size_t size;
    uint64_t as_value, as_shared; /* its numbers in version 2; 0 until it has been written so */
} Numbered;

typedef struct Migration {
    Reader in;
    Writer *out;
    const lope_allocator *allocator;
    LP_ARRAY(Numbered) numbered;
    uint64_t values, shared_strings; /* how many numbers version 2 has given */
    const char *fault;               /* the first fault that was found */
    bool out_of_memory;
} Migration;

static bool is_sound(const Migration *m) {
    return !m->fault && !m->in.ran_out;
}

static bool expects(Migration *m, bool rule, const char *fault) {
    if (!rule && is_sound(m)) m->fault = fault;
    return is_sound(m);
}

static uint64_t copy_varint(Migration *m) {
    uint64_t value = read_varint(&m->in);
    write_varint(m->out, value);
    return value;
}

static void copy_bytes(Migration *m, size_t size) {
    const unsigned char *bytes = read_bytes(&m->in, size);
    if (bytes) write_bytes(m->out, bytes, size);
}

static size_t copy_count(Migration *m) {
    size_t count = read_count(&m->in, 1);
    write_varint(m->out, count);
    return count;
}

static bool skip_nil(Migration *m) {
    return bytes_left(&m->in) > 0 && m->in.bytes[m->in.at] == TAG_NIL && read_bytes(&m->in, 1);
}

/* ---- Values ---- */

static Numbered *add_numbered(Migration *m, Numbered value) {
    m->out_of_memory |= !lp_push(m->allocator, &m->numbered, value);
    return expects(m, !m->out_of_memory, "") ? &m->numbered.items[m->numbered.count - 1] : NULL;
}

/* What follows the tag of a string or of an `again`. NULL after a fault. */
static Numbered *read_numbered(Migration *m, uint64_t tag) {
    if (tag == TAG_STRING) {
        size_t size = read_count(&m->in, 1);
        return add_numbered(m, (Numbered){.text = read_bytes(&m->in, size), .size = size});
    }
    uint64_t number = tag == TAG_AGAIN ? read_varint(&m->in) : 0;
    bool known = number >= 1 && number <= m->numbered.count;
    return expects(m, known, "a value is missing") ? &m->numbered.items[number - 1] : NULL;
}

static void write_text(Migration *m, const Numbered *string) {
    write_varint(m->out, string->size);
    write_bytes(m->out, string->text, string->size);
}

static void write_numbered(Migration *m, Numbered *value) {
    if (!value) return;
    write_whole(m->out, value->as_value ? TAG_AGAIN : TAG_STRING, 1);
    value->as_value ? write_varint(m->out, value->as_value) : write_text(m, value);
    if (!value->as_value) value->as_value = ++m->values;
}

static Numbered *read_string(Migration *m) {
    Numbered *string = read_numbered(m, read_whole(&m->in, 1));
    return expects(m, string && string->text, "a name is not a string") ? string : NULL;
}

static void write_shared(Migration *m, Numbered *string) {
    if (!string) return;
    write_varint(m->out, string->as_shared);
    if (string->as_shared) return;
    write_text(m, string);
    string->as_shared = ++m->shared_strings;
}

static void copy_value(Migration *m, bool tree, int depth);

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void copy_contents(Migration *m, bool tree, int depth) {
    if (!expects(m, depth < DEEPEST_TABLE, "its tables are too deep")) return;
    for (size_t items = copy_count(m); items > 0 && is_sound(m); items--)
        copy_value(m, tree, depth + 1);
    for (size_t halves = 2 * copy_count(m); halves > 0 && is_sound(m); halves--)
        copy_value(m, tree, depth + 1);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void copy_value(Migration *m, bool tree, int depth) {
    uint64_t tag = read_whole(&m->in, 1);
    if (!expects(m, tag <= TAG_LAST_HANDLE, "a value is of no known kind")) return;
    if (tag == TAG_STRING || tag == TAG_AGAIN) {
        write_numbered(m, read_numbered(m, tag));
        return;
    }
    write_whole(m->out, tag, 1);
    if (tag == TAG_FROZEN || tag == TAG_FRAME || tag == TAG_PATH || (tag == TAG_TABLE && !tree))
        add_numbered(m, (Numbered){.as_value = ++m->values});
    switch (tag) {
    case TAG_FLOAT: copy_bytes(m, 8); break;
    case TAG_VEC: copy_bytes(m, 24); break;
    case TAG_FRAME: copy_bytes(m, 72); break;
    case TAG_PATH: copy_bytes(m, copy_count(m)); break;
    case TAG_TABLE: copy_contents(m, tree, depth); break;
    case TAG_FROZEN: copy_contents(m, true, depth); break;
    default:
        if (tag == TAG_INTEGER || tag >= TAG_FIRST_HANDLE) copy_varint(m);
    }
}

/* ---- Records ---- */

/* Flags come before what they announce, so some are known only later. They all fit in one byte. */
static size_t leave_room_for_flags(Migration *m) {
    write_whole(m->out, 0, 1);
    return m->out->size - 1;
}

static void fill_flags(Migration *m, size_t at, uint64_t flags) {
    if (at < m->out->capacity) m->out->bytes[at] = (unsigned char)flags;
}

static void copy_run(Migration *m) {
    write_shared(m, read_string(m));
    uint64_t flags = read_varint(&m->in) & ~(uint64_t)OLD_RUN_FAILED;
    expects(m, flags < 128, "a behaviour is wrong");
    size_t at = leave_room_for_flags(m);
    if (flags & RUN_PAUSED) copy_value(m, true, 0);
    if (!skip_nil(m)) flags |= NEW_RUN_IN_STATE, copy_value(m, true, 0);
    bool timed = flags & (NEW_RUN_IN_STATE | RUN_TIMED);
    uint64_t seconds = timed ? read_whole(&m->in, 8) : 0;
    copy_value(m, false, 0);
    if (flags & RUN_HAS_BACKLOG) copy_value(m, false, 0);
    if (timed) write_whole(m->out, seconds, 8);
    fill_flags(m, at, flags);
}

/* Only a mover of the scene had an identity. */
static uint64_t copy_origin(Migration *m) {
    uint64_t old = read_varint(&m->in);
    expects(m, old <= (OLD_HAS_IDENTITY | OLD_HAS_RECIPE), "a flag is of no known kind");
    if (old & OLD_HAS_IDENTITY) read_bytes(&m->in, 8);
    if (!(old & OLD_HAS_RECIPE)) return 0;
    write_shared(m, read_string(m));
    copy_bytes(m, 8);
    return NEW_HAS_RECIPE | (old & OLD_HAS_IDENTITY ? 0 : NEW_IS_LATE);
}

static void copy_mover(Migration *m, bool of_world) {
    size_t at = leave_room_for_flags(m);
    uint64_t flags = of_world ? copy_origin(m) : 0;
    size_t runs = read_count(&m->in, 1);
    if (runs > 0 && !skip_nil(m)) flags |= NEW_HAS_OVERRIDES, copy_value(m, true, 0);
    fill_flags(m, at, flags);
    write_varint(m->out, runs);
    for (; runs > 0 && is_sound(m); runs--) copy_run(m);
}

static void copy_camera(Migration *m) {
    bool has_recipe = !skip_nil(m);
    write_varint(m->out, has_recipe ? NEW_HAS_RECIPE | NEW_HAS_OVERRIDES : 0);
    if (!has_recipe) return;
    write_shared(m, read_string(m));
    copy_value(m, true, 0);
    copy_value(m, true, 0);
}

static void copy_part(Migration *m, const lope_restoring *restoring) {
    bool of_world = !restoring->mover.id;
    size_t movers = of_world ? restoring->saved_mover_count : 1;
    size_t cameras = of_world ? restoring->saved_camera_count : 0;
    write_whole(m->out, 2, 1);
    write_varint(m->out, of_world ? NEW_HAS_DICE : 0);
    if (of_world) copy_bytes(m, 16);
    for (size_t i = 0; i < movers && is_sound(m); i++) copy_mover(m, of_world);
    for (size_t i = 0; i < cameras && is_sound(m); i++) copy_camera(m);
    for (size_t i = 0; i < restoring->token_count && is_sound(m); i++) copy_value(m, false, 0);
    expects(m, bytes_left(&m->in) == 0, "it goes on past its end");
}

bool lp_behaviours_are_old(const lope_restoring *restoring) {
    return restoring->byte_count > 0 && *(const unsigned char *)restoring->bytes == 1;
}

bool lp_migrate_behaviours(const lope_restoring *restoring, Writer *out,
                           const lope_allocator *allocator, lope_error *error) {
    Migration m = {
        {restoring->bytes, restoring->byte_count, 1, false}, out, allocator, .values = 0};
    copy_part(&m, restoring);
    lp_free_array(allocator, &m.numbered);
    if (m.out_of_memory) return lp_no_memory(error);
    return is_sound(&m) ||
           lp_fail(error, LOPE_ERROR_FILE, "%s", m.fault ? m.fault : "it ends too soon");
}
