/* The same walk on an OBJ level, in metres with +y up. */
#include "support.h"

#include <lope/obj.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROOM 1.2       /* m of floor round a start: a quadruped fits, and a wall's top does not */
#define HEADROOM 2.0   /* m above a start */
#define FLOOR_COS 0.87 /* a triangle is floor up to about 30 degrees */
#define EDGE_DROP 1.0f /* m under the lowest vertex, where a body is surely falling */

enum { SPOKES = 16, MAX_TRIES = 200 * BODIES };

static Workload *read_scenery(const char *file) {
    lope_obj *obj = read_obj(file);
    lope_mesh_def mesh = lope_mesh_defaults();
    lope_obj_fill(obj, &mesh);

    const char *slash = strrchr(file, '/');
    Workload *level =
        workload_create(slash ? slash + 1 : file, mesh.vertex_count, mesh.triangle_count, 0);
    for (size_t i = 0; i < mesh.vertex_count; i++) level->vertices[i] = to_point(mesh.vertices[i]);
    for (size_t i = 0; i < 3 * mesh.triangle_count; i++) level->indices[i] = mesh.indices[i];
    lope_obj_destroy(obj);
    return level;
}

static void find_edges(Workload *level) {
    Point min = level->vertices[0], max = min;
    for (size_t i = 1; i < level->vertex_count; i++) {
        Point p = level->vertices[i];
        min = (Point){fminf(min.x, p.x), fminf(min.y, p.y), fminf(min.z, p.z)};
        max = (Point){fmaxf(max.x, p.x), INFINITY, fmaxf(max.z, p.z)};
    }
    min.y -= EDGE_DROP;
    level->min = min;
    level->max = max;
}

static lope_point raised(lope_point point, double height) {
    return (lope_point){point.x, point.y + height, point.z};
}

static bool blocked(const Workload *level, lope_point from, lope_point to) {
    lope_error error;
    lope_hit hit;
    require(lope_world_raycast(level->probe, from, to, &hit, &error), &error);
    return hit.solid.id != 0;
}

/* A level has floors above floors, so this can only ask whether one runs through the body. */
static bool below_ground(const Workload *level, Point feet) {
    return blocked(level, raised(to_vec(feet), HEIGHT / 2), raised(to_vec(feet), SINK_ALLOWED));
}

static bool has_room_toward(const Workload *level, lope_point floor, double angle) {
    lope_point rim = {floor.x + ROOM * cos(angle), floor.y, floor.z + ROOM * sin(angle)};
    lope_point knee = raised(rim, STEP_HEIGHT), head = raised(rim, HEADROOM);
    return blocked(level, knee, raised(rim, -STEP_HEIGHT)) && !blocked(level, knee, head) &&
           !blocked(level, raised(floor, START_LIFT), knee) &&
           !blocked(level, raised(floor, HEADROOM), head);
}

static bool has_room(const Workload *level, lope_point floor) {
    for (int i = 0; i < SPOKES; i++) {
        if (!has_room_toward(level, floor, 2 * M_PI * i / SPOKES)) return false;
    }
    return !blocked(level, raised(floor, START_LIFT), raised(floor, HEADROOM));
}

typedef struct Triangle {
    lope_point corner;
    lope_vec u, v; /* its edges from there */
} Triangle;

static Triangle triangle_at(const Workload *level, size_t index) {
    const uint32_t *corners = &level->indices[3 * index];
    Point a = level->vertices[corners[0]], b = level->vertices[corners[1]],
          c = level->vertices[corners[2]];
    return (Triangle){
        to_vec(a), {b.x - a.x, b.y - a.y, b.z - a.z}, {c.x - a.x, c.y - a.y, c.z - a.z}};
}

/* Seen from above; 0 for a wall. The winding tells a floor from the back of a ceiling. */
static double floor_area(Triangle t) {
    lope_vec normal = {t.u.y * t.v.z - t.u.z * t.v.y, t.u.z * t.v.x - t.u.x * t.v.z,
                       t.u.x * t.v.y - t.u.y * t.v.x};
    return normal.y > FLOOR_COS * hypot(normal.y, hypot(normal.x, normal.z)) ? normal.y / 2 : 0;
}

/* The floor area up to and including each triangle. */
static double *running_areas(const Workload *level) {
    double *areas = allocate(level->triangle_count, sizeof *areas), sum = 0;
    for (size_t i = 0; i < level->triangle_count; i++) {
        sum += floor_area(triangle_at(level, i));
        areas[i] = sum;
    }
    return areas;
}

static size_t triangle_by_share(const double *areas, size_t count, double share) {
    size_t low = 0, high = count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (areas[middle] > share * areas[count - 1]) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* Multiples of unrelated irrationals cover the floor evenly, and need no seed. */
static lope_point floor_point(const Workload *level, const double *areas, int n) {
    double share = fmod(n * sqrt(2), 1), a = fmod(n * sqrt(3), 1), b = fmod(n * sqrt(5), 1);
    Triangle t = triangle_at(level, triangle_by_share(areas, level->triangle_count, share));
    if (a + b > 1) {
        a = 1 - a;
        b = 1 - b;
    }
    return (lope_point){t.corner.x + a * t.u.x + b * t.v.x, t.corner.y + a * t.u.y + b * t.v.y,
                        t.corner.z + a * t.u.z + b * t.v.z};
}

static bool spread_starts(Workload *level) {
    double *areas = running_areas(level);
    bool any_floor = areas[level->triangle_count - 1] > 0;
    int found = 0;
    for (int n = 1; any_floor && n <= MAX_TRIES && found < BODIES; n++) {
        lope_point floor = floor_point(level, areas, n);
        if (has_room(level, floor)) level->starts[found++] = to_point(raised(floor, START_LIFT));
    }
    free(areas);
    return found == BODIES;
}

Workload *workload_level(const char *file) {
    Workload *level = read_scenery(file);
    if (level->triangle_count == 0) die("%s: it has no triangles", file);
    level->probe = world_with_scenery(level);
    level->below_ground = below_ground;
    find_edges(level);
    if (!spread_starts(level)) {
        die("%s: too little open floor; it must be in metres, with floors that face +y", file);
    }
    return level;
}
