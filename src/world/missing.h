/* The triangles that reloads have taken from a mesh and have not brought back. */
#ifndef LOPE_WORLD_MISSING_H
#define LOPE_WORLD_MISSING_H

#include "collide/collision_world.h"

typedef struct Missing {
    lope_solid solid;
    size_t most_triangles;    /* that the mesh has ever had */
    CollisionWorld collision; /* holds only the missing triangles, in the solid's own space */
} Missing;

static inline bool missing_has_triangles(const Missing *missing) {
    return missing->collision.store.triangles > 0;
}

/* Takes in a reload from `old` to `next`, and sets `returned` if that brings any back. False
 * without memory, and then nothing has changed. */
bool lp_missing_update(Missing *missing, const Mesh *old, const Mesh *next, bool *returned,
                       const lope_allocator *allocator);

#endif
