#include "script/behaviour/behave.h"
#include "script/bind/arguments.h"

/* Pushes the `modes` of the run on top, if it has any. */
static bool push_modes(lua_State *L) {
    if (!((const BehaviourRun *)lua_touserdata(L, -1))->program->has_modes) return false;
    lua_getiuservalue(L, -1, RUN_BEHAVIOUR);
    lua_getfield(L, -1, "modes");
    lua_remove(L, -2);
    return true;
}

static bool defines(lua_State *L, const char *mode) {
    if (!push_modes(L)) return false;
    bool found = lua_getfield(L, -1, mode) != LUA_TNIL;
    lua_pop(L, 2);
    return found;
}

/* Replaces the list of runs on top by the run that defines the mode. If no run does, it pops the
 * list. */
static bool pick_owner(lua_State *L, const char *mode) {
    for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        if (defines(L, mode)) return lua_remove(L, -2), true;
        lua_pop(L, 1);
    }
    lua_pop(L, 2);
    return false;
}

bool lp_push_mode_owner(lua_State *L, int mover, const char *mode) {
    if (!((const LuaMover *)lua_touserdata(L, mover))->first_run) return false;
    lua_getiuservalue(L, mover, MOVER_RUNS);
    return pick_owner(L, mode);
}

void lp_offer_modes(lua_State *L, int mover, Speller *speller) {
    if (lua_getiuservalue(L, mover, MOVER_RUNS) == LUA_TNIL) return;
    int runs = lua_gettop(L);
    for (int i = 1; lua_rawgeti(L, runs, i) != LUA_TNIL; lua_settop(L, runs), i++) {
        if (!push_modes(L)) continue;
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            lp_spell_offer(speller, lua_tostring(L, -2));
        }
    }
}

bool lp_would_lose_mode(lua_State *L, int mover, int runs) {
    const LuaMover *owner = lua_touserdata(L, mover);
    if (!lp_in_custom_mode(owner)) return false;
    const char *mode = lope_mover_mode(owner->world->core, owner->handle);
    int top = lua_gettop(L);
    bool has = lp_push_mode_owner(L, mover, mode);
    lua_pushvalue(L, runs);
    bool keeps = pick_owner(L, mode);
    lua_settop(L, top);
    return has && !keeps;
}

void lp_abandon_mode(const LuaMover *mover) {
    if (lp_in_custom_mode(mover))
        lope_mover_set_mode(mover->world->core, mover->handle, "walk", NULL);
}

static int take_results(lua_State *L, void *data) {
    const LuaMover *mover = data;
    lope_vec velocity = lp_to_vec(L, 1, "velocity");
    lope_vec room;
    const lope_vec *facing = lp_maybe_direction(L, 2, "facing", &room);
    if (!lp_in_custom_mode(mover)) return 0; /* the mode's function has changed the mode */
    lope_error error;
    bool ok = lope_mover_drive(mover->world->core, mover->handle, velocity, facing, &error);
    return lp_finish(L, ok, &error);
}

void lp_drive(lua_State *L, const LuaMover *mover, const char *mode) {
    if (lp_try(L, take_results, (void *)mover, 2)) return;
    /* The function has returned, so no traceback can show where it is. */
    const char *fault = luaL_tolstring(L, -1, NULL);
    lua_Debug function;
    lua_pushvalue(L, -3);
    lua_getinfo(L, ">S", &function);
    lp_raise(L, "%s:%d: in what the mode '%s' returned: %s", lp_file_of(&function),
             function.linedefined, mode, fault);
}
