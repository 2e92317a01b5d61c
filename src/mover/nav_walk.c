/* Mode nav_walk: gliding over a navigation surface, with no look at any solid. */
#include "base/trig.h"
#include "mover/move_context.h"
#include "nav/build/builder.h"
#include "nav/trace.h"
#include "walk/planes.h"

/* m/s at which it comes to the surface's height, and sines a second at which it takes its slope. */
#define SETTLING_SPEED 0.25
#define TIPPING_RATE 1.5

/* cos 30 degrees. A surface whose up is farther from the mover's is for another gravity. */
#define SAME_FLOOR 0.866

/* Spacings from a goal that is known to be good, within which it may leave the surface for it. */
#define NEAR_GOAL 1.5

#define NOTCH 0.5 /* spacings */

/* One that a script has made larger than any surface allows for keeps to its tuning's. */
Surface *lp_mover_own_surface(const Mover *mover, const Surroundings *around) {
    AgentProfile kind = lp_profile_of(mover_tuned(mover));
    Surface *own = lp_surface_for(around->surfaces, &kind);
    if (own) return own;
    kind = lp_profile_of(&mover->base->tuning.settings);
    return lp_surface_for(around->surfaces, &kind);
}

Surface *lp_mover_surface(const Mover *mover, const Surroundings *around) {
    return lp_surface_in_service(around->surfaces, lp_mover_own_surface(mover, around));
}

Spot lp_mover_spot(Mover *mover, const Surface *surface) {
    Spot spot = surface ? lp_surface_track(surface, mover->node, mover->stance.feet) : (Spot){0};
    bool upright =
        spot.node && vec_dot(node_up(node_at(surface, spot.node)), mover_up(mover)) > SAME_FLOOR;
    mover->node = upright ? spot.node : 0;
    return upright ? spot : (Spot){0};
}

static double height_over(const Mover *mover, const Surface *surface, Spot spot) {
    lope_point ground = lp_spot_on_ground(surface, spot, NULL).at;
    return vec_dot(vec_sub(mover->stance.feet, ground), mover_up(mover));
}

bool lp_mover_enter_surface(Mover *mover, const Surroundings *around) {
    const Surface *surface = lp_mover_surface(mover, around);
    Spot spot = lp_mover_spot(mover, surface);
    if (!spot.node) return false;
    lope_vec normal = mover->ground.solid.id ? mover->ground.normal : mover_up(mover);
    lp_mover_set_mode(mover, MODE_NAV_WALK);
    mover->ground.normal = normal;
    mover->hover = height_over(mover, surface, spot);
    return true;
}

/* The surface is only near the ground, so it is first set down on that. */
bool lp_mover_leave_surface(Mover *mover, const Surroundings *around) {
    Walker walker = {.body = &mover->body, .stance = mover->stance};
    Travel travel = {.spare = mover->body.radius};
    if (!lp_walk_begin(&walker, around->memory, around->collision, &mover->cache, travel))
        return false;
    if (lp_walk_fit(&walker, mover->body.radius / 2))
        lp_walk_sink(&walker, walker.body->step_height);
    if (walker.ground.solid.id) {
        mover->stance = walker.stance;
        mover->velocity = vec_flatten(mover->velocity, mover_up(mover));
    }
    mover->mode = MODE_FALL;
    return lp_mover_look_round(mover, around);
}

static lope_vec within_planes(const Bounds *bounds, lope_vec up, lope_vec step) {
    Plane planes[MOST_SEPARATION_PLANES + 2];
    lope_vec allowed = VEC_ZERO;
    if (bounds->count == 0) return step;
    for (size_t i = 0; i < bounds->count; i++)
        planes[i] = (Plane){bounds->planes[i].normal, -bounds->planes[i].gap};
    planes[bounds->count] = (Plane){up, 0};
    planes[bounds->count + 1] = (Plane){vec_negate(up), 0};
    lp_planes_nearest(planes, bounds->count + 2, step, &allowed);
    return allowed;
}

static bool is_near_good_goal(const Mover *mover, const Surface *surface) {
    const Routing *routing = &mover_order(mover)->routing;
    return routing->stage == ROUTE_LAST_LEG && !routing->shortfall &&
           mover->steering.facts.goal_distance < NEAR_GOAL * surface->facts.spacing;
}

/* From beside the surface, any step toward it is good. */
static bool try_step(const Mover *mover, const Surface *surface, Spot *spot, lope_vec step) {
    lope_point point = vec_add(spot->at, step);
    Trace trace = trace_from(*spot, 0);
    if (lp_trace_toward(surface, &trace, point, INFINITY)) return *spot = trace.spot, true;
    Spot moved = lp_spot_moved(surface, *spot, point);
    bool nearer = vec_length(node_offset(node_at(surface, moved.node), moved.at)) <
                  vec_length(node_offset(node_at(surface, spot->node), spot->at));
    if (!(nearer && !lp_spot_is_clear(surface, *spot)) && !is_near_good_goal(mover, surface))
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
static bool slide(const Mover *mover, const Surface *surface, const Bounds *bounds, Spot *spot,
                  lope_vec step) {
    for (int i = 0; i < SIDESTEPS; i++) {
        lope_vec tried =
            within_planes(bounds, mover_up(mover), lp_sidestep(step, mover_up(mover), i));
        if (try_step(mover, surface, spot, tried)) return i > 0;
    }
    for (int i = 0; i < SIDESTEPS && routing_has_path(&mover_order(mover)->routing); i++) {
        lope_vec tried =
            within_planes(bounds, mover_up(mover), lp_sidestep(step, mover_up(mover), i));
        if (cross_notch(surface, spot, tried)) return i > 0;
    }
    return true;
}

/* As in wall_slide.c, it makes up for the share of its velocity that it lost between two spots. The
 * way is found with the step that it wants, since a short one would catch in each notch. */
static Spot slide_on(const Mover *mover, const Surface *surface, const Bounds *bounds, Spot from,
                     Spot to, lope_vec velocity) {
    lope_vec wanted = lp_mover_wanted_along(mover, velocity);
    double speed = vec_length(velocity);
    if (vec_length(wanted) <= speed) return to;
    to = from;
    slide(mover, surface, bounds, &to, vec_scale(wanted, mover->dt));
    lope_vec way = vec_flatten(vec_sub(to.at, from.at), mover_up(mover));
    speed = lp_sliding_speed(speed, vec_length(wanted), vec_length(way) / mover->dt);
    return lp_spot_moved(surface, from, vec_add(from.at, vec_at_most(way, speed * mover->dt)));
}

/* How far the ground under one end is above that under the middle. Past the edge of the surface,
 * the middle's slope goes on. */
static double rise_at(const Mover *mover, const Surface *surface, Spot middle, lope_vec to_end) {
    lope_vec up = mover_up(mover);
    Spot end = lp_spot_moved(surface, middle, vec_add(middle.at, to_end));
    if (!lp_spot_is_clear(surface, end))
        return -vec_dot(to_end, mover->ground.normal) / vec_dot(up, mover->ground.normal);
    return vec_dot(vec_sub(lp_spot_on_ground(surface, end, NULL).at, middle.at), up);
}

/* Pitches a long body to the ground under its ends. Returns how high they then hold its middle. */
static double rest_on_ends(Mover *mover, const Surface *surface, Spot middle) {
    double half = mover->body.half_length;
    lope_vec ahead = vec_scale(mover->heading.forward, half);
    double nose = rise_at(mover, surface, middle, ahead);
    double tail = rise_at(mover, surface, middle, vec_negate(ahead));
    double pitch = (nose - tail) / lp_hypot(nose - tail, 2 * half);
    pitch = mover->stance.pitch = lp_approach(mover->stance.pitch, pitch, TIPPING_RATE * mover->dt);
    double tipped = half * pitch / sqrt(1 - pitch * pitch);
    return lp_max(0, lp_max(nose - tipped, tail + tipped));
}

static void stand_on(Mover *mover, const Surface *surface, Spot spot) {
    lope_vec normal;
    spot = lp_spot_on_ground(surface, spot, &normal);
    mover->stance.frame = mover->heading;
    mover->ground = (Ground){.point = spot.at, .normal = normal};
    mover->node = spot.node;
    double held = mover->body.half_length > 0 ? rest_on_ends(mover, surface, spot) : 0;
    double speed = SETTLING_SPEED + (held > mover->hover ? vec_length(mover->velocity) / 2 : 0);
    mover->hover = lp_approach(mover->hover, held, speed * mover->dt);
    mover->stance.feet = vec_add_scaled(spot.at, mover_up(mover), mover->hover);
}

/* Its goal is beyond the range, and so is the ground just ahead. */
static bool has_run_out(const Mover *mover, const Surface *surface) {
    const Routing *routing = &mover_order(mover)->routing;
    if (!routing->runs_out || routing->stage != ROUTE_LAST_LEG) return false;
    lope_vec ahead = vec_at_most(mover->aim.way, LONGEST_LINK * surface->facts.spacing);
    return !lp_surface_covers(surface, vec_add(mover->stance.feet, ahead), &(uint32_t){0});
}

/* Whether the surface may no longer be true where the mover is. */
static bool is_in_doubt(const Mover *mover, const Surface *surface, Spot spot) {
    Hull hull = lp_body_hull(&mover->body, &mover->stance);
    lope_bounds near = bounds_grow(lp_hull_bounds(&hull), mover->body.step_height);
    for (size_t i = 0; i < surface->change_count; i++) {
        if (bounds_touch(&surface->changes[i], &near)) return true;
    }
    if (node_at(surface, spot.node)->invalidated || surface->baseline->outdated) return true;
    return (surface->repairing || surface->repairs > 0) && !lp_spot_is_clear(surface, spot);
}

/* A repair takes some ticks, so until it is done the solids decide. */
static bool has_lost_ground(Mover *mover, const Surroundings *around, Progress *progress) {
    Walker walker = {.body = &mover->body, .stance = mover->stance};
    double depth = mover->body.step_height + fabs(mover->hover) + mover->body.radius / 4;
    if (!lp_walk_begin(&walker, around->memory, around->collision, &mover->cache,
                       (Travel){.spare = depth}))
        return progress->out_of_memory = true, false;
    lp_walk_sink(&walker, depth);
    return !walker.ground.solid.id && walker.hit_count == 0;
}

bool lp_mover_nav_walk(Mover *mover, const Surroundings *around, Progress *progress) {
    const Surface *surface = lp_mover_surface(mover, around);
    const Bounds *bounds = around->bounds;
    if (surface && (surface->building || !surface->baseline))
        return mover->velocity = VEC_ZERO, true; /* it waits */
    Spot spot = lp_mover_spot(mover, surface);
    if (!spot.node || has_run_out(mover, surface) ||
        (is_in_doubt(mover, surface, spot) && has_lost_ground(mover, around, progress)))
        return lp_mover_leave_surface(mover, around);
    if (mover->resized && !bounds->no_headroom)
        lp_mover_resize_at_once(mover); /* the surface vouches for the room */
    lope_vec velocity = lp_walking_velocity(mover), step = vec_scale(velocity, mover->dt);
    if (!vec_is_zero(bounds->push)) slide(mover, surface, &(Bounds){0}, &spot, bounds->push);
    Spot from = spot;
    bool at_edge = !vec_is_zero(step) && slide(mover, surface, bounds, &spot, step);
    bool held = at_edge || !vec_equal(within_planes(bounds, mover_up(mover), step), step);
    if (held) spot = slide_on(mover, surface, bounds, from, spot, velocity);
    stand_on(mover, surface, spot);
    lope_vec made = vec_flatten(vec_sub(spot.at, from.at), mover_up(mover));
    if (held) {
        velocity = vec_scale(made, 1 / mover->dt);
        lp_steering_blocked(&mover->steering, &mover->heading, vec_sub(velocity, mover->drift));
    }
    mover->velocity = vec_onto_slope(velocity, mover->ground.normal, mover_up(mover));
    progress->step = vec_add_scaled(made, mover->drift, -mover->dt);
    progress->turned = mover->drive.turn;
    progress->hindrance = !held ? HINDRANCE_NONE : at_edge ? HINDRANCE_WALL : HINDRANCE_CROWD;
    return true;
}
