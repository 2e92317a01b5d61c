/* The world's own solids, and the broad phase over them: a BVH of the static ones, and lists of the
 * rest. */
#ifndef LOPE_COLLIDE_STORE_H
#define LOPE_COLLIDE_STORE_H

#include "base/slots.h"
#include "collide/solid.h"

#define OWN_ID (LOPE_MAX_HOST_ID + 1) /* the bit that tells Lope's ids from the host's */

typedef LP_ARRAY(lope_solid) SolidList;

typedef struct Store {
    const lope_allocator *allocator;
    Slots slots;
    Bvh tree;
    SolidList in_tree; /* the BVH's items; some may have been removed since */
    SolidList loose;   /* planes, and solids added since the BVH was built */
    size_t changes;    /* since the BVH was built */
    size_t triangles;
    SolidList movable; /* in neither `in_tree` nor `loose` */
    size_t moving;     /* how many movable solids moved in the last tick */
    double dt;         /* that tick's length */
    /* The scene's solids. A snapshot refers to these and does not hold them, so a removed one may
     * have to stay here for a restore. Otherwise its entry becomes NULL. */
    LP_ARRAY(Solid *) originals;
} Store;

/* Takes over the solid's mesh or field, also when it fails. */
lope_solid lp_store_add(Store *store, Solid solid, bool original, lope_error *error);
void lp_store_remove(Store *store, Solid *solid, bool keep_original);
void lp_store_free(Store *store);

/* Frees a solid that is in no slot and is not an original. */
void lp_store_destroy_solid(const Store *store, Solid *solid);

/* Rebuilds the broad phase after the slots were replaced. `loose` must have capacity for every
 * solid. */
void lp_store_refile(Store *store);

/* Swaps each solid's mesh with the one in `meshes`. Returns false, with nothing changed, when out
 * of memory. */
bool lp_store_swap_meshes(Store *store, const lope_solid *solids, Mesh **meshes, size_t count);

/* Makes a fixed solid movable, permanently. Returns false when out of memory. */
bool lp_store_free_to_move(Store *store, Solid *solid);

/* Spreads the moves requested since the last call over the coming ticks. A solid that is moved in
 * every frame reaches its target at the frame's end, which is `spare` of a tick after the last
 * tick. Arriving sooner would make its velocity jitter. */
void lp_store_schedule(Store *store, double ticks, double spare);

/* Moves each solid one tick toward its target. When a solid's settled shapes change, `stir` gets
 * their old bounds and then their new bounds, each only if the solid had or has a settled pose. */
typedef void StirFn(void *user, lope_solid solid, lope_bounds bounds);
void lp_store_advance(Store *store, double dt, StirFn *stir, void *user);

bool lp_store_has_plane(const Store *store, uint32_t collides_with);

/* NULL for a stale handle or a host's id. */
static inline Solid *lp_store_find(const Store *store, lope_solid handle) {
    return handle.id & OWN_ID ? slots_get(&store->slots, handle.id & ~OWN_ID) : NULL;
}

void lp_store_gather(const Store *store, lope_gather *gather);
void lp_store_gather_settled(const Store *store, lope_gather *gather);
void lp_store_cast(const Store *store, uint32_t collides_with, Ray *ray);

/* Visits each fixed solid in some layers that touches a box, and some near misses. */
typedef void SolidFn(void *user, const Solid *solid);
void lp_store_search(const Store *store, const lope_bounds *bounds, uint32_t collides_with,
                     SolidFn *visit, void *user);

#endif
