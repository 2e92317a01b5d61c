/* A world keeps one copy of each different set of settings, and its movers hold that. A copy never
 * changes: a mover that is tuned lets go of it, and holds another. */
#ifndef LOPE_TUNING_SHARED_H
#define LOPE_TUNING_SHARED_H

#include "tuning/settings.h"

typedef struct SharedTuning {
    lope_tuning tuning;
    Settings stooping, swimming; /* the same, with the top speeds for those */
    lope_gait *gaits;            /* room for them, from the first use that had any */
    size_t holders;
    uint64_t digest;
    struct SharedTuning *next; /* in its bucket, or among the spares */
} SharedTuning;

/* All zeros but for the allocator is an empty one. */
typedef struct TuningPool {
    const lope_allocator *allocator;
    SharedTuning **buckets;
    size_t bucket_count, count; /* the first is a power of two */
    SharedTuning *spares;       /* so that a setting that changes in every tick allocates nothing */
} TuningPool;

/* Holds the pool's copy of the settings. NULL without memory. */
SharedTuning *lp_tuning_share(TuningPool *pool, const Settings *settings);

static inline SharedTuning *tuning_hold(SharedTuning *shared) {
    shared->holders++;
    return shared;
}

/* Takes NULL. */
void lp_tuning_release(TuningPool *pool, SharedTuning *shared);

/* Once all have been released. */
void lp_tuning_pool_free(TuningPool *pool);

#endif
