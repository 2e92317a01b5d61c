/* The calls of lope/script.h that reach params and state, or run text. They forward to
 * lua/runtime/host.lua. */
#include "base/value.h"
#include "script/behaviour/owners.h"
#include "script/bind/events.h"
#include "script/host/call.h"
#include "script/host/trees.h"
#include "script/runtime.h"

typedef struct RuntimeCall {
    HostCall call;
    const char *function;
    const lope_value *values;
    size_t count;
    const lope_value *more; /* further arguments, after `values` */
    size_t more_count;
    lope_value *answer; /* NULL if none is wanted */
    const char *answer_name;
} RuntimeCall;

static int put_question(lua_State *L, void *data) {
    const RuntimeCall *request = data;
    World *world = request->call.world;
    luaL_checkstack(L, 2 * LOPE_MAX_VALUES + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < request->count; i++) lp_push_value(L, world, &request->values[i]);
    for (size_t i = 0; i < request->more_count; i++) lp_push_value(L, world, &request->more[i]);
    lp_call_context(L, world, request->function, lua_gettop(L), 1);
    if (!request->answer) return 0;
    *request->answer = lp_to_tree(L, 1, world, request->answer_name);
    lp_push_world(L, world);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, WORLD_ANSWER);
    return 0;
}

static lope_value text_value(const char *text) {
    return (lope_value){LOPE_VALUE_TEXT, .text = text};
}

/* Calls function(mover, behaviour, key, value). `value` and `answer` may be NULL. */
static bool ask(lope_script *script, const char *function, lope_mover mover, const char *behaviour,
                const char *key, const lope_value *value, lope_value *answer, lope_error *error) {
    if (!(mover.id ? lp_check_script_mover(script, mover, error)
                   : lp_check_script(script, error)) ||
        !lp_check_given(behaviour, "the behaviour", error) ||
        !lp_check_given(key, "the key", error) ||
        (value && !lp_check_plain_value(value, "the value", error)))
        return false;
    const lope_value values[] = {
        {LOPE_VALUE_MOVER, .mover = mover}, text_value(behaviour), text_value(key)};
    RuntimeCall request = {{error, LOPE_ERROR_ARGUMENT, NULL, NULL},
                           function,
                           values,
                           LP_COUNT(values),
                           value,
                           value != NULL,
                           answer,
                           key};
    return lp_script_run(script, put_question, &request.call);
}

bool lope_script_get_param(lope_script *script, lope_mover mover, const char *behaviour,
                           const char *key, lope_value *value, lope_error *error) {
    return lp_check_given(value, "the value", error) &&
           ask(script, "get_param", mover, behaviour, key, NULL, value, error);
}

bool lope_script_set_param(lope_script *script, lope_mover mover, const char *behaviour,
                           const char *key, const lope_value *value, lope_error *error) {
    if (!value || value->kind == LOPE_VALUE_NONE) return lp_refuse(error, "a param needs a value");
    return ask(script, "set_param", mover, behaviour, key, value, NULL, error);
}

bool lope_script_unset_params(lope_script *script, lope_mover mover, const char *behaviour,
                              lope_error *error) {
    return ask(script, "reset_params", mover, behaviour, "", NULL, NULL, error);
}

bool lope_script_get_state(lope_script *script, lope_mover mover, const char *behaviour,
                           const char *key, lope_value *value, lope_error *error) {
    return lp_check_given(value, "the value", error) &&
           ask(script, "get_state", mover, behaviour, key, NULL, value, error);
}

bool lope_script_set_state(lope_script *script, lope_mover mover, const char *behaviour,
                           const char *key, const lope_value *value, lope_error *error) {
    return ask(script, "set_state", mover, behaviour, key, value, NULL, error);
}

const char *lope_script_state_name(lope_script *script, lope_mover mover, const char *behaviour,
                                   lope_error *error) {
    lope_value name;
    return ask(script, "state_name", mover, behaviour, "", NULL, &name, error) ? name.text : NULL;
}

bool lope_script_paused(lope_script *script, lope_mover mover, const char *behaviour, bool *paused,
                        lope_error *error) {
    lope_value answer;
    if (!lp_check_given(paused, "paused", error) ||
        !ask(script, "paused", mover, behaviour, "", NULL, &answer, error))
        return false;
    *paused = answer.boolean;
    return true;
}

bool lope_script_resume(lope_script *script, lope_mover mover, const char *behaviour,
                        lope_error *error) {
    return ask(script, "resume", mover, behaviour, "", NULL, NULL, error);
}

const char *lope_script_on_tick(lope_script *script, const char *file, const char *name,
                                lope_error *error) {
    if (!lp_check_given(file, "the file", error)) return NULL;
    if (name && !*name) return (void)lp_refuse(error, "the name is empty"), NULL;
    const lope_value values[] = {text_value(file), {0}, text_value(name)};
    lope_value answer;
    RuntimeCall request = {.call = {error, LOPE_ERROR_SCRIPT, file, NULL},
                           .function = "add_world_behaviour",
                           .values = values,
                           .count = name ? 3 : 1,
                           .answer = &answer,
                           .answer_name = "name"};
    return lp_script_run(script, put_question, &request.call) ? answer.text : NULL;
}

bool lope_script_remove_behaviour(lope_script *script, const char *behaviour, lope_error *error) {
    return ask(script, "remove_world_behaviour", (lope_mover){0}, behaviour, "", NULL, NULL, error);
}

const char *lope_script_behaviour_at(const lope_script *script, size_t index) {
    const World *world = script ? script->world : NULL;
    for (lua_Integer i = 1; world && i <= world->owner_count; i++) {
        const LuaMover *owner = lp_push_owner_at(world->anchor, world, i);
        lua_pop(world->anchor, 1);
        if (!owner->removed && index-- == 0) return owner->name;
    }
    return NULL;
}

typedef struct CameraOverride {
    HostCall call;
    lope_camera camera;
    const char *key;
    const double *value; /* NULL to unset */
} CameraOverride;

static int override_camera(lua_State *L, void *data) {
    const CameraOverride *override = data;
    lp_push_camera(L, override->call.world, override->camera);
    if (override->value) {
        lua_newtable(L);
        lua_pushnumber(L, *override->value);
        lua_setfield(L, -2, override->key);
    } else {
        lua_pushstring(L, override->key);
    }
    lp_call_context(L, override->call.world, override->value ? "set_camera" : "unset_camera", 2, 0);
    return 0;
}

static bool tune_camera(lope_script *script, lope_camera camera, const char *key,
                        const double *value, lope_error *error) {
    CameraOverride override = {{error, LOPE_ERROR_ARGUMENT, NULL, NULL}, camera, key, value};
    return lp_check_script(script, error) &&
           lope_camera_get(script->world->core, camera, key, &(double){0}, error) &&
           lp_script_run(script, override_camera, &override.call);
}

bool lope_script_set_camera(lope_script *script, lope_camera camera, const char *key, double value,
                            lope_error *error) {
    return tune_camera(script, camera, key, &value, error);
}

bool lope_script_unset_camera(lope_script *script, lope_camera camera, const char *key,
                              lope_error *error) {
    return tune_camera(script, camera, key, NULL, error);
}

static bool check_arguments(const lope_value *arguments, size_t count, lope_error *error) {
    if (count > LOPE_MAX_VALUES)
        return lp_refuse(error, "there are %zu arguments, but at most %d", count, LOPE_MAX_VALUES);
    for (size_t i = 0; i < count; i++) {
        if (!lp_check_given(arguments, "arguments", error)) return false;
        if (!lp_check_plain_value(&arguments[i], "an argument", error)) return false;
    }
    return true;
}

bool lope_script_run_text(lope_script *script, const char *name, const char *text,
                          const lope_value *arguments, size_t count, lope_value *result,
                          lope_error *error) {
    if (!lp_check_given(name, "the name", error) || !lp_check_given(text, "the text", error) ||
        !check_arguments(arguments, count, error))
        return false;
    const lope_value values[] = {text_value(name), text_value(text)};
    RuntimeCall request = {{error, LOPE_ERROR_SCRIPT, NULL, NULL},
                           "run_text",
                           values,
                           LP_COUNT(values),
                           arguments,
                           count,
                           result,
                           "result"};
    return lp_script_run(script, put_question, &request.call);
}
