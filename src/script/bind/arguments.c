#include "script/bind/arguments.h"

#include "base/vec.h"
#include "script/sandbox/frozen.h"

#include <stdio.h>
#include <string.h>

#define A_VECTOR "a vector such as { 1, 2, 3 }"

static Description LP_PRINTF(1, 2) words(const char *format, ...) {
    Description description;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(description.text, sizeof description.text, format, arguments);
    va_end(arguments);
    return description;
}

static Description describe_string(const char *text) {
    int shown = 0;
    while (text[shown] && shown < 40) shown++;
    while (shown > 0 && ((unsigned char)text[shown] & 0xc0) == 0x80) shown--;
    return words("the string \"%.*s%s\"", shown, text, text[shown] ? "..." : "");
}

Description lp_describe(lua_State *L, int index) {
    const char *class = lp_class_name(L, index);
    if (class) return words("a %s", class);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return words("nil");
    case LUA_TBOOLEAN: return words("the boolean %s", lua_toboolean(L, index) ? "true" : "false");
    case LUA_TSTRING: return describe_string(lua_tostring(L, index));
    case LUA_TNUMBER: {
        double number = lua_tonumber(L, index);
        return words("%s%s", isfinite(number) ? "the number " : "", lp_number(number).text);
    }
    default: return words("a %s", luaL_typename(L, index));
    }
}

void lp_expected(lua_State *L, int index, const char *name, const char *expected) {
    lp_raise(L, "expected %s for '%s', got %s", expected, name, lp_describe(L, index).text);
}

/* ---- Scalars ---- */

static bool is_finite(lua_State *L, int index, double *number) {
    if (lua_type(L, index) != LUA_TNUMBER) return false;
    *number = lua_tonumber(L, index);
    return isfinite(*number);
}

double lp_to_number(lua_State *L, int index, const char *name) {
    double number;
    if (is_finite(L, index, &number)) return number;
    lp_expected(L, index, name, lua_type(L, index) == LUA_TNUMBER ? "a finite number" : "a number");
}

double lp_to_size(lua_State *L, int index, const char *name) {
    double number = lp_to_number(L, index, name);
    if (number < 0) lp_expected(L, index, name, "a number of 0 or more");
    return number;
}

lua_Integer lp_to_integer(lua_State *L, int index, const char *name) {
    int whole = 0;
    lua_Integer integer = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (!whole) lp_expected(L, index, name, "a whole number");
    return integer;
}

bool lp_to_boolean(lua_State *L, int index, const char *name) {
    if (!lua_isboolean(L, index)) lp_expected(L, index, name, "a boolean");
    return lua_toboolean(L, index);
}

const char *lp_to_bytes(lua_State *L, int index, const char *name, const char *expected,
                        size_t *size) {
    if (lua_type(L, index) != LUA_TSTRING) lp_expected(L, index, name, expected);
    return lua_tolstring(L, index, size);
}

const char *lp_to_text(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TSTRING) lp_expected(L, index, name, "a string");
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) lp_raise(L, "'%s' holds a zero byte, which a name cannot", name);
    return text;
}

/* ---- Vectors and lists ---- */

/* `item` counts from 1 in a list of vectors, and is 0 for a vector by itself. */
static Description item_name(const char *name, size_t item) {
    return item > 0 ? words("%s[%zu]", name, item) : words("%s", name);
}

static _Noreturn void unexpected_key(lua_State *L, int index, Description vector) {
    Description key = lua_type(L, index) == LUA_TSTRING
                          ? words("'%.60s'", lua_tostring(L, index))
                          : words("(%.70s)", lp_describe(L, index).text);
    lp_raise(L,
             "unexpected key %s in the vector '%s'; give it only its 3 numbers, and put any "
             "options in a table of their own",
             key.text, vector.text);
}

/* Catches go_to { 1, 0, 3, stop = false }. A list with a metatable is an object of the user's,
 * unless it is one of our read-only views. */
static void refuse_other_keys(lua_State *L, int index, const char *name, size_t item) {
    int top = lua_gettop(L);
    if (lua_getmetatable(L, index)) index = lp_push_contents(L, index) ? lua_gettop(L) : 0;
    for (lua_pushnil(L); index && lua_next(L, index); lua_pop(L, 1)) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (key < 1 || key > 3) unexpected_key(L, -2, item_name(name, item));
    }
    lua_settop(L, top);
}

static lope_vec vec_from_table(lua_State *L, int index, const char *name, size_t item) {
    static const char *const axes[] = {"x", "y", "z"};
    size_t length = lp_raw_length(L, index);
    if (length != 0 && length != 3) {
        lp_raise(L, "expected a vector of 3 numbers for '%s', got a list of %zu",
                 item_name(name, item).text, length);
    }
    if (length > 0) refuse_other_keys(L, index, name, item);
    double parts[3];
    for (int i = 0; i < 3; i++) {
        (void)(length > 0 ? lua_geti(L, index, i + 1) : lua_getfield(L, index, axes[i]));
        if (!is_finite(L, -1, &parts[i])) {
            lp_raise(L, "expected a finite number for %s of the vector '%s', got %s", axes[i],
                     item_name(name, item).text, lp_describe(L, -1).text);
        }
        lua_pop(L, 1);
    }
    return (lope_vec){parts[0], parts[1], parts[2]};
}

static lope_vec to_vec(lua_State *L, int index, const char *name, size_t item) {
    const lope_vec *v = lp_test(L, index, TYPE_VEC);
    if (v) return *v;
    if (!lua_istable(L, index)) lp_expected(L, index, item_name(name, item).text, A_VECTOR);
    return vec_from_table(L, lua_absindex(L, index), name, item);
}

lope_vec lp_to_vec(lua_State *L, int index, const char *name) {
    return to_vec(L, index, name, 0);
}

lope_vec lp_to_direction(lua_State *L, int index, const char *name) {
    lope_vec v = lp_to_vec(L, index, name), unit;
    lope_error error;
    lp_finish(L, lp_check_direction(v, name, &unit, &error), &error);
    return v;
}

const lope_vec *lp_maybe_vec(lua_State *L, int index, const char *name, lope_vec *room) {
    if (lua_isnoneornil(L, index)) return NULL;
    *room = lp_to_vec(L, index, name);
    return room;
}

const lope_vec *lp_maybe_direction(lua_State *L, int index, const char *name, lope_vec *room) {
    if (lua_isnoneornil(L, index)) return NULL;
    *room = lp_to_direction(L, index, name);
    return room;
}

size_t lp_to_list(lua_State *L, int index, const char *name, const char *expected) {
    if (!lua_istable(L, index)) lp_expected(L, index, name, expected);
    lp_push_contents(L, index);
    size_t length = lua_rawlen(L, -1), keys = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) keys++;
    if (keys != length) {
        lp_raise(L, "expected %s for '%s', got a table with gaps or named keys", expected, name);
    }
    lua_pop(L, 1);
    return length;
}

void *lp_push_array(lua_State *L, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) lp_raise_no_memory(L);
    return lua_newuserdatauv(L, count * item_size, 0);
}

const lope_point *lp_to_points(lua_State *L, int index, const char *name, size_t *count) {
    index = lua_absindex(L, index);
    *count = lp_to_list(L, index, name, "a list of points");
    lope_point *points = lp_push_array(L, *count, sizeof *points);
    for (size_t i = 0; i < *count; i++) {
        lua_geti(L, index, (lua_Integer)i + 1);
        points[i] = to_vec(L, -1, name, i + 1);
        lua_pop(L, 1);
    }
    return points;
}

/* ---- Options ---- */

static _Noreturn void unknown_key(lua_State *L, int index, const char *const *keys) {
    bool named = lua_type(L, index) == LUA_TSTRING;
    Description key = lp_describe(L, index);
    Speller speller = {.word = named ? lua_tostring(L, index) : ""};
    luaL_Buffer known;
    luaL_buffinit(L, &known);
    for (size_t i = 0; keys[i]; i++) {
        lp_spell_offer(&speller, keys[i]);
        luaL_addstring(&known, i > 0 ? ", " : "");
        luaL_addstring(&known, keys[i]);
    }
    luaL_pushresult(&known);
    const char *list = lua_tostring(L, -1);
    if (!named) lp_raise(L, "expected named keys (%s), got %s as a key", list, key.text);
    Hint hint = lp_spell_hint(&speller);
    if (hint.text[0]) lp_raise(L, "unknown key '%s'%s", speller.word, hint.text);
    lp_raise(L, "unknown key '%s'; expected one of %s", speller.word, list);
}

static bool is_known(lua_State *L, int index, const char *const *keys) {
    if (lua_type(L, index) != LUA_TSTRING) return false;
    const char *key = lua_tostring(L, index);
    while (*keys && strcmp(*keys, key) != 0) keys++;
    return *keys != NULL;
}

bool lp_check_options(lua_State *L, int index, const char *const *keys) {
    if (lua_gettop(L) < index) lua_settop(L, index); /* or a later push would fill that slot */
    if (lua_isnil(L, index)) return false;
    if (!lua_istable(L, index)) lp_expected(L, index, "options", "a table");
    lp_push_contents(L, index);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (!is_known(L, -2, keys)) unknown_key(L, -2, keys);
    }
    lua_pop(L, 1);
    return true;
}

int lp_option(lua_State *L, int options, const char *key) {
    if (lua_isnil(L, options)) return 0;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (lua_getfield(L, options, key) != LUA_TNIL) return lua_gettop(L);
    lua_pop(L, 1);
    return 0;
}

int lp_required(lua_State *L, int options, const char *key, const char *expected) {
    int index = lp_option(L, options, key);
    if (!index) lp_raise(L, "expected %s for '%s', got nil", expected, key);
    return index;
}

lope_vec lp_required_vec(lua_State *L, int options, const char *key) {
    return lp_to_vec(L, lp_required(L, options, key, "a vector"), key);
}

double lp_option_number(lua_State *L, int options, const char *key, double otherwise) {
    int index = lp_option(L, options, key);
    return index ? lp_to_number(L, index, key) : otherwise;
}

double lp_option_size(lua_State *L, int options, const char *key, double otherwise) {
    int index = lp_option(L, options, key);
    return index ? lp_to_size(L, index, key) : otherwise;
}

bool lp_option_boolean(lua_State *L, int options, const char *key, bool otherwise) {
    int index = lp_option(L, options, key);
    return index ? lp_to_boolean(L, index, key) : otherwise;
}

uint32_t lp_option_mask(lua_State *L, int options, const char *key, uint32_t otherwise) {
    int index = lp_option(L, options, key);
    lua_Integer mask = index ? lp_to_integer(L, index, key) : otherwise;
    if (mask < 0 || mask > UINT32_MAX)
        lp_expected(L, index, key, "a sum of 1, 2, 4 and so on, from 0 to 0xffffffff");
    return (uint32_t)mask;
}

const char *lp_option_text(lua_State *L, int options, const char *key) {
    int index = lp_option(L, options, key);
    return index ? lp_to_text(L, index, key) : NULL;
}

lope_vec lp_option_vec(lua_State *L, int options, const char *key, lope_vec otherwise) {
    int index = lp_option(L, options, key);
    return index ? lp_to_vec(L, index, key) : otherwise;
}

lope_vec lp_option_direction(lua_State *L, int options, const char *key, lope_vec otherwise) {
    int index = lp_option(L, options, key);
    return index ? lp_to_direction(L, index, key) : otherwise;
}

/* ---- Results ---- */

static void check_result(lua_State *L, bool finite) {
    if (!finite) lp_raise(L, "the result is too large to be a finite number");
}

int lp_push_vec(lua_State *L, lope_vec v) {
    check_result(L, isfinite(v.x) && isfinite(v.y) && isfinite(v.z));
    *(lope_vec *)lp_new(L, TYPE_VEC, sizeof v, 0) = v;
    return 1;
}

int lp_push_quat(lua_State *L, lope_quat q) {
    lua_pushnumber(L, q.x);
    lua_pushnumber(L, q.y);
    lua_pushnumber(L, q.z);
    lua_pushnumber(L, q.w);
    return 4;
}

int lp_push_finite(lua_State *L, double number) {
    check_result(L, isfinite(number));
    return lp_push_number(L, number);
}
