#include "base/bytes.h"
#include "script/behaviour/pass_budget.h"

#include <string.h>

bool lp_push_run(lua_State *L, int mover, int name) {
    if (!((const LuaMover *)lua_touserdata(L, mover))->first_run) return false;
    lua_getiuservalue(L, mover, MOVER_RUNS);
    lua_pushvalue(L, name);
    bool found = lua_rawget(L, -2) != LUA_TNIL;
    lua_remove(L, -2);
    if (!found) lua_pop(L, 1);
    return found;
}

void lp_offer_behaviours(lua_State *L, int mover, Speller *speller) {
    if (lua_getiuservalue(L, mover, MOVER_RUNS) == LUA_TNIL) return;
    for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        lp_spell_offer(speller, ((const BehaviourRun *)lua_touserdata(L, -1))->program->name);
        lua_pop(L, 1);
    }
}

bool lp_set_current(lua_State *L, int run, int name) {
    int top = lua_gettop(L);
    lua_getiuservalue(L, run, RUN_BEHAVIOUR);
    bool has_states = lua_getfield(L, -1, "states") == LUA_TTABLE;
    lua_pushvalue(L, name);
    bool found = has_states && lua_rawget(L, -2) == LUA_TTABLE;
    if (found) {
        lua_setiuservalue(L, run, RUN_CURRENT);
        lua_pushvalue(L, name);
        lua_setiuservalue(L, run, RUN_CURRENT_NAME);
    }
    lua_settop(L, top);
    return found;
}

void lp_restart_run(lua_State *L, int run) {
    BehaviourRun *own = lua_touserdata(L, run);
    lua_newtable(L);
    lua_setiuservalue(L, run, RUN_STATE);
    own->started = own->entered = own->state_lent = false;
    own->seconds = 0;
    if (!own->program->has_states) return;
    lua_getiuservalue(L, run, RUN_BEHAVIOUR);
    lua_getfield(L, -1, "initial");
    lp_set_current(L, run, lua_gettop(L));
    lua_pop(L, 2);
}

int lp_push_state(lua_State *L, int run) {
    ((BehaviourRun *)lua_touserdata(L, run = lua_absindex(L, run)))->state_lent = true;
    lua_getiuservalue(L, run, RUN_STATE);
    lua_getiuservalue(L, run, RUN_CURRENT_NAME);
    return 2;
}

void lp_set_params(lua_State *L, int run) {
    ((BehaviourRun *)lua_touserdata(L, run))->limits.known = false;
    lua_setiuservalue(L, run, RUN_PARAMS);
}

void lp_drop_runs(lua_State *L, int mover) {
    LuaMover *owner = lua_touserdata(L, mover);
    if (!owner->first_run) return;
    for (BehaviourRun *run = owner->first_run; run; run = run->next)
        lp_set_run_status(run, true, run->ran_away);
    lua_pushnil(L);
    lua_setiuservalue(L, mover, MOVER_RUNS);
    owner->first_run = NULL;
    owner->world->runs_dropped = true;
}

void lp_install_runs(lua_State *L, int mover) {
    LuaMover *owner = lua_touserdata(L, mover);
    lp_drop_runs(L, mover);
    if (lua_istable(L, -1)) {
        lua_rawgeti(L, -1, 1);
        owner->first_run = lua_touserdata(L, -1);
        lua_pop(L, 1);
    }
    lua_setiuservalue(L, mover, MOVER_RUNS);
    for (BehaviourRun *run = owner->first_run; run; run = run->next)
        lp_set_run_status(run, false, run->ran_away);
}

void lp_sweep_runs(lua_State *L, World *world) {
    if (!world->runs_dropped) return;
    lp_push_world_value(L, world, WORLD_RUNS);
    lua_Integer kept = 0;
    for (lua_Integer i = 1; i <= world->run_count; i++) {
        lua_rawgeti(L, -1, i);
        if (((const BehaviourRun *)lua_touserdata(L, -1))->dropped) {
            lua_pop(L, 1);
        } else {
            lua_rawseti(L, -2, ++kept);
        }
    }
    for (; world->run_count > kept; world->run_count--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, world->run_count);
    }
    world->runs_dropped = false;
    lua_pop(L, 1);
}

/* ---- For the runtime ---- */

static bool has_link_handler(lua_State *L, int table) {
    int top = lua_gettop(L);
    bool has =
        lua_getfield(L, table, "on") == LUA_TTABLE && lua_getfield(L, -1, "link") != LUA_TNIL;
    lua_settop(L, top);
    return has;
}

static bool handles_links(lua_State *L, int behaviour) {
    bool handles = has_link_handler(L, behaviour);
    if (lua_getfield(L, behaviour, "states") == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
            handles |= lua_istable(L, -1) && has_link_handler(L, lua_gettop(L));
    }
    lua_pop(L, 1);
    return handles;
}

/* program(name, behaviour, tests) */
static int new_program(lua_State *L) {
    size_t length;
    const char *name = lua_tolstring(L, 1, &length);
    Program *program = lua_newuserdatauv(L, sizeof *program + length + 1, PROGRAM_VALUES);
    program->tally = NULL;
    program->handles_links = handles_links(L, 2);
    program->has_modes = lua_getfield(L, 2, "modes") != LUA_TNIL;
    lua_pop(L, 1);
    program->has_states = lua_getfield(L, 2, "initial") != LUA_TNIL;
    memcpy(program->name, name, length + 1);
    program->name_length = length;
    program->name_digest = lp_digest_bytes(0, name, length);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -3, PROGRAM_BEHAVIOUR);
    program->when = lp_to_condition(L, 3);
    lua_pushvalue(L, 3);
    lua_setiuservalue(L, -3, PROGRAM_TESTS);
    lua_pop(L, 1);
    return 1;
}

/* Gives the program on top of the stack the tally for its name. */
static void give_tally(lua_State *L, const World *world) {
    int index = lua_gettop(L);
    Program *program = lua_touserdata(L, index);
    lp_push_world_value(L, world, WORLD_TALLIES);
    if (lua_getfield(L, -1, program->name) == LUA_TNIL) {
        *(RunawayTally *)lua_newuserdatauv(L, sizeof(RunawayTally), 0) = (RunawayTally){0};
        lua_pushvalue(L, -1);
        lua_setfield(L, index + 1, program->name);
    }
    program->tally = lua_touserdata(L, -1);
    lua_setiuservalue(L, index, PROGRAM_TALLY);
    lua_settop(L, index);
}

/* Gives the run its code, and the state that a behaviour begins with. */
static void begin(lua_State *L, int index, int entry) {
    BehaviourRun *run = lua_touserdata(L, index);
    lua_getfield(L, entry, "params");
    lp_set_params(L, index);
    lua_newtable(L);
    lua_setiuservalue(L, index, RUN_STATE);
    lua_getfield(L, entry, "program");
    run->program = lua_touserdata(L, -1);
    if (!run->program->tally) give_tally(L, run->mover->world);
    lua_getiuservalue(L, -1, PROGRAM_BEHAVIOUR);
    lua_getfield(L, -1, "update");
    lua_setiuservalue(L, index, RUN_UPDATE);
    lua_getfield(L, -1, "initial");
    lua_insert(L, -3);
    lua_setiuservalue(L, index, RUN_BEHAVIOUR);
    lua_setiuservalue(L, index, RUN_PROGRAM);
    lp_set_current(L, index, lua_gettop(L));
}

/* Copies the old run's state to the new one. If the new code lacks the present state, the run goes
 * to the initial state. */
static void carry_over(lua_State *L, int index, int old_index) {
    BehaviourRun *run = lua_touserdata(L, index);
    const BehaviourRun *old = lua_touserdata(L, old_index);
    lua_getiuservalue(L, old_index, RUN_STATE);
    lua_setiuservalue(L, index, RUN_STATE);
    lua_getiuservalue(L, old_index, RUN_CURRENT_NAME);
    run->state_lent = old->state_lent;
    run->started = old->started;
    run->entered = lp_set_current(L, index, lua_gettop(L)) && old->entered;
    bool goes_on = run->entered || (run->program->when.count && old->program->when.count);
    run->seconds = goes_on ? old->seconds : 0;
    lua_getiuservalue(L, old_index, RUN_BACKLOG);
    lp_set_backlog(L, index);
    if (run->program != old->program) return; /* new code starts with no pause */
    lp_set_run_status(run, true, old->ran_away);
    run->paused = old->paused;
    lua_getiuservalue(L, old_index, RUN_SIGNATURE);
    lua_setiuservalue(L, index, RUN_SIGNATURE);
}

/* Replaces the entry on top of the stack by a new run, and stores the run under its name in the
 * table at `by_name`. */
static void make_run(lua_State *L, int mover, int by_name) {
    int entry = lua_gettop(L), name = entry + 1, index = entry + 2;
    lua_getfield(L, entry, "name");
    BehaviourRun *run = lua_newuserdatauv(L, sizeof *run, RUN_VALUES);
    *run =
        (BehaviourRun){.mover = lua_touserdata(L, mover), .dropped = true}; /* until all are made */
    lua_pushvalue(L, mover);
    lua_setiuservalue(L, index, RUN_MOVER);
    begin(L, index, entry);
    if (lp_push_run(L, mover, name)) carry_over(L, index, lua_gettop(L));
    lua_settop(L, index);
    lua_copy(L, index, entry);
    lua_rawset(L, by_name);
}

void lp_push_new_runs(lua_State *L, int mover, int entries) {
    int count = (int)lua_rawlen(L, entries);
    lua_createtable(L, count, count);
    int runs = lua_gettop(L);
    BehaviourRun *last = NULL;
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, entries, i);
        make_run(L, mover, runs);
        BehaviourRun *run = lua_touserdata(L, -1);
        if (last) last->next = run;
        last = run;
        lua_rawseti(L, runs, i);
    }
}

static void append_run(lua_State *L, World *world) {
    lp_push_world_value(L, world, WORLD_RUNS);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, world->run_count + 1);
    world->run_count++;
    lua_pop(L, 1);
}

/* attach(mover, { { name, program, params }, ... }, tuning_info): replaces the mover's runs, all or
 * none. */
static int attach(lua_State *L) {
    enum { MOVER = 1, ENTRIES, TUNING_INFO, RUNS };
    LuaMover *mover = lua_touserdata(L, MOVER);
    int count = (int)lua_rawlen(L, ENTRIES);
    bool had_dropped = mover->world->runs_dropped;
    mover->world->runs_dropped = true;
    lp_push_new_runs(L, MOVER, ENTRIES);
    for (int i = 1; i <= count && !mover->is_world; i++) {
        lua_rawgeti(L, RUNS, i);
        append_run(L, mover->world);
        lua_pop(L, 1);
    }
    bool loses_mode = lp_would_lose_mode(L, MOVER, RUNS);
    if (mover->removed && !mover->is_world) return 0; /* by a finalizer, meanwhile */
    mover->world->runs_dropped = had_dropped;
    lp_install_runs(L, MOVER);
    mover->rank = ++mover->world->last_rank;
    mover->tuning_info = lua_touserdata(L, TUNING_INFO);
    lua_setiuservalue(L, MOVER, MOVER_TUNING_INFO);
    if (loses_mode) lp_abandon_mode(mover);
    return 0;
}

/* set_params(mover, name, params) */
static int set_params(lua_State *L) {
    ((LuaMover *)lua_touserdata(L, 1))->may_have_overrides = true;
    if (!lp_push_run(L, 1, 2)) return 0;
    lua_pushvalue(L, 3);
    lp_set_params(L, -2);
    return 0;
}

/* params_of(mover, name) */
static int params_of(lua_State *L) {
    if (!lp_push_run(L, 1, 2)) return 0;
    lua_getiuservalue(L, -1, RUN_PARAMS);
    return 1;
}

/* lent_states(mover) */
static int lent_states(lua_State *L) {
    const LuaMover *mover = lua_touserdata(L, 1);
    lua_pushnil(L);
    lua_getiuservalue(L, 1, MOVER_RUNS);
    for (int i = 1; mover->first_run && lua_rawgeti(L, 3, i) != LUA_TNIL; lua_settop(L, 3), i++) {
        const BehaviourRun *run = lua_touserdata(L, 4);
        if (!run->state_lent) continue;
        if (lua_isnil(L, 2)) lua_newtable(L), lua_replace(L, 2);
        lua_pushlstring(L, run->program->name, run->program->name_length);
        lua_getiuservalue(L, 4, RUN_STATE);
        lua_rawset(L, 2);
    }
    lua_settop(L, 2);
    return 1;
}

/* sweep(world) */
static int sweep(lua_State *L) {
    lp_sweep_runs(L, lua_touserdata(L, 1));
    return 0;
}

const luaL_Reg lp_run_natives[] = {
    {"program", new_program},
    {"attach", attach},
    {"set_params", set_params},
    {"lent_states", lent_states},
    {"sweep", sweep},
    {"params_of", params_of},
    {NULL, NULL},
};
