// Applies `push` events. Lope has worked them out from the masses that it was given.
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
    // The lever is found in doubles: rounded at 4 km, a point would spin a pebble. The event's
    // point is where the whole shift would take it.
    DVec3 center = to_doubles(to_lope(body.GetCenterOfMassPosition())) + to_doubles(event.shift);
    Vec3 lever = to_floats(to_lope(to_doubles(event.position) - center));
    if (shift != Vec3::sZero())
        bodies.SetPosition(id, body.GetPosition() + shift, JPH::EActivation::DontActivate);
    Vec3 impulse = to_floats(event.impulse);
    body.AddImpulse(impulse);
    body.AddAngularImpulse(lever.Cross(impulse));
    bodies.ActivateBody(id);
}

// Whether an earlier event of the same mover's, which all lie together, was for the same body.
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
