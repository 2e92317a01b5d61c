/* Lua on top of a world: scenes, tuning files, behaviours and reload. Link lope-script.
 * Use a script on the thread that steps its world. */
#ifndef LOPE_SCRIPT_H
#define LOPE_SCRIPT_H

#include <lope/lope.h>

struct lua_State;

typedef struct lope_script lope_script;

typedef struct lope_script_def {
    size_t size;
    struct lua_State *lua; /* the host's own interpreter; NULL makes a sandboxed one */
    bool watch;            /* each step does lope_script_poll */
    /* The rest is for the sandboxed interpreter alone. */
    bool default_roots; /* the working directory, and the folder of each file that the host names,
                           are roots; default true */
    uint64_t budget; /* instructions for one callback or one file, and 20 times as many for a scene;
                        default 10 million. 0 is no limit, and removes the hook */
    size_t memory_limit; /* bytes that scripts may hold; the interpreter never takes more than twice
                            as many. Default 256 MB; 0 is no limit */
} lope_script_def;

LOPE_API void lope_script_def_init(lope_script_def *def, size_t size);

static inline lope_script_def lope_script_defaults(void) {
    lope_script_def def;
    lope_script_def_init(&def, sizeof def);
    return def;
}

/* Fills the world's hooks. A NULL `def` is the defaults. */
LOPE_API lope_script *lope_script_create(lope_world *world, const lope_script_def *def,
                                         lope_error *error);

/* Takes NULL. The script, its world and a host's interpreter may be destroyed in any order. */
LOPE_API void lope_script_destroy(lope_script *script);

/* Lets scripts name the files in a folder, and in those below it. */
LOPE_API bool lope_script_add_root(lope_script *script, const char *folder, lope_error *error);

/* Runs a file that returns function(world). If it fails, what it added is removed again. */
LOPE_API bool lope_script_run_scene(lope_script *script, const char *file, lope_error *error);

/* Adds a mover with the settings and behaviours of `tuning`, which is a file or a preset's name,
 * and keeps them up to date across reloads. A NULL `def` is the defaults; its own `tuning` must be
 * NULL. A behaviour that fails later raises one `error` event, and pauses until it is reloaded. */
LOPE_API lope_mover lope_script_add_mover(lope_script *script, const char *tuning,
                                          const lope_mover_def *def, lope_error *error);

/* Adds a camera with the settings of `tuning_file`, and keeps them up to date across reloads. The
 * definition's own `settings` override the file's, and last. Either may be NULL for the defaults.
 */
LOPE_API lope_camera lope_script_add_camera(lope_script *script, const char *tuning_file,
                                            const lope_camera_def *def, lope_error *error);

/* The settings of a file or a preset, as they are now. Its behaviours are checked too. The caller
 * destroys the result, and a reload does not change it. */
LOPE_API lope_tuning *lope_script_load_tuning(lope_script *script, const char *tuning,
                                              lope_error *error);

/* Checks a file of any kind, and adds nothing to the world. Returns "tuning", "camera",
 * "behaviour", "module", "scene" or "mesh". A scene's function is not called. */
LOPE_API const char *lope_script_check(lope_script *script, const char *file, lope_error *error);

/* Runs the world for up to 3,600 seconds, rolls it back and runs it again. If that goes otherwise,
 * it fails with LOPE_ERROR_SCRIPT, and names the behaviour and the upvalue that hides state. It
 * also fails if state cannot be saved. Either way the world and those upvalues are left at some
 * point of the run, so make a world for it. Not from inside a step. */
LOPE_API bool lope_script_check_rollback(lope_script *script, double seconds, lope_error *error);

/* Reads again the tunings, behaviours, modules and meshes that have changed. Each file that is
 * taken raises a `reload` event. One that is refused keeps its last good version and raises one
 * `error` event: that is no failure of this call. `taken` may be NULL. Not from inside a step. */
LOPE_API bool lope_script_reload(lope_script *script, size_t *taken, lope_error *error);

/* The same at little cost, for every frame: it looks at the times of a few files in each call, and
 * waits until a save is finished. For a host that does not step, while it is paused, say. */
LOPE_API bool lope_script_poll(lope_script *script, size_t *taken, lope_error *error);

/* Opens the module in a host's own interpreter, as `require "lope"` does. */
LOPE_API int luaopen_lope(struct lua_State *lua);

#endif
