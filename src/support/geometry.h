/* The 2D geometry and bounds that the tools need, on top of base/vec.h. */
#ifndef LOPE_SUPPORT_GEOMETRY_H
#define LOPE_SUPPORT_GEOMETRY_H

#include "base/vec.h"

#include <math.h>

#define DEGREES (180 / M_PI) /* in a radian */

/* The flat_ functions ignore z, which is height in map space and on the page. */
static inline double flat_distance(lope_point a, lope_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* Twice the signed area of the triangle. */
static inline double flat_area(lope_point a, lope_point b, lope_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline double clamp(double value, double min, double max) {
    return fmin(fmax(value, min), max);
}

/* The point of a segment that is nearest from above. */
static inline lope_point flat_nearest(lope_point point, lope_point from, lope_point to) {
    lope_vec along = {to.x - from.x, to.y - from.y, 0};
    double squared = vec_dot(along, along);
    return vec_lerp(from, to,
                    squared > 0 ? clamp(vec_dot(vec_sub(point, from), along) / squared, 0, 1) : 0);
}

static inline lope_bounds no_bounds(void) {
    return (lope_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool is_empty(lope_bounds bounds) {
    return bounds.min.x > bounds.max.x;
}

static inline lope_point middle_of(lope_bounds bounds) {
    return vec_lerp(bounds.min, bounds.max, 0.5);
}

static inline void enclose(lope_bounds *bounds, lope_point p, double radius) {
    lope_point min = bounds->min, max = bounds->max;
    bounds->min =
        (lope_point){fmin(min.x, p.x - radius), fmin(min.y, p.y - radius), fmin(min.z, p.z)};
    bounds->max =
        (lope_point){fmax(max.x, p.x + radius), fmax(max.y, p.y + radius), fmax(max.z, p.z)};
}

#endif
