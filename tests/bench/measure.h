/* One run of one row: how long it took, and how well its bodies walked. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "row.h"

/* A body that ever goes off the edge is timed, but is left out of the other figures. */
typedef struct Result {
    double ns, wall_ns,
        behaving_ns; /* for one body for one tick; the last is a part of the first */
    double bytes;    /* that Lope holds at the end */
    double grounded; /* the share, at the end */
    double path;     /* the mean, in metres seen from above, with the warm ticks */
    int below_ground, inside_a_box, off_edge;
} Result;

/* A row on its way. Its bytes mean something only if it ran alone. */
typedef struct Trial {
    const Row *row;
    const Workload *workload;
    void *scene;
    Point *wanted;
    struct Track *tracks;
    int tick, timed_ticks;
    size_t held;
    Result sum;
} Trial;

Trial trial_begin(const Row *row, const Workload *workload, int warm_ticks);
void trial_run(Trial *trial, int ticks);
Result trial_end(Trial *trial);

/* All three. */
Result measure(const Row *row, const Workload *workload, int warm_ticks, int timed_ticks);

/* Of runs that were alike: the median of each time. */
Result median_result(const Result *results, int count);

/* The columns of how well they walked, to the end of the line. */
void print_quality_heading(void);
void print_quality(const Result *result);

#endif
