/* The data of one of the physics server's shapes, in its own space. All that use the shape share
 * it. */
#ifndef LOPE_GODOT_GEOMETRY_H
#define LOPE_GODOT_GEOMETRY_H

#include "hosts/godot/scene/tree.h"

#include <lope/shape.h>

/* PhysicsServer3D.ShapeType. The other kinds are not solid. */
typedef enum GeometryKind {
    GEOMETRY_PLANE = 0,
    GEOMETRY_NONE = 1,
    GEOMETRY_SPHERE = 2,
    GEOMETRY_BOX = 3,
    GEOMETRY_CAPSULE = 4,
    GEOMETRY_CYLINDER = 5,
    GEOMETRY_CONVEX = 6,
    GEOMETRY_MESH = 7,
    GEOMETRY_HEIGHTS = 8
} GeometryKind;

typedef struct Geometry {
    Var rid;
    Var resource; /* its Shape3D, where that is known */
    Var listener; /* of the resource's `changed` */
    bool stale;   /* the shape has changed since it was read */
    size_t users;
    GeometryKind kind;
    lope_bounds bounds;
    lope_vec half; /* of a box, or of the box round a sphere, capsule or cylinder */
    lope_shape_plane plane;
    Var array;            /* keeps `numbers` alive; Godot copies it if the shape is edited */
    const float *numbers; /* three for each point or corner, or one for each height */
    size_t count;         /* of points or triangles */
    size_t columns, rows; /* of heights */
    Tree triangles;       /* of a mesh */
    lope_hull *hull;      /* the last that was made, */
    Affine hull_stretch;  /* and what is baked into it */
} Geometry;

/* `table` holds the geometry that is not stale, by RID. `resource` may be nil. */
Geometry *geometry_take(Var table, Var rid, Var resource);
void geometry_drop(Var table, Geometry *geometry);

static inline bool geometry_has_triangles(const Geometry *geometry) {
    return geometry->kind == GEOMETRY_MESH || geometry->kind == GEOMETRY_HEIGHTS;
}

/* The hull of a convex kind after a stretch, which the geometry owns until the next call. */
lope_hull *geometry_hull(Geometry *geometry, const Affine *stretch, lope_error *error);

/* Visits each triangle that may touch the box. */
typedef void TriangleFn(void *user, uint32_t index, const lope_point corners[3]);
void geometry_search(const Geometry *geometry, lope_bounds box, TriangleFn *visit, void *user);

#endif
