/* Stand-ins for the parts of Lua's library that give other results in another run, or on another
 * machine. */
#ifndef LOPE_SCRIPT_STEADY_H
#define LOPE_SCRIPT_STEADY_H

#include "script/binding.h"

/* ---- steady_keys.c: keys in order, also those of frozen tables ---- */

int lp_steady_next(lua_State *L);
int lp_steady_pairs(lua_State *L);

/* Like memcmp, for two strings on the stack. Lua's own `<` asks the locale. */
int lp_compare_texts(lua_State *L, int first, int second);

/* ---- steady_sort.c ---- */

int lp_steady_sort(lua_State *L);

/* ---- steady_math.c ---- */

/* steady_math(math, world): puts the stand-ins into a copy of `math`. The world may be nil. */
int lp_steady_math(lua_State *L);

#endif
