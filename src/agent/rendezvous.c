#include "agent/rendezvous.h"

#include "agent/drift.h"
#include "base/trig.h"
#include "gravity/frame.h"
#include "path/curve.h"
#include "steer/bends.h"

/* Seconds: the longest wait for a rendezvous, and the steps in which it is looked for. */
#define LATEST_RENDEZVOUS 600.0
#define RENDEZVOUS_STEP 0.25

/* A rendezvous allows this many times the reckoned time, and these seconds to settle and turn. */
#define TIME_MARGIN 1.05
#define SETTLING_TIME 0.4

/* Seconds and metres. An uneven flow may bring a body late, or back again, so a body that has
 * parked waits for this long, unless it is carried this far past the goal. */
#define LONGEST_DELAY 7.0
#define CARRIED_PAST 2.5

/* Seconds. On ground that sways, a body waits this long to be brought back. */
#define LONGEST_SWAY 14.0

/* The flow at a point that is `offset` from one where it is known, on ground that turns. */
static lope_vec flow_at(const Traveller *traveller, lope_vec flow, lope_vec offset) {
    return vec_add_scaled(flow, vec_cross(traveller->frame->up, offset),
                          traveller->spin * LP_RADIANS);
}

/* On ground that turns by an angle A, the body is carried along an arc. Its chord points half way
 * round, and is shorter than the arc by sin(A / 2) / (A / 2). */
void lp_rendezvous_project(const Rendezvous *rendezvous, const Traveller *traveller,
                           lope_point goal, ProjectedBody *projection) {
    double half = rendezvous_turn(rendezvous, traveller) / 2,
           chord = lp_max(rendezvous->seconds, 0);
    if (half != 0) chord *= lp_sincos_degrees(half).sin / (half * LP_RADIANS);
    lope_vec flow = flow_at(traveller, rendezvous->flow, vec_sub(traveller->position, goal));
    Traveller *later = &projection->traveller;
    projection->frame = *traveller->frame;
    lp_frame_turn(&projection->frame, 2 * half);
    *later = *traveller;
    later->frame = &projection->frame;
    later->position =
        vec_add_scaled(traveller->position, lp_vec_rotate(flow, traveller->frame->up, half), chord);
    later->position = vec_sub(later->position, rendezvous->ridden);
    /* Upstream, the ground may be higher or lower. */
    if (!traveller->floats)
        later->position =
            vec_add(goal, vec_flatten(vec_sub(later->position, goal), traveller->frame->up));
    /* A body that can turn on the spot need not come to rest before it does. */
    later->adrift = traveller->steering->settings->min_turn_radius == 0;
    later->drifts = false;
    later->flow = VEC_ZERO;
    later->spin = 0;
}

lope_vec lp_rendezvous_gust(const Rendezvous *rendezvous, const Traveller *traveller,
                            lope_point goal) {
    if (rendezvous->rides) return VEC_ZERO;
    if (rendezvous->seconds <= 0) return traveller->flow;
    return vec_sub(traveller->flow,
                   flow_at(traveller, rendezvous->flow, vec_sub(traveller->position, goal)));
}

/* The time to turn to a goal, go there and turn to a heading. */
static double straight_time(const Traveller *traveller, CurvePose goal) {
    const Settings *settings = traveller->steering->settings;
    double distance = lp_hypot(goal.x, goal.y), bearing = lp_atan2_degrees(goal.y, goal.x);
    double turn = fabs(bearing) + fabs(lp_wrap_degrees(goal.heading * LP_DEGREES - bearing));
    double speed = traveller_top_speed(traveller, false);
    return turn / lp_max(traveller->steering->facts.turn_rate, VEC_TINY) + distance / speed +
           speed / (2 * settings->acceleration) + speed / (2 * settings->braking);
}

/* The time to drive a curve from rest to rest, with each change of speed at the body's limits. */
static double driving_time(const Traveller *traveller, const Curve *curve, double radius,
                           double run_in) {
    const Settings *settings = traveller->steering->settings;
    double time = 0, last = 0;
    for (const CurveStep *step = curve->steps; step < curve->steps + CURVE_STEPS; step++) {
        if (step->travel == 0) continue;
        double speed = traveller_top_speed(traveller, step->travel < 0),
               length = fabs(step->travel) * radius;
        if (step->turn != TURN_NONE) speed = lp_min(speed, lp_bend_speed(traveller, radius));
        if (last * step->travel < 0) time += fabs(last) / (2 * settings->braking), last = 0;
        double change = speed - fabs(last), faster = lp_max(speed, fabs(last));
        time += length / speed +
                change * change /
                    (2 * faster * (change > 0 ? settings->acceleration : settings->braking));
        last = copysign(speed, step->travel);
    }
    if (run_in > 0)
        time += last > 0 ? run_in / last : 2 * sqrt(2 * run_in / settings->acceleration);
    return time + fabs(last) / (2 * settings->braking);
}

static bool can_keep(const Rendezvous *rendezvous, const Traveller *traveller, const Course *course,
                     lope_vec facing, double radius, double run_in) {
    const Settings *settings = traveller->steering->settings;
    ProjectedBody projection;
    lp_rendezvous_project(rendezvous, traveller, course->goal, &projection);
    lope_vec way = lope_frame_to_local(
        &projection.frame,
        vec_add_scaled(lp_course_way(course, &projection.traveller), vec_unit(facing), -run_in));
    CurvePose goal = {-way.z / radius, -way.x / radius,
                      lope_frame_yaw_to(&projection.frame, facing) * LP_RADIANS};
    double time;
    if (rendezvous->is_straight) {
        time =
            straight_time(traveller, (CurvePose){goal.x * radius, goal.y * radius, goal.heading});
    } else {
        Curve curve =
            lp_curve_to_pose((CurvePose){0}, goal, (CurveRules){rendezvous->reverses, VEC_TINY});
        time = driving_time(traveller, &curve, radius, run_in);
    }
    /* Each of its turns takes time to build up and to die away. */
    double lag = settings->turn_acceleration > 0
                     ? traveller->steering->facts.turn_rate / settings->turn_acceleration
                     : 0;
    return time * TIME_MARGIN + SETTLING_TIME + 3 * (lag + traveller->dt) <= rendezvous->seconds;
}

/* The time is a whole number of ticks, so that one ends with the body on the goal. */
bool lp_rendezvous_plan(Rendezvous *rendezvous, const Traveller *traveller, const Course *course,
                        lope_vec facing, double radius, double run_in) {
    double time = SETTLING_TIME,
           latest = lp_drift_outruns(traveller) ? LATEST_RENDEZVOUS / 10 : LATEST_RENDEZVOUS;
    rendezvous->flow =
        rendezvous->watched > 0 && !rendezvous->is_straight
            ? rendezvous->mean_flow
            : flow_at(traveller, traveller->flow, vec_sub(course->goal, traveller->position));
    rendezvous->rides = rendezvous->sways;
    rendezvous->ridden = VEC_ZERO;
    if (rendezvous->rides) rendezvous->flow = VEC_ZERO;
    while (time < latest && traveller_top_speed(traveller, false) > 0) {
        time += lp_max(RENDEZVOUS_STEP, time / 50);
        rendezvous->seconds = ceil(time / traveller->dt) * traveller->dt;
        for (int i = 0; i <= steering_backs_to_turn(traveller->steering->settings); i++) {
            rendezvous->reverses = i;
            if (can_keep(rendezvous, traveller, course, facing, radius, run_in))
                return rendezvous->active = true;
        }
    }
    return false;
}

void lp_rendezvous_advance(Rendezvous *rendezvous, const Traveller *traveller, lope_point goal) {
    lope_vec flow = flow_at(traveller, traveller->flow, vec_sub(goal, traveller->position));
    rendezvous->sways |= vec_dot(flow, rendezvous->flow) < 0;
    if (rendezvous->rides)
        rendezvous->ridden = vec_add_scaled(rendezvous->ridden, flow, traveller->dt);
    rendezvous->seconds -= traveller->dt;
    rendezvous->watched += traveller->dt;
    rendezvous->mean_flow =
        vec_lerp(rendezvous->mean_flow, flow, traveller->dt / rendezvous->watched);
}

bool lp_rendezvous_is_lost(const Rendezvous *rendezvous, const Traveller *traveller,
                           const Course *course) {
    if (rendezvous->rides) return rendezvous->seconds < -LONGEST_SWAY;
    lope_vec way = vec_flatten(lp_course_way(course, traveller), traveller->frame->up);
    bool recedes = vec_dot(way, traveller->flow) <= 0 && vec_length(way) > CARRIED_PAST;
    return rendezvous->seconds <
           (recedes || rendezvous->sways || !traveller->drifts ? 0 : -LONGEST_DELAY);
}
