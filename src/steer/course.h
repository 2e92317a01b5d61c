/* A goal or a path, and how far along it the body is. It turns that into an Aim for each tick,
 * and says when the end is reached. */
#ifndef LOPE_STEER_COURSE_H
#define LOPE_STEER_COURSE_H

#include "base/vec.h"
#include "steer/steering.h"

/* The cosine of half the angle between two ups below which they are opposite, and say nothing of
 * the way round. */
#define OPPOSITE_UPS 5e-4

/* Metres. It stops this far inside a wide arrival radius, and on the goal of a narrow one. */
#define STOPS_INSIDE 0.25

/* Tells a goal that is moving, if only now and then, from one that has been changed. */
typedef struct GoalWatch {
    double shift;     /* metres that it has moved since the last tick */
    double still_for; /* seconds before that */
    double moves_for; /* seconds for which it still counts as moving */
    bool has_moved;
} GoalWatch;

typedef struct Course {
    lope_point goal;
    lope_vec goal_up;    /* zero where up is the same everywhere */
    bool round_sideways; /* the goal is straight across, and the ground curves to the side, not
                            ahead */
    bool any_level;      /* the goal's height does not matter */
    GoalWatch watch;
    double within;   /* LOPE_TUNED for arrive_radius */
    double touching; /* the goal is a solid mover, which it meets at this distance */
    bool stop;
    bool exact; /* for now, `within` is at most arrive_radius */
    bool halts; /* for now it stops, even if `stop` is false or the goal moves */

    lope_path *path; /* NULL to go straight for the goal; the course holds a reference */
    double progress; /* metres along the path; never decreases within a lap */
    size_t piece;    /* the piece that `progress` is on */
    bool loop;
    size_t loop_piece;    /* where a new lap starts */
    bool rejoining;       /* on its way to the start */
    double reach;         /* metres from `progress` to the target, which never slides back */
    bool gave_up_backing; /* it backed past the goal, and now gets there any way that it can */
} Course;

/* Where the body is, for a course to measure from. */
typedef struct Traveller {
    const lope_steering *steering;
    const lope_frame *frame;
    lope_point position;
    double dt;
    double speed_limit; /* that behaviours last set, or the order's gait */
    double gait_speed;  /* of the order's gait; 0 for none */
    bool floats;        /* the body steers up and down too */
    bool on_wall;       /* a wall blocked the body in the last tick */

    bool adrift;   /* a platform or a flow moves the body, so it cannot come to rest on a goal */
    bool drifts;   /* it moves the body along the floor, or turns it, by enough to steer against: */
    lope_vec flow; /* m/s along the floor */
    double spin;   /* degrees/s */
    double lift;   /* m/s at which a flow raises a flier or a swimmer */
} Traveller;

static inline double held_to_gait(double speed, double gait_speed) {
    return gait_speed > 0 ? lp_min(speed, gait_speed) : speed;
}

static inline double traveller_top_speed(const Traveller *traveller, bool backing) {
    const Settings *settings = traveller->steering->settings;
    return lp_min(backing ? settings->reverse_speed : settings->max_speed, traveller->speed_limit);
}

/* In m/s and degrees/s. */
static inline bool is_worth_steering_against(lope_vec flow, double spin) {
    return vec_length(flow) > 0.01 || fabs(spin) > 0.05;
}

static inline double flat_between(const Traveller *traveller, lope_point a, lope_point b) {
    return vec_length(vec_flatten(vec_sub(a, b), traveller->frame->up));
}

static inline double flat_distance(const Traveller *traveller, lope_point point) {
    return vec_length(vec_flatten(vec_sub(point, traveller->position), traveller->frame->up));
}

/* A course that stops at the end of a path, to which it takes its own reference. */
Course lp_course_along(lope_path *path, const Traveller *traveller);
void lp_course_clear(Course *course);

/* Moves the goal of a course that has no path. */
void lp_course_move_goal(Course *course, lope_point goal);

bool lp_course_goal_is_moving(const Course *course, const Traveller *traveller);

double lp_course_within(const Course *course, const Settings *settings);

/* From the body to the goal. Round a planet it is the great circle, rolled out flat. */
lope_vec lp_course_way(const Course *course, const Traveller *traveller);

void lp_course_aim(const Course *course, const Traveller *traveller, Aim *aim);

/* Ends a tick for the watch on the goal. lp_course_advance does this too. */
void lp_course_watch_goal(Course *course, const Traveller *traveller);

typedef enum Reach {
    REACH_NOT_YET,
    REACH_ARRIVED,
    REACH_OTHER_LEVEL /* at rest directly above or below the goal */
} Reach;

/* Takes in a tick that began at `from`. */
Reach lp_course_advance(Course *course, const Traveller *traveller, lope_point from);

/* Whether it is near enough to its goal to stop, by whatever way it came. */
bool lp_course_is_within(const Course *course, const Traveller *traveller);

/* The highest speed up to `speed` at which a whole number of ticks covers `distance`. */
double lp_speed_to_land_on(double distance, double speed, double dt);

/* The level length of the next `distance` metres of its path, to brake by: a speed is level, but a
 * path is measured along its slope. */
double lp_course_level_way(const Course *course, const Traveller *traveller, double distance);

#endif
