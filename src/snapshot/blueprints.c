/* What a scene keeps of each kind of object, and what goes into its identity. Saved games hold
 * these digests, so a change to one makes every such object look edited. */
#include "collide/material.h"
#include "snapshot/progress.h"
#include "tuning/archive.h"
#include "world/world.h"

static uint32_t fold(uint64_t digest) {
    return (uint32_t)(digest >> 32);
}

static uint64_t digest_frame(uint64_t digest, const lope_frame *frame) {
    return digest_vec(digest_vec(digest, frame->up), frame->forward);
}

static void identify(Blueprint *blueprint, uint64_t shape, uint64_t pose, lope_point place) {
    Identity *identity = &blueprint->identity;
    identity->shape = fold(shape);
    identity->pose = fold(pose);
    for (int axis = 0; axis < 3; axis++) identity->place[axis] = (float)vec_part(place, axis);
    if (blueprint->described) return;
    identity->first_shape = identity->shape;
    blueprint->added_at = place;
    blueprint->described = true;
}

SolidType lp_solid_type(const Solid *solid) {
    if (solid->mesh || solid->field) return solid->mesh ? SOLID_MESH : SOLID_HEIGHT_FIELD;
    if (solid->shape.kind == LOPE_SHAPE_PLANE) return SOLID_PLANE;
    if (solid->shape.kind == LOPE_SHAPE_HULL) return SOLID_HULL;
    return solid->shape.kind == LOPE_SHAPE_BOX ? SOLID_BOX : SOLID_CAPSULE;
}

/* The meshes of a level often all have the origin as their position, so a solid's place is the
 * middle of its box. */
static void describe_solid(Blueprint *blueprint, const Solid *solid) {
    blueprint->identity.dynamic = solid->motion.dynamic;
    blueprint->identity.materials = fold(lp_solid_material_digest(solid));
    if (blueprint->described && blueprint->digest == solid->digest) return;
    if (!blueprint->described) blueprint->added_digest = solid->digest;
    blueprint->digest = solid->digest;
    Solid copy = *solid;
    lope_pose home = solid->home;
    lp_solid_place(&copy, home);
    bool endless = solid_is_endless(solid);
    copy.home = (lope_pose){VEC_ZERO, QUAT_IDENTITY};
    lope_vec axis = {home.rotation.x, home.rotation.y, home.rotation.z};
    identify(blueprint, lp_solid_digest(&copy),
             digest_double(digest_vec(digest_vec(0, home.position), axis), home.rotation.w),
             endless ? home.position : bounds_center(copy.bounds));
    blueprint->identity.type = lp_solid_type(solid);
    blueprint->size = endless ? 0 : 2 * vec_length(bounds_half(copy.bounds));
}

static void describe_volume(Blueprint *blueprint, const Volume *volume) {
    const lope_volume_def *def = &volume->def;
    *blueprint->volume = *volume;
    blueprint->volume->def.name = blueprint->identity.name.bytes;
    volume_set_material(blueprint->volume, volume->material);
    blueprint->identity.materials = fold(lp_material_digest(def->material));
    identify(blueprint, digest_vec(digest_vec(def->water, def->extent), def->flow),
             digest_frame(digest_vec(0, def->center), &def->frame), def->center);
    blueprint->size = vec_length(def->extent);
}

static void describe_field(const lope_world *world, Blueprint *blueprint,
                           const GravityField *field) {
    const Solid *solid = lp_store_find(&world->collision.store, field->def.solid);
    lope_point place = solid ? solid->home.position : field->def.center;
    blueprint->field->own = field->def;
    blueprint->identity.type = field->def.kind;
    identify(blueprint, 0, digest_vec(0, place), place);
    blueprint->size = lp_max(2 * field->def.radius, vec_length(field->def.extent));
}

static void describe_mover(lope_world *world, Blueprint *blueprint, const Mover *mover) {
    MoverBlueprint *own = blueprint->mover;
    tuning_hold(mover->controller.base), tuning_hold(mover->controller.tuned);
    lp_tuning_release(&world->tunings, own->base);
    lp_tuning_release(&world->tunings, own->tuned);
    own->base = mover->controller.base;
    own->tuned = mover->controller.tuned;
    own->overridden = mover->overridden;
    own->feet = mover_feet(mover);
    own->forward = mover->controller.stance.frame.forward;
    own->order = lp_order_digest(mover);
    own->rules = lp_rules_digest(mover);
    identify(blueprint, lp_settings_digest(&mover->controller.base->tuning.settings),
             digest_vec(0, own->feet), own->feet);
    blueprint->identity.first_shape = blueprint->identity.shape;
}

/* Settings at their defaults are left out, so that a new setting changes no camera's shape. */
static void describe_camera(Blueprint *blueprint, const Camera *camera) {
    const CameraSettings *own = &camera->settings, usual = lp_camera_default_settings();
    uint64_t shape = 0, row = 0;
#define DIGEST(name, ...)                                                                          \
    row++, shape = own->name == usual.name ? shape : digest_double(shape + row, own->name);
    LP_CAMERA_SETTINGS(DIGEST)
    lope_point place = camera->target.id ? VEC_ZERO : camera->subject.feet;
    *blueprint->camera = *camera;
    identify(blueprint, shape, digest_vec(0, place), place);
    blueprint->identity.first_shape = blueprint->identity.shape;
    blueprint->identity.target = camera->target.id;
}

/* A surface's seeds are left out, since they are often just where the movers start. */
static void describe_surface(Blueprint *blueprint, const Surface *surface) {
    const Size *size = &surface->recipe.profile.size;
    uint64_t digest = digest_vec(0, (lope_vec){size->radius, size->height, size->length});
    digest = digest_double(digest_double(digest, surface->recipe.profile.step_height),
                           surface->recipe.profile.max_slope);
    const Abilities *can = &surface->recipe.profile.can;
    if (profile_leaps(&surface->recipe.profile))
        digest =
            digest_vec(digest, (lope_vec){can->drop_height, can->jump_distance, can->jump_height});
    digest += ~surface->recipe.profile.collides_with;
    identify(blueprint, digest,
             digest_double(digest_double(0, surface->facts.range), surface->facts.snap), VEC_ZERO);
}

static void describe_link(Blueprint *blueprint, const OffMeshLink *link) {
    const lope_link_def *def = &link->def;
    lp_link_define(&blueprint->link->own, def);
    identify(blueprint, lp_material_digest(def->kind),
             digest_vec(digest_vec(0, def->from), def->to), def->from);
    blueprint->size = vec_distance(def->from, def->to);
}

void lp_blueprint_describe(lope_world *world, lope_object_kind kind, Blueprint *blueprint,
                           const void *object) {
    switch (kind) {
    case LOPE_OBJECT_SOLID: describe_solid(blueprint, object); break;
    case LOPE_OBJECT_VOLUME: describe_volume(blueprint, object); break;
    case LOPE_OBJECT_FIELD: describe_field(world, blueprint, object); break;
    case LOPE_OBJECT_MOVER: describe_mover(world, blueprint, object); break;
    case LOPE_OBJECT_CAMERA: describe_camera(blueprint, object); break;
    case LOPE_OBJECT_SURFACE: describe_surface(blueprint, object); break;
    case LOPE_OBJECT_LINK: describe_link(blueprint, object); break;
    }
}

/* ---- How it starts ---- */

static void keep_path(lope_path **kept, lope_path *path) {
    lope_path_retain(path);
    lope_path_release(*kept);
    *kept = path;
}

static void write_start(Writer *writer, const lope_world *world, const Mover *mover) {
    lp_overrides_write(writer, mover);
    lp_progress_write(writer, world, mover);
    lp_sequence_write(writer, mover);
}

static bool note_mover_start(lope_world *world, MoverBlueprint *own, const Mover *mover) {
    Bytes *start = &own->start;
    Writer writer = {0};
    write_start(&writer, world, mover);
    lp_free_array(&world->allocator, start);
    start->items = lp_alloc(&world->allocator, writer.size, 1);
    if (!start->items) return false;
    start->count = start->capacity = writer.size;
    write_start(&(Writer){start->items, start->count, 0}, world, mover);
    keep_path(&own->path, followed_path(mover_order(mover)));
    keep_path(&own->detour, mover_order(mover)->detour.path);
    return true;
}

bool lp_blueprint_note_start(lope_world *world, lope_object_kind kind, Blueprint *blueprint,
                             const void *object) {
    if (kind == LOPE_OBJECT_SOLID)
        blueprint->starts_dynamic = ((const Solid *)object)->motion.dynamic;
    if (kind == LOPE_OBJECT_FIELD) blueprint->field->start = ((const GravityField *)object)->def;
    if (kind == LOPE_OBJECT_LINK)
        lp_link_define(&blueprint->link->start, &((const OffMeshLink *)object)->def);
    return kind != LOPE_OBJECT_MOVER || note_mover_start(world, blueprint->mover, object);
}

/* ---- Memory ---- */

size_t lp_blueprint_details_size(lope_object_kind kind) {
    static const size_t sizes[OBJECT_KINDS] = {[LOPE_OBJECT_VOLUME] = sizeof(Volume),
                                               [LOPE_OBJECT_FIELD] = sizeof(FieldBlueprint),
                                               [LOPE_OBJECT_MOVER] = sizeof(MoverBlueprint),
                                               [LOPE_OBJECT_CAMERA] = sizeof(Camera),
                                               [LOPE_OBJECT_LINK] = sizeof(LinkBlueprint)};
    return sizes[kind];
}

void lp_blueprint_free(lope_world *world, lope_object_kind kind, Blueprint *blueprint) {
    const lope_allocator *allocator = &world->allocator;
    if (kind == LOPE_OBJECT_MOVER && blueprint->mover) {
        MoverBlueprint *own = blueprint->mover;
        lp_tuning_release(&world->tunings, own->base);
        lp_tuning_release(&world->tunings, own->tuned);
        lope_path_release(own->path);
        lope_path_release(own->detour);
        lp_free_array(allocator, &own->start);
    }
    lp_free(allocator, blueprint->details, 1, lp_blueprint_details_size(kind));
    lp_free_text(allocator, blueprint->identity.name.bytes);
    lp_free_text(allocator, blueprint->identity.archetype.bytes);
}
