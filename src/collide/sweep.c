/* A sphere cast against one shape. The ball's centre is a ray, and the shape is inflated by the
 * ball's radius: their Minkowski sum. */
#include "collide/convex/convex.h"
#include "collide/shape.h"

/* Metres. A ball that goes no deeper than this only grazes a shape, so one that rests on a floor
 * can be swept along it. */
#define SKIN 1e-6

/* ---- The point of a shape's surface that is nearest the ball's centre ---- */

typedef struct Nearest {
    lope_vec normal; /* the way out of the shape */
    double distance; /* negative inside it */
} Nearest;

/* `way` runs from a shape's core to the centre. A centre on the core leaves by `otherwise`. */
static Nearest along(lope_vec way, lope_vec otherwise, double rounding) {
    double length = vec_length(way);
    return (Nearest){length > 0 ? vec_scale(way, 1 / length) : otherwise, length - rounding};
}

static lope_vec from_segment(lope_point from, lope_point to, lope_point center) {
    lope_vec edge = vec_sub(to, from), way = vec_sub(center, from);
    double square = vec_dot(edge, edge);
    return square > 0 ? vec_add_scaled(way, edge, -lp_clamp(vec_dot(way, edge) / square, 0, 1))
                      : way;
}

static Nearest near_capsule(const lope_shape_capsule *capsule, lope_point center) {
    lope_vec axis = vec_unit(vec_sub(capsule->to, capsule->from));
    lope_vec aside = fabs(axis.y) < 0.9 ? (lope_vec){0, 1, 0} : (lope_vec){1, 0, 0};
    return along(from_segment(capsule->from, capsule->to, center),
                 vec_unit(vec_flatten(aside, axis)), capsule->radius);
}

/* The unit normal on the centre's side; zero for a triangle with no area. */
static lope_vec face_toward(const lope_point *corners, lope_point center) {
    lope_vec face = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    double size = vec_length(face);
    if (size == 0) return VEC_ZERO;
    return vec_scale(face, (vec_dot(vec_sub(center, corners[0]), face) < 0 ? -1 : 1) / size);
}

static Nearest near_triangle(const lope_point *corners, lope_point center) {
    lope_vec face = face_toward(corners, center), least = {INFINITY, 0, 0};
    int turns = 0;
    for (int i = 0; i < 3; i++) {
        lope_point from = corners[i], to = corners[(i + 1) % 3];
        double side = vec_dot(vec_cross(vec_sub(to, from), vec_sub(center, from)), face);
        lope_vec way = from_segment(from, to, center);
        turns += (side > 0) - (side < 0);
        if (vec_dot(way, way) < vec_dot(least, least)) least = way;
    }
    if (turns == 3 || turns == -3)
        return (Nearest){face, vec_dot(vec_sub(center, corners[0]), face)};
    return along(least, vec_is_zero(face) ? (lope_vec){0, 1, 0} : face, 0);
}

static Nearest near_box(const lope_shape_box *box, lope_point center) {
    lope_vec local = lp_quat_rotate(quat_inverse(box->rotation), vec_sub(center, box->center));
    lope_vec gaps = vec_sub(vec_abs(local), box->half_size);
    double most = lp_max(gaps.x, lp_max(gaps.y, gaps.z));
    lope_vec face = gaps.y == most   ? (lope_vec){0, 1, 0}
                    : gaps.x == most ? (lope_vec){1, 0, 0}
                                     : (lope_vec){0, 0, 1};
    Nearest nearest = along(vec_max(gaps, VEC_ZERO), face, box->radius - lp_min(most, 0));
    lope_vec n = nearest.normal;
    n = (lope_vec){copysign(n.x, local.x), copysign(n.y, local.y), copysign(n.z, local.z)};
    return (Nearest){lp_quat_rotate(box->rotation, n), nearest.distance};
}

static Nearest near_hull(const lope_shape_hull *placed, lope_point center) {
    Nearest nearest;
    nearest.distance = lp_convex_way_out(placed, center, &nearest.normal);
    return nearest;
}

static Nearest nearest_on(const lope_shape *shape, lope_point center) {
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE: return near_triangle(shape->triangle, center);
    case LOPE_SHAPE_BOX: return near_box(&shape->box, center);
    case LOPE_SHAPE_CAPSULE: return near_capsule(&shape->capsule, center);
    case LOPE_SHAPE_HULL: return near_hull(&shape->hull, center);
    default:
        return (Nearest){shape->plane.normal,
                         vec_dot(vec_sub(center, shape->plane.point), shape->plane.normal)};
    }
}

/* ---- Inflated shapes ---- */

/* An inflated triangle is its face, lifted toward the ray, and a capsule along each edge. */
static void cast_at_thick_triangle(const lope_shape *shape, double radius, Ray *ray) {
    lope_vec face = face_toward(shape->triangle, ray->from);
    lope_shape lifted = *shape, edge = {.solid = shape->solid, .kind = LOPE_SHAPE_CAPSULE};
    for (int i = 0; i < 3; i++) {
        lifted.triangle[i] = vec_add_scaled(shape->triangle[i], face, radius);
        edge.capsule =
            (lope_shape_capsule){shape->triangle[i], shape->triangle[(i + 1) % 3], radius};
        lp_shape_cast(&edge, ray);
    }
    lp_shape_cast(&lifted, ray);
}

static void cast_at_thick_hull(const lope_shape *shape, double radius, Ray *ray) {
    for (size_t i = 0; i < shape->hull.hull->face_count; i++) {
        lope_shape triangle = lp_convex_triangle(shape, i);
        lope_bounds bounds = bounds_grow(triangle_bounds(triangle.triangle), radius + SKIN);
        if (bounds_clip(&bounds, ray->from, ray->direction, &(Span){0, ray->length}))
            cast_at_thick_triangle(&triangle, radius, ray);
    }
}

/* How far a ball that starts clear of the shape goes before it touches; infinite for a miss. */
static double entry_to(const lope_shape *shape, const Ray *path, double radius) {
    Ray ray = {.from = path->from, .direction = path->direction, .length = path->ball->reach};
    lope_shape grown = *shape;
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE: cast_at_thick_triangle(shape, radius, &ray); break;
    case LOPE_SHAPE_HULL: cast_at_thick_hull(shape, radius, &ray); break;
    case LOPE_SHAPE_BOX: grown.box.radius += radius; break;
    case LOPE_SHAPE_CAPSULE: grown.capsule.radius += radius; break;
    case LOPE_SHAPE_PLANE:
        grown.plane.point = vec_add_scaled(shape->plane.point, shape->plane.normal, radius);
    }
    if (shape->kind != LOPE_SHAPE_TRIANGLE && shape->kind != LOPE_SHAPE_HULL)
        lp_shape_cast(&grown, &ray);
    return ray.solid.id ? ray.length : INFINITY;
}

/* ---- The sweep ---- */

static bool comes_near(const lope_shape *shape, const Ray *ray) {
    if (shape->kind == LOPE_SHAPE_PLANE) return true;
    lope_bounds bounds = bounds_grow(lp_shape_bounds(shape), ray->ball->radius + SKIN);
    return bounds_clip(&bounds, ray->from, ray->direction, &(Span){0, ray->length});
}

/* The distance to the touch, or minus the depth of an overlap at the start. A ball that is smaller
 * by the skin decides whether there is a hit, and the true ball where. */
static double rank_of(const lope_shape *shape, const Ray *ray) {
    double radius = ray->ball->radius, skin = lp_min(SKIN, radius / 4);
    double gap = nearest_on(shape, ray->from).distance - radius;
    if (gap < -skin) return gap;
    if (gap > ray->length || isinf(entry_to(shape, ray, radius - 2 * skin))) return INFINITY;
    double entry = gap > 0 ? entry_to(shape, ray, radius) : 0;
    return isinf(entry) ? 0 : entry; /* only rounding can put the start inside */
}

void lp_shape_sweep(const lope_shape *shape, Ray *ray) {
    Ball *ball = ray->ball;
    ball->tested++;
    double rank = comes_near(shape, ray) ? rank_of(shape, ray) : INFINITY;
    bool wins_tie =
        shape_comes_before(shape, &(lope_shape){.solid = ray->solid, .part = ball->part});
    if (isinf(rank) || (ray->solid.id && (wins_tie ? rank > ball->rank : rank >= ball->rank)))
        return;
    ray->length = lp_max(rank, 0);
    lope_point center = vec_add_scaled(ray->from, ray->direction, ray->length);
    Nearest nearest = nearest_on(shape, center);
    ray->normal = vec_add(nearest.normal, VEC_ZERO);
    ray->solid = shape->solid;
    ball->part = shape->part;
    ball->rank = rank;
    ball->point = vec_add_scaled(center, nearest.normal, -nearest.distance);
}
