#include "collide/solid.h"

#include "base/bytes.h"
#include "collide/convex/convex.h"
#include "collide/motion.h"

/* Metres. More than the rounding of taking a box into a solid's space and back. */
#define ROUNDING 1e-6

static bool is_turned(const lope_pose *pose) {
    return quat_turns(pose->rotation);
}

static lope_point to_world(const lope_pose *pose, lope_point point) {
    return vec_add(pose->position, is_turned(pose) ? lp_quat_rotate(pose->rotation, point) : point);
}

static inline void place_shape(const Solid *solid, lope_shape *shape) {
    const lope_pose *pose = &solid->pose;
    const lope_shape *own = &solid->shape;
    *shape = *own;
    shape->solid = solid->handle;
    if (own->kind == LOPE_SHAPE_BOX) {
        shape->box.center = pose->position;
        shape->box.rotation = pose->rotation;
    } else if (own->kind == LOPE_SHAPE_CAPSULE) {
        shape->capsule.from = to_world(pose, own->capsule.from);
        shape->capsule.to = to_world(pose, own->capsule.to);
    } else if (own->kind == LOPE_SHAPE_HULL) {
        shape->hull.position = pose->position;
        shape->hull.rotation = pose->rotation;
    } else {
        shape->plane.point = pose->position;
        if (is_turned(pose))
            shape->plane.normal = lp_quat_rotate(pose->rotation, own->plane.normal);
    }
}

static void move_corners(const lope_pose *pose, lope_point corners[3]) {
    for (int i = 0; i < 3; i++) corners[i] = to_world(pose, corners[i]);
}

static inline void place_triangle(const Solid *solid, uint32_t triangle, lope_shape *shape) {
    shape->solid = solid->handle;
    shape->part = triangle;
    shape->kind = LOPE_SHAPE_TRIANGLE;
    if (solid->mesh) {
        mesh_triangle(solid->mesh, triangle, shape->triangle);
    } else {
        lp_height_field_triangle(solid->field, triangle, shape->triangle);
    }
    if (solid->displaced) move_corners(&solid->pose, shape->triangle);
}

size_t lp_solid_triangle_count(const Solid *solid) {
    if (solid->field) return height_field_triangle_count(solid->field);
    return solid->mesh ? solid->mesh->triangle_count : 0;
}

void lp_solid_free_parts(Solid *solid, const lope_allocator *allocator) {
    lp_free_text(allocator, solid->name);
    shape_let_go(&solid->shape);
    lp_mesh_destroy(solid->mesh, allocator);
    lp_height_field_destroy(solid->field, allocator);
}

static uint64_t digest_mesh(uint64_t digest, const Mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) digest = digest_vec(digest, mesh->vertices[i]);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        digest = digest_whole(digest, mesh->indices[i]);
    return digest;
}

static uint64_t digest_field(uint64_t digest, const HeightField *field) {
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
    if (shape->kind == LOPE_SHAPE_HULL) return digest_whole(digest, shape->hull.hull->digest);
    if (shape->kind == LOPE_SHAPE_PLANE) return digest_vec(digest, shape->plane.normal);
    return digest_double(digest_vec(digest, shape->capsule.to), shape->capsule.radius);
}

void lp_solid_place(Solid *solid, lope_pose pose) {
    solid->pose = pose;
    solid->displaced = is_turned(&pose) || !vec_is_zero(pose.position);
    if (solid->mesh || solid->field) {
        lope_bounds own = solid->mesh ? solid->mesh->bounds : solid->field->bounds;
        lope_vec half = turned_half(pose.rotation, bounds_half(own));
        solid->bounds =
            bounds_grow(bounds_around(to_world(&pose, bounds_center(own)), half), ROUNDING);
    } else if (!solid_is_endless(solid)) {
        lope_shape shape;
        place_shape(solid, &shape);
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

/* ---- Queries ---- */

static inline lope_bounds to_local(const Solid *solid, const lope_bounds *bounds) {
    if (!solid->displaced) return *bounds;
    lope_bounds local = {vec_sub(bounds->min, solid->pose.position),
                         vec_sub(bounds->max, solid->pose.position)};
    if (is_turned(&solid->pose)) {
        lope_quat back = quat_inverse(solid->pose.rotation);
        local = bounds_around(lp_quat_rotate(back, bounds_center(local)),
                              turned_half(back, bounds_half(local)));
    }
    return bounds_grow(local, ROUNDING);
}

static void query_triangles(const Solid *solid, const lope_bounds *bounds, BvhVisitFn *visit,
                            void *user) {
    lope_bounds local = to_local(solid, bounds);
    if (solid->mesh) {
        lp_bvh_query(&solid->mesh->tree, &local, visit, user);
    } else {
        lp_height_field_query(solid->field, &local, visit, user);
    }
}

typedef struct SolidVisit {
    const Solid *solid;
    lope_gather *gather;
    lope_bounds bounds;
    Ray *ray, *local_ray;
} SolidVisit;

static void offer(const SolidVisit *visit, const lope_shape *shape) {
    visit->gather->add(visit->gather, shape, visit->solid->movable ? &visit->solid->motion : NULL);
}

static void gather_triangles(void *user, const uint32_t *triangles, size_t count) {
    const SolidVisit *visit = user;
    for (size_t i = 0; i < count; i++) {
        lope_shape shape;
        place_triangle(visit->solid, triangles[i], &shape);
        lope_bounds own = triangle_bounds(shape.triangle);
        if (bounds_touch(&own, &visit->bounds)) offer(visit, &shape);
    }
}

void lp_solid_gather(const Solid *solid, lope_gather *gather, double dt) {
    SolidVisit visit = {.solid = solid, .gather = gather, .bounds = gather->bounds};
    if (motion_moves(&solid->motion)) {
        lope_vec step = motion_step(&solid->motion, bounds_center(visit.bounds), dt);
        visit.bounds = bounds_grow(visit.bounds, vec_length(step));
    }
    if (!solid_is_endless(solid) && !bounds_touch(&solid->bounds, &visit.bounds)) return;
    if (solid->mesh || solid->field) {
        query_triangles(solid, &visit.bounds, gather_triangles, &visit);
        return;
    }
    lope_shape shape;
    place_shape(solid, &shape);
    if (!solid_is_endless(solid) || lp_shape_touches(&shape, &visit.bounds)) offer(&visit, &shape);
}

void lp_solid_probe(const Solid *solid, const uint32_t *nodes, size_t count, lope_gather *gather) {
    if (!solid->mesh) {
        lp_solid_gather(solid, gather, 0);
        return;
    }
    uint32_t triangles[BRANCHES * CACHED_NODES];
    lope_bounds local = to_local(solid, &gather->bounds);
    count = lp_bvh_pick(&solid->mesh->tree, nodes, count, &local, triangles);
    for (size_t i = 0; i < count; i++) {
        lope_shape shape;
        place_triangle(solid, triangles[i], &shape);
        gather->add(gather, &shape, NULL);
    }
}

typedef struct Listing {
    const Solid *solid;
    ShapeList *list;
    const lope_allocator *allocator;
    bool failed;
} Listing;

static void list_triangles(void *user, const uint32_t *triangles, size_t count) {
    Listing *listing = user;
    ShapeList *list = listing->list;
    listing->failed |= !lp_reserve(listing->allocator, list, list->count + count);
    if (listing->failed || count == 0) return;
    lope_shape *shapes = list->items + list->count;
    for (size_t i = 0; i < count; i++) place_triangle(listing->solid, triangles[i], &shapes[i]);
    list->count += count;
}

size_t lp_solid_find_nodes(const Solid *solid, const lope_bounds *bounds, uint32_t *nodes,
                           size_t capacity) {
    if (!solid->mesh) return 0;
    lope_bounds local = to_local(solid, bounds);
    return lp_bvh_find_nodes(&solid->mesh->tree, &local, nodes, capacity);
}

bool lp_solid_list(const Solid *solid, const uint32_t *nodes, size_t count,
                   const lope_bounds *bounds, ShapeList *list, const lope_allocator *allocator) {
    if (!solid_is_endless(solid) && !bounds_touch(&solid->bounds, bounds)) return true;
    if (!solid->mesh && !solid->field) {
        if (!lp_reserve(allocator, list, list->count + 1)) return false;
        return place_shape(solid, &list->items[list->count++]), true;
    }
    Listing listing = {solid, list, allocator, false};
    if (nodes && solid->mesh) {
        uint32_t triangles[BRANCHES * CACHED_NODES];
        lope_bounds local = to_local(solid, bounds);
        list_triangles(&listing, triangles,
                       lp_bvh_pick(&solid->mesh->tree, nodes, count, &local, triangles));
    } else {
        query_triangles(solid, bounds, list_triangles, &listing);
    }
    return !listing.failed;
}

static void cast_triangles(void *user, const uint32_t *triangles, size_t count) {
    const SolidVisit *visit = user;
    for (size_t i = 0; i < count; i++) {
        lope_shape shape;
        place_triangle(visit->solid, triangles[i], &shape);
        lp_shape_cast(&shape, visit->ray);
    }
    visit->local_ray->length = visit->ray->length;
}

void lp_solid_cast(const Solid *solid, Ray *ray) {
    if (!solid->mesh && !solid->field) {
        lope_shape shape;
        place_shape(solid, &shape);
        lp_shape_cast(&shape, ray);
        return;
    }
    Ray local = {.from = pose_to_local(solid->pose, ray->from),
                 .direction = lp_quat_rotate(quat_inverse(solid->pose.rotation), ray->direction),
                 .length = ray->length,
                 .ball = ray->ball};
    SolidVisit visit = {.solid = solid, .ray = ray, .local_ray = &local};
    if (solid->mesh) {
        lp_bvh_cast(&solid->mesh->tree, &local, cast_triangles, &visit);
    } else {
        lp_height_field_cast(solid->field, &local, cast_triangles, &visit);
    }
}
