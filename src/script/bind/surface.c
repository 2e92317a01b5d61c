/* A navigation surface. The methods of a world that make one are in navigation.c. */
#include "script/bind/arguments.h"
#include "script/bind/objects.h"
#include "script/sandbox/call_costs.h"

uint64_t lp_surveyed(const World *world, lope_surface surface) {
    const lope_surface_facts *facts = lope_surface_get(world->core, surface);
    return facts ? facts->surveyed : 0;
}

static bool is_valid(const Handle *surface) {
    return lope_surface_valid(surface->world->core, surface->surface);
}

static const Handle *self(lua_State *L) {
    const Handle *surface = lp_self(L, TYPE_SURFACE);
    if (!surface->world->core) lp_raise(L, "the surface's world is closed");
    if (!is_valid(surface)) lp_raise(L, "the surface was removed or replaced; check .valid first");
    return surface;
}

static int get_valid(lua_State *L) {
    return lp_push_boolean(L, is_valid(lua_touserdata(L, 1)));
}

static int push_count(lua_State *L, uint64_t count) {
    lua_pushinteger(L, (lua_Integer)count);
    return 1;
}

#define FACT(name, push)                                                                           \
    static int get_##name(lua_State *L) {                                                          \
        const Handle *surface = self(L);                                                           \
        return push(L, lope_surface_get(surface->world->core, surface->surface)->name);            \
    }

FACT(node_count, push_count)
FACT(island_count, push_count)
FACT(surveyed, push_count)
FACT(spacing, lp_push_number)
FACT(range, lp_push_number)
FACT(snap, lp_push_number)
FACT(repairing, lp_push_boolean)

static int save(lua_State *L) {
    const Handle *surface = self(L);
    lope_error error;
    uint64_t before = lp_surveyed(surface->world, surface->surface);
    size_t size = lope_surface_save(surface->world->core, surface->surface, NULL, 0, &error);
    lp_charge_for_nav_build(L, lp_surveyed(surface->world, surface->surface) - before);
    lp_charge_for_archive(L, size);
    lp_finish(L, size > 0, &error);
    void *bytes = lp_push_array(L, size, 1);
    /* A finalizer may have changed the world meanwhile. */
    size_t written = lope_surface_save(self(L)->world->core, surface->surface, bytes, size, &error);
    lp_finish(L, written > 0, &error);
    if (written != size) lp_raise(L, "the surface changed while it was being saved");
    lua_pushlstring(L, bytes, size);
    return 1;
}

static int remove_surface(lua_State *L) {
    lope_error error;
    return lp_finish(L, lp_remove_handle(TYPE_SURFACE, self(L), &error), &error);
}

static const ClassMember members[] = {
    {"valid", .get = get_valid, .instead = "use surface:remove()"},
    {"node_count", .get = get_node_count},
    {"island_count", .get = get_island_count},
    {"surveyed", .get = get_surveyed},
    {"spacing", .get = get_spacing},
    {"range", .get = get_range},
    {"snap", .get = get_snap},
    {"repairing", .get = get_repairing},
    {"save", .call = save},
    {"remove", .call = remove_surface},
    {0},
};

static const luaL_Reg metamethods[] = {{NULL, NULL}};

const Class lp_surface_class = {"surface", members, metamethods,
                                "build it again with world:build_navigation"};
