/* Which object of an edited scene is which of the scene that was saved. It goes by names, by what
 * objects are and by where they were put, and leaves out those that are in doubt. */
#ifndef LOPE_SNAPSHOT_MATCHING_H
#define LOPE_SNAPSHOT_MATCHING_H

#include "durable/saved.h"

typedef struct SceneObject SceneObject;
struct SceneObject {
    Identity identity;
    double size;        /* metres across; known only in the present scene */
    SceneObject *match; /* in the other scene, or NULL */
    /* The rest is the matcher's. */
    uint64_t name, archetype; /* digests */
    bool has_double; /* the other scene has one just like it that is unmatched, somewhere */
    SceneObject *nearest;
    double distance, next_distance;
};

typedef struct SceneObjects {
    SceneObject *items;
    size_t count;
} SceneObjects;

/* Sets each `match`. It takes n log n time. False without memory. */
bool lp_match(lope_object_kind kind, SceneObjects saved, SceneObjects present,
              const lope_allocator *allocator);

#endif
