/* A mover's role and its packets. */
#include "script/bind/arguments.h"
#include "script/bind/objects.h"
#include "script/sandbox/call_costs.h"

#include <string.h>

/* Both are in the order of the core's numbers. */
static const char *const roles[] = {"authority", "predicted", "remote", NULL};
static const char *const kinds[] = {"input", "state", "pose", NULL};

/* REPLAY_COST is in instructions, for each tick that is replayed. USUAL_PACKET is in bytes. */
enum { REPLAY_COST = 600, USUAL_PACKET = 2048 };

static int to_choice(lua_State *L, int index, const char *name, const char *const *choices) {
    const char *given = lp_to_text(L, index, name);
    Speller speller = {.word = given};
    for (int i = 0; choices[i]; i++) {
        if (strcmp(given, choices[i]) == 0) return i;
        lp_spell_offer(&speller, choices[i]);
    }
    lp_raise(L, "unknown %s '%s' (there are %s, %s and %s)%s", name, given, choices[0], choices[1],
             choices[2], lp_spell_hint(&speller).text);
}

static const LuaMover *self_between_steps(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    lp_check_between_steps(L, mover->world);
    return mover;
}

/* Leaves the names on the stack. */
static void read_inputs(lua_State *L, int options, lope_role_def *def, const char **names) {
    int list = lp_option(L, options, "inputs");
    def->inputs = names;
    def->input_count = list ? lp_to_list(L, list, "inputs", "a list of names") : 0;
    luaL_checkstack(L, LOPE_MAX_INPUTS + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < def->input_count && i < LOPE_MAX_INPUTS; i++) {
        lua_geti(L, list, (lua_Integer)i + 1);
        names[i] = lp_to_text(L, lua_gettop(L), "inputs");
    }
}

int lp_set_role(lua_State *L) {
    static const char *const keys[] = {"client",    "inputs", "input_limit",   "patience",
                                       "smoothing", "delay",  "extrapolation", NULL};
    lp_mover_self(L);
    lope_role role = (lope_role)to_choice(L, 2, "role", roles);
    lope_role_def def = lope_role_defaults();
    const char *names[LOPE_MAX_INPUTS];
    lua_settop(L, 3);
    lp_check_options(L, 3, keys);
    def.client = lp_option_boolean(L, 3, "client", def.client);
    def.input_limit = lp_option_number(L, 3, "input_limit", def.input_limit);
    def.patience = lp_option_number(L, 3, "patience", def.patience);
    def.smoothing = lp_option_number(L, 3, "smoothing", def.smoothing);
    def.delay = lp_option_number(L, 3, "delay", def.delay);
    def.extrapolation = lp_option_number(L, 3, "extrapolation", def.extrapolation);
    read_inputs(L, 3, &def, names);
    const LuaMover *mover = self_between_steps(L);
    lope_error error;
    return lp_finish(L, lope_mover_set_role(mover->world->core, mover->handle, role, &def, &error),
                     &error);
}

int lp_get_role(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    return lp_push_text(L, roles[lope_mover_role(mover->world->core, mover->handle)]);
}

int lp_write_packet(lua_State *L) {
    lp_mover_self(L);
    lope_packet kind = (lope_packet)to_choice(L, 2, "packet", kinds);
    char usual[USUAL_PACKET], *bytes = usual;
    for (size_t room = sizeof usual;;) {
        const LuaMover *mover = self_between_steps(L);
        lope_error error;
        size_t size =
            lope_mover_write_packet(mover->world->core, mover->handle, kind, bytes, room, &error);
        lp_finish(L, size > 0, &error);
        lp_charge_for_archive(L, size);
        if (size <= room) return lua_pushlstring(L, bytes, size), 1;
        bytes = lp_push_array(L, room = size, 1);
    }
}

/* A bad packet is not the script's fault, so it gives false and a reason, and raises no error. */
int lp_read_packet(lua_State *L) {
    const LuaMover *mover = self_between_steps(L);
    size_t size;
    const char *bytes = lp_to_bytes(L, 2, "bytes", "the string that write_packet gave", &size);
    lope_world *core = mover->world->core;
    uint64_t replayed = lope_mover_network(core, mover->handle)->replayed_ticks;
    lope_error error;
    bool taken = lope_mover_read_packet(core, mover->handle, bytes, size, &error);
    if (!taken && error.code != LOPE_ERROR_FILE) lp_raise_error(L, &error);
    uint64_t now = lope_mover_network(mover->world->core, mover->handle)->replayed_ticks;
    lp_charge_for_archive(L, size + (now > replayed ? (size_t)(now - replayed) * REPLAY_COST : 0));
    lua_pushboolean(L, taken);
    return taken ? 1 : 1 + lp_push_text(L, error.message);
}

#define COUNT(name) lua_pushinteger(L, (lua_Integer)facts.name), lua_setfield(L, -2, #name)
#define MEASURE(name) lua_pushnumber(L, facts.name), lua_setfield(L, -2, #name)

int lp_get_network(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    lope_network_facts facts = *lope_mover_network(mover->world->core, mover->handle);
    lua_createtable(L, 0, 9);
    COUNT(corrections);
    COUNT(replayed_ticks);
    COUNT(guessed_ticks);
    COUNT(dropped_inputs);
    COUNT(waiting_inputs);
    MEASURE(behind);
    MEASURE(error);
    MEASURE(extrapolated);
    lua_pushboolean(L, facts.agreed);
    lua_setfield(L, -2, "agreed");
    return 1;
}
