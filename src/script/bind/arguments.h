/* Reading arguments and tables of options, and pushing plain results. A wrong value raises an
 * error that calls it `name`. Nothing is coerced, and NaN and infinity are refused.
 *
 * Reading a table may run its metamethods, and so any code. Read every argument first, and only
 * then ask whether the world and the mover are still there. */
#ifndef LOPE_SCRIPT_BIND_ARGUMENTS_H
#define LOPE_SCRIPT_BIND_ARGUMENTS_H

#include "script/bind/binding.h"

/* A value in words: `the string "6"`, `a table`, `nil`. */
typedef struct Description {
    char text[80];
} Description;
Description lp_describe(lua_State *L, int index);

_Noreturn void lp_expected(lua_State *L, int index, const char *name, const char *expected);

double lp_to_number(lua_State *L, int index, const char *name);
double lp_to_size(lua_State *L, int index, const char *name); /* 0 or more */
lua_Integer lp_to_integer(lua_State *L, int index, const char *name);
bool lp_to_boolean(lua_State *L, int index, const char *name);
const char *lp_to_text(lua_State *L, int index, const char *name);

/* A string that may hold any bytes. */
const char *lp_to_bytes(lua_State *L, int index, const char *name, const char *expected,
                        size_t *size);

/* Accepts a vec, { 1, 2, 3 } with no other keys, or any table with x, y and z. A direction must not
 * be zero. */
lope_vec lp_to_vec(lua_State *L, int index, const char *name);
lope_vec lp_to_direction(lua_State *L, int index, const char *name);

/* These read an optional vector into `room` and return it, or return NULL for nil. */
const lope_vec *lp_maybe_vec(lua_State *L, int index, const char *name, lope_vec *room);
const lope_vec *lp_maybe_direction(lua_State *L, int index, const char *name, lope_vec *room);

/* The length of a table that has no keys but 1 to n. */
size_t lp_to_list(lua_State *L, int index, const char *name, const char *expected);

/* Pushes a block that the collector frees, so that an error cannot leak it. */
void *lp_push_array(lua_State *L, size_t count, size_t item_size);

/* Reads a list of vectors into a block from lp_push_array. */
const lope_point *lp_to_points(lua_State *L, int index, const char *name, size_t *count);

/* Whether there is a table of options at `index`; nil is allowed. Its keys must be among `keys`,
 * which ends with NULL. */
bool lp_check_options(lua_State *L, int index, const char *const *keys);

/* Pushes an option and returns its index, or returns 0 if it was left out. */
int lp_option(lua_State *L, int options, const char *key);
int lp_required(lua_State *L, int options, const char *key, const char *expected);
lope_vec lp_required_vec(lua_State *L, int options, const char *key);

double lp_option_number(lua_State *L, int options, const char *key, double otherwise);
double lp_option_size(lua_State *L, int options, const char *key, double otherwise);
uint32_t lp_option_mask(lua_State *L, int options, const char *key, uint32_t otherwise);
bool lp_option_boolean(lua_State *L, int options, const char *key, bool otherwise);
const char *lp_option_text(lua_State *L, int options, const char *key); /* or NULL */
lope_vec lp_option_vec(lua_State *L, int options, const char *key, lope_vec otherwise);
lope_vec lp_option_direction(lua_State *L, int options, const char *key, lope_vec otherwise);

/* Each returns how many values it pushed. A NULL text is nil. */
int lp_push_vec(lua_State *L, lope_vec v);
int lp_push_quat(lua_State *L, lope_quat q);
int lp_push_finite(lua_State *L, double number);

static inline int lp_push_number(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

static inline int lp_push_boolean(lua_State *L, bool flag) {
    lua_pushboolean(L, flag);
    return 1;
}

static inline int lp_push_text(lua_State *L, const char *text) {
    lua_pushstring(L, text);
    return 1;
}

/* Each sets a field of the table on top of the stack. A NULL text is left out. */
static inline void lp_put_text(lua_State *L, const char *key, const char *text) {
    if (!text) return;
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

static inline void lp_put_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static inline void lp_put_vec(lua_State *L, const char *key, lope_vec v) {
    lp_push_vec(L, v);
    lua_setfield(L, -2, key);
}

#endif
