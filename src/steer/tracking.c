#include "steer/tracking.h"

#include "base/trig.h"
#include "steer/bends.h"
#include "steer/pursuit.h"
#include "steer/speed_profile.h"

/* Beyond these degrees and these half lengths off the path, the body finds its way back by pursuit.
 */
#define MOST_ANGLE 40.0
#define MOST_ASTRAY 0.7

/* Degrees within which a turn on the spot is done: before driving on, and on the way round. */
#define FACED 0.5
#define FACED_IN_PASSING 25.0

/* An error dies away over this many half lengths, or this many seconds of travel if that is more.
 */
#define SETTLES_WITHIN 0.35
#define SETTLING_TIME 0.22

/* A body that is off by this share of its room slows, so that the error dies away within this many
 * times the room; but not below these m/s. */
#define ASTRAY_SHARE 0.25
#define SETTLING_ROOMS 3.0
#define LEAST_SPEED 0.3

/* Seconds. A turn that takes longer than this to build up is allowed for as if it took this long.
 */
#define LONGEST_LAG 0.4

/* Radii from the end of a stroke within which the body is there, and from a pivot within which it
 * is still at that. */
#define AT_END 0.012
#define AT_PIVOT 0.1

/* Radii by which the body may be farther off than a piece has room for, before it is lost. */
#define SLACK 0.12

static double half_length_of(const Settings *settings) {
    return lp_max(settings->length / 2, settings->radius);
}

static const PathPiece *piece_of(const Course *course) {
    return &course->path->pieces[course->piece];
}

static bool ends_stroke(const lope_path *path, const PathPiece *piece) {
    return piece + 1 == path->pieces + path->count || piece[1].pivots ||
           piece[1].backing != piece->backing;
}

/* How the body stands to its place on the path. */
typedef struct Deviation {
    double angle; /* degrees that it must turn left */
    double aside; /* metres that the path is to its left */
} Deviation;

static Deviation deviation_of(const Course *course, const Traveller *traveller) {
    const PathPiece *piece = piece_of(course);
    lope_path_sample here = lp_piece_at(piece, course->progress - piece->offset);
    lope_vec left = vec_unit(vec_cross(traveller->frame->up, here.facing));
    return (Deviation){lope_frame_yaw_to(traveller->frame, here.facing),
                       vec_dot(vec_sub(here.position, traveller->position), left)};
}

static bool slides_sideways(const Settings *settings) {
    return steering_strafes(settings) && settings->length <= 2 * settings->radius;
}

static bool is_at_pivot(const Course *course, const Traveller *traveller) {
    const PathPiece *piece = piece_of(course);
    return piece->pivots &&
           course->progress - piece->offset <= AT_PIVOT * traveller->steering->settings->radius;
}

static bool must_turn_first(const Course *course, const Traveller *traveller) {
    const PathPiece *piece = piece_of(course);
    const Settings *settings = traveller->steering->settings;
    bool turns_on = piece + 1 < course->path->pieces + course->path->count && piece[1].pivots &&
                    piece->length < AT_END * settings->radius;
    return is_at_pivot(course, traveller) && !slides_sideways(settings) &&
           fabs(deviation_of(course, traveller).angle) > (turns_on ? FACED_IN_PASSING
                                                          : course->progress > piece->offset
                                                              ? 8 * FACED
                                                              : FACED);
}

bool lp_course_is_tracked(const Course *course, const Traveller *traveller) {
    if (!course->path || piece_of(course)->room == 0 || traveller->drifts || traveller->floats)
        return false;
    const Settings *settings = traveller->steering->settings;
    Deviation off = deviation_of(course, traveller);
    return fabs(off.aside) <= MOST_ASTRAY * half_length_of(settings) &&
           (fabs(off.angle) <= MOST_ANGLE || slides_sideways(settings) ||
            is_at_pivot(course, traveller));
}

bool lp_tracking_is_lost(const Course *course, const Traveller *traveller) {
    if (!course->path || piece_of(course)->room == 0 || traveller->drifts || traveller->floats)
        return false;
    const Settings *settings = traveller->steering->settings;
    Deviation off = deviation_of(course, traveller);
    double swing =
        is_at_pivot(course, traveller)
            ? 0
            : fabs(off.angle) * LP_RADIANS * (half_length_of(settings) - settings->radius);
    return !lp_course_is_tracked(course, traveller) ||
           fabs(off.aside) + swing > piece_of(course)->room + SLACK * settings->radius;
}

/* The sample some metres on from the body's place, or back from it, within the stroke. */
static lope_path_sample sample_on(const Course *course, double *distance) {
    const PathPiece *piece = piece_of(course);
    double along = course->progress + *distance;
    while (along > piece->offset + piece->length && !ends_stroke(course->path, piece)) piece++;
    while (along < piece->offset && piece > course->path->pieces &&
           !ends_stroke(course->path, piece - 1))
        piece--;
    along = lp_clamp(along - piece->offset, 0, piece->length);
    *distance = piece->offset + along - course->progress;
    return lp_piece_at(piece, along);
}

/* Degrees that the path turns in a metre, as the mean over the time that a turn takes to build up.
 */
static double curl_ahead(const Course *course, const Traveller *traveller, double speed,
                         double lag) {
    double step = speed * traveller->dt,
           half =
               lp_max(lp_max(step, speed * lag), AT_END * traveller->steering->settings->radius) /
               2;
    double from = step / 2 - half, until = step / 2 + half;
    lope_vec up = traveller->frame->up;
    lope_path_sample first = sample_on(course, &from), last = sample_on(course, &until);
    lope_vec before = vec_flatten(first.facing, up), after = vec_flatten(last.facing, up);
    double length = flat_between(traveller, first.position, last.position);
    return length < VEC_TINY
               ? 0
               : lp_atan2_degrees(vec_dot(vec_cross(before, after), up), vec_dot(before, after)) /
                     length;
}

/* Metres to the end of the stroke. Infinite if the pieces that need care end first. */
static double way_to_stop(const Course *course, const Traveller *traveller) {
    const PathPiece *own = piece_of(course), *piece = own;
    while (!ends_stroke(course->path, piece)) {
        if ((++piece)->room == 0 || piece - own > MOST_PIECES) return INFINITY;
    }
    double left = piece->offset + piece->length - course->progress;
    if (left > traveller->steering->settings->radius)
        return lp_course_level_way(course, traveller, left);
    lope_path_sample end = lp_piece_at(piece, piece->length);
    return vec_dot(vec_sub(end.position, traveller->position),
                   vec_unit(vec_flatten(end.facing, traveller->frame->up))) *
           (piece->backing ? -1 : 1);
}

void lp_tracking_aim(const Course *course, const Traveller *traveller, Aim *aim) {
    const lope_steering *steering = traveller->steering;
    const Settings *settings = steering->settings;
    const PathPiece *piece = piece_of(course);
    double speed = lp_hypot(steering->state.ahead, steering->state.aside);
    double building = turn_acceleration_at(settings, speed);
    double lag = building > 0 ? lp_min(steering->facts.turn_rate / building, LONGEST_LAG) : 0;
    double settling = lp_max(SETTLES_WITHIN * half_length_of(settings),
                             speed * lp_max(SETTLING_TIME + lag, 3 * traveller->dt));
    double ahead = steering_strafes(settings) ? settling / 2 : settling, wanted = ahead;
    lope_path_sample target = sample_on(course, &ahead);
    aim_clear(aim);
    aim->kind = AIM_TARGET;
    aim->dt = traveller->dt;
    aim->on_path = aim->has_goal = true;
    aim->goal = course->goal;
    aim->goal_distance = course->path->length - course->progress;
    aim->target = vec_add_scaled(target.position, target.facing,
                                 (wanted - ahead) * (piece->backing ? -1 : 1));
    aim->way = vec_sub(aim->target, traveller->position);
    aim->backing = piece->backing;
    aim->stop_in = lp_max(0, way_to_stop(course, traveller));
    if (aim->stop_in < aim->goal_distance - settings->radius) aim->stopped_by = LIMIT_TURN;
    lp_limit_by_profile(course, traveller, false, aim);
    if (must_turn_first(course, traveller)) {
        aim->kind = AIM_FACE;
        aim->slowed_by = LIMIT_TURN;
        aim->direction = piece->facing;
        aim->backing = false;
        return;
    }
    Deviation off = deviation_of(course, traveller);
    if (fabs(off.aside) > ASTRAY_SHARE * piece->room)
        aim_slow(aim, lp_max(LEAST_SPEED, SETTLING_ROOMS * piece->room / (SETTLING_TIME + lag)),
                 LIMIT_ROOM);
    /* A tick turns the body and then moves it, so on an arc it begins half a tick's turn behind. */
    double curl = curl_ahead(course, traveller, speed, lag),
           angle = off.angle - curl * speed * traveller->dt / 2;
    /* Critically damped: y'' = -2 y' / L - y / L^2. */
    double correction =
        angle + (piece->backing ? -1 : 1) * lp_atan2_degrees(off.aside, 2 * settling);
    aim->tracks = !slides_sideways(settings);
    aim->curl = curl + 2 * correction / settling;
}

bool lp_tracking_advance(Course *course, const Traveller *traveller) {
    const lope_path *path = course->path;
    double near = AT_END * traveller->steering->settings->radius;
    course->reach = 0;
    while (!must_turn_first(course, traveller)) {
        const PathPiece *piece = piece_of(course);
        double along =
            lp_nearest_on_piece(traveller, piece, course->progress - piece->offset, piece->length);
        course->progress = piece->offset + along;
        if (ends_stroke(path, piece) ? way_to_stop(course, traveller) > near
                                     : along < piece->length)
            return false;
        if (course->piece + 1 == path->count) return course->progress = path->length, true;
        course->progress = piece[1].offset;
        course->piece++;
        if (piece[1].room == 0) return false;
    }
    return false;
}
