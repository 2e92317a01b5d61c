/* What an error does: it pauses that behaviour for that mover, raises an event, and goes to the log
 * unless the log has it already. lua/runtime/pauses.lua decides when a pause has been mended. */
#ifndef LOPE_SCRIPT_BEHAVIOUR_PAUSE_H
#define LOPE_SCRIPT_BEHAVIOUR_PAUSE_H

#include "script/behaviour/behave.h"

/* Pauses the run whose code has failed, and reports that. */
void lp_pause_failed(World *world, BehaviourRun *run, CallbackKind kind, const Failure *failure);

/* Lifts the pause of the run at that index, if it has one. Does not allocate. */
void lp_resume_run(lua_State *L, int run);

/* Lifts the pause of each run, in the list at `runs`, whose code is not what it failed with.
 * Returns how many those were. */
int lp_review_pauses(lua_State *L, World *world, int runs);

/* The functions that it gives to the runtime. */
extern const luaL_Reg lp_pause_natives[];

#endif
