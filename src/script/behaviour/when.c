#include "script/behaviour/when.h"

#include "base/memory.h"

#include <stddef.h>
#include <string.h>

typedef struct Fact {
    const char *name;
    uint16_t offset;
} Fact;

#define FACT(name)                                                                                 \
    { #name, offsetof(lope_facts, name) }

static const Fact numbers[] = {FACT(speed),           FACT(yaw_rate),  FACT(goal_distance),
                               FACT(heading_error),   FACT(turn_rate), FACT(turn_radius),
                               FACT(needed_turn_rate)};
static const Fact flags[] = {FACT(would_orbit), FACT(aligned), FACT(pivoting), FACT(arrived)};

const char *lp_number_fact_at(size_t index) {
    return index < LP_COUNT(numbers) ? numbers[index].name : NULL;
}

const char *lp_flag_fact_at(size_t index) {
    return index < LP_COUNT(flags) ? flags[index].name : NULL;
}

/* Returns a string field of the test on top of the stack, or "". */
static const char *text_of(lua_State *L, const char *key) {
    const char *text = lua_getfield(L, -1, key) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    lua_pop(L, 1);
    return text;
}

static uint16_t offset_of(const Fact *facts, size_t count, const char *name) {
    size_t i = 0;
    while (i + 1 < count && strcmp(facts[i].name, name) != 0) i++;
    return facts[i].offset;
}

static WhenTest to_test(lua_State *L) {
    const char *sign = text_of(L, "sign"), *fact = text_of(L, "fact"), *other = text_of(L, "other");
    if (*sign != '>' && *sign != '<')
        return (WhenTest){*sign ? TEST_NOT : TEST_IS,
                          .fact = offset_of(flags, LP_COUNT(flags), fact)};
    return (WhenTest){*sign == '>' ? TEST_ABOVE : TEST_BELOW,
                      offset_of(numbers, LP_COUNT(numbers), fact),
                      offset_of(numbers, LP_COUNT(numbers), other), *other != '\0'};
}

WhenCondition lp_to_condition(lua_State *L, int tests) {
    WhenCondition when = {0};
    for (; when.count < MOST_TESTS && when.count < (int)lua_rawlen(L, tests); lua_pop(L, 1)) {
        lua_rawgeti(L, tests, when.count + 1);
        when.tests[when.count++] = to_test(L);
    }
    return when;
}

WhenLimits lp_find_limits(lua_State *L, int tests, int params) {
    WhenLimits limits = {.known = true};
    for (int i = 0; i < MOST_TESTS && i < (int)lua_rawlen(L, tests); i++) {
        lua_rawgeti(L, tests, i + 1);
        if (lua_getfield(L, -1, "limit") == LUA_TSTRING) lua_gettable(L, params);
        limits.values[i] = lua_tonumber(L, -1);
        lua_pop(L, 2);
    }
    return limits;
}
