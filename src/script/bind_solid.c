/* Solids, and the methods of a world that add them. */
#include "base/vec.h"
#include "script/arguments.h"
#include "script/files.h"
#include "script/objects.h"
#include "script/runtime.h"

#define LARGEST_MESH_FILE ((size_t)1 << 30) /* bytes: some twenty million triangles */

enum { OPTIONS = 2 };

/* ---- Adding ---- */

static World *world_with_options(lua_State *L, const char *const *keys) {
    World *world = lp_self(L, TYPE_WORLD);
    lp_core(L, world);
    lp_check_options(L, OPTIONS, keys);
    return world;
}

static int added(lua_State *L, World *world, lope_solid solid, const lope_error *error) {
    lp_finish(L, solid.id != 0, error);
    return lp_adopt_solid(L, world, solid);
}

static lope_frame frame_option(lua_State *L) {
    int index = lp_option(L, OPTIONS, "frame");
    return index ? lp_to_frame(L, index, "frame") : lope_frame_identity();
}

static lope_vec up_at(const lope_world *core, lope_point point) {
    lope_vec up = vec_negate(vec_unit(lope_world_gravity_at(core, point)));
    return vec_is_zero(up) ? lope_frame_identity().up : up;
}

int lp_add_plane(lua_State *L) {
    static const char *const keys[] = {"point", "normal", NULL};
    World *world = world_with_options(L, keys);
    lope_point point = lp_option_vec(L, OPTIONS, "point", VEC_ZERO);
    lope_vec normal = lp_option_vec(L, OPTIONS, "normal", up_at(lp_core(L, world), point));
    lope_error error;
    return added(L, world, lope_world_add_plane(lp_core(L, world), point, normal, &error), &error);
}

int lp_add_box(lua_State *L) {
    static const char *const keys[] = {"center", "size", "frame", NULL};
    World *world = world_with_options(L, keys);
    lope_point center = lp_option_vec(L, OPTIONS, "center", VEC_ZERO);
    lope_vec size = lp_to_vec(L, lp_required(L, OPTIONS, "size", "a vector"), "size");
    lope_frame frame = frame_option(L);
    lope_error error;
    lope_solid box = lope_world_add_box(lp_core(L, world), center, size, &frame, &error);
    return added(L, world, box, &error);
}

int lp_add_sphere(lua_State *L) {
    static const char *const keys[] = {"center", "radius", NULL};
    World *world = world_with_options(L, keys);
    lope_point center = lp_option_vec(L, OPTIONS, "center", VEC_ZERO);
    double radius = lp_to_number(L, lp_required(L, OPTIONS, "radius", "a number"), "radius");
    lope_error error;
    lope_solid sphere = lope_world_add_sphere(lp_core(L, world), center, radius, &error);
    return added(L, world, sphere, &error);
}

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

/* Holds C memory throughout, and so does not touch Lua. */
static lope_solid add_obj(lope_world *core, const char *path, lope_mesh_def def,
                          lope_error *error) {
    const lope_allocator *allocator = lope_world_allocator(core);
    Bytes file;
    if (!lp_file_read(&file, path, LARGEST_MESH_FILE, allocator, error)) return (lope_solid){0};
    lope_obj *obj = lope_obj_read(file.bytes, file.size, path, allocator, error);
    lp_bytes_free(&file, allocator);
    if (!obj) return (lope_solid){0};
    lope_obj_fill(obj, &def);
    lope_solid mesh = lope_world_add_mesh(core, &def, error);
    lope_obj_destroy(obj);
    return mesh;
}

static const char *mesh_path(lua_State *L, int file) {
    lp_to_text(L, file, "file");
    if (lp_option(L, OPTIONS, "vertices") || lp_option(L, OPTIONS, "triangles")) {
        lp_raise(L, "expected either 'file', or 'vertices' and 'triangles', but got both");
    }
    lua_pushvalue(L, file);
    lp_call_runtime(L, "locate", 1, 1);
    return lua_tostring(L, -1);
}

int lp_add_mesh(lua_State *L) {
    static const char *const keys[] = {"file",  "vertices", "triangles", "position",
                                       "frame", "scale",    NULL};
    World *world = world_with_options(L, keys);
    lope_mesh_def def = lope_mesh_defaults();
    def.position = lp_option_vec(L, OPTIONS, "position", def.position);
    def.frame = frame_option(L);
    def.scale = scale_option(L, def.scale);
    lope_error error;
    int file = lp_option(L, OPTIONS, "file");
    if (file) {
        const char *path = mesh_path(L, file);
        return added(L, world, add_obj(lp_core(L, world), path, def, &error), &error);
    }
    read_lists(L, &def);
    return added(L, world, lope_world_add_mesh(lp_core(L, world), &def, &error), &error);
}

/* ---- A solid ---- */

static bool is_valid(const Solid *solid) {
    return solid->world->core && lope_solid_valid(solid->world->core, solid->handle);
}

static const Solid *self(lua_State *L) {
    const Solid *solid = lp_self(L, TYPE_SOLID);
    if (!solid->world->core) lp_raise(L, "the solid's world is closed");
    if (solid->handle.id <= LOPE_MAX_HOST_ID) lp_raise(L, "the solid is the host's, not Lope's");
    if (!is_valid(solid)) lp_raise(L, "the solid was removed; check .valid first");
    return solid;
}

static int get_valid(lua_State *L) {
    return lp_push_boolean(L, is_valid(lua_touserdata(L, 1)));
}

static int get_id(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)((const Solid *)lua_touserdata(L, 1))->handle.id);
    return 1;
}

static int get_triangle_count(lua_State *L) {
    const Solid *solid = self(L);
    lua_pushinteger(L, (lua_Integer)lope_solid_triangle_count(solid->world->core, solid->handle));
    return 1;
}

static int remove_solid(lua_State *L) {
    const Solid *solid = self(L);
    lope_error error;
    lp_finish(L, lope_solid_remove(solid->world->core, solid->handle, &error), &error);
    lp_forget_solid(solid->world, solid->handle);
    return 0;
}

static const Member members[] = {
    {"valid", .get = get_valid, .instead = "use solid:remove()"},
    {"id", .get = get_id},
    {"triangle_count", .get = get_triangle_count},
    {"remove", .call = remove_solid},
    {0},
};

static const luaL_Reg metamethods[] = {{NULL, NULL}};

const Class lp_solid_class = {"solid", members, metamethods,
                              "keep your own data in a table, with the solid as its key"};
