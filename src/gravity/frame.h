/* Frames inside the library, where arguments are already checked. */
#ifndef LOPE_GRAVITY_FRAME_H
#define LOPE_GRAVITY_FRAME_H

#include <lope/frame.h>

/* `up` is unit. */
void lp_frame_carry(lope_frame *frame, lope_vec up);

/* Carries it toward an up by at most `most` degrees, the same way round as lp_frame_carry would.
 * `rolling` is remembered between calls. True when it has got there. */
bool lp_frame_right(lope_frame *frame, bool *rolling, lope_vec up, double most);

void lp_frame_turn(lope_frame *frame, double degrees);

/* A frame from a caller must have unit axes at right angles. */
bool lp_check_frame(const lope_frame *frame, lope_error *error);

/* Lays a direction on the floor and makes it unit. Fails for one along up. */
bool lp_check_facing(lope_vec direction, lope_vec up, const char *name, lope_vec *facing,
                     lope_error *error);

#endif
