/* A process may hold several copies of Lua, and a state may only be given to the copy that made it.
 * Lope knows two: its private one, and the host's. Each is a table of functions. */
#ifndef LOPE_SCRIPT_LINKAGE_LUA_COPY_H
#define LOPE_SCRIPT_LINKAGE_LUA_COPY_H

#include "base/error.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

/* Every release of Lua 5.4 must have each of these. lua_api.h has a line for each too. */
/* clang-format off */
#define LP_LUA_FUNCTIONS(X) \
    X(lua_absindex) X(lua_callk) X(lua_checkstack) X(lua_close) X(lua_compare) X(lua_concat) \
    X(lua_copy) X(lua_createtable) X(lua_error) X(lua_gc) X(lua_getallocf) X(lua_getfield) \
    X(lua_gethookcount) X(lua_gethookmask) X(lua_geti) X(lua_getinfo) X(lua_getiuservalue) \
    X(lua_getlocal) X(lua_getmetatable) X(lua_getstack) X(lua_gettable) X(lua_gettop) \
    X(lua_getupvalue) X(lua_iscfunction) X(lua_isinteger) X(lua_isnumber) X(lua_isstring) \
    X(lua_isuserdata) X(lua_len) X(lua_newstate) X(lua_newthread) X(lua_newuserdatauv) \
    X(lua_next) X(lua_pcallk) X(lua_pushboolean) X(lua_pushcclosure) X(lua_pushfstring) \
    X(lua_pushinteger) X(lua_pushlightuserdata) X(lua_pushlstring) X(lua_pushnil) \
    X(lua_pushnumber) X(lua_pushstring) X(lua_pushvalue) X(lua_pushvfstring) X(lua_rawequal) \
    X(lua_rawget) X(lua_rawgeti) X(lua_rawgetp) X(lua_rawlen) X(lua_rawset) X(lua_rawseti) \
    X(lua_rawsetp) X(lua_rotate) X(lua_setfield) X(lua_sethook) X(lua_seti) X(lua_setiuservalue) \
    X(lua_setmetatable) X(lua_settable) X(lua_settop) X(lua_setupvalue) X(lua_stringtonumber) \
    X(lua_toboolean) X(lua_tocfunction) X(lua_tointegerx) X(lua_tolstring) X(lua_tonumberx) \
    X(lua_topointer) X(lua_tothread) X(lua_touserdata) X(lua_type) X(lua_typename) \
    X(lua_upvalueid) X(lua_version) X(lua_xmove) X(luaL_addlstring) X(luaL_addstring) \
    X(luaL_addvalue) X(luaL_argerror) X(luaL_buffinit) X(luaL_buffinitsize) X(luaL_checkany) \
    X(luaL_checkinteger) X(luaL_checklstring) X(luaL_checknumber) X(luaL_checkoption) \
    X(luaL_checkstack) X(luaL_checktype) X(luaL_checkversion_) X(luaL_error) \
    X(luaL_getmetafield) X(luaL_getsubtable) X(luaL_gsub) X(luaL_len) X(luaL_loadbufferx) \
    X(luaL_optinteger) X(luaL_optlstring) X(luaL_optnumber) X(luaL_prepbuffsize) \
    X(luaL_pushresult) X(luaL_pushresultsize) X(luaL_ref) X(luaL_requiref) X(luaL_setfuncs) \
    X(luaL_tolstring) X(luaL_traceback) X(luaL_unref) X(luaL_where) \
    LP_LUA_LIBRARIES(X)
#define LP_LUA_LIBRARIES(X) \
    X(luaopen_base) X(luaopen_coroutine) X(luaopen_math) X(luaopen_string) X(luaopen_table) \
    X(luaopen_utf8)
/* clang-format on */

typedef struct LuaCopy {
#define MEMBER(name) __typeof__(name) *name;
    LP_LUA_FUNCTIONS(MEMBER)
#undef MEMBER
} LuaCopy;

extern const LuaCopy lp_private_lua;

/* Only lp_find_host_lua may write it. A function that the host lacks is NULL. */
extern LuaCopy lp_host_lua;

/* The allocator of every state that Lope makes, by which such a state is recognized. */
void *lp_budget_allocate(void *user, void *memory, size_t old_size, size_t new_size);

/* The copy that made a Lua 5.4 state. The answer never changes, and the attribute lets a function
 * ask once for all of its calls. */
__attribute__((const)) const LuaCopy *lp_lua_of(lua_State *L);

/* Whether a state of any version is a thread of the same interpreter as a Lua 5.4 state. */
bool lp_same_interpreter(lua_State *any, lua_State *known);

/* The name of a state's version, if that is LuaJIT or Lua 5.1 to 5.3; else NULL. */
const char *lp_older_lua(lua_State *any);

/* The name of a function that a lent state needs and that is NULL in `copy`, if any is. */
const char *lp_lua_lacks(const LuaCopy *copy);

/* Fails unless a host's state, of any version, is Lua 5.4's and lp_host_lua is fit to run it. */
bool lp_check_host_lua(lua_State *any, lope_error *error);

/* For a C function that has refused the state that called it: raises the message there. */
int lp_raise_in_host_lua(lua_State *any, const char *message);

/* Asks the system's loader for what the linker could not put in lp_host_lua. */
void lp_find_host_lua(lua_State *any);

/* A statically linked Lua has only the standard libraries that its program opens. This fills the
 * gaps from the private Lua, if `ident`, the copy's lua_ident or NULL, shows the same release. */
void lp_lend_libraries(LuaCopy *copy, const char *ident);

#endif
