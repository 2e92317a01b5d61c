/* The movers' modes against time, and the colours of modes. */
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

/* 0 if all that the movers did was walk, or if they are a crowd. */
double mode_chart_height(const Telemetry *telemetry);
void draw_mode_chart(FILE *file, const Telemetry *telemetry, Rect area);

#endif
