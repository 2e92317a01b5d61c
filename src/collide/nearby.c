#include "collide/nearby.h"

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

static Cell in_127ths(double margin, double scale, int side) {
    return (Cell)(int)lp_clamp(margin * scale, 0, INT8_MAX) << 8 * side;
}

static Cell cell_of(const ShapeCache *cache, lope_point from_min, lope_point from_max) {
    lope_vec low = vec_sub(from_min, cache->bounds.min),
             high = vec_sub(cache->bounds.max, from_max);
    lope_vec scale = cache->scale;
    return in_127ths(low.x, scale.x, 0) | in_127ths(low.y, scale.y, 1) |
           in_127ths(low.z, scale.z, 2) | in_127ths(high.x, scale.x, 3) |
           in_127ths(high.y, scale.y, 4) | in_127ths(high.z, scale.z, 5);
}

/* A shape may touch a box if it begins, from every side, no farther in than the box ends. One
 * subtraction compares all the bytes: each that is too small borrows its own top bit. */
static bool cell_touches(Cell shape, Cell ends) {
    const Cell tops = UINT64_C(0x808080808080);
    return (((ends | tops) - shape) & tops) == tops;
}

/* The candidates are the gathered shapes, which this puts in order. */
static void refill(ShapeCache *cache, Nearby *nearby, lope_bounds bounds, uint64_t version) {
    size_t count = nearby->fixed.count;
    bool fits = count <= CACHED_SHAPES;
    cache->padding *= !fits ? 0.6 : count <= CACHED_SHAPES * 2 / 3 ? 1.15 : 1;
    cache->version = fits ? version : 0;
    if (!fits) return;
    lope_vec half = bounds_half(bounds);
    cache->bounds = bounds;
    cache->scale =
        (lope_vec){INT8_MAX / 2.0 / half.x, INT8_MAX / 2.0 / half.y, INT8_MAX / 2.0 / half.z};
    cache->count = count;
    Candidate *order = nearby->candidates.items;
    for (size_t i = 0; i < count; i++) order[i].shape = &nearby->fixed.items[i];
    sort(order, count);
    for (size_t i = 0; i < count; i++) {
        const lope_shape *shape = order[i].shape;
        lope_bounds own = shape->kind == LOPE_SHAPE_PLANE ? bounds : lp_shape_bounds(shape);
        cache->shapes[i] = *shape;
        cache->cells[i] = cell_of(cache, own.min, own.max);
    }
}

static void offer(Nearby *nearby, const lope_shape *shape, const lope_motion *motion) {
    nearby->candidates.items[nearby->candidates.count++] = (Candidate){shape, motion};
}

static bool renew(Nearby *nearby, const Scenery *scenery, ShapeCache *cache,
                  const lope_bounds *sight) {
    bool cached = cache->version == scenery->version && bounds_hold(&cache->bounds, sight);
    nearby->fixed.count = nearby->moving.count = 0;
    if (!cached)
        cache->padding = lp_clamp(cache->padding > 0 ? cache->padding : MOST_PADDING / 2,
                                  LEAST_PADDING, MOST_PADDING);
    lope_bounds asked = bounds_grow(*sight, cached ? LEAST_PADDING : cache->padding);
    bool asks = !cached || scenery->host || scenery->store.movable.count > 0;
    if (asks && !gather_shapes(nearby, scenery, asked, !cached)) return false;
    size_t most = nearby->fixed.count + nearby->moving.count + CACHED_SHAPES;
    if (!lp_reserve(scenery->store.allocator, &nearby->candidates, most)) return false;
    if (!cached) refill(cache, nearby, asked, scenery->version);
    return true;
}

bool lp_nearby_find(Nearby *nearby, const Scenery *scenery, ShapeCache *cache,
                    const lope_bounds *sight, const lope_bounds *reach) {
    if (!renew(nearby, scenery, cache, sight)) return false;
    bool cached = cache->version != 0;
    nearby->shapes = cached ? cache->shapes : nearby->fixed.items;
    nearby->shape_count = cached ? cache->count : nearby->fixed.count;
    nearby->sight = *sight;
    nearby->candidates.count = 0;
    Cell ends = cached ? cell_of(cache, reach->max, reach->min) : 0;
    for (size_t i = 0; i < nearby->shape_count; i++) {
        bool near = cached ? cell_touches(cache->cells[i], ends)
                           : lp_shape_touches(&nearby->shapes[i], reach);
        if (near) offer(nearby, &nearby->shapes[i], NULL);
    }
    for (size_t i = 0; i < nearby->moving.count; i++)
        offer(nearby, &nearby->moving.items[i].shape, &nearby->moving.items[i].motion);
    if (!cached || nearby->moving.count > 0)
        sort(nearby->candidates.items, nearby->candidates.count);
    return true;
}

/* Of two hits at the same distance, the shape with the lower id wins. */
static void cast_at(const lope_shape *shape, const lope_bounds *around, Ray *ray,
                    const lope_shape **hit) {
    if (shape->kind == LOPE_SHAPE_TRIANGLE) {
        lope_bounds own = triangle_bounds(shape->triangle);
        if (!bounds_touch(&own, around)) return;
    }
    Ray own = *ray;
    own.solid.id = 0;
    lp_shape_cast(shape, &own);
    if (!own.solid.id || (*hit && own.length == ray->length && !comes_before(shape, *hit))) return;
    *ray = own;
    *hit = shape;
}

void lp_nearby_cast(const Nearby *nearby, Ray *ray) {
    Span span = {0, ray->length};
    if (!bounds_clip(&nearby->sight, ray->from, ray->direction, &span) || span.low > 0) return;
    ray->length = span.high;
    lope_bounds around = bounds_grow(
        bounds_between(ray->from, vec_add_scaled(ray->from, ray->direction, ray->length)), 1e-6);
    const lope_shape *hit = NULL;
    for (size_t i = 0; i < nearby->shape_count; i++)
        cast_at(&nearby->shapes[i], &around, ray, &hit);
    for (size_t i = 0; i < nearby->moving.count; i++)
        cast_at(&nearby->moving.items[i].shape, &around, ray, &hit);
}

void lp_nearby_free(Nearby *nearby, const lope_allocator *allocator) {
    lp_free_array(allocator, &nearby->candidates);
    lp_free_array(allocator, &nearby->fixed);
    lp_free_array(allocator, &nearby->moving);
}
