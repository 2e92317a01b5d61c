#include "plot/map/level.h"

#include "support/geometry.h"

#include <stdlib.h>

#define FLOOR_COSINE 0.64 /* 50 degrees: a little past what the presets can walk */
#define RAY_LENGTH 1000.0 /* m: more than any room is high */
#define WALL_COSINE 0.09  /* 85 degrees: from above, little more than a line */

typedef struct LevelBuilder {
    MapLevel *level;
    const Projection *projection;
} LevelBuilder;

lope_bounds face_bounds(const MapFace *face) {
    lope_bounds bounds = no_bounds();
    for (size_t i = 0; i < 3; i++) enclose(&bounds, face->corners[i], 0);
    return bounds;
}

lope_hit look_down(const lope_world *world, lope_point from, lope_vec up) {
    lope_hit hit;
    lope_point to = vec_add_scaled(from, up, -RAY_LENGTH);
    bool found = lope_world_raycast(world, from, to, &hit, NULL) && hit.solid.id;
    return found ? hit : (lope_hit){.distance = INFINITY};
}

static MapFace *add_face(MapLevel *level, lope_solid solid, lope_point a, lope_point b,
                         lope_point c) {
    lope_vec normal = vec_cross(vec_sub(c, a), vec_sub(b, a)); /* map space is left-handed */
    double area = vec_length(normal);
    if (!(area > 0)) return NULL;
    double cosine = fabs(normal.z) / area;
    Slope slope = cosine > FLOOR_COSINE  ? SLOPE_FLOOR
                  : cosine > WALL_COSINE ? SLOPE_STEEP
                                         : SLOPE_WALL;
    LIST_ADD(level->faces, (MapFace){{a, b, c}, solid, slope, .faces_down = normal.z < 0});
    return &LIST_LAST(level->faces);
}

static void add_box(MapLevel *level, const Projection *projection, const lope_shape *shape) {
    /* Bits 0, 1 and 2 of a corner's number say which end of x, y and z it is at. */
    static const size_t sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                       {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const lope_shape_box *box = &shape->box;
    lope_vec half = vec_add(box->half_size, (lope_vec){box->radius, box->radius, box->radius});
    lope_point corners[8];
    for (size_t i = 0; i < COUNT(corners); i++) {
        lope_vec local = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                          i & 4 ? half.z : -half.z};
        corners[i] =
            project_point(projection, vec_add(box->center, lp_quat_rotate(box->rotation, local)));
    }
    for (size_t i = 0; i < COUNT(sides); i++) {
        const size_t *side = sides[i];
        for (size_t j = 2; j < 4; j++) {
            MapFace *face = add_face(level, shape->solid, corners[side[0]], corners[side[j - 1]],
                                     corners[side[j]]);
            if (face && face->faces_down && face->slope != SLOPE_WALL) face->role = ROLE_CEILING;
        }
    }
}

static void add_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    MapLevel *level = ((LevelBuilder *)gather->user)->level;
    const Projection *projection = ((LevelBuilder *)gather->user)->projection;
    size_t first_face = level->faces.count;
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE:
        add_face(level, shape->solid, project_point(projection, shape->triangle[0]),
                 project_point(projection, shape->triangle[1]),
                 project_point(projection, shape->triangle[2]));
        break;
    case LOPE_SHAPE_BOX: add_box(level, projection, shape); break;
    case LOPE_SHAPE_CAPSULE:
        LIST_ADD(level->capsules,
                 (MapCapsule){project_point(projection, shape->capsule.from),
                              project_point(projection, shape->capsule.to), shape->capsule.radius,
                              ROLE_PLAIN, motion != NULL, shape->solid});
        break;
    case LOPE_SHAPE_PLANE:
        LIST_ADD(level->planes,
                 (lope_shape_plane){project_point(projection, shape->plane.point),
                                    project_direction(projection, shape->plane.normal)});
        break;
    case LOPE_SHAPE_HULL: break; /* it comes as triangles */
    }
    for (size_t i = first_face; i < level->faces.count; i++) {
        level->faces.at[i].movable = motion != NULL;
        level->faces.at[i].of_box = shape->kind == LOPE_SHAPE_BOX;
    }
    level->has_movable |= motion != NULL;
}

MapLevel level_gather(const Telemetry *telemetry) {
    const double far = LOPE_MAX_COORDINATE;
    MapLevel level = {.bounds = no_bounds()};
    LevelBuilder builder = {&level, &telemetry->projection};
    lope_gather gather = {sizeof gather,    {{-far, -far, -far}, {far, far, far}},
                          .fixed = true,    .moving = true,
                          .add = add_shape, .user = &builder};
    lope_world_gather(telemetry->world, &gather, NULL);
    for (size_t i = 0; i < level.faces.count; i++)
        for (size_t j = 0; j < 3; j++) enclose(&level.bounds, level.faces.at[i].corners[j], 0);
    for (size_t i = 0; i < level.capsules.count; i++) {
        enclose(&level.bounds, level.capsules.at[i].from, level.capsules.at[i].radius);
        enclose(&level.bounds, level.capsules.at[i].to, level.capsules.at[i].radius);
    }
    return level;
}

void level_free(MapLevel *level) {
    free(level->faces.at);
    free(level->walls.at);
    free(level->capsules.at);
    free(level->planes.at);
}

MapPolygon polygon_clip(const MapPolygon *polygon, lope_vec normal, double offset) {
    MapPolygon kept = {.count = 0};
    for (size_t i = 0; i < polygon->count && kept.count + 2 <= COUNT(kept.corners); i++) {
        lope_point from = polygon->corners[i], to = polygon->corners[(i + 1) % polygon->count];
        double here = vec_dot(normal, from) - offset, next = vec_dot(normal, to) - offset;
        if (here >= 0) kept.corners[kept.count++] = from;
        if (here * next < 0) kept.corners[kept.count++] = vec_lerp(from, to, here / (here - next));
    }
    return kept;
}

static void add_plane(MapLevel *level, const lope_shape_plane *plane, lope_bounds seen,
                      double height) {
    lope_vec normal = plane->normal;
    if (normal.z < -FLOOR_COSINE) return;
    bool is_floor = normal.z > FLOOR_COSINE;
    MapPolygon sheet = {{{seen.min.x, seen.min.y, height},
                         {seen.min.x, seen.max.y, height},
                         {seen.max.x, seen.max.y, height},
                         {seen.max.x, seen.min.y, height}},
                        4};
    if (!is_floor)
        sheet = polygon_clip(&sheet, vec_scale(normal, -1), -vec_dot(normal, plane->point));
    for (size_t i = 0; is_floor && i < sheet.count; i++)
        sheet.corners[i].z -= vec_dot(normal, vec_sub(sheet.corners[i], plane->point)) / normal.z;
    for (size_t i = 2; i < sheet.count; i++) {
        MapFace *face = add_face(level, (lope_solid){0}, sheet.corners[0], sheet.corners[i - 1],
                                 sheet.corners[i]);
        if (face && !is_floor) face->slope = SLOPE_STEEP;
    }
}

void level_crop(MapLevel *level, const MapView *view, double height) {
    lope_bounds seen = view->bounds;
    size_t kept = 0;
    for (size_t i = 0; i < level->faces.count; i++) {
        lope_bounds face = face_bounds(&level->faces.at[i]);
        if (face.max.x >= seen.min.x && face.min.x <= seen.max.x && face.max.y >= seen.min.y &&
            face.min.y <= seen.max.y)
            level->faces.at[kept++] = level->faces.at[i];
    }
    level->faces.count = kept;
    for (size_t i = 0; i < level->planes.count; i++)
        add_plane(level, &level->planes.at[i], seen, height);
}
