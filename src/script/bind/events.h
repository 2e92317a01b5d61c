/* Events as Lua tables, and Lua values as the data of messages. */
#ifndef LOPE_SCRIPT_BIND_EVENTS_H
#define LOPE_SCRIPT_BIND_EVENTS_H

#include "script/bind/world.h"

/* Takes a copy: making the table may run finalizers, which may add to the core's list. */
void lp_push_event(lua_State *L, World *world, lope_event event);

/* Converts the value at `index` for the core. If the core then refuses it, call lp_value_refused to
 * release it. */
lope_value lp_to_value(lua_State *L, int index, World *world, const char *name);
void lp_value_refused(lua_State *L, const World *world, const lope_value *value);
void lp_push_value(lua_State *L, World *world, const lope_value *value);

#endif
