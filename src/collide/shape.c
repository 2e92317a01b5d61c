#include "collide/shape.h"

#include "collide/convex/convex.h"

/* How far a host's normal or rotation may be from unit: it may have been floats. */
#define UNIT_ERROR 1e-4

/* A normal with less than this along a box's axis does not come from that axis's face. */
#define OFF_FACE 1e-4

lope_bounds lp_shape_bounds(const lope_shape *shape) {
    if (shape->kind == LOPE_SHAPE_TRIANGLE) return triangle_bounds(shape->triangle);
    if (shape->kind == LOPE_SHAPE_CAPSULE) {
        return bounds_grow(bounds_between(shape->capsule.from, shape->capsule.to),
                           shape->capsule.radius);
    }
    if (shape->kind == LOPE_SHAPE_HULL) {
        const lope_shape_hull *placed = &shape->hull;
        const lope_bounds *own = &placed->hull->bounds;
        return bounds_around(
            vec_add(placed->position, lp_quat_rotate(placed->rotation, bounds_center(*own))),
            turned_half(placed->rotation, bounds_half(*own)));
    }
    const lope_shape_box *box = &shape->box;
    return bounds_grow(bounds_around(box->center, turned_half(box->rotation, box->half_size)),
                       box->radius);
}

BoundedShape lp_shape_bounded(const lope_shape *shape) {
    return (BoundedShape){shape->kind == LOPE_SHAPE_PLANE ? BOUNDS_ALL : lp_shape_bounds(shape),
                          *shape};
}

void lp_shapes_let_go(BoundedShapeList *list) {
    while (list->count > 0) shape_let_go(&list->items[--list->count].shape);
}

bool lp_shape_touches(const lope_shape *shape, const lope_bounds *bounds) {
    if (shape->kind != LOPE_SHAPE_PLANE) {
        lope_bounds own = lp_shape_bounds(shape);
        return bounds_touch(&own, bounds);
    }
    lope_vec normal = shape->plane.normal;
    lope_point lowest = {normal.x > 0 ? bounds->min.x : bounds->max.x,
                         normal.y > 0 ? bounds->min.y : bounds->max.y,
                         normal.z > 0 ? bounds->min.z : bounds->max.z};
    return vec_dot(vec_sub(lowest, shape->plane.point), normal) <= 0;
}

static double highest_of(const lope_point *points, int count, lope_point point, lope_vec normal) {
    double most = -INFINITY;
    for (int i = 0; i < count; i++) most = lp_max(most, vec_dot(vec_sub(points[i], point), normal));
    return most;
}

double lp_shape_height_over(const lope_shape *shape, lope_point point, lope_vec normal) {
    if (shape->kind == LOPE_SHAPE_PLANE) return INFINITY;
    if (shape->kind == LOPE_SHAPE_TRIANGLE) return highest_of(shape->triangle, 3, point, normal);
    if (shape->kind == LOPE_SHAPE_CAPSULE) {
        const lope_point ends[] = {shape->capsule.from, shape->capsule.to};
        return highest_of(ends, 2, point, normal) + shape->capsule.radius;
    }
    if (shape->kind == LOPE_SHAPE_HULL)
        return vec_dot(vec_sub(lp_convex_support(&shape->hull, normal), point), normal);
    const lope_shape_box *box = &shape->box;
    lope_vec local = lp_quat_rotate(quat_inverse(box->rotation), normal);
    return highest_of(&box->center, 1, point, normal) + vec_dot(vec_abs(local), box->half_size) +
           box->radius;
}

static bool is_size(double size) {
    return size >= 0 && size <= LOPE_MAX_COORDINATE;
}

static bool is_unit(lope_quat q) {
    return fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < UNIT_ERROR;
}

static bool box_is_sane(const lope_shape_box *box) {
    return vec_is_sane(box->center) && is_size(box->half_size.x) && is_size(box->half_size.y) &&
           is_size(box->half_size.z) && is_size(box->radius) && is_unit(box->rotation);
}

bool lp_shape_is_sane(const lope_shape *shape) {
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE:
        return vec_is_sane(shape->triangle[0]) && vec_is_sane(shape->triangle[1]) &&
               vec_is_sane(shape->triangle[2]);
    case LOPE_SHAPE_BOX: return box_is_sane(&shape->box);
    case LOPE_SHAPE_CAPSULE:
        return vec_is_sane(shape->capsule.from) && vec_is_sane(shape->capsule.to) &&
               is_size(shape->capsule.radius);
    case LOPE_SHAPE_PLANE:
        return vec_is_sane(shape->plane.point) &&
               fabs(vec_length(shape->plane.normal) - 1) < UNIT_ERROR;
    case LOPE_SHAPE_HULL:
        return shape->hull.hull && vec_is_sane(shape->hull.position) &&
               is_unit(shape->hull.rotation);
    }
    return false;
}

static lope_vec box_top_face(const lope_shape_box *box, lope_vec normal, lope_vec up) {
    static const lope_vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    lope_vec best = VEC_ZERO;
    for (int i = 0; i < 3; i++) {
        lope_vec face = lp_quat_rotate(box->rotation, axes[i]);
        if (vec_dot(face, normal) < 0) face = vec_negate(face);
        if (vec_dot(face, normal) < OFF_FACE) continue;
        if (vec_is_zero(best) || vec_dot(face, up) > vec_dot(best, up)) best = face;
    }
    return best;
}

lope_vec lp_shape_top_face(const lope_shape *shape, lope_vec normal, lope_vec up) {
    if (shape->kind == LOPE_SHAPE_BOX) return box_top_face(&shape->box, normal, up);
    if (shape->kind == LOPE_SHAPE_HULL) return lp_convex_top_face(&shape->hull, normal, up);
    if (shape->kind != LOPE_SHAPE_TRIANGLE) return normal;
    const lope_point *corners = shape->triangle;
    lope_vec face =
        vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    return vec_dot(face, up) < 0 ? vec_negate(face) : face;
}
