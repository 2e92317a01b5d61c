/* Convex hulls: build.c makes one, and convex.c answers the queries on a placed one. A
 * body's own `Hull` is another thing; see contact.h. */
#ifndef LOPE_COLLIDE_CONVEX_CONVEX_H
#define LOPE_COLLIDE_CONVEX_CONVEX_H

#include "collide/bounds.h"
#include "collide/contact.h"

#include <stdatomic.h>

/* No vertex is in front of a face's plane, so the plane is a way out even if the face is a sliver.
 */
typedef struct ConvexFace {
    lope_vec normal; /* unit, outward */
    double level;    /* of the plane, along the normal */
    uint16_t corners[3];
} ConvexFace;

struct lope_hull {
    atomic_size_t references;
    lope_allocator allocator;
    size_t bytes; /* of the one block that holds it and its arrays */
    lope_bounds bounds;
    uint64_t digest;
    size_t point_count, vertex_count, face_count;
    lope_point *points; /* as they were given, from which a saved game makes the same hull */
    lope_point *vertices;
    ConvexFace *faces;
};

/* Whatever keeps a shape beyond one call into the world holds its hull meanwhile. */
static inline void shape_hold(const lope_shape *shape) {
    if (shape->kind == LOPE_SHAPE_HULL) lope_hull_retain((lope_hull *)shape->hull.hull);
}

static inline void shape_let_go(const lope_shape *shape) {
    if (shape->kind == LOPE_SHAPE_HULL) lope_hull_release((lope_hull *)shape->hull.hull);
}

/* One face as a triangle in the world, with the solid and the part of the hull. */
lope_shape lp_convex_triangle(const lope_shape *shape, size_t face);

static inline lope_vec convex_normal(const lope_shape_hull *placed, size_t face) {
    return lp_quat_rotate(placed->rotation, placed->hull->faces[face].normal);
}

/* The vertex that is farthest along a direction. */
lope_point lp_convex_support(const lope_shape_hull *placed, lope_vec direction);

/* As lp_contact and lp_contact_bound. The second gives the face that the body is farthest out of.
 */
Contact lp_convex_contact(const Hull *body, const lope_shape_hull *placed);
Contact lp_convex_best_face(const Hull *body, const lope_shape_hull *placed);

/* As lp_shape_top_face. */
lope_vec lp_convex_top_face(const lope_shape_hull *placed, lope_vec normal, lope_vec up);

/* The distance of a point from the hull, negative inside it, and the unit normal of the way out. */
double lp_convex_way_out(const lope_shape_hull *placed, lope_point point, lope_vec *normal);

#endif
