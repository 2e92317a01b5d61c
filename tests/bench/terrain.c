/* The terrain walk: rolling ground in cells of 1 m, with boxes to step onto and to slide along. */
#include "workload.h"

#include <math.h>

enum { CELLS = 128, SIDE = CELLS + 1, EDGE = CELLS / 2, BOXES = 200 };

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

static void lay_vertices(Point *next) {
    for (int z = -EDGE; z <= EDGE; z++) {
        for (int x = -EDGE; x <= EDGE; x++) *next++ = on_ground((float)x, (float)z);
    }
}

static void lay_triangles(uint32_t *next) {
    for (uint32_t cell = 0; cell < CELLS * CELLS; cell++) {
        uint32_t a = cell / CELLS * SIDE + cell % CELLS, b = a + SIDE;
        uint32_t corners[] = {a, b, b + 1, a, b + 1, a + 1};
        for (int i = 0; i < 6; i++) *next++ = corners[i];
    }
}

/* Low and tall by turns, and half buried. */
static Box box_at(int index) {
    int column = index % 20, row = index / 20;
    Point center = on_ground((float)(-57 + 6 * column), (float)(-54 + 12 * row));
    return (Box){center, {1, index % 2 ? 0.25f : 1.5f, 1}};
}

/* Each is 1.5 m in x from the nearest box's centre, so none touches a box. */
static Point start_at(int body) {
    int column = body % 40, row = body / 40;
    Point feet = on_ground(-58.5f + (float)(3 * column), -49.9f + (float)(4 * row));
    feet.y += START_LIFT;
    return feet;
}

Workload *workload_terrain(void) {
    Workload *workload = workload_create("terrain", SIDE * SIDE, 2 * CELLS * CELLS, BOXES);
    lay_vertices(workload->vertices);
    lay_triangles(workload->indices);
    for (int i = 0; i < BOXES; i++) workload->boxes[i] = box_at(i);
    for (int i = 0; i < BODIES; i++) workload->starts[i] = start_at(i);
    workload->min.x = workload->min.z = -EDGE;
    workload->max.x = workload->max.z = EDGE;
    workload->below_ground = below_ground;
    return workload;
}
