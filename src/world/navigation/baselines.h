/* Where surfaces get their baselines. Those that the scene builds belong to the scene. A later one
 * is a pure function of its recipe and the scene's solids, so the work of building it is a cache: a
 * snapshot holds the recipe and a count of steps, and a restore does not undo the work. */
#ifndef LOPE_WORLD_NAVIGATION_BASELINES_H
#define LOPE_WORLD_NAVIGATION_BASELINES_H

#include "world/navigation/recipe.h"
#include "world/scene_solids.h"

/* One later baseline, and how far its building has got. */
typedef struct Bake {
    Recipe recipe; /* its surface is the baseline; one FROM_NODES has nothing else */
    double steps;  /* spent so far */
    size_t copied; /* nodes, for the first surface to use it */
    bool flooded, done;
    bool full; /* the bake met the limit on nodes */
} Bake;

typedef struct Baselines {
    SceneSolids scene_solids;
    LP_ARRAY(Bake *) bakes; /* least recently used first */
    bool to_unpack;         /* a restore ran out of memory for building them */
} Baselines;

/* Makes a surface that was built or loaded a baseline, and returns a copy of it. It takes the
 * surface over, also when it fails for lack of memory. */
Surface *lp_baselines_adopt(lope_world *world, Surface *built);

/* As lp_baselines_adopt, for a surface that is FROM_NODES, with no copy. */
bool lp_baselines_keep(lope_world *world, Surface *baseline);

/* Finds or begins the bake for a surface's recipe, and works on it until it has had `steps` in all,
 * is done, or has more than `most_nodes`. NULL without memory. */
Bake *lp_baselines_bake(lope_world *world, const Surface *surface, double steps, size_t most_nodes);

/* How many nodes a restore may build at once. */
size_t lp_baselines_allowance(const lope_world *world);

/* After a change to the scene's solids. */
void lp_baselines_outdate(lope_world *world);

/* Frees the baselines that are not in use, but for the latest few, which a rollback may want. */
void lp_baselines_trim(lope_world *world);
void lp_baselines_free(lope_world *world);

static inline bool bytes_are(const ByteList *list, const unsigned char *bytes, size_t size) {
    return list->count == size && size > 0 && memcmp(list->items, bytes, size) == 0;
}

#endif
