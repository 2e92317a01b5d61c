#include "gravity/pull.h"

#include "collide/convex/convex.h"

Pull lp_pull_to_point(lope_point source, lope_point point) {
    return (Pull){vec_unit(vec_sub(source, point)), vec_distance(source, point)};
}

Pull lp_pull_to_line(lope_point from, lope_point to, lope_point point) {
    lope_vec line = vec_sub(to, from);
    double share =
        vec_is_zero(line) ? 0 : vec_dot(vec_sub(point, from), line) / vec_dot(line, line);
    return lp_pull_to_point(vec_add_scaled(from, line, lp_clamp(share, 0, 1)), point);
}

Pull lp_pull_to_box(lope_vec extent, lope_point point) {
    lope_vec beyond = vec_add_scaled(vec_abs(point), extent, -0.5), out = vec_max(beyond, VEC_ZERO);
    double distance = vec_length(out);
    if (distance < VEC_TINY) {
        distance = lp_max(beyond.x, lp_max(beyond.y, beyond.z));
        out = beyond.y == distance   ? (lope_vec){0, 1, 0}
              : beyond.x == distance ? (lope_vec){1, 0, 0}
                                     : (lope_vec){0, 0, 1};
    }
    lope_vec in = {-copysign(out.x, point.x), -copysign(out.y, point.y), -copysign(out.z, point.z)};
    return (Pull){vec_unit(in), distance};
}

/* ---- Triangles ----
 * The way to the nearest point jumps in every concave crease. So the pull is toward a weighted mean
 * m of points c on the surface, measured from the point that is pulled. The weights w and the
 * points are those with the least
 *
 *     sum(w |c|^2) + |m|^2,    where m = sum(w c).
 *
 * This is strictly convex in m, so there is one answer, and it changes continuously. It depends
 * only on the surface, and not on how that is cut into triangles. At the answer, each c is a
 * nearest point to the probe at -m. So over convex ground m is just the nearest point, and a wall
 * begins to count when it is within twice the height above the floor.
 *
 * The solver is pairwise Frank-Wolfe. A search from the probe finds a nearer triangle, if there is
 * one. Weight then moves from the farthest of the points to the nearest, and each point moves on
 * its own triangle. */

/* Metres. A point that is nearer than this to a triangle is on it. */
#define ON_TRIANGLE 1e-7

/* The share of a squared distance by which a point must be nearer, to be worth any weight. */
#define NEARER 1e-9

/* The share of the distance by which the mean may still be moving when the solver stops. */
#define BALANCED 1e-6

enum { MOST_ANCHORS = 8, MOST_SEARCHES = 24, MOST_ROUNDS = 24 };

typedef struct Anchor {
    lope_point corners[3], point;
    double weight;
} Anchor;

typedef struct Blend {
    Anchor anchors[MOST_ANCHORS];
    size_t count;
    lope_vec mean;
} Blend;

static double square_to_probe(const Blend *blend, const Anchor *anchor) {
    lope_vec way = vec_add(anchor->point, blend->mean);
    return vec_dot(way, way);
}

/* Replaces an anchor that has lost its weight, if there is one. False if there is no room. */
static bool add_anchor(Blend *blend, const Solid *solid, lope_point origin, NearestPoint found) {
    size_t at = 0;
    while (at < blend->count && blend->anchors[at].weight > 0) at++;
    if (at == MOST_ANCHORS) return false;
    blend->count += at == blend->count;
    Anchor *anchor = &blend->anchors[at];
    *anchor = (Anchor){.point = vec_sub(found.point, origin)};
    lp_solid_triangle(solid, found.triangle, anchor->corners);
    for (int i = 0; i < 3; i++) anchor->corners[i] = vec_sub(anchor->corners[i], origin);
    return true;
}

/* With the rest of the mean held at r, the best point is the nearest to -r / (1 + w). Returns the
 * square of its move. */
static double slide_anchor(Blend *blend, Anchor *anchor) {
    lope_vec rest = vec_add_scaled(blend->mean, anchor->point, -anchor->weight),
             was = anchor->point;
    anchor->point =
        lp_triangle_nearest(anchor->corners, vec_scale(rest, -1 / (1 + anchor->weight)));
    blend->mean = vec_add_scaled(rest, anchor->point, anchor->weight);
    lope_vec move = vec_sub(anchor->point, was);
    return vec_dot(move, move);
}

/* Moves as much weight as is best from the farthest anchor to the nearest. False if they are
 * equally near. */
static bool shift_weight(Blend *blend) {
    Anchor *nearest = NULL, *farthest = NULL;
    double least = INFINITY, most = -INFINITY;
    for (Anchor *anchor = blend->anchors; anchor < blend->anchors + blend->count; anchor++) {
        double square = square_to_probe(blend, anchor);
        if (square < least) least = square, nearest = anchor;
        if (square > most && anchor->weight > 0) most = square, farthest = anchor;
    }
    if (!nearest || !farthest || most - least <= BALANCED * most) return false;
    lope_vec between = vec_sub(nearest->point, farthest->point);
    double moved = lp_min(farthest->weight, (most - least) / (2 * vec_dot(between, between)));
    nearest->weight += moved, farthest->weight -= moved;
    blend->mean = vec_add_scaled(blend->mean, between, moved);
    return true;
}

static void balance(Blend *blend) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool shifted = shift_weight(blend);
        double slid = 0;
        for (size_t i = 0; i < blend->count; i++) slid += slide_anchor(blend, &blend->anchors[i]);
        if (!shifted && slid <= BALANCED * BALANCED * vec_dot(blend->mean, blend->mean)) return;
    }
}

/* Only a point that is nearer than all the anchors is news. */
static double square_to_beat(const Blend *blend) {
    double least = INFINITY;
    for (size_t i = 0; i < blend->count; i++) {
        Anchor best = blend->anchors[i];
        best.point = lp_triangle_nearest(best.corners, vec_negate(blend->mean));
        least = lp_min(least, square_to_probe(blend, &best));
    }
    return least * (1 - NEARER);
}

static Pull pull_to_triangles(const Solid *solid, lope_point point, double within) {
    NearestPoint found = {.square = within * within};
    if (!lp_solid_find_nearer(solid, point, &found)) return (Pull){VEC_ZERO, INFINITY};
    double distance = sqrt(found.square);
    if (distance < ON_TRIANGLE) return (Pull){vec_negate(lp_solid_front(solid, found.triangle)), 0};
    Blend blend;
    blend.count = 0;
    add_anchor(&blend, solid, point, found);
    blend.anchors->weight = 1;
    blend.mean = blend.anchors->point;
    for (int search = 0; search < MOST_SEARCHES; search++) {
        found.square = square_to_beat(&blend);
        if (!lp_solid_find_nearer(solid, vec_sub(point, blend.mean), &found) ||
            !add_anchor(&blend, solid, point, found))
            break;
        balance(&blend);
    }
    return (Pull){vec_unit(blend.mean), distance};
}

Pull lp_pull_to_solid(const Solid *solid, lope_point point, double within) {
    const lope_shape *shape = &solid->shape;
    if (solid_has_triangles(solid)) return pull_to_triangles(solid, point, within);
    if (shape->kind == LOPE_SHAPE_BOX)
        return lp_pull_to_box(vec_scale(shape->box.half_size, 2), point);
    if (shape->kind == LOPE_SHAPE_PLANE)
        return (Pull){vec_negate(shape->plane.normal), vec_dot(point, shape->plane.normal)};
    if (shape->kind == LOPE_SHAPE_HULL) {
        lope_vec out;
        double distance = lp_convex_way_out(&shape->hull, point, &out);
        return (Pull){vec_negate(out), distance};
    }
    Pull pull = lp_pull_to_line(shape->capsule.from, shape->capsule.to, point);
    pull.distance -= shape->capsule.radius;
    return pull;
}
