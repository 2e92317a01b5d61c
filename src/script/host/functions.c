/* The host's C functions, as scripts call them. */
#include "base/def.h"
#include "base/value.h"
#include "script/behaviour/behave.h"
#include "script/bind/arguments.h"
#include "script/bind/events.h"
#include "script/host/call.h"
#include "script/host/trees.h"
#include "script/runtime.h"

#include <stdio.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

typedef struct Identifier {
    char text[32];
} Identifier;

typedef struct Parameter {
    Identifier name;
    lope_value_kind kind; /* LOPE_VALUE_NONE accepts any kind */
    bool optional;
} Parameter;

/* A HostFunction is the third upvalue of its closure, and has the world as its user value. */
typedef struct HostFunction {
    World *world;
    lope_function_fn *call;
    void *user;
    double price;
    Parameter parameters[LOPE_MAX_VALUES];
    int count;
} HostFunction;

void lope_function_def_init(lope_function_def *def, size_t size) {
    lp_def_give(def, size, &(lope_function_def){.size = sizeof *def, .price = 100});
}

/* ---- Calling ---- */

static lope_value to_handle(lua_State *L, int index, World *world, const Parameter *parameter) {
    const char *name = parameter->name.text;
    bool mover = parameter->kind == LOPE_VALUE_MOVER;
    if (mover ? !lp_test_neighbour(L, index, world, name) : !lp_test(L, index, TYPE_SOLID))
        lp_expected(L, index, name, mover ? "a mover" : "a solid");
    return lp_to_tree(L, index, world, name);
}

static lope_value to_argument(lua_State *L, int index, World *world, const Parameter *parameter) {
    const char *name = parameter->name.text;
    lope_value value = {.kind = parameter->kind};
    if (lua_isnil(L, index) && parameter->optional) return (lope_value){.kind = LOPE_VALUE_NONE};
    switch (parameter->kind) {
    case LOPE_VALUE_BOOLEAN: value.boolean = lp_to_boolean(L, index, name); break;
    case LOPE_VALUE_INTEGER: value.integer = lp_to_integer(L, index, name); break;
    case LOPE_VALUE_NUMBER: value.number = lp_to_number(L, index, name); break;
    case LOPE_VALUE_TEXT: value.text = lp_to_text(L, index, name); break;
    case LOPE_VALUE_VEC: value.vec = lp_to_vec(L, index, name); break;
    case LOPE_VALUE_TABLE:
        if (!lua_istable(L, index)) lp_expected(L, index, name, "a table");
        return lp_to_tree(L, index, world, name);
    case LOPE_VALUE_NONE:
        if (lua_isnil(L, index)) lp_expected(L, index, name, "a value");
        return lp_to_tree(L, index, world, name);
    default: return to_handle(L, index, world, parameter);
    }
    return value;
}

static lope_mover calling_mover(const World *world) {
    const BehaviourRun *run = world->random.run ? *world->random.run : NULL;
    return run ? run->mover->handle : (lope_mover){0};
}

static int push_results(lua_State *L, World *world, const lope_value *results) {
    int count = LOPE_MAX_VALUES;
    while (count > 0 && results[count - 1].kind == LOPE_VALUE_NONE) count--;
    for (int i = 0; i < count; i++) {
        lope_error error;
        lp_finish(L, lp_check_plain_value(&results[i], "the host's result", &error), &error);
        lp_core(L, world);
        lp_push_value(L, world, &results[i]);
    }
    return count;
}

static int call_function(lua_State *L) {
    const HostFunction *function = lua_touserdata(L, lua_upvalueindex(3));
    World *world = function->world;
    if (lua_gettop(L) > function->count)
        lp_raise(L, "got %d arguments, but it takes %d", lua_gettop(L), function->count);
    luaL_checkstack(L, 2 * LOPE_MAX_VALUES + LUA_MINSTACK, NULL);
    lua_settop(L, function->count);
    if (world->module->budget) lp_charge(L, function->price);
    lope_call call = {.mover = calling_mover(world)};
    for (int i = 0; i < function->count; i++)
        call.arguments[i] = to_argument(L, i + 1, world, &function->parameters[i]);
    call.world = lp_core(L, world);
    call.replayed = lope_world_replaying(call.world);
    lope_error error;
    error.code = LOPE_ERROR_SCRIPT, error.message[0] = '\0';
    if (function->call(function->user, &call, &error)) return push_results(L, world, call.results);
    if (error.code == LOPE_ERROR_MEMORY) lp_raise_no_memory(L);
    lp_raise(L, "%.*s", (int)sizeof error.message, error.message[0] ? error.message : "it failed");
}

/* ---- Reading a definition ---- */

static bool take_mark(const char **text, char mark) {
    *text += strspn(*text, " ");
    return **text == mark && (*text += mark != '\0', true);
}

static bool take_word(const char **text, Identifier *word) {
    *text += strspn(*text, " ");
    size_t length = strspn(*text, LETTERS) ? strspn(*text, LETTERS DIGITS) : 0;
    if (length == 0 || length >= sizeof word->text) return false;
    memcpy(word->text, *text, length);
    word->text[length] = '\0';
    *text += length;
    return true;
}

static bool take_parameter(const char **text, Parameter *parameter, lope_error *error) {
    static const char *const kinds[] = {
        [LOPE_VALUE_NONE] = "any",        [LOPE_VALUE_BOOLEAN] = "boolean",
        [LOPE_VALUE_INTEGER] = "integer", [LOPE_VALUE_NUMBER] = "number",
        [LOPE_VALUE_TEXT] = "text",       [LOPE_VALUE_VEC] = "vec",
        [LOPE_VALUE_MOVER] = "mover",     [LOPE_VALUE_SOLID] = "solid",
        [LOPE_VALUE_TABLE] = "table"};
    const char *start = *text + strspn(*text, " ");
    Identifier kind;
    if (!take_word(text, &parameter->name) || !take_mark(text, ':') || !take_word(text, &kind))
        return lp_refuse(error, "expected a parameter such as 'at: vec', got '%.60s'", start);
    parameter->optional = take_mark(text, '?');
    for (size_t i = 0; i < LP_COUNT(kinds); i++) {
        if (kinds[i] && strcmp(kind.text, kinds[i]) == 0)
            return parameter->kind = (lope_value_kind)i, true;
    }
    return lp_refuse(error,
                     "unknown kind '%s' for '%s'; expected boolean, integer, number, text, vec, "
                     "mover, solid, table or any",
                     kind.text, parameter->name.text);
}

static bool read_parameters(const char *text, HostFunction *function, lope_error *error) {
    if (!text || take_mark(&text, '\0')) return true;
    do {
        if (function->count == LOPE_MAX_VALUES)
            return lp_refuse(error, "a function may have at most %d parameters", LOPE_MAX_VALUES);
        if (!take_parameter(&text, &function->parameters[function->count++], error)) return false;
    } while (take_mark(&text, ','));
    return !*text || lp_refuse(error, "expected ',' between parameters, got '%.60s'", text);
}

static bool read_name(const char *text, Identifier *name, lope_error *error) {
    const char *rest = text;
    if (!lp_check_given(text, "name", error)) return false;
    return (take_word(&rest, name) && strcmp(name->text, text) == 0) ||
           lp_refuse(error, "the name '%.60s' must be a word of Lua, of at most %zu letters", text,
                     sizeof name->text - 1);
}

/* ---- Adding ---- */

typedef struct NewFunction {
    HostCall call;
    Identifier name;
    HostFunction function;
} NewFunction;

static int add_function(lua_State *L, void *data) {
    const NewFunction *offer = data;
    World *world = offer->call.world;
    lua_pushstring(L, offer->name.text);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushfstring(L, "host.%s", offer->name.text);
    HostFunction *function = lua_newuserdatauv(L, sizeof *function, 1);
    *function = offer->function;
    function->world = world;
    lp_push_world(L, world);
    lua_setiuservalue(L, -2, 1);
    lua_pushcclosure(L, call_function, 3);
    lp_call_context(L, world, "add_function", 2, 0);
    return 0;
}

bool lope_script_add_function(lope_script *script, const lope_function_def *def,
                              lope_error *error) {
    lope_function_def taken = lope_function_defaults();
    if (!lp_def_take(&taken, def, "lope_function_def", error)) return false;
    NewFunction offer = {
        .call = {error, LOPE_ERROR_ARGUMENT, NULL, NULL},
        .function = {.call = taken.call, .user = taken.user, .price = taken.price}};
    return read_name(taken.name, &offer.name, error) &&
           (taken.call || lp_refuse(error, "call is NULL")) &&
           lp_check_range(taken.price, 0, 1e12, "price", "instructions", error) &&
           read_parameters(taken.parameters, &offer.function, error) &&
           lp_script_run(script, add_function, &offer.call);
}
