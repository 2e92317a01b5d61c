/* The Lua side of a world: its link to the core's world, one userdata for each object in it, and
 * the path from a hook back into Lua.
 *
 * A world's values hang from its userdata and not from the registry, so a world that a script drops
 * is collected. */
#ifndef LOPE_SCRIPT_BIND_WORLD_H
#define LOPE_SCRIPT_BIND_WORLD_H

#include "script/behaviour/errors.h"
#include "script/sandbox/budget.h"
#include "script/sandbox/roots.h"

#include <lope/script.h>

/* The state of math.random. */
typedef struct ScriptRandom {
    uint64_t seed, state;
    struct BehaviourRun *const *run; /* during a pass: points to the current run */
} ScriptRandom;

typedef struct World {
    lope_world *core;    /* NULL once it is closed */
    lope_world *aside;   /* holds `core` while a snapshot is written or checked */
    lope_world *owned;   /* what Lua must destroy; NULL when the world is a host's */
    lope_script *script; /* the host's handle, if it has one */
    Module *module;
    lua_State *runner; /* hooks run on this thread, whichever one called step */
    lua_State *anchor; /* never runs: its stack is how C finds the world's userdata */
    int busy;          /* calls from C that are under way */
    bool watch;
    double polled_at; /* wall time */
    lua_Integer last_token;
    lua_Integer run_count;   /* in WORLD_RUNS */
    lua_Integer owner_count; /* in WORLD_OWNERS */
    bool runs_dropped;       /* some runs wait for lp_sweep_runs */
    bool backlogged;         /* some runs may have a backlog of events */
    uint64_t steps;          /* steps and advances that have ticked */
    size_t volumes_held;     /* in WORLD_VOLUMES */
    size_t volumes_added;    /* since WORLD_VOLUMES was last swept */
    ScriptRandom random;
    bool restored;
    uint64_t last_rank;        /* see LuaMover */
    lope_restoring *restoring; /* during the check of a snapshot */
    size_t numbers_given;      /* in the last snapshot, to make room for the next */
    size_t values_read;        /* likewise; 0 if most were empty states, which are not made */
    size_t usual_sizes[2];     /* likewise: the bytes of the world's, and of a mover's */
    /* WORLD_ROSTER: the movers of the last snapshot, in order; NULL for one that Lua has not seen.
     * It is emptied when any mover goes. */
    struct LuaMover **roster;
    size_t roster_count;
    ErrorLog error_log;
} World;

/* The user values of a world. */
enum {
    WORLD_RUNNER = 1,
    WORLD_ANCHOR,
    WORLD_MOVERS,       /* id -> userdata, until it is removed */
    WORLD_SOLIDS,       /* likewise */
    WORLD_FIELDS,       /* likewise */
    WORLD_CAMERAS,      /* likewise */
    WORLD_SURFACES,     /* likewise */
    WORLD_LINKS,        /* likewise */
    WORLD_VOLUMES,      /* likewise, and until its `exit` events are past */
    WORLD_KNOWN_MOVERS, /* id -> userdata, weakly: an event may name what is gone */
    WORLD_KNOWN_SOLIDS,
    WORLD_KNOWN_FIELDS,
    WORLD_KNOWN_CAMERAS,
    WORLD_KNOWN_SURFACES,
    WORLD_KNOWN_LINKS,
    WORLD_KNOWN_VOLUMES,
    WORLD_TOKENS,        /* token -> the value that it stands for */
    WORLD_RUNS,          /* every behaviour of every mover, in the order that they run */
    WORLD_OWNERS,        /* of the world's own behaviours, in order; see owners.h */
    WORLD_TALLIES,       /* a behaviour's name -> its RunawayTally, weakly */
    WORLD_CONTEXT,       /* the runtime's record of this world */
    WORLD_JOURNAL,       /* while a scene runs: the list of what it has added */
    WORLD_BUFFER,        /* for the behaviours' part of a snapshot */
    WORLD_NUMBERS,       /* likewise: the block of its Numbering */
    WORLD_ROSTER,        /* see World */
    WORLD_STAGED,        /* the behaviours' part of a snapshot, between its check and its commit */
    WORLD_STAGED_MOVERS, /* the staging arrays, kept for the next restore */
    WORLD_STAGED_RUNS,
    WORLD_ANSWER, /* the last value that the host was given, to keep it alive */
    WORLD_VALUES = WORLD_ANSWER
};

typedef struct LuaMover {
    World *world;
    lope_mover handle;
    struct BehaviourRun *first_run;       /* of MOVER_RUNS; NULL if it has no behaviours */
    const struct TuningInfo *tuning_info; /* MOVER_TUNING_INFO, or NULL */
    const char *name;                     /* MOVER_NAME, or NULL */
    uint64_t rank;                        /* rises along WORLD_RUNS */
    bool is_world; /* it owns a behaviour of the world, and has a null handle */
    bool removed;
    bool late;               /* a script added it after the scene was built */
    bool may_have_overrides; /* of params, now or from the scene; the runtime has them */
} LuaMover;

/* The user values of a mover. A solid or a field has only the first. */
enum {
    HANDLE_WORLD = 1,
    MOVER_NAME,
    MOVER_STEERING,
    MOVER_FRAME,
    MOVER_INPUT,
    MOVER_RUNS, /* its behaviours, in order and by name */
    MOVER_TUNING_INFO,
    MOVER_VALUES = MOVER_TUNING_INFO,
    OWNER_LABEL = MOVER_STEERING /* an owner has a runtime.Label instead */
};

/* A solid, a field, a camera, a surface or a link. */
typedef struct Handle {
    World *world;
    union {
        uint64_t id;
        lope_solid solid;
        lope_field field;
        lope_camera camera;
        lope_surface surface;
        lope_link link;
    };
} Handle;

enum { CAMERA_FRAME = HANDLE_WORLD + 1, CAMERA_VALUES = CAMERA_FRAME };

typedef struct LuaVolume {
    World *world;
    lope_volume handle;
    uint64_t keep_until; /* a count of steps; 0 until the removal is noticed */
} LuaVolume;

enum { VOLUME_NAME = HANDLE_WORLD + 1, VOLUME_VALUES = VOLUME_NAME };

struct lope_script {
    lope_allocator allocator;
    lua_State *lua; /* NULL once a host has closed its own */
    World *world;   /* likewise */
    int world_ref;
    Budget budget; /* `budget` and `roots` are used only with `owns_lua` */
    Roots roots;
    lope_progress_fn *progress;
    void *progress_user;
    bool owns_lua;
    bool default_roots;
    bool lends_files;
    bool destroy_pending; /* destroyed from inside one of its own calls */
};

/* ---- world.c ---- */

/* Pushes a world that has no core yet. */
World *lp_push_new_world(lua_State *L);

/* Gives the world on top of the stack its core, and fills the core's hooks. */
bool lp_world_attach(lua_State *L, lope_world *core, lope_error *error);

/* Takes the hooks away. The world is then closed, as far as Lua can tell. */
void lp_world_detach(World *world);

/* Neither allocates, so a hook may call them unprotected. */
void lp_push_world(lua_State *L, const World *world);
int lp_push_world_value(lua_State *L, const World *world, int value);

_Noreturn void lp_raise_closed(lua_State *L);

static inline lope_world *lp_core(lua_State *L, const World *world) {
    if (!world->core) lp_raise_closed(L);
    return world->core;
}

/* Whether objects that are added now belong to the scene. The world must be open. */
static inline bool lp_is_building_scene(const World *world) {
    return !world->restored && world->steps == 0 && lope_world_stats(world->core)->ticks == 0;
}

/* Raises inside a step. Calls that would invalidate the running tick begin with this. */
void lp_check_between_steps(lua_State *L, const World *world);

typedef struct Failure {
    bool out_of_memory;
    Excess excess;
    bool greedy;             /* see lp_budget_was_greedy */
    SourceLocation location; /* only with a traceback */
    char message[4096];
} Failure;

/* Runs a job protected, from outside Lua. */
bool lp_world_run(World *world, JobFn *run, void *data, bool traceback, Failure *failure);

/* Checks the files that are due, and pushes how many were reloaded. */
int lp_world_poll(lua_State *L, World *world);

/* Brackets each call from C. `world` may be gone after lp_world_leave. */
static inline World *lp_world_enter(World *world) {
    world->busy++;
    return world;
}
void lp_world_leave(World *world);

/* ---- snapshot/rollback_check.c ---- */

bool lp_check_rollback(World *world, double seconds, lope_error *error);

/* The functions that rollback_check.c gives to the runtime. */
extern const luaL_Reg lp_rollback_natives[];

/* ---- handles.c ---- */

/* Each pushes the one userdata of a handle, or nil for a null one. */
int lp_push_mover(lua_State *L, World *world, lope_mover handle);
int lp_push_solid(lua_State *L, World *world, lope_solid handle);
int lp_push_volume(lua_State *L, World *world, lope_volume handle);
int lp_push_field(lua_State *L, World *world, lope_field handle);
int lp_push_camera(lua_State *L, World *world, lope_camera handle);
int lp_push_surface(lua_State *L, World *world, lope_surface handle);
int lp_push_link(lua_State *L, World *world, lope_link handle);

/* NULL if Lua has no object for the mover. Does not allocate. */
const LuaMover *lp_find_mover(lua_State *L, const World *world, lope_mover handle);

/* Pushes the userdata of a handle of any type. An id of 0 gives an invalid handle. */
void lp_push_any_handle(lua_State *L, World *world, Type type, uint64_t id);

/* After a restore, these retain the handles that exist again, release the rest, and update
 * names. */
void lp_refresh_handles(lua_State *L, World *world);
void lp_rename_movers(lua_State *L, World *world);

/* Whether the mover has behaviours. Does not allocate. */
bool lp_is_scripted(const World *world, lope_mover handle);

/* Each pushes the userdata of an object that was just added. On failure it removes the object and
 * raises. */
int lp_adopt_solid(lua_State *L, World *world, lope_solid handle);
int lp_adopt_volume(lua_State *L, World *world, lope_volume handle);
int lp_adopt_field(lua_State *L, World *world, lope_field handle);
int lp_adopt_surface(lua_State *L, World *world, lope_surface handle);
int lp_adopt_link(lua_State *L, World *world, lope_link handle);

/* Adopts a camera in the same way, and gives it the tuning that the runtime chose, which is on top
 * of the stack. */
int lp_adopt_camera(lua_State *L, World *world, lope_camera handle);

/* Adds and pushes a mover with the tuning and behaviours of the runtime's choice at index
 * `choice`. False if the core refuses. */
bool lp_add_mover(lua_State *L, World *world, int choice, lope_mover_def def, lope_error *error);

/* Removes the object from the core, and releases its userdata. */
bool lp_remove_handle(Type type, const Handle *handle, lope_error *error);

/* Releases the userdata of a removed mover. Does not allocate. */
void lp_forget_mover(World *world, lope_mover handle);

static inline bool lp_mover_is_valid(const LuaMover *mover) {
    return mover->world->core && !mover->removed;
}

_Noreturn void lp_raise_gone(lua_State *L, const LuaMover *mover);

/* Returns the mover's world, and raises if the mover was removed. */
static inline lope_world *lp_core_of(lua_State *L, const LuaMover *mover) {
    if (!lp_mover_is_valid(mover)) lp_raise_gone(L, mover);
    return mover->world->core;
}

/* The mover that a method was called on, which must still be there. */
static inline const LuaMover *lp_mover_self(lua_State *L) {
    const LuaMover *mover = lp_self(L, TYPE_MOVER);
    lp_core_of(L, mover);
    return mover;
}

/* Whether the value is a handle of some other world. */
bool lp_is_foreign(lua_State *L, int index, const World *world);

/* A point, or the feet of another mover. */
lope_point lp_to_place(lua_State *L, int index, const World *world, const char *name);

/* NULL unless the value is a mover. Raises for one that was removed, or is another world's. */
const LuaMover *lp_test_neighbour(lua_State *L, int index, const World *world, const char *name);

#endif
