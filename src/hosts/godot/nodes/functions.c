/* Callables that behaviours call as host.NAME(...). */
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"

#include <stdlib.h>

typedef struct HostFunction {
    struct HostFunction *next;
    World *world;
    Var callable;
    size_t count; /* of its parameters */
} HostFunction;

/* The result is left in the pool, as Lope copies it only after this returns. */
static bool call_function(void *user, lope_call *call, lope_error *error) {
    const HostFunction *function = user;
    if (!gd_to_bool(gd_call(function->callable, "is_valid")))
        return lg_refuse(error, "its object has been freed");
    Var arguments = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < function->count; i++)
        gd_append(arguments, lg_from_value(function->world, &call->arguments[i]));
    Var result = gd_call(function->callable, "callv", arguments);
    return lg_to_value(function->world, result, &call->results[0], error);
}

/* Lope's list of parameters for a function that takes anything. */
static const char *any_parameters(size_t count) {
    const char *parameters = NULL;
    for (int i = 1; i <= (int)count; i++)
        parameters =
            parameters ? gd_format("%s, argument%d: any?", parameters, i) : "argument1: any?";
    return parameters;
}

static Var add_function(const GdCall *call) {
    World *world = call->self;
    if (!lg_open(world)) return GD_NIL;
    HostFunction *function = gd_alloc(1, sizeof *function);
    int64_t count = gd_to_int(gd_call(call->arguments[1], "get_argument_count"));
    *function = (HostFunction){world->functions, world, GD_NIL, count > 0 ? (size_t)count : 0};
    world->functions = function;
    gd_keep(&function->callable, call->arguments[1]);
    lope_function_def def = lope_function_defaults();
    def.name = gd_to_text(call->arguments[0]);
    def.parameters = any_parameters(function->count);
    def.call = call_function;
    def.user = function;
    lope_error error;
    return lg_outcome(call, lope_script_add_function(world->script, &def, &error), &error);
}

void lg_free_functions(World *world) {
    while (world->functions) {
        HostFunction *function = world->functions;
        world->functions = function->next;
        gd_keep(&function->callable, GD_NIL);
        free(function);
    }
}

const GdMethod lg_function_methods[] = {
    {"add_function(function_name: String, callable: Callable) -> bool", add_function,
     "Lets behaviours call [param callable] as [code]host.NAME(...)[/code], with up to 8 arguments "
     "and one result. It runs in the middle of a tick. For rollback, it must give the same result "
     "when the tick is run again."},
    {0}};
