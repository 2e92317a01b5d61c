/* How far a ball can go in a straight line. */
#ifndef LOPE_CAMERA_ARM_H
#define LOPE_CAMERA_ARM_H

#include "collide/collision_world.h"

/* In metres. A ball that starts in a shape may leave it, but go no deeper. Adds to `limits` each
 * time that a loop stops at its bound. */
double lp_arm_reach(const CollisionWorld *collision, lope_point from, lope_point to, double radius,
                    uint64_t *limits);

#endif
