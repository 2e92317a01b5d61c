/* The lines that say what each mover did. */
#ifndef LOPE_PLOT_TELEMETRY_SUMMARY_H
#define LOPE_PLOT_TELEMETRY_SUMMARY_H

#include "plot/telemetry/telemetry.h"

/* How it ended, such as "arrived after 2.15 s". */
typedef struct TrackOutcome {
    char text[160];
    const char *why; /* a clause that may follow, where there is room; or "" */
} TrackOutcome;

TrackOutcome track_outcome(const Track *track);

/* Flushed, so that they come before any complaint. */
void print_summary(FILE *file, const Telemetry *telemetry);

#endif
