/* LopeNavigation: has a surface built for each kind of body in its world. It stands for all of the
 * world's surfaces, so its id means nothing. */
#include "hosts/godot/nodes/files.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"
#include "hosts/godot/scene/scene.h"

enum { REACH, BACKGROUND, BAKED_FILES };

/* Metres, where the ground is endless. */
#define REACH_ON_A_PLANE 100

static lope_surface *surfaces_of(const World *world, size_t *count) {
    *count = lope_world_surfaces(world->core, NULL, 0);
    lope_surface *surfaces = gd_scratch(*count, sizeof *surfaces);
    lope_world_surfaces(world->core, surfaces, *count);
    return surfaces;
}

static lope_mover *movers_of(const World *world, size_t *count) {
    *count = lope_world_movers(world->core, NULL, 0);
    lope_mover *movers = gd_scratch(*count, sizeof *movers);
    lope_world_movers(world->core, movers, *count);
    return movers;
}

/* ---- Building ---- */

/* The markers below the node, and the movers' feet. */
static void add_seeds(const Member *member, lope_surface_def *def) {
    Var markers = gd_call(member->object.node, "find_children", gd_string("*"),
                          gd_string("Marker3D"), gd_bool(true), gd_bool(false));
    def->from_count = gd_size(markers);
    lope_point *seeds = gd_scratch(def->from_count, sizeof *seeds);
    for (size_t i = 0; i < def->from_count; i++)
        seeds[i] = gd_to_vector(gd_get(gd_at(markers, i), "global_position"));
    def->from = seeds;
    def->from_movers = true;
}

static bool build(const Member *member, const lope_tuning *tuning, lope_error *error) {
    const Var *values = member->object.values;
    lope_surface_def def = lope_surface_defaults();
    def.tuning = tuning;
    def.background = gd_to_bool(values[BACKGROUND]);
    double mask = 0;
    lope_tuning_get(tuning, "collides_with", &mask, NULL);
    if (lg_scene_has_plane(member->world->scene, (uint32_t)mask)) def.range = REACH_ON_A_PLANE;
    if (gd_to_bool(values[REACH])) def.range = gd_to_float(values[REACH]);
    add_seeds(member, &def);
    return lope_world_build_navigation(member->world->core, &def, error).id != 0;
}

/* CSG and a GridMap have no collision until the end of their first frame, so a failure counts only
 * before a step. It is tried again, as the ground may be still to be loaded. */
static void build_missing(Member *member, double dt) {
    World *world = member->world;
    if (!world->new_bodies || !member->in_tree) return;
    world->new_bodies = false;
    size_t count;
    const lope_mover *movers = movers_of(world, &count);
    const lope_tuning **failed = gd_scratch(count, sizeof *failed);
    size_t failures = 0;
    lope_error error;
    for (size_t i = 0; i < count; i++) {
        const lope_tuning *tuning = lope_mover_tuning(world->core, movers[i]);
        size_t tried = 0;
        while (tried < failures && failed[tried] != tuning) tried++;
        if (tried < failures || lope_world_has_own_surface(world->core, tuning) ||
            build(member, tuning, &error))
            continue;
        failed[failures++] = tuning;
        if (dt > 0 && gd_is_nil(member->failure)) lg_note_failure(member, &error);
        world->new_bodies = dt == 0;
    }
    if (failures == 0) gd_keep(&member->failure, GD_NIL);
}

static bool add(Member *member, lope_error *error) {
    Var files = member->object.values[BAKED_FILES];
    for (size_t i = 0; i < gd_size(files); i++) {
        const char *file = lg_file_path(gd_at(files, i));
        if (file && !lope_script_load_navigation(member->world->script, file, error).id)
            return false;
    }
    member->world->new_bodies = true;
    lg_bind(member, gd_to_id(member->object.node));
    return true;
}

static void remove_surfaces(Member *member) {
    size_t count;
    const lope_surface *surfaces = surfaces_of(member->world, &count);
    for (size_t i = 0; i < count; i++) lope_surface_remove(member->world->core, surfaces[i], NULL);
    member->world->new_bodies = true;
}

static bool valid(const Member *member) {
    (void)member;
    return true;
}

static const Kind kind = {NAVIGATIONS, add, remove_surfaces, valid, NULL, build_missing,
                          NULL,        NULL};

/* ---- Methods ---- */

static World *world_for(const GdCall *call) {
    Member *member = call->self;
    return lg_ready_for(call) && lg_prepare(member->world, 0) ? member->world : NULL;
}

/* What a method asks about: the surface of the mover that is its first argument. */
typedef struct Query {
    lope_world *core;
    lope_mover mover;
    const lope_tuning *tuning;
    lope_surface surface;
} Query;

static bool query_for(const GdCall *call, Query *query) {
    World *world = world_for(call);
    lope_error error;
    if (!world) return false;
    if (!lg_to_mover(world, call->arguments[0], &query->mover, &error))
        return lg_outcome(call, false, &error), false;
    query->core = world->core;
    query->tuning = lope_mover_tuning(world->core, query->mover);
    query->surface = lope_world_surface_for(world->core, query->tuning);
    return query->surface.id != 0;
}

static Var find_route(const GdCall *call) {
    Query query;
    if (!query_for(call, &query)) return GD_NIL;
    lope_route_def def = lope_route_defaults();
    def.tuning = query.tuning;
    def.from = gd_to_vector(call->arguments[1]);
    def.to = gd_to_vector(call->arguments[2]);
    def.partial = gd_to_bool(call->arguments[3]);
    lope_route_result result;
    lope_error error;
    lope_path *path = lope_world_plan_route(query.core, &def, &result, &error);
    lg_outcome(call, path || result != LOPE_ROUTE_FOUND, &error);
    Var points = lg_from_path(path);
    lope_path_release(path);
    return points;
}

static Var nearest_point(const GdCall *call) {
    Query query;
    if (!query_for(call, &query)) return GD_NIL;
    lope_point point;
    bool found = false;
    lope_error error;
    lg_outcome(call,
               lope_surface_nearest(query.core, query.surface, gd_to_vector(call->arguments[1]),
                                    gd_to_float(call->arguments[2]), query.tuning, &point, &found,
                                    &error),
               &error);
    return found ? gd_vector(point) : GD_NIL;
}

static Var random_point(const GdCall *call) {
    Query query;
    if (!query_for(call, &query)) return GD_NIL;
    uint64_t seed = (uint64_t)(lope_mover_random(query.core, query.mover) * 0x1p53);
    lope_point point;
    bool found = false;
    lope_error error;
    lg_outcome(call,
               lope_surface_random_point(
                   query.core, query.surface, gd_to_vector(call->arguments[1]),
                   gd_to_float(call->arguments[2]), query.tuning, seed, &point, &found, &error),
               &error);
    return found ? gd_vector(point) : GD_NIL;
}

static void add_outline(void *user, const lope_surface_region *region) {
    GdMark mark = gd_mark();
    Var corners = gd_empty(GD_TYPE(PACKED_VECTOR3_ARRAY));
    for (size_t i = 0; i < region->corner_count; i++)
        gd_append(corners, gd_vector(region->corners[i]));
    gd_append(*(Var *)user, corners);
    gd_release(mark);
}

static Var get_regions(const GdCall *call) {
    Query query;
    Var regions = gd_empty(GD_TYPE(ARRAY));
    if (query_for(call, &query))
        lope_surface_regions(query.core, query.surface, add_outline, &regions);
    return regions;
}

static size_t save_surface(void *user, void *bytes, size_t capacity, lope_error *error) {
    const Query *query = user;
    return lope_surface_save(query->core, query->surface, bytes, capacity, error);
}

static Var bake(const GdCall *call) {
    Query query;
    lope_error error;
    if (!query_for(call, &query)) return GD_NIL;
    Var bytes = lg_saved_bytes(save_surface, &query, &error);
    lg_outcome(call, !gd_is_nil(bytes), &error);
    return bytes;
}

static Var get_progress(const GdCall *call) {
    const World *world = world_for(call);
    size_t count = 0;
    const lope_surface *surfaces = world ? surfaces_of(world, &count) : NULL;
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += lope_surface_get(world->core, surfaces[i])->progress;
    return gd_float(count > 0 ? sum / (double)count : 0);
}

static Var rebuild(const GdCall *call) {
    lg_renew(call->self);
    return GD_NIL;
}

/* ---- The node ---- */

static void create(void *self) {
    lg_member_create(self, &kind);
}

static void set(void *self, size_t property, Var value) {
    lg_set_property(self, property, value, NULL);
}

static void warn(void *self, Var warnings) {
    Var files = ((GdObject *)self)->values[BAKED_FILES];
    lg_member_warn(self, warnings);
    for (size_t i = 0; i < gd_size(files); i++) {
        const char *file = lg_file_path(gd_at(files, i));
        if (file && !gd_to_bool(gd_call_static("FileAccess", "file_exists", gd_string(file))))
            gd_append(warnings, gd_string(gd_format("There is no file %s.", file)));
    }
}

static const GdMethod methods[] = {
    {"find_route(mover: Variant, from: Vector3, to: Vector3, partial: bool = false) -> "
     "PackedVector3Array",
     find_route,
     "A route that the mover's body can drive; empty if there is none. With [param partial] it "
     "then ends as near as the body can get."},
    {"nearest_point(mover: Variant, to: Vector3, within: float = -1.0) -> Variant", nearest_point,
     "The nearest point that the mover could stand on, or null. By default it looks 3 m, or the "
     "body's height or length if that is more."},
    {"random_point(mover: Variant, near: Vector3, radius: float) -> Variant", random_point,
     "A point within [param radius] that the mover could walk to from there, or null. It draws on "
     "the mover's own random stream."},
    {"get_regions(mover: Variant) -> Array", get_regions,
     "The corners of each convex piece of the mover's surface, for drawing."},
    {"get_progress() -> float", get_progress, "How much of the building is done, from 0 to 1."},
    {"bake(mover: Variant) -> PackedByteArray", bake,
     "The mover's surface, to be stored in a [code].nav[/code] file for [member baked_files]."},
    {"rebuild()", rebuild,
     "Builds every surface again, from where the movers and the markers are now."},
    {0}};

static const GdProperty properties[] = {
    [REACH] = {"reach: float = 0",
               "How far the surfaces reach from the nearest mover or marker. At 0 they reach as "
               "far as there is ground, or 100 m on a [WorldBoundaryShape3D].",
               GD_HINT_RANGE, "0,1000,0.1,or_greater,suffix:m"},
    [BACKGROUND] = {"background: bool = false",
                    "Builds a little in each tick, and not all before the first."},
    [BAKED_FILES] = {"baked_files: PackedStringArray",
                     "Surfaces from [method bake], which then need no building.",
                     GD_HINT_TYPE_STRING, "4/44:*.nav"},
    {0}};

const GdClass lg_navigation_class = {
    .name = "LopeNavigation",
    .parent = "Node3D",
    .brief = "Makes [method LopeMover.go_to] take routes.",
    .help = "A world needs one at most, and it needs no set-up. It builds a navigation surface for "
            "each kind of body, over all the ground that can be reached from the movers and from "
            "any [Marker3D] below this node. Surfaces hold under any gravity, and are repaired "
            "when the level changes.",
    .size = sizeof(Member),
    .methods = (const GdMethod *const[]){methods, lg_member_methods, NULL},
    .properties = properties,
    .create = create,
    .destroy = lg_member_destroy,
    .notify = lg_member_notify,
    .set = set,
    .warn = warn};
