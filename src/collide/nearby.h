/* The shapes near one body for one tick. Fixed shapes come from a cache, which cannot change a
 * result: whatever it holds is clipped to the tick's own box, and ordered by id. */
#ifndef LOPE_COLLIDE_NEARBY_H
#define LOPE_COLLIDE_NEARBY_H

#include "collide/scenery.h"

enum { CACHED_SHAPES = 24 };

/* The fixed shapes of a padded box. Its size is fixed, so that moving about allocates nothing. */
typedef struct ShapeCache {
    lope_bounds bounds;
    uint64_t version; /* the scenery's; 0 while it holds nothing */
    double padding;   /* metres; shrinks where shapes are dense */
    size_t count;
    lope_shape shapes[CACHED_SHAPES];
} ShapeCache;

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
    LP_ARRAY(lope_shape) fixed;
    LP_ARRAY(MovingShape) moving;
    uint64_t gathers, bad_shapes;
} Nearby;

/* Fills `candidates`, which last until the next call. False when there is no memory for them. */
bool lp_nearby_find(Nearby *nearby, const Scenery *scenery, ShapeCache *cache, lope_bounds bounds);

void lp_nearby_free(Nearby *nearby, const lope_allocator *allocator);

#endif
