/* Collision as Lope sees it: triangles and rounded convex shapes, gathered from a box.
 * Lope does all the contact maths, so movement feels the same on every physics engine.
 *
 * Threads: a world with `threads` above 1 calls its host's gather from several at once, each with
 * its own request, and so do raycasts on several threads. */
#ifndef LOPE_SHAPE_H
#define LOPE_SHAPE_H

#include <lope/hull.h>

typedef enum lope_shape_kind {
    LOPE_SHAPE_TRIANGLE, /* solid from both sides */
    LOPE_SHAPE_BOX,
    LOPE_SHAPE_CAPSULE, /* a sphere when its ends are equal */
    LOPE_SHAPE_PLANE,   /* solid on the side that the normal points away from */
    LOPE_SHAPE_HULL     /* convex, and solid throughout */
} lope_shape_kind;

typedef struct lope_shape_box {
    lope_point center;
    lope_vec half_size;
    lope_quat rotation;
    double radius; /* rounds the box, and adds to its size */
} lope_shape_box;

typedef struct lope_shape_capsule {
    lope_point from, to;
    double radius;
} lope_shape_capsule;

typedef struct lope_shape_plane {
    lope_point point;
    lope_vec normal; /* unit */
} lope_shape_plane;

typedef struct lope_shape_hull {
    const lope_hull *hull;
    lope_point position; /* of the origin of the hull's points */
    lope_quat rotation;
} lope_shape_hull;

/* Collision layers are the bits of a mask. A mover, a camera or a ray meets a solid if its
 * `collides_with` has any of the solid's layers. */
#define LOPE_DEFAULT_LAYERS UINT32_C(1)
#define LOPE_ALL_LAYERS UINT32_MAX

/* Host ids run from 1 to this. Those above it are the world's own solids. */
#define LOPE_MAX_HOST_ID UINT64_C(0x7fffffffffffffff)

/* One convex piece of a solid, in world space. `solid` and `part` together must name the same
 * piece from tick to tick: shapes are used in that order, whatever order they came in. */
typedef struct lope_shape {
    lope_solid solid;
    uint32_t part;
    lope_shape_kind kind;
    union {
        lope_point triangle[3];
        lope_shape_box box;
        lope_shape_capsule capsule;
        lope_shape_plane plane;
        lope_shape_hull hull;
    };
} lope_shape;

/* How a solid moved during this tick, to get to where its shapes now are. */
typedef struct lope_motion {
    size_t size;
    lope_point center; /* the point that the solid turns about, now */
    lope_vec velocity; /* of `center` */
    lope_vec spin;     /* the axis, with a length in degrees/s */
    bool dynamic;      /* movers raise `push` events for it */
    /* For a dynamic solid, whose `center` is then its centre of mass. Movers exchange momentum with
     * one that has a mass. With 0, the solid pushes and carries movers as if its mass were
     * infinite. */
    double mass;                 /* kg */
    lope_vec inverse_inertia[3]; /* rows, along the world's axes; zero if it cannot turn */
} lope_motion;

/* A request for the shapes that touch a box. The caller owns the request, which may grow at its
 * end. */
typedef struct lope_gather lope_gather;
struct lope_gather {
    size_t size;
    lope_bounds bounds;
    bool fixed;  /* wants the solids that stay put */
    bool moving; /* wants those that may move, if they touched the box at any time in this tick */
    /* Hands over one shape, which is copied. `motion` is NULL for a solid that stays put. Shapes
     * outside the box do no harm. */
    void (*add)(lope_gather *gather, const lope_shape *shape, const lope_motion *motion);
    void *user; /* the caller's */
    /* Shapes in none of these layers are dropped, so the source may skip them. 0 stands for all. */
    uint32_t collides_with;
    bool wants_materials; /* otherwise the source need not look them up */
    /* The source may set these two before a call of `add`. They hold for each shape until they are
     * set again, and start as LOPE_DEFAULT_LAYERS and NULL. A material's text must stay valid for
     * as long as its shape is there. */
    uint32_t layers;
    const char *material;
};

/* A source of collision. It must not call into the world. */
typedef void lope_gather_fn(void *user, lope_gather *gather);

typedef struct lope_hit {
    lope_point position;
    lope_vec normal; /* faces the ray */
    double distance;
    lope_solid solid; /* null when nothing was hit */
} lope_hit;

/* Lope owns a ray, and may add members at its end. */
typedef struct lope_ray {
    size_t size;
    lope_point from, to;
    uint32_t collides_with;
} lope_ray;

/* The host's own raycast, over the same solids as its gather. For the first hit it sets `distance`,
 * `normal` and `solid`, and returns true. A ray that starts inside a convex shape must not hit that
 * shape. It must not call into the world, and runs on the same threads as the gather. */
typedef bool lope_raycast_fn(void *user, const lope_ray *ray, lope_hit *hit);

#endif
