/* A gravity frame: an up and a heading, carried from one up to the next by the shortest rotation.
 * It is a plain value and needs no world.
 *
 * Threads: these functions keep no state, so any thread may call them. */
#ifndef LOPE_FRAME_H
#define LOPE_FRAME_H

#include <lope/base.h>

/* Unit axes at right angles. Read them freely; change them through the functions below. */
typedef struct lope_frame {
    lope_vec right, up, forward;
} lope_frame;

/* Up is +y and forward is -z. */
LOPE_API lope_frame lope_frame_identity(void);

/* `up` need not be unit, and `forward` is projected onto the floor. A NULL `up` is +y. A NULL
 * `forward` is -z, or +y where -z is along up. Fails for a zero `up`, or a `forward` along it. */
LOPE_API bool lope_frame_init(lope_frame *frame, const lope_vec *up, const lope_vec *forward,
                              lope_error *error);

/* Carries the frame to a new up by the shortest rotation. Past 170 degrees, where that rotation
 * is ill-defined, it first rolls about `forward`, which keeps the heading. */
LOPE_API bool lope_frame_set_up(lope_frame *frame, lope_vec up, lope_error *error);

/* Turns about up; positive is left. */
LOPE_API bool lope_frame_turn(lope_frame *frame, double degrees, lope_error *error);

/* The turn that would face `direction`, in (-180, 180]. 0 for a direction along up. */
LOPE_API double lope_frame_yaw_to(const lope_frame *frame, lope_vec direction);

/* The rotation from local to world. */
LOPE_API lope_quat lope_frame_quat(const lope_frame *frame);

/* Between world space and the frame's: +x right, +y up, -z forward. */
LOPE_API lope_vec lope_frame_to_local(const lope_frame *frame, lope_vec v);
LOPE_API lope_vec lope_frame_to_world(const lope_frame *frame, lope_vec v);

/* The part of `v` along the floor, and its size along up. */
LOPE_API lope_vec lope_frame_flatten(const lope_frame *frame, lope_vec v);
LOPE_API double lope_frame_along_up(const lope_frame *frame, lope_vec v);

#endif
