/* Rigid-body kinematics and impulses for moving solids. */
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

static inline bool motion_has_mass(const lope_motion *motion) {
    return motion && motion->dynamic && motion->mass > 0;
}

/* These bounds keep every product of mass and inertia finite. */
static inline bool motion_inertia_is_sane(const lope_motion *motion) {
    if (motion->mass == 0) return true;
    const lope_vec *rows = motion->inverse_inertia;
    return motion->mass >= 1e-30 && motion->mass <= 1e30 &&
           vec_length(rows[0]) + vec_length(rows[1]) + vec_length(rows[2]) <= 1e40;
}

/* The spin that an angular impulse adds, in radians/s. */
static inline lope_vec motion_spin_from(const lope_motion *motion, lope_vec twist) {
    const lope_vec *rows = motion->inverse_inertia;
    return (lope_vec){vec_dot(rows[0], twist), vec_dot(rows[1], twist), vec_dot(rows[2], twist)};
}

/* The speed that a point gains from a unit impulse along `way`: 1 / m + (r x n) . I^-1 (r x n). */
static inline double motion_inverse_mass(const lope_motion *motion, lope_point point,
                                         lope_vec way) {
    lope_vec lever = vec_cross(vec_sub(point, motion->center), way);
    return 1 / motion->mass + lp_max(0, vec_dot(lever, motion_spin_from(motion, lever)));
}

static inline void motion_add_impulse(lope_motion *motion, lope_point point, lope_vec impulse) {
    lope_vec twist = vec_cross(vec_sub(point, motion->center), impulse);
    motion->velocity = vec_add_scaled(motion->velocity, impulse, 1 / motion->mass);
    motion->spin = vec_add_scaled(motion->spin, motion_spin_from(motion, twist), LP_DEGREES);
}

/* The radius of gyration, from a mean of the moments of inertia. Infinite for a solid that cannot
 * turn. */
static inline double motion_gyration_radius(const lope_motion *motion) {
    const lope_vec *rows = motion->inverse_inertia;
    double sum = motion->mass * (rows[0].x + rows[1].y + rows[2].z);
    return sum > 0 ? sqrt(3 / sum) : INFINITY;
}

#endif
