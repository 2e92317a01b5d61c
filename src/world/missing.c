#include "world/missing.h"

#include "world/scene.h"

/* A deliberate edit leaves triangles missing for good. So only the latest are kept, up to this many
 * times the mesh's largest size. */
enum { VERSIONS_KEPT = 2 };

typedef struct Comparison {
    uint64_t *digests; /* a hash set of the new triangles; 0 is a free place */
    size_t places;
    size_t most_triangles;
    LP_ARRAY(lope_point) corners; /* of those that are missing */
    LP_ARRAY(uint32_t) indices;
    bool found; /* a triangle among the new ones */
} Comparison;

/* The digest does not depend on the order of the corners, and is never 0. */
static uint64_t digest_of(const Mesh *mesh, uint32_t triangle) {
    lope_point corners[3];
    mesh_triangle(mesh, triangle, corners);
    uint64_t sum = 0;
    for (size_t i = 0; i < 3; i++) sum += lp_digest_bytes(0, &corners[i], sizeof *corners);
    return sum ? sum : 1;
}

static uint64_t *place_of(const Comparison *comparison, uint64_t digest) {
    size_t at = (size_t)(digest % comparison->places);
    while (comparison->digests[at] && comparison->digests[at] != digest)
        at = (at + 1) % comparison->places;
    return &comparison->digests[at];
}

static bool list_missing(Comparison *comparison, const Mesh *mesh,
                         const lope_allocator *allocator) {
    comparison->found = false;
    for (uint32_t i = 0; mesh && i < mesh->triangle_count; i++) {
        bool found = *place_of(comparison, digest_of(mesh, i)) != 0;
        size_t count = comparison->corners.count;
        comparison->found |= found;
        if (found || count == 3 * comparison->most_triangles) continue;
        if (!lp_reserve(allocator, &comparison->corners, count + 3) ||
            !lp_reserve(allocator, &comparison->indices, count + 3))
            return false;
        mesh_triangle(mesh, i, &comparison->corners.items[count]);
        for (size_t k = count; k < count + 3; k++) comparison->indices.items[k] = (uint32_t)k;
        comparison->corners.count += 3;
    }
    return true;
}

static bool fill_store(Store *store, const Comparison *comparison) {
    lope_mesh_def def = lope_mesh_defaults();
    def.vertices = comparison->corners.items;
    def.indices = comparison->indices.items;
    def.vertex_count = comparison->corners.count;
    def.triangle_count = def.vertex_count / 3;
    if (def.triangle_count == 0) return true;
    Solid solid = {.mesh = lp_mesh_create(&def, store->allocator, NULL), .pose.rotation.w = 1};
    return solid.mesh && lp_store_add(store, solid, true, NULL).id;
}

bool lp_missing_update(Missing *missing, const Mesh *old, const Mesh *next, bool *returned,
                       const lope_allocator *allocator) {
    Store *store = &missing->collision.store, updated = {.allocator = allocator};
    const Mesh *before = missing_has_triangles(missing) ? store->originals.items[0]->mesh : NULL;
    if (old->triangle_count > missing->most_triangles)
        missing->most_triangles = old->triangle_count;
    Comparison comparison = {.places = 2 * next->triangle_count + 1,
                             .most_triangles = VERSIONS_KEPT * missing->most_triangles};
    comparison.digests = lp_alloc(allocator, comparison.places, sizeof(uint64_t));
    if (!comparison.digests) return false;
    for (uint32_t i = 0; i < next->triangle_count; i++) {
        uint64_t digest = digest_of(next, i);
        *place_of(&comparison, digest) = digest;
    }
    bool ok = list_missing(&comparison, old, allocator) &&
              list_missing(&comparison, before, allocator) && fill_store(&updated, &comparison);
    *returned |= comparison.found;
    lp_free(allocator, comparison.digests, comparison.places, sizeof(uint64_t));
    lp_free_array(allocator, &comparison.corners);
    lp_free_array(allocator, &comparison.indices);
    lp_store_free(ok ? store : &updated);
    if (ok) missing->collision = (CollisionWorld){.store = updated, .version = 1};
    return ok;
}
