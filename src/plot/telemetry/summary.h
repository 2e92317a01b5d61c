/* The lines that say what each mover did. */
#ifndef LOPE_PLOT_TELEMETRY_SUMMARY_H
#define LOPE_PLOT_TELEMETRY_SUMMARY_H

#include "plot/telemetry/telemetry.h"

/* How a mover's run ended, such as "arrived after 2.15 s". */
typedef struct TrackOutcome {
    char text[160];
    const char *why; /* an optional clause that explains `text`, or "" */
} TrackOutcome;

TrackOutcome track_outcome(const Track *track);

/* Flushes the lines, so that they come before any error message. */
void print_summary(FILE *file, const Telemetry *telemetry);

#endif
