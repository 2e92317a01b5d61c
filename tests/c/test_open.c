/* The stride in the open, on seeded hills with boxes on them. Where it takes a stride, the body
 * rests on the ground and is inside nothing. */
#include "checks.h"

#include "collide/support.h"
#include "walk/walker.h"
#include "world/world.h"

#include <lope/lope.h>

enum { SIDE = 33, CELLS = (SIDE - 1) * (SIDE - 1), STRIDES = 400, SEEDS = 40 };

#define DT (1.0 / 60)

typedef struct Hills {
    uint64_t seed;
    lope_world *world;
    lope_frame frame;
    lope_point origin;
    WalkMemory memory;
    ShapeCache cache;
} Hills;

static double pick(Hills *hills, double low, double high) {
    return random_between(&hills->seed, low, high);
}

static lope_point at(const Hills *hills, lope_vec local) {
    return vec_add(hills->origin, lope_frame_to_world(&hills->frame, local));
}

static void add_ground(Hills *hills) {
    static lope_point vertices[SIDE * SIDE];
    static uint32_t indices[6 * CELLS];
    double cell = pick(hills, 0.5, 1.5), wave = pick(hills, 0.2, 0.5), rough = pick(hills, 0, 0.03);
    uint32_t *next = indices;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t column = i % SIDE, row = i / SIDE;
        double x = (column - 16.0) * cell, z = (row - 16.0) * cell;
        double y = 0.8 * sin(wave * x) * cos(wave * z) + pick(hills, -rough, rough);
        vertices[i] = at(hills, (lope_vec){x, y, z});
        if (column == SIDE - 1 || row == SIDE - 1) continue;
        const uint32_t corners[] = {i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1};
        next = (uint32_t *)memcpy(next, corners, sizeof corners) + 6;
    }
    lope_mesh_def def = lope_mesh_defaults();
    def.vertices = vertices, def.vertex_count = LP_COUNT(vertices);
    def.indices = indices, def.triangle_count = LP_COUNT(indices) / 3;
    assert_true(lope_world_add_mesh(hills->world, &def, NULL).id);
}

/* Every other one is tilted, and far from the origin. */
static Hills make_hills(uint64_t seed) {
    Hills hills = {.seed = seed, .world = lope_world_create(NULL, NULL)};
    lope_vec up = {0, 1, 0};
    if (seed % 2) {
        up = (lope_vec){pick(&hills, -1, 1), pick(&hills, -1, 1), 0.3};
        hills.origin = (lope_point){1e5, -3e4, 7e4};
    }
    assert_true(lope_frame_init(&hills.frame, &up, NULL, NULL));
    add_ground(&hills);
    for (int i = 0; i < 8; i++) {
        double x = pick(&hills, 2, 5), z = pick(&hills, -5, 5);
        lope_point center = at(&hills, (lope_vec){i % 2 ? x : -x, 0, z});
        assert_true(
            lope_world_add_box(hills.world, center, (lope_vec){0.6, 6, 0.6}, &hills.frame, NULL)
                .id);
    }
    return hills;
}

static void free_hills(Hills *hills) {
    lp_walk_memory_free(&hills->memory, &hills->world->allocator);
    lope_world_destroy(hills->world);
}

static void begin(Hills *hills, Walker *walker, Travel travel) {
    assert_true(
        lp_walk_begin(walker, &hills->memory, &hills->world->collision, &hills->cache, travel));
}

static Walker drop_in(Hills *hills, const Body *body) {
    Walker walker = {.body = body, .stance = {at(hills, (lope_vec){0, 1.5, 0}), hills->frame, 0}};
    lope_vec down = vec_scale(hills->frame.up, -3);
    begin(hills, &walker, (Travel){.step = down, .dt = DT});
    lp_walk_fall(&walker, down, false);
    assert_true(walker.ground.solid.id);
    return walker;
}

typedef struct Nearest {
    Hull hull;
    double gap;
} Nearest;

static void note_gap(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    Nearest *nearest = gather->user;
    Contact contact = lp_contact(&nearest->hull, shape);
    nearest->gap = lp_min(nearest->gap, hull_gap(&nearest->hull, &contact));
}

static double nearest_gap(const Hills *hills, const Body *body, const Stance *stance) {
    Nearest nearest = {lp_body_hull(body, stance), INFINITY};
    lope_bounds bounds = bounds_grow(lp_hull_bounds(&nearest.hull), 1);
    lope_gather gather = {sizeof gather, bounds, true, true, .add = note_gap, .user = &nearest};
    assert_true(lope_world_gather(hills->world, &gather, NULL));
    return nearest.gap;
}

static bool stride_in_the_open(Hills *hills, Walker *walker, const Stride *stride) {
    lope_frame turned = walker->stance.frame;
    lope_frame_turn(&turned, stride->turn, NULL);
    return lp_walk_in_the_open(walker->body, &walker->stance, &walker->ground, stride, &turned,
                               &hills->memory, &hills->world->collision, &hills->cache);
}

/* Takes it both ways, and goes on from the full one. Says whether the open one was taken. */
static bool compare_stride(Hills *hills, Walker *walker, const Stride *stride) {
    Walker open = *walker;
    Stance start = walker->stance;
    bool taken = stride_in_the_open(hills, &open, stride);
    begin(hills, walker, (Travel){.step = stride->step, .turn = fabs(stride->turn), .dt = DT});
    lp_walk_stride(walker, stride, &(double){0});
    if (!taken) {
        assert_memory_equal(&open.stance, &start, sizeof start);
        return false;
    }
    lope_vec made = vec_flatten(vec_sub(open.stance.feet, start.feet), hills->frame.up);
    assert_at_most(vec_distance(made, stride->step), 1e-9);
    assert_near(nearest_gap(hills, walker->body, &open.stance), 0, INSIDE);
    /* A long body may take a tick more or less to tip to its rest. */
    if (walker->body->half_length == 0)
        assert_at_most(vec_distance(open.stance.feet, walker->stance.feet), GRAZE);
    return true;
}

/* The share of the strides that were in the open. */
static double wander(uint64_t seed, const char *preset) {
    Hills hills = make_hills(seed);
    Settings settings;
    assert_true(lp_settings_preset(&settings, preset, NULL));
    Body body = lp_body(&settings, (Size){settings.radius, settings.height, settings.length});
    Walker walker = drop_in(&hills, &body);
    double speed = pick(&hills, 1, 6), turn = pick(&hills, 0.4, 0.7) * speed;
    int taken = 0;
    for (int i = 0; i < STRIDES && walker.ground.solid.id; i++) {
        Stride stride = {vec_scale(walker.stance.frame.forward, speed * DT), turn, DT, INFINITY};
        taken += compare_stride(&hills, &walker, &stride);
    }
    free_hills(&hills);
    return (double)taken / STRIDES;
}

static void check_preset(const char *preset) {
    double share = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) share += wander(seed, preset) / SEEDS;
    assert_at_most(0.5, share);
    assert_at_most(share, 0.99); /* they do meet the boxes */
}

static void a_capsule_lands_where_the_full_stride_does(void **state) {
    (void)state;
    check_preset("biped");
}

static void a_long_body_rests_on_the_ground_and_not_in_it(void **state) {
    (void)state;
    check_preset("quadruped");
}

/* A ball whose middle is `r` above a point of a plane needs a lift of r (1 / cos - 1). */
static void a_ball_rests_on_a_slope_in_any_lane(void **state) {
    (void)state;
    Underside ball = {.middle = {0, 0.5, 0},
                      .frame = {.right = {1, 0, 0}, .up = {0, 1, 0}, .forward = {0, 0, -1}},
                      .level = 1,
                      .radius = 0.5,
                      .height = 1,
                      .ground_cos = 0.7,
                      .margin = 0.01,
                      .depth = 0.2};
    lope_shape slope = {.kind = LOPE_SHAPE_TRIANGLE,
                        .triangle = {{-4, -2, 4}, {4, 2, 4}, {0, 0, -4}}};
    lope_shape wall = {.kind = LOPE_SHAPE_TRIANGLE,
                       .triangle = {{0.5, -1, 2}, {0.5, -1, -2}, {0.5, 3, 0}}};
    lope_shape far = {.kind = LOPE_SHAPE_TRIANGLE, .triangle = {{9, 0, 0}, {9, 0, 1}, {8, 0, 0}}};
    for (size_t count = 2; count <= 20; count++) {
        for (size_t place = 0; place < count; place++) {
            const lope_shape *triangles[20 + MOST_LANES];
            for (size_t i = 0; i < count; i++) triangles[i] = &far;
            triangles[place] = &slope, triangles[(place + 1) % count] = &wall;
            Supports supports = {0};
            assert_int_equal(lp_find_supports(&ball, triangles, count, &supports), 1);
            assert_ptr_equal(triangles[0], &wall);
            assert_int_equal(supports.count, 1);
            assert_ptr_equal(supports.items[0].shape, &slope);
            assert_near(supports.items[0].lift, 0.5 * (sqrt(1.25) - 1), 1e-6);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capsule_lands_where_the_full_stride_does),
        cmocka_unit_test(a_long_body_rests_on_the_ground_and_not_in_it),
        cmocka_unit_test(a_ball_rests_on_a_slope_in_any_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
