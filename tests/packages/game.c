/* game SCENE plays it for four seconds, and prints where the horse is and the world's hash. */
#include <inttypes.h>
#include <lope/script.h>
#include <stdio.h>

int main(int argc, char **argv) {
    lope_error error = {.message = "usage: game SCENE"};
    lope_world_def def = lope_world_defaults();
    lope_world *world = lope_world_create(&def, &error);
    lope_script *script = world ? lope_script_create(world, NULL, &error) : NULL;
    bool ok = argc == 2 && script && lope_script_run_scene(script, argv[1], &error);
    for (int tick = 0; ok && tick < 240; tick++) ok = lope_world_step(world, 1.0 / 60, &error);
    uint64_t hash = 0;
    ok = ok && lope_world_hash(world, &hash, &error);
    if (ok) {
        lope_point feet = lope_mover_position(world, lope_world_find(world, "horse"));
        printf("%.2f %.2f %.2f %016" PRIx64 "\n", feet.x, feet.y, feet.z, hash);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    lope_script_destroy(script);
    lope_world_destroy(world);
    return !ok;
}
