/* How two bodies share the gap between them for a tick. Each works it out alike from the crowd. */
#ifndef LOPE_CROWD_FENCE_H
#define LOPE_CROWD_FENCE_H

#include "crowd/crowd.h"

/* Metres: kept between bodies, and the overlap that is not worth a push. */
#define BODY_SKIN 2e-3
#define LEAST_OVERLAP 4e-3

/* Metres within which two bodies touch, so that one can stand on the other. */
#define TOUCHES_WITHIN 0.02

/* Bodies on the ground meet as upright prisms, so that neither rides up on the other. That does not
 * hold once one has come in over the other, as from a ledge. False then, with the pair in space. */
bool lp_are_side_by_side(const Member *member, const Member *other, Pair level, Pair *pair);

/* Completes a member's fence, whose `gap` is the whole until then. */
void lp_fence_share_gap(const Crowd *crowd, const Member *member, const Member *other, Fence *fence,
                        double dt);

#endif
