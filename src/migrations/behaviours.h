/* The behaviours' part of a snapshot, as earlier releases of lope-script wrote it. */
#ifndef LOPE_MIGRATIONS_BEHAVIOURS_H
#define LOPE_MIGRATIONS_BEHAVIOURS_H

#include "base/bytes.h"

#include <lope/hooks.h>

bool lp_behaviours_are_old(const lope_restoring *restoring);

/* Writes an old part in today's layout, in time and memory that are in proportion to its size. It
 * checks only what it must to find its way, since the result is read as any other bytes are. */
bool lp_migrate_behaviours(const lope_restoring *restoring, Writer *out,
                           const lope_allocator *allocator, lope_error *error);

#endif
