/* Converts and validates the values that pass between a host and its scripts. Neither side is
 * trusted. */
#ifndef LOPE_SCRIPT_HOST_CONVERT_H
#define LOPE_SCRIPT_HOST_CONVERT_H

#include "script/bind/world.h"

/* Raises for a value that lope_value cannot hold. Its text lasts as long as the Lua value. */
lope_value lp_to_host_value(lua_State *L, int index, World *world, const char *name);

/* Whether a host's value is valid to pass to a script. */
bool lp_check_host_value(const lope_value *value, const char *name, lope_error *error);

#endif
