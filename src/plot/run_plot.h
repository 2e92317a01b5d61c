/* The SVG picture of a run: a map, its legend, and charts. */
#ifndef LOPE_PLOT_RUN_PLOT_H
#define LOPE_PLOT_RUN_PLOT_H

#include "plot/telemetry/telemetry.h"

/* If the map must be oblique, this reprojects the telemetry in place. */
void draw_run_plot(FILE *file, Telemetry *telemetry, const char *scene);

#endif
