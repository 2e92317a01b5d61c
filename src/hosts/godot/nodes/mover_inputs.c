/* A mover's input, which holds for one tick, and the changes that GDScript makes to its body. */
#include "hosts/godot/nodes/mover.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"

/* Defines a method whose `action` uses `body`, `arguments` and `error`. */
#define ACTION(name, action)                                                                       \
    static Var name(const GdCall *call) {                                                          \
        Body body;                                                                                 \
        lope_error error;                                                                          \
        const Var *arguments = call->arguments;                                                    \
        (void)arguments;                                                                           \
        return lg_body_for(call, &body) ? lg_outcome(call, action, &error) : GD_NIL;               \
    }

#define TO(name)                                                                                   \
    { .function = (void (*)(void))lope_##name }

typedef bool PlainFn(lope_world *, lope_mover, lope_error *);
typedef bool VectorFn(lope_world *, lope_mover, lope_vec, lope_error *);
typedef bool OptionalFn(lope_world *, lope_mover, const lope_vec *, lope_error *);
typedef bool SteeringFn(lope_steering *, double, lope_error *);

static lope_steering *steering_of(Body body) {
    return lope_mover_steering(body.core, body.mover);
}

/* A Vector3, or null for none. */
static bool to_optional(Var given, const lope_vec **vec, lope_error *error) {
    *vec = NULL;
    if (gd_type(given) == GD_TYPE(NIL)) return true;
    if (gd_type(given) != GD_TYPE(VECTOR3)) return lg_refuse(error, "expected a Vector3 or null");
    lope_vec *copy = gd_scratch(1, sizeof *copy);
    *copy = gd_to_vector(given);
    *vec = copy;
    return true;
}

static bool give_optional(const GdCall *call, Body body, lope_error *error) {
    const lope_vec *vec;
    return to_optional(call->arguments[0], &vec, error) &&
           ((OptionalFn *)call->method->with.function)(body.core, body.mover, vec, error);
}

typedef bool PutFn(lope_world *, lope_mover, lope_point, const lope_vec *, lope_error *);

static bool put_body(const GdCall *call, Body body, lope_error *error) {
    const lope_vec *vec;
    PutFn *put = (PutFn *)call->method->with.function;
    if (!to_optional(call->arguments[1], &vec, error) ||
        !put(body.core, body.mover, gd_to_vector(call->arguments[0]), vec, error))
        return false;
    if (put == lope_mover_teleport) lg_cut_mover(call->self);
    lg_mover_kind.draw(call->self);
    return true;
}

static bool flee(Body body, Var from, lope_error *error) {
    Target target;
    if (!lg_to_target(body.world, from, &target, error)) return false;
    if (target.mover.id) target.point = lope_mover_position(body.core, target.mover);
    return lope_mover_move_away(body.core, body.mover, target.point, error);
}

static bool scale_settings(Body body, Var factors, lope_error *error) {
    size_t count = gd_size(factors);
    const char **keys = gd_scratch(count, sizeof *keys);
    double *numbers = gd_scratch(count, sizeof *numbers);
    Var names = gd_call(factors, "keys");
    for (size_t i = 0; i < count; i++) {
        keys[i] = gd_to_text(gd_at(names, i));
        if (!lg_to_number(gd_lookup(factors, gd_at(names, i)), keys[i], &numbers[i], error))
            return false;
    }
    return lope_mover_scale(body.core, body.mover, keys, numbers, count, error);
}

// clang-format off
ACTION(plain, ((PlainFn *)call->method->with.function)(body.core, body.mover, &error))
ACTION(vector, ((VectorFn *)call->method->with.function)(body.core, body.mover, gd_to_vector(arguments[0]), &error))
ACTION(steer, ((SteeringFn *)call->method->with.function)(steering_of(body), gd_to_float(arguments[0]), &error))
ACTION(optional, give_optional(call, body, &error))
ACTION(put, put_body(call, body, &error))
ACTION(move_away, flee(body, arguments[0], &error))
ACTION(scale, scale_settings(body, arguments[0], &error))
ACTION(jump, lope_mover_jump(body.core, body.mover, gd_to_float(arguments[0]), gd_to_bool(arguments[1]), &error))
ACTION(crouch, lope_mover_crouch(body.core, body.mover, gd_to_bool(arguments[0]), &error))
ACTION(set_input, lope_mover_set_input(body.core, body.mover, gd_to_text(arguments[0]), gd_to_float(arguments[1]), &error))
ACTION(root_motion, lope_mover_root_motion(body.core, body.mover, gd_to_vector(arguments[0]), gd_to_float(arguments[1]), &error))
ACTION(limit_gait, lope_steering_limit_gait(steering_of(body), gd_to_text(arguments[0]), &error))
ACTION(pivot, lope_steering_pivot(steering_of(body), gd_to_float(arguments[0]), gd_to_float(arguments[1]), &error))
ACTION(cancel_pivot, (lope_steering_cancel_pivot(steering_of(body)), true))

const GdMethod lg_mover_inputs[] = {
    {"move(direction: Vector3) -> bool", vector,
     "Moves nose first in this tick, in place of any order. The length, at most 1, is the share of top speed.", TO(mover_move)},
    {"back(direction: Vector3) -> bool", vector, "As [method move], but tail first.", TO(mover_back)},
    {"move_away(from: Variant) -> bool", move_away, "Moves at top speed in this tick, away from a point or a mover."},
    {"look(direction: Vector3) -> bool", vector,
     "A moving body with [member strafe] faces the direction in this tick.", TO(mover_look)},
    {"jump(rise: float = -1.0, in_air: bool = false) -> bool", jump,
     "Lifts the feet by [param rise], or by default by [member jump_height]. With [param in_air] it needs no ground."},
    {"add_impulse(impulse: Vector3) -> bool", vector, "In N s.", TO(mover_add_impulse)},
    {"add_force(force: Vector3) -> bool", vector, "In N, for this tick.", TO(mover_add_force)},
    {"root_motion(offset: Vector3, yaw: float = 0.0) -> bool", root_motion,
     "An animation's move for this tick, in the body's own frame. It replaces steering. The body still collides and falls."},
    {"set_input(input_name: String, value: float) -> bool", set_input,
     "A button or an axis for this tick, which behaviours read as [code]mover.input.NAME[/code]."},
    {"scale_settings(factors: Dictionary) -> bool", scale,
     "Multiplies up to 8 settings, or [code]gravity[/code], for this tick: [code]{\"max_speed\": 1.5}[/code]."},

    {"set_turn_rate(rate: float) -> bool", steer, "Overrides the turn rate for this tick.", TO(steering_set_turn_rate)},
    {"limit_speed(top_speed: float) -> bool", steer, "Caps the speed for this tick.", TO(steering_limit_speed)},
    {"limit_gait(gait: String) -> bool", limit_gait, "Caps the speed at that gait's for this tick."},
    {"pivot(rate: float = -1.0, within: float = -1.0) -> bool", pivot,
     "Brakes, turns on the spot, and goes on. The defaults are [member pivot_rate] and [member aligned_angle]."},
    {"cancel_pivot() -> bool", cancel_pivot, "Ends a pivot at once."},

    {"teleport(to: Vector3, facing: Variant = null) -> bool", put,
     "Puts the mover and its node there. It keeps its order and its speed.", TO(mover_teleport)},
    {"place(at: Vector3, with_velocity: Variant = null) -> bool", put,
     "In the mode [code]external[/code], says where the game has moved the body, and how fast.", TO(mover_place)},
    {"set_gravity(gravity: Variant) -> bool", optional,
     "A [Vector3] overrides the world's gravity and fields for this mover. Null removes the override.", TO(mover_set_gravity)},
    {"constrain(normal: Variant) -> bool", optional,
     "A [Vector3] keeps the body in the plane through its position. Null frees it.", TO(mover_constrain)},
    {"crouch(down: bool = true) -> bool", crouch, "The body crouches at once, and stands up when there is room."},

    {"stop() -> bool", plain, "Drops the order, and so brakes.", TO(mover_stop)},
    {"hold_link() -> bool", plain,
     "On [signal link_reached], has the order wait while the game takes the body across.", TO(mover_hold_link)},
    {"finish_link() -> bool", plain, "Lets the order go on after [method hold_link].", TO(mover_finish_link)},
    {0}};
// clang-format on
