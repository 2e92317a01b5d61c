/* What Jolt's dynamic bodies do to movers, from a pebble to a truck. The answers are Newton's. */
#include "situation.h"

#define PERSON 70.0 /* kg: the biped preset's */

static const double masses[] = {0.01, 0.05, 1, 20, 70, 500, 20000};
static const double rates[] = {20, 60, 240};
static const char *const presets[] = {"biped", "quadruped", "cart"};

enum { CASES = LP_COUNT(masses) * LP_COUNT(rates) };

typedef struct Case {
    Rig rig;
    double mass, dt;
    lope_solid body;
    lope_mover mover;
} Case;

static Case open_case(size_t index, double gravity) {
    return (Case){.rig = rig_open((lope_vec){0, -gravity, 0}, 1),
                  .mass = masses[index % LP_COUNT(masses)],
                  .dt = 1 / rates[index / LP_COUNT(masses) % LP_COUNT(rates)]};
}

static lope_vec mover_velocity(const Case *c) {
    return lope_mover_velocity(c->rig.world, c->mover);
}

static lope_point mover_position(const Case *c) {
    return lope_mover_position(c->rig.world, c->mover);
}

static lope_vec body_velocity(const Case *c) {
    return rig_velocity(&c->rig, c->body);
}

static lope_vec momentum(const Case *c) {
    return vec_add_scaled(vec_scale(mover_velocity(c), PERSON), body_velocity(c), c->mass);
}

static void play(const Case *c, double seconds) {
    for (long tick = lround(seconds / c->dt); tick > 0; tick--) rig_tick(&c->rig, c->dt);
}

/* With no gravity nothing else acts on either. A ball's spin takes no part. */
static void a_ball_shares_its_momentum_head_on_or_glancing(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < 4 * (size_t)CASES; i++) {
        Case c = open_case(i, 0);
        bool head_on = i < CASES;
        double speed = random_between(&seed, 3, 40), aside = random_between(&seed, -0.3, 0.3);
        c.body = ADD(&c.rig, .form = {SPHERE, .radius = 0.1, .at = {-2, 1, head_on ? 0 : aside}},
                     .motion = DYNAMIC, .mass = c.mass, .velocity = {speed, 0, 0},
                     .spin = random_vec(&seed, head_on ? 0 : 2));
        c.mover = add_mover(&c.rig, "biped", VEC_ZERO, VEC_ZERO);
        for (long tick = lround(1 / c.dt); tick > 0; tick--) {
            rig_tick(&c.rig, c.dt);
            lope_vec own = mover_velocity(&c), ball = body_velocity(&c);
            assert_at_most(vec_distance(momentum(&c), (lope_vec){c.mass * speed, 0, 0}),
                           1e-3 * c.mass * speed);
            assert_at_most(PERSON * vec_dot(own, own) + c.mass * vec_dot(ball, ball),
                           1.001 * c.mass * speed * speed);
        }
        assert_true(mover_velocity(&c).x > 0);
        if (head_on) {
            assert_near(mover_velocity(&c).x, speed * c.mass / (c.mass + PERSON), 1e-3);
            assert_at_most(rig_pose(&c.rig, c.body).position.x, mover_position(&c).x - 0.4);
        }
        rig_close(&c.rig);
    }
}

static void a_tumbling_cube_moves_a_person_by_no_more_than_its_momentum(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t i = 0; i < 6 * (size_t)CASES; i++) {
        Case c = open_case(i, GRAVITY);
        add_floor(&c.rig, 0.2);
        double speed = random_between(&seed, 5, 30), height = random_between(&seed, 0.05, 2);
        c.body = ADD(&c.rig, .form = {BOX, {0.1, 0.1, 0.1}, .at = {-1.5, height, 0.1}},
                     .motion = DYNAMIC, .mass = c.mass, .friction = 0.2, .velocity = {speed, 0, 0},
                     .spin = random_vec(&seed, 2));
        c.mover = add_mover(&c.rig, "biped", VEC_ZERO, VEC_ZERO);
        /* From the cube's energy, its fall included. */
        double most = sqrt(speed * speed + 2 * GRAVITY * height + 1);
        for (long tick = lround(1 / c.dt); tick > 0; tick--) {
            rig_tick(&c.rig, c.dt);
            lope_vec own = mover_velocity(&c);
            own.y = lp_max(0, own.y); /* it may drop off a cube that passes under its feet */
            assert_at_most(vec_length(own), most * lp_min(1, 2 * c.mass / PERSON));
            assert_at_most(vec_length(body_velocity(&c)), most);
        }
        if (c.mass <= 1) assert_at_most(vec_length(mover_position(&c)), 0.05);
        rig_close(&c.rig);
    }
}

static bool was_crushed(const Case *c) {
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(c->rig.world, i)); i++) {
        if (event->kind == LOPE_EVENT_CRUSH) return true;
    }
    return false;
}

static void a_slab_from_above_is_stopped_or_else_crushes(void **state) {
    (void)state;
    for (size_t i = 0; i < CASES; i++) {
        Case c = open_case(i, GRAVITY);
        add_floor(&c.rig, 0.5);
        c.body = ADD(&c.rig, .form = {BOX, {2, 0.2, 2}, .at = {0, 3, 0}}, .motion = DYNAMIC,
                     .mass = c.mass);
        c.mover = add_mover(&c.rig, "biped", VEC_ZERO, VEC_ZERO);
        bool crushed = false;
        for (long tick = lround(0.8 / c.dt); tick > 0 && !crushed; tick--) {
            rig_tick(&c.rig, c.dt);
            crushed = was_crushed(&c);
        }
        assert_int_equal(crushed, c.mass > 10 * PERSON);
        if (!crushed) {
            assert_near(rig_pose(&c.rig, c.body).position.y, 1.8 + 0.1, 0.01);
            assert_at_most(vec_length(mover_position(&c)), 0.01);
        }
        rig_close(&c.rig);
    }
}

/* It stands on the board from the start, or drops onto it. */
static void a_sliding_board_carries_a_person_by_their_masses(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * (size_t)CASES; i++) {
        Case c = open_case(i, GRAVITY);
        add_floor(&c.rig, 0);
        c.body = ADD(&c.rig, .form = {BOX, {8, 0.2, 8}, .at = {0, 0.1, 0}}, .motion = DYNAMIC,
                     .mass = c.mass, .velocity = {3, 0, 0});
        c.mover = add_mover(&c.rig, "biped", (lope_point){0, i < CASES ? 0.2 : 0.3, 0}, VEC_ZERO);
        play(&c, 1);
        double common = 3 * c.mass / (c.mass + PERSON), start = mover_position(&c).x;
        assert_near(mover_velocity(&c).x, common, 0.05);
        assert_near(body_velocity(&c).x, common, 0.05);
        play(&c, 1);
        assert_near(mover_position(&c).x - start, common, 0.05);
        rig_close(&c.rig);
    }
}

static void a_leap_onto_a_sledge_sets_it_going(void **state) {
    (void)state;
    for (size_t i = 0; i < CASES; i++) {
        Case c = open_case(i, GRAVITY);
        add_floor(&c.rig, 0);
        c.body = ADD(&c.rig, .form = {BOX, {8, 0.2, 8}, .at = {0, 0.1, 0}}, .motion = DYNAMIC,
                     .mass = c.mass);
        c.mover = add_mover(&c.rig, "biped", (lope_point){-1, 0.5, 0}, (lope_vec){4, 0, 0});
        play(&c, 1);
        double common = 4 * PERSON / (c.mass + PERSON);
        assert_near(mover_velocity(&c).x, common, 0.05);
        assert_near(body_velocity(&c).x, common, 0.05);
        rig_close(&c.rig);
    }
}

/* Ten people outweigh the raft 35 times. */
static void a_crowd_rides_a_light_raft_steadily(void **state) {
    const Rig *rig = *state;
    add_floor(rig, 0);
    lope_solid raft =
        ADD(rig, .form = {BOX, {12, 0.2, 4}, .at = {0, 0.1, 0}}, .motion = DYNAMIC, .mass = 20);
    lope_mover last = {0};
    for (int i = 0; i < 10; i++)
        last = add_mover(rig, "biped", (lope_point){i - 4.5, 0.2, 0}, VEC_ZERO);
    run(rig, 0.5);
    rig_set_velocity(rig, raft, (lope_vec){18, 0, 0});
    run(rig, 2);
    assert_near(rig_velocity(rig, raft).x, 18 * 20 / (20 + 10 * PERSON), 0.02);
    assert_near(lope_mover_velocity(rig->world, last).x, rig_velocity(rig, raft).x, 0.02);
}

/* It runs at 6 m/s into a pebble, a ball or a crate, or over it. No collision sends a body
 * off at more than twice that. A heavy ball that rolls underfoot adds to the runner's speed. */
static void running_through_clutter_flings_nothing(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (size_t i = 0; i < 6 * (size_t)CASES; i++) {
        Case c = open_case(i, GRAVITY);
        add_floor(&c.rig, 0.2);
        double size = random_between(&seed, 0.1, 0.8), aside = random_between(&seed, -0.4, 0.4);
        c.body = ADD(&c.rig,
                     .form = {i % 2 ? BOX : SPHERE,
                              {size, size, size},
                              size / 2,
                              .at = {3, size / 2, aside}},
                     .motion = DYNAMIC, .mass = c.mass, .friction = 0.2);
        c.mover = add_mover(&c.rig, "biped", VEC_ZERO, VEC_ZERO);
        for (long tick = lround(2 / c.dt); tick > 0; tick--) {
            lope_mover_move(c.rig.world, c.mover, (lope_vec){1, 0, 0}, NULL);
            rig_tick(&c.rig, c.dt);
            lope_vec own = mover_velocity(&c);
            assert_at_most(hypot(own.x, own.z), 6.001 + 6 * lp_min(1, c.mass / PERSON));
            assert_at_most(vec_length(body_velocity(&c)), 2 * 6);
        }
        if (c.mass <= 1) assert_at_most(9, mover_position(&c).x);
        rig_close(&c.rig);
    }
}

static void a_person_stands_on_a_pebble(void **state) {
    (void)state;
    for (size_t i = 0; i < CASES; i++) {
        Case c = open_case(i, GRAVITY);
        add_floor(&c.rig, 0.5);
        c.body = ADD(&c.rig, .form = {BOX, {0.1, 0.1, 0.1}, .at = {0.02, 0.05, 0.01}},
                     .motion = DYNAMIC, .mass = c.mass, .friction = 0.5);
        c.mover = add_mover(&c.rig, "biped", (lope_point){0, 0.1, 0}, VEC_ZERO);
        for (long tick = lround(3 / c.dt); tick > 0; tick--) {
            rig_tick(&c.rig, c.dt);
            assert_at_most(vec_length(body_velocity(&c)), 5);
        }
        assert_at_most(vec_length(mover_position(&c)), 0.2);
        rig_close(&c.rig);
    }
}

static void a_light_crate_against_a_wall_stops_a_runner(void **state) {
    const Rig *rig = *state;
    add_floor(rig, 0.5);
    ADD(rig, .form = {BOX, {1, 4, 10}, .at = {5.5, 2, 0}});
    ADD(rig, .form = {BOX, {1.5, 1.5, 1.5}, .at = {3, 0.75, 0}}, .motion = DYNAMIC, .mass = 2);
    lope_mover mover = add_mover(rig, "biped", VEC_ZERO, VEC_ZERO);
    for (int tick = 0; tick < 120; tick++) {
        lope_mover_move(rig->world, mover, (lope_vec){1, 0, 0}, NULL);
        rig_tick(rig, TICK);
    }
    assert_near(lope_mover_position(rig->world, mover).x, 5 - 1.5 - 0.35, 0.1);
    assert_at_most(vec_length(lope_mover_velocity(rig->world, mover)), 0.2);
}

static void a_light_plank_on_a_lift_carries_a_person(void **state) {
    const Rig *rig = *state;
    lope_solid lift =
        ADD(rig, .form = {BOX, {8, 1, 8}, .at = {0, -0.5, 0}}, .motion = KINEMATIC, .friction = 1);
    lope_solid plank = ADD(rig, .form = {BOX, {2, 0.2, 2}, .at = {0, 0.1, 0}}, .motion = DYNAMIC,
                           .mass = 5, .friction = 1);
    lope_mover mover = add_mover(rig, "biped", (lope_point){0, 0.2, 0}, VEC_ZERO);
    for (int tick = 0; tick < 240; tick++) {
        double speed = lp_clamp(2 * (tick * TICK - 0.5), 0, 4);
        rig_set_velocity(rig, lift, (lope_vec){speed, speed / 2, 0});
        rig_tick(rig, TICK);
        assert_int_equal(lope_mover_ground(rig->world, mover).id, plank.id);
    }
    lope_point place = vec_add(rig_pose(rig, lift).position, (lope_vec){0, 0.7, 0});
    assert_at_most(vec_distance(lope_mover_position(rig->world, mover), place), 0.05);
    assert_at_most(vec_distance(lope_mover_velocity(rig->world, mover), (lope_vec){4, 2, 0}), 0.05);
}

static void a_truck_drives_a_person_before_it(void **state) {
    (void)state;
    for (size_t i = 0; i < LP_COUNT(rates); i++) {
        Case c = open_case((i + 1) * LP_COUNT(masses) - 1, GRAVITY);
        add_floor(&c.rig, 0);
        c.body = ADD(&c.rig, .form = {BOX, {4, 2, 4}, .at = {-4, 1, 0}}, .motion = DYNAMIC,
                     .mass = c.mass, .velocity = {10, 0, 0});
        c.mover = add_mover(&c.rig, "biped", VEC_ZERO, VEC_ZERO);
        play(&c, 0.3);
        for (long tick = lround(1 / c.dt); tick > 0; tick--) {
            rig_tick(&c.rig, c.dt);
            assert_near(mover_position(&c).x, rig_pose(&c.rig, c.body).position.x + 2.355, 0.01);
            assert_near(mover_velocity(&c).x, body_velocity(&c).x, 0.01);
        }
        /* The person's heels brake both, with 70 kg x 40 m/s^2 for 1.135 s. */
        assert_near(body_velocity(&c).x, (10 * c.mass - 2800 * 1.135) / (c.mass + PERSON), 0.02);
        rig_close(&c.rig);
    }
}

static void a_heavy_turntable_takes_a_person_round(void **state) {
    const Rig *rig = *state;
    lope_solid table = ADD(rig, .form = {BOX, {8, 0.2, 8}, .at = {0, -0.1, 0}}, .motion = DYNAMIC,
                           .mass = 5000, .hinge = {0, 1, 0}, .spin = {0, 1, 0});
    lope_mover mover = add_mover(rig, "biped", (lope_point){2, 0, 0}, VEC_ZERO);
    run(rig, 1);
    lope_point seat = pose_to_local(rig_pose(rig, table), lope_mover_position(rig->world, mover));
    run(rig, 5);
    assert_at_most(vec_distance(pose_to_world(rig_pose(rig, table), seat),
                                lope_mover_position(rig->world, mover)),
                   0.01);
    double inertia = 5000 * (8 * 8 + 8 * 8) / 12.0;
    assert_near(rig_spin(rig, table).y, inertia / (inertia + PERSON * vec_dot(seat, seat)), 0.003);
}

/* Bodies of 10 g to 3 kg lie in a heap or fall on it, under an odd up. No preset goes faster than
 * 6 m/s, and nothing falls by more than 4 m. */
static void every_preset_ploughs_through_a_heap_and_nothing_is_flung(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (size_t i = 0; i < 18; i++) {
        lope_frame frame;
        lope_vec up = i % 2 ? (lope_vec){0, 1, 0} : random_vec(&seed, 1);
        assert_true(lope_frame_init(&frame, &up, NULL, NULL));
        Rig rig = rig_open(vec_scale(frame.up, -GRAVITY), 1);
        ADD(&rig, .form = {BOX, {200, 2, 200}, .at = vec_negate(frame.up), lope_frame_quat(&frame)},
            .friction = 0.5);
        lope_solid heap[40];
        for (size_t k = 0; k < LP_COUNT(heap); k++) {
            double size = random_between(&seed, 0.1, 0.5), x = random_between(&seed, -0.8, 0.8);
            lope_point at = {x, random_between(&seed, 0.3, 3), -3 - 0.15 * (double)k};
            heap[k] = ADD(&rig,
                          .form = {k % 3 ? BOX : SPHERE,
                                   {size, size, size},
                                   size / 2,
                                   .at = lope_frame_to_world(&frame, at)},
                          .motion = DYNAMIC, .mass = 0.01 * pow(300, random_between(&seed, 0, 1)),
                          .friction = 0.5);
        }
        lope_mover mover = add_mover(&rig, presets[i % 3], VEC_ZERO, VEC_ZERO);
        double dt = 1 / rates[i / 6];
        for (long tick = lround(5 / dt); tick > 0; tick--) {
            lope_mover_move(rig.world, mover, frame.forward, NULL);
            rig_tick(&rig, dt);
            lope_vec own = lope_frame_to_local(&frame, lope_mover_velocity(rig.world, mover));
            assert_at_most(hypot(own.x, own.z), 6.5);
            assert_at_most(vec_dot(lope_mover_position(rig.world, mover), frame.up), 1.5);
            for (size_t k = 0; k < LP_COUNT(heap); k++) {
                lope_vec its = lope_frame_to_local(&frame, rig_velocity(&rig, heap[k]));
                assert_at_most(hypot(hypot(its.x, its.z), lp_max(0, its.y)), 2 * 6 + 1);
            }
        }
        assert_at_most(12, vec_dot(lope_mover_position(rig.world, mover), frame.forward));
        rig_close(&rig);
    }
}

/* ---- Light bodies, and thin walls ---- */

/* Jolt's triangles have no inside, so nothing brings back a body that is put behind one. */
static void add_sheet(const Rig *rig, lope_point a, lope_point b, lope_point c, lope_point d) {
    ADD(rig, .form = {MESH, .points = (lope_point[]){a, b, c, a, c, d}, .count = 6},
        .friction = 0.5);
}

static Case open_on_a_sheet(size_t index) {
    Case c = {.rig = rig_open((lope_vec){0, -GRAVITY, 0}, 1), .dt = index % 2 ? TICK : 2 * TICK};
    add_sheet(&c.rig, (lope_point){-90, 0, -70}, (lope_point){-90, 0, 90}, (lope_point){90, 0, 90},
              (lope_point){90, 0, -70});
    return c;
}

static void a_ball_that_meets_a_foot_stays_above_the_floor(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (size_t i = 0; i < 60; i++) {
        Case c = open_on_a_sheet(i);
        double aside = random_between(&seed, -0.1, 0.1);
        c.body = ADD(&c.rig, .form = {SPHERE, .radius = 0.03, .at = {-2.5, 0.03, aside}},
                     .motion = DYNAMIC, .mass = 0.05, .friction = 0.5,
                     .velocity = {random_between(&seed, 5, 25), 0, 0});
        c.mover = add_mover(&c.rig, presets[i % 3], VEC_ZERO, VEC_ZERO);
        play(&c, 1);
        assert_at_most(0, rig_pose(&c.rig, c.body).position.y);
        rig_close(&c.rig);
    }
}

/* The crate hits the wall, and rocks there. */
static void a_crate_against_a_thin_wall_stays_there_and_the_runner_has_no_speed(void **state) {
    (void)state;
    static const double crates[] = {0.5, 2, 20};
    for (size_t i = 0; i < 4 * LP_COUNT(crates) * 2; i++) {
        Case c = open_on_a_sheet(i);
        add_sheet(&c.rig, (lope_point){8, -1, -20}, (lope_point){8, -1, 20}, (lope_point){8, 9, 20},
                  (lope_point){8, 9, -20});
        double side = i / 6 % 2 ? 0.5 : 1, gap = i < 12 ? 0.1 : 0;
        c.body =
            ADD(&c.rig, .form = {BOX, {side, side, side}, .at = {8 - gap - side / 2, side / 2, 0}},
                .motion = DYNAMIC, .mass = crates[i % LP_COUNT(crates)], .friction = 0.5);
        c.mover = add_mover(&c.rig, "biped", VEC_ZERO, VEC_ZERO);
        double reported = 0, from = 0;
        for (long tick = 0; (double)tick * c.dt < 3; tick++) {
            lope_mover_move(c.rig.world, c.mover, (lope_vec){1, 0, 0}, NULL);
            rig_tick(&c.rig, c.dt);
            reported += mover_velocity(&c).x * c.dt;
            if ((double)tick * c.dt < 2) reported = 0, from = mover_position(&c).x;
        }
        assert_at_most(rig_pose(&c.rig, c.body).position.x, 8 - side / 2 + 0.05);
        assert_near(reported, mover_position(&c).x - from, 0.05);
        rig_close(&c.rig);
    }
}

static void a_light_cube_that_slides_under_a_mover_does_not_lift_or_move_it(void **state) {
    (void)state;
    uint64_t seed = 6;
    for (size_t i = 0; i < 240; i++) {
        Case c = {.rig = rig_open((lope_vec){0, -GRAVITY, 0}, 1), .dt = i % 2 ? TICK : 2 * TICK};
        add_floor(&c.rig, 0.05);
        double side = random_between(&seed, 0.04, 0.25), aside = random_between(&seed, 0, 0.1);
        ADD(&c.rig, .form = {BOX, {side, side, side}, .at = {aside, side / 2, -2.5}},
            .motion = DYNAMIC, .mass = 0.05, .friction = 0.05,
            .velocity = {0, 0, random_between(&seed, 3, 30)});
        c.mover = add_mover(&c.rig, presets[i % 3], VEC_ZERO, VEC_ZERO);
        for (long tick = lround(1.5 / c.dt); tick > 0; tick--) {
            rig_tick(&c.rig, c.dt);
            assert_at_most(vec_length(mover_position(&c)), 0.02);
        }
        rig_close(&c.rig);
    }
}

static void a_ball_that_a_mover_lands_on_does_not_crush_it(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (size_t i = 0; i < 90; i++) {
        Case c = open_case(i, GRAVITY);
        add_floor(&c.rig, 0.5);
        double radius = random_between(&seed, 0.05, 0.3), aside = random_between(&seed, 0, 0.25);
        c.body = ADD(&c.rig, .form = {SPHERE, .radius = radius, .at = {aside, radius, 0.02}},
                     .motion = DYNAMIC, .mass = 15 * radius, .friction = 0.5);
        c.mover = add_mover(&c.rig, presets[i % 3], (lope_point){0, 2 * radius + 0.1, 0}, VEC_ZERO);
        for (long tick = lround(2 / c.dt); tick > 0; tick--) {
            rig_tick(&c.rig, c.dt);
            assert_false(was_crushed(&c));
            assert_at_most(vec_length(body_velocity(&c)), 10);
        }
        rig_close(&c.rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_shares_its_momentum_head_on_or_glancing),
        cmocka_unit_test(a_tumbling_cube_moves_a_person_by_no_more_than_its_momentum),
        cmocka_unit_test(a_slab_from_above_is_stopped_or_else_crushes),
        cmocka_unit_test(a_sliding_board_carries_a_person_by_their_masses),
        cmocka_unit_test(a_leap_onto_a_sledge_sets_it_going),
        rig_test(a_crowd_rides_a_light_raft_steadily),
        cmocka_unit_test(running_through_clutter_flings_nothing),
        cmocka_unit_test(a_person_stands_on_a_pebble),
        rig_test(a_light_crate_against_a_wall_stops_a_runner),
        rig_test(a_light_plank_on_a_lift_carries_a_person),
        cmocka_unit_test(a_truck_drives_a_person_before_it),
        rig_test(a_heavy_turntable_takes_a_person_round),
        cmocka_unit_test(every_preset_ploughs_through_a_heap_and_nothing_is_flung),
        cmocka_unit_test(a_ball_that_meets_a_foot_stays_above_the_floor),
        cmocka_unit_test(a_crate_against_a_thin_wall_stays_there_and_the_runner_has_no_speed),
        cmocka_unit_test(a_light_cube_that_slides_under_a_mover_does_not_lift_or_move_it),
        cmocka_unit_test(a_ball_that_a_mover_lands_on_does_not_crush_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
