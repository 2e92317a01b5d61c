/* Keeps a tick bounded when many movers run away in one behaviour.
 *
 * Only a whole budget tells a runaway from a mover with much to do, and a callback cannot be left
 * half done. So every callback gets its whole budget, and once a behaviour has had its share of
 * runaways in a tick, its other movers wait for a later one. The share counts runaways and not
 * instructions, and all that outlasts the tick is in snapshots, so a rollback is exact. */
#ifndef LOPE_SCRIPT_BEHAVIOUR_PASS_BUDGET_H
#define LOPE_SCRIPT_BEHAVIOUR_PASS_BUDGET_H

#include "script/behaviour/behave.h"

/* The only way to change these two members, since the tally counts by them. */
void lp_set_run_status(BehaviourRun *run, bool dropped, bool ran_away);

/* A greedy one has taken longer, and counts twice in its tick. */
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
