/* The shapes near one body for one tick. Their order, and which of those that only come near are
 * there, depend on their source and on a cache. A result must not. */
#ifndef LOPE_COLLIDE_NEARBY_H
#define LOPE_COLLIDE_NEARBY_H

#include "collide/cache.h"
#include "collide/collision_world.h"

typedef struct MovingShape {
    lope_shape shape;
    lope_motion motion;
} MovingShape;

typedef struct Candidate {
    const lope_shape *shape;
    const lope_motion *motion; /* NULL for a fixed solid */
} Candidate;

/* Working memory for one thread. It grows to the densest place met, and then stays. */
typedef struct Nearby {
    LP_ARRAY(Candidate) candidates;
    ShapeList own; /* the store's fixed shapes */
    LP_ARRAY(BoundedShape) given;
    LP_ARRAY(MovingShape) moving;
    /* The host's fixed shapes: a cache's, or else `given`, which did not fit in it. */
    const BoundedShape *hosts;
    size_t host_count;
    const Store *store;
    const StoreCache *cache; /* NULL if they did not fit */
    lope_bounds sight;
    bool still_only; /* leaves out the solids that moved in the last tick */
    uint64_t gathers, bad_shapes;
} Nearby;

/* Makes candidates of all the shapes that touch `reach`, and of some that only come near. They last
 * until the next call. False without memory. */
bool lp_nearby_find(Nearby *nearby, const CollisionWorld *collision, ShapeCache *cache,
                    const lope_bounds *sight, const lope_bounds *reach, lope_vec heading);

/* Starts fetching what that will read. */
void lp_nearby_prefetch(const CollisionWorld *collision, const ShapeCache *cache);

/* Puts them in order of id. */
void lp_nearby_sort(Nearby *nearby);

void lp_nearby_free(Nearby *nearby, const lope_allocator *allocator);

#endif
