/* A goal or a path, and how far along it the body is. It turns that into an Aim for each tick,
 * and says when the end is reached. */
#ifndef LOPE_STEER_COURSE_H
#define LOPE_STEER_COURSE_H

#include "steer/steering.h"

typedef struct Course {
    lope_point goal;
    lope_vec goal_shift; /* how far the goal has moved since the last tick */
    double within;       /* LOPE_TUNED for arrive_radius */
    bool stop;

    lope_path *path; /* NULL to go straight for the goal; the course holds a reference */
    double progress; /* metres along the path; never decreases within a lap */
    size_t piece;    /* the piece that `progress` is on */
    bool loop;
    size_t loop_piece; /* where a new lap starts */
    bool rejoining;    /* on its way from the end of an open lap to the start */
} Course;

/* Where the body is, for a course to measure from. */
typedef struct Traveller {
    const lope_steering *steering;
    const lope_frame *frame;
    lope_point position;
    double dt;
} Traveller;

/* Takes its own reference to the path. */
Course lp_course_along(lope_path *path, double within, bool stop);
void lp_course_clear(Course *course);

/* Moves the goal of a course that has no path. */
void lp_course_move_goal(Course *course, lope_point goal);

double lp_course_within(const Course *course, const Settings *settings);

Aim lp_course_aim(const Course *course, const Traveller *traveller);

typedef enum Reach {
    REACH_NOT_YET,
    REACH_ARRIVED,
    REACH_OTHER_LEVEL /* at rest directly above or below the goal */
} Reach;

/* Takes in a tick that began at `from`. */
Reach lp_course_advance(Course *course, const Traveller *traveller, lope_point from);

#endif
