/* Navigation surfaces in a snapshot. The durable part has only the head of each: its body, limits
 * and seeds. Without the exact part, a surface of the scene starts again from its baseline, and a
 * later one is built again. */
#include "nav/copy.h"
#include "nav/image.h"
#include "nav/serialize.h"
#include "snapshot/save.h"
#include "world/navigation/rebuilds.h"

/* Steps of building and repair that such a restore does at once: this many, and this many for each
 * node that the scene built. That is about what the scene took. The ticks do the rest. */
enum { LOADING_STEPS = 2000000, LOADING_STEPS_A_NODE = 100 };

/* A retired surface has only an exact part, and is not listed as the scene's. */
bool lp_surfaces_write(Saver *saver) {
    const lope_world *world = saver->world;
    Writer *writer = &saver->writer;
    ListWriter list = lp_roster_begin(saver, LOPE_OBJECT_SURFACE);
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[i];
        uint64_t id = surface->handle.id;
        Nest item = surface->retired ? item_begin(writer, id, false, ROOM_LARGE)
                                     : lp_roster_begin_item(saver, &list, id, ROOM_LARGE);
        if (!saver_hashes(saver) && !surface->retired) {
            Nest head = nest_begin(writer, SURFACE_TAG_RECIPE, ROOM_SMALL);
            lp_surface_write_head(writer, surface);
            nest_end(writer, head);
        }
        Nest exact = nest_begin(writer, SURFACE_TAG_EXACT, ROOM_LARGE);
        if (!lp_exact_surface_write(saver, surface)) return false;
        nest_end(writer, exact);
        nest_end(writer, item);
    }
    lp_list_end(writer, list.nest);
    return true;
}

/* ---- Reading ---- */

/* Prefers the baseline of the world's own surface, if that is up to date and has the wanted
 * profile. */
static Surface *baseline_for(const lope_world *world, const Listed *listed, const Surface *own,
                             const Surface *saved) {
    Surface *baseline = own ? own->baseline : NULL;
    if (baseline && !baseline->outdated &&
        (listed->edits || !saved || lp_same_profile(&saved->profile, &own->profile)))
        return baseline;
    for (size_t i = 0; i < world->scene.baselines.count; i++) {
        if (world->scene.baselines.items[i]->handle.id == listed->id)
            return world->scene.baselines.items[i];
    }
    return baseline;
}

/* Stages an empty surface to be built. Its recipe is written again once the gravity is restored. */
static bool stage_build(const Loader *loader, StagedSurface *staged, const Surface *head) {
    Surface *surface = lp_surface_create_like(head, &head->profile);
    if (!surface || !lp_recipe_write(surface, NULL, 0, &loader->world->gravity))
        return lp_surface_destroy(surface), loader_starves(loader);
    surface->building = true;
    return staged->surface = surface, true;
}

/* `saved` is NULL if the snapshot has no recipe for the surface. */
static bool stage_durable(const Loader *loader, const Listed *listed, StagedSurface *staged,
                          const Surface *saved) {
    if (!listed->blueprint) return !saved || stage_build(loader, staged, saved);
    const Surface *own =
        listed->blueprint->disowned ? NULL : slots_get(&loader->world->surface_slots, listed->id);
    const Surface *head = own && (listed->edits || !saved) ? own : saved;
    Surface *baseline = baseline_for(loader->world, listed, own, saved);
    if (!baseline) return !head || stage_build(loader, staged, head);
    staged->saved_kind = saved ? saved->profile : baseline->profile;
    staged->own_kind = own ? own->profile : baseline->profile;
    staged->surface = lp_baseline_take_copy(baseline);
    if (staged->surface && lp_surface_refresh(staged->surface)) return true;
    return lp_surface_destroy(staged->surface), loader_starves(loader);
}

static bool read_durable(const Loader *loader, const Listed *listed, StagedSurface *staged,
                         Excerpt head) {
    Source source = source_within(&loader->source, head);
    Surface *saved =
        head.bytes ? lp_surface_read_head(&source.reader, source.allocator, source.error) : NULL;
    bool good = (saved || !head.bytes) && stage_durable(loader, listed, staged, saved);
    lp_surface_destroy(saved);
    return good;
}

/* If a surface cannot be read exactly, this clears `surfaces_are_exact` and stops. */
static bool read_all(Loader *loader) {
    lope_world *world = loader->world;
    Roster *roster = &loader->rosters[LOPE_OBJECT_SURFACE];
    size_t bakes = world->baselines.bakes.count;
    for (size_t i = 0; i < roster->items.count; i++) {
        Listed *listed = &roster->items.items[i];
        StagedSurface staged = {.handle = {listed->id}};
        Surface *own = slots_get(&world->surface_slots, listed->id);
        SavedSurface saved;
        if (!lp_reserve(loader->source.allocator, &loader->surfaces, loader->surfaces.count + 1))
            return loader_starves(loader);
        if (!lp_saved_surface_read(&loader->source, listed->record, &saved) ||
            !(loader->surfaces_are_exact
                  ? lp_exact_surface_read(loader, saved.exact, &staged, own, bakes)
                  : read_durable(loader, listed, &staged, saved.recipe)))
            return false;
        listed->object = staged.surface;
        if (!staged.surface && loader->surfaces_are_exact)
            return loader->surfaces_are_exact = false, true;
        if (!staged.surface) continue;
        staged.surface->handle = staged.handle;
        loader->surfaces.items[loader->surfaces.count++] = staged;
    }
    return lp_reserve(loader->source.allocator, &world->surfaces, loader->surfaces.count) ||
           loader_starves(loader);
}

static void release(const lope_world *world, Surface *surface) {
    if (surface && slots_get(&world->surface_slots, surface->handle.id) != surface)
        lp_surface_recycle(surface);
}

static void release_staged(Loader *loader) {
    while (loader->surfaces.count > 0)
        release(loader->world, loader->surfaces.items[--loader->surfaces.count].surface);
}

/* One surface may stand in for another, so either all are exact or none is. */
bool lp_surfaces_read(Loader *loader) {
    const Roster *roster = &loader->rosters[LOPE_OBJECT_SURFACE];
    loader->surfaces_are_exact = loader->uses_exact;
    for (size_t i = 0; i < roster->items.count; i++)
        loader->surfaces_are_exact &= !roster->items.items[i].edits;
    if (!loader->surfaces_are_exact) return read_all(loader);
    if (!read_all(loader)) return false;
    if (loader->surfaces_are_exact) return true;
    release_staged(loader);
    return lp_differs(loader, NULL, "the scene builds another navigation surface") &&
           read_all(loader);
}

/* ---- Committing ---- */

/* A host may hold a pointer to a surface's facts, so the staged contents move into the world's own
 * Surface. */
static void keep_address(Loader *loader, StagedSurface *staged) {
    uint64_t id = staged->handle.id;
    Slots *slots = &loader->world->surface_slots;
    Surface *made = staged->surface, *own = slots_get(slots, id);
    if (!own || own == made) return;
    lp_surfaces_swap(own, made);
    staged->surface = listed_as(loader, LOPE_OBJECT_SURFACE, id)->object = own;
    slots->slots.items[(uint32_t)id].object = made;
}

void lp_surfaces_commit(Loader *loader) {
    lope_world *world = loader->world;
    world->surfaces.count = loader->surfaces.count;
    for (size_t i = 0; i < loader->surfaces.count; i++) {
        StagedSurface *staged = &loader->surfaces.items[i];
        keep_address(loader, staged);
        Surface *surface = world->surfaces.items[i] = staged->surface;
        if (loader->surfaces_are_exact) lp_surface_take_status(surface, &staged->status);
        if (surface_is_packed(surface)) surface->facts.node_count = staged->status.facts.node_count;
    }
    lp_roster_commit(loader, LOPE_OBJECT_SURFACE);
}

/* Frees the staged surfaces after a failure, and the replaced ones after a commit. */
void lp_surfaces_release(Loader *loader) {
    const Slots *old = &loader->rosters[LOPE_OBJECT_SURFACE].slots;
    for (size_t i = 0; loader->committed && i < old->slots.count; i++)
        release(loader->world, old->slots.items[i].object);
    if (loader->committed) return;
    release_staged(loader);
    lp_baselines_trim(loader->world);
}

/* ---- Settling ---- */

/* The scene's baseline may be for another body than play or a reload has given its movers. */
static void refit_movers(const Loader *loader, const StagedSurface *staged) {
    lope_world *world = loader->world;
    for (size_t i = 0; i < loader->movers.count; i++) {
        const StagedMover *mover = &loader->movers.items[i];
        Surface *surface = slots_get(&world->surface_slots, staged->handle.id);
        AgentProfile kind = lp_profile_of(mover_tuned(mover->home)), before = surface->profile;
        if (lp_same_profile(mover->retuned ? &mover->saved_kind : &kind, &staged->saved_kind) ||
            lp_same_profile(&kind, &staged->own_kind))
            lp_world_refit_surface(world, mover->home, surface, &before);
    }
}

/* Repairs come before builds, which may take all the steps. Without memory, the ticks try again. */
static void catch_up(lope_world *world) {
    double steps = LOADING_STEPS;
    for (size_t i = 0; i < world->scene.baselines.count; i++)
        steps += LOADING_STEPS_A_NODE * (double)world->scene.baselines.items[i]->nodes.count;
    for (int builds = 0; builds <= 1; builds++) {
        for (size_t i = 0; i < world->surfaces.count; i++) {
            Surface *surface = world->surfaces.items[i];
            if (surface->building != builds) continue;
            lp_world_update_surface(world, surface, &steps);
            lp_surface_refresh(surface);
        }
    }
}

static void settle_durable(const Loader *loader) {
    lope_world *world = loader->world;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[i];
        if (surface->baseline) lp_world_invalidate_surfaces_differences(world, surface);
        if (!surface->baseline) lp_recipe_write(surface, NULL, 0, &world->gravity);
    }
    for (size_t i = 0; i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        if (mover->agent) lp_agent_forget_surface(mover->agent);
    }
    world->baselines.to_unpack = false;
    for (size_t i = 0; i < loader->surfaces.count; i++) {
        if (loader->surfaces.items[i].saved_kind.size.radius > 0)
            refit_movers(loader, &loader->surfaces.items[i]);
    }
    lp_world_tidy_surfaces(world);
    catch_up(world);
}

void lp_surfaces_settle(Loader *loader) {
    if (loader->surfaces_are_exact) {
        lp_world_unpack_surfaces(loader->world);
    } else {
        settle_durable(loader);
    }
    lp_world_tidy_surfaces(loader->world);
}
