/* Runs a Lua file with its arguments. The sanitizers must be in a program from its start, so a
 * sanitized build uses this instead of the system's interpreter. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>

/* As in Lua's own interpreter, the script is arg[0]. */
static void set_arguments(lua_State *lua, int argc, char **argv) {
    lua_newtable(lua);
    for (int i = 0; i < argc; i++) {
        lua_pushstring(lua, argv[i]);
        lua_rawseti(lua, -2, i - 1);
    }
    lua_setglobal(lua, "arg");
}

int main(int argc, char **argv) {
    lua_State *lua = argc > 1 ? luaL_newstate() : NULL;
    if (!lua) {
        (void)fprintf(stderr, "usage: %s FILE [ARGUMENT...]\n", argv[0]);
        return 2;
    }
    luaL_openlibs(lua);
    set_arguments(lua, argc, argv);
    int failed = luaL_dofile(lua, argv[1]);
    if (failed) (void)fprintf(stderr, "%s\n", luaL_tolstring(lua, -1, NULL));
    lua_close(lua);
    return failed;
}
