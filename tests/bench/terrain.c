/* The terrain walk: rolling ground in cells of 1 m, with boxes to step onto and to slide along. */
#include "workload.h"

#include <math.h>

enum { TILE = 128 /* cells along a side */, BOXES = 200 /* in a tile */ };

static float height_at(float x, float z) {
    return 1.5f * sinf(0.2f * x) * cosf(0.17f * z);
}

static Point on_ground(float x, float z) {
    return (Point){x, height_at(x, z), z};
}

static bool below_ground(const Workload *workload, Point feet) {
    (void)workload;
    return feet.y < height_at(feet.x, feet.z) - SINK_ALLOWED;
}

static void lay_vertices(Point *next, int edge) {
    for (int z = -edge; z <= edge; z++) {
        for (int x = -edge; x <= edge; x++) *next++ = on_ground((float)x, (float)z);
    }
}

static void lay_triangles(uint32_t *next, uint32_t cells) {
    for (uint32_t cell = 0; cell < cells * cells; cell++) {
        uint32_t a = cell / cells * (cells + 1) + cell % cells, b = a + cells + 1;
        uint32_t corners[] = {a, b, b + 1, a, b + 1, a + 1};
        for (int i = 0; i < 6; i++) *next++ = corners[i];
    }
}

/* `x` and `z` are from the tile's middle. */
static Point in_tile(float x, float z, int tile, int tiles) {
    int east = (2 * (tile % tiles) + 1 - tiles) * TILE / 2;
    int south = (2 * (tile / tiles) + 1 - tiles) * TILE / 2;
    return on_ground(x + (float)east, z + (float)south);
}

/* Low and tall by turns, and half buried. */
static Box box_at(int index, int tiles) {
    int column = index % 20, row = index % BOXES / 20;
    Point center =
        in_tile((float)(-57 + 6 * column), (float)(-54 + 12 * row), index / BOXES, tiles);
    return (Box){center, {1, index % 2 ? 0.25f : 1.5f, 1}};
}

/* Each is 1.5 m in x from the nearest box's centre, so none touches a box. All tiles get some. */
static Point start_at(int body, int tiles) {
    int column = body % 40, row = body / 40;
    Point feet = in_tile(-58.5f + (float)(3 * column), -49.9f + (float)(4 * row),
                         body % (tiles * tiles), tiles);
    feet.y += START_LIFT;
    return feet;
}

Workload *workload_terrain(int tiles) {
    int edge = tiles * TILE / 2, boxes = BOXES * tiles * tiles;
    size_t cells = (size_t)tiles * TILE;
    Workload *workload =
        workload_create("terrain", (cells + 1) * (cells + 1), 2 * cells * cells, (size_t)boxes);
    lay_vertices(workload->vertices, edge);
    lay_triangles(workload->indices, (uint32_t)cells);
    for (int i = 0; i < boxes; i++) workload->boxes[i] = box_at(i, tiles);
    for (int i = 0; i < BODIES; i++) workload->starts[i] = start_at(i, tiles);
    workload->min.x = workload->min.z = (float)-edge;
    workload->max.x = workload->max.z = (float)edge;
    workload->below_ground = below_ground;
    return workload;
}
