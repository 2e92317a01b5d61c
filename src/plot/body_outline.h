/* The outline of a body, seen from above. */
#ifndef LOPE_PLOT_BODY_OUTLINE_H
#define LOPE_PLOT_BODY_OUTLINE_H

#include "plot/svg.h"
#include "plot/telemetry/track.h"

typedef struct BodyOutline {
    lope_point place; /* on the page */
    double heading;
    double radius, length; /* m */
    double scale;          /* pixels in a metre */
    Spine spine;
} BodyOutline;

void draw_body(FILE *file, const BodyOutline *body, const char *style, const char *colour);

#endif
