/* Running behaviours. The runtime loads and checks them; all that happens in a tick is here.
 *
 * A Program is one version of a behaviour's code, shared by the movers that have it. A Run is that
 * program on one mover, with its params and its state. */
#ifndef LOPE_SCRIPT_BEHAVIOUR_BEHAVE_H
#define LOPE_SCRIPT_BEHAVIOUR_BEHAVE_H

#include "script/behaviour/when.h"
#include "script/bind/world.h"

/* The kinds of callback that each have a share of runaways in a tick; see turns.h. Any callback of
 * a run that has run away before is a retry. */
typedef enum CallbackKind {
    CALLBACK_UPDATES,
    CALLBACK_MODES,
    CALLBACK_EVENTS,
    CALLBACK_RETRIES,
    CALLBACK_COUNT
} CallbackKind;

/* How often a behaviour has run away: it passed its budget, or overflowed the stack. Programs of
 * one name share it, since a scene may write a behaviour out anew for each mover. */
typedef struct RunawayTally {
    uint32_t runaways;                /* runs that have, and are still there */
    uint32_t in_tick[CALLBACK_COUNT]; /* times in one tick, also for movers that are gone since */
    bool in_use;                      /* any of those is not 0 */
    uint64_t step, tick;              /* which tick that is */
} RunawayTally;

typedef struct Program {
    RunawayTally *tally; /* from its first run on */
    bool has_states;
    bool has_modes;
    WhenCondition when;
    size_t name_length;
    uint64_t name_digest;
    char name[];
} Program;

/* The user values of a program: the behaviour's table, the tests of its `when`, and its tally. */
enum { PROGRAM_BEHAVIOUR = 1, PROGRAM_TESTS, PROGRAM_TALLY, PROGRAM_VALUES = PROGRAM_TALLY };

typedef struct BehaviourRun {
    Program *program;
    const LuaMover *mover;
    struct BehaviourRun *next; /* of its mover */
    double seconds;            /* for which the present state has run, or `when` has held */
    bool started;              /* `start` has returned */
    bool entered;              /* so has the present state's `enter` */
    bool dropped;              /* its mover was removed, or another run has replaced it */
    bool paused;
    bool ran_away; /* at some time, with this code */
    bool has_backlog;
    bool state_lent; /* a script may have seen its `state`. Until then that is empty and unshared */
    WhenLimits limits;
} BehaviourRun;

/* The user values of a run. */
enum {
    RUN_MOVER = 1,
    RUN_PARAMS,
    RUN_STATE,
    RUN_PROGRAM,
    RUN_BEHAVIOUR, /* the program's table */
    RUN_UPDATE,    /* its `update`, at hand */
    RUN_CURRENT,   /* the table of the present state, or nil */
    RUN_CURRENT_NAME,
    RUN_SIGNATURE, /* while it is paused: a string that stands for the code that failed */
    RUN_BACKLOG,   /* the events that came while it had to wait, or nil */
    RUN_VALUES = RUN_BACKLOG
};

/* ---- behave.c: the hooks ---- */

/* A null replayed mover is every mover that has a part in the tick. */
void lp_behave(World *world, lope_mover replayed_mover, double dt);
void lp_deliver(World *world, const lope_event *event);

/* ---- modes.c: the modes that behaviours define ---- */

static inline bool lp_in_custom_mode(const LuaMover *mover) {
    return lp_mover_is_valid(mover) && lope_mover_in_custom_mode(mover->world->core, mover->handle);
}

/* Pushes the run whose behaviour defines that mode, if the mover at `mover` has one. */
bool lp_push_mode_owner(lua_State *L, int mover, const char *mode);

/* Offers the names of the modes that its behaviours define. */
void lp_offer_modes(lua_State *L, int mover, Speller *speller);

/* Whether it is in a mode that its behaviours define, and the list of runs at `runs` lacks. */
bool lp_would_lose_mode(lua_State *L, int mover, int runs);

/* For a mover whose mode can no longer run, and which would otherwise hang in the air. */
void lp_abandon_mode(const LuaMover *mover);

/* Gives the mover the velocity and facing on top, which the function under them returned. */
void lp_drive(lua_State *L, const LuaMover *mover, const char *mode);

/* ---- runs.c: which mover runs what ---- */

/* Pushes the run of the behaviour named at index `name`, if the mover at `mover` has it. */
bool lp_push_run(lua_State *L, int mover, int name);

/* Offers the names of its behaviours. */
void lp_offer_behaviours(lua_State *L, int mover, Speller *speller);

/* Makes the state named at index `name` the run's present one; false if there is no such state. */
bool lp_set_current(lua_State *L, int run, int name);

/* Gives the run an empty state, so that it starts again. */
void lp_restart_run(lua_State *L, int run);

/* Pops the run's new params. */
void lp_set_params(lua_State *L, int run);

/* Pushes a list of new runs, also by name, for the runtime's entries. They start as dropped. */
void lp_push_new_runs(lua_State *L, int mover, int entries);

/* Pops such a list, or nil, which replaces the runs of the mover at that index. Does not allocate.
 */
void lp_install_runs(lua_State *L, int mover);

/* Ends the runs of the mover at that index. Does not allocate. */
void lp_drop_runs(lua_State *L, int mover);

/* Closes the gaps that dropped runs have left in the world's list. */
void lp_sweep_runs(lua_State *L, World *world);

/* The functions that runs.c gives to the runtime. */
extern const luaL_Reg lp_run_natives[];

#endif
