/* Finding a surface. A build and a repair are one loop: take a node from the queue, stand on it,
 * and walk to each site round it. */
#ifndef LOPE_NAV_BUILD_BUILDER_H
#define LOPE_NAV_BUILD_BUILDER_H

#include "nav/build/scout.h"

typedef struct Builder {
    Surface *surface;
    Scout scout; /* `out_of_memory` says that the allocator refused something */
    bool full;   /* it has met the limit on nodes */
} Builder;

void lp_builder_begin(Builder *builder, Surface *surface, const Terrain *terrain);

/* Floods a surface that has seeds and no nodes. With `strict`, each seed must have ground. */
bool lp_surface_build(Surface *surface, const Terrain *terrain, bool strict, lope_error *error);

/* A build that is done in pieces, among solids that do not change. */
typedef struct Flood {
    LP_ARRAY(lope_point) starts; /* it spreads from these too, but they add nothing to its range */
    size_t planted;              /* of the seeds, and then of the starts */
} Flood;

/* Goes on until it has used up `*steps`. True when it is done; the surface is not yet refreshed. */
bool lp_builder_flood(Builder *builder, Flood *flood, double *steps);

/* Whether a point is within the range of a seed. `seed` is the one to try first, and is updated. */
bool lp_surface_covers(const Surface *surface, lope_point point, uint32_t *seed);

/* Each is false if there is no ground under the seed. The first makes that the scout's home, and
 * the second queues a new node there, unless the surface has one. */
bool lp_builder_land(Builder *builder, uint32_t seed);
bool lp_builder_plant(Builder *builder, uint32_t seed);

/* ---- For repairs ---- */

void lp_builder_enqueue(Builder *builder, NodeId id);
uint32_t lp_builder_signature(const Builder *builder, const Node *node, double *steps);

/* Works on the first node in the queue. One of the baseline's that is among the same shapes as
 * then is put back exactly as it was. */
void lp_builder_visit(Builder *builder, double *steps);

#endif
