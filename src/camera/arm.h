/* The sphere cast of the camera's spring arm. */
#ifndef LOPE_CAMERA_ARM_H
#define LOPE_CAMERA_ARM_H

#include "collide/collision_world.h"

/* Returns the metres that a sphere can move from `from` toward `to`. A sphere that starts in a
 * shape may leave it, but go no deeper. Adds to `limits` each time the sweep runs out of
 * iterations. */
double lp_sphere_cast(const CollisionWorld *collision, uint32_t collides_with, lope_point from,
                      lope_point to, double radius, uint64_t *limits);

/* The same, but the sphere passes through poles and beams up to `thin` metres thick, provided that
 * it ends clear of them. */
double lp_sphere_cast_past(const CollisionWorld *collision, uint32_t collides_with, lope_point from,
                           lope_point to, double radius, double thin, lope_vec up,
                           uint64_t *limits);

#endif
