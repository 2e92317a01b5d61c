/* What calls into C cost a script, where one can take much longer than an instruction. */
#ifndef LOPE_SCRIPT_PRICES_H
#define LOPE_SCRIPT_PRICES_H

#include "script/binding.h"

/* Pushes the function as lp_push_function would, but charging first. False, with nothing pushed, if
 * it has no price or the interpreter has no budget. Names are as in "string.rep", "world:step". */
bool lp_push_priced(lua_State *L, lua_CFunction function, const char *name);

#endif
