/* The part of Lope that is written in Lua, in lua/runtime/: it reads and checks tunings,
 * behaviours and scenes, and reloads them. It has libraries of its own, which no script can reach,
 * and it never runs in a steady tick. */
#ifndef LOPE_SCRIPT_RUNTIME_H
#define LOPE_SCRIPT_RUNTIME_H

#include "script/bind/binding.h"

/* Starts the name of each of its chunks, so that messages can skip them. */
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

/* Calls one of them, as lua_call does. lp_call_context puts the world's context first. */
void lp_call_runtime(lua_State *L, const char *function, int arguments, int results);
void lp_call_context(lua_State *L, const World *world, const char *function, int arguments,
                     int results);

/* Pushes the table that lua/runtime/native.lua describes. */
void lp_push_natives(lua_State *L);

#endif
