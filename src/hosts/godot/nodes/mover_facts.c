/* What GDScript reads of a mover. */
#include "hosts/godot/nodes/mover.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"
#include "hosts/godot/scene/scene.h"

#include <string.h>

/* Defines a method that calls its row's function, which returns a `Type`. */
#define READER(name, Type, result)                                                                 \
    static Var name(const GdCall *call) {                                                          \
        Body body;                                                                                 \
        if (!lg_body_for(call, &body)) return GD_NIL;                                              \
        Type (*read)(const lope_world *, lope_mover) =                                             \
            (Type(*)(const lope_world *, lope_mover))call->method->with.function;                  \
        Type value = read(body.core, body.mover);                                                  \
        return result;                                                                             \
    }

typedef const char *Text;
typedef lope_path *Path;

READER(number, double, gd_float(value))
READER(count, size_t, gd_int((int64_t)value))
READER(flag, bool, gd_bool(value))
READER(text, Text, gd_string(value))
READER(vector, lope_vec, gd_vector(value))
READER(basis, lope_frame, gd_basis(value))
READER(collider, lope_solid, lg_scene_collider(body.world->scene, value))
READER(link, lope_link, lg_node_of(body.world, LINKS, value.id))
READER(route, Path, lg_from_path(value))

#define FROM(name)                                                                                 \
    { .function = (void (*)(void))lope_mover_##name }

static Var steering(const GdCall *call) {
    Body body;
    if (!lg_body_for(call, &body)) return GD_NIL;
    const char *facts =
        (const char *)lope_steering_facts(lope_mover_steering(body.core, body.mover));
    const void *fact = facts + call->method->with.offset;
    if (strstr(call->method->signature, "-> bool")) return gd_bool(*(const bool *)fact);
    if (strstr(call->method->signature, "-> float")) return gd_float(*(const double *)fact);
    return gd_vector(*(const lope_vec *)fact);
}

#define FACT(name)                                                                                 \
    { .offset = offsetof(lope_facts, name) }

static Var limited_by(const GdCall *call) {
    Body body;
    return lg_body_for(call, &body) ? gd_string(lope_mover_limited_by(body.core, body.mover))
                                    : GD_NIL;
}

static Var random_number(const GdCall *call) {
    Body body;
    return lg_body_for(call, &body) ? gd_float(lope_mover_random(body.core, body.mover)) : GD_NIL;
}

static Var input(const GdCall *call) {
    Body body;
    if (!lg_body_for(call, &body)) return GD_NIL;
    return gd_float(lope_mover_input(body.core, body.mover, gd_to_text(call->arguments[0])));
}

static Var sees(const GdCall *call) {
    Body body;
    Target target;
    if (!lg_body_for(call, &body)) return GD_NIL;
    double range = gd_to_float(call->arguments[1]), angle = gd_to_float(call->arguments[2]);
    bool seen = false;
    lope_error error;
    bool looked = lg_to_target(body.world, call->arguments[0], &target, &error) &&
                  (target.mover.id ? lope_mover_sees(body.core, body.mover, target.mover, range,
                                                     angle, &seen, &error)
                                   : lope_mover_sees_point(body.core, body.mover, target.point,
                                                           range, angle, &seen, &error));
    lg_outcome(call, looked, &error);
    return gd_bool(seen);
}

typedef bool PlaceFn(const lope_world *, lope_mover, double, lope_place *, lope_error *);

static Var place(const GdCall *call) {
    Body body;
    lope_place found;
    lope_error error;
    if (!lg_body_for(call, &body)) return GD_NIL;
    PlaceFn *find = (PlaceFn *)call->method->with.function;
    if (!find(body.core, body.mover, gd_to_float(call->arguments[0]), &found, &error))
        return lg_outcome(call, false, &error), GD_NIL;
    Var result = gd_empty(GD_TYPE(DICTIONARY));
    gd_set(result, "position", gd_vector(found.position));
    gd_set(result, "facing", gd_vector(found.facing));
    return result;
}

static Var leg(const GdCall *call) {
    Body body;
    lope_leg found;
    lope_error error;
    if (!lg_body_for(call, &body)) return GD_NIL;
    size_t index = (size_t)gd_to_int(call->arguments[0]);
    if (!lope_mover_drawn_leg(body.core, body.mover, index, &found, &error))
        return lg_outcome(call, false, &error), GD_NIL;
    Var result = gd_empty(GD_TYPE(DICTIONARY));
    gd_set(result, "hip", gd_vector(found.hip));
    gd_set(result, "sole", gd_vector(found.sole));
    gd_set(result, "normal", gd_vector(found.normal));
    gd_set(result, "forward", gd_vector(found.forward));
    gd_set(result, "collider", lg_scene_collider(body.world->scene, found.solid));
    gd_set(result, "planted", gd_bool(found.planted));
    gd_set(result, "progress", gd_float(found.progress));
    return result;
}

// clang-format off
const GdMethod lg_mover_facts[] = {
    {"get_tick_position() -> Vector3", vector,
     "The feet as of the last tick. In [method Node._process] the node is a little behind that.", FROM(position)},
    {"get_frame() -> Basis", basis, "Its right, up and back as of the last tick.", FROM(frame)},
    {"get_speed() -> float", number,
     "In m/s along the floor, and never negative. It leaves out what a platform or a flow adds.", FROM(speed)},
    {"get_vertical_speed() -> float", number, "In m/s along its up. Negative is downward.", FROM(vertical_speed)},
    {"get_wanted_velocity() -> Vector3", vector, "What steering asks for, before walls and gravity.", FROM(wanted_velocity)},
    {"get_gravity() -> Vector3", vector, "The gravity that it feels.", FROM(gravity)},
    {"has_custom_gravity() -> bool", flag, "Whether its gravity differs from the world's own.", FROM(custom_gravity)},
    {"is_grounded() -> bool", flag, "Whether it stands on something.", FROM(grounded)},
    {"get_ground() -> Object", collider, "The body that it stands on, or null.", FROM(ground)},
    {"get_ground_normal() -> Vector3", vector, "Of what it stands on; zero in the air.", FROM(ground_normal)},
    {"get_wall() -> Object", collider, "The nearest wall within a quarter of its radius, or null.", FROM(wall)},
    {"get_wall_normal() -> Vector3", vector, "Of [method get_wall]; zero with none.", FROM(wall_normal)},
    {"get_material() -> String", text, "The material underfoot, or an empty string.", FROM(material)},
    {"can_jump() -> bool", flag,
     "Whether a plain jump would act now: on the ground, in coyote time, or at the water's surface.", FROM(can_jump)},
    {"is_crouched() -> bool", flag, "True until the body has had room to stand up.", FROM(crouched)},
    {"get_immersion() -> float", number, "The share of its height that is under water.", FROM(immersion)},
    {"is_in_custom_mode() -> bool", flag, "Whether its [member mode] is a behaviour's own.", FROM(in_custom_mode)},
    {"get_limited_by() -> String", limited_by,
     "What held its speed down in the last tick, such as [code]turn[/code] or a behaviour's name."},

    {"get_pitch() -> float", number, "Degrees, nose up.", FROM(pitch)},
    {"get_bend() -> float", number, "Degrees from the tail's heading to the nose's. Left is positive.", FROM(bend)},
    {"get_lean() -> float", number, "Degrees into the turn. Left is positive.", FROM(lean)},
    {"get_gait() -> String", text, "The gait for its speed, or an empty string.", FROM(gait)},
    {"get_stride_phase() -> float", number, "From 0 to 1, once round for each stride.", FROM(stride_phase)},
    {"get_leg_count() -> int", count, "How many legs it has.", FROM(leg_count)},
    {"get_leg(index: int) -> Dictionary", leg,
     "A leg as it is drawn, from 0 at the left fore: [code]hip[/code], [code]sole[/code], "
     "[code]normal[/code], [code]forward[/code], [code]planted[/code], [code]progress[/code] and "
     "[code]collider[/code]."},
    {"get_spine(share: float) -> Dictionary", place,
     "The [code]position[/code] and [code]facing[/code] of the bent body's underside, from 0 at the "
     "tail to 1 at the nose.", FROM(spine)},
    {"predict(seconds: float) -> Dictionary", place,
     "Its [code]position[/code] and [code]facing[/code] up to 60 s ahead, if its order and input "
     "hold and nothing is in its way.", FROM(predict)},

    {"get_order() -> String", text,
     "[code]go_to[/code], [code]go_along[/code], [code]follow[/code], [code]face[/code], [code]keep_with[/code], "
     "[code]sequence[/code], or an empty string.", FROM(order)},
    {"get_current_order() -> String", text, "As [method get_order], but in a sequence that of the present step.", FROM(current_order)},
    {"get_step() -> int", count, "The present step of a sequence, from 1; else 0.", FROM(step)},
    {"get_route() -> PackedVector3Array", route, "The path that it is on, to within 2 cm.", FROM(path)},
    {"get_link() -> LopeLink", link, "The link that it is on, or null.", FROM(link)},

    {"get_input(input_name: String) -> float", input, "What [method set_input] has given for the next tick."},
    {"get_input_move() -> Vector3", vector, "What [method move] or [method back] has given for the next tick.", FROM(input_move)},
    {"get_input_look() -> Vector3", vector, "What [method look] has given for the next tick.", FROM(input_look)},
    {"is_backing() -> bool", flag, "Whether the input for the next tick is from [method back].", FROM(backing)},

    {"get_forward_speed() -> float", steering, "Steering's speed, which is negative when it backs.", FACT(speed)},
    {"get_yaw_rate() -> float", steering, "Degrees a second. Left is positive.", FACT(yaw_rate)},
    {"has_goal() -> bool", steering, "Whether [method get_goal] means anything.", FACT(has_goal)},
    {"get_goal() -> Vector3", steering, "The end of its way.", FACT(goal)},
    {"get_goal_distance() -> float", steering, "The distance left to go; infinite with no goal.", FACT(goal_distance)},
    {"has_target() -> bool", steering, "Whether [method get_target] means anything.", FACT(has_target)},
    {"get_target() -> Vector3", steering, "The point that it steers at now.", FACT(target)},
    {"get_heading_error() -> float", steering, "Degrees left to the input, the target or the look.", FACT(heading_error)},
    {"is_aligned() -> bool", steering, "Whether [method get_heading_error] is within [member aligned_angle].", FACT(aligned)},
    {"get_turn_rate() -> float", steering, "The tuned rate now: the gait's, and faster when it backs.", FACT(turn_rate)},
    {"get_turn_radius() -> float", steering, "Of the tightest circle at this speed.", FACT(turn_radius)},
    {"get_needed_turn_rate() -> float", steering, "The rate that puts the target on its present arc.", FACT(needed_turn_rate)},
    {"would_orbit() -> bool", steering, "Whether the target is inside its turning circle.", FACT(would_orbit)},
    {"is_pivoting() -> bool", steering, "Whether it is turning on the spot.", FACT(pivoting)},
    {"has_arrived() -> bool", steering, "Whether steering has reached its goal.", FACT(arrived)},

    {"random() -> float", random_number, "The next number from 0 to 1 of its own stream, which saves hold."},
    {"sees(what: Variant, distance: float = inf, angle: float = 180.0) -> bool", sees,
     "Whether a point, or another mover's eyes, are that near its own eyes, at most [param angle] to "
     "either side, and behind no solid."},
    {"probe(direction: Vector3, distance: float, margin: float = 0.0, material: String = \"\") -> Dictionary", lg_mover_lua,
     "Feels along the ground for the [code]distance[/code] that it could walk straight on. It also "
     "gives the [code]obstacle[/code], which is [code]wall[/code], [code]ledge[/code], "
     "[code]forbidden[/code] or empty; the mean [code]cost[/code]; and the [code]share[/code] of the "
     "way that is on the material.",
     {.text = "local distance, obstacle, cost, share = self:probe(a, b, c, d ~= '' and d or nil) "
              "return { distance = distance, obstacle = obstacle or '', cost = cost, share = share }"}},
    {"sense_flock(options: Dictionary = {}) -> Dictionary", lg_mover_lua,
     "Where its flock urges it to go: [code]strength[/code], [code]speed[/code], [code]alarm[/code] "
     "and [code]direction[/code]. The options are those of [code]sense_flock[/code] in Lua.",
     {.text = "local strength, speed, alarm, x, y, z = self:sense_flock(a) "
              "return { strength = strength, speed = speed, alarm = alarm, direction = lope.vec(x, y, z) }"}},
    {0}};
// clang-format on
