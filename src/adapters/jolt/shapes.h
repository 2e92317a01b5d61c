// Converts the leaf shapes of a body into Lope's shapes. Each leaf is read in its local space and
// transformed in double, so shared corners match exactly, and precision does not fall far from the
// origin.
#ifndef LOPE_ADAPTERS_JOLT_SHAPES_H
#define LOPE_ADAPTERS_JOLT_SHAPES_H

#include "adapters/jolt/hulls.h"

#include <lope/frame.h>
#include <lope/jolt.h>

#include <Jolt/Physics/Collision/PhysicsMaterial.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include <algorithm>
#include <array>

namespace lp {

// A curved side is approximated by LEAST_FLATS to MOST_FLATS flat faces, at most FLAT_ERROR inside
// it.
constexpr float FLAT_ERROR = 0.005f; // m
constexpr int LEAST_FLATS = 8, MOST_FLATS = 256;

// Where one body's shapes go.
struct ShapeSink {
    lope_gather *gather;
    lope_solid solid;
    const lope_motion *motion;
    DVec3 origin; // the body's centre of mass
    AABox wanted; // the query box, relative to `origin`, on the world's axes
    const lope_jolt_def &def;
    const JPH::Body &body;
    Hulls &hulls;
    bool wants_materials;

    void name_material(const JPH::PhysicsMaterial *material) const {
        bool is_default = material == JPH::PhysicsMaterial::sDefault;
        gather->material = def.material ? def.material(def.user, &body, material)
                           : is_default ? nullptr
                                        : material->GetDebugName();
    }
};

// A leaf shape: one that is neither a compound nor a decorator.
struct Leaf {
    const ShapeSink &sink;
    const JPH::Shape &shape;
    uint32_t part;
    DVec3 center;
    lope_quat rotation;
    Vec3 scale;
    AABox wanted; // the query box, in the leaf's local space

    template <class Kind> const Kind &as() const {
        return static_cast<const Kind &>(shape);
    }

    // v + 2 q x (q x v + w v)
    DVec3 turned(JPH::DVec3Arg v) const {
        DVec3 q(rotation.x, rotation.y, rotation.z);
        return v + 2 * q.Cross(q.Cross(v) + rotation.w * v);
    }

    lope_point place(JPH::Vec3Arg own) const {
        return to_lope(center + turned(DVec3(own) * DVec3(scale)));
    }

    lope_shape blank(lope_shape_kind kind) const {
        lope_shape piece = {};
        piece.solid = sink.solid;
        piece.part = part;
        piece.kind = kind;
        return piece;
    }

    void add(const lope_shape &piece) const {
        sink.gather->add(sink.gather, &piece, sink.motion);
    }
};

// Derives a triangle's part id from its corners, because Jolt numbers triangles only in a full
// collision test. If two ids collide, only the order of those triangles is lost.
inline uint32_t part_at(uint32_t part, JPH::Vec3Arg corner) {
    for (JPH::uint axis = 0; axis < 3; axis++) {
        part = (part ^ JPH::BitCast<uint32_t>(corner[axis])) * 0x9e3779b1U; // 2^32 / golden ratio
        part ^= part >> 15;
    }
    return part;
}

inline void add_triangle(const Leaf &leaf, JPH::Vec3Arg a, JPH::Vec3Arg b, JPH::Vec3Arg c) {
    AABox bounds = AABox::sFromTwoPoints(a, b);
    bounds.Encapsulate(c);
    if (!bounds.Overlaps(leaf.wanted)) return;
    lope_shape piece = leaf.blank(LOPE_SHAPE_TRIANGLE);
    piece.part = part_at(part_at(part_at(leaf.part, a), b), c);
    piece.triangle[0] = leaf.place(a);
    piece.triangle[1] = leaf.place(b);
    piece.triangle[2] = leaf.place(c);
    leaf.add(piece);
}

using Corners = std::array<JPH::Float3, 3>;

// When a batch fills up within a height field's block, Jolt begins the next with all of that block
// again. So a batch must hold more than the largest block, and the repeats must be skipped.
constexpr int BATCH = 256;

inline const Corners *after_repeats(const Corners *first, const Corners *end, const Corners &last) {
    const Corners *found = std::find(first, end, last);
    return found == end ? first : found + 1;
}

// Meshes, height fields, and shapes of the game's own.
inline void add_triangles(const Leaf &leaf) {
    JPH::Shape::GetTrianglesContext context;
    Corners batch[BATCH], last = {};
    const JPH::PhysicsMaterial *materials[BATCH],
        **wanted = leaf.sink.wants_materials ? materials : nullptr;
    bool repeats = false;
    leaf.shape.GetTrianglesStart(context, leaf.wanted, Vec3::sZero(), JPH::Quat::sIdentity(),
                                 Vec3::sReplicate(1));
    while (int count = leaf.shape.GetTrianglesNext(context, BATCH, batch->data(), wanted)) {
        const Corners *end = batch + count, *at = repeats ? after_repeats(batch, end, last) : batch;
        for (; at < end; at++) {
            if (wanted) leaf.sink.name_material(materials[at - batch]);
            add_triangle(leaf, Vec3((*at)[0]), Vec3((*at)[1]), Vec3((*at)[2]));
        }
        repeats = leaf.shape.GetSubType() == JPH::EShapeSubType::HeightField;
        last = end[-1];
    }
}

// The box has sharp edges, as Jolt's rays see it. Its convex radius would leave grooves in a flush
// wall.
inline void add_box(const Leaf &leaf) {
    lope_shape piece = leaf.blank(LOPE_SHAPE_BOX);
    Vec3 half = leaf.as<JPH::BoxShape>().GetHalfExtent() * leaf.scale.Abs();
    piece.box = {to_lope(leaf.center), to_lope(half), leaf.rotation, 0};
    leaf.add(piece);
}

// Jolt's plane is a square, as deep as its half extent, with one side level in the shape's own
// space.
inline void add_plane(const Leaf &leaf) {
    const auto &shape = leaf.as<JPH::PlaneShape>();
    Vec3 normal = shape.GetPlane().GetNormal();
    Vec3 side = normal.Cross(Vec3::sAxisY()).NormalizedOr(Vec3::sAxisX());
    DVec3 up = leaf.turned(DVec3(normal) / DVec3(leaf.scale)).Normalized();
    DVec3 along = leaf.turned(DVec3(side) * DVec3(leaf.scale));
    DVec3 onward = leaf.turned(DVec3(side.Cross(normal)) * DVec3(leaf.scale));
    DVec3 z = along.Cross(up).Normalized(), x = up.Cross(z);
    double half = shape.GetHalfExtent(), depth = half * leaf.scale.Abs().ReduceMin();
    DVec3 top = to_doubles(leaf.place(-shape.GetPlane().GetConstant() * normal));
    lope_frame frame = {to_lope(x), to_lope(up), to_lope(-z)};
    lope_shape piece = leaf.blank(LOPE_SHAPE_BOX);
    piece.box = {to_lope(top - up * (depth / 2)),
                 {half * along.Length(), depth / 2, half * std::fabs(onward.Dot(z))},
                 lope_frame_quat(&frame),
                 0};
    leaf.add(piece);
}

// A circle round the leaf's y axis.
struct Ring {
    float y, radius;

    Vec3 at(int index, int count) const {
        float angle = 2 * JPH::JPH_PI * float(index % count) / float(count);
        return {radius * JPH::Cos(angle), y, radius * JPH::Sin(angle)};
    }
};

inline void add_capsule(const Leaf &leaf, float from_y, float to_y, float radius) {
    lope_shape piece = leaf.blank(LOPE_SHAPE_CAPSULE);
    piece.part = part_at(leaf.part, Vec3(0, from_y, 0));
    piece.capsule = {leaf.place(Vec3(0, from_y, 0)), leaf.place(Vec3(0, to_y, 0)),
                     radius * std::fabs(leaf.scale.GetX())};
    leaf.add(piece);
}

// Each of n flats is r (1 - cos(pi / n)) inside, which is less than r (pi / n)^2 / 2.
inline int count_flats(float radius) {
    float count = std::ceil(JPH::JPH_PI * std::sqrt(radius / (2 * FLAT_ERROR)));
    return int(std::clamp(count, float(LEAST_FLATS), float(MOST_FLATS)));
}

// `key` is a hash of all but the scale that decides the points, which `list` gives unscaled.
template <class List> void add_hull(const Leaf &leaf, uint64_t key, List list) {
    JPH::Float3 scale;
    leaf.scale.StoreFloat3(&scale);
    const lope_hull *hull =
        leaf.sink.hulls.find(JPH::HashBytes(&scale, sizeof scale, key), [&](HullPoints &points) {
            list([&](JPH::Vec3Arg own) {
                points.push_back(to_lope(DVec3(own) * DVec3(leaf.scale)));
            });
        });
    lope_shape piece = leaf.blank(LOPE_SHAPE_HULL);
    piece.hull = {hull, to_lope(leaf.center), leaf.rotation};
    leaf.add(piece);
}

inline void add_convex_hull(const Leaf &leaf) {
    const auto &shape = leaf.as<JPH::ConvexHullShape>();
    auto list = [&](auto take) {
        for (JPH::uint i = 0; i < shape.GetNumPoints(); i++) take(shape.GetPoint(i));
    };
    uint64_t key = 0;
    list([&](JPH::Vec3Arg point) {
        for (JPH::uint axis = 0; axis < 3; axis++)
            key = JPH::Hash64(key ^ JPH::BitCast<uint32_t>(point[axis]));
    });
    add_hull(leaf, key, list);
}

// Jolt's own triangles for a cylinder have eight sides at any size.
inline void add_cone(const Leaf &leaf, Ring low, Ring high) {
    int count = count_flats(std::max(low.radius, high.radius) * std::fabs(leaf.scale.GetX()));
    const Ring rings[] = {low, high};
    add_hull(leaf, JPH::HashBytes(rings, sizeof rings), [&](auto take) {
        for (int i = 0; i < 2 * count; i++) take(rings[i % 2].at(i / 2, count));
    });
}

inline void add_cylinder(const Leaf &leaf, float low_radius, float high_radius) {
    AABox bounds = leaf.shape.GetLocalBounds();
    add_cone(leaf, {bounds.mMin.GetY(), low_radius}, {bounds.mMax.GetY(), high_radius});
}

// Two balls, and the cone that is tangent to both.
inline void add_tapered_capsule(const Leaf &leaf) {
    const auto &shape = leaf.as<JPH::TaperedCapsuleShape>();
    float low = shape.GetBottomRadius(), high = shape.GetTopRadius();
    float low_y = shape.GetLocalBounds().mMin.GetY() + low;
    float high_y = low_y + 2 * shape.GetHalfHeight();
    float sine = (low - high) / (high_y - low_y);
    float cosine = std::sqrt(std::max(0.0f, 1 - sine * sine));
    add_capsule(leaf, low_y, low_y, low);
    add_capsule(leaf, high_y, high_y, high);
    add_cone(leaf, {low_y + low * sine, low * cosine}, {high_y + high * sine, high * cosine});
}

inline void add_leaf(const Leaf &leaf) {
    using Kind = JPH::EShapeSubType;
    if (leaf.sink.wants_materials && leaf.shape.GetSubShapeIDBitsRecursive() == 0)
        leaf.sink.name_material(leaf.shape.GetMaterial({}));
    switch (leaf.shape.GetSubType()) {
    case Kind::ConvexHull: return add_convex_hull(leaf);
    case Kind::Box: return add_box(leaf);
    case Kind::Plane: return add_plane(leaf);
    case Kind::Sphere: return add_capsule(leaf, 0, 0, leaf.as<JPH::SphereShape>().GetRadius());
    case Kind::Capsule: {
        const auto &shape = leaf.as<JPH::CapsuleShape>();
        float half = shape.GetHalfHeightOfCylinder();
        return add_capsule(leaf, -half, half, shape.GetRadius());
    }
    case Kind::Cylinder: {
        float radius = leaf.as<JPH::CylinderShape>().GetRadius();
        return add_cylinder(leaf, radius, radius);
    }
    case Kind::TaperedCylinder: {
        const auto &shape = leaf.as<JPH::TaperedCylinderShape>();
        return add_cylinder(leaf, shape.GetBottomRadius(), shape.GetTopRadius());
    }
    case Kind::TaperedCapsule: return add_tapered_capsule(leaf);
    default: return add_triangles(leaf);
    }
}

struct LeafCollector final : JPH::TransformedShapeCollector {
    explicit LeafCollector(const ShapeSink &given) : sink(given) {
    }

    void AddHit(const JPH::TransformedShape &found) override {
        Vec3 offset(found.mShapePositionCOM), scale = found.GetShapeScale();
        JPH::Mat44 to_own = JPH::Mat44::sInverseRotationTranslation(found.mShapeRotation, offset);
        add_leaf({sink, *found.mShape, found.mSubShapeIDCreator.GetID().GetValue(),
                  sink.origin + offset, to_unit_quat(found.mShapeRotation), scale,
                  sink.wanted.Transformed(to_own).Scaled(scale.Reciprocal())});
    }

    const ShapeSink &sink;
};

// Jolt itself expands compounds and scaled, translated or rotated shapes into leaves.
inline void add_shape(const ShapeSink &sink, const JPH::Shape &shape, JPH::QuatArg rotation) {
    LeafCollector leaves(sink);
    shape.CollectTransformedShapes(sink.wanted, Vec3::sZero(), rotation, Vec3::sReplicate(1), {},
                                   leaves, {});
}

} // namespace lp

#endif
