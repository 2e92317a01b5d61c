/* Planes are added one at a time. When the answer so far is behind a new plane, the new answer
 * lies on that plane, which leaves the same problem with one dimension fewer. */
#include "walk/planes.h"

#include "base/vec.h"

/* How far behind a plane a point may be, for rounding. */
#define BEHIND 1e-9

/* The sine of the angle below which a plane and a plane or line do not cross. */
#define NO_CROSSING 1e-7

static double depth_behind(const Plane *plane, lope_vec point) {
    return plane->offset - vec_dot(plane->normal, point);
}

/* `point` is the nearest on a line, and is moved along it. */
static bool on_line(const Plane *planes, size_t count, lope_vec direction, lope_vec *point) {
    double low = -INFINITY, high = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double depth = depth_behind(&planes[i], *point) - BEHIND;
        double rate = vec_dot(planes[i].normal, direction);
        if (rate > NO_CROSSING) {
            low = lp_max(low, depth / rate);
        } else if (rate < -NO_CROSSING) {
            high = lp_min(high, depth / rate);
        } else if (depth > 0) {
            return false;
        }
    }
    if (low > high) return false;
    *point = vec_add_scaled(*point, direction, lp_clamp(0, low, high));
    return true;
}

static bool on_plane(const Plane *planes, size_t index, lope_vec target, lope_vec *point) {
    const Plane *plane = &planes[index];
    target = vec_add_scaled(target, plane->normal, depth_behind(plane, target));
    *point = target;
    for (size_t i = 0; i < index; i++) {
        if (depth_behind(&planes[i], *point) <= BEHIND) continue;
        lope_vec across = vec_flatten(planes[i].normal, plane->normal);
        double square = vec_dot(across, across);
        if (square < NO_CROSSING * NO_CROSSING) return false;
        *point = vec_add_scaled(target, across, depth_behind(&planes[i], target) / square);
        if (!on_line(planes, i, vec_unit(vec_cross(plane->normal, across)), point)) return false;
    }
    return true;
}

bool lp_planes_nearest(const Plane *planes, size_t count, lope_vec target, lope_vec *nearest) {
    lope_vec point = target;
    for (size_t i = 0; i < count; i++) {
        if (depth_behind(&planes[i], point) <= BEHIND) continue;
        if (!on_plane(planes, i, target, &point)) return false;
    }
    *nearest = point;
    return true;
}
