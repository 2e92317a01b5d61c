#include "hosts/godot/scene/affine.h"

/* Of an axis's length. Floats are off by some 1e-7 after each product. */
#define AXIS_TOLERANCE 1e-5

Affine affine_of(Var transform) {
    GdTransform given = gd_to_transform(transform);
    Affine affine = {.origin = vec_of(given.origin)};
    for (int i = 0; i < 3; i++)
        affine.axes[i] = (lope_vec){given.rows[0][i], given.rows[1][i], given.rows[2][i]};
    return affine;
}

Var affine_var(const Affine *affine) {
    lope_point at = affine->origin;
    GdTransform transform = {.origin = {(float)at.x, (float)at.y, (float)at.z}};
    for (int i = 0; i < 3; i++) {
        transform.rows[0][i] = (float)affine->axes[i].x;
        transform.rows[1][i] = (float)affine->axes[i].y;
        transform.rows[2][i] = (float)affine->axes[i].z;
    }
    return gd_transform(transform);
}

Affine affine_product(const Affine *outer, const Affine *inner) {
    Affine product = {.origin = affine_apply(outer, inner->origin)};
    for (int i = 0; i < 3; i++) product.axes[i] = affine_turn(outer, inner->axes[i]);
    return product;
}

static double determinant(const Affine *affine) {
    return lope_vec_dot(affine->axes[0], lope_vec_cross(affine->axes[1], affine->axes[2]));
}

Affine affine_inverse(const Affine *affine) {
    const lope_vec *axes = affine->axes;
    double share = 1 / determinant(affine);
    lope_vec x = lope_vec_scale(lope_vec_cross(axes[1], axes[2]), share);
    lope_vec y = lope_vec_scale(lope_vec_cross(axes[2], axes[0]), share);
    lope_vec z = lope_vec_scale(lope_vec_cross(axes[0], axes[1]), share);
    Affine inverse = {.axes = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
    inverse.origin = lope_vec_scale(affine_turn(&inverse, affine->origin), -1);
    return inverse;
}

static bool vec_equal(lope_vec a, lope_vec b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool affine_equal(const Affine *a, const Affine *b) {
    return vec_equal(a->origin, b->origin) && vec_equal(a->axes[0], b->axes[0]) &&
           vec_equal(a->axes[1], b->axes[1]) && vec_equal(a->axes[2], b->axes[2]);
}

bool affine_is_sane(const Affine *affine) {
    double volume = fabs(determinant(affine));
    return volume > 1e-18 && volume < 1e27 && lope_vec_length(affine->origin) < LOPE_MAX_COORDINATE;
}

bool affine_axes_match(const Affine *a, const Affine *b) {
    for (int i = 0; i < 3; i++) {
        double gap = lope_vec_distance(a->axes[i], b->axes[i]);
        if (!(gap <= AXIS_TOLERANCE * lope_vec_length(a->axes[i]))) return false;
    }
    return true;
}

static lope_vec unit(lope_vec v) {
    return lope_vec_scale(v, 1 / lope_vec_length(v));
}

void affine_split(const Affine *affine, Affine *rigid, Affine *stretch) {
    const Affine whole = *affine;
    lope_vec x = unit(whole.axes[0]), z = unit(lope_vec_cross(x, whole.axes[1]));
    lope_vec y = lope_vec_cross(z, x);
    *rigid = (Affine){{x, y, z}, whole.origin};
    *stretch = AFFINE_IDENTITY;
    for (int i = 0; i < 3; i++) {
        lope_vec axis = whole.axes[i];
        stretch->axes[i] =
            (lope_vec){lope_vec_dot(x, axis), lope_vec_dot(y, axis), lope_vec_dot(z, axis)};
    }
}

lope_quat affine_quat(const Affine *rigid) {
    const lope_vec *axes = rigid->axes;
    return lope_frame_quat(&(lope_frame){axes[0], axes[1], lope_vec_scale(axes[2], -1)});
}

lope_vec affine_turn_between(const Affine *from, const Affine *to) {
    lope_vec sine = {0};
    double trace = 0;
    for (int i = 0; i < 3; i++) {
        sine = lope_vec_add(sine, lope_vec_cross(from->axes[i], to->axes[i]));
        trace += lope_vec_dot(from->axes[i], to->axes[i]);
    }
    /* These are twice the angle's sine and cosine. The arctangent is Lope's, whose bits are the
     * same everywhere. */
    double length = lope_vec_length(sine);
    lope_frame axes = lope_frame_identity();
    double degrees = lope_frame_yaw_to(&axes, (lope_vec){-length, 0, 1 - trace});
    return length > 0 ? lope_vec_scale(sine, degrees * (HALF_TURN / 180) / length) : sine;
}

static lope_point within_range(lope_point point) {
    const double most = LOPE_MAX_COORDINATE;
    return (lope_point){smaller(larger(point.x, -most), most),
                        smaller(larger(point.y, -most), most),
                        smaller(larger(point.z, -most), most)};
}

lope_bounds box_within_range(lope_bounds box) {
    return (lope_bounds){within_range(box.min), within_range(box.max)};
}

lope_bounds affine_bounds(const Affine *affine, lope_bounds bounds) {
    if (box_is_empty(bounds)) return bounds;
    Affine spread = {0};
    for (int i = 0; i < 3; i++) {
        lope_vec axis = affine->axes[i];
        spread.axes[i] = (lope_vec){fabs(axis.x) / 2, fabs(axis.y) / 2, fabs(axis.z) / 2};
    }
    lope_point middle = affine_apply(affine, lope_vec_lerp(bounds.min, bounds.max, 0.5));
    lope_vec half = affine_turn(&spread, lope_vec_sub(bounds.max, bounds.min));
    return box_within_range((lope_bounds){lope_vec_sub(middle, half), lope_vec_add(middle, half)});
}

double box_reach(lope_bounds box, lope_point from) {
    if (box_is_empty(box)) return 0;
    return lope_vec_length((lope_vec){larger(box.max.x - from.x, from.x - box.min.x),
                                      larger(box.max.y - from.y, from.y - box.min.y),
                                      larger(box.max.z - from.z, from.z - box.min.z)});
}
