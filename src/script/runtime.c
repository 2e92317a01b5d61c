#include "script/runtime.h"

#include "script/bind/world.h"

#include <string.h>

#define GLOBALS lua_upvalueindex(1)
#define LOADED lua_upvalueindex(2)

/* ---- Libraries ----
 * Fresh ones, because a host may have changed its own or left them out. */

/* luaopen_base fills whichever table the registry calls the globals. */
static void push_base(lua_State *L) {
    lua_pushglobaltable(L);
    lua_newtable(L);
    lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    lua_pushcfunction(L, lp_lua_of(L)->luaopen_base);
    int status = lua_pcall(L, 0, 1, 0);
    lua_insert(L, -2);
    lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    if (status != LUA_OK) lua_error(L);
}

/* luaopen_string also replaces the metatable of all strings, which a host's must survive. */
static int open_string(lua_State *L) {
    lua_settop(L, 0);
    lua_pushliteral(L, "");
    bool had_one = lua_getmetatable(L, 1);
    lua_pushcfunction(L, lp_lua_of(L)->luaopen_string);
    int status = lua_pcall(L, 0, 1, 0);
    if (had_one) {
        lua_insert(L, -2);
        lua_setmetatable(L, 1);
    }
    return status == LUA_OK ? 1 : lua_error(L);
}

static void push_libraries(lua_State *L) {
    const LuaCopy *copy = lp_lua_of(L);
    const luaL_Reg libraries[] = {
        {"string", open_string},
        {"table", copy->luaopen_table},
        {"math", copy->luaopen_math},
        {"utf8", copy->luaopen_utf8},
        {"coroutine", copy->luaopen_coroutine},
        {NULL, NULL},
    };
    push_base(L);
    for (const luaL_Reg *library = libraries; library->name; library++) {
        lua_pushcfunction(L, library->func);
        lua_call(L, 0, 1);
        lua_setfield(L, -2, library->name);
    }
}

/* ---- Loading ---- */

/* The runtime's own require "runtime.NAME". */
static int require_part(lua_State *L) {
    const char *name = strchr(lua_tostring(L, 1), '.') + 1;
    if (lua_getfield(L, LOADED, name) != LUA_TNIL) return 1;
    const Embedded *file = lp_runtime_files;
    while (file->name && strcmp(file->name, name) != 0) file++;
    if (!file->name) return luaL_error(L, "'%s' is not listed in src/script/meson.build", name);
    const char *chunk = lua_pushfstring(L, RUNTIME_CHUNK "%s", name);
    if (luaL_loadbufferx(L, (const char *)file->text, file->size, chunk, "t")) return lua_error(L);
    lua_pushvalue(L, GLOBALS);
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, LOADED, name);
    return 1;
}

void lp_push_runtime(lua_State *L) {
    push_libraries(L);
    lua_pushvalue(L, -1);
    lua_newtable(L);
    lp_push_natives(L);
    lua_setfield(L, -2, "native");
    lua_pushcclosure(L, require_part, 2);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "require");
    lua_remove(L, -2);
    lua_pushliteral(L, "runtime.init");
    lua_call(L, 1, 1);
}

/* ---- Calling ---- */

void lp_call_runtime(lua_State *L, const char *function, int arguments, int results) {
    lp_push_kept(L, KEPT_RUNTIME);
    lua_getfield(L, -1, function);
    lua_remove(L, -2);
    lua_insert(L, -arguments - 1);
    lua_call(L, arguments, results);
}

void lp_call_context(lua_State *L, const World *world, const char *function, int arguments,
                     int results) {
    lp_push_world_value(L, world, WORLD_CONTEXT);
    lua_insert(L, -arguments - 1);
    lp_call_runtime(L, function, arguments + 1, results);
}
