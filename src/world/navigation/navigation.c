/* The public calls on surfaces and routes. */
#include "base/def.h"
#include "nav/build/builder.h"
#include "nav/build/signature.h"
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
    Surface *found = world ? slots_get(&world->surface_slots, surface.id) : NULL;
    return found && !found->retired ? found : NULL;
}

static Surface *check_surface(const lope_world *world, lope_surface handle, lope_error *error) {
    Surface *surface = find(world, handle);
    if (!surface)
        lp_set_error(error, LOPE_ERROR_STALE,
                     "the surface has been removed, or is not this world's");
    return surface;
}

/* Takes the surface over, also when it fails. NULL is a lack of memory. */
static lope_surface adopt(lope_world *world, Surface *surface, lope_error *error) {
    if (!surface || !lp_scene_prepare(world, LOPE_OBJECT_SURFACE, NULL))
        return lp_surface_destroy(surface), (void)lp_no_memory(error), no_surface;
    Surface *old = lp_surface_for(&world->surfaces, &surface->profile),
            *baseline = surface->baseline;
    if (!lp_world_list_surface(world, surface)) return (void)lp_no_memory(error), no_surface;
    lp_scene_add(world, LOPE_OBJECT_SURFACE, surface->handle.id);
    if (baseline) baseline->handle = surface->handle;
    if (old && lp_same_profile(&old->profile, &surface->profile)) old->retired = true;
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

static bool add_seeds(const lope_world *world, Surface *surface, const lope_surface_def *def,
                      lope_error *error) {
    if (!lp_reserve(surface->allocator, &surface->seeds, def->from_count + world->movers.count))
        return lp_no_memory(error);
    for (size_t i = 0; i < def->from_count; i++)
        surface->seeds.items[surface->seeds.count++] = def->from[i];
    for (size_t i = 0; def->from_count == 0 && i < world->movers.count; i++) {
        const Mover *mover = world->movers.items[i];
        if (mover->handle.id) surface->seeds.items[surface->seeds.count++] = mover_feet(mover);
    }
    return surface->seeds.count > 0 ||
           lp_refuse(error,
                     "there is nowhere to start: give points in 'from', or add a mover first");
}

static void note_plane(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    *(bool *)gather->user |= shape->kind == LOPE_SHAPE_PLANE;
}

/* A host's plane is seen only if it is under the first seed. */
static bool has_plane(const lope_world *world, lope_point near) {
    bool found = lp_store_has_plane(&world->collision.store);
    lope_gather gather = {sizeof gather, bounds_grow((lope_bounds){near, near}, USUAL_SNAP),
                          true,          true,
                          note_plane,    &found};
    lp_collision_gather(&world->collision, &gather);
    return found;
}

static void set_limits(const lope_world *world, Surface *surface, const lope_surface_def *def) {
    const Size *size = &surface->profile.size;
    surface->max_nodes = def->max_nodes;
    surface->facts.snap = def->snap != LOPE_TUNED
                              ? def->snap
                              : lp_max(USUAL_SNAP, lp_max(size->height, size->length));
    surface->facts.range = def->range != LOPE_TUNED                    ? def->range
                           : has_plane(world, surface->seeds.items[0]) ? PLANE_RANGE
                                                                       : INFINITY;
}

lope_surface lope_world_build_navigation(lope_world *world, const lope_surface_def *given,
                                         lope_error *error) {
    lope_surface_def def = lope_surface_defaults();
    Settings settings;
    if (!lp_check_given(world, "the world", error) ||
        !lp_def_take(&def, given, "lope_surface_def", error) ||
        !lp_settings_take(&settings, def.tuning, error) || !check_def(&def, error))
        return no_surface;
    AgentProfile kind = lp_profile_of(&settings);
    Surface *surface = lp_surface_create(&kind, &world->allocator);
    if (!surface) return (void)lp_no_memory(error), no_surface;
    Terrain terrain = lp_world_terrain(world);
    bool seeded = add_seeds(world, surface, &def, error);
    if (seeded) set_limits(world, surface, &def);
    bool strict = def.from_count > 0;
    if (seeded && world->scene.sealed && lp_world_build_from_scene(world, surface, strict))
        return adopt(world, surface, error);
    if (!seeded || !lp_surface_build(surface, &terrain, strict, error))
        return lp_surface_destroy(surface), no_surface;
    /* The recipe lets a snapshot rebuild this surface in a scene that no longer builds it. */
    if (!world->scene.sealed && !lp_recipe_write(surface, NULL, 0, &world->gravity))
        return lp_surface_destroy(surface), (void)lp_no_memory(error), no_surface;
    return adopt(world, lp_baselines_adopt(world, surface), error);
}

bool lope_surface_remove(lope_world *world, lope_surface handle, lope_error *error) {
    Surface *surface = check_surface(world, handle, error);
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

const lope_surface_facts *lope_surface_get(const lope_world *world, lope_surface handle) {
    const Surface *surface = find(world, handle);
    return surface ? &surface->facts : NULL;
}

void lope_surface_links(const lope_world *world, lope_surface handle, lope_surface_link_fn *visit,
                        void *user) {
    const Surface *surface = find(world, handle);
    for (NodeId id = 1; surface && visit && id < surface->nodes.count; id++) {
        const Node *node = node_at(surface, id);
        for (int i = 0; i < node->link_count; i++) {
            const Node *other = node_at(surface, node->links[i]);
            if (node->links[i] < id) continue;
            visit(user, &(lope_surface_link){node->feet, other->feet, node_up(node),
                                             island_of(surface, id),
                                             node->open != ALL_WAYS && other->open != ALL_WAYS});
        }
    }
}

/* ---- Saving ---- */

static bool finish_repair(lope_world *world, Surface *surface, lope_error *error) {
    bool ok = lp_world_renew_surfaces(world) && lp_world_finish_surface(world, surface);
    lp_world_tidy_surfaces(world);
    return ok || lp_no_memory(error);
}

size_t lope_surface_save(lope_world *world, lope_surface handle, void *bytes, size_t capacity,
                         lope_error *error) {
    Surface *surface = check_surface(world, handle, error);
    if (!surface || !finish_repair(world, surface, error)) return 0;
    Writer writer = {bytes, bytes ? capacity : 0, 0};
    if (!lp_surface_write(surface, &writer)) return (void)lp_no_memory(error), 0;
    return writer.size;
}

lope_surface lope_world_load_navigation(lope_world *world, const void *bytes, size_t size,
                                        lope_error *error) {
    if (!lp_check_given(world, "the world", error)) return no_surface;
    Surface *surface = lp_surface_read(bytes, size, &world->allocator, error);
    if (!surface) return no_surface;
    lp_surface_sign(surface, &world->collision);
    return adopt(world, lp_baselines_adopt(world, surface), error);
}

/* ---- Routes ---- */

const char *lope_route_reason(lope_route_result result) {
    static const char *const reasons[] = {NULL, "no_surface", "start_off_surface",
                                          "goal_off_surface", "unreachable"};
    return (size_t)result < LP_COUNT(reasons) ? reasons[result] : NULL;
}

static bool plan_now(lope_world *world, lope_point from, lope_point to, const lope_tuning *tuning,
                     Plan *plan, lope_error *error) {
    lope_tuning own;
    if (!lp_check_given(world, "the world", error) || !lp_check_vec(from, "from", error) ||
        !lp_check_vec(to, "to", error) || !lp_settings_take(&own.settings, tuning, error))
        return false;
    own.allocator = world->allocator;
    AgentProfile kind = lp_profile_of(&own.settings);
    Surface *surface = lp_surface_for(&world->surfaces, &kind);
    /* A tick must not stall for a rebuild. */
    if (world->phase == PHASE_TICK) surface = lp_surface_in_service(&world->surfaces, surface);
    if (surface && !finish_repair(world, surface, error)) return false;
    Navigator navigator = lp_world_navigator(world);
    *plan = lp_navigator_plan(&navigator, surface, &own, from, to, own.settings.arrive_radius);
    if (!world->planner.out_of_memory) return true;
    lope_path_release(plan->path);
    return lp_no_memory(error);
}

lope_path *lope_world_route(lope_world *world, lope_point from, lope_point to,
                            const lope_tuning *tuning, lope_route_result *result,
                            lope_error *error) {
    Plan plan;
    bool planned = plan_now(world, from, to, tuning, &plan, error);
    if (result) *result = planned ? plan.result : LOPE_ROUTE_FOUND;
    if (!planned) return NULL;
    if (plan.result == LOPE_ROUTE_FOUND) return plan.path;
    lope_path_release(plan.path);
    lp_set_error(error, LOPE_ERROR_STATE, "there is no route: %s", lope_route_reason(plan.result));
    return NULL;
}
