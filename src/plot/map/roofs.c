/* Finds the roofs and ceilings that would hide the walked floor from above. */
#include "plot/map/level.h"

#include "support/geometry.h"

#include <stdlib.h>

#define HEADROOM 0.8         /* m: a face higher than this over the feet is a roof, not a stair */
#define FOOTING 0.3          /* m: a face as near as this to the feet is walked on */
#define FOOTPRINT_GAP 0.2    /* m between footprints: less than a lintel is thick */
#define MAX_FOOTPRINTS 50000 /* bounds the search, however long the run */
#define RAY_GAP 0.01         /* m: starts a ray clear of its own face */

typedef LIST(lope_point) Footprints;

static int compare_points(const void *first, const void *second) {
    const lope_point *a = first, *b = second;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->z > b->z) - (a->z < b->z);
}

/* Sorted by x. */
static Footprints collect_footprints(const Telemetry *telemetry) {
    Footprints feet = {0};
    double travelled = 0;
    for (size_t i = 0; i < telemetry->tracks.count; i++)
        travelled += telemetry->tracks.at[i]->travelled;
    double gap = fmax(FOOTPRINT_GAP, travelled / MAX_FOOTPRINTS);
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        const Track *track = telemetry->tracks.at[i];
        for (size_t j = 0; j < track->samples.count; j++) {
            lope_point foot = track->samples.at[j].position;
            if (j > 0 && !track->samples.at[j].grounded) continue; /* it may fall under the level */
            if (j == 0 || vec_distance(foot, LIST_LAST(feet)) > gap) LIST_ADD(feet, foot);
        }
    }
    if (feet.count) sort_items(feet.at, feet.count, sizeof *feet.at, compare_points);
    return feet;
}

static size_t first_from(const Footprints *feet, double x) {
    size_t low = 0, high = feet->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (feet->at[middle].x < x) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The face's height above a point, or NaN if the face is not straight above or below it. */
static double height_over(const MapFace *face, lope_point point) {
    const lope_point *c = face->corners;
    double whole = flat_area(c[0], c[1], c[2]);
    double u = flat_area(point, c[1], c[2]) / whole, v = flat_area(c[0], point, c[2]) / whole;
    if (u < 0 || v < 0 || u + v > 1) return NAN;
    return u * c[0].z + v * c[1].z + (1 - u - v) * c[2].z - point.z;
}

/* Sets `face->walked`. Returns the height of the highest footprint under the face, or -infinity. */
static double test_footprints(MapFace *face, const Footprints *feet) {
    double highest = -INFINITY;
    if (face->slope == SLOPE_WALL) return highest;
    lope_bounds bounds = face_bounds(face);
    for (size_t i = first_from(feet, bounds.min.x);
         i < feet->count && feet->at[i].x <= bounds.max.x; i++) {
        double height = height_over(face, feet->at[i]);
        if (fabs(height) < FOOTING) face->walked = true;
        if (height > HEADROOM) highest = fmax(highest, feet->at[i].z);
    }
    return highest;
}

/* ---- Neighbours ---- */

typedef struct Edge {
    lope_point low, high; /* its ends, in sorted order */
    MapFace *face;
    size_t side;
} Edge;

static int compare_ends(const Edge *a, const Edge *b) {
    int order = compare_points(&a->low, &b->low);
    return order ? order : compare_points(&a->high, &b->high);
}

static int compare_edges(const void *first, const void *second) {
    const Edge *a = first, *b = second;
    int order = compare_ends(a, b);
    return order ? order : (a->face > b->face) - (a->face < b->face);
}

void level_link(MapLevel *level) {
    size_t count = 3 * level->faces.count;
    Edge *edges = allocate(count, sizeof *edges);
    for (size_t i = 0; i < count; i++) {
        MapFace *face = &level->faces.at[i / 3];
        lope_point a = face->corners[i % 3], b = face->corners[(i + 1) % 3];
        edges[i] =
            compare_points(&a, &b) < 0 ? (Edge){a, b, face, i % 3} : (Edge){b, a, face, i % 3};
    }
    sort_items(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 1; i < count; i++) {
        const Edge *a = &edges[i - 1], *b = &edges[i];
        if (compare_ends(a, b) != 0 || a->face->solid.id != b->face->solid.id) continue;
        a->face->neighbours[a->side] = b->face;
        b->face->neighbours[b->side] = a->face;
    }
    free(edges);
}

/* ---- Roles ---- */

/* Flood-fills the connected faces that stay clear of the floor, with the walls at their edge.
 * Opening only the faces right over a trail would leave a ragged hole. */
static void open_roof(MapFace *first, double floor) {
    LIST(MapFace *) roof = {0};
    bool walked = false;
    first->role = ROLE_ROOF;
    LIST_ADD(roof, first);
    for (size_t i = 0; i < roof.count; i++) {
        const MapFace *face = roof.at[i];
        walked |= face->walked;
        for (size_t side = 0; side < 3 && face->slope != SLOPE_WALL; side++) {
            MapFace *next = face->neighbours[side];
            if (!next || next->role != ROLE_PLAIN || face_bounds(next).min.z < floor + HEADROOM)
                continue;
            next->role = ROLE_ROOF;
            LIST_ADD(roof, next);
        }
    }
    for (size_t i = 0; walked && i < roof.count; i++) roof.at[i]->role = ROLE_BRIDGE;
    free(roof.at);
}

/* A ceiling faces down and has its own solid below it. Winding alone is not enough, because many
 * meshes have floors that face down. */
static bool is_ceiling(const MapFace *face, const Telemetry *telemetry) {
    if (!face->faces_down || face->walked || face->slope == SLOPE_WALL) return false;
    lope_point middle =
        vec_scale(vec_add(vec_add(face->corners[0], face->corners[1]), face->corners[2]), 1.0 / 3);
    const Projection *projection = &telemetry->projection;
    middle.z -= RAY_GAP;
    lope_solid below =
        look_down(telemetry->world, unproject_point(projection, middle), projection->frame.up)
            .solid;
    return below.id && below.id == face->solid.id;
}

static bool hangs_over(const MapCapsule *capsule, const Footprints *feet) {
    double left = fmin(capsule->from.x, capsule->to.x) - capsule->radius;
    double right = fmax(capsule->from.x, capsule->to.x) + capsule->radius;
    for (size_t i = first_from(feet, left); i < feet->count && feet->at[i].x <= right; i++) {
        lope_point foot = feet->at[i], over = flat_nearest(foot, capsule->from, capsule->to);
        if (flat_distance(foot, over) < capsule->radius &&
            over.z - capsule->radius > foot.z + HEADROOM)
            return true;
    }
    return false;
}

void level_open_roofs(MapLevel *level, const Telemetry *telemetry) {
    Footprints feet = collect_footprints(telemetry);
    MapFace *faces = level->faces.at;
    size_t count = level->faces.count;
    double *floors = allocate(count, sizeof *floors);
    level_link(level);
    for (size_t i = 0; i < count; i++) floors[i] = test_footprints(&faces[i], &feet);
    for (size_t i = 0; i < count; i++)
        if (faces[i].role == ROLE_PLAIN && isfinite(floors[i])) open_roof(&faces[i], floors[i]);
    for (size_t i = 0; i < count; i++)
        if (faces[i].role == ROLE_PLAIN && is_ceiling(&faces[i], telemetry))
            faces[i].role = ROLE_CEILING;
    for (size_t i = 0; i < level->capsules.count; i++)
        if (hangs_over(&level->capsules.at[i], &feet)) level->capsules.at[i].role = ROLE_ROOF;
    free(floors);
    free(feet.at);
}
