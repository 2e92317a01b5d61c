/* Runs a Lua file with a global `rig`, which makes worlds whose collision is Jolt's. */
#include "rig.h"

#include <lope/script.h>

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

/* One at a time: opening the next closes it. */
static Rig rig;
static lope_script *script;

/* Vectors and quaternions come as lists of numbers. */
static double number_in(lua_State *L, int list, lua_Integer index) {
    lua_geti(L, list, index);
    double number = luaL_checknumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static lope_vec vec_in(lua_State *L, int list, lua_Integer first) {
    return (lope_vec){number_in(L, list, first), number_in(L, list, first + 1),
                      number_in(L, list, first + 2)};
}

/* A position, an up and a forward. */
static lope_pose pose_in(lua_State *L, int list) {
    lope_vec up = vec_in(L, list, 4), forward = vec_in(L, list, 7);
    lope_frame frame;
    lope_frame_init(&frame, &up, &forward, NULL);
    return (lope_pose){vec_in(L, list, 1), lope_frame_quat(&frame)};
}

static lope_solid solid_at(lua_State *L, int index) {
    return (lope_solid){(uint64_t)luaL_checkinteger(L, index)};
}

static void close_rig(void) {
    lope_script_destroy(script);
    rig_close(&rig);
}

/* open(gravity, scene) */
static int open_rig(lua_State *L) {
    close_rig();
    rig = rig_open(vec_in(L, 1, 1), 1);
    lope_script_def def = lope_script_defaults();
    def.lua = L;
    lope_error error;
    script = lope_script_create(rig.world, &def, &error);
    bool ok = script && lope_script_run_scene(script, luaL_checkstring(L, 2), &error);
    return ok ? 0 : luaL_error(L, "%s", error.message);
}

static Form form_at(lua_State *L, int kind, int numbers) {
    static const char *const names[] = {"box", "sphere", "capsule", "plane", "mesh", NULL};
    static const FormKind kinds[] = {BOX, SPHERE, CAPSULE, PLANE, MESH};
    Form form = {.kind = kinds[luaL_checkoption(L, kind, NULL, names)]};
    if (form.kind != MESH) {
        form.size = vec_in(L, numbers, 1), form.radius = number_in(L, numbers, 4);
        return form;
    }
    form.count = lua_rawlen(L, numbers) / 3;
    lope_point *points = lua_newuserdatauv(L, form.count * sizeof *points, 0);
    for (size_t i = 0; i < form.count; i++) points[i] = vec_in(L, numbers, 3 * (lua_Integer)i + 1);
    form.points = points;
    return form;
}

/* add(kind, numbers, the shape's pose in the body, the body's pose). The numbers are a size and a
 * radius, or a mesh's corners. The centre of mass is the body's position, which Jolt then holds
 * without more rounding. */
static int add(lua_State *L) {
    Form form = form_at(L, 1, 2), moved = {MOVED, .inner = &form};
    lope_pose inner = pose_in(L, 3), outer = pose_in(L, 4);
    form.at = inner.position, form.rotation = inner.rotation;
    Item item = {.form = {OFF_CENTER, .inner = &moved, .at = outer.position, outer.rotation}};
    lua_pushinteger(L, (lua_Integer)rig_add(&rig, &item).id);
    return 1;
}

static int remove_body(lua_State *L) {
    rig_remove(&rig, solid_at(L, 1));
    return 0;
}

static int move(lua_State *L) {
    rig_move(&rig, solid_at(L, 1), pose_in(L, 2), luaL_checknumber(L, 3));
    return 0;
}

static int tick(lua_State *L) {
    rig_tick(&rig, luaL_checknumber(L, 1));
    return 0;
}

/* Only a userdata can be equal to a solid. */
static int userdata(lua_State *L) {
    lua_newuserdatauv(L, 0, 0);
    lua_pushvalue(L, 1);
    lua_setmetatable(L, -2);
    return 1;
}

int main(int argc, char **argv) {
    static const luaL_Reg functions[] = {
        {"open", open_rig}, {"add", add},           {"move", move}, {"remove", remove_body},
        {"tick", tick},     {"userdata", userdata}, {NULL, NULL}};
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    luaL_requiref(L, "lope", luaopen_lope, false);
    luaL_newlib(L, functions);
    lua_setglobal(L, "rig");
    lua_newtable(L);
    for (int i = 1; i < argc; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i - 1);
    }
    lua_setglobal(L, "arg");
    bool ran = argc > 1 && luaL_dofile(L, argv[1]) == LUA_OK, passed = ran && lua_toboolean(L, -1);
    if (!ran) (void)fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    close_rig();
    lua_close(L);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
