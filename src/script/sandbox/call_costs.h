/* The instructions that a script is charged for each slow call into C. */
#ifndef LOPE_SCRIPT_SANDBOX_CALL_COSTS_H
#define LOPE_SCRIPT_SANDBOX_CALL_COSTS_H

#include "script/bind/binding.h"

#include <lope/navigation.h>

/* Like lp_push_function, but the pushed function charges its cost first. Returns false and pushes
 * nothing if `name`, such as "string.rep" or "world:step", has no cost, or if the interpreter has
 * no budget. */
bool lp_push_charged(lua_State *L, lua_CFunction function, const char *name);

/* Work on surfaces is charged afterwards. These do not raise: the next charged call does. */
void lp_charge_for_nav_build(lua_State *L, uint64_t nodes);
void lp_charge_for_archive(lua_State *L, size_t bytes);

/* Either may be NULL, for no surface and for no route. */
void lp_charge_for_route(lua_State *L, const lope_surface_facts *surface, const lope_path *path);

#endif
