/* A surface in the exact part of a snapshot: its status, the name of its baseline, and how it
 * differs from that. */
#include "nav/build/repair.h"
#include "nav/image.h"
#include "snapshot/save.h"

/* Written in place of a BaselineOrigin for a surface that is waiting for its baseline. */
enum { AWAITED = FROM_NODES + 1 };

/* A surface and its stand-in may share a baseline. Any more, and a few bytes could ask for any
 * number of copies. */
enum { MOST_SHARERS = 2 };

/* ---- Writing ---- */

static void write_list(Writer *writer, const ByteList *list) {
    size_t count = list ? list->count : 0;
    write_varint(writer, count);
    if (count > 0) write_bytes(writer, list->items, count);
}

/* A reloaded tuning changes what the scene builds, so a stand-in from the scene has its recipe too,
 * if that would give the same nodes. */
static const ByteList *name_of(const Surface *surface) {
    const Surface *baseline = surface->baseline;
    if (!baseline) return &surface->recipe;
    if (baseline->origin == FROM_NODES) return &baseline->image;
    bool follows_recipe = !bounds_touch(&baseline->unseen, &baseline->unseen);
    return baseline->origin == FROM_RECIPE || (surface->retired && follows_recipe)
               ? &baseline->recipe
               : NULL;
}

static bool draw_images(Surface *surface) {
    Surface *baseline = surface->baseline;
    return !baseline || (lp_surface_draw_image(surface) &&
                         (baseline->origin != FROM_NODES || lp_surface_draw_image(baseline)));
}

bool lp_exact_surface_write(Saver *saver, Surface *surface) {
    Writer *writer = &saver->writer;
    const Surface *baseline = surface->baseline;
    lp_surface_write_status(writer, surface);
    if (saver_hashes(saver)) return true;
    if (!draw_images(surface)) return lp_no_memory(saver->error);
    unsigned origin = surface_is_packed(surface) ? FROM_RECIPE : AWAITED;
    write_whole(writer, baseline ? baseline->origin : origin, 1);
    write_list(writer, name_of(surface));
    write_whole(writer, baseline ? baseline->digest : surface->digest, 8);
    write_whole(writer, baseline ? baseline->nodes.count : surface->baseline_nodes, 4);
    write_list(writer, &surface->image);
    return true;
}

/* ---- Reading ---- */

/* How the snapshot names a baseline. */
typedef struct BaselineName {
    uint64_t origin, digest;
    size_t nodes;
    Reader bytes; /* its recipe, or its nodes */
} BaselineName;

static Reader read_list(Reader *reader) {
    size_t size = read_count(reader, 1);
    return (Reader){read_bytes(reader, size), size, 0, false};
}

static Source source_of(const Loader *loader, Reader reader) {
    Source source = loader->source;
    source.reader = reader;
    return source;
}

static bool has_name(const Surface *baseline, const BaselineName *name) {
    const ByteList *bytes = baseline->origin == FROM_NODES ? &baseline->image : &baseline->recipe;
    return baseline->origin == name->origin && baseline->digest == name->digest &&
           (name->origin == FROM_SCENE || bytes_are(bytes, name->bytes.bytes, name->bytes.size));
}

/* Searches the scene's baselines and the first `bakes` bakes, which the world had before this
 * restore. */
static Surface *find_baseline(const lope_world *world, size_t bakes, const BaselineName *name) {
    for (size_t i = world->scene.baselines.count; i-- > 0;) {
        if (has_name(world->scene.baselines.items[i], name)) return world->scene.baselines.items[i];
    }
    while (bakes-- > 0) {
        const Bake *bake = world->baselines.bakes.items[bakes];
        if (bake->done && has_name(bake->recipe.surface, name)) return bake->recipe.surface;
    }
    return NULL;
}

static size_t count_sharers(const Loader *loader, const Surface *baseline) {
    size_t count = 0;
    for (size_t i = 0; i < loader->surfaces.count; i++)
        count += loader->surfaces.items[i].surface->baseline == baseline;
    return count;
}

/* A surface with no nodes, which waits for a recipe's baseline. */
static Surface *read_awaiting(const Loader *loader, Reader bytes) {
    Source source = source_of(loader, bytes);
    Recipe recipe = {0};
    Surface *surface = NULL;
    if (lp_recipe_read(&source, &recipe)) surface = recipe.surface, recipe.surface = NULL;
    lp_recipe_free(&recipe, source.allocator);
    return surface;
}

static Surface *read_packed(const Loader *loader, const BaselineName *name, Reader image) {
    Surface *surface = read_awaiting(loader, name->bytes);
    if (!surface) return NULL;
    if (!lp_reserve(surface->allocator, &surface->image, image.size))
        return lp_surface_destroy(surface), (void)loader_starves(loader), NULL;
    memcpy(surface->image.items, image.bytes, image.size);
    surface->image.count = image.size;
    surface->digest = loader->world->baselines.scene_solids.digest;
    surface->baseline_nodes = name->nodes;
    return surface;
}

static Surface *read_baseline(const Loader *loader, Reader bytes) {
    Source source = source_of(loader, bytes);
    Surface *baseline = lp_surface_read_image(&source, NULL);
    if (baseline && !lp_baselines_keep(loader->world, baseline))
        return (void)loader_starves(loader), NULL;
    return baseline;
}

/* The world's own surface is kept if it is equal. */
static Surface *read_on_baseline(const Loader *loader, Surface *own, Surface *baseline,
                                 Reader image) {
    if (own && own->baseline == baseline && lp_surface_draw_image(own) &&
        bytes_are(&own->image, image.bytes, image.size))
        return own;
    Source source = source_of(loader, image);
    return lp_surface_read_image(&source, baseline);
}

/* Nothing is built here, so that bad bytes are refused before they have cost that. */
static bool read_without_baseline(Loader *loader, StagedSurface *staged, const BaselineName *name,
                                  Reader image) {
    SceneSolids *solids = &loader->world->baselines.scene_solids;
    if (name->bytes.size == 0 || loader->reshaped) return true;
    if (!lp_scene_solids_prepare(solids, &loader->world->collision)) return loader_starves(loader);
    if (name->origin == FROM_RECIPE && name->digest != solids->digest) return true;
    return (staged->surface = read_packed(loader, name, image)) != NULL;
}

bool lp_exact_surface_read(Loader *loader, Excerpt bytes, StagedSurface *staged, Surface *own,
                           size_t bakes) {
    Source source = source_within(&loader->source, bytes);
    const Surface *status = &staged->status;
    if (!lp_surface_read_status(&source, &staged->status)) return false;
    BaselineName name = {.origin = read_whole(&source.reader, 1)};
    name.bytes = read_list(&source.reader);
    name.digest = read_whole(&source.reader, 8);
    name.nodes = read_whole(&source.reader, 4);
    Reader image = read_list(&source.reader);
    bool sound = name.origin == AWAITED ? status->building && !surface_has_repairs(status)
                                        : name.origin < AWAITED && image.size > 0;
    if (!source_holds(&source, sound, "a surface is wrong") || !lp_source_end(&source))
        return false;
    if (name.origin == AWAITED)
        return (staged->surface = read_awaiting(loader, name.bytes)) != NULL;
    Surface *baseline = find_baseline(loader->world, bakes, &name);
    if (baseline && count_sharers(loader, baseline) == MOST_SHARERS)
        return lp_damaged(&source, "too many surfaces have the same baseline");
    if (!baseline && name.origin != FROM_NODES)
        return read_without_baseline(loader, staged, &name, image);
    if (!baseline) baseline = read_baseline(loader, name.bytes);
    return baseline && (staged->surface = read_on_baseline(loader, own, baseline, image)) != NULL;
}
