/* Map space: the world seen from above, in metres. x is right, y is down the page and z is
 * height. */
#ifndef LOPE_PLOT_TELEMETRY_PROJECTION_H
#define LOPE_PLOT_TELEMETRY_PROJECTION_H

#include <lope/frame.h>

typedef struct Projection {
    lope_frame frame;
    lope_point origin;
} Projection;

lope_vec project_direction(const Projection *projection, lope_vec direction);
lope_point project_point(const Projection *projection, lope_point point);

/* From map space to world space. */
lope_vec unproject_direction(const Projection *projection, lope_vec direction);
lope_point unproject_point(const Projection *projection, lope_point point);

#endif
