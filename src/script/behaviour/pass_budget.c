#include "script/behaviour/pass_budget.h"

#include <stdio.h>

/* This many movers may run away in one behaviour before any other has to wait. */
enum { UNNOTICED_RUNAWAYS = 3 };

void lp_set_run_status(BehaviourRun *run, bool dropped, bool ran_away) {
    RunawayTally *tally = run->program->tally;
    tally->runaways -= !run->dropped && run->ran_away;
    run->dropped = dropped;
    run->ran_away = ran_away;
    tally->runaways += !run->dropped && run->ran_away;
}

/* Resets the counts in a new tick. A restore rewinds `ticks` but not `steps`, so comparing both
 * also resets them after a rollback. */
static RunawayTally *tally_of_this_tick(const World *world, const BehaviourRun *run) {
    RunawayTally *tally = run->program->tally;
    uint64_t tick = lope_world_stats(world->core)->ticks;
    if (tally->tick != tick || tally->step != world->steps)
        *tally = (RunawayTally){.runaways = tally->runaways, .step = world->steps, .tick = tick};
    return tally;
}

/* Retries are counted apart, so that a game which resumes each runaway at once does not starve the
 * healthy movers. */
static CallbackKind counted_kind(const BehaviourRun *run, CallbackKind kind) {
    return run->ran_away ? CALLBACK_RETRIES : kind;
}

bool lp_runaway_limit_reached(const BehaviourRun *run, CallbackKind kind) {
    if (!run->mover->world->core) return false;
    const RunawayTally *tally = tally_of_this_tick(run->mover->world, run);
    uint32_t count = tally->in_tick[counted_kind(run, kind)];
    return count > UNNOTICED_RUNAWAYS || (count > 0 && tally->runaways > UNNOTICED_RUNAWAYS);
}

static void log_waiting(const World *world, const BehaviourRun *run) {
    char line[320];
    (void)snprintf(line, sizeof line,
                   "%d movers have run away in the behaviour '%.128s'. In each tick in which one "
                   "more does, its later movers wait.",
                   UNNOTICED_RUNAWAYS + 1, run->program->name);
    lope_world_log(world->core, LOPE_LOG_INFO, line);
}

void lp_count_runaway(World *world, BehaviourRun *run, CallbackKind kind, bool greedy) {
    RunawayTally *tally = tally_of_this_tick(world, run);
    uint32_t before = tally->runaways;
    tally->in_tick[counted_kind(run, kind)] += greedy ? 2 : 1;
    tally->in_use = true;
    lp_set_run_status(run, run->dropped, true);
    if (before == UNNOTICED_RUNAWAYS && tally->runaways > before) log_waiting(world, run);
}

/* ---- Events that wait ---- */

void lp_set_backlog(lua_State *L, int run) {
    BehaviourRun *own = lua_touserdata(L, run);
    own->has_backlog = !lua_isnil(L, -1);
    own->mover->world->backlogged |= own->has_backlog;
    lua_setiuservalue(L, run, RUN_BACKLOG);
}

void lp_add_to_backlog(lua_State *L, int run) {
    if (lua_getiuservalue(L, run, RUN_BACKLOG) == LUA_TNIL) lua_pop(L, 1), lua_newtable(L);
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lp_set_backlog(L, run);
}
