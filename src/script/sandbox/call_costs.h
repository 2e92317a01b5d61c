/* What calls into C cost a script, where one can take much longer than an instruction. */
#ifndef LOPE_SCRIPT_SANDBOX_CALL_COSTS_H
#define LOPE_SCRIPT_SANDBOX_CALL_COSTS_H

#include "script/bind/binding.h"

#include <lope/navigation.h>

/* Pushes the function as lp_push_function would, but charging first. False, with nothing pushed, if
 * it has no price or the interpreter has no budget. Names are as in "string.rep", "world:step". */
bool lp_push_charged(lua_State *L, lua_CFunction function, const char *name);

/* Work on surfaces is charged once it is known. These do not raise: the next priced call does. */
void lp_charge_for_nav_build(lua_State *L, uint64_t nodes);
void lp_charge_for_archive(lua_State *L, size_t bytes);

/* Either may be NULL, for no surface and for no route. */
void lp_charge_for_route(lua_State *L, const lope_surface_facts *surface, const lope_path *path);

#endif
