// Applies a `push` event. Lope reckons it as if the body could not give way. Given whole, a horse's
// momentum would send a bucket off at hundreds of metres a second.
#ifndef LOPE_ADAPTERS_JOLT_PUSH_H
#define LOPE_ADAPTERS_JOLT_PUSH_H

#include "adapters/jolt/convert.h"

#include <lope/event.h>
#include <lope/jolt.h>
#include <lope/mover.h>

#include <Jolt/Physics/Body/BodyLock.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <algorithm>

namespace lp {

// Weight is straight down and a shove is level, so any cosine with down between tells them apart.
constexpr float DOWNWARD = 0.5f;

struct Push {
    JPH::RVec3 point;
    Vec3 way;
    float impulse; // N s
    bool is_weight;
    float fall;  // m/s that gravity adds in a tick
    float scale; // the mover's push_scale
    float mass;  // the mover's, times that
};

inline float setting_of(const lope_world *world, lope_mover mover, const char *key) {
    double value = 0;
    lope_tuning_get(lope_mover_tuning(world, mover), key, &value, nullptr);
    return float(value);
}

inline Push push_of(const lope_world *world, const lope_event &event, float dt) {
    lope_point at = event.position;
    Vec3 impulse = to_floats(event.impulse), way = impulse.NormalizedOr(Vec3::sZero());
    float scale = setting_of(world, event.mover, "push_scale");
    return {JPH::RVec3(JPH::Real(at.x), JPH::Real(at.y), JPH::Real(at.z)),
            way,
            impulse.Length(),
            way.Dot(to_floats(lope_mover_frame(world, event.mover).up)) < -DOWNWARD,
            to_floats(lope_mover_gravity(world, event.mover)).Length() * dt,
            scale,
            scale * setting_of(world, event.mover, "mass")};
}

// The speed that the point gains from a unit impulse: 1 / m + (r x n) . I^-1 (r x n).
inline float give_of(const JPH::Body &body, const Push &push) {
    const JPH::MotionProperties &motion = *body.GetMotionProperties();
    Vec3 lever = Vec3(push.point - body.GetCenterOfMassPosition()).Cross(push.way);
    return motion.GetInverseMass() * motion.LockTranslation(push.way).LengthSq() +
           lever.Dot(body.GetInverseInertia() * lever);
}

// As in a collision with no bounce, after which both go at one speed. Friction will take up to a
// tick's gravity from the body before they next meet, so it is given that in advance.
inline float share_of_shove(const Push &push, float give) {
    return std::min(push.impulse, (push.impulse + push.mass * push.fall) / (1 + push.mass * give));
}

// A body that holds bears the whole weight. One that gives way is not driven faster than a fall.
inline float share_of_weight(const Push &push, float give, float sinking) {
    if (push.impulse * give <= push.fall) return push.impulse;
    return std::clamp(push.impulse - sinking / give, push.fall / give, push.impulse);
}

// Returns the impulse that the body took; all of it, if there is no such dynamic body.
inline float push_body(JPH::PhysicsSystem &physics, JPH::BodyID id, const Push &push) {
    JPH::BodyLockWrite lock(physics.GetBodyLockInterface(), id);
    if (!lock.SucceededAndIsInBroadPhase() || !lock.GetBody().IsDynamic()) return push.impulse;
    JPH::Body &body = lock.GetBody();
    float give = give_of(body, push), sinking = body.GetPointVelocity(push.point).Dot(push.way);
    float taken =
        push.is_weight ? share_of_weight(push, give, sinking) : share_of_shove(push, give);
    body.AddImpulse(taken * push.way, push.point);
    physics.GetBodyInterfaceNoLock().ActivateBody(id);
    return taken;
}

inline void apply_push(JPH::PhysicsSystem &physics, lope_world *world, const lope_event &event,
                       float dt) {
    JPH::BodyID id(lope_jolt_body(event.solid));
    lope_mover mover = event.mover;
    if (id.IsInvalid() || !lope_mover_valid(world, mover)) return;
    Push push = push_of(world, event, dt);
    float left = push.impulse - push_body(physics, id, push);
    if (!push.is_weight && left > 0 && push.scale > 0)
        lope_mover_add_impulse(world, mover, to_lope(left / push.scale * push.way), nullptr);
}

} // namespace lp

#endif
