/* Matches the objects of an edited scene with those of the saved scene, by name, kind and place. An
 * object in doubt is left unmatched. */
#ifndef LOPE_SNAPSHOT_MATCHING_H
#define LOPE_SNAPSHOT_MATCHING_H

#include "durable/saved.h"

typedef struct SceneObject SceneObject;
struct SceneObject {
    Identity identity;
    double size;        /* metres across; known only in the present scene */
    SceneObject *match; /* in the other scene, or NULL */
    /* The members below are the matcher's scratch. */
    uint64_t name, archetype; /* digests */
    bool has_double; /* the other scene has an unmatched object that differs only in place */
    SceneObject *nearest;
    double distance, next_distance;
};

typedef struct SceneObjects {
    SceneObject *items;
    size_t count;
} SceneObjects;

/* Sets each object's `match`, in n log n time. Returns false without memory. */
bool lp_match(lope_object_kind kind, SceneObjects saved, SceneObjects present,
              const lope_allocator *allocator);

#endif
