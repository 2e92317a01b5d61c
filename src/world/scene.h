/* A world's scene is what is added to it before its first tick. A snapshot names that by a digest
 * instead of holding it. */
#ifndef LOPE_WORLD_SCENE_H
#define LOPE_WORLD_SCENE_H

#include "base/bytes.h"
#include "nav/surface.h"

typedef struct Scene {
    uint64_t digest, solids; /* of all of it, and of its solids alone */
    bool sealed;             /* by a tick or a restore */
    /* Those that it had when it was saved unsealed: what was added since can be taken away. */
    LP_ARRAY(uint64_t) earlier;
    uint64_t reshaped;     /* a digest of the changes to its meshes, which no restore undoes */
    SurfaceList baselines; /* of its surfaces */
} Scene;

/* Whether a snapshot may need what has been removed from it. */
static inline bool scene_is_named(const Scene *scene) {
    return scene->sealed || scene->earlier.count > 0;
}

bool lp_scene_was(const Scene *scene, uint64_t digest);

static inline void scene_note(Scene *scene, const char *name, lope_vec place) {
    if (scene->sealed) return;
    scene->digest =
        digest_vec(lp_digest_bytes(scene->digest, name, name ? strlen(name) : 0), place);
}

static inline void scene_note_solid(Scene *scene, uint64_t digest) {
    if (scene->sealed) return;
    scene->digest = digest_whole(scene->digest, digest);
    scene->solids = digest_whole(scene->solids, digest);
}

#endif
