/* Where a body's underside would rest on triangles, four at a time and in floats. That is only good
 * for choosing among them: lp_contact then measures the chosen ones. */
#ifndef LOPE_COLLIDE_BEARING_H
#define LOPE_COLLIDE_BEARING_H

#include "base/lanes.h"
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

typedef struct Bearing {
    double lift;    /* along up, that would put the underside on it */
    double station; /* how far forward of the middle */
    const lope_shape *shape;
} Bearing;

enum { MOST_BEARINGS = 96 };

typedef struct Bearings {
    size_t count; /* may pass MOST_BEARINGS, and then some are missing */
    Bearing items[MOST_BEARINGS];
} Bearings;

static inline void bearings_add(Bearings *bearings, Bearing bearing) {
    if (bearings->count < MOST_BEARINGS) bearings->items[bearings->count] = bearing;
    bearings->count++;
}

/* Adds the bearings of those triangles that are floor: gentle, and so far under the core that only
 * the underside can meet them. Moves the others that are near to the front, and returns how many.
 * The array must have room for LANES - 1 more. */
size_t lp_find_bearings(const Underside *underside, const lope_shape **triangles, size_t count,
                        Bearings *bearings);

#endif
