/* The solids as the scene made them, whatever has been added, moved or removed since. Every world
 * with that scene has the same, so a surface that is built among them can be built again. */
#ifndef LOPE_WORLD_SCENE_SOLIDS_H
#define LOPE_WORLD_SCENE_SOLIDS_H

#include "collide/collision_world.h"
#include "nav/surface.h"

typedef struct SceneSolids {
    /* A host cannot be asked about the past, so its shapes near the scene's surfaces are copied. */
    ShapeList host_shapes;
    LP_ARRAY(uint32_t) host_table; /* their places from 1, hashed by solid and part */

    bool ready; /* the members below have been built */
    uint64_t digest;
    CollisionWorld collision; /* it borrows the world's meshes and height fields */
    Bvh host_tree;
    LP_ARRAY(uint32_t) in_tree, planes; /* places in `host_shapes` */
} SceneSolids;

/* Each returns false without memory. `world` is the live collision world. */
bool lp_scene_solids_copy_host(SceneSolids *solids, const CollisionWorld *world,
                               const Surface *surface);
bool lp_scene_solids_prepare(SceneSolids *solids, const CollisionWorld *world);

/* Must follow any change to the scene's solids. */
void lp_scene_solids_forget(SceneSolids *solids);
void lp_scene_solids_free(SceneSolids *solids, const lope_allocator *allocator);

#endif
