/* A world's list of surfaces, and the work that a tick does on each. */
#include "nav/build/repair.h"
#include "nav/copy.h"
#include "world/navigation/rebuilds.h"

/* ---- The list ---- */

bool lp_world_list_surface(lope_world *world, Surface *surface) {
    if (lp_reserve(&world->allocator, &world->surfaces, world->surfaces.count + 1))
        surface->handle.id = lp_slots_add(&world->surface_slots, &world->allocator, surface);
    if (!surface->handle.id) return lp_surface_destroy(surface), false;
    world->surfaces.items[world->surfaces.count++] = surface;
    return true;
}

static void discard(lope_world *world, Surface *surface) {
    Surface *baseline = surface->baseline;
    lp_scene_discard(world, LOPE_OBJECT_SURFACE, surface->handle.id);
    lp_slots_remove(&world->surface_slots, surface->handle.id);
    lp_remove_pointer(&world->surfaces, surface);
    lp_surface_destroy(surface);
    if (baseline && baseline->origin == FROM_SCENE && !scene_is_named(&world->scene)) {
        lp_remove_pointer(&world->scene.baselines, baseline);
        lp_surface_destroy(baseline);
    }
}

static Surface *stand_in_of(const lope_world *world, const Surface *surface) {
    Surface *stand_in = slots_get(&world->surface_slots, surface->stand_in.id);
    return surface->building && !surface->retired && stand_in && !stand_in->building ? stand_in
                                                                                     : NULL;
}

static bool stands_in(const lope_world *world, const Surface *surface) {
    for (size_t i = 0; i < world->surfaces.count; i++) {
        if (world->surfaces.items[i]->stand_in.id == surface->handle.id) return true;
    }
    return false;
}

static void update_facts(Surface *surface) {
    surface->facts.repairing = surface->building || surface_has_repairs(surface);
}

void lp_world_tidy_surfaces(lope_world *world) {
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[i];
        if (!stand_in_of(world, surface)) surface->stand_in.id = 0;
        update_facts(surface);
    }
    for (size_t i = world->surfaces.count; i-- > 0;) {
        Surface *surface = world->surfaces.items[i];
        if (surface->retired && !stands_in(world, surface)) discard(world, surface);
    }
    lp_baselines_trim(world);
}

void lp_surfaces_swap(Surface *a, Surface *b) {
    Surface first = *a, second = *b;
    first.handle = b->handle;
    second.handle = a->handle;
    *a = second;
    *b = first;
}

/* ---- Changes of solids ---- */

/* A solid that the scene adds after a build is in no baseline so far. */
static void note_change_of_scene(lope_world *world, lope_bounds bounds) {
    lp_scene_solids_forget(&world->baselines.scene_solids);
    for (size_t i = 0; i < world->baselines.bakes.count; i++)
        world->baselines.bakes.items[i]->recipe.surface->outdated = true;
    for (size_t i = 0; i < world->scene.baselines.count; i++) {
        Surface *baseline = world->scene.baselines.items[i];
        baseline->unseen = bounds_join(baseline->unseen, bounds);
    }
}

void lp_world_invalidate_surfaces(void *user, lope_bounds bounds) {
    lope_world *world = user;
    if (!world->scene.sealed) note_change_of_scene(world, bounds);
    for (size_t i = 0; i < world->surfaces.count; i++)
        lp_surface_invalidate(world->surfaces.items[i], bounds);
}

static void doubt_originals(const Store *store, Surface *surface) {
    for (size_t i = 0; i < store->originals.count; i++) {
        const Solid *original = store->originals.items[i];
        if (!original || (!original->movable && lp_store_find(store, original->handle) == original))
            continue;
        Solid at_home = *original;
        lp_solid_place(&at_home, original->home);
        lp_surface_invalidate(surface, solid_reach(&at_home));
    }
}

/* Nothing tells where a host's solids differ from the scene's. */
void lp_world_invalidate_surfaces_differences(const lope_world *world, Surface *surface) {
    const Store *store = &world->collision.store;
    lp_surface_invalidate(surface, world->collision.host ? BOUNDS_ALL : surface->baseline->unseen);
    doubt_originals(store, surface);
    for (size_t i = 0; i < store->slots.slots.count; i++) {
        const Solid *solid = store->slots.slots.items[i].object;
        if (solid && (!solid->origin || solid->movable))
            lp_surface_invalidate(surface, solid_reach(solid));
    }
}

/* ---- A tick's work ---- */

/* Gives a surface a fresh copy of a baseline, and has it repaired where the solids differ. */
static bool reset(lope_world *world, Surface *surface, Surface *baseline) {
    Surface *copy = lp_baseline_take_copy(baseline);
    if (!copy || !lp_surface_refresh(copy)) return lp_surface_destroy(copy), false;
    copy->building = surface->building;
    copy->stand_in = surface->stand_in;
    copy->successor_of = surface->successor_of;
    copy->repairs = surface->repairs + 2; /* so that every route is planned again */
    copy->facts.surveyed += surface->facts.surveyed;
    lp_world_invalidate_surfaces_differences(world, copy);
    lp_surfaces_swap(surface, copy);
    lp_surface_destroy(copy);
    update_facts(surface);
    return true;
}

static void report_full(lope_world *world, const Surface *surface) {
    lope_error error;
    lp_set_error(&error, LOPE_ERROR_STATE,
                 "the surface for a radius of %s m has met its limit of %zu nodes, and leaves out "
                 "the farthest ground; build it with a larger max_nodes",
                 lp_number(surface->profile.size.radius).text, surface->max_nodes);
    lope_world_report_error(world, (lope_mover){0}, error.message, NULL);
}

/* The bake may be ahead after a rollback, so it is the steps granted that say when it is ready. */
static bool await_baseline(lope_world *world, Surface *surface, double *steps) {
    if (*steps <= 0) return true;
    double granted = surface->build_steps + *steps;
    const Bake *bake = lp_baselines_bake(world, surface, granted, SIZE_MAX);
    if (!bake) return false;
    if (!bake->done || bake->steps > granted) {
        surface->build_steps = granted;
        *steps = 0;
        return true;
    }
    if (!reset(world, surface, bake->recipe.surface)) return false;
    *steps = lp_min(*steps, granted - bake->steps);
    if (bake->full) report_full(world, surface);
    return true;
}

static const lope_point *feet_of(const void *world, size_t index) {
    const Mover *mover = ((const lope_world *)world)->movers.items[index];
    return mover->handle.id ? &mover->controller.stance.feet : NULL;
}

bool lp_world_update_surface(lope_world *world, Surface *surface, double *steps) {
    if (!surface->baseline && world->baselines.to_unpack) return false;
    if (!surface->facts.repairing) return true;
    if (!surface->baseline && !await_baseline(world, surface, steps)) return false;
    if (!surface->baseline) return true;
    Terrain terrain = lp_world_terrain(world);
    uint32_t before = surface->repairs;
    bool ok = lp_surface_repair(surface, &terrain,
                                &(Occupants){world->movers.count, feet_of, world}, steps);
    if (surface->repairs != before) {
        surface->true_at = surface->repaired_at;
        surface->repaired_at = world->time;
    }
    if (surface->repairs != before || !surface_has_repairs(surface)) surface->building = false;
    update_facts(surface);
    return ok;
}

bool lp_world_finish_surface(lope_world *world, Surface *surface) {
    return lp_world_update_surface(world, surface, &(double){INFINITY}) &&
           lp_surface_refresh(surface);
}
