/* Cameras, and the methods of a world that add and list them. Their tunings and overrides are kept
 * by lua/runtime/cameras.lua. */
#include "base/memory.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"
#include "script/runtime.h"

#include <string.h>

enum { OPTIONS = 2 };

/* ---- Settings ---- */

static size_t count_settings(void) {
    size_t count = 0;
    while (lope_camera_setting_at(count)) count++;
    return count;
}

/* Reads one of the runtime's tables of numbers. The result points into blocks that stay on the
 * stack. */
static lope_camera_settings to_settings(lua_State *L, int table) {
    size_t room = count_settings(), count = 0;
    const char **keys = lp_push_array(L, room, sizeof *keys);
    double *values = lp_push_array(L, room, sizeof *values);
    for (size_t i = 0; i < room; i++) {
        keys[count] = lope_camera_setting_at(i)->name;
        if (lua_getfield(L, table, keys[count]) != LUA_TNIL) values[count++] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    return (lope_camera_settings){keys, values, count};
}

bool lp_check_camera_setting(const char *key, double value, lope_error *error) {
    const lope_setting *setting = lope_camera_setting_find(key, error);
    return setting && lp_check_range(value, setting->min, setting->max, key, setting->unit, error);
}

/* check_camera_setting(key, value) */
static int check_setting(lua_State *L) {
    lope_error error;
    bool ok = lp_check_camera_setting(lua_tostring(L, 1), lua_tonumber(L, 2), &error);
    return lp_push_refusal(L, ok, &error);
}

/* check_camera(settings) */
static int check(lua_State *L) {
    lope_error error;
    return lp_push_refusal(L, lope_camera_check(to_settings(L, 1), &error), &error);
}

/* tune_camera(camera, settings) */
static int tune(lua_State *L) {
    const Handle *camera = lua_touserdata(L, 1);
    lope_camera_settings settings = to_settings(L, 2);
    lope_error error;
    bool ok = lope_camera_set(lp_core_of_camera(L, camera), camera->camera, settings, &error);
    return lp_push_refusal(L, ok, &error);
}

const luaL_Reg lp_camera_natives[] = {
    {"check_camera_setting", check_setting},
    {"check_camera", check},
    {"tune_camera", tune},
    {NULL, NULL},
};

int lp_list_camera_settings(lua_State *L) {
    lua_newtable(L);
    const lope_setting *setting;
    for (size_t i = 0; (setting = lope_camera_setting_at(i)); i++) {
        lp_push_setting_row(L, setting);
        lua_pushnumber(L, lope_camera_setting_default(setting->name));
        lua_setfield(L, -2, "default");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* ---- A world's methods ---- */

static void check_keys(lua_State *L) {
    static const char *const own[] = {"target", "tuning", "position", "up", "facing"};
    lua_settop(L, OPTIONS);
    size_t count = count_settings();
    const char **keys = lp_push_array(L, LP_COUNT(own) + count + 1, sizeof *keys);
    memcpy(keys, own, sizeof own);
    for (size_t i = 0; i < count; i++) keys[LP_COUNT(own) + i] = lope_camera_setting_at(i)->name;
    keys[LP_COUNT(own) + count] = NULL;
    lp_check_options(L, OPTIONS, keys);
}

static void push_overrides(lua_State *L) {
    lua_newtable(L);
    const lope_setting *setting;
    for (size_t i = 0; (setting = lope_camera_setting_at(i)); i++) {
        if (!lp_option(L, OPTIONS, setting->name)) continue;
        lp_to_number(L, -1, setting->name);
        lua_setfield(L, -2, setting->name);
    }
}

static lope_mover to_target(lua_State *L, int index, const World *world) {
    if (lua_isnoneornil(L, index)) return (lope_mover){0};
    const LuaMover *mover = lp_test_neighbour(L, index, world, "target");
    if (!mover) lp_expected(L, index, "target", "a mover");
    return mover->handle;
}

bool lp_add_tuned_camera(lua_State *L, World *world, lope_camera_def def, lope_error *error) {
    lp_call_context(L, world, "choose_camera", 2, 1);
    int choice = lua_gettop(L);
    lua_getfield(L, choice, "settings");
    def.settings = to_settings(L, choice + 1);
    lope_camera camera = lope_world_add_camera(lp_core(L, world), &def, error);
    lua_settop(L, choice);
    return camera.id != 0 && lp_adopt_camera(L, world, camera);
}

int lp_add_camera(lua_State *L) {
    World *world = lp_self(L, TYPE_WORLD);
    lp_core(L, world);
    check_keys(L);
    lope_camera_def def = lope_camera_defaults();
    def.position = lp_option_vec(L, OPTIONS, "position", def.position);
    def.up = lp_option_direction(L, OPTIONS, "up", def.up);
    def.facing = lp_option_direction(L, OPTIONS, "facing", def.facing);
    int target = lp_option(L, OPTIONS, "target");
    if (target) def.target = to_target(L, target, world);
    if (!lp_option(L, OPTIONS, "tuning")) lua_pushnil(L);
    push_overrides(L);
    lope_error error;
    lp_finish(L, lp_add_tuned_camera(L, world, def, &error), &error);
    return 1;
}

LP_LIST_METHOD(lp_list_cameras, lope_camera, lope_world_cameras, lp_push_camera)

/* ---- A camera's facts ---- */

bool lp_camera_is_valid(const Handle *camera) {
    return camera->world->core && lope_camera_valid(camera->world->core, camera->camera);
}

lope_world *lp_core_of_camera(lua_State *L, const Handle *camera) {
    if (!camera->world->core) lp_raise(L, "the camera's world is closed");
    if (!lp_camera_is_valid(camera)) lp_raise(L, "the camera was removed; check .valid first");
    return camera->world->core;
}

static const Handle *self(lua_State *L) {
    const Handle *camera = lp_self(L, TYPE_CAMERA);
    lp_core_of_camera(L, camera);
    return camera;
}

#define FACT(name, push)                                                                           \
    static int get_##name(lua_State *L) {                                                          \
        const Handle *camera = self(L);                                                            \
        return push(L, lope_camera_##name(camera->world->core, camera->camera));                   \
    }

FACT(position, lp_push_vec)
FACT(look, lp_push_vec)
FACT(pitch, lp_push_number)

static int get_valid(lua_State *L) {
    return lp_push_boolean(L, lp_camera_is_valid(lua_touserdata(L, 1)));
}

static int get_target(lua_State *L) {
    const Handle *camera = self(L);
    return lp_push_mover(L, camera->world, lope_camera_target(camera->world->core, camera->camera));
}

static int get_frame(lua_State *L) {
    self(L);
    return lp_push_view(L, CAMERA_FRAME, lp_push_frame_view);
}

static int view_matrix(lua_State *L) {
    const Handle *camera = self(L);
    double matrix[16];
    lope_camera_view_matrix(camera->world->core, camera->camera, matrix);
    lua_createtable(L, LP_COUNT(matrix), 0);
    for (size_t i = 0; i < LP_COUNT(matrix); i++) {
        lua_pushnumber(L, matrix[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* Raises for a value beyond the core's limit, which would silently give no movement. */
static double to_stick(lua_State *L, int index, const char *name) {
    double most = LOPE_MAX_COORDINATE, tilt = lp_to_number(L, index, name);
    lope_error error;
    lp_finish(L, lp_check_range(tilt, -most, most, name, "", &error), &error);
    return tilt;
}

static int input(lua_State *L) {
    const Handle *camera = self(L);
    double right = to_stick(L, 2, "right"), forward = to_stick(L, 3, "forward");
    return lp_push_vec(L, lope_camera_input(camera->world->core, camera->camera, right, forward));
}

static int get(lua_State *L) {
    const Handle *camera = self(L);
    const char *key = lp_to_text(L, 2, "key");
    double value = 0;
    lope_error error;
    lp_finish(L, lope_camera_get(camera->world->core, camera->camera, key, &value, &error), &error);
    return lp_push_number(L, value);
}

/* ---- Changes ---- */

static int orbit(lua_State *L) {
    const Handle *camera = self(L);
    double yaw = lp_to_number(L, 2, "yaw");
    double pitch = lua_isnoneornil(L, 3) ? 0 : lp_to_number(L, 3, "pitch");
    lope_error error;
    bool ok = lope_camera_orbit(camera->world->core, camera->camera, yaw, pitch, &error);
    return lp_finish(L, ok, &error);
}

static int follow(lua_State *L) {
    const Handle *camera = self(L);
    lope_point position = lp_to_vec(L, 2, "position");
    lope_vec room;
    const lope_vec *up = lp_maybe_direction(L, 3, "up", &room);
    lope_error error;
    lope_world *core = lp_core_of_camera(L, camera);
    bool ok = lope_camera_follow(core, camera->camera, position, up, &error);
    return lp_finish(L, ok, &error);
}

static int set_target(lua_State *L) {
    const Handle *camera = self(L);
    lope_mover target = to_target(L, 2, camera->world);
    lope_error error;
    bool ok = lope_camera_set_target(camera->world->core, camera->camera, target, &error);
    return lp_finish(L, ok, &error);
}

static int cut(lua_State *L) {
    const Handle *camera = self(L);
    lope_error error;
    return lp_finish(L, lope_camera_cut(camera->world->core, camera->camera, &error), &error);
}

static int set(lua_State *L) {
    const Handle *camera = self(L);
    if (!lua_istable(L, 2)) lp_expected(L, 2, "settings", "a table such as { distance = 6 }");
    lua_settop(L, 2);
    lp_call_context(L, camera->world, "set_camera", 2, 0);
    return 0;
}

static int unset(lua_State *L) {
    const Handle *camera = self(L);
    lope_error error;
    lp_finish(L, lope_camera_setting_find(lp_to_text(L, 2, "key"), &error), &error);
    lua_settop(L, 2);
    lp_call_context(L, camera->world, "unset_camera", 2, 0);
    return 0;
}

static int remove_camera(lua_State *L) {
    lope_error error;
    return lp_finish(L, lp_remove_handle(TYPE_CAMERA, self(L), &error), &error);
}

static int to_string(lua_State *L) {
    const Handle *camera = lp_self(L, TYPE_CAMERA);
    const char *note = lp_camera_is_valid(camera) ? "" : ", removed";
    lua_pushfstring(L, "camera(#%I%s)", (lua_Integer)camera->id, note);
    return 1;
}

static const ClassMember members[] = {
    {"valid", .get = get_valid, .instead = "use camera:remove()"},
    {"position", .get = get_position, .instead = "use camera:follow(position)"},
    {"look", .get = get_look, .instead = "use camera:orbit(yaw, pitch)"},
    {"pitch", .get = get_pitch, .instead = "use camera:orbit(yaw, pitch)"},
    {"frame", .get = get_frame, .instead = "use camera:orbit(yaw)"},
    {"target", .get = get_target, .instead = "use camera:set_target(mover)"},
    {"view_matrix", .call = view_matrix},
    {"input", .call = input},
    {"orbit", .call = orbit},
    {"follow", .call = follow},
    {"set_target", .call = set_target},
    {"cut", .call = cut},
    {"get", .call = get},
    {"set", .call = set},
    {"unset", .call = unset},
    {"remove", .call = remove_camera},
    {0},
};

static const luaL_Reg metamethods[] = {{"__tostring", to_string}, {NULL, NULL}};

const Class lp_camera_class = {"camera", members, metamethods,
                               "change a setting with camera:set { key = value }"};
