#include "steer/pursuit.h"

#include "base/trig.h"
#include "base/vec.h"
#include "path/path.h"

/* Seconds of travel between the body and its target. Less follows more closely, but jerks at
 * each corner of a list of points. */
#define LOOKAHEAD_TIME 0.25

/* Among corners it looks ahead for as long as a turn of this many degrees takes, up to a second,
 * so that it begins each before it gets there. */
#define CORNER_TURN 40.0

/* The share of the turn rate that a bend may use. The rest corrects errors. */
#define BEND_SHARE 0.9

/* The turn builds up as the target slides round a corner, so the target sets off this many times
 * as far from the corner as the arc begins. */
#define EARLY_LOOK 1.7

/* cos 100 degrees. A corner sharper than this cannot be rounded: it is a gate. */
#define SHARPEST_CORNER (-0.1736)

/* The cosine above which two pieces meet without a corner. */
#define SMOOTH_JOIN (1 - 1e-9)

/* Metres from a cusp at which the body changes direction. */
#define AT_CUSP 0.01

/* Pieces looked at in one tick. A bend beyond them is seen in a later tick. */
enum { MOST_PIECES = 256 };

typedef enum JoinKind {
    JOIN_OPEN, /* the target slides through it */
    JOIN_GATE, /* the target waits on it until the body has passed within its arrival radius */
    JOIN_CUSP, /* the body stops on it, and goes on the other way */
    JOIN_END
} JoinKind;

/* What lies at the end of a piece. */
typedef struct Join {
    JoinKind kind;
    size_t next;
    double speed;
    double lead; /* the target passes it only when the body is this near */
} Join;

/* The stretch of path from the body's place on it to the target. */
typedef struct Stretch {
    size_t piece;  /* the target's */
    double along;  /* the target's distance into that piece */
    double length; /* of the stretch */
    JoinKind ends; /* JOIN_OPEN while the target slides */
} Stretch;

static double flat_distance(const Traveller *traveller, lope_point point) {
    return vec_length(vec_flatten(vec_sub(point, traveller->position), traveller->frame->up));
}

static bool backs_along(const Traveller *traveller, const PathPiece *piece) {
    return piece->backing && traveller->steering->settings->reverse_speed > 0;
}

static lope_vec travel_direction(const Traveller *traveller, lope_vec facing, bool backing) {
    return vec_unit(vec_flatten(backing ? vec_negate(facing) : facing, traveller->frame->up));
}

/* The speed at which it can hold a circle. A slower gait may turn faster, so the gait is that of
 * the answer: the fastest one that makes the bend. */
static double bend_speed(const Traveller *traveller, double radius) {
    const lope_steering *steering = traveller->steering;
    const Settings *settings = steering->settings;
    if (steering_strafes(settings)) return sqrt(settings->acceleration * radius);
    double per_rate = lp_max(radius, settings->min_turn_radius) * BEND_SHARE * LP_RADIANS;
    double speed = per_rate * lp_steering_rate_at(steering, settings->max_speed);
    for (size_t i = 0; i < settings->gait_count; i++) {
        double top = settings->gaits[i].speed;
        speed = lp_max(speed, lp_min(top, per_rate * lp_steering_rate_at(steering, top)));
    }
    return speed;
}

static double least_lookahead(const Settings *settings) {
    return lp_clamp(2 * settings->arrive_radius, 0.2, 0.5); /* m */
}

/* A corner is rounded by the widest arc that passes within the arrival radius of it, and that
 * fits between the corners on each side. */
static void round_corner(const Course *course, const Traveller *traveller, double cosine,
                         double room, Join *join) {
    const Settings *settings = traveller->steering->settings;
    double within = lp_course_within(course, settings);
    double half_cos = sqrt((1 + lp_max(cosine, SHARPEST_CORNER)) / 2);
    double half_tan = sqrt(1 - half_cos * half_cos) / half_cos;
    double radius = within * half_cos / (1 - half_cos);
    if (cosine < SHARPEST_CORNER || radius < settings->min_turn_radius) join->kind = JOIN_GATE;
    join->lead = lp_max(EARLY_LOOK * radius * half_tan, least_lookahead(settings));
    room = lp_max(room, least_lookahead(settings));
    join->speed = bend_speed(traveller, lp_min(radius, room / 2 / half_tan));
}

static Join join_after(const Course *course, const Traveller *traveller, size_t index) {
    const lope_path *path = course->path;
    bool last = index + 1 == path->count;
    Join join = {JOIN_OPEN, last ? course->loop_piece : index + 1, INFINITY, INFINITY};
    if (last && !course->loop)
        return (Join){JOIN_END, index, course->stop ? 0 : INFINITY, INFINITY};
    const PathPiece *piece = &path->pieces[index], *next = &path->pieces[join.next];
    if (backs_along(traveller, piece) != backs_along(traveller, next)) {
        return (Join){JOIN_CUSP, join.next, 0, INFINITY};
    }
    lope_path_sample end = lp_piece_at(piece, piece->length);
    lope_vec in = travel_direction(traveller, end.facing, piece->backing);
    lope_vec out = travel_direction(traveller, next->facing, next->backing);
    double cosine = vec_is_zero(in) || vec_is_zero(out) ? 1 : vec_dot(in, out);
    if (cosine < SMOOTH_JOIN) {
        round_corner(course, traveller, cosine, lp_min(piece->length, next->length), &join);
    }
    if (last && vec_distance(end.position, next->start) > AT_CUSP) join.kind = JOIN_GATE;
    return join;
}

/* Looking less far ahead than it takes to answer the helm would make the body weave. */
static double response_time(const lope_steering *steering, double speed) {
    const Settings *settings = steering->settings;
    if (steering_strafes(settings)) return speed / settings->acceleration / 2;
    if (settings->turn_acceleration == 0) return LOOKAHEAD_TIME;
    return lp_max(LOOKAHEAD_TIME, 1.5 * steering->facts.turn_rate / settings->turn_acceleration);
}

static double lookahead(const Course *course, const Traveller *traveller) {
    const Settings *settings = traveller->steering->settings;
    const PathPiece *piece = &course->path->pieces[course->piece];
    double speed = lp_hypot(traveller->steering->state.ahead, traveller->steering->state.aside);
    double time = lp_max(response_time(traveller->steering, speed), 1.5 * traveller->dt);
    if (!course->path->curved && !steering_strafes(settings)) {
        time = lp_max(time, lp_min(CORNER_TURN / traveller->steering->facts.turn_rate, 1));
    }
    double astray =
        flat_distance(traveller, lp_piece_at(piece, course->progress - piece->offset).position);
    return lp_max(speed * time, least_lookahead(settings)) + astray;
}

static Stretch find_stretch(const Course *course, const Traveller *traveller) {
    const PathPiece *pieces = course->path->pieces;
    double reach = lookahead(course, traveller);
    double within = lp_course_within(course, traveller->steering->settings);
    Stretch stretch = {course->piece, course->progress - pieces[course->piece].offset, 0,
                       JOIN_OPEN};
    for (int i = 0; i < MOST_PIECES; i++) {
        double rest = pieces[stretch.piece].length - stretch.along;
        double to_join = stretch.length + rest;
        bool ends_near = !course->loop && course->path->length - course->progress <= within;
        if (to_join > reach && !ends_near) {
            return (Stretch){stretch.piece, stretch.along + reach - stretch.length, reach,
                             JOIN_OPEN};
        }
        Join join = join_after(course, traveller, stretch.piece);
        if (join.kind != JOIN_OPEN) {
            return (Stretch){stretch.piece, pieces[stretch.piece].length, to_join, join.kind};
        }
        reach = lp_max(to_join, lp_min(reach, join.lead));
        stretch = (Stretch){join.next, 0, to_join, JOIN_OPEN};
    }
    return stretch;
}

/* The speed from which it can brake to `speed` in `distance`. */
static double entry_speed(const Traveller *traveller, double speed, double distance) {
    double braking = traveller->steering->settings->braking;
    if (speed == 0) return lp_stopping_speed(distance, braking, traveller->dt);
    double run_on = fabs(traveller->steering->facts.speed) * traveller->dt;
    return sqrt(speed * speed + 2 * braking * lp_max(0, distance - run_on));
}

/* Out of a corner it gathers speed as it comes round, so that it does not run wide: what is left
 * of the turn carries it R (1 - cos error) across. */
static double exit_speed(const Course *course, const Traveller *traveller) {
    const PathPiece *piece = &course->path->pieces[course->piece];
    if (course->path->curved || course->piece == 0 ||
        steering_strafes(traveller->steering->settings))
        return INFINITY;
    double across =
        1 - vec_dot(traveller->frame->forward, travel_direction(traveller, piece->facing, false));
    if (across < 1 - SMOOTH_JOIN) return INFINITY;
    double radius = lp_course_within(course, traveller->steering->settings) / 2 / across;
    return lp_max(bend_speed(traveller, radius),
                  join_after(course, traveller, course->piece - 1).speed);
}

static double speed_for_bends(const Course *course, const Traveller *traveller, bool last_stretch) {
    const Settings *settings = traveller->steering->settings;
    const PathPiece *pieces = course->path->pieces;
    double top = lp_max(settings->max_speed, settings->reverse_speed);
    double limit = exit_speed(course, traveller);
    double horizon = top * (top / (2 * settings->braking) + traveller->dt + LOOKAHEAD_TIME);
    size_t index = course->piece;
    double distance = pieces[index].offset - course->progress; /* to the piece's start */
    for (int i = 0; i < MOST_PIECES && distance < horizon; i++) {
        const PathPiece *piece = &pieces[index];
        if (piece->curvature != 0) {
            double speed = bend_speed(traveller, 1 / fabs(piece->curvature));
            limit = lp_min(limit, entry_speed(traveller, speed, distance));
        }
        distance += piece->length;
        Join join = join_after(course, traveller, index);
        if (join.kind == JOIN_END && last_stretch) break; /* the course stops it on the goal */
        if (join.speed < top) {
            double lead = join.kind == JOIN_OPEN ? join.lead / EARLY_LOOK : 0;
            limit = lp_min(limit, entry_speed(traveller, join.speed, distance - lead));
        }
        if (join.kind == JOIN_END || join.kind == JOIN_CUSP) break;
        index = join.next;
    }
    return limit;
}

bool lp_pursuit_aim(const Course *course, const Traveller *traveller, Aim *aim) {
    const lope_path *path = course->path;
    double within = lp_course_within(course, traveller->steering->settings);
    if (course->rejoining) {
        aim->target = path->pieces[course->piece].start;
        aim->goal_distance =
            flat_distance(traveller, aim->target) + path->length - course->progress;
        aim->within = within;
        return false;
    }
    Stretch stretch = find_stretch(course, traveller);
    aim->target = lp_piece_at(&path->pieces[stretch.piece], stretch.along).position;
    aim->backing = backs_along(traveller, &path->pieces[course->piece]);
    aim->goal_distance = lp_max(0, path->length - course->progress - stretch.length) +
                         lp_max(stretch.length, flat_distance(traveller, aim->target));
    aim->within = stretch.ends == JOIN_GATE ? within : 0;
    aim->pursuit = lp_max(stretch.length, least_lookahead(traveller->steering->settings));
    aim->speed_limit = speed_for_bends(course, traveller, stretch.ends == JOIN_END);
    if (stretch.ends != JOIN_END) return false;
    const PathPiece *last = &path->pieces[stretch.piece];
    if (last->curvature != 0) aim->direction = lp_piece_at(last, last->length).facing;
    return true;
}

/* The place on a piece, from `low` to `high`, that is nearest the body along the floor. */
static double nearest_on(const Traveller *traveller, const PathPiece *piece, double low,
                         double high) {
    lope_vec up = traveller->frame->up;
    lope_path_sample start = lp_piece_at(piece, low);
    lope_vec offset = vec_flatten(vec_sub(traveller->position, start.position), up);
    lope_vec tangent = vec_flatten(piece->backing ? vec_negate(start.facing) : start.facing, up);
    double square = vec_dot(tangent, tangent), ahead = vec_dot(offset, tangent);
    if (square < VEC_TINY) return high; /* it goes straight up */
    if (piece->curvature == 0) return lp_clamp(low + ahead / square, low, high);
    double radius = 1 / fabs(piece->curvature);
    lope_point centre = vec_add_scaled(piece->start, piece->left, 1 / piece->curvature);
    double inward = vec_dot(offset, vec_sub(centre, start.position)) / radius;
    return lp_clamp(low + radius * lp_atan2(ahead, radius - inward), low, high);
}

static void move_to(Course *course, size_t piece, double along) {
    course->piece = piece;
    course->progress = course->path->pieces[piece].offset + along;
}

/* Only the stretch up to the target is searched, so a crossing is never a short cut. */
static void catch_up(Course *course, const Traveller *traveller, double window) {
    const PathPiece *pieces = course->path->pieces;
    size_t index = course->piece;
    double low = course->progress - pieces[index].offset, best = INFINITY;
    for (int i = 0; i < MOST_PIECES && window > 0; i++) {
        const PathPiece *piece = &pieces[index];
        double along = nearest_on(traveller, piece, low, lp_min(piece->length, low + window));
        double distance = flat_distance(traveller, lp_piece_at(piece, along).position);
        if (distance < best + VEC_TINY) move_to(course, index, along), best = distance;
        window -= piece->length - low;
        if (window <= 0) return;
        Join join = join_after(course, traveller, index);
        if (join.kind != JOIN_OPEN) return;
        index = join.next, low = 0;
    }
}

static void pass_join(Course *course, const Traveller *traveller, size_t piece) {
    Join join = join_after(course, traveller, piece);
    course->rejoining = join.next <= piece && join.kind == JOIN_GATE;
    move_to(course, join.next, 0);
}

bool lp_pursuit_advance(Course *course, const Traveller *traveller, lope_point from) {
    const PathPiece *pieces = course->path->pieces;
    lope_vec up = traveller->frame->up;
    double within = lp_course_within(course, traveller->steering->settings);
    if (!course->rejoining) {
        double window = find_stretch(course, traveller).length;
        catch_up(course, traveller, lp_max(window, vec_distance(from, traveller->position)));
        Stretch stretch = find_stretch(course, traveller);
        if (stretch.ends == JOIN_OPEN || stretch.ends == JOIN_END) return stretch.ends == JOIN_END;
        lope_point join = lp_piece_at(&pieces[stretch.piece], stretch.along).position;
        bool passed = stretch.ends == JOIN_CUSP
                          ? stretch.length <= AT_CUSP
                          : lp_passing_distance(from, traveller->position, join, up) <= within;
        if (passed) pass_join(course, traveller, stretch.piece);
    }
    if (course->rejoining) {
        course->rejoining = lp_passing_distance(from, traveller->position,
                                                pieces[course->piece].start, up) > within;
    }
    return false;
}

bool lp_pursuit_skip(Course *course, const Traveller *traveller) {
    if (course->rejoining) return course->rejoining = false, true;
    Stretch stretch = find_stretch(course, traveller);
    if (stretch.ends == JOIN_END) return false;
    if (stretch.ends == JOIN_OPEN) {
        move_to(course, stretch.piece, stretch.along);
    } else {
        pass_join(course, traveller, stretch.piece);
    }
    return true;
}
