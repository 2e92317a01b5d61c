/* All that there is to collide with: the world's own store, and the host's source. */
#ifndef LOPE_COLLIDE_SCENERY_H
#define LOPE_COLLIDE_SCENERY_H

#include "collide/store.h"

typedef struct Scenery {
    Store store;
    lope_gather_fn *host;
    void *host_user;
    uint64_t version; /* rises whenever a fixed solid changes */
} Scenery;

/* Both return how many of the host's shapes were nonsense, and were left out. */
size_t lp_scenery_gather(const Scenery *scenery, lope_gather *gather);
size_t lp_scenery_ask_host(const Scenery *scenery, lope_gather *gather);

/* How a solid that was in the box has moved in this tick; all zeros if it has not. */
lope_motion lp_scenery_motion(const Scenery *scenery, lope_solid solid, lope_bounds near);

/* Whether anything may have moved in this tick. */
static inline bool scenery_is_restless(const Scenery *scenery) {
    return scenery->host || scenery->store.moving > 0;
}

void lp_scenery_cast(const Scenery *scenery, Ray *ray);

#endif
