/* The scene of saved/bare.snapshot, whose world has no hooks, and the path of saved/curve.path.
 * make.c and the test both write down what they see with these functions. */
#ifndef LOPE_TESTS_BARE_H
#define LOPE_TESTS_BARE_H

#include <lope/lope.h>

#include <stdio.h>

static inline lope_mover bare_add(lope_world *world, const char *name, double x) {
    lope_mover_def def = lope_mover_defaults();
    def.name = name;
    def.position = (lope_point){x, 0, 0};
    return lope_world_add_mover(world, &def, NULL);
}

static inline lope_world *bare_scene(void) {
    lope_world_def def = lope_world_defaults();
    lope_world *world = lope_world_create(&def, NULL);
    lope_world_add_plane(world, (lope_point){0, 0, 0}, (lope_vec){0, 1, 0}, NULL);
    bare_add(world, "runner", 0);
    bare_add(world, "glider", 10);
    return world;
}

static inline void bare_run(lope_world *world, int ticks) {
    while (ticks-- > 0) lope_world_step(world, 1.0 / 60, NULL);
}

static inline void describe_vec(FILE *file, lope_vec v) {
    (void)fprintf(file, " %.7f %.7f %.7f", v.x, v.y, v.z);
}

static inline void describe_mover(FILE *file, const lope_world *world, lope_mover mover) {
    const char *order = lope_mover_order(world, mover);
    (void)fprintf(file, "%s %s %s", lope_mover_name(world, mover), lope_mover_mode(world, mover),
                  order ? order : "-");
    describe_vec(file, lope_mover_position(world, mover));
    describe_vec(file, lope_mover_velocity(world, mover));
    describe_vec(file, lope_mover_frame(world, mover).forward);
    (void)fprintf(file, "\n");
}

/* The movers now, and the glider after the tick that it has been given a velocity for. */
static inline void describe_bare(FILE *file, lope_world *world) {
    lope_mover movers[8];
    size_t count = lope_world_movers(world, movers, 8);
    for (size_t i = 0; i < count && i < 8; i++) describe_mover(file, world, movers[i]);
    bare_run(world, 1);
    describe_mover(file, world, lope_world_find(world, "glider"));
}

static inline void describe_path(FILE *file, const lope_path *path) {
    double length = lope_path_length(path);
    for (int part = 0; part <= 10; part++) {
        lope_path_sample sample = lope_path_at(path, length * part / 10);
        (void)fprintf(file, "%.7f %.7f %d", length * part / 10, sample.curvature, sample.backing);
        describe_vec(file, sample.position);
        describe_vec(file, sample.facing);
        (void)fprintf(file, "\n");
    }
}

#endif
