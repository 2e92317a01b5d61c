/* Contacts, rays and the tree, against brute force on seeded random shapes. */
#include "checks.h"

#include "base/memory.h"
#include "collide/contact.h"
#include "collide/shape.h"

#include <lope/lope.h>

static lope_vec random_vec(uint64_t *seed, double size) {
    double x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return (lope_vec){x, y, random_between(seed, -size, size)};
}

/* Every other frame is upright, since ties between parallel features are the hard cases. */
static lope_frame random_frame(uint64_t *seed) {
    lope_frame frame = lope_frame_identity();
    lope_vec up = random_vec(seed, 1), forward = random_vec(seed, 1);
    if (random_below(seed, 2)) assert_true(lope_frame_init(&frame, &up, &forward, NULL));
    return frame;
}

static lope_shape random_shape(uint64_t *seed, lope_point near, double size) {
    lope_shape shape = {.solid = {1}, .kind = (lope_shape_kind)random_below(seed, 3)};
    lope_point center = vec_add(near, random_vec(seed, 2));
    if (shape.kind == LOPE_SHAPE_TRIANGLE) {
        for (int i = 0; i < 3; i++) shape.triangle[i] = vec_add(center, random_vec(seed, size));
        if (random_below(seed, 3) == 0)
            shape.triangle[1].y = shape.triangle[2].y = shape.triangle[0].y;
        if (random_below(seed, 20) == 0)
            shape.triangle[2] = vec_lerp(shape.triangle[0], shape.triangle[1], 0.5);
    } else if (shape.kind == LOPE_SHAPE_BOX) {
        lope_frame frame = random_frame(seed);
        shape.box =
            (lope_shape_box){center, vec_abs(random_vec(seed, 1)), lope_frame_quat(&frame), 0};
        shape.box.half_size.x *= size;
        shape.box.radius = random_below(seed, 2) * 0.2;
    } else {
        lope_vec half = vec_scale(random_vec(seed, size), random_below(seed, 2));
        shape.capsule = (lope_shape_capsule){vec_sub(center, half), vec_add(center, half), 0.3};
    }
    return shape;
}

static double segment_distance(lope_point p, lope_point a, lope_point b) {
    lope_vec ab = vec_sub(b, a);
    double t = vec_is_zero(ab) ? 0 : lp_clamp(vec_dot(vec_sub(p, a), ab) / vec_dot(ab, ab), 0, 1);
    return vec_distance(p, vec_lerp(a, b, t));
}

static double triangle_distance(lope_point p, const lope_point *t) {
    lope_vec cross = vec_cross(vec_sub(t[1], t[0]), vec_sub(t[2], t[0]));
    double least = INFINITY;
    bool over = vec_length(cross) > 1e-6;
    for (int i = 0; i < 3; i++) {
        lope_point a = t[i], b = t[(i + 1) % 3];
        least = lp_min(least, segment_distance(p, a, b));
        over = over && vec_dot(vec_cross(vec_sub(b, a), vec_sub(p, a)), cross) >= 0;
    }
    return over ? fabs(vec_dot(vec_sub(p, t[0]), vec_unit(cross))) : least;
}

static double point_distance(lope_point p, const lope_shape *shape) {
    if (shape->kind == LOPE_SHAPE_TRIANGLE) return triangle_distance(p, shape->triangle);
    if (shape->kind == LOPE_SHAPE_CAPSULE) {
        return segment_distance(p, shape->capsule.from, shape->capsule.to) - shape->capsule.radius;
    }
    lope_vec local =
        lp_quat_rotate(quat_inverse(shape->box.rotation), vec_sub(p, shape->box.center));
    return vec_length(vec_max(vec_sub(vec_abs(local), shape->box.half_size), VEC_ZERO)) -
           shape->box.radius;
}

/* Distance to a convex shape is convex, so a search by thirds finds its least along a line. */
static double least_along(const lope_shape *shape, lope_point middle, lope_vec half) {
    double low = -1, high = 1;
    for (int i = 0; i < 40; i++) {
        double a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
        bool first = point_distance(vec_add_scaled(middle, half, a), shape) <
                     point_distance(vec_add_scaled(middle, half, b), shape);
        *(first ? &high : &low) = first ? b : a;
    }
    return point_distance(vec_add_scaled(middle, half, low), shape);
}

static double core_distance(const Hull *hull, const lope_shape *shape) {
    lope_vec up = vec_scale(hull->up, hull->half_height),
             ahead = vec_scale(hull->forward, hull->half_length);
    double low = -1, high = 1;
    for (int i = 0; i < 40 && hull->half_length > 0; i++) {
        double a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
        bool first = least_along(shape, vec_add_scaled(hull->center, ahead, a), up) <
                     least_along(shape, vec_add_scaled(hull->center, ahead, b), up);
        *(first ? &high : &low) = first ? b : a;
    }
    return least_along(shape, vec_add_scaled(hull->center, ahead, low), up);
}

static void the_gap_is_the_true_distance(void **state) {
    (void)state;
    uint64_t seed = 1;
    int apart = 0, overlapping = 0;
    for (int i = 0; i < 4000; i++) {
        lope_frame frame = random_frame(&seed);
        Hull hull = {random_vec(&seed, i % 2 ? 1e5 : 1),
                     frame.right,
                     frame.up,
                     frame.forward,
                     0.5,
                     i % 3 ? 0.7 : 0,
                     0.4};
        lope_shape shape = random_shape(&seed, hull.center, i % 5 ? 1.5 : 900);
        Contact contact = lp_contact(&hull, &shape);
        double distance = core_distance(&hull, &shape), gap = hull_gap(&hull, &contact);
        assert_near(vec_length(contact.normal), 1, 1e-9);
        if (distance > 0.02) {
            assert_near(gap, distance - hull.radius, 5e-5);
            assert_near(point_distance(contact.point, &shape), 0, 1e-6);
            apart++;
        } else {
            assert_at_most(gap, 0.021 - hull.radius);
            overlapping++;
        }
    }
    assert_true(apart > 2000 && overlapping > 200);
}

static void a_ray_stops_where_the_distance_is_first_zero(void **state) {
    (void)state;
    uint64_t seed = 2;
    int hits = 0;
    for (int i = 0; i < 4000; i++) {
        lope_point from = random_vec(&seed, 4);
        lope_shape shape = random_shape(&seed, VEC_ZERO, 2);
        Ray ray = {
            .from = from, .direction = vec_unit(vec_sub(random_vec(&seed, 1), from)), .length = 8};
        if (point_distance(from, &shape) <= 0) continue;
        lp_shape_cast(&shape, &ray);
        lope_vec half = vec_scale(ray.direction, (ray.length - 1e-3) / 2);
        assert_true(least_along(&shape, vec_add(from, half), half) >
                    (shape.kind == LOPE_SHAPE_TRIANGLE ? 1e-6 : 0));
        if (!ray.solid.id) continue;
        lope_point hit = vec_add_scaled(from, ray.direction, ray.length);
        assert_near(point_distance(hit, &shape), 0, 1e-9);
        assert_near(point_distance(vec_add_scaled(hit, ray.normal, 0.1), &shape), 0.1, 1e-6);
        assert_at_most(vec_dot(ray.normal, ray.direction), 0);
        hits++;
    }
    assert_true(hits > 400);
}

enum { TRIANGLES = 3000 };

static void count_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)shape, (void)motion;
    ++*(int *)gather->user;
}

static void check_against_every_triangle(const lope_world *world, const lope_shape *all,
                                         lope_point from, lope_point to) {
    Ray ray = {
        .from = from, .direction = vec_unit(vec_sub(to, from)), .length = vec_distance(from, to)};
    int surely = 0, perhaps = 0, found = 0;
    lope_gather gather = {sizeof gather, bounds_between(from, to), true,
                          true,          .add = count_shape,       .user = &found};
    for (int i = 0; i < TRIANGLES; i++) {
        lp_shape_cast(&all[i], &ray);
        perhaps += lp_shape_touches(&all[i], &gather.bounds);
        surely +=
            bounds_hold(&gather.bounds, &(lope_bounds){all[i].triangle[1], all[i].triangle[1]});
    }
    lope_hit hit;
    assert_true(lope_world_gather(world, &gather, NULL) &&
                lope_world_raycast(world, from, to, &hit, NULL));
    assert_in_range(found, surely, perhaps); /* one that only comes near may be left out */
    assert_near(hit.distance, ray.solid.id ? ray.length : 0, 1e-6);
}

/* As one turned mesh, and as many small ones. */
static void the_trees_miss_nothing(void **state) {
    (void)state;
    static lope_point vertices[3 * TRIANGLES];
    static uint32_t indices[3 * TRIANGLES];
    static lope_shape all[TRIANGLES];
    uint64_t seed = 3;
    for (size_t size = TRIANGLES; size >= 3; size /= 1000) {
        lope_world *world = lope_world_create(NULL, NULL);
        lope_mesh_def def = lope_mesh_defaults();
        assert_true(lope_frame_init(&def.frame, &(lope_vec){1, 2, 3}, NULL, NULL));
        def.position = (lope_point){9e4, -3e4, 100};
        for (size_t i = 0; i < LP_COUNT(indices); i++) {
            vertices[i] =
                i % 3 ? vec_add(vertices[i - 1], random_vec(&seed, 2)) : random_vec(&seed, 20);
            indices[i] = (uint32_t)i;
            all[i / 3].solid.id = 1;
            all[i / 3].triangle[i % 3] =
                vec_add(def.position, lope_frame_to_world(&def.frame, vertices[i]));
        }
        def.indices = indices, def.triangle_count = size, def.vertex_count = 3 * size;
        for (def.vertices = vertices; def.vertices < vertices + LP_COUNT(vertices);
             def.vertices += 3 * size) {
            assert_true(lope_world_add_mesh(world, &def, NULL).id);
            assert_true(lope_solid_remove(world, lope_world_add_mesh(world, &def, NULL), NULL));
        }
        for (int i = 0; i < 200; i++) {
            lope_point from = vec_add(def.position, random_vec(&seed, 20));
            check_against_every_triangle(world, all, from, vec_add(from, random_vec(&seed, 15)));
        }
        lope_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gap_is_the_true_distance),
        cmocka_unit_test(a_ray_stops_where_the_distance_is_first_zero),
        cmocka_unit_test(the_trees_miss_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
