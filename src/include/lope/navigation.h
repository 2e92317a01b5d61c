/* Pathfinding: navigation surfaces, which do the job of a navmesh, and routes over them. A surface
 * is built by walking a body over the world's solids and the host's, so it holds under any gravity
 * and agrees with the mover.
 *
 * Threads: as for any call on a world; see world.h. */
#ifndef LOPE_NAVIGATION_H
#define LOPE_NAVIGATION_H

#include <lope/path.h>
#include <lope/route.h>
#include <lope/steering.h>

typedef struct lope_surface_def {
    size_t size;
    const lope_tuning *tuning; /* its body's size, step_height and max_slope; NULL is "biped" */
    const lope_point *from;    /* seed points, above ground; with none, the movers' feet */
    size_t from_count;
    /* How far the surface reaches from the nearest seed. The default, LOPE_TUNED, is 100 m in a
     * world with a plane, and else as far as there is ground. */
    double range;
    /* How far a start or a goal may be from the surface. The default, LOPE_TUNED, is 3 m, or the
     * body's height or length if that is more. */
    double snap;
    size_t max_nodes; /* a build that needs more fails; default 1,000,000 */
} lope_surface_def;

LOPE_API void lope_surface_def_init(lope_surface_def *def, size_t size);

static inline lope_surface_def lope_surface_defaults(void) {
    lope_surface_def def;
    lope_surface_def_init(&def, sizeof def);
    return def;
}

/* Builds a surface, and replaces any that was built for the same kind of body. From then on the
 * surface follows changes of solids by itself, but not changes of gravity. A NULL `def` is the
 * defaults. */
LOPE_API lope_surface lope_world_build_navigation(lope_world *world, const lope_surface_def *def,
                                                  lope_error *error);
LOPE_API bool lope_surface_remove(lope_world *world, lope_surface surface, lope_error *error);
LOPE_API bool lope_surface_valid(const lope_world *world, lope_surface surface);

/* Writes up to `capacity` surfaces, oldest first, and returns how many there are in all. */
LOPE_API size_t lope_world_surfaces(const lope_world *world, lope_surface *surfaces,
                                    size_t capacity);

/* The surface that such a body uses: its own, or else the nearest that was built for a body at
 * least as large, with no greater step height or slope limit. Null for none. A NULL tuning is
 * "biped". */
LOPE_API lope_surface lope_world_surface_for(const lope_world *world, const lope_tuning *tuning);

/* The world owns these facts, and may add members at its end. */
typedef struct lope_surface_facts {
    size_t node_count;
    size_t island_count; /* parts with no way between them */
    double spacing;      /* m between nodes: 1.5 radii */
    double range;        /* infinite for none */
    double snap;
    uint64_t surveyed; /* nodes checked or built so far, by the build and all repairs */
    bool repairing;    /* not yet up to date with a change of solids or of the body */
} lope_surface_facts;

/* Good until the next call that changes the world; NULL for a stale handle. */
LOPE_API const lope_surface_facts *lope_surface_get(const lope_world *world, lope_surface surface);

/* Two places between which the body can walk, either way. */
typedef struct lope_surface_link {
    lope_point from, to;
    lope_vec up;   /* at `from` */
    size_t island; /* from 1 */
    bool border;   /* both ends are beside a wall or a ledge */
} lope_surface_link;

/* Visits each link once: to draw them, say. `visit` must not change the world. */
typedef void lope_surface_link_fn(void *user, const lope_surface_link *link);
LOPE_API void lope_surface_links(const lope_world *world, lope_surface surface,
                                 lope_surface_link_fn *visit, void *user);

/* Finishes any repair or rebuild. Writes the bytes if they fit in `capacity`, and returns how many
 * there are; 0 is failure. They are the same on every machine, and later versions will read them.
 */
LOPE_API size_t lope_surface_save(lope_world *world, lope_surface surface, void *bytes,
                                  size_t capacity, lope_error *error);

/* As lope_world_build_navigation, from saved bytes. Lope cannot check that the level is the
 * same. */
LOPE_API lope_surface lope_world_load_navigation(lope_world *world, const void *bytes, size_t size,
                                                 lope_error *error);

/* A host with its own `gather` calls this when solids in a box have changed, or have come to rest
 * there. Unlike lope_world_solids_changed, this call has only that part of each surface checked. */
LOPE_API bool lope_world_solids_changed_in(lope_world *world, lope_bounds bounds,
                                           lope_error *error);

/* ---- Routes ---- */

/* "start_off_surface" and so on, as in a `blocked` event; NULL for LOPE_ROUTE_FOUND. */
LOPE_API const char *lope_route_reason(lope_route_result result);

/* A path on the ground that such a body can drive. The caller owns the one reference to it. With no
 * route it returns NULL: `result` says why, and `error` has LOPE_ERROR_STATE. `result` may be NULL,
 * and is LOPE_ROUTE_FOUND after any other failure. The call first finishes any repair, and any
 * rebuild unless it is called in a tick: the old surface then serves. */
LOPE_API lope_path *lope_world_route(lope_world *world, lope_point from, lope_point to,
                                     const lope_tuning *tuning, lope_route_result *result,
                                     lope_error *error);

#endif
