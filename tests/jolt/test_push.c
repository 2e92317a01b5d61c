/* What movers do to Jolt's dynamic bodies. The answers are Newton's. */
#include "situation.h"

/* The quadruped preset's. */
#define HORSE 400.0 /* kg */
#define LEGS 12.0   /* m/s^2 */
#define GALLOP 6.0  /* m/s */

static const lope_vec ahead = {0, 0, -1};

static lope_solid add_crate(const Rig *rig, double mass, double friction, double z) {
    return ADD(rig, .form = {BOX, {3, 1.6, 3}, .at = {0, 0.8, z - 1.5}}, .motion = DYNAMIC,
               .mass = mass, .friction = friction, .asleep = true);
}

static void drive(const Rig *rig, lope_mover mover, double seconds) {
    for (long tick = lround(seconds / TICK); tick > 0; tick--) {
        lope_mover_move(rig->world, mover, ahead, NULL);
        rig_tick(rig, TICK);
    }
}

/* Both go on at M v / (M + m), within what the legs and the allowance for friction add. */
static void a_shove_is_a_collision_with_no_bounce(void **state) {
    const Rig *rig = *state;
    add_floor(rig, 0);
    static const double masses[] = {2, 50, 400, 4000};
    for (size_t i = 0; i < LP_COUNT(masses); i++) {
        lope_solid crate = add_crate(rig, masses[i], 0, -1.55);
        lope_mover horse = add_mover(rig, "quadruped", VEC_ZERO, vec_scale(ahead, GALLOP));
        drive(rig, horse, 7 * TICK); /* they meet in the fifth */
        double common = HORSE * GALLOP / (HORSE + masses[i]);
        double slack = (2 * LEGS + GRAVITY) * TICK;
        assert_near(-rig_velocity(rig, crate).z, common, slack);
        assert_near(lope_mover_speed(rig->world, horse), common, slack);
        rig_remove(rig, crate);
        lope_mover_remove(rig->world, horse, NULL);
    }
}

/* Its legs give 4,800 N, which at a friction of 0.5 moves up to 960 kg. What is left speeds up
 * the crate and the horse together. */
static void legs_move_a_crate_if_they_beat_its_friction(void **state) {
    const Rig *rig = *state;
    add_floor(rig, 0.5);
    static const double masses[] = {50, 300, 600, 850, 1100};
    for (size_t i = 0; i < LP_COUNT(masses); i++) {
        lope_solid crate = add_crate(rig, masses[i], 0.5, -1.11);
        lope_mover horse = add_mover(rig, "quadruped", VEC_ZERO, VEC_ZERO);
        lope_mover_set(rig->world, horse, "max_speed", 20, NULL); /* it never gets there */
        drive(rig, horse, 0.25);
        double before = rig_velocity(rig, crate).z;
        drive(rig, horse, 1);
        double gain = before - rig_velocity(rig, crate).z;
        double force = lp_max(0, HORSE * LEGS - 0.5 * masses[i] * GRAVITY);
        assert_near(gain, force / (masses[i] + HORSE), 0.01);
        rig_remove(rig, crate);
        lope_mover_remove(rig->world, horse, NULL);
    }
}

static void a_shove_off_the_middle_turns_a_door(void **state) {
    const Rig *rig = *state;
    add_floor(rig, 0);
    lope_solid door = ADD(rig, .form = {BOX, {4, 2, 0.1}, .at = {-1.5, 1.1, -0.85}},
                          .motion = DYNAMIC, .mass = 3000, .hinge = {0, 1, 0});
    lope_mover person = add_mover(rig, "biped", VEC_ZERO, vec_scale(ahead, 6));
    drive(rig, person, 5 * TICK);
    double inertia = 3000 * 4 * 4 / 12.0 + 70 * 1.5 * 1.5;
    assert_near(rig_spin(rig, door).y, 70 * 6 * 1.5 / inertia, 0.01);
}

static lope_solid add_see_saw(const Rig *rig, double mass) {
    return ADD(rig, .form = {BOX, .size = {2, 0.1, 8}}, .motion = DYNAMIC, .mass = mass,
               .friction = 1, .hinge = {1, 0, 0}, .asleep = true);
}

static void weight_turns_a_see_saw_by_its_moment(void **state) {
    const Rig *rig = *state;
    lope_solid plank = add_see_saw(rig, 3000);
    add_mover(rig, "biped", (lope_point){0, 0.05, 2}, VEC_ZERO);
    run(rig, 1);
    double spin = 70 * GRAVITY * 2 / (3000 * 8 * 8 / 12.0);
    assert_near(rig_spin(rig, plank).x, spin, 0.02 * spin);
}

/* A load of 200 kg at 3 m balances the horse at 1.5 m. A stop holds up the load's end. */
static void a_horse_lifts_a_load_by_the_law_of_the_lever(void **state) {
    (void)state;
    for (int beyond = 0; beyond <= 1; beyond++) {
        Rig rig = rig_open((lope_vec){0, -GRAVITY, 0}, 1);
        lope_solid plank = add_see_saw(&rig, 100);
        ADD(&rig, .form = {BOX, {2, 1, 0.5}, .at = {0, -0.55, -3}});
        ADD(&rig, .form = {BOX, {1, 0.5, 1}, .at = {0, 0.3, -3}}, .motion = DYNAMIC, .mass = 200,
            .friction = 1);
        add_mover(&rig, "quadruped", (lope_point){0, 0.05, beyond ? 1.6 : 1.4}, VEC_ZERO);
        run(&rig, 1.5);
        double tilt = 2 * asin(rig_pose(&rig, plank).rotation.x);
        rig_close(&rig);
        assert_true(beyond ? tilt > 0.05 : fabs(tilt) < 0.01);
    }
}

/* With its whole weight in each tick, the raft would gain 13 times a fall's speed. */
static void what_gives_way_is_not_driven_faster_than_a_fall(void **state) {
    const Rig *rig = *state;
    lope_solid raft = ADD(rig, .form = {BOX, .size = {4, 0.1, 4}}, .motion = DYNAMIC, .mass = 30,
                          .weightless = true);
    add_mover(rig, "quadruped", (lope_point){0, 0.05, 0}, VEC_ZERO);
    run(rig, 2 * TICK);
    double before = rig_velocity(rig, raft).y;
    run(rig, 0.5);
    assert_near(before - rig_velocity(rig, raft).y, GRAVITY * 0.5, 0.1 * GRAVITY * 0.5);
}

/* The raft has no weight, so that of the two people speeds up all three. */
static void a_raft_bears_a_mover_that_stands_on_another(void **state) {
    const Rig *rig = *state;
    lope_solid raft = ADD(rig, .form = {BOX, .size = {4, 0.1, 4}}, .motion = DYNAMIC, .mass = 5000,
                          .weightless = true);
    add_mover(rig, "biped", (lope_point){0, 0.05, 0}, VEC_ZERO);
    add_mover(rig, "biped", (lope_point){0, 1.86, 0}, VEC_ZERO);
    run(rig, 0.25);
    double before = rig_velocity(rig, raft).y;
    run(rig, 1);
    assert_near(before - rig_velocity(rig, raft).y, GRAVITY * 140 / (5000 + 140), 0.02);
}

static void a_horse_stands_still_on_a_light_board(void **state) {
    const Rig *rig = *state;
    add_floor(rig, 0.5);
    lope_solid board = ADD(rig, .form = {BOX, {2, 0.2, 4}, .at = {0, 0.1, 0}}, .motion = DYNAMIC,
                           .mass = 5, .friction = 0.5);
    lope_point start = {0.4, 0.2, 0.6};
    lope_mover horse = add_mover(rig, "quadruped", start, VEC_ZERO);
    run(rig, 5);
    assert_int_equal(lope_mover_ground(rig->world, horse).id, board.id);
    assert_at_most(vec_distance(lope_mover_position(rig->world, horse), start), 0.02);
}

static void a_push_on_a_body_or_by_a_mover_that_is_gone_is_passed_over(void **state) {
    const Rig *rig = *state;
    for (int body_goes = 0; body_goes <= 1; body_goes++) {
        lope_solid plank = add_see_saw(rig, 100);
        lope_mover mover = add_mover(rig, "biped", (lope_point){0, 0.05, 2}, VEC_ZERO);
        assert_true(lope_world_step(rig->world, TICK, NULL));
        assert_int_equal(lope_world_event(rig->world, 0)->kind, LOPE_EVENT_PUSH);
        if (body_goes) rig_remove(rig, plank);
        if (!body_goes) lope_mover_remove(rig->world, mover, NULL);
        assert_true(lope_jolt_push(rig->jolt, rig->world, NULL));
        assert_true(vec_is_zero(rig_spin(rig, plank)));
        if (!body_goes) rig_teleport(rig, plank, (lope_point){50, 0, 0});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_shove_is_a_collision_with_no_bounce),
        rig_test(legs_move_a_crate_if_they_beat_its_friction),
        rig_test(a_shove_off_the_middle_turns_a_door),
        rig_test(weight_turns_a_see_saw_by_its_moment),
        cmocka_unit_test(a_horse_lifts_a_load_by_the_law_of_the_lever),
        rig_test(what_gives_way_is_not_driven_faster_than_a_fall),
        rig_test(a_raft_bears_a_mover_that_stands_on_another),
        rig_test(a_horse_stands_still_on_a_light_board),
        rig_test(a_push_on_a_body_or_by_a_mover_that_is_gone_is_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
