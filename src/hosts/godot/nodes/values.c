#include "hosts/godot/nodes/values.h"

#include "hosts/godot/nodes/output.h"
#include "hosts/godot/scene/scene.h"

#include <string.h>

/* ---- To Godot ---- */

static bool is_list(lope_table table) {
    for (size_t i = 0; i < table.count; i++) {
        lope_value key = table.pairs[i].key;
        if (key.kind != LOPE_VALUE_INTEGER || key.integer != (int64_t)i + 1) return false;
    }
    return table.count > 0;
}

static Var from_table(const World *world, lope_table table) {
    bool list = is_list(table);
    Var result = gd_empty(list ? GD_TYPE(ARRAY) : GD_TYPE(DICTIONARY));
    for (size_t i = 0; i < table.count; i++) {
        Var item = lg_from_value(world, &table.pairs[i].value);
        if (list) {
            gd_append(result, item);
        } else {
            gd_store(result, lg_from_value(world, &table.pairs[i].key), item);
        }
    }
    return result;
}

Var lg_from_value(const World *world, const lope_value *value) {
    switch (value->kind) {
    case LOPE_VALUE_BOOLEAN: return gd_bool(value->boolean);
    case LOPE_VALUE_INTEGER: return gd_int(value->integer);
    case LOPE_VALUE_NUMBER: return gd_float(value->number);
    case LOPE_VALUE_TEXT: return gd_string(value->text);
    case LOPE_VALUE_VEC: return gd_vector(value->vec);
    case LOPE_VALUE_MOVER: return world ? lg_node_of(world, MOVERS, value->mover.id) : GD_NIL;
    case LOPE_VALUE_SOLID: return world ? lg_scene_collider(world->scene, value->solid) : GD_NIL;
    case LOPE_VALUE_TABLE: return from_table(world, value->table);
    default: return GD_NIL;
    }
}

Var lg_from_path(const lope_path *path) {
    const double tolerance = 0.02, max_turn = 10;
    Var points = gd_empty(GD_TYPE(PACKED_VECTOR3_ARRAY));
    size_t count = path ? lope_path_waypoints(path, tolerance, max_turn, NULL, 0, NULL) : 0;
    lope_point *found = gd_scratch(count, sizeof *found);
    if (count > 0) lope_path_waypoints(path, tolerance, max_turn, found, count, NULL);
    for (size_t i = 0; i < count; i++) gd_append(points, gd_vector(found[i]));
    return points;
}

Var lg_saved_bytes(SaveFn *save, void *user, lope_error *error) {
    size_t size = save(user, NULL, 0, error);
    void *bytes = gd_scratch(size, 1);
    return size > 0 && save(user, bytes, size, error) > 0 ? gd_bytes(bytes, size) : GD_NIL;
}

/* ---- From Godot ---- */

static const char *describe(Var value) {
    if (gd_type(value) != GD_TYPE(OBJECT)) return gd_type_name(gd_type(value));
    return gd_is_nil(value) ? "a freed object" : gd_to_text(gd_call(value, "get_class"));
}

bool lg_to_mover(const World *world, Var node, lope_mover *mover, lope_error *error) {
    Member *member = gd_instance(node, &lg_mover_class);
    if (!member) return lg_refuse(error, gd_format("expected a LopeMover, got %s", describe(node)));
    if (!lg_ready(member) || member->world != world) {
        return lg_refuse(error, gd_format("the mover \"%s\" is not in this world",
                                          gd_to_text(gd_call(node, "get_name"))));
    }
    mover->id = member->id;
    return true;
}

bool lg_to_target(const World *world, Var from, Target *target, lope_error *error) {
    *target = (Target){0};
    if (gd_type(from) == GD_TYPE(VECTOR3)) return target->point = gd_to_vector(from), true;
    if (gd_instance(from, &lg_mover_class)) return lg_to_mover(world, from, &target->mover, error);
    return lg_refuse(error, gd_format("expected a Vector3 or a LopeMover, got %s", describe(from)));
}

bool lg_to_number(Var from, const char *name, double *number, lope_error *error) {
    *number = gd_to_float(from);
    return gd_type(from) == GD_TYPE(INT) || gd_type(from) == GD_TYPE(FLOAT) ||
           lg_refuse(error, gd_format("expected a number for '%s', got %s", name, describe(from)));
}

typedef struct Reading {
    const World *world;
    size_t pairs; /* so far, in all tables */
    lope_error *error;
} Reading;

static bool read_value(Reading *reading, Var from, int depth, lope_value *value);

static bool read_table(Reading *reading, Var from, int depth, lope_value *value) {
    size_t count = gd_size(from), kept = 0;
    reading->pairs += count;
    if (depth >= LOPE_MAX_TABLE_DEPTH || reading->pairs > LOPE_MAX_TABLE_PAIRS) {
        return lg_refuse(reading->error,
                         gd_format("the data holds itself, is over %d deep, or has over %d items",
                                   LOPE_MAX_TABLE_DEPTH, LOPE_MAX_TABLE_PAIRS));
    }
    bool keyed = gd_type(from) == GD_TYPE(DICTIONARY);
    Var keys = keyed ? gd_call(from, "keys") : GD_NIL;
    Var items = keyed ? gd_call(from, "values") : from;
    lope_pair *pairs = gd_scratch(count, sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        Var key = keyed ? gd_at(keys, i) : gd_int((int64_t)i + 1);
        if (!read_value(reading, key, depth + 1, &pairs[kept].key) ||
            !read_value(reading, gd_at(items, i), depth + 1, &pairs[kept].value))
            return false;
        kept += pairs[kept].value.kind != LOPE_VALUE_NONE;
    }
    *value = (lope_value){LOPE_VALUE_TABLE, .table = {pairs, kept}};
    return true;
}

static lope_value plain_value(Var from) {
    switch (gd_type(from)) {
    case GD_TYPE(NIL): return (lope_value){.kind = LOPE_VALUE_NONE};
    case GD_TYPE(BOOL): return (lope_value){LOPE_VALUE_BOOLEAN, .boolean = gd_to_bool(from)};
    case GD_TYPE(INT): return (lope_value){LOPE_VALUE_INTEGER, .integer = gd_to_int(from)};
    case GD_TYPE(FLOAT): return (lope_value){LOPE_VALUE_NUMBER, .number = gd_to_float(from)};
    case GD_TYPE(STRING):
    case GD_TYPE(STRING_NAME):
    case GD_TYPE(NODE_PATH): return (lope_value){LOPE_VALUE_TEXT, .text = gd_to_text(from)};
    case GD_TYPE(VECTOR3):
    case GD_TYPE(VECTOR3I): return (lope_value){LOPE_VALUE_VEC, .vec = gd_to_vector(from)};
    default: return (lope_value){.kind = LOPE_VALUE_TOKEN};
    }
}

static bool read_value(Reading *reading, Var from, int depth, lope_value *value) {
    if (gd_type(from) >= GD_TYPE(DICTIONARY)) return read_table(reading, from, depth, value);
    if (gd_type(from) == GD_TYPE(OBJECT) && gd_to_id(from) == 0) from = GD_NIL;
    if (gd_type(from) == GD_TYPE(OBJECT)) {
        value->kind = LOPE_VALUE_MOVER;
        return lg_to_mover(reading->world, from, &value->mover, reading->error);
    }
    *value = plain_value(from);
    return value->kind != LOPE_VALUE_TOKEN ||
           lg_refuse(reading->error,
                     gd_format("Lua cannot be given a %s; use numbers, booleans, strings, Vector3, "
                               "movers, Arrays and Dictionaries",
                               describe(from)));
}

bool lg_to_value(const World *world, Var from, lope_value *value, lope_error *error) {
    return read_value(&(Reading){world, 0, error}, from, 0, value);
}

/* ---- Lua ---- */

#define CHUNK "res://(GDScript)"

/* The place of a mistake in a call is in the caller's GDScript, which Godot adds. */
static void drop_place(lope_error *error) {
    const char *rest = strstr(error->message, ": ");
    if (rest && strncmp(error->message, CHUNK, strlen(CHUNK)) == 0)
        memmove(error->message, rest + 2, strlen(rest + 2) + 1);
}

bool lg_run_lua(lope_script *script, World *world, const char *text, const Var *arguments,
                size_t count, Var *result, lope_error *error) {
    lope_value *values = gd_scratch(count, sizeof *values), returned;
    for (size_t i = 0; i < count; i++)
        if (!lg_to_value(world, arguments[i], &values[i], error)) return false;
    if (world) gd_hold(&world->object);
    bool ran = lope_script_run_text(script, CHUNK, text, values, count, &returned, error);
    if (!ran) drop_place(error);
    if (ran && result) *result = lg_from_value(world, &returned);
    if (world) gd_drop(&world->object);
    return ran;
}

static Var numbered(Var list) {
    Var table = gd_empty(GD_TYPE(DICTIONARY));
    for (size_t i = 0, count = gd_size(list); i < count; i++)
        gd_store(table, gd_int((int64_t)i + 1), gd_at(list, i));
    return table;
}

Var lg_lua_method(const GdCall *call, World *world) {
    const GdObject *self = call->self;
    Var arguments[5] = {self == &world->object ? GD_NIL : self->node}, result;
    memcpy(arguments + 1, call->arguments, call->count * sizeof(Var));
    const char *text = gd_format("local self, a, b, c, d = ... %s", call->method->with.text);
    lope_error error;
    if (!lg_run_lua(world->script, world, text, arguments, call->count + 1, &result, &error))
        return lg_outcome(call, false, &error), GD_NIL;
    if (!strstr(call->method->with.text, "return")) return gd_bool(true);
    bool wants_keys = strstr(call->method->signature, "-> Dictionary") != NULL;
    return wants_keys && gd_type(result) == GD_TYPE(ARRAY) ? numbered(result) : result;
}
