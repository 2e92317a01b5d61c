#include "level.h"

#include "geometry.h"

#include <stdlib.h>

#define FLOOR_COSINE 0.64 /* 50 degrees: a little past what the presets can walk */
#define RAY_LENGTH 1000.0 /* m: more than any room is high */
#define WALL_COSINE 0.09  /* 85 degrees: from above, little more than a line */

typedef struct Gatherer {
    Level *level;
    const Plan *plan;
} Gatherer;

lope_bounds face_bounds(const Face *face) {
    lope_bounds bounds = no_bounds();
    for (size_t i = 0; i < 3; i++) enclose(&bounds, face->corners[i], 0);
    return bounds;
}

lope_hit look_down(const lope_world *world, lope_point from, lope_vec up) {
    lope_hit hit;
    lope_point to = add(from, times(up, -RAY_LENGTH));
    bool found = lope_world_raycast(world, from, to, &hit, NULL) && hit.solid.id;
    return found ? hit : (lope_hit){.distance = INFINITY};
}

static Face *add_face(Level *level, lope_solid solid, lope_point a, lope_point b, lope_point c) {
    lope_vec normal = cross(subtract(c, a), subtract(b, a)); /* the plan is left-handed */
    double area = length(normal);
    if (!(area > 0)) return NULL;
    double cosine = fabs(normal.z) / area;
    Slope slope = cosine > FLOOR_COSINE  ? SLOPE_FLOOR
                  : cosine > WALL_COSINE ? SLOPE_STEEP
                                         : SLOPE_WALL;
    LIST_ADD(level->faces, (Face){{a, b, c}, solid, slope, .faces_down = normal.z < 0});
    return &LIST_LAST(level->faces);
}

static lope_vec rotate(lope_quat q, lope_vec v) {
    lope_vec axis = {q.x, q.y, q.z}, twice = times(cross(axis, v), 2);
    return add(add(v, times(twice, q.w)), cross(axis, twice));
}

static void add_box(Level *level, const Plan *plan, const lope_shape *shape) {
    /* Bits 0, 1 and 2 of a corner's number say which end of x, y and z it is at. */
    static const size_t sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                       {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const lope_shape_box *box = &shape->box;
    lope_vec half = add(box->half_size, (lope_vec){box->radius, box->radius, box->radius});
    lope_point corners[8];
    for (size_t i = 0; i < COUNT(corners); i++) {
        lope_vec local = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                          i & 4 ? half.z : -half.z};
        corners[i] = plan_point(plan, add(box->center, rotate(box->rotation, local)));
    }
    for (size_t i = 0; i < COUNT(sides); i++) {
        const size_t *side = sides[i];
        for (size_t j = 2; j < 4; j++) {
            Face *face = add_face(level, shape->solid, corners[side[0]], corners[side[j - 1]],
                                  corners[side[j]]);
            if (face && face->faces_down && face->slope != SLOPE_WALL) face->role = ROLE_CEILING;
        }
    }
}

static void add_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    Level *level = ((Gatherer *)gather->user)->level;
    const Plan *plan = ((Gatherer *)gather->user)->plan;
    size_t first_face = level->faces.count;
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE:
        add_face(level, shape->solid, plan_point(plan, shape->triangle[0]),
                 plan_point(plan, shape->triangle[1]), plan_point(plan, shape->triangle[2]));
        break;
    case LOPE_SHAPE_BOX: add_box(level, plan, shape); break;
    case LOPE_SHAPE_CAPSULE:
        LIST_ADD(level->balls,
                 (Ball){plan_point(plan, shape->capsule.from), plan_point(plan, shape->capsule.to),
                        shape->capsule.radius, ROLE_PLAIN, motion != NULL, shape->solid});
        break;
    case LOPE_SHAPE_PLANE:
        LIST_ADD(level->planes, (lope_shape_plane){plan_point(plan, shape->plane.point),
                                                   plan_direction(plan, shape->plane.normal)});
        break;
    }
    for (size_t i = first_face; i < level->faces.count; i++) {
        level->faces.at[i].movable = motion != NULL;
        level->faces.at[i].of_box = shape->kind == LOPE_SHAPE_BOX;
    }
    level->has_movable |= motion != NULL;
}

Level level_gather(const Chronicle *chronicle) {
    const double far = LOPE_MAX_COORDINATE;
    Level level = {.bounds = no_bounds()};
    Gatherer gatherer = {&level, &chronicle->plan};
    lope_gather gather = {sizeof gather,    {{-far, -far, -far}, {far, far, far}},
                          .fixed = true,    .moving = true,
                          .add = add_shape, .user = &gatherer};
    lope_world_gather(chronicle->world, &gather, NULL);
    for (size_t i = 0; i < level.faces.count; i++)
        for (size_t j = 0; j < 3; j++) enclose(&level.bounds, level.faces.at[i].corners[j], 0);
    for (size_t i = 0; i < level.balls.count; i++) {
        enclose(&level.bounds, level.balls.at[i].from, level.balls.at[i].radius);
        enclose(&level.bounds, level.balls.at[i].to, level.balls.at[i].radius);
    }
    return level;
}

void level_free(Level *level) {
    free(level->faces.at);
    free(level->walls.at);
    free(level->balls.at);
    free(level->planes.at);
}

Polygon polygon_clip(const Polygon *polygon, lope_vec normal, double offset) {
    Polygon kept = {.count = 0};
    for (size_t i = 0; i < polygon->count && kept.count + 2 <= COUNT(kept.corners); i++) {
        lope_point from = polygon->corners[i], to = polygon->corners[(i + 1) % polygon->count];
        double here = dot(normal, from) - offset, next = dot(normal, to) - offset;
        if (here >= 0) kept.corners[kept.count++] = from;
        if (here * next < 0) kept.corners[kept.count++] = between(from, to, here / (here - next));
    }
    return kept;
}

static void add_plane(Level *level, const lope_shape_plane *plane, lope_bounds seen,
                      double height) {
    lope_vec normal = plane->normal;
    if (normal.z < -FLOOR_COSINE) return;
    bool is_floor = normal.z > FLOOR_COSINE;
    Polygon sheet = {{{seen.min.x, seen.min.y, height},
                      {seen.min.x, seen.max.y, height},
                      {seen.max.x, seen.max.y, height},
                      {seen.max.x, seen.min.y, height}},
                     4};
    if (!is_floor) sheet = polygon_clip(&sheet, times(normal, -1), -dot(normal, plane->point));
    for (size_t i = 0; is_floor && i < sheet.count; i++)
        sheet.corners[i].z -= dot(normal, subtract(sheet.corners[i], plane->point)) / normal.z;
    for (size_t i = 2; i < sheet.count; i++) {
        Face *face = add_face(level, (lope_solid){0}, sheet.corners[0], sheet.corners[i - 1],
                              sheet.corners[i]);
        if (face && !is_floor) face->slope = SLOPE_STEEP;
    }
}

void level_crop(Level *level, const View *view, double height) {
    lope_bounds seen = view->plan;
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
