/* A row of the crowd tables: one library's walkers on an open floor, each with a goal. */
#ifndef BENCH_WALKERS_H
#define BENCH_WALKERS_H

#include <lope/base.h>

#define WALKER_RADIUS 0.5       /* m */
#define WALKER_SPEED 2.0        /* m/s */
#define WALKER_ACCELERATION 8.0 /* m/s^2 */

typedef struct Walker {
    lope_point position, goal;
    lope_vec velocity;
} Walker;

typedef struct Walkers {
    const char *name; /* for --row */
    const char *title;
    void *(*create)(const Walker *walkers, int count);
    void (*step)(void *scene);
    void (*read)(void *scene, int index, Walker *walker); /* its position and velocity */
    void (*destroy)(void *scene);
} Walkers;

#ifdef __cplusplus
extern "C" {
#endif

extern const Walkers detour_far_walkers, detour_near_walkers, lope_walkers;

#ifdef __cplusplus
}
#endif

#endif
