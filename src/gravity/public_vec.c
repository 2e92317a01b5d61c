/* base/vec.h for hosts. It is not in base/, which lope-script compiles too and would export. */
#include "base/vec.h"

#include <lope/vec.h>

lope_vec lope_vec_add(lope_vec a, lope_vec b) {
    return vec_add(a, b);
}

lope_vec lope_vec_sub(lope_vec a, lope_vec b) {
    return vec_sub(a, b);
}

lope_vec lope_vec_scale(lope_vec v, double factor) {
    return vec_scale(v, factor);
}

double lope_vec_dot(lope_vec a, lope_vec b) {
    return vec_dot(a, b);
}

lope_vec lope_vec_cross(lope_vec a, lope_vec b) {
    return vec_cross(a, b);
}

double lope_vec_length(lope_vec v) {
    return vec_length(v);
}

double lope_vec_distance(lope_point a, lope_point b) {
    return vec_distance(a, b);
}

lope_vec lope_vec_unit(lope_vec v) {
    return vec_unit(v);
}

lope_vec lope_vec_lerp(lope_vec from, lope_vec to, double t) {
    return t == 1 ? to : vec_lerp(from, to, t);
}

lope_vec lope_vec_rotate(lope_vec v, lope_vec axis, double degrees) {
    lope_vec unit = vec_unit(axis);
    return vec_is_zero(unit) ? v : lp_vec_rotate(v, unit, degrees);
}
