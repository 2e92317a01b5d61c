/* Copies of a baseline. Each baseline keeps one spare copy, so that the cost of a restore depends
 * on how much the surface has changed, and not on its size. */
#ifndef LOPE_NAV_COPY_H
#define LOPE_NAV_COPY_H

#include "nav/surface.h"

/* Copies up to `most` more nodes to the spare. Returns false when out of memory. */
bool lp_baseline_prepare_copy(Surface *baseline, size_t most);

static inline bool baseline_has_copy(const Surface *baseline) {
    return baseline->spare && baseline->spare->baseline;
}

/* Returns a copy of the baseline, whose islands are stale; NULL when out of memory. */
Surface *lp_baseline_take_copy(Surface *baseline);

/* Destroys a surface, or keeps it as its baseline's spare. */
void lp_surface_recycle(Surface *surface);

#endif
