/* A station that is fixed in the frame of a leader who takes a corner sweeps round faster than a
 * follower should go. So the follower makes for the mean of that station over a stretch of the
 * leader's way: its trail behind it, and its order's path ahead. The swing then starts before the
 * corner and ends after it. On a straight or a gentle bend, the mean is the station itself. */
#include "agent/station.h"

/* Metres that the stretch reaches each way. The mean cuts a right angle by sqrt(2) / 4 of this. */
#define REACH 1.1

/* Metres by which the follower aims off its station at most. On the inside of a corner the station
 * runs backward, and a body that followed it closely would have to turn round twice. */
#define MOST_SHIFT 0.25
#define MOST_SHIFT_INSIDE 0.45

enum { CHORDS = 6 }; /* each way */

/* A leader is following its path if it is within this many metres of it, and goes the way that it
 * faces to within this cosine. */
#define ON_PATH 1.0
#define FORWARD 0.7

static lope_path_sample ahead_on(const Course *course, double distance) {
    return lope_path_at(course->path, course->progress + distance);
}

static bool follows_path(const Couple *couple, lope_vec velocity) {
    const Controller *leader = couple->leader;
    return couple->course && !controller_floats(leader) && vec_is_zero(leader->drift) &&
           vec_dot(velocity, couple->its.forward) > FORWARD * vec_length(velocity) &&
           vec_distance(ahead_on(couple->course, 0).position, couple->its.feet) < ON_PATH;
}

/* The level direction of a chord, unless less than `least` of it is level. */
static lope_vec heading_of(lope_vec chord, lope_vec up, double least, lope_vec otherwise) {
    chord = vec_flatten(chord, up);
    return vec_length(chord) > least ? vec_unit(chord) : otherwise;
}

static lope_vec level_arm(lope_vec offset, lope_vec forward, lope_vec up) {
    return vec_add_scaled(vec_scale(vec_cross(forward, up), offset.x), forward, -offset.z);
}

void lp_station_swing(const Couple *couple, const Trail *trail, lope_vec offset, lope_vec velocity,
                      StationSwing *swing) {
    double arm = lp_hypot(offset.x, offset.z), speed = vec_length(velocity), step = REACH / CHORDS;
    if (arm < VEC_TINY || !follows_path(couple, velocity)) return;
    lope_vec up = couple->its.up, forward = couple->its.forward;
    lope_vec before = forward, after = forward, sum = VEC_ZERO;
    lope_point behind = trail->head, ahead = ahead_on(couple->course, 0).position;
    lope_vec cut = VEC_ZERO; /* from the leader to the mean of its way */
    for (int i = 1; i <= CHORDS; i++) {
        lope_point crumb = lp_trail_at(trail, i * step);
        lope_path_sample next = ahead_on(couple->course, i * step);
        before = heading_of(vec_sub(behind, crumb), up, step / 2, before);
        if (!next.backing) after = heading_of(vec_sub(next.position, ahead), up, step / 2, after);
        sum = vec_add(sum, vec_add(before, after));
        cut = vec_add_scaled(cut, vec_sub(after, before), step * (CHORDS - i + 0.5) / (2 * CHORDS));
        behind = crumb;
        ahead = next.position;
    }
    lope_vec mean = vec_scale(sum, 0.5 / CHORDS);
    /* Only a body that is abreast cuts the corner too. One that is behind would lose its place. */
    double cuts = fabs(offset.x) / arm;
    lope_vec shift = vec_add_scaled(level_arm(offset, vec_sub(mean, forward), up), cut, cuts);
    lope_vec sweep = vec_scale(level_arm(offset, vec_sub(after, before), up), speed / (2 * REACH));
    sweep = vec_add_scaled(sweep, vec_sub(vec_scale(mean, speed), velocity), cuts);
    bool is_inside = offset.x * vec_dot(cut, vec_cross(mean, up)) > 0;
    double most = is_inside ? MOST_SHIFT_INSIDE : MOST_SHIFT;
    double share = most / lp_max(vec_length(shift), most);
    swing->shift = vec_scale(shift, share);
    swing->velocity = vec_lerp(swing->velocity, sweep, share);
}

/* ---- Giving way ---- */

/* Metres between the points of the leader's way that are looked at, and seconds of that way beyond
 * the two bodies' lengths. */
#define WAY_STEP 0.15
#define FORESIGHT 1.5
enum { MOST_WAY_STEPS = 64 };

#define BENT 0.5 /* the sine of the turn from which the way has bent toward the follower */

/* Seconds that a body which pivots has to swing its nose aside, before its leader is there. */
#define SWING_TIME 0.35

/* How far a body can go straight ahead before its spine is within `width` of a point. */
static double room_before(const Member *own, lope_point point, double width) {
    lope_vec way = vec_flatten(vec_sub(point, own->feet), own->up);
    double ahead = vec_dot(way, own->forward);
    double spare = width * width - vec_dot(way, way) + ahead * ahead;
    if (spare <= 0 || ahead < -own->half_length - sqrt(spare)) return INFINITY;
    return ahead - own->half_length - sqrt(spare);
}

static double room_gained_by_turning(const Couple *couple) {
    const Settings *settings = controller_settings(couple->follower);
    if (settings->min_turn_radius > 0) return 0;
    double turn = lp_min(settings->turn_rate * SWING_TIME, 90);
    return couple->own.half_length * (1 - lp_sincos_degrees(turn).cos);
}

Junction lp_station_junction(const Couple *couple, const StationPlace *place) {
    const Member *own = &couple->own, *its = &couple->its;
    const Junction none = {INFINITY, VEC_ZERO};
    if (own->half_length == 0 || !follows_path(couple, controller_own_velocity(couple->leader)))
        return none;
    lope_vec inward =
        vec_unit(vec_flatten(vec_flatten(vec_sub(own->feet, its->feet), own->up), its->forward));
    double width = own->radius + its->radius + place->margin;
    double reach =
        2 * member_reach(own) + member_reach(its) + FORESIGHT * vec_length(place->leader_velocity);
    double step = lp_max(WAY_STEP, reach / MOST_WAY_STEPS);
    Junction first = none;
    for (int i = 0; i * step < reach; i++) {
        lope_path_sample sample = ahead_on(couple->course, i * step);
        double room = room_before(own, sample.position, width);
        if (room < -own->half_length - width / 2)
            return none; /* its middle is in the way already */
        if (room < first.room && vec_dot(sample.facing, inward) > BENT)
            first = (Junction){room, vec_unit(vec_flatten(sample.facing, own->up))};
    }
    first.room += room_gained_by_turning(couple);
    return first;
}
