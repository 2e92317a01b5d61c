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

/* Returns how many of the host's shapes were nonsense, and were left out. */
size_t lp_scenery_gather(const Scenery *scenery, lope_gather *gather);

void lp_scenery_cast(const Scenery *scenery, Ray *ray);

#endif
