/* Lua's sort picks its pivots by the clock, so ties come out in any order. This merge sort is
 * stable. */
#include "script/sandbox/deterministic.h"

#include <limits.h>

enum { LIST = 1, ORDER, FROM, TO };

/* Whether the value on top belongs before the one under it. */
static bool top_is_less(lua_State *L) {
    if (lua_isnil(L, ORDER)) {
        bool texts = lua_type(L, -1) == LUA_TSTRING && lua_type(L, -2) == LUA_TSTRING;
        return texts ? lp_compare_texts(L, -1, -2) < 0 : lua_compare(L, -1, -2, LUA_OPLT);
    }
    lua_pushvalue(L, ORDER);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_call(L, 2, 1);
    bool less = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return less;
}

/* Merges [start, middle) and [middle, end) of FROM into TO. */
static void merge(lua_State *L, lua_Integer start, lua_Integer middle, lua_Integer end) {
    lua_Integer left = start, right = middle;
    for (lua_Integer at = start; at < end; at++) {
        bool takes_right = left == middle;
        if (left < middle && right < end) {
            lua_rawgeti(L, FROM, left);
            lua_rawgeti(L, FROM, right);
            takes_right = top_is_less(L);
            lua_pop(L, 2);
        }
        lua_rawgeti(L, FROM, takes_right ? right++ : left++);
        lua_rawseti(L, TO, at);
    }
}

int lp_deterministic_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, ORDER)) luaL_checktype(L, ORDER, LUA_TFUNCTION);
    lua_Integer count = luaL_len(L, LIST);
    luaL_argcheck(L, count < INT_MAX, LIST, "array too big");
    if (count < 2) return 0;
    lua_Integer end = count + 1;
    lua_settop(L, ORDER);
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, LIST, i);
        lua_rawseti(L, FROM, i);
    }
    for (lua_Integer width = 1; width < count; width *= 2) {
        for (lua_Integer start = 1; start < end; start += 2 * width) {
            lua_Integer middle = start + width, stop = middle + width;
            merge(L, start, middle < end ? middle : end, stop < end ? stop : end);
        }
        lua_insert(L, FROM);
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, FROM, i);
        lua_seti(L, LIST, i);
    }
    return 0;
}
