// Jolt's CharacterVirtual, with stairs and floor-sticking.
#include "row.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

using JPH::CharacterVirtual;
using JPH::Quat;
using JPH::Vec3;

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

struct OneLayer final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override {
        return 1;
    }

    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer) const override {
        return JPH::BroadPhaseLayer(0);
    }
};

// Jolt's own recorder goes through a stringstream, which would only slow it.
struct Recorder final : JPH::StateRecorder {
    std::vector<char> bytes = std::vector<char>(1 << 20);
    size_t at = 0;

    void WriteBytes(const void *data, size_t size) override {
        std::memcpy(&bytes[at], data, size);
        at += size;
    }

    void ReadBytes(void *data, size_t size) override {
        std::memcpy(data, &bytes[at], size);
        at += size;
    }

    bool IsEOF() const override {
        return false;
    }

    bool IsFailed() const override {
        return false;
    }
};

struct Scene {
    Library library;
    OneLayer layers;
    JPH::ObjectVsBroadPhaseLayerFilter any_layer;
    JPH::ObjectLayerPairFilter any_pair;
    JPH::PhysicsSystem physics;
    JPH::TempAllocatorImpl scratch{1 << 20};
    std::vector<JPH::Ref<CharacterVirtual>> characters;
    Recorder recorder;
};

Vec3 to_vec(Point p) {
    return {p.x, p.y, p.z};
}

void add_static(Scene &scene, const JPH::ShapeSettings &settings, Vec3 position) {
    JPH::Shape::ShapeResult shape = settings.Create();
    if (shape.HasError()) {
        std::fprintf(stderr, "bench: Jolt refused the scenery: %s\n", shape.GetError().c_str());
        std::exit(EXIT_FAILURE);
    }
    JPH::BodyCreationSettings body(shape.Get(), position, Quat::sIdentity(),
                                   JPH::EMotionType::Static, 0);
    scene.physics.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::DontActivate);
}

JPH::MeshShapeSettings mesh_of(const Workload &workload) {
    JPH::VertexList vertices;
    for (size_t i = 0; i < workload.vertex_count; i++) {
        Point p = workload.vertices[i];
        vertices.emplace_back(p.x, p.y, p.z);
    }
    JPH::IndexedTriangleList triangles;
    for (size_t i = 0; i < workload.triangle_count; i++) {
        const uint32_t *corners = &workload.indices[3 * i];
        triangles.emplace_back(corners[0], corners[1], corners[2], 0);
    }
    return {vertices, triangles};
}

void add_scenery(Scene &scene, const Workload &workload) {
    add_static(scene, mesh_of(workload), Vec3::sZero());
    for (size_t i = 0; i < workload.box_count; i++) {
        Box box = workload.boxes[i];
        JPH::BoxShapeSettings shape(to_vec(box.half_size), JPH::cDefaultConvexRadius);
        add_static(scene, shape, to_vec(box.center));
    }
    scene.physics.OptimizeBroadPhase();
}

void add_characters(Scene &scene, const Workload &workload) {
    JPH::Ref<JPH::Shape> capsule = new JPH::CapsuleShape(HEIGHT / 2 - RADIUS, RADIUS);
    for (int i = 0; i < workload.bodies; i++) {
        Point feet = start_of(&workload, i);
        JPH::CharacterVirtualSettings settings; // holds the character's id, so it is not shared
        settings.mShape = capsule;
        settings.mShapeOffset = Vec3(0, HEIGHT / 2, 0);
        settings.mMaxSlopeAngle = JPH::DegreesToRadians(MAX_SLOPE);
        settings.mSupportingVolume = JPH::Plane(Vec3::sAxisY(), -RADIUS);
        scene.characters.emplace_back(
            new CharacterVirtual(&settings, to_vec(feet), Quat::sIdentity(), &scene.physics));
    }
}

void *create(const Workload *workload) {
    auto *scene = new Scene;
    auto solids = static_cast<JPH::uint>(workload->box_count + 1);
    scene->physics.Init(solids, 0, 16, 16, scene->layers, scene->any_layer, scene->any_pair);
    add_scenery(*scene, *workload);
    add_characters(*scene, *workload);
    return scene;
}

bool grounded(const CharacterVirtual &character) {
    return character.GetGroundState() == CharacterVirtual::EGroundState::OnGround;
}

void step(void *opaque, const Point *wanted) {
    Scene &scene = *static_cast<Scene *>(opaque);
    CharacterVirtual::ExtendedUpdateSettings extras; // sticks to a floor up to 0.5 m down
    extras.mWalkStairsStepUp = Vec3(0, STEP_HEIGHT, 0);
    for (size_t i = 0; i < scene.characters.size(); i++) {
        CharacterVirtual &character = *scene.characters[i];
        float rise = grounded(character) ? 0 : character.GetLinearVelocity().GetY();
        character.SetLinearVelocity(Vec3(wanted[i].x, rise - GRAVITY * TICK, wanted[i].z));
        character.ExtendedUpdate(TICK, Vec3(0, -GRAVITY, 0), extras, {}, {}, {}, {}, scene.scratch);
    }
}

Body body(const void *opaque, int index) {
    const CharacterVirtual &character = *static_cast<const Scene *>(opaque)->characters[index];
    Vec3 feet = character.GetPosition();
    return {{feet.GetX(), feet.GetY(), feet.GetZ()}, grounded(character)};
}

void destroy(void *opaque) {
    delete static_cast<Scene *>(opaque);
}

size_t save(void *opaque) {
    Scene &scene = *static_cast<Scene *>(opaque);
    scene.recorder.at = 0;
    for (const auto &character : scene.characters) character->SaveState(scene.recorder);
    return scene.recorder.at;
}

void restore(void *opaque) {
    Scene &scene = *static_cast<Scene *>(opaque);
    scene.recorder.at = 0;
    for (const auto &character : scene.characters) character->RestoreState(scene.recorder);
}

} // namespace

const Row jolt_row = {"jolt", "Jolt CharacterVirtual", true, create, step, body, destroy, save,
                      restore};
