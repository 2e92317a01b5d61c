/* A game on the core alone. Bodies of each preset cross rough ground, and each other, on four
 * threads. It prints the world's hash every second. Its own arithmetic is exact, so that the flags
 * that it is compiled with cannot matter. */
#include <inttypes.h>
#include <lope/lope.h>
#include <stdio.h>
#include <stdlib.h>

/* Fewer than 32 movers would stay on one thread. */
enum { SIDE = 33, PAIRS = 18, RATE = 20, SECONDS = 5 };

static lope_error error;

static void require(bool ok) {
    if (ok) return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static void add_level(lope_world *world) {
    static double heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) heights[i] = (i * i % 7) * 0.03125;
    lope_height_field_def ground = lope_height_field_defaults();
    ground.heights = heights;
    ground.columns = ground.rows = SIDE;
    require(lope_world_add_height_field(world, &ground, &error).id);
    require(lope_world_add_sphere(world, (lope_point){16, 0, 11}, 1.5, &error).id);
    require(
        lope_world_add_box(world, (lope_point){15, 1, 19}, (lope_vec){1, 2, 3}, NULL, &error).id);
}

static void add_walker(lope_world *world, const char *preset, lope_point from, lope_point to) {
    lope_tuning *tuning = lope_tuning_create(preset, NULL, &error);
    require(tuning);
    lope_mover_def def = lope_mover_defaults();
    def.tuning = tuning;
    def.position = from;
    lope_mover mover = lope_world_add_mover(world, &def, &error);
    require(mover.id && lope_mover_go_to(world, mover, to, NULL, &error));
    lope_tuning_destroy(tuning);
}

static void add_herd(lope_world *world) {
    for (int i = 0; i < PAIRS; i++) {
        int rank = i / 6, file = i % 6;
        lope_point west = {5 + 3 * rank, 0.25, 6 + 4 * file},
                   east = {32 - west.x, 0.25, 32 - west.z};
        add_walker(world, lope_preset_at((size_t)i % 3), west, east);
        add_walker(world, "biped", east, west);
    }
    lope_surface_def surface = lope_surface_defaults();
    require(lope_world_build_navigation(world, &surface, &error).id);
}

int main(void) {
    lope_world_def def = lope_world_defaults();
    def.threads = 4;
    def.tick_rate = RATE;
    lope_world *world = lope_world_create(&def, &error);
    require(world);
    add_level(world);
    add_herd(world);
    for (int second = 1; second <= SECONDS; second++) {
        uint64_t hash = 0;
        for (int i = 0; i < RATE; i++) require(lope_world_step(world, 1.0 / RATE, &error));
        require(lope_world_hash(world, &hash, &error));
        printf("%d %016" PRIx64 "\n", second, hash);
    }
    lope_world_destroy(world);
    return 0;
}
