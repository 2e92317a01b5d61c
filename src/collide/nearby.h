/* The broad phase's result: the shapes near one body for one tick. Their order, and which near
 * misses are included, depend on their source and on a cache, so no simulation result may depend on
 * either. */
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

/* Scratch memory for one thread. It grows to fit the densest place met, and never shrinks. */
typedef struct Nearby {
    LP_ARRAY(Candidate) candidates;
    ShapeList own; /* the store's fixed shapes */
    BoundedShapeList given;
    LP_ARRAY(MovingShape) moving;
    /* The host's fixed shapes. Points into the cache, or at `given` if they did not fit there. */
    const BoundedShape *hosts;
    size_t host_count;
    const Store *store;
    const StoreCache *cache; /* NULL if the store's shapes did not fit in the cache */
    lope_bounds sight;
    uint32_t collides_with;
    uint64_t gathers, bad_shapes;
} Nearby;

/* Lists as candidates all the shapes that touch `reach`, and some near misses. Rays may then be
 * cast anywhere in `sight`. The list lasts until the next call. Returns false when out of
 * memory. */
bool lp_nearby_find(Nearby *nearby, const CollisionWorld *collision, uint32_t collides_with,
                    ShapeCache *cache, const lope_bounds *sight, const lope_bounds *reach,
                    lope_vec heading);

/* The same among only the shapes that the caller has put in `given`. These come sorted. */
bool lp_nearby_find_given(Nearby *nearby, const lope_allocator *allocator, const lope_bounds *sight,
                          const lope_bounds *reach);

/* Prefetches the memory that lp_nearby_find will read. */
void lp_nearby_prefetch(const CollisionWorld *collision, const ShapeCache *cache);

/* Sorts the candidates by id, which makes their order deterministic. */
void lp_nearby_sort(Nearby *nearby);

void lp_nearby_free(Nearby *nearby, const lope_allocator *allocator);

#endif
