/* The velocity that holds a moving station: the station's own, plus a correction toward it. Since
 * the leader's velocity is fed forward, a change of speed does not grow along a chain. */
#include "agent/station.h"

/* Within NEAR metres, the correction is GAIN times the distance, in m/s. From farther it is the
 * speed that this share of the body's braking takes off in time. */
#define NEAR 0.4
#define GAIN 0.75
#define BRAKING_SHARE 0.25
#define MOST_BRAKING 4.0 /* m/s^2 */

/* The gain across the way at walking speed. It is higher, since a step across costs little speed.
 */
#define GAIN_ACROSS 1.5

#define MERGES 2.5 /* m off its line within which a body comes in at no more than 45 degrees */

#define IN_STEP 0.36 /* m/s off the leader's speed */

/* A body that is ahead of its station waits for it, if it comes within this many seconds. */
#define WAITS 4.0

/* m/s. A slower body corrects its line no more sharply than it would at this speed. */
#define STEERAGE 1.0

/* m/s at which a leader is taken to come on, while the follower is holding it up. */
#define PUSH 1.0

/* The cosine of the angle from the tail within which a body may back. */
#define ASTERN 0.5

#define NOSE_SWING 0.3 /* half lengths of room for the ends of a long body that passes */

#define ALIGNED 0.85 /* the cosine of the heading error up to which a body keeps its speed */

#define ACROSS 0.25 /* the sine of the angle from which a body lies across a path */

double lp_closing_speed(const Settings *settings, double distance) {
    if (distance <= NEAR) return GAIN * distance;
    double braking = lp_min(BRAKING_SHARE * planned_braking(settings), MOST_BRAKING);
    /* The braking comes in over the next metres, so that the law has no kink to oscillate about. */
    double beyond = distance - NEAR, near = GAIN * NEAR;
    return sqrt(near * near + 2 * beyond * (GAIN * near + braking * beyond / (beyond + 1)));
}

bool lp_leader_pushes(const Couple *couple) {
    for (size_t i = 0; i < couple->leader->hit_count; i++) {
        if (couple->leader->hits[i].mover.id == couple->own.handle.id) return true;
    }
    return false;
}

/* How far to the side of the leader's middle a body passes, on a line that has this `right`. */
static double passing_width(const Couple *couple, const StationPlace *place, lope_vec right) {
    const Member *own = &couple->own, *its = &couple->its;
    return own->radius + its->radius + 2 * place->margin + NOSE_SWING * own->half_length +
           (own->half_length + its->half_length) * fabs(vec_dot(its->forward, right));
}

static bool may_touch(const Couple *couple) {
    return couple->collide && lp_may_meet(&couple->own, &couple->its);
}

double lp_passing_side(const Couple *couple, const StationPlace *place) {
    lope_vec level = vec_flatten(place->way, couple->own.up), line = vec_unit(level);
    lope_vec right = vec_cross(line, couple->own.up),
             to_leader = vec_sub(couple->its.feet, couple->own.feet);
    double ahead = vec_dot(to_leader, line), aside = vec_dot(to_leader, right);
    if (!may_touch(couple) || ahead <= 0 || ahead >= vec_length(level) ||
        fabs(aside) >= passing_width(couple, place, right))
        return 0;
    return aside > 0 ? -1 : 1;
}

/* A way that leads through the leader is bent to pass abreast of it. */
static lope_vec round_leader(const Station *station, const Couple *couple,
                             const StationPlace *place) {
    double side = lp_passing_side(couple, place);
    if (side == 0) return place->way;
    lope_vec up = couple->own.up, level = vec_flatten(place->way, up),
             right = vec_cross(vec_unit(level), up);
    lope_vec abreast = vec_add_scaled(
        vec_flatten(vec_sub(couple->its.feet, couple->own.feet), up), right,
        (station->side != 0 ? station->side : side) * passing_width(couple, place, right));
    return vec_add_scaled(vec_sub(place->way, level), vec_unit(abreast), vec_length(level));
}

static double oncoming_speed(const Couple *couple, const StationPlace *place) {
    double speed = vec_dot(place->leader_velocity, lp_pair(&couple->own, &couple->its).normal);
    return lp_leader_pushes(couple) ? lp_max(speed, PUSH) : speed;
}

/* The velocity must have at least `least` along `normal`, or the gap to the leader would close
 * faster than the body could stop it. */
typedef struct Barrier {
    lope_vec normal;
    double least;
} Barrier;

static Barrier barrier_of(const Couple *couple, const StationPlace *place) {
    if (!may_touch(couple)) return (Barrier){VEC_ZERO, -INFINITY};
    BodyGap pair = lp_pair(&couple->own, &couple->its);
    double closing =
        lp_closing_speed(controller_settings(couple->follower), pair.gap - place->margin);
    return (Barrier){pair.normal, oncoming_speed(couple, place) - 2 * closing};
}

/* A body that drives goes where its nose points, whatever it wants. So it slows for the leader that
 * way, and turns before it sets off if it can. */
static double speed_of(const Station *station, const Couple *couple, const Barrier *barrier,
                       lope_vec velocity) {
    const Settings *settings = controller_settings(couple->follower);
    double speed = lp_max(0, vec_dot(velocity, station->direction));
    if (steering_strafes(settings)) return speed;
    lope_vec nose = vec_scale(couple->own.forward, station->backing ? -1 : 1);
    double away = vec_dot(nose, barrier->normal);
    if (settings->min_turn_radius == 0)
        speed *= lp_clamp(vec_dot(nose, station->direction) / ALIGNED, 0, 1);
    return away > -ACROSS ? speed : lp_clamp(barrier->least / away, 0, speed);
}

/* The most speed across its line from which a body that drives can still turn onto that line,
 * with three quarters of its turn to spare for the line's own bends. */
static double most_across(const Controller *controller, double speed, double distance) {
    const lope_steering *steering = &controller->steering;
    double rate = lp_max(lp_steering_rate_at(steering, speed), VEC_TINY);
    double radius = lp_max(speed * LP_DEGREES / rate, steering->settings->min_turn_radius);
    return speed * sqrt(distance / (2 * radius)) * (1 + 2 * distance / radius);
}

/* A swimmer under water must also swim against its buoyancy. One whose leader is not under water
 * just floats. */
static double rise_of(const Couple *couple, double wanted) {
    const Controller *body = couple->follower;
    const Settings *settings = controller_settings(body);
    if (body->mode != MODE_SWIM) return wanted;
    if (couple->leader->medium.immersion < 1 && wanted > -GAIN * body->size.height) return 0;
    double lift = vec_length(body->gravity) * (settings->buoyancy * body->medium.immersion - 1);
    return wanted - lift / lp_max(settings->drag, 1);
}

static bool backs(const Station *station, const Couple *couple, const StationPlace *place) {
    const Settings *settings = controller_settings(couple->follower);
    if (vec_dot(station->direction, couple->own.forward) > -ASTERN) return false;
    if ((station->yields || station->hemmed_in) && !steering_strafes(settings) &&
        settings->reverse_speed > 0)
        return true;
    return couple->leader->steering.facts.speed < 0 &&
           vec_length(place->pace) <= settings->reverse_speed + VEC_TINY;
}

/* Near its station, a body would rather be a little off than visibly faster or slower than its
 * leader. That gives way where the station's own speed differs by more, as on the outside of a
 * tight turn. */
static double in_step(double wanted, double pace, double distance, double leader_speed) {
    double band = IN_STEP + 3 * lp_max(0, fabs(pace - leader_speed) - 1.5 * IN_STEP) +
                  10 * lp_max(0, distance - 0.85 * NEAR);
    return lp_clamp(wanted, leader_speed - band, leader_speed + band);
}

/* Along the floor. A body that drives steers by `heading`, which has a direction even at rest. */
typedef struct Correction {
    lope_vec velocity, heading;
} Correction;

static Correction correct(const Station *station, const Couple *couple, const StationPlace *place,
                          lope_vec way) {
    const Settings *settings = controller_settings(couple->follower);
    lope_vec pace = vec_flatten(place->pace, couple->own.up);
    double speed = vec_length(pace), distance = vec_length(way);
    lope_vec line = speed > LEADER_RESTS ? vec_scale(pace, 1 / speed) : couple->own.forward;
    double gain = distance > 0 ? lp_closing_speed(settings, distance) / distance : 0;
    double ahead = vec_dot(way, line), along = speed + gain * ahead;
    lope_vec off_line = vec_flatten(way, line);
    lope_vec across = vec_scale(off_line, lp_max(gain, lp_min(speed, STEERAGE) * GAIN_ACROSS));
    if (along < 0 && -ahead < lp_max(WAITS * speed, NEAR)) along = 0;
    if (station->easing > 0) along = lp_max(along, station->easing * speed);
    bool drives = !steering_strafes(settings) && along >= 0;
    double way_on = drives ? lp_max(lp_max(along, speed), STEERAGE) : along;
    double off = vec_length(off_line);
    across = vec_at_most(across, lp_max(lp_max(along, speed), STEERAGE) + lp_max(0, off - MERGES));
    if (drives) across = vec_at_most(across, most_across(couple->follower, way_on, off));
    lope_vec velocity = vec_add_scaled(across, line, along),
             heading = vec_add_scaled(across, line, way_on);
    double stepped = in_step(vec_length(velocity), speed, distance,
                             vec_length(vec_flatten(place->leader_velocity, couple->own.up)));
    return (Correction){vec_scale(vec_unit(velocity), stepped),
                        vec_length(heading) > LEADER_RESTS ? heading : line};
}

/* Seconds to go a distance, from a `speed` that is negative if it is the wrong way. */
static double time_to_cover(const Settings *settings, double distance, double speed, double top) {
    if (top <= 0) return INFINITY;
    double stopping = speed < 0 ? -speed / settings->braking + braking_lag(settings) : 0;
    distance += -speed * stopping / 2;
    speed = lp_clamp(speed, 0, top);
    double peak = lp_min(top, sqrt(speed * speed + 2 * settings->acceleration * distance));
    double gaining = (peak - speed) / settings->acceleration;
    return stopping + gaining + (distance - (speed + peak) / 2 * gaining) / peak;
}

/* A body that drives, and lies across its leader's path, clears that soonest by going straight on
 * or straight back, whichever is the quicker from its present speed. False if it does not lie so.
 */
static bool clear_the_path(Station *station, const Couple *couple, const StationPlace *place) {
    const Settings *settings = controller_settings(couple->follower);
    const Member *own = &couple->own, *its = &couple->its;
    lope_vec path =
        vec_length(place->leader_velocity) > STEERAGE / 2 ? place->leader_velocity : its->forward;
    lope_vec right = vec_unit(vec_cross(path, own->up));
    double across = vec_dot(own->forward, right);
    double off = vec_dot(vec_sub(own->feet, its->feet), right) * copysign(1, across);
    double width = own->half_length * fabs(across) + own->radius + its->radius + place->margin;
    if (steering_strafes(settings) || fabs(across) < ACROSS || fabs(off) >= width) return false;
    double forward = lp_min(settings->max_speed, vec_length(place->leader_velocity) + 2 * STEERAGE);
    double moving = couple->follower->steering.state.ahead;
    station->backing =
        time_to_cover(settings, (width + off) / fabs(across), -moving, settings->reverse_speed) <
        time_to_cover(settings, (width - off) / fabs(across), moving, forward);
    station->direction = station->backing ? vec_negate(own->forward) : own->forward;
    station->speed = forward;
    return true;
}

/* A long body that went on with its station to the inside of a corner would lie across its leader's
 * way. So it stops short of that way, and turns to go beside it. One that is well ahead crosses. */
static bool give_way(Station *station, const Couple *couple, const StationPlace *place,
                     double wanted) {
    double lead = vec_dot(vec_sub(place->point, couple->its.feet), couple->its.forward);
    if (station->clears || !may_touch(couple) || lead > file_distance(couple) ||
        lp_leader_pushes(couple))
        return false;
    Junction junction = lp_station_junction(couple, place);
    double braking = planned_braking(controller_settings(couple->follower)) / 2;
    double most = sqrt(2 * braking * lp_max(junction.room, 0));
    if (most > wanted) return false;
    station->direction = junction.direction;
    station->speed = most;
    station->backing = false;
    return true;
}

void lp_station_pace(Station *station, const Couple *couple, const StationPlace *place) {
    lope_vec up = couple->own.up, way = round_leader(station, couple, place);
    double climb = vec_dot(way, up);
    double closing = lp_closing_speed(controller_settings(couple->follower), fabs(climb));
    station->rise = rise_of(couple, vec_dot(place->pace, up) + copysign(closing, climb));

    Correction wanted = correct(station, couple, place, vec_flatten(way, up));
    if (give_way(station, couple, place, vec_length(wanted.velocity))) return;
    Barrier barrier = barrier_of(couple, place);
    double lacking = barrier.least - vec_dot(wanted.velocity, barrier.normal);
    bool is_close = lacking > 0;
    if (is_close) wanted.velocity = vec_add_scaled(wanted.velocity, barrier.normal, lacking);
    /* A leader's path goes past a body that is on its mark, in line and able to pivot, though the
     * leader may head for it in a corner. */
    bool is_passed =
        couple->course && controller_settings(couple->follower)->min_turn_radius == 0 &&
        vec_length(place->way) < NEAR &&
        vec_dot(couple->own.forward, couple->its.forward) > ALIGNED && !lp_leader_pushes(couple);
    station->yields = is_close && !is_passed && oncoming_speed(couple, place) > STEERAGE / 4;
    bool goes_on = station->clears &&
                   vec_dot(vec_sub(couple->own.feet, couple->its.feet), couple->its.forward) > 0;
    station->clears = (station->yields || goes_on) && clear_the_path(station, couple, place);
    station->yields |= station->clears;
    if (station->clears) return;
    bool gives_way = is_close && vec_length(wanted.velocity) > STEERAGE / 4;
    station->direction = vec_unit(gives_way ? wanted.velocity : wanted.heading);
    station->backing = backs(station, couple, place);
    station->speed = speed_of(station, couple, &barrier, wanted.velocity);
}
