/* Lua on top of a world: scenes, tuning files, behaviours and reload. Link lope-script.
 *
 * Threads: each call needs the script, its world and its interpreter to itself, on whichever
 * thread. Scripts that make their own interpreters share nothing. */
#ifndef LOPE_SCRIPT_H
#define LOPE_SCRIPT_H

#include <lope/files.h>
#include <lope/functions.h>
#include <lope/lope.h>

struct lua_State;

typedef struct lope_script lope_script;

typedef struct lope_script_def {
    size_t size;
    struct lua_State
        *lua;   /* the host's own Lua 5.4; NULL makes a sandboxed one, in a private Lua */
    bool watch; /* each step does lope_script_poll */
    /* These three are for the sandboxed interpreter alone. */
    bool default_roots; /* the working directory, and the folder of each file that the host names,
                           are roots; default true */
    uint64_t budget; /* instructions for one callback or one file, and 20 times as many for a scene;
                        default 10 million. 0 is no limit, and removes the hook */
    size_t memory_limit; /* bytes that scripts may hold; the interpreter never takes more than twice
                            as many. Default 256 MB; 0 is no limit */
    /* With `read`, every file of the interpreter comes through these, and the disk is not touched.
     * Without `stamp`, a poll has to read each file to see whether it has changed. */
    lope_read_fn *read;
    lope_stamp_fn *stamp;
    void *files_user;
    /* For the sandboxed interpreter: called for every file that is read, with `files_user`. */
    lope_reading_fn *reading;
    /* Hears of each surface that a script builds at once, as in lope_surface_def. */
    lope_progress_fn *progress;
    void *progress_user;
} lope_script_def;

LOPE_API void lope_script_def_init(lope_script_def *def, size_t size);

static inline lope_script_def lope_script_defaults(void) {
    lope_script_def def;
    lope_script_def_init(&def, sizeof def);
    return def;
}

/* Fills the world's hooks. A NULL `def` is the defaults. The caller owns the script, and must keep
 * what the `user` pointers point at alive as long. */
LOPE_API lope_script *lope_script_create(lope_world *world, const lope_script_def *def,
                                         lope_error *error);

/* Accepts NULL. The script, its world and a host's interpreter may be destroyed in any order. */
LOPE_API void lope_script_destroy(lope_script *script);

/* Lets scripts name the files in a folder, and in those below it. */
LOPE_API bool lope_script_add_root(lope_script *script, const char *folder, lope_error *error);

/* Offers a C function to every script of this world, under a name that is still free. */
LOPE_API bool lope_script_add_function(lope_script *script, const lope_function_def *def,
                                       lope_error *error);

/* ---- Files ---- */

/* Runs a file that returns function(world). If it fails, what it added is removed again. Before the
 * first tick, it names an unnamed level after the file, and ends with lope_world_mark_scene. */
LOPE_API bool lope_script_run_scene(lope_script *script, const char *file, lope_error *error);

/* Adds a mover with the settings, behaviours and model of `tuning`, which is a file or a preset's
 * name, and keeps them up to date across reloads. A NULL `def` is the defaults; its own `tuning`
 * must be NULL. A behaviour that fails later raises an `error` event, and pauses for that mover. */
LOPE_API lope_mover lope_script_add_mover(lope_script *script, const char *tuning,
                                          const lope_mover_def *def, lope_error *error);

/* Adds a camera with the settings of `tuning_file`, and keeps them up to date across reloads. The
 * definition's own `settings` override the file's, also after a reload. Either may be NULL for the
 * defaults. */
LOPE_API lope_camera lope_script_add_camera(lope_script *script, const char *tuning_file,
                                            const lope_camera_def *def, lope_error *error);

/* The first overrides a setting of such a camera, also across reloads. The second removes the
 * override. */
LOPE_API bool lope_script_set_camera(lope_script *script, lope_camera camera, const char *key,
                                     double value, lope_error *error);
LOPE_API bool lope_script_unset_camera(lope_script *script, lope_camera camera, const char *key,
                                       lope_error *error);

/* Adds the triangles of an OBJ, glTF or GLB file, and keeps them up to date across reloads. A NULL
 * `def` is the defaults; its own arrays must be NULL. */
LOPE_API lope_solid lope_script_add_mesh(lope_script *script, const char *file,
                                         const lope_mesh_def *def, lope_error *error);

/* As lope_world_load_navigation, from a file. */
LOPE_API lope_surface lope_script_load_navigation(lope_script *script, const char *file,
                                                  lope_error *error);

/* The settings of a file or a preset, as they are now. Its behaviours are checked too. The caller
 * destroys the result, and a reload does not change it. */
LOPE_API lope_tuning *lope_script_load_tuning(lope_script *script, const char *tuning,
                                              lope_error *error);

/* Reads a skinned glTF or GLB file, for lope_mover_set_model. `keys` may be NULL. The caller owns
 * one reference to the result, and a reload does not change it. A tuning's `model` needs no call:
 * its movers get it, and keep it up to date. */
LOPE_API lope_model *lope_script_load_model(lope_script *script, const char *file,
                                            const lope_rig_keys *keys, lope_error *error);

/* The model of a tuning file, which a lope_tuning does not hold; `*model` is NULL if it has none.
 * Otherwise as above. */
LOPE_API bool lope_script_load_tuning_model(lope_script *script, const char *tuning,
                                            lope_model **model, lope_error *error);

/* Checks a file of any kind, and adds nothing to the world. Returns "tuning", "camera",
 * "behaviour", "module", "scene" or "mesh". A scene is not played, but a function whose parameter
 * is not named `world` may be called with a stand-in, to see whether it is a scene. */
LOPE_API const char *lope_script_check(lope_script *script, const char *file, lope_error *error);

/* Reports likely mistakes in the world's behaviours: a handler whose name is nearly an event's, and
 * a stock behaviour's target that names no mover. `warn` must not call into the world. */
LOPE_API bool lope_script_warnings(lope_script *script, lope_warning_fn *warn, void *user,
                                   lope_error *error);

/* Runs the world for up to 3,600 seconds, rolls it back and runs it again. If the second run
 * differs, the call fails with LOPE_ERROR_SCRIPT, and names the behaviour and the upvalue that
 * hides state. It also fails if state cannot be saved. Either way the world and those upvalues are
 * left at some point of the run, so make a world for it. Not from inside a step. */
LOPE_API bool lope_script_check_rollback(lope_script *script, double seconds, lope_error *error);

/* Reads again the tunings, behaviours, modules, meshes and models that have changed. Each file that
 * is accepted raises a `reload` event. One that is refused keeps its last good version and raises
 * one `error` event: that is no failure of this call. `taken` may be NULL. Not from inside a step.
 */
LOPE_API bool lope_script_reload(lope_script *script, size_t *taken, lope_error *error);

/* A cheap lope_script_reload, for every frame: it looks at the times of a few files in each call,
 * and waits until a save is finished. For a host that does not step, while it is paused, say. */
LOPE_API bool lope_script_poll(lope_script *script, size_t *taken, lope_error *error);

/* ---- Behaviours ---- Text and tables that these functions return are copies, which last until the
 * next call of any of them. What no lope_value can hold, such as a function, is refused. */

/* Gives the world a behaviour of its own, and returns its name: `name`, or if that is NULL, the
 * file's with a number where that is taken. The calls below reach it by that name and a null mover.
 */
LOPE_API const char *lope_script_on_tick(lope_script *script, const char *file, const char *name,
                                         lope_error *error);
LOPE_API bool lope_script_remove_behaviour(lope_script *script, const char *behaviour,
                                           lope_error *error);

/* The names of the world's behaviours, in the order that they run; NULL past the last. */
LOPE_API const char *lope_script_behaviour_at(const lope_script *script, size_t index);

/* A param of one of the mover's behaviours. What is set holds for that mover, across reloads, until
 * the behaviour's params are unset. A saved game keeps it too, unless it was set before the last
 * scene file ended and has not been changed since: then it follows an edit of the level. */
LOPE_API bool lope_script_get_param(lope_script *script, lope_mover mover, const char *behaviour,
                                    const char *key, lope_value *value, lope_error *error);
LOPE_API bool lope_script_set_param(lope_script *script, lope_mover mover, const char *behaviour,
                                    const char *key, const lope_value *value, lope_error *error);
LOPE_API bool lope_script_unset_params(lope_script *script, lope_mover mover, const char *behaviour,
                                       lope_error *error);

/* A key of the behaviour's state table. A missing key reads as LOPE_VALUE_NONE. Setting a key to
 * that, or to NULL, removes it. */
LOPE_API bool lope_script_get_state(lope_script *script, lope_mover mover, const char *behaviour,
                                    const char *key, lope_value *value, lope_error *error);
LOPE_API bool lope_script_set_state(lope_script *script, lope_mover mover, const char *behaviour,
                                    const char *key, const lope_value *value, lope_error *error);

/* Which of its `states` the behaviour is in, or "" for none. */
LOPE_API const char *lope_script_state_name(lope_script *script, lope_mover mover,
                                            const char *behaviour, lope_error *error);

/* The name of one of the mover's behaviours, in their order; NULL past the last. It also gives the
 * present state, NULL for none, and whether it is paused. Either pointer may be NULL. The texts are
 * good until the next call that changes the world. */
LOPE_API const char *lope_script_mover_behaviour(const lope_script *script, lope_mover mover,
                                                 size_t index, const char **state, bool *paused);

/* The first says whether an error has paused the behaviour for this mover. The second lifts any
 * such pause. */
LOPE_API bool lope_script_paused(lope_script *script, lope_mover mover, const char *behaviour,
                                 bool *paused, lope_error *error);
LOPE_API bool lope_script_resume(lope_script *script, lope_mover mover, const char *behaviour,
                                 lope_error *error);

/* Runs Lua text, as for a console. It has the globals and the budget of a scene, `world` too, and
 * the arguments as `...`. `name` stands for its file. `result` gets the first value that the text
 * returns, and may be NULL. If it fails, what it did before stays done. */
LOPE_API bool lope_script_run_text(lope_script *script, const char *name, const char *text,
                                   const lope_value *arguments, size_t count, lope_value *result,
                                   lope_error *error);

/* ---- A host's own interpreter ---- */

/* Each pushes the object that scripts know, onto any thread of the interpreter. They do not raise.
 */
LOPE_API bool lope_script_push_world(lope_script *script, struct lua_State *lua, lope_error *error);
LOPE_API bool lope_script_push_mover(lope_script *script, struct lua_State *lua, lope_mover mover,
                                     lope_error *error);

/* Null unless the value at `index` is a mover of this world. */
LOPE_API lope_mover lope_script_to_mover(const lope_script *script, struct lua_State *lua,
                                         int index);

/* Opens the module in a host's own Lua 5.4, as `require "lope"` does. It refuses another version.
 */
LOPE_API int luaopen_lope(struct lua_State *lua);

#endif
