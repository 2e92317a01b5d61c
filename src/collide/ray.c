/* A raycast against one shape, in double, since rays and some shapes are long. */
#include "collide/convex/convex.h"
#include "collide/shape.h"

/* The share of a triangle's size by which a ray may miss it, so that none slips between two. */
#define SEAM 1e-9

/* Metres. A ray that starts no deeper than this inside a shape starts on its surface. */
#define ON_SURFACE 1e-9

void lp_ray_take(Ray *ray, lope_solid solid, double distance, lope_vec normal) {
    if (!(distance >= -ON_SURFACE)) return;
    distance = lp_max(distance, 0);
    /* The lowest id wins a tie, so that the order of asking does not matter. */
    bool wins_tie = !ray->solid.id || solid.id < ray->solid.id;
    if (wins_tie ? distance > ray->length : distance >= ray->length) return;
    ray->length = distance;
    ray->normal = vec_add(vec_unit(normal), VEC_ZERO);
    ray->solid = solid;
}

static void cast_plane(const lope_shape *shape, Ray *ray) {
    double closing = -vec_dot(ray->direction, shape->plane.normal);
    if (closing <= 0) return;
    double height = vec_dot(vec_sub(ray->from, shape->plane.point), shape->plane.normal);
    lp_ray_take(ray, shape->solid, height / closing, shape->plane.normal);
}

/* Cramer's rule on from + t direction = a + u ab + v ac. */
static void cast_triangle(const lope_shape *shape, Ray *ray) {
    lope_vec ab = vec_sub(shape->triangle[1], shape->triangle[0]);
    lope_vec ac = vec_sub(shape->triangle[2], shape->triangle[0]);
    lope_vec offset = vec_sub(ray->from, shape->triangle[0]), normal = vec_cross(ab, ac);
    double closing = -vec_dot(ray->direction, normal);
    if (closing * closing <= SEAM * SEAM * vec_dot(normal, normal)) return;
    lope_vec moment = vec_scale(vec_cross(offset, ray->direction), copysign(1, closing));
    double u = vec_dot(ac, moment), v = -vec_dot(ab, moment), seam = SEAM * fabs(closing);
    if (u < -seam || v < -seam || u + v > fabs(closing) + seam) return;
    normal = vec_scale(normal, 1 / copysign(vec_length(normal), closing));
    lp_ray_take(ray, shape->solid, vec_dot(offset, normal) / -vec_dot(ray->direction, normal),
                normal);
}

/* Where a point at `offset`, moving along `direction`, comes within `radius` of the origin. */
static double entry_to_round(lope_vec offset, lope_vec direction, double radius) {
    double square = vec_dot(direction, direction);
    if (square < VEC_TINY) return INFINITY;
    double nearest = -vec_dot(offset, direction) / square;
    lope_vec miss = vec_add_scaled(offset, direction, nearest);
    double depth = radius * radius - vec_dot(miss, miss);
    return depth < 0 ? INFINITY : nearest - sqrt(depth / square);
}

static void cast_round(const lope_shape *shape, const lope_shape_capsule *capsule, Ray *ray) {
    lope_vec axis = vec_unit(vec_sub(capsule->to, capsule->from));
    lope_vec offset = vec_sub(ray->from, capsule->from);
    double length = vec_distance(capsule->from, capsule->to);
    double entry = entry_to_round(vec_flatten(offset, axis), vec_flatten(ray->direction, axis),
                                  capsule->radius);
    double along = isinf(entry) ? -1 : vec_dot(vec_add_scaled(offset, ray->direction, entry), axis);
    if (along < 0 || along > length) {
        entry = lp_min(
            entry_to_round(offset, ray->direction, capsule->radius),
            entry_to_round(vec_sub(ray->from, capsule->to), ray->direction, capsule->radius));
    }
    if (isinf(entry)) return;
    lope_vec hit = vec_add_scaled(offset, ray->direction, entry);
    lp_ray_take(ray, shape->solid, entry,
                vec_add_scaled(hit, axis, -lp_clamp(vec_dot(hit, axis), 0, length)));
}

static lope_vec along_axis(int axis, double length) {
    return (lope_vec){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

/* The slab test. The ray is in the box's own space. */
static void cast_slabs(const lope_shape *shape, lope_vec half, Ray *ray) {
    double enter = -INFINITY, leave = INFINITY;
    lope_vec normal = VEC_ZERO;
    for (int axis = 0; axis < 3; axis++) {
        double from = vec_part(ray->from, axis), direction = vec_part(ray->direction, axis);
        double side = copysign(vec_part(half, axis), direction);
        if (direction == 0) {
            if (fabs(from) > fabs(side)) return;
            continue;
        }
        double near = (-side - from) / direction;
        if (near > enter) normal = along_axis(axis, -copysign(1, direction));
        enter = lp_max(near, enter);
        leave = lp_min(leave, (side - from) / direction);
    }
    if (enter <= leave) lp_ray_take(ray, shape->solid, enter, normal);
}

/* A rounded box is three slabs, and a capsule along each of its twelve edges. */
static void cast_rounded(const lope_shape *shape, Ray *ray) {
    lope_vec half = shape->box.half_size;
    lope_vec outside = vec_max(vec_sub(vec_abs(ray->from), half), VEC_ZERO);
    if (vec_length(outside) < shape->box.radius - ON_SURFACE) return;
    for (int axis = 0; axis < 3; axis++) {
        cast_slabs(shape, vec_add(half, along_axis(axis, shape->box.radius)), ray);
        int second = (axis + 1) % 3, third = (axis + 2) % 3;
        lope_vec edge = along_axis(axis, vec_part(half, axis));
        for (int corner = 0; corner < 4; corner++) {
            lope_vec middle =
                vec_add(along_axis(second, vec_part(half, second) * (corner & 1 ? 1 : -1)),
                        along_axis(third, vec_part(half, third) * (corner & 2 ? 1 : -1)));
            lope_shape_capsule capsule = {vec_sub(middle, edge), vec_add(middle, edge),
                                          shape->box.radius};
            cast_round(shape, &capsule, ray);
        }
    }
}

static void cast_box(const lope_shape *shape, Ray *ray) {
    lope_quat back = quat_inverse(shape->box.rotation);
    Ray local = {.from = lp_quat_rotate(back, vec_sub(ray->from, shape->box.center)),
                 .direction = lp_quat_rotate(back, ray->direction),
                 .length = ray->length};
    if (shape->box.radius > 0) {
        cast_rounded(shape, &local);
    } else {
        cast_slabs(shape, shape->box.half_size, &local);
    }
    if (local.solid.id)
        lp_ray_take(ray, shape->solid, local.length,
                    lp_quat_rotate(shape->box.rotation, local.normal));
}

/* Only the faces that the ray enters by count, so a ray from inside hits nothing. */
static void cast_hull(const lope_shape *shape, Ray *ray) {
    const lope_hull *hull = shape->hull.hull;
    lope_quat back = quat_inverse(shape->hull.rotation);
    Ray local = {.from = lp_quat_rotate(back, vec_sub(ray->from, shape->hull.position)),
                 .direction = lp_quat_rotate(back, ray->direction),
                 .length = ray->length};
    lope_shape triangle = {.solid = shape->solid, .kind = LOPE_SHAPE_TRIANGLE};
    for (const ConvexFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        if (vec_dot(local.direction, face->normal) >= 0) continue;
        for (int k = 0; k < 3; k++) triangle.triangle[k] = hull->vertices[face->corners[k]];
        cast_triangle(&triangle, &local);
    }
    if (local.solid.id)
        lp_ray_take(ray, shape->solid, local.length,
                    lp_quat_rotate(shape->hull.rotation, local.normal));
}

void lp_shape_cast(const lope_shape *shape, Ray *ray) {
    if (ray->ball) {
        lp_shape_sweep(shape, ray);
        return;
    }
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE: cast_triangle(shape, ray); break;
    case LOPE_SHAPE_BOX: cast_box(shape, ray); break;
    case LOPE_SHAPE_CAPSULE: cast_round(shape, &shape->capsule, ray); break;
    case LOPE_SHAPE_PLANE: cast_plane(shape, ray); break;
    case LOPE_SHAPE_HULL: cast_hull(shape, ray); break;
    }
}
