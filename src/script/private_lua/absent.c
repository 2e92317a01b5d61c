/* Takes the place of table.c in the Lua module, which never makes a state. */
#include "script/linkage/lua_copy.h"

const LuaCopy lp_private_lua = {0};
