/* Ear clipping. An ear is a convex corner whose triangle holds no other part of the outline, so
 * cutting it off leaves a smaller polygon. A cut changes only the two corners beside it, so only
 * they are tried again; and a grid finds the corners near a triangle. */
#include "formats/triangulate.h"

#include "base/memory.h"
#include "base/vec.h"

#include <float.h>
#include <string.h>

/* A corner counts as on a line if it is within this many rounding steps of the largest
 * coordinate. */
#define ROUNDINGS 16

/* A simple outline needs one pass over its corners, and one that touches itself needs a few. */
enum { MOST_PASSES = 16 };

typedef struct RingVertex {
    double x, y; /* in the polygon's plane, wound anticlockwise and scaled to about 1 */
    struct RingVertex *before, *after; /* NULL once it is cut off */
    struct RingVertex *next_in_cell;
    size_t place; /* the index of its latest entry in the queue */
    uint32_t vertex;
} RingVertex;

typedef struct Outline {
    RingVertex *corners;
    size_t count, remaining;
    double flat; /* twice the area below which a triangle counts as degenerate */
    RingVertex **cells;
    size_t side; /* cells along each side of the grid */
    RingVertex **queue;
    size_t queued;
    uint32_t *out;
} Outline;

static lope_vec offset_of(Polygon polygon, size_t i) {
    return vec_sub(polygon.vertices[polygon.corners[i]], polygon.vertices[polygon.corners[0]]);
}

static double reach_of(Polygon polygon) {
    double reach = VEC_TINY;
    for (size_t i = 1; i < polygon.count; i++)
        reach = lp_max(reach, vec_length(offset_of(polygon, i)));
    return reach;
}

/* Returns the outline's mean normal, or zero if it encloses no area. */
static lope_vec normal_of(Polygon polygon, double reach) {
    lope_vec sum = VEC_ZERO;
    for (size_t i = 2; i < polygon.count; i++) {
        sum = vec_add(sum, vec_cross(offset_of(polygon, i - 1), offset_of(polygon, i)));
    }
    return vec_unit(vec_scale(sum, 1 / (reach * reach)));
}

/* Coordinates run from -1 to 1. */
static size_t cell_along(const Outline *outline, double coordinate) {
    double side = (double)outline->side;
    return (size_t)lp_clamp((coordinate + 1) / 2 * side, 0, side - 1);
}

static void lay_flat(Outline *outline, Polygon polygon) {
    double reach = reach_of(polygon);
    lope_vec normal = normal_of(polygon, reach);
    lope_vec across = fabs(normal.x) < 0.5 ? (lope_vec){1, 0, 0} : (lope_vec){0, 1, 0};
    lope_vec y_axis = vec_unit(vec_cross(normal, across)), x_axis = vec_cross(y_axis, normal);
    outline->flat =
        ROUNDINGS * DBL_EPSILON * (1 + vec_length(polygon.vertices[polygon.corners[0]]) / reach);
    for (size_t i = 0; i < polygon.count; i++) {
        lope_vec offset = offset_of(polygon, i);
        outline->corners[i] = (RingVertex){
            .x = vec_dot(offset, x_axis) / reach,
            .y = vec_dot(offset, y_axis) / reach,
            .before = &outline->corners[(i + polygon.count - 1) % polygon.count],
            .after = &outline->corners[(i + 1) % polygon.count],
            .vertex = polygon.corners[i],
        };
    }
}

/* 1 if `c` is left of the line from `a` to `b`, -1 if it is right of it, and 0 if on it. */
static int side_of(const Outline *outline, const RingVertex *a, const RingVertex *b,
                   const RingVertex *c) {
    double x = b->x - a->x, y = b->y - a->y, u = c->x - a->x, v = c->y - a->y;
    double area = x * v - y * u, flat = outline->flat * (fabs(x) + fabs(y) + fabs(u) + fabs(v));
    return (area > flat) - (area < -flat);
}

static int bend_at(const Outline *outline, const RingVertex *corner) {
    return side_of(outline, corner->before, corner, corner->after);
}

static bool coincide(const RingVertex *a, const RingVertex *b) {
    return a->x == b->x && a->y == b->y;
}

/* A repeated point, or the tip of a line that goes out and comes back. */
static bool is_spike(const Outline *outline, const RingVertex *b) {
    const RingVertex *a = b->before, *c = b->after;
    return bend_at(outline, b) == 0 &&
           (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y) <= 0;
}

/* Whether `other` stops the corner `b` from being an ear. If any corner lies in the ear's triangle,
 * a reflex one does. A corner that coincides with one of the triangle's own, as in a keyhole,
 * blocks the ear only if it retraces both of the ear's edges, since the area between them may then
 * be empty. */
static bool blocks(const Outline *outline, const RingVertex *other, const RingVertex *b) {
    const RingVertex *a = b->before, *c = b->after;
    if (!other->after || coincide(other, a) || coincide(other, c)) return false;
    if (coincide(other, b)) {
        return bend_at(outline, other) < 0 && side_of(outline, a, b, other->after) == 0 &&
               side_of(outline, b, c, other->before) == 0;
    }
    return side_of(outline, c, a, other) >= 0 && side_of(outline, a, b, other) >= 0 &&
           side_of(outline, b, c, other) >= 0 && bend_at(outline, other) <= 0;
}

typedef struct CellRange {
    size_t first, last;
} CellRange;

static CellRange cells_across(const Outline *outline, double a, double b, double c) {
    return (CellRange){cell_along(outline, lp_min(a, lp_min(b, c)) - outline->flat),
                       cell_along(outline, lp_max(a, lp_max(b, c)) + outline->flat)};
}

static bool is_ear(const Outline *outline, const RingVertex *b) {
    if (bend_at(outline, b) <= 0) return false;
    CellRange columns = cells_across(outline, b->before->x, b->x, b->after->x);
    CellRange rows = cells_across(outline, b->before->y, b->y, b->after->y);
    for (size_t row = rows.first; row <= rows.last; row++) {
        for (size_t column = columns.first; column <= columns.last; column++) {
            const RingVertex *other = outline->cells[row * outline->side + column];
            for (; other; other = other->next_in_cell) {
                if (blocks(outline, other, b)) return false;
            }
        }
    }
    return true;
}

static void fill_grid(Outline *outline) {
    for (RingVertex *c = outline->corners; c < outline->corners + outline->count; c++) {
        size_t cell = cell_along(outline, c->y) * outline->side + cell_along(outline, c->x);
        c->next_in_cell = outline->cells[cell];
        outline->cells[cell] = c;
    }
}

/* A corner that is already waiting moves to the back, so cuts spread out and make no long fan. */
static void enqueue(Outline *outline, RingVertex *corner) {
    corner->place = outline->queued;
    outline->queue[outline->queued++] = corner;
}

/* Returns the corner before the one cut off. */
static RingVertex *cut(Outline *outline, RingVertex *b) {
    RingVertex *a = b->before, *c = b->after;
    *outline->out++ = a->vertex;
    *outline->out++ = b->vertex;
    *outline->out++ = c->vertex;
    outline->remaining--;
    a->after = c;
    c->before = a;
    b->before = b->after = NULL;
    enqueue(outline, a);
    enqueue(outline, c);
    return a;
}

/* Clears the spikes at both ends of an edge. They must go before any ear is tried, because the
 * corners beside one say nothing about which side is inside. */
static void cut_spikes(Outline *outline, RingVertex *corner) {
    while (outline->remaining > 2) {
        RingVertex *tip = is_spike(outline, corner) ? corner : corner->after;
        if (!is_spike(outline, tip)) return;
        corner = cut(outline, tip);
    }
}

/* False if nothing could be cut. It starts at the second corner, which splits a convex quad from
 * its first corner to its third, as modelling tools do. */
static bool cut_ears(Outline *outline) {
    size_t before = outline->remaining;
    outline->queued = 0;
    for (size_t i = 1; i <= outline->count; i++) {
        RingVertex *corner = &outline->corners[i % outline->count];
        enqueue(outline, corner);
        if (corner->after) cut_spikes(outline, corner);
    }
    for (size_t place = 0; place < outline->queued && outline->remaining > 2; place++) {
        RingVertex *corner = outline->queue[place];
        if (corner->after && corner->place == place && is_ear(outline, corner)) {
            cut_spikes(outline, cut(outline, corner));
        }
    }
    return outline->remaining < before;
}

static void fill(Outline *outline) {
    for (int pass = 0; pass < MOST_PASSES && outline->remaining > 2; pass++) {
        if (!cut_ears(outline)) break;
    }
    /* Anything left crosses itself, and becomes a fan. */
    outline->queued = 0;
    for (size_t i = 0; outline->remaining > 2; i++) {
        if (outline->corners[i].after) cut(outline, &outline->corners[i]);
    }
}

bool lp_triangulate(Polygon polygon, uint32_t *triangles, const lope_allocator *allocator) {
    size_t count = polygon.count, side = (size_t)sqrt((double)count);
    if (count == 3) {
        memcpy(triangles, polygon.corners, 3 * sizeof *triangles);
        return true;
    }
    /* A pass queues each corner once, and two more for each cut. */
    size_t queue_size = 3 * count, pointers = queue_size + side * side;
    Outline outline = {.count = count, .remaining = count, .side = side, .out = triangles};
    outline.corners = lp_alloc(allocator, count, sizeof(RingVertex));
    outline.queue = lp_alloc(allocator, pointers, sizeof(RingVertex *));
    bool allocated = outline.corners && outline.queue;
    if (allocated) {
        outline.cells = outline.queue + queue_size;
        lay_flat(&outline, polygon);
        fill_grid(&outline);
        fill(&outline);
    }
    lp_free(allocator, outline.corners, count, sizeof(RingVertex));
    lp_free(allocator, outline.queue, pointers, sizeof(RingVertex *));
    return allocated;
}
