/* Where a body's underside would rest on triangles, several at a time and in floats. That is only
 * good for choosing among them: lp_contact then measures the chosen ones. */
#ifndef LOPE_COLLIDE_SUPPORT_H
#define LOPE_COLLIDE_SUPPORT_H

#include "collide/contact.h"

#include <lope/frame.h>

/* The bottom edge of a hull's core, inflated by its radius: a ball, or two and the belly between.
 */
typedef struct Underside {
    lope_point middle;
    lope_frame frame;
    double pitch, level; /* sine and cosine */
    double half_length, radius;
    double height;     /* of the core above it */
    double ground_cos; /* of the steepest floor */
    double margin;     /* how far it may yet move any way */
    double depth;      /* and besides that, up or down */
} Underside;

typedef struct Support {
    double lift;    /* along up, that would put the underside on it */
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

/* Adds the supports of those triangles that are floor: gentle, and so far under the core that only
 * the underside can meet them. Moves the others that are near to the front, and returns how many.
 * The array must have room for MOST_LANES more. */
size_t lp_find_supports(const Underside *underside, const lope_shape **triangles, size_t count,
                        Supports *supports);

/* Not on Windows, where GCC cannot align the stack for it. */
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32) && !defined(LOPE_SCALAR)
#define HAS_WIDE_SUPPORTS
size_t lp_find_supports_wide(const Underside *underside, const lope_shape **triangles, size_t count,
                             Supports *supports);
#endif

#endif
