/* Telling whether the solids round a node are those that it was surveyed among. It goes by the
 * geometry that a gather gives, so it holds for a host's solids too. */
#ifndef LOPE_NAV_BUILD_SIGNATURE_H
#define LOPE_NAV_BUILD_SIGNATURE_H

#include "collide/collision_world.h"
#include "nav/surface.h"

/* Metres from a node's feet, along any axis, within which a solid can matter to it. */
double lp_surface_reach(const Surface *surface);

/* It leaves out ids, the order of the shapes and the sign of a zero. */
uint64_t lp_shape_digest(const lope_shape *shape);

/* A digest of the still shapes in the node's reach; never 0. Adds its cost to `steps`. */
uint32_t lp_node_signature(const Surface *surface, const CollisionWorld *collision,
                           const Node *node, size_t *steps);

/* Takes every node to be true to the solids as they are. */
void lp_surface_sign(Surface *surface, const CollisionWorld *collision);

#endif
