#include "agent/rendezvous.h"

#include "agent/drift.h"
#include "base/trig.h"

/* Seconds before the goal: by which the body should be faced, and for which a new plan runs
 * straight before that. The run is what later corrections draw on. */
#define SETTLING_TIME 0.25
#define RUN_IN_TIME 0.7

/* The share of the allowed angle that a plan may use, and the metres that a degree more counts as.
 */
#define ANGLE_SHARE 0.6
#define DEGREE_AS_MISS 0.05

/* A leg goes at no less than this share of top speed. A slow body is at the mercy of gusts, so it
 * also keeps this many times their spread, up to the last share. */
#define LEAST_SPEED 0.03
#define SPEED_IN_GUSTS 1.5
#define MOST_LEAST_SPEED 0.6

/* Corrections may lengthen a plan by this share and these seconds. */
#define SLIP_SHARE 0.25
#define SLIP_TIME 1.5

/* A roll has about this many steps, each at most this many seconds, unless that makes too many. */
#define USUAL_STEPS 32
#define LONGEST_STEP 0.2
#define MOST_STEPS 200

/* Shares of the arrival radius: a miss that is not worth correcting, and one that a plan may have.
 * The first is no more than the metres after it. */
#define CLOSE_SHARE 0.05
#define CLOSE_ENOUGH 0.02
#define MISS_SHARE 0.5

/* m/s. A miss may yet be undone at this rate, by the flow or by a finer roll. */
#define HOPE 0.6

/* Seconds from the goal within which the legs are made to end with a tick. */
#define LANDING_TIME 0.8

static const Traveller *traveller_of(const Meeting *meeting) {
    return meeting->forecast.traveller;
}

static double least_speed(const Meeting *meeting, double top) {
    return lp_clamp(SPEED_IN_GUSTS * meeting->forecast.spread, LEAST_SPEED * top,
                    MOST_LEAST_SPEED * top);
}

/* The nearest speed that a leg may have. */
static double allowed_speed(const Meeting *meeting, double speed) {
    double top = traveller_top_speed(traveller_of(meeting), speed < 0);
    return copysign(lp_clamp(fabs(speed), least_speed(meeting, top), top), speed);
}

static double step_for(const FlowPlan *legs, const Meeting *meeting) {
    double seconds = legs_seconds(legs);
    return lp_max(lp_max(lp_min(seconds / USUAL_STEPS, LONGEST_STEP), seconds / MOST_STEPS),
                  traveller_of(meeting)->dt);
}

/* ---- Correcting: damped Gauss-Newton, by the least change that undoes the miss ---- */

/* Metres along x and y, and the angle that is left to turn as z. */
static lope_vec miss_of(const FlowPlan *legs, const Meeting *meeting, double step) {
    Outcome outcome = lp_forecast_roll(&meeting->forecast, legs, step, NULL);
    double allowed = ANGLE_SHARE * meeting->faced_within;
    return (lope_vec){outcome.miss.x, outcome.miss.y,
                      (outcome.heading - lp_clamp(outcome.heading, -allowed, allowed)) *
                          DEGREE_AS_MISS};
}

enum { KNOBS = 3 * LEGS, CUTS = 4 };

/* The share of its unit by which a knob is tried, and the most units that one correction takes. */
#define PROBE 0.05
#define MOST_UNITS 3.0

#define DAMPING 1e-4 /* m^2 */

/* One number of the legs. */
typedef struct Knob {
    double *value;
    double low, high;
    double unit;     /* a change that is as welcome as a unit of any other knob */
    lope_vec effect; /* on the miss, of one unit */
} Knob;

static void list_knobs(FlowPlan *legs, const Meeting *meeting, bool keeps_time, Knob *knob) {
    for (int i = 0; i < LEGS; i++) {
        FlowLeg *leg = &legs->items[i];
        double widest = i == FINAL_LEG ? ANGLE_SHARE * meeting->faced_within : MOST_HEADING;
        double top = traveller_top_speed(traveller_of(meeting), leg->speed < 0);
        double slowest = copysign(least_speed(meeting, top), leg->speed),
               fastest = copysign(top, leg->speed);
        *knob++ = (Knob){&leg->heading, -widest, widest, .unit = lp_min(widest / 2, 15)};
        *knob++ = (Knob){&leg->speed, lp_min(slowest, fastest), lp_max(slowest, fastest),
                         .unit = top / 8};
        *knob++ =
            (Knob){&leg->seconds, 0, LONGEST_LEG, .unit = keeps_time ? 0 : 0.15 + leg->seconds / 5};
    }
}

/* Solves (J J' + damping) w = miss by Cramer's rule. Each knob then turns by -effect . w. */
static lope_vec weigh(const Knob *knobs, lope_vec miss) {
    lope_vec a = {DAMPING, 0, 0}, b = {0, DAMPING, 0}, c = {0, 0, DAMPING};
    for (const Knob *knob = knobs; knob < knobs + KNOBS; knob++) {
        a = vec_add_scaled(a, knob->effect, knob->effect.x);
        b = vec_add_scaled(b, knob->effect, knob->effect.y);
        c = vec_add_scaled(c, knob->effect, knob->effect.z);
    }
    double volume = vec_dot(a, vec_cross(b, c));
    if (!(volume > 0)) return VEC_ZERO;
    return vec_scale((lope_vec){vec_dot(miss, vec_cross(b, c)), vec_dot(miss, vec_cross(c, a)),
                                vec_dot(miss, vec_cross(a, b))},
                     1 / volume);
}

/* Leaves out the knobs that would be turned past a stop that they are at. */
static lope_vec weigh_within_stops(Knob *knobs, lope_vec miss) {
    for (;;) {
        lope_vec weights = weigh(knobs, miss);
        bool dropped = false;
        for (Knob *knob = knobs; knob < knobs + KNOBS; knob++) {
            double turn = -vec_dot(knob->effect, weights);
            double room = turn > 0 ? knob->high - *knob->value : *knob->value - knob->low;
            if (turn != 0 && room < PROBE * knob->unit) knob->effect = VEC_ZERO, dropped = true;
        }
        if (!dropped) return weights;
    }
}

/* False if nothing makes the miss smaller. */
static bool improve(FlowPlan *legs, const Meeting *meeting, bool keeps_time, double step,
                    lope_vec *miss) {
    FlowPlan trial = *legs;
    Knob knobs[KNOBS];
    list_knobs(&trial, meeting, keeps_time, knobs);
    for (Knob *knob = knobs; knob < knobs + KNOBS; knob++) {
        if (knob->unit == 0) continue;
        double value = *knob->value,
               probe = value + PROBE * knob->unit > knob->high ? -PROBE : PROBE;
        *knob->value += probe * knob->unit;
        knob->effect = vec_scale(vec_sub(miss_of(&trial, meeting, step), *miss), 1 / probe);
        *knob->value = value;
    }
    lope_vec weights = weigh_within_stops(knobs, *miss);
    double most = MOST_UNITS;
    for (int i = 0; i < KNOBS; i++) most = lp_max(most, fabs(vec_dot(knobs[i].effect, weights)));
    double share = MOST_UNITS / most;
    for (int cut = 0; cut < CUTS; cut++) {
        trial = *legs;
        for (Knob *knob = knobs; knob < knobs + KNOBS; knob++) {
            double turn = -vec_dot(knob->effect, weights) * share * knob->unit;
            *knob->value = lp_clamp(*knob->value + turn, knob->low, knob->high);
        }
        lope_vec left = miss_of(&trial, meeting, step);
        if (vec_length(left) < vec_length(*miss)) return *legs = trial, *miss = left, true;
        share /= 3;
    }
    return false;
}

/* Returns the miss that is left. */
static double fit(FlowPlan *legs, const Meeting *meeting, bool keeps_time, int rounds,
                  double close) {
    double step = step_for(legs, meeting);
    lope_vec miss = miss_of(legs, meeting, step);
    while (rounds-- > 0 && vec_length(miss) > close &&
           improve(legs, meeting, keeps_time, step, &miss))
        continue;
    return vec_length(miss);
}

/* In long ticks the body would step over a small goal. True if the legs now end with a tick. */
static bool end_with_tick(FlowPlan *legs, const Meeting *meeting) {
    const Traveller *traveller = traveller_of(meeting);
    FlowLeg *last = &legs->items[FINAL_LEG];
    double seconds = legs_seconds(legs), dt = traveller->dt;
    double stride = (fabs(last->speed) + vec_length(traveller->flow)) * dt;
    if (seconds > lp_max(LANDING_TIME, 6 * dt) || stride < meeting->within) return false;
    double change = round(seconds / dt) * dt - seconds;
    if (last->seconds + change >= 0) return last->seconds += change, true;
    legs->settling = lp_max(legs->settling + change, 0);
    return true;
}

bool lp_rendezvous_correct(FlowPlan *legs, const Meeting *meeting) {
    enum { ROUNDS = 2 };
    if (legs_seconds(legs) == 0) return false;
    for (FlowLeg *leg = legs->items; leg < legs->items + LEGS; leg++)
        leg->speed = allowed_speed(meeting, leg->speed);
    double close = lp_min(CLOSE_SHARE * meeting->within, CLOSE_ENOUGH);
    double miss = fit(legs, meeting, false, ROUNDS, close);
    if (end_with_tick(legs, meeting)) fit(legs, meeting, true, ROUNDS, close);
    double seconds = legs_seconds(legs);
    return seconds > traveller_of(meeting)->dt / 2 && seconds <= legs->deadline &&
           miss <= meeting->within + HOPE * seconds;
}

/* ---- Planning ---- */

/* Degrees between the first headings that are tried. */
enum { HEADING_STEP = 30 };

/* So many first guesses are kept, and they are fitted in turn while they may beat the best plan.
 * Fits that fail count only once there is a plan, or in a flow that outruns the body. */
enum { GUESSES = 96, ENOUGH_PLANS = 4, MOST_FAILURES = 16, PLANNING_ROUNDS = 8 };

/* A guess may cost this many times as much as the plan that is fitted from it. */
#define GUESS_DOUBT 1.6

/* Seconds that a plan is worse by: for each second of backing, each metre that the body rolls out
 * of the goal as it brakes, and for meeting a wall or a ledge. */
#define BACKING_COST 0.5
#define OVERRUN_COST 2.0
#define OBSTACLE_COST 1000.0

/* A guess's miss is taken to be undone at this share of top speed, or less against a strong flow.
 */
#define MENDING_SPEED 0.15

/* Shares of top speed, on the way and coming in. */
typedef struct Pacing {
    double first, last;
} Pacing;

static const Pacing driving[] = {{1, 0.9},    {1, 0.6},    {1, 0.35},   {0.5, 0.35},
                                 {-0.9, 0.5}, {0.6, -0.7}, {-0.9, -0.7}};
static const Pacing walking[] = {{1, 0.9}, {1, 0.6}, {1, 0.3}, {0.4, 0.3}, {0.6, 0.1}, {0.1, 0.3}};

typedef struct Guess {
    FlowPlan legs;
    double cost;
} Guess;

typedef struct Guesses {
    int count;
    Guess items[GUESSES]; /* the best first */
} Guesses;

static void keep_guess(Guesses *guesses, const Guess *guess) {
    if (guesses->count == GUESSES && guess->cost >= guesses->items[GUESSES - 1].cost) return;
    int place = guesses->count < GUESSES ? guesses->count++ : GUESSES - 1;
    for (; place > 0 && guess->cost < guesses->items[place - 1].cost; place--)
        guesses->items[place] = guesses->items[place - 1];
    guesses->items[place] = *guess;
}

static double cost_of(const FlowPlan *legs, const Meeting *meeting) {
    double speed = legs->items[FINAL_LEG].speed, cost = legs_seconds(legs);
    double overrun = stopping_room(traveller_of(meeting)->steering->settings, speed);
    for (const FlowLeg *leg = legs->items; leg < legs->items + LEGS; leg++)
        cost += leg->speed < 0 ? BACKING_COST * leg->seconds : 0;
    return cost + OVERRUN_COST * lp_max(overrun - 2 * meeting->within, 0);
}

/* About how long it takes to turn by an angle, while the speed changes. */
static double turning_time(const Traveller *traveller, double angle, double from, double to) {
    const Settings *settings = traveller->steering->settings;
    double rate = lp_steering_rate_at(traveller->steering, to), lag = 0;
    double building = turn_acceleration_at(settings, to);
    if (building > 0) lag = rate / building;
    if (settings->min_turn_radius > 0) {
        rate = lp_min(rate, fabs(to) / settings->min_turn_radius * LP_DEGREES);
        lag += lp_max(fabs(to) - lp_max(from * copysign(1, to), 0), 0) / settings->acceleration / 2;
    }
    if (from * to < 0) lag += fabs(from) / settings->braking + braking_lag(settings);
    rate += traveller->spin * copysign(1, angle);
    return angle == 0 ? 0 : fabs(angle) / lp_max(rate, VEC_TINY) + lag;
}

static double speed_of(const Traveller *traveller, double share) {
    return share * traveller_top_speed(traveller, share < 0);
}

static double mending_speed(const Traveller *traveller) {
    double top = traveller_top_speed(traveller, false);
    return lp_clamp((top - vec_length(traveller->flow)) / 2, MENDING_SPEED * top / 50,
                    MENDING_SPEED * top);
}

/* Two turns, with as long a run between them as brings the end nearest to the goal. */
static void guess(Guesses *guesses, const Meeting *meeting, Pacing pacing, double start,
                  double heading) {
    const Traveller *traveller = traveller_of(meeting);
    double first = allowed_speed(meeting, speed_of(traveller, pacing.first)),
           last = allowed_speed(meeting, speed_of(traveller, pacing.last)),
           speed = traveller->steering->state.ahead;
    Guess made = {
        .legs = {{{heading, first, turning_time(traveller, heading - start, speed, first)},
                  {0, last, turning_time(traveller, -heading, first, last)},
                  {0, last, RUN_IN_TIME}},
                 .start = start,
                 .settling = SETTLING_TIME}};
    FlowPlan *legs = &made.legs;
    double worst = guesses->count == GUESSES ? guesses->items[GUESSES - 1].cost : LONGEST_LEG;
    if (first == 0 || last == 0 || cost_of(legs, meeting) > lp_min(worst, LONGEST_LEG)) return;
    Outcome outcome = lp_forecast_roll(&meeting->forecast, legs, 2 * step_for(legs, meeting), NULL);
    SinCos way = lp_sincos_degrees(heading);
    Planar track = {outcome.flow.x + first * way.cos, outcome.flow.y + first * way.sin};
    double run = (outcome.miss.x * track.x + outcome.miss.y * track.y) /
                 lp_max(track.x * track.x + track.y * track.y, VEC_TINY);
    if (run > 0) {
        legs->items[0].seconds = lp_min(legs->items[0].seconds + run, LONGEST_LEG);
        if (cost_of(legs, meeting) > worst) return;
        outcome = lp_forecast_roll(&meeting->forecast, legs, 2 * step_for(legs, meeting), NULL);
    }
    double miss = lp_hypot(outcome.miss.x, outcome.miss.y);
    made.cost = cost_of(legs, meeting) + miss / mending_speed(traveller);
    keep_guess(guesses, &made);
}

/* One of the headings is straight upstream, and each turn may go either way round. */
static void guess_all(Guesses *guesses, const Meeting *meeting, Pacing pacing) {
    const Forecast *forecast = &meeting->forecast;
    double start = -lope_frame_yaw_to(forecast->traveller->frame, forecast->x);
    lope_vec flow = forecast->traveller->flow;
    double upstream = lp_atan2_degrees(-vec_dot(flow, forecast->y), -vec_dot(flow, forecast->x));
    double first = upstream - HEADING_STEP * floor(upstream / HEADING_STEP) - 360;
    for (int i = 0; i < 720 / HEADING_STEP; i++) {
        double heading = first + i * HEADING_STEP;
        double turn = lp_wrap_degrees(heading - start);
        guess(guesses, meeting, pacing, heading - turn, heading);
        if (forecast->traveller->steering->settings->min_turn_radius > 0)
            guess(guesses, meeting, pacing, heading - turn + copysign(360, turn), heading);
    }
}

static bool is_walled(const Meeting *meeting, lope_point from, lope_point to) {
    const Controller *controller = meeting->forecast.controller;
    lope_vec up = controller_up(controller), way = vec_unit(vec_sub(to, from));
    double radius = controller->size.radius, reach = radius + controller->body.half_length;
    for (int side = -1; side <= 1 && !vec_is_zero(way); side++) {
        lope_point start = vec_add_scaled(from, vec_cross(up, way), side * radius);
        Ray ray = collision_raycast(meeting->forecast.collision, controller->body.collides_with,
                                    vec_add_scaled(start, up, controller->size.height / 2), way,
                                    vec_distance(from, to) + reach);
        if (ray.solid.id && vec_dot(ray.normal, up) < controller->body.ground_cos) return true;
    }
    return false;
}

/* The ground may rise or fall by as much as the point is far from the body. */
static bool has_ground(const Meeting *meeting, lope_point point) {
    const Controller *controller = meeting->forecast.controller;
    lope_vec up = controller_up(controller);
    double range = controller->size.height + vec_distance(point, controller->stance.feet) / 2;
    return !controller_is_on_ground(controller) ||
           collision_raycast(meeting->forecast.collision, controller->body.collides_with,
                             vec_add_scaled(point, up, range), vec_negate(up), 2 * range)
               .solid.id;
}

/* The share of the track that is against walls or over a drop. */
static double share_obstructed(const FlowPlan *legs, const Meeting *meeting) {
    Track track = {0};
    lp_forecast_roll(&meeting->forecast, legs, step_for(legs, meeting), &track);
    lope_point from = traveller_of(meeting)->position;
    double count = 0;
    for (int i = 0; i < track.count; i++) {
        lope_point to = lp_forecast_place(&meeting->forecast, track.points[i]);
        count += is_walled(meeting, from, to) || !has_ground(meeting, to);
        from = to;
    }
    return count / MOST_TRACK_POINTS;
}

bool lp_rendezvous_plan(FlowPlan *legs, const Meeting *meeting) {
    bool drives = traveller_of(meeting)->steering->settings->min_turn_radius > 0;
    size_t count = drives ? sizeof driving / sizeof *driving : sizeof walking / sizeof *walking;
    Guesses guesses = {0};
    for (size_t i = 0; i < count; i++)
        guess_all(&guesses, meeting, (drives ? driving : walking)[i]);

    double best = INFINITY, allowed = lp_max(MISS_SHARE * meeting->within, CLOSE_ENOUGH);
    for (int i = 0, failed = 0, clear = 0; i < guesses.count && failed < MOST_FAILURES; i++) {
        if (guesses.items[i].cost >= best * GUESS_DOUBT || clear == ENOUGH_PLANS) break;
        FlowPlan *trial = &guesses.items[i].legs;
        if (best < INFINITY && OBSTACLE_COST * share_obstructed(trial, meeting) > best) continue;
        if (fit(trial, meeting, false, PLANNING_ROUNDS, allowed) > allowed) {
            failed += best < INFINITY || lp_drift_outruns(traveller_of(meeting));
            continue;
        }
        double obstructed = share_obstructed(trial, meeting);
        double cost = cost_of(trial, meeting) + OBSTACLE_COST * obstructed;
        clear += obstructed == 0;
        if (cost < best) best = cost, *legs = *trial;
    }
    legs->deadline = legs_seconds(legs) * (1 + SLIP_SHARE) + SLIP_TIME;
    return best < INFINITY;
}

/* ---- Following ---- */

/* Seconds of its turn that the aim's way is ahead by, for avoidance and behaviours to read. */
#define WAY_AHEAD 0.25

/* The longer of the legs that are left is cut in two, so that there are always three to correct. */
static void drop_first_leg(FlowPlan *legs) {
    FlowLeg *items = legs->items;
    items[0] = items[1];
    FlowLeg *longer = items[0].seconds > items[FINAL_LEG].seconds ? &items[0] : &items[FINAL_LEG];
    longer->seconds /= 2;
    items[1] = *longer;
}

void lp_rendezvous_advance(FlowPlan *legs, const Traveller *traveller, lope_vec facing) {
    double heading = -lope_frame_yaw_to(traveller->frame, facing), time = traveller->dt;
    legs->start =
        lp_clamp(legs->start + lp_wrap_degrees(heading - legs->start), -MOST_HEADING, MOST_HEADING);
    for (FlowLeg *leg = legs->items; leg < legs->items + LEGS; leg++) {
        double taken = lp_min(time, leg->seconds);
        leg->seconds -= taken;
        time -= taken;
    }
    legs->deadline -= traveller->dt;
    legs->settling = lp_max(legs->settling - time, 0);
    for (int i = 0; i < FINAL_LEG && legs->items[0].seconds == 0; i++) drop_first_leg(legs);
}

/* The leg that the middle of the tick is in. */
static const FlowLeg *leg_in_force(const FlowPlan *legs, double dt) {
    const FlowLeg *leg = legs->items;
    for (double time = dt / 2; leg < legs->items + FINAL_LEG && time > leg->seconds; leg++)
        time -= leg->seconds;
    return leg;
}

void lp_rendezvous_aim(const FlowPlan *legs, const Traveller *traveller, const Course *course,
                       Aim *aim) {
    const lope_steering *steering = traveller->steering;
    const Settings *settings = steering->settings;
    const lope_frame *frame = traveller->frame;
    const FlowLeg *leg = leg_in_force(legs, traveller->dt);
    double limit = lp_steering_rate_at(steering, leg->speed), seconds = legs_seconds(legs);
    double speed = lp_leg_speed(settings, &steering->state, leg, traveller->dt).speed;
    double rate = lp_leg_turn_rate(settings, leg->heading - legs->start, speed, traveller->dt);
    double lead = lp_clamp(lp_clamp(rate, -limit, limit) * WAY_AHEAD, -45, 45);
    /* A flier or a swimmer is at the goal's level in half of the time that is left. */
    lope_vec way = vec_scale(lp_vec_rotate(frame->forward, frame->up, lead),
                             leg->speed * lp_max(seconds / 2, SETTLING_TIME));
    lope_vec to_goal = lp_course_way(course, traveller);
    aim_clear(aim);
    aim->kind = AIM_TARGET;
    aim->dt = traveller->dt;
    aim->on_path = aim->has_goal = aim->tracks = true;
    aim->goal = course->goal;
    aim->goal_distance = vec_length(vec_flatten(to_goal, frame->up));
    aim->way = vec_add_scaled(way, frame->up, vec_dot(to_goal, frame->up));
    aim->target = vec_add(traveller->position, aim->way);
    aim->backing = leg->speed < 0;
    aim->speed_limit = fabs(leg->speed);
    aim->slowed_by = LIMIT_GOAL;
    aim->stop_in = INFINITY;
    aim->curl = rate / lp_max(fabs(speed), VEC_TINY);
    aim->spin = traveller->spin;
}
