/* One of the world's own solids: a shape or a mesh, and where it is. */
#ifndef LOPE_COLLIDE_SOLID_H
#define LOPE_COLLIDE_SOLID_H

#include "collide/mesh.h"

typedef struct Solid {
    lope_solid handle;
    lope_shape shape; /* in the solid's own space; unused with a mesh */
    Mesh *mesh;
    lope_pose pose;
} Solid;

static inline bool solid_is_endless(const Solid *solid) {
    return !solid->mesh && solid->shape.kind == LOPE_SHAPE_PLANE;
}

/* Not for an endless one. */
lope_bounds lp_solid_bounds(const Solid *solid);

void lp_solid_gather(const Solid *solid, lope_gather *gather);
void lp_solid_cast(const Solid *solid, Ray *ray);

#endif
