/* Keeping a world's surfaces true: repairs, and rebuilds after a body or a mesh has changed. A
 * rebuild is spread over ticks. The surface keeps its handle and has the new agent profile at once,
 * but is `building`: first its baseline is baked, and then it is repaired where the solids differ
 * from the scene's. Its movers meanwhile use its `stand_in`, which is usually its own old contents,
 * `retired` under a handle that the host never sees. With no stand-in, they wait. */
#ifndef LOPE_WORLD_NAVIGATION_REBUILDS_H
#define LOPE_WORLD_NAVIGATION_REBUILDS_H

#include "world/world.h"

/* ---- surfaces.c: the list, and each tick's work. `bool` is false without memory ---- */

/* Takes the surface over, also when it fails. */
bool lp_world_list_surface(lope_world *world, Surface *surface);

/* Frees the retired surfaces that stand in for none, and brings the facts up to date. */
void lp_world_tidy_surfaces(lope_world *world);

/* Each keeps its handle and its address, since a host may hold a pointer to the facts. */
void lp_surfaces_swap(Surface *a, Surface *b);

/* For a fresh copy of a baseline: has it repaired where the solids differ from the scene's. */
void lp_world_invalidate_surfaces_differences(const lope_world *world, Surface *surface);

/* Builds or repairs, until `*steps` are used up. Tidy when it is no longer `building`. */
bool lp_world_update_surface(lope_world *world, Surface *surface, double *steps);
bool lp_world_finish_surface(lope_world *world, Surface *surface);

/* ---- rebuilds.c ---- */

/* Builds the baselines that restored surfaces lack, or as much of them as had been built. This is
 * left until a snapshot has been accepted, so that bad bytes cost nothing. Without memory it is
 * false, and can be tried again. */
bool lp_world_unpack_surfaces(lope_world *world);

/* Builds a surface that has seeds and no nodes at once, from a recipe. False if that would give
 * other ground than a plain build, or save nothing; it then still has no nodes. */
bool lp_world_build_from_scene(lope_world *world, Surface *surface, bool strict);

/* Unpacks, and begins to rebuild each surface whose baseline is outdated. False without memory. */
bool lp_world_renew_surfaces(lope_world *world);

/* A plan to give a mover whose size has changed a surface like the one that it had. */
typedef struct Refit {
    Surface *old, *own; /* NULL if there is nothing to do */
    AgentProfile kind;
    bool is_new, borrowed;
} Refit;

/* Refuses a body whose surface would have too many nodes. */
bool lp_world_check_refit(const lope_world *world, const Mover *mover, const Settings *settings,
                          lope_error *error);

/* Call prepare before the mover changes, and commit or cancel afterwards. False without memory. */
bool lp_world_prepare_refit(lope_world *world, const Mover *mover, const Settings *settings,
                            Refit *refit);
void lp_world_commit_refit(lope_world *world, const Refit *refit);
void lp_world_cancel_refit(lope_world *world, const Refit *refit);

/* Prepares and commits at once, for a body that has changed already. `old` is the surface that it
 * had, or NULL for none. A failure is reported as an event. */
void lp_world_refit_surface(lope_world *world, const Mover *mover, Surface *old,
                            const AgentProfile *before);

#endif
