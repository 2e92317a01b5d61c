/* The settled view of solids that bob, sway, travel and stop. The answers are from their paths. */
#include "checks.h"

#include "base/trig.h"
#include "world/world.h"

#define DT (1.0 / 60)
#define TURN 6.283185307179586

typedef struct SettledView {
    size_t count;
    lope_shape first;
} SettledView;

static void note_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    SettledView *view = gather->user;
    assert_null(motion);
    if (view->count++ == 0) view->first = *shape;
}

static SettledView view_in(const lope_world *world, lope_bounds bounds) {
    SettledView view = {0};
    lope_gather gather = {.size = sizeof gather,
                          .bounds = bounds,
                          .add = note_shape,
                          .user = &view,
                          .collides_with = LOPE_ALL_LAYERS};
    assert_int_equal(lp_collision_gather_settled(&world->collision, &gather), 0);
    return view;
}

static SettledView view_of(const lope_world *world) {
    return view_in(world, bounds_grow((lope_bounds){0}, 1e4));
}

static bool same_view(SettledView a, SettledView b) {
    if (a.count != b.count || a.count == 0) return a.count == b.count;
    if (a.first.kind == LOPE_SHAPE_BOX)
        return vec_equal(a.first.box.center, b.first.box.center) &&
               quat_equal(a.first.box.rotation, b.first.box.rotation);
    return vec_equal(a.first.triangle[0], b.first.triangle[0]) &&
           vec_equal(a.first.triangle[1], b.first.triangle[1]) &&
           vec_equal(a.first.triangle[2], b.first.triangle[2]);
}

/* A world with one solid. */
typedef struct Rig {
    lope_world *world;
    lope_solid solid;
    double time;
    int changes;
    lope_bounds stirred; /* in the last tick */
} Rig;

/* The deck is 2 m wide, and 20 m long along z. */
static Rig deck(void) {
    Rig rig = {.world = lope_world_create(NULL, NULL)};
    rig.solid = lope_world_add_box(rig.world, VEC_ZERO, (lope_vec){2, 0.2, 20}, NULL, NULL);
    return rig;
}

static void note_stir(void *user, lope_solid solid, lope_bounds bounds) {
    (void)solid;
    Rig *rig = user;
    rig->stirred = bounds_join(rig->stirred, bounds);
}

static lope_bounds bounds_of(SettledView view) {
    return view.count ? lp_shape_bounds(&view.first) : BOUNDS_EMPTY;
}

/* Checks that the stirs come exactly when the view changes, and hold both the old and new shape. */
static void tick(Rig *rig, lope_point position, const lope_frame *frame) {
    SettledView before = view_of(rig->world);
    rig->stirred = BOUNDS_EMPTY;
    assert_true(lope_solid_move_to(rig->world, rig->solid, position, frame, NULL));
    lp_store_advance(&rig->world->collision.store, DT, note_stir, rig);
    rig->time += DT;
    SettledView after = view_of(rig->world);
    bool changed = !same_view(before, after);
    assert_int_equal(bounds_touch(&rig->stirred, &rig->stirred), changed);
    lope_bounds both = bounds_join(bounds_of(before), bounds_of(after));
    lope_bounds near = bounds_grow(both, 1);
    if (changed)
        assert_true(bounds_hold(&rig->stirred, &both) && bounds_hold(&near, &rig->stirred));
    rig->changes += changed;
}

static void hold(Rig *rig, lope_point position, const lope_frame *frame, double seconds) {
    for (double end = rig->time + seconds; rig->time < end;) tick(rig, position, frame);
}

static lope_frame turned(lope_vec axis, double radians) {
    lope_vec up = lp_vec_rotate((lope_vec){0, 1, 0}, axis, radians * LP_DEGREES);
    lope_vec forward = lp_vec_rotate((lope_vec){0, 0, -1}, axis, radians * LP_DEGREES);
    lope_frame frame;
    assert_true(lope_frame_init(&frame, &up, &forward, NULL));
    return frame;
}

static void a_pontoon_that_bobs_about_its_home_never_changes(void **state) {
    (void)state;
    Rig rig = deck();
    while (rig.time < 20) tick(&rig, (lope_point){0, 0.1 * sin(2 * rig.time), 0}, NULL);
    assert_int_equal(rig.changes, 0);
    assert_int_equal(view_of(rig.world).count, 1);
    lope_world_destroy(rig.world);
}

static void a_sway_elsewhere_settles_near_its_middle_for_good(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        Rig rig = deck();
        double period = random_between(&seed, 0.5, 15), phase = random_between(&seed, 0, TURN);
        double middle = random_between(&seed, -0.5, 0.5), sideways = i % 2 ? 0.1 : 0;
        while (rig.time < 90) {
            double angle = phase + TURN * rig.time / period;
            if (rig.time < 45) rig.changes = 0;
            tick(&rig, (lope_point){sideways * cos(angle), middle + 0.1 * sin(angle), 0}, NULL);
        }
        SettledView view = view_of(rig.world);
        assert_int_equal(rig.changes, 0);
        assert_int_equal(view.count, 1);
        assert_near(view.first.box.center.y, middle, 0.0201);
        lope_world_destroy(rig.world);
    }
}

/* A roll of 0.1 rad moves the deck's edges 10 cm, and such a pitch moves its ends 1 m. */
static void a_turn_counts_by_how_far_it_moves_the_corners(void **state) {
    (void)state;
    for (int pitches = 0; pitches <= 1; pitches++) {
        Rig rig = deck();
        while (rig.time < 20) {
            lope_frame frame = turned((lope_vec){pitches, 0, !pitches}, 0.1 * sin(3 * rig.time));
            tick(&rig, VEC_ZERO, &frame);
        }
        assert_int_equal(rig.changes, pitches);
        assert_int_equal(view_of(rig.world).count, !pitches);
        lope_world_destroy(rig.world);
    }
}

/* The mesh is 1 km from its origin, and rocks about a half turn, where quaternions change sign. */
static void a_far_mesh_that_rocks_settles_in_the_middle(void **state) {
    (void)state;
    lope_point center = {1000, 0, 0}, corners[] = {{999, 0, -1}, {999, 0, 1}, {1001, 0, 0}};
    lope_mesh_def def = lope_mesh_defaults();
    def.vertices = corners, def.vertex_count = 3;
    def.indices = (uint32_t[]){0, 1, 2}, def.triangle_count = 1;
    Rig rig = {.world = lope_world_create(NULL, NULL)};
    rig.solid = lope_world_add_mesh(rig.world, &def, NULL);
    while (rig.time < 20) {
        lope_frame frame = turned((lope_vec){0, 1, 0}, TURN / 2 + 0.07 * sin(4 * rig.time));
        tick(&rig, vec_sub(center, lp_quat_rotate(lope_frame_quat(&frame), center)), &frame);
    }
    assert_int_equal(rig.changes, 2);
    assert_at_most(vec_distance(view_of(rig.world).first.triangle[2], (lope_point){999, 0, 0}),
                   0.002);
    lope_world_destroy(rig.world);
}

static void a_steady_lift_or_turntable_seldom_changes(void **state) {
    (void)state;
    for (int i = 0; i < 60; i++) {
        Rig rig = deck();
        double speed = 0.005 * (1 + (i >> 1));
        while (rig.time < 60) {
            double way = speed * rig.time;
            lope_frame frame = turned((lope_vec){0, 1, 0}, i % 2 ? way / 10 : 0);
            lope_pose pose = {{0, i % 2 ? 0 : way, 0}, lope_frame_quat(&frame)};
            tick(&rig, pose.position, &frame);
            SettledView view = view_of(rig.world);
            if (view.count == 0) continue;
            lope_pose seen = {view.first.box.center, view.first.box.rotation};
            lope_point corner = {1, 0.1, 10};
            assert_at_most(vec_distance(pose_to_world(pose, corner), pose_to_world(seen, corner)),
                           0.12 + 1e-9);
        }
        assert_at_most(rig.changes, speed > 0.045 ? 1 : 21);
        assert_true(speed > 0.035 || rig.changes > 1);
        lope_world_destroy(rig.world);
    }
}

static void a_solid_that_keeps_starting_and_stopping_is_left_out_once(void **state) {
    (void)state;
    Rig rig = deck();
    for (int i = 0; i < 200; i++) hold(&rig, (lope_point){0.05 * i, 0, 0}, NULL, 3.5 * DT);
    assert_int_equal(rig.changes, 1);
    lope_world_destroy(rig.world);
}

static void a_door_settles_where_it_stops_and_closes_exactly(void **state) {
    (void)state;
    Rig rig = deck();
    SettledView shut = view_of(rig.world);
    lope_frame open = turned((lope_vec){0, 1, 0}, 1), square = lope_frame_identity();
    hold(&rig, (lope_point){3, 0, 0}, &open, 0.05);
    assert_int_equal(view_of(rig.world).count, 0);
    hold(&rig, (lope_point){3, 0, 0}, &open, 0.1);
    assert_true(view_of(rig.world).first.box.center.x == 3);
    hold(&rig, (lope_point){0.05, 0, 0}, &square, 0.2);
    hold(&rig, VEC_ZERO, &square, 1);
    assert_true(view_of(rig.world).first.box.center.x == 0.05);
    assert_int_equal(view_in(rig.world, (lope_bounds){{1.02, 0, 0}, {2, 0, 0}}).count, 1);
    assert_int_equal(view_in(rig.world, (lope_bounds){{-2, 0, 0}, {-0.98, 0, 0}}).count, 0);
    hold(&rig, VEC_ZERO, &square, 5);
    assert_true(same_view(view_of(rig.world), shut));
    assert_int_equal(rig.changes, 5);
    lope_world_destroy(rig.world);
}

/* The deck rises, bobs, stops, shifts 5 cm and stops again. */
static void play(const Rig *rig, int tick) {
    double t = tick * DT, y = t < 1 ? t : t < 8 ? 1 + 0.1 * sin(3 * t) : t < 11 ? 1 : 1.05;
    assert_true(lope_solid_move_to(rig->world, rig->solid, (lope_point){0, y, 0}, NULL, NULL));
    assert_true(lope_world_step(rig->world, DT, NULL));
}

static void a_rollback_to_any_moment_repeats_the_view(void **state) {
    (void)state;
    enum { TICKS = 840, EVERY = 20, ROOM = 4096 };
    static SettledView views[TICKS];
    static char saves[TICKS / EVERY][ROOM];
    size_t sizes[TICKS / EVERY];
    uint64_t last, again;
    Rig rig = deck();
    for (int i = 0; i < TICKS; i++) {
        if (i % EVERY == 0)
            sizes[i / EVERY] = lope_world_save(rig.world, saves[i / EVERY], ROOM, NULL);
        play(&rig, i);
        views[i] = view_of(rig.world);
    }
    assert_true(lope_world_hash(rig.world, &last, NULL));
    for (int save = 0; save < TICKS / EVERY; save++) {
        assert_true(lope_world_restore(rig.world, saves[save], sizes[save], NULL));
        for (int i = save * EVERY; i < TICKS; i++) {
            play(&rig, i);
            assert_true(same_view(view_of(rig.world), views[i]));
        }
        assert_true(lope_world_hash(rig.world, &again, NULL));
        assert_true(again == last);
    }
    lope_world_destroy(rig.world);
}

static Rig deck_of_a_named_level(void) {
    Rig rig = deck();
    assert_true(lope_world_set_level(rig.world, "harbour", NULL));
    return rig;
}

static void a_save_in_a_patched_level_settles_each_solid_where_it_is(void **state) {
    (void)state;
    Rig old = deck_of_a_named_level(), patched = deck_of_a_named_level();
    lope_world_add_sphere(patched.world, (lope_point){100, 0, 0}, 1, NULL);
    for (int i = 0; i <= 30; i++) play(&old, i);
    assert_int_equal(view_of(old.world).count, 0);
    char save[4096];
    size_t size = lope_world_save(old.world, save, sizeof save, NULL);
    assert_true(lope_world_restore(patched.world, save, size, NULL));
    SettledView view = view_in(patched.world, bounds_grow((lope_bounds){0}, 20));
    assert_int_equal(view.count, 1);
    assert_near(view.first.box.center.y, 0.5, 1e-12);
    lope_world_destroy(old.world);
    lope_world_destroy(patched.world);
}

static void a_replay_that_moves_solids_back_leaves_the_view_alone(void **state) {
    (void)state;
    Rig rig = deck();
    Moment past = {0};
    assert_true(lp_moment_take(&past, rig.world));
    hold(&rig, (lope_point){0, 5, 0}, NULL, 1);
    lp_moment_place_solids(&past, &rig.world->collision.store);
    assert_true(lope_solid_position(rig.world, rig.solid).y == 0);
    assert_int_equal(view_in(rig.world, (lope_bounds){{0, 4, 0}, {0, 6, 0}}).count, 1);
    assert_int_equal(view_in(rig.world, (lope_bounds){{0, -1, 0}, {0, 1, 0}}).count, 0);
    lp_free_array(&rig.world->allocator, &past.solids);
    lope_world_destroy(rig.world);
}

typedef struct Host {
    lope_shape shape;
    lope_motion motion;
} Host;

static void gather_host(void *user, lope_gather *gather) {
    const Host *host = user;
    if (gather->moving) gather->add(gather, &host->shape, &host->motion);
}

/* The farthest point of each shape is 5 m from the y axis, so 0.03 rad/s moves it at 0.15 m/s. */
static void a_host_shape_counts_while_all_of_it_is_slow(void **state) {
    (void)state;
    const lope_shape shapes[] = {
        {.kind = LOPE_SHAPE_BOX, .box = {{1, 0, 0}, {2, 1, 4}, {0, 0, 0, 1}, 0}},
        {.kind = LOPE_SHAPE_CAPSULE, .capsule = {{0, 0, 0}, {4, 0, 0}, 1}},
        {.kind = LOPE_SHAPE_TRIANGLE, .triangle = {{0, 0, 0}, {0, 0, 1}, {3, 0, 4}}}};
    Host host;
    lope_world_def def = lope_world_defaults();
    def.gather = gather_host;
    def.gather_user = &host;
    lope_world *world = lope_world_create(&def, NULL);
    for (int i = 0; i < 6; i++) {
        bool slow = i % 2;
        host = (Host){shapes[i / 2],
                      {.size = sizeof host.motion, .spin.y = (slow ? 0.029 : 0.031) * LP_DEGREES}};
        host.shape.solid.id = 1;
        assert_int_equal(view_of(world).count, slow);
        host.motion = (lope_motion){.size = sizeof host.motion, .velocity.y = slow ? 0.14 : 0.16};
        assert_int_equal(view_of(world).count, slow);
        assert_int_equal(view_in(world, (lope_bounds){{20, 0, 0}, {21, 1, 1}}).count, 0);
    }
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pontoon_that_bobs_about_its_home_never_changes),
        cmocka_unit_test(a_sway_elsewhere_settles_near_its_middle_for_good),
        cmocka_unit_test(a_turn_counts_by_how_far_it_moves_the_corners),
        cmocka_unit_test(a_far_mesh_that_rocks_settles_in_the_middle),
        cmocka_unit_test(a_steady_lift_or_turntable_seldom_changes),
        cmocka_unit_test(a_solid_that_keeps_starting_and_stopping_is_left_out_once),
        cmocka_unit_test(a_door_settles_where_it_stops_and_closes_exactly),
        cmocka_unit_test(a_rollback_to_any_moment_repeats_the_view),
        cmocka_unit_test(a_save_in_a_patched_level_settles_each_solid_where_it_is),
        cmocka_unit_test(a_replay_that_moves_solids_back_leaves_the_view_alone),
        cmocka_unit_test(a_host_shape_counts_while_all_of_it_is_slow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
