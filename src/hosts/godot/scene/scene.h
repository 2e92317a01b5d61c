/* Godot's physics, as a world's collision. */
#ifndef LOPE_GODOT_SCENE_H
#define LOPE_GODOT_SCENE_H

#include "hosts/godot/nodes/world.h"

/* Fills the callbacks of `def`, with which `world->core` is then made. */
Scene *lg_scene_create(World *world, lope_world_def *def);

/* Called once the core is destroyed. The world's node is gone by then. */
void lg_scene_destroy(Scene *scene);

/* Brings the collision up to date, while the world is in the tree: with a `dt` before a step, and
 * with 0 before movers are added, and before a query, a save or a restore. */
void lg_scene_update(Scene *scene, double dt);

/* Before a restore: takes the moving bodies to be where the game has put them back. */
void lg_scene_rewind(Scene *scene);

/* Reads again all the bodies at or below a node. */
void lg_scene_refresh(Scene *scene, Var node);

/* Whether a shape in some layers is endless, as a WorldBoundaryShape3D is. */
bool lg_scene_has_plane(const Scene *scene, uint32_t collides_with);

/* After a step, while its events can be read. */
void lg_scene_stepped(Scene *scene);

/* The node that a solid belongs to; nil for none. */
Var lg_scene_collider(Scene *scene, lope_solid solid);

/* A mover's node has got a mover, or its collision layer has changed; and it is about to lose its
 * mover. */
void lg_scene_put_mover(Scene *scene, Member *mover, uint32_t layers);
void lg_scene_drop_mover(Scene *scene, Member *mover);

/* The body that stands in for the mover in Godot's space. */
Var lg_scene_mover_rid(const Scene *scene, const Member *mover);

#endif
