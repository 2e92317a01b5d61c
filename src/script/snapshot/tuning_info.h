/* What a snapshot says of a mover's tuning. lua/runtime/tuning_infos.lua makes one for each version
 * of a tuning, so that a save only copies it, and a restore that finds it unchanged calls no Lua.
 */
#ifndef LOPE_SCRIPT_SNAPSHOT_TUNING_INFO_H
#define LOPE_SCRIPT_SNAPSHOT_TUNING_INFO_H

#include "script/bind/binding.h"

/* Bytes that a snapshot holds once, however many movers have them. */
typedef struct SharedString {
    const char *bytes;
    size_t size;
    uint64_t digest;
} SharedString;

typedef struct TuningInfo {
    SharedString recipe, summary;
    uint64_t version;
    bool has_handles;   /* in its recipe */
    bool has_functions; /* which no snapshot can hold, so the world must keep the tuning */
} TuningInfo;

/* The user values of a TuningInfo. The last is the runtime's template, if that has functions. */
enum {
    TUNING_INFO_RECIPE = 1,
    TUNING_INFO_SUMMARY,
    TUNING_INFO_TEMPLATE,
    TUNING_INFO_VALUES = TUNING_INFO_TEMPLATE
};

/* The SharedString of the Lua string at `index`, which is valid while that string lives. */
SharedString lp_to_shared_string(lua_State *L, int index);

/* The natives that the runtime calls. */
extern const luaL_Reg lp_tuning_info_natives[];

#endif
