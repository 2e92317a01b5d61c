/* Mode nav_walk: gliding over a navigation surface, with no look at any solid. */
#include "controller/move_context.h"
#include "nav/build/builder.h"
#include "nav/trace.h"
#include "walk/planes.h"

/* The rates at which the body takes the surface's height, in m/s, and its slope, in sines a
 * second. */
#define SETTLING_SPEED 0.25
#define TIPPING_RATE 1.5

/* cos 30 degrees. A surface whose up is farther from the mover's is for another gravity. */
#define SAME_FLOOR 0.866

/* Spacings from a goal that is known to be good, within which the body may leave the surface. */
#define NEAR_GOAL 1.5

#define NOTCH 0.5 /* spacings */

/* A body that overrides have made too large for every surface uses the surface of its base
 * tuning. */
Surface *lp_controller_own_surface(const Controller *controller, const SurfaceList *surfaces) {
    AgentProfile profile = lp_profile_of(controller_tuned(controller));
    Surface *own = lp_surface_for(surfaces, &profile);
    if (own) return own;
    profile = lp_profile_of(&controller->base->tuning.settings);
    return lp_surface_for(surfaces, &profile);
}

Surface *lp_controller_surface(const Controller *controller, const SurfaceList *surfaces) {
    return lp_surface_in_service(surfaces, lp_controller_own_surface(controller, surfaces));
}

Spot lp_controller_spot(const Controller *controller, const Surface *surface, NodeId near) {
    Spot spot = surface ? lp_surface_track(surface, near, controller->stance.feet) : (Spot){0};
    bool upright = spot.node && vec_dot(node_up(node_at(surface, spot.node)),
                                        controller_up(controller)) > SAME_FLOOR;
    return upright ? spot : (Spot){0};
}

static double height_over(const Controller *controller, const Surface *surface, Spot spot) {
    lope_point ground = lp_spot_on_ground(surface, spot, NULL).at;
    return vec_dot(vec_sub(controller->stance.feet, ground), controller_up(controller));
}

bool lp_controller_enter_surface(Controller *controller, const Surroundings *around) {
    const Surface *surface = lp_controller_surface(controller, around->surfaces);
    Spot spot = lp_controller_spot(controller, surface, controller->node);
    controller->node = spot.node;
    if (!spot.node) return false;
    lope_vec normal =
        controller->ground.solid.id ? controller->ground.normal : controller_up(controller);
    lp_controller_set_mode(controller, MODE_NAV_WALK);
    controller->ground.normal = normal;
    controller->hover = height_over(controller, surface, spot);
    return true;
}

/* The surface only approximates the ground, so the body is first set down on the real ground. */
bool lp_controller_leave_surface(Controller *controller, const Surroundings *around) {
    Walker walker = {.body = &controller->body, .stance = controller->stance};
    Travel travel = {.spare = controller->body.radius};
    if (!lp_walk_begin(&walker, around->memory, around->collision, &controller->cache, travel))
        return false;
    if (lp_walk_fit(&walker, controller->body.radius / 2))
        lp_walk_sink(&walker, walker.body->step_height);
    if (walker.ground.solid.id) {
        controller->stance = walker.stance;
        controller->velocity = vec_flatten(controller->velocity, controller_up(controller));
    }
    controller->mode = MODE_FALL;
    return lp_controller_look_round(controller, around);
}

static lope_vec within_planes(const Separation *separation, lope_vec up, lope_vec step) {
    Plane planes[MOST_SEPARATION_PLANES + 2];
    lope_vec allowed = VEC_ZERO;
    if (separation->count == 0) return step;
    for (size_t i = 0; i < separation->count; i++)
        planes[i] = (Plane){separation->planes[i].normal, -separation->planes[i].gap};
    planes[separation->count] = (Plane){up, 0};
    planes[separation->count + 1] = (Plane){vec_negate(up), 0};
    lp_planes_nearest(planes, separation->count + 2, step, &allowed);
    return allowed;
}

static bool is_near_good_goal(const Controller *controller, const Surface *surface) {
    return controller->request.trusts_goal &&
           controller->steering.facts.goal_distance < NEAR_GOAL * surface->facts.spacing;
}

/* From beside the surface, any step toward it is good. */
static bool try_step(const Controller *controller, const Surface *surface, Spot *spot,
                     lope_vec step) {
    lope_point point = vec_add(spot->at, step);
    Trace trace = trace_from(*spot, 0);
    if (lp_trace_toward(surface, &trace, point, INFINITY)) return *spot = trace.spot, true;
    Spot moved = lp_spot_moved(surface, *spot, point);
    bool nearer = vec_length(node_offset(node_at(surface, moved.node), moved.at)) <
                  vec_length(node_offset(node_at(surface, spot->node), spot->at));
    if (!(nearer && !lp_spot_is_clear(surface, *spot)) && !is_near_good_goal(controller, surface))
        return false;
    return *spot = moved, true;
}

/* The edge is ragged, and a route passes over its smaller notches. So must the body. */
static bool cross_notch(const Surface *surface, Spot *spot, lope_vec step) {
    double width = NOTCH * surface->facts.spacing;
    lope_point beyond = vec_add_scaled(spot->at, vec_unit(step), width);
    if (!lp_spot_is_clear(surface, lp_spot_moved(surface, *spot, beyond))) return false;
    *spot = lp_spot_moved(surface, *spot, vec_add(spot->at, vec_at_most(step, width)));
    return true;
}

/* Returns whether the edge of the surface turned it aside. */
static bool slide(const Controller *controller, const Surface *surface,
                  const Separation *separation, Spot *spot, lope_vec step) {
    for (int i = 0; i < SIDESTEPS; i++) {
        lope_vec tried = within_planes(separation, controller_up(controller),
                                       lp_sidestep(step, controller_up(controller), i));
        if (try_step(controller, surface, spot, tried)) return i > 0;
    }
    for (int i = 0; i < SIDESTEPS && controller->request.crosses_notches; i++) {
        lope_vec tried = within_planes(separation, controller_up(controller),
                                       lp_sidestep(step, controller_up(controller), i));
        if (cross_notch(surface, spot, tried)) return i > 0;
    }
    return true;
}

/* As in wall_slide.c, the body makes up the velocity that it lost between two spots. The direction
 * is found with the full wanted step, since a short step would catch in each notch. */
static Spot slide_on(const Controller *controller, const Surface *surface,
                     const Separation *separation, Spot from, Spot to, lope_vec velocity) {
    lope_vec wanted = lp_controller_wanted_along(controller, velocity);
    double speed = vec_length(velocity);
    if (vec_length(wanted) <= speed) return to;
    to = from;
    slide(controller, surface, separation, &to, vec_scale(wanted, controller->dt));
    lope_vec way = vec_flatten(vec_sub(to.at, from.at), controller_up(controller));
    speed = lp_sliding_speed(speed, vec_length(wanted), vec_length(way) / controller->dt);
    return lp_spot_moved(surface, from, vec_add(from.at, vec_at_most(way, speed * controller->dt)));
}

/* How far the ground under one end is above that under the middle. Past the edge of the surface,
 * the middle's slope goes on. */
static double rise_at(const Controller *controller, const Surface *surface, Spot middle,
                      lope_vec to_end) {
    lope_vec up = controller_up(controller);
    Spot end = lp_spot_moved(surface, middle, vec_add(middle.at, to_end));
    if (!lp_spot_is_clear(surface, end))
        return -vec_dot(to_end, controller->ground.normal) / vec_dot(up, controller->ground.normal);
    return vec_dot(vec_sub(lp_spot_on_ground(surface, end, NULL).at, middle.at), up);
}

/* Pitches a long body to the ground under its ends. Returns how high the ends then hold the
 * middle. */
static double rest_on_ends(Controller *controller, const Surface *surface, Spot middle) {
    double half = controller->body.half_length;
    lope_vec ahead = vec_scale(controller->heading.forward, half);
    double nose = rise_at(controller, surface, middle, ahead);
    double tail = rise_at(controller, surface, middle, vec_negate(ahead));
    double pitch = (nose - tail) / lp_hypot(nose - tail, 2 * half);
    pitch = controller->stance.pitch =
        lp_approach(controller->stance.pitch, pitch, TIPPING_RATE * controller->dt);
    double tipped = half * pitch / sqrt(1 - pitch * pitch);
    return lp_max(0, lp_max(nose - tipped, tail + tipped));
}

static void stand_on(Controller *controller, const Surface *surface, Spot spot) {
    lope_vec normal;
    spot = lp_spot_on_ground(surface, spot, &normal);
    controller->stance.frame = controller->heading;
    controller->ground = (Ground){.point = spot.at, .normal = normal};
    controller->node = spot.node;
    double held = controller->body.half_length > 0 ? rest_on_ends(controller, surface, spot) : 0;
    double speed =
        SETTLING_SPEED + (held > controller->hover ? vec_length(controller->velocity) / 2 : 0);
    controller->hover = lp_approach(controller->hover, held, speed * controller->dt);
    controller->stance.feet = vec_add_scaled(spot.at, controller_up(controller), controller->hover);
}

/* Whether both the goal and the ground just ahead are beyond the surface's range. */
static bool has_run_out(const Controller *controller, const Surface *surface) {
    if (!controller->request.leaves_range) return false;
    lope_vec ahead =
        vec_at_most(controller->request.aim.way, LONGEST_LINK * surface->facts.spacing);
    return !lp_surface_covers(surface, vec_add(controller->stance.feet, ahead), &(uint32_t){0});
}

/* Whether the surface may no longer be true where the mover is. */
static bool may_be_outdated(const Controller *controller, const Surface *surface, Spot spot) {
    Hull hull = lp_body_hull(&controller->body, &controller->stance);
    lope_bounds near = bounds_grow(lp_hull_bounds(&hull), controller->body.step_height);
    for (size_t i = 0; i < surface->change_count; i++) {
        if (bounds_touch(&surface->changes[i], &near)) return true;
    }
    if (node_at(surface, spot.node)->invalidated || surface->baseline->outdated) return true;
    return (surface->repairing || surface->repairs > 0) && !lp_spot_is_clear(surface, spot);
}

/* A repair takes some ticks, so until it is done the solids decide. */
static bool has_lost_ground(Controller *controller, const Surroundings *around,
                            MoveResult *result) {
    Walker walker = {.body = &controller->body, .stance = controller->stance};
    double depth =
        controller->body.step_height + fabs(controller->hover) + controller->body.radius / 4;
    if (!lp_walk_begin(&walker, around->memory, around->collision, &controller->cache,
                       (Travel){.spare = depth}))
        return result->out_of_memory = true, false;
    lp_walk_sink(&walker, depth);
    return !walker.ground.solid.id && walker.hit_count == 0;
}

void lp_move_over_surface(Controller *controller, const Surroundings *around, MoveResult *result) {
    const Surface *surface = lp_controller_surface(controller, around->surfaces);
    const Separation *separation = around->separation;
    if (surface && (surface->building || !surface->baseline)) {
        controller->velocity = VEC_ZERO; /* the body waits for the build */
        return;
    }
    Spot spot = lp_controller_spot(controller, surface, controller->node);
    controller->node = spot.node;
    if (!spot.node || has_run_out(controller, surface) ||
        (may_be_outdated(controller, surface, spot) &&
         has_lost_ground(controller, around, result))) {
        result->out_of_memory |= !lp_controller_leave_surface(controller, around);
        return;
    }
    if (controller->resized && !separation->no_headroom)
        lp_controller_resize_at_once(controller); /* the surface vouches for the room */
    lope_vec velocity = lp_walking_velocity(controller), step = vec_scale(velocity, controller->dt);
    if (!vec_is_zero(separation->push))
        slide(controller, surface, &(Separation){0}, &spot, separation->push);
    Spot from = spot;
    bool at_edge = !vec_is_zero(step) && slide(controller, surface, separation, &spot, step);
    bool held =
        at_edge || !vec_equal(within_planes(separation, controller_up(controller), step), step);
    if (held) spot = slide_on(controller, surface, separation, from, spot, velocity);
    stand_on(controller, surface, spot);
    lope_vec made = vec_flatten(vec_sub(spot.at, from.at), controller_up(controller));
    if (held) {
        velocity = vec_scale(made, 1 / controller->dt);
        lp_steering_blocked(&controller->steering, &controller->heading,
                            vec_sub(velocity, controller->drift));
    }
    controller->velocity =
        vec_onto_slope(velocity, controller->ground.normal, controller_up(controller));
    result->step = vec_add_scaled(made, controller->drift, -controller->dt);
    result->turned = controller->drive.turn;
    result->hindrance = !held ? HINDRANCE_NONE : at_edge ? HINDRANCE_WALL : HINDRANCE_CROWD;
}
