/* How two bodies share the gap between them for a tick. Each works it out alike from the crowd. */
#ifndef LOPE_AVOID_SEPARATION_PLANE_H
#define LOPE_AVOID_SEPARATION_PLANE_H

#include "avoid/crowd.h"

/* Metres: kept between bodies, and the overlap that is not worth a push. */
#define BODY_SKIN 2e-3
#define LEAST_OVERLAP 4e-3

/* Metres within which two bodies touch, so that one can stand on the other. */
#define TOUCHES_WITHIN 0.02

/* Bodies on the ground meet as upright prisms, so that neither rides up on the other. That does not
 * hold once one has come in over the other, as from a ledge. The result is then false, and `pair`
 * is the pair in space. */
bool lp_are_side_by_side(const Member *member, const Member *other, BodyGap level, BodyGap *pair);

/* Completes a member's separation plane, and cuts its `gap` down to the member's share. */
void lp_separation_share_gap(const Crowd *crowd, const Member *member, const Member *other,
                             SeparationPlane *plane, double dt);

#endif
