/* The methods of a world that make surfaces and find routes. */
#include "script/assets/files.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"
#include "script/runtime.h"
#include "script/sandbox/budget.h"
#include "script/sandbox/call_costs.h"

#include <string.h>

#define LARGEST_SURFACE ((size_t)1 << 30) /* bytes of a file */

enum { OPTIONS = 2 };

/* ---- Whose body ---- */

/* Reads a tuning or a mover as a body, and pushes a value that keeps the result alive. Returns NULL
 * for nil. */
static const lope_tuning *to_body(lua_State *L, World *world, int index) {
    if (!index || lua_isnoneornil(L, index)) return NULL;
    const LuaMover *mover = lp_test_neighbour(L, index, world, "tuning");
    if (mover) return lope_mover_tuning(world->core, mover->handle);
    lua_pushvalue(L, index);
    lp_call_context(L, world, "choose", 1, 1);
    lua_getfield(L, -1, "core");
    return lp_to_tuning(L, -1);
}

static lope_mover *list_movers(lua_State *L, const World *world, size_t *count) {
    size_t room = lope_world_movers(lp_core(L, world), NULL, 0);
    lope_mover *movers = lp_push_array(L, room, sizeof *movers);
    *count = lope_world_movers(lp_core(L, world), movers, room);
    if (*count > room) *count = room;
    return movers;
}

/* ---- The quota of nodes ---- */

/* The quota allows one node for each NODE_SHARE bytes of the memory limit; see sandbox/quota.h. A
 * surface counts as SURFACE_NODES more than it has, and as at least TILE_NODES for each tile. */
enum { NODE_SHARE = 256, SURFACE_NODES = 256, TILE_NODES = 32 };

static size_t most_nodes(const World *world) {
    const Budget *budget = world->module->budget;
    return budget && budget->limit ? budget->limit / NODE_SHARE : SIZE_MAX;
}

static void refuse_nodes(lua_State *L, const World *world) {
    lp_raise(L,
             "the memory limit allows at most %zu nodes of surfaces; give a smaller range, or "
             "remove a surface; --memory allows more",
             most_nodes(world));
}

static size_t nodes_of(const lope_surface_facts *facts) {
    size_t least = TILE_NODES * (facts->tile_count + facts->tiles_left);
    return SURFACE_NODES + (facts->node_count > least ? facts->node_count : least);
}

void lp_check_node_quota(lua_State *L, const World *world, lope_surface replaced) {
    if (most_nodes(world) == SIZE_MAX) return;
    size_t count = lope_world_surfaces(lp_core(L, world), NULL, 0), nodes = 0;
    lope_surface *surfaces = lp_push_array(L, count, sizeof *surfaces);
    size_t listed = lope_world_surfaces(world->core, surfaces, count);
    for (size_t i = 0; i < count && i < listed; i++) {
        if (surfaces[i].id != replaced.id)
            nodes += nodes_of(lope_surface_get(world->core, surfaces[i]));
    }
    lua_pop(L, 1);
    if (nodes >= most_nodes(world)) refuse_nodes(L, world);
}

/* ---- Building ---- */

static lope_surface_def read_def(lua_State *L) {
    static const char *const keys[] = {"tuning",     "from",     "range",       "snap", "max_nodes",
                                       "background", "streamed", "from_movers", NULL};
    lope_surface_def def = lope_surface_defaults();
    lp_check_options(L, OPTIONS, keys);
    def.range = lp_option_size(L, OPTIONS, "range", def.range);
    def.snap = lp_option_size(L, OPTIONS, "snap", def.snap);
    def.background = lp_option_boolean(L, OPTIONS, "background", def.background);
    def.streamed = lp_option_boolean(L, OPTIONS, "streamed", def.streamed);
    def.from_movers = lp_option_boolean(L, OPTIONS, "from_movers", def.from_movers);
    int most = lp_option(L, OPTIONS, "max_nodes"), from = lp_option(L, OPTIONS, "from");
    if (most && lp_to_integer(L, most, "max_nodes") < 1)
        lp_expected(L, most, "max_nodes", "a whole number of 1 or more");
    if (most) def.max_nodes = (size_t)lua_tointeger(L, most);
    if (!from) return def;
    bool single = !lua_istable(L, from) || lua_geti(L, from, 1) == LUA_TNUMBER ||
                  lua_getfield(L, from, "x") != LUA_TNIL;
    if (single) {
        lope_point *point = lp_push_array(L, 1, sizeof *point);
        *point = lp_to_vec(L, from, "from");
        def.from = point, def.from_count = 1;
    } else {
        def.from = lp_to_points(L, from, "from", &def.from_count);
    }
    return def;
}

static lope_surface build(lua_State *L, World *world, lope_surface_def def) {
    lope_error error;
    lp_check_node_quota(L, world, lope_world_surface_for(world->core, def.tuning));
    bool capped = def.max_nodes > most_nodes(world);
    if (capped) def.max_nodes = most_nodes(world);
    if (world->script)
        def.progress = world->script->progress, def.progress_user = world->script->progress_user;
    uint64_t before = navigation_steps(lp_core(L, world));
    lope_surface surface = lope_world_build_navigation(world->core, &def, &error);
    lp_charge_for_navigation(L, world->core, before);
    if (!surface.id && capped && strstr(error.message, "max_nodes")) refuse_nodes(L, world);
    lp_finish(L, surface.id != 0, &error);
    lp_adopt_surface(L, world, surface);
    return surface;
}

/* Up to this many agent profiles each get their own surface. */
enum { FEW_PROFILES = 6 };

static bool is_among(lope_surface surface, const lope_surface *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (list[i].id == surface.id) return true;
    }
    return false;
}

static double setting_of(const lope_tuning *tuning, const char *key) {
    double value = 0;
    lope_tuning_get(tuning, key, &value, NULL);
    return value;
}

/* Some settings matter only to a body whose `needs` is above `least`. */
static bool is_same_body(const lope_tuning *a, const lope_tuning *b) {
    static const struct {
        const char *key, *needs;
        double least;
    } rows[] = {{"radius", NULL, 0},         {"height", NULL, 0},
                {"length", NULL, 0},         {"step_height", NULL, 0},
                {"max_slope", NULL, 0},      {"drop_height", NULL, 0},
                {"jump_distance", NULL, 0},  {"jump_height", "jump_distance", 0},
                {"buoyancy", "buoyancy", 1}, {"climb_height", "buoyancy", 1},
                {"collides_with", NULL, 0}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const char *needs = rows[i].needs;
        if (setting_of(a, rows[i].key) != setting_of(b, rows[i].key) &&
            (!needs || setting_of(a, needs) > rows[i].least ||
             setting_of(b, needs) > rows[i].least))
            return false;
    }
    return true;
}

/* Moves one mover of each agent profile to the front, and returns their count, or 0 if there are
 * more than FEW_PROFILES. */
static size_t pick_profiles(const lope_world *core, lope_mover *movers, size_t count) {
    size_t kinds = 0;
    for (size_t i = 0; i < count; i++) {
        const lope_tuning *tuning = lope_mover_tuning(core, movers[i]);
        size_t kind = 0;
        while (kind < kinds && !is_same_body(tuning, lope_mover_tuning(core, movers[kind]))) kind++;
        if (kind < kinds) continue;
        if (kinds == FEW_PROFILES) return 0;
        lope_mover first = movers[i];
        movers[i] = movers[kinds];
        movers[kinds++] = first;
    }
    return kinds;
}

/* Builds the surfaces for the world's movers, and pushes the first. With many profiles, a body that
 * an earlier surface fits gets none of its own. */
static int build_for_movers(lua_State *L, World *world, lope_surface_def def) {
    size_t count, built = 0;
    lope_mover *movers = list_movers(L, world, &count);
    lope_surface *surfaces = lp_push_array(L, count, sizeof *surfaces);
    if (count == 0) return build(L, world, def), 1;
    size_t kinds = pick_profiles(lp_core(L, world), movers, count);
    for (size_t i = 0; i < (kinds ? kinds : count); i++) {
        def.tuning = lope_mover_tuning(lp_core(L, world), movers[i]);
        if (!def.tuning) continue;
        if (!kinds && is_among(lope_world_surface_for(world->core, def.tuning), surfaces, built))
            continue;
        if (world->module->budget) lp_charge(L, 0); /* raises if earlier builds spent the budget */
        surfaces[built] = build(L, world, def);
        if (built++ > 0) lua_pop(L, 1);
    }
    return 1;
}

int lp_build_navigation(lua_State *L) {
    World *world = lp_self(L, TYPE_WORLD);
    lp_core(L, world);
    lope_surface_def def = read_def(L);
    def.tuning = to_body(L, world, lp_option(L, OPTIONS, "tuning"));
    return def.tuning ? (build(L, world, def), 1) : build_for_movers(L, world, def);
}

lope_surface lp_load_surface_file(lua_State *L, const World *world, const char *path,
                                  lope_error *error) {
    const Files *files = &world->module->files;
    lope_world *core = lp_core(L, world);
    Bytes file;
    lope_error cause;
    if (!lp_file_read(files, path, LARGEST_SURFACE, &file, error)) return (lope_surface){0};
    lope_surface surface = lope_world_load_navigation(core, file.items, file.count, &cause);
    lp_bytes_free(files, &file);
    if (!surface.id) lp_set_error(error, cause.code, "%s: %s", path, cause.message);
    return surface;
}

static int push_bytes(lua_State *L, void *data) {
    const Bytes *file = data;
    lua_pushlstring(L, (const char *)file->items, file->count);
    return 1;
}

static void push_file(lua_State *L, World *world, const char **file) {
    static const char *const keys[] = {"file", NULL};
    if (!lua_istable(L, 2)) lp_expected(L, 2, "surface", "the bytes of one, or { file = ... }");
    lp_check_options(L, OPTIONS, keys);
    lp_to_text(L, lp_required(L, OPTIONS, "file", "a file"), "file");
    lp_call_context(L, world, "locate", 1, 1);
    *file = lua_tostring(L, -1);
    Bytes bytes;
    lope_error error;
    if (!lp_file_read(&world->module->files, *file, LARGEST_SURFACE, &bytes, &error)) {
        lp_call_context(L, world, "note_failed_asset", 1, 0);
        lp_raise_error(L, &error);
    }
    bool pushed = lp_try(L, push_bytes, &bytes, 0);
    lp_bytes_free(&world->module->files, &bytes);
    if (!pushed) lua_error(L);
}

/* A saved surface always contains a zero byte and a file name never does, which tells the two
 * apart. */
const char *lp_push_saved_surface(lua_State *L, World *world, size_t *size, const char **file) {
    *file = NULL;
    lua_type(L, 2) == LUA_TSTRING ? lua_pushvalue(L, 2) : push_file(L, world, file);
    const char *bytes = lua_tolstring(L, -1, size);
    if (!*file && *size > 0 && strlen(bytes) == *size)
        lp_raise(L, "this text is not a saved surface; for a file, write { file = ... }");
    lp_charge_for_archive(L, *size);
    return bytes;
}

void lp_refuse_saved_surface(lua_State *L, World *world, const char *file,
                             const lope_error *error) {
    if (!file) lp_raise_error(L, error);
    lope_error named;
    lp_set_error(&named, error->code, "%s: %s", file, error->message);
    lua_pushstring(L, file);
    lp_call_context(L, world, "note_failed_asset", 1, 0);
    lp_raise_error(L, &named);
}

int lp_load_navigation(lua_State *L) {
    World *world = lp_self(L, TYPE_WORLD);
    lp_check_node_quota(L, world, (lope_surface){0});
    size_t size;
    const char *file, *bytes = lp_push_saved_surface(L, world, &size, &file);
    lope_error error;
    uint64_t before = navigation_steps(lp_core(L, world));
    lope_surface surface = lope_world_load_navigation(world->core, bytes, size, &error);
    lp_charge_for_navigation(L, world->core, before);
    if (!surface.id) lp_refuse_saved_surface(L, world, file, &error);
    return lp_adopt_surface(L, world, surface);
}

LP_LIST_METHOD(lp_list_surfaces, lope_surface, lope_world_surfaces, lp_push_surface)

/* ---- Routes ---- */

/* Returns the default body for a route: a biped, unless a biped has no surface and some mover has
 * one. */
static const lope_tuning *usual_body(lua_State *L, const World *world) {
    size_t count = 0;
    bool served = lope_world_surface_for(lp_core(L, world), NULL).id != 0;
    const lope_mover *movers = served ? NULL : list_movers(L, world, &count);
    for (size_t i = 0; i < count; i++) {
        const lope_tuning *tuning = lope_mover_tuning(world->core, movers[i]);
        if (lope_world_surface_for(world->core, tuning).id) return tuning;
    }
    return NULL;
}

int lp_find_route(lua_State *L) {
    enum { FROM = 2, TO, TUNING, ROUTE_OPTIONS };
    static const char *const keys[] = {"facing", "arrive_facing", "partial", NULL};
    World *world = lp_self(L, TYPE_WORLD);
    lp_core(L, world);
    lua_settop(L, ROUTE_OPTIONS);
    lp_check_options(L, ROUTE_OPTIONS, keys);
    for (size_t i = 0; keys[i] && lua_istable(L, TUNING); i++) {
        if (lua_getfield(L, TUNING, keys[i]) != LUA_TNIL)
            lp_raise(L,
                     "'%s' is an option, and options go fourth, after the tuning: "
                     "world:route(from, to, nil, { %s = ... })",
                     keys[i], keys[i]);
        lua_pop(L, 1);
    }
    lope_route_def def = lope_route_defaults();
    def.from = lp_to_place(L, FROM, world, "from");
    def.to = lp_to_place(L, TO, world, "to");
    const LuaMover *mover = lp_test_neighbour(L, FROM, world, "from");
    if (mover) def.facing = lope_mover_frame(world->core, mover->handle).forward;
    def.facing = lp_option_vec(L, ROUTE_OPTIONS, "facing", def.facing);
    def.arrive_facing = lp_option_vec(L, ROUTE_OPTIONS, "arrive_facing", def.arrive_facing);
    def.partial = lp_option_boolean(L, ROUTE_OPTIONS, "partial", def.partial);
    def.tuning = to_body(L, world, mover && lua_isnil(L, TUNING) ? FROM : TUNING);
    if (!def.tuning) def.tuning = usual_body(L, world);
    if (mover && lua_isnil(L, TUNING) && !lp_option(L, ROUTE_OPTIONS, "facing"))
        def.mover = mover->handle;
    lope_route_result result;
    lope_error error;
    lope_surface surface = lope_world_surface_for(lp_core(L, world), def.tuning);
    uint64_t before = navigation_steps(world->core);
    lope_path *path = lope_world_plan_route(world->core, &def, &result, &error);
    const lope_surface_facts *facts = lope_surface_get(world->core, surface);
    lp_charge_for_navigation(L, world->core, before);
    lp_charge_for_regions(L, facts, facts ? 2 * facts->snap : 0);
    lp_finish(L, path || result != LOPE_ROUTE_FOUND, &error);
    path ? (void)lp_push_new_path(L, path) : lua_pushnil(L);
    return result == LOPE_ROUTE_FOUND ? 1 : 1 + lp_push_text(L, lope_route_reason(result));
}
