/* Writes the files of saved/ that only C can. Run it in this folder, with Lope 0.1.0: see
 * README.md. */
#include "bare.h"

#include <stdlib.h>
#include <string.h>

static unsigned char bytes[1 << 16];

static FILE *create(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) abort();
    return file;
}

static void keep(const char *path, size_t size) {
    FILE *file = create(path);
    if (size == 0 || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) abort();
}

static void make_world(void) {
    lope_world *world = bare_scene();
    lope_mover runner = lope_world_find(world, "runner"), glider = lope_world_find(world, "glider");
    lope_mover_go_to(world, runner, (lope_point){3, 0, -9}, NULL, NULL);
    lope_mover_set_custom_mode(world, glider, "glide", NULL);
    bare_run(world, 20);
    lope_mover_set(world, bare_add(world, "late", 20), "mass", 55, NULL);
    bare_run(world, 10);
    lope_mover_drive(world, glider, (lope_vec){0, 3, -6}, &(lope_vec){1, 0, 0}, NULL);
    lope_mover_send(world, runner, "unheard", &(lope_value){LOPE_VALUE_TEXT, .text = "hi"}, NULL);
    keep("saved/bare.snapshot", lope_world_save(world, bytes, sizeof bytes, NULL));
    keep("saved/bare.mover", lope_mover_save(world, runner, bytes, sizeof bytes, NULL));
    FILE *file = create("saved/bare.snapshot.txt");
    describe_bare(file, world);
    (void)fclose(file);
    lope_world_destroy(world);
}

static void make_path(void) {
    lope_path_def def = lope_path_defaults();
    def.to = (lope_point){9, 0, 9};
    def.arrive_facing = (lope_vec){-1, 0, -1};
    def.radius = 2;
    def.reverse = true;
    lope_path *path = lope_path_create(&def, NULL);
    keep("saved/curve.path", lope_path_save(path, bytes, sizeof bytes));
    FILE *file = create("saved/curve.path.txt");
    describe_path(file, path);
    (void)fclose(file);
    lope_path_release(path);
}

int main(void) {
    if (strcmp(lope_version(), "0.1.0") != 0) abort();
    make_world();
    make_path();
    return 0;
}
