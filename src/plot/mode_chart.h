/* The chart of each mover's mode against time, and the colours of the modes. */
#ifndef LOPE_PLOT_MODE_CHART_H
#define LOPE_PLOT_MODE_CHART_H

#include "plot/svg.h"
#include "plot/telemetry/telemetry.h"

#define BAND_NAME_WIDTH 96.0 /* px on the left */

typedef enum ModeStyle {
    STYLE_WALK,
    STYLE_CROUCH,
    STYLE_FALL,
    STYLE_SWIM,
    STYLE_FLY,
    STYLE_EXTERNAL,
    STYLE_DORMANT,
    STYLE_CUSTOM,
    STYLE_COUNT
} ModeStyle;

ModeStyle mode_style_of(const ModeSpan *span);
const char *mode_colour(ModeStyle mode);

/* Returns 0 for a crowd, or if every mover only walked: the chart is then left out. */
double mode_chart_height(const Telemetry *telemetry);
void draw_mode_chart(FILE *file, const Telemetry *telemetry, Rect area);

#endif
