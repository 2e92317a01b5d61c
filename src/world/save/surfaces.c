/* Navigation surfaces in a snapshot. The durable part has only what each was built from. */
#include "nav/archive.h"
#include "nav/image.h"
#include "nav/survey.h"
#include "world/save/save.h"

static bool write_exact(Saver *saver, Surface *surface) {
    Writer *writer = &saver->writer;
    lp_surface_write_status(writer, surface);
    if (saver_hashes(saver)) return true;
    if (!lp_surface_draw_image(surface)) return lp_no_memory(saver->error);
    write_whole(writer, surface->baseline ? surface->baseline->digest : 0, 8);
    write_bytes(writer, surface->image.items, surface->image.count);
    return true;
}

bool lp_surfaces_write(Saver *saver) {
    const lope_world *world = saver->world;
    Writer *writer = &saver->writer;
    ListWriter list = lp_roster_begin(saver, LOPE_OBJECT_SURFACE);
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[i];
        Nest item = lp_roster_begin_item(saver, &list, surface->handle.id, ROOM_LARGE);
        Nest part = nest_begin(writer, SURFACE_TAG_RECIPE, ROOM_SMALL);
        if (!saver_hashes(saver)) lp_surface_write_head(writer, surface);
        lp_nest_end(writer, part);
        part = nest_begin(writer, SURFACE_TAG_EXACT, ROOM_LARGE);
        if (!write_exact(saver, surface)) return false;
        lp_nest_end(writer, part);
        lp_nest_end(writer, item);
    }
    lp_list_end(writer, list.nest);
    return true;
}

/* ---- Reading ---- */

/* Each serves once, or a few bytes could ask for any number of copies. */
static Surface *find_baseline(const Loader *loader, uint64_t digest) {
    const SurfaceList *baselines = &loader->world->scene.baselines;
    Surface *found = NULL;
    for (size_t i = 0; !found && i < baselines->count; i++) {
        if (baselines->items[i]->digest == digest) found = baselines->items[i];
    }
    for (size_t i = 0; found && i < loader->surfaces.count; i++) {
        const Surface *baseline = loader->surfaces.items[i].surface->baseline;
        if (baseline && baseline->digest == digest) return NULL;
    }
    return found;
}

static bool is_drawn_as(Surface *own, uint64_t digest, const Reader *image) {
    return own && (own->baseline ? own->baseline->digest : 0) == digest &&
           lp_surface_draw_image(own) && own->image.count == bytes_left(image) &&
           memcmp(own->image.items, image->bytes + image->at, own->image.count) == 0;
}

/* Leaves `from_exact` false if the scene now builds another surface, as after a tuning is edited.
 */
static bool read_exact(Loader *loader, StagedSurface *staged, Surface *own, Excerpt bytes) {
    Source source = source_within(&loader->source, bytes);
    if (!lp_surface_read_status(&source, &staged->status)) return false;
    uint64_t digest = read_whole(&source.reader, 8);
    if (!source_holds(&source, bytes_left(&source.reader) > 0, "a surface is empty")) return false;
    bool is_own = is_drawn_as(own, digest, &source.reader);
    Surface *baseline = digest && !is_own ? find_baseline(loader, digest) : NULL;
    if (!is_own && digest && !baseline) return true;
    staged->from_exact = true;
    staged->surface = is_own ? own : lp_surface_read_image(&source, baseline);
    return staged->surface != NULL;
}

/* It has no nodes until the ticks have flooded it. */
static bool read_recipe(Loader *loader, StagedSurface *staged, Excerpt recipe) {
    Source source = source_within(&loader->source, recipe);
    staged->surface = lp_surface_read_head(&source.reader, source.allocator, source.error);
    if (staged->surface) lp_survey_doubt(staged->surface, BOUNDS_ALL);
    return staged->surface != NULL;
}

/* A surface of the scene is the world's own, if that is still there. */
static bool read_surface(Loader *loader, Listed *listed, StagedSurface *staged) {
    Surface *own = slots_get(&loader->world->surface_slots, listed->id);
    SavedSurface saved;
    if (!lp_saved_surface_read(&loader->source, listed->record, &saved)) return false;
    if (loader->uses_exact && !listed->edits) {
        if (!read_exact(loader, staged, own, saved.exact)) return false;
        if (staged->from_exact) return true;
        if (!lp_differs(loader, NULL, "the scene builds another navigation surface")) return false;
    }
    if (listed->blueprint && own && !listed->blueprint->disowned)
        return staged->surface = own, true;
    return !saved.recipe.bytes || read_recipe(loader, staged, saved.recipe);
}

bool lp_surfaces_read(Loader *loader) {
    Roster *roster = &loader->rosters[LOPE_OBJECT_SURFACE];
    for (size_t i = 0; i < roster->items.count; i++) {
        Listed *listed = &roster->items.items[i];
        StagedSurface staged = {0};
        if (!lp_reserve(loader->source.allocator, &loader->surfaces, loader->surfaces.count + 1))
            return loader_starves(loader);
        if (!read_surface(loader, listed, &staged)) return false;
        if (!staged.surface) continue;
        staged.surface->handle.id = listed->id;
        listed->object = staged.surface;
        loader->surfaces.items[loader->surfaces.count++] = staged;
    }
    return lp_reserve(loader->source.allocator, &loader->world->surfaces, loader->surfaces.count) ||
           loader_starves(loader);
}

/* ---- Committing ---- */

/* A host may hold a pointer to the facts of the world's own, so that one gets the contents. */
static void commit_surface(Loader *loader, StagedSurface *staged) {
    uint64_t id = staged->surface->handle.id;
    Slots *slots = &loader->world->surface_slots;
    Surface *made = staged->surface, *own = slots_get(slots, id);
    if (own && own != made) {
        Surface old = *own;
        *own = *made;
        *made = old;
        staged->surface = listed_as(loader, LOPE_OBJECT_SURFACE, id)->object = own;
        slots->slots.items[(uint32_t)id].object = made;
    }
    if (staged->from_exact) {
        lp_surface_take_status(staged->surface, &staged->status);
    } else {
        staged->surface->repairs = staged->status.repairs + 2; /* every route is planned again */
    }
}

void lp_surfaces_commit(Loader *loader) {
    lope_world *world = loader->world;
    world->surfaces.count = loader->surfaces.count;
    for (size_t i = 0; i < loader->surfaces.count; i++) {
        commit_surface(loader, &loader->surfaces.items[i]);
        world->surfaces.items[i] = loader->surfaces.items[i].surface;
    }
    lp_roster_commit(loader, LOPE_OBJECT_SURFACE);
}

bool lp_surfaces_are_kept(const Loader *loader) {
    for (size_t i = 0; i < loader->surfaces.count; i++) {
        if (!loader->surfaces.items[i].from_exact) return true;
    }
    return false;
}

void lp_surfaces_doubt(const Loader *loader, lope_bounds bounds) {
    for (size_t i = 0; i < loader->surfaces.count; i++) {
        if (!loader->surfaces.items[i].from_exact)
            lp_survey_doubt(loader->surfaces.items[i].surface, bounds);
    }
}

static void release(const lope_world *world, Surface *surface) {
    if (surface && slots_get(&world->surface_slots, surface->handle.id) != surface)
        lp_surface_destroy(surface);
}

/* The new ones go after a failure, and the old ones after a commit. */
void lp_surfaces_release(Loader *loader) {
    const Slots *old = &loader->rosters[LOPE_OBJECT_SURFACE].slots;
    for (size_t i = 0; loader->committed && i < old->slots.count; i++)
        release(loader->world, old->slots.items[i].object);
    for (size_t i = 0; !loader->committed && i < loader->surfaces.count; i++)
        release(loader->world, loader->surfaces.items[i].surface);
    lp_free_array(loader->source.allocator, &loader->surfaces);
}
