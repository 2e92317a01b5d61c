/* No formula gives these headings, and length jumps as one of them turns. So each point gets a
 * list of headings to try, and dynamic programming finds the best choice over the whole course:
 * first from all round the compass, then from ever narrower fans about the last choice. */
#include "path/via.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "base/trig.h"

enum {
    COMPASS = 32,   /* evenly spaced headings in the first round */
    GUESSES = 9,    /* headings that the neighbouring points suggest */
    FAN_SIDE = 2,   /* headings on each side of the last choice in a later round */
    FAN_ROUNDS = 28 /* each narrows the fan, to about 1e-6 radians in the end */
};

/* Above a half, so that a choice can drift along a valley while the fan closes. */
#define NARROWING 0.65

typedef struct Option {
    double heading;
    double length; /* of the best way from the start to here */
    int previous;  /* that way's option at the point before */
} Option;

typedef struct Options {
    Option items[GUESSES + COMPASS];
    int count;
} Options;

static Curve join(const Course *course, size_t leg, Pose from, Pose to) {
    bool free_heading = course->free_end && leg + 2 == course->count;
    return (free_heading ? lp_curve_to_point : lp_curve_to_pose)(from, to, course->rules);
}

Curve lp_course_leg(const Course *course, size_t leg) {
    return join(course, leg, course->poses[leg], course->poses[leg + 1]);
}

static void add(Options *options, double heading) {
    options->items[options->count++] = (Option){.heading = heading};
}

static Pose headed(Pose pose, double heading) {
    return (Pose){pose.x, pose.y, heading};
}

static double bearing(Pose from, Pose to) {
    return lp_atan2(to.y - from.y, to.x - from.x);
}

/* The heading at the end of the shortest curve to a point. */
static double arrival(Pose from, Pose to, CurveRules rules) {
    Curve curve = lp_curve_to_point(from, to, rules);
    return from.heading + lp_curve_turn(&curve);
}

/* With these among the options, the result is never longer than taking one point at a time, from
 * either end. */
static void add_greedy(const Course *course, Options *options) {
    const Pose *poses = course->poses;
    size_t last = course->count - 1;
    double heading = poses[0].heading;
    for (size_t i = 1; i < last; i++) {
        heading = arrival(headed(poses[i - 1], heading), poses[i], course->rules);
        add(&options[i], heading);
    }
    heading = course->free_end ? bearing(poses[last - 1], poses[last]) : poses[last].heading;
    for (size_t i = last - 1; i > 0; i--) {
        heading = arrival(headed(poses[i + 1], heading + LP_PI), poses[i], course->rules) - LP_PI;
        add(&options[i], heading);
    }
}

/* Between near points, only headings within one arc of the chord avoid a loop, and the compass
 * may have none of them. */
static void add_chord(Options *options, Pose from, Pose to) {
    double along = bearing(from, to), half = lp_hypot(to.x - from.x, to.y - from.y) / 2;
    add(options, along);
    if (half > 1) return;
    add(options, along + lp_asin(half));
    add(options, along - lp_asin(half));
}

static void add_first_round(Options *options, Pose before, Pose here, Pose after) {
    /* The tangent of the circle through the three points. */
    add(options, bearing(before, here) + bearing(here, after) - bearing(before, after));
    add_chord(options, before, here);
    add_chord(options, here, after);
    for (int i = 0; i < COMPASS; i++) add(options, i * (2 * LP_PI / COMPASS));
}

static void set_fan(Options *options, double heading, double spacing) {
    options->count = 0;
    add(options, heading);
    for (int i = 1; i <= FAN_SIDE; i++) {
        add(options, heading + i * spacing);
        add(options, heading - i * spacing);
    }
}

/* An earlier option wins unless a later one gains more than the slack can explain. That keeps a
 * straight course exactly straight. */
static void find_best_way(const Course *course, size_t leg, const Options *before, Option *option) {
    Pose to = headed(course->poses[leg + 1], option->heading);
    double tie = 4 * course->rules.slack;
    option->length = INFINITY;
    for (int i = 0; i < before->count; i++) {
        const Option *start = &before->items[i];
        if (start->length >= option->length) continue;
        Pose from = headed(course->poses[leg], start->heading);
        double length = start->length + join(course, leg, from, to).length;
        if (length < option->length - tie) *option = (Option){option->heading, length, i};
    }
}

static void choose(Course *course, Options *options) {
    for (size_t leg = 0; leg + 1 < course->count; leg++) {
        for (int i = 0; i < options[leg + 1].count; i++) {
            find_best_way(course, leg, &options[leg], &options[leg + 1].items[i]);
        }
    }
    int chosen = 0;
    for (size_t i = course->count - 1; i > 0; i--) {
        course->poses[i].heading = options[i].items[chosen].heading;
        chosen = options[i].items[chosen].previous;
    }
}

static void search(Course *course, Options *options) {
    const Pose *poses = course->poses;
    size_t last = course->count - 1;
    add(&options[0], poses[0].heading);
    add(&options[last], poses[last].heading);
    add_greedy(course, options);
    for (size_t i = 1; i < last; i++)
        add_first_round(&options[i], poses[i - 1], poses[i], poses[i + 1]);
    choose(course, options);
    double spacing = LP_PI / COMPASS;
    for (int fan = 0; fan < FAN_ROUNDS; fan++) {
        for (size_t i = 1; i < last; i++) set_fan(&options[i], poses[i].heading, spacing);
        choose(course, options);
        spacing *= NARROWING;
    }
}

bool lp_course_choose_headings(Course *course, const lope_allocator *allocator) {
    if (course->count == 2) return true;
    Options *options = lp_alloc(allocator, course->count, sizeof *options);
    if (!options) return false;
    search(course, options);
    lp_free(allocator, options, course->count, sizeof *options);
    return true;
}
