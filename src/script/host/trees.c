#include "script/host/trees.h"

#include "base/value.h"
#include "script/bind/arguments.h"
#include "script/sandbox/frozen.h"

#include <stdlib.h>
#include <string.h>

/* A pair costs this many instructions, and text costs one for this many bytes. */
enum { COST_OF_A_PAIR = 4, BYTES_FOR_AN_INSTRUCTION = 16 };

typedef struct Copying {
    lua_State *L;
    const World *world;
    int anchors; /* the stack index of a list of all that the copy points into */
    lua_Integer anchored;
    size_t keys; /* that were counted, also of a table that was then refused */
    ValueWalk walk;
} Copying;

lope_value lp_leaf_at(lua_State *L, int index, const World *world) {
    const lope_value other = {.kind = LOPE_VALUE_TOKEN};
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return (lope_value){.kind = LOPE_VALUE_NONE};
    case LUA_TBOOLEAN: return (lope_value){LOPE_VALUE_BOOLEAN, .boolean = lua_toboolean(L, index)};
    case LUA_TNUMBER:
        return lua_isinteger(L, index)
                   ? (lope_value){LOPE_VALUE_INTEGER, .integer = lua_tointeger(L, index)}
                   : (lope_value){LOPE_VALUE_NUMBER, .number = lua_tonumber(L, index)};
    case LUA_TSTRING: {
        const char *text = lua_tostring(L, index);
        return strlen(text) == lua_rawlen(L, index) ? (lope_value){LOPE_VALUE_TEXT, .text = text}
                                                    : other;
    }
    default: break;
    }
    if (lp_is_foreign(L, index, world)) return other;
    const lope_vec *v = lp_test(L, index, TYPE_VEC);
    if (v) return (lope_value){LOPE_VALUE_VEC, .vec = *v};
    const LuaMover *mover = lp_test(L, index, TYPE_MOVER);
    if (mover) return (lope_value){LOPE_VALUE_MOVER, .mover = mover->handle};
    const Handle *solid = lp_test(L, index, TYPE_SOLID);
    return solid ? (lope_value){LOPE_VALUE_SOLID, .solid = solid->solid} : other;
}

static bool refuse_leaf(Copying *copying, int index) {
    lua_State *L = copying->L;
    if (lp_is_foreign(L, index, copying->world))
        return lp_value_refuse(&copying->walk, "belongs to another world");
    if (lua_type(L, index) == LUA_TSTRING)
        return lp_value_refuse(&copying->walk, "is a string with a zero byte");
    const char *kind = lp_class_name(L, index);
    return lp_value_refuse(
        &copying->walk,
        lua_pushfstring(L,
                        "is of type %s; only booleans, numbers, strings, vectors, movers, solids "
                        "and tables of those can be copied",
                        kind ? kind : luaL_typename(L, index)));
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_pairs(const void *first, const void *second) {
    const lope_value *a = &((const lope_pair *)first)->key, *b = &((const lope_pair *)second)->key;
    if (a->kind != b->kind) return COMPARE(a->kind, b->kind);
    switch (a->kind) {
    case LOPE_VALUE_BOOLEAN: return COMPARE(a->boolean, b->boolean);
    case LOPE_VALUE_INTEGER: return COMPARE(a->integer, b->integer);
    case LOPE_VALUE_NUMBER: return COMPARE(a->number, b->number);
    case LOPE_VALUE_TEXT: return strcmp(a->text, b->text);
    case LOPE_VALUE_MOVER: return COMPARE(a->mover.id, b->mover.id);
    case LOPE_VALUE_SOLID: return COMPARE(a->solid.id, b->solid.id);
    default: return 0;
    }
}

/* Pops a value into the anchors, and returns its place there. */
static lua_Integer anchor(Copying *copying) {
    lua_rawseti(copying->L, copying->anchors, ++copying->anchored);
    return copying->anchored;
}

/* It stops counting past the limit. */
static size_t count_keys(lua_State *L, int table) {
    size_t count = 0;
    for (lua_pushnil(L); count <= LOPE_MAX_TABLE_PAIRS && lua_next(L, table); count++)
        lua_pop(L, 1);
    lua_settop(L, table);
    return count;
}

/* Fills in the keys, in order, and for each value its place in the anchors. A finalizer may have
 * changed the table since it was counted, so this returns the count again. */
static size_t list_pairs(Copying *copying, int table, lope_pair *pairs, size_t most) {
    lua_State *L = copying->L;
    size_t listed = 0;
    for (; listed < most && lua_rawgeti(L, table, (lua_Integer)listed + 1) != LUA_TNIL; listed++) {
        pairs[listed].key = (lope_value){LOPE_VALUE_INTEGER, .integer = (int64_t)listed + 1};
        pairs[listed].value.integer = anchor(copying);
    }
    lua_settop(L, table);
    size_t count = listed;
    for (lua_pushnil(L); count < most && lua_next(L, table);) {
        lope_value key = lp_leaf_at(L, table + 1, copying->world);
        if (key.kind == LOPE_VALUE_INTEGER && (uint64_t)key.integer - 1 < listed) {
            lua_pop(L, 1);
            continue;
        }
        pairs[count].key = key;
        pairs[count++].value.integer = anchor(copying);
        if (key.kind == LOPE_VALUE_TEXT) lua_pushvalue(L, -1), anchor(copying);
    }
    qsort(pairs + listed, count - listed, sizeof *pairs, compare_pairs);
    return count;
}

/* Copies the value on top, and may leave more on the stack. */
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static bool copy_top(Copying *copying, lope_value *copy) {
    lua_State *L = copying->L;
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (!lua_istable(L, top)) {
        *copy = lp_leaf_at(L, top, copying->world);
        return copy->kind == LOPE_VALUE_TOKEN ? refuse_leaf(copying, top)
                                              : lp_value_visit_leaf(&copying->walk, copy);
    }
    lp_push_contents(L, top);
    size_t count = count_keys(L, top + 1);
    copying->keys += count;
    if (!lp_value_enter(&copying->walk, lua_topointer(L, top), count)) return false;
    lope_pair *pairs = lp_push_array(L, count, sizeof *pairs);
    anchor(copying);
    count = list_pairs(copying, top + 1, pairs, count);
    *copy = (lope_value){LOPE_VALUE_TABLE, .table = {pairs, count}};
    for (lope_pair *pair = pairs; pair < pairs + count; pair++) {
        lua_settop(L, top);
        lua_rawgeti(L, copying->anchors, pair->value.integer);
        if (!lp_value_visit_key(&copying->walk, &pair->key) || !copy_top(copying, &pair->value))
            return false;
    }
    copying->walk.depth--;
    return true;
}

bool lp_copy_tree(lua_State *L, int index, World *world, const char *name, lope_value *copy,
                  lope_error *error) {
    index = lua_absindex(L, index);
    bool is_table = lua_istable(L, index);
    is_table ? lua_newtable(L) : lua_pushvalue(L, index);
    Copying copying = {L, world, lua_gettop(L), .walk = {.name = name, .error = error}};
    lua_pushvalue(L, index);
    bool copied = copy_top(&copying, copy);
    lua_settop(L, copying.anchors);
    if (is_table && world->module->budget) {
        lp_charge(L, COST_OF_A_PAIR * (double)copying.keys +
                         (double)copying.walk.size.text / BYTES_FOR_AN_INSTRUCTION);
    }
    return copied;
}

lope_value lp_to_tree(lua_State *L, int index, World *world, const char *name) {
    lope_value copy;
    lope_error error;
    if (!lp_copy_tree(L, index, world, name, &copy, &error)) lp_raise(L, "%s", error.message);
    return copy;
}
