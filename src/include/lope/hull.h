/* Convex hulls, for a host's `gather`. A hull never changes, and one may stand in many places.
 *
 * Threads: any number may use a hull at once. Its allocator is called from the thread that lets it
 * go last, which may be one of a world's workers. */
#ifndef LOPE_HULL_H
#define LOPE_HULL_H

#include <lope/base.h>

#define LOPE_MAX_HULL_POINTS 4096

typedef struct lope_hull lope_hull;

/* The convex hull of the points, which may all lie in one plane, but not on one line. A NULL
 * allocator is the C library's. The caller owns one reference. Lope takes its own for as long as it
 * keeps a shape, so a hull may be released at any time between calls into the world. */
LOPE_API lope_hull *lope_hull_create(const lope_point *points, size_t count,
                                     const lope_allocator *allocator, lope_error *error);

/* Both accept NULL. The first returns its argument. */
LOPE_API lope_hull *lope_hull_retain(lope_hull *hull);
LOPE_API void lope_hull_release(lope_hull *hull);

#endif
