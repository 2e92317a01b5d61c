/* One of the world's own solids: a shape, a mesh or a height field, and where it is. */
#ifndef LOPE_COLLIDE_SOLID_H
#define LOPE_COLLIDE_SOLID_H

#include "collide/cache.h"
#include "collide/height_field.h"
#include "collide/mesh.h"

/* A movable solid's settled pose, and the recent motion that decides it; see settling.h. */
typedef struct Settling {
    bool settled;
    lope_pose pose;     /* the latest settled pose */
    lope_bounds bounds; /* at `pose`; empty unless `settled` */
    /* The sway: the range of each coordinate of the solid's centre, and of its quaternion, since it
     * was last too far from the middle of that range. */
    lope_pose low, high;
    double sway_time; /* seconds since the sway began or the solid strayed, up to a limit */
    double rest_time; /* seconds for which the solid has been exactly still, up to a limit */
} Settling;

typedef struct Solid {
    lope_solid handle;
    char *name;
    lope_shape shape; /* in the solid's own space; unused with a mesh or a field */
    Mesh *mesh;
    HeightField *field;
    lope_pose pose;
    uint32_t layers;
    bool displaced;     /* `pose` is not the identity */
    lope_bounds bounds; /* at `pose`; unset for a plane */
    lope_pose home;     /* where it was added */
    uint64_t digest;    /* of its shape and its home */
    size_t origin;      /* its index in the store's originals, from 1; 0 if not one */

    bool movable; /* it has been moved or made dynamic, and is not in the BVH */
    lope_pose target;
    double ticks_to_go;
    bool asked, was_asked; /* a target was set before this step or advance; before the last */
    lope_motion motion;    /* in the last tick */
    Settling settling;

    MaterialName material; /* its own, which is also that of its parts that name none */
} Solid;

static inline bool solid_is_endless(const Solid *solid) {
    return !solid->mesh && !solid->field && solid->shape.kind == LOPE_SHAPE_PLANE;
}

static inline lope_bounds solid_reach(const Solid *solid) {
    return solid_is_endless(solid) ? BOUNDS_ALL : solid->bounds;
}

size_t lp_solid_triangle_count(const Solid *solid);
void lp_solid_free_parts(Solid *solid, const lope_allocator *allocator);

uint64_t lp_solid_digest(const Solid *solid);

void lp_solid_place(Solid *solid, lope_pose pose);

/* Moves the solid a fraction of the way to its target, and records the motion. */
void lp_solid_advance(Solid *solid, double share, double dt);

/* A movable solid offers the shapes that were in the box at any time in the last `dt`. */
void lp_solid_gather(const Solid *solid, lope_gather *gather, double dt);
void lp_solid_cast(const Solid *solid, Ray *ray);

/* As lp_bvh_find_nodes. Only a mesh has nodes. */
size_t lp_solid_find_nodes(const Solid *solid, const lope_bounds *bounds, uint32_t *nodes,
                           size_t capacity);

/* As lp_solid_gather for a fixed solid, but searches only `nodes`, and may include near misses. */
void lp_solid_probe(const Solid *solid, const uint32_t *nodes, size_t count, lope_gather *gather);

/* Appends the shapes of a fixed solid that touch a box, and some near misses. Searches only
 * `nodes`, unless that is NULL. Returns false when out of memory. */
typedef LP_ARRAY(lope_shape) ShapeList;
bool lp_solid_list(const Solid *solid, const uint32_t *nodes, size_t count,
                   const lope_bounds *bounds, ShapeList *list, const lope_allocator *allocator);

#endif
