/* Sends a body to each goal of a square grid round it. */
#ifndef CLI_SURVEY_H
#define CLI_SURVEY_H

#include "stage.h"

typedef struct Course {
    int steps;      /* goals from the middle to an edge */
    double spacing; /* m */
    double speed;   /* m/s at the start; NaN is the body's top speed */
    double hz;
    double seconds; /* allowed for one goal */
    bool stop;
} Course;

typedef enum Result {
    RESULT_REACHED,
    RESULT_ORBIT,    /* out of time, after going right round the goal */
    RESULT_SLOW,     /* out of time otherwise */
    RESULT_BLOCKED,  /* by its own event */
    RESULT_DIVERTED, /* a behaviour dropped the order, or gave another */
    RESULT_COUNT
} Result;

extern const char *const result_names[RESULT_COUNT];

/* Its points are as the body sees them at the start: x to its right and y ahead, in metres. */
typedef struct Trip {
    lope_point goal;
    Result result;
    double time;      /* s until it ended */
    double travelled; /* m */
    double turned;    /* degrees, left and right added up */
    size_t pivots;
    LIST(lope_point) trail; /* kept for a few goals only */
} Trip;

typedef struct Survey {
    const char *tuning;
    double radius, length; /* m, of the body */
    double speed;          /* m/s at the start */
    double turn_radius;    /* m at that speed; 0 for a body that strafes */
    double patience;       /* s that should be ample for any goal */
    LIST(Trip) trips;      /* by rows, from the far left; there is none to the middle */
    size_t counts[RESULT_COUNT];
    double mean, worst; /* s, over the goals that were reached */
} Survey;

/* Measures the body of `survey->tuning` on a stage that is open and empty. */
bool survey_measure(Survey *survey, const Course *course, Stage *stage, lope_error *error);

/* Then makes the trips. It stops at a script's error, having shown it, or when interrupted. */
bool survey_run(Survey *survey, const Course *course, const Sandbox *sandbox);
void survey_free(Survey *survey);

/* By steps to the right and ahead. NULL for the middle. */
const Trip *survey_trip(const Survey *survey, const Course *course, int right, int ahead);

typedef struct Sentence {
    char text[200];
} Sentence;

/* "reached 314 of 440 goals", "mean 1.52 s, worst 3.10 s" and "126 orbit, 2 blocked". The last two
 * may be empty. */
Sentence survey_score(const Survey *survey);
Sentence survey_times(const Survey *survey);
Sentence survey_misses(const Survey *survey);

/* How a second survey of the same course differs from the first. */
typedef struct Contrast {
    size_t gained, lost;        /* goals that only the second, or only the first, reached */
    size_t both, sooner, later; /* of those that both reached */
    double mean, widest;        /* s later: on average, and the most either way */
} Contrast;

Contrast survey_contrast(const Survey *first, const Survey *second);
Sentence contrast_goals(Contrast contrast);
Sentence contrast_times(Contrast contrast);

#endif
