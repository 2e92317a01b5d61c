/* A host whose physics is one box with a mass, that cannot turn. The answers are Newton's. */
#include "journey.h"

#include "base/vec.h"

#define PERSON 70.0 /* kg: the biped preset's */
#define GRAVITY 9.81

static const double masses[] = {0.05, 2, 70, 600, 20000};
static const double rates[] = {15, 60, 240};

enum { CASES = COUNT(masses) * COUNT(rates) };

typedef struct Host {
    lope_world *world;
    lope_mover mover;
    lope_motion motion;
    lope_vec half_size;
    bool on_floor; /* which holds it up, with no friction */
    double dt;
    lope_vec impulse; /* of the last tick's events */
} Host;

static void gather(void *user, lope_gather *request) {
    const Host *host = user;
    lope_shape shape = {.solid = {1}, .kind = LOPE_SHAPE_BOX};
    shape.box = (lope_shape_box){host->motion.center, host->half_size, {0, 0, 0, 1}, 0};
    request->add(request, &shape, &host->motion);
}

static Host box_of(size_t index, lope_point center, lope_vec half_size, lope_vec velocity) {
    return (Host){.motion = {.size = sizeof(lope_motion),
                             .center = center,
                             .velocity = velocity,
                             .dynamic = true,
                             .mass = masses[index % COUNT(masses)]},
                  .half_size = half_size,
                  .dt = 1 / rates[index / COUNT(masses) % COUNT(rates)]};
}

static void start(Host *host, double gravity, lope_point feet, lope_vec velocity) {
    lope_world_def def = lope_world_defaults();
    def.gravity = (lope_vec){0, -gravity, 0};
    def.gather = gather;
    def.gather_user = host;
    host->world = lope_world_create(&def, NULL);
    lope_mover_def mover = lope_mover_defaults();
    mover.position = feet;
    mover.velocity = velocity;
    host->mover = lope_world_add_mover(host->world, &mover, NULL);
}

static void tick(Host *host) {
    lope_motion *motion = &host->motion;
    if (host->on_floor) motion->velocity.y = 0;
    motion->center = vec_add_scaled(motion->center, motion->velocity, host->dt);
    assert_true(lope_world_step(host->world, host->dt, NULL));
    host->impulse = VEC_ZERO;
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(host->world, i)); i++) {
        if (event->kind != LOPE_EVENT_PUSH) continue;
        host->impulse = vec_add(host->impulse, event->impulse);
        motion->center = vec_add(motion->center, event->shift);
    }
    if (motion->mass > 0)
        motion->velocity = vec_add_scaled(motion->velocity, host->impulse, 1 / motion->mass);
}

static void play(Host *host, double seconds) {
    for (long left = lround(seconds / host->dt); left > 0; left--) tick(host);
}

static lope_vec velocity_of(const Host *host) {
    return lope_mover_velocity(host->world, host->mover);
}

/* With no gravity, from any side, and whichever of the two runs into the other. */
static void a_collision_keeps_momentum_and_adds_no_energy(void **state) {
    (void)state;
    uint64_t seed = 1;
    int hits = 0;
    for (size_t i = 0; i < 20 * (size_t)CASES; i++) {
        double x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1);
        lope_vec way = vec_unit((lope_vec){x, y, random_between(&seed, -1, 1)});
        double speed = random_between(&seed, 4, 50), share = random_between(&seed, 0, 1);
        lope_vec own = vec_scale(way, speed * share), its = vec_scale(way, speed * (share - 1));
        Host host = box_of(i, vec_scale(way, 2), (lope_vec){0.2, 0.2, 0.2}, its);
        start(&host, 0, (lope_point){0, -0.9, 0}, own);
        double mass = host.motion.mass;
        lope_vec momentum = vec_add_scaled(vec_scale(own, PERSON), its, mass);
        double energy = PERSON * vec_dot(own, own) + mass * vec_dot(its, its);
        /* So that it lands only on the box's very top, where its legs have nothing to do. */
        lope_mover_set(host.world, host.mover, "max_slope", 0, NULL);
        lope_mover_set(host.world, host.mover, "step_height", 0, NULL);
        play(&host, 1);
        own = velocity_of(&host), its = host.motion.velocity;
        assert_at_most(vec_distance(vec_add_scaled(vec_scale(own, PERSON), its, mass), momentum),
                       1e-6 * PERSON * speed);
        double left = PERSON * vec_dot(own, own) + mass * vec_dot(its, its);
        assert_at_most(left, energy);
        hits += left < energy;
        lope_world_destroy(host.world);
    }
    assert_at_most(19 * CASES, hits); /* a step of metres may slide right round a corner */
}

static void a_box_that_hits_a_walker_or_a_flier_does_not_pass_through_it(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * (size_t)CASES; i++) {
        Host host =
            box_of(i, (lope_point){-2, 1, 0}, (lope_vec){0.1, 0.1, 0.1}, (lope_vec){30, 0, 0});
        start(&host, GRAVITY, VEC_ZERO, VEC_ZERO);
        lope_world_add_plane(host.world, VEC_ZERO, (lope_vec){0, 1, 0}, NULL);
        if (i >= CASES) assert_true(lope_mover_set_mode(host.world, host.mover, "fly", NULL));
        double mass = host.motion.mass, common = 30 * mass / (mass + PERSON);
        while (vec_is_zero(host.impulse) && lope_world_time(host.world) < 1) tick(&host);
        assert_near(velocity_of(&host).x, common, 1e-9);
        assert_near(host.motion.velocity.x, common, 1e-9);
        for (int left = 30; left > 0; left--) {
            assert_at_most(host.motion.center.x + 0.1 + 0.35,
                           lope_mover_position(host.world, host.mover).x);
            tick(&host);
        }
        lope_world_destroy(host.world);
    }
}

static Host board_of(size_t index, lope_vec velocity) {
    return box_of(index, (lope_point){0, -0.1, 0}, (lope_vec){5, 0.1, 5}, velocity);
}

/* The board has no weight of its own, so only the mover's drives the two. */
static void a_board_that_nothing_holds_sinks_by_the_movers_weight(void **state) {
    (void)state;
    for (size_t i = 0; i < CASES; i++) {
        Host host = board_of(i, VEC_ZERO);
        start(&host, GRAVITY, VEC_ZERO, VEC_ZERO);
        play(&host, 1);
        assert_near(host.motion.velocity.y, -GRAVITY * PERSON / (PERSON + host.motion.mass), 1e-6);
        lope_world_destroy(host.world);
    }
}

static void a_board_that_is_held_bears_the_weight_but_a_light_one_is_not_flung(void **state) {
    (void)state;
    for (size_t i = 0; i < CASES; i++) {
        Host host = board_of(i, VEC_ZERO);
        host.on_floor = true;
        start(&host, GRAVITY, VEC_ZERO, VEC_ZERO);
        play(&host, 3);
        if (host.motion.mass >= PERSON)
            assert_near(-host.impulse.y / host.dt, PERSON * GRAVITY, 1e-3);
        assert_at_most(-host.motion.velocity.y, 4 + GRAVITY * host.dt);
        assert_at_most(vec_length(velocity_of(&host)), 1e-9);
        lope_world_destroy(host.world);
    }
}

static void a_board_that_is_kicked_up_lifts_it_by_their_masses(void **state) {
    (void)state;
    for (size_t i = 0; i < CASES; i++) {
        Host host = board_of(i, VEC_ZERO);
        start(&host, GRAVITY, VEC_ZERO, VEC_ZERO);
        tick(&host);
        host.motion.velocity.y = 30;
        tick(&host);
        double common = 30 * host.motion.mass / (host.motion.mass + PERSON);
        assert_near(velocity_of(&host).y, common, 2 * GRAVITY * host.dt);
        assert_near(host.motion.velocity.y, common, 2 * GRAVITY * host.dt);
        assert_near(host.motion.center.y + 0.1, lope_mover_position(host.world, host.mover).y,
                    1e-3);
        lope_world_destroy(host.world);
    }
}

static void the_weight_that_is_building_up_is_in_a_snapshot(void **state) {
    (void)state;
    Host host = board_of(1 + COUNT(masses), VEC_ZERO);
    host.on_floor = true;
    start(&host, GRAVITY, VEC_ZERO, VEC_ZERO);
    play(&host, 0.1);
    char bytes[4096];
    size_t size = lope_world_save(host.world, bytes, sizeof bytes, NULL);
    play(&host, 0.1);
    double impulse = host.impulse.y;
    assert_true(lope_world_restore(host.world, bytes, size, NULL));
    play(&host, 0.1);
    assert_near(host.impulse.y, impulse, 0);
    lope_world_destroy(host.world);
}

/* As from a host that was built before a motion had a mass. */
static void a_solid_with_no_mass_carries_it_at_its_whole_speed(void **state) {
    (void)state;
    Host host = board_of(0, (lope_vec){3, -4, 0});
    host.motion.size = offsetof(lope_motion, mass);
    host.motion.mass = NAN;
    start(&host, GRAVITY, VEC_ZERO, VEC_ZERO);
    tick(&host);
    assert_true(lope_mover_grounded(host.world, host.mover));
    assert_at_most(vec_distance(velocity_of(&host), host.motion.velocity), 1e-9);
    assert_near(host.impulse.y, -PERSON * GRAVITY * host.dt, 1e-9);
    lope_world_destroy(host.world);
}

static void a_mass_that_makes_no_sense_is_a_bad_shape(void **state) {
    (void)state;
    static const double wrong[] = {-1, NAN, INFINITY, 1e-300};
    for (size_t i = 0; i <= COUNT(wrong); i++) {
        Host host = board_of(0, VEC_ZERO);
        if (i < COUNT(wrong)) host.motion.mass = wrong[i];
        if (i == COUNT(wrong)) host.motion.inverse_inertia[1].z = NAN;
        start(&host, GRAVITY, VEC_ZERO, VEC_ZERO);
        run(host.world, 1);
        assert_true(lope_world_stats(host.world)->bad_shapes > 0);
        assert_false(lope_mover_grounded(host.world, host.mover));
        lope_world_destroy(host.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collision_keeps_momentum_and_adds_no_energy),
        cmocka_unit_test(a_box_that_hits_a_walker_or_a_flier_does_not_pass_through_it),
        cmocka_unit_test(a_board_that_nothing_holds_sinks_by_the_movers_weight),
        cmocka_unit_test(a_board_that_is_held_bears_the_weight_but_a_light_one_is_not_flung),
        cmocka_unit_test(a_board_that_is_kicked_up_lifts_it_by_their_masses),
        cmocka_unit_test(the_weight_that_is_building_up_is_in_a_snapshot),
        cmocka_unit_test(a_solid_with_no_mass_carries_it_at_its_whole_speed),
        cmocka_unit_test(a_mass_that_makes_no_sense_is_a_bad_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
