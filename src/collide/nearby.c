#include "collide/nearby.h"

#include "collide/motion.h"

/* Metres round the tick's box. More means fewer gathers, but more shapes to clip in each tick. */
#define MOST_PADDING 2.0
#define LEAST_PADDING 0.05

/* The share of that which a moving body gets on its other sides. */
#define SIDE_PADDING 0.25

/* Shapes under one cell, where there are too many for a cache. A mesh gives neighbours together. */
enum { RUN = 8 };

typedef struct Collector {
    Nearby *nearby;
    const lope_allocator *allocator;
    bool failed;
} Collector;

static void collect(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    Collector *collector = gather->user;
    Nearby *nearby = collector->nearby;
    if (nearby->still_only && motion_moves(motion)) return;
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

#define CELL_TOPS UINT64_C(0x808080808080)

static Cell in_127ths(double margin, double scale, int side) {
    return (Cell)(int)lp_clamp(margin * scale, 0, INT8_MAX) << 8 * side;
}

static Cell cell_of(const Grid *grid, lope_point from_min, lope_point from_max) {
    lope_vec low = vec_sub(from_min, grid->bounds.min), high = vec_sub(grid->bounds.max, from_max);
    lope_vec scale = grid->scale;
    return in_127ths(low.x, scale.x, 0) | in_127ths(low.y, scale.y, 1) |
           in_127ths(low.z, scale.z, 2) | in_127ths(high.x, scale.x, 3) |
           in_127ths(high.y, scale.y, 4) | in_127ths(high.z, scale.z, 5);
}

static void fill_cells(Grid *grid, lope_bounds bounds, const lope_shape *shapes, Cell *cells,
                       size_t count) {
    lope_vec half = bounds_half(bounds);
    *grid =
        (Grid){bounds, {INT8_MAX / 2.0 / half.x, INT8_MAX / 2.0 / half.y, INT8_MAX / 2.0 / half.z}};
    for (size_t i = 0; i < count; i++) {
        lope_bounds own = shapes[i].kind == LOPE_SHAPE_PLANE ? bounds : lp_shape_bounds(&shapes[i]);
        cells[i] = cell_of(grid, own.min, own.max);
    }
}

static Cell cell_join(Cell a, Cell b) {
    Cell b_is_less = (((a | CELL_TOPS) - b) & CELL_TOPS) >> 7;
    return a ^ ((a ^ b) & b_is_less * UINT8_MAX);
}

static void fill_runs(Cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Cell *run = &cells[count + i / RUN];
        *run = i % RUN ? cell_join(*run, cells[i]) : cells[i];
    }
}

/* A shape may touch a box if it begins, from every side, no farther in than the box ends. One
 * subtraction compares all the bytes: each that is too small borrows its own top bit. */
static bool cell_touches(Cell shape, Cell ends) {
    return (((ends | CELL_TOPS) - shape) & CELL_TOPS) == CELL_TOPS;
}

/* The candidates are the gathered shapes, which this puts in order. */
static void refill(ShapeCache *cache, Nearby *nearby, lope_bounds bounds, uint64_t version) {
    size_t count = nearby->fixed.count;
    bool fits = count <= CACHED_SHAPES;
    cache->padding *= !fits ? 0.6 : count <= CACHED_SHAPES * 2 / 3 ? 1.15 : 1;
    cache->version = fits ? version : 0;
    if (!fits) {
        fill_cells(&nearby->fixed_grid, bounds, nearby->fixed.items, nearby->fixed_cells.items,
                   count);
        fill_runs(nearby->fixed_cells.items, count);
        return;
    }
    cache->count = count;
    Candidate *order = nearby->candidates.items;
    for (size_t i = 0; i < count; i++) order[i].shape = &nearby->fixed.items[i];
    sort(order, count);
    for (size_t i = 0; i < count; i++) cache->shapes[i] = *order[i].shape;
    fill_cells(&cache->grid, bounds, cache->shapes, cache->cells, count);
}

static void offer(void *user, const lope_shape *shape, const lope_motion *motion) {
    Nearby *nearby = user;
    nearby->candidates.items[nearby->candidates.count++] = (Candidate){shape, motion};
}

static lope_bounds padded(lope_bounds bounds, double padding, lope_vec heading) {
    lope_vec ahead = vec_scale(vec_unit(heading), padding);
    if (vec_is_zero(ahead)) return bounds_grow(bounds, padding / 2);
    bounds =
        bounds_join(bounds, (lope_bounds){vec_add(bounds.min, ahead), vec_add(bounds.max, ahead)});
    return bounds_grow(bounds, padding * SIDE_PADDING);
}

static bool renew(Nearby *nearby, const Scenery *scenery, ShapeCache *cache,
                  const lope_bounds *sight, lope_vec heading) {
    bool cached = cache->version == scenery->version && bounds_hold(&cache->grid.bounds, sight);
    nearby->fixed.count = nearby->moving.count = 0;
    if (!cached)
        cache->padding = lp_clamp(cache->padding > 0 ? cache->padding : MOST_PADDING / 2,
                                  LEAST_PADDING, MOST_PADDING);
    /* The cache may have been filled with another thread's memory. */
    if (cached && !scenery->host && scenery->store.movable.count == 0)
        return lp_reserve(scenery->store.allocator, &nearby->candidates, CACHED_SHAPES);
    lope_bounds asked =
        cached ? bounds_grow(*sight, LEAST_PADDING) : padded(*sight, cache->padding, heading);
    if (!gather_shapes(nearby, scenery, asked, !cached)) return false;
    size_t most = nearby->fixed.count + nearby->moving.count + CACHED_SHAPES;
    if (!lp_reserve(scenery->store.allocator, &nearby->candidates, most) ||
        !lp_reserve(scenery->store.allocator, &nearby->fixed_cells, most + most / RUN))
        return false;
    if (!cached) refill(cache, nearby, asked, scenery->version);
    return true;
}

typedef void ShapeFn(void *user, const lope_shape *shape, const lope_motion *motion);

/* Visits the fixed shapes that touch a box, some that only come near it, and the moving ones. */
static inline void visit_near(const Nearby *nearby, const lope_bounds *bounds, ShapeFn *visit,
                              void *user) {
    Cell ends = cell_of(nearby->grid, bounds->max, bounds->min);
    const Cell *cells = nearby->cells;
    size_t count = nearby->count, run = count > CACHED_SHAPES ? RUN : count;
    for (size_t first = 0; first < count; first += run) {
        if (run < count && !cell_touches(cells[count + first / RUN], ends)) continue;
        for (size_t i = first, end = first + run < count ? first + run : count; i < end; i++) {
            if (cell_touches(cells[i], ends)) visit(user, &nearby->shapes[i], NULL);
        }
    }
    for (size_t i = 0; i < nearby->moving.count; i++)
        visit(user, &nearby->moving.items[i].shape, &nearby->moving.items[i].motion);
}

bool lp_nearby_find(Nearby *nearby, const Scenery *scenery, ShapeCache *cache,
                    const lope_bounds *sight, const lope_bounds *reach, lope_vec heading) {
    if (!renew(nearby, scenery, cache, sight, heading)) return false;
    bool cached = cache->version != 0;
    nearby->grid = cached ? &cache->grid : &nearby->fixed_grid;
    nearby->cells = cached ? cache->cells : nearby->fixed_cells.items;
    nearby->shapes = cached ? cache->shapes : nearby->fixed.items;
    nearby->count = cached ? cache->count : nearby->fixed.count;
    nearby->sight = *sight;
    nearby->candidates.count = 0;
    visit_near(nearby, reach, offer, nearby);
    if (!cached || nearby->moving.count > 0)
        sort(nearby->candidates.items, nearby->candidates.count);
    return true;
}

typedef struct Probe {
    Ray *ray;
    const lope_shape *hit;
} Probe;

/* Of two hits at the same distance, the shape with the lower id wins. */
static void cast_at(void *user, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    Probe *probe = user;
    Ray own = *probe->ray;
    own.solid.id = 0;
    lp_shape_cast(shape, &own);
    if (!own.solid.id) return;
    if (probe->hit && own.length == probe->ray->length && !comes_before(shape, probe->hit)) return;
    *probe->ray = own;
    probe->hit = shape;
}

void lp_nearby_cast(const Nearby *nearby, Ray *ray) {
    Span span = {0, ray->length};
    if (!bounds_clip(&nearby->sight, ray->from, ray->direction, &span) || span.low > 0) return;
    ray->length = span.high;
    lope_bounds around = bounds_grow(
        bounds_between(ray->from, vec_add_scaled(ray->from, ray->direction, ray->length)), 1e-6);
    visit_near(nearby, &around, cast_at, &(Probe){.ray = ray});
}

void lp_nearby_free(Nearby *nearby, const lope_allocator *allocator) {
    lp_free_array(allocator, &nearby->candidates);
    lp_free_array(allocator, &nearby->fixed);
    lp_free_array(allocator, &nearby->fixed_cells);
    lp_free_array(allocator, &nearby->moving);
}
