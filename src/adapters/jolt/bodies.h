// Finds the bodies that touch a box, or that have swept through it in this tick.
#ifndef LOPE_ADAPTERS_JOLT_BODIES_H
#define LOPE_ADAPTERS_JOLT_BODIES_H

#include "adapters/jolt/shapes.h"

#include <lope/jolt.h>

#include <Jolt/Physics/Body/BodyLock.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <limits>

namespace lp {

// Jolt is queried with a box enlarged by this much, which finds every body that moves no further in
// a tick. Faster bodies are kept in a list, so that one bullet does not enlarge every query.
constexpr float SLOW_SWEEP = 0.25f; // m

// Covers the rounding of floats, in a body's own space, to some kilometres from its centre.
constexpr float ROUNDING = 0.002f; // m

// A body that is more than this many float steps from where its velocity leads has been teleported.
constexpr double MOST_ROUNDINGS = 8;

// The mass reported for a body that may rotate but not translate.
constexpr double HEAVIEST = 1e20; // kg

struct FastBody {
    AABox swept;
    JPH::BodyID id;

    bool operator<(const FastBody &other) const {
        return id < other.id;
    }
};

// Where an awake body's centre of mass was after an Update.
struct BodyPosition {
    JPH::BodyID id;
    JPH::RVec3 center;

    bool operator<(const BodyPosition &other) const {
        return id < other.id;
    }
};

struct Bodies {
    lope_jolt_def def; // with every filter filled in
    double dt = 0;
    JPH::BodyIDVector awake;
    // These are all in order of id.
    JPH::Array<FastBody> fast;
    JPH::Array<BodyPosition> now, before;
    JPH::Array<JPH::BodyID> pushed; // once for each mover that pushed it in the last step
    mutable Hulls hulls;
};

// Returns an upper bound on how far any point of the body has moved in a tick. `box` bounds the
// body, relative to its centre of mass.
inline float sweep_of(const JPH::Body &body, const AABox &box, float dt) {
    float arm = Vec3::sMax(box.mMin.Abs(), box.mMax.Abs()).Length();
    float step = body.GetLinearVelocity().Length() * dt;
    return step + std::min(body.GetAngularVelocity().Length() * dt, 2.0f) * (arm + step);
}

inline void note_if_fast(Bodies &bodies, const JPH::Body &body) {
    float sweep = sweep_of(body, body.GetShape()->GetLocalBounds(), float(bodies.dt));
    if (sweep > SLOW_SWEEP)
        bodies.fast.push_back({grown(body.GetWorldSpaceBounds(), sweep), body.GetID()});
}

// Other threads may wake or add bodies meanwhile, so the list is a copy taken under Jolt's lock.
inline void track(Bodies &bodies, double dt) {
    const JPH::PhysicsSystem &physics = *bodies.def.physics;
    physics.GetActiveBodies(JPH::EBodyType::RigidBody, bodies.awake);
    std::sort(bodies.awake.begin(), bodies.awake.end());
    bodies.dt = dt;
    bodies.hulls.age();
    bodies.fast.clear();
    bodies.before.swap(bodies.now);
    bodies.now.clear();
    for (JPH::BodyID id : bodies.awake) {
        JPH::BodyLockRead lock(physics.GetBodyLockInterface(), id);
        if (!lock.Succeeded()) continue;
        note_if_fast(bodies, lock.GetBody());
        bodies.now.push_back({id, lock.GetBody().GetCenterOfMassPosition()});
    }
}

// Returns the velocity of the move that the body really made. Jolt rounds the position in each
// collision step, and at 4 km a float's step is 0.5 mm, which is 3 cm/s.
inline lope_vec velocity_of(const Bodies &bodies, const JPH::Body &body) {
    if (bodies.dt == 0) return to_lope(body.GetLinearVelocity());
    JPH::RVec3 center = body.GetCenterOfMassPosition();
    JPH::RVec3 start = center - body.GetLinearVelocity() * float(bodies.dt);
    const BodyPosition *seen = std::lower_bound(bodies.before.begin(), bodies.before.end(),
                                                BodyPosition{body.GetID(), center});
    if (seen != bodies.before.end() && seen->id == body.GetID()) {
        double rounding = std::numeric_limits<JPH::Real>::epsilon() * center.Length();
        if ((seen->center - start).Length() <= MOST_ROUNDINGS * rounding) start = seen->center;
    }
    return to_lope((to_doubles(to_lope(center)) - to_doubles(to_lope(start))) / bodies.dt);
}

// Movers push a body simultaneously and independently. Each is given an equal share of the body's
// mass, so that together they do not overshoot.
inline void add_mass(const Bodies &bodies, const JPH::Body &body, lope_motion &motion) {
    auto pushers = std::equal_range(bodies.pushed.begin(), bodies.pushed.end(), body.GetID());
    double parts = double(std::max<ptrdiff_t>(1, pushers.second - pushers.first));
    double inverse_mass = body.GetMotionProperties()->GetInverseMass();
    motion.mass = 1 / std::max(parts * inverse_mass, 1 / HEAVIEST);
    JPH::Mat44 inverse = body.GetInverseInertia();
    for (JPH::uint axis = 0; axis < 3; axis++)
        motion.inverse_inertia[axis] = to_lope(DVec3(inverse.GetColumn3(axis)) * parts);
}

inline lope_motion motion_of(const Bodies &bodies, const JPH::Body &body) {
    constexpr double DEGREES = 57.29577951308232; // in a radian
    lope_motion motion = {};
    motion.size = sizeof motion;
    motion.center = to_lope(body.GetCenterOfMassPosition());
    motion.dynamic = body.IsDynamic();
    if (motion.dynamic) add_mass(bodies, body, motion);
    if (!body.IsActive()) return motion;
    motion.velocity = velocity_of(bodies, body);
    motion.spin = to_lope(DVec3(body.GetAngularVelocity()) * DEGREES);
    return motion;
}

inline bool is_solid(const lope_jolt_def &def, const JPH::Body &body) {
    return body.IsRigidBody() && !body.IsSensor() && def.body_filter->ShouldCollideLocked(body);
}

inline uint32_t layers_of(const lope_jolt_def &def, const JPH::Body &body) {
    return def.layers ? def.layers(def.user, &body) : LOPE_DEFAULT_LAYERS;
}

inline bool is_wanted(const lope_jolt_def &def, const lope_gather &gather, const JPH::Body &body) {
    return (body.IsStatic() ? gather.fixed : gather.moving) && is_solid(def, body);
}

inline bool is_in_layers(const lope_jolt_def &def, const JPH::Body &body) {
    return def.broad_phase_filter->ShouldCollide(body.GetBroadPhaseLayer()) &&
           def.layer_filter->ShouldCollide(body.GetObjectLayer());
}

inline void add_body(const Bodies &bodies, lope_gather *gather, const JPH::Body &body) {
    bool is_layered = gather->size >= sizeof *gather; // the request may be the game's own
    if (is_layered) {
        gather->layers = layers_of(bodies.def, body);
        if (gather->collides_with && !(gather->layers & gather->collides_with)) return;
    }
    lope_motion motion = motion_of(bodies, body);
    DVec3 origin = to_doubles(motion.center);
    AABox box = to_box(gather->bounds, origin);
    float sweep = body.IsActive() ? sweep_of(body, box, float(bodies.dt)) : 0;
    ShapeSink sink = {gather,
                      lope_jolt_solid(body.GetID().GetIndexAndSequenceNumber()),
                      body.IsStatic() ? nullptr : &motion,
                      origin,
                      grown(box, sweep + ROUNDING),
                      bodies.def,
                      body,
                      bodies.hulls,
                      is_layered && gather->wants_materials};
    add_shape(sink, *body.GetShape(), body.GetRotation());
}

struct BodyCollector final : JPH::CollideShapeBodyCollector {
    BodyCollector(const Bodies &all, lope_gather *request) : bodies(all), gather(request) {
    }

    void AddHit(const JPH::BodyID &id) override {
        visit(id, false);
    }

    // Only a listed body needs its layers checked here: the broad phase has filtered the others.
    void visit(JPH::BodyID id, bool listed) const {
        const lope_jolt_def &def = bodies.def;
        if (!def.body_filter->ShouldCollide(id)) return;
        JPH::BodyLockRead lock(def.physics->GetBodyLockInterface(), id);
        if (!lock.SucceededAndIsInBroadPhase() || !is_wanted(def, *gather, lock.GetBody())) return;
        bool takes = listed ? is_in_layers(def, lock.GetBody()) : !is_listed(id);
        if (takes) add_body(bodies, gather, lock.GetBody());
    }

    // A fast body that was teleported after it was listed is left to the broad phase.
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
