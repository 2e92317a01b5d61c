// Finds the bodies that touch a box, or that have swept through it in this tick.
#ifndef LOPE_ADAPTERS_JOLT_BODIES_H
#define LOPE_ADAPTERS_JOLT_BODIES_H

#include "adapters/jolt/shapes.h"

#include <lope/jolt.h>

#include <Jolt/Physics/Body/BodyLock.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace lp {

// A body that goes no farther than this in a tick is found by asking Jolt about a box that is so
// much larger. Faster ones are listed, so that one bullet does not enlarge every question.
constexpr float SLOW_SWEEP = 0.25f; // m

// Covers the rounding of floats, in a body's own space, to some kilometres from its centre.
constexpr float ROUNDING = 0.002f; // m

struct FastBody {
    AABox swept;
    JPH::BodyID id;

    bool operator<(const FastBody &other) const {
        return id < other.id;
    }
};

struct Bodies {
    lope_jolt_def def; // with every filter filled in
    float dt = 0;
    JPH::Array<FastBody> fast; // in order
};

// The most that a point of the body has moved, if it is in a box round the centre of mass.
inline float sweep_of(const JPH::Body &body, const AABox &box, float dt) {
    float arm = Vec3::sMax(box.mMin.Abs(), box.mMax.Abs()).Length();
    float step = body.GetLinearVelocity().Length() * dt;
    return step + std::min(body.GetAngularVelocity().Length() * dt, 2.0f) * (arm + step);
}

inline void note_if_fast(Bodies &bodies, const JPH::Body &body) {
    float sweep = sweep_of(body, body.GetShape()->GetLocalBounds(), bodies.dt);
    if (sweep > SLOW_SWEEP)
        bodies.fast.push_back({grown(body.GetWorldSpaceBounds(), sweep), body.GetID()});
}

inline void track(Bodies &bodies, float dt) {
    const JPH::PhysicsSystem &physics = *bodies.def.physics;
    const JPH::BodyID *awake = physics.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    bodies.dt = dt;
    bodies.fast.clear();
    for (JPH::uint i = 0; i < physics.GetNumActiveBodies(JPH::EBodyType::RigidBody); i++) {
        JPH::BodyLockRead lock(physics.GetBodyLockInterface(), awake[i]);
        if (lock.Succeeded()) note_if_fast(bodies, lock.GetBody());
    }
    std::sort(bodies.fast.begin(), bodies.fast.end());
}

// Jolt moves a body by the velocity that it has after the Update.
inline lope_motion motion_of(const JPH::Body &body) {
    constexpr double DEGREES = 57.29577951308232; // in a radian
    lope_motion motion = {
        sizeof motion, to_lope(body.GetCenterOfMassPosition()), {}, {}, body.IsDynamic()};
    if (!body.IsActive()) return motion;
    motion.velocity = to_lope(body.GetLinearVelocity());
    motion.spin = to_lope(DVec3(body.GetAngularVelocity()) * DEGREES);
    return motion;
}

inline bool is_wanted(const lope_jolt_def &def, const lope_gather &gather, const JPH::Body &body) {
    return (body.IsStatic() ? gather.fixed : gather.moving) && body.IsRigidBody() &&
           !body.IsSensor() && def.body_filter->ShouldCollideLocked(body);
}

inline bool is_in_layers(const lope_jolt_def &def, const JPH::Body &body) {
    return def.broad_phase_filter->ShouldCollide(body.GetBroadPhaseLayer()) &&
           def.layer_filter->ShouldCollide(body.GetObjectLayer());
}

inline void add_body(const Bodies &bodies, lope_gather *gather, const JPH::Body &body) {
    lope_motion motion = motion_of(body);
    DVec3 origin = to_doubles(motion.center);
    AABox box = to_box(gather->bounds, origin);
    float sweep = body.IsActive() ? sweep_of(body, box, bodies.dt) : 0;
    Outlet outlet = {gather, lope_jolt_solid(body.GetID().GetIndexAndSequenceNumber()),
                     body.IsStatic() ? nullptr : &motion, origin, grown(box, sweep + ROUNDING)};
    add_shape(outlet, *body.GetShape(), body.GetRotation());
}

struct BodyCollector final : JPH::CollideShapeBodyCollector {
    BodyCollector(const Bodies &all, lope_gather *request) : bodies(all), gather(request) {
    }

    void AddHit(const JPH::BodyID &id) override {
        visit(id, false);
    }

    // The broad phase has looked at the layers of those that it finds.
    void visit(JPH::BodyID id, bool listed) const {
        const lope_jolt_def &def = bodies.def;
        if (!def.body_filter->ShouldCollide(id)) return;
        JPH::BodyLockRead lock(def.physics->GetBodyLockInterface(), id);
        if (!lock.SucceededAndIsInBroadPhase() || !is_wanted(def, *gather, lock.GetBody())) return;
        bool takes = listed ? is_in_layers(def, lock.GetBody()) : !is_listed(id);
        if (takes) add_body(bodies, gather, lock.GetBody());
    }

    // One that has been put elsewhere since it was listed is the broad phase's again.
    bool is_listed(JPH::BodyID id) const {
        const FastBody *found =
            std::lower_bound(bodies.fast.begin(), bodies.fast.end(), FastBody{{}, id});
        return found != bodies.fast.end() && found->id == id && found->swept.Overlaps(box);
    }

    const Bodies &bodies;
    lope_gather *gather;
    AABox box = to_box(gather->bounds, DVec3::sZero());
};

inline void gather_bodies(const Bodies &bodies, lope_gather *gather) {
    const lope_jolt_def &def = bodies.def;
    BodyCollector collector(bodies, gather);
    def.physics->GetBroadPhaseQuery().CollideAABox(grown(collector.box, SLOW_SWEEP), collector,
                                                   *def.broad_phase_filter, *def.layer_filter);
    for (const FastBody &body : bodies.fast) {
        if (body.swept.Overlaps(collector.box)) collector.visit(body.id, true);
    }
}

} // namespace lp

#endif
