#include "steer/course.h"

#include "base/trig.h"
#include "path/path.h"
#include "steer/limits.h"
#include "steer/pursuit.h"

/* Metres. The smallest arrival radius in use: with none at all, rounding would miss the goal. */
#define LEAST_WITHIN 1e-3

/* m/s. A flier or a swimmer that rises or sinks more slowly than this has stopped. */
#define HOVERS 0.1

/* Metres short of the stopping place at which it is no longer worth moving. */
#define NEAR_ENOUGH 1e-6

/* Stopping distances beyond which no slope that can be walked brings a stop within reach. */
#define SLOPED_STOP 3.0

/* The sine within which two ups are the same, but for rounding. */
#define SAME_UP 1e-7

/* Metres. From farther than this, it goes to a path's start before it sets off along it. */
#define NEAR_START 2.0

/* Seconds. A goal that moves less often than this is being changed, and is not on the move. */
#define LONGEST_PAUSE 0.6

Course lp_course_along(lope_path *path, const Traveller *traveller) {
    double near =
        lp_max(lp_min(NEAR_START, path->length / 2), traveller->steering->settings->arrive_radius);
    return (Course){.goal = lope_path_at(path, path->length).position,
                    .any_level = path->planned,
                    .within = LOPE_TUNED,
                    .stop = true,
                    .path = lope_path_retain(path),
                    .rejoining = flat_distance(traveller, path->pieces[0].start) > near};
}

void lp_course_clear(Course *course) {
    lope_path_release(course->path);
    *course = (Course){0};
}

void lp_course_move_goal(Course *course, lope_point goal) {
    course->watch.shift += vec_distance(goal, course->goal);
    course->goal = goal;
}

double lp_course_within(const Course *course, const Settings *settings) {
    double within = course->within == LOPE_TUNED ? settings->arrive_radius : course->within;
    if (course->exact) within = lp_min(within, settings->arrive_radius);
    return lp_max(within, course->touching > 0 ? course->touching + STOPS_INSIDE : LEAST_WITHIN);
}

/* Take the ground to curve in the plane of the two ups, which are an angle A apart, as a ball or a
 * drum does. The chord lies along their difference, the arc is (A / 2) / sin(A / 2) times as long,
 * and their mean is square to it. Across that plane the way is straight. */
lope_vec lp_course_way(const Course *course, const Traveller *traveller) {
    lope_vec offset = vec_sub(course->goal, traveller->position), up = traveller->frame->up;
    if (vec_is_zero(course->goal_up)) return offset;
    lope_vec sum = vec_add(up, course->goal_up), apart = vec_sub(course->goal_up, up);
    double sine = vec_length(apart) / 2, cosine = vec_length(sum) / 2;
    if (sine < SAME_UP) return offset;
    double arc = vec_dot(offset, vec_unit(apart)) * lp_atan2(sine, cosine) / sine;
    if (cosine < OPPOSITE_UPS) {
        lope_vec round =
            course->round_sideways ? traveller->frame->right : traveller->frame->forward;
        return vec_scale(round, fabs(arc));
    }
    lope_vec ahead = vec_unit(vec_flatten(course->goal_up, up)), across = vec_cross(up, ahead);
    lope_vec way = vec_add_scaled(vec_scale(ahead, arc), across, vec_dot(offset, across));
    return vec_add_scaled(way, up, vec_dot(offset, sum) / 2);
}

/* How far the goal is above or below the heights at which it would count as reached. */
static double off_level(const Course *course, const Traveller *traveller, lope_vec way) {
    if (course->any_level) return 0;
    double rise = vec_dot(way, traveller->frame->up);
    return lp_max(0, fabs(rise) - traveller->steering->settings->height);
}

/* It takes two shifts, soon after each other and no farther than the body could run twice over. */
static bool has_just_moved(const GoalWatch *watch, const Traveller *traveller) {
    double time = watch->still_for + traveller->dt;
    return watch->shift > NEAR_ENOUGH && watch->has_moved && time <= LONGEST_PAUSE &&
           watch->shift <= 2 * traveller->steering->settings->max_speed * time;
}

bool lp_course_goal_is_moving(const Course *course, const Traveller *traveller) {
    return course->watch.moves_for > 0 || has_just_moved(&course->watch, traveller);
}

void lp_course_watch_goal(Course *course, const Traveller *traveller) {
    GoalWatch *watch = &course->watch;
    if (watch->shift > NEAR_ENOUGH) {
        double time =
            has_just_moved(watch, traveller) ? 1.5 * (watch->still_for + traveller->dt) : 0;
        *watch = (GoalWatch){.moves_for = time, .has_moved = true};
    } else {
        watch->shift = 0;
        watch->still_for += traveller->dt;
        watch->moves_for -= traveller->dt;
    }
}

/* Inside the arrival radius it only runs on to the point of its line that is nearest the goal. */
static void settle(Aim *aim, const Traveller *traveller, lope_vec offset) {
    const lope_steering *steering = traveller->steering;
    aim->settled = true;
    aim->backing = steering->facts.speed < 0;
    if (steering_at_rest(steering)) aim->stop_in = 0;
    if (steering_strafes(steering->settings)) {
        if (vec_dot(offset, lp_steering_velocity(steering, traveller->frame)) <= 0)
            aim->stop_in = 0;
        return;
    }
    double ahead = vec_dot(offset, traveller->frame->forward);
    aim->stop_in = lp_min(aim->stop_in, aim->backing ? -ahead : ahead);
}

static bool passes_through(const Course *course, const Traveller *traveller) {
    return !course->halts && (!course->stop || lp_course_goal_is_moving(course, traveller));
}

double lp_speed_to_land_on(double distance, double speed, double dt) {
    double ticks = ceil(distance / (speed * dt) - NEAR_ENOUGH);
    return ticks >= 1 ? lp_min(speed, distance / (ticks * dt)) : speed;
}

/* Completes an aim whose target is the goal. */
static void approach(const Course *course, const Traveller *traveller, Aim *aim) {
    aim->way = lp_course_way(course, traveller);
    lope_vec offset = vec_flatten(aim->way, traveller->frame->up);
    double distance = vec_length(offset);
    aim->target = course->goal;
    double off = off_level(course, traveller, aim->way);
    aim->goal_distance = lp_max(off > 0 ? lp_hypot(distance, off) : distance, aim->goal_distance);
    aim->within = lp_course_within(course, traveller->steering->settings);
    if (passes_through(course, traveller) && off == 0) {
        double top = lp_min(traveller->steering->settings->max_speed, aim->speed_limit);
        if (top * traveller->dt > aim->within && !traveller->drifts &&
            !lp_course_goal_is_moving(course, traveller)) {
            aim->speed_limit = lp_speed_to_land_on(distance, top, traveller->dt);
            if (top == traveller->steering->settings->max_speed) aim->slowed_by = LIMIT_GOAL;
        }
        return;
    }
    bool curves_in = !vec_is_zero(aim->direction) && course->within == LOPE_TUNED;
    aim->stop_in = curves_in ? distance : distance - lp_max(0, aim->within - STOPS_INSIDE);
    if (distance <= aim->within && !traveller->drifts) settle(aim, traveller, offset);
    if (aim->stop_in < NEAR_ENOUGH) aim->stop_in = 0;
}

void lp_course_aim(const Course *course, const Traveller *traveller, Aim *aim) {
    aim_clear(aim);
    aim->kind = AIM_TARGET;
    aim->dt = traveller->dt;
    aim->on_path = course->path != NULL;
    aim->has_goal = true;
    aim->goal = course->goal;
    aim->speed_limit = aim->stop_in = INFINITY;
    if (!course->path || lp_pursuit_aim(course, traveller, aim)) {
        approach(course, traveller, aim);
    } else {
        aim->way = vec_sub(aim->target, traveller->position);
    }
}

double lp_course_level_way(const Course *course, const Traveller *traveller, double distance) {
    double stopping =
        stopping_room(traveller->steering->settings, fabs(traveller->steering->facts.speed));
    if (traveller->floats || distance > SLOPED_STOP * stopping) return distance;
    double rise = vec_dot(vec_sub(lope_path_at(course->path, course->progress + distance).position,
                                  lope_path_at(course->path, course->progress).position),
                          traveller->frame->up);
    return sqrt(lp_max(distance * distance - rise * rise, 0));
}

double lp_passing_distance(lope_point from, lope_point to, lope_point point, lope_vec up) {
    lope_vec step = vec_flatten(vec_sub(to, from), up),
             offset = vec_flatten(vec_sub(point, from), up);
    double square = vec_dot(step, step);
    double t = square > 0 ? lp_clamp(vec_dot(offset, step) / square, 0, 1) : 0;
    return vec_length(vec_add_scaled(offset, step, -t));
}

Reach lp_course_advance(Course *course, const Traveller *traveller, lope_point from) {
    bool passing = passes_through(course, traveller);
    lp_course_watch_goal(course, traveller);
    if (course->path && !lp_pursuit_advance(course, traveller, from)) return REACH_NOT_YET;
    lope_vec way = lp_course_way(course, traveller);
    bool level = off_level(course, traveller, way) == 0;
    bool hovers = fabs(traveller->steering->state.rise + traveller->lift) <= HOVERS;
    bool rests = hovers && (traveller->drifts || steering_at_rest(traveller->steering));
    if (!rests && !(level && (passing || traveller->adrift))) return REACH_NOT_YET;
    if (!(passing && level)) from = traveller->position;
    double miss = lp_passing_distance(from, traveller->position, vec_add(traveller->position, way),
                                      traveller->frame->up);
    if (miss > lp_course_within(course, traveller->steering->settings)) return REACH_NOT_YET;
    return level ? REACH_ARRIVED : REACH_OTHER_LEVEL;
}

bool lp_course_is_within(const Course *course, const Traveller *traveller) {
    lope_vec way = lp_course_way(course, traveller);
    return off_level(course, traveller, way) == 0 &&
           vec_length(vec_flatten(way, traveller->frame->up)) <=
               lp_course_within(course, traveller->steering->settings);
}
