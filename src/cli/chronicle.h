/* Watches a world from outside, tick by tick. */
#ifndef CLI_CHRONICLE_H
#define CLI_CHRONICLE_H

#include "track.h"

#include <stdio.h>

typedef struct Chronicle {
    lope_world *world;
    double dt;
    FILE *csv;       /* may be NULL */
    bool sampled;    /* keeps what a picture needs */
    bool until_idle; /* the run has no set length, and so may end in a wait */

    Plan plan;
    lope_vec sky;         /* against the world's own gravity at the start */
    double start, end;    /* the world's time */
    LIST(Track *) tracks; /* every mover that there has been, oldest first */
    LIST(Track *) live;
    LIST(lope_mover) movers;
    LIST(lope_camera) cameras;
    size_t errors;
    size_t ticks, quiet; /* in all; and in a row, not yet written */
} Chronicle;

/* Call it after the scene has run, with the first five members filled in. */
void chronicle_begin(Chronicle *chronicle);
void chronicle_free(Chronicle *chronicle);

/* Whether no one direction was up for all the movers all the time. */
bool chronicle_is_tilted(const Chronicle *chronicle);

/* Lays all that has been recorded on another plan. */
void chronicle_replan(Chronicle *chronicle, Plan plan);

typedef enum Activity {
    QUIET, /* all is as it was, with no order under way; only for `until_idle` */
    IDLE,  /* movers did no more than bob, settle, or get carried over old ground */
    BUSY
} Activity;

/* Takes the tick that has just run. Quiet ticks are written only once something follows them, so
 * the wait at the end leaves no trace in the table or the picture. */
Activity chronicle_take(Chronicle *chronicle);

#endif
