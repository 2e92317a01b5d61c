/* The rehearsal of a pattern search must take the way that Lua does, or its count means nothing. */
#include "checks.h"

#include "../../src/script/sandbox/pattern.h"

#include <lauxlib.h>
#include <lualib.h>

static void fill(char *text, const char *const *parts, int kinds, int count, uint64_t *seed) {
    *text = '\0';
    while (count-- > 0) {
        const char *part = parts[random_below(seed, kinds)];
        memcpy(text, part, strlen(part) + 1);
        text += strlen(part);
    }
}

static bool call_lua(lua_State *lua, const char *name, const char *text, const char *pattern) {
    lua_settop(lua, 1);
    lua_getfield(lua, 1, name);
    lua_pushstring(lua, text);
    lua_pushstring(lua, pattern);
    name[0] == 'g' ? (void)lua_pushliteral(lua, "") : lua_pushnil(lua);
    return lua_pcall(lua, 3, 2, 0) == LUA_OK;
}

static void it_finds_what_lua_finds(void **state) {
    static const char *const letters[] = {"a", "a", "b", "1", " ", "(", ")", "]", "-", "^"};
    static const char *const parts[] = {
        "a",    "b",    ".",     "*",    "+",     "-",      "?",     "(", ")", "()",
        "(.)",  "%a",   "%D",    "%s",   "%(",    "%1",     "%b()",  "^", "$", "[ab]",
        "[^a]", "[]a]", "[a-b]", "[a-]", "[%d(]", "%f[%w]", "[^%]]", "[", "%", "(a*)"};
    (void)state;
    lua_State *lua = luaL_newstate();
    luaopen_string(lua);
    uint64_t seed = 1;
    int found = 0;
    for (int i = 0; i < 200000; i++) {
        char text[16], pattern[64];
        fill(text, letters, 10, random_below(&seed, 12), &seed);
        fill(pattern, parts, 30, random_below(&seed, 6), &seed);
        PatternSearch search = {text,
                                text + strlen(text),
                                pattern,
                                pattern + strlen(pattern),
                                .may_anchor = true,
                                .most_matches = INFINITY,
                                .most_steps = INFINITY};
        PatternCost all = lp_pattern_cost(&search);
        if (!call_lua(lua, "gsub", text, pattern)) continue;
        if (all.matches != lua_tonumber(lua, -1)) fail_msg("'%s' in '%s'", pattern, text);
        search.most_matches = 1;
        if (!strpbrk(pattern, "^$*+?.([%-") || !call_lua(lua, "find", text, pattern)) continue;
        assert_int_equal(lp_pattern_cost(&search).end, lua_tointeger(lua, -1));
        found += !lua_isnil(lua, -1);
    }
    assert_true(found > 10000);
    lua_close(lua);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_what_lua_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
