/* Finds where a body's underside would rest on triangles, several at a time, with SIMD floats. The
 * result is only precise enough to choose among the triangles: lp_contact then measures the chosen
 * ones. */
#ifndef LOPE_COLLIDE_SUPPORT_H
#define LOPE_COLLIDE_SUPPORT_H

#include "collide/contact.h"

#include <lope/frame.h>

/* The bottom edge of a hull's core, inflated by its radius: a sphere, or a capsule that lies along
 * the body. The capsule's cylinder is called the belly. */
typedef struct Underside {
    lope_point middle;
    lope_frame frame;
    double pitch, level; /* the sine and cosine of the body's pitch */
    double half_length, radius;
    double height;     /* of the core above the underside */
    double ground_cos; /* of the steepest floor */
    double margin;     /* how far the body may still move in any direction */
    double depth;      /* how much farther it may move up or down */
} Underside;

typedef struct Support {
    double lift;    /* along up, that would rest the underside on the shape */
    double station; /* how far forward of the middle */
    const lope_shape *shape;
} Support;

enum { MOST_SUPPORTS = 96, MOST_LANES = 8 };

typedef struct Supports {
    size_t count; /* may pass MOST_SUPPORTS, and then some are missing */
    Support items[MOST_SUPPORTS];
} Supports;

static inline void supports_add(Supports *supports, Support support) {
    if (supports->count < MOST_SUPPORTS) supports->items[supports->count] = support;
    supports->count++;
}

/* Adds supports for the floor triangles: those that are walkable, and so far under the core that
 * only the underside can touch them. Moves the other near triangles to the front of the array, and
 * returns their count. The array needs MOST_LANES spare places. */
size_t lp_find_supports(const Underside *underside, const lope_shape **triangles, size_t count,
                        Supports *supports);

/* The AVX2 version is left out on Windows, where GCC cannot align the stack for it. */
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32) && !defined(LOPE_SCALAR)
#define HAS_WIDE_SUPPORTS
size_t lp_find_supports_wide(const Underside *underside, const lope_shape **triangles, size_t count,
                             Supports *supports);
#endif

#endif
