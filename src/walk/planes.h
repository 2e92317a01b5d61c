/* The point nearest to a target that is in front of a few planes. */
#ifndef LOPE_WALK_PLANES_H
#define LOPE_WALK_PLANES_H

#include <lope/base.h>

/* Allows the points x with normal . x >= offset. */
typedef struct Plane {
    lope_vec normal; /* unit */
    double offset;
} Plane;

/* False when the planes leave no room. */
bool lp_planes_nearest(const Plane *planes, size_t count, lope_vec target, lope_vec *nearest);

#endif
