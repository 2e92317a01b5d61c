/* What a body keeps of the fixed shapes in a padded box, so that it searches only now and then. The
 * sizes are fixed, so that moving about allocates nothing. */
#ifndef LOPE_COLLIDE_CACHE_H
#define LOPE_COLLIDE_CACHE_H

#include "collide/shape.h"

typedef struct Patch {
    lope_bounds bounds;
    uint64_t version; /* the collision world's; 0 while it holds nothing */
    double padding;   /* metres; shrinks where shapes are dense */
} Patch;

static inline bool patch_holds(const Patch *patch, uint64_t version, const lope_bounds *bounds) {
    return patch->version == version && bounds_hold(&patch->bounds, bounds);
}

/* Empties it, and moves it to round a box. It is padded most toward `heading`. */
void lp_patch_move(Patch *patch, lope_bounds bounds, lope_vec heading);

/* `share` is how much of its room the shapes there take. Above 1 it stays empty. */
void lp_patch_fill(Patch *patch, uint64_t version, double share);

enum { CACHED_SOLIDS = 8, CACHED_NODES = 80, CACHED_SHAPES = 48, RECENT_TRIANGLES = 12 };

/* The triangles of one mesh that it last met, so that they can be fetched before it meets them
 * again. */
typedef struct Underfoot {
    const struct Mesh *mesh; /* good as long as the patch is */
    uint32_t count;
    struct {
        uint32_t triangle, corners[3];
    } items[RECENT_TRIANGLES];
} Underfoot;

/* The store's solids, and for each mesh the nodes of its tree that hold triangles. */
typedef struct StoreCache {
    Patch patch;
    uint32_t count;
    uint8_t ends[CACHED_SOLIDS]; /* of each solid's nodes */
    lope_solid solids[CACHED_SOLIDS];
    uint32_t nodes[CACHED_NODES];
    Underfoot recent;
} StoreCache;

/* A host's shapes have to be copied. */
typedef struct HostCache {
    Patch patch;
    size_t count;
    BoundedShape shapes[CACHED_SHAPES];
} HostCache;

typedef struct ShapeCache {
    StoreCache own;
    HostCache *hosts; /* NULL unless the host has a `gather` */
} ShapeCache;

#endif
