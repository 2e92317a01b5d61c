/* A cost is in instructions, which take some 5 ns each. It need only be right to a factor of a few:
 * enough that an endless loop of any call ends within a second. */
#include "script/sandbox/call_costs.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "script/bind/world.h"
#include "script/sandbox/budget.h"
#include "script/sandbox/pattern.h"
#include "script/sandbox/quota.h"

#include <string.h>

/* ---- Sizes of arguments. A wrong one counts as 0, and is left for the function to refuse. ---- */

static double number_or(lua_State *L, int index, double otherwise) {
    return lua_isnoneornil(L, index) ? otherwise : lua_tonumber(L, index);
}

static double text_length(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING ? (double)lua_rawlen(L, index) : 0;
}

static double list_length(lua_State *L, int index) {
    return lua_istable(L, index) ? (double)luaL_len(L, index) : 0;
}

static double option_length(lua_State *L, int index, const char *key) {
    if (!lua_istable(L, index)) return 0;
    lua_getfield(L, index, key);
    double length = list_length(L, -1);
    lua_pop(L, 1);
    return length;
}

/* A position in the first argument, which may count from its end. */
static double position(lua_State *L, int index, double otherwise) {
    double given = number_or(L, index, otherwise), length = text_length(L, 1);
    return lp_clamp(given < 0 ? length + given + 1 : given, 1, length + 2);
}

/* ---- Lua's library ---- */

static double first_text(lua_State *L) {
    return text_length(L, 1);
}

static double repeats(lua_State *L) {
    return number_or(L, 2, 0);
}

static double bytes_at(lua_State *L) {
    return position(L, 3, number_or(L, 2, 1)) - position(L, 2, 1);
}

static double bytes_from(lua_State *L) {
    return position(L, 3, -1) - position(L, 2, 1);
}

static double characters_passed(lua_State *L) {
    return lp_min(fabs(number_or(L, 2, 0)), text_length(L, 1));
}

static double moved(lua_State *L) {
    return number_or(L, 3, 0) - number_or(L, 2, 0);
}

static double shifted_up(lua_State *L) {
    return lua_gettop(L) == 3 ? list_length(L, 1) - number_or(L, 2, 0) : 0;
}

static double shifted_down(lua_State *L) {
    return lua_isnoneornil(L, 2) ? 0 : list_length(L, 1) - number_or(L, 2, 0);
}

static double span(lua_State *L, int from) {
    double last = lua_isnoneornil(L, from + 1) ? list_length(L, 1) : lua_tonumber(L, from + 1);
    return last - number_or(L, from, 1);
}

static double joined(lua_State *L) {
    return span(L, 3);
}

static double unpacked(lua_State *L) {
    return span(L, 2);
}

static double comparisons(lua_State *L) {
    int doublings = 0;
    double length = list_length(L, 1);
    (void)frexp(length, &doublings);
    return length * doublings;
}

static PatternCost pattern_cost(lua_State *L, PatternSearch search) {
    if (!lua_isstring(L, 1) || !lua_isstring(L, 2)) return (PatternCost){0};
    size_t length, pattern_length;
    search.text = lua_tolstring(L, 1, &length);
    search.text_end = search.text + length;
    search.pattern = lua_tolstring(L, 2, &pattern_length);
    search.pattern_end = search.pattern + pattern_length;
    search.most_steps = lp_budget_left(lp_budget_of(L));
    return lp_pattern_cost(&search);
}

static PatternSearch first_from(lua_State *L) {
    return (PatternSearch){
        .from = (size_t)position(L, 3, 1) - 1, .may_anchor = true, .most_matches = 1};
}

static bool has_specials(lua_State *L, int index) {
    size_t length = 0;
    const char *pattern = lua_tolstring(L, index, &length);
    for (size_t i = 0; i < length; i++) {
        if (pattern[i] && strchr("$%(*+-.?[^", pattern[i])) return true;
    }
    return false;
}

static double find_steps(lua_State *L) {
    PatternSearch search = first_from(L);
    search.plain = lua_toboolean(L, 4) || !has_specials(L, 2);
    return pattern_cost(L, search).steps + text_length(L, 2);
}

static double match_steps(lua_State *L) {
    return pattern_cost(L, first_from(L)).steps;
}

static double gmatch_steps(lua_State *L) {
    return pattern_cost(L, (PatternSearch){.from = first_from(L).from, .most_matches = INFINITY})
        .steps;
}

static double gsub_steps(lua_State *L) {
    PatternSearch search = {.may_anchor = true, .most_matches = number_or(L, 4, INFINITY)};
    PatternCost cost = pattern_cost(L, search);
    return cost.steps + cost.matches * (4 + text_length(L, 3) / 4);
}

/* ---- Lope's ---- */

static const lope_world *core_at_1(lua_State *L) {
    const World *world = lp_test(L, 1, TYPE_WORLD);
    return world ? world->core : NULL;
}

static double movers(lua_State *L) {
    return (double)lope_world_stats(core_at_1(L))->movers;
}

static double mover_ticks(lua_State *L) {
    double seconds = lp_clamp(number_or(L, 2, 0), 0, 10);
    return (1 + movers(L)) * (1 + seconds * lope_world_tick_rate(core_at_1(L)));
}

static double seconds_ahead(lua_State *L) {
    return lp_min(number_or(L, 2, 0), 60);
}

static double points_given(lua_State *L) {
    return list_length(L, 2);
}

static double points_via(lua_State *L) {
    return option_length(L, 1, "via");
}

static double triangles_given(lua_State *L) {
    return option_length(L, 2, "triangles");
}

/* ---- Surfaces ---- */

enum { STEP_COST = 50, BYTE_COST = 10, REGION_COST = 20 };

/* One call costs at most these shares of a budget, so that navigation can be built for a level of
 * any size. A callback can pay for two such calls, and a scene for seven. */
#define MOST_OF_A_CALLBACK 0.4
#define MOST_OF_A_SCENE 0.125

static void charge_afterwards(lua_State *L, double cost) {
    Budget *budget = lp_module(L)->budget;
    if (!budget) return;
    double most = lp_max(MOST_OF_A_CALLBACK * (double)budget->allowance,
                         MOST_OF_A_SCENE * (double)budget->meter.allowed);
    budget->used += (uint64_t)lp_min(cost, most);
}

void lp_charge_for_navigation(lua_State *L, const lope_world *world, uint64_t before) {
    charge_afterwards(L, STEP_COST * (double)(navigation_steps(world) - before));
}

void lp_charge_for_archive(lua_State *L, size_t bytes) {
    charge_afterwards(L, BYTE_COST * (double)bytes);
}

void lp_charge_for_regions(lua_State *L, const lope_surface_facts *surface, double reach) {
    if (!surface || surface->tile_count == 0) return;
    double across = 1 + 2 * reach / surface->tile_size;
    double share = lp_min(1, across * across / (double)surface->tile_count);
    charge_afterwards(L, REGION_COST * share * (double)(surface->node_count + surface->tile_count));
}

static double bodies_and_surfaces(lua_State *L) {
    return movers(L) + (double)lope_world_surfaces(core_at_1(L), NULL, 0);
}

static double bodies_and_solids(lua_State *L) {
    return movers(L) + (double)lope_world_stats(core_at_1(L))->solids / 50;
}

/* ---- The list ---- */

typedef struct CallCost {
    const char *name;
    double fixed, each;
    double (*count)(lua_State *L); /* if NULL, `each` is charged per item returned */
} CallCost;

static const CallCost call_costs[] = {
    {"error", 50, 0, NULL},
    {"tostring", 40, 0, NULL},
    {"tonumber", 10, 0.5, first_text},
    {"string.byte", 0, 1, bytes_at},
    {"string.find", 10, 1, find_steps},
    {"string.format", 50, 0, NULL},
    {"string.gmatch", 20, 1, gmatch_steps},
    {"string.gsub", 20, 1, gsub_steps},
    {"string.match", 10, 1, match_steps},
    {"string.pack", 10, 2, first_text},
    {"string.packsize", 0, 2, first_text},
    {"string.rep", 0, 1, repeats},
    {"string.unpack", 10, 2, first_text},
    {"table.concat", 10, 4, joined},
    {"table.insert", 0, 1, shifted_up},
    {"table.move", 0, 2, moved},
    {"table.remove", 0, 1, shifted_down},
    {"table.sort", 40, 8, comparisons},
    {"table.unpack", 0, 1, unpacked},
    {"utf8.codepoint", 0, 1, bytes_at},
    {"utf8.len", 0, 0.5, bytes_from},
    {"utf8.offset", 0, 0.5, characters_passed},

    {"lope.camera_settings", 1000, 0, NULL},
    {"lope.frame", 100, 0, NULL},
    {"lope.path", 2000, 500000, points_via},
    {"lope.settings", 3000, 0, NULL},
    {"lope.world", 5000, 0, NULL},
    {"path:waypoints", 1000, 0, NULL},
    {"path:crossings", 200, 100, NULL},
    {"steering:follow", 100, 0, NULL},
    {"steering:seek", 50, 0, NULL},
    {"surface:build_tile", 200, 0, NULL},
    {"surface:drop_tile", 5000, 0, NULL},
    {"surface:finish", 50, 0, NULL},
    {"surface:load_tiles", 10000, 0, NULL},
    {"surface:nearest", 200, 0, NULL},
    {"surface:random_point", 1000, 0, NULL},
    {"surface:regions", 200, 500, NULL},
    {"surface:save", 500, 0, NULL},
    {"surface:save_tile", 500, 0, NULL},
    {"surface:tiles", 50, 80, NULL},
    {"surface:tiles_in", 200, 80, NULL},
    {"world:add_box", 500, 0, NULL},
    {"world:add_camera", 500, 0, NULL},
    {"world:add_capsule", 500, 0, NULL},
    {"world:add_gravity", 500, 0, NULL},
    {"world:add_height_field", 2000, 0, NULL},
    {"world:add_hull", 2000, 0, NULL},
    {"world:add_link", 500, 0, NULL},
    {"world:add_mesh", 2000, 20, triangles_given},
    {"world:add_mover", 500, 0, NULL},
    {"world:add_plane", 500, 0, NULL},
    {"world:add_sphere", 500, 0, NULL},
    {"world:add_volume", 500, 0, NULL},
    {"world:advance", 0, 300, mover_ticks},
    {"world:build_navigation", 5000, 10, bodies_and_surfaces},
    {"world:cameras", 20, 8, NULL},
    {"world:events", 100, 100, NULL},
    {"world:fields", 20, 8, NULL},
    {"world:find", 10, 1, movers},
    {"world:hash", 500, 300, bodies_and_solids},
    {"world:links", 20, 8, NULL},
    {"world:load_navigation", 2000, 2, bodies_and_surfaces},
    {"world:movers", 20, 8, movers},
    {"world:movers_near", 20, 2, movers},
    {"world:on_tick", 500, 0, NULL},
    {"world:raycast", 200, 0, NULL},
    {"world:reload", 5000, 0, NULL},
    {"world:restore", 2000, 0, NULL},
    {"world:route", 1000, 0.25, bodies_and_surfaces},
    {"world:save", 1000, 0, NULL},
    {"world:stats", 100, 0, NULL},
    {"world:step", 300, 600, movers},
    {"world:surfaces", 20, 8, NULL},
    {"world:sweep", 300, 0, NULL},
    {"world:volumes", 20, 8, NULL},
    {"mover:detour", 100, 10, points_given},
    {"mover:emit", 200, 0, NULL},
    {"mover:follow", 100, 10, points_given},
    {"mover:go_to", 50, 0, NULL},
    {"mover:hash", 500, 0, NULL},
    {"mover:joint", 1000, 0, NULL},
    {"mover:keep_with", 1000, 0, NULL},
    {"mover:predict", 200, 2000, seconds_ahead},
    {"mover:probe", 5000, 0, NULL},
    {"mover:read_packet", 500, 0, NULL},
    {"mover:restore", 1000, 0, NULL},
    {"mover:save", 500, 0, NULL},
    {"mover:sees", 200, 0, NULL},
    {"mover:send", 200, 0, NULL},
    {"mover:sequence", 200, 150, points_given},
    {"mover:sense_flock", 2000, 2, movers},
    {"mover:set_role", 5000, 0, NULL},
    {"mover:teleport", 500, 0, NULL},
    {"mover:write_packet", 500, 0, NULL},
};

static int pay_and_call(lua_State *L) {
    const CallCost *cost = lua_touserdata(L, lua_upvalueindex(3));
    lp_charge(L, cost->fixed + (cost->count ? cost->each * lp_max(0, cost->count(L)) : 0));
    const Quota *quota = lua_touserdata(L, lua_upvalueindex(5));
    if (quota) lp_check_quota(L, quota);
    int results = lua_tocfunction(L, lua_upvalueindex(4))(L);
    if (!cost->count && cost->each > 0) lp_charge(L, cost->each * list_length(L, -1));
    return results;
}

bool lp_push_charged(lua_State *L, lua_CFunction function, const char *name) {
    const Budget *budget = lp_module(L)->budget;
    if (!name || !budget) return false;
    const Quota *quota = lp_quota_for(name);
    for (size_t i = 0; (budget->allowance || quota) && i < LP_COUNT(call_costs); i++) {
        if (strcmp(call_costs[i].name, name) != 0) continue;
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_pushstring(L, name);
        lua_pushlightuserdata(L, (void *)&call_costs[i]);
        lua_pushcfunction(L, function);
        lua_pushlightuserdata(L, (void *)quota);
        lua_pushcclosure(L, pay_and_call, 5);
        return true;
    }
    return false;
}
