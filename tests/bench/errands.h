/* A level in use: movers that find routes and avoid each other, while crates come and go. */
#ifndef BENCH_ERRANDS_H
#define BENCH_ERRANDS_H

#include "workload.h"

enum {
    QUADRUPED_IN = 4,    /* movers; it has both turning behaviours */
    RECALL_TICKS = 1200, /* between orders to all at once */
    CRATE_TICKS = 300    /* between changes of the level */
};

/* Fills `counts` from counted_step, and prints how the errands went. */
void run_errands(const Workload *level, double *counts, int ticks);

#endif
