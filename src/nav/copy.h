/* Copies of a baseline. Each baseline keeps one spare, so that a restore costs as much as the
 * surface differs from its baseline, and not as much as it is large. */
#ifndef LOPE_NAV_COPY_H
#define LOPE_NAV_COPY_H

#include "nav/surface.h"

/* Copies at most so many more nodes to the spare. False without memory. */
bool lp_baseline_prepare_copy(Surface *baseline, size_t most);

static inline bool baseline_has_copy(const Surface *baseline) {
    return baseline->spare && baseline->spare->baseline;
}

/* A surface that is just as the baseline is, but whose islands are stale. NULL without memory. */
Surface *lp_baseline_take_copy(Surface *baseline);

/* Destroys a surface, or keeps it as its baseline's spare. */
void lp_surface_recycle(Surface *surface);

#endif
