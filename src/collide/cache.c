#include "collide/cache.h"

#include "collide/convex/convex.h"

/* Metres round the tick's box. More means fewer searches, but more shapes to clip in each tick. */
#define MOST_PADDING 1.5
#define LEAST_PADDING 0.05

/* The fraction of the padding that a moving body gets behind and beside it. */
#define SIDE_PADDING 0.25

void lp_region_move(CacheRegion *region, lope_bounds bounds, lope_vec heading) {
    double padding = region->padding > 0 ? region->padding : MOST_PADDING / 2;
    padding = lp_clamp(padding, LEAST_PADDING, MOST_PADDING);
    lope_vec ahead = vec_scale(vec_unit(heading), padding);
    bounds =
        bounds_join(bounds, (lope_bounds){vec_add(bounds.min, ahead), vec_add(bounds.max, ahead)});
    *region = (CacheRegion){
        bounds_grow(bounds, padding * (vec_is_zero(ahead) ? 0.5 : SIDE_PADDING)), 0, padding};
}

void lp_region_fill(CacheRegion *region, uint64_t version, double share) {
    region->padding *= share > 1 ? 0.6 : share <= 2 / 3.0 ? 1.15 : 1;
    region->version = share > 1 ? 0 : version;
}

void lp_host_cache_empty(HostCache *cache) {
    while (cache && cache->count > 0) shape_let_go(&cache->shapes[--cache->count].shape);
}
