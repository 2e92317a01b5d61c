/* lope_script: a host's world, with Lua on top. */
#include "base/def.h"
#include "base/memory.h"
#include "script/objects.h"
#include "script/runtime.h"

/* Bytes. The runtime itself takes a third of this. */
#define LEAST_MEMORY ((size_t)1 << 20)

void lope_script_def_init(lope_script_def *def, size_t size) {
    lp_def_give(def, size,
                &(lope_script_def){.size = sizeof *def,
                                   .default_roots = true,
                                   .budget = 10000000,
                                   .memory_limit = (size_t)256 << 20});
}

/* ---- Making and destroying ---- */

typedef struct Opening {
    lope_script *script;
    lope_world *core;
    lope_error *error;
} Opening;

static int open_world(lua_State *L) {
    const Opening *opening = lua_touserdata(L, 1);
    lope_script *script = opening->script;
    World *world = lp_push_new_world(L);
    lua_pushvalue(L, -1);
    script->world_ref = luaL_ref(L, LUA_REGISTRYINDEX);
    if (!lp_world_attach(L, opening->core, opening->error)) return 0;
    world->script = script;
    script->world = world;
    return 0;
}

static int open_script(lua_State *L) {
    lope_script *script = ((const Opening *)lua_touserdata(L, 1))->script;
    if (script->owns_lua) {
        lp_open_module(L, &script->budget, &script->roots);
    } else {
        lp_open_module(L, NULL, NULL);
        luaL_requiref(L, "lope", luaopen_lope, false);
        lua_pop(L, 1);
    }
    lua_pushcclosure(L, open_world, 1);
    lua_insert(L, 1);
    lua_call(L, 1, 0);
    return 0;
}

static bool start(lope_script *script, lope_world *core, lope_error *error) {
    lua_State *L = script->lua;
    if (!L || !lua_checkstack(L, 2)) return lp_no_memory(error);
    Opening opening = {script, core, error};
    lua_pushcfunction(L, open_script);
    lua_pushlightuserdata(L, &opening);
    int status = lua_pcall(L, 1, 0, 0);
    if (status == LUA_OK) return script->world != NULL;
    lp_set_error(error, status == LUA_ERRMEM ? LOPE_ERROR_MEMORY : LOPE_ERROR_SCRIPT, "%s",
                 lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "cannot open the module");
    lua_pop(L, 1);
    return false;
}

/* The folder of a bare name, or of none, is the working directory. */
static bool let_in(lope_script *script, const char *file, lope_error *error) {
    return !script->default_roots || !file || lp_roots_add_beside(&script->roots, file, error);
}

static bool check_def(const lope_script_def *def, lope_error *error) {
    return def->memory_limit == 0 || def->memory_limit >= LEAST_MEMORY ||
           lp_refuse(error, "memory_limit is %zu bytes, but must be 0 or at least 1 MB",
                     def->memory_limit);
}

lope_script *lope_script_create(lope_world *world, const lope_script_def *def, lope_error *error) {
    lope_script_def taken = lope_script_defaults();
    if (!lp_check_given(world, "the world", error)) return NULL;
    if (!lp_def_take(&taken, def, "lope_script_def", error) || !check_def(&taken, error))
        return NULL;
    lope_script *script = lp_alloc(lope_world_allocator(world), 1, sizeof *script);
    if (!script) return (void)lp_no_memory(error), NULL;
    script->allocator = *lope_world_allocator(world);
    script->world_ref = LUA_NOREF;
    script->owns_lua = !taken.lua;
    script->default_roots = script->owns_lua && taken.default_roots;
    script->roots.allocator = &script->allocator;
    script->lua = taken.lua ? taken.lua
                            : lp_budget_open(&script->budget, &script->allocator, taken.budget,
                                             taken.memory_limit);
    if (!let_in(script, "", error) || !start(script, world, error))
        return lope_script_destroy(script), NULL;
    script->lua = script->world->shelf; /* a host's may have been a coroutine, soon collected */
    script->world->watch = taken.watch;
    return script;
}

void lope_script_destroy(lope_script *script) {
    if (!script) return;
    World *world = script->world;
    if (world) {
        lp_world_detach(world);
        script->doomed = world->busy > 0;
        if (script->doomed) return; /* lp_world_leave comes back */
        world->script = NULL;
    }
    if (script->lua && script->owns_lua) {
        lua_close(script->lua);
    } else if (script->lua) {
        luaL_unref(script->lua, LUA_REGISTRYINDEX, script->world_ref);
    }
    lp_roots_free(&script->roots);
    lp_free(&script->allocator, script, 1, sizeof *script);
}

/* ---- Calls ---- */

typedef struct Call {
    World *world;
    const char *file;
    union {
        lope_mover_def def;
        lope_camera_def camera_def;
    };
    lope_error *error;
    lope_error_code code; /* what an error would mean at this point of the job */
    union {
        lope_mover mover;
        lope_camera camera;
        lope_tuning *tuning;
        size_t taken;
        const char *kind;
    };
} Call;

static bool check_script(const lope_script *script, lope_error *error) {
    if (!lp_check_given(script, "the script", error)) return false;
    if (!script->world) return lp_fail(error, LOPE_ERROR_STALE, "the interpreter was closed");
    return script->world->core || lp_fail(error, LOPE_ERROR_STALE, "the world was destroyed");
}

static bool run(lope_script *script, JobFn *job, Call *call) {
    if (!check_script(script, call->error) || !let_in(script, call->file, call->error))
        return false;
    call->world = lp_world_enter(script->world);
    call->code = LOPE_ERROR_FILE;
    Failure failure;
    bool ok = lp_world_run(call->world, job, call, false, &failure);
    lp_world_leave(call->world);
    if (ok) return true;
    if (failure.out_of_memory) return lp_no_memory(call->error);
    return lp_fail(call->error, call->code, "%s", failure.message);
}

bool lope_script_add_root(lope_script *script, const char *folder, lope_error *error) {
    if (!check_script(script, error) || !lp_check_given(folder, "the folder", error)) return false;
    if (script->owns_lua) return lp_roots_add_folder(&script->roots, folder, error);
    return lp_fail(error, LOPE_ERROR_STATE, "roots hold only in an interpreter that Lope makes");
}

static int run_scene(lua_State *L, void *data) {
    Call *call = data;
    lua_pushstring(L, call->file);
    lp_call_context(L, call->world, "load_scene", 1, 1);
    call->code = LOPE_ERROR_SCRIPT;
    lp_call_context(L, call->world, "play_scene", 1, 0);
    return 0;
}

bool lope_script_run_scene(lope_script *script, const char *file, lope_error *error) {
    Call call = {.file = file, .error = error};
    return lp_check_given(file, "the file", error) && run(script, run_scene, &call);
}

static int add_mover(lua_State *L, void *data) {
    Call *call = data;
    lua_pushstring(L, call->file);
    lp_call_context(L, call->world, "choose", 1, 1);
    if (lp_add_mover(L, call->world, 1, call->def, call->error)) {
        call->mover = ((const Mover *)lua_touserdata(L, -1))->handle;
    }
    return 0;
}

lope_mover lope_script_add_mover(lope_script *script, const char *tuning, const lope_mover_def *def,
                                 lope_error *error) {
    Call call = {.file = tuning, .def = lope_mover_defaults(), .error = error, .mover = {0}};
    if (!lp_def_take(&call.def, def, "lope_mover_def", error)) return call.mover;
    if (call.def.tuning) {
        lp_set_error(error, LOPE_ERROR_ARGUMENT, "the definition's own tuning must be NULL");
    } else {
        run(script, add_mover, &call);
    }
    return call.mover;
}

static int add_camera(lua_State *L, void *data) {
    Call *call = data;
    lope_camera_settings overrides = call->camera_def.settings;
    lua_pushstring(L, call->file);
    lua_newtable(L);
    for (size_t i = 0; i < overrides.count; i++) {
        lua_pushnumber(L, overrides.values[i]);
        lua_setfield(L, -2, overrides.keys[i]);
    }
    if (lp_add_tuned_camera(L, call->world, call->camera_def, call->error)) {
        call->camera = ((const Handle *)lua_touserdata(L, -1))->camera;
    }
    return 0;
}

/* Each by itself: the rules between them also depend on the file. */
static bool check_overrides(lope_camera_settings given, lope_error *error) {
    for (size_t i = 0; i < given.count; i++) {
        if (!lp_check_given(given.keys, "keys", error)) return false;
        if (!lp_check_given(given.values, "values", error)) return false;
        if (!lp_check_camera_setting(given.keys[i], given.values[i], error)) return false;
    }
    return true;
}

lope_camera lope_script_add_camera(lope_script *script, const char *tuning_file,
                                   const lope_camera_def *def, lope_error *error) {
    Call call = {
        .file = tuning_file, .camera_def = lope_camera_defaults(), .error = error, .camera = {0}};
    if (lp_def_take(&call.camera_def, def, "lope_camera_def", error) &&
        check_overrides(call.camera_def.settings, error)) {
        run(script, add_camera, &call);
    }
    return call.camera;
}

static int load_tuning(lua_State *L, void *data) {
    Call *call = data;
    lua_pushstring(L, call->file);
    lp_call_context(L, call->world, "read_tuning", 1, 1);
    call->tuning = lope_tuning_copy(lp_to_tuning(L, 1), call->error);
    return 0;
}

lope_tuning *lope_script_load_tuning(lope_script *script, const char *tuning, lope_error *error) {
    Call call = {.file = tuning, .error = error, .tuning = NULL};
    run(script, load_tuning, &call);
    return call.tuning;
}

static int check_file(lua_State *L, void *data) {
    static const char *const kinds[] = {"tuning", "camera", "behaviour", "module",
                                        "scene",  "mesh",   NULL};
    Call *call = data;
    lua_pushstring(L, call->file);
    lp_call_context(L, call->world, "check", 1, 1);
    call->kind = kinds[luaL_checkoption(L, -1, NULL, kinds)];
    return 0;
}

const char *lope_script_check(lope_script *script, const char *file, lope_error *error) {
    Call call = {.file = file, .error = error, .kind = NULL};
    if (lp_check_given(file, "the file", error)) run(script, check_file, &call);
    return call.kind;
}

bool lope_script_check_rollback(lope_script *script, double seconds, lope_error *error) {
    if (!check_script(script, error)) return false;
    if (lope_world_stepping(script->world->core))
        return lp_fail(error, LOPE_ERROR_STATE, "cannot roll back inside a step");
    return lp_check_rollback(script->world, seconds, error);
}

/* ---- Reloading ---- */

static int reload(lua_State *L, void *data) {
    Call *call = data;
    lp_call_context(L, call->world, "reload_and_report", 0, 1);
    call->taken = (size_t)lua_tointeger(L, -1);
    return 0;
}

static int poll(lua_State *L, void *data) {
    Call *call = data;
    lp_world_poll(L, call->world);
    call->taken = (size_t)lua_tointeger(L, -1);
    return 0;
}

static bool take_files(lope_script *script, JobFn *job, size_t *taken, lope_error *error) {
    if (!check_script(script, error)) return false;
    if (lope_world_stepping(script->world->core)) {
        return lp_fail(error, LOPE_ERROR_STATE, "cannot reload inside a step");
    }
    lope_world_drop_read_events(script->world->core);
    Call call = {.error = error, .taken = 0};
    if (!run(script, job, &call)) return false;
    if (taken) *taken = call.taken;
    return true;
}

bool lope_script_reload(lope_script *script, size_t *taken, lope_error *error) {
    return take_files(script, reload, taken, error);
}

bool lope_script_poll(lope_script *script, size_t *taken, lope_error *error) {
    return take_files(script, poll, taken, error);
}
