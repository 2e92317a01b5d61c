// The yard, as Jolt's bodies: a mesh with a hill, a stack of crates and a see-saw.
#ifndef LEVEL_H
#define LEVEL_H

#include "physics.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>

#include <algorithm>
#include <cmath>

inline Vec3 ground_at(int x, int z) {
    float from_top = std::min(std::hypot(float(x), float(z + 8)) / 6, 1.0f);
    return {float(x), 0.75f * (1 + std::cos(JPH::JPH_PI * from_top)), float(z)};
}

inline void add_ground(JPH::BodyInterface &bodies) {
    JPH::TriangleList triangles;
    for (int x = -10; x < 25; x++) {
        for (int z = -35; z < 25; z++) {
            triangles.emplace_back(ground_at(x, z), ground_at(x, z + 1), ground_at(x + 1, z + 1));
            triangles.emplace_back(ground_at(x, z), ground_at(x + 1, z + 1), ground_at(x + 1, z));
        }
    }
    JPH::BodyCreationSettings ground(JPH::MeshShapeSettings(triangles).Create().Get(),
                                     RVec3::sZero(), Quat::sIdentity(), JPH::EMotionType::Static,
                                     SCENERY);
    ground.mFriction = 0.6f;
    bodies.CreateAndAddBody(ground, JPH::EActivation::DontActivate);
}

// It starts asleep: a push wakes it.
inline JPH::Body &add_prop(JPH::BodyInterface &bodies, Vec3 size, RVec3 position, Quat rotation,
                           float mass) {
    JPH::BodyCreationSettings prop(new JPH::BoxShape(size / 2, 0.01f), position, rotation,
                                   JPH::EMotionType::Dynamic, PROP);
    prop.mFriction = 0.6f;
    prop.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    prop.mMassPropertiesOverride.mMass = mass;
    JPH::Body &body = *bodies.CreateBody(prop);
    bodies.AddBody(body.GetID(), JPH::EActivation::DontActivate);
    return body;
}

inline BodyID add_crate(JPH::BodyInterface &bodies, RVec3 position) {
    return add_prop(bodies, Vec3::sReplicate(0.9f), position, Quat::sIdentity(), 40).GetID();
}

// A plank of 8 m on a hinge, with its far end down.
inline BodyID add_see_saw(JPH::PhysicsSystem &system) {
    JPH::Body &plank = add_prop(system.GetBodyInterface(), Vec3(2, 0.1f, 8), RVec3(12, 0.55f, -10),
                                Quat::sRotation(Vec3::sAxisX(), -std::asin(0.5f / 4)), 120);
    JPH::HingeConstraintSettings hinge;
    hinge.mPoint1 = hinge.mPoint2 = plank.GetPosition();
    hinge.mHingeAxis1 = hinge.mHingeAxis2 = Vec3::sAxisX();
    hinge.mNormalAxis1 = hinge.mNormalAxis2 = Vec3::sAxisY();
    system.AddConstraint(hinge.Create(JPH::Body::sFixedToWorld, plank));
    return plank.GetID();
}

struct Level {
    explicit Level(JPH::PhysicsSystem &system) : see_saw(add_see_saw(system)) {
        JPH::BodyInterface &bodies = system.GetBodyInterface();
        add_ground(bodies);
        crate = add_crate(bodies, RVec3(-0.5f, 0.45f, -18));
        add_crate(bodies, RVec3(0.5f, 0.45f, -18));
        add_crate(bodies, RVec3(0, 1.35f, -18));
        system.OptimizeBroadPhase();
    }

    BodyID see_saw, crate;
};

#endif
