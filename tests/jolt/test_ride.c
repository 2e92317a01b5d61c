/* Movers on Jolt's kinematic bodies, upright and in a world turned by an odd rotation. */
#include "situation.h"

#include "base/trig.h"

typedef struct Ride {
    Rig rig;
    lope_frame frame;
    lope_solid slab;
    lope_mover rider;
    lope_vec velocity; /* of the slab, in the frame */
    double yaw_rate, time, dt;
} Ride;

static const lope_vec ups[] = {{0, 1, 0}, {0.37, -0.58, 0.73}};

static lope_pose slab_pose(const Ride *ride) {
    lope_frame frame = ride->frame;
    lope_frame_turn(&frame, ride->yaw_rate * ride->time, NULL);
    lope_point center = vec_add_scaled((lope_point){0, -0.1, 0}, ride->velocity, ride->time);
    return (lope_pose){lope_frame_to_world(&ride->frame, center), lope_frame_quat(&frame)};
}

/* The rider stands `out` from the middle of the slab, facing away from it. */
static void board(Ride *ride, lope_vec up, const char *preset, double out) {
    assert_true(lope_frame_init(&ride->frame, &up, NULL, NULL));
    ride->rig = rig_open(vec_scale(ride->frame.up, -GRAVITY), 1);
    lope_pose pose = slab_pose(ride);
    ride->slab = ADD(&ride->rig, .form = {BOX, {8, 0.2, 8}, .at = pose.position, pose.rotation},
                     .motion = KINEMATIC);
    ride->rider = add_mover(&ride->rig, preset, vec_scale(ride->frame.forward, out), VEC_ZERO);
    rig_tick(&ride->rig, ride->dt);
}

static void tick(Ride *ride) {
    ride->time += ride->dt;
    rig_move(&ride->rig, ride->slab, slab_pose(ride), ride->dt);
    rig_tick(&ride->rig, ride->dt);
}

/* From the middle of the slab's top. */
static lope_vec feet(const Ride *ride) {
    lope_point position = lope_mover_position(ride->rig.world, ride->rider);
    return vec_add_scaled(lope_frame_to_local(&ride->frame, position), ride->velocity, -ride->time);
}

static void ride_and_jump(Ride *ride) {
    lope_world *world = ride->rig.world;
    while (ride->time < 1) {
        tick(ride);
        assert_int_equal(lope_mover_ground(world, ride->rider).id, ride->slab.id);
        assert_at_most(vec_length(feet(ride)), 1e-4);
    }
    lope_mover_jump(world, ride->rider, 1.25, false, NULL);
    double top = 0;
    while (ride->time < 2.5) {
        tick(ride);
        top = lp_max(top, feet(ride).y);
    }
    assert_near(top, 1.25, 0.01);
    assert_at_most(vec_length(feet(ride)), 0.001);
}

static void a_lift_carries_it_and_a_jump_is_as_high_above_the_lift(void **state) {
    (void)state;
    static const lope_vec velocities[] = {{0, -3, 0}, {0, 3, 0}, {7, 25, -2}, {0, -40, 0}};
    for (size_t i = 0; i < 4 * LP_COUNT(velocities); i++) {
        Ride ride = {.velocity = velocities[i / 4], .dt = i & 1 ? TICK : 2 * TICK};
        board(&ride, ups[i / 2 % 2], "biped", 0);
        ride_and_jump(&ride);
        rig_close(&ride.rig);
    }
}

static void turn_and_walk_off(Ride *ride) {
    lope_world *world = ride->rig.world;
    lope_mover_set(world, ride->rider, "air_control", 0, NULL);
    for (int i = 0; i < 120; i++) tick(ride);
    lope_frame frame = lope_mover_frame(world, ride->rider);
    assert_at_most(vec_distance(feet(ride), (lope_point){-2, 0, 0}), 1e-4);
    assert_at_most(vec_distance(frame.forward, vec_negate(ride->frame.right)), 1e-4);

    while (lope_mover_grounded(world, ride->rider) && ride->time < 5) {
        lope_mover_move(world, ride->rider, frame.forward, NULL);
        tick(ride);
        frame = lope_mover_frame(world, ride->rider);
    }
    lope_vec velocity = lope_frame_to_local(&frame, lope_mover_velocity(world, ride->rider));
    assert_false(lope_mover_grounded(world, ride->rider));
    assert_near(-velocity.x, hypot(feet(ride).x, feet(ride).z) * 45 * LP_RADIANS, 0.15);
    assert_near(-velocity.z, 6, 0.1);
}

static void a_horse_turns_with_a_platform_and_leaves_with_its_velocity(void **state) {
    (void)state;
    for (size_t i = 0; i < LP_COUNT(ups); i++) {
        Ride ride = {.yaw_rate = 45, .dt = TICK};
        board(&ride, ups[i], "quadruped", 2);
        turn_and_walk_off(&ride);
        rig_close(&ride.rig);
    }
}

/* At 4 km a float's step is 0.5 mm, so the raft does not go at quite its own velocity. */
static void a_rider_keeps_its_place_on_a_raft_far_from_the_origin(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 12; i++) {
        Rig rig = rig_open((lope_vec){0, -GRAVITY, 0}, 1);
        rig.collision_steps = 1 + i % 3;
        lope_point start = {4200, 0, -9000};
        lope_vec velocity = vec_flatten(random_vec(&seed, 2), (lope_vec){0, 1, 0});
        if (i % 2) ADD(&rig, .form = {BOX, {200, 2, 200}, .at = {start.x, -2, start.z}});
        lope_solid raft =
            ADD(&rig, .form = {BOX, {6, 1, 6}, .at = {start.x, -0.5, start.z}},
                .motion = i % 2 ? DYNAMIC : KINEMATIC, .mass = 900, .velocity = velocity);
        lope_mover rider = add_mover(&rig, "biped", start, VEC_ZERO);
        run(&rig, 1);
        lope_vec seat =
            vec_sub(lope_mover_position(rig.world, rider), rig_pose(&rig, raft).position);
        run(&rig, 20);
        lope_point place = vec_add(rig_pose(&rig, raft).position, seat);
        assert_at_most(vec_distance(lope_mover_position(rig.world, rider), place), 0.005);
        rig_close(&rig);
    }
}

static void one_that_is_put_on_a_moving_lift_stands_at_once(void **state) {
    (void)state;
    static const lope_vec velocities[] = {
        {0, -3, 0}, {0, -40, 0}, {5, -8, 1}, {0, 3, 0}, {0, 40, 0}};
    for (size_t i = 0; i < 2 * LP_COUNT(velocities); i++) {
        Rig rig = rig_open((lope_vec){0, -GRAVITY, 0}, 1);
        lope_solid lift = ADD(&rig, .form = {BOX, {6, 0.2, 6}, .at = {0, -0.1, 0}},
                              .motion = KINEMATIC, .velocity = velocities[i / 2]);
        lope_mover rider = add_mover(&rig, i % 2 ? "biped" : "quadruped", VEC_ZERO, VEC_ZERO);
        for (int tick = 1; tick <= 10; tick++) {
            rig_tick(&rig, TICK);
            assert_int_equal(lope_mover_ground(rig.world, rider).id, lift.id);
            assert_at_most(vec_distance(lope_mover_position(rig.world, rider),
                                        vec_scale(velocities[i / 2], tick * TICK)),
                           0.001);
        }
        rig_close(&rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lift_carries_it_and_a_jump_is_as_high_above_the_lift),
        cmocka_unit_test(a_horse_turns_with_a_platform_and_leaves_with_its_velocity),
        cmocka_unit_test(a_rider_keeps_its_place_on_a_raft_far_from_the_origin),
        cmocka_unit_test(one_that_is_put_on_a_moving_lift_stands_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
