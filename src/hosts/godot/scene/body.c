#include "hosts/godot/scene/level.h"

#include <lope/navigation.h>

#include <float.h>

/* A body that has moved is read in each tick, until it has been still for this long. */
#define ACTIVE_TIME 0.5 /* s */

/* A body whose move differs by more than this from its last was teleported, and carries nobody. */
#define LONGEST_JERK 0.5 /* m */

/* As in docs/surfaces.md. */
#define SETTLED_SPEED 0.15     /* m/s */
#define SETTLED_TOLERANCE 0.12 /* m */
#define SETTLING_TIME 0.1      /* s */

#define HEAVIEST 1e20 /* kg, for a body that may turn but not travel */

/* Of PhysicsServer3D. */
enum { MODE_RIGID = 2, FIRST_LINEAR_AXIS = 1, FIRST_ANGULAR_AXIS = 8 };

static lope_vec degrees_of(lope_vec radians) {
    return lope_vec_scale(radians, 180 / HALF_TURN);
}

static double radians_a_second(const lope_motion *motion) {
    return lope_vec_length(motion->spin) * (HALF_TURN / 180);
}

double body_sweep(const PhysicsBody *body, lope_bounds box, double dt) {
    if (!body->active) return 0;
    double step = lope_vec_length(body->motion.velocity) * dt;
    double angle = smaller(radians_a_second(&body->motion) * dt, 2);
    return angle > 0 ? step + angle * (box_reach(box, body->motion.center) + step) : step;
}

void body_bound(Level *level, PhysicsBody *body) {
    body->bounds = affine_bounds(&body->pose, tree_bounds(&body->tree));
    body->swept = box_grow(body->bounds, body_sweep(body, body->bounds, level->dt));
    level_loosen(level, body);
}

/* ---- Rigid bodies ---- */

static lope_vec free_axes(const Level *level, const PhysicsBody *body, int64_t first) {
    double is_free[3];
    for (int i = 0; i < 3; i++)
        is_free[i] = !gd_to_bool(
            gd_call(level->server, "body_is_axis_locked", body->rid, gd_int(first << i)));
    return (lope_vec){is_free[0], is_free[1], is_free[2]};
}

/* Movers push a body at the same time, so each is given an equal share of its mass. */
static void read_mass(const Level *level, PhysicsBody *body, Var state) {
    double parts = body->pushed + 1 == level->tick ? (double)body->pushers : 1;
    body->free_axes = free_axes(level, body, FIRST_LINEAR_AXIS);
    double inverse_mass = gd_to_float(gd_call(state, "get_inverse_mass"));
    if (lope_vec_length(body->free_axes) == 0) inverse_mass = 0;
    body->motion.mass = 1 / larger(parts * inverse_mass, 1 / HEAVIEST);
    Var tensor = gd_call(state, "get_inverse_inertia_tensor");
    const float *rows = gd_inside(&tensor);
    lope_vec spins = free_axes(level, body, FIRST_ANGULAR_AXIS);
    for (size_t i = 0; i < 3; i++, rows += 3) {
        lope_vec row = {rows[0] * spins.x, rows[1] * spins.y, rows[2] * spins.z};
        double is_free = i == 0 ? spins.x : i == 1 ? spins.y : spins.z;
        body->motion.inverse_inertia[i] = lope_vec_scale(row, parts * is_free);
    }
}

/* Far from the origin, a float's rounding is a good part of a tick's move. A rider must follow the
 * move that was really made. */
static lope_vec true_velocity(lope_vec velocity, lope_point from, lope_point to, double dt) {
    lope_vec step = lope_vec_sub(to, from);
    double rounding = 8 * FLT_EPSILON * lope_vec_length(to);
    bool agrees = lope_vec_distance(step, lope_vec_scale(velocity, dt)) <= rounding;
    return agrees && dt > 0 ? lope_vec_scale(step, 1 / dt) : velocity;
}

static void read_rigid_motion(const Level *level, PhysicsBody *body, Var state) {
    lope_point before = body->motion.center;
    lope_vec arm = gd_to_vector(gd_call(state, "get_center_of_mass"));
    lope_motion *motion = &body->motion;
    *motion = (lope_motion){
        .size = sizeof *motion, .center = lope_vec_add(body->pose.origin, arm), .dynamic = true};
    read_mass(level, body, state);
    if (gd_to_bool(gd_call(state, "is_sleeping"))) return;
    motion->velocity = true_velocity(gd_to_vector(gd_call(state, "get_linear_velocity")), before,
                                     motion->center, level->dt);
    motion->spin = degrees_of(gd_to_vector(gd_call(state, "get_angular_velocity")));
}

/* ---- Other bodies ---- */

/* Takes the motion from the move itself, so that it does not matter how the game made that. */
static void derive_motion(const Level *level, PhysicsBody *body, const Affine *from, bool watched) {
    lope_vec step = lope_vec_sub(body->pose.origin, from->origin);
    lope_vec turn = affine_turn_between(from, &body->pose);
    double jerk =
        lope_vec_distance(step, body->step) +
        lope_vec_distance(turn, body->turn) * box_reach(tree_bounds(&body->tree), (lope_point){0});
    lope_motion *motion = &body->motion;
    *motion = (lope_motion){.size = sizeof *motion, .center = body->pose.origin};
    if (watched && jerk <= LONGEST_JERK) {
        motion->velocity = lope_vec_scale(step, 1 / level->dt);
        motion->spin = degrees_of(lope_vec_scale(turn, 1 / level->dt));
    }
    if (level->stepping) body->step = step, body->turn = turn;
    if (!body->conveys) return;
    Var node = gd_object_by_id(body->node);
    lope_vec spin = degrees_of(gd_to_vector(gd_call(node, "get_constant_angular_velocity")));
    lope_vec velocity = gd_to_vector(gd_call(node, "get_constant_linear_velocity"));
    motion->velocity = lope_vec_add(motion->velocity, velocity);
    motion->spin = lope_vec_add(motion->spin, spin);
}

/* ---- Navigation ---- */

static double speed_of(const PhysicsBody *body) {
    return lope_vec_length(body->motion.velocity) +
           radians_a_second(&body->motion) * box_reach(body->bounds, body->motion.center);
}

static bool has_drifted(const PhysicsBody *body) {
    return !(lope_vec_distance(body->bounds.min, body->settled.min) <= SETTLED_TOLERANCE &&
             lope_vec_distance(body->bounds.max, body->settled.max) <= SETTLED_TOLERANCE);
}

static void unsettle(const Level *level, PhysicsBody *body) {
    if (lope_world_surfaces(level->world, NULL, 0) > 0) level_report(level, body->settled);
    body->settled = NO_BOUNDS;
    body->unreported = false;
}

/* A surface has a movable body only while that is slow. */
static void settle(const Level *level, PhysicsBody *body) {
    if (speed_of(body) > SETTLED_SPEED) {
        body->slow = 0;
        unsettle(level, body);
        return;
    }
    body->slow += level->dt;
    if (has_drifted(body)) {
        unsettle(level, body);
        body->settled = body->bounds;
        body->unreported = true;
    }
    if (!body->unreported || (body->active && level->stepping && body->slow < SETTLING_TIME))
        return;
    unsettle(level, body);
    body->settled = body->bounds;
}

/* ---- Following ---- */

/* A node is where it is drawn. The server learns of a kinematic body's move only a tick later. */
static Affine read_transform(const PhysicsBody *body, Var state) {
    bool from_server = body->rigid || body->kind == BODY_BARE;
    return affine_of(from_server ? gd_call(state, "get_transform")
                                 : gd_call(gd_object_by_id(body->node), "get_global_transform"));
}

static void set_layers(Level *level, PhysicsBody *body, bool present) {
    Var layers =
        present ? gd_call(level->server, "body_get_collision_layer", body->rid) : gd_int(0);
    if (body->layers == (uint32_t)gd_to_int(layers)) return;
    body->layers = (uint32_t)gd_to_int(layers);
    level_report(level, box_join(body->bounds, body->settled));
}

/* Returns whether the pose is new. */
static bool set_transform(Level *level, PhysicsBody *body, const Affine *transform) {
    if (affine_equal(transform, &body->transform) || !affine_is_sane(transform)) return false;
    Affine stretch;
    body->transform = *transform;
    affine_split(transform, &body->pose, &stretch);
    body->rotation = affine_quat(&body->pose);
    if (affine_axes_match(&stretch, &body->stretch)) return true;
    body->stretch = stretch;
    shapes_place(level, body);
    return true;
}

/* Movers cache the fixed bodies, so the world must hear when a body becomes one, or stops. */
static void classify(Level *level, PhysicsBody *body, bool moved) {
    bool moves =
        moved || lope_vec_length(body->motion.velocity) + lope_vec_length(body->motion.spin) > 0;
    bool was_active = body->active, was_movable = body->movable;
    body->still = moves ? 0 : body->still + level->dt;
    body->active = body->still < ACTIVE_TIME;
    body->movable = body->rigid || body->active;
    lope_bounds before = body->bounds;
    if (body->active || was_active) body_bound(level, body);
    if (body->movable != was_movable) {
        level_report(level, box_join(before, body->settled));
        body->settled = body->movable ? NO_BOUNDS : body->bounds;
    }
    if (body->movable) settle(level, body);
}

static void read_state(Level *level, PhysicsBody *body, Var state, bool rigid) {
    bool is_new = body->followed == 0;
    bool watched = level->stepping && body->followed + 1 == level->tick && level->dt > 0;
    body->rigid = rigid && !gd_is_nil(state);
    Affine from = body->pose, transform = read_transform(body, state);
    bool moved = set_transform(level, body, &transform) && !is_new;
    bool in_space = gd_equal(gd_call(level->server, "body_get_space", body->rid), level->space);
    set_layers(level, body, in_space && affine_is_sane(&transform));
    if (body->rigid) {
        read_rigid_motion(level, body, state);
    } else {
        derive_motion(level, body, moved ? &from : &body->pose, watched && !is_new && !body->fresh);
    }
    shapes_check_count(level, body);
    classify(level, body, moved);
    body->fresh = (is_new || body->fresh) && !level->stepping;
}

static bool is_rigid(const Level *level, const PhysicsBody *body) {
    return gd_to_int(gd_call(level->server, "body_get_mode", body->rid)) >= MODE_RIGID;
}

bool body_follow(Level *level, PhysicsBody *body) {
    if (body->gone) return false;
    if (level->stepping && body->followed == level->tick) return true;
    /* Without queries, only a plain node can be read in safety. */
    if (!level->can_query && (body->kind != BODY_NODE || body->rigid)) return false;
    GdMark mark = gd_mark();
    bool is_node = body->kind == BODY_NODE, rigid = is_node && is_rigid(level, body);
    /* A body that has been freed has no state. A node's is there as long as the node is. */
    Var state = level->can_query && (rigid || !is_node)
                    ? gd_call(level->server, "body_get_direct_state", body->rid)
                    : GD_NIL;
    if (!is_node && gd_is_nil(state)) {
        level_remove(level, body);
    } else {
        read_state(level, body, state, rigid || (body->kind == BODY_BARE && is_rigid(level, body)));
        body->followed = level->tick;
    }
    gd_release(mark);
    return !body->gone;
}
