/* A Skeleton3D and the meshes that it moves, as a model of Lope's. */
#ifndef LOPE_GODOT_RIG_H
#define LOPE_GODOT_RIG_H

#include "hosts/godot/scene/affine.h"

#include <lope/model.h>

/* Joint 0 stands for the skeleton's own node. The others are its bones, parents first. */
typedef struct Rig {
    lope_model *model; /* NULL for none */
    size_t joint_count;
    int64_t *bones; /* for each joint */
    struct SharedModel *shared;
} Rig;

/* `top` is the mover's node, and `place` the skeleton's transform in its space. Rigs that are alike
 * share a model. Call rig_free after a failure too. */
bool rig_create(Rig *rig, Var skeleton, Var top, const Affine *place, const lope_rig_keys *keys,
                lope_error *error);
void rig_free(Rig *rig);

/* Bends the pose that the skeleton has. */
bool rig_pose(const Rig *rig, Var skeleton, const Affine *place, const lope_world *world,
              lope_mover mover, lope_error *error);

#endif
