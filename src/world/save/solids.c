/* Solids in a snapshot. The scene's are named by their places among the originals, and later ones
 * are written whole. */
#include "collide/motion.h"
#include "world/save/save.h"

typedef enum Make { MAKE_PLANE, MAKE_BOX, MAKE_CAPSULE, MAKE_MESH, MAKE_FIELD } Make;

#define AS_POSE(member)                                                                            \
    AS_POINT(member.position), AS_SIGNED(member.rotation.x, 2), AS_SIGNED(member.rotation.y, 2),   \
        AS_SIGNED(member.rotation.z, 2), AS_SIGNED(member.rotation.w, 2)

#define RECORD_TYPE Solid
RECORD(home, AS_POSE(home));
RECORD(plane, AS_AXIS(shape.plane.normal));
RECORD(box, AS_VEC(shape.box.half_size, LOPE_MAX_COORDINATE));
RECORD(capsule, AS_VEC(shape.capsule.to, LOPE_MAX_COORDINATE),
       AS_NUMBER(shape.capsule.radius, 0, LOPE_MAX_COORDINATE));
RECORD(motion, AS_POSE(pose), AS_POSE(target), AS_NUMBER(ticks_to_go, 0, LARGEST), AS_FLAG(asked),
       AS_FLAG(was_asked), AS_POINT(motion.center), AS_VEC(motion.velocity, FASTEST),
       AS_VEC(motion.spin, FASTEST), AS_FLAG(motion.dynamic));
#undef RECORD_TYPE

/* ---- Writing ---- */

static void write_mesh(Writer *writer, const Mesh *mesh) {
    write_vec(writer, mesh->scale);
    write_varint(writer, mesh->vertex_count);
    write_varint(writer, mesh->triangle_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) write_vec(writer, mesh->vertices[i]);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) write_whole(writer, mesh->indices[i], 4);
}

static void write_field(Writer *writer, const Field *field) {
    write_double(writer, field->spacing_x);
    write_double(writer, field->spacing_z);
    write_varint(writer, field->columns);
    write_varint(writer, field->rows);
    for (size_t i = 0; i < field->columns * field->rows; i++)
        write_double(writer, field->heights[i]);
}

static Make make_of(const Solid *solid) {
    if (solid->mesh || solid->field) return solid->mesh ? MAKE_MESH : MAKE_FIELD;
    if (solid->shape.kind == LOPE_SHAPE_PLANE) return MAKE_PLANE;
    return solid->shape.kind == LOPE_SHAPE_BOX ? MAKE_BOX : MAKE_CAPSULE;
}

static const Record *const shape_records[] = {&plane_record, &box_record, &capsule_record};

static void write_whole_solid(Writer *writer, const Solid *solid) {
    Make make = make_of(solid);
    write_whole(writer, solid->digest, 8);
    write_varint(writer, make);
    lp_record_write(writer, &home_record, solid);
    if (solid->mesh) write_mesh(writer, solid->mesh);
    if (solid->field) write_field(writer, solid->field);
    if (make < MAKE_MESH) lp_record_write(writer, shape_records[make], solid);
}

static void write_solid(Saver *saver, const Solid *solid) {
    Writer *writer = &saver->writer;
    lp_roster_write_id(writer, solid->handle.id);
    if (saver->purpose != FOR_SNAPSHOT) {
        write_whole(writer, solid->digest, 8);
        return;
    }
    write_varint(writer, solid->origin);
    if (!solid->origin) write_whole_solid(writer, solid);
}

void lp_solids_write(Saver *saver) {
    const Store *store = &saver->world->scenery.store;
    Writer *writer = &saver->writer;
    lp_slots_write(writer, &store->slots);
    for (size_t i = 0; i < store->slots.slots.count; i++) {
        if (store->slots.slots.items[i].object)
            write_solid(saver, store->slots.slots.items[i].object);
    }
    for (size_t i = 0; i < store->movable.count; i++) {
        const Solid *solid = lp_store_find(store, store->movable.items[i]);
        if (!solid) continue;
        write_varint(writer, (uint64_t)(uint32_t)solid->handle.id + 1);
        lp_record_write(writer, &motion_record, solid);
    }
    write_varint(writer, 0);
}

/* ---- Reading a later one ---- */

/* The world's own checks say why in words that are meant for a caller. */
static bool pass_on(Source *source, const lope_error *error, const char *what) {
    return error->code == LOPE_ERROR_MEMORY ? lp_no_memory(source->error)
                                            : lp_damaged(source, what);
}

static bool make_mesh(Source *source, Reader data, lope_mesh_def def, Mesh **mesh) {
    lope_point *vertices = lp_alloc(source->allocator, def.vertex_count, sizeof *vertices);
    uint32_t *indices = lp_alloc(source->allocator, 3 * def.triangle_count, sizeof *indices);
    lope_error error = {.code = LOPE_ERROR_MEMORY};
    if (vertices && indices) {
        for (size_t i = 0; i < def.vertex_count; i++) vertices[i] = read_vec(&data);
        for (size_t i = 0; i < 3 * def.triangle_count; i++)
            indices[i] = (uint32_t)read_whole(&data, 4);
        def.vertices = vertices;
        def.indices = indices;
        *mesh = lp_mesh_create(&def, source->allocator, &error);
    }
    lp_free(source->allocator, vertices, def.vertex_count, sizeof *vertices);
    lp_free(source->allocator, indices, 3 * def.triangle_count, sizeof *indices);
    return *mesh || pass_on(source, &error, "a mesh is wrong");
}

static bool read_mesh(Source *source, Solid *solid, bool skip) {
    Reader *reader = &source->reader;
    lope_mesh_def def = lope_mesh_defaults();
    lope_vec scale = read_vec(reader);
    def.vertex_count = read_count(reader, sizeof(double[3]));
    def.triangle_count = read_count(reader, sizeof(uint32_t[3]));
    Reader data = *reader;
    read_bytes(reader, def.vertex_count * sizeof(double[3]));
    read_bytes(reader, def.triangle_count * sizeof(uint32_t[3]));
    if (!source_holds(source, vec_is_sane(scale) && def.vertex_count && def.triangle_count,
                      "a mesh is wrong"))
        return false;
    if (skip) return true;
    if (!make_mesh(source, data, def, &solid->mesh)) return false;
    solid->mesh->scale = scale;
    return true;
}

static bool read_field(Source *source, Solid *solid, bool skip) {
    Reader *reader = &source->reader;
    lope_height_field_def def = lope_height_field_defaults();
    def.spacing_x = read_double(reader);
    def.spacing_z = read_double(reader);
    def.columns = read_count(reader, sizeof(double));
    def.rows = def.columns ? read_count(reader, def.columns * sizeof(double)) : 0;
    size_t count = def.columns * def.rows;
    Reader data = *reader;
    read_bytes(reader, count * sizeof(double));
    if (!source_holds(source, count > 0, "a height field is wrong")) return false;
    if (skip) return true;
    double *heights = lp_alloc(source->allocator, count, sizeof *heights);
    if (!heights) return lp_no_memory(source->error);
    for (size_t i = 0; i < count; i++) heights[i] = read_double(&data);
    lope_error error;
    def.heights = heights;
    solid->field = lp_field_create(&def, source->allocator, &error);
    lp_free(source->allocator, heights, count, sizeof *heights);
    return solid->field || pass_on(source, &error, "a height field is wrong");
}

static bool is_unit(Source *source, lope_quat turn) {
    double square = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    return source_holds(source, fabs(square - 1) < 1e-3, "a rotation is not unit");
}

static bool read_shape(Source *source, Solid *solid, uint64_t make) {
    static const lope_shape_kind kinds[] = {LOPE_SHAPE_PLANE, LOPE_SHAPE_BOX, LOPE_SHAPE_CAPSULE};
    if (make >= MAKE_MESH) return lp_damaged(source, "a solid is of no known kind");
    lope_shape *shape = &solid->shape;
    shape->kind = kinds[make];
    if (!lp_record_read(source, shape_records[make], solid)) return false;
    if (make == MAKE_CAPSULE) shape->capsule.from = vec_negate(shape->capsule.to);
    lope_vec half = shape->box.half_size;
    return source_holds(source, make != MAKE_BOX || (half.x >= 0 && half.y >= 0 && half.z >= 0),
                        "a box is inside out");
}

/* The world's own is kept if it is the same, so that a mesh is not built again at each restore. */
static Solid *read_later(Loader *loader, lope_solid handle) {
    Source *source = &loader->source;
    Solid *own = lp_store_find(&loader->world->scenery.store, handle), made = {.handle = handle};
    uint64_t digest = read_whole(&source->reader, 8), make = read_varint(&source->reader);
    bool same = own && !own->origin && own->digest == digest;
    if (!lp_record_read(source, &home_record, &made) || !is_unit(source, made.home.rotation) ||
        !(make == MAKE_MESH    ? read_mesh(source, &made, same)
          : make == MAKE_FIELD ? read_field(source, &made, same)
                               : read_shape(source, &made, make)))
        return NULL;
    if (same) return own;
    Solid *solid = lp_alloc(source->allocator, 1, sizeof *solid);
    if (!solid)
        return lp_solid_free_parts(&made, source->allocator), (void)loader_starves(loader), NULL;
    *solid = made;
    solid->digest = lp_solid_digest(solid);
    lp_solid_place(solid, solid->home);
    return solid;
}

/* ---- Reading the list ---- */

static bool read_solid(Loader *loader) {
    Source *source = &loader->source;
    const Store *store = &loader->world->scenery.store;
    uint64_t id;
    if (!lp_roster_read_id(source, &loader->solids, &id)) return false;
    lope_solid handle = {id | OWN_ID};
    uint64_t origin = read_varint(&source->reader);
    Solid *solid = !origin                            ? read_later(loader, handle)
                   : origin <= store->originals.count ? store->originals.items[origin - 1]
                                                      : NULL;
    if (!origin && !solid) return false;
    if (!solid || solid->handle.id != handle.id)
        return lp_fail(source->error, LOPE_ERROR_FILE,
                       "the snapshot is from another scene: it has a solid that this one lacks");
    lp_roster_put(&loader->solids, id, solid);
    loader->solids_differ |= lp_store_find(store, handle) != solid;
    return true;
}

/* `next_free` marks those that have been named. */
static bool read_motion(Loader *loader, uint64_t index) {
    Source *source = &loader->source;
    const Slots *slots = &loader->solids.slots;
    Slot *slot = index < slots->slots.count ? &slots->slots.items[index] : NULL;
    if (!slot || !slot->object || slot->next_free++)
        return lp_damaged(source, "a solid that moves is missing");
    StagedMotion staged = {.solid = slot->object};
    loader->solids_differ |= !staged.solid->movable;
    return lp_record_read(source, &motion_record, &staged.state) &&
           is_unit(source, staged.state.pose.rotation) &&
           is_unit(source, staged.state.target.rotation) &&
           (lp_push(source->allocator, &loader->motions, staged) || loader_starves(loader));
}

bool lp_solids_read(Loader *loader) {
    Source *source = &loader->source;
    Store *store = &loader->world->scenery.store;
    size_t count, movable = 0;
    if (!lp_roster_read(source, &loader->solids, &count)) return false;
    while (loader->solids.objects.count < count) {
        if (!read_solid(loader)) return false;
    }
    for (uint64_t place; (place = read_varint(&source->reader)) != 0;) {
        if (!read_motion(loader, place - 1)) return false;
    }
    for (size_t i = 0; i < store->movable.count; i++)
        movable += lp_store_find(store, store->movable.items[i]) != NULL;
    loader->solids_differ |= count != store->slots.live || movable != loader->motions.count;
    return (lp_reserve(source->allocator, &store->loose, count) &&
            lp_reserve(source->allocator, &store->movable, loader->motions.count)) ||
           loader_starves(loader);
}

/* ---- Committing ---- */

static void go_home(Solid *solid) {
    if (!solid->movable) return;
    solid->movable = solid->asked = solid->was_asked = false;
    solid->ticks_to_go = 0;
    solid->motion = (lope_motion){0};
    lp_solid_place(solid, solid->home);
}

static void take_motion(Store *store, const StagedMotion *staged) {
    Solid *solid = staged->solid;
    const Solid *state = &staged->state;
    solid->movable = true;
    solid->target = state->target;
    solid->ticks_to_go = state->ticks_to_go;
    solid->asked = state->asked;
    solid->was_asked = state->was_asked;
    solid->motion = state->motion;
    solid->motion.size = sizeof solid->motion;
    lp_solid_place(solid, state->pose);
    store->slots.slots.items[(uint32_t)solid->handle.id].next_free = 0;
    store->movable.items[store->movable.count++] = solid->handle;
    store->moving += motion_moves(&solid->motion);
}

void lp_solids_commit(Loader *loader) {
    Scenery *scenery = &loader->world->scenery;
    Store *store = &scenery->store;
    lp_roster_commit(&loader->solids, &store->slots);
    for (size_t i = 0; loader->solids_differ && i < loader->solids.objects.count; i++)
        go_home(loader->solids.objects.items[i]);
    store->movable.count = store->moving = 0;
    for (size_t i = 0; i < loader->motions.count; i++)
        take_motion(store, &loader->motions.items[i]);
    if (!loader->solids_differ) return;
    lp_store_refile(store);
    scenery->version++;
}

/* The roster has the new ones after a failure, and the old ones after a commit. */
void lp_solids_release(Loader *loader) {
    const Store *store = &loader->world->scenery.store;
    const Slots *slots = &loader->solids.slots;
    for (size_t i = 0; i < slots->slots.count; i++) {
        Solid *solid = slots->slots.items[i].object;
        if (solid && !solid->origin && lp_store_find(store, solid->handle) != solid)
            lp_store_destroy_solid(store, solid);
    }
    lp_roster_release(&loader->solids, store->allocator);
    lp_free_array(store->allocator, &loader->motions);
}
