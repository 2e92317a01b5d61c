/* Orthonormal frames that follow gravity. These are the internal calls, whose arguments are already
 * checked. */
#ifndef LOPE_GRAVITY_FRAME_H
#define LOPE_GRAVITY_FRAME_H

#include <lope/frame.h>

/* Parallel transport: turns the frame by the shortest rotation onto `up`, which must be unit. */
void lp_frame_carry(lope_frame *frame, lope_vec up);

/* Turns the frame toward `up` by at most `most` degrees, in the same direction as lp_frame_carry.
 * The caller keeps `rolling` between calls. Returns true once the frame is upright. */
bool lp_frame_right(lope_frame *frame, bool *rolling, lope_vec up, double most);

void lp_frame_turn(lope_frame *frame, double degrees);

/* A frame from a caller must have unit axes at right angles. */
bool lp_check_frame(const lope_frame *frame, lope_error *error);

/* Projects a direction onto the floor and normalises it. Fails for a direction along up. */
bool lp_check_facing(lope_vec direction, lope_vec up, const char *name, lope_vec *facing,
                     lope_error *error);

#endif
