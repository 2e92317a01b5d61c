/* The public calls on surfaces and routes. */
#include "base/def.h"
#include "nav/archive.h"
#include "nav/image.h"
#include "nav/survey.h"
#include "world/world.h"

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
    return world ? slots_get(&world->surface_slots, surface.id) : NULL;
}

static Surface *check_surface(const lope_world *world, lope_surface handle, lope_error *error) {
    Surface *surface = find(world, handle);
    if (!surface)
        lp_set_error(error, LOPE_ERROR_STALE,
                     "the surface has been removed, or is not this world's");
    return surface;
}

static void discard(lope_world *world, Surface *surface) {
    lp_scene_discard(world, LOPE_OBJECT_SURFACE, surface->handle.id);
    lp_slots_remove(&world->surface_slots, surface->handle.id);
    lp_remove_pointer(&world->surfaces, surface);
    if (surface->baseline && !scene_is_named(&world->scene)) {
        lp_remove_pointer(&world->scene.baselines, surface->baseline);
        lp_surface_destroy(surface->baseline);
    }
    lp_surface_destroy(surface);
}

static bool add_to_scene(lope_world *world, Surface *surface) {
    SurfaceList *baselines = &world->scene.baselines;
    if (world->scene.sealed) return true;
    if (!lp_reserve(&world->allocator, baselines, baselines->count + 1)) return false;
    surface->baseline = lp_surface_make_baseline(surface);
    if (surface->baseline) baselines->items[baselines->count++] = surface->baseline;
    return surface->baseline != NULL;
}

/* Takes the surface over, also when it fails. */
static lope_surface adopt(lope_world *world, Surface *surface, lope_error *error) {
    if (lp_reserve(&world->allocator, &world->surfaces, world->surfaces.count + 1) &&
        lp_scene_prepare(world, LOPE_OBJECT_SURFACE, NULL) && add_to_scene(world, surface))
        surface->handle.id = lp_slots_add(&world->surface_slots, &world->allocator, surface);
    if (!surface->handle.id)
        return lp_surface_destroy(surface), (void)lp_no_memory(error), no_surface;
    lp_scene_add(world, LOPE_OBJECT_SURFACE, surface->handle.id);
    Surface *old = lp_surface_for(&world->surfaces, &surface->kind);
    if (old && lp_same_kind(&old->kind, &surface->kind)) discard(world, old);
    world->surfaces.items[world->surfaces.count++] = surface;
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
        if (mover->handle.id) surface->seeds.items[surface->seeds.count++] = mover->stance.feet;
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
    bool found = lp_store_has_plane(&world->scenery.store);
    lope_gather gather = {sizeof gather, bounds_grow((lope_bounds){near, near}, USUAL_SNAP),
                          true,          true,
                          note_plane,    &found};
    lp_scenery_gather(&world->scenery, &gather);
    return found;
}

static void set_limits(const lope_world *world, Surface *surface, const lope_surface_def *def) {
    const Size *size = &surface->kind.size;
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
    Kind kind = lp_kind_of(&settings);
    Surface *surface = lp_surface_create(&kind, &world->allocator);
    if (!surface) return (void)lp_no_memory(error), no_surface;
    Terrain terrain = lp_world_terrain(world);
    bool seeded = add_seeds(world, surface, &def, error);
    if (seeded) set_limits(world, surface, &def);
    if (seeded && lp_survey_build(surface, &terrain, def.from_count > 0, error))
        return adopt(world, surface, error);
    return lp_surface_destroy(surface), no_surface;
}

/* ---- Following a body that is tuned ---- */

static bool is_in_use(const lope_world *world, const Surface *surface) {
    for (size_t i = world->movers.count; i-- > 0;) {
        const Mover *mover = world->movers.items[i];
        Kind kind = lp_kind_of(mover_tuned(mover));
        if (mover->handle.id && lp_surface_for(&world->surfaces, &kind) == surface) return true;
    }
    return false;
}

static Surface *build_like(lope_world *world, const Surface *old, const Kind *kind) {
    lope_error error = {.message = "out of memory"};
    Surface *surface = lp_surface_create(kind, &world->allocator);
    lope_surface_def def = {.from = old->seeds.items, .from_count = old->seeds.count};
    Terrain terrain = lp_world_terrain(world);
    if (surface && add_seeds(world, surface, &def, &error)) {
        surface->max_nodes = old->max_nodes;
        surface->facts.range = old->facts.range;
        surface->facts.snap = old->facts.snap;
        if (lp_survey_build(surface, &terrain, false, &error))
            return find(world, adopt(world, surface, &error));
    }
    lp_surface_destroy(surface);
    lope_world_report_error(world, (lope_mover){0}, error.message, NULL);
    return NULL;
}

/* The first keeps its place in the list and its handle, and gets the other's contents. */
static void take_place(Surface *surface, Surface *other) {
    Surface contents = *other;
    contents.handle = surface->handle;
    contents.repairs = surface->repairs + 2; /* so that every route is planned again */
    surface->handle = other->handle;
    *other = *surface;
    *surface = contents;
}

void lp_world_refit_surface(lope_world *world, const Mover *mover, const Kind *before) {
    Kind kind = lp_kind_of(mover_tuned(mover));
    Surface *old = lp_surface_for(&world->surfaces, before);
    if (!old || lp_same_kind(&kind, before)) return;
    Surface *own = lp_surface_for(&world->surfaces, &kind);
    bool borrowed = !lp_same_kind(&old->kind, before); /* from a larger body, so it must stay */
    if (borrowed && own) return;
    if (!own || !lp_same_kind(&own->kind, &kind)) {
        if (old->refused.size.radius > 0 && lp_same_kind(&old->refused, &kind)) return;
        own = build_like(world, old, &kind);
        if (!own) old->refused = kind;
        if (own && !borrowed) own->successor_of = old->handle;
    }
    if (!own || own->successor_of.id != old->handle.id || is_in_use(world, old)) return;
    take_place(old, own);
    discard(world, own);
}

bool lope_surface_remove(lope_world *world, lope_surface handle, lope_error *error) {
    Surface *surface = check_surface(world, handle, error);
    if (surface) discard(world, surface);
    return surface != NULL;
}

/* ---- Reading ---- */

bool lope_surface_valid(const lope_world *world, lope_surface surface) {
    return find(world, surface) != NULL;
}

size_t lope_world_surfaces(const lope_world *world, lope_surface *surfaces, size_t capacity) {
    for (size_t i = 0; world && surfaces && i < world->surfaces.count && i < capacity; i++)
        surfaces[i] = world->surfaces.items[i]->handle;
    return world ? world->surfaces.count : 0;
}

lope_surface lope_world_surface_for(const lope_world *world, const lope_tuning *tuning) {
    Settings settings;
    if (!world || !lp_settings_take(&settings, tuning, NULL)) return no_surface;
    Kind kind = lp_kind_of(&settings);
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
    Terrain terrain = lp_world_terrain(world);
    return (lp_survey_mend(surface, &terrain, &(double){INFINITY}) &&
            lp_surface_refresh(surface)) ||
           lp_no_memory(error);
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
    return surface ? adopt(world, surface, error) : no_surface;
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
    Kind kind = lp_kind_of(&own.settings);
    Surface *surface = lp_surface_for(&world->surfaces, &kind);
    if (surface && !finish_repair(world, surface, error)) return false;
    *plan = lp_world_plan(world, surface, &own, from, to, own.settings.arrive_radius);
    if (!world->planner.starved) return true;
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
