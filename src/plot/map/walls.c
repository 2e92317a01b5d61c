/* Classifies vertical faces as walls, steps or seams, by the ground on each side. A face's own size
 * says little, because levels are built of overlapping pieces. */
#include "plot/map/level.h"

#include "support/geometry.h"

#include <stdlib.h>

#define STEP_HEIGHT 0.45  /* m: a little over what the presets climb */
#define FLUSH 0.04        /* m: a smaller drop is a seam */
#define DOOR_HEIGHT 1.5   /* m: with this much room under it, a face is a lintel */
#define SIDE_GAP 0.03     /* m to each side at which the ground is looked for */
#define STRETCH 5.0       /* px of wall that are judged as one */
#define MAX_STRETCHES 400 /* for a face that runs far out of view */

typedef enum WallKind { WALL_NONE, WALL_STEP, WALL_FULL } WallKind;

/* `top` is on the face's top edge, and `aside` is square to the face. */
static WallKind classify(const lope_world *ground, lope_point top, lope_vec aside, double height) {
    const lope_vec up = {0, 0, 1};
    top.z += STEP_HEIGHT; /* so that the next stair up is seen from above */
    double left = look_down(ground, vec_add(top, aside), up).distance - STEP_HEIGHT;
    double right = look_down(ground, vec_sub(top, aside), up).distance - STEP_HEIGHT;
    double drop = fmax(left, right);
    if (isfinite(drop) && fmin(left, right) > height + DOOR_HEIGHT) return WALL_NONE;
    if (drop < FLUSH) return WALL_NONE;
    return fmin(drop, height) < STEP_HEIGHT ? WALL_STEP : WALL_FULL;
}

/* From above, an upright face is its longest edge. */
static Wall whole_wall(const MapFace *face, double top) {
    const lope_point *c = face->corners;
    Wall wall = {c[0], c[1], .role = face->role};
    for (size_t i = 1; i < 3; i++) {
        if (flat_distance(c[i], c[(i + 1) % 3]) <= flat_distance(wall.from, wall.to)) continue;
        wall.from = c[i];
        wall.to = c[(i + 1) % 3];
    }
    wall.from.z = wall.to.z = top;
    return wall;
}

static void add_stretches(MapLevel *level, const MapFace *face, const lope_world *ground,
                          double scale) {
    lope_bounds bounds = face_bounds(face);
    Wall whole = whole_wall(face, bounds.max.z);
    lope_vec along = vec_sub(whole.to, whole.from);
    int count = (int)fmin(ceil(vec_length(along) * scale / STRETCH), MAX_STRETCHES);
    if (count == 0) return;
    lope_vec aside = vec_scale((lope_vec){-along.y, along.x, 0}, SIDE_GAP / vec_length(along));
    WallKind before = WALL_NONE;
    for (int i = 0; i < count; i++) {
        lope_point from = vec_lerp(whole.from, whole.to, (double)i / count);
        lope_point to = vec_lerp(whole.from, whole.to, (i + 1.0) / count);
        WallKind kind =
            classify(ground, vec_lerp(from, to, 0.5), aside, bounds.max.z - bounds.min.z);
        if (kind != WALL_NONE && kind != before)
            LIST_ADD(level->walls, (Wall){from, to, kind == WALL_STEP, face->role});
        if (kind != WALL_NONE) LIST_LAST(level->walls).to = to;
        before = kind;
    }
}

/* Builds a world in map space from only the drawn surfaces, so that rays pass through roofs. */
static lope_world *make_ground(const MapLevel *level) {
    lope_point *vertices = allocate(3 * level->faces.count, sizeof *vertices);
    uint32_t *indices = allocate(3 * level->faces.count, sizeof *indices);
    uint32_t count = 0;
    for (size_t i = 0; i < 3 * level->faces.count; i++) {
        const MapFace *face = &level->faces.at[i / 3];
        if (face->slope == SLOPE_WALL || !face_is_drawn(face)) continue;
        indices[count] = count;
        vertices[count++] = face->corners[i % 3];
    }
    lope_mesh_def mesh = lope_mesh_defaults();
    mesh.vertices = vertices;
    mesh.vertex_count = count;
    mesh.indices = indices;
    mesh.triangle_count = count / 3;
    lope_world *ground = lope_world_create(NULL, NULL);
    lope_world_add_mesh(ground, &mesh, NULL); /* with no ground, every face is judged by its size */
    free(indices);
    free(vertices);
    return ground;
}

void level_find_walls(MapLevel *level, const MapView *view) {
    lope_world *ground = make_ground(level);
    for (size_t i = 0; i < level->faces.count; i++) {
        const MapFace *face = &level->faces.at[i];
        if (face->slope == SLOPE_WALL && face_is_drawn(face))
            add_stretches(level, face, ground, view->scale);
    }
    lope_world_destroy(ground);
}
