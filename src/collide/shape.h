/* Queries on one shape: bounds, validity, raycasts and sphere casts. */
#ifndef LOPE_COLLIDE_SHAPE_H
#define LOPE_COLLIDE_SHAPE_H

#include "base/memory.h"
#include "collide/bounds.h"

#include <lope/shape.h>

static inline lope_bounds triangle_bounds(const lope_point corners[3]) {
    return bounds_with(bounds_between(corners[0], corners[1]), corners[2]);
}

static inline bool shape_comes_before(const lope_shape *a, const lope_shape *b) {
    return a->solid.id != b->solid.id ? a->solid.id < b->solid.id : a->part < b->part;
}

/* The shape must not be a plane, which has no bounds. */
lope_bounds lp_shape_bounds(const lope_shape *shape);

typedef struct BoundedShape {
    lope_bounds bounds; /* all of space, for a plane */
    lope_shape shape;
} BoundedShape;
BoundedShape lp_shape_bounded(const lope_shape *shape);

typedef LP_ARRAY(BoundedShape) BoundedShapeList;

/* Empties a list whose hulls are held; see convex/convex.h. */
void lp_shapes_let_go(BoundedShapeList *list);

/* A request for both the fixed and the moving shapes in a box. */
typedef void AddShapeFn(lope_gather *gather, const lope_shape *shape, const lope_motion *motion);
static inline lope_gather gather_in(lope_bounds bounds, uint32_t collides_with, AddShapeFn *add,
                                    void *user) {
    return (lope_gather){sizeof(lope_gather),          bounds, true, true, add, user, collides_with,
                         .layers = LOPE_DEFAULT_LAYERS};
}

/* `shape` must be the member of a BoundedShape. */
static inline const BoundedShape *bounded_shape_of(const lope_shape *shape) {
    return (const void *)((const char *)shape - offsetof(BoundedShape, shape));
}

/* Whether the shape's bounds, or a plane's solid side, reach into the box. */
bool lp_shape_touches(const lope_shape *shape, const lope_bounds *bounds);

/* How far the shape's highest point is above a plane with a unit normal. Infinite if the shape is
 * itself a plane. */
double lp_shape_height_over(const lope_shape *shape, lope_point point, lope_vec normal);

/* Whether the shape is finite, with no negative size, and with a unit normal or rotation. */
bool lp_shape_is_sane(const lope_shape *shape);

/* Of the faces that meet where a shape was touched along `normal`, the normal of the one that faces
 * most nearly up. */
lope_vec lp_shape_top_face(const lope_shape *shape, lope_vec normal, lope_vec up);

/* What makes a ray a sphere cast. The ray is then the path of the ball's centre. */
typedef struct Ball {
    double radius;    /* above 0 */
    double reach;     /* the ray's length before any hit */
    lope_point point; /* of the hit, on the shape */
    uint32_t part;    /* of the hit */
    double rank;      /* the hit's distance, or minus its depth if the ball starts in the shape */
    size_t tested;    /* shapes so far */
} Ball;

typedef struct Ray {
    lope_point from;
    lope_vec direction; /* unit */
    double length;      /* shortened to each hit */
    lope_vec normal;    /* at the hit */
    lope_solid solid;   /* null until there is a hit */
    Ball *ball;         /* NULL for a thin ray */
} Ray;

static inline double ray_radius(const Ray *ray) {
    return ray->ball ? ray->ball->radius : 0;
}

/* The ray's AABB, padded by a micrometre for rounding. */
static inline lope_bounds ray_bounds(const Ray *ray) {
    lope_point end = vec_add_scaled(ray->from, ray->direction, ray->length);
    return bounds_grow(bounds_between(ray->from, end), ray_radius(ray) + 1e-6);
}

/* Shortens the ray if it enters the shape. */
void lp_shape_cast(const lope_shape *shape, Ray *ray);

/* Shortens the ray to a hit, if that comes first. */
void lp_ray_take(Ray *ray, lope_solid solid, double distance, lope_vec normal);

/* lp_shape_cast for a ray that has a ball, which lp_shape_cast hands on. */
void lp_shape_sweep(const lope_shape *shape, Ray *ray);

#endif
