/* Copies what a tile is built from, and hashes that into its signature. The hash depends on neither
 * the order of the shapes nor their ids, so equal signatures mean equal tiles. */
#include "collide/convex/convex.h"
#include "collide/material.h"
#include "nav/build/tile_build.h"
#include "nav/water.h"

#include <stdlib.h>

/* The tile is gathered in pieces: for a turned chart, one AABB round it would be huge. */
enum { SLABS = 8, QUARTERS = 4, PIECES = SLABS * QUARTERS };

/* Cells from the tile's origin, at which a float steps by 1/30,000 of one. */
#define FARTHEST_FACET 400.0

/* In a curved tile, a face whose normal has less than this along the axis is never ground. */
#define LEAST_RISE 0.15

/* cos of the angle within which a chart's axis is up. */
#define SAME_UP (1 - 1e-12)

enum { WORK_A_PIECE = 150, WORK_A_SHAPE = 150, WORK_A_TEST = 1 };

/* Adding zero turns -0 into 0. */
static uint64_t digest_point(uint64_t digest, lope_vec v) {
    return digest_vec(digest, vec_add(v, VEC_ZERO));
}

static uint64_t digest_shape(uint64_t digest, const lope_shape *shape) {
    digest = digest_whole(digest, shape->kind);
    if (shape->kind == LOPE_SHAPE_TRIANGLE) {
        for (int i = 0; i < 3; i++) digest = digest_point(digest, shape->triangle[i]);
        return digest;
    }
    if (shape->kind == LOPE_SHAPE_PLANE)
        return digest_point(digest_point(digest, shape->plane.point), shape->plane.normal);
    if (shape->kind == LOPE_SHAPE_CAPSULE) {
        digest = digest_point(digest_point(digest, shape->capsule.from), shape->capsule.to);
        return digest_double(digest, shape->capsule.radius);
    }
    if (shape->kind == LOPE_SHAPE_HULL) {
        lope_quat turn = shape->hull.rotation;
        digest = digest_point(digest_whole(digest, shape->hull.hull->digest), shape->hull.position);
        return digest_double(digest_point(digest, (lope_vec){turn.x, turn.y, turn.z}), turn.w + 0);
    }
    const lope_shape_box *box = &shape->box;
    digest = digest_point(digest_point(digest, box->center), box->half_size);
    digest = digest_point(digest, (lope_vec){box->rotation.x, box->rotation.y, box->rotation.z});
    return digest_point(digest, (lope_vec){box->rotation.w, box->radius, 0});
}

/* ---- Gravity, volumes and seeds ---- */

/* A field of a solid takes about as long to sample as this many others. */
enum { SOLID_FIELD_WORK = 30 };

static void take_gravity(TileBuild *build) {
    const Gravity *gravity = build->terrain.gravity;
    lope_bounds bounds = lp_box_to_world(&build->frame, lp_build_reach(build->recipe, true));
    lope_vec up = lp_up_from(gravity->usual, VEC_ZERO);
    build->curved = gravity->host || vec_dot(up, build->frame.axes.z) < SAME_UP;
    uint64_t digest = 0;
    build->near_fields = 0;
    for (size_t i = 0; i < gravity->fields.count; i++) {
        const lope_gravity_def *def = &gravity->fields.items[i]->def;
        lope_bounds reach = lp_field_bounds(gravity, def);
        if (!bounds_touch(&reach, &bounds)) continue;
        build->curved = true;
        build->near_fields += def->solid.id ? SOLID_FIELD_WORK : 1;
        digest = lp_field_digest(gravity, digest, def);
    }
    build->signature =
        build->curved ? digest_point(digest, digest || gravity->host ? gravity->usual : up) : 0;
    build->scout.gravity = build->curved ? gravity : NULL;
}

static uint64_t take_material(TileBuild *build, const char *name) {
    if (!name || !name[0]) return 0;
    TileMaterial material = {.hash = lp_digest_bytes(0, name, strlen(name)) | 1};
    for (size_t i = build->materials.count; i-- > 0;) {
        if (build->materials.items[i].hash == material.hash) return material.hash;
    }
    memcpy(material.name.text, name, (size_t)lp_min((double)strlen(name), LOPE_MAX_MATERIAL - 1));
    return build_push(build, &build->materials, material) ? material.hash : 0;
}

static void take_volumes(TileBuild *build) {
    const VolumeList *volumes = build->terrain.volumes;
    lope_bounds bounds =
        lp_box_to_world(&build->frame, lp_build_reach(build->recipe, build->curved));
    for (size_t i = 0; i < volumes->count; i++) {
        const lope_volume_def *def = &volumes->items[i]->def;
        if (!def->material || !bounds_touch(&volumes->items[i]->bounds, &bounds)) continue;
        TileVolume volume = {def->center, vec_scale(def->extent, 0.5), def->frame,
                             take_material(build, def->material)};
        uint64_t digest = digest_point(digest_point(build->signature, volume.center), volume.half);
        digest = digest_point(digest_point(digest, def->frame.up), def->frame.forward);
        build->signature = digest_whole(digest, volume.material);
        (void)build_push(build, &build->volumes, volume);
    }
}

static void take_seeds(TileBuild *build) {
    const Recipe *recipe = build->recipe;
    lope_bounds box = bounds_grow(lp_lattice_box(&recipe->lattice), 2 * build->spacing);
    build->in_range = isinf(recipe->range);
    for (size_t i = 0; !build->in_range && i < recipe->seeds.count; i++) {
        lope_vec offset = vec_abs(
            vec_sub(tile_to_local(&build->frame, recipe->seeds.items[i]), bounds_center(box)));
        build->in_range = vec_length(vec_add(offset, bounds_half(box))) <= recipe->range;
        if (vec_length(vec_max(vec_sub(offset, bounds_half(box)), VEC_ZERO)) <= recipe->range)
            (void)build_push(build, &build->seeds, recipe->seeds.items[i]);
        build->scout.work += 10 * WORK_A_TEST;
    }
}

/* ---- Shapes ---- */

static lope_bounds box_of(const TileFrame *frame, const lope_shape *shape) {
    if (shape->kind == LOPE_SHAPE_TRIANGLE) {
        lope_vec corners[3];
        for (int i = 0; i < 3; i++) corners[i] = tile_to_local(frame, shape->triangle[i]);
        return triangle_bounds(corners);
    }
    const lope_vec axes[] = {frame->axes.x, frame->axes.y, frame->axes.z};
    double low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = -lp_shape_height_over(shape, frame->origin, vec_negate(axes[i]));
        high[i] = lp_shape_height_over(shape, frame->origin, axes[i]);
    }
    return (lope_bounds){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static uint64_t *place_of_id(const TileBuild *build, uint64_t id) {
    size_t mask = build->shape_ids.count - 1, at = (size_t)(id >> 20) & mask;
    while (build->shape_ids.items[at] && build->shape_ids.items[at] != id) at = (at + 1) & mask;
    return &build->shape_ids.items[at];
}

/* Keeps the set of ids at most half full. */
static bool make_room_for_id(TileBuild *build) {
    if (2 * build->shapes.count < build->shape_ids.count) return true;
    size_t size = build->shape_ids.count ? 4 * build->shape_ids.count : 64;
    if (!build_reserve(build, &build->shape_ids, size)) return false;
    memset(build->shape_ids.items, 0, size * sizeof(uint64_t));
    build->shape_ids.count = size;
    for (size_t i = 0; i < build->shapes.count; i++) {
        uint64_t id = build->shapes.items[i].world.shape.solid.id;
        *place_of_id(build, id) = id;
    }
    return true;
}

static void find_face(const TileBuild *build, TileShape *shape) {
    const lope_point *corners = shape->world.shape.triangle;
    lope_vec normal =
        vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    double rise = vec_dot(normal, build->frame.axes.z), farthest = FARTHEST_FACET * build->spacing;
    shape->normal = rise < 0 ? vec_negate(normal) : normal;
    shape->facet.normal = f3_from(chart_to_local(&build->frame.axes, shape->normal));
    shape->is_facet = !build->curved;
    for (int i = 0; i < 3; i++) {
        lope_vec local = tile_to_local(&build->frame, corners[rise < 0 ? 2 - i : i]);
        shape->facet.corners[i] = f3_from(local);
        shape->is_facet &= vec_dot(local, local) <= farthest * farthest;
    }
    shape->may_bear = fabs(rise) >= (build->curved ? LEAST_RISE : build->scout.body.ground_cos);
}

typedef struct Gathering {
    TileBuild *build;
    lope_bounds reach;
} Gathering;

static void add_shape(const Gathering *gathering, const lope_shape *given,
                      const char *hosts_material, bool is_water) {
    TileBuild *build = gathering->build;
    lope_bounds box = box_of(&build->frame, given);
    if (!bounds_touch(&box, &gathering->reach) || !make_room_for_id(build)) return;
    TileShape shape = {.world = lp_shape_bounded(given), .may_bear = true, .is_water = is_water};
    if (given->kind == LOPE_SHAPE_TRIANGLE) find_face(build, &shape);
    if (shape.may_bear && !is_water)
        shape.material =
            take_material(build, hosts_material ? hosts_material
                                                : lp_collision_material(build->terrain.collision,
                                                                        given->solid, given->part));
    if (shape.material) shape.size = lp_collision_size_class(build->terrain.collision, given);
    uint64_t id =
        (digest_shape(shape.material + 2 * (uint64_t)is_water + 4 * (uint64_t)shape.size, given) &
         LOPE_MAX_HOST_ID) |
        1;
    shape.world.shape.solid.id = id;
    shape.world.shape.part = 0;
    uint64_t *place = place_of_id(build, id);
    if (*place || !build_push(build, &build->shapes, shape)) return;
    shape_hold(given);
    *place = id;
    (void)build_push(build, &build->all,
                     (NearShape){local_box(box), (uint32_t)build->shapes.count - 1});
    build->signature += id;
    build->scout.work += WORK_A_SHAPE;
}

static void take_shape(lope_gather *gather, const lope_shape *given, const lope_motion *motion) {
    (void)motion;
    add_shape(gather->user, given, gather->material, false);
}

/* Deep water is a little larger than where the body would swim. */
static void take_water(TileBuild *build) {
    const Recipe *recipe = build->recipe;
    const VolumeList *volumes = build->terrain.volumes;
    Gathering gathering = {build, lp_build_reach(recipe, true)};
    lope_bounds bounds = lp_box_to_world(&build->frame, gathering.reach);
    double margin = WALL_MARGIN * recipe->profile.size.radius, current = 0;
    for (size_t i = 0; i < volumes->count; i++) {
        const Volume *volume = volumes->items[i];
        lope_shape layer;
        if (!bounds_touch(&volume->bounds, &bounds) ||
            !lp_water_layer(recipe, build->terrain.gravity, volume,
                            lp_wading_depth(&recipe->profile), INFINITY, &layer))
            continue;
        MaterialName name = lp_deep_water_name(volume, &current);
        TileVolume deep = {layer.box.center,
                           vec_add(layer.box.half_size, (lope_vec){margin, margin, margin}),
                           volume->def.frame, take_material(build, name.text)};
        build->signature = digest_shape(build->signature + deep.material, &layer);
        (void)build_push(build, &build->deeps, deep);
        if (lp_water_floor(recipe, build->terrain.gravity, volume, &layer))
            add_shape(&gathering, &layer, NULL, true);
    }
}

static void gather_piece(TileBuild *build, size_t piece) {
    Gathering gathering = {build,
                           lp_build_reach(build->recipe, build->curved || build->deeps.count > 0)};
    lope_vec size = vec_sub(gathering.reach.max, gathering.reach.min);
    size = (lope_vec){size.x / 2, size.y / 2, size.z / SLABS};
    size_t row = piece / 2 % 2, slab = piece / QUARTERS;
    lope_vec low =
        vec_add(gathering.reach.min, (lope_vec){size.x * (double)(piece % 2), size.y * (double)row,
                                                size.z * (double)slab});
    lope_bounds bounds = lp_box_to_world(&build->frame, (lope_bounds){low, vec_add(low, size)});
    lope_gather gather = gather_in(bounds, build->scout.body.collides_with, take_shape, &gathering);
    gather.wants_materials = true;
    lp_collision_gather_settled(build->terrain.collision, &gather);
    build->scout.work += WORK_A_PIECE;
}

static int compare_materials(const void *a, const void *b) {
    return strcmp(((const TileMaterial *)a)->name.text, ((const TileMaterial *)b)->name.text);
}

bool lp_build_gather(TileBuild *build, size_t unit) {
    if (unit == 0) take_gravity(build), take_volumes(build), take_water(build), take_seeds(build);
    if (unit < PIECES) return gather_piece(build, unit), true;
    if (build->materials.count > 1)
        qsort(build->materials.items, build->materials.count, sizeof(TileMaterial),
              compare_materials);
    return false;
}
