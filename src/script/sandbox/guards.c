/* Each guard calls Lua's own function as plain C, so that its errors name the script's line. */
#include "script/sandbox/guards.h"

#include "base/memory.h"
#include "script/sandbox/budget.h"
#include "script/sandbox/call_costs.h"
#include "script/sandbox/deterministic.h"
#include "script/sandbox/frozen.h"

#include <string.h>

enum { COROUTINE_COST = 200 }; /* instructions */

static int call_original(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(3))(L);
}

/* ---- Metatables ---- */

/* Only a table's metatable is shown. The string metatable is shared, and would let one script
 * change the others. */
static int get_metatable(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) return 1;
    if (!lua_istable(L, 1) || !lua_getmetatable(L, 1)) lua_pushnil(L);
    return 1;
}

/* Refuses __gc, because a finalizer runs with hooks off, and at a moment that differs from run to
 * run. */
static int set_metatable(lua_State *L) {
    lua_settop(L, 2);
    lua_pushliteral(L, "__gc");
    if (lua_istable(L, 2) && lua_rawget(L, 2) != LUA_TNIL)
        lp_raise(L, "scripts cannot use __gc; clean up in a state's exit, or with __close");
    return call_original(L);
}

/* ---- Where the hook's own error would leave hooks off ---- */

static int handle_unless_stopped(lua_State *L) {
    if (lp_budget_of(L)->overrun[0]) return 1;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

static int call_with_handler(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, handle_unless_stopped, 1);
    lua_replace(L, 2);
    return call_original(L);
}

static int finish_body(lua_State *L, int status, lua_KContext context) {
    (void)context;
    return status == LUA_OK || status == LUA_YIELD ? lua_gettop(L) : lua_error(L);
}

/* The protected call turns hooks on again before any __close runs. */
static int run_body(lua_State *L) {
    lp_meter_coroutine(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    return finish_body(L, lua_pcallk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, 0, finish_body), 0);
}

static int make_coroutine(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lp_charge(L, COROUTINE_COST);
    lua_settop(L, 1);
    lua_pushcclosure(L, run_body, 1);
    return call_original(L);
}

/* ---- For the runtime ---- */

/* A Maker finds the name and Lua's own function on the stack, and leaves on top the function that
 * scripts get. */
typedef void Maker(lua_State *L, lua_CFunction guard);

static void make_wrapper(lua_State *L, lua_CFunction guard) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_pushcclosure(L, guard, 3);
}

static void make_wrapper_under_budget(lua_State *L, lua_CFunction guard) {
    if (lp_module(L)->budget) make_wrapper(L, guard);
}

static void make_stand_in(lua_State *L, lua_CFunction guard) {
    lp_push_function(L, guard, lua_tostring(L, 1));
}

/* The guarded `pairs` wraps the deterministic `next`, and does not call Lua's `pairs`. */
static void make_pairs(lua_State *L, lua_CFunction guard) {
    lua_settop(L, 1);
    lp_push_function(L, lp_deterministic_next, "next");
    make_wrapper(L, guard);
}

static const struct {
    const char *name;
    lua_CFunction guard;
    Maker *make;
} guards[] = {
    {"getmetatable", get_metatable, make_wrapper},
    {"setmetatable", set_metatable, make_wrapper},
    {"rawset", lp_frozen_rawset, make_wrapper},
    {"xpcall", call_with_handler, make_wrapper_under_budget},
    {"coroutine.create", make_coroutine, make_wrapper_under_budget},
    {"coroutine.wrap", make_coroutine, make_wrapper_under_budget},
    {"next", lp_deterministic_next, make_stand_in},
    {"table.sort", lp_deterministic_sort, make_stand_in},
    {"pairs", lp_deterministic_pairs, make_pairs},
};

int lp_guard(lua_State *L) {
    const char *name = lua_tostring(L, 1);
    for (size_t i = 0; i < LP_COUNT(guards); i++) {
        if (strcmp(guards[i].name, name) != 0) continue;
        guards[i].make(L, guards[i].guard);
        return 1;
    }
    lp_push_charged(L, lua_tocfunction(L, 2), name);
    return 1;
}

int lp_guard_strings(lua_State *L) {
    lua_pushliteral(L, "");
    if (!lp_module(L)->budget || !lua_getmetatable(L, -1)) return 0;
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "__index");
    return 0;
}
