#include "collide/nearby.h"

#include <string.h>

/* Metres round the tick's box. More means fewer gathers, but more shapes to clip in each tick. */
#define MOST_PADDING 1.0
#define LEAST_PADDING 0.05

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
                    : lp_push(collector->allocator, &nearby->fixed, *shape);
    if (!kept) collector->failed = true;
}

static bool gather_shapes(Nearby *nearby, const Scenery *scenery, lope_bounds bounds, bool fixed) {
    Collector collector = {nearby, scenery->store.allocator, false};
    lope_gather gather = {sizeof gather, bounds, fixed, true, collect, &collector};
    nearby->fixed.count = nearby->moving.count = 0;
    nearby->bad_shapes += lp_scenery_gather(scenery, &gather);
    nearby->gathers += fixed;
    return !collector.failed;
}

static bool comes_before(const lope_shape *a, const lope_shape *b) {
    return a->solid.id != b->solid.id ? a->solid.id < b->solid.id : a->part < b->part;
}

/* Shell sort: in place, quick on the short and nearly ordered lists that are usual. */
static void sort(Candidate *items, size_t count) {
    size_t stride = 1;
    while (stride < count / 9) stride = 3 * stride + 1;
    for (; stride > 0; stride /= 3) {
        for (size_t i = stride; i < count; i++) {
            Candidate moved = items[i];
            size_t at = i;
            for (; at >= stride && comes_before(moved.shape, items[at - stride].shape);
                 at -= stride) {
                items[at] = items[at - stride];
            }
            items[at] = moved;
        }
    }
}

static void refill(ShapeCache *cache, const Nearby *nearby, lope_bounds bounds, uint64_t version) {
    size_t count = nearby->fixed.count;
    bool fits = count <= CACHED_SHAPES;
    cache->padding *= !fits ? 0.6 : count <= CACHED_SHAPES / 2 ? 1.25 : 1;
    cache->version = fits ? version : 0;
    cache->bounds = bounds;
    cache->count = fits ? count : 0;
    if (cache->count > 0) memcpy(cache->shapes, nearby->fixed.items, count * sizeof *cache->shapes);
}

static void offer(Nearby *nearby, const lope_shape *shape, const lope_motion *motion,
                  const lope_bounds *bounds) {
    if (!motion && !lp_shape_touches(shape, bounds)) return;
    nearby->candidates.items[nearby->candidates.count++] = (Candidate){shape, motion};
}

bool lp_nearby_find(Nearby *nearby, const Scenery *scenery, ShapeCache *cache, lope_bounds bounds) {
    bool cached = cache->version == scenery->version && bounds_hold(&cache->bounds, &bounds);
    cache->padding = lp_clamp(cache->padding > 0 ? cache->padding : MOST_PADDING / 2, LEAST_PADDING,
                              MOST_PADDING);
    lope_bounds asked = bounds_grow(bounds, cached ? LEAST_PADDING : cache->padding);
    if (!gather_shapes(nearby, scenery, asked, !cached)) return false;
    if (!cached) refill(cache, nearby, asked, scenery->version);

    const lope_shape *fixed = cached ? cache->shapes : nearby->fixed.items;
    size_t fixed_count = cached ? cache->count : nearby->fixed.count;
    nearby->candidates.count = 0;
    if (!lp_reserve(scenery->store.allocator, &nearby->candidates,
                    fixed_count + nearby->moving.count))
        return false;
    for (size_t i = 0; i < fixed_count; i++) offer(nearby, &fixed[i], NULL, &bounds);
    for (size_t i = 0; i < nearby->moving.count; i++) {
        offer(nearby, &nearby->moving.items[i].shape, &nearby->moving.items[i].motion, &bounds);
    }
    sort(nearby->candidates.items, nearby->candidates.count);
    return true;
}

void lp_nearby_free(Nearby *nearby, const lope_allocator *allocator) {
    lp_free_array(allocator, &nearby->candidates);
    lp_free_array(allocator, &nearby->fixed);
    lp_free_array(allocator, &nearby->moving);
}
