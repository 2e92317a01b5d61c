/* Watches a world from outside, tick by tick. */
#ifndef CLI_CHRONICLE_H
#define CLI_CHRONICLE_H

#include "track.h"

#include <stdio.h>

typedef struct Chronicle {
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
} Chronicle;

/* Call it after the scene has run, with the first four members filled in. */
void chronicle_begin(Chronicle *chronicle);
void chronicle_free(Chronicle *chronicle);

/* Whether no one direction was up for all the movers all the time. */
bool chronicle_is_tilted(const Chronicle *chronicle);

/* Lays all that has been recorded on another plan. */
void chronicle_replan(Chronicle *chronicle, Plan plan);

/* Whether the tick that has just run left all as it was last recorded, with no order under way. */
bool chronicle_is_quiet(Chronicle *chronicle);

/* Records the tick that has just run, after the `quiet_ticks` that were passed over before it.
 * Returns false if its movers did no more than bob, settle, or get carried over old ground. */
bool chronicle_take(Chronicle *chronicle, size_t quiet_ticks);

#endif
