/* Godot's transforms in doubles, and boxes along the axes. */
#ifndef LOPE_GODOT_AFFINE_H
#define LOPE_GODOT_AFFINE_H

#include "hosts/godot/bridge/variant.h"

#include <lope/vec.h>

#include <math.h>

typedef struct Affine {
    lope_vec axes[3];
    lope_point origin;
} Affine;

#define AFFINE_IDENTITY ((Affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})
#define NO_BOUNDS ((lope_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})
#define HALF_TURN 3.14159265358979323846 /* radians */

Affine affine_of(Var transform);
Var affine_var(const Affine *affine);

static inline lope_vec affine_turn(const Affine *affine, lope_vec v) {
    const lope_vec *a = affine->axes;
    return (lope_vec){a[0].x * v.x + a[1].x * v.y + a[2].x * v.z,
                      a[0].y * v.x + a[1].y * v.y + a[2].y * v.z,
                      a[0].z * v.x + a[1].z * v.y + a[2].z * v.z};
}

static inline lope_point affine_apply(const Affine *affine, lope_point point) {
    lope_vec v = affine_turn(affine, point);
    return (lope_point){v.x + affine->origin.x, v.y + affine->origin.y, v.z + affine->origin.z};
}

Affine affine_product(const Affine *outer, const Affine *inner);
Affine affine_inverse(const Affine *affine);
bool affine_equal(const Affine *a, const Affine *b);

/* Whether it has an inverse, and its origin is within Lope's range. */
bool affine_is_sane(const Affine *affine);

/* Whether the axes differ by no more than the rounding of floats. */
bool affine_axes_match(const Affine *a, const Affine *b);

/* The QR decomposition of a sane transform, which is `rigid` after `stretch`. The stretch holds the
 * scale, the shear and any mirroring. */
void affine_split(const Affine *affine, Affine *rigid, Affine *stretch);

/* These two take rigid transforms. The second gives an axis times an angle in radians. */
lope_quat affine_quat(const Affine *rigid);
lope_vec affine_turn_between(const Affine *from, const Affine *to);

/* The box round a transformed box, cut to Lope's range. */
lope_bounds affine_bounds(const Affine *affine, lope_bounds bounds);

static inline lope_vec vec_of(const float parts[3]) {
    return (lope_vec){parts[0], parts[1], parts[2]};
}

static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline bool box_is_empty(lope_bounds box) {
    return !(box.min.x <= box.max.x);
}

static inline lope_bounds box_at(lope_point point) {
    return (lope_bounds){point, point};
}

static inline lope_bounds box_of_half(lope_vec half) {
    return (lope_bounds){{-half.x, -half.y, -half.z}, half};
}

static inline lope_bounds box_join(lope_bounds a, lope_bounds b) {
    return (lope_bounds){
        {smaller(a.min.x, b.min.x), smaller(a.min.y, b.min.y), smaller(a.min.z, b.min.z)},
        {larger(a.max.x, b.max.x), larger(a.max.y, b.max.y), larger(a.max.z, b.max.z)}};
}

static inline lope_bounds box_grow(lope_bounds box, double by) {
    return (lope_bounds){{box.min.x - by, box.min.y - by, box.min.z - by},
                         {box.max.x + by, box.max.y + by, box.max.z + by}};
}

static inline bool box_touches(const lope_bounds *a, const lope_bounds *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

lope_bounds box_within_range(lope_bounds box);

/* The distance from a point to the farthest corner. */
double box_reach(lope_bounds box, lope_point from);

#endif
