/* Keeping a surface true as solids change. A repair sweeps the boxes of the changes for nodes whose
 * signatures no longer match, and surveys only those. Ground that is as it was becomes the baseline
 * again, bit for bit, so nothing is left of a solid that has come and gone. */
#ifndef LOPE_NAV_BUILD_REPAIR_H
#define LOPE_NAV_BUILD_REPAIR_H

#include "nav/build/scout.h"

/* Notes that the solids in a box have changed. */
void lp_surface_invalidate(Surface *surface, lope_bounds bounds);

static inline bool surface_has_repairs(const Surface *surface) {
    return surface->repairing || surface->change_count > 0;
}

/* The bodies in a world. Ground that has been cut off is kept while one is on it. */
typedef struct Occupants {
    size_t count;
    const lope_point *(*feet)(const void *user, size_t index); /* NULL for none at that index */
    const void *user;
} Occupants;

/* Goes on with a repair, until it has used up `*steps`, which it may overdraw by one node. The
 * surface can be used meanwhile, once it is refreshed. False without memory. */
bool lp_surface_repair(Surface *surface, const Terrain *terrain, const Occupants *occupants,
                       double *steps);

#endif
