/* Many movers in one call, from and to an entity system's own structs. */
#include "checks.h"

#include <lope/lope.h>

enum { COUNT = 40 };

#pragma pack(push, 1)
typedef struct Entity {
    char tag; /* so that nothing after it is aligned */
    lope_mover mover;
    lope_vec stick, gaze;
    bool jumps, crouches;
    lope_pose pose;
    bool grounded, alive;
} Entity;
#pragma pack(pop)

#define COLUMN(member)                                                                             \
    { (char *)entities + offsetof(Entity, member), sizeof(Entity) }

static lope_world *populate(Entity *entities) {
    lope_world *world = lope_world_create(NULL, NULL);
    lope_world_add_plane(world, (lope_point){0}, (lope_vec){0, 1, 0}, NULL);
    for (int i = 0; i < COUNT; i++) {
        lope_mover_def def = lope_mover_defaults();
        def.position.x = 3 * i;
        entities[i] = (Entity){.mover = lope_world_add_mover(world, &def, NULL)};
    }
    return world;
}

static lope_input_columns inputs_of(Entity *entities) {
    return (lope_input_columns){sizeof(lope_input_columns),
                                COLUMN(mover),
                                COLUMN(stick),
                                COLUMN(gaze),
                                COLUMN(jumps),
                                COLUMN(crouches)};
}

static void give_singly(lope_world *world, Entity entity) {
    if (entity.stick.x != 0) lope_mover_move(world, entity.mover, entity.stick, NULL);
    lope_mover_look(world, entity.mover, entity.gaze, NULL);
    if (entity.jumps) lope_mover_jump(world, entity.mover, LOPE_TUNED, false, NULL);
    lope_mover_crouch(world, entity.mover, entity.crouches, NULL);
}

static void one_call_does_what_a_call_for_each_would(void **state) {
    Entity entities[COUNT];
    lope_world *single = populate(entities), *world = populate(entities);
    lope_input_columns inputs = inputs_of(entities);
    lope_vec velocities[COUNT];
    lope_pose_columns poses = {sizeof poses,     COLUMN(mover),
                               COLUMN(pose),     .velocity = {velocities, 0},
                               COLUMN(grounded), COLUMN(alive)};
    uint64_t seed = 1, hash, other;
    (void)state;
    for (int frame = 0; frame < 90; frame++) {
        for (int i = 0; i < COUNT; i++) {
            entities[i].stick =
                (lope_vec){i % 4 ? random_between(&seed, -1, 2) : 0, 0, i % 4 ? 1 : 0};
            entities[i].gaze = (lope_vec){i % 3, 0, i % 2};
            entities[i].jumps = random_below(&seed, 30) == 0;
            entities[i].crouches = (frame + i) % 50 < 10;
            give_singly(single, entities[i]);
        }
        assert_true(lope_movers_set_input(world, &inputs, COUNT, NULL));
        assert_true(lope_world_advance(world, 0.04, NULL) &&
                    lope_world_advance(single, 0.04, NULL));
        assert_true(lope_world_hash(world, &hash, NULL) && lope_world_hash(single, &other, NULL));
        assert_int_equal(hash, other);
        assert_true(lope_movers_get_poses(world, &poses, COUNT, NULL));
        for (int i = 0; i < COUNT; i++) {
            lope_mover mover = entities[i].mover;
            lope_pose pose = lope_mover_drawn(single, mover), got = entities[i].pose;
            assert_memory_equal(&got, &pose, sizeof pose);
            assert_true(velocities[i].z == lope_mover_velocity(single, mover).z &&
                        entities[i].alive);
            assert_int_equal(entities[i].grounded, lope_mover_grounded(single, mover));
        }
    }
    assert_true(entities[1].pose.position.z > 5);
    lope_world_destroy(world);
    lope_world_destroy(single);
}

static void a_bad_row_is_named_and_no_input_is_given(void **state) {
    Entity entities[COUNT];
    lope_world *world = populate(entities);
    lope_input_columns inputs = inputs_of(entities);
    lope_pose_columns poses = {sizeof poses, COLUMN(mover), COLUMN(pose), .valid = COLUMN(alive)};
    lope_error error;
    (void)state;
    entities[0].stick.x = 1;
    entities[7].gaze.y = NAN;
    assert_false(lope_movers_set_input(world, &inputs, COUNT, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "look[7]");
    lope_mover_remove(world, entities[3].mover, NULL);
    assert_false(lope_movers_set_input(world, &inputs, COUNT, &error));
    assert_error(&error, LOPE_ERROR_STALE, "movers[3]");
    assert_true(lope_mover_input_move(world, entities[0].mover).x == 0);

    assert_true(lope_movers_get_poses(world, &poses, COUNT, NULL));
    assert_true(entities[2].alive && !entities[3].alive && entities[3].pose.position.x == 0);
    assert_true(entities[2].pose.position.x == 6);
    entities[3].mover.id = entities[7].mover.id = 0;
    assert_true(lope_movers_set_input(world, &inputs, COUNT, NULL));
    assert_true(lope_mover_input_move(world, entities[0].mover).x == 1);
    inputs.movers.first = NULL;
    assert_false(lope_movers_set_input(world, &inputs, COUNT, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "movers is NULL");
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_call_does_what_a_call_for_each_would),
        cmocka_unit_test(a_bad_row_is_named_and_no_input_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
