/* Where the solids that move have lately been, so that a mover can run a tick that is past. */
#ifndef LOPE_WORLD_HISTORY_H
#define LOPE_WORLD_HISTORY_H

#include "collide/store.h"

enum { HISTORY_TICKS = 128 };

typedef struct PastSolid {
    lope_solid handle;
    lope_pose pose;
    lope_motion motion;
} PastSolid;

/* The world after some ticks. */
typedef struct Moment {
    bool known;
    uint64_t ticks;
    double time, time_error, dt;
    LP_ARRAY(PastSolid) solids;
} Moment;

typedef struct History {
    Moment past[HISTORY_TICKS];
    Moment present; /* the present, while the world is rewound */
} History;

/* False without memory; the moment is then not known. */
bool lp_moment_take(Moment *moment, const lope_world *world);

/* Puts the solids where they were. Solids that had yet to move go to where they were added. */
void lp_moment_place_solids(const Moment *moment, Store *store);
void lp_moment_set_clock(const Moment *moment, lope_world *world);

lope_pose lp_moment_pose(const Moment *moment, const Solid *solid);

/* NULL if that tick is not in the history. */
const Moment *lp_history_at(const History *history, uint64_t ticks);
void lp_history_free(History *history, const lope_allocator *allocator);

#endif
