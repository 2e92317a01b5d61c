/* Convex hulls, against boxes and against their own triangles; and a host that hands them over. */
#include "checks.h"

#include "collide/convex/convex.h"
#include "collide/shape.h"

#include <lope/lope.h>

static lope_vec random_vec(uint64_t *seed, double half) {
    lope_vec v;
    v.x = random_between(seed, -half, half), v.y = random_between(seed, -half, half);
    v.z = random_between(seed, -half, half);
    return v;
}

static lope_frame random_frame(uint64_t *seed) {
    lope_vec up = random_vec(seed, 1), forward = random_vec(seed, 1);
    lope_frame frame;
    assert_true(lope_frame_init(&frame, &up, &forward, NULL));
    return frame;
}

static Hull random_body(uint64_t *seed, double within) {
    lope_frame frame = random_below(seed, 2) ? random_frame(seed) : lope_frame_identity();
    Hull body = {random_vec(seed, within), frame.right, frame.up, frame.forward, .radius = 0.3};
    body.half_height = random_below(seed, 3) * 0.4;
    body.half_length = random_below(seed, 2) * 0.7;
    return body;
}

static lope_shape placed(const lope_hull *hull, lope_point position, lope_quat rotation) {
    assert_non_null(hull);
    return (lope_shape){{1}, .kind = LOPE_SHAPE_HULL, .hull = {hull, position, rotation}};
}

/* With repeated corners, and points on its faces and edges and inside it. */
static lope_hull *hull_of_box(lope_vec half, const lope_allocator *allocator) {
    lope_point points[54];
    for (int i = 0; i < 54; i++)
        points[i] =
            (lope_point){half.x * (i % 3 - 1), half.y * (i / 3 % 3 - 1), half.z * (i / 9 % 3 - 1)};
    return lope_hull_create(points, LP_COUNT(points), allocator, NULL);
}

static void assert_same_casts(const lope_shape *one, const lope_shape *other, Ray ray,
                              double radius) {
    Ball balls[2] = {{radius, ray.length, .rank = 0}, {radius, ray.length, .rank = 0}};
    Ray rays[2] = {ray, ray};
    if (radius > 0) rays[0].ball = &balls[0], rays[1].ball = &balls[1];
    lp_shape_cast(one, &rays[0]), lp_shape_cast(other, &rays[1]);
    assert_int_equal(rays[0].solid.id, rays[1].solid.id);
    assert_near(rays[0].length, rays[1].length, 1e-7);
    assert_near(balls[0].rank, balls[1].rank, 1e-4);
    assert_at_most(vec_distance(rays[0].normal, rays[1].normal), 1e-5);
}

static void the_hull_of_a_box_is_that_box(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int shape = 0; shape < 40; shape++) {
        lope_vec half =
            vec_add(vec_abs(random_vec(&seed, shape % 4 ? 1.5 : 40)), (lope_vec){0.05, 0.05, 0.05});
        lope_frame frame = shape % 2 ? random_frame(&seed) : lope_frame_identity();
        lope_hull *hull = hull_of_box(half, NULL);
        lope_shape own = placed(hull, random_vec(&seed, 0.5), lope_frame_quat(&frame));
        lope_shape box = {
            {1}, .kind = LOPE_SHAPE_BOX, .box = {own.hull.position, half, own.hull.rotation, 0}};
        for (int i = 0; i < 200; i++) {
            Hull body = random_body(&seed, 1.3 * vec_length(half));
            Contact ours = lp_contact(&body, &own), its = lp_contact(&body, &box);
            assert_near(hull_gap(&body, &ours), hull_gap(&body, &its), 2e-4);
            assert_near(lp_shape_height_over(&own, ours.point, ours.normal), 0, 1e-9);
            if (vec_distance(ours.normal, its.normal) < 1e-6 && its.on_face)
                assert_true(ours.on_face);
            Ray ray = {body.center, vec_unit(vec_sub(random_vec(&seed, 2), body.center)),
                       .length = 99};
            assert_same_casts(&own, &box, ray, i % 2 * 0.4);
        }
        lope_hull_release(hull);
    }
}

/* A cloud, a shell, a cylinder with flat ends, a flat sheet and a needle, as floats at an odd
 * angle. */
static size_t make_points(uint64_t *seed, int kind, lope_point *points) {
    lope_frame frame = random_frame(seed);
    size_t count = 3 + (size_t)random_below(seed, 120);
    for (size_t i = 0; i < count; i++) {
        lope_vec v = random_vec(seed, 1);
        if (kind == 1) v = vec_unit(v);
        if (kind == 2) v = (lope_vec){cos((double)i), i % 2 ? 0.5 : -0.5, sin((double)i)};
        if (kind == 3) v.y = 0.25;
        if (kind == 4) v = (lope_vec){2 * v.x, 1e-3 * v.y, 1e-2 * v.z};
        v = lope_frame_to_world(&frame, v);
        points[i] = (lope_point){(float)v.x, (float)v.y, (float)v.z};
    }
    return count;
}

static double gap_to_triangles(const Hull *body, const lope_shape *shape) {
    double least = INFINITY;
    for (size_t i = 0; i < shape->hull.hull->face_count; i++) {
        lope_shape triangle = lp_convex_triangle(shape, i);
        Contact contact = lp_contact(body, &triangle);
        least = fmin(least, hull_gap(body, &contact));
    }
    return least;
}

static void any_hull_holds_its_points_and_is_as_near_as_its_nearest_face(void **state) {
    (void)state;
    uint64_t seed = 2;
    int outside = 0;
    for (int shape = 0; shape < 100; shape++) {
        lope_point points[128];
        size_t count = make_points(&seed, shape % 5, points);
        lope_hull *hull = lope_hull_create(points, count, NULL, NULL);
        lope_shape own = placed(hull, VEC_ZERO, QUAT_IDENTITY);
        for (size_t i = 0; i < count; i++)
            assert_at_most(lp_convex_way_out(&own.hull, points[i], &(lope_vec){0}), 1e-5);
        for (int i = 0; i < 30; i++) {
            Hull body = random_body(&seed, 2.5);
            Contact contact = lp_contact(&body, &own);
            double gap = hull_gap(&body, &contact);
            assert_near(lp_shape_height_over(&own, contact.point, contact.normal), 0, 1e-9);
            if (gap < 1e-3 - body.radius) continue;
            assert_near(gap, gap_to_triangles(&body, &own), 2e-4);
            outside++;
        }
        lope_hull_release(hull);
    }
    assert_in_range(outside, 2000, 2990);
}

static void the_most_points_make_a_closed_ball(void **state) {
    (void)state;
    static lope_point points[LOPE_MAX_HULL_POINTS];
    uint64_t seed = 3;
    for (size_t i = 0; i < LP_COUNT(points); i++) points[i] = vec_unit(random_vec(&seed, 1));
    lope_hull *hull = lope_hull_create(points, LP_COUNT(points), NULL, NULL);
    double volume = 0;
    for (size_t i = 0; i < hull->face_count; i++) {
        const uint16_t *at = hull->faces[i].corners;
        volume += vec_dot(hull->vertices[at[0]],
                          vec_cross(hull->vertices[at[1]], hull->vertices[at[2]])) /
                  6;
    }
    assert_int_equal(hull->face_count, 2 * hull->vertex_count - 4); /* Euler */
    assert_near(volume, 4 * acos(-1) / 3 - 0.015, 0.015);
    lope_hull_release(hull);
}

static void bad_points_and_no_memory_are_refused(void **state) {
    (void)state;
    lope_point line[] = {{0, 0, 0}, {1, 2, 3}, {2, 4, 6}, {1, 2, 3}};
    lope_error error;
    assert_null(lope_hull_create(line, 4, NULL, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "one line");
    assert_null(lope_hull_create(line, LOPE_MAX_HULL_POINTS + 1, NULL, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "from 3 to 4096 points");
    line[3].x = NAN;
    assert_null(lope_hull_create(line, 4, NULL, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "a point of the hull");
    lope_hull *hull = NULL;
    for (size_t grants = 0; !hull; grants++) {
        Budget budget = {grants, 0};
        lope_allocator allocator = budget_allocator(&budget);
        hull = hull_of_box((lope_vec){1, 1, 1}, &allocator);
        lope_hull_release(hull);
        assert_int_equal(budget.bytes, 0);
    }
}

/* ---- In a host ---- */

static void gather_rock(void *user, lope_gather *gather) {
    lope_hull *const *rock = user;
    lope_shape floor = {
        {2}, .kind = LOPE_SHAPE_BOX, .box = {{0, -1, 0}, {9, 1, 9}, QUAT_IDENTITY, 0}};
    gather->add(gather, &floor, NULL);
    lope_shape shape = {{1}, .kind = LOPE_SHAPE_HULL, .hull = {*rock, {0, 2, 0}, QUAT_IDENTITY}};
    if (*rock) gather->add(gather, &shape, NULL);
}

static void a_hosts_hull_is_solid_and_may_be_released_while_it_is_cached(void **state) {
    (void)state;
    Budget budget = {SIZE_MAX, 0};
    lope_allocator allocator = budget_allocator(&budget);
    lope_hull *rock = hull_of_box((lope_vec){2, 2, 2}, &allocator);
    lope_world_def def = lope_world_defaults();
    def.gather = gather_rock, def.gather_user = (void *)&rock;
    lope_world *world = lope_world_create(&def, NULL);
    lope_mover_def inside = lope_mover_defaults();
    inside.position = (lope_point){1, 0, 0};
    lope_mover mover = lope_world_add_mover(world, &inside, NULL);
    assert_true(lope_world_advance(world, 3, NULL));
    assert_near(lope_mover_position(world, mover).x, 2.35, 0.02);

    lope_hull_release(rock), rock = NULL;
    assert_true(budget.bytes > 0);
    lope_world_solids_changed(world);
    lope_mover_move(world, mover, (lope_vec){-1, 0, 0}, NULL);
    assert_true(lope_world_advance(world, 1, NULL));
    assert_at_most(lope_mover_position(world, mover).x, 0);
    assert_int_equal(budget.bytes, 0);
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hull_of_a_box_is_that_box),
        cmocka_unit_test(any_hull_holds_its_points_and_is_as_near_as_its_nearest_face),
        cmocka_unit_test(the_most_points_make_a_closed_ball),
        cmocka_unit_test(bad_points_and_no_memory_are_refused),
        cmocka_unit_test(a_hosts_hull_is_solid_and_may_be_released_while_it_is_cached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
