// The public calls of lope-jolt. The rest of the adapter is in headers, so that Jolt's headers are
// compiled only once.
#include <lope/jolt.h>

extern "C" {
#include "base/def.h"
#include "base/error.h"
}

#include "adapters/jolt/bodies.h"
#include "adapters/jolt/push.h"
#include "adapters/jolt/rays.h"

#include <lope/world.h>

#include <Jolt/RegisterTypes.h>

struct lope_jolt {
    JPH_OVERRIDE_NEW_DELETE

    explicit lope_jolt(lope_jolt_def def) {
        if (!def.broad_phase_filter) def.broad_phase_filter = &any_broad_phase;
        if (!def.layer_filter) def.layer_filter = &any_layer;
        if (!def.body_filter) def.body_filter = &any_body;
        bodies.def = def;
    }

    JPH::BroadPhaseLayerFilter any_broad_phase;
    JPH::ObjectLayerFilter any_layer;
    JPH::BodyFilter any_body;
    lp::Bodies bodies;
};

namespace {

constexpr double LONGEST_UPDATE = 10; // s

bool check_def(const lope_jolt_def &def, lope_error *error) {
    if (!lp_check_given(def.physics, "the physics system", error)) return false;
    if (!JPH::VerifyJoltVersionID())
        return lp_fail(error, LOPE_ERROR_STATE,
                       "lope-jolt was compiled for another version of Jolt, or with other JPH_ "
                       "flags; build it against the game's own Jolt");
    return def.physics->GetMaxBodies() > 0 ||
           lp_refuse(error, "the physics system has not been initialized");
}

} // namespace

void lope_jolt_def_init(lope_jolt_def *def, size_t size) {
    lope_jolt_def defaults = {};
    defaults.size = sizeof defaults;
    lp_def_give(def, size, &defaults);
}

lope_jolt *lope_jolt_create(const lope_jolt_def *given, lope_error *error) {
    lope_jolt_def def = lope_jolt_defaults();
    if (!lp_def_take(&def, given, "lope_jolt_def", error) || !check_def(def, error)) return nullptr;
    return new lope_jolt(def);
}

void lope_jolt_destroy(lope_jolt *jolt) {
    delete jolt;
}

void lope_jolt_gather(void *user, lope_gather *gather) {
    if (user && gather) lp::gather_bodies(static_cast<const lope_jolt *>(user)->bodies, gather);
}

bool lope_jolt_raycast(void *user, const lope_ray *ray, lope_hit *hit) {
    return user && ray && hit &&
           lp::cast_ray(static_cast<const lope_jolt *>(user)->bodies.def, *ray, *hit);
}

bool lope_jolt_track(lope_jolt *jolt, double dt, lope_error *error) {
    if (!lp_check_given(jolt, "the adapter", error) ||
        !lp_check_range(dt, 0, LONGEST_UPDATE, "dt", "s", error))
        return false;
    lp::track(jolt->bodies, dt);
    return true;
}

bool lope_jolt_push(lope_jolt *jolt, lope_world *world, lope_error *error) {
    if (!lp_check_given(jolt, "the adapter", error) || !lp_check_given(world, "the world", error))
        return false;
    if (lope_world_stepping(world))
        return lp_fail(error, LOPE_ERROR_STATE, "pushes cannot be applied from inside a step");
    lp::apply_pushes(jolt->bodies, world);
    return true;
}

// A solid's id is the BodyID plus 1, because a BodyID may be 0, which is the null solid. A BodyID
// never has the broad phase's bit.
uint32_t lope_jolt_body(lope_solid solid) {
    bool is_body = solid.id > 0 && solid.id <= JPH::BodyID::cBroadPhaseBit;
    return is_body ? uint32_t(solid.id - 1) : JPH::BodyID::cInvalidBodyID;
}

lope_solid lope_jolt_solid(uint32_t body) {
    return {body < JPH::BodyID::cBroadPhaseBit ? body + UINT64_C(1) : 0};
}
