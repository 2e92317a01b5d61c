#include "script/sandbox/frozen.h"

/* The addresses of these variables are metatable keys that no script can forge. */
static const char contents_key = 'c', what_key = 'w';

bool lp_push_contents(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (lua_istable(L, index) && lua_getmetatable(L, index)) {
        bool frozen = lua_rawgetp(L, -1, &contents_key) == LUA_TTABLE;
        lua_remove(L, -2);
        if (frozen) return true;
        lua_pop(L, 1);
    }
    lua_pushvalue(L, index);
    return false;
}

size_t lp_raw_length(lua_State *L, int index) {
    lp_push_contents(L, index);
    size_t length = lua_rawlen(L, -1);
    lua_pop(L, 1);
    return length;
}

static int refuse(lua_State *L) {
    const char *key = luaL_tolstring(L, 2, NULL);
    lua_getmetatable(L, 1);
    lua_rawgetp(L, -1, &what_key);
    lp_raise(L, "cannot assign to '%s': %s are read-only; keep what changes in 'state'", key,
             lua_tostring(L, -1));
}

static int length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)lp_raw_length(L, 1));
    return 1;
}

static int frozen_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lp_push_contents(L, 1);
    lua_insert(L, 2);
    if (lua_next(L, 2)) return 2;
    lua_pushnil(L);
    return 1;
}

static int pairs(lua_State *L) {
    lua_pushcfunction(L, frozen_next);
    lua_pushvalue(L, 1);
    return 2;
}

int lp_frozen_rawset(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checkany(L, 3);
    if (lp_push_contents(L, 1)) return refuse(L);
    lua_settop(L, 3);
    lua_rawset(L, 1);
    return 1;
}

int lp_freeze(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__newindex", refuse}, {"__len", length}, {"__pairs", pairs}, {NULL, NULL}};
    lua_newtable(L);
    lua_createtable(L, 0, 7);
    luaL_setfuncs(L, metamethods, 0);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, 1);
    lua_rawsetp(L, -2, &contents_key);
    lua_pushvalue(L, 2);
    lua_rawsetp(L, -2, &what_key);
    lua_pushliteral(L, "read-only");
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
    return 1;
}
