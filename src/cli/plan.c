#include "plan.h"

#include "geometry.h"

lope_vec plan_direction(const Plan *plan, lope_vec direction) {
    lope_vec local = lope_frame_to_local(&plan->frame, direction);
    return (lope_vec){local.x, local.z, local.y};
}

lope_point plan_point(const Plan *plan, lope_point point) {
    return plan_direction(plan, subtract(point, plan->origin));
}

lope_vec world_direction(const Plan *plan, lope_vec direction) {
    return lope_frame_to_world(&plan->frame, (lope_vec){direction.x, direction.z, direction.y});
}

lope_point world_point(const Plan *plan, lope_point point) {
    return add(plan->origin, world_direction(plan, point));
}
