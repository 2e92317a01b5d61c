#include "script/behave.h"

#include "script/events.h"

#include <stdio.h>

/* States whose `enter` sends the mover on at once, in a row. More must be a ring. */
enum { MOST_CHANGES = 32 };

/* One walk over a list of runs. It is a single protected call, which after an error is made
 * again from the next run on. */
typedef struct Pass {
    World *world;
    lua_Integer done, count;
    Run *run; /* the one whose code is running */
    double dt;
    const lope_event *event;
} Pass;

/* The stack during a pass. ARGUMENT is the tick's dt, or the event once it has been made. */
enum { RUNS = 1, ARGUMENT, RUN };

/* ---- Calls ---- */

/* Calls the function on top as f(mover, [argument,] params, state), and leaves its result. */
static void call(lua_State *L, bool with_argument) {
    lua_getiuservalue(L, RUN, RUN_MOVER);
    if (with_argument) lua_pushvalue(L, ARGUMENT);
    lua_getiuservalue(L, RUN, RUN_PARAMS);
    lua_getiuservalue(L, RUN, RUN_STATE);
    lua_call(L, with_argument ? 4 : 3, 1);
}

/* Pushes a function of the behaviour or of its present state, as `owner` says, or nil. */
static bool push_callback(lua_State *L, int owner, const char *key) {
    if (lua_getiuservalue(L, RUN, owner) == LUA_TNIL) return false;
    bool found = lua_getfield(L, -1, key) != LUA_TNIL;
    lua_remove(L, -2);
    return found;
}

static bool is_live(const Run *run) {
    return !run->dropped && !run->program->paused && run->mover->world->core;
}

/* ---- States ---- */

static _Noreturn void no_such_state(lua_State *L, const Run *run, const char *name) {
    Speller speller = {.word = name};
    push_callback(L, RUN_BEHAVIOUR, "states");
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lp_spell_offer(&speller, lua_tostring(L, -2));
    }
    lua_getiuservalue(L, RUN, RUN_CURRENT_NAME);
    lp_raise(L, "%s: in state '%s' a callback returned '%s', which is not a state%s",
             run->program->name, lua_tostring(L, -1), name, lp_spell_hint(&speller).text);
}

/* Whether the result on top names a state other than the present one. */
static bool asks_for_change(lua_State *L, const Run *run) {
    if (lua_type(L, -1) != LUA_TSTRING || !is_live(run)) return false;
    const char *name = lua_tostring(L, -1);
    push_callback(L, RUN_BEHAVIOUR, "states");
    if (lua_getfield(L, -1, name) == LUA_TNIL) no_such_state(L, run, name);
    lua_getiuservalue(L, RUN, RUN_CURRENT);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 3);
    return !same;
}

/* Leaves the result of `enter`. */
static void enter(lua_State *L, Run *run) {
    if (push_callback(L, RUN_CURRENT, "enter")) call(L, false);
    run->entered = true;
}

/* Goes to the state that the result on top names, if it does, and pops it. */
static void change_state(lua_State *L, Run *run) {
    for (int changes = 0; run->program->has_states && asks_for_change(L, run); changes++) {
        if (changes == MOST_CHANGES) {
            lp_raise(L, "%s: the states' enter functions send the mover round for ever, by '%s'",
                     run->program->name, lua_tostring(L, -1));
        }
        if (push_callback(L, RUN_CURRENT, "exit")) call(L, false);
        lua_pop(L, 1);
        if (!is_live(run)) break;
        lp_set_current(L, RUN, lua_gettop(L));
        run->entered = false;
        lua_pop(L, 1);
        enter(L, run);
    }
    lua_pop(L, 1);
}

/* A `start` that fails runs again once it is mended: the rest relies on what it sets up. */
static void get_ready(lua_State *L, Run *run) {
    if (!run->started) {
        if (push_callback(L, RUN_BEHAVIOUR, "start")) call(L, false);
        run->started = true;
        lua_pop(L, 1);
    }
    if (!is_live(run)) return;
    enter(L, run);
    change_state(L, run);
}

/* Puts the next run that is live and ready at RUN; NULL at the end. */
static inline Run *next_run(lua_State *L, Pass *pass) {
    while (pass->done < pass->count) {
        lua_settop(L, ARGUMENT);
        lua_rawgeti(L, RUNS, ++pass->done);
        Run *run = pass->run = lua_touserdata(L, RUN);
        if (is_live(run) && !run->entered) get_ready(L, run);
        if (is_live(run)) return run;
    }
    return NULL;
}

/* ---- Errors ---- */

static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3U; /* FNV-1a */
    return hash;
}

/* A scene that writes a behaviour out inside a loop gives each mover its own copy. Those fail
 * alike in the same tick, and are one fault. */
static void report(World *world, Run *run, const Failure *failure) {
    char message[sizeof failure->message + 256];
    run->program->paused = true;
    (void)snprintf(message, sizeof message,
                   "%s\nThe behaviour '%.128s' is paused until it is reloaded.", failure->message,
                   run->program->name);
    uint64_t hash = hash_text(lope_world_stats(world->core)->ticks, message);
    if (hash == world->last_failure) return;
    world->last_failure = hash;
    if (!lope_world_report_error(world->core, run->mover->handle, message, NULL)) {
        lope_world_log(world->core, LOPE_LOG_ERROR, message);
    }
}

static void run_pass(Pass *pass, JobFn *job) {
    World *world = pass->world;
    Failure failure;
    while (!lp_world_run(world, job, pass, true, &failure) && world->core) {
        if (!pass->run) {
            lope_world_report_error(world->core, (lope_mover){0}, failure.message, NULL);
            return;
        }
        report(world, pass->run, &failure);
        pass->run = NULL;
    }
}

/* ---- Updates ---- */

static void update_with_states(lua_State *L, Run *run) {
    if (push_callback(L, RUN_CURRENT, "update")) call(L, true);
    change_state(L, run);
    if (!is_live(run) || lua_getiuservalue(L, RUN, RUN_UPDATE) == LUA_TNIL) return;
    call(L, true);
    change_state(L, run);
}

static int update_all(lua_State *L, void *data) {
    Pass *pass = data;
    lp_push_world_value(L, pass->world, WORLD_RUNS);
    lua_pushnumber(L, pass->dt);
    for (Run *run; (run = next_run(L, pass));) {
        if (run->program->has_states) {
            update_with_states(L, run);
        } else if (lua_getiuservalue(L, RUN, RUN_UPDATE) != LUA_TNIL) {
            call(L, true);
        }
    }
    return 0;
}

void lp_behave(World *world, double dt) {
    lp_sweep_runs(world->shelf, world);
    /* Movers that are added during the pass lie past `count`, and wait for the next tick. */
    Pass pass = {.world = world, .count = world->run_count, .dt = dt};
    if (pass.count > 0) run_pass(&pass, update_all);
}

/* ---- Events ---- */

static void handle(lua_State *L, const Pass *pass, int owner) {
    if (!is_live(pass->run) || !push_callback(L, owner, "on")) return;
    if (lua_getfield(L, -1, pass->event->name) == LUA_TNIL) return;
    if (lua_isnil(L, ARGUMENT)) {
        lp_push_event(L, pass->world, *pass->event);
        lua_replace(L, ARGUMENT);
    }
    call(L, true);
    change_state(L, pass->run);
}

/* Pushes the runs of the event's mover, if it has any. Does not allocate. */
static bool push_listeners(lua_State *L, const Pass *pass) {
    lp_push_world_value(L, pass->world, WORLD_MOVERS);
    bool known = lua_rawgeti(L, -1, (lua_Integer)pass->event->mover.id) != LUA_TNIL;
    bool scripted = known && ((const Mover *)lua_touserdata(L, -1))->scripted;
    if (scripted) {
        lua_getiuservalue(L, -1, MOVER_RUNS);
        lua_insert(L, -3);
    }
    lua_pop(L, 2);
    return scripted;
}

static int deliver_all(lua_State *L, void *data) {
    Pass *pass = data;
    if (!push_listeners(L, pass)) return 0;
    while (next_run(L, pass)) {
        handle(L, pass, RUN_CURRENT);
        handle(L, pass, RUN_BEHAVIOUR);
    }
    return 0;
}

void lp_deliver(World *world, const lope_event *event) {
    lope_event copy = *event; /* a handler may raise events, and so move the core's list */
    Pass pass = {.world = world, .event = &copy};
    if (!push_listeners(world->shelf, &pass)) return;
    pass.count = (lua_Integer)lua_rawlen(world->shelf, -1);
    lua_pop(world->shelf, 1);
    run_pass(&pass, deliver_all);
}
