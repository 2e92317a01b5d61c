/* Lope's row of the crowd tables: whole bipeds, which also collide with the floor. */
#include "support.h"
#include "walkers.h"

#include <stdlib.h>

typedef struct Scene {
    lope_world *world;
    lope_mover *movers;
} Scene;

static lope_tuning *walker_tuning(void) {
    lope_error error;
    lope_tuning *tuning = lope_tuning_create("biped", NULL, &error);
    require(tuning, &error);
    set(tuning, "radius", WALKER_RADIUS);
    set(tuning, "max_speed", WALKER_SPEED);
    set(tuning, "acceleration", WALKER_ACCELERATION);
    return tuning;
}

static lope_mover add(lope_world *world, const lope_tuning *tuning, const Walker *walker) {
    lope_error error;
    lope_mover_def def = lope_mover_defaults();
    def.tuning = tuning;
    def.position = walker->position;
    def.velocity = walker->velocity;
    def.facing = (lope_vec){walker->goal.x - def.position.x, 0, walker->goal.z - def.position.z};
    lope_mover mover = lope_world_add_mover(world, &def, &error);
    require(mover.id && lope_mover_go_to(world, mover, walker->goal, NULL, &error), &error);
    return mover;
}

static void *create(const Walker *walkers, int count) {
    lope_error error;
    lope_world *world = lope_world_create(NULL, &error);
    require(world && lope_world_add_plane(world, (lope_point){0}, (lope_vec){0, 1, 0}, &error).id,
            &error);
    Scene *scene = allocate(1, sizeof *scene);
    *scene = (Scene){world, allocate((size_t)count, sizeof(lope_mover))};
    lope_tuning *tuning = walker_tuning();
    for (int i = 0; i < count; i++) scene->movers[i] = add(world, tuning, &walkers[i]);
    lope_tuning_destroy(tuning);
    return scene;
}

static void step(void *opaque) {
    Scene *scene = opaque;
    lope_error error;
    require(lope_world_step(scene->world, TICK, &error), &error);
}

static void read_walker(void *opaque, int index, Walker *walker) {
    const Scene *scene = opaque;
    walker->position = lope_mover_position(scene->world, scene->movers[index]);
    walker->velocity = lope_mover_velocity(scene->world, scene->movers[index]);
}

static void destroy(void *opaque) {
    Scene *scene = opaque;
    lope_world_destroy(scene->world);
    free(scene->movers);
    free(scene);
}

const Walkers lope_walkers = {"lope", "Lope biped", create, step, read_walker, destroy};
