/* The public calls on solids. */
#include "base/def.h"
#include "collide/settling.h"
#include "gravity/frame.h"
#include "world/world.h"

static const lope_solid no_solid;

static void spoil_caches(lope_world *world) {
    world->collision.version++;
    lp_world_count(world);
}

void lp_world_note_change(lope_world *world, lope_bounds bounds) {
    spoil_caches(world);
    lp_world_invalidate_surfaces(world, bounds);
}

void lope_world_solids_changed(lope_world *world) {
    if (world) lp_world_note_change(world, BOUNDS_ALL);
}

bool lope_world_solids_changed_in(lope_world *world, lope_bounds bounds, lope_error *error) {
    if (!lp_check_given(world, "the world", error) ||
        !lp_check_vec(bounds.min, "bounds.min", error) ||
        !lp_check_vec(bounds.max, "bounds.max", error))
        return false;
    lp_world_note_change(world, bounds_between(bounds.min, bounds.max));
    return true;
}

static lope_solid add(lope_world *world, Solid solid, lope_error *error) {
    if (!lp_scene_prepare(world, LOPE_OBJECT_SOLID, NULL))
        return lp_solid_free_parts(&solid, &world->allocator), (void)lp_no_memory(error), no_solid;
    lope_solid handle = lp_store_add(&world->collision.store, solid, !world->scene.sealed, error);
    if (!handle.id) return no_solid;
    const Solid *added = lp_store_find(&world->collision.store, handle);
    lp_scene_add(world, LOPE_OBJECT_SOLID, handle.id);
    lp_world_note_change(world, solid_reach(added));
    return handle;
}

static bool check_pose(const lope_world *world, lope_point position, const char *name,
                       const lope_frame *frame, lope_pose *pose, lope_error *error) {
    if (!lp_check_given(world, "the world", error) || !lp_check_vec(position, name, error))
        return false;
    if (frame && !lp_check_frame(frame, error)) return false;
    *pose = (lope_pose){position, frame ? lope_frame_quat(frame) : QUAT_IDENTITY};
    return true;
}

lope_solid lope_world_add_plane(lope_world *world, lope_point point, lope_vec normal,
                                lope_error *error) {
    Solid solid = {.shape.kind = LOPE_SHAPE_PLANE};
    bool good = check_pose(world, point, "point", NULL, &solid.pose, error) &&
                lp_check_direction(normal, "normal", &solid.shape.plane.normal, error);
    return good ? add(world, solid, error) : no_solid;
}

lope_solid lope_world_add_box(lope_world *world, lope_point center, lope_vec size,
                              const lope_frame *frame, lope_error *error) {
    Solid solid = {.shape = {.kind = LOPE_SHAPE_BOX, .box.half_size = vec_scale(size, 0.5)}};
    bool good = check_pose(world, center, "center", frame, &solid.pose, error) &&
                lp_check_extent(size, error);
    return good ? add(world, solid, error) : no_solid;
}

lope_solid lope_world_add_sphere(lope_world *world, lope_point center, double radius,
                                 lope_error *error) {
    Solid solid = {.shape = {.kind = LOPE_SHAPE_CAPSULE, .capsule.radius = radius}};
    bool good = check_pose(world, center, "center", NULL, &solid.pose, error) &&
                lp_check_size(radius, "radius", error);
    return good ? add(world, solid, error) : no_solid;
}

lope_solid lope_world_add_capsule(lope_world *world, lope_point from, lope_point to, double radius,
                                  lope_error *error) {
    lope_vec half = vec_scale(vec_sub(to, from), 0.5);
    Solid solid = {
        .shape = {.kind = LOPE_SHAPE_CAPSULE, .capsule = {vec_negate(half), half, radius}}};
    bool good = lp_check_vec(from, "from", error) && lp_check_vec(to, "to", error) &&
                check_pose(world, vec_add(from, half), "center", NULL, &solid.pose, error) &&
                lp_check_size(radius, "radius", error);
    return good ? add(world, solid, error) : no_solid;
}

lope_solid lope_world_add_hull(lope_world *world, const lope_point *points, size_t count,
                               lope_point position, const lope_frame *frame, lope_error *error) {
    Solid solid = {.shape = {.kind = LOPE_SHAPE_HULL, .hull.rotation = QUAT_IDENTITY}};
    if (!check_pose(world, position, "position", frame, &solid.pose, error)) return no_solid;
    solid.shape.hull.hull = lope_hull_create(points, count, &world->allocator, error);
    return solid.shape.hull.hull ? add(world, solid, error) : no_solid;
}

void lope_height_field_def_init(lope_height_field_def *def, size_t size) {
    lp_def_give(
        def, size,
        &(lope_height_field_def){
            .size = sizeof *def, .spacing_x = 1, .spacing_z = 1, .frame = lope_frame_identity()});
}

lope_solid lope_world_add_height_field(lope_world *world, const lope_height_field_def *given,
                                       lope_error *error) {
    lope_height_field_def def = lope_height_field_defaults();
    Solid solid = {0};
    if (!lp_def_take(&def, given, "lope_height_field_def", error) ||
        !check_pose(world, def.position, "position", &def.frame, &solid.pose, error)) {
        return no_solid;
    }
    solid.field = lp_height_field_create(&def, &world->allocator, error);
    return solid.field ? add(world, solid, error) : no_solid;
}

void lope_mesh_def_init(lope_mesh_def *def, size_t size) {
    lp_def_give(
        def, size,
        &(lope_mesh_def){.size = sizeof *def, .scale = {1, 1, 1}, .frame = lope_frame_identity()});
}

lope_solid lope_world_add_mesh(lope_world *world, const lope_mesh_def *given, lope_error *error) {
    lope_mesh_def def = lope_mesh_defaults();
    Solid solid = {0};
    if (!lp_def_take(&def, given, "lope_mesh_def", error) ||
        !check_pose(world, def.position, "position", &def.frame, &solid.pose, error)) {
        return no_solid;
    }
    solid.mesh = lp_mesh_create(&def, &world->allocator, error);
    return solid.mesh ? add(world, solid, error) : no_solid;
}

static Solid *find(const lope_world *world, lope_solid solid) {
    return world ? lp_store_find(&world->collision.store, solid) : NULL;
}

static Solid *check_solid(const lope_world *world, lope_solid handle, lope_error *error) {
    Solid *solid = find(world, handle);
    if (!solid)
        lp_set_error(error, LOPE_ERROR_STALE, "the solid has been removed, or is not this world's");
    return solid;
}

static bool free_to_move(lope_world *world, Solid *solid, lope_error *error) {
    if (solid->movable) return true;
    if (!lp_store_free_to_move(&world->collision.store, solid)) return lp_no_memory(error);
    spoil_caches(world);
    return true;
}

bool lope_solid_move_to(lope_world *world, lope_solid handle, lope_point position,
                        const lope_frame *frame, lope_error *error) {
    Solid *solid = check_solid(world, handle, error);
    lope_pose pose;
    if (!solid || !check_pose(world, position, "position", frame, &pose, error) ||
        !free_to_move(world, solid, error))
        return false;
    solid->asked = world->phase != PHASE_TICK;
    solid->ticks_to_go = 1;
    solid->target.position = position;
    if (frame) solid->target.rotation = pose.rotation;
    return true;
}

bool lope_solid_set_dynamic(lope_world *world, lope_solid handle, bool dynamic, lope_error *error) {
    Solid *solid = check_solid(world, handle, error);
    if (!solid) return false;
    if (dynamic == solid->motion.dynamic) return true;
    if (!free_to_move(world, solid, error)) return false;
    solid->motion.dynamic = dynamic;
    spoil_caches(world);
    return true;
}

bool lope_solid_dynamic(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    return solid && solid->motion.dynamic;
}

lope_point lope_solid_position(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    return solid ? solid->pose.position : VEC_ZERO;
}

lope_frame lope_solid_frame(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    lope_frame frame = {0};
    if (!solid) return frame;
    lope_vec up = lp_quat_rotate(solid->pose.rotation, (lope_vec){0, 1, 0});
    lope_vec forward = lp_quat_rotate(solid->pose.rotation, (lope_vec){0, 0, -1});
    lope_frame_init(&frame, &up, &forward, NULL);
    return frame;
}

lope_vec lope_solid_velocity(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    return solid ? solid->motion.velocity : VEC_ZERO;
}

lope_pose lope_solid_drawn(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    if (!solid) return (lope_pose){0};
    double ago = world->phase == PHASE_TICK ? 0 : (1 - world->blend) * world->dt;
    return (lope_pose){vec_add_scaled(solid->pose.position, solid->motion.velocity, -ago),
                       lp_quat_turned(solid->pose.rotation, vec_scale(solid->motion.spin, -ago))};
}

bool lope_solid_set_name(lope_world *world, lope_solid handle, const char *name,
                         lope_error *error) {
    Solid *solid = check_solid(world, handle, error);
    return solid && lp_scene_rename(world, LOPE_OBJECT_SOLID, handle.id, &solid->name, name, error);
}

const char *lope_solid_name(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    return solid ? solid->name : NULL;
}

bool lope_solid_set_material(lope_world *world, lope_solid handle, const char *material,
                             lope_error *error) {
    Solid *solid = check_solid(world, handle, error);
    if (!solid || (material && !lp_check_material(material, "material", error))) return false;
    if (solid->origin && world->scene.sealed) {
        return lp_fail(error, LOPE_ERROR_STATE,
                       "the solid belongs to the scene, so it can only be given a material before "
                       "the first tick; add a volume with the material instead");
    }
    solid->material = lp_material_name(material);
    lp_scene_reshape(world, solid);
    lp_world_invalidate_surfaces(world, solid_reach(solid));
    return true;
}

const char *lope_solid_material(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    return solid ? material_or_null(&solid->material) : NULL;
}

bool lope_solid_set_layers(lope_world *world, lope_solid handle, uint32_t layers,
                           lope_error *error) {
    Solid *solid = check_solid(world, handle, error);
    if (!solid) return false;
    if (layers == solid->layers) return true;
    if (solid->origin && world->scene.sealed) {
        return lp_fail(error, LOPE_ERROR_STATE,
                       "the solid belongs to the scene, so it can only be given layers before the "
                       "first tick; change the movers' collides_with instead");
    }
    solid->layers = layers;
    lp_scene_reshape(world, solid);
    lp_world_note_change(world, solid_settled_bounds(solid));
    return true;
}

uint32_t lope_solid_layers(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    return solid ? solid->layers : 0;
}

bool lope_solid_remove(lope_world *world, lope_solid handle, lope_error *error) {
    Solid *solid = check_solid(world, handle, error);
    if (!solid) return false;
    lope_bounds bounds = solid_settled_bounds(solid);
    lp_store_remove(&world->collision.store, solid, scene_is_named(&world->scene));
    lp_world_note_change(world, bounds);
    lp_world_note_pull(world, handle, bounds);
    return true;
}

bool lope_solid_valid(const lope_world *world, lope_solid solid) {
    return find(world, solid) != NULL;
}

size_t lope_solid_triangle_count(const lope_world *world, lope_solid handle) {
    const Solid *solid = find(world, handle);
    return solid ? lp_solid_triangle_count(solid) : 0;
}
