/* Bounds the work of a tick when many movers run away in one behaviour.
 *
 * A runaway can be told from a busy callback only by running a whole budget, and a callback cannot
 * be suspended. So every callback gets its whole budget, and once a behaviour reaches its limit of
 * runaways in a tick, its other movers wait for a later tick. The limit counts runaways and not
 * instructions, and snapshots hold whatever outlasts the tick, so a rollback is exact. */
#ifndef LOPE_SCRIPT_BEHAVIOUR_PASS_BUDGET_H
#define LOPE_SCRIPT_BEHAVIOUR_PASS_BUDGET_H

#include "script/behaviour/behave.h"

/* Always change `dropped` and `ran_away` through this function, which keeps the tally right. */
void lp_set_run_status(BehaviourRun *run, bool dropped, bool ran_away);

/* A greedy runaway has allocated much, which is slow, so it counts twice in its tick. */
void lp_count_runaway(World *world, BehaviourRun *run, CallbackKind kind, bool greedy);

bool lp_runaway_limit_reached(const BehaviourRun *run, CallbackKind kind);

/* Whether the run's callbacks of that kind must wait for a later tick. */
static inline bool lp_must_wait(const BehaviourRun *run, CallbackKind kind) {
    return run->program->tally->in_use && lp_runaway_limit_reached(run, kind);
}

/* Pops a list of events, or nil, which becomes the backlog of the run at that index. */
void lp_set_backlog(lua_State *L, int run);

/* Pops an event, and adds it to that backlog. */
void lp_add_to_backlog(lua_State *L, int run);

#endif
