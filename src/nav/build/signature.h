/* A node's signature is a hash of the shapes round it, which tells whether they have changed since
 * the node was built. The hash is of gathered geometry, so it works for a host's solids too. */
#ifndef LOPE_NAV_BUILD_SIGNATURE_H
#define LOPE_NAV_BUILD_SIGNATURE_H

#include "collide/collision_world.h"
#include "nav/surface.h"

/* Metres from a node's feet, along any axis, within which a solid can matter to it. */
double lp_surface_reach(const Surface *surface);

/* A hash of a shape's geometry. It ignores the shape's id, and the sign of a zero. */
uint64_t lp_shape_digest(const lope_shape *shape);

/* A hash of the motionless shapes in the node's reach, in any order; never 0. Adds its cost to
 * `steps`. */
uint32_t lp_node_signature(const Surface *surface, const CollisionWorld *collision,
                           const Node *node, size_t *steps);

/* Signs every node with the current solids, and so accepts the surface as up to date. */
void lp_surface_sign(Surface *surface, const CollisionWorld *collision);

#endif
