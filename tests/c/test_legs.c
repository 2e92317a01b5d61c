/* Legs through the C API: on a host's own moving ground, and between ticks. */
#include "journey.h"

#include "base/vec.h"

#define DECK_SPIN 40.0 /* degrees/s */

typedef struct Deck {
    lope_motion motion;
    lope_quat rotation;
} Deck;

static void gather(void *user, lope_gather *request) {
    const Deck *deck = user;
    lope_shape shape = {.solid = {7}, .kind = LOPE_SHAPE_BOX};
    shape.box = (lope_shape_box){deck->motion.center, {40, 0.5, 40}, deck->rotation, 0};
    request->add(request, &shape, &deck->motion);
}

static lope_mover add_horse(lope_world *world) {
    lope_tuning *tuning = lope_tuning_create("horse", NULL, NULL);
    lope_mover_def def = lope_mover_defaults();
    def.tuning = tuning;
    lope_mover horse = lope_world_add_mover(world, &def, NULL);
    lope_tuning_destroy(tuning);
    return horse;
}

static void test_a_planted_foot_rides_on_a_host_s_deck(void **state) {
    (void)state;
    Deck deck = {{sizeof(lope_motion), .center = {0, -0.5, 0}, .velocity = {2, 0.3, 0},
                  .spin = {0, DECK_SPIN, 0}},
                 QUAT_IDENTITY};
    lope_world_def def = lope_world_defaults();
    def.gather = gather;
    def.gather_user = &deck;
    lope_world *world = lope_world_create(&def, NULL);
    lope_mover horse = add_horse(world);
    lope_point planted_at[4] = {0};
    size_t footfalls = 0, held = 0;
    for (int tick = 1; tick <= 600; tick++) {
        deck.motion.center = vec_add_scaled(deck.motion.center, deck.motion.velocity, 1.0 / 60);
        deck.rotation = lp_quat_turned(QUAT_IDENTITY, (lope_vec){0, DECK_SPIN * tick / 60, 0});
        lope_mover_move(world, horse, vec_scale(lope_mover_frame(world, horse).forward, 0.2), NULL);
        assert_true(lope_world_step(world, 1.0 / 60, NULL));
        lope_pose pose = {deck.motion.center, deck.rotation};
        const lope_event *event;
        for (size_t i = 0; (event = lope_world_event(world, i)); i++) {
            if (event->kind != LOPE_EVENT_FOOTFALL) continue;
            assert_int_equal(event->solid.id, 7);
            planted_at[event->foot] = pose_to_local(pose, event->position);
            footfalls++;
        }
        for (size_t i = 0; tick > 120 && i < 4; i++) {
            lope_leg leg;
            assert_true(lope_mover_leg(world, horse, i, &leg, NULL));
            if (!leg.planted) continue;
            assert_true(vec_distance(pose_to_local(pose, leg.sole), planted_at[i]) < 1e-3);
            assert_true(fabs(planted_at[i].y - 0.5) < 1e-3);
            held++;
        }
    }
    assert_in_range(footfalls, 30, 50);
    assert_in_range(held, 700, 1200);
    lope_world_destroy(world);
}

/* At 20 ticks and 100 frames a second, a hip that kept to the ticks would stand still in four
 * frames of five. */
static void test_drawn_legs_move_in_every_frame(void **state) {
    (void)state;
    lope_world_def def = lope_world_defaults();
    def.tick_rate = 20;
    lope_world *world = lope_world_create(&def, NULL);
    lope_world_add_plane(world, VEC_ZERO, (lope_vec){0, 1, 0}, NULL);
    lope_mover horse = add_horse(world);
    lope_leg leg, before = {0};
    for (int frame = 0; frame < 600; frame++, before = leg) {
        lope_mover_move(world, horse, (lope_vec){0, 0, -2.0 / 11}, NULL);
        assert_true(lope_world_advance(world, 0.01, NULL));
        assert_true(lope_mover_drawn_leg(world, horse, 0, &leg, NULL));
        if (frame < 400) continue;
        assert_true(fabs(before.hip.z - leg.hip.z - 0.02) < 0.002);
        assert_true(!leg.planted || leg.sole.y < 0.02);
    }
    lope_error error;
    assert_false(lope_mover_leg(world, horse, 4, &leg, &error));
    assert_string_equal(error.message, "index is 4, but the mover has 4 legs");
    lope_world_destroy(world);
}

static void test_a_host_that_steps_draws_between_ticks(void **state) {
    (void)state;
    lope_world *world = lope_world_create(NULL, NULL);
    lope_world_add_plane(world, VEC_ZERO, (lope_vec){0, 1, 0}, NULL);
    lope_mover horse = add_horse(world);
    for (int tick = 0; tick < 80; tick++) {
        lope_mover_move(world, horse, (lope_vec){0, 0, -2.0 / 11}, NULL);
        assert_true(lope_world_step(world, 0.05, NULL));
    }
    lope_leg last, drawn;
    uint64_t before, after;
    assert_true(lope_mover_leg(world, horse, 0, &last, NULL));
    assert_true(lope_world_hash(world, &before, NULL));
    assert_true(lope_world_draw_between(world, 0.25, NULL));
    assert_true(lope_mover_drawn_leg(world, horse, 0, &drawn, NULL));
    /* Three quarters of a tick's 0.1 m. */
    double behind = lope_mover_drawn(world, horse).position.z - lope_mover_position(world, horse).z;
    assert_true(fabs(behind - 0.075) < 1e-6 && fabs(drawn.hip.z - last.hip.z - 0.075) < 0.005);
    assert_true(lope_world_hash(world, &after, NULL));
    assert_int_equal(before, after);
    assert_false(lope_world_draw_between(world, 1.5, NULL));
    assert_false(lope_world_draw_between(world, NAN, NULL));
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_planted_foot_rides_on_a_host_s_deck),
        cmocka_unit_test(test_drawn_legs_move_in_every_frame),
        cmocka_unit_test(test_a_host_that_steps_draws_between_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
