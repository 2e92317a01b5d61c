#include "world/navigation/recipe.h"

#include "base/error.h"
#include "base/packed.h"
#include "nav/serialize.h"

enum { POINT_BYTES = 24, LEAST_FIELD_BYTES = 24 };

#define RECORD_TYPE lope_gravity_def
RECORD(field, AS_WHOLE(kind, LOPE_GRAVITY_UNIFORM), AS_SIGNED(strength, LARGEST),
       AS_SIGNED(priority, LARGEST), AS_SIGNED(range, LARGEST), AS_SIGNED(fade, LARGEST),
       AS_SIGNED(radius, LARGEST), AS_POINT(center), AS_AXIS(frame.right), AS_AXIS(frame.up),
       AS_AXIS(frame.forward), AS_POINT(from), AS_POINT(to), AS_POINT(extent), AS_POINT(direction));
#undef RECORD_TYPE

/* The members that a field's kind does not use were never validated, so they may not be finite. */
static void write_field(Writer *writer, lope_gravity_def def) {
    lope_vec *unchecked[] = {&def.from, &def.to, &def.extent, &def.direction};
    for (size_t i = 0; i < LP_COUNT(unchecked); i++) {
        if (!vec_is_sane(*unchecked[i])) *unchecked[i] = VEC_ZERO;
    }
    packed_write(writer, &field_record, &def);
}

static void write_recipe(Writer *writer, const Surface *surface, const lope_point *starts,
                         size_t start_count, const Gravity *gravity) {
    lp_surface_write_head(writer, surface);
    write_varint(writer, start_count);
    for (size_t i = 0; i < start_count; i++) write_vec(writer, starts[i]);
    write_vec(writer, gravity->usual);
    write_varint(writer, gravity->fields.count);
    for (size_t i = 0; i < gravity->fields.count; i++)
        write_field(writer, gravity->fields.items[i]->def);
}

bool lp_recipe_write(Surface *surface, const lope_point *starts, size_t start_count,
                     const Gravity *gravity) {
    Writer writer = {0};
    write_recipe(&writer, surface, starts, start_count, gravity);
    if (!lp_reserve(surface->allocator, &surface->recipe, writer.size)) return false;
    surface->recipe.count = writer.size;
    writer = (Writer){surface->recipe.items, surface->recipe.count, 0};
    write_recipe(&writer, surface, starts, start_count, gravity);
    return true;
}

static bool read_starts(Source *source, Flood *flood) {
    for (size_t left = read_count(&source->reader, POINT_BYTES); left > 0; left--) {
        lope_point start = read_vec(&source->reader);
        if (!vec_is_sane(start)) return lp_damaged(source, "a starting point is wrong");
        if (!lp_push(source->allocator, &flood->starts, start)) return lp_no_memory(source->error);
    }
    return true;
}

static bool read_gravity(Source *source, Recipe *recipe) {
    Gravity *gravity = &recipe->gravity;
    gravity->usual = read_vec(&source->reader);
    size_t count = read_count(&source->reader, LEAST_FIELD_BYTES);
    if (!source_holds(source, vec_is_sane(gravity->usual), "a surface's gravity is wrong"))
        return false;
    if (!lp_reserve(source->allocator, &recipe->fields, count) ||
        !lp_reserve(source->allocator, &gravity->fields, count))
        return lp_no_memory(source->error);
    while (recipe->fields.count < count) {
        GravityField *field = &recipe->fields.items[recipe->fields.count++];
        *field = (GravityField){.handle = {recipe->fields.count}, .def.size = sizeof field->def};
        gravity->fields.items[gravity->fields.count++] = field;
        if (!packed_read(source, &field_record, &field->def) ||
            !source_holds(source, lp_field_prepare(&field->def, NULL), "a field is wrong"))
            return false;
    }
    return true;
}

static bool keep_bytes(Surface *surface, const Reader *reader) {
    if (!lp_reserve(surface->allocator, &surface->recipe, reader->size)) return false;
    surface->recipe.count = reader->size;
    memcpy(surface->recipe.items, reader->bytes, reader->size);
    return true;
}

bool lp_recipe_read(Source *source, Recipe *recipe) {
    recipe->surface = lp_surface_read_head(&source->reader, source->allocator, source->error);
    return recipe->surface && read_starts(source, &recipe->flood) && read_gravity(source, recipe) &&
           lp_source_end(source) &&
           (keep_bytes(recipe->surface, &source->reader) || lp_no_memory(source->error));
}

void lp_recipe_free(Recipe *recipe, const lope_allocator *allocator) {
    lp_surface_destroy(recipe->surface);
    lp_free_array(allocator, &recipe->flood.starts);
    lp_free_array(allocator, &recipe->gravity.fields);
    lp_free_array(allocator, &recipe->fields);
}
