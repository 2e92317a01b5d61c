/* Between the engine's space and Lope's.
 *
 *              forward  right  up  handed  length  positive yaw
 *     engine   +x       +y     +z  left    cm      right
 *     Lope     -z       +x     +y  right   m       left
 *
 * On both sides a body's own axes are the world's until it turns. So these also convert what is
 * local to a body, such as root motion, and a model that faces +x needs no further turn. */
#ifndef CONVERT_H
#define CONVERT_H

#include "engine.h"

#include <lope/base.h>

#define CM_PER_METRE 100.0

/* What has no length unit: a facing, a normal or a stick. */
static inline lope_vec direction_to_lope(Vector v) {
    return (lope_vec){v.y, v.z, -v.x};
}

static inline Vector direction_from_lope(lope_vec v) {
    return (Vector){-v.z, v.x, v.y};
}

/* What has one: a point, an offset, a velocity, gravity, an impulse or a force. */
static inline lope_vec vector_to_lope(Vector v) {
    return direction_to_lope((Vector){v.x / CM_PER_METRE, v.y / CM_PER_METRE, v.z / CM_PER_METRE});
}

static inline Vector vector_from_lope(lope_vec v) {
    Vector metres = direction_from_lope(v);
    return (Vector){metres.x * CM_PER_METRE, metres.y * CM_PER_METRE, metres.z * CM_PER_METRE};
}

/* From the own space of a mesh that faces +y, as Unreal's mannequins do. Its character turns it by
 * a yaw of -90 degrees. */
static inline lope_vec mesh_vector_to_lope(Vector v) {
    return vector_to_lope((Vector){v.y, -v.x, v.z});
}

/* A box's size has no sign. */
static inline lope_vec size_to_lope(Vector size) {
    return vector_to_lope((Vector){-size.x, size.y, size.z});
}

/* The engine places a capsule by its centre, and Lope a body by its feet. */
static inline lope_point feet_to_lope(Vector center, double half_height) {
    return vector_to_lope((Vector){center.x, center.y, center.z - half_height});
}

static inline Vector center_from_lope(lope_point feet, double half_height) {
    Vector at = vector_from_lope(feet);
    return (Vector){at.x, at.y, at.z + half_height};
}

/* Also for yaw_rate, heading_error, bend and lean. */
static inline double yaw_to_lope(double degrees) {
    return -degrees;
}

static inline double yaw_from_lope(double degrees) {
    return -degrees;
}

/* The other hand turns the other way about the same axis, so the axis is converted and negated. */
static inline lope_quat quat_to_lope(Quat q) {
    return (lope_quat){-q.y, -q.z, q.x, q.w};
}

static inline Quat quat_from_lope(lope_quat q) {
    return (Quat){q.z, -q.x, -q.y, q.w};
}

/* An angular velocity, in degrees/s, is such an axis too. */
static inline lope_vec spin_to_lope(Vector spin) {
    return direction_to_lope((Vector){-spin.x, -spin.y, -spin.z});
}

/* The other hand also flips (b - a) x (c - a), so two corners swap to keep that normal. Lope's
 * collision does not mind: its triangles are solid from both sides. */
static inline void triangle_to_lope(const Vector from[3], lope_point to[3]) {
    to[0] = vector_to_lope(from[0]);
    to[1] = vector_to_lope(from[2]);
    to[2] = vector_to_lope(from[1]);
}

#endif
