#include "collide/nearby.h"

#include "base/prefetch.h"
#include "collide/convex/convex.h"
#include "collide/motion.h"

#include <string.h>

/* Metres round the box in which moving shapes are asked for. */
#define MOVING_MARGIN 0.05

/* ---- From the store ---- */

typedef struct Filling {
    StoreCache *cache;
    size_t solids, nodes; /* may exceed the cache's capacity */
} Filling;

static void cache_solid(void *user, const Solid *solid) {
    Filling *filling = user;
    StoreCache *cache = filling->cache;
    if (!solid_is_endless(solid) && !bounds_touch(&solid->bounds, &cache->region.bounds)) return;
    if (filling->solids++ >= CACHED_SOLIDS || filling->nodes > CACHED_NODES) return;
    filling->nodes += lp_solid_find_nodes(
        solid, &cache->region.bounds, cache->nodes + filling->nodes, CACHED_NODES - filling->nodes);
    cache->solids[cache->count] = solid->handle;
    cache->ends[cache->count++] = (uint8_t)filling->nodes;
}

static void fill_cache(StoreCache *cache, const CollisionWorld *collision, uint32_t collides_with,
                       const lope_bounds *bounds, lope_vec heading) {
    Filling filling = {cache, 0, 0};
    lp_region_move(&cache->region, *bounds, heading);
    cache->count = cache->recent.count = 0;
    lp_store_search(&collision->store, &cache->region.bounds, collides_with, cache_solid, &filling);
    lp_region_fill(
        &cache->region, collision->version,
        lp_max((double)filling.solids / CACHED_SOLIDS, (double)filling.nodes / CACHED_NODES));
}

typedef struct Listing {
    const Store *store;
    const lope_bounds *bounds;
    ShapeList *list;
    bool failed;
} Listing;

static void list_solid(void *user, const Solid *solid) {
    Listing *listing = user;
    listing->failed |=
        !lp_solid_list(solid, NULL, 0, listing->bounds, listing->list, listing->store->allocator);
}

static void note_recent(RecentTriangles *recent, const Mesh *mesh, const lope_shape *shapes,
                        size_t count) {
    recent->mesh = mesh;
    recent->count = count < RECENT_TRIANGLES ? (uint32_t)count : RECENT_TRIANGLES;
    for (size_t i = 0; i < recent->count; i++) {
        recent->items[i].triangle = shapes[i].part;
        memcpy(recent->items[i].corners, &mesh->indices[(size_t)3 * shapes[i].part],
               sizeof recent->items[i].corners);
    }
}

static void prefetch_recent(const RecentTriangles *recent) {
    for (size_t i = 0; i < recent->count; i++) {
        prefetch(&recent->mesh->indices[(size_t)3 * recent->items[i].triangle], 1);
        for (int k = 0; k < 3; k++)
            prefetch(&recent->mesh->vertices[recent->items[i].corners[k]], sizeof(lope_point));
    }
}

/* `cache` is NULL if the solids did not fit in it. */
static bool list_own(Nearby *nearby, StoreCache *cache, const lope_bounds *bounds) {
    const Store *store = nearby->store;
    ShapeList *list = &nearby->own;
    Listing listing = {store, bounds, list, false};
    list->count = 0;
    if (!cache) lp_store_search(store, bounds, nearby->collides_with, list_solid, &listing);
    for (size_t i = 0, first = 0; cache && i < cache->count; first = cache->ends[i++]) {
        const Solid *solid = lp_store_find(store, cache->solids[i]);
        size_t before = list->count;
        listing.failed |= !lp_solid_list(solid, cache->nodes + first, cache->ends[i] - first,
                                         bounds, list, store->allocator);
        if (solid->mesh && list->count > before)
            note_recent(&cache->recent, solid->mesh, list->items + before, list->count - before);
    }
    return !listing.failed;
}

static bool gather_own(Nearby *nearby, const CollisionWorld *collision, StoreCache *cache,
                       const lope_bounds *reach, lope_vec heading) {
    if (collision->store.slots.live > 0 &&
        !region_holds(&cache->region, collision->version, &nearby->sight)) {
        fill_cache(cache, collision, nearby->collides_with, &nearby->sight, heading);
        nearby->gathers++;
    }
    if (cache->region.version != collision->version) cache = NULL;
    nearby->cache = cache;
    return list_own(nearby, cache, reach);
}

void lp_nearby_prefetch(const CollisionWorld *collision, const ShapeCache *cache) {
    const StoreCache *own = &cache->own;
    if (own->region.version != collision->version) return;
    prefetch_recent(&own->recent);
    for (size_t i = 0, first = 0; i < own->count; first = own->ends[i++]) {
        if (own->ends[i] == first) continue;
        const Solid *solid = lp_store_find(&collision->store, own->solids[i]);
        lp_bvh_prefetch(&solid->mesh->tree, own->nodes + first, own->ends[i] - first);
    }
}

/* ---- From the host, and what moves ---- */

typedef struct Collector {
    Nearby *nearby;
    const lope_allocator *allocator;
    bool failed;
} Collector;

static void collect(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    Collector *collector = gather->user;
    Nearby *nearby = collector->nearby;

    bool kept = motion
                    ? lp_push(collector->allocator, &nearby->moving, (MovingShape){*shape, *motion})
                    : lp_push(collector->allocator, &nearby->given, lp_shape_bounded(shape));
    if (!kept) collector->failed = true;
}

static void ask_host(Nearby *nearby, const CollisionWorld *collision, HostCache *cache,
                     lope_gather *gather, lope_vec heading) {
    gather->fixed = !region_holds(&cache->region, collision->version, &nearby->sight);
    if (gather->fixed)
        lp_region_move(&cache->region, gather->bounds, heading),
            gather->bounds = cache->region.bounds;
    nearby->given.count = 0;
    nearby->bad_shapes += lp_collision_ask_host(collision, gather);
    nearby->gathers += gather->fixed;
    nearby->hosts = gather->fixed ? nearby->given.items : cache->shapes;
    nearby->host_count = gather->fixed ? nearby->given.count : cache->count;
    if (!gather->fixed || ((Collector *)gather->user)->failed) return;
    lp_region_fill(&cache->region, collision->version, (double)nearby->host_count / CACHED_SHAPES);
    lp_host_cache_empty(cache);
    for (; cache->region.version && cache->count < nearby->host_count; cache->count++) {
        cache->shapes[cache->count] = nearby->hosts[cache->count];
        shape_hold(&cache->shapes[cache->count].shape);
    }
}

/* Gathers the moving shapes, and the host's fixed ones. */
static bool gather_rest(Nearby *nearby, const CollisionWorld *collision, HostCache *cache,
                        lope_vec heading) {
    Collector collector = {nearby, collision->store.allocator, false};
    lope_gather gather = gather_in(bounds_grow(nearby->sight, MOVING_MARGIN), nearby->collides_with,
                                   collect, &collector);
    gather.fixed = false;
    lp_store_gather(&collision->store, &gather);
    if (collision->host) ask_host(nearby, collision, cache, &gather, heading);
    return !collector.failed;
}

/* ---- Candidates ---- */

/* Shell sort: in place, quick on the short and nearly ordered lists that are usual. */
void lp_nearby_sort(Nearby *nearby) {
    Candidate *items = nearby->candidates.items;
    size_t count = nearby->candidates.count, stride = 1;
    while (stride < count / 9) stride = 3 * stride + 1;
    for (; stride > 0; stride /= 3) {
        for (size_t i = stride; i < count; i++) {
            Candidate moved = items[i];
            size_t at = i;
            for (; at >= stride && shape_comes_before(moved.shape, items[at - stride].shape);
                 at -= stride) {
                items[at] = items[at - stride];
            }
            items[at] = moved;
        }
    }
}

static bool is_sorted(const Nearby *nearby) {
    const Candidate *items = nearby->candidates.items;
    for (size_t i = 1; i < nearby->candidates.count; i++) {
        if (shape_comes_before(items[i].shape, items[i - 1].shape)) return false;
    }
    return true;
}

static void list_candidates(Nearby *nearby, const lope_bounds *reach) {
    Candidate *next = nearby->candidates.items;
    for (size_t i = 0; i < nearby->own.count; i++)
        *next++ = (Candidate){&nearby->own.items[i], NULL};
    for (size_t i = 0; i < nearby->host_count; i++) {
        if (bounds_touch(&nearby->hosts[i].bounds, reach))
            *next++ = (Candidate){&nearby->hosts[i].shape, NULL};
    }
    for (size_t i = 0; i < nearby->moving.count; i++)
        *next++ = (Candidate){&nearby->moving.items[i].shape, &nearby->moving.items[i].motion};
    nearby->candidates.count = (size_t)(next - nearby->candidates.items);
}

bool lp_nearby_find(Nearby *nearby, const CollisionWorld *collision, uint32_t collides_with,
                    ShapeCache *cache, const lope_bounds *sight, const lope_bounds *reach,
                    lope_vec heading) {
    const Store *store = nearby->store = &collision->store;
    if (cache->collides_with != collides_with) {
        cache->own.region.version = 0;
        if (collision->host) cache->hosts->region.version = 0;
    }
    nearby->collides_with = cache->collides_with = collides_with;
    nearby->sight = *sight;
    nearby->moving.count = nearby->host_count = 0;
    if ((collision->host || store->movable.count > 0) &&
        !gather_rest(nearby, collision, cache->hosts, heading))
        return false;
    if (!gather_own(nearby, collision, &cache->own, reach, heading)) return false;
    size_t most = nearby->own.count + nearby->host_count + nearby->moving.count;
    if (!lp_reserve(store->allocator, &nearby->candidates, most + 1)) return false;
    list_candidates(nearby, reach);
    return true;
}

bool lp_nearby_find_given(Nearby *nearby, const lope_allocator *allocator, const lope_bounds *sight,
                          const lope_bounds *reach) {
    static const StoreCache no_solids;
    nearby->sight = *sight;
    nearby->cache = &no_solids;
    nearby->own.count = nearby->moving.count = 0;
    nearby->hosts = nearby->given.items;
    nearby->host_count = nearby->given.count;
    if (!lp_reserve(allocator, &nearby->candidates, nearby->host_count + 1)) return false;
    list_candidates(nearby, reach);
    if (!is_sorted(nearby)) lp_nearby_sort(nearby);
    return true;
}

void lp_nearby_free(Nearby *nearby, const lope_allocator *allocator) {
    lp_free_array(allocator, &nearby->candidates);
    lp_free_array(allocator, &nearby->own);
    lp_free_array(allocator, &nearby->given);
    lp_free_array(allocator, &nearby->moving);
}
