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

/* The world owns these facts, and may add members at its end. */
typedef struct lope_surface_facts {
    size_t node_count;   /* regions */
    size_t island_count; /* parts that cannot be walked between */
    double spacing; /* m: the finest detail that a build resolves, which is the body's radius */
    double range;   /* infinite for none */
    double snap;
    uint64_t surveyed; /* regions checked or built so far, by the build and all repairs */
    bool
        repairing; /* not yet built, or not yet up to date with a change of the world or the body */
    double tile_size;  /* m along each side */
    size_t tile_count; /* that are built */
    size_t tiles_left; /* that are known to need building or checking */
    double progress; /* an estimate of the share of that work which is done; 1 when there is none */
    bool streamed;   /* the host says which tiles it has */
} lope_surface_facts;

/* Hears of a build's progress, on the thread that asked for the build. It must not call into the
 * world. Returning false cancels the build. */
typedef bool lope_progress_fn(void *user, const lope_surface_facts *facts);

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
    /* A build that needs more regions fails, and so does one that needs more than a tile for each
     * 32 of these. The default is 1,000,000. */
    size_t max_nodes;
    /* The call returns at once, and the ticks build the surface within the world's `route_budget`.
     * Removing the surface cancels that. */
    bool background;
    /* The surface starts with no tiles, and has those that the host builds or loads. It needs no
     * seeds. */
    bool streamed;
    lope_progress_fn *progress; /* for a build that is done at once; may be NULL */
    void *progress_user;
    bool from_movers; /* the movers' feet are seeds as well as `from`, and may lack ground */
} lope_surface_def;

LOPE_API void lope_surface_def_init(lope_surface_def *def, size_t size);

static inline lope_surface_def lope_surface_defaults(void) {
    lope_surface_def def;
    lope_surface_def_init(&def, sizeof def);
    return def;
}

/* Builds a surface, and replaces any that was built for the same kind of body. The build uses
 * the world's threads. From then on the surface follows changes of solids, materials and gravity by
 * itself. A NULL `def` is the defaults. */
LOPE_API lope_surface lope_world_build_navigation(lope_world *world, const lope_surface_def *def,
                                                  lope_error *error);

/* Does at once all the building and repair that is left. */
LOPE_API bool lope_surface_finish(lope_world *world, lope_surface surface, lope_error *error);
LOPE_API bool lope_surface_remove(lope_world *world, lope_surface surface, lope_error *error);
LOPE_API bool lope_surface_valid(const lope_world *world, lope_surface surface);

/* Writes up to `capacity` surfaces, oldest first, and returns how many there are in all. */
LOPE_API size_t lope_world_surfaces(const lope_world *world, lope_surface *surfaces,
                                    size_t capacity);

/* The surface that such a body uses: its own, or else the nearest that was built for a body at
 * least as large, with no greater step height or slope limit. Null for none. A NULL tuning is
 * "biped". */
LOPE_API lope_surface lope_world_surface_for(const lope_world *world, const lope_tuning *tuning);

/* Whether that surface is the body's own, and so has every gap, drop and jump that it can take. */
LOPE_API bool lope_world_has_own_surface(const lope_world *world, const lope_tuning *tuning);

/* Good until the next call that changes the world; NULL for a stale handle. */
LOPE_API const lope_surface_facts *lope_surface_get(const lope_world *world, lope_surface surface);

/* A convex piece of the ground that the body's feet can be on. */
typedef struct lope_surface_region {
    const lope_point *corners; /* anticlockwise from above */
    const bool *borders;       /* whether the edge from each corner is a wall or a ledge */
    size_t corner_count;
    lope_vec up;          /* at the first corner */
    size_t island;        /* from 1; out of date while the surface is `repairing` */
    const char *material; /* NULL for none */
} lope_surface_region;

/* Visits each region: to draw them, say. `visit` must not change the world. False without memory.
 */
typedef void lope_surface_region_fn(void *user, const lope_surface_region *region);
LOPE_API bool lope_surface_regions(const lope_world *world, lope_surface surface,
                                   lope_surface_region_fn *visit, void *user);

/* A region need not be flat. This moves a point from between its corners up or down to its ground.
 * Call it only in `visit`, with the pointer that was given there. */
LOPE_API lope_point lope_surface_region_ground(const lope_surface_region *region, lope_point point);

/* The middles of two regions between which the body can walk, either way. */
typedef struct lope_surface_link {
    lope_point from, to;
    lope_vec up;   /* at `from` */
    size_t island; /* from 1 */
    bool border;   /* both regions are beside a wall or a ledge */
} lope_surface_link;

/* Visits each link once: to draw them, say. `visit` must not change the world. */
typedef void lope_surface_link_fn(void *user, const lope_surface_link *link);
LOPE_API void lope_surface_links(const lope_world *world, lope_surface surface,
                                 lope_surface_link_fn *visit, void *user);

/* These two first finish any repair, as lope_world_route does. They return false after an error,
 * and else say in `found` whether there is such a point. With a `tuning`, which may be NULL, the
 * point is not on ground that its `costs` forbid, or in water that it keeps out of.
 *
 * The point of the surface that is nearest a point, `within` so many metres. LOPE_TUNED is `snap`.
 */
LOPE_API bool lope_surface_nearest(lope_world *world, lope_surface surface, lope_point point,
                                   double within, const lope_tuning *tuning, lope_point *nearest,
                                   bool *found, lope_error *error);

/* A point within `radius` of another, on the island that is nearest that, and not cut off by
 * such ground. The same seed gives the same point. */
LOPE_API bool lope_surface_random_point(lope_world *world, lope_surface surface, lope_point near,
                                        double radius, const lope_tuning *tuning, uint64_t seed,
                                        lope_point *point, bool *found, lope_error *error);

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

typedef void lope_warning_fn(void *user, const char *message);

/* Reports likely mistakes: each end of a link that is off every surface, and each of the movers'
 * `costs` that names no material and no kind of link. `warn` must not change the world. */
LOPE_API void lope_world_route_warnings(lope_world *world, lope_warning_fn *warn, void *user);

/* ---- Tiles ---- */

/* A tile's name. It depends only on the body's radius, and on the direction of the world's own
 * gravity when the surface was made. */
typedef struct lope_tile {
    int64_t x, y, z;
    int chart; /* which way is up in it; 0 under plain gravity */
} lope_tile;

/* Each writes up to `capacity` tiles in order, and returns how many there are in all: those that
 * the surface has; and those that may hold ground in a box, whether it has them or not. The second
 * returns 0 after an error, as for a box of more than a million tiles. */
LOPE_API size_t lope_surface_tiles(lope_world *world, lope_surface surface, lope_tile *tiles,
                                   size_t capacity);
LOPE_API size_t lope_surface_tiles_in(lope_world *world, lope_surface surface, lope_bounds bounds,
                                      lope_tile *tiles, size_t capacity, lope_error *error);

/* These three are for a `streamed` surface.
 *
 * Has a tile built by the coming ticks, or by lope_surface_finish. */
LOPE_API bool lope_surface_build_tile(lope_world *world, lope_surface surface, lope_tile tile,
                                      lope_error *error);

/* Adds the tiles of a saved tile or surface, which must be for the same body. They are taken to be
 * true to the solids as they are now, so add a tile's solids first. */
LOPE_API bool lope_surface_load_tiles(lope_world *world, lope_surface surface, const void *bytes,
                                      size_t size, lope_error *error);

/* Frees a tile. Dropping one that the surface lacks does nothing. */
LOPE_API bool lope_surface_drop_tile(lope_world *world, lope_surface surface, lope_tile tile,
                                     lope_error *error);

/* As lope_surface_save, for a streamed surface of that one tile. */
LOPE_API size_t lope_surface_save_tile(lope_world *world, lope_surface surface, lope_tile tile,
                                       void *bytes, size_t capacity, lope_error *error);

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

typedef struct lope_route_def {
    size_t size;
    lope_point from, to;
    const lope_tuning *tuning;      /* NULL is "biped" */
    lope_vec facing, arrive_facing; /* the body's at each end; zero leaves it free */
    bool partial; /* with no way to the goal, the path ends as near as the body can get */
    bool as_is;   /* plans on the surface as it is, with no repair or rebuild: the call changes
                     nothing */
    /* If not null, the route is from where this mover stands, for the body that it has. `from`,
     * `facing` and `tuning` are then not read. */
    lope_mover mover;
} lope_route_def;

LOPE_API void lope_route_def_init(lope_route_def *def, size_t size);

static inline lope_route_def lope_route_defaults(void) {
    lope_route_def def;
    lope_route_def_init(&def, sizeof def);
    return def;
}

/* As lope_world_route. A `partial` route that falls short is returned, and `result` says why. */
LOPE_API lope_path *lope_world_plan_route(lope_world *world, const lope_route_def *def,
                                          lope_route_result *result, lope_error *error);

#endif
