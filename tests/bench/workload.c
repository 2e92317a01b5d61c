#include "workload.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>

#define GOLDEN_ANGLE 2.399963 /* radians between bodies, so that no two head the same way */
#define TURN_RATE 0.5         /* radians/s: each body walks an arc of 8 m radius */

Workload *workload_create(const char *name, size_t vertices, size_t triangles, size_t boxes) {
    Workload *workload = allocate(1, sizeof *workload);
    workload->name = name;
    workload->bodies = BODIES;
    workload->threads = 1;
    workload->vertices = allocate(vertices, sizeof(Point));
    workload->indices = allocate(3 * triangles, sizeof(uint32_t));
    workload->boxes = allocate(boxes, sizeof(Box));
    workload->vertex_count = vertices;
    workload->triangle_count = triangles;
    workload->box_count = boxes;
    workload->min = (Point){-INFINITY, -INFINITY, -INFINITY};
    workload->max = (Point){INFINITY, INFINITY, INFINITY};
    return workload;
}

void workload_destroy(Workload *workload) {
    lope_world_destroy(workload->probe);
    free(workload->vertices);
    free(workload->indices);
    free(workload->boxes);
    free(workload);
}

Point wanted_velocity(int body, int tick) {
    double angle = GOLDEN_ANGLE * body + TURN_RATE * tick * TICK;
    return (Point){(float)(SPEED * cos(angle)), 0, (float)(SPEED * sin(angle))};
}

bool off_edge(const Workload *workload, Point feet) {
    Point min = workload->min, max = workload->max;
    return feet.x < min.x || feet.y < min.y || feet.z < min.z || feet.x > max.x || feet.y > max.y ||
           feet.z > max.z;
}

static bool inside(Box box, Point feet) {
    return fabsf(feet.x - box.center.x) < box.half_size.x &&
           fabsf(feet.z - box.center.z) < box.half_size.z &&
           fabsf(feet.y - box.center.y) < box.half_size.y - SINK_ALLOWED;
}

bool inside_a_box(const Workload *workload, Point feet) {
    for (size_t i = 0; i < workload->box_count; i++) {
        if (inside(workload->boxes[i], feet)) return true;
    }
    return false;
}
