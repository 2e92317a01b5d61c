/* keep_with and flocks through the public calls alone. */
#include "checks.h"

#include <lope/lope.h>

enum { FILES = 60, RANKS = 5 };

static lope_mover add_at(lope_world *world, double x, double z) {
    lope_mover_def def = lope_mover_defaults();
    def.position = (lope_point){x, 0, z};
    return lope_world_add_mover(world, &def, NULL);
}

static lope_world *meadow(const lope_world_def *def) {
    lope_world *world = lope_world_create(def, NULL);
    lope_world_add_plane(world, (lope_point){0}, (lope_vec){0, 1, 0}, NULL);
    return world;
}

/* Chains whose ways cross. */
static lope_world *caravans(const lope_world_def *world_def) {
    lope_world *world = meadow(world_def);
    for (int file = 0; file < FILES; file++) {
        lope_mover last = add_at(world, 4 * file, 0);
        assert_true(
            lope_mover_go_to(world, last, (lope_point){4 * (file ^ 3), 0, -40}, NULL, NULL));
        lope_order_def def = lope_order_defaults();
        def.offset = (lope_vec){file % 3 - 1, 0, 2};
        def.trail = file % 2;
        for (int rank = 1; rank < RANKS; rank++) {
            lope_mover next = add_at(world, 4 * file, 2 * rank);
            assert_true(lope_mover_keep_with(world, next, last, &def, NULL));
            assert_string_equal(lope_mover_order(world, next), "keep_with");
            last = next;
        }
    }
    return world;
}

static void threads_change_nothing(void **state) {
    lope_world_def def = lope_world_defaults();
    def.threads = 4;
    lope_world *alone = caravans(NULL), *shared = caravans(&def);
    uint64_t hash = 0, other = 1;
    (void)state;
    assert_true(lope_world_advance(alone, 4, NULL) && lope_world_advance(shared, 4, NULL));
    assert_true(lope_world_hash(alone, &hash, NULL) && lope_world_hash(shared, &other, NULL));
    assert_int_equal(hash, other);
    lope_world_destroy(alone);
    lope_world_destroy(shared);
}

static bool is_not(void *user, lope_mover mover) {
    return mover.id != ((const lope_mover *)user)->id;
}

static void a_stranger_is_a_threat_and_a_mate_is_not(void **state) {
    lope_world *world = meadow(NULL);
    lope_mover sheep = add_at(world, 0, 0), other = add_at(world, 4.35, 0);
    lope_flock_def def = lope_flock_defaults();
    lope_flock_urge urge;
    lope_error error;
    (void)state;
    assert_true(lope_mover_sense_flock(world, sheep, NULL, &urge, NULL));
    assert_true(urge.alarm == 0 && urge.direction.x > 0);
    def.is_member = is_not;
    def.user = &other;
    assert_true(lope_mover_sense_flock(world, sheep, &def, &urge, NULL));
    assert_near(urge.alarm, 0.5, 1e-9); /* half way from 8 m to touching, at 0.7 m */
    assert_true(urge.direction.x < 0);
    def.fear = -1;
    assert_false(lope_mover_sense_flock(world, sheep, &def, &urge, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "fear");
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_nothing),
                                       cmocka_unit_test(a_stranger_is_a_threat_and_a_mate_is_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
