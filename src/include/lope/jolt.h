/* Collision from the bodies of a Jolt physics system, and movers' pushes on them. This is the
 * library lope-jolt.
 *
 *     world_def.gather = lope_jolt_gather;
 *     world_def.raycast = lope_jolt_raycast;
 *     world_def.gather_user = jolt = lope_jolt_create(&jolt_def, &error);
 *
 * In each tick, with nothing between them that changes a body's velocity:
 *
 *     physics.Update(dt, ...);
 *     lope_jolt_track(jolt, dt, &error);
 *     lope_world_step(world, dt, &error);
 *     lope_jolt_push(jolt, world, &error);
 *
 * Movers cache static bodies: after one is added, removed or changed, or a filter changes its mind
 * about one, call lope_world_solids_changed or lope_world_solids_changed_in.
 *
 * Threads: any number may gather at once, so the filters must allow that. The other calls need the
 * adapter to themselves. None may overlap the system's Update, or be made under a body's lock. All
 * take Jolt's locks, so other threads may add and wake bodies meanwhile. */
#ifndef LOPE_JOLT_H
#define LOPE_JOLT_H

#include <lope/shape.h>

#ifdef __cplusplus
namespace JPH {
class Body;
class BodyFilter;
class BroadPhaseLayerFilter;
class ObjectLayerFilter;
class PhysicsMaterial;
class PhysicsSystem;
} // namespace JPH
typedef JPH::Body lope_jolt_rigid_body;
typedef JPH::PhysicsMaterial lope_jolt_material;
#else
typedef void lope_jolt_rigid_body, lope_jolt_material;
#endif

/* The system and the filters are not copied, so they must last as long as the adapter. A NULL
 * filter lets every body through. Sensors and soft bodies are always left out. */
typedef struct lope_jolt_def {
    size_t size;
#ifdef __cplusplus
    JPH::PhysicsSystem *physics;
    const JPH::BroadPhaseLayerFilter *broad_phase_filter;
    const JPH::ObjectLayerFilter *layer_filter;
    const JPH::BodyFilter *body_filter;
#else
    void *physics;
    const void *broad_phase_filter, *layer_filter, *body_filter;
#endif
    /* Both are called under the body's lock. The first gives its collision layers; without it they
     * are LOPE_DEFAULT_LAYERS. The second names a material of its shape, or gives NULL, and the
     * text must last as long as the body; without it a material has its GetDebugName, and Jolt's
     * default has none. */
    uint32_t (*layers)(void *user, const lope_jolt_rigid_body *body);
    const char *(*material)(void *user, const lope_jolt_rigid_body *body,
                            const lope_jolt_material *material);
    void *user;
} lope_jolt_def;

LOPE_API void lope_jolt_def_init(lope_jolt_def *def, size_t size);

static inline lope_jolt_def lope_jolt_defaults(void) {
    lope_jolt_def def;
    lope_jolt_def_init(&def, sizeof def);
    return def;
}

typedef struct lope_jolt lope_jolt;

/* The system's Init must have been called. Memory comes from Jolt's allocator. The caller owns the
 * result. */
LOPE_API lope_jolt *lope_jolt_create(const lope_jolt_def *def, lope_error *error);

/* Accepts NULL. */
LOPE_API void lope_jolt_destroy(lope_jolt *jolt);

/* A lope_gather_fn, whose `user` is a lope_jolt; with NULL there is nothing. Static bodies are
 * fixed. Others carry and push movers by their velocities, and dynamic ones by their masses too. So
 * move a kinematic one with MoveKinematic: SetPosition is a teleport. */
LOPE_API void lope_jolt_gather(void *user, lope_gather *gather);

/* A lope_raycast_fn with the same `user`. A long ray is much quicker through it. */
LOPE_API bool lope_jolt_raycast(void *user, const lope_ray *ray, lope_hit *hit);

/* Notes where the bodies have swept in an Update of `dt` seconds, so that a fast one cannot jump
 * over a mover. */
LOPE_API bool lope_jolt_track(lope_jolt *jolt, double dt, lope_error *error);

/* Gives the bodies their half of the last step's contacts, and wakes them: call it once for each
 * step. A body that went into a mover is also put back outside it, as far as other bodies allow.
 * The `push` events stay in the list, but count as read. Replayed ones are passed over. */
LOPE_API bool lope_jolt_push(lope_jolt *jolt, lope_world *world, lope_error *error);

/* Convert between a solid, as in a hit, an event or a mover's ground, and BodyID's
 * GetIndexAndSequenceNumber. The null solid and the world's own solids give the invalid BodyID,
 * which gives the null solid. */
LOPE_API uint32_t lope_jolt_body(lope_solid solid);
LOPE_API lope_solid lope_jolt_solid(uint32_t body);

#endif
