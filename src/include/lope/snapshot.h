/* Snapshots: all that changes in a world or in one mover, as bytes that are the same on every
 * machine. None of these calls is allowed inside a step.
 *
 * Threads: as for any call on a world; see world.h. */
#ifndef LOPE_SNAPSHOT_H
#define LOPE_SNAPSHOT_H

#include <lope/base.h>

/* Both return the size of the snapshot, or 0 on failure. It is written only if it fits in
 * `capacity`; `bytes` may be NULL. */
LOPE_API size_t lope_world_save(lope_world *world, void *bytes, size_t capacity, lope_error *error);
LOPE_API size_t lope_mover_save(lope_world *world, lope_mover mover, void *bytes, size_t capacity,
                                lope_error *error);

/* The world must have the same scene as the one that was saved: the same things added before its
 * first tick. What has been added since the save is removed, and what has been removed comes back
 * with its handle. The handles that were given out since will be given out again.
 *
 * Any bytes are safe to pass. Bad ones fail with LOPE_ERROR_FILE, and change nothing. */
LOPE_API bool lope_world_restore(lope_world *world, const void *bytes, size_t size,
                                 lope_error *error);

/* Onto any mover with the same behaviours, in a world whose scene has the same solids. It keeps
 * its handle, its name and its role. */
LOPE_API bool lope_mover_restore(lope_world *world, lope_mover mover, const void *bytes,
                                 size_t size, lope_error *error);

/* Equal for equal states, on every machine that runs the same release. It is no defence against
 * forgery. */
LOPE_API bool lope_world_hash(lope_world *world, uint64_t *hash, lope_error *error);
LOPE_API bool lope_mover_hash(lope_world *world, lope_mover mover, uint64_t *hash,
                              lope_error *error);

#endif
