/* What the tests of lope-jolt share. */
#ifndef LOPE_TESTS_JOLT_SITUATION_H
#define LOPE_TESTS_JOLT_SITUATION_H

#include "../c/checks.h"
#include "rig.h"

#include "base/memory.h"
#include "base/vec.h"

#define TICK (1.0 / 60)
#define GRAVITY 10.0

#define ADD(rig, ...) rig_add(rig, &(Item){__VA_ARGS__})

static inline int open_rig(void **state) {
    Rig *rig = *state = malloc(sizeof *rig);
    *rig = rig_open((lope_vec){0, -GRAVITY, 0}, 1);
    return 0;
}

static inline int close_rig(void **state) {
    Rig *rig = *state;
    uint64_t bad_shapes = lope_world_stats(rig->world)->bad_shapes;
    rig_close(rig);
    free(rig);
    return bad_shapes > 0;
}

#define rig_test(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)

static inline lope_solid add_floor(const Rig *rig, double friction) {
    return ADD(rig, .form = {BOX, {200, 2, 200}, .at = {0, -1, 0}}, .friction = friction);
}

static inline lope_mover add_mover(const Rig *rig, const char *preset, lope_point position,
                                   lope_vec velocity) {
    lope_tuning *tuning = lope_tuning_create(preset, NULL, NULL);
    lope_mover_def def = lope_mover_defaults();
    def.tuning = tuning, def.position = position, def.velocity = velocity;
    lope_mover mover = lope_world_add_mover(rig->world, &def, NULL);
    lope_tuning_destroy(tuning);
    return mover;
}

static inline void run(const Rig *rig, double seconds) {
    for (long tick = lround(seconds / TICK); tick > 0; tick--) rig_tick(rig, TICK);
}

static inline lope_hit cast(const Rig *rig, lope_point from, lope_point to) {
    lope_hit hit;
    assert_true(lope_world_raycast(rig->world, from, to, &hit, NULL));
    return hit;
}

static inline lope_vec random_vec(uint64_t *seed, double size) {
    double x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return (lope_vec){x, y, random_between(seed, -size, size)};
}

#endif
