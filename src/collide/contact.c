/* Every case reduces to a face, which is exact in double, or to a segment against a box, which is
 * solved in float near the hull. The core is such a box, with no width. */
#include "collide/contact.h"

#include "base/float3.h"
#include "collide/convex/convex.h"

typedef struct Pair {
    lope_point on_segment;
    lope_vec to_box;
    double square; /* of the distance */
} Pair;

static lope_vec to_hull(const Hull *hull, lope_point point) {
    lope_vec offset = vec_sub(point, hull->center);
    return (lope_vec){vec_dot(offset, hull->right), vec_dot(offset, hull->up),
                      vec_dot(offset, hull->forward)};
}

static lope_vec from_hull(const Hull *hull, lope_vec v) {
    return vec_add_scaled(vec_add_scaled(vec_scale(hull->right, v.x), hull->up, v.y), hull->forward,
                          v.z);
}

static lope_vec core_half(const Hull *hull) {
    return (lope_vec){0, hull->half_height, hull->half_length};
}

/* The half size of the core's AABB. */
static lope_vec core_reach(const Hull *hull) {
    return vec_add_scaled(vec_scale(vec_abs(hull->up), hull->half_height), vec_abs(hull->forward),
                          hull->half_length);
}

static lope_vec clamp_to(lope_vec v, lope_vec half) {
    return vec_min(vec_max(v, vec_negate(half)), half);
}

/* The support point of a box centred on the origin: its farthest corner along a direction. */
static lope_vec farthest_corner(lope_vec half, lope_vec direction) {
    return (lope_vec){copysign(half.x, direction.x), copysign(half.y, direction.y),
                      copysign(half.z, direction.z)};
}

typedef struct Segment {
    Float3 from, step, low, high; /* `low` and `high` are the box's corners */
} Segment;

/* Half the slope of the squared distance, at a share of the way along the segment. */
static inline float slope_at(const Segment *segment, float t) {
    Float3 point = f3_add_scaled(segment->from, segment->step, t);
    return f3_dot(f3_sub(point, f3_clamp(point, segment->low, segment->high)), segment->step);
}

/* The parameter of the segment's point nearest the box. slope_at is monotonic, and linear between
 * the places where the segment crosses the plane of a face. So those places bracket its zero, and
 * interpolation finds it. */
static float nearest_share(const Segment *segment) {
    float low = 0, high = 1, at_low = slope_at(segment, 0);
    if (at_low >= 0) return 0;
    float at_high = slope_at(segment, 1);
    if (at_high <= 0) return 1;
    for (int i = 0; i < 6; i++) {
        int axis = i / 2;
        if (segment->step.at[axis] == 0 || segment->low.at[axis] == segment->high.at[axis])
            continue;
        float plane = i % 2 ? segment->high.at[axis] : segment->low.at[axis];
        float t = (plane - segment->from.at[axis]) / segment->step.at[axis];
        if (t <= low || t >= high) continue;
        float at = slope_at(segment, t);
        if (at < 0) {
            low = t, at_low = at;
        } else {
            high = t, at_high = at;
        }
    }
    return low + (high - low) * at_low / (at_low - at_high);
}

/* Floats choose the place along the segment. The pair there is then measured in double. */
static Pair segment_to_box(lope_point from, lope_point to, lope_vec half) {
    lope_vec step = vec_sub(to, from);
    Segment segment = {f3_from(VEC_ZERO), f3_from(step), f3_from(vec_sub(vec_negate(half), from)),
                       f3_from(vec_sub(half, from))};
    Pair pair = {.on_segment = vec_add_scaled(from, step, nearest_share(&segment))};
    pair.to_box = vec_sub(clamp_to(pair.on_segment, half), pair.on_segment);
    pair.square = vec_dot(pair.to_box, pair.to_box);
    return pair;
}

/* The share of the way along an edge that is nearest the z axis between -half and half. */
static inline double share_near_axis(lope_point from, lope_vec step, double half) {
    double along = -(from.x * step.x + from.y * step.y), square = step.x * step.x + step.y * step.y;
    double share = along <= 0        ? 0
                   : along >= square ? 1
                                     : along / square,
           z = from.z + share * step.z;
    if (fabs(z) <= half) return share;
    along += (copysign(half, z) - from.z) * step.z, square += step.z * step.z;
    return along <= 0 ? 0 : along >= square ? 1 : along / square;
}

static inline lope_vec with_y_last(lope_vec v) {
    return (lope_vec){v.x, v.z, v.y};
}

/* A closed form for an edge against a capsule's core, or against the bottom segment of a long
 * body's core, which most edges are nearest. Returns false if the edge is nearer another part. */
static inline bool edge_to_segment(const Hull *hull, lope_point from, lope_vec step, Pair *pair) {
    lope_point from_bottom = {from.x, from.y + hull->half_height, from.z};
    double share = hull->half_length == 0
                       ? share_near_axis(with_y_last(from), with_y_last(step), hull->half_height)
                       : share_near_axis(from_bottom, step, hull->half_length);
    pair->on_segment = vec_add_scaled(from, step, share);
    pair->to_box = vec_sub(clamp_to(pair->on_segment, core_half(hull)), pair->on_segment);
    pair->square = vec_dot(pair->to_box, pair->to_box);
    return hull->half_length == 0 || pair->on_segment.y <= -hull->half_height;
}

/* The closest points of an edge and the core, in the hull's space. A long edge is first clipped to
 * the part that can be nearest, or floats would be too coarse. */
static Pair edge_to_core(const Hull *hull, lope_point from, lope_point to) {
    lope_vec step = vec_sub(to, from);
    Pair pair;
    if (edge_to_segment(hull, from, step, &pair)) return pair;
    double reach = hull->half_height + hull->half_length + hull->radius,
           square = vec_dot(step, step);
    if (square > 16 * reach * reach) {
        double middle = lp_clamp(-vec_dot(from, step) / square, 0, 1), span = reach / sqrt(square);
        to = vec_add_scaled(from, step, lp_min(middle + span, 1));
        from = vec_add_scaled(from, step, lp_max(middle - span, 0));
    }
    return segment_to_box(from, to, core_half(hull));
}

/* Converts a contact from the hull's space to the world's. */
static Contact placed(const Hull *hull, lope_point point, lope_vec normal, bool on_face) {
    return (Contact){vec_add(hull->center, from_hull(hull, point)), from_hull(hull, normal),
                     on_face};
}

/* The contact with a plane, under the core's deepest corner. All in the hull's space. */
static Contact under_corner(const Hull *hull, lope_point on_plane, lope_vec normal) {
    lope_point corner = farthest_corner(core_half(hull), vec_negate(normal));
    double height = vec_dot(vec_sub(corner, on_plane), normal);
    return placed(hull, vec_add_scaled(corner, normal, -height), normal, true);
}

static Contact touch_plane(const Hull *hull, const lope_shape_plane *plane) {
    lope_vec normal = plane->normal;
    lope_point corner =
        vec_add_scaled(vec_add_scaled(hull->center, hull->up,
                                      -copysign(hull->half_height, vec_dot(normal, hull->up))),
                       hull->forward, -copysign(hull->half_length, vec_dot(normal, hull->forward)));
    double height = vec_dot(vec_sub(corner, plane->point), normal);
    return (Contact){vec_add_scaled(corner, normal, -height), normal, true};
}

/* The minimum translation that frees the core from a segment through it. */
static Contact off_segment(const Hull *hull, lope_point from, lope_point to, lope_point inside) {
    static const lope_vec ways[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, -1}, {0, 0, 1}};
    lope_vec axis = vec_unit(vec_sub(to, from)), best = ways[0];
    double least = INFINITY;
    for (int i = 0; i < 5; i++) {
        lope_vec normal = vec_unit(vec_flatten(ways[i], axis));
        double depth = vec_dot(vec_abs(normal), core_half(hull)) + vec_dot(inside, normal);
        if (!vec_is_zero(normal) && depth < least) least = depth, best = normal;
    }
    return placed(hull, inside, best, false);
}

static Contact touch_round(const Hull *hull, const lope_shape_capsule *capsule) {
    lope_point from = to_hull(hull, capsule->from), to = to_hull(hull, capsule->to);
    Pair pair = edge_to_core(hull, from, to);
    Contact contact = pair.square < CORES_OVERLAP * CORES_OVERLAP
                          ? off_segment(hull, from, to, pair.on_segment)
                          : placed(hull, pair.on_segment, vec_unit(pair.to_box), false);
    contact.point = vec_add_scaled(contact.point, contact.normal, capsule->radius);
    contact.on_face = true;
    return contact;
}

/* The edge that a point is farthest outside, looking down the face's normal; -1 when it is inside
 * all three. */
static int edge_outside(const lope_point corners[3], lope_vec face, lope_point point) {
    int edge = -1;
    double most = 0;
    for (int i = 0; i < 3; i++) {
        lope_vec side = vec_sub(corners[(i + 1) % 3], corners[i]);
        double outside = vec_dot(vec_cross(vec_sub(point, corners[i]), side), face);
        if (outside > most) most = outside, edge = i;
    }
    return edge;
}

/* Finds the nearest edge, starting from a likely one. An edge is nearest when the third corner lies
 * behind it. Returns false if none is, which means that the core pierces the face. */
static bool nearest_edge(const Hull *hull, const lope_point corners[3], int first, Pair *best) {
    *best = (Pair){.square = INFINITY};
    for (int i = first; i < first + 3; i++) {
        Pair pair = edge_to_core(hull, corners[i % 3], corners[(i + 1) % 3]);
        lope_vec third = vec_sub(corners[(i + 2) % 3], pair.on_segment);
        double beyond = vec_dot(third, pair.to_box);
        if (pair.square < CORES_OVERLAP * CORES_OVERLAP) return *best = pair, false;
        if (beyond <= 0) return *best = pair, true;
        /* Rounding tilts the normal, so a corner that is level with the edge may look in front. */
        bool level = beyond * beyond <= 1e-8 * pair.square * vec_dot(third, third);
        if (level && pair.square < best->square) *best = pair;
    }
    return best->square < INFINITY;
}

static Contact touch_triangle(const Hull *hull, const lope_point triangle[3]) {
    lope_point corners[3] = {to_hull(hull, triangle[0]), to_hull(hull, triangle[1]),
                             to_hull(hull, triangle[2])};
    lope_vec face =
        vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    lope_vec normal = vec_dot(face, corners[0]) > 0 ? vec_negate(face) : face;
    lope_point deepest = farthest_corner(core_half(hull), vec_negate(normal));
    int edge = edge_outside(corners, face, deepest);
    bool in_front = vec_dot(vec_sub(deepest, corners[0]), normal) > 0;
    if (edge < 0 && in_front) return under_corner(hull, corners[0], normal);
    Pair pair;
    if (nearest_edge(hull, corners, edge < 0 ? 0 : edge, &pair)) {
        lope_vec away = vec_scale(pair.to_box, 1 / sqrt(pair.square));
        bool on_face = vec_dot(away, normal) > FACES_OWN;
        return placed(hull, pair.on_segment, on_face ? normal : away, on_face);
    }
    if (!vec_is_zero(face)) return under_corner(hull, corners[0], normal);
    lope_point inside = pair.square < INFINITY ? pair.on_segment : corners[0];
    return off_segment(hull, corners[0], corners[vec_equal(corners[0], corners[1]) ? 2 : 1],
                       inside);
}

/* Sets `share` to the parameter at which a side is nearest a point. Returns how much the squared
 * distance there is below that at the side's start. `along` is the side dotted with the vector from
 * its start to the point. */
static double side_gain(double along, double square, double *share) {
    *share = along <= 0 ? 0 : along >= square ? 1 : along / square;
    return *share * (2 * along - *share * square);
}

/* The vector from a triangle's boundary to a point. u and v are the point's barycentric weights
 * times `whole`, and say which sides the point is outside. */
static lope_vec from_rim(lope_vec ab, lope_vec ac, lope_vec ap, double u, double v, double whole) {
    double share, gain, most = -INFINITY;
    lope_vec way = ap;
    if (v <= 0) {
        most = side_gain(vec_dot(ab, ap), vec_dot(ab, ab), &share);
        way = vec_add_scaled(ap, ab, -share);
    }
    if (u <= 0) {
        gain = side_gain(vec_dot(ac, ap), vec_dot(ac, ac), &share);
        if (gain > most) most = gain, way = vec_add_scaled(ap, ac, -share);
    }
    if (u + v < whole) return way;
    lope_vec bc = vec_sub(ac, ab), bp = vec_sub(ap, ab);
    side_gain(vec_dot(bc, bp), vec_dot(bc, bc), &share);
    lope_vec other = vec_add_scaled(bp, bc, -share);
    return most == -INFINITY || vec_dot(other, other) < vec_dot(way, way) ? other : way;
}

/* A fast path: most triangles near a capsule are floor, and nearest its lower end. That holds
 * whenever the vector from the triangle to that end does not point down. */
static bool touch_underfoot(const Hull *hull, const lope_point triangle[3], Contact *contact) {
    lope_point end = vec_add_scaled(hull->center, hull->up, -hull->half_height);
    lope_vec ab = vec_sub(triangle[1], triangle[0]), ac = vec_sub(triangle[2], triangle[0]);
    lope_vec ap = vec_sub(end, triangle[0]), face = vec_cross(ab, ac), across = vec_cross(ap, face);
    double whole = vec_dot(face, face), u = -vec_dot(across, ac), v = vec_dot(across, ab);
    double height = vec_dot(ap, face);
    bool over = u > 0 && v > 0 && u + v < whole;
    lope_vec way = over ? vec_scale(face, height / whole) : from_rim(ab, ac, ap, u, v, whole);
    double square = vec_dot(way, way);
    if (vec_dot(way, hull->up) < 0 || square < CORES_OVERLAP * CORES_OVERLAP) return false;
    bool on_face = over || height * height > FACES_OWN * FACES_OWN * square * whole;
    *contact = (Contact){vec_sub(end, way), vec_scale(way, 1 / sqrt(square)), on_face};
    return true;
}

static Hull hull_in_box(const Hull *hull, const lope_shape_box *box) {
    lope_quat back = quat_inverse(box->rotation);
    Hull local = *hull;
    local.center = vec_sub(hull->center, box->center);
    if (!quat_turns(back)) return local;
    local.center = lp_quat_rotate(back, local.center);
    local.up = lp_quat_rotate(back, hull->up);
    local.forward = lp_quat_rotate(back, hull->forward);
    local.right = vec_cross(local.forward, local.up);
    return local;
}

/* The closest points of the core and a box: on the core's boundary, or between the box's nearest
 * corner and the core's flat side. */
static Pair core_to_box(const Hull *hull, lope_vec half) {
    static const double signs[5][2] = {{-1, 1}, {1, 1}, {1, -1}, {-1, -1}, {-1, 1}};
    Pair best = {.square = INFINITY};
    for (int i = 0; i < (hull->half_length > 0 ? 4 : 1); i++) {
        lope_point ends[2];
        for (int k = 0; k < 2; k++) {
            lope_vec corner = {0, signs[i + k][0] * hull->half_height,
                               signs[i + k][1] * hull->half_length};
            ends[k] = vec_add(hull->center, from_hull(hull, corner));
        }
        Pair pair = segment_to_box(ends[0], ends[1], half);
        if (pair.square < best.square) best = pair;
        /* Nothing is nearer, if the rest of the core lies behind that side. */
        double out = vec_dot(pair.to_box, i % 2 ? hull->up : hull->forward);
        if (i < 2 ? out > 0 : out < 0) return best;
    }
    if (hull->half_length == 0) return best;
    lope_vec toward = vec_scale(hull->right, vec_dot(hull->center, hull->right));
    lope_point corner = farthest_corner(half, toward);
    lope_point flank =
        vec_add(hull->center, from_hull(hull, clamp_to(to_hull(hull, corner), core_half(hull))));
    Pair pair = {flank, vec_sub(corner, flank), 0};
    pair.square = vec_dot(pair.to_box, pair.to_box);
    return pair.square < best.square ? pair : best;
}

static double box_separation(const Hull *hull, lope_vec half, lope_vec normal) {
    return vec_dot(hull->center, normal) - hull_extent(hull, normal) -
           vec_dot(vec_abs(normal), half);
}

/* Depenetrates through the face of least penetration. */
static Contact out_of_box(const Hull *hull, lope_vec half) {
    lope_vec gaps = vec_sub(vec_sub(vec_abs(hull->center), core_reach(hull)), half),
             best = VEC_ZERO;
    if (gaps.y >= gaps.x && gaps.y >= gaps.z) {
        best.y = hull->center.y < 0 ? -1 : 1;
    } else if (gaps.x >= gaps.z) {
        best.x = hull->center.x < 0 ? -1 : 1;
    } else {
        best.z = hull->center.z < 0 ? -1 : 1;
    }
    lope_point inside = clamp_to(hull->center, half);
    double depth = vec_dot(vec_abs(best), half) - vec_dot(inside, best);
    return (Contact){vec_add_scaled(inside, best, depth), best, true};
}

static Contact from_box(const lope_shape_box *box, Contact contact) {
    contact.point = vec_add_scaled(contact.point, contact.normal, box->radius);
    if (quat_turns(box->rotation)) {
        contact.point = lp_quat_rotate(box->rotation, contact.point);
        contact.normal = lp_quat_rotate(box->rotation, contact.normal);
    }
    contact.point = vec_add(box->center, contact.point);
    return contact;
}

static Contact touch_box(const Hull *hull, const lope_shape_box *box) {
    Hull local = hull_in_box(hull, box);
    Pair pair = core_to_box(&local, box->half_size);
    lope_vec normal = vec_unit(vec_negate(pair.to_box)), size = vec_abs(normal);
    Contact contact = {vec_add(pair.on_segment, pair.to_box), normal,
                       lp_max(size.x, lp_max(size.y, size.z)) > FACES_OWN};
    if (pair.square < CORES_OVERLAP * CORES_OVERLAP ||
        box_separation(&local, box->half_size, normal) < 0) {
        contact = out_of_box(&local, box->half_size);
    }
    return from_box(box, contact);
}

Contact lp_contact(const Hull *hull, const lope_shape *shape) {
    Contact contact;
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE:
        if (hull->half_length == 0 && touch_underfoot(hull, shape->triangle, &contact))
            return contact;
        return touch_triangle(hull, shape->triangle);
    case LOPE_SHAPE_BOX: return touch_box(hull, &shape->box);
    case LOPE_SHAPE_CAPSULE: return touch_round(hull, &shape->capsule);
    case LOPE_SHAPE_HULL: return lp_convex_contact(hull, &shape->hull);
    default: return touch_plane(hull, &shape->plane);
    }
}

/* A plane through the triangle's nearest corner, normal to whichever level axis of the hull leaves
 * the larger gap. */
static Contact beside_triangle(const Hull *hull, const lope_point triangle[3]) {
    lope_point middle = vec_sub(vec_add(vec_add(triangle[0], triangle[1]), triangle[2]),
                                vec_scale(hull->center, 3));
    double aside = vec_dot(middle, hull->right) / 3, ahead = vec_dot(middle, hull->forward) / 3;
    lope_vec normal = fabs(aside) > fabs(ahead) - hull->half_length
                          ? vec_scale(hull->right, aside > 0 ? -1 : 1)
                          : vec_scale(hull->forward, ahead > 0 ? -1 : 1);
    double b = vec_dot(vec_sub(triangle[1], triangle[0]), normal),
           c = vec_dot(vec_sub(triangle[2], triangle[0]), normal);
    return (Contact){triangle[b > 0 && b >= c ? 1 : c > 0 ? 2 : 0], normal, false};
}

Contact lp_contact_bound(const Hull *hull, const lope_shape *shape) {
    if (shape->kind == LOPE_SHAPE_PLANE)
        return (Contact){shape->plane.point, shape->plane.normal, true};
    if (shape->kind == LOPE_SHAPE_TRIANGLE) return beside_triangle(hull, shape->triangle);
    if (shape->kind == LOPE_SHAPE_HULL) return lp_convex_best_face(hull, &shape->hull);
    if (shape->kind != LOPE_SHAPE_BOX) return lp_contact(hull, shape);
    Hull local = hull_in_box(hull, &shape->box);
    return from_box(&shape->box, out_of_box(&local, shape->box.half_size));
}

lope_bounds lp_hull_bounds(const Hull *hull) {
    return bounds_grow(bounds_around(hull->center, core_reach(hull)), hull->radius);
}
