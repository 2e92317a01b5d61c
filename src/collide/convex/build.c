/* The incremental convex hull. It is built on a grid of whole numbers, where the side of a plane is
 * exact, so coplanar and repeated points need no tolerance. The grid decides only which points make
 * each face: the vertices are the points as given. */
#include "base/bytes.h"
#include "base/error.h"
#include "base/memory.h"
#include "collide/convex/convex.h"

#include <string.h>

/* Cells along each axis. A determinant of three differences then fits in 63 bits. */
#define GRID 0x1p20

/* Points that are thinner than this share of their length are flat. Floats are good to 1e-7. */
#define FLAT 1e-6

typedef struct GridPoint {
    int64_t x, y, z;
    uint16_t source; /* the given point */
} GridPoint;

/* Anticlockwise from outside. */
typedef struct GridFace {
    uint16_t corners[3];
} GridFace;

typedef struct Builder {
    const lope_allocator *allocator;
    LP_ARRAY(GridPoint) points;
    LP_ARRAY(GridFace) faces, seen;
} Builder;

/* ---- The grid ---- */

/* The longest of the points' offsets from the first, without their parts along two unit axes. */
static lope_vec farthest_off(const lope_point *points, size_t count, lope_vec one, lope_vec two) {
    lope_vec best = VEC_ZERO;
    for (size_t i = 1; i < count; i++) {
        lope_vec off = vec_flatten(vec_flatten(vec_sub(points[i], points[0]), one), two);
        if (vec_dot(off, off) > vec_dot(best, best)) best = off;
    }
    return best;
}

static lope_vec along_axes(const lope_vec axes[3], lope_vec v) {
    return (lope_vec){vec_dot(v, axes[0]), vec_dot(v, axes[1]), vec_dot(v, axes[2])};
}

/* The axes follow the points, and each has its own scale, so a long or thin hull fills the grid
 * too. Flat points are doubled, into a prism whose sides have no area. */
static bool lay_grid(Builder *builder, const lope_point *points, size_t count, lope_error *error) {
    lope_vec longest = farthest_off(points, count, VEC_ZERO, VEC_ZERO), axes[3];
    lope_vec widest = farthest_off(points, count, axes[0] = vec_unit(longest), VEC_ZERO);
    axes[1] = vec_unit(widest), axes[2] = vec_cross(axes[0], axes[1]);
    if (vec_is_zero(axes[2]) || vec_length(widest) <= FLAT * vec_length(longest))
        return lp_refuse(error, "the points of a hull must not all lie on one line");
    lope_bounds box = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++)
        box = bounds_with(box, along_axes(axes, vec_sub(points[i], points[0])));
    lope_vec size = vec_sub(box.max, box.min);
    bool flat = size.z <= FLAT * size.x;
    if (!lp_reserve(builder->allocator, &builder->points, 2 * count)) return lp_no_memory(error);
    for (size_t i = 0; i < (flat ? 2 * count : count); i++) {
        lope_vec at = vec_sub(along_axes(axes, vec_sub(points[i % count], points[0])), box.min);
        builder->points.items[builder->points.count++] = (GridPoint){
            (int64_t)(at.x / size.x * GRID + 0.5), (int64_t)(at.y / size.y * GRID + 0.5),
            flat ? i >= count : (int64_t)(at.z / size.z * GRID + 0.5), (uint16_t)(i % count)};
    }
    return true;
}

/* In a random order, a point replaces few faces on average, whatever order the points came in. */
static void shuffle(Builder *builder) {
    GridPoint *points = builder->points.items;
    for (size_t i = builder->points.count; i > 1; i--) {
        size_t other = (size_t)((digest_whole(i, i) >> 32) % i);
        GridPoint kept = points[i - 1];
        points[i - 1] = points[other], points[other] = kept;
    }
}

/* ---- Faces ---- */

static GridPoint between(GridPoint from, GridPoint to) {
    return (GridPoint){to.x - from.x, to.y - from.y, to.z - from.z, 0};
}

static GridPoint normal_of(const Builder *builder, GridFace face) {
    const GridPoint *points = builder->points.items;
    GridPoint u = between(points[face.corners[0]], points[face.corners[1]]),
              v = between(points[face.corners[0]], points[face.corners[2]]);
    return (GridPoint){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x, 0};
}

/* Positive if the point is in front of the face. */
static int64_t side_of(const Builder *builder, GridFace face, uint16_t point) {
    GridPoint n = normal_of(builder, face),
              w = between(builder->points.items[face.corners[0]], builder->points.items[point]);
    return n.x * w.x + n.y * w.y + n.z * w.z;
}

static bool is_zero(GridPoint v) {
    return !(v.x | v.y | v.z);
}

/* The first tetrahedron. The points fill the grid along each axis, so there is one. */
static bool begin_faces(Builder *builder) {
    const GridPoint *points = builder->points.items;
    uint16_t b = 0, c = 0, d = 0;
    while (is_zero(between(points[0], points[b]))) b++;
    while (is_zero(normal_of(builder, (GridFace){{0, b, c}}))) c++;
    while (side_of(builder, (GridFace){{0, b, c}}, d) == 0) d++;
    if (side_of(builder, (GridFace){{0, b, c}}, d) > 0) {
        uint16_t kept = b;
        b = c, c = kept;
    }
    /* By Euler's formula, a hull of n points has under 2 n faces. */
    if (!lp_reserve(builder->allocator, &builder->faces, 2 * builder->points.count) ||
        !lp_reserve(builder->allocator, &builder->seen, 2 * builder->points.count))
        return false;
    const GridFace faces[] = {{{0, b, c}}, {{b, 0, d}}, {{c, b, d}}, {{0, c, d}}};
    memcpy(builder->faces.items, faces, sizeof faces);
    builder->faces.count = LP_COUNT(faces);
    return true;
}

static bool has_seen_edge(const Builder *builder, uint16_t from, uint16_t to) {
    for (size_t i = 0; i < builder->seen.count; i++) {
        const uint16_t *corners = builder->seen.items[i].corners;
        for (int k = 0; k < 3; k++) {
            if (corners[k] == from && corners[(k + 1) % 3] == to) return true;
        }
    }
    return false;
}

/* The faces that the point sees give way to a cone from it to their horizon. */
static void add_point(Builder *builder, uint16_t point) {
    GridFace *faces = builder->faces.items;
    size_t count = 0;
    builder->seen.count = 0;
    for (size_t i = 0; i < builder->faces.count; i++) {
        if (side_of(builder, faces[i], point) > 0) {
            builder->seen.items[builder->seen.count++] = faces[i];
        } else {
            faces[count++] = faces[i];
        }
    }
    for (size_t i = 0; i < builder->seen.count; i++) {
        const uint16_t *corners = builder->seen.items[i].corners;
        for (int k = 0; k < 3; k++) {
            uint16_t from = corners[k], to = corners[(k + 1) % 3];
            if (!has_seen_edge(builder, to, from)) faces[count++] = (GridFace){{from, to, point}};
        }
    }
    builder->faces.count = count;
}

/* ---- The hull ---- */

static size_t bytes_of(size_t points, size_t faces) {
    return sizeof(lope_hull) + 2 * points * sizeof(lope_point) + faces * sizeof(ConvexFace);
}

/* `numbers` has each given point's place among the vertices, from 1. */
static ConvexFace take_face(lope_hull *hull, const Builder *builder, GridFace given,
                            uint16_t *numbers) {
    ConvexFace face = {.level = -INFINITY};
    lope_point corners[3];
    for (int k = 0; k < 3; k++) {
        uint16_t source = builder->points.items[given.corners[k]].source;
        corners[k] = hull->points[source];
        if (!numbers[source]) {
            hull->vertices[hull->vertex_count++] = corners[k];
            numbers[source] = (uint16_t)hull->vertex_count;
        }
        face.corners[k] = numbers[source] - 1;
    }
    lope_vec u = vec_sub(corners[1], corners[0]), v = vec_sub(corners[2], corners[0]);
    lope_vec across = vec_cross(u, v);
    double area = vec_length(across);
    if (area > 1e-12 * (vec_dot(u, u) + vec_dot(v, v))) face.normal = vec_scale(across, 1 / area);
    return face;
}

/* Faces with no area are left out. */
static void take_faces(lope_hull *hull, const Builder *builder) {
    uint16_t numbers[LOPE_MAX_HULL_POINTS] = {0};
    for (size_t i = 0; i < builder->faces.count; i++) {
        ConvexFace face = take_face(hull, builder, builder->faces.items[i], numbers);
        if (!vec_is_zero(face.normal)) hull->faces[hull->face_count++] = face;
    }
    for (ConvexFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        for (size_t i = 0; i < hull->vertex_count; i++)
            face->level = lp_max(face->level, vec_dot(hull->vertices[i], face->normal));
    }
}

static lope_hull *make_hull(const Builder *builder, const lope_point *points, size_t count) {
    size_t bytes = bytes_of(count, builder->faces.count);
    lope_hull *hull = lp_alloc(builder->allocator, 1, bytes);
    if (!hull) return NULL;
    atomic_init(&hull->references, 1);
    hull->allocator = *builder->allocator;
    hull->bytes = bytes;
    hull->points = (lope_point *)(hull + 1);
    hull->vertices = hull->points + count;
    hull->faces = (ConvexFace *)(hull->vertices + count);
    hull->bounds = BOUNDS_EMPTY;
    for (; hull->point_count < count; hull->point_count++) {
        lope_point point = hull->points[hull->point_count] = points[hull->point_count];
        hull->bounds = bounds_with(hull->bounds, point);
        hull->digest = digest_vec(hull->digest, point);
    }
    take_faces(hull, builder);
    return hull;
}

static bool check_points(const lope_point *points, size_t count, lope_error *error) {
    if (count < 3 || count > LOPE_MAX_HULL_POINTS)
        return lp_refuse(error, "a hull must have from 3 to %d points, but has %zu",
                         LOPE_MAX_HULL_POINTS, count);
    if (!lp_check_given(points, "points", error)) return false;
    for (size_t i = 0; i < count; i++) {
        if (!lp_check_vec(points[i], "a point of the hull", error)) return false;
    }
    return true;
}

lope_hull *lope_hull_create(const lope_point *points, size_t count, const lope_allocator *given,
                            lope_error *error) {
    lope_allocator allocator;
    if (!check_points(points, count, error) || !lp_allocator_take(&allocator, given, error))
        return NULL;
    Builder builder = {.allocator = &allocator};
    lope_hull *hull = NULL;
    if (lay_grid(&builder, points, count, error)) {
        shuffle(&builder);
        if (begin_faces(&builder)) {
            for (size_t i = 0; i < builder.points.count; i++) add_point(&builder, (uint16_t)i);
            hull = make_hull(&builder, points, count);
        }
        if (!hull) (void)lp_no_memory(error);
    }
    lp_free_array(&allocator, &builder.points);
    lp_free_array(&allocator, &builder.faces);
    lp_free_array(&allocator, &builder.seen);
    return hull;
}

lope_hull *lope_hull_retain(lope_hull *hull) {
    if (hull) atomic_fetch_add(&hull->references, 1);
    return hull;
}

void lope_hull_release(lope_hull *hull) {
    if (!hull || atomic_fetch_sub(&hull->references, 1) != 1) return;
    lope_allocator allocator = hull->allocator;
    lp_free(&allocator, hull, 1, hull->bytes);
}
