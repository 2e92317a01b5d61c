/* Finds where each column of the lattice meets the top of a shape. A second pass adds the shapes
 * that a column only passes beside, so that a plank is found however narrow it is. */
#include "collide/convex/convex.h"
#include "nav/build/tile_build.h"

/* Cells. Every point of the ground is this near some column. */
#define BESIDE 0.72

/* Radii by which a floor beside a column is moved in from its edge. */
#define FROM_EDGE 0.1

/* The least part of a face's normal along the axis, in a curved tile. */
#define LEAST_RISE 0.15

#define ON_EDGE 1e-9 /* m */

enum { WORK_A_COLUMN = 6, WORK_A_FLOOR = 10, WORK_A_RAY = 50, WORK_A_FACE = 60 };

/* One shape in one pass. */
typedef struct Raster {
    TileBuild *build;
    uint32_t shape;
    bool beside;
} Raster;

typedef struct ColumnRange {
    int x0, y0, x1, y1;
} ColumnRange;

static ColumnRange columns_in(const Raster *raster, lope_bounds box) {
    double margin = raster->beside ? BESIDE : 0, per = 1 / raster->build->spacing;
    return (ColumnRange){(int)lp_clamp(ceil(box.min.x * per - margin), 0, SIDE),
                         (int)lp_clamp(ceil(box.min.y * per - margin), 0, SIDE),
                         (int)lp_clamp(floor(box.max.x * per + margin), -1, SIDE - 1),
                         (int)lp_clamp(floor(box.max.y * per + margin), -1, SIDE - 1)};
}

static bool can_bear(const TileBuild *build, lope_vec normal) {
    return vec_dot(normal, build->frame.axes.z) >=
           (build->curved ? LEAST_RISE : build->scout.body.ground_cos);
}

/* Whether the column itself meets ground within a step of a span of heights. */
static bool has_floor_at(const TileBuild *build, int column, double low, double high) {
    const Body *body = &build->scout.body;
    double window =
        lp_max(body->step_height, BESIDE * build->spacing * lp_max(body->climb, build->curved));
    for (int32_t i = build->first_floor[column]; i != NONE; i = build->floors.items[i].next) {
        const Floor *floor = &build->floors.items[i];
        if (!floor->beside && floor->local.z >= high - window && floor->local.z <= low + window)
            return true;
    }
    return false;
}

static void add_floor(const Raster *raster, int column, lope_vec local, lope_vec normal) {
    TileBuild *build = raster->build;
    double beyond = fabs(local.z) - TILE_RISE * build->spacing;
    if (beyond > build->scout.body.radius / LEAST_RISE) return;
    if (raster->beside && has_floor_at(build, column, local.z, local.z)) return;
    Floor floor = {local, f3_from(normal), raster->shape, build->first_floor[column],
                   raster->beside};
    if (build_push(build, &build->floors, floor))
        build->first_floor[column] = (int32_t)build->floors.count - 1;
    build->scout.work += WORK_A_FLOOR;
}

/* ---- Flat faces ---- */

/* A convex face, seen from above. */
typedef struct Face {
    int count;
    Vec2 corners[4], inward[4]; /* anticlockwise; and the unit normal of the edge from each */
    lope_vec origin, normal;    /* a corner in the tile's coordinates, and the world's normal */
    Vec2 slope;
} Face;

static double height_on(const Face *face, Vec2 at) {
    return face->origin.z + v2_dot(face->slope, v2_sub(at, v2_of(face->origin)));
}

/* How far a point is outside the face's farthest edge; negative inside. */
static double outside_by(const Face *face, Vec2 at) {
    double most = -INFINITY;
    for (int i = 0; i < face->count; i++)
        most = lp_max(most, v2_dot(face->inward[i], v2_sub(face->corners[i], at)));
    return most;
}

static Vec2 nearest_on(const Face *face, Vec2 at) {
    if (outside_by(face, at) <= 0) return at;
    Vec2 nearest = at;
    double least = INFINITY;
    for (int i = 0; i < face->count; i++) {
        Vec2 from = face->corners[i], to = face->corners[(i + 1) % face->count];
        Vec2 point = v2_lerp(from, to, v2_nearest_share(from, to, at));
        Vec2 way = v2_sub(point, at);
        if (v2_dot(way, way) < least) least = v2_dot(way, way), nearest = point;
    }
    return nearest;
}

static void pass_beside(const Raster *raster, const Face *face, int column) {
    const TileBuild *build = raster->build;
    Vec2 site = site_of(build, column);
    double level = height_on(face, site), tilt = BESIDE * build->spacing * v2_length(face->slope);
    if (has_floor_at(build, column, level - tilt, level + tilt)) return;
    Vec2 at = nearest_on(face, site);
    if (v2_distance(at, site) > BESIDE * build->spacing) return;
    Vec2 within =
        v2_add_scaled(at, v2_unit(v2_sub(at, site)), FROM_EDGE * build->scout.body.radius);
    at = v2_lerp(at, nearest_on(face, within), 0.9);
    add_floor(raster, column, (lope_vec){at.x, at.y, height_on(face, at)}, face->normal);
}

static void raster_face(const Raster *raster, const lope_point *corners, int count,
                        lope_vec normal) {
    TileBuild *build = raster->build;
    lope_vec tilt = chart_to_local(&build->frame.axes, normal);
    Face face = {.count = count, .normal = normal, .slope = {-tilt.x / tilt.z, -tilt.y / tilt.z}};
    lope_bounds box = BOUNDS_EMPTY;
    bool clockwise =
        vec_dot(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])),
                normal) < 0;
    for (int i = 0; i < count; i++) {
        face.origin = tile_to_local(&build->frame, corners[clockwise ? count - 1 - i : i]);
        face.corners[i] = v2_of(face.origin);
        box = bounds_with(box, face.origin);
    }
    for (int i = 0; i < count; i++)
        face.inward[i] = v2_unit(v2_left(v2_sub(face.corners[(i + 1) % count], face.corners[i])));
    ColumnRange range = columns_in(raster, box);
    build->scout.work += WORK_A_FACE;
    for (int y = range.y0; y <= range.y1; y++) {
        for (int x = range.x0; x <= range.x1; x++) {
            Vec2 site = {x * build->spacing, y * build->spacing};
            double outside = outside_by(&face, site);
            build->scout.work += WORK_A_COLUMN;
            if (!raster->beside && outside <= ON_EDGE)
                add_floor(raster, y * SIDE + x, (lope_vec){site.x, site.y, height_on(&face, site)},
                          normal);
            if (raster->beside && outside > ON_EDGE && outside <= BESIDE * build->spacing)
                pass_beside(raster, &face, y * SIDE + x);
        }
    }
}

/* Of a rounded box, only the flat part of each face. */
static void raster_box(const Raster *raster, const lope_shape_box *box) {
    static const lope_vec units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    lope_vec axes[3], halves[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = lp_quat_rotate(box->rotation, units[i]);
        if (vec_dot(axes[i], raster->build->frame.axes.z) < 0) axes[i] = vec_negate(axes[i]);
        halves[i] = vec_scale(axes[i], lp_max(vec_part(box->half_size, i), INSIDE));
    }
    for (int i = 0; i < 3; i++) {
        if (!can_bear(raster->build, axes[i])) continue;
        lope_point middle =
            vec_add_scaled(box->center, axes[i], vec_part(box->half_size, i) + box->radius);
        lope_vec u = halves[(i + 1) % 3], v = halves[(i + 2) % 3];
        lope_point near = vec_sub(middle, v), far = vec_add(middle, v);
        const lope_point corners[] = {vec_sub(near, u), vec_add(near, u), vec_add(far, u),
                                      vec_sub(far, u)};
        raster_face(raster, corners, 4, axes[i]);
    }
}

static void raster_hull(const Raster *raster, const lope_shape *shape) {
    for (size_t i = 0; i < shape->hull.hull->face_count; i++) {
        lope_vec normal = convex_normal(&shape->hull, i);
        if (can_bear(raster->build, normal))
            raster_face(raster, lp_convex_triangle(shape, i).triangle, 3, normal);
    }
}

/* ---- Round shapes and planes ---- */

static void cast_down(const Raster *raster, int column, Vec2 at, double top) {
    TileBuild *build = raster->build;
    Ray ray = {.from = tile_to_world(&build->frame, (lope_vec){at.x, at.y, top}),
               .direction = vec_negate(build->frame.axes.z),
               .length = 2 * (top + 2 * TILE_RISE * build->spacing)};
    lp_shape_cast(&build->shapes.items[raster->shape].world.shape, &ray);
    build->scout.work += WORK_A_RAY;
    if (ray.solid.id && can_bear(build, ray.normal))
        add_floor(raster, column, (lope_vec){at.x, at.y, top - ray.length}, ray.normal);
}

/* A column that passes beside a log takes the log's ridge. */
static void raster_round(const Raster *raster, const lope_shape *shape) {
    TileBuild *build = raster->build;
    const LocalBox *own = &build->all.items[raster->shape].box;
    ColumnRange range = columns_in(
        raster, (lope_bounds){{own->low[0], own->low[1], 0}, {own->high[0], own->high[1], 0}});
    double top = (TILE_RISE + 1) * build->spacing;
    Vec2 from = {0}, to = {0};
    if (raster->beside) {
        from = v2_of(tile_to_local(&build->frame, shape->capsule.from));
        to = v2_of(tile_to_local(&build->frame, shape->capsule.to));
    }
    for (int y = range.y0; y <= range.y1; y++) {
        for (int x = range.x0; x <= range.x1; x++) {
            Vec2 site = {x * build->spacing, y * build->spacing};
            Vec2 at = raster->beside ? v2_lerp(from, to, v2_nearest_share(from, to, site)) : site;
            if (v2_distance(at, site) <= BESIDE * build->spacing)
                cast_down(raster, y * SIDE + x, at, top);
        }
    }
}

bool lp_build_floors(TileBuild *build, size_t unit) {
    size_t count = build->shapes.count;
    for (int i = 0; unit == 0 && i < COLUMNS; i++) build->first_floor[i] = NONE;
    if (unit >= 2 * count) return lp_build_index_shapes(build), false;
    Raster raster = {build, (uint32_t)(unit % count), unit >= count};
    const TileShape *own = &build->shapes.items[raster.shape];
    const lope_shape *shape = &own->world.shape;
    if (shape->kind == LOPE_SHAPE_TRIANGLE) {
        if (own->may_bear) raster_face(&raster, shape->triangle, 3, own->normal);
        return true;
    }
    if (shape->kind == LOPE_SHAPE_HULL) return raster_hull(&raster, shape), true;
    bool is_box = shape->kind == LOPE_SHAPE_BOX, is_round = !is_box || shape->box.radius > 0;
    if (is_box && (raster.beside || !is_round)) {
        raster_box(&raster, &shape->box);
    } else if (!raster.beside || shape->kind == LOPE_SHAPE_CAPSULE) {
        raster_round(&raster, shape);
    }
    return true;
}
