// A game on Jolt, with no window. A scripted horse walks on its mesh, shoves its crates, tips its
// see-saw, and turns into a ragdoll and back.
//
//   game yard.lua
#include "level.h"
#include "ragdoll.h"

#include <lope/jolt.h>
#include <lope/script.h>

#include <cstdio>
#include <cstring>

namespace {

constexpr float TICK = 1.0f / 60;
constexpr double LONGEST_GAME = 90; // s

Vec3 to_jolt(lope_vec v) {
    return {float(v.x), float(v.y), float(v.z)};
}

template <class Vector> lope_vec to_lope(const Vector &v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

// Movers would be pushed about by flailing limbs.
struct NoRagdolls final : JPH::ObjectLayerFilter {
    bool ShouldCollide(JPH::ObjectLayer layer) const override {
        return layer != RAGDOLL;
    }
};

struct Game {
    ~Game() {
        if (limp) ragdoll->RemoveFromPhysicsSystem();
        lope_script_destroy(script);
        lope_world_destroy(world);
        lope_jolt_destroy(jolt);
    }

    Physics physics;
    JPH::BodyInterface &bodies = physics.system.GetBodyInterface();
    Level level{physics.system};
    JPH::Ref<JPH::Ragdoll> ragdoll = make_ragdoll(physics.system);
    NoRagdolls filter;

    lope_jolt *jolt = nullptr;
    lope_world *world = nullptr;
    lope_script *script = nullptr;
    lope_mover horse = {};
    lope_error error = {};

    bool limp = false, home = false;
    RVec3 fell_at = RVec3::sZero();
    double highest = 0;
};

bool start(Game &game, const char *scene) {
    lope_jolt_def jolt_def = lope_jolt_defaults();
    jolt_def.physics = &game.physics.system;
    jolt_def.layer_filter = &game.filter;
    game.jolt = lope_jolt_create(&jolt_def, &game.error);

    lope_world_def def = lope_world_defaults();
    def.gravity = to_lope(game.physics.system.GetGravity());
    def.gather = lope_jolt_gather;
    def.raycast = lope_jolt_raycast;
    def.gather_user = game.jolt;
    game.world = game.jolt ? lope_world_create(&def, &game.error) : nullptr;
    game.script = game.world ? lope_script_create(game.world, nullptr, &game.error) : nullptr;
    if (!game.script || !lope_script_run_scene(game.script, scene, &game.error)) return false;
    game.horse = lope_world_find(game.world, "horse");
    return true;
}

// ---- To a ragdoll and back ----

// The script has set the mode "external", in which Lope leaves the body to the game.
void go_limp(Game &game, lope_vec velocity) {
    lope_pose pose = lope_mover_drawn(game.world, game.horse);
    lope_quat q = pose.rotation;
    Quat rotation = Quat(float(q.x), float(q.y), float(q.z), float(q.w)).Normalized();
    game.fell_at = RVec3(to_jolt(pose.position));
    stand_at(*game.ragdoll, game.fell_at, rotation);
    game.ragdoll->AddToPhysicsSystem(JPH::EActivation::Activate);
    game.ragdoll->SetLinearAndAngularVelocity(to_jolt(velocity), rotation * Vec3(0, 0, 4));
    game.limp = true;
    std::printf("goes limp at %.1f s\n", lope_world_time(game.world));
}

// The ray passes through the ragdoll, which the filter hides.
lope_point ground_under(const Game &game, lope_point point) {
    lope_hit hit = {};
    lope_world_raycast(game.world, point, {point.x, point.y - 2, point.z}, &hit, nullptr);
    return hit.solid.id ? hit.position : point;
}

void get_up(Game &game, RVec3 trunk, lope_point feet) {
    lope_vec facing = to_lope(game.bodies.GetRotation(game.ragdoll->GetBodyID(0)).RotateAxisY());
    game.ragdoll->RemoveFromPhysicsSystem();
    game.limp = false;
    lope_mover_teleport(game.world, game.horse, feet, &facing, nullptr);
    lope_mover_send(game.world, game.horse, "rested", nullptr, nullptr);
    std::printf("gets up at %.1f s: it tumbled %.1f m, and its trunk lay %.2f m up\n",
                lope_world_time(game.world), (RVec3(to_jolt(feet)) - game.fell_at).Length(),
                trunk.GetY() - feet.y);
}

// Cameras and other movers' scripts go on seeing the horse where its ragdoll is.
void follow_ragdoll(Game &game) {
    BodyID id = game.ragdoll->GetBodyID(0);
    RVec3 trunk = game.bodies.GetPosition(id);
    lope_point feet = ground_under(game, to_lope(trunk));
    lope_vec velocity = to_lope(game.bodies.GetLinearVelocity(id));
    lope_mover_place(game.world, game.horse, feet, &velocity, nullptr);
    if (!game.ragdoll->IsActive()) get_up(game, trunk, feet);
}

// ---- The loop ----

void take_events(Game &game) {
    for (size_t i = 0; const lope_event *event = lope_world_event(game.world, i); i++) {
        if (event->kind != LOPE_EVENT_MESSAGE) continue;
        if (std::strcmp(event->name, "limp") == 0) go_limp(game, event->data.vec);
        if (std::strcmp(event->name, "home") == 0) game.home = true;
    }
}

bool tick(Game &game) {
    game.physics.update(TICK);
    if (game.limp) follow_ragdoll(game);
    bool ok = lope_jolt_track(game.jolt, TICK, &game.error) &&
              lope_world_step(game.world, TICK, &game.error) &&
              lope_jolt_push(game.jolt, game.world, &game.error);
    take_events(game);
    game.highest = std::max(game.highest, lope_mover_position(game.world, game.horse).y);
    return ok;
}

float tilt_of(const Game &game) {
    return JPH::RadiansToDegrees(
        game.bodies.GetRotation(game.level.see_saw).GetRotationAngle(Vec3::sAxisX()));
}

bool play(Game &game) {
    RVec3 crate = game.bodies.GetPosition(game.level.crate);
    float tilt = tilt_of(game);
    while (!game.home && lope_world_time(game.world) < LONGEST_GAME) {
        if (!tick(game)) return false;
    }
    std::printf("%s at %.1f s: it walked to within %.2f m\n", game.home ? "is home" : "gives up",
                lope_world_time(game.world),
                to_jolt(lope_mover_position(game.world, game.horse)).Length());
    std::printf("it climbed to %.2f m\n", game.highest);
    std::printf("a crate moved %.1f m\n",
                (game.bodies.GetPosition(game.level.crate) - crate).Length());
    std::printf("the see-saw tipped by %.1f degrees\n", tilt_of(game) - tilt);
    return true;
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s SCENE\n", argv[0]);
        return 2;
    }
    Game game;
    if (start(game, argv[1]) && play(game)) return 0;
    std::fprintf(stderr, "%s\n", game.error.message);
    return 1;
}
