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

/* Takes NULL. The script and its world may be destroyed in either order. */
LOPE_API void lope_script_destroy(lope_script *script);

/* Runs a file that returns function(world). */
LOPE_API bool lope_script_run_scene(lope_script *script, const char *file, lope_error *error);

/* Opens the module in a host's own interpreter, as `require "lope"` does. */
LOPE_API int luaopen_lope(struct lua_State *lua);

#endif
