/* Speed and yaw rate against time. */
#ifndef LOPE_PLOT_CHARTS_H
#define LOPE_PLOT_CHARTS_H

#include "plot/svg.h"
#include "plot/telemetry/telemetry.h"

#define CHARTS_HEIGHT 330.0 /* px */

void draw_charts(FILE *file, const Telemetry *telemetry, Rect area);

#endif
