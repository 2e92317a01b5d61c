#include "collide/solid.h"

/* Metres. More than the rounding of taking a box into a solid's space and back. */
#define ROUNDING 1e-6

static bool is_turned(const lope_pose *pose) {
    return pose->rotation.x != 0 || pose->rotation.y != 0 || pose->rotation.z != 0;
}

static lope_point to_world(const lope_pose *pose, lope_point point) {
    return vec_add(pose->position, is_turned(pose) ? lp_quat_rotate(pose->rotation, point) : point);
}

static lope_point to_local(const lope_pose *pose, lope_point point) {
    return lp_quat_rotate(quat_inverse(pose->rotation), vec_sub(point, pose->position));
}

static lope_shape placed_shape(const Solid *solid) {
    const lope_pose *pose = &solid->pose;
    lope_shape shape = solid->shape;
    shape.solid = solid->handle;
    if (shape.kind == LOPE_SHAPE_BOX) {
        shape.box.center = pose->position;
        shape.box.rotation = pose->rotation;
    } else if (shape.kind == LOPE_SHAPE_CAPSULE) {
        shape.capsule.from = to_world(pose, shape.capsule.from);
        shape.capsule.to = to_world(pose, shape.capsule.to);
    } else {
        shape.plane.point = pose->position;
        shape.plane.normal = lp_quat_rotate(pose->rotation, shape.plane.normal);
    }
    return shape;
}

static lope_shape placed_triangle(const Solid *solid, uint32_t triangle) {
    lope_shape shape = {.solid = solid->handle, .part = triangle, .kind = LOPE_SHAPE_TRIANGLE};
    mesh_triangle(solid->mesh, triangle, shape.triangle);
    for (int i = 0; i < 3; i++) shape.triangle[i] = to_world(&solid->pose, shape.triangle[i]);
    return shape;
}

lope_bounds lp_solid_bounds(const Solid *solid) {
    if (!solid->mesh) {
        lope_shape shape = placed_shape(solid);
        return lp_shape_bounds(&shape);
    }
    lope_bounds own = solid->mesh->bounds;
    lope_vec half = turned_half(solid->pose.rotation, bounds_half(own));
    return bounds_grow(bounds_around(to_world(&solid->pose, bounds_center(own)), half), ROUNDING);
}

typedef struct Visit {
    const Solid *solid;
    lope_gather *gather;
    Ray *ray, *local_ray;
} Visit;

static void offer(const Visit *visit, const lope_shape *shape) {
    if (lp_shape_touches(shape, &visit->gather->bounds))
        visit->gather->add(visit->gather, shape, NULL);
}

static void gather_triangle(void *user, uint32_t triangle) {
    const Visit *visit = user;
    lope_shape shape = placed_triangle(visit->solid, triangle);
    offer(visit, &shape);
}

void lp_solid_gather(const Solid *solid, lope_gather *gather) {
    Visit visit = {.solid = solid, .gather = gather};
    if (!solid->mesh) {
        lope_shape shape = placed_shape(solid);
        offer(&visit, &shape);
        return;
    }
    lope_vec half = bounds_half(gather->bounds);
    if (is_turned(&solid->pose)) half = turned_half(quat_inverse(solid->pose.rotation), half);
    lope_point center = to_local(&solid->pose, bounds_center(gather->bounds));
    lope_bounds local = bounds_grow(bounds_around(center, half), ROUNDING);
    lp_tree_query(&solid->mesh->tree, &local, gather_triangle, &visit);
}

static void cast_triangle(void *user, uint32_t triangle) {
    const Visit *visit = user;
    lope_shape shape = placed_triangle(visit->solid, triangle);
    lp_shape_cast(&shape, visit->ray);
    visit->local_ray->length = visit->ray->length;
}

void lp_solid_cast(const Solid *solid, Ray *ray) {
    if (!solid->mesh) {
        lope_shape shape = placed_shape(solid);
        lp_shape_cast(&shape, ray);
        return;
    }
    Ray local = {.from = to_local(&solid->pose, ray->from),
                 .direction = lp_quat_rotate(quat_inverse(solid->pose.rotation), ray->direction),
                 .length = ray->length};
    Visit visit = {.solid = solid, .ray = ray, .local_ray = &local};
    lp_tree_cast(&solid->mesh->tree, &local, cast_triangle, &visit);
}
