/* The methods of a world that add solids. */
#include "base/materials.h"
#include "base/vec.h"
#include "script/assets/meshes.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"
#include "script/runtime.h"
#include "script/sandbox/frozen.h"

enum { OPTIONS = 2 };

/* Each option and each array stays on the stack until the solid is added. */
enum { MOST_PUSHED = 48 };

/* What every kind of solid is added with. */
typedef struct NewSolid {
    World *world;
    SolidTraits traits;
    lope_error error;
} NewSolid;

static void begin(lua_State *L, NewSolid *adding, const char *const *keys) {
    luaL_checkstack(L, MOST_PUSHED, NULL);
    adding->world = lp_self(L, TYPE_WORLD);
    lp_core(L, adding->world);
    lp_check_options(L, OPTIONS, keys);
    adding->traits = (SolidTraits){.dynamic = lp_option_boolean(L, OPTIONS, "dynamic", false)};
    adding->traits.changed_layers =
        lp_option_mask(L, OPTIONS, "layers", LOPE_DEFAULT_LAYERS) ^ LOPE_DEFAULT_LAYERS;
    adding->traits.name = lp_option_text(L, OPTIONS, "name");
    const char *material = adding->traits.material = lp_option_text(L, OPTIONS, "material");
    if (material)
        lp_finish(L, lp_check_material(material, "material", &adding->error), &adding->error);
}

bool lp_give_traits(lope_world *core, lope_solid solid, const SolidTraits *traits,
                    lope_error *error) {
    bool ok =
        (!traits->dynamic || lope_solid_set_dynamic(core, solid, true, error)) &&
        (!traits->name || lope_solid_set_name(core, solid, traits->name, error)) &&
        (!traits->material || lope_solid_set_material(core, solid, traits->material, error)) &&
        lope_solid_set_layers(core, solid, traits->changed_layers ^ LOPE_DEFAULT_LAYERS, error) &&
        (!traits->archetype ||
         lope_world_set_archetype(core, LOPE_OBJECT_SOLID, solid.id, traits->archetype, error));
    if (!ok) lope_solid_remove(core, solid, NULL);
    return ok;
}

static int finish(lua_State *L, NewSolid *adding, lope_solid solid) {
    lope_error *error = &adding->error;
    lp_finish(L, solid.id && lp_give_traits(adding->world->core, solid, &adding->traits, error),
              error);
    return lp_adopt_solid(L, adding->world, solid);
}

/* ---- Simple shapes ---- */

static double required_radius(lua_State *L) {
    return lp_to_number(L, lp_required(L, OPTIONS, "radius", "a number"), "radius");
}

static lope_vec up_at(const lope_world *core, lope_point point) {
    lope_vec up = vec_negate(vec_unit(lope_world_gravity_at(core, point)));
    return vec_is_zero(up) ? lope_frame_identity().up : up;
}

int lp_add_plane(lua_State *L) {
    static const char *const keys[] = {"point",    "normal", "dynamic", "name",
                                       "material", "layers", NULL};
    NewSolid adding;
    begin(L, &adding, keys);
    lope_point point = lp_option_vec(L, OPTIONS, "point", VEC_ZERO);
    lope_vec normal = lp_option_vec(L, OPTIONS, "normal", up_at(lp_core(L, adding.world), point));
    return finish(L, &adding,
                  lope_world_add_plane(lp_core(L, adding.world), point, normal, &adding.error));
}

int lp_add_box(lua_State *L) {
    static const char *const keys[] = {"center", "size",     "frame",  "dynamic",
                                       "name",   "material", "layers", NULL};
    NewSolid adding;
    begin(L, &adding, keys);
    lope_point center = lp_option_vec(L, OPTIONS, "center", VEC_ZERO);
    lope_vec size = lp_required_vec(L, OPTIONS, "size");
    lope_frame frame = lp_option_frame(L, OPTIONS);
    lope_solid box =
        lope_world_add_box(lp_core(L, adding.world), center, size, &frame, &adding.error);
    return finish(L, &adding, box);
}

int lp_add_sphere(lua_State *L) {
    static const char *const keys[] = {"center",   "radius", "dynamic", "name",
                                       "material", "layers", NULL};
    NewSolid adding;
    begin(L, &adding, keys);
    lope_point center = lp_option_vec(L, OPTIONS, "center", VEC_ZERO);
    double radius = required_radius(L);
    lope_solid sphere =
        lope_world_add_sphere(lp_core(L, adding.world), center, radius, &adding.error);
    return finish(L, &adding, sphere);
}

int lp_add_capsule(lua_State *L) {
    static const char *const keys[] = {"from", "to",       "radius", "dynamic",
                                       "name", "material", "layers", NULL};
    NewSolid adding;
    begin(L, &adding, keys);
    lope_point from = lp_required_vec(L, OPTIONS, "from"), to = lp_required_vec(L, OPTIONS, "to");
    double radius = required_radius(L);
    lope_world *core = lp_core(L, adding.world);
    return finish(L, &adding, lope_world_add_capsule(core, from, to, radius, &adding.error));
}

int lp_add_hull(lua_State *L) {
    static const char *const keys[] = {"points", "position", "frame",  "dynamic",
                                       "name",   "material", "layers", NULL};
    NewSolid adding;
    begin(L, &adding, keys);
    lope_point position = lp_option_vec(L, OPTIONS, "position", VEC_ZERO);
    lope_frame frame = lp_option_frame(L, OPTIONS);
    size_t count;
    const lope_point *points =
        lp_to_points(L, lp_required(L, OPTIONS, "points", "a list of points"), "points", &count);
    /* Building tries each point against each face. */
    if (adding.world->module->budget && count <= LOPE_MAX_HULL_POINTS)
        lp_charge(L, (double)(count * count) / 2);
    lope_world *core = lp_core(L, adding.world);
    return finish(L, &adding,
                  lope_world_add_hull(core, points, count, position, &frame, &adding.error));
}

/* ---- The materials of triangles and cells ---- */

/* Numbers names as they are met. The table at `numbers` maps each name to its index, and so keeps
 * its text alive. */
typedef struct MaterialReader {
    int numbers;
    const char **names;
    uint32_t *indices;
    lope_materials *read;
} MaterialReader;

static MaterialReader begin_materials(lua_State *L, size_t count, lope_materials *read) {
    MaterialReader reader = {.read = read};
    read->names = reader.names = (const char **)lp_push_array(L, count, sizeof *reader.names);
    read->indices = reader.indices = lp_push_array(L, count, sizeof *reader.indices);
    lua_newtable(L);
    reader.numbers = lua_gettop(L);
    return reader;
}

/* Returns the index of the name on top, which is item `item` of a list. */
static uint32_t number_material(lua_State *L, const MaterialReader *reader, const char *list,
                                size_t item) {
    int value = lua_gettop(L);
    lua_pushvalue(L, value);
    if (lua_rawget(L, reader->numbers) == LUA_TNUMBER) return (uint32_t)lua_tointeger(L, -1);
    const char *key = lua_pushfstring(L, "%s[%I]", list, (lua_Integer)item);
    if (lua_type(L, value) != LUA_TSTRING) lp_expected(L, value, key, "a material's name or false");
    const char *name = lp_to_text(L, value, key);
    lope_error error;
    lp_finish(L, lp_check_material(name, key, &error), &error);
    lua_pushvalue(L, value);
    lua_pushinteger(L, (lua_Integer)reader->read->name_count);
    lua_rawset(L, reader->numbers);
    reader->names[reader->read->name_count] = name;
    return (uint32_t)reader->read->name_count++;
}

/* Reads a list with a name or false for each of `count` triangles or cells. */
static void read_materials(lua_State *L, const MaterialReader *reader, int list, const char *name,
                           size_t count, const char *part) {
    size_t length = lp_to_list(L, list, name, "a list of names or false");
    if (length != count)
        lp_raise(L, "expected %zu items for '%s', one for each %s, got %zu", count, name, part,
                 length);
    for (size_t i = 0; i < count; i++) {
        int top = lua_gettop(L);
        bool none = lua_geti(L, list, (lua_Integer)i + 1) == LUA_TBOOLEAN && !lua_toboolean(L, -1);
        reader->indices[reader->read->index_count++] =
            none ? LOPE_NO_MATERIAL : number_material(L, reader, name, i + 1);
        lua_settop(L, top);
    }
}

/* ---- Height fields ---- */

static double spacing_along(lua_State *L, int spacing, const char *axis, int item) {
    (void)(lp_raw_length(L, spacing) > 0 ? lua_geti(L, spacing, item)
                                         : lua_getfield(L, spacing, axis));
    int value = lua_gettop(L);
    return lp_to_number(L, value, lua_pushfstring(L, "spacing.%s", axis));
}

static void read_spacing(lua_State *L, lope_height_field_def *def) {
    int index = lp_option(L, OPTIONS, "spacing");
    if (!index) return;
    if (lua_type(L, index) == LUA_TNUMBER) {
        def->spacing_x = def->spacing_z = lp_to_number(L, index, "spacing");
        return;
    }
    if (!lua_istable(L, index)) lp_expected(L, index, "spacing", "a number or { x, z }");
    size_t length = lp_raw_length(L, index);
    if (length != 0 && length != 2) {
        lp_raise(L, "expected a number or { x, z } for 'spacing', got a list of %zu", length);
    }
    def->spacing_x = spacing_along(L, index, "x", 1);
    def->spacing_z = spacing_along(L, index, "z", 2);
}

static void read_numbers(lua_State *L, int list, const char *name, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool number = lua_geti(L, list, (lua_Integer)i + 1) == LUA_TNUMBER;
        numbers[i] = lua_tonumber(L, -1);
        if (!number || !isfinite(numbers[i])) {
            int item = lua_gettop(L);
            lp_expected(L, item, lua_pushfstring(L, "%s[%I]", name, (lua_Integer)i + 1),
                        "a finite number");
        }
        lua_pop(L, 1);
    }
}

static void read_flat(lua_State *L, int list, size_t count, lope_height_field_def *def) {
    if (def->columns == 0) {
        lp_raise(L,
                 "expected a list of rows for 'heights', or else 'columns', the length of a row");
    }
    if (count % def->columns != 0) {
        lp_raise(L, "'heights' has %zu numbers, which do not fill rows of %zu columns", count,
                 def->columns);
    }
    double *heights = lp_push_array(L, count, sizeof *heights);
    read_numbers(L, list, "heights", heights, count);
    def->rows = count / def->columns;
    def->heights = heights;
}

static void read_row(lua_State *L, int list, size_t row, size_t columns, double *heights) {
    const char *name = lua_pushfstring(L, "heights[%I]", (lua_Integer)row + 1);
    lua_geti(L, list, (lua_Integer)row + 1);
    size_t length = lp_to_list(L, lua_gettop(L), name, "a list of numbers");
    if (length != columns)
        lp_raise(L, "expected a row of %zu numbers for '%s', got %zu", columns, name, length);
    read_numbers(L, lua_gettop(L), name, heights, columns);
    lua_pop(L, 2);
}

/* The first row is on top. */
static void read_rows(lua_State *L, int list, size_t count, lope_height_field_def *def) {
    if (def->columns == 0)
        def->columns = lp_to_list(L, lua_gettop(L), "heights[1]", "a list of numbers");
    double *heights = lp_push_array(L, def->columns, count * sizeof *heights);
    for (size_t row = 0; row < count; row++) {
        read_row(L, list, row, def->columns, &heights[row * def->columns]);
    }
    def->rows = count;
    def->heights = heights;
}

static void read_heights(lua_State *L, lope_height_field_def *def) {
    static const char expected[] = "a list of rows, or of numbers";
    int list = lp_required(L, OPTIONS, "heights", expected),
        columns = lp_option(L, OPTIONS, "columns");
    size_t count = lp_to_list(L, list, "heights", expected);
    if (count == 0) lp_raise(L, "expected %s for 'heights', got an empty list", expected);
    lua_Integer given = columns ? lp_to_integer(L, columns, "columns") : 0;
    if (columns && given < 2) lp_expected(L, columns, "columns", "a whole number of 2 or more");
    def->columns = (size_t)given;
    (lua_geti(L, list, 1) == LUA_TTABLE ? read_rows : read_flat)(L, list, count, def);
}

/* Like the heights, the materials are a list of rows or one flat list. */
static void read_cell_materials(lua_State *L, lope_height_field_def *def) {
    int list = lp_option(L, OPTIONS, "materials");
    if (!list || def->columns < 2 || def->rows < 2) return; /* the core refuses so few heights */
    size_t length = lp_to_list(L, list, "materials", "a list of rows, or of names or false");
    size_t columns = def->columns - 1, rows = def->rows - 1;
    MaterialReader reader = begin_materials(L, columns * rows, &def->materials);
    if (lua_geti(L, list, 1) != LUA_TTABLE) {
        read_materials(L, &reader, list, "materials", columns * rows, "cell");
        return;
    }
    if (length != rows)
        lp_raise(L, "expected %zu rows of cells for 'materials', got %zu", rows, length);
    for (size_t row = 1; row <= rows; row++) {
        const char *name = lua_pushfstring(L, "materials[%I]", (lua_Integer)row);
        lua_geti(L, list, (lua_Integer)row);
        read_materials(L, &reader, lua_gettop(L), name, columns, "cell");
        lua_pop(L, 2);
    }
}

int lp_add_height_field(lua_State *L) {
    static const char *const keys[] = {"heights",   "columns", "spacing", "position",
                                       "frame",     "dynamic", "name",    "material",
                                       "materials", "layers",  NULL};
    NewSolid adding;
    begin(L, &adding, keys);
    lope_height_field_def def = lope_height_field_defaults();
    def.position = lp_option_vec(L, OPTIONS, "position", def.position);
    def.frame = lp_option_frame(L, OPTIONS);
    read_spacing(L, &def);
    read_heights(L, &def);
    read_cell_materials(L, &def);
    lope_world *core = lp_core(L, adding.world);
    return finish(L, &adding, lope_world_add_height_field(core, &def, &adding.error));
}

/* ---- Meshes ---- */

static lope_vec scale_option(lua_State *L, lope_vec otherwise) {
    int index = lp_option(L, OPTIONS, "scale");
    if (!index) return otherwise;
    if (lua_istable(L, index) || lua_isuserdata(L, index)) return lp_to_vec(L, index, "scale");
    double scale = lp_to_number(L, index, "scale");
    return (lope_vec){scale, scale, scale};
}

/* Reads the triple on top, which is item `item` of the list. */
static void read_triangle(lua_State *L, size_t item, size_t vertex_count, uint32_t *corners) {
    if (!lua_istable(L, -1) || luaL_len(L, -1) != 3) {
        lp_raise(L, "expected a list of 3 indices for 'triangles[%zu]', got %s", item,
                 lua_istable(L, -1) ? "one of another length" : lp_describe(L, -1).text);
    }
    for (int i = 0; i < 3; i++) {
        lua_Integer corner = lua_geti(L, -1, i + 1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
        if (corner < 1 || (lua_Unsigned)corner > vertex_count) {
            lp_raise(L, "expected an index from 1 to %zu in 'triangles[%zu]', got %s", vertex_count,
                     item, lp_describe(L, -1).text);
        }
        corners[i] = (uint32_t)(corner - 1);
        lua_pop(L, 1);
    }
}

static void read_lists(lua_State *L, lope_mesh_def *def) {
    int vertices = lp_required(L, OPTIONS, "vertices", "a 'file', or a list of points");
    int triangles = lp_required(L, OPTIONS, "triangles", "a list of index triples");
    def->vertices = lp_to_points(L, vertices, "vertices", &def->vertex_count);
    def->triangle_count = lp_to_list(L, triangles, "triangles", "a list of index triples");
    uint32_t *indices = lp_push_array(L, def->triangle_count, 3 * sizeof *indices);
    for (size_t i = 0; i < def->triangle_count; i++) {
        lua_geti(L, triangles, (lua_Integer)i + 1);
        read_triangle(L, i + 1, def->vertex_count, &indices[3 * i]);
        lua_pop(L, 1);
    }
    def->indices = indices;
}

static void read_triangle_materials(lua_State *L, lope_mesh_def *def) {
    int list = lp_option(L, OPTIONS, "materials");
    if (!list) return;
    MaterialReader reader = begin_materials(L, def->triangle_count, &def->materials);
    read_materials(L, &reader, list, "materials", def->triangle_count, "triangle");
}

static int add_from_file(lua_State *L, NewSolid *adding, lope_mesh_def def, int file) {
    lp_to_text(L, file, "file");
    if (lp_option(L, OPTIONS, "vertices") || lp_option(L, OPTIONS, "triangles")) {
        lp_raise(L, "expected either 'file', or 'vertices' and 'triangles', but got both");
    }
    if (lp_option(L, OPTIONS, "materials"))
        lp_raise(L, "'materials' goes with 'triangles'; a file names its own materials");
    lua_pushvalue(L, file);
    lp_call_context(L, adding->world, "locate", 1, 1);
    bool added = lp_add_mesh_file(L, adding->world, def, adding->traits, &adding->error);
    if (!added) lp_call_context(L, adding->world, "note_failed_asset", 1, 0);
    return lp_finish(L, added, &adding->error) + 1;
}

int lp_add_mesh(lua_State *L) {
    static const char *const keys[] = {"file",     "vertices",  "triangles", "position",
                                       "frame",    "scale",     "dynamic",   "name",
                                       "material", "materials", "layers",    NULL};
    NewSolid adding;
    begin(L, &adding, keys);
    lope_mesh_def def = lope_mesh_defaults();
    def.position = lp_option_vec(L, OPTIONS, "position", def.position);
    def.frame = lp_option_frame(L, OPTIONS);
    def.scale = scale_option(L, def.scale);
    int file = lp_option(L, OPTIONS, "file");
    if (file) return add_from_file(L, &adding, def, file);
    read_lists(L, &def);
    read_triangle_materials(L, &def);
    return finish(L, &adding, lope_world_add_mesh(lp_core(L, adding.world), &def, &adding.error));
}
