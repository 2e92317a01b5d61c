/* Rays at the shapes near a body. Several that lie in one plane share a search, which keeps only
 * the shapes that the plane cuts. */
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

/* It speeds up the rays that stay within `bounds`. */
void lp_slice_cut(Slice *slice, const Nearby *nearby, const lope_bounds *bounds, lope_point point,
                  lope_vec normal);

/* Casts a ray that starts in sight, as far as it stays there. `slice` is NULL, or has the ray in
 * its plane. */
void lp_nearby_cast(const Nearby *nearby, const Slice *slice, Ray *ray);

#endif
