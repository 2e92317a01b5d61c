// The part of a Jolt game that has nothing to do with Lope.
#ifndef PHYSICS_H
#define PHYSICS_H

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

using JPH::BodyID;
using JPH::Quat;
using JPH::RVec3;
using JPH::Vec3;

enum Layer : JPH::ObjectLayer { SCENERY, PROP, RAGDOLL };

// Jolt's globals, which must outlive all else of Jolt's.
struct Library {
    Library() {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }

    ~Library() {
        JPH::UnregisterTypes();
        delete JPH::Factory::sInstance;
    }
};

struct Trees final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override {
        return 2;
    }

    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer != SCENERY);
    }

#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(JPH::BroadPhaseLayer) const override {
        return "tree";
    }
#endif
};

struct Physics {
    Physics() {
        system.Init(256, 0, 1024, 1024, trees, any_tree, any_pair);
    }

    void update(float dt) {
        system.Update(dt, 1, &scratch, &jobs);
    }

    Library library;
    Trees trees;
    JPH::ObjectVsBroadPhaseLayerFilter any_tree;
    JPH::ObjectLayerPairFilter any_pair;
    JPH::PhysicsSystem system;
    JPH::TempAllocatorImpl scratch{1 << 22};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
};

#endif
