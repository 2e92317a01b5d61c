/* A mover's orders. */
#include "hosts/godot/nodes/mover.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"

/* A chase gives its order in every tick, so one with no options is spared the way through Lua. */
static Var go_to(const GdCall *call) {
    if (gd_size(call->arguments[1]) > 0) return lg_mover_lua(call);
    Body body;
    Target goal;
    lope_error error;
    if (!lg_body_for(call, &body)) return GD_NIL;
    bool given =
        lg_to_target(body.world, call->arguments[0], &goal, &error) &&
        (goal.mover.id ? lope_mover_go_to_mover(body.core, body.mover, goal.mover, NULL, &error)
                       : lope_mover_go_to(body.core, body.mover, goal.point, NULL, &error));
    return lg_outcome(call, given, &error);
}

static Var go_along(const GdCall *call) {
    if (gd_size(call->arguments[1]) > 0) return lg_mover_lua(call);
    Body body;
    lope_error error;
    if (!lg_body_for(call, &body)) return GD_NIL;
    lope_vec direction = gd_to_vector(call->arguments[0]);
    return lg_outcome(call, lope_mover_go_along(body.core, body.mover, direction, NULL, &error),
                      &error);
}

/* Takes a Path3D for its baked points, in the world. */
static Var along_points(const GdCall *call) {
    Var arguments[2] = {call->arguments[0], call->count > 1 ? call->arguments[1] : GD_NIL};
    Var path = arguments[0];
    if (gd_is_class(path, "Path3D")) {
        Var curve = gd_get(path, "curve");
        arguments[0] = gd_empty(GD_TYPE(ARRAY));
        Var points = gd_is_nil(curve) ? arguments[0] : gd_call(curve, "tessellate");
        for (size_t i = 0, count = gd_size(points); i < count; i++)
            gd_append(arguments[0], gd_call(path, "to_global", gd_at(points, i)));
    }
    return lg_mover_lua(&(GdCall){call->self, arguments, call->count, call->method});
}

// clang-format off
const GdMethod lg_mover_orders[] = {
    {"go_to(goal: Variant, options: Dictionary = {}) -> bool", go_to,
     "Goes to a [Vector3] or after another mover, by a route if there is a [LopeNavigation]. It ends "
     "with [signal arrived] or [signal blocked]. The options are [code]facing[/code], "
     "[code]within[/code], [code]stop[/code], [code]direct[/code], [code]partial[/code] and [code]gait[/code].",
     {.text = "self:go_to(a, b)"}},
    {"go_along(direction: Vector3, options: Dictionary = {}) -> bool", go_along,
     "Travels that way, with no goal, and never arrives. The option is [code]gait[/code].",
     {.text = "self:go_along(a, b)"}},
    {"follow(points: Variant, options: Dictionary = {}) -> bool", along_points,
     "Goes through an array of points, or along a [Path3D]. The options are [code]loop[/code], "
     "[code]smooth[/code], [code]stop[/code], [code]within[/code] and [code]gait[/code].",
     {.text = "self:follow(a, b)"}},
    {"detour(points: Variant) -> bool", along_points,
     "Goes through the points first, and then on with its order.", {.text = "self:detour(a)"}},
    {"keep_with(leader: Variant, options: Dictionary = {}) -> bool", lg_mover_lua,
     "Holds a place beside another mover, at its speed, and never arrives. The options are "
     "[code]offset[/code] (right, up and back), [code]trail[/code] and [code]gait[/code].",
     {.text = "self:keep_with(a, b)"}},
    {"face(direction: Variant, options: Dictionary = {}) -> bool", lg_mover_lua,
     "Turns to a direction, or toward another mover. The option is [code]gait[/code].",
     {.text = "self:face(a, b)"}},
    {"sequence(steps: Array, options: Dictionary = {}) -> bool", lg_mover_lua,
     "Takes steps in turn, such as [code][{\"go_to\": door}, {\"wait\": 2}, {\"emit\": \"knock\"}][/code]. "
     "The options are [code]loop[/code] and [code]gait[/code].",
     {.text = "self:sequence(a, b)"}},
    {0}};
// clang-format on
