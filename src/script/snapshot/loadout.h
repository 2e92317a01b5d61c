/* What a snapshot says of a mover's tuning. lua/runtime/loadouts.lua makes one for each version of
 * a tuning, so that a save only copies it, and a restore that finds it unchanged calls no Lua. */
#ifndef LOPE_SCRIPT_SNAPSHOT_LOADOUT_H
#define LOPE_SCRIPT_SNAPSHOT_LOADOUT_H

#include "script/bind/binding.h"

/* Bytes that a snapshot holds once, however many movers have them. */
typedef struct SharedString {
    const char *bytes;
    size_t size;
    uint64_t digest;
} SharedString;

typedef struct Loadout {
    SharedString recipe, summary;
    uint64_t version;
    bool has_handles;   /* in its recipe */
    bool has_functions; /* which no snapshot can hold, so the world must keep the tuning */
} Loadout;

/* The user values of a loadout. The last is the runtime's root, if that has functions. */
enum { LOADOUT_RECIPE = 1, LOADOUT_SUMMARY, LOADOUT_ROOT, LOADOUT_VALUES = LOADOUT_ROOT };

/* Of the string at `index`, for as long as that lives. */
SharedString lp_to_shared_string(lua_State *L, int index);

/* The functions that it gives to the runtime. */
extern const luaL_Reg lp_loadout_natives[];

#endif
