/* Builds (bakes) a surface by flood fill. A build and a repair share one loop: take a node from the
 * queue, stand the scout on it, and walk to each site round it. */
#ifndef LOPE_NAV_BUILD_BUILDER_H
#define LOPE_NAV_BUILD_BUILDER_H

#include "nav/build/scout.h"

typedef struct Builder {
    Surface *surface;
    Scout scout; /* `out_of_memory` says that the allocator refused something */
    bool full;   /* the surface has reached `max_nodes` */
} Builder;

void lp_builder_begin(Builder *builder, Surface *surface, const Terrain *terrain);

/* Floods a surface that has seeds and no nodes. With `strict`, each seed must have ground. */
bool lp_surface_build(Surface *surface, const Terrain *terrain, bool strict, lope_error *error);

/* An incremental build, spread over ticks. The solids must not change meanwhile. */
typedef struct Flood {
    LP_ARRAY(lope_point) starts; /* extra points to flood from, which add no range */
    size_t planted;              /* how many seeds, and then starts, have been used */
} Flood;

/* Continues the build until `*steps` are used up. Returns true when it is done; the caller must
 * then refresh the surface. */
bool lp_builder_flood(Builder *builder, Flood *flood, double *steps);

/* Whether a point is within the range of a seed. `seed` is the one to try first, and is updated. */
bool lp_surface_covers(const Surface *surface, lope_point point, uint32_t *seed);

/* Both return false if there is no ground under the seed. lp_builder_land stands the scout there.
 * lp_builder_plant queues a new node there, unless the surface has one. */
bool lp_builder_land(Builder *builder, uint32_t seed);
bool lp_builder_plant(Builder *builder, uint32_t seed);

/* ---- For repairs ---- */

void lp_builder_enqueue(Builder *builder, NodeId id);
uint32_t lp_builder_signature(const Builder *builder, const Node *node, double *steps);

/* Processes the first node in the queue. A baseline node whose shapes are the same as at the build
 * is restored exactly. */
void lp_builder_visit(Builder *builder, double *steps);

#endif
