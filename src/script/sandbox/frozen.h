/* Read-only tables. A frozen table is an empty one whose metatable reads from the real contents,
 * so a read stays inside the interpreter and a write always reaches __newindex. */
#ifndef LOPE_SCRIPT_SANDBOX_FROZEN_H
#define LOPE_SCRIPT_SANDBOX_FROZEN_H

#include "script/bind/binding.h"

/* Pushes the contents of a frozen table, and any other value itself. True if it was frozen. */
bool lp_push_contents(lua_State *L, int index);

/* lua_rawlen of the contents. */
size_t lp_raw_length(lua_State *L, int index);

/* freeze(contents, what): `what` completes "... are read-only". */
int lp_freeze(lua_State *L);

/* Lua's rawset, for an environment that holds frozen tables. */
int lp_frozen_rawset(lua_State *L);

#endif
