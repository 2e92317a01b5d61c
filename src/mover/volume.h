/* Water, wind and triggers, and which of them a body is in. */
#ifndef LOPE_MOVER_VOLUME_H
#define LOPE_MOVER_VOLUME_H

#include "base/memory.h"

#include <lope/volume.h>

typedef struct Volume {
    lope_volume handle;
    lope_volume_def def;
    lope_bounds bounds;
} Volume;

/* Oldest first. */
typedef LP_ARRAY(Volume *) VolumeList;

enum { MOST_VOLUMES = 12 };

typedef struct VolumeSet {
    size_t count;
    lope_volume items[MOST_VOLUMES];
} VolumeSet;

/* What is round a body. */
typedef struct Medium {
    double immersion; /* the share of its height under water */
    lope_vec current, wind;
} Medium;

/* The volumes that a body is in. */
typedef struct Visits {
    VolumeSet inside;
    VolumeSet crossed;  /* it went in and out again within the tick */
    VolumeSet reported; /* it is inside these, as far as the events have said */
} Visits;

/* Takes NULL. */
static inline bool visits_are_empty(const Visits *visits) {
    return !visits ||
           (visits->inside.count == 0 && visits->crossed.count == 0 && visits->reported.count == 0);
}

bool lp_volume_set_has(const VolumeSet *set, lope_volume volume);

/* For a body whose axis is the vector `height` from its feet, and that has just come from `from`.
 * False if it is in more volumes than a set holds. Without volumes, `visits` may be NULL. */
bool lp_medium_find(Medium *medium, Visits *visits, const VolumeList *volumes, lope_point from,
                    lope_point feet, lope_vec height);

#endif
