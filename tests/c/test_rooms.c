/* Random bodies with random input, in seeded random rooms and in real levels. Whatever happens,
 * a body stays finite, out of the walls, on its own side of them, and no faster than its causes. */
#include "checks.h"

#include "base/memory.h"
#include "collide/bounds.h"
#include "collide/contact.h"

#include <lope/lope.h>

#define GRAVITY 10.0

/* A world, laid out in the axes of `frame` round `origin`. */
typedef struct Room {
    uint64_t seed;
    lope_world *world;
    lope_frame frame;
    lope_point origin;
    double dt;
} Room;

typedef struct Runner {
    lope_mover mover;
    lope_point start;
    lope_vec stick;
    bool backs;
    lope_bounds roamed; /* lately */
} Runner;

static double pick(Room *room, double low, double high) {
    return random_between(&room->seed, low, high);
}

static lope_vec pick_vec(Room *room, lope_vec half) {
    double x = pick(room, -half.x, half.x), y = pick(room, -half.y, half.y);
    return lope_frame_to_world(&room->frame, (lope_vec){x, y, pick(room, -half.z, half.z)});
}

static lope_point at(const Room *room, lope_vec local) {
    return vec_add(room->origin, lope_frame_to_world(&room->frame, local));
}

static double setting(const Room *room, lope_mover mover, const char *key) {
    double value;
    assert_true(lope_tuning_get(lope_mover_tuning(room->world, mover), key, &value, NULL));
    return value;
}

/* The body as the manual describes it, without its skin. */
static Hull hull_of(const Room *room, lope_mover mover) {
    lope_frame frame = lope_mover_frame(room->world, mover);
    double radius = setting(room, mover, "radius"), pitch = lope_mover_pitch(room->world, mover);
    Hull hull = {.right = frame.right,
                 .up = lp_vec_rotate(frame.up, frame.right, pitch),
                 .forward = lp_vec_rotate(frame.forward, frame.right, pitch),
                 .half_height = setting(room, mover, "height") / 2 - radius,
                 .half_length = lp_max(0, setting(room, mover, "length") / 2 - radius),
                 .radius = radius};
    hull.center = vec_add_scaled(lope_mover_position(room->world, mover), frame.up, radius);
    hull.center = vec_add_scaled(hull.center, hull.up, hull.half_height);
    return hull;
}

typedef struct Depth {
    Hull hull;
    double deepest;
} Depth;

static void note_depth(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    Depth *depth = gather->user;
    Contact contact = lp_contact(&depth->hull, shape);
    depth->deepest = lp_max(depth->deepest, -hull_gap(&depth->hull, &contact));
}

static double depth_of(const Room *room, lope_mover mover) {
    Depth depth = {hull_of(room, mover), 0};
    lope_gather gather = {sizeof gather, lp_hull_bounds(&depth.hull), true,
                          true,          .add = note_depth,           .user = &depth};
    assert_true(lope_world_gather(room->world, &gather, NULL));
    return depth.deepest;
}

static void fidget(Room *room, Runner *runner) {
    if (pick(room, 0, 0.7) < room->dt) {
        runner->stick = pick_vec(room, (lope_vec){1.5, 0, 1.5});
        runner->backs = pick(room, 0, 1) < 0.15;
    }
    if (pick(room, 0, 2) < room->dt)
        lope_mover_jump(room->world, runner->mover, LOPE_TUNED, false, NULL);
    (runner->backs ? lope_mover_back : lope_mover_move)(room->world, runner->mover, runner->stick,
                                                        NULL);
}

/* Along the floor: its legs, what a fall can turn into, and what a swinging end can lever. */
static double farthest_step(const Room *room, lope_mover mover, lope_vec velocity) {
    double speed =
        lp_max(vec_length(velocity) + GRAVITY * room->dt, setting(room, mover, "max_speed"));
    speed +=
        lp_max(setting(room, mover, "acceleration"), setting(room, mover, "braking")) * room->dt;
    double half = hull_of(room, mover).half_length;
    if (half > 0)
        speed += (half + setting(room, mover, "height")) *
                 (3 + speed / half / 2 + setting(room, mover, "turn_rate") * 1.5 / 57);
    return (speed + sqrt(2 * GRAVITY * setting(room, mover, "jump_height"))) * room->dt;
}

static void step_and_check(Room *room, Runner *runner) {
    lope_world *world = room->world;
    lope_mover mover = runner->mover;
    Hull before = hull_of(room, mover);
    lope_point from = lope_mover_position(world, mover);
    double farthest = farthest_step(room, mover, lope_mover_velocity(world, mover));
    double flight =
        lp_max(setting(room, mover, "max_speed"), vec_length(lope_mover_velocity(world, mover)));
    /* Its legs keep their speed while it slides along a wall. */
    flight = lp_max(flight, fabs(lope_steering_facts(lope_mover_steering(world, mover))->speed));

    fidget(room, runner);
    assert_true(lope_world_step(world, room->dt, NULL));

    const lope_event *first = lope_world_event(world, 0);
    if (first && first->kind == LOPE_EVENT_JUMP) { /* an overhang can turn a jump aside */
        flight = hypot(flight, sqrt(2 * GRAVITY * setting(room, mover, "jump_height")));
    }
    lope_point feet = lope_mover_position(world, mover);
    assert_true(vec_is_sane(feet) && vec_is_sane(lope_mover_velocity(world, mover)));
    assert_at_most(depth_of(room, mover), 0.01);
    assert_at_most(vec_length(vec_flatten(vec_sub(feet, from), room->frame.up)), farthest);
    assert_at_most(lope_mover_speed(world, mover),
                   flight + (GRAVITY + setting(room, mover, "acceleration")) * room->dt);
    lope_hit hit;
    lope_point to = hull_of(room, mover).center;
    assert_true(lope_world_raycast(world, before.center, to, &hit, NULL));
    assert_true(!hit.solid.id ||
                vec_distance(before.center, to) > 2 * before.radius); /* round a corner */
    runner->roamed = bounds_with(runner->roamed, feet);
}

static void add_clutter(Room *room) {
    lope_point center = vec_add(room->origin, pick_vec(room, (lope_vec){7, 1.5, 7}));
    lope_vec up =
        vec_add(room->frame.up,
                pick_vec(room, vec_scale((lope_vec){1, 1, 1}, random_below(&room->seed, 2))));
    lope_vec forward = pick_vec(room, (lope_vec){1, 0, 1}),
             half = pick_vec(room, (lope_vec){2, 1, 2});
    lope_point corners[] = {vec_add(center, half), vec_sub(center, half),
                            vec_add(center, pick_vec(room, (lope_vec){2, 2, 2}))};
    lope_mesh_def mesh = lope_mesh_defaults();
    mesh.vertices = corners, mesh.vertex_count = 3, mesh.indices = (uint32_t[]){0, 1, 2},
    mesh.triangle_count = 1;
    lope_frame frame;
    assert_true(lope_frame_init(&frame, &up, &forward, NULL));
    switch (random_below(&room->seed, 5)) {
    case 0: lope_world_add_sphere(room->world, center, pick(room, 0.05, 1.5), NULL); break;
    case 1:
        lope_world_add_capsule(room->world, corners[0], corners[1], pick(room, 0.02, 0.6), NULL);
        break;
    case 2: lope_world_add_mesh(room->world, &mesh, NULL); break;
    default: lope_world_add_box(room->world, center, vec_scale(vec_abs(half), 2), &frame, NULL);
    }
}

/* Rough ground inside four walls, each one triangle thick. */
static void add_shell(Room *room) {
    static const uint32_t indices[] = {0, 1, 4, 1, 5, 4, 1, 3, 5, 3, 7, 5,
                                       3, 2, 7, 2, 6, 7, 2, 0, 6, 0, 4, 6};
    double heights[21 * 21], roughness = pick(room, 0, 0.6);
    for (size_t i = 0; i < LP_COUNT(heights); i++) heights[i] = pick(room, 0, roughness);
    lope_height_field_def field = lope_height_field_defaults();
    field.heights = heights, field.columns = field.rows = 21;
    field.frame = room->frame, field.position = at(room, (lope_vec){-10, -1, -10});
    lope_point corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = at(room, (lope_vec){i & 1 ? 9 : -9, i & 4 ? 99 : -9, i & 2 ? 9 : -9});
    lope_mesh_def walls = lope_mesh_defaults();
    walls.vertices = corners, walls.vertex_count = 8, walls.indices = indices,
    walls.triangle_count = 8;
    assert_true(lope_world_add_height_field(room->world, &field, NULL).id &&
                lope_world_add_mesh(room->world, &walls, NULL).id);
}

static Runner add_runner(Room *room, const char *preset, lope_point position) {
    lope_mover_def def = lope_mover_defaults();
    lope_tuning *tuning = lope_tuning_create(preset, NULL, NULL);
    def.tuning = tuning, def.position = position;
    Runner runner = {.mover = lope_world_add_mover(room->world, &def, NULL),
                     .start = position,
                     .roamed = BOUNDS_EMPTY};
    lope_tuning_destroy(tuning);
    return runner;
}

static void reshape(Room *room, lope_mover mover) {
    double radius = pick(room, 0.1, 0.7);
    static const char *const keys[] = {"height",    "radius",    "length",      "step_height",
                                       "max_slope", "max_speed", "jump_height", "air_control"};
    double values[LP_COUNT(keys)] = {1.41, radius};
    values[2] = random_below(&room->seed, 2) * radius * pick(room, 2.5, 6);
    const double ranges[][2] = {{0, 0.7}, {20, 70}, {3, 14}, {0.3, 2}, {0, 1}};
    for (size_t i = 0; i < LP_COUNT(ranges); i++)
        values[3 + i] = pick(room, ranges[i][0], ranges[i][1]);
    for (size_t i = 0; i < LP_COUNT(keys); i++)
        assert_true(lope_mover_set(room->world, mover, keys[i], values[i], NULL));
    assert_true(
        lope_mover_set(room->world, mover, "height", 2 * radius + pick(room, 0.02, 1.2), NULL));
}

static void open_room(Room *room) {
    lope_world_def def = lope_world_defaults();
    def.gravity = vec_scale(room->frame.up, -GRAVITY);
    room->world = lope_world_create(&def, NULL);
}

static void random_bodies_keep_out_of_random_rooms(void **state) {
    (void)state;
    const char *wanted = getenv("LOPE_TEST_ROOMS");
    long rooms = wanted ? strtol(wanted, NULL, 10) : 90;
    uint64_t limits = 0, ticks = 0;
    for (long seed = 0; seed < rooms; seed++) {
        Room room = {.seed = (uint64_t)seed,
                     .frame = lope_frame_identity(),
                     .dt = 1 / (double[]){60, 15, 60, 240}[seed % 4]};
        lope_vec up = pick_vec(&room, (lope_vec){1, 1, 1});
        if (seed % 2) assert_true(lope_frame_init(&room.frame, &up, NULL, NULL));
        if (seed % 5 == 0) room.origin = (lope_point){7e4, -3e4, 6e4};
        open_room(&room);
        add_shell(&room);
        for (int i = 0; i < 30; i++) add_clutter(&room);
        Runner runner =
            add_runner(&room, lope_preset_at((size_t)seed % 3), at(&room, (lope_vec){0, 6, 0}));
        reshape(&room, runner.mover);
        if (wanted) print_message("# room %ld\n", seed);
        for (int tick = 0; tick < 1200; tick++) {
            step_and_check(&room, &runner);
            lope_vec local = lope_frame_to_local(
                &room.frame, vec_sub(lope_mover_position(room.world, runner.mover), room.origin));
            assert_true(fabs(local.x) < 9 && fabs(local.z) < 9 && local.y > -1.001);
        }
        limits += lope_world_stats(room.world)->solver_limits;
        ticks += lope_world_stats(room.world)->ticks;
        lope_world_destroy(room.world);
    }
    assert_at_most((double)limits, (double)ticks / 1000);
}

/* Ten minutes. It starts again when it falls off the level's edge. */
static void roam(const char *file, lope_point start, const char *preset) {
    size_t size;
    char *bytes = read_data(file, &size);
    lope_obj *obj = lope_obj_read(bytes, size, file, NULL, NULL);
    lope_mesh_def mesh = lope_mesh_defaults();
    Room room = {.seed = size, .frame = lope_frame_identity(), .dt = 1.0 / 60};
    open_room(&room);
    lope_obj_fill(obj, &mesh);
    assert_true(lope_world_add_mesh(room.world, &mesh, NULL).id);
    lope_obj_destroy(obj);
    free(bytes);
    Runner runner = add_runner(&room, preset, start);
    for (int tick = 1; tick <= 36000; tick++) {
        step_and_check(&room, &runner);
        if (lope_mover_position(room.world, runner.mover).y < -20) {
            lope_mover_teleport(room.world, runner.mover, start, NULL, NULL);
            lope_mover_set_velocity(room.world, runner.mover, VEC_ZERO, NULL);
        }
        if (tick % 900 != 0) continue;
        assert_true(vec_length(vec_flatten(bounds_half(runner.roamed), room.frame.up)) >
                    0.5); /* not stuck */
        runner.roamed = BOUNDS_EMPTY;
    }
    lope_world_destroy(room.world);
}

static void ten_minutes_in_the_dungeon(void **state) {
    (void)state;
    roam("levels/dungeon.obj", (lope_point){20, 15.5, -70}, "biped");
    roam("levels/dungeon.obj", (lope_point){-20, 6, -10}, "quadruped");
}

static void ten_minutes_on_the_test_ground(void **state) {
    (void)state;
    roam("levels/nav_test.obj", (lope_point){4, -2, -6}, "biped");
    roam("levels/nav_test.obj", (lope_point){36, -1, 11}, "quadruped");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_bodies_keep_out_of_random_rooms),
        cmocka_unit_test(ten_minutes_in_the_dungeon),
        cmocka_unit_test(ten_minutes_on_the_test_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
