#include "rig.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/MutableCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/Collision/Shape/TriangleShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>

using namespace JPH;

namespace {

constexpr uint MOST_BODIES = 256;

struct Library {
    Library() {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }

    ~Library() {
        UnregisterTypes();
        delete Factory::sInstance;
    }
};

struct Layers final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override {
        return 2;
    }

    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(layer == NOT_BY_BROAD_PHASE);
    }

#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(BroadPhaseLayer) const override {
        return "tree";
    }
#endif
};

struct ByBroadPhase final : BroadPhaseLayerFilter {
    bool ShouldCollide(BroadPhaseLayer layer) const override {
        return layer == BroadPhaseLayer(0);
    }
};

struct ByLayer final : ObjectLayerFilter {
    bool ShouldCollide(ObjectLayer layer) const override {
        return layer != NOT_BY_LAYER;
    }
};

struct ByBody final : BodyFilter {
    bool ShouldCollide(const BodyID &id) const override {
        return id != refused;
    }

    bool ShouldCollideLocked(const Body &body) const override {
        return body.GetObjectLayer() != NOT_BY_BODY;
    }

    BodyID refused;
};

void need(bool ok, const char *what) {
    if (ok) return;
    std::fprintf(stderr, "rig: %s\n", what);
    std::abort();
}

Vec3 to_vec(lope_vec v) {
    return {float(v.x), float(v.y), float(v.z)};
}

RVec3 to_place(lope_point p) {
    return {Real(p.x), Real(p.y), Real(p.z)};
}

Quat to_quat(lope_quat q) {
    Quat given(float(q.x), float(q.y), float(q.z), float(q.w));
    return given.LengthSq() > 0 ? given.Normalized() : Quat::sIdentity();
}

template <class Vector> lope_vec to_lope(const Vector &v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

BodyID id_of(lope_solid solid) {
    return BodyID(lope_jolt_body(solid));
}

Ref<Shape> make(const ShapeSettings &settings) {
    Shape::ShapeResult result = settings.Create();
    need(result.IsValid(), result.HasError() ? result.GetError().c_str() : "no shape");
    return result.Get();
}

Ref<Shape> shape_of(const Form &form);

Ref<Shape> compound_of(CompoundShapeSettings &&settings, const Form &form) {
    for (const Form *part = form.inner; part < form.inner + form.count; part++)
        settings.AddShape(to_vec(part->at), to_quat(part->rotation), shape_of(*part));
    return make(settings);
}

const PhysicsMaterial *material_of(const char *name) {
    return name ? new PhysicsMaterialSimple(name, Color::sGrey) : nullptr;
}

Ref<Shape> shape_of_points(const Form &form) {
    Array<Vec3> points;
    for (size_t i = 0; i < form.count; i++) points.push_back(to_vec(form.points[i]));
    if (form.kind == HULL) return make(ConvexHullShapeSettings(points));
    if (form.kind == TRIANGLE) return make(TriangleShapeSettings(points[0], points[1], points[2]));
    TriangleList triangles;
    for (size_t i = 0; i < form.count; i += 3)
        triangles.emplace_back(points[i], points[i + 1], points[i + 2], i == 0 && form.material);
    if (!form.material) return make(MeshShapeSettings(triangles));
    return make(
        MeshShapeSettings(triangles, {PhysicsMaterial::sDefault, material_of(form.material)}));
}

Ref<Shape> shape_of(const Form &form) {
    Vec3 size = to_vec(form.size);
    float half = size.GetY() / 2, radius = float(form.radius), top = float(form.top_radius);
    switch (form.kind) {
    case BOX: return new BoxShape(size / 2, cDefaultConvexRadius, material_of(form.material));
    case SPHERE: return new SphereShape(radius);
    case CAPSULE: return new CapsuleShape(half, radius);
    case TAPERED_CAPSULE: return make(TaperedCapsuleShapeSettings(half, top, radius));
    case CYLINDER: return new CylinderShape(half, radius);
    case TAPERED_CYLINDER: return make(TaperedCylinderShapeSettings(half, top, radius));
    case PLANE: return new PlaneShape(Plane(size.Normalized(), -radius));
    case HEIGHT_FIELD: {
        HeightFieldShapeSettings field(form.heights, Vec3::sZero(), size, uint(form.count));
        if (form.block_size) field.mBlockSize = form.block_size;
        return make(field);
    }
    case COMPOUND: return compound_of(StaticCompoundShapeSettings(), form);
    case MUTABLE_COMPOUND: return compound_of(MutableCompoundShapeSettings(), form);
    case MOVED:
        return new RotatedTranslatedShape(to_vec(form.inner->at), to_quat(form.inner->rotation),
                                          shape_of(*form.inner));
    case SCALED: return new ScaledShape(shape_of(*form.inner), size);
    case OFF_CENTER: {
        Ref<Shape> inner = shape_of(*form.inner);
        return new OffsetCenterOfMassShape(inner, size - inner->GetCenterOfMass());
    }
    case EMPTY: return new EmptyShape;
    default: return shape_of_points(form);
    }
}

BodyCreationSettings settings_of(const Item &item) {
    BodyCreationSettings body(shape_of(item.form), to_place(item.form.at),
                              to_quat(item.form.rotation), EMotionType(item.motion), item.layer);
    body.mUserData = item.layers ? item.layers : LOPE_DEFAULT_LAYERS;
    body.mIsSensor = item.sensor;
    body.mFriction = float(item.friction);
    body.mLinearDamping = body.mAngularDamping = 0;
    body.mGravityFactor = item.weightless ? 0 : 1;
    body.mLinearVelocity = to_vec(item.velocity);
    body.mAngularVelocity = to_vec(item.spin);
    body.mAllowDynamicOrKinematic = true;
    body.mOverrideMassProperties = item.mass > 0 ? EOverrideMassProperties::CalculateInertia
                                                 : EOverrideMassProperties::MassAndInertiaProvided;
    body.mMassPropertiesOverride.mMass = item.mass > 0 ? float(item.mass) : 1;
    body.mMassPropertiesOverride.mInertia = Mat44::sIdentity();
    return body;
}

} // namespace

struct Physics {
    Layers layers;
    ObjectVsBroadPhaseLayerFilter any_layer;
    ObjectLayerPairFilter any_pair;
    ByBroadPhase by_broad_phase;
    ByLayer by_layer;
    ByBody by_body;
    PhysicsSystem system, raw;
    TempAllocatorImpl scratch{1 << 21};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    BodyInterface &bodies = system.GetBodyInterface();

    BodyID add_rigid(const Item &item) {
        Body *body = bodies.CreateBody(settings_of(item));
        need(body != nullptr, "too many bodies");
        bodies.AddBody(body->GetID(),
                       item.asleep ? EActivation::DontActivate : EActivation::Activate);
        if (!to_vec(item.hinge).IsNearZero()) add_hinge(*body, to_vec(item.hinge));
        return body->GetID();
    }

    void add_hinge(Body &body, Vec3Arg axis) {
        HingeConstraintSettings hinge;
        hinge.mPoint1 = hinge.mPoint2 = body.GetCenterOfMassPosition();
        hinge.mHingeAxis1 = hinge.mHingeAxis2 = axis;
        hinge.mNormalAxis1 = hinge.mNormalAxis2 = axis.GetNormalizedPerpendicular();
        system.AddConstraint(hinge.Create(Body::sFixedToWorld, body));
    }

    BodyID add_soft(const Item &item) {
        return bodies.CreateAndAddSoftBody({SoftBodySharedSettings::sCreateCube(3, 0.5f),
                                            to_place(item.form.at), Quat::sIdentity(), SEEN},
                                           EActivation::Activate);
    }
};

Rig rig_open(lope_vec gravity, size_t threads) {
    static Library library;
    auto *physics = new Physics;
    physics->system.Init(MOST_BODIES, 0, 1024, 1024, physics->layers, physics->any_layer,
                         physics->any_pair);
    physics->system.SetGravity(to_vec(gravity));

    Rig rig = {physics, lope_jolt_defaults(), nullptr, nullptr, 1};
    rig.def.physics = &physics->system;
    rig.def.broad_phase_filter = &physics->by_broad_phase;
    rig.def.layer_filter = &physics->by_layer;
    rig.def.body_filter = &physics->by_body;
    rig.def.layers = [](void *, const Body *body) { return uint32_t(body->GetUserData()); };
    lope_error error = {};
    rig.jolt = lope_jolt_create(&rig.def, &error);
    need(rig.jolt != nullptr, error.message);

    lope_world_def def = lope_world_defaults();
    def.gravity = gravity;
    def.threads = threads;
    def.gather = lope_jolt_gather;
    def.gather_user = rig.jolt;
    rig.world = lope_world_create(&def, nullptr);
    return rig;
}

void rig_close(Rig *rig) {
    lope_world_destroy(rig->world);
    lope_jolt_destroy(rig->jolt);
    delete rig->physics;
    *rig = {};
}

lope_jolt_def rig_raw_def(const Rig *rig) {
    lope_jolt_def def = lope_jolt_defaults();
    def.physics = &rig->physics->raw;
    return def;
}

lope_solid rig_add(const Rig *rig, const Item *item) {
    Physics &physics = *rig->physics;
    BodyID id = item->motion == SOFT ? physics.add_soft(*item) : physics.add_rigid(*item);
    if (item->layer == NOT_BY_ID) physics.by_body.refused = id;
    lope_world_solids_changed(rig->world);
    return lope_jolt_solid(id.GetIndexAndSequenceNumber());
}

void rig_remove(const Rig *rig, lope_solid solid) {
    rig->physics->bodies.RemoveBody(id_of(solid));
    rig->physics->bodies.DestroyBody(id_of(solid));
    lope_world_solids_changed(rig->world);
}

void rig_move(const Rig *rig, lope_solid solid, lope_pose pose, double dt) {
    BodyInterface &bodies = rig->physics->bodies;
    if (bodies.GetMotionType(id_of(solid)) == EMotionType::Static) {
        bodies.SetMotionType(id_of(solid), EMotionType::Kinematic, EActivation::Activate);
        lope_world_solids_changed(rig->world);
    }
    bodies.MoveKinematic(id_of(solid), to_place(pose.position), to_quat(pose.rotation), float(dt));
}

void rig_teleport(const Rig *rig, lope_solid solid, lope_point position) {
    rig->physics->bodies.SetPosition(id_of(solid), to_place(position), EActivation::DontActivate);
}

void rig_set_velocity(const Rig *rig, lope_solid solid, lope_vec velocity) {
    rig->physics->bodies.SetLinearVelocity(id_of(solid), to_vec(velocity));
}

lope_pose rig_pose(const Rig *rig, lope_solid solid) {
    Quat q = rig->physics->bodies.GetRotation(id_of(solid));
    return {to_lope(rig->physics->bodies.GetPosition(id_of(solid))),
            {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}};
}

lope_vec rig_velocity(const Rig *rig, lope_solid solid) {
    return to_lope(rig->physics->bodies.GetLinearVelocity(id_of(solid)));
}

lope_vec rig_spin(const Rig *rig, lope_solid solid) {
    return to_lope(rig->physics->bodies.GetAngularVelocity(id_of(solid)));
}

lope_hit rig_raycast(const Rig *rig, lope_point from, lope_point to) {
    RRayCast ray(to_place(from), Vec3(to_place(to) - to_place(from)));
    RayCastResult found;
    if (!rig->physics->system.GetNarrowPhaseQuery().CastRay(ray, found)) return {};
    RVec3 point = ray.GetPointOnRay(found.mFraction);
    Vec3 normal = rig->physics->bodies.GetTransformedShape(found.mBodyID)
                      .GetWorldSpaceSurfaceNormal(found.mSubShapeID2, point);
    return {to_lope(point), to_lope(normal), found.mFraction * ray.mDirection.Length(),
            lope_jolt_solid(found.mBodyID.GetIndexAndSequenceNumber())};
}

void rig_forget_old_places(const Rig *rig) {
    rig->physics->system.OptimizeBroadPhase();
}

void rig_update(const Rig *rig, double dt) {
    Physics &physics = *rig->physics;
    physics.system.Update(float(dt), rig->collision_steps, &physics.scratch, &physics.jobs);
    need(lope_jolt_track(rig->jolt, dt, nullptr), "cannot track");
}

void rig_tick(const Rig *rig, double dt) {
    rig_update(rig, dt);
    need(lope_world_step(rig->world, dt, nullptr), "cannot step");
    need(lope_jolt_push(rig->jolt, rig->world, nullptr), "cannot push");
}
