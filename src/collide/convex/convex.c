/* Queries on a placed convex hull. The closest points come from GJK: the point of the Minkowski
 * difference that is nearest the origin, found through a simplex of its vertices. */
#include "collide/convex/convex.h"

/* GJK ends when no vertex is nearer than the simplex by this share of the distance. */
#define CONVERGED 1e-10

/* A vertex is on a plane within this share of the hull's size. Its points may have been floats. */
#define ON_PLANE 1e-6

enum { MOST_STEPS = 64 };

static lope_point to_world(const lope_shape_hull *placed, lope_point point) {
    return vec_add(placed->position, lp_quat_rotate(placed->rotation, point));
}

static lope_vec to_own(const lope_shape_hull *placed, lope_vec direction) {
    return lp_quat_rotate(quat_inverse(placed->rotation), direction);
}

lope_shape lp_convex_triangle(const lope_shape *shape, size_t face) {
    const lope_hull *hull = shape->hull.hull;
    lope_shape triangle = {.solid = shape->solid, .part = shape->part, .kind = LOPE_SHAPE_TRIANGLE};
    for (int k = 0; k < 3; k++)
        triangle.triangle[k] = to_world(&shape->hull, hull->vertices[hull->faces[face].corners[k]]);
    return triangle;
}

static lope_point farthest_vertex(const lope_hull *hull, lope_vec direction) {
    const lope_point *best = hull->vertices;
    double most = vec_dot(*best, direction);
    for (const lope_point *at = best + 1; at < hull->vertices + hull->vertex_count; at++) {
        double height = vec_dot(*at, direction);
        if (height > most) most = height, best = at;
    }
    return *best;
}

lope_point lp_convex_support(const lope_shape_hull *placed, lope_vec direction) {
    return to_world(placed, farthest_vertex(placed->hull, to_own(placed, direction)));
}

/* ---- GJK ---- */

/* A vertex of the Minkowski difference: a corner of the core, less a vertex of the hull. */
typedef struct Difference {
    lope_vec way;
    lope_point vertex;
} Difference;

/* The vertices whose face, edge or corner is nearest the origin, and the nearest point on that. */
typedef struct Simplex {
    int count;
    Difference corners[3];
    Difference nearest;
    double square; /* of the distance */
} Simplex;

static Difference moved_toward(Difference at, Difference from, Difference to, double share) {
    return (Difference){vec_add_scaled(at.way, vec_sub(to.way, from.way), share),
                        vec_add_scaled(at.vertex, vec_sub(to.vertex, from.vertex), share)};
}

static void offer(Simplex *best, Simplex next) {
    next.square = vec_dot(next.nearest.way, next.nearest.way);
    if (next.square < best->square) *best = next;
}

static void try_edge(Simplex *best, Difference a, Difference b) {
    lope_vec edge = vec_sub(b.way, a.way);
    double along = -vec_dot(a.way, edge), square = vec_dot(edge, edge);
    if (along > 0 && along < square)
        offer(best, (Simplex){2, {a, b}, moved_toward(a, a, b, along / square), 0});
}

static void try_face(Simplex *best, Difference a, Difference b, Difference c) {
    lope_vec ab = vec_sub(b.way, a.way), ac = vec_sub(c.way, a.way), face = vec_cross(ab, ac);
    lope_vec across = vec_cross(face, a.way);
    double whole = vec_dot(face, face), u = -vec_dot(across, ac), v = vec_dot(across, ab);
    if (!(u > 0 && v > 0 && u + v < whole)) return;
    Difference nearest = moved_toward(moved_toward(a, a, b, u / whole), a, c, v / whole);
    nearest.way = vec_scale(face, vec_dot(a.way, face) / whole); /* keeps the normal exact */
    offer(best, (Simplex){3, {a, b, c}, nearest, 0});
}

/* The new vertex is nearer than the old simplex's plane, so the nearest feature holds it. */
static Simplex with_vertex(const Simplex *old, Difference added) {
    Simplex best = {.square = INFINITY};
    offer(&best, (Simplex){1, {added}, added, 0});
    for (int i = 0; i < old->count; i++) {
        try_edge(&best, old->corners[i], added);
        for (int k = 0; k < i; k++) try_face(&best, old->corners[k], old->corners[i], added);
    }
    return best;
}

static Difference least_along(const Hull *core, const lope_hull *hull, lope_vec way) {
    lope_point vertex = farthest_vertex(hull, way);
    lope_point corner =
        vec_add_scaled(vec_add_scaled(core->center, core->up,
                                      -copysign(core->half_height, vec_dot(way, core->up))),
                       core->forward, -copysign(core->half_length, vec_dot(way, core->forward)));
    return (Difference){vec_sub(corner, vertex), vertex};
}

/* If the core overlaps the hull, this ends on some pair whose plane does not separate them. */
static Simplex closest_points(const Hull *core, const lope_hull *hull, lope_vec guess) {
    Simplex simplex = with_vertex(&(Simplex){0}, least_along(core, hull, guess));
    for (int step = 0; step < MOST_STEPS && simplex.square > CORES_OVERLAP * CORES_OVERLAP;
         step++) {
        Difference added = least_along(core, hull, simplex.nearest.way);
        if (vec_dot(added.way, simplex.nearest.way) >= (1 - CONVERGED) * simplex.square) break;
        Simplex next = with_vertex(&simplex, added);
        if (next.square >= simplex.square) break;
        simplex = next;
    }
    return simplex;
}

/* ---- Contacts ---- */

static Hull core_in(const Hull *body, const lope_shape_hull *placed) {
    Hull core = *body;
    core.center = to_own(placed, vec_sub(body->center, placed->position));
    core.up = to_own(placed, body->up);
    core.forward = to_own(placed, body->forward);
    return core;
}

/* The point is under the centre of the core. */
static Contact best_face(const Hull *core, const lope_hull *hull) {
    const ConvexFace *best = hull->faces;
    double most = -INFINITY;
    for (const ConvexFace *face = best; face < hull->faces + hull->face_count; face++) {
        double gap =
            vec_dot(core->center, face->normal) - hull_extent(core, face->normal) - face->level;
        if (gap > most) most = gap, best = face;
    }
    double height = vec_dot(core->center, best->normal) - best->level;
    return (Contact){vec_add_scaled(core->center, best->normal, -height), best->normal, true};
}

static bool is_a_face(const lope_hull *hull, lope_vec normal) {
    for (size_t i = 0; i < hull->face_count; i++) {
        if (vec_dot(hull->faces[i].normal, normal) > FACES_OWN) return true;
    }
    return false;
}

static Contact placed_contact(const lope_shape_hull *placed, Contact contact) {
    return (Contact){to_world(placed, contact.point),
                     lp_quat_rotate(placed->rotation, contact.normal), contact.on_face};
}

Contact lp_convex_best_face(const Hull *body, const lope_shape_hull *placed) {
    Hull core = core_in(body, placed);
    return placed_contact(placed, best_face(&core, placed->hull));
}

/* The plane is laid on the hull's farthest vertex, so it holds however well GJK has converged. */
Contact lp_convex_contact(const Hull *body, const lope_shape_hull *placed) {
    const lope_hull *hull = placed->hull;
    Hull core = core_in(body, placed);
    Simplex pair = closest_points(&core, hull, vec_sub(core.center, bounds_center(hull->bounds)));
    if (pair.square > CORES_OVERLAP * CORES_OVERLAP) {
        lope_vec normal = vec_scale(pair.nearest.way, 1 / sqrt(pair.square));
        double beyond =
            vec_dot(vec_sub(farthest_vertex(hull, normal), pair.nearest.vertex), normal);
        Contact contact = {vec_add_scaled(pair.nearest.vertex, normal, beyond), normal,
                           is_a_face(hull, normal)};
        if (hull_gap(&core, &contact) + core.radius > 0) return placed_contact(placed, contact);
    }
    return placed_contact(placed, best_face(&core, hull));
}

double lp_convex_way_out(const lope_shape_hull *placed, lope_point point, lope_vec *normal) {
    Hull dot = {.center = point};
    Contact contact = lp_convex_contact(&dot, placed);
    *normal = contact.normal;
    return hull_gap(&dot, &contact);
}

/* The faces that meet at a touch are those that hold the middle of the touched vertices. */
lope_vec lp_convex_top_face(const lope_shape_hull *placed, lope_vec normal, lope_vec up) {
    const lope_hull *hull = placed->hull;
    lope_vec sum = VEC_ZERO, best = normal = to_own(placed, normal);
    double slack = ON_PLANE * vec_length(bounds_half(hull->bounds)), count = 0, most = -INFINITY;
    double level = vec_dot(farthest_vertex(hull, normal), normal) - slack;
    for (size_t i = 0; i < hull->vertex_count; i++) {
        if (vec_dot(hull->vertices[i], normal) >= level)
            sum = vec_add(sum, hull->vertices[i]), count++;
    }
    up = to_own(placed, up);
    for (const ConvexFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        double rise = vec_dot(face->normal, up);
        if (rise > most && vec_dot(face->normal, normal) > 0 &&
            vec_dot(sum, face->normal) / count >= face->level - slack)
            most = rise, best = face->normal;
    }
    return lp_quat_rotate(placed->rotation, best);
}
