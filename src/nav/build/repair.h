/* Repairs a surface as solids change. A repair sweeps the invalidated boxes for nodes whose
 * signatures no longer match, and rebuilds only those. Ground whose shapes are back as they were
 * becomes the baseline again, bit for bit, so a solid that has come and gone leaves no trace. */
#ifndef LOPE_NAV_BUILD_REPAIR_H
#define LOPE_NAV_BUILD_REPAIR_H

#include "nav/build/scout.h"

/* Records that the solids in a box have changed. */
void lp_surface_invalidate(Surface *surface, lope_bounds bounds);

static inline bool surface_has_repairs(const Surface *surface) {
    return surface->repairing || surface->change_count > 0;
}

/* The bodies in a world. Ground that has been cut off is kept while a body stands on it. */
typedef struct Occupants {
    size_t count;
    const lope_point *(*feet)(const void *user, size_t index); /* NULL for none at that index */
    const void *user;
} Occupants;

/* Continues a repair until `*steps` are used up, which it may overdraw by one node's work. Between
 * calls the surface can be queried, after lp_surface_refresh. Returns false when out of memory. */
bool lp_surface_repair(Surface *surface, const Terrain *terrain, const Occupants *occupants,
                       double *steps);

#endif
