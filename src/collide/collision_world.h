/* Everything that a body can collide with: the world's own solids, and the host's `gather`
 * callback. */
#ifndef LOPE_COLLIDE_COLLISION_WORLD_H
#define LOPE_COLLIDE_COLLISION_WORLD_H

#include "collide/store.h"

typedef struct CollisionWorld {
    Store store;
    lope_gather_fn *host;
    lope_raycast_fn *host_raycast; /* may be NULL */
    void *host_user;
    uint64_t version; /* rises whenever a fixed solid changes */
} CollisionWorld;

static inline bool solid_is_hosts(lope_solid solid) {
    return solid.id > 0 && solid.id <= LOPE_MAX_HOST_ID;
}

/* Overlap queries, of all shapes and of the host's alone. Both return how many of the host's shapes
 * were invalid and skipped. If the request wants materials, its `material` is that of each host's
 * shape as it is added. Within Lope, a `collides_with` of 0 gathers nothing. */
size_t lp_collision_gather(const CollisionWorld *collision, lope_gather *gather);
size_t lp_collision_ask_host(const CollisionWorld *collision, lope_gather *gather);

/* The steady view from which navigation is built: the fixed shapes, each movable solid at its
 * settled pose, and the host's slow shapes. They come in no set order, and none has a motion. This
 * ignores the gather's `fixed` and `moving`, and returns the same count as lp_collision_gather. */
size_t lp_collision_gather_settled(const CollisionWorld *collision, lope_gather *gather);

/* The motion in this tick of a solid that overlapped `near`; all zeros if the solid is still. */
lope_motion lp_collision_motion(const CollisionWorld *collision, lope_solid solid,
                                lope_bounds near);

/* Whether anything may have moved in this tick. */
static inline bool collision_is_restless(const CollisionWorld *collision) {
    return collision->host || collision->store.moving > 0;
}

void lp_collision_cast(const CollisionWorld *collision, uint32_t collides_with, Ray *ray);

static inline Ray collision_raycast(const CollisionWorld *collision, uint32_t collides_with,
                                    lope_point from, lope_vec direction, double length) {
    Ray ray = {.from = from, .direction = direction, .length = length};
    lp_collision_cast(collision, collides_with, &ray);
    return ray;
}

#endif
