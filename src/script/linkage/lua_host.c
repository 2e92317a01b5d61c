/* The host's Lua, for the states that it lends and for the module. */
#include "script/linkage/lua_copy.h"

#include <stdio.h>
#include <string.h>

/* The references are weak, so that a host need not link Lua. They also make the linker export a
 * static Lua's functions. */
#define WEAK(name) extern __typeof__(name) name __attribute__((weak));
LP_LUA_FUNCTIONS(WEAK) /* NOLINT(readability-redundant-declaration) */

#define ADDRESS(name) name,
LuaCopy lp_host_lua = {LP_LUA_FUNCTIONS(ADDRESS)};

const char *lp_lua_lacks(const LuaCopy *copy) {
#define ROW(name) {#name, copy->name != NULL},
    const struct {
        const char *name;
        bool found;
    } functions[] = {LP_LUA_FUNCTIONS(ROW)};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        const char *name = functions[i].name;
        if (!functions[i].found && strcmp(name, "lua_newstate") != 0 &&
            strcmp(name, "lua_close") != 0)
            return name;
    }
    return NULL;
}

void lp_lend_libraries(LuaCopy *copy, const char *ident) {
    if (!ident || !strstr(ident, LUA_RELEASE " ")) return;
#define LEND(name) copy->name = copy->name ? copy->name : lp_private_lua.name;
    LP_LUA_LIBRARIES(LEND)
}

static bool refuse_version(const char *version, lope_error *error) {
    return lp_refuse(error, "the interpreter is %s, but Lope can share only Lua 5.4", version);
}

bool lp_check_host_lua(lua_State *any, lope_error *error) {
    lp_find_host_lua(any);
    const char *older = lp_older_lua(any), *missing = lp_lua_lacks(&lp_host_lua);
    if (older) return refuse_version(older, error);
    /* Only since 5.4 is there lua_newuserdatauv, and does lua_version return a number. */
    lua_Number number =
        lp_host_lua.lua_newuserdatauv && lp_host_lua.lua_version ? lp_host_lua.lua_version(any) : 0;
    if (number > LUA_VERSION_NUM && number < 1000) {
        char newer[32];
        (void)snprintf(newer, sizeof newer, "Lua %d.%d", (int)number / 100, (int)number % 100);
        return refuse_version(newer, error);
    }
    if (missing)
        return lp_refuse(error,
                         "Lope can share only Lua 5.4, and cannot find its %s in this program; "
                         "link all of Lua 5.4, and do not hide its names",
                         missing);
    return number == LUA_VERSION_NUM ||
           lp_refuse(error, "the names of another Lua hide those of Lua 5.4; link Lua 5.4 first");
}

/* The two functions used here have the same signatures in all versions. If they are missing, or may
 * belong to another Lua than the state's, no error can be raised. */
int lp_raise_in_host_lua(lua_State *any, const char *message) {
    bool old_state = lp_older_lua(any), old_copy = !lp_host_lua.lua_newuserdatauv;
    if (!lp_host_lua.lua_error || !old_state || !old_copy) {
        (void)fprintf(stderr, "%s\n", message);
        return 0;
    }
    lp_host_lua.lua_pushstring(any, message);
    return lp_host_lua.lua_error(any);
}
