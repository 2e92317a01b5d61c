#include "collide/store.h"

#include "base/error.h"
#include "collide/motion.h"
#include "collide/settling.h"

/* The BVH is rebuilt after this many changes, plus a share of its size, so that adding n solids
 * costs n log n in all. */
enum { CHANGES_ALLOWED = 8, SHARE_OF_TREE = 16 };

typedef struct Rebuild {
    const Store *store;
    SolidList solids;
} Rebuild;

static lope_bounds bounds_of(const void *user, uint32_t item) {
    const Rebuild *rebuild = user;
    return lp_store_find(rebuild->store, rebuild->solids.items[item])->bounds;
}

static void keep_endless(Store *store) {
    size_t kept = 0;
    for (size_t i = 0; i < store->loose.count; i++) {
        const Solid *solid = lp_store_find(store, store->loose.items[i]);
        if (solid && solid_is_endless(solid) && !solid->movable)
            store->loose.items[kept++] = solid->handle;
    }
    store->loose.count = kept;
}

/* Without the memory for a new BVH, the old one and the loose list still give right answers. */
static bool rebuild(Store *store) {
    Rebuild next = {.store = store};
    Bvh tree;
    if (!lp_reserve(store->allocator, &next.solids, store->slots.live + 1) || !next.solids.items)
        return false;
    for (size_t i = 0; i < store->slots.slots.count; i++) {
        const Solid *solid = store->slots.slots.items[i].object;
        if (solid && !solid_is_endless(solid) && !solid->movable)
            next.solids.items[next.solids.count++] = solid->handle;
    }
    if (!lp_bvh_build(&tree, store->allocator, next.solids.count, bounds_of, &next)) {
        lp_free_array(store->allocator, &next.solids);
        return false;
    }
    lp_bvh_free(&store->tree, store->allocator);
    lp_free_array(store->allocator, &store->in_tree);
    store->tree = tree;
    store->in_tree = next.solids;
    store->changes = 0;
    keep_endless(store);
    return true;
}

static void note_change(Store *store) {
    if (++store->changes > CHANGES_ALLOWED + store->in_tree.count / SHARE_OF_TREE) rebuild(store);
}

void lp_store_refile(Store *store) {
    lp_bvh_free(&store->tree, store->allocator);
    store->tree = (Bvh){0};
    store->in_tree.count = store->loose.count = store->triangles = 0;
    for (size_t i = 0; i < store->slots.slots.count; i++) {
        const Solid *solid = store->slots.slots.items[i].object;
        if (!solid) continue;
        store->loose.items[store->loose.count++] = solid->handle;
        store->triangles += lp_solid_triangle_count(solid);
    }
    rebuild(store);
}

void lp_store_destroy_solid(const Store *store, Solid *solid) {
    lp_solid_free_parts(solid, store->allocator);
    lp_free(store->allocator, solid, 1, sizeof *solid);
}

lope_solid lp_store_add(Store *store, Solid solid, bool original, lope_error *error) {
    Solid *kept = lp_alloc(store->allocator, 1, sizeof *kept);
    bool reserved =
        kept && lp_reserve(store->allocator, &store->loose, store->loose.count + 1) &&
        lp_reserve(store->allocator, &store->originals, store->originals.count + original);
    uint64_t id = reserved ? lp_slots_add(&store->slots, store->allocator, kept) : 0;
    if (!id) {
        lp_solid_free_parts(&solid, store->allocator);
        lp_free(store->allocator, kept, 1, sizeof *kept);
        return (void)lp_no_memory(error), (lope_solid){0};
    }
    *kept = solid;
    kept->handle.id = id | OWN_ID;
    kept->home = solid.pose;
    kept->layers = LOPE_DEFAULT_LAYERS;
    kept->digest = lp_solid_digest(kept);
    if (original) {
        store->originals.items[store->originals.count++] = kept;
        kept->origin = store->originals.count;
    }
    lp_solid_place(kept, solid.pose);
    store->loose.items[store->loose.count++] = kept->handle;
    store->triangles += lp_solid_triangle_count(kept);
    note_change(store);
    return kept->handle;
}

void lp_store_remove(Store *store, Solid *solid, bool keep_original) {
    store->triangles -= lp_solid_triangle_count(solid);
    lp_slots_remove(&store->slots, solid->handle.id & ~OWN_ID);
    if (solid->origin && !keep_original) store->originals.items[solid->origin - 1] = NULL;
    if (!solid->origin || !keep_original) lp_store_destroy_solid(store, solid);
    note_change(store);
}

static void swap_mesh(Store *store, lope_solid handle, Mesh **mesh) {
    Solid *solid = lp_store_find(store, handle);
    Mesh *old = solid->mesh;
    store->triangles += (*mesh)->triangle_count - old->triangle_count;
    solid->mesh = *mesh;
    *mesh = old;
    solid->digest = lp_solid_digest(solid);
    lp_solid_place(solid, solid->pose);
    if (solid->movable) lp_settling_refresh(solid);
}

bool lp_store_swap_meshes(Store *store, const lope_solid *solids, Mesh **meshes, size_t count) {
    for (size_t i = 0; i < count; i++) swap_mesh(store, solids[i], &meshes[i]);
    if (rebuild(store)) return true;
    for (size_t i = count; i-- > 0;) swap_mesh(store, solids[i], &meshes[i]);
    return false;
}

void lp_store_free(Store *store) {
    for (size_t i = 0; i < store->slots.slots.count; i++) {
        Solid *solid = store->slots.slots.items[i].object;
        if (solid && !solid->origin) lp_store_destroy_solid(store, solid);
    }
    for (size_t i = 0; i < store->originals.count; i++) {
        if (store->originals.items[i]) lp_store_destroy_solid(store, store->originals.items[i]);
    }
    lp_free_array(store->allocator, &store->originals);
    lp_bvh_free(&store->tree, store->allocator);
    lp_free_array(store->allocator, &store->slots.slots);
    lp_free_array(store->allocator, &store->in_tree);
    lp_free_array(store->allocator, &store->loose);
    lp_free_array(store->allocator, &store->movable);
}

bool lp_store_free_to_move(Store *store, Solid *solid) {
    if (!lp_push(store->allocator, &store->movable, solid->handle)) return false;
    solid->movable = true;
    solid->target = solid->pose;
    solid->motion = (lope_motion){.size = sizeof solid->motion, .center = solid->pose.position};
    lp_settling_start(solid);
    note_change(store);
    return true;
}

void lp_store_schedule(Store *store, double ticks, double spare) {
    for (size_t i = 0; i < store->movable.count; i++) {
        Solid *solid = lp_store_find(store, store->movable.items[i]);
        if (!solid) continue;
        if (solid->asked) solid->ticks_to_go = solid->was_asked ? ticks + spare : ticks;
        solid->was_asked = solid->asked;
        solid->asked = false;
    }
}

static void advance_settling(Solid *solid, double dt, StirFn *stir, void *user) {
    bool was_settled = solid->settling.settled;
    lope_bounds before = solid->settling.bounds;
    if (!lp_settling_advance(solid, dt)) return;
    if (was_settled) stir(user, solid->handle, before);
    if (solid->settling.settled) stir(user, solid->handle, solid->settling.bounds);
}

void lp_store_advance(Store *store, double dt, StirFn *stir, void *user) {
    size_t kept = 0;
    store->moving = 0;
    store->dt = dt;
    for (size_t i = 0; i < store->movable.count; i++) {
        Solid *solid = lp_store_find(store, store->movable.items[i]);
        if (!solid) continue;
        lp_solid_advance(solid, 1 / lp_max(1, solid->ticks_to_go), dt);
        advance_settling(solid, dt, stir, user);
        solid->ticks_to_go = lp_max(0, solid->ticks_to_go - 1);
        store->moving += motion_moves(&solid->motion);
        store->movable.items[kept++] = solid->handle;
    }
    store->movable.count = kept;
}

bool lp_store_has_plane(const Store *store, uint32_t collides_with) {
    for (size_t i = 0; i < store->slots.slots.count; i++) {
        const Solid *solid = store->slots.slots.items[i].object;
        if (solid && solid_is_endless(solid) && solid->layers & collides_with) return true;
    }
    return false;
}

/* ---- Queries ---- */

typedef struct SolidQuery {
    const Store *store;
    uint32_t collides_with;
    SolidFn *ask;
    void *user;
} SolidQuery;

static inline void ask(const SolidQuery *query, lope_solid handle, bool movable) {
    const Solid *solid = lp_store_find(query->store, handle);
    if (solid && solid->movable == movable && solid->layers & query->collides_with)
        query->ask(query->user, solid);
}

static void ask_items(void *user, const uint32_t *items, size_t count) {
    const SolidQuery *query = user;
    for (size_t i = 0; i < count; i++) ask(query, query->store->in_tree.items[items[i]], false);
}

static void ask_list(const SolidQuery *query, bool movable) {
    const SolidList *list = movable ? &query->store->movable : &query->store->loose;
    for (size_t i = 0; i < list->count; i++) ask(query, list->items[i], movable);
}

void lp_store_search(const Store *store, const lope_bounds *bounds, uint32_t collides_with,
                     SolidFn *visit, void *user) {
    SolidQuery query = {store, collides_with, visit, user};
    ask_list(&query, false);
    if (store->in_tree.count > 0) lp_bvh_query(&store->tree, bounds, ask_items, &query);
}

typedef struct Gathering {
    lope_gather *gather;
    double dt;
} Gathering;

static void gather_from(void *user, const Solid *solid) {
    const Gathering *gathering = user;
    lp_solid_gather(solid, gathering->gather, gathering->dt);
}

void lp_store_gather(const Store *store, lope_gather *gather) {
    Gathering gathering = {gather, store->dt};
    if (gather->moving)
        ask_list(&(SolidQuery){store, gather->collides_with, gather_from, &gathering}, true);
    if (gather->fixed)
        lp_store_search(store, &gather->bounds, gather->collides_with, gather_from, &gathering);
}

static void gather_settled_from(void *gather, const Solid *solid) {
    lp_settling_gather(solid, gather);
}

void lp_store_gather_settled(const Store *store, lope_gather *gather) {
    ask_list(&(SolidQuery){store, gather->collides_with, gather_settled_from, gather}, true);
    lp_store_search(store, &gather->bounds, gather->collides_with, gather_from,
                    &(Gathering){gather, 0});
}

static void cast_at(void *ray, const Solid *solid) {
    lope_bounds bounds = ray_bounds(ray);
    if (solid_is_endless(solid) || bounds_touch(&solid->bounds, &bounds)) lp_solid_cast(solid, ray);
}

void lp_store_cast(const Store *store, uint32_t collides_with, Ray *ray) {
    SolidQuery query = {store, collides_with, cast_at, ray};
    ask_list(&query, true);
    ask_list(&query, false);
    lp_bvh_cast(&store->tree, ray, ask_items, &query);
}
