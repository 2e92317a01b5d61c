#include "world/navigation/rebuilds.h"

#include "nav/image.h"
#include "nav/trace.h"

/* Nodes of the old surface from which a rebuild starts too, in case its seeds are now buried. */
enum { SAMPLED_STARTS = 16 };

/* Nodes along the edge of a surface, in square roots of them all. Twice a square's. */
#define EDGE_NODES 8.0

/* A surface from a recipe is given up for a plain build when more than this share of its nodes are
 * not the baseline's, or cannot be walked to from a seed. */
#define MOST_OWN_SHARE 0.25
#define MOST_STRAY_SHARE 0.02

typedef LP_ARRAY(lope_point) PointList;

static Surface *in_service(const lope_world *world, Surface *surface) {
    return lp_surface_in_service(&world->surfaces, surface);
}

/* Adds a surface that is like `old` but for its agent profile. `old` stands in while it is
 * built. */
static Surface *begin_rebuild(lope_world *world, Surface *old, const AgentProfile *kind,
                              const lope_point *starts, size_t start_count) {
    Surface *surface = lp_surface_create_like(old, kind);
    if (!surface || !lp_recipe_write(surface, starts, start_count, &world->gravity))
        return lp_surface_destroy(surface), NULL;
    surface->building = true;
    surface->stand_in = in_service(world, old)->handle;
    return lp_world_list_surface(world, surface) ? surface : NULL;
}

/* The old surface's handle gets the successor's contents, and the old contents are retired. */
static void succeed(lope_world *world, Surface *old, Surface *successor) {
    successor->successor_of = old->successor_of;
    successor->repairs = old->repairs + 2; /* so that every route is planned again */
    successor->facts.surveyed += old->facts.surveyed;
    old->retired = true;
    lp_surfaces_swap(old, successor);
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[i];
        if (surface->stand_in.id == old->handle.id) surface->stand_in = successor->handle;
    }
}

/* ---- After a restore ---- */

/* What cannot be brought back exactly is left to the ticks to build. */
static void start_over(Surface *surface) {
    lp_free_array(surface->allocator, &surface->image);
    surface->building = surface->facts.repairing = true;
    surface->repairing = false;
    surface->facts.node_count = surface->change_count = surface->swept_count = 0;
    surface->build_steps = 0;
    surface->repairs += 2; /* so that every route is planned again */
}

static bool read_packed(Surface *surface, Surface *baseline) {
    lope_error error = {0};
    Reader image = {surface->image.items, surface->image.count, 0, false};
    Surface *made =
        lp_surface_read_image(&(Source){image, "snapshot", surface->allocator, &error}, baseline);
    if (!made && error.code == LOPE_ERROR_MEMORY) return false;
    if (!made) return start_over(surface), true;
    lp_surface_take_status(made, surface);
    lp_surfaces_swap(surface, made);
    lp_surface_destroy(made);
    return true;
}

static bool unpack(lope_world *world, Surface *surface, size_t *allowance) {
    SceneSolids *solids = &world->baselines.scene_solids;
    bool packed = surface_is_packed(surface);
    if (!lp_scene_solids_prepare(solids, &world->collision)) return false;
    if (packed && (surface->digest != solids->digest || surface->baseline_nodes > *allowance))
        return start_over(surface), true;
    const Bake *bake = packed ? lp_baselines_bake(world, surface, INFINITY, surface->baseline_nodes)
                              : lp_baselines_bake(world, surface, surface->build_steps, *allowance);
    if (!bake) return false;
    size_t nodes = bake->recipe.surface->nodes.count;
    *allowance -= nodes < *allowance ? nodes : *allowance;
    if (packed && bake->done && nodes == surface->baseline_nodes)
        return read_packed(surface, bake->recipe.surface);
    if (packed || (!bake->done && bake->steps < surface->build_steps)) start_over(surface);
    return true;
}

bool lp_world_unpack_surfaces(lope_world *world) {
    size_t allowance = lp_baselines_allowance(world);
    world->baselines.to_unpack = true;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[i];
        if (!surface->baseline && !unpack(world, surface, &allowance)) return false;
    }
    world->baselines.to_unpack = false;
    lp_world_tidy_surfaces(world);
    return true;
}

/* ---- After a mesh is replaced ---- */

static bool list_starts(lope_world *world, const Surface *surface, PointList *starts) {
    const Surface *baseline = surface->baseline;
    size_t gap = baseline->nodes.count / SAMPLED_STARTS + 1;
    for (size_t id = 1; id < baseline->nodes.count; id += gap) {
        const Node *node = node_at(baseline, (NodeId)id);
        if (node->tile && !lp_push(&world->allocator, starts, node->feet)) return false;
    }
    for (size_t i = 0; i < world->movers.count; i++) {
        const Mover *mover = world->movers.items[i];
        lope_point feet = mover_feet(mover);
        if (mover->handle.id && lp_surface_nearest(surface, feet, surface->facts.snap, 0) &&
            !lp_push(&world->allocator, starts, feet))
            return false;
    }
    return true;
}

static bool rebuild(lope_world *world, Surface *surface) {
    PointList starts = {0};
    Surface *successor = NULL;
    if (list_starts(world, surface, &starts))
        successor = begin_rebuild(world, surface, &surface->profile, starts.items, starts.count);
    lp_free_array(&world->allocator, &starts);
    if (successor) succeed(world, surface, successor);
    lp_world_tidy_surfaces(world);
    return successor != NULL;
}

static Surface *find_outdated(const lope_world *world) {
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[i];
        if (!surface->retired && surface->baseline && surface->baseline->outdated) return surface;
    }
    return NULL;
}

bool lp_world_renew_surfaces(lope_world *world) {
    if (world->baselines.to_unpack && !lp_world_unpack_surfaces(world)) return false;
    for (Surface *surface; (surface = find_outdated(world)) != NULL;) {
        if (!rebuild(world, surface)) return false;
    }
    return true;
}

/* ---- After a body is tuned ---- */

/* The result's `own` is NULL if that surface has yet to be made. */
static Refit plan_refit(const lope_world *world, Surface *old, const AgentProfile *before,
                        const AgentProfile *kind) {
    Surface *own = lp_surface_for(&world->surfaces, kind);
    if (!old || lp_same_profile(kind, before)) return (Refit){0};
    bool borrowed = !lp_same_profile(&old->profile, before); /* a larger body's, which must stay */
    if (own && borrowed) return (Refit){0};
    bool is_new = !own || !lp_same_profile(&own->profile, kind);
    return (Refit){old, is_new ? NULL : own, *kind, is_new, borrowed};
}

static Refit plan_tuning(const lope_world *world, const Mover *mover, const Settings *settings) {
    AgentProfile before = lp_profile_of(mover_tuned(mover)), kind = lp_profile_of(settings);
    return plan_refit(world, lp_surface_for(&world->surfaces, &before), &before, &kind);
}

/* Counts the same ground, and a strip along its edge that only the smaller body can stand on. */
static double estimate_nodes(const Surface *old, const AgentProfile *kind) {
    double ratio = old->profile.size.radius / kind->size.radius;
    double nodes = (double)old->facts.node_count * ratio * ratio;
    return nodes + EDGE_NODES * sqrt(nodes) * lp_max(0, ratio - 1) / SPACING;
}

static bool check_size(const lope_world *world, const Refit *refit, lope_error *error) {
    if (!refit->is_new) return true;
    double nodes = ceil(estimate_nodes(in_service(world, refit->old), &refit->kind));
    if (nodes <= (double)refit->old->max_nodes) return true;
    return lp_fail(error, LOPE_ERROR_STATE,
                   "with a radius of %s m a surface would need about %s nodes, which passes its "
                   "limit of %zu nodes; build it with a smaller range, or a larger max_nodes",
                   lp_number(refit->kind.size.radius).text, lp_number(nodes).text,
                   refit->old->max_nodes);
}

bool lp_world_check_refit(const lope_world *world, const Mover *mover, const Settings *settings,
                          lope_error *error) {
    Refit refit = plan_tuning(world, mover, settings);
    return check_size(world, &refit, error);
}

/* The new surface starts from wherever the old one did. False without memory. */
static bool begin_refit(lope_world *world, Refit *refit) {
    if (!refit->is_new) return true;
    Surface *old = refit->old;
    const ByteList *bytes = old->baseline ? &old->baseline->recipe : &old->recipe;
    Source source = {.reader = {bytes->items, bytes->count, 0, false},
                     .what = "recipe",
                     .allocator = &world->allocator};
    Recipe recipe = {0};
    if (bytes->count == 0 || lp_recipe_read(&source, &recipe))
        refit->own = begin_rebuild(world, old, &refit->kind, recipe.flood.starts.items,
                                   recipe.flood.starts.count);
    lp_recipe_free(&recipe, &world->allocator);
    if (refit->own && !refit->borrowed) refit->own->successor_of = old->handle;
    return refit->own != NULL;
}

bool lp_world_prepare_refit(lope_world *world, const Mover *mover, const Settings *settings,
                            Refit *refit) {
    *refit = plan_tuning(world, mover, settings);
    return begin_refit(world, refit);
}

static bool is_in_use(const lope_world *world, const Surface *surface) {
    for (size_t i = world->movers.count; i-- > 0;) {
        const Mover *mover = world->movers.items[i];
        AgentProfile kind = lp_profile_of(mover_tuned(mover));
        if (mover->handle.id && lp_surface_for(&world->surfaces, &kind) == surface) return true;
    }
    return false;
}

void lp_world_commit_refit(lope_world *world, const Refit *refit) {
    if (!refit->own) return;
    if (refit->own->successor_of.id == refit->old->handle.id && !is_in_use(world, refit->old))
        succeed(world, refit->old, refit->own);
    lp_world_tidy_surfaces(world);
}

void lp_world_cancel_refit(lope_world *world, const Refit *refit) {
    if (!refit->is_new) return;
    refit->own->retired = true;
    lp_world_tidy_surfaces(world);
}

void lp_world_refit_surface(lope_world *world, const Mover *mover, Surface *old,
                            const AgentProfile *before) {
    AgentProfile kind = lp_profile_of(mover_tuned(mover));
    Refit refit = plan_refit(world, old, before, &kind);
    lope_error error = {.message = "out of memory"};
    if (check_size(world, &refit, &error) && begin_refit(world, &refit)) {
        lp_world_commit_refit(world, &refit);
    } else {
        lope_world_report_error(world, mover->handle, error.message, NULL);
    }
}

/* ---- A build after the first tick ---- */

/* Whether some seed has the same ground under it as in the scene. With `strict`, all need some. */
static bool starts_on_scene(lope_world *world, Surface *surface, bool strict) {
    SceneSolids *solids = &world->baselines.scene_solids;
    if (!lp_scene_solids_prepare(solids, &world->collision)) return false;
    Terrain terrain = lp_world_terrain(world), scene = terrain;
    scene.collision = &solids->collision;
    bool any = false;
    Builder builder;
    for (uint32_t seed = 0; seed < surface->seeds.count && (strict || !any); seed++) {
        lp_builder_begin(&builder, surface, &terrain);
        bool lands = lp_builder_land(&builder, seed);
        if (!lands && strict) return false;
        if (!lands || any) continue;
        lope_point feet = builder.scout.home.feet;
        lp_builder_begin(&builder, surface, &scene);
        any = lp_builder_land(&builder, seed) &&
              vec_distance(builder.scout.home.feet, feet) < surface->profile.size.radius;
    }
    return any;
}

/* The nodes that cannot be walked to from a seed; all of them without memory. */
static size_t count_strays(lope_world *world, Surface *surface) {
    size_t strays = surface->facts.node_count, size = surface->islands + 1;
    bool *seeded = lp_alloc(&world->allocator, size, sizeof *seeded);
    Terrain terrain = lp_world_terrain(world);
    Builder builder;
    lp_builder_begin(&builder, surface, &terrain);
    for (uint32_t seed = 0; seeded && seed < surface->seeds.count; seed++) {
        if (lp_builder_land(&builder, seed))
            seeded[island_of(surface,
                             lp_surface_spot_under(surface, builder.scout.home.feet).node)] = true;
    }
    for (NodeId id = 1; seeded && id < surface->nodes.count; id++)
        strays -= node_at(surface, id)->tile && seeded[island_of(surface, id)];
    lp_free(&world->allocator, seeded, size, sizeof *seeded);
    return strays;
}

static bool is_as_good_as_plain(lope_world *world, Surface *surface) {
    double nodes = (double)surface->facts.node_count;
    return nodes > 0 && surface->facts.node_count < surface->max_nodes &&
           (double)(surface->nodes.count - first_own_node(surface)) <= MOST_OWN_SHARE * nodes &&
           (double)count_strays(world, surface) <= MOST_STRAY_SHARE * nodes;
}

/* A restore must be able to build every baseline that comes from a recipe again. */
static size_t nodes_left_to_recipes(const lope_world *world) {
    size_t left = lp_baselines_allowance(world);
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const Surface *baseline = world->surfaces.items[i]->baseline;
        if (baseline && baseline->origin == FROM_RECIPE)
            left -= baseline->nodes.count < left ? baseline->nodes.count : left;
    }
    return left;
}

bool lp_world_build_from_scene(lope_world *world, Surface *surface, bool strict) {
    if (!starts_on_scene(world, surface, strict)) return false;
    Surface *trial = lp_surface_create_like(surface, &surface->profile);
    const Bake *bake = NULL;
    if (trial && lp_recipe_write(trial, NULL, 0, &world->gravity)) {
        trial->building = trial->facts.repairing = true;
        bake = lp_baselines_bake(world, trial, INFINITY, nodes_left_to_recipes(world));
    }
    bool good = bake && bake->done && !bake->full &&
                bake->recipe.surface->nodes.count <= nodes_left_to_recipes(world) &&
                lp_world_finish_surface(world, trial) && is_as_good_as_plain(world, trial);
    if (good) lp_surfaces_swap(surface, trial);
    lp_surface_destroy(trial);
    if (!good) lp_baselines_trim(world);
    return good;
}
