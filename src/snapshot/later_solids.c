/* A solid that was added in play is in the snapshot whole. */
#include "collide/convex/convex.h"
#include "collide/material.h"
#include "snapshot/save.h"

enum { VERTEX_BYTES = 24, TRIANGLE_BYTES = 12, HEIGHT_BYTES = 8 };

static void write_points(Writer *writer, const lope_point *points, size_t count) {
    Nest nest = nest_begin(writer, SOLID_TAG_NUMBERS, ROOM_LARGE);
    for (size_t i = 0; i < count; i++) write_vec(writer, points[i]);
    nest_end(writer, nest);
}

static void write_mesh(Writer *writer, const Mesh *mesh) {
    write_points(writer, mesh->vertices, mesh->vertex_count);
    Nest nest = nest_begin(writer, SOLID_TAG_INDICES, ROOM_LARGE);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) write_whole(writer, mesh->indices[i], 4);
    nest_end(writer, nest);
}

static void write_heights(Writer *writer, const HeightField *field) {
    Nest nest = nest_begin(writer, SOLID_TAG_NUMBERS, ROOM_LARGE);
    for (size_t i = 0; i < field->columns * field->rows; i++)
        write_double(writer, field->heights[i]);
    nest_end(writer, nest);
}

/* An index is written plus 1, so that LOPE_NO_MATERIAL wraps round to 0. */
static void write_materials(Writer *writer, const MaterialTable *table) {
    if (table->names.count == 0) return;
    Nest nest = nest_begin(writer, SOLID_TAG_MATERIAL_NAMES, ROOM_LARGE);
    for (size_t i = 0; i < table->names.count; i++) lp_text_write(writer, table->names.items[i]);
    nest_end(writer, nest);
    nest = nest_begin(writer, SOLID_TAG_MATERIAL_INDICES, ROOM_LARGE);
    for (size_t i = 0; i < table->indices.count; i++)
        write_varint(writer, (uint32_t)(table->indices.items[i] + 1));
    nest_end(writer, nest);
}

void lp_later_solid_write(Writer *writer, const Solid *solid) {
    const lope_shape *shape = &solid->shape;
    SavedSolid saved = {lp_solid_type(solid),
                        solid->home,
                        .digest = solid->digest,
                        .name = excerpt_of(solid->name),
                        .material = excerpt_of(material_or_null(&solid->material)),
                        .material_digest = lp_solid_material_digest(solid),
                        .changed_layers = solid->layers ^ LOPE_DEFAULT_LAYERS};
    switch ((SolidType)saved.type) {
    case SOLID_BOX: saved.extent = shape->box.half_size; break;
    case SOLID_PLANE: saved.extent = shape->plane.normal; break;
    case SOLID_CAPSULE:
        saved.extent = shape->capsule.to, saved.radius = shape->capsule.radius;
        break;
    case SOLID_HULL: break;
    case SOLID_MESH: saved.extent = solid->mesh->scale; break;
    case SOLID_HEIGHT_FIELD:
        saved.spacing_x = solid->field->spacing_x;
        saved.spacing_z = solid->field->spacing_z;
        saved.columns = solid->field->columns;
        break;
    }
    lp_saved_solid_write(writer, &saved);
    if (solid->mesh) write_mesh(writer, solid->mesh);
    if (saved.type == SOLID_HULL)
        write_points(writer, shape->hull.hull->points, shape->hull.hull->point_count);
    if (solid->field) write_heights(writer, solid->field);
    write_materials(writer, lp_solid_materials(solid));
}

/* ---- Reading ---- */

/* The error from making a solid is worded for a caller, so it is replaced by one about the
 * snapshot. */
static bool pass_on(Source *source, const lope_error *error, const char *what) {
    return error->code == LOPE_ERROR_MEMORY ? lp_no_memory(source->error)
                                            : lp_damaged(source, what);
}

bool lp_material_read(Source *source, Excerpt text, MaterialName *name) {
    *name = lp_material_cut(text.bytes, text.length);
    return source_holds(source, text.length < LOPE_MAX_MATERIAL, "a material's name is too long");
}

/* The call that makes the solid checks the indices. */
static bool read_materials(const Source *source, const SavedSolid *saved, MaterialTable *table) {
    for (Source names = source_within(source, saved->material_names);
         bytes_left(&names.reader) > 0;) {
        Excerpt text;
        MaterialName name;
        if (!lp_text_read(&names, &text) || !lp_material_read(&names, text, &name)) return false;
        if (!lp_materials_add_name(table, source->allocator, &name, &(uint32_t){0}))
            return lp_no_memory(source->error);
    }
    for (Source indices = source_within(source, saved->material_indices);
         bytes_left(&indices.reader) > 0;) {
        uint64_t index = read_varint(&indices.reader);
        if (!source_holds(&indices, index <= UINT32_MAX, "a material is wrong")) return false;
        if (!lp_materials_append(table, source->allocator, (uint32_t)(index - 1), 1))
            return lp_no_memory(source->error);
    }
    return true;
}

static bool make_mesh(Source *source, const SavedSolid *saved, lope_materials materials,
                      Solid *solid) {
    lope_mesh_def def = lope_mesh_defaults();
    def.materials = materials;
    def.vertex_count = saved->numbers.length / VERTEX_BYTES;
    def.triangle_count = saved->indices.length / TRIANGLE_BYTES;
    if (!source_holds(source, def.vertex_count && def.triangle_count, "a mesh is wrong"))
        return false;
    lope_point *vertices = lp_alloc(source->allocator, def.vertex_count, sizeof *vertices);
    uint32_t *indices = lp_alloc(source->allocator, 3 * def.triangle_count, sizeof *indices);
    lope_error error = {.code = LOPE_ERROR_MEMORY};
    if (vertices && indices) {
        Reader data = source_within(source, saved->indices).reader;
        copy_words(vertices, saved->numbers.bytes, 3 * def.vertex_count);
        for (size_t i = 0; i < 3 * def.triangle_count; i++)
            indices[i] = (uint32_t)read_whole(&data, 4);
        def.vertices = vertices;
        def.indices = indices;
        solid->mesh = lp_mesh_create(&def, source->allocator, &error);
    }
    lp_free(source->allocator, vertices, def.vertex_count, sizeof *vertices);
    lp_free(source->allocator, indices, 3 * def.triangle_count, sizeof *indices);
    if (solid->mesh) solid->mesh->scale = saved->extent; /* its vertices are scaled already */
    return solid->mesh || pass_on(source, &error, "a mesh is wrong");
}

static bool make_field(Source *source, const SavedSolid *saved, lope_materials materials,
                       Solid *solid) {
    lope_height_field_def def = lope_height_field_defaults();
    def.materials = materials;
    def.spacing_x = saved->spacing_x;
    def.spacing_z = saved->spacing_z;
    def.columns = (size_t)saved->columns;
    def.rows = def.columns ? saved->numbers.length / HEIGHT_BYTES / def.columns : 0;
    size_t count = def.columns * def.rows;
    if (!source_holds(source, count > 0, "a height field is wrong")) return false;
    double *heights = lp_alloc(source->allocator, count, sizeof *heights);
    if (!heights) return lp_no_memory(source->error);
    copy_words(heights, saved->numbers.bytes, count);
    lope_error error;
    def.heights = heights;
    solid->field = lp_height_field_create(&def, source->allocator, &error);
    lp_free(source->allocator, heights, count, sizeof *heights);
    return solid->field || pass_on(source, &error, "a height field is wrong");
}

static bool make_triangles(Source *source, const SavedSolid *saved, Solid *solid) {
    MaterialTable table = {0};
    bool made = read_materials(source, saved, &table) &&
                (saved->type == SOLID_MESH ? make_mesh : make_field)(
                    source, saved, lp_materials_view(&table), solid);
    lp_materials_free(&table, source->allocator);
    return made;
}

static bool make_hull(Source *source, const SavedSolid *saved, Solid *solid) {
    size_t count = saved->numbers.length / VERTEX_BYTES;
    if (!source_holds(source, count > 0, "a hull is wrong")) return false;
    lope_point *points = lp_alloc(source->allocator, count, sizeof *points);
    if (!points) return lp_no_memory(source->error);
    copy_words(points, saved->numbers.bytes, 3 * count);
    lope_error error;
    solid->shape = (lope_shape){.kind = LOPE_SHAPE_HULL,
                                .hull = {lope_hull_create(points, count, source->allocator, &error),
                                         VEC_ZERO, QUAT_IDENTITY}};
    lp_free(source->allocator, points, count, sizeof *points);
    return solid->shape.hull.hull || pass_on(source, &error, "a hull is wrong");
}

static bool make_shape(Source *source, const SavedSolid *saved, Solid *solid) {
    lope_shape *shape = &solid->shape;
    lope_vec extent = saved->extent;
    switch ((SolidType)saved->type) {
    case SOLID_MESH:
    case SOLID_HEIGHT_FIELD: return make_triangles(source, saved, solid);
    case SOLID_HULL: return make_hull(source, saved, solid);
    case SOLID_CAPSULE:
        *shape = (lope_shape){.kind = LOPE_SHAPE_CAPSULE,
                              .capsule = {vec_negate(extent), extent, saved->radius}};
        return true;
    case SOLID_PLANE:
        *shape = (lope_shape){.kind = LOPE_SHAPE_PLANE, .plane.normal = extent};
        return source_holds(source, fabs(vec_dot(extent, extent) - 1) < UNIT_SLACK,
                            "a plane is wrong");
    default:
        *shape = (lope_shape){.kind = LOPE_SHAPE_BOX, .box.half_size = extent};
        return source_holds(source, extent.x >= 0 && extent.y >= 0 && extent.z >= 0,
                            "a box is inside out");
    }
}

bool lp_rotation_is_sound(Source *source, lope_quat turn) {
    double square = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    return source_holds(source, fabs(square - 1) < UNIT_SLACK, "a rotation is not unit");
}

/* The world's own solid is kept if it is equal, so that a mesh is not built again at each restore.
 */
Solid *lp_later_solid_read(Loader *loader, const Listed *listed) {
    Source *source = &loader->source;
    lope_solid handle = {listed->id | OWN_ID};
    Solid *own = lp_store_find(&loader->world->collision.store, handle);
    SavedSolid saved;
    if (!lp_saved_solid_read(source, listed->record, &saved) ||
        !lp_rotation_is_sound(source, saved.home.rotation))
        return NULL;
    if (own && !own->origin && own->digest == saved.digest && text_is(saved.name, own->name) &&
        lp_solid_material_digest(own) == saved.material_digest)
        return own;
    Solid *solid = lp_alloc(source->allocator, 1, sizeof *solid);
    if (!solid) return (void)loader_starves(loader), NULL;
    *solid = (Solid){
        .handle = handle, .home = saved.home, .layers = saved.changed_layers ^ LOPE_DEFAULT_LAYERS};
    if (!make_shape(source, &saved, solid) || !lp_text_copy(source, saved.name, &solid->name) ||
        !lp_material_read(source, saved.material, &solid->material))
        return lp_store_destroy_solid(&loader->world->collision.store, solid), NULL;
    solid->digest = lp_solid_digest(solid);
    lp_solid_place(solid, solid->home);
    return solid;
}
