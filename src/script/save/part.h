/* The behaviours' part of a snapshot: the hooks that write, check and commit it. */
#ifndef LOPE_SCRIPT_PART_H
#define LOPE_SCRIPT_PART_H

#include "script/behave.h"
#include "script/save/codec.h"

/* Its first byte. A mover that has no behaviours and no tokens has no part at all. */
enum { PART_VERSION = 1 };

/* What follows for a mover of a world. */
enum { HAS_IDENTITY = 1, HAS_RECIPE = 2 };

/* Lope 0.1.0 set flag 4 for every mover once any had failed. That does not say which one had, so
 * it is read as no pause, and the mover at fault fails again. */
enum {
    RUN_STARTED = 1,
    RUN_ENTERED = 2,
    RUN_TIMED = 8,
    RUN_PAUSED = 16,
    RUN_RAN_AWAY = 32,
    RUN_HAS_BACKLOG = 64,
    RUN_FLAGS = 127
};

bool lp_part_save(void *world, lope_world *core, lope_saving *saving, lope_error *error);
bool lp_part_check(void *world, lope_world *core, lope_restoring *restoring, lope_error *error);
void lp_part_commit(void *user, lope_world *core, const lope_restoring *restoring);

/* Runs a job while the world looks closed, so that no finalizer and no file can change it. */
bool lp_part_run(World *world, JobFn *job, void *data, lope_error_code code, lope_error *error);

/* Pushes a field of the table at `index`, or nil if that is not a table. */
static inline int push_field_of(lua_State *L, int index, const char *key) {
    return lua_istable(L, index) ? lua_getfield(L, index, key) : (lua_pushnil(L), LUA_TNIL);
}

/* The functions that it gives to the runtime. */
extern const luaL_Reg lp_part_natives[];

#endif
