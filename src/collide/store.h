/* The world's own solids. */
#ifndef LOPE_COLLIDE_STORE_H
#define LOPE_COLLIDE_STORE_H

#include "base/slots.h"
#include "collide/solid.h"

#define OWN_ID (LOPE_MAX_HOST_ID + 1) /* the bit that marks our ids */

typedef LP_ARRAY(lope_solid) SolidList;

typedef struct Store {
    const lope_allocator *allocator;
    Slots slots;
    Tree tree;
    SolidList in_tree; /* the tree's items; some may have been removed since */
    SolidList loose;   /* planes, and what was added since the tree was built */
    size_t changes;    /* since then */
    size_t triangles;
    SolidList movable; /* in neither of the above */
    size_t moving;     /* how many of those moved in the last tick */
    double dt;         /* that tick's length */
    /* The scene's solids, which snapshots only name. So one that is removed may have to stay here;
     * else its place is NULL. */
    LP_ARRAY(Solid *) originals;
} Store;

/* Takes over the solid's mesh or field, also when it fails. */
lope_solid lp_store_add(Store *store, Solid solid, bool original, lope_error *error);
void lp_store_remove(Store *store, Solid *solid, bool keep_original);
void lp_store_free(Store *store);

/* For one that is in no slot, and is no original. */
void lp_store_destroy_solid(const Store *store, Solid *solid);

/* After its slots have been replaced. `loose` must have room for every solid. */
void lp_store_refile(Store *store);

/* Leaves the old meshes in the array. False without memory, and then nothing has changed. */
bool lp_store_swap_meshes(Store *store, const lope_solid *solids, Mesh **meshes, size_t count);

/* Takes a solid out of the fixed ones, for good. False without memory. */
bool lp_store_free_to_move(Store *store, Solid *solid);

/* Spreads the moves that were asked for since the last call over the coming ticks. A solid that is
 * moved in every frame is where it was asked to be at the frame's end, which is `spare` of a tick
 * after the last of them; taking it there sooner would make its velocity jitter. */
void lp_store_schedule(Store *store, double ticks, double spare);

/* Moves each solid a tick's worth of the way to its target. `stir` is told where one
 * has just set off from, or has come to rest. */
typedef void StirFn(void *user, lope_bounds bounds);
void lp_store_advance(Store *store, double dt, StirFn *stir, void *user);

bool lp_store_has_plane(const Store *store);

/* NULL for a stale handle or a host's id. */
static inline Solid *lp_store_find(const Store *store, lope_solid handle) {
    return handle.id & OWN_ID ? slots_get(&store->slots, handle.id & ~OWN_ID) : NULL;
}

void lp_store_gather(const Store *store, lope_gather *gather);
void lp_store_cast(const Store *store, Ray *ray);

/* Visits each fixed solid that touches a box, and some that do not. */
typedef void SolidFn(void *user, const Solid *solid);
void lp_store_search(const Store *store, const lope_bounds *bounds, SolidFn *visit, void *user);

#endif
