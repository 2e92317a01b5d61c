#include "agent/forecast.h"

#include "base/trig.h"
#include "collide/bounds.h"
#include "collide/motion.h"
#include "controller/move_context.h"
#include "steer/easing.h"
#include "steer/gait.h"

/* Seconds over which the mean flow is taken. */
#define MEMORY 8.0

/* A gust is expected to swing back to the mean as a damped spring does: the range of its radians/s,
 * and the share of critical damping. */
#define SLOWEST_GUST 0.4
#define FASTEST_GUST 3.0
#define GUST_DAMPING 0.2

/* While the heading and the drift keep within these degrees and m/s, a step takes this share of
 * what is left of its leg. */
#define STEADY_ANGLE 1e-3
#define STEADY_DRIFT 0.01
#define STEADY_SHARE 0.15

/* The edge of a volume is found to within a step, halved this many times. */
enum { EDGE_HALVINGS = 5 };

static Planar planar_of(const Forecast *forecast, lope_vec vector) {
    return (Planar){vec_dot(vector, forecast->x), vec_dot(vector, forecast->y)};
}

static Planar add_scaled(Planar a, Planar b, double scale) {
    return (Planar){a.x + b.x * scale, a.y + b.y * scale};
}

static Planar blend(Planar a, Planar b, double share) {
    return (Planar){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* ---- The flow ---- */

/* The drift that the volumes at a place tend to give. A body with no drag keeps what it has. */
static lope_vec drift_at(const Controller *controller, const VolumeList *volumes, lope_point feet) {
    if (controller_settings(controller)->drag == 0) return controller->drift;
    if (volumes->count == 0) return VEC_ZERO;
    Medium medium =
        lp_medium_at(volumes, feet, vec_scale(controller_up(controller), controller->size.height));
    return controller_flow_in(controller, &medium);
}

static lope_vec carried_at_body(const Controller *controller, const Traveller *traveller,
                                const VolumeList *volumes) {
    return vec_sub(traveller->flow, drift_at(controller, volumes, traveller->position));
}

/* How much faster the ground at a place moves than the body's own ground would there. The feet slip
 * until they match it, much as a body takes up a wind. */
static lope_vec other_ground_at(const Controller *controller, const CollisionWorld *collision,
                                lope_point feet) {
    if (controller->mode != MODE_WALK || !collision_is_restless(collision)) return VEC_ZERO;
    lope_vec up = controller_up(controller);
    double height = controller->size.height;
    Ray ray = collision_raycast(collision, controller->body.collides_with,
                                vec_add_scaled(feet, up, height / 2), vec_negate(up), height);
    if (!ray.solid.id || ray.solid.id == controller->ground.solid.id) return VEC_ZERO;
    lope_motion motion =
        lp_collision_motion(collision, ray.solid, bounds_grow(bounds_between(feet, feet), height));
    lope_vec own =
        vec_add_scaled(controller->carried, vec_cross(up, vec_sub(feet, controller->stance.feet)),
                       controller->carried_turn * LP_RADIANS);
    lope_vec change = vec_flatten(vec_sub(motion_velocity(&motion, feet), own), up);
    return is_worth_steering_against(change, 0) ? change : VEC_ZERO;
}

/* Looks under the goal, and to each side of it at the width of the body's turn. */
static bool finds_other_ground(const Forecast *forecast) {
    const Settings *settings = forecast->traveller->steering->settings;
    double reach = 2 * lp_max(settings->min_turn_radius, settings->length);
    const Planar sides[] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        lope_point place = lp_forecast_place(forecast, add_scaled(forecast->goal, sides[i], reach));
        if (!vec_is_zero(other_ground_at(forecast->controller, forecast->collision, place)))
            return true;
    }
    return false;
}

lope_vec lp_flow_at_goal(const Controller *controller, const Traveller *traveller,
                         const CollisionWorld *collision, const VolumeList *volumes,
                         lope_point goal) {
    lope_vec up = traveller->frame->up, way = vec_sub(goal, traveller->position);
    lope_vec carried = vec_add_scaled(carried_at_body(controller, traveller, volumes),
                                      vec_cross(up, way), traveller->spin * LP_RADIANS);
    carried = vec_add(carried, other_ground_at(controller, collision, goal));
    return vec_flatten(vec_add(carried, drift_at(controller, volumes, goal)), up);
}

/* A sudden change is no trend, so the trend is the smaller of the last two changes. */
void lp_gusts_watch(Gusts *gusts, lope_vec flow, double dt) {
    flow = vec_at_most(flow, SPEED_LIMIT);
    lope_vec change = gusts->watched > 0
                          ? vec_at_most(vec_scale(vec_sub(flow, gusts->flow), 1 / dt), SPEED_LIMIT)
                          : VEC_ZERO;
    gusts->trend = vec_length(change) < vec_length(gusts->change) ? change : gusts->change;
    gusts->change = change;
    gusts->flow = flow;
    gusts->watched = lp_min(gusts->watched + dt, MEMORY);
    gusts->mean = vec_lerp(gusts->mean, flow, dt / gusts->watched);
    gusts->pace += (vec_length(gusts->trend) - gusts->pace) * dt / gusts->watched;
    gusts->spread += (vec_distance(flow, gusts->mean) - gusts->spread) * dt / gusts->watched;
}

Forecast lp_forecast_begin(const Controller *controller, const Traveller *traveller,
                           const CollisionWorld *collision, const VolumeList *volumes,
                           const Course *course, lope_vec facing, const Gusts *gusts) {
    const lope_frame *frame = traveller->frame;
    Forecast forecast = {controller, traveller, collision, volumes,
                         .way = lp_course_way(course, traveller)};
    forecast.x = lp_vec_rotate(frame->forward, frame->up, lope_frame_yaw_to(frame, facing));
    forecast.y = vec_cross(frame->up, forecast.x);
    forecast.goal = planar_of(&forecast, forecast.way);
    forecast.carried = planar_of(&forecast, carried_at_body(controller, traveller, volumes));
    forecast.gust = planar_of(&forecast, vec_sub(gusts->flow, gusts->mean));
    forecast.trend = planar_of(&forecast, gusts->trend);
    forecast.spread = gusts->spread;
    forecast.frequency =
        lp_clamp(gusts->pace / lp_max(gusts->spread, VEC_TINY), SLOWEST_GUST, FASTEST_GUST);
    forecast.has_other_ground = finds_other_ground(&forecast);
    return forecast;
}

lope_point lp_forecast_place(const Forecast *forecast, Planar point) {
    const Traveller *traveller = forecast->traveller;
    Planar goal = forecast->goal;
    double share =
        (point.x * goal.x + point.y * goal.y) / lp_max(goal.x * goal.x + goal.y * goal.y, VEC_TINY);
    lope_vec level = vec_add_scaled(vec_scale(forecast->x, point.x), forecast->y, point.y);
    return vec_add_scaled(vec_add(traveller->position, level), traveller->frame->up,
                          lp_clamp(share, 0, 1) * vec_dot(forecast->way, traveller->frame->up));
}

static Planar drift_in_plane(const Forecast *forecast, Planar point) {
    lope_point place = lp_forecast_place(forecast, point);
    lope_vec drift = drift_at(forecast->controller, forecast->volumes, place);
    if (forecast->has_other_ground)
        drift = vec_add(drift, other_ground_at(forecast->controller, forecast->collision, place));
    return planar_of(forecast, drift);
}

static bool is_same_flow(Planar a, Planar b) {
    return fabs(a.x - b.x) + fabs(a.y - b.y) < VEC_TINY;
}

/* The share of a step that comes before the flow changes. */
static double share_before_edge(const Forecast *forecast, Planar from, Planar step, Planar flow) {
    double share = 0.5, half = 0.25;
    for (int i = 0; i < EDGE_HALVINGS; i++) {
        Planar there = drift_in_plane(forecast, add_scaled(from, step, share));
        share += is_same_flow(there, flow) ? half : -half;
        half /= 2;
    }
    return share;
}

/* ---- The body ---- */

typedef struct Model {
    Planar position;
    double heading;
    SteerState state;
    Planar forward;
    Planar drift, pull; /* and what that tends to */
    Planar gust, trend;
    Planar flow; /* all that carries it */
} Model;

double lp_leg_turn_rate(const Settings *settings, double error, double speed, double dt) {
    return copysign(closing_rate(error, turn_acceleration_at(settings, speed), dt), error);
}

static TrackWish wish_of(const Settings *settings, const SteerState *state, const FlowLeg *leg,
                         double time) {
    return (TrackWish){leg->speed, INFINITY, true, acceleration_in_force(settings, state, time),
                       settings->turn_acceleration};
}

GroundTrack lp_leg_speed(const Settings *settings, const SteerState *state, const FlowLeg *leg,
                         double time) {
    TrackWish wish = wish_of(settings, state, leg, time);
    if (has_dynamics(settings))
        return lp_track_change_speed(settings, rolling_track(state), &wish, time, &(Limit){0});
    return (GroundTrack){
        change_at_once(wish.acceleration, settings->braking, state->ahead, leg->speed, time), 0,
        state->yaw_rate};
}

/* These are the limits of steer/drive.c. */
static void steer(const Traveller *traveller, Model *model, const FlowLeg *leg, double time) {
    const Settings *settings = traveller->steering->settings;
    SteerState *state = &model->state;
    GroundTrack next = lp_leg_speed(settings, state, leg, time);
    double wanted = next.speed * leg->speed > 0
                        ? lp_leg_turn_rate(settings, leg->heading - model->heading, next.speed,
                                           lp_max(time, traveller->dt))
                        : 0;
    double limit = lp_steering_rate_at(traveller->steering, next.speed);
    double rate = lp_clamp(wanted - traveller->spin, -limit, limit);
    if (has_dynamics(settings)) {
        TrackWish wish = wish_of(settings, state, leg, time);
        rate = lp_track_change_rate(settings, rolling_track(state), next, &wish, rate, time);
    } else if (settings->turn_acceleration > 0) {
        rate = lp_approach(state->yaw_rate, rate, settings->turn_acceleration * time);
    }
    if (settings->min_turn_radius > 0) {
        limit = fabs(next.speed) / settings->min_turn_radius * LP_DEGREES;
        rate = lp_clamp(rate, -limit, limit);
    }
    state->ahead = next.speed, state->surge = next.surge, state->yaw_rate = rate;
    if (settings->gait_count > 0) lp_gait_advance(settings, state, time);
    model->heading += (rate + traveller->spin) * time;
}

static void swing_gust(Model *model, double frequency, double time) {
    double stiffness = frequency * frequency * time;
    double kept = 1 / (1 + (2 * GUST_DAMPING * frequency + stiffness) * time);
    model->trend = add_scaled((Planar){0}, add_scaled(model->trend, model->gust, -stiffness), kept);
    model->gust = add_scaled(model->gust, model->trend, time);
}

static Planar carried_at(const Forecast *forecast, Planar point) {
    return add_scaled(forecast->carried, (Planar){-point.y, point.x},
                      forecast->traveller->spin * LP_RADIANS);
}

/* A tick moves a body at the velocity that it ends with. A step of many ticks comes to the mean of
 * both its ends, so `late` goes from 1 to a half. */
static void advance(const Forecast *forecast, Model *model, const FlowLeg *leg, double time) {
    double dt = forecast->traveller->dt, late = lp_min((1 + dt / time) / 2, 1);
    double heading = model->heading, speed = model->state.ahead;
    steer(forecast->traveller, model, leg, time);
    if (model->heading != heading) {
        heading += (model->heading - heading) * late;
        SinCos turn = lp_sincos_degrees(heading);
        model->forward = (Planar){turn.cos, turn.sin};
    }
    speed += (model->state.ahead - speed) * late;

    Planar step = add_scaled((Planar){0}, add_scaled(model->flow, model->forward, speed), time);
    Planar pull = model->pull, drift = model->drift, gust = model->gust;
    model->pull = drift_in_plane(forecast, add_scaled(model->position, step, 1));
    if (!is_same_flow(pull, model->pull))
        pull = blend(model->pull, pull, share_before_edge(forecast, model->position, step, pull));
    double drag = forecast->traveller->steering->settings->drag;
    model->drift = blend(drift, pull, lp_min(drag * time / (1 + drag * time * late), 1));
    swing_gust(model, forecast->frequency, time);

    Planar change = add_scaled(blend(gust, model->gust, late), forecast->gust, -1);
    Planar carried = carried_at(forecast, add_scaled(model->position, step, 1 - late));
    model->flow = add_scaled(add_scaled(carried, change, 1), blend(drift, model->drift, late), 1);
    model->position =
        add_scaled(model->position, add_scaled(model->flow, model->forward, speed), time);
}

static Model model_of(const Forecast *forecast, double heading) {
    const Traveller *traveller = forecast->traveller;
    Model model = {.heading = heading,
                   .state = traveller->steering->state,
                   .forward = planar_of(forecast, traveller->frame->forward),
                   .drift = planar_of(forecast, forecast->controller->drift),
                   .pull = drift_in_plane(forecast, (Planar){0}),
                   .gust = forecast->gust,
                   .trend = forecast->trend};
    model.flow = add_scaled(forecast->carried, model.drift, 1);
    return model;
}

static bool is_steady(const Forecast *forecast, const Model *model, const FlowLeg *leg) {
    return model->state.ahead == leg->speed && fabs(model->heading - leg->heading) < STEADY_ANGLE &&
           forecast->traveller->spin == 0 && fabs(model->state.yaw_rate) < STEADY_ANGLE &&
           fabs(model->drift.x - model->pull.x) + fabs(model->drift.y - model->pull.y) <
               STEADY_DRIFT;
}

Outcome lp_forecast_roll(const Forecast *forecast, const FlowPlan *legs, double step,
                         Track *track) {
    Model model = model_of(forecast, legs->start);
    Outcome outcome = {0};
    double elapsed = 0, spacing = legs_seconds(legs) / (MOST_TRACK_POINTS - 1);
    for (int i = 0; i <= LEGS; i++) {
        const FlowLeg *leg = &legs->items[i < LEGS ? i : FINAL_LEG];
        double left = i < LEGS ? leg->seconds : legs->settling;
        outcome.heading = model.heading;
        while (left > SHORTEST_TICK) {
            double time = lp_min(step, left);
            if (!track && is_steady(forecast, &model, leg))
                time = lp_max(time, left * STEADY_SHARE);
            advance(forecast, &model, leg, time);
            left -= time;
            elapsed += time;
            if (track && track->count < MOST_TRACK_POINTS && elapsed >= track->count * spacing)
                track->points[track->count++] = model.position;
        }
        if (i == 0) outcome.flow = model.flow;
    }
    outcome.miss = add_scaled(forecast->goal, model.position, -1);
    return outcome;
}
