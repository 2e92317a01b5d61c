/* Copies Lua values into the plain trees of lope/event.h. */
#ifndef LOPE_SCRIPT_HOST_TREES_H
#define LOPE_SCRIPT_HOST_TREES_H

#include "script/bind/world.h"

/* Both push one value, which keeps the copy's pairs and text alive, and charge the budget for a
 * table. For what no lope_value can hold, the first returns false and the second raises. */
bool lp_copy_tree(lua_State *L, int index, World *world, const char *name, lope_value *copy,
                  lope_error *error);
lope_value lp_to_tree(lua_State *L, int index, World *world, const char *name);

/* The value at `index` if it is no table and a lope_value can hold it, else a LOPE_VALUE_TOKEN with
 * no number. It borrows text, and validates nothing. */
lope_value lp_leaf_at(lua_State *L, int index, const World *world);

#endif
