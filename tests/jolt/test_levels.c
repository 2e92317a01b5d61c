/* Ten minutes of random input in real levels, as Jolt's meshes. A body is measured against the
 * file's own triangles, in a second world. */
#include "situation.h"

#include "collide/bounds.h"
#include "collide/contact.h"

typedef struct Roamer {
    const Rig *rig;
    lope_world *level;
    lope_mover mover;
    uint64_t seed;
    lope_vec stick;
} Roamer;

static double setting(const Roamer *roamer, const char *key) {
    double value;
    lope_tuning_get(lope_mover_tuning(roamer->rig->world, roamer->mover), key, &value, NULL);
    return value;
}

static Hull hull_of(const Roamer *roamer) {
    const lope_world *world = roamer->rig->world;
    lope_frame frame = lope_mover_frame(world, roamer->mover);
    double radius = setting(roamer, "radius"), pitch = lope_mover_pitch(world, roamer->mover);
    Hull hull = {.right = frame.right,
                 .up = lp_vec_rotate(frame.up, frame.right, pitch),
                 .forward = lp_vec_rotate(frame.forward, frame.right, pitch),
                 .half_height = setting(roamer, "height") / 2 - radius,
                 .half_length = lp_max(0, setting(roamer, "length") / 2 - radius),
                 .radius = radius};
    hull.center = vec_add_scaled(lope_mover_position(world, roamer->mover), frame.up, radius);
    hull.center = vec_add_scaled(hull.center, hull.up, hull.half_height);
    return hull;
}

static void assert_outside(lope_gather *gather, const lope_shape *shape,
                           const lope_motion *motion) {
    (void)motion;
    Contact contact = lp_contact(gather->user, shape);
    assert_at_most(-hull_gap(gather->user, &contact), 0.02);
}

static void step_and_check(Roamer *roamer) {
    lope_world *world = roamer->rig->world;
    if (random_between(&roamer->seed, 0, 0.7) < TICK)
        roamer->stick = random_vec(&roamer->seed, 1.5);
    if (random_between(&roamer->seed, 0, 2) < TICK)
        lope_mover_jump(world, roamer->mover, LOPE_TUNED, false, NULL);
    lope_mover_move(world, roamer->mover, roamer->stick, NULL);
    lope_point before = hull_of(roamer).center;
    rig_tick(roamer->rig, TICK);

    Hull hull = hull_of(roamer);
    lope_gather gather = {sizeof gather, lp_hull_bounds(&hull), true,
                          true,          .add = assert_outside, .user = &hull};
    lope_hit hit = {0};
    assert_true(lope_world_gather(roamer->level, &gather, NULL) &&
                lope_world_raycast(roamer->level, before, hull.center, &hit, NULL));
    assert_int_equal(hit.solid.id, 0);
}

/* It starts again when it falls off the level's edge. */
static void roam(Roamer roamer, const char *preset, lope_point start) {
    lope_world *world = roamer.rig->world;
    roamer.mover = add_mover(roamer.rig, preset, start, VEC_ZERO);
    lope_bounds roamed = BOUNDS_EMPTY;
    for (int tick = 1; tick <= 36000; tick++) {
        step_and_check(&roamer);
        roamed = bounds_with(roamed, lope_mover_position(world, roamer.mover));
        if (lope_mover_position(world, roamer.mover).y < -20) {
            lope_mover_teleport(world, roamer.mover, start, NULL, NULL);
            lope_mover_set_velocity(world, roamer.mover, VEC_ZERO, NULL);
        }
        if (tick % 900 != 0) continue;
        assert_true(hypot(bounds_half(roamed).x, bounds_half(roamed).z) > 0.5); /* not stuck */
        roamed = BOUNDS_EMPTY;
    }
    lope_mover_remove(world, roamer.mover, NULL);
}

static void add_to_jolt(const Rig *rig, const lope_mesh_def *mesh) {
    size_t count = 3 * mesh->triangle_count;
    lope_point *corners = calloc(count, sizeof *corners);
    for (size_t i = 0; i < count; i++) corners[i] = mesh->vertices[mesh->indices[i]];
    ADD(rig, .form = {MESH, .points = corners, .count = count});
    free(corners);
}

static void roam_level(const Rig *rig, const char *file, lope_point person, lope_point horse) {
    size_t size;
    char *bytes = read_data(file, &size);
    lope_obj *obj = lope_obj_read(bytes, size, file, NULL, NULL);
    lope_mesh_def mesh = lope_mesh_defaults();
    lope_obj_fill(obj, &mesh);
    Roamer roamer = {.rig = rig, .level = lope_world_create(NULL, NULL), .seed = size};
    assert_true(lope_world_add_mesh(roamer.level, &mesh, NULL).id);
    add_to_jolt(rig, &mesh);
    lope_obj_destroy(obj);
    free(bytes);
    roam(roamer, "biped", person);
    roam(roamer, "quadruped", horse);
    lope_world_destroy(roamer.level);
}

static void ten_minutes_in_the_dungeon(void **state) {
    roam_level(*state, "levels/dungeon.obj", (lope_point){20, 15.5, -70},
               (lope_point){-20, 6, -10});
}

static void ten_minutes_on_the_test_ground(void **state) {
    roam_level(*state, "levels/nav_test.obj", (lope_point){4, -2, -6}, (lope_point){36, -1, 11});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(ten_minutes_in_the_dungeon),
        rig_test(ten_minutes_on_the_test_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
