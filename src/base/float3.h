/* Float vectors for the contact maths near a body. Only cglm's scalar functions may be used here:
 * its others fuse operations or call the C library, which changes the bits. */
#ifndef LOPE_BASE_FLOAT3_H
#define LOPE_BASE_FLOAT3_H

#include <lope/base.h>

#include <cglm/vec3.h>

typedef struct Float3 {
    vec3 at;
} Float3;

/* `v` must be an offset from somewhere near, not a place in the world. */
static inline Float3 f3_from(lope_vec v) {
    return (Float3){{(float)v.x, (float)v.y, (float)v.z}};
}

static inline lope_vec f3_widen(Float3 v) {
    return (lope_vec){v.at[0], v.at[1], v.at[2]};
}

static inline Float3 f3_sub(Float3 a, Float3 b) {
    glm_vec3_sub(a.at, b.at, a.at);
    return a;
}

/* a + b * s */
static inline Float3 f3_add_scaled(Float3 a, Float3 b, float s) {
    glm_vec3_muladds(b.at, s, a.at);
    return a;
}

static inline float f3_dot(Float3 a, Float3 b) {
    return glm_vec3_dot(a.at, b.at);
}

static inline Float3 f3_clamp(Float3 v, Float3 low, Float3 high) {
    glm_vec3_maxv(v.at, low.at, v.at);
    glm_vec3_minv(v.at, high.at, v.at);
    return v;
}

#endif
