/* A solid. The methods of a world that add one are in shapes.c. */
#include "script/bind/arguments.h"
#include "script/bind/objects.h"

static bool is_valid(const Handle *solid) {
    return solid->world->core && lope_solid_valid(solid->world->core, solid->solid);
}

static const Handle *self(lua_State *L) {
    const Handle *solid = lp_self(L, TYPE_SOLID);
    if (!solid->world->core) lp_raise(L, "the solid's world is closed");
    if (solid->id <= LOPE_MAX_HOST_ID) lp_raise(L, "the solid is the host's, not Lope's");
    if (!is_valid(solid)) lp_raise(L, "the solid was removed; check .valid first");
    return solid;
}

static int get_valid(lua_State *L) {
    return lp_push_boolean(L, is_valid(lua_touserdata(L, 1)));
}

static int get_id(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)((const Handle *)lua_touserdata(L, 1))->id);
    return 1;
}

static int get_triangle_count(lua_State *L) {
    const Handle *solid = self(L);
    lua_pushinteger(L, (lua_Integer)lope_solid_triangle_count(solid->world->core, solid->solid));
    return 1;
}

static int push_mask(lua_State *L, uint32_t mask) {
    lua_pushinteger(L, mask);
    return 1;
}

#define FACT(name, push)                                                                           \
    static int get_##name(lua_State *L) {                                                          \
        const Handle *solid = self(L);                                                             \
        return push(L, lope_solid_##name(solid->world->core, solid->solid));                       \
    }

FACT(name, lp_push_text)
FACT(material, lp_push_text)
FACT(position, lp_push_vec)
FACT(velocity, lp_push_vec)
FACT(frame, lp_push_frame)
FACT(dynamic, lp_push_boolean)
FACT(layers, push_mask)

static int move_to(lua_State *L) {
    self(L);
    lope_point position = lp_to_vec(L, 2, "position");
    lope_frame given;
    const lope_frame *frame = lp_to_frame_or_nil(L, 3, &given);
    const Handle *solid = self(L);
    lope_error error;
    bool ok = lope_solid_move_to(solid->world->core, solid->solid, position, frame, &error);
    return lp_finish(L, ok, &error);
}

static int remove_solid(lua_State *L) {
    lope_error error;
    return lp_finish(L, lp_remove_handle(TYPE_SOLID, self(L), &error), &error);
}

static const ClassMember members[] = {
    {"valid", .get = get_valid, .instead = "use solid:remove()"},
    {"id", .get = get_id},
    {"name", .get = get_name, .instead = "give it to the call that adds the solid"},
    {"material", .get = get_material, .instead = "give it to the call that adds the solid"},
    {"layers", .get = get_layers, .instead = "give it to the call that adds the solid"},
    {"triangle_count", .get = get_triangle_count},
    {"position", .get = get_position, .instead = "use solid:move_to(position)"},
    {"frame", .get = get_frame, .instead = "use solid:move_to(position, frame)"},
    {"velocity", .get = get_velocity, .instead = "use solid:move_to(position) in each tick"},
    {"dynamic", .get = get_dynamic, .instead = "give dynamic = true to the call that adds it"},
    {"move_to", .call = move_to},
    {"remove", .call = remove_solid},
    {0},
};

static const luaL_Reg metamethods[] = {{NULL, NULL}};

const Class lp_solid_class = {"solid", members, metamethods,
                              "keep your own data in a table, with the solid as its key"};
