/* A world: solids, movers, and the tick that moves them. It owns all that is added to it, and
 * copies what it is given.
 *
 * Threads, for every call in any header that takes a world: those that take it as const may run on
 * many threads at once. Any other needs the world to itself, on whichever thread. Separate worlds
 * share nothing, and need no lock. */
#ifndef LOPE_WORLD_H
#define LOPE_WORLD_H

#include <lope/jobs.h>
#include <lope/route.h>
#include <lope/shape.h>

/* The host's gravity at a point. `gravity` is what the world and its fields give there. An answer
 * that is not finite is ignored. The callback must not call into the world, and may run on several
 * threads: see jobs.h. */
typedef lope_vec lope_gravity_fn(void *user, lope_point point, lope_vec gravity);

typedef struct lope_world_def {
    size_t size;
    lope_vec gravity; /* m/s^2; default (0, -9.81, 0) */
    double tick_rate; /* ticks a second in lope_world_advance, from 4 to 10,000; default 60 */
    uint64_t seed;    /* of the random streams */
    const lope_allocator *allocator;
    lope_log_fn *log; /* NULL writes to stderr */
    void *log_user;
    lope_gather_fn *gather; /* the host's collision, used beside the world's own solids */
    void *gather_user;
    lope_gravity_fn *gravity_at;
    void *gravity_user;
    lope_route_fn *route; /* for bodies that have no surface of Lope's */
    void *route_user;
    /* Steps of route planning and surface repair in a tick. A step is about one node visited, and
     * takes some 0.2 microseconds. The default, LOPE_TUNED, is 15 for each mover, and at least
     * 1,500; and then a plan that is spread over ticks gets at least 10,000 of each. */
    double route_budget;
    /* The most threads that a tick may use, up to LOPE_MAX_THREADS; default 1. Every count gives
     * the same bits. Without `jobs`, the world starts its own threads when it first has enough
     * movers. */
    size_t threads;
    lope_jobs_fn *jobs;
    void *jobs_user;
    lope_profile_fn *profile;
    void *profile_user;
    /* Optional beside `gather`, and given `gather_user`. Without it, Lope gathers along each ray.
     */
    lope_raycast_fn *raycast;
} lope_world_def;

LOPE_API void lope_world_def_init(lope_world_def *def, size_t size);

static inline lope_world_def lope_world_defaults(void) {
    lope_world_def def;
    lope_world_def_init(&def, sizeof def);
    return def;
}

/* An empty world: it has no floor. A NULL `def` is the defaults. The caller owns the world, and
 * must keep what the `user` pointers point at alive as long. */
LOPE_API lope_world *lope_world_create(const lope_world_def *def, lope_error *error);

/* Accepts NULL. Called from a hook, it takes effect when the step returns. */
LOPE_API void lope_world_destroy(lope_world *world);

/* Runs one tick. Below a microsecond nothing happens; above 0.25 s, `dt` is cut to that.
 *
 * A step or advance that fails with LOPE_ERROR_MEMORY has still run its ticks. The world is whole,
 * but a mover may have stopped or strayed, or an event been lost. */
LOPE_API bool lope_world_step(lope_world *world, double dt, lope_error *error);

/* Runs as many fixed ticks as are due, and keeps the rest of the time for the next call.
 * `elapsed` is cut to 10 s, so that one call cannot run for ever. */
LOPE_API bool lope_world_advance(lope_world *world, double elapsed, lope_error *error);

/* For a host that steps at a fixed rate of its own: has movers, legs and cameras drawn `share` of
 * the way from the last tick but one to the last, as they are after an advance. It holds until the
 * next step or advance. Not from inside a step. */
LOPE_API bool lope_world_draw_between(lope_world *world, double share, lope_error *error);

/* Simulated seconds so far. */
LOPE_API double lope_world_time(const lope_world *world);
LOPE_API double lope_world_tick_rate(const lope_world *world);
LOPE_API uint64_t lope_world_seed(const lope_world *world);

/* True inside a hook. */
LOPE_API bool lope_world_stepping(const lope_world *world);

/* The world's own copy of its allocator, and its log. */
LOPE_API const lope_allocator *lope_world_allocator(const lope_world *world);
LOPE_API void lope_world_log(const lope_world *world, lope_log_level level, const char *message);

/* The oldest mover of that name, or a null handle. */
LOPE_API lope_mover lope_world_find(const lope_world *world, const char *name);

/* Both write up to `capacity` movers, and return how many there are in all: every mover, oldest
 * first; or those with their feet within `radius` of `point`, nearest first. */
LOPE_API size_t lope_world_movers(const lope_world *world, lope_mover *movers, size_t capacity);
LOPE_API size_t lope_world_movers_near(const lope_world *world, lope_point point, double radius,
                                       lope_mover *movers, size_t capacity);

/* Counts since the world was made. The world owns it, and may add members at its end. */
typedef struct lope_stats {
    uint64_t ticks;
    uint64_t movers;           /* now */
    uint64_t solids;           /* now */
    uint64_t triangles;        /* now */
    uint64_t cut_steps;        /* steps and advances that were cut short */
    uint64_t gathers;          /* times that a mover asked for the fixed shapes around it */
    uint64_t bad_shapes;       /* shapes from the host that were invalid, and were left out */
    uint64_t solver_limits;    /* times that a solver loop stopped at its bound */
    uint64_t volumes;          /* now */
    uint64_t solid_changes;    /* times that a solid was added, removed, replaced or first moved */
    uint64_t routes;           /* that have been planned for movers */
    uint64_t networked;        /* now: movers that are predicted, remote, or driven by a client */
    uint64_t navigation_steps; /* of building, repair and planning, as `route_budget` counts them */
} lope_stats;

/* The stats last as long as the world, and stay up to date. */
LOPE_API const lope_stats *lope_world_stats(const lope_world *world);

#endif
