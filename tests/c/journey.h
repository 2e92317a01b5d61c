/* For the tests of routes: a mover is sent somewhere, and watched until its order ends. */
#ifndef LOPE_TESTS_JOURNEY_H
#define LOPE_TESTS_JOURNEY_H

#include "checks.h"

#include <lope/lope.h>

#define TICK (1.0 / 60)
#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { PATIENCE = 120 * 60 }; /* ticks */

static inline double distance(lope_point a, lope_point b) {
    return hypot(hypot(a.x - b.x, a.z - b.z), a.y - b.y);
}

static inline void run(lope_world *world, int ticks) {
    while (ticks-- > 0) assert_true(lope_world_step(world, TICK, NULL));
}

static inline lope_world *world_with_floor(const lope_world_def *def) {
    lope_world *world = lope_world_create(def, NULL);
    assert_true(lope_world_add_plane(world, (lope_point){0}, (lope_vec){0, 1, 0}, NULL).id);
    return world;
}

/* A NULL tuning is the biped. */
static inline lope_mover send(lope_world *world, const lope_tuning *tuning, lope_point from,
                              lope_point to) {
    lope_mover_def def = lope_mover_defaults();
    def.tuning = tuning;
    def.position = from;
    lope_mover mover = lope_world_add_mover(world, &def, NULL);
    assert_true(lope_mover_go_to(world, mover, to, NULL, NULL));
    return mover;
}

typedef struct Journey {
    char end[32]; /* "arrive", or the reason of `blocked`; empty if it is still under way */
    double walked;
    lope_point feet;
} Journey;

static inline void note_end(Journey *journey, lope_world *world, lope_mover mover) {
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(world, i)); i++) {
        const char *end = event->kind == LOPE_EVENT_ARRIVE ? event->name : event->reason;
        if (end && event->mover.id == mover.id)
            (void)snprintf(journey->end, sizeof journey->end, "%s", end);
    }
}

static inline Journey watch(lope_world *world, lope_mover mover) {
    Journey journey = {.feet = lope_mover_position(world, mover)};
    for (int tick = 0; tick < PATIENCE && !journey.end[0]; tick++) {
        run(world, 1);
        journey.walked += distance(journey.feet, lope_mover_position(world, mover));
        journey.feet = lope_mover_position(world, mover);
        note_end(&journey, world, mover);
    }
    return journey;
}

/* Returns how far it walked. */
static inline double assert_arrives(lope_world *world, lope_mover mover, lope_point goal) {
    Journey journey = watch(world, mover);
    assert_string_equal(journey.end, "arrive");
    assert_at_most(distance(journey.feet, goal), 0.6);
    return journey.walked;
}

static inline void assert_blocked(lope_world *world, lope_mover mover, const char *reason) {
    Journey journey = watch(world, mover);
    assert_string_equal(journey.end, reason);
    assert_null(lope_mover_order(world, mover));
}

static inline lope_route_result route_result(lope_world *world, lope_point from, lope_point to) {
    lope_route_result result;
    lope_path *path = lope_world_route(world, from, to, NULL, &result, NULL);
    assert_int_equal(path != NULL, result == LOPE_ROUTE_FOUND);
    lope_path_release(path);
    return result;
}

static inline double route_length(lope_world *world, lope_point from, lope_point to) {
    lope_path *path = lope_world_route(world, from, to, NULL, NULL, NULL);
    assert_non_null(path);
    double length = lope_path_length(path);
    lope_path_release(path);
    return length;
}

#endif
