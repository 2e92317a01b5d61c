/* Routes from a Detour navigation mesh that the host already has. This is the library lope-detour.
 *
 *     world_def.route = lope_detour_route;
 *     world_def.route_user = lope_detour_create(&detour_def, &error);
 *
 * The mesh must be in the world's coordinates, which makes +y up. Every body gets the same route,
 * whatever its size. An off-mesh connection is walked as a straight line, so filter out those that
 * need a jump or a ladder. */
#ifndef LOPE_DETOUR_H
#define LOPE_DETOUR_H

#include <lope/route.h>

#ifdef __cplusplus
class dtNavMesh;
class dtQueryFilter;
#else
typedef struct dtNavMesh dtNavMesh;
typedef struct dtQueryFilter dtQueryFilter;
#endif

/* The mesh and the filter are not copied. They must last as long as the adapter, and may change
 * between two steps: a mover plans again when a polygon or a link ahead of it is closed or removed.
 */
typedef struct lope_detour_def {
    size_t size;
    const dtNavMesh *mesh;
    const dtQueryFilter *filter; /* NULL is Detour's default */
    /* Half the size of the box round a start or a goal in which a polygon is looked for; default
     * (2, 4, 2). */
    lope_vec extents;
    /* Nodes of one search, about one for each polygon: from 4 to 65,535; default 8,192. A search
     * that gives up for want of more counts as LOPE_ROUTE_UNREACHABLE, and logs a warning. */
    size_t max_nodes;
    lope_log_fn *log; /* NULL writes to stderr */
    void *log_user;
} lope_detour_def;

LOPE_API void lope_detour_def_init(lope_detour_def *def, size_t size);

static inline lope_detour_def lope_detour_defaults(void) {
    lope_detour_def def;
    lope_detour_def_init(&def, sizeof def);
    return def;
}

/* An adapter has its own dtNavMeshQuery, so worlds on separate threads each need an adapter. They
 * may share the mesh. */
typedef struct lope_detour lope_detour;

/* Allocates all of the adapter's memory now, from Detour's allocator. The caller owns the result.
 * Fails if the game's Detour was built with other flags than the adapter: DT_POLYREF64 or
 * DT_VIRTUAL_QUERYFILTER. */
LOPE_API lope_detour *lope_detour_create(const lope_detour_def *def, lope_error *error);

/* Accepts NULL. */
LOPE_API void lope_detour_destroy(lope_detour *detour);

/* A lope_route_fn, whose `user` is a lope_detour; with NULL there is no surface. It gives the whole
 * route, at the height of the detail mesh, or none: a partial path is LOPE_ROUTE_UNREACHABLE. */
LOPE_API lope_route_result lope_detour_route(void *user, lope_route_request *request);

#endif
