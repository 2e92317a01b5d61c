#include "hosts/godot/scene/geometry.h"

#include "hosts/godot/scene/list.h"

/* A round side is cut into flats that are at most this far inside it. */
#define ROUND_TOLERANCE 0.005 /* m */

enum { FEWEST_SIDES = 12, MOST_CYLINDER_SIDES = 256, MOST_BALL_SIDES = 64 };

/* ---- Reading ---- */

static size_t keep_array(Geometry *geometry, GDExtensionVariantType type, Var array) {
    size_t count;
    gd_keep(&geometry->array, gd_convert(type, array));
    geometry->numbers = gd_to_items(geometry->array, &count);
    return count;
}

/* Godot marks a hole in a height map with NaN, or with the largest float. */
static bool is_solid(lope_point point) {
    return fabs(point.x) + fabs(point.y) + fabs(point.z) < LOPE_MAX_COORDINATE;
}

static lope_bounds bounds_of_points(const float *numbers, size_t count) {
    lope_bounds bounds = NO_BOUNDS;
    for (size_t i = 0; i < count; i++) {
        lope_point point = vec_of(numbers + 3 * i);
        if (!is_solid(point)) return NO_BOUNDS;
        bounds = box_join(bounds, box_at(point));
    }
    return bounds;
}

static lope_bounds bounds_of_triangle(const void *numbers, size_t index) {
    return bounds_of_points((const float *)numbers + 9 * index, 3);
}

static lope_point height_at(const Geometry *map, size_t column, size_t row) {
    return (lope_point){(double)column - (double)(map->columns - 1) / 2,
                        map->numbers[row * map->columns + column],
                        (double)row - (double)(map->rows - 1) / 2};
}

static void read_heights(Geometry *map, Var data) {
    size_t count = keep_array(map, GD_TYPE(PACKED_FLOAT32_ARRAY), gd_get(data, "heights"));
    map->columns = (size_t)gd_to_int(gd_get(data, "width"));
    map->rows = (size_t)gd_to_int(gd_get(data, "depth"));
    if (map->columns < 2 || map->rows < 2 || count != map->columns * map->rows) return;
    map->count = 2 * (map->columns - 1) * (map->rows - 1);
    for (size_t i = 0; i < count; i++) {
        lope_point point = height_at(map, i % map->columns, i / map->columns);
        if (is_solid(point)) map->bounds = box_join(map->bounds, box_at(point));
    }
}

static void read_plane(Geometry *geometry, Var data) {
    if (gd_type(data) != GD_TYPE(PLANE)) return;
    const float *plane = gd_inside(&data);
    double length = lope_vec_length(vec_of(plane));
    if (!(length > 0)) return;
    lope_vec normal = lope_vec_scale(vec_of(plane), 1 / length);
    geometry->plane = (lope_shape_plane){lope_vec_scale(normal, plane[3] / length), normal};
    geometry->bounds = box_grow(box_at((lope_point){0}), LOPE_MAX_COORDINATE);
}

static void set_half(Geometry *geometry, lope_vec half) {
    geometry->half = half;
    if (is_solid(half)) geometry->bounds = box_of_half(half);
}

/* The resource comes first, since Godot Physics raises an error for the data of an empty shape. */
static Var data_of(const Geometry *geometry) {
    bool known = !gd_is_nil(geometry->resource);
    if (known && geometry->kind == GEOMETRY_MESH) return gd_call(geometry->resource, "get_faces");
    if (known && geometry->kind == GEOMETRY_CONVEX)
        return gd_call(geometry->resource, "get_points");
    Var data = gd_call(gd_singleton("PhysicsServer3D"), "shape_get_data", geometry->rid);
    return geometry->kind == GEOMETRY_MESH ? gd_get(data, "faces") : data;
}

static size_t keep_points(Geometry *geometry, Var data) {
    return keep_array(geometry, GD_TYPE(PACKED_VECTOR3_ARRAY), data);
}

static void read_geometry(Geometry *geometry) {
    Var kind = gd_call(gd_singleton("PhysicsServer3D"), "shape_get_type", geometry->rid);
    geometry->kind = (GeometryKind)gd_to_int(kind);
    geometry->bounds = NO_BOUNDS;
    Var data = data_of(geometry);
    double radius = gd_to_float(geometry->kind == GEOMETRY_SPHERE ? data : gd_get(data, "radius"));
    switch (geometry->kind) {
    case GEOMETRY_PLANE: read_plane(geometry, data); break;
    case GEOMETRY_SPHERE: set_half(geometry, (lope_vec){radius, radius, radius}); break;
    case GEOMETRY_BOX: set_half(geometry, gd_to_vector(data)); break;
    case GEOMETRY_CAPSULE:
    case GEOMETRY_CYLINDER:
        set_half(geometry, (lope_vec){radius, gd_to_float(gd_get(data, "height")) / 2, radius});
        break;
    case GEOMETRY_CONVEX:
        geometry->count = keep_points(geometry, data);
        geometry->bounds = bounds_of_points(geometry->numbers, geometry->count);
        break;
    case GEOMETRY_MESH:
        geometry->count = keep_points(geometry, data) / 3;
        tree_build(&geometry->triangles, geometry->count, bounds_of_triangle, geometry->numbers);
        geometry->bounds = tree_bounds(&geometry->triangles);
        break;
    case GEOMETRY_HEIGHTS: read_heights(geometry, data); break;
    default: break;
    }
}

static void spoil(void *geometry) {
    ((Geometry *)geometry)->stale = true;
}

Geometry *geometry_take(Var table, Var rid, Var resource) {
    Geometry *geometry = table_find(table, rid);
    bool is_new = !geometry || geometry->stale;
    if (is_new) {
        geometry = gd_alloc(1, sizeof *geometry);
        gd_keep(&geometry->rid, rid);
        table_put(table, rid, geometry);
    }
    if (gd_is_nil(geometry->resource) && !gd_is_nil(resource)) {
        gd_keep(&geometry->resource, resource);
        gd_keep(&geometry->listener, gd_callback(resource, spoil, geometry));
        gd_call(resource, "connect", gd_name("changed"), geometry->listener);
    }
    if (is_new) read_geometry(geometry);
    geometry->users++;
    return geometry;
}

void geometry_drop(Var table, Geometry *geometry) {
    if (!geometry || --geometry->users > 0) return;
    if (table_find(table, geometry->rid) == geometry) table_put(table, geometry->rid, NULL);
    if (!gd_is_nil(geometry->resource))
        gd_call(geometry->resource, "disconnect", gd_name("changed"), geometry->listener);
    gd_keep(&geometry->listener, GD_NIL);
    gd_keep(&geometry->resource, GD_NIL);
    gd_keep(&geometry->array, GD_NIL);
    tree_free(&geometry->triangles);
    lope_hull_release(geometry->hull);
    free(geometry);
}

/* ---- Hulls ---- */

typedef struct Points {
    lope_point *items;
    size_t count;
} Points;

/* A multiple of 4, so that the shape has its full size along each axis. */
static int sides_for(double radius, double tolerance, int most) {
    double wanted = HALF_TURN * sqrt(radius / (2 * tolerance));
    return 4 * (int)ceil(smaller(larger(wanted, FEWEST_SIDES), most) / 4);
}

static void add_ring(Points *points, lope_vec first, int sides) {
    for (int i = 0; i < sides; i++)
        points->items[points->count++] =
            lope_vec_rotate(first, (lope_vec){0, 1, 0}, 360.0 * i / sides);
}

static void add_capsule(Points *points, lope_vec half, int sides) {
    int rings = sides / 4;
    for (int side = -1; side <= 1; side += 2) {
        points->items[points->count++] = (lope_point){0, side * half.y, 0};
        for (int ring = side > 0 && half.y <= half.x; ring < rings; ring++) {
            lope_vec first = lope_vec_rotate((lope_vec){half.x, 0, 0}, (lope_vec){0, 0, 1},
                                             90.0 * side * ring / rings);
            first.y += side * (half.y - half.x);
            add_ring(points, first, sides);
        }
    }
}

static Points outline(const Geometry *geometry, double scale) {
    Points points = {gd_scratch(geometry->count + LOPE_MAX_HULL_POINTS, sizeof(lope_point)), 0};
    lope_vec half = geometry->half;
    if (geometry->kind == GEOMETRY_CONVEX) {
        for (; points.count < geometry->count; points.count++)
            points.items[points.count] = vec_of(geometry->numbers + 3 * points.count);
    } else if (geometry->kind == GEOMETRY_BOX) {
        for (int i = 0; i < 8; i++)
            points.items[points.count++] = (lope_point){
                i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
    } else if (geometry->kind == GEOMETRY_CYLINDER) {
        int sides = sides_for(scale * half.x, ROUND_TOLERANCE, MOST_CYLINDER_SIDES);
        add_ring(&points, (lope_vec){half.x, half.y, 0}, sides);
        add_ring(&points, (lope_vec){half.x, -half.y, 0}, sides);
    } else {
        add_capsule(&points, half, sides_for(scale * half.x, ROUND_TOLERANCE / 2, MOST_BALL_SIDES));
    }
    return points;
}

lope_hull *geometry_hull(Geometry *geometry, const Affine *stretch, lope_error *error) {
    if (geometry->hull && affine_axes_match(stretch, &geometry->hull_stretch))
        return geometry->hull;
    double scale = 0;
    for (int i = 0; i < 3; i++) scale = larger(scale, lope_vec_length(stretch->axes[i]));
    Points points = outline(geometry, scale);
    for (size_t i = 0; i < points.count; i++)
        points.items[i] = affine_turn(stretch, points.items[i]);
    lope_hull_release(geometry->hull);
    geometry->hull_stretch = *stretch;
    return geometry->hull = lope_hull_create(points.items, points.count, NULL, error);
}

/* ---- Triangles ---- */

typedef struct TriangleSearch {
    const Geometry *geometry;
    lope_bounds box;
    TriangleFn *visit;
    void *user;
} TriangleSearch;

static void offer(const TriangleSearch *search, size_t index, const lope_point corners[3]) {
    lope_bounds bounds =
        box_join(box_at(corners[0]), box_join(box_at(corners[1]), box_at(corners[2])));
    if (box_touches(&bounds, &search->box)) search->visit(search->user, (uint32_t)index, corners);
}

static void offer_face(void *user, size_t index) {
    const TriangleSearch *search = user;
    const float *numbers = search->geometry->numbers + 9 * index;
    offer(search, index, (lope_point[]){vec_of(numbers), vec_of(numbers + 3), vec_of(numbers + 6)});
}

/* The diagonal is the one that both of Godot's engines take. */
static void offer_cell(const TriangleSearch *search, size_t column, size_t row) {
    const Geometry *map = search->geometry;
    lope_point strip[] = {height_at(map, column, row), height_at(map, column + 1, row),
                          height_at(map, column, row + 1), height_at(map, column + 1, row + 1)};
    size_t first = 2 * (row * (map->columns - 1) + column);
    if (!is_solid(strip[1]) || !is_solid(strip[2])) return;
    if (is_solid(strip[0])) offer(search, first, strip);
    if (is_solid(strip[3])) offer(search, first + 1, strip + 1);
}

static size_t cell_at(double place, size_t samples) {
    return (size_t)smaller(larger(place + (double)(samples - 1) / 2, 0), (double)(samples - 2));
}

void geometry_search(const Geometry *geometry, lope_bounds box, TriangleFn *visit, void *user) {
    TriangleSearch search = {geometry, box, visit, user};
    if (!box_touches(&geometry->bounds, &box)) return;
    if (geometry->kind == GEOMETRY_MESH) {
        tree_search(&geometry->triangles, &box, offer_face, &search);
        return;
    }
    size_t first = cell_at(box.min.x, geometry->columns),
           last = cell_at(box.max.x, geometry->columns);
    size_t last_row = cell_at(box.max.z, geometry->rows);
    for (size_t row = cell_at(box.min.z, geometry->rows); row <= last_row; row++) {
        for (size_t column = first; column <= last; column++) offer_cell(&search, column, row);
    }
}
