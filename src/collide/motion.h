/* Where a solid's motion takes the points that go with it. */
#ifndef LOPE_COLLIDE_MOTION_H
#define LOPE_COLLIDE_MOTION_H

#include "base/trig.h"
#include "base/vec.h"

#include <lope/shape.h>

static inline bool motion_moves(const lope_motion *motion) {
    return motion && !(vec_is_zero(motion->velocity) && vec_is_zero(motion->spin));
}

static inline lope_vec motion_velocity(const lope_motion *motion, lope_point point) {
    return vec_add_scaled(motion->velocity, vec_cross(motion->spin, vec_sub(point, motion->center)),
                          LP_RADIANS);
}

/* How far a point that was at `point` went in the tick. */
static inline lope_vec motion_step(const lope_motion *motion, lope_point point, double dt) {
    lope_vec step = vec_scale(motion->velocity, dt);
    if (vec_is_zero(motion->spin)) return step;
    lope_vec arm = vec_add(vec_sub(point, motion->center), step);
    lope_vec turned = lp_vec_rotate(arm, vec_unit(motion->spin), vec_length(motion->spin) * dt);
    return vec_add(step, vec_sub(turned, arm));
}

#endif
