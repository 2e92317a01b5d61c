/* Raycasts against the shapes near a body. Rays that lie in one plane share one broad-phase query,
 * a slice, which keeps only the shapes that the plane cuts. */
#ifndef LOPE_COLLIDE_SLICE_H
#define LOPE_COLLIDE_SLICE_H

#include "collide/nearby.h"

enum { SLICE_SHAPES = 32 };

typedef struct Slice {
    lope_bounds bounds;
    lope_point point;
    lope_vec normal;                   /* unit */
    size_t count;                      /* past SLICE_SHAPES, each ray searches for itself */
    BoundedShape shapes[SLICE_SHAPES]; /* with the bounds of the part that is cut */
} Slice;

/* Builds the slice for a plane. Only rays that stay within `bounds` can use it. */
void lp_slice_cut(Slice *slice, const Nearby *nearby, const lope_bounds *bounds, lope_point point,
                  lope_vec normal);

/* Casts a ray that starts in `nearby->sight`, and clips it to that box. `slice` may be NULL;
 * otherwise the ray must lie in its plane. */
void lp_nearby_cast(const Nearby *nearby, const Slice *slice, Ray *ray);

#endif
