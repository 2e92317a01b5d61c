/* Events as Lua tables, and Lua values as the data of messages. */
#ifndef LOPE_SCRIPT_BIND_EVENTS_H
#define LOPE_SCRIPT_BIND_EVENTS_H

#include "script/bind/world.h"

/* Takes a copy: making the table may run finalizers, which may add to the core's list. */
void lp_push_event(lua_State *L, World *world, lope_event event);

/* mover:send and mover:emit. */
int lp_send_message(lua_State *L);
int lp_emit_message(lua_State *L);

/* Takes a valid value. */
void lp_push_value(lua_State *L, World *world, const lope_value *value);

#endif
