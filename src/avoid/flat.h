/* Vectors in a body's floor: x is ahead, and y is to the left. */
#ifndef LOPE_AVOID_FLAT_H
#define LOPE_AVOID_FLAT_H

#include "base/trig.h"
#include "base/vec.h"

typedef struct Flat {
    double x, y;
} Flat;

typedef struct Floor {
    lope_vec ahead, left;
} Floor;

static inline Floor floor_of(lope_vec up, lope_vec ahead) {
    return (Floor){ahead, vec_cross(up, ahead)};
}

static inline Flat flat_in(const Floor *floor, lope_vec v) {
    return (Flat){vec_dot(v, floor->ahead), vec_dot(v, floor->left)};
}

static inline lope_vec flat_out(const Floor *floor, Flat v) {
    return vec_add_scaled(vec_scale(floor->ahead, v.x), floor->left, v.y);
}

static inline Flat flat_scale(Flat v, double s) {
    return (Flat){v.x * s, v.y * s};
}

/* a + b * s */
static inline Flat flat_add_scaled(Flat a, Flat b, double s) {
    return (Flat){a.x + b.x * s, a.y + b.y * s};
}

static inline Flat flat_sub(Flat a, Flat b) {
    return (Flat){a.x - b.x, a.y - b.y};
}

static inline double flat_dot(Flat a, Flat b) {
    return a.x * b.x + a.y * b.y;
}

static inline double flat_length(Flat v) {
    return lp_hypot(v.x, v.y);
}

#endif
