#include "collide/slice.h"

/* Metres by which a ray may be off its plane, for rounding. */
#define THICKNESS 1e-5

/* Among more shapes a slice usually overflows, so separate raycasts are quicker. */
enum { CLUTTER = 32 };

static void gather_fixed(const Nearby *nearby, const lope_bounds *bounds, AddShapeFn *add,
                         void *user) {
    lope_gather request = gather_in(*bounds, nearby->collides_with, add, user), *gather = &request;
    request.moving = false;
    const StoreCache *cache = nearby->cache;
    if (!cache) lp_store_gather(nearby->store, gather);
    for (size_t i = 0, first = 0; cache && i < cache->count; first = cache->ends[i++])
        lp_solid_probe(lp_store_find(nearby->store, cache->solids[i]), cache->nodes + first,
                       cache->ends[i] - first, gather);
    for (size_t i = 0; i < nearby->host_count; i++) {
        if (bounds_touch(&nearby->hosts[i].bounds, &gather->bounds))
            gather->add(gather, &nearby->hosts[i].shape, NULL);
    }
}

/* ---- Cutting ---- */

/* The bounds of the segment where the plane cuts a triangle, or of the whole triangle if a corner
 * is in the plane. Returns false if the plane misses the triangle. */
static bool bounds_of_cut(const Slice *slice, const lope_point corners[3], lope_bounds *bounds) {
    double off[3];
    for (int i = 0; i < 3; i++) off[i] = vec_dot(vec_sub(corners[i], slice->point), slice->normal);
    if (lp_min(lp_min(fabs(off[0]), fabs(off[1])), fabs(off[2])) <= THICKNESS)
        return *bounds = triangle_bounds(corners), true;
    int lone = off[0] * off[1] > 0 ? 2 : off[0] * off[2] > 0 ? 1 : 0;
    int next = lone == 2 ? 0 : lone + 1, last = 3 - lone - next;
    if (off[lone] * off[next] > 0) return false;
    lope_point from = corners[lone];
    *bounds = bounds_between(
        vec_add_scaled(from, vec_sub(corners[next], from), off[lone] / (off[lone] - off[next])),
        vec_add_scaled(from, vec_sub(corners[last], from), off[lone] / (off[lone] - off[last])));
    return true;
}

static void keep(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    Slice *slice = gather->user;
    lope_bounds bounds;
    if (shape->kind != LOPE_SHAPE_TRIANGLE)
        bounds = lp_shape_bounded(shape).bounds;
    else if (!bounds_of_cut(slice, shape->triangle, &bounds))
        return;
    if (!bounds_touch(&bounds, &slice->bounds)) return;
    if (slice->count < SLICE_SHAPES) slice->shapes[slice->count] = (BoundedShape){bounds, *shape};
    slice->count++;
}

void lp_slice_cut(Slice *slice, const Nearby *nearby, const lope_bounds *bounds, lope_point point,
                  lope_vec normal) {
    slice->bounds = bounds_grow(*bounds, THICKNESS);
    slice->point = point, slice->normal = normal, slice->count = 0;
    if (nearby->candidates.count > CLUTTER) {
        slice->count = SLICE_SHAPES + 1;
        return;
    }
    gather_fixed(nearby, &slice->bounds, keep, slice);
}

/* ---- Casting ---- */

typedef struct Probe {
    Ray *ray;
    Ray trial;      /* as long as the nearest hit, so that it finds the ties */
    lope_shape hit; /* only `solid` and `part` are set */
} Probe;

/* Of two hits at the same distance, the shape with the lower id wins. */
static void cast_at(Probe *probe, const lope_shape *shape) {
    lp_shape_cast(shape, &probe->trial);
    if (!probe->trial.solid.id) return;
    Ray own = probe->trial;
    probe->trial.solid.id = 0;
    if (probe->hit.solid.id && own.length == probe->ray->length &&
        !shape_comes_before(shape, &probe->hit))
        return;
    *probe->ray = own;
    probe->hit.solid = shape->solid, probe->hit.part = shape->part;
}

static void cast_at_given(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    cast_at(gather->user, shape);
}

/* Clips the ray to `nearby->sight`, and gives its bounds. Returns false if the ray starts
 * outside. */
static bool keep_in_sight(const Nearby *nearby, Ray *ray, lope_bounds *bounds) {
    *bounds = ray_bounds(ray);
    if (bounds_hold(&nearby->sight, bounds)) return true;
    Span span = {0, ray->length};
    if (!bounds_clip(&nearby->sight, ray->from, ray->direction, &span) || span.low > 0)
        return false;
    ray->length = span.high;
    *bounds = ray_bounds(ray);
    return true;
}

void lp_nearby_cast(const Nearby *nearby, const Slice *slice, Ray *ray) {
    lope_bounds bounds;
    if (!keep_in_sight(nearby, ray, &bounds)) return;
    Probe probe;
    probe.ray = ray, probe.trial = *ray;
    probe.hit.solid = probe.trial.solid = (lope_solid){0};
    if (slice && (slice->count > SLICE_SHAPES || !bounds_hold(&slice->bounds, &bounds)))
        slice = NULL;
    if (!slice) gather_fixed(nearby, &bounds, cast_at_given, &probe);
    for (size_t i = 0; slice && i < slice->count; i++) {
        if (bounds_touch(&slice->shapes[i].bounds, &bounds))
            cast_at(&probe, &slice->shapes[i].shape);
    }
    for (size_t i = 0; i < nearby->moving.count; i++)
        cast_at(&probe, &nearby->moving.items[i].shape);
}
