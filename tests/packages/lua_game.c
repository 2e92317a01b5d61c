/* lua_game private|lend|coroutine SCENE is game.c for a host with a Lua of its own, of any version.
 * It keeps its state, lends it, or lends a coroutine. lua_game run CODE only runs Lua text. */
#include <inttypes.h>
#include <lauxlib.h>
#include <lope/script.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

static bool run(lua_State *lua, const char *code) {
    if (!luaL_dostring(lua, code)) return true;
    (void)fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    return false;
}

/* A careful game opens few libraries, and a static Lua then brings no others of itself. */
static void open_libraries(lua_State *lua) {
#ifdef FEW_LIBRARIES
    luaL_requiref(lua, "_G", luaopen_base, true);
#else
    luaL_openlibs(lua);
#endif
}

static bool play(lua_State *own, lua_State *lent, const char *scene) {
    lope_error error = {.message = "the world was pushed onto the wrong interpreter"};
    lope_world *world = lope_world_create(NULL, &error);
    lope_script_def def = lope_script_defaults();
    def.lua = lent;
    lope_script *script = world ? lope_script_create(world, &def, &error) : NULL;
    bool ok = script && lope_script_run_scene(script, scene, &error);
    for (int tick = 0; ok && tick < 240; tick++) ok = lope_world_step(world, 1.0 / 60, &error);
    uint64_t hash = 0;
    ok = ok && lope_world_hash(world, &hash, &error) &&
         lope_script_push_world(script, own, NULL) == (lent != NULL);
    if (ok) {
        lope_point feet = lope_mover_position(world, lope_world_find(world, "horse"));
        printf("%.2f %.2f %.2f %016" PRIx64 "\n", feet.x, feet.y, feet.z, hash);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    if (ok && lent) {
        lua_setglobal(own, "world");
        ok = run(own, "assert(world:find('horse').name == 'horse')");
    }
    lope_script_destroy(script);
    lope_world_destroy(world);
    return ok;
}

int main(int argc, char **argv) {
    lua_State *lua = argc == 3 ? luaL_newstate() : NULL;
    if (!lua) return 2;
    open_libraries(lua);
    lua_State *lent = strcmp(argv[1], "lend") == 0 ? lua : NULL;
    if (strcmp(argv[1], "coroutine") == 0) lent = lua_newthread(lua);
    bool ok = strcmp(argv[1], "run") == 0 ? run(lua, argv[2]) : play(lua, lent, argv[2]);
    ok = ok && run(lua, "local t = {} for i = 1, 1000 do t['k' .. i] = {} end collectgarbage()");
    lua_close(lua);
    return !ok;
}
