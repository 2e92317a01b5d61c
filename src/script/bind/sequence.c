/* mover:sequence, which turns a list of tables into the core's steps. */
#include "base/memory.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"
#include "script/host/trees.h"
#include "script/sandbox/frozen.h"

#include <string.h>

/* In instructions; call_costs.c has the price of the call and of each step. */
enum { COST_OF_A_POINT = 10 };

/* The keys of each kind of step. The first says what kind a table is. */
static const char *const kinds[][8] = {
    [LOPE_STEP_GO_TO] = {"go_to", "facing", "within", "stop", "direct", "partial", "gait"},
    [LOPE_STEP_FOLLOW] = {"follow", "loop", "smooth", "stop", "within", "gait"},
    [LOPE_STEP_FACE] = {"face", "gait"},
    [LOPE_STEP_WAIT] = {"wait"},
    [LOPE_STEP_EMIT] = {"emit", "data"},
    [LOPE_STEP_SEND] = {"send", "to", "data"},
    [LOPE_STEP_JUMP] = {"jump", "height", "in_air"},
    [LOPE_STEP_KEEP_WITH] = {"keep_with", "offset", "trail", "gait", "seconds"},
};

/* Every key is tried, since the misspelt one may be any of them. */
static _Noreturn void no_kind(lua_State *L, int table) {
    Speller best = {0};
    lp_push_contents(L, table);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) continue;
        Speller speller = {.word = lua_tostring(L, -2)};
        for (size_t kind = 0; kind < LP_COUNT(kinds); kind++)
            lp_spell_offer(&speller, kinds[kind][0]);
        if (!best.word || speller.distance < best.distance ||
            (speller.distance == best.distance && strcmp(speller.word, best.word) < 0))
            best = speller;
    }
    if (best.word && lp_spell_hint(&best).text[0])
        lp_raise(L, "unknown step '%s'%s", best.word, lp_spell_hint(&best).text);
    lp_raise(L,
             "expected one of the keys go_to, follow, face, keep_with, wait, emit, send and jump");
}

static lope_step_kind kind_of(lua_State *L, int table) {
    const char *const(*found)[8] = NULL;
    for (size_t kind = 0; kind < LP_COUNT(kinds); kind++) {
        if (!lp_option(L, table, kinds[kind][0])) continue;
        if (found)
            lp_raise(L, "it has both '%s' and '%s'; make them two steps", (*found)[0],
                     kinds[kind][0]);
        found = &kinds[kind];
    }
    if (!found) no_kind(L, table);
    return (lope_step_kind)(found - kinds);
}

static void read_recipient(lua_State *L, int table, World *world, lope_step *step) {
    int to = lp_option(L, table, "to");
    const LuaMover *other = to ? lp_test_neighbour(L, to, world, "to") : NULL;
    if (to && !other) lp_expected(L, to, "to", "a mover");
    if (other) step->mover = other->handle;
}

/* What the step points to stays on the stack. A removed mover is left for the core, which refuses
 * it only in a new sequence. */
static lope_step read_step(lua_State *L, int table, World *world, lope_order_def *options) {
    if (!lua_istable(L, table))
        lp_raise(L, "expected a table such as { wait = 1 }, got %s", lp_describe(L, table).text);
    lope_step step = {.size = sizeof step, .kind = kind_of(L, table), .options = options};
    int value = lua_gettop(L);
    const char *key = kinds[step.kind][0];
    *options = lp_to_order_def(L, table, kinds[step.kind]);
    if (step.kind == LOPE_STEP_GO_TO || step.kind == LOPE_STEP_FACE ||
        step.kind == LOPE_STEP_KEEP_WITH) {
        const LuaMover *other = lp_test(L, value, TYPE_MOVER);
        if (!other && step.kind == LOPE_STEP_KEEP_WITH) lp_expected(L, value, key, "a mover");
        step.seconds = lp_option_size(L, table, "seconds", 0);
        if (other && (other->world != world || !other->handle.id))
            lp_test_neighbour(L, value, world, key);
        other ? (void)(step.mover = other->handle) : (void)(step.point = lp_to_vec(L, value, key));
    } else if (step.kind == LOPE_STEP_FOLLOW) {
        PathArgument way = lp_to_path_argument(L, value);
        step.path = way.path, step.points = way.points, step.point_count = way.count;
        if (world->module->budget) lp_charge(L, COST_OF_A_POINT * (double)way.count);
    } else if (step.kind == LOPE_STEP_JUMP) {
        if (!lua_isboolean(L, value) || !lua_toboolean(L, value))
            lp_expected(L, value, key, "true");
        step.height = lp_option_size(L, table, "height", LOPE_TUNED);
        step.in_air = lp_option_boolean(L, table, "in_air", false);
    } else if (step.kind == LOPE_STEP_WAIT && lua_type(L, value) != LUA_TSTRING) {
        step.seconds = lp_to_size(L, value, key);
    } else {
        step.name = lp_to_text(L, value, key);
        int data = lp_option(L, table, "data");
        if (data) step.data = lp_to_tree(L, data, world, "data");
        read_recipient(L, table, world, &step);
    }
    return step;
}

typedef struct Giving {
    const LuaMover *mover;
    lope_order_def def;
    size_t count, number; /* `number` is of the step that is being read */
    bool ok;
    lope_error error;
} Giving;

static int give(lua_State *L, void *data) {
    Giving *giving = data;
    World *world = giving->mover->world;
    lope_step *steps = lp_push_array(L, giving->count, sizeof *steps);
    lope_order_def *options = lp_push_array(L, giving->count, sizeof *options);
    for (size_t i = 0; i < giving->count; i++) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        lua_geti(L, 1, (lua_Integer)(giving->number = i + 1));
        steps[i] = read_step(L, lua_gettop(L), world, &options[i]);
    }
    giving->ok = lope_mover_sequence(lp_core_of(L, giving->mover), giving->mover->handle, steps,
                                     giving->count, &giving->def, &giving->error);
    return 0;
}

/* Raises the error on top again, with the step's number after its file and line. */
static int raise_in_step(lua_State *L, size_t number) {
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
    if (!message || strcmp(message, "not enough memory") == 0) return lua_error(L);
    lp_push_where(L);
    size_t skipped = lua_rawlen(L, -1);
    lp_raise(L, "step %zu: %s", number,
             message + (strncmp(message, lua_tostring(L, -1), skipped) == 0 ? skipped : 0));
}

int lp_give_sequence(lua_State *L) {
    static const char *const keys[] = {"loop", "gait", NULL};
    Giving giving = {.mover = lp_mover_self(L)};
    giving.def = lp_to_order_def(L, 3, keys);
    giving.count = lp_to_list(L, 2, "steps", "a list of steps");
    if (giving.count > LOPE_MAX_STEPS)
        lp_raise(L, "there are %zu steps, but at most %d", giving.count, LOPE_MAX_STEPS);
    lua_pushvalue(L, 2);
    return lp_try(L, give, &giving, 1) ? lp_finish(L, giving.ok, &giving.error)
                                       : raise_in_step(L, giving.number);
}
