/* Navigation surfaces in a snapshot. */
#include "nav/image.h"
#include "nav/survey.h"
#include "world/save/save.h"

bool lp_surfaces_write(Saver *saver) {
    const lope_world *world = saver->world;
    Writer *writer = &saver->writer;
    lp_slots_write(writer, &world->surface_slots);
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[i];
        lp_roster_write_id(writer, surface->handle.id);
        lp_surface_write_status(writer, surface);
        if (saver->purpose != FOR_SNAPSHOT) continue;
        if (!lp_surface_draw_image(surface)) return lp_no_memory(saver->error);
        write_whole(writer, surface->baseline ? surface->baseline->digest : 0, 8);
        write_varint(writer, surface->image.count);
        write_bytes(writer, surface->image.items, surface->image.count);
    }
    return true;
}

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

static bool is_drawn_as(Surface *own, uint64_t digest, Reader image) {
    return own && (own->baseline ? own->baseline->digest : 0) == digest &&
           lp_surface_draw_image(own) && own->image.count == image.size &&
           memcmp(own->image.items, image.bytes, image.size) == 0;
}

/* A scene builds another surface after its tuning is edited, or in a later release. The saved game
 * must still open, so the world's own is kept and repaired; if it has none, it goes without. */
static bool read_surface(Loader *loader, StagedSurface *staged, uint64_t id) {
    Source *source = &loader->source, image = *source;
    if (!lp_surface_read_status(source, &staged->status)) return false;
    uint64_t digest = read_whole(&source->reader, 8);
    size_t size = read_count(&source->reader, 1);
    image.reader = (Reader){read_bytes(&source->reader, size), size, 0, false};
    if (!source_holds(source, size > 0, "a surface is empty") || !image.reader.bytes) return false;
    staged->surface = slots_get(&loader->world->surface_slots, id);
    if (is_drawn_as(staged->surface, digest, image.reader)) return true;
    Surface *baseline = digest ? find_baseline(loader, digest) : NULL;
    staged->doubted = digest && !baseline;
    if (staged->doubted) return true;
    staged->surface = lp_surface_read_image(&image, baseline);
    if (staged->surface) staged->surface->handle.id = id;
    return staged->surface != NULL;
}

bool lp_surfaces_read(Loader *loader) {
    Source *source = &loader->source;
    size_t count;
    if (!lp_roster_read(source, &loader->surface_slots, &count)) return false;
    for (uint64_t id; count > 0; count--) {
        StagedSurface staged = {0};
        if (!lp_reserve(source->allocator, &loader->surfaces, loader->surfaces.count + 1))
            return loader_starves(loader);
        if (!lp_roster_read_id(source, &loader->surface_slots, &id) ||
            !read_surface(loader, &staged, id))
            return false;
        if (!staged.surface) continue;
        loader->surfaces.items[loader->surfaces.count++] = staged;
        lp_roster_put(&loader->surface_slots, id, staged.surface);
    }
    return lp_reserve(source->allocator, &loader->world->surfaces, loader->surfaces.count) ||
           loader_starves(loader);
}

/* A host may hold a pointer to the facts of the world's own, so that one gets the contents. */
static void commit_surface(Loader *loader, StagedSurface *staged) {
    uint64_t id = staged->surface->handle.id;
    Slots *slots = &loader->world->surface_slots;
    Surface *made = staged->surface, *own = slots_get(slots, id);
    if (own && own != made) {
        Surface old = *own;
        *own = *made;
        *made = old;
        staged->surface = loader->surface_slots.slots.slots.items[(uint32_t)id].object = own;
        slots->slots.items[(uint32_t)id].object = made;
    }
    if (!staged->doubted) {
        lp_surface_take_status(staged->surface, &staged->status);
        return;
    }
    staged->surface->repairs = staged->status.repairs + 2; /* every route is planned again */
    lp_survey_doubt(staged->surface, BOUNDS_ALL);
}

void lp_surfaces_commit(Loader *loader) {
    lope_world *world = loader->world;
    world->surfaces.count = loader->surfaces.count;
    for (size_t i = 0; i < loader->surfaces.count; i++) {
        commit_surface(loader, &loader->surfaces.items[i]);
        world->surfaces.items[i] = loader->surfaces.items[i].surface;
    }
    lp_roster_commit(&loader->surface_slots, &world->surface_slots);
}

void lp_surfaces_release(Loader *loader) {
    const lope_world *world = loader->world;
    const Slots *slots = &loader->surface_slots.slots;
    for (size_t i = 0; i < slots->slots.count; i++) {
        Surface *surface = slots->slots.items[i].object;
        if (surface && slots_get(&world->surface_slots, surface->handle.id) != surface)
            lp_surface_destroy(surface);
    }
    lp_roster_release(&loader->surface_slots, &world->allocator);
    lp_free_array(&world->allocator, &loader->surfaces);
}
