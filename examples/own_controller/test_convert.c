/* convert.h against geometry. The engine's side is worked out here, and Lope's by Lope. */
#include "checks.h"
#include "convert.h"

#include <lope/lope.h>

#define RADIANS 0.017453292519943295 /* in a degree */
#define ROUNDING 1e-9

enum { TRIALS = 1000 };

#define assert_same(a, b, tolerance)                                                               \
    assert_at_most(fabs((a).x - (b).x) + fabs((a).y - (b).y) + fabs((a).z - (b).z), tolerance)

static const Vector FORWARD = {1, 0, 0}, RIGHT = {0, 1, 0}, UP = {0, 0, 1};

/* ---- The engine's maths ---- */

static Vector plus(Vector a, Vector b, double times) {
    return (Vector){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Vector unit(Vector v) {
    return plus((Vector){0, 0, 0}, v, 1 / sqrt(v.x * v.x + v.y * v.y + v.z * v.z));
}

static Quat about(Vector axis, double degrees) {
    double half = degrees * RADIANS / 2;
    return (Quat){axis.x * sin(half), axis.y * sin(half), axis.z * sin(half), cos(half)};
}

/* q v q*, which is the same sum in either hand. */
static Vector rotated(Quat q, Vector v) {
    Vector axis = {q.x, q.y, q.z}, across = cross(axis, v);
    return plus(plus(v, across, 2 * q.w), cross(axis, across), 2);
}

static lope_vec rotated_in_lope(lope_quat q, lope_vec v) {
    Vector turned = rotated((Quat){q.x, q.y, q.z, q.w}, (Vector){v.x, v.y, v.z});
    return (lope_vec){turned.x, turned.y, turned.z};
}

static Vector any_vector(uint64_t *seed) {
    double x = random_between(seed, -5000, 5000), y = random_between(seed, -5000, 5000);
    return (Vector){x, y, random_between(seed, -5000, 5000)};
}

static Quat any_rotation(uint64_t *seed) {
    Vector axis = unit(any_vector(seed));
    return about(axis, random_between(seed, -360, 360));
}

/* ---- Without a world ---- */

static void test_forward_right_and_up_keep_their_meaning(void **state) {
    (void)state;
    lope_frame frame = lope_frame_identity();
    assert_same(direction_to_lope(FORWARD), frame.forward, 0);
    assert_same(direction_to_lope(RIGHT), frame.right, 0);
    assert_same(direction_to_lope(UP), frame.up, 0);
    assert_same(vector_to_lope((Vector){0, 0, -981}), lope_world_defaults().gravity, ROUNDING);
}

static void test_all_comes_back_from_a_round_trip(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        Vector v = any_vector(&seed);
        Quat q = any_rotation(&seed), back = quat_from_lope(quat_to_lope(q));
        assert_same(direction_from_lope(direction_to_lope(v)), v, 0);
        assert_same(vector_from_lope(vector_to_lope(v)), v, ROUNDING);
        assert_same(center_from_lope(feet_to_lope(v, 88), 88), v, ROUNDING);
        assert_near(yaw_from_lope(yaw_to_lope(v.x)), v.x, 0);
        assert_same(back, q, 0);
        assert_near(back.w, q.w, 0);
    }
}

static void test_a_left_turn_is_a_left_turn(void **state) {
    (void)state;
    lope_frame frame = lope_frame_identity();
    Vector left = {0, -1, 0};
    assert_near(yaw_from_lope(lope_frame_yaw_to(&frame, direction_to_lope(left))), -90, ROUNDING);
    assert_true(lope_frame_turn(&frame, yaw_to_lope(-90), NULL));
    Character character = {.rotation = quat_from_lope(lope_frame_quat(&frame))};
    assert_same(direction_from_lope(frame.forward), left, ROUNDING);
    assert_same(rotated(character.rotation, FORWARD), left, ROUNDING);
    assert_near(character_yaw(&character), -90, ROUNDING);
}

static void test_rotating_and_converting_go_in_either_order(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        Quat q = any_rotation(&seed);
        Vector v = any_vector(&seed);
        assert_same(rotated_in_lope(quat_to_lope(q), vector_to_lope(v)),
                    vector_to_lope(rotated(q, v)), ROUNDING);
    }
}

static void test_a_bodys_own_axes_convert_as_the_worlds_do(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        Quat q = any_rotation(&seed);
        Vector local = any_vector(&seed), world = rotated(q, local);
        lope_vec up = direction_to_lope(rotated(q, UP));
        lope_vec forward = direction_to_lope(rotated(q, FORWARD));
        lope_frame frame;
        assert_true(lope_frame_init(&frame, &up, &forward, NULL));
        assert_same(vector_from_lope(lope_frame_to_world(&frame, vector_to_lope(local))), world,
                    ROUNDING);
        assert_same(rotated(quat_from_lope(lope_frame_quat(&frame)), local), world, ROUNDING);
    }
}

static void test_a_mesh_that_faces_y_walks_forward(void **state) {
    (void)state;
    assert_same(mesh_vector_to_lope((Vector){0, 100, 0}), lope_frame_identity().forward, 0);
    uint64_t seed = 6;
    for (int i = 0; i < TRIALS; i++) {
        Vector v = any_vector(&seed);
        assert_same(mesh_vector_to_lope(v), vector_to_lope(rotated(about(UP, -90), v)), ROUNDING);
    }
}

/* The manual's rule for Godot, whose imported models face +z. */
static void test_a_gltf_model_is_turned_by_half_a_turn(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < TRIALS; i++) {
        lope_vec up = vector_to_lope(any_vector(&seed)), ahead = vector_to_lope(any_vector(&seed));
        lope_frame frame;
        assert_true(lope_frame_init(&frame, &up, &ahead, NULL));
        lope_quat q = lope_frame_quat(&frame), model = {-q.z, q.w, q.x, -q.y};
        assert_same(rotated_in_lope(model, (lope_vec){0, 0, 1}), frame.forward, ROUNDING);
        assert_same(rotated_in_lope(model, (lope_vec){0, 1, 0}), frame.up, ROUNDING);
    }
}

static void test_a_spin_carries_a_point_the_same_way(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < TRIALS; i++) {
        Vector axis = unit(any_vector(&seed)), point = any_vector(&seed);
        lope_vec spin = spin_to_lope(plus((Vector){0, 0, 0}, axis, 30));
        assert_near(lope_vec_length(spin), 30, ROUNDING);
        assert_same(lope_vec_rotate(vector_to_lope(point), spin, 30),
                    vector_to_lope(rotated(about(axis, 30), point)), ROUNDING);
    }
}

static void test_a_triangle_keeps_its_normal(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < TRIALS; i++) {
        Vector from[3];
        lope_point to[3];
        for (int corner = 0; corner < 3; corner++) from[corner] = any_vector(&seed);
        triangle_to_lope(from, to);
        Vector normal = cross(plus(from[1], from[0], -1), plus(from[2], from[0], -1));
        lope_vec kept = lope_vec_cross(lope_vec_sub(to[1], to[0]), lope_vec_sub(to[2], to[0]));
        assert_same(lope_vec_unit(kept), direction_to_lope(unit(normal)), ROUNDING);
    }
}

/* ---- In a world ---- */

static Vector hit_from(const lope_world *world, Vector from, Vector to) {
    lope_hit hit;
    assert_true(lope_world_raycast(world, vector_to_lope(from), vector_to_lope(to), &hit, NULL));
    return vector_from_lope(hit.position);
}

static void test_a_box_has_its_faces_where_the_engine_has_them(void **state) {
    (void)state;
    lope_world *world = lope_world_create(NULL, NULL);
    Vector center = {100, 200, 300}, size = {20, 40, 60};
    assert_true(
        lope_world_add_box(world, vector_to_lope(center), size_to_lope(size), NULL, NULL).id);
    assert_near(hit_from(world, plus(center, FORWARD, 500), center).x, 110, ROUNDING);
    assert_near(hit_from(world, plus(center, RIGHT, 500), center).y, 220, ROUNDING);
    assert_near(hit_from(world, plus(center, UP, 500), center).z, 330, ROUNDING);
    lope_world_destroy(world);
}

static void test_a_capsule_on_the_floor_stands_there_and_walks_600_cm_a_second(void **state) {
    (void)state;
    lope_world *world = lope_world_create(NULL, NULL);
    lope_world_add_plane(world, vector_to_lope((Vector){0, 0, 500}), direction_to_lope(UP), NULL);
    lope_mover_def def = lope_mover_defaults();
    def.position = feet_to_lope((Vector){0, 0, 590}, 90);
    lope_mover mover = lope_world_add_mover(world, &def, NULL);
    for (int tick = 0; tick < 60; tick++) {
        assert_true(lope_mover_move(world, mover, direction_to_lope(RIGHT), NULL));
        assert_true(lope_world_step(world, 1.0 / 60, NULL));
        assert_true(lope_mover_grounded(world, mover));
        assert_near(center_from_lope(lope_mover_position(world, mover), 90).z, 590, 1);
    }
    assert_same(vector_from_lope(lope_mover_velocity(world, mover)), ((Vector){0, 600, 0}), 1e-6);
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_forward_right_and_up_keep_their_meaning),
        cmocka_unit_test(test_all_comes_back_from_a_round_trip),
        cmocka_unit_test(test_a_left_turn_is_a_left_turn),
        cmocka_unit_test(test_rotating_and_converting_go_in_either_order),
        cmocka_unit_test(test_a_bodys_own_axes_convert_as_the_worlds_do),
        cmocka_unit_test(test_a_mesh_that_faces_y_walks_forward),
        cmocka_unit_test(test_a_gltf_model_is_turned_by_half_a_turn),
        cmocka_unit_test(test_a_spin_carries_a_point_the_same_way),
        cmocka_unit_test(test_a_triangle_keeps_its_normal),
        cmocka_unit_test(test_a_box_has_its_faces_where_the_engine_has_them),
        cmocka_unit_test(test_a_capsule_on_the_floor_stands_there_and_walks_600_cm_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
