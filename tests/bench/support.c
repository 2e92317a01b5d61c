#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

double processor_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) die("out of memory");
    return memory;
}

/* A behaviour that fails is paused, which would pass for a fast one. */
static void die_on_error(void *user, lope_log_level level, const char *message) {
    (void)user;
    if (level == LOPE_LOG_ERROR) die("%s", message);
    fprintf(stderr, "%s\n", message);
}

static void add_mesh(lope_world *world, const Workload *workload) {
    lope_point *vertices = allocate(workload->vertex_count, sizeof *vertices);
    for (size_t i = 0; i < workload->vertex_count; i++) vertices[i] = to_vec(workload->vertices[i]);

    lope_error error;
    lope_mesh_def def = lope_mesh_defaults();
    def.vertices = vertices;
    def.vertex_count = workload->vertex_count;
    def.indices = workload->indices;
    def.triangle_count = workload->triangle_count;
    require(lope_world_add_mesh(world, &def, &error).id, &error);
    free(vertices);
}

static void add_box(lope_world *world, Box box) {
    lope_error error;
    lope_vec size = {2 * box.half_size.x, 2 * box.half_size.y, 2 * box.half_size.z};
    require(lope_world_add_box(world, to_vec(box.center), size, NULL, &error).id, &error);
}

lope_world *world_with_scenery(const Workload *workload) {
    lope_error error;
    lope_world_def def = lope_world_defaults();
    def.gravity = (lope_vec){0, -GRAVITY, 0};
    def.log = die_on_error;
    lope_world *world = lope_world_create(&def, &error);
    require(world, &error);
    add_mesh(world, workload);
    for (size_t i = 0; i < workload->box_count; i++) add_box(world, workload->boxes[i]);
    return world;
}
