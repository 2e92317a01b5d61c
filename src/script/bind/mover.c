/* A mover: its facts and messages. Its input and changes are in controls.c, its orders in
 * orders.c, and its settings in tuning.c. */
#include "base/vec.h"
#include "script/behaviour/pause.h"
#include "script/bind/arguments.h"
#include "script/bind/events.h"
#include "script/bind/objects.h"

#include <math.h>

/* ---- Facts ---- */

#define FACT(name, push)                                                                           \
    static int get_##name(lua_State *L) {                                                          \
        const LuaMover *mover = lua_touserdata(L, 1);                                              \
        return push(L, lope_mover_##name(lp_core_of(L, mover), mover->handle));                    \
    }

FACT(position, lp_push_vec)
FACT(velocity, lp_push_vec)
FACT(wanted_velocity, lp_push_vec)
FACT(gravity, lp_push_vec)
FACT(ground_normal, lp_push_vec)
FACT(wall_normal, lp_push_vec)
FACT(vertical_speed, lp_push_number)
FACT(can_jump, lp_push_boolean)
FACT(speed, lp_push_number)
FACT(pitch, lp_push_number)
FACT(bend, lp_push_number)
FACT(lean, lp_push_number)
FACT(stride_phase, lp_push_number)
FACT(immersion, lp_push_number)
FACT(backing, lp_push_boolean)
FACT(crouched, lp_push_boolean)
FACT(custom_gravity, lp_push_boolean)
FACT(grounded, lp_push_boolean)
FACT(mode, lp_push_text)
FACT(gait, lp_push_text)
FACT(material, lp_push_text)
FACT(order, lp_push_text)
FACT(current_order, lp_push_text)
FACT(path, lp_push_path)

static int get_step(lua_State *L) {
    const LuaMover *mover = lua_touserdata(L, 1);
    size_t step = lope_mover_step(lp_core_of(L, mover), mover->handle);
    step ? lua_pushinteger(L, (lua_Integer)step) : lua_pushnil(L);
    return 1;
}

static int get_ground(lua_State *L) {
    const LuaMover *mover = lua_touserdata(L, 1);
    return lp_push_solid(L, mover->world, lope_mover_ground(lp_core_of(L, mover), mover->handle));
}

static int get_wall(lua_State *L) {
    const LuaMover *mover = lua_touserdata(L, 1);
    return lp_push_solid(L, mover->world, lope_mover_wall(lp_core_of(L, mover), mover->handle));
}

static int get_valid(lua_State *L) {
    return lp_push_boolean(L, lp_mover_is_valid(lua_touserdata(L, 1)));
}

static int get_name(lua_State *L) {
    lua_getiuservalue(L, 1, MOVER_NAME);
    return 1;
}

static int get_world(lua_State *L) {
    lp_core_of(L, lua_touserdata(L, 1));
    lua_getiuservalue(L, 1, HANDLE_WORLD);
    return 1;
}

static inline int push_view(lua_State *L, int slot, void (*make)(lua_State *)) {
    lp_core_of(L, lua_touserdata(L, 1));
    return lp_push_view(L, slot, make);
}

static int get_steering(lua_State *L) {
    return push_view(L, MOVER_STEERING, lp_push_steering_view);
}

static int get_frame(lua_State *L) {
    return push_view(L, MOVER_FRAME, lp_push_frame_view);
}

static int get_input(lua_State *L) {
    return push_view(L, MOVER_INPUT, lp_push_input_view);
}

static int drawn(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    lope_pose pose = lope_mover_drawn(mover->world->core, mover->handle);
    lp_push_vec(L, pose.position);
    return 1 + lp_push_quat(L, pose.rotation);
}

typedef bool PlaceFn(const lope_world *, lope_mover, double, lope_place *, lope_error *);

static int push_place(lua_State *L, PlaceFn *find, const char *name) {
    const LuaMover *mover = lp_mover_self(L);
    double given = lp_to_number(L, 2, name);
    lope_place place;
    lope_error error;
    lp_finish(L, find(mover->world->core, mover->handle, given, &place, &error), &error);
    lp_push_vec(L, place.position);
    return 1 + lp_push_vec(L, place.facing);
}

static int spine(lua_State *L) {
    return push_place(L, lope_mover_spine, "t");
}

static int predict(lua_State *L) {
    return push_place(L, lope_mover_predict, "seconds");
}

static int next_random(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    return lp_push_number(L, lope_mover_random(mover->world->core, mover->handle));
}

static int distance_to(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    lope_point place = lp_to_place(L, 2, mover->world, "target");
    lope_point feet = lope_mover_position(lp_core_of(L, mover), mover->handle);
    return lp_push_finite(L, vec_distance(feet, place));
}

static int sees(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L),
                   *other = lp_test_neighbour(L, 2, mover->world, "target");
    double range = lua_isnoneornil(L, 3) ? INFINITY : lp_to_size(L, 3, "range");
    double angle = lua_isnoneornil(L, 4) ? 180 : lp_to_number(L, 4, "angle");
    lope_point point = other ? (lope_point){0} : lp_to_vec(L, 2, "target");
    const lope_world *core = lp_core_of(L, mover);
    lope_error error;
    bool seen = false;
    bool ok = other
                  ? lope_mover_sees(core, mover->handle, other->handle, range, angle, &seen, &error)
                  : lope_mover_sees_point(core, mover->handle, point, range, angle, &seen, &error);
    lp_finish(L, ok, &error);
    return lp_push_boolean(L, seen);
}

static int probe(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    lope_probe_def def = lope_probe_defaults();
    def.direction = lp_to_vec(L, 2, "direction");
    def.distance = lp_to_number(L, 3, "distance");
    if (!lua_isnoneornil(L, 4)) def.margin = lp_to_number(L, 4, "margin");
    if (!lua_isnoneornil(L, 5)) def.material = lp_to_text(L, 5, "material");
    lope_probe found;
    lope_error error;
    lp_finish(L, lope_mover_probe(lp_core_of(L, mover), mover->handle, &def, &found, &error),
              &error);
    lp_push_number(L, found.distance);
    lp_push_text(L, found.obstacle);
    lp_push_number(L, found.cost);
    return 3 + lp_push_number(L, found.share);
}

static int remove_mover(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    lope_error error;
    return lp_finish(L, lope_mover_remove(mover->world->core, mover->handle, &error), &error);
}

/* ---- Behaviours ---- */

static _Noreturn void no_such_behaviour(lua_State *L, const char *name) {
    Speller speller = {.word = name};
    lp_offer_behaviours(L, 1, &speller);
    lp_raise(L, "the mover has no behaviour '%s'%s", name, lp_spell_hint(&speller).text);
}

static BehaviourRun *push_named_run(lua_State *L) {
    lp_mover_self(L);
    const char *name = lp_to_text(L, 2, "behaviour");
    if (!lp_push_run(L, 1, 2)) no_such_behaviour(L, name);
    return lua_touserdata(L, -1);
}

static int state(lua_State *L) {
    push_named_run(L);
    return lp_push_state(L, -1);
}

static int paused(lua_State *L) {
    return lp_push_boolean(L, push_named_run(L)->paused);
}

static int resume(lua_State *L) {
    push_named_run(L);
    lp_resume_run(L, -1);
    return 0;
}

static int to_string(lua_State *L) {
    const LuaMover *mover = lp_self(L, TYPE_MOVER);
    const char *note = lp_mover_is_valid(mover) ? "" : ", removed";
    if (lua_getiuservalue(L, 1, MOVER_NAME) == LUA_TSTRING) {
        lua_pushfstring(L, "mover(%s%s)", lua_tostring(L, -1), note);
    } else {
        lua_pushfstring(L, "mover(#%I%s)", (lua_Integer)mover->handle.id, note);
    }
    return 1;
}

static const ClassMember members[] = {
    {"position", .get = get_position, .instead = "use mover:teleport(position)"},
    {"velocity", .get = get_velocity, .instead = "use mover:set_velocity(velocity)"},
    {"speed", .get = get_speed, .instead = "use mover:set { max_speed = ... } or mover:move(v)"},
    {"grounded", .get = get_grounded},
    {"ground", .get = get_ground},
    {"ground_normal", .get = get_ground_normal},
    {"wall", .get = get_wall},
    {"wall_normal", .get = get_wall_normal},
    {"can_jump", .get = get_can_jump},
    {"vertical_speed", .get = get_vertical_speed},
    {"material", .get = get_material, .instead = "give it to the solid or volume underfoot"},
    {"gravity", .get = get_gravity, .instead = "use mover:set_gravity(v)"},
    {"custom_gravity", .get = get_custom_gravity, .instead = "use mover:set_gravity(v)"},
    {"wanted_velocity", .get = get_wanted_velocity, .instead = "use mover:move(v) or an order"},
    {"crouched", .get = get_crouched, .instead = "use mover:crouch(true)"},
    {"backing", .get = get_backing, .instead = "use mover:back(v)"},
    {"immersion", .get = get_immersion},
    {"mode", .get = get_mode, .instead = "use mover:set_mode(name)"},
    {"pitch", .get = get_pitch},
    {"bend", .get = get_bend},
    {"lean", .get = get_lean},
    {"stride_phase", .get = get_stride_phase},
    {"gait", .get = get_gait, .instead = "it follows the speed; use steering:limit_gait(name)"},
    {"order", .get = get_order, .instead = "use mover:go_to, :follow, :face or :stop"},
    {"current_order", .get = get_current_order},
    {"step", .get = get_step},
    {"link", .get = lp_get_mover_link, .instead = "use mover:finish_link()"},
    {"finish_link", .call = lp_finish_link},
    {"path", .get = get_path, .instead = "use mover:follow(path)"},
    {"name", .get = get_name, .instead = "give it to world:add_mover { name = ... }"},
    {"valid", .get = get_valid, .instead = "use mover:remove()"},
    {"world", .get = get_world},
    {"frame", .get = get_frame, .instead = "use mover:face or mover:teleport(position, facing)"},
    {"steering", .get = get_steering},
    {"input", .get = get_input, .instead = "use mover:set_input(name, value)"},
    {"role", .get = lp_get_role, .instead = "use mover:set_role(name)"},
    {"network", .get = lp_get_network},
    {"drawn", .call = drawn},
    {"spine", .call = spine},
    {"joint", .call = lp_get_joint},
    {"skeleton", .call = lp_get_skeleton},
    {"skin", .call = lp_get_skin},
    {"pose_joints", .call = lp_pose_joints},
    {"skin_matrices", .call = lp_skin_matrices},
    {"legs", .get = lp_get_legs, .instead = "use mover:set { legs = ... }"},
    {"foot", .call = lp_read_foot},
    {"hip", .call = lp_read_hip},
    {"predict", .call = predict},
    {"random", .call = next_random},
    {"distance_to", .call = distance_to},
    {"sense_flock", .call = lp_sense_flock},
    {"sees", .call = sees},
    {"probe", .call = probe},
    {"move", .call = lp_give_move},
    {"back", .call = lp_give_back},
    {"look", .call = lp_give_look},
    {"move_away", .call = lp_give_move_away},
    {"set_input", .call = lp_give_input},
    {"jump", .call = lp_give_jump},
    {"add_impulse", .call = lp_give_impulse},
    {"add_force", .call = lp_give_force},
    {"root_motion", .call = lp_give_root_motion},
    {"scale", .call = lp_give_scale},
    {"go_to", .call = lp_give_go_to},
    {"go_along", .call = lp_give_go_along},
    {"keep_with", .call = lp_give_keep_with},
    {"follow", .call = lp_give_follow},
    {"detour", .call = lp_give_detour},
    {"face", .call = lp_give_face},
    {"sequence", .call = lp_give_sequence},
    {"stop", .call = lp_give_stop},
    {"teleport", .call = lp_teleport},
    {"set_velocity", .call = lp_set_velocity},
    {"set_gravity", .call = lp_set_own_gravity},
    {"place", .call = lp_place},
    {"crouch", .call = lp_crouch},
    {"constrain", .call = lp_constrain},
    {"set_mode", .call = lp_set_mode},
    {"remove", .call = remove_mover},
    {"get", .call = lp_get_setting},
    {"set", .call = lp_set_settings},
    {"unset", .call = lp_unset_setting},
    {"send", .call = lp_send_message},
    {"emit", .call = lp_emit_message},
    {"state", .call = state},
    {"paused", .call = paused},
    {"resume", .call = resume},
    {"set_role", .call = lp_set_role},
    {"write_packet", .call = lp_write_packet},
    {"read_packet", .call = lp_read_packet},
    {"save", .call = lp_save_mover},
    {"restore", .call = lp_restore_mover},
    {"hash", .call = lp_hash_mover},
    {0},
};

static const luaL_Reg metamethods[] = {{"__tostring", to_string}, {NULL, NULL}};

const Class lp_mover_class = {
    "mover", members, metamethods,
    "change a setting with mover:set { key = value }, and keep your own data in 'state'"};
