#include "agent/drift.h"

#include "base/trig.h"
#include "gravity/frame.h"
#include "path/curve.h"
#include "steer/bends.h"

/* A body that does not strafe keeps this many times the flow's speed over the ground, if it can.
 * Slower, it would have to swing its nose far into the flow as it brakes. */
#define STEERAGE 2.0

/* The share of its top rate of turn that a three-point turn keeps up, with its stops. */
#define SHUFFLING_SHARE 0.4

/* Seconds: the longest wait for a rendezvous, and the steps in which it is looked for. */
#define LATEST_RENDEZVOUS 600.0
#define RENDEZVOUS_STEP 0.25

/* A rendezvous allows this many times the reckoned time, and these seconds to settle and turn. */
#define TIME_MARGIN 1.05
#define SETTLING_TIME 0.75

static double top_speed(const Traveller *traveller, bool backing) {
    const Settings *settings = traveller->steering->settings;
    return lp_min(backing ? settings->reverse_speed : settings->max_speed, traveller->speed_limit);
}

bool lp_drift_outruns(const Traveller *traveller) {
    return traveller->adrift &&
           lp_hypot(vec_length(traveller->flow), traveller->lift) >= top_speed(traveller, false);
}

/* ---- Crabbing ---- */

/* The wind triangle: the greatest g for which |g track - flow| is the body's speed. Not above 0 if
 * the body cannot keep to that track. */
static double ground_speed(lope_vec track, lope_vec flow, double speed) {
    lope_vec across = vec_flatten(flow, track);
    double spare = speed * speed - vec_dot(across, across);
    return spare < 0 ? 0 : vec_dot(flow, track) + sqrt(spare);
}

static double wanted_ground_speed(const Traveller *traveller, const Aim *aim, double distance,
                                  double most) {
    const Settings *settings = traveller->steering->settings;
    double speed =
        lp_min(aim->speed_limit, lp_stopping_speed(aim->stop_in, settings->braking, traveller->dt));
    if (!steering_strafes(settings)) speed = lp_max(speed, STEERAGE * vec_length(traveller->flow));
    speed = lp_min(speed, most);
    /* In long ticks it would step over a small goal. */
    return aim->within > 0 && speed * traveller->dt > aim->within
               ? lp_speed_to_land_on(distance, speed, traveller->dt)
               : speed;
}

static void crab(const Traveller *traveller, Aim *aim) {
    lope_vec up = traveller->frame->up, level = vec_flatten(aim->way, up), track = vec_unit(level);
    double distance = vec_length(level);
    double swing =
        fabs(traveller->spin) * LP_RADIANS * traveller->steering->settings->min_turn_radius;
    aim->drift = vec_length(traveller->flow) + swing;
    aim->backing &= steering_may_back(traveller->steering, aim);
    double most = ground_speed(track, traveller->flow, top_speed(traveller, aim->backing));
    if (most <= 0 && distance > 0) return; /* heading for the target at least crosses a stream */
    double speed = wanted_ground_speed(traveller, aim, distance, most);
    lope_vec own = vec_sub(vec_scale(track, speed), traveller->flow);
    double time = lp_max(speed > 0 ? distance / speed : 0, traveller->dt);
    aim->way = vec_add_scaled(vec_sub(aim->way, level), own, time);
    if (distance > 0) aim->pursuit *= vec_length(own) * time / distance;
    aim->speed_limit = vec_length(own);
    aim->stop_in = INFINITY;
}

/* Against ground that turns, the long way round may be the sooner. */
static void choose_side(const Traveller *traveller, Aim *aim) {
    const Settings *settings = traveller->steering->settings;
    double error = lope_frame_yaw_to(traveller->frame, aim->direction),
           spin = fabs(traveller->spin);
    double rate = traveller->steering->facts.turn_rate;
    if (settings->min_turn_radius > 0)
        rate = lp_min(rate, SHUFFLING_SHARE * settings->max_speed / 2 / settings->min_turn_radius *
                                LP_DEGREES);
    if (error * traveller->spin < 0 &&
        fabs(error) * (rate + spin) > (360 - fabs(error)) * (rate - spin))
        aim->direction = lp_vec_rotate(traveller->frame->forward, traveller->frame->up,
                                       copysign(90, traveller->spin));
}

void lp_drift_compensate(const Traveller *traveller, Aim *aim) {
    if (aim->kind == AIM_FACE) {
        choose_side(traveller, aim);
    } else if (aim->kind == AIM_TARGET && !aim->settled) {
        crab(traveller, aim);
    } else {
        return;
    }
    aim->spin = traveller->spin;
}

/* ---- Rendezvous ---- */

/* On ground that turns by an angle A, the body is carried along an arc. Its chord points half way
 * round, and is shorter than the arc by sin(A / 2) / (A / 2). */
void lp_drift_project(const Traveller *traveller, double seconds, Projection *projection) {
    double half = traveller->spin * seconds / 2;
    double chord =
        half == 0 ? seconds : seconds * lp_sincos_degrees(half).sin / (half * LP_RADIANS);
    Traveller *later = &projection->traveller;
    projection->frame = *traveller->frame;
    lp_frame_turn(&projection->frame, 2 * half);
    *later = *traveller;
    later->frame = &projection->frame;
    later->position = vec_add_scaled(
        traveller->position, lp_vec_rotate(traveller->flow, traveller->frame->up, half), chord);
    later->adrift = later->drifts = false;
    later->flow = VEC_ZERO;
    later->spin = 0;
}

void lp_drift_unproject(const Traveller *traveller, double seconds, Aim *aim) {
    double turn = -traveller->spin * seconds;
    aim->way = lp_vec_rotate(aim->way, traveller->frame->up, turn);
    aim->direction = lp_vec_rotate(aim->direction, traveller->frame->up, turn);
}

/* The time to drive a curve from rest to rest, with each change of speed at the body's limits. */
static double driving_time(const Traveller *traveller, const Curve *curve, double radius) {
    const Settings *settings = traveller->steering->settings;
    double time = 0, last = 0;
    for (const CurveStep *step = curve->steps; step < curve->steps + CURVE_STEPS; step++) {
        if (step->travel == 0) continue;
        double speed = top_speed(traveller, step->travel < 0), length = fabs(step->travel) * radius;
        if (step->turn != TURN_NONE) speed = lp_min(speed, lp_bend_speed(traveller, radius));
        if (last * step->travel < 0) time += fabs(last) / (2 * settings->braking), last = 0;
        double change = speed - fabs(last), faster = lp_max(speed, fabs(last));
        time += length / speed +
                change * change /
                    (2 * faster * (change > 0 ? settings->acceleration : settings->braking));
        last = copysign(speed, step->travel);
    }
    return time + fabs(last) / (2 * settings->braking);
}

static bool can_keep(const Traveller *traveller, const Course *course, lope_vec facing,
                     double radius, Rendezvous rendezvous) {
    Projection projection;
    lp_drift_project(traveller, rendezvous.seconds, &projection);
    lope_vec way =
        lope_frame_to_local(&projection.frame, lp_course_way(course, &projection.traveller));
    CurvePose goal = {-way.z / radius, -way.x / radius,
                      lope_frame_yaw_to(&projection.frame, facing) * LP_RADIANS};
    Curve curve =
        lp_curve_to_pose((CurvePose){0}, goal, (CurveRules){rendezvous.reverses, VEC_TINY});
    return driving_time(traveller, &curve, radius) * TIME_MARGIN + SETTLING_TIME <=
           rendezvous.seconds;
}

/* The time is a whole number of ticks, so that one ends with the body on the goal. */
Rendezvous lp_drift_rendezvous(const Traveller *traveller, const Course *course, lope_vec facing,
                               double radius) {
    const Settings *settings = traveller->steering->settings;
    double time = SETTLING_TIME;
    while (time < LATEST_RENDEZVOUS && top_speed(traveller, false) > 0) {
        time += lp_max(RENDEZVOUS_STEP, time / 50);
        Rendezvous rendezvous = {ceil(time / traveller->dt) * traveller->dt, false};
        if (can_keep(traveller, course, facing, radius, rendezvous)) return rendezvous;
        rendezvous.reverses = steering_backs_to_turn(settings);
        if (rendezvous.reverses && can_keep(traveller, course, facing, radius, rendezvous))
            return rendezvous;
        if (lp_drift_outruns(traveller) && time > LATEST_RENDEZVOUS / 10) break;
    }
    return (Rendezvous){0};
}
