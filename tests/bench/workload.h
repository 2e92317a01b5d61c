/* What every row of the benchmark is given: collision world, starts and input. It is all in floats,
 * so that each library gets the very same numbers. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BODIES = 1000 };

#define TICK (1.0f / 60) /* s */
#define GRAVITY 9.81f    /* m/s^2, along -y */
#define SPEED 4.0f       /* m/s */
#define RADIUS 0.35f     /* m */
#define HEIGHT 1.8f      /* m */
#define STEP_HEIGHT 0.4f /* m */
#define MAX_SLOPE 45.0f  /* degrees */

/* Metres above the floor at which a body starts, so that it clears a slope. */
#define START_LIFT 0.1f

/* Metres that feet may be inside something. A mesh only approximates the ground that it samples. */
#define SINK_ALLOWED 0.1f

typedef struct Point {
    float x, y, z;
} Point;

typedef struct Box {
    Point center, half_size;
} Box;

typedef struct Workload Workload;
struct Workload {
    const char *name;
    Point *vertices;
    uint32_t *indices;
    Box *boxes;
    size_t vertex_count, triangle_count, box_count;
    int bodies, threads;
    Point starts[BODIES]; /* feet */
    Point min, max;       /* feet outside these have gone off the edge */
    bool (*below_ground)(const Workload *workload, Point feet);
    struct lope_world *probe; /* a level's collision world, for rays; else NULL */
};

/* `tiles` along each side, each as large and as cluttered as the one of the usual walk. */
Workload *workload_terrain(int tiles);
Workload *workload_level(const char *file);

/* With room for that much collision world, and no edge. */
Workload *workload_create(const char *name, size_t vertices, size_t triangles, size_t boxes);
void workload_destroy(Workload *workload);

/* Bodies that share a start leave it in different directions. */
static inline Point start_of(const Workload *workload, int body) {
    return workload->starts[body % BODIES];
}

Point wanted_velocity(int body, int tick);
bool off_edge(const Workload *workload, Point feet);
bool inside_a_box(const Workload *workload, Point feet);

#endif
