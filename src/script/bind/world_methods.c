/* lope.world: stepping, adding movers, queries, events and reload. */
#include "base/materials.h"
#include "base/memory.h"
#include "script/bind/arguments.h"
#include "script/bind/events.h"
#include "script/bind/objects.h"
#include "script/runtime.h"

#include <string.h>

static World *self(lua_State *L) {
    World *world = lp_self(L, TYPE_WORLD);
    lp_core(L, world);
    return world;
}

static World *self_between_steps(lua_State *L) {
    World *world = self(L);
    lp_check_between_steps(L, world);
    return world;
}

/* ---- Making and closing ---- */

static lope_world_def read_world_def(lua_State *L) {
    lope_world_def def = lope_world_defaults();
    def.allocator = &lp_module(L)->allocator;
    def.gravity = lp_option_vec(L, 1, "gravity", def.gravity);
    def.tick_rate = lp_option_size(L, 1, "tick_rate", def.tick_rate);
    def.route_budget = lp_option_size(L, 1, "route_budget", def.route_budget);
    int seed = lp_option(L, 1, "seed"), threads = lp_option(L, 1, "threads");
    if (seed) def.seed = (uint64_t)lp_to_integer(L, seed, "seed");
    lua_Integer most = threads ? lp_to_integer(L, threads, "threads") : 1;
    if (most < 1) lp_expected(L, threads, "threads", "a whole number of 1 or more");
    /* `threads` is only an upper bound. A sandboxed world uses one, because the host's allocator
     * may not be thread-safe. */
    if (!lp_module(L)->budget)
        def.threads = most < LOPE_MAX_THREADS ? (size_t)most : LOPE_MAX_THREADS;
    return def;
}

int lp_new_world(lua_State *L) {
    static const char *const keys[] = {"gravity", "tick_rate",    "seed",  "threads",
                                       "watch",   "route_budget", "level", NULL};
    lp_check_options(L, 1, keys);
    lope_world_def def = read_world_def(L);
    bool watch = lp_option_boolean(L, 1, "watch", false);
    const char *level = lp_option_text(L, 1, "level");
    World *world = lp_push_new_world(L);
    lope_error error;
    world->watch = watch;
    world->owned = lope_world_create(&def, &error);
    lp_finish(L, world->owned && lope_world_set_level(world->owned, level, &error), &error);
    lp_finish(L, lp_world_attach(L, world->owned, &error), &error);
    return 1;
}

static void destroy_core(World *world) {
    lope_world_destroy(world->owned);
    world->owned = NULL;
}

static int close_world(lua_State *L) {
    World *world = lp_self(L, TYPE_WORLD);
    if (!world->core) return 0;
    self_between_steps(L);
    if (!world->owned) lp_raise(L, "the world belongs to the host, and only the host may close it");
    lp_world_detach(world);
    /* lua_gc refuses inside a finalizer, which may have interrupted a binding that still holds
     * the core's strings. The collector then frees the core later. */
    if (lua_gc(L, LUA_GCISRUNNING) >= 0) destroy_core(world);
    return 0;
}

static int collect(lua_State *L) {
    World *world = lp_self(L, TYPE_WORLD);
    lp_world_detach(world);
    destroy_core(world);
    if (world->script) { /* a host has closed its interpreter first */
        world->script->world = NULL;
        world->script->lua = NULL;
        world->script = NULL;
    }
    return 0;
}

/* ---- Time ---- */

static int step(lua_State *L) {
    World *world = self_between_steps(L);
    lope_error error;
    return lp_finish(L, lope_world_step(world->core, lp_to_number(L, 2, "dt"), &error), &error);
}

static int advance(lua_State *L) {
    World *world = self_between_steps(L);
    double elapsed = lp_to_number(L, 2, "elapsed");
    lope_error error;
    return lp_finish(L, lope_world_advance(world->core, elapsed, &error), &error);
}

static int get_time(lua_State *L) {
    return lp_push_number(L, lope_world_time(self(L)->core));
}

static int get_tick_rate(lua_State *L) {
    return lp_push_number(L, lope_world_tick_rate(self(L)->core));
}

static int get_level(lua_State *L) {
    return lp_push_text(L, lope_world_level(self(L)->core));
}

static int get_replaying(lua_State *L) {
    return lp_push_boolean(L, lope_world_replaying(self(L)->core));
}

static int get_valid(lua_State *L) {
    return lp_push_boolean(L, ((const World *)lua_touserdata(L, 1))->core != NULL);
}

/* ---- Movers ---- */

static int add_mover(lua_State *L) {
    static const char *const keys[] = {"tuning", "position", "facing", "velocity", "name", NULL};
    World *world = self(L);
    lp_check_options(L, 2, keys);
    lope_mover_def def = lope_mover_defaults();
    def.position = lp_option_vec(L, 2, "position", def.position);
    def.facing = lp_option_direction(L, 2, "facing", def.facing);
    def.velocity = lp_option_vec(L, 2, "velocity", def.velocity);
    def.name = lp_option_text(L, 2, "name");
    if (!lp_option(L, 2, "tuning")) lua_pushnil(L);
    lp_call_context(L, world, "choose", 1, 1);
    lope_error error;
    lp_finish(L, lp_add_mover(L, world, lua_gettop(L), def, &error), &error);
    return 1;
}

static int find(lua_State *L) {
    World *world = self(L);
    return lp_push_mover(L, world, lope_world_find(world->core, lp_to_text(L, 2, "name")));
}

static int push_movers(lua_State *L, World *world, const lope_mover *movers, size_t count) {
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lp_push_mover(L, world, movers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

static int movers(lua_State *L) {
    World *world = self(L);
    size_t room = lope_world_movers(world->core, NULL, 0);
    lope_mover *found = lp_push_array(L, room, sizeof *found);
    size_t count = lope_world_movers(lp_core(L, world), found, room);
    return push_movers(L, world, found, fewer(count, room));
}

static int movers_near(lua_State *L) {
    World *world = self(L);
    lope_point point = lp_to_vec(L, 2, "point");
    double radius = lp_to_size(L, 3, "radius");
    size_t room = lope_world_movers_near(lp_core(L, world), point, radius, NULL, 0);
    lope_mover *found = lp_push_array(L, room, sizeof *found);
    size_t count = lope_world_movers_near(lp_core(L, world), point, radius, found, room);
    return push_movers(L, world, found, fewer(count, room));
}

/* ---- Gravity ---- */

static int get_gravity(lua_State *L) {
    return lp_push_vec(L, lope_world_gravity(self(L)->core));
}

static int set_gravity(lua_State *L) {
    World *world = self(L);
    lope_vec gravity = lp_to_vec(L, 2, "gravity");
    lope_error error;
    return lp_finish(L, lope_world_set_gravity(lp_core(L, world), gravity, &error), &error);
}

static int gravity_at(lua_State *L) {
    World *world = self(L);
    lope_point point = lp_to_vec(L, 2, "point");
    return lp_push_vec(L, lope_world_gravity_at(lp_core(L, world), point));
}

/* ---- Queries ---- */

static int push_hit(lua_State *L, World *world, const lope_hit *hit) {
    /* The name is copied first, because a finalizer may remove the solid. */
    MaterialName material = lp_material_name(lope_hit_material(world->core, hit));
    lua_createtable(L, 0, 5);
    lp_push_text(L, material_or_null(&material));
    lua_setfield(L, -2, "material");
    lp_push_vec(L, hit->position);
    lua_setfield(L, -2, "position");
    lp_push_vec(L, hit->normal);
    lua_setfield(L, -2, "normal");
    lua_pushnumber(L, hit->distance);
    lua_setfield(L, -2, "distance");
    lp_push_solid(L, world, hit->solid);
    lua_setfield(L, -2, "solid");
    return 1;
}

static int raycast(lua_State *L) {
    World *world = self(L);
    lope_point from = lp_to_vec(L, 2, "from"), to = lp_to_vec(L, 3, "to");
    static const char *const keys[] = {"collides_with", NULL};
    lp_check_options(L, 4, keys);
    uint32_t mask = lp_option_mask(L, 4, "collides_with", LOPE_ALL_LAYERS);
    lope_hit hit;
    lope_error error;
    lp_finish(L, lope_world_raycast_layers(lp_core(L, world), from, to, mask, &hit, &error),
              &error);
    return hit.solid.id ? push_hit(L, world, &hit) : lp_push_text(L, NULL);
}

static int sweep(lua_State *L) {
    enum { COST_OF_A_SHAPE = 20 }; /* in instructions; call_costs.c has the call's own */
    static const char *const keys[] = {"from", "to", "radius", "collides_with", NULL};
    World *world = self(L);
    if (!lp_check_options(L, 2, keys)) lp_expected(L, 2, "options", "a table");
    lope_point from = lp_required_vec(L, 2, "from"), to = lp_required_vec(L, 2, "to");
    double radius = lp_to_size(L, lp_required(L, 2, "radius", "a number"), "radius");
    uint32_t mask = lp_option_mask(L, 2, "collides_with", LOPE_ALL_LAYERS);
    lope_sweep found;
    lope_error error;
    lp_finish(L, lope_world_sweep_layers(lp_core(L, world), from, to, radius, mask, &found, &error),
              &error);
    if (world->module->budget) lp_charge(L, COST_OF_A_SHAPE * (double)found.shapes_tested);
    if (!found.hit.solid.id) return lp_push_text(L, NULL);
    push_hit(L, world, &found.hit);
    lp_push_vec(L, found.center);
    lua_setfield(L, -2, "center");
    lua_pushnumber(L, found.depth);
    lua_setfield(L, -2, "depth");
    return 1;
}

static int events(lua_State *L) {
    World *world = self(L);
    lua_newtable(L);
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(lp_core(L, world), i)); i++) {
        lp_push_event(L, world, *event);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

#define STAT(name)                                                                                 \
    { #name, offsetof(lope_stats, name) }

static int stats(lua_State *L) {
    static const struct {
        const char *name;
        size_t offset;
    } rows[] = {STAT(ticks),           STAT(movers),        STAT(solids),     STAT(triangles),
                STAT(cut_steps),       STAT(gathers),       STAT(bad_shapes), STAT(solver_limits),
                STAT(volumes),         STAT(solid_changes), STAT(routes),     STAT(networked),
                STAT(navigation_steps)};
    lope_stats counts = *lope_world_stats(self(L)->core);
    lua_createtable(L, 0, LP_COUNT(rows));
    for (size_t i = 0; i < LP_COUNT(rows); i++) {
        uint64_t count;
        memcpy(&count, (const char *)&counts + rows[i].offset, sizeof count);
        lua_pushinteger(L, (lua_Integer)count);
        lua_setfield(L, -2, rows[i].name);
    }
    return 1;
}

/* ---- Files ---- */

static int reload(lua_State *L) {
    World *world = self_between_steps(L);
    lope_world_drop_read_events(world->core);
    lp_call_context(L, world, "reload", 0, 2);
    return 2;
}

static int play_scene(lua_State *L, void *world) {
    lp_call_context(L, world, "load_scene", 1, 1);
    lp_call_context(L, world, "play_scene", 1, LUA_MULTRET);
    return lua_gettop(L);
}

static int run_scene(lua_State *L) {
    World *world = self(L), *was_running = world->module->running;
    lp_to_text(L, 2, "file");
    lua_settop(L, 2);
    Job job = {play_scene, world};
    lp_push_kept(L, KEPT_JOB);
    lua_insert(L, 2);
    lua_pushlightuserdata(L, &job);
    world->module->running = world;
    int status = lua_pcall(L, 2, LUA_MULTRET, 0);
    world->module->running = was_running;
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

static int to_string(lua_State *L) {
    const World *world = lp_self(L, TYPE_WORLD);
    if (!world->core) return lp_push_text(L, "world(closed)");
    lua_pushfstring(L, "world(%p)", (const void *)world);
    return 1;
}

static const ClassMember members[] = {
    {"time", .get = get_time, .instead = "use world:step(dt)"},
    {"tick_rate", .get = get_tick_rate, .instead = "give it to lope.world { tick_rate = ... }"},
    {"level", .get = get_level, .instead = "give it to lope.world { level = ... }"},
    {"gravity", .get = get_gravity, .instead = "use world:set_gravity(v)"},
    {"valid", .get = get_valid, .instead = "use world:close()"},
    {"replaying", .get = get_replaying},
    {"step", .call = step},
    {"advance", .call = advance},
    {"add_plane", .call = lp_add_plane},
    {"add_box", .call = lp_add_box},
    {"add_sphere", .call = lp_add_sphere},
    {"add_capsule", .call = lp_add_capsule},
    {"add_hull", .call = lp_add_hull},
    {"add_height_field", .call = lp_add_height_field},
    {"add_mesh", .call = lp_add_mesh},
    {"add_volume", .call = lp_add_volume},
    {"volumes", .call = lp_list_volumes},
    {"add_link", .call = lp_add_link},
    {"links", .call = lp_list_links},
    {"set_gravity", .call = set_gravity},
    {"add_gravity", .call = lp_add_field},
    {"fields", .call = lp_list_fields},
    {"add_camera", .call = lp_add_camera},
    {"cameras", .call = lp_list_cameras},
    {"build_navigation", .call = lp_build_navigation},
    {"load_navigation", .call = lp_load_navigation},
    {"surfaces", .call = lp_list_surfaces},
    {"route", .call = lp_find_route},
    {"add_mover", .call = add_mover},
    {"on_tick", .call = lp_on_tick},
    {"behaviours", .call = lp_list_behaviours},
    {"remove_behaviour", .call = lp_remove_behaviour},
    {"state", .call = lp_world_state},
    {"paused", .call = lp_world_paused},
    {"resume", .call = lp_world_resume},
    {"find", .call = find},
    {"movers", .call = movers},
    {"movers_near", .call = movers_near},
    {"gravity_at", .call = gravity_at},
    {"raycast", .call = raycast},
    {"sweep", .call = sweep},
    {"events", .call = events},
    {"bind", .call = lp_bind_input},
    {"bindings", .call = lp_list_bindings},
    {"keep_drawings", .call = lp_keep_drawings},
    {"drawings", .call = lp_list_drawings},
    {"plots", .call = lp_list_plots},
    {"stats", .call = stats},
    {"save", .call = lp_save_whole_world},
    {"restore", .call = lp_restore_whole_world},
    {"hash", .call = lp_hash_whole_world},
    {"reload", .call = reload},
    {"run_scene", .call = run_scene},
    {"close", .call = close_world},
    {0},
};

static const luaL_Reg metamethods[] = {
    {"__tostring", to_string}, {"__close", close_world}, {"__gc", collect}, {NULL, NULL}};

const Class lp_world_class = {"world", members, metamethods,
                              "keep your own data in a table, with the world as its key"};
