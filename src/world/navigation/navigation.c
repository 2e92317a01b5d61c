/* The public calls on surfaces. */
#include "base/def.h"
#include "migrations/surface_1.h"
#include "nav/query/points.h"
#include "nav/serialize.h"
#include "world/navigation/rebuilds.h"

#define PLANE_RANGE 100.0 /* m */
#define USUAL_SNAP 3.0    /* m */

static const lope_surface no_surface;

void lope_surface_def_init(lope_surface_def *def, size_t size) {
    lp_def_give(
        def, size,
        &(lope_surface_def){
            .size = sizeof *def, .range = LOPE_TUNED, .snap = LOPE_TUNED, .max_nodes = 1000000});
}

static Surface *find(const lope_world *world, lope_surface surface) {
    return lp_world_check_surface(world, surface, NULL);
}

/* Takes the surface over, also when it fails. NULL is a lack of memory. */
static lope_surface adopt(lope_world *world, Surface *surface, lope_error *error) {
    if (!surface || !lp_scene_prepare(world, LOPE_OBJECT_SURFACE, NULL))
        return lp_surface_destroy(surface), (void)lp_no_memory(error), no_surface;
    Surface *old = lp_surface_for(&world->surfaces, &surface->recipe.profile);
    if (!lp_world_list_surface(world, surface)) return (void)lp_no_memory(error), no_surface;
    lp_scene_add(world, LOPE_OBJECT_SURFACE, surface->handle.id);
    surface->of_scene = !world->scene.sealed;
    if (surface->of_scene && !surface->building) surface->origin = ORIGIN_SCENE;
    if (old) surface->stand_in = lp_surface_in_service(&world->surfaces, old)->handle;
    if (old && lp_same_profile(&old->recipe.profile, &surface->recipe.profile)) old->retired = true;
    lp_world_tidy_surfaces(world);
    return surface->handle;
}

/* ---- Building ---- */

static bool check_def(const lope_surface_def *def, lope_error *error) {
    return (def->from_count == 0 || lp_check_points(def->from, def->from_count, "from", error)) &&
           (def->range == LOPE_TUNED ||
            lp_check_range(def->range, 0.001, LOPE_MAX_COORDINATE, "range", "m", error)) &&
           (def->snap == LOPE_TUNED ||
            lp_check_range(def->snap, 0, MOST_SNAP, "snap", "m", error)) &&
           lp_check_range((double)def->max_nodes, 1, MOST_NODES, "max_nodes", "", error);
}

static bool add_seeds(const lope_world *world, Recipe *recipe, const lope_surface_def *def,
                      lope_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < def->from_count; i++)
        ok = lp_push(&world->allocator, &recipe->seeds, def->from[i]);
    bool from_movers = def->from_movers || def->from_count == 0;
    for (size_t i = 0; ok && from_movers && i < world->movers.count; i++) {
        const Mover *mover = world->movers.items[i];
        if (mover->handle.id) ok = lp_push(&world->allocator, &recipe->seeds, mover_feet(mover));
    }
    if (!ok) return lp_no_memory(error);
    return recipe->seeds.count > 0 ||
           lp_refuse(error,
                     "there is nowhere to start: give points in 'from', or add a mover first");
}

/* The range counts from the far end of a teleporter too. */
static bool add_far_links(const lope_world *world, Recipe *recipe) {
    for (size_t end = 0; end < 2 * world->links.list.count; end++) {
        lope_point point = links_end(&world->links, end);
        if (!lp_recipe_covers(recipe, point) && !lp_push(&world->allocator, &recipe->seeds, point))
            return false;
    }
    return true;
}

static void note_plane(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    *(bool *)gather->user |= shape->kind == LOPE_SHAPE_PLANE;
}

/* A host's plane is seen only if it is under the first seed. */
static bool has_plane(const lope_world *world, const Recipe *recipe) {
    lope_point near = recipe->seeds.items[0];
    uint32_t collides_with = recipe->profile.collides_with;
    bool found = lp_store_has_plane(&world->collision.store, collides_with);
    lope_gather gather = gather_in(bounds_grow((lope_bounds){near, near}, USUAL_SNAP),
                                   collides_with, note_plane, &found);
    lp_collision_gather(&world->collision, &gather);
    return found;
}

static Surface *create(const lope_world *world, const lope_surface_def *def,
                       const Settings *settings, lope_error *error) {
    Recipe recipe = {.profile = lp_profile_of(settings),
                     .range = def->range,
                     .snap = def->snap,
                     .max_nodes = def->max_nodes,
                     .streamed = def->streamed,
                     .lattice.up = lp_world_usual_up(world)};
    Surface *surface = NULL;
    if (def->snap == LOPE_TUNED)
        recipe.snap =
            lp_max(USUAL_SNAP, lp_max(recipe.profile.size.height, recipe.profile.size.length));
    if (def->streamed && def->range == LOPE_TUNED) recipe.range = INFINITY;
    if ((def->streamed && isinf(recipe.range)) || add_seeds(world, &recipe, def, error)) {
        if (recipe.range == LOPE_TUNED)
            recipe.range = recipe.seeds.items && has_plane(world, &recipe) ? PLANE_RANGE : INFINITY;
        if (add_far_links(world, &recipe))
            surface = lp_surface_create(&recipe, &world->gravity, &world->allocator);
        if (!surface) (void)lp_no_memory(error);
    }
    lp_free_array(&world->allocator, &recipe.seeds);
    return surface;
}

/* Seeds that the caller has given must all have ground. Of the movers, some may be in the air. */
static bool check_seeds(lope_world *world, const Surface *surface, size_t given,
                        lope_error *error) {
    Terrain terrain = lp_world_terrain(world);
    const Recipe *recipe = &surface->recipe;
    for (size_t i = 0; i < given; i++) {
        if (!lp_surface_has_ground_at(surface, &terrain, recipe->seeds.items[i]))
            return lp_refuse_seed(recipe->seeds.items[i], error);
    }
    return surface->facts.node_count > 0 || lp_refuse_seed(recipe->seeds.items[0], error);
}

static bool build_at_once(lope_world *world, Surface *surface, const lope_surface_def *def,
                          lope_error *error) {
    lope_point endless;
    bool may_be_endless = lp_world_find_endless_ground(world, &surface->recipe, &endless);
    while (surface->facts.repairing) {
        if (!lp_world_hurry_surface(world, surface, &(double){1})) return lp_no_memory(error);
        if (surface->upkeep.is_full ||
            (may_be_endless && lp_surface_under(surface, endless, surface->recipe.lattice.up).slot))
            return lp_fail(error, LOPE_ERROR_STATE,
                           "the surface passes its limit of %zu nodes, or of %zu tiles; give a "
                           "smaller range, or a larger max_nodes",
                           surface->recipe.max_nodes, recipe_most_tiles(&surface->recipe));
        if (def->progress && !def->progress(def->progress_user, &surface->facts))
            return lp_fail(error, LOPE_ERROR_STATE, "the build was cancelled");
    }
    return check_seeds(world, surface, def->from_count, error);
}

lope_surface lope_world_build_navigation(lope_world *world, const lope_surface_def *given,
                                         lope_error *error) {
    lope_surface_def def = lope_surface_defaults();
    Settings settings;
    if (!lp_check_given(world, "the world", error) ||
        !lp_def_take(&def, given, "lope_surface_def", error) ||
        !lp_settings_take(&settings, def.tuning, error) || !check_def(&def, error))
        return no_surface;
    Surface *surface = create(world, &def, &settings, error);
    if (!surface) return no_surface;
    if (!def.streamed) lp_world_start_surface(world, surface);
    if (!def.streamed && !def.background && !build_at_once(world, surface, &def, error))
        return lp_surface_destroy(surface), no_surface;
    return adopt(world, surface, error);
}

bool lope_surface_finish(lope_world *world, lope_surface handle, lope_error *error) {
    Surface *surface = lp_world_check_surface(world, handle, error);
    return surface && lp_world_finish_surface(world, surface, error);
}

bool lope_surface_remove(lope_world *world, lope_surface handle, lope_error *error) {
    Surface *surface = lp_world_check_surface(world, handle, error);
    if (!surface) return false;
    surface->retired = true;
    lp_world_tidy_surfaces(world);
    return true;
}

/* ---- Reading ---- */

bool lope_surface_valid(const lope_world *world, lope_surface surface) {
    return find(world, surface) != NULL;
}

size_t lope_world_surfaces(const lope_world *world, lope_surface *surfaces, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; world && i < world->surfaces.count; i++) {
        if (world->surfaces.items[i]->retired) continue;
        if (surfaces && count < capacity) surfaces[count] = world->surfaces.items[i]->handle;
        count++;
    }
    return count;
}

lope_surface lope_world_surface_for(const lope_world *world, const lope_tuning *tuning) {
    Settings settings;
    if (!world || !lp_settings_take(&settings, tuning, NULL)) return no_surface;
    AgentProfile kind = lp_profile_of(&settings);
    const Surface *surface = lp_surface_for(&world->surfaces, &kind);
    return surface ? surface->handle : no_surface;
}

bool lope_world_has_own_surface(const lope_world *world, const lope_tuning *tuning) {
    Settings settings;
    if (!world || !lp_settings_take(&settings, tuning, NULL)) return false;
    AgentProfile kind = lp_profile_of(&settings);
    const Surface *surface = lp_surface_for(&world->surfaces, &kind);
    return surface && lp_same_profile(&surface->recipe.profile, &kind);
}

const lope_surface_facts *lope_surface_get(const lope_world *world, lope_surface handle) {
    const Surface *surface = find(world, handle);
    return surface ? &surface->facts : NULL;
}

/* ---- Points ---- */

static Surface *ready(lope_world *world, lope_surface handle, lope_point point, lope_error *error) {
    Surface *surface = lp_world_check_surface(world, handle, error);
    return surface && lp_check_vec(point, "the point", error) &&
                   lp_world_ready_surface(world, &surface, error)
               ? surface
               : NULL;
}

static bool give_feet(lope_world *world, const Surface *surface, Spot spot, lope_point *feet,
                      bool *found, lope_error *error) {
    world->stats.navigation_steps += (uint64_t)world->planner.steps;
    if (world->planner.out_of_memory) return lp_no_memory(error);
    if (found) *found = spot.slot != NULL;
    if (feet && spot.slot) *feet = lp_spot_feet(surface, spot);
    return true;
}

bool lope_surface_nearest(lope_world *world, lope_surface handle, lope_point point, double within,
                          const lope_tuning *tuning, lope_point *nearest, bool *found,
                          lope_error *error) {
    Settings body;
    if (tuning && !lp_settings_take(&body, tuning, error)) return false;
    const Surface *surface = ready(world, handle, point, error);
    if (!surface ||
        (within != LOPE_TUNED && !lp_check_range(within, 0, INFINITY, "within", "m", error)))
        return false;
    Whereabouts where = {.feet = point,
                         .up = lp_surface_up_at(surface, point),
                         .reach = within == LOPE_TUNED ? surface->recipe.snap : within,
                         .is_plain = true};
    Terrain terrain = lp_world_terrain(world);
    Spot spot =
        lp_surface_nearest_for(&world->planner, surface, &terrain, tuning ? &body : NULL, where);
    return give_feet(world, surface, spot, nearest, found, error);
}

bool lope_surface_random_point(lope_world *world, lope_surface handle, lope_point near,
                               double radius, const lope_tuning *tuning, uint64_t seed,
                               lope_point *point, bool *found, lope_error *error) {
    Settings body;
    if (tuning && !lp_settings_take(&body, tuning, error)) return false;
    Surface *surface = ready(world, handle, near, error);
    if (!surface || !lp_check_range(radius, 0, LOPE_MAX_COORDINATE, "radius", "m", error))
        return false;
    Terrain terrain = lp_world_terrain(world);
    Spot spot = lp_surface_random_spot(&world->planner, surface, &terrain, tuning ? &body : NULL,
                                       near, radius, seed);
    return give_feet(world, surface, spot, point, found, error);
}

/* ---- Saving ---- */

size_t lope_surface_save(lope_world *world, lope_surface handle, void *bytes, size_t capacity,
                         lope_error *error) {
    Surface *surface = lp_world_check_surface(world, handle, error);
    if (!surface || !lp_world_finish_surface(world, surface, error)) return 0;
    Writer writer = {bytes, bytes ? capacity : 0, 0};
    lp_surface_write(&writer, surface, NULL);
    return writer.size;
}

lope_surface lope_world_load_navigation(lope_world *world, const void *bytes, size_t size,
                                        lope_error *error) {
    if (!lp_check_given(world, "the world", error)) return no_surface;
    Source source = {
        .what = lp_surface_format.name, .allocator = &world->allocator, .error = error};
    Builders builders = lp_world_builders(world);
    uint32_t version = lp_seal_open(&source.reader, bytes, size, &lp_surface_format, error);
    Surface *surface = version == 0 ? NULL
                       : version == 1
                           ? lp_migrate_surface(&source, &builders, lp_world_usual_up(world))
                           : lp_surface_read(&source, &world->gravity);
    if (!surface) return no_surface;
    surface->origin = ORIGIN_LOADED;
    for (size_t i = 0; version == 1 && i < surface->tiles.slots.count; i++)
        world->stats.navigation_steps += (uint64_t)surface->tiles.slots.items[i]->tile->steps;
    if (!lp_world_sign_surface(world, surface))
        return lp_surface_destroy(surface), (void)lp_no_memory(error), no_surface;
    return adopt(world, surface, error);
}
