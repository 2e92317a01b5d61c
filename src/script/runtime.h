/* The runtime is the part of Lope that is written in Lua, in lua/runtime/. It reads, checks and
 * reloads tunings, behaviours and scenes. It has private copies of Lua's libraries, and never runs
 * in a tick in which no file or object changes. */
#ifndef LOPE_SCRIPT_RUNTIME_H
#define LOPE_SCRIPT_RUNTIME_H

#include "script/bind/binding.h"

/* The prefix of the runtime's chunk names, by which error messages skip its frames. */
#define RUNTIME_CHUNK "=lope."

typedef struct World World;

/* A Lua file that is compiled in. Both lists end with a null name. */
typedef struct Embedded {
    const char *name;
    const unsigned char *text;
    size_t size;
} Embedded;
extern const Embedded lp_runtime_files[], lp_stock_behaviours[];

/* Pushes the functions of lua/runtime/init.lua. */
void lp_push_runtime(lua_State *L);

/* These call a function of the runtime, as lua_call does. lp_call_context passes the world's
 * context as the first argument. */
void lp_call_runtime(lua_State *L, const char *function, int arguments, int results);
void lp_call_context(lua_State *L, const World *world, const char *function, int arguments,
                     int results);

/* Pushes the table that lua/runtime/native.lua describes. */
void lp_push_natives(lua_State *L);

#endif
