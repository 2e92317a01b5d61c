#include "collide/solid.h"

#include "base/bytes.h"
#include "collide/motion.h"

/* Metres. More than the rounding of taking a box into a solid's space and back. */
#define ROUNDING 1e-6

static bool is_turned(const lope_pose *pose) {
    return pose->rotation.x != 0 || pose->rotation.y != 0 || pose->rotation.z != 0;
}

static lope_point to_world(const lope_pose *pose, lope_point point) {
    return vec_add(pose->position, is_turned(pose) ? lp_quat_rotate(pose->rotation, point) : point);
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

static void place_triangle(const Solid *solid, uint32_t triangle, lope_shape *shape) {
    lope_point *corners = shape->triangle;
    shape->solid = solid->handle;
    shape->part = triangle;
    shape->kind = LOPE_SHAPE_TRIANGLE;
    if (solid->mesh) {
        mesh_triangle(solid->mesh, triangle, corners);
    } else {
        lp_field_triangle(solid->field, triangle, corners);
    }
    bool turned = is_turned(&solid->pose);
    for (int i = 0; turned && i < 3; i++)
        corners[i] = lp_quat_rotate(solid->pose.rotation, corners[i]);
    for (int i = 0; i < 3; i++) corners[i] = vec_add(solid->pose.position, corners[i]);
}

size_t lp_solid_triangle_count(const Solid *solid) {
    if (solid->field) return field_triangle_count(solid->field);
    return solid->mesh ? solid->mesh->triangle_count : 0;
}

void lp_solid_free_parts(Solid *solid, const lope_allocator *allocator) {
    lp_mesh_destroy(solid->mesh, allocator);
    lp_field_destroy(solid->field, allocator);
}

static uint64_t digest_mesh(uint64_t digest, const Mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) digest = digest_vec(digest, mesh->vertices[i]);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        digest = digest_whole(digest, mesh->indices[i]);
    return digest;
}

static uint64_t digest_field(uint64_t digest, const Field *field) {
    digest =
        digest_vec(digest, (lope_vec){field->spacing_x, (double)field->rows, field->spacing_z});
    for (size_t i = 0; i < field->columns * field->rows; i++)
        digest = digest_double(digest, field->heights[i]);
    return digest;
}

uint64_t lp_solid_digest(const Solid *solid) {
    const lope_shape *shape = &solid->shape;
    lope_quat turn = solid->home.rotation;
    uint64_t digest = digest_vec(shape->kind, solid->home.position);
    digest = digest_double(digest_vec(digest, (lope_vec){turn.x, turn.y, turn.z}), turn.w);
    if (solid->mesh) return digest_mesh(digest, solid->mesh);
    if (solid->field) return digest_field(digest, solid->field);
    if (shape->kind == LOPE_SHAPE_BOX) return digest_vec(digest, shape->box.half_size);
    if (shape->kind == LOPE_SHAPE_PLANE) return digest_vec(digest, shape->plane.normal);
    return digest_double(digest_vec(digest, shape->capsule.to), shape->capsule.radius);
}

void lp_solid_place(Solid *solid, lope_pose pose) {
    solid->pose = pose;
    if (solid->mesh || solid->field) {
        lope_bounds own = solid->mesh ? solid->mesh->bounds : solid->field->bounds;
        lope_vec half = turned_half(pose.rotation, bounds_half(own));
        solid->bounds =
            bounds_grow(bounds_around(to_world(&pose, bounds_center(own)), half), ROUNDING);
    } else if (!solid_is_endless(solid)) {
        lope_shape shape = placed_shape(solid);
        solid->bounds = lp_shape_bounds(&shape);
    }
}

void lp_solid_advance(Solid *solid, double share, double dt) {
    lope_pose from = solid->pose, to = solid->target;
    lope_vec spin = lp_quat_turn_between(from.rotation, to.rotation);
    if (share < 1) {
        to.position = vec_lerp(from.position, to.position, share);
        spin = vec_scale(spin, share);
        to.rotation = lp_quat_turned(from.rotation, spin);
    }
    solid->motion.center = to.position;
    solid->motion.velocity = vec_scale(vec_sub(to.position, from.position), 1 / dt);
    solid->motion.spin = vec_scale(spin, 1 / dt);
    if (motion_moves(&solid->motion)) lp_solid_place(solid, to);
}

typedef struct Visit {
    const Solid *solid;
    lope_gather *gather;
    lope_bounds bounds;
    Ray *ray, *local_ray;
} Visit;

static void offer(const Visit *visit, const lope_shape *shape) {

    visit->gather->add(visit->gather, shape, visit->solid->movable ? &visit->solid->motion : NULL);
}

static void gather_triangle(void *user, uint32_t triangle) {
    const Visit *visit = user;
    lope_shape shape;
    place_triangle(visit->solid, triangle, &shape);
    lope_bounds own = triangle_bounds(shape.triangle);
    if (bounds_touch(&own, &visit->bounds)) offer(visit, &shape);
}

void lp_solid_gather(const Solid *solid, lope_gather *gather, double dt) {
    Visit visit = {.solid = solid, .gather = gather, .bounds = gather->bounds};
    if (motion_moves(&solid->motion)) {
        lope_vec step = motion_step(&solid->motion, bounds_center(visit.bounds), dt);
        visit.bounds = bounds_grow(visit.bounds, vec_length(step));
    }
    if (!solid_is_endless(solid) && !bounds_touch(&solid->bounds, &visit.bounds)) return;
    if (!solid->mesh && !solid->field) {
        lope_shape shape = placed_shape(solid);
        if (lp_shape_touches(&shape, &visit.bounds)) offer(&visit, &shape);
        return;
    }
    lope_vec half = bounds_half(visit.bounds);
    if (is_turned(&solid->pose)) half = turned_half(quat_inverse(solid->pose.rotation), half);
    lope_point center = pose_to_local(solid->pose, bounds_center(visit.bounds));
    lope_bounds local = bounds_grow(bounds_around(center, half), ROUNDING);
    if (solid->mesh) {
        lp_tree_query(&solid->mesh->tree, &local, gather_triangle, &visit);
    } else {
        lp_field_query(solid->field, &local, gather_triangle, &visit);
    }
}

static void cast_triangle(void *user, uint32_t triangle) {
    const Visit *visit = user;
    lope_shape shape;
    place_triangle(visit->solid, triangle, &shape);
    lp_shape_cast(&shape, visit->ray);
    visit->local_ray->length = visit->ray->length;
}

void lp_solid_cast(const Solid *solid, Ray *ray) {
    if (!solid->mesh && !solid->field) {
        lope_shape shape = placed_shape(solid);
        lp_shape_cast(&shape, ray);
        return;
    }
    Ray local = {.from = pose_to_local(solid->pose, ray->from),
                 .direction = lp_quat_rotate(quat_inverse(solid->pose.rotation), ray->direction),
                 .length = ray->length};
    Visit visit = {.solid = solid, .ray = ray, .local_ray = &local};
    if (solid->mesh) {
        lp_tree_cast(&solid->mesh->tree, &local, cast_triangle, &visit);
    } else {
        lp_field_cast(solid->field, &local, cast_triangle, &visit);
    }
}
