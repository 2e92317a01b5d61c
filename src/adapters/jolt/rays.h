// Jolt's own raycast, among the bodies that a gather would give.
#ifndef LOPE_ADAPTERS_JOLT_RAYS_H
#define LOPE_ADAPTERS_JOLT_RAYS_H

#include "adapters/jolt/bodies.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>

namespace lp {

struct RayFilter final : JPH::BodyFilter {
    RayFilter(const lope_jolt_def &given, uint32_t mask) : def(given), collides_with(mask) {
    }

    bool ShouldCollide(const JPH::BodyID &id) const override {
        return def.body_filter->ShouldCollide(id);
    }

    bool ShouldCollideLocked(const JPH::Body &body) const override {
        return is_solid(def, body) && layers_of(def, body) & collides_with;
    }

    const lope_jolt_def &def;
    uint32_t collides_with;
};

inline bool cast_ray(const lope_jolt_def &def, const lope_ray &asked, lope_hit &hit) {
    DVec3 from = to_doubles(asked.from), way = to_doubles(asked.to) - from;
    JPH::RRayCast ray{JPH::RVec3(from), Vec3(way)};
    JPH::RayCastSettings settings;
    settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
    settings.mTreatConvexAsSolid = false;
    JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> first;
    def.physics->GetNarrowPhaseQuery().CastRay(ray, settings, first, *def.broad_phase_filter,
                                               *def.layer_filter,
                                               RayFilter(def, asked.collides_with));
    if (!first.HadHit()) return false;
    JPH::BodyLockRead lock(def.physics->GetBodyLockInterface(), first.mHit.mBodyID);
    if (!lock.Succeeded()) return false;
    Vec3 normal = lock.GetBody().GetWorldSpaceSurfaceNormal(
        first.mHit.mSubShapeID2, ray.GetPointOnRay(first.mHit.mFraction));
    hit.position = to_lope(from + way * first.mHit.mFraction);
    hit.normal = to_lope(normal.Dot(ray.mDirection) > 0 ? -normal : normal);
    hit.distance = way.Length() * first.mHit.mFraction;
    hit.solid = lope_jolt_solid(first.mHit.mBodyID.GetIndexAndSequenceNumber());
    return true;
}

} // namespace lp

#endif
