/* Watches a world from outside, tick by tick. */
#ifndef LOPE_PLOT_TELEMETRY_TELEMETRY_H
#define LOPE_PLOT_TELEMETRY_TELEMETRY_H

#include "plot/telemetry/track.h"

#include <stdio.h>

typedef struct Telemetry {
    lope_world *world;
    double dt;
    FILE *csv;       /* may be NULL */
    bool sampled;    /* keeps what a picture needs */
    bool until_idle; /* the run has no set length, and so may end in a wait */

    Projection projection;
    lope_vec sky;         /* against the world's own gravity at the start */
    double start, end;    /* the world's time */
    LIST(Track *) tracks; /* every mover that there has been, oldest first */
    LIST(Track *) live;
    LIST(lope_mover) movers;
    LIST(lope_camera) cameras;
    size_t errors;
    size_t ticks, quiet; /* in all; and in a row, not yet written */
} Telemetry;

/* Call it after the scene has run, with the first five members filled in. */
void telemetry_begin(Telemetry *telemetry);
void telemetry_free(Telemetry *telemetry);

/* Whether no one direction was up for all the movers all the time. */
bool telemetry_is_tilted(const Telemetry *telemetry);

/* Lays all that has been recorded on another plan. */
void telemetry_reproject(Telemetry *telemetry, Projection projection);

typedef enum Activity {
    QUIET, /* all is as it was, with no order under way; only for `until_idle` */
    IDLE,  /* movers did no more than bob, settle, or get carried over old ground */
    BUSY
} Activity;

/* Takes the tick that has just run. Quiet ticks are written only once something follows them, so
 * the wait at the end leaves no trace in the table or the picture. */
Activity telemetry_record_tick(Telemetry *telemetry);

#endif
