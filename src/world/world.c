/* Making and destroying a world, and what it says of itself. */
#include "world/world.h"

#include "base/def.h"

#include <stdio.h>

void lope_world_def_init(lope_world_def *def, size_t size) {
    lp_def_give(def, size,
                &(lope_world_def){.size = sizeof *def,
                                  .gravity = {0, -9.81, 0},
                                  .tick_rate = 60,
                                  .route_budget = LOPE_TUNED,
                                  .threads = 1});
}

static bool check_threads(const lope_world_def *def, lope_error *error) {
    return lp_check_range((double)def->threads, 1, LOPE_MAX_THREADS, "threads", "", error) &&
           (!def->jobs || def->threads > 1 ||
            lp_refuse(error,
                      "jobs is given, but threads is 1; set it to the count of your workers"));
}

lope_world *lope_world_create(const lope_world_def *given, lope_error *error) {
    lope_world_def def = lope_world_defaults();
    lope_allocator allocator;
    if (!lp_def_take(&def, given, "lope_world_def", error) ||
        !lp_check_vec(def.gravity, "gravity", error) ||
        !lp_check_range(def.tick_rate, 1 / LONGEST_TICK, 10000, "tick_rate", "a second", error) ||
        (def.route_budget != LOPE_TUNED &&
         !lp_check_range(def.route_budget, 1, 1e9, "route_budget", "steps", error)) ||
        !check_threads(&def, error) || !lp_allocator_take(&allocator, def.allocator, error)) {
        return NULL;
    }
    if (def.raycast && !def.gather)
        return (void)lp_refuse(error, "a raycast needs a gather, which gives the same solids"),
               NULL;
    lope_world *world = lp_alloc(&allocator, 1, sizeof *world);
    if (!world) return (void)lp_no_memory(error), NULL;
    world->allocator = allocator;
    world->def = def;
    world->def.allocator = &world->allocator;
    world->collision = (CollisionWorld){.store.allocator = &world->allocator,
                                        .host = def.gather,
                                        .host_raycast = def.raycast,
                                        .host_user = def.gather_user,
                                        .version = 1};
    world->gravity = (Gravity){.usual = def.gravity,
                               .host = def.gravity_at,
                               .host_user = def.gravity_user,
                               .store = &world->collision.store};
    world->flock_grid.crowd.allocator = world->planner.allocator = world->crowd.allocator =
        world->tunings.allocator = &world->allocator;
    world->scene.gravity = def.gravity;
    world->blend = 1;
    world->dt = 1 / def.tick_rate;
    return world;
}

static void release_tokens(lope_world *world) {
    lp_queue_release_tokens(&world->events, &world->hooks);
    lp_queue_release_tokens(&world->sent, &world->hooks);
    lp_queue_release_tokens(&world->delivering, &world->hooks);
}

static void free_contents(lope_world *world) {
    lp_footholds_free(world);
    const lope_allocator *allocator = &world->allocator;
    for (size_t i = 0; i < world->movers.count; i++)
        lp_world_free_mover(world, world->movers.items[i]);
    lp_scene_free(world);
    lp_tuning_pool_free(&world->tunings);
    for (size_t i = 0; i < LOPE_MAX_INPUTS; i++) lp_free_text(allocator, world->input_names[i]);
    for (size_t i = 0; i < world->mode_names.count; i++)
        lp_free_text(allocator, world->mode_names.items[i]);
    for (size_t i = 0; i < world->volumes.count; i++)
        lp_world_free_volume(world, world->volumes.items[i]);
    for (size_t i = 0; i < world->gravity.fields.count; i++)
        lp_world_free_field(world, world->gravity.fields.items[i]);
    for (size_t i = 0; i < world->cameras.count; i++)
        lp_free(allocator, world->cameras.items[i], 1, sizeof(Camera));
    for (size_t i = 0; i < world->surfaces.count; i++) lp_surface_destroy(world->surfaces.items[i]);
    for (size_t i = 0; i < world->spare_surfaces.count; i++)
        lp_surface_destroy(world->spare_surfaces.items[i]);
    lp_free(allocator, world->bindings, 1, sizeof *world->bindings);
    lope_world_keep_drawings(world, false, NULL);
    lp_history_free(world->history, allocator);
    lp_free_array(allocator, &world->scratch.bytes);
    lp_free_array(allocator, &world->scratch.steps);
    lp_free_array(allocator, &world->scratch.tokens);
    lp_free_array(allocator, &world->scratch.tunings);
    lp_free_array(allocator, &world->scratch.paths);
    lp_free_array(allocator, &world->scratch.movers);
    lp_free_array(allocator, &world->scratch.cameras);
    lp_free_array(allocator, &world->surfaces);
    lp_free_array(allocator, &world->surface_slots.slots);
    lp_free_array(allocator, &world->spare_surfaces);
    lp_planner_free(&world->planner);
    lp_crowd_free(&world->crowd);
    lp_crowd_free(&world->flock_grid.crowd);
    lp_free_array(&world->allocator, &world->flock_grid.answers);
    lp_free_array(allocator, &world->gravity.fields);
    lp_free_array(allocator, &world->field_slots.slots);
    lp_free_array(allocator, &world->cameras);
    lp_free_array(allocator, &world->camera_slots.slots);
    lp_free_array(allocator, &world->mode_names);
    for (size_t i = 0; i < world->links.list.count; i++)
        lp_free(allocator, world->links.list.items[i], 1, sizeof(OffMeshLink));
    lp_free_array(allocator, &world->links.list);
    lp_free_array(allocator, &world->links.slots.slots);
    lp_free_array(allocator, &world->volumes);
    lp_free_array(allocator, &world->volume_slots.slots);
    lp_free_array(allocator, &world->movers);
    lp_free_array(allocator, &world->slots.slots);
    lp_queue_free(&world->events, allocator);
    lp_queue_free(&world->sent, allocator);
    lp_queue_free(&world->delivering, allocator);
    lp_jobs_free(world);
    lp_walk_memory_free(&world->memory, allocator);
    lp_store_free(&world->collision.store);
}

void lope_world_destroy(lope_world *world) {
    if (!world) return;
    world->doomed = true;
    if (world->phase != PHASE_IDLE) return;
    world->phase = PHASE_PREPARE; /* so that `closing` can neither step nor destroy it again */
    release_tokens(world);
    if (world->hooks.closing) world->hooks.closing(world->hooks.user, world);
    free_contents(world);
    lp_free(&world->allocator, world, 1, sizeof *world);
}

bool lp_world_begin_call(lope_world *world, const char *what, lope_error *error) {
    if (!lp_check_given(world, "the world", error)) return false;
    if (world->phase != PHASE_IDLE)
        return lp_fail(error, LOPE_ERROR_STATE, "nothing can be %s from inside a step", what);
    world->phase = PHASE_PREPARE;
    return true;
}

void lp_world_end_call(lope_world *world) {
    world->phase = PHASE_IDLE;
    if (world->doomed) lope_world_destroy(world);
}

bool lope_world_set_hooks(lope_world *world, const lope_hooks *given, lope_error *error) {
    lope_hooks hooks = {.size = sizeof hooks};
    if (!lp_check_given(world, "the world", error) ||
        !lp_def_take(&hooks, given, "lope_hooks", error))
        return false;
    if (given && world->hooked) {
        return lp_fail(error, LOPE_ERROR_STATE, "the world already has hooks or a script");
    }
    release_tokens(world);
    world->hooks = hooks;
    world->hooked = given != NULL;
    return true;
}

Surroundings lp_world_surroundings(lope_world *world) {
    return (Surroundings){&world->collision, &world->gravity,  &world->volumes,
                          &world->memory,    &world->surfaces, NULL};
}

double lope_world_time(const lope_world *world) {
    return world ? world->time : 0;
}

uint64_t lope_world_seed(const lope_world *world) {
    return world ? world->def.seed : 0;
}

double lope_world_tick_rate(const lope_world *world) {
    return world ? world->def.tick_rate : 0;
}

bool lope_world_stepping(const lope_world *world) {
    return world && world->phase != PHASE_IDLE;
}

const lope_allocator *lope_world_allocator(const lope_world *world) {
    return world ? &world->allocator : NULL;
}

void lope_world_log(const lope_world *world, lope_log_level level, const char *message) {
    if (!world || !message) return;
    if (world->def.log) {
        world->def.log(world->def.log_user, level, message);
    } else {
        (void)fprintf(stderr, "%s\n", message);
    }
}

void lp_world_count(lope_world *world) {
    lope_stats *stats = &world->stats;
    stats->movers = world->slots.live;
    stats->solids = world->collision.store.slots.live;
    stats->triangles = world->collision.store.triangles;
    stats->solid_changes = world->collision.version - 1;
    stats->volumes = world->volumes.count;
    stats->gathers = world->memory.nearby.gathers;
    stats->bad_shapes = world->memory.nearby.bad_shapes;
    stats->solver_limits = world->memory.limits;
}

const lope_stats *lope_world_stats(const lope_world *world) {
    static const lope_stats none;
    return world ? &world->stats : &none;
}
