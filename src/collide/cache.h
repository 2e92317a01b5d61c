/* Each body caches the static shapes in a padded box round it, so that it seldom runs the broad
 * phase. The caches have fixed sizes, so moving allocates nothing. */
#ifndef LOPE_COLLIDE_CACHE_H
#define LOPE_COLLIDE_CACHE_H

#include "collide/shape.h"

typedef struct CacheRegion {
    lope_bounds bounds;
    uint64_t version; /* of the collision world; 0 while the cache is empty */
    double padding;   /* metres; shrinks where shapes are dense */
} CacheRegion;

static inline bool region_holds(const CacheRegion *region, uint64_t version,
                                const lope_bounds *bounds) {
    return region->version == version && bounds_hold(&region->bounds, bounds);
}

/* Invalidates the region and moves it to enclose `bounds`, with most padding toward `heading`. */
void lp_region_move(CacheRegion *region, lope_bounds bounds, lope_vec heading);

/* Marks the region as filled, and adapts its padding. `share` is the fraction of the cache that the
 * shapes need; above 1 the region stays invalid. */
void lp_region_fill(CacheRegion *region, uint64_t version, double share);

enum { CACHED_SOLIDS = 8, CACHED_NODES = 80, CACHED_SHAPES = 48, RECENT_TRIANGLES = 12 };

/* The triangles of one mesh that the body touched last, kept so that the next tick can prefetch
 * them. */
typedef struct RecentTriangles {
    const struct Mesh *mesh; /* valid as long as the region is */
    uint32_t count;
    struct {
        uint32_t triangle, corners[3];
    } items[RECENT_TRIANGLES];
} RecentTriangles;

/* The store's solids in the region, and for each mesh the BVH nodes that hold its triangles
 * there. */
typedef struct StoreCache {
    CacheRegion region;
    uint32_t count;
    uint8_t ends[CACHED_SOLIDS]; /* where each solid's run in `nodes` ends */
    lope_solid solids[CACHED_SOLIDS];
    uint32_t nodes[CACHED_NODES];
    RecentTriangles recent;
} StoreCache;

/* The host's shapes are cached as copies, since Lope cannot point into the host's data. */
typedef struct HostCache {
    CacheRegion region;
    size_t count;
    BoundedShape shapes[CACHED_SHAPES];
} HostCache;

typedef struct ShapeCache {
    StoreCache own;
    HostCache *hosts;       /* NULL unless the host has a `gather` */
    uint32_t collides_with; /* for which both were filled */
} ShapeCache;

/* Lets go of the shapes, and of their hulls. Accepts NULL. */
void lp_host_cache_empty(HostCache *cache);

#endif
