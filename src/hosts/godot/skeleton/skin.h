/* The vertices that a skeleton moves, from which Lope finds the body's size and its soles. */
#ifndef LOPE_GODOT_SKIN_H
#define LOPE_GODOT_SKIN_H

#include "hosts/godot/scene/affine.h"

#include <lope/model.h>

/* Returns an Array of the MeshInstance3Ds under `top` that are bound to the skeleton. */
Var skin_meshes(Var skeleton, Var top);

/* Their vertices in the rest pose, in the skeleton's space and in the pool. `joints` has the joint
 * of each bone. */
lope_skin skin_read(Var skeleton, Var meshes, const uint16_t *joints);

#endif
