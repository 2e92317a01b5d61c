/* The world seen from above: x to the right, y down the page and z for height, in metres. */
#ifndef LOPE_PLOT_TELEMETRY_PROJECTION_H
#define LOPE_PLOT_TELEMETRY_PROJECTION_H

#include <lope/frame.h>

typedef struct Projection {
    lope_frame frame;
    lope_point origin;
} Projection;

lope_vec project_direction(const Projection *projection, lope_vec direction);
lope_point project_point(const Projection *projection, lope_point point);

/* And back. */
lope_vec unproject_direction(const Projection *projection, lope_vec direction);
lope_point unproject_point(const Projection *projection, lope_point point);

#endif
