/* Lua on top of a world: scenes, tuning files, behaviours and reload. Link lope-script.
 * Use a script on the thread that steps its world. */
#ifndef LOPE_SCRIPT_H
#define LOPE_SCRIPT_H

#include <lope/lope.h>

struct lua_State;

typedef struct lope_script lope_script;

typedef struct lope_script_def {
    size_t size;
    struct lua_State *lua; /* the host's own interpreter; NULL makes a restricted one */
    bool watch;            /* reload changed files by itself, at most ten times a second */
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

/* Reads again the tunings, behaviours and modules that have changed. Each file that is taken
 * raises a `reload` event. One that is refused keeps its last good version and raises one `error`
 * event: that is no failure of this call. `taken` may be NULL. Not from inside a step. */
LOPE_API bool lope_script_reload(lope_script *script, size_t *taken, lope_error *error);

/* Opens the module in a host's own interpreter, as `require "lope"` does. */
LOPE_API int luaopen_lope(struct lua_State *lua);

#endif
