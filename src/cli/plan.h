/* The world seen from above: x to the right, y down the page and z for height, in metres. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include <lope/frame.h>

typedef struct Plan {
    lope_frame frame;
    lope_point origin;
} Plan;

lope_vec plan_direction(const Plan *plan, lope_vec direction);
lope_point plan_point(const Plan *plan, lope_point point);

/* And back. */
lope_vec world_direction(const Plan *plan, lope_vec direction);
lope_point world_point(const Plan *plan, lope_point point);

#endif
