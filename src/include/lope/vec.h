/* The arithmetic of lope.vec. It runs inside the library, so it gives the bits that a script gets,
 * on every machine and whatever flags the host is built with. Nothing here can fail: NaN and
 * infinity pass through.
 *
 * Threads: these functions keep no state, so any thread may call them. */
#ifndef LOPE_VEC_H
#define LOPE_VEC_H

#include <lope/base.h>

/* a + b, a - b, and v times a number. */
LOPE_API lope_vec lope_vec_add(lope_vec a, lope_vec b);
LOPE_API lope_vec lope_vec_sub(lope_vec a, lope_vec b);
LOPE_API lope_vec lope_vec_scale(lope_vec v, double factor);

/* The products: +x cross +y is +z. */
LOPE_API double lope_vec_dot(lope_vec a, lope_vec b);
LOPE_API lope_vec lope_vec_cross(lope_vec a, lope_vec b);

/* In a straight line. */
LOPE_API double lope_vec_length(lope_vec v);
LOPE_API double lope_vec_distance(lope_point a, lope_point b);

/* Zero for a vector too short to have a direction. */
LOPE_API lope_vec lope_vec_unit(lope_vec v);

/* Exactly `from` at 0, and exactly `to` at 1. `t` is not clamped. */
LOPE_API lope_vec lope_vec_lerp(lope_vec from, lope_vec to, double t);

/* By the right-hand rule, so about up, positive is left. `axis` need not be unit; one with no
 * direction leaves `v` as it is. */
LOPE_API lope_vec lope_vec_rotate(lope_vec v, lope_vec axis, double degrees);

#endif
