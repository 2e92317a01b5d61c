// Between Jolt's vectors and Lope's. Jolt's positions are floats or doubles, as it was built.
#ifndef LOPE_ADAPTERS_JOLT_CONVERT_H
#define LOPE_ADAPTERS_JOLT_CONVERT_H

#include <lope/base.h>

#include <Jolt/Jolt.h>

#include <Jolt/Geometry/AABox.h>

#include <cmath>

namespace lp {

using JPH::AABox;
using JPH::DVec3;
using JPH::Vec3;

template <class Vector> lope_vec to_lope(const Vector &v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

inline DVec3 to_doubles(lope_vec v) {
    return {v.x, v.y, v.z};
}

inline Vec3 to_floats(lope_vec v) {
    return {float(v.x), float(v.y), float(v.z)};
}

// Normalizes again in double, because a float quaternion is too far from unit length to rotate a
// large mesh.
inline lope_quat to_unit_quat(JPH::QuatArg q) {
    double x = q.GetX(), y = q.GetY(), z = q.GetZ(), w = q.GetW();
    double length = std::sqrt(x * x + y * y + z * z + w * w);
    return {x / length, y / length, z / length, w / length};
}

// The box as seen from `origin`, rounded outward.
inline AABox to_box(const lope_bounds &bounds, JPH::DVec3Arg origin) {
    return {to_doubles(bounds.min) - origin, to_doubles(bounds.max) - origin};
}

inline AABox grown(AABox box, float margin) {
    box.ExpandBy(Vec3::sReplicate(margin));
    return box;
}

} // namespace lp

#endif
