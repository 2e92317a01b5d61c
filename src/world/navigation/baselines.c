#include "nav/copy.h"
#include "nav/image.h"
#include "world/world.h"

/* A bake goes in slices of this many steps whatever the budget, since leaving off costs steps, and
 * a bake's total must be the same in every world. A slice can instead refresh or copy this much. */
enum { SLICE_STEPS = 250, SLICE_TILES = 3, SLICE_NODES = 1000 };

enum { MOST_UNUSED = 2, LEAST_ALLOWANCE = 1000000 };

static void free_bake(lope_world *world, Bake *bake) {
    if (bake) lp_recipe_free(&bake->recipe, &world->allocator);
    lp_free(&world->allocator, bake, 1, sizeof *bake);
}

static void discard(lope_world *world, Bake *bake) {
    lp_remove_pointer(&world->baselines.bakes, bake);
    free_bake(world, bake);
}

static Bake *add_bake(lope_world *world) {
    Bake *bake = lp_alloc(&world->allocator, 1, sizeof *bake);
    if (bake && lp_push(&world->allocator, &world->baselines.bakes, bake)) return bake;
    return free_bake(world, bake), NULL;
}

/* ---- From a surface that has been built ---- */

bool lp_baselines_keep(lope_world *world, Surface *baseline) {
    baseline->origin = FROM_NODES;
    baseline->unseen = BOUNDS_ALL;
    Bake *bake = add_bake(world);
    if (!bake) return lp_surface_destroy(baseline), false;
    *bake = (Bake){.recipe.surface = baseline, .done = true};
    return true;
}

static bool add_to_scene(lope_world *world, Surface *baseline) {
    baseline->origin = FROM_SCENE;
    baseline->digest = lp_surface_digest(baseline);
    if (lp_scene_solids_copy_host(&world->baselines.scene_solids, &world->collision, baseline) &&
        lp_push(&world->allocator, &world->scene.baselines, baseline))
        return true;
    return lp_surface_destroy(baseline), false;
}

Surface *lp_baselines_adopt(lope_world *world, Surface *built) {
    Surface *copy = lp_baseline_take_copy(built);
    if (!copy || !lp_surface_refresh(copy))
        return lp_surface_destroy(copy), lp_surface_destroy(built), NULL;
    if (world->scene.sealed ? lp_baselines_keep(world, built) : add_to_scene(world, built))
        return copy;
    return lp_surface_destroy(copy), NULL;
}

/* ---- From a recipe ---- */

static bool follows(const Bake *bake, const Surface *surface) {
    const Surface *baseline = bake->recipe.surface;
    return !baseline->outdated &&
           bytes_are(&baseline->recipe, surface->recipe.items, surface->recipe.count);
}

static Bake *begin_bake(lope_world *world, const Surface *surface) {
    Bake *bake = add_bake(world);
    if (!bake) return NULL;
    Source source = {.reader = {surface->recipe.items, surface->recipe.count, 0, false},
                     .what = "recipe",
                     .allocator = &world->allocator};
    if (!lp_recipe_read(&source, &bake->recipe)) return discard(world, bake), NULL;
    bake->recipe.gravity.host = world->gravity.host;
    bake->recipe.gravity.host_user = world->gravity.host_user;
    bake->recipe.surface->origin = FROM_RECIPE;
    bake->recipe.surface->digest = world->baselines.scene_solids.digest;
    return bake;
}

static Bake *find_bake(lope_world *world, const Surface *surface) {
    Baselines *baselines = &world->baselines;
    for (size_t i = baselines->bakes.count; i-- > 0;) {
        Bake *bake = baselines->bakes.items[i];
        if (!follows(bake, surface)) continue;
        lp_remove_pointer(&baselines->bakes, bake);
        return baselines->bakes.items[baselines->bakes.count++] = bake;
    }
    return begin_bake(world, surface);
}

/* False without memory. */
static bool do_slice(Bake *bake, Builder *builder) {
    Surface *baseline = bake->recipe.surface;
    double left = SLICE_STEPS;
    bake->steps += SLICE_STEPS;
    if (!bake->flooded) {
        bake->flooded = lp_builder_flood(builder, &bake->recipe.flood, &left);
        bake->full |= builder->full;
        bake->steps -= left;
        return !builder->scout.out_of_memory;
    }
    if (baseline->stale.count > 0) return lp_surface_refresh_tiles(baseline, SLICE_TILES);
    bake->done = bake->copied > baseline->nodes.count + baseline->tiles.count;
    bake->copied += SLICE_NODES;
    return lp_surface_refresh(baseline) && lp_baseline_prepare_copy(baseline, SLICE_NODES);
}

Bake *lp_baselines_bake(lope_world *world, const Surface *surface, double steps,
                        size_t most_nodes) {
    SceneSolids *solids = &world->baselines.scene_solids;
    Bake *bake =
        lp_scene_solids_prepare(solids, &world->collision) ? find_bake(world, surface) : NULL;
    if (!bake) return NULL;
    Surface *baseline = bake->recipe.surface;
    Terrain terrain = {&solids->collision, &bake->recipe.gravity, &world->memory};
    Builder builder;
    lp_builder_begin(&builder, baseline, &terrain);
    while (!bake->done && bake->steps < steps && baseline->nodes.count <= most_nodes) {
        /* A bake that failed part way no longer matches its recipe. */
        if (!do_slice(bake, &builder)) return discard(world, bake), NULL;
    }
    return bake;
}

/* The allowance does not depend on the snapshot, so forged bytes cannot ask for more. */
size_t lp_baselines_allowance(const lope_world *world) {
    size_t nodes = LEAST_ALLOWANCE;
    for (size_t i = 0; i < world->scene.baselines.count; i++)
        nodes += world->scene.baselines.items[i]->max_nodes;
    return nodes;
}

/* ---- Freeing ---- */

static void outdate(Surface *baseline) {
    baseline->outdated = baseline->origin != FROM_NODES;
    baseline->unseen = BOUNDS_ALL;
}

void lp_baselines_outdate(lope_world *world) {
    for (size_t i = 0; i < world->scene.baselines.count; i++)
        outdate(world->scene.baselines.items[i]);
    for (size_t i = 0; i < world->baselines.bakes.count; i++)
        outdate(world->baselines.bakes.items[i]->recipe.surface);
    /* The next tick would otherwise redo all the steps that the surfaces had been granted. */
    for (size_t i = 0; i < world->surfaces.count; i++) world->surfaces.items[i]->build_steps = 0;
}

static bool is_in_use(const lope_world *world, const Bake *bake) {
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const Surface *surface = world->surfaces.items[i];
        if (surface->baseline ? surface->baseline == bake->recipe.surface : follows(bake, surface))
            return true;
    }
    return false;
}

void lp_baselines_trim(lope_world *world) {
    Bake **bakes = world->baselines.bakes.items;
    size_t count = world->baselines.bakes.count, unused = 0, kept = 0;
    for (size_t i = count; i-- > 0;) {
        if (is_in_use(world, bakes[i])) continue;
        bool useless = bakes[i]->recipe.surface->outdated && !bakes[i]->done;
        if (useless || ++unused > MOST_UNUSED) free_bake(world, bakes[i]), bakes[i] = NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (bakes[i]) bakes[kept++] = bakes[i];
    }
    world->baselines.bakes.count = kept;
}

void lp_baselines_free(lope_world *world) {
    Baselines *baselines = &world->baselines;
    for (size_t i = 0; i < baselines->bakes.count; i++) free_bake(world, baselines->bakes.items[i]);
    lp_free_array(&world->allocator, &baselines->bakes);
    lp_scene_solids_free(&baselines->scene_solids, &world->allocator);
}
