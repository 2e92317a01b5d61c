/* The shapes near one body for one tick. Fixed shapes come from a cache, which cannot change a
 * result: whatever it holds is ordered by id, and clipped to the tick's own box before use. */
#ifndef LOPE_COLLIDE_NEARBY_H
#define LOPE_COLLIDE_NEARBY_H

#include "collide/scenery.h"

enum { CACHED_SHAPES = 32 };

/* A shape's bounds within a gathered box: a byte for each side of the box, saying how far in from
 * it they begin, in 127ths rounded down. */
typedef uint64_t Cell;

typedef struct Grid {
    lope_bounds bounds;
    lope_vec scale; /* from metres to 127ths */
} Grid;

/* The fixed shapes of a padded box. Its size is fixed, so that moving about allocates nothing. */
typedef struct ShapeCache {
    Grid grid;
    uint64_t version; /* the scenery's; 0 while it holds nothing */
    double padding;   /* metres; shrinks where shapes are dense */
    size_t count;
    Cell cells[CACHED_SHAPES];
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
    LP_ARRAY(Cell) fixed_cells; /* one for each of `fixed`, then one round each run of them */
    Grid fixed_grid;
    /* The fixed shapes in use: a cache's, or else those above, which did not fit in it. */
    const Grid *grid;
    const Cell *cells;
    const lope_shape *shapes;
    size_t count;
    lope_bounds sight;
    bool still_only; /* leaves out the solids that moved in the last tick */
    uint64_t gathers, bad_shapes;
} Nearby;

/* Gathers the shapes in `sight`, and makes candidates, in order of id, of all that touch `reach`
 * and of some that only come near. They last until the next call. The cache is padded most toward
 * `heading`. False without memory. */
bool lp_nearby_find(Nearby *nearby, const Scenery *scenery, ShapeCache *cache,
                    const lope_bounds *sight, const lope_bounds *reach, lope_vec heading);

/* Casts a ray that starts in sight, as far as it stays there. */
void lp_nearby_cast(const Nearby *nearby, Ray *ray);

void lp_nearby_free(Nearby *nearby, const lope_allocator *allocator);

#endif
