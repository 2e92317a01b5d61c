/* The calls of lope/script.h for a host's own interpreter. */
#include "script/host/call.h"

static bool check_lua(const lope_script *script, lua_State *L, lope_error *error) {
    if (!lp_check_script(script, error) || !lp_check_given(L, "lua", error)) return false;
    if (!lp_same_interpreter(L, script->lua))
        return lp_refuse(error, "this interpreter is not the script's");
    return lua_checkstack(L, 2) || lp_no_memory(error);
}

bool lope_script_push_world(lope_script *script, lua_State *lua, lope_error *error) {
    return check_lua(script, lua, error) && (lp_push_world(lua, script->world), true);
}

typedef struct MoverTransfer {
    HostCall call;
    lope_mover mover;
} MoverTransfer;

/* The value passes through the anchor thread, since the host's thread may be the one that the job
 * runs on. */
static int anchor_mover(lua_State *L, void *data) {
    const MoverTransfer *crossing = data;
    lp_push_mover(L, crossing->call.world, crossing->mover);
    lua_xmove(L, crossing->call.world->anchor, 1);
    return 0;
}

bool lope_script_push_mover(lope_script *script, lua_State *lua, lope_mover mover,
                            lope_error *error) {
    MoverTransfer crossing = {{error, LOPE_ERROR_SCRIPT, NULL, NULL}, mover};
    if (!check_lua(script, lua, error) || !lp_check_script_mover(script, mover, error))
        return false;
    if (!lp_script_run(script, anchor_mover, &crossing.call)) return false;
    lua_xmove(crossing.call.world->anchor, lua, 1);
    return true;
}

lope_mover lope_script_to_mover(const lope_script *script, lua_State *lua, int index) {
    const LuaMover *mover = check_lua(script, lua, NULL) ? lua_touserdata(lua, index) : NULL;
    if (!mover || !lua_getmetatable(lua, index)) return (lope_mover){0};
    bool is_mover = lua_topointer(lua, -1) == script->world->module->metatables[TYPE_MOVER];
    lua_pop(lua, 1);
    return is_mover && mover->world == script->world ? mover->handle : (lope_mover){0};
}
