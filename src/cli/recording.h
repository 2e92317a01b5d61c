/* Watches a world from outside, tick by tick. */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include "track.h"

#include <stdio.h>

typedef struct Recording {
    lope_world *world;
    double dt;
    FILE *csv;    /* may be NULL */
    bool sampled; /* keeps what a picture needs */

    Plan plan;
    lope_vec sky;         /* against the world's own gravity at the start */
    double start, end;    /* the world's time */
    LIST(Track *) tracks; /* every mover that there has been, oldest first */
    LIST(Track *) live;
    LIST(lope_mover) movers;
    LIST(lope_camera) cameras;
    size_t errors;
} Recording;

/* Call it after the scene has run, with the first four members filled in. */
void recording_begin(Recording *recording);
void recording_free(Recording *recording);

/* Whether no one direction was up for all the movers all the time. */
bool recording_is_tilted(const Recording *recording);

/* Lays all that has been recorded on another plan. */
void recording_replan(Recording *recording, Plan plan);

/* Whether the tick that has just run left all as it was last recorded, with no order under way. */
bool recording_is_quiet(Recording *recording);

/* Records the tick that has just run, after the `quiet_ticks` that were passed over before it.
 * Returns false if its movers did no more than bob, settle, or get carried over old ground. */
bool recording_take(Recording *recording, size_t quiet_ticks);

#endif
