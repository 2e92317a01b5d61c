// How far a body can be shifted out of a mover without entering other bodies.
#ifndef LOPE_ADAPTERS_JOLT_SHIFT_H
#define LOPE_ADAPTERS_JOLT_SHIFT_H

#include "adapters/jolt/convert.h"

#include <Jolt/Physics/Body/BodyLock.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace lp {

// Three slides are enough for a floor and two walls.
constexpr int MOST_SLIDES = 3;

// A shift that enters a surface by less than this counts as parallel to it.
constexpr float GRAZING = 1e-4f; // m

// A copy of what a cast needs, since no body may be locked during one.
struct Shifted final : JPH::BodyFilter {
    explicit Shifted(const JPH::Body &body)
        : id(body.GetID()), layer(body.GetObjectLayer()), group(body.GetCollisionGroup()),
          shape(body.GetShape()), place(body.GetCenterOfMassTransform()),
          free_axes(body.GetMotionProperties()->LockTranslation(Vec3::sReplicate(1))) {
    }

    bool ShouldCollideLocked(const JPH::Body &other) const override {
        return other.GetID() != id && !other.IsSensor() && other.IsRigidBody() &&
               group.CanCollide(other.GetCollisionGroup());
    }

    JPH::BodyID id;
    JPH::ObjectLayer layer;
    JPH::CollisionGroup group;
    JPH::RefConst<JPH::Shape> shape;
    JPH::RMat44 place;
    Vec3 free_axes; // 1 or 0 for each
};

// Finds the first surface that a step enters. A step may enter a dynamic body by Jolt's penetration
// slop, since that body will yield; otherwise a pebble on a slab would hold the slab down.
struct FirstObstacle final : JPH::CastShapeCollector {
    FirstObstacle(JPH::Vec3Arg given, float given_slop) : step(given), slop(given_slop) {
    }

    void OnBody(const JPH::Body &body) override {
        give = body.IsDynamic() ? slop : 0;
    }

    void AddHit(const JPH::ShapeCastResult &hit) override {
        Vec3 into = hit.mPenetrationAxis.NormalizedOr(Vec3::sZero());
        float closing = step.Dot(into);
        if (closing <= GRAZING) return;
        float own = hit.mFraction + std::max(0.0f, give - hit.mPenetrationDepth) / closing;
        if (own >= share) return;
        share = own;
        inward = into;
    }

    Vec3 step, inward = Vec3::sZero();
    float slop, give = 0, share = 1;
};

inline FirstObstacle cast(const JPH::PhysicsSystem &physics, const Shifted &body, Vec3 made,
                          Vec3 step) {
    JPH::RMat44 start = body.place.PostTranslated(made);
    JPH::ShapeCastSettings settings;
    settings.mReturnDeepestPoint = true; // gives the normal of an existing contact
    FirstObstacle obstacle(step, physics.GetPhysicsSettings().mPenetrationSlop);
    physics.GetNarrowPhaseQuery().CastShape(
        JPH::RShapeCast(body.shape, Vec3::sReplicate(1), start, step), settings,
        start.GetTranslation(), obstacle, physics.GetDefaultBroadPhaseLayerFilter(body.layer),
        physics.GetDefaultLayerFilter(body.layer), body);
    return obstacle;
}

// Returns the part of `wanted` that remains after the body slides along obstacles. Only a dynamic
// body shifts.
inline Vec3 free_shift(const JPH::PhysicsSystem &physics, JPH::BodyID id, Vec3 wanted) {
    Vec3 made = Vec3::sZero();
    if (wanted == made) return made;
    JPH::BodyLockRead lock(physics.GetBodyLockInterface(), id);
    if (!lock.SucceededAndIsInBroadPhase() || !lock.GetBody().IsDynamic()) return made;
    const Shifted body(lock.GetBody());
    lock.ReleaseLock();
    for (int i = 0; i < MOST_SLIDES && wanted != Vec3::sZero(); i++) {
        wanted *= body.free_axes;
        FirstObstacle obstacle = cast(physics, body, made, wanted);
        made += wanted * obstacle.share;
        wanted *= 1 - obstacle.share;
        wanted -= obstacle.inward * wanted.Dot(obstacle.inward);
    }
    return made;
}

} // namespace lp

#endif
