/* Wrappers for the functions of Lua's library that would let a script out of its sandbox. */
#ifndef LOPE_SCRIPT_SANDBOX_GUARDS_H
#define LOPE_SCRIPT_SANDBOX_GUARDS_H

#include "script/bind/binding.h"

/* guard(name, value): what a script gets for a member of Lua's library, such as "string.rep". */
int lp_guard(lua_State *L);

/* guard_strings(methods): in Lope's own interpreter, makes these the methods of every string. */
int lp_guard_strings(lua_State *L);

#endif
