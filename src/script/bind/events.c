#include "script/bind/events.h"

#include "script/bind/arguments.h"
#include "script/host/trees.h"

static uint64_t to_token(lua_State *L, int index, World *world) {
    lua_Integer token = ++world->last_token;
    lp_push_world_value(L, world, WORLD_TOKENS);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, token);
    lua_pop(L, 1);
    return (uint64_t)token;
}

static void drop_token(lua_State *L, const World *world, uint64_t token) {
    lp_push_world_value(L, world, WORLD_TOKENS);
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)token);
    lua_pop(L, 1);
}

/* Scripts get the value itself, by a token. The host gets a copy, if one can be made. */
static bool emit_token(lua_State *L, const LuaMover *mover, const char *name, uint64_t *token,
                       lope_error *error) {
    World *world = mover->world;
    lope_value copy;
    lope_error why = {0};
    bool copied = world->script && lp_copy_tree(L, 3, world, "data", &copy, &why);
    lope_world *core = lp_core_of(L, mover);
    *token = to_token(L, 3, world);
    return lope_mover_emit_token(core, mover->handle, name, *token, copied ? &copy : NULL,
                                 why.message, error);
}

static int post(lua_State *L, bool to_host) {
    const LuaMover *mover = lp_mover_self(L);
    World *world = mover->world;
    const char *name = lp_to_text(L, 2, "name");
    if (lp_is_foreign(L, 3, world)) lp_raise(L, "'data' belongs to another world");
    lope_value data = lp_leaf_at(L, 3, world);
    if (data.kind == LOPE_VALUE_NUMBER) lp_to_number(L, 3, "data");
    bool is_token = data.kind == LOPE_VALUE_TOKEN, posted;
    lope_error error;
    if (is_token && to_host) {
        posted = emit_token(L, mover, name, &data.token, &error);
    } else {
        lope_world *core = lp_core_of(L, mover);
        if (is_token) data.token = to_token(L, 3, world);
        posted =
            (to_host ? lope_mover_emit : lope_mover_send)(core, mover->handle, name, &data, &error);
    }
    if (posted) return 0;
    if (is_token) drop_token(L, world, data.token);
    lp_raise_error(L, &error);
}

int lp_send_message(lua_State *L) {
    return post(L, false);
}

int lp_emit_message(lua_State *L) {
    return post(L, true);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void push_table(lua_State *L, World *world, lope_table table) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    for (size_t i = 0; i < table.count; i++) {
        lp_push_value(L, world, &table.pairs[i].key);
        lp_push_value(L, world, &table.pairs[i].value);
        lua_rawset(L, -3);
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
void lp_push_value(lua_State *L, World *world, const lope_value *value) {
    switch (value->kind) {
    case LOPE_VALUE_BOOLEAN: lua_pushboolean(L, value->boolean); break;
    case LOPE_VALUE_INTEGER: lua_pushinteger(L, value->integer); break;
    case LOPE_VALUE_NUMBER: lua_pushnumber(L, value->number); break;
    case LOPE_VALUE_TEXT: lua_pushstring(L, value->text); break;
    case LOPE_VALUE_VEC: lp_push_vec(L, value->vec); break;
    case LOPE_VALUE_MOVER: lp_push_mover(L, world, value->mover); break;
    case LOPE_VALUE_SOLID: lp_push_solid(L, world, value->solid); break;
    case LOPE_VALUE_TOKEN:
        lp_push_world_value(L, world, WORLD_TOKENS);
        lua_rawgeti(L, -1, (lua_Integer)value->token);
        lua_remove(L, -2);
        break;
    case LOPE_VALUE_TABLE: push_table(L, world, value->table); break;
    default: lua_pushnil(L);
    }
}

/* An event's kind decides which numbers it has, since zero is a valid value. */
static void set_measures(lua_State *L, const lope_event *event) {
    bool meets = event->kind == LOPE_EVENT_HIT || event->kind == LOPE_EVENT_BUMP;
    if (event->kind == LOPE_EVENT_PIVOT_START) lp_put_number(L, "angle", event->angle);
    if (event->kind == LOPE_EVENT_LAND || meets) {
        lp_put_number(L, "speed", event->speed);
    }
    if (event->kind == LOPE_EVENT_FOOTFALL)
        lua_pushinteger(L, (lua_Integer)event->foot + 1), lua_setfield(L, -2, "foot");
    if (meets || event->kind == LOPE_EVENT_FOOTFALL) {
        lp_put_vec(L, "position", event->position);
        lp_put_vec(L, "normal", event->normal);
    }
    if (event->kind == LOPE_EVENT_PUSH) {
        lp_put_vec(L, "position", event->position);
        lp_put_vec(L, "impulse", event->impulse);
    }
    if (event->kind == LOPE_EVENT_LINK) lp_put_vec(L, "position", event->position);
    if (event->kind == LOPE_EVENT_LINK || event->kind == LOPE_EVENT_BLOCKED)
        lp_put_vec(L, "destination", event->destination);
}

void lp_push_event(lua_State *L, World *world, lope_event event) {
    lua_createtable(L, 0, 4);
    lp_put_text(L, "name", event.name);
    lp_put_number(L, "time", event.time);
    lp_put_text(L, "reason", event.reason);
    if (event.kind != LOPE_EVENT_MESSAGE) lp_put_text(L, "message", event.message);
    lp_put_text(L, "file", event.file);
    lp_put_text(L, "behaviour", event.behaviour);
    if (event.line) lua_pushinteger(L, event.line), lua_setfield(L, -2, "line");
    if (event.step) lua_pushinteger(L, (lua_Integer)event.step), lua_setfield(L, -2, "step");
    lp_put_text(L, "material", event.material);
    lp_put_text(L, "from", event.from);
    lp_put_text(L, "to", event.to);
    set_measures(L, &event);
    if (event.replayed) lua_pushboolean(L, true), lua_setfield(L, -2, "replayed");
    lp_push_mover(L, world, event.mover);
    lua_setfield(L, -2, "mover");
    lp_push_mover(L, world, event.other);
    lua_setfield(L, -2, "other");
    lp_push_solid(L, world, event.solid);
    lua_setfield(L, -2, "solid");
    lp_push_volume(L, world, event.volume);
    lua_setfield(L, -2, "volume");
    if (event.link.id) lp_push_link(L, world, event.link), lua_setfield(L, -2, "link");
    if (event.token) event.data = (lope_value){LOPE_VALUE_TOKEN, .token = event.token};
    lp_push_value(L, world, &event.data);
    lua_setfield(L, -2, event.kind == LOPE_EVENT_RELOAD ? "changed" : "data");
}
