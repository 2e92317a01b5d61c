/* Helpers that end the program on a fault: a figure from a broken run is worse than none. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include "workload.h"

#include <lope/lope.h>

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The thread's own time, which leaves out the spells in which another process has the core. */
double processor_ns(void);

/* Zeroed. */
void *allocate(size_t count, size_t size);

static inline void require(bool ok, const lope_error *error) {
    if (!ok) die("%s", error->message);
}

static inline lope_vec to_vec(Point p) {
    return (lope_vec){p.x, p.y, p.z};
}

static inline Point to_point(lope_vec v) {
    return (Point){(float)v.x, (float)v.y, (float)v.z};
}

/* A world with the workload's gravity, mesh and boxes. */
lope_world *world_with_scenery(const Workload *workload);

#endif
