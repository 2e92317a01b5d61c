/* A game in C: plays a scene for ten seconds, and prints where the horse is.
 *
 *   cc host.c $(pkg-config --cflags --libs lope-script) -o host
 *   ./host ../meadow/meadow.lua */
#include <lope/lope.h>
#include <lope/script.h>
#include <stdio.h>

int main(int argc, char **argv) {
    lope_error error;
    lope_world_def def = lope_world_defaults();
    lope_world *world = lope_world_create(&def, &error);
    lope_script *script = world ? lope_script_create(world, NULL, &error) : NULL;
    bool ok = argc > 1 && script && lope_script_run_scene(script, argv[1], &error);
    for (int tick = 0; ok && tick < 600; tick++) ok = lope_world_step(world, 1.0 / 60, &error);
    if (ok) {
        lope_point feet = lope_mover_position(world, lope_world_find(world, "horse"));
        printf("%.2f %.2f %.2f\n", feet.x, feet.y, feet.z);
    } else if (argc > 1) {
        fprintf(stderr, "%s\n", error.message);
    }
    lope_script_destroy(script);
    lope_world_destroy(world);
    return !ok;
}
