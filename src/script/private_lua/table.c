/* The only file that is linked to Lope's own Lua. meson.build joins the two in one object, and
 * makes Lua's names local to it. */
#include "script/linkage/lua_copy.h"

#define ADDRESS(name) name,
const LuaCopy lp_private_lua = {LP_LUA_FUNCTIONS(ADDRESS)};
