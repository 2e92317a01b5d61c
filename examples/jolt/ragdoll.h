// A horse of six capsules, standing at the origin and facing -z.
#ifndef RAGDOLL_H
#define RAGDOLL_H

#include "physics.h"

#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/Ragdoll/Ragdoll.h>

struct Bone {
    const char *name;
    JPH::Float3 from, to; // `from` is its joint with the trunk
    float radius, mass;
};

constexpr Bone BONES[] = {
    {"trunk", {0, 1.1f, 0.55f}, {0, 1.1f, -0.55f}, 0.35f, 260},
    {"neck", {0, 1.25f, -0.7f}, {0, 1.6f, -1.2f}, 0.16f, 40},
    {"left fore", {-0.2f, 0.85f, -0.55f}, {-0.2f, 0.1f, -0.55f}, 0.09f, 25},
    {"right fore", {0.2f, 0.85f, -0.55f}, {0.2f, 0.1f, -0.55f}, 0.09f, 25},
    {"left hind", {-0.2f, 0.85f, 0.55f}, {-0.2f, 0.1f, 0.55f}, 0.09f, 25},
    {"right hind", {0.2f, 0.85f, 0.55f}, {0.2f, 0.1f, 0.55f}, 0.09f, 25},
};

inline JPH::Ref<JPH::TwoBodyConstraintSettings> joint_of(const Bone &bone) {
    Vec3 along = (Vec3(bone.to) - Vec3(bone.from)).Normalized();
    auto *joint = new JPH::SwingTwistConstraintSettings;
    joint->mPosition1 = joint->mPosition2 = RVec3(Vec3(bone.from));
    joint->mTwistAxis1 = joint->mTwistAxis2 = along;
    joint->mPlaneAxis1 = joint->mPlaneAxis2 = Vec3::sAxisX();
    joint->mNormalHalfConeAngle = joint->mPlaneHalfConeAngle = JPH::DegreesToRadians(70);
    joint->mMaxFrictionTorque = 20; // N m
    return joint;
}

inline JPH::RagdollSettings::Part part_of(const Bone &bone) {
    Vec3 along = Vec3(bone.to) - Vec3(bone.from);
    JPH::RagdollSettings::Part part;
    part.SetShape(new JPH::CapsuleShape(along.Length() / 2, bone.radius));
    part.mPosition = RVec3(Vec3(bone.from) + along / 2);
    part.mRotation = Quat::sFromTo(Vec3::sAxisY(), along);
    part.mObjectLayer = RAGDOLL;
    part.mFriction = 0.8f;
    part.mAngularDamping = 1;
    part.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    part.mMassPropertiesOverride.mMass = bone.mass;
    if (&bone != BONES) part.mToParent = joint_of(bone);
    return part;
}

inline JPH::Ref<JPH::Ragdoll> make_ragdoll(JPH::PhysicsSystem &system) {
    JPH::Ref<JPH::RagdollSettings> settings = new JPH::RagdollSettings;
    settings->mSkeleton = new JPH::Skeleton;
    for (const Bone &bone : BONES) {
        settings->mSkeleton->AddJoint(bone.name, &bone == BONES ? -1 : 0);
        settings->mParts.push_back(part_of(bone));
    }
    settings->DisableParentChildCollisions();
    return settings->CreateRagdoll(0, 0, &system);
}

// A game would take the pose from its animation.
inline void stand_at(JPH::Ragdoll &ragdoll, RVec3 feet, Quat rotation) {
    JPH::Array<JPH::Mat44> pose;
    for (const auto &part : ragdoll.GetRagdollSettings()->mParts)
        pose.push_back(JPH::Mat44::sRotationTranslation(rotation * part.mRotation,
                                                        rotation * Vec3(part.mPosition)));
    ragdoll.SetPose(feet, pose.data());
    ragdoll.ResetWarmStart();
}

#endif
