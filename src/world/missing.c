#include "world/missing.h"

#include "world/scene.h"

/* A deliberate edit leaves triangles missing for good. So only the latest are kept, up to this many
 * times the mesh's largest size. */
enum { VERSIONS_KEPT = 2 };

typedef struct MeshDiff {
    uint64_t *digests; /* a hash set of the new triangles; 0 is a free place */
    size_t places;
    size_t most_triangles;
    LP_ARRAY(lope_point) corners; /* of those that are missing */
    LP_ARRAY(uint32_t) indices;
    bool found; /* a triangle among the new ones */
} MeshDiff;

/* The digest does not depend on the order of the corners, and is never 0. */
static uint64_t digest_of(const Mesh *mesh, uint32_t triangle) {
    lope_point corners[3];
    mesh_triangle(mesh, triangle, corners);
    uint64_t sum = 0;
    for (size_t i = 0; i < 3; i++) sum += lp_digest_bytes(0, &corners[i], sizeof *corners);
    return sum ? sum : 1;
}

static uint64_t *place_of(const MeshDiff *diff, uint64_t digest) {
    size_t at = (size_t)(digest % diff->places);
    while (diff->digests[at] && diff->digests[at] != digest) at = (at + 1) % diff->places;
    return &diff->digests[at];
}

static bool list_missing(MeshDiff *diff, const Mesh *mesh, const lope_allocator *allocator) {
    diff->found = false;
    for (uint32_t i = 0; mesh && i < mesh->triangle_count; i++) {
        bool found = *place_of(diff, digest_of(mesh, i)) != 0;
        size_t count = diff->corners.count;
        diff->found |= found;
        if (found || count == 3 * diff->most_triangles) continue;
        if (!lp_reserve(allocator, &diff->corners, count + 3) ||
            !lp_reserve(allocator, &diff->indices, count + 3))
            return false;
        mesh_triangle(mesh, i, &diff->corners.items[count]);
        for (size_t k = count; k < count + 3; k++) diff->indices.items[k] = (uint32_t)k;
        diff->corners.count += 3;
    }
    return true;
}

static bool fill_store(Store *store, const MeshDiff *diff) {
    lope_mesh_def def = lope_mesh_defaults();
    def.vertices = diff->corners.items;
    def.indices = diff->indices.items;
    def.vertex_count = diff->corners.count;
    def.triangle_count = def.vertex_count / 3;
    if (def.triangle_count == 0) return true;
    Solid solid = {.mesh = lp_mesh_create(&def, store->allocator, NULL), .pose.rotation.w = 1};
    Solid *added = solid.mesh ? lp_store_find(store, lp_store_add(store, solid, true, NULL)) : NULL;
    if (added) added->layers = LOPE_ALL_LAYERS; /* only a mover that stood on the mesh asks */
    return added != NULL;
}

bool lp_missing_update(Missing *missing, const Mesh *old, const Mesh *next, bool *returned,
                       const lope_allocator *allocator) {
    Store *store = &missing->collision.store, updated = {.allocator = allocator};
    const Mesh *before = missing_has_triangles(missing) ? store->originals.items[0]->mesh : NULL;
    if (old->triangle_count > missing->most_triangles)
        missing->most_triangles = old->triangle_count;
    MeshDiff diff = {.places = 2 * next->triangle_count + 1,
                     .most_triangles = VERSIONS_KEPT * missing->most_triangles};
    diff.digests = lp_alloc(allocator, diff.places, sizeof(uint64_t));
    if (!diff.digests) return false;
    for (uint32_t i = 0; i < next->triangle_count; i++) {
        uint64_t digest = digest_of(next, i);
        *place_of(&diff, digest) = digest;
    }
    bool ok = list_missing(&diff, old, allocator) && list_missing(&diff, before, allocator) &&
              fill_store(&updated, &diff);
    *returned |= diff.found;
    lp_free(allocator, diff.digests, diff.places, sizeof(uint64_t));
    lp_free_array(allocator, &diff.corners);
    lp_free_array(allocator, &diff.indices);
    lp_store_free(ok ? store : &updated);
    if (ok) missing->collision = (CollisionWorld){.store = updated, .version = 1};
    return ok;
}
