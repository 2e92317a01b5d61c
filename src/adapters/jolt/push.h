// Applies `push` events to Jolt's bodies. The core computed them from the masses that the adapter
// reported.
#ifndef LOPE_ADAPTERS_JOLT_PUSH_H
#define LOPE_ADAPTERS_JOLT_PUSH_H

#include "adapters/jolt/bodies.h"
#include "adapters/jolt/shift.h"

#include <lope/event.h>
#include <lope/mover.h>

namespace lp {

inline void push_body(JPH::PhysicsSystem &physics, JPH::BodyID id, const lope_event &event) {
    Vec3 shift = free_shift(physics, id, to_floats(event.shift));
    JPH::BodyLockWrite lock(physics.GetBodyLockInterface(), id);
    if (!lock.SucceededAndIsInBroadPhase() || !lock.GetBody().IsDynamic()) return;
    JPH::Body &body = lock.GetBody();
    JPH::BodyInterface &bodies = physics.GetBodyInterfaceNoLock();
    // The lever arm is computed in double, because float rounding at 4 km would spin a pebble. The
    // event's position is the contact point after the whole shift.
    DVec3 center = to_doubles(to_lope(body.GetCenterOfMassPosition())) + to_doubles(event.shift);
    Vec3 lever = to_floats(to_lope(to_doubles(event.position) - center));
    if (shift != Vec3::sZero())
        bodies.SetPosition(id, body.GetPosition() + shift, JPH::EActivation::DontActivate);
    Vec3 impulse = to_floats(event.impulse);
    body.AddImpulse(impulse);
    body.AddAngularImpulse(lever.Cross(impulse));
    bodies.ActivateBody(id);
}

// Whether the same mover has an earlier event for the same body. One mover's events are contiguous.
inline bool is_repeat(lope_world *world, size_t index, const lope_event &event) {
    while (index-- > 0) {
        const lope_event *earlier = lope_world_event(world, index);
        if (earlier->mover.id != event.mover.id) break;
        if (earlier->kind == LOPE_EVENT_PUSH && earlier->solid.id == event.solid.id) return true;
    }
    return false;
}

inline void apply_pushes(Bodies &bodies, lope_world *world) {
    bodies.pushed.clear();
    for (size_t i = 0; const lope_event *event = lope_world_event(world, i); i++) {
        if (event->kind != LOPE_EVENT_PUSH || event->replayed) continue;
        JPH::BodyID id(lope_jolt_body(event->solid));
        if (id.IsInvalid() || !lope_mover_valid(world, event->mover)) continue;
        push_body(*bodies.def.physics, id, *event);
        if (!is_repeat(world, i, *event)) bodies.pushed.push_back(id);
    }
    std::sort(bodies.pushed.begin(), bodies.pushed.end());
}

} // namespace lp

#endif
