/* Snapshots of format 1, which Lope 0.1.0 wrote. */
#ifndef LOPE_MIGRATIONS_SNAPSHOT_1_H
#define LOPE_MIGRATIONS_SNAPSHOT_1_H

#include "world/scene.h"

/* Turns the contents that are left in the source into today's, with no exact part. It checks only
 * their framing: today's reader checks the rest. Format 1 names its scene by one digest, so a
 * world's snapshot needs the very scene that it was saved in. */
bool lp_migrate_snapshot(Source *source, const Scene *scene, bool of_mover, Bytes *migrated);

#endif
