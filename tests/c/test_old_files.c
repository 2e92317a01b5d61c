/* The files of Lope 0.1.0 that only C can open. tests/lua/test_old_files.lua has the rest. */
#include "../kept/0.1.0/bare.h"
#include "checks.h"

static unsigned char bytes[1 << 16];

static FILE *open_saved(const char *name) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/0.1.0/saved/%s", KEPT_FOLDER, name);
    FILE *file = fopen(path, "rb");
    if (!file) fail_msg("cannot open %s", path);
    return file;
}

static size_t read_saved(const char *name) {
    FILE *file = open_saved(name);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    return size;
}

/* Compares word by word with what 0.1.0 wrote, and closes the file. */
static void assert_described(FILE *file, const char *name) {
    FILE *old = open_saved(name);
    char expected[64], actual[64], *end;
    rewind(file);
    while (fscanf(old, "%63s", expected) == 1) {
        assert_int_equal(fscanf(file, "%63s", actual), 1);
        double number = strtod(expected, &end);
        if (*end) assert_string_equal(actual, expected);
        if (!*end) assert_near(strtod(actual, NULL), number, 1e-6);
    }
    assert_int_equal(fscanf(file, "%63s", actual), EOF);
    (void)fclose(old);
    (void)fclose(file);
}

static void assert_runner_arrives(lope_world *world) {
    lope_mover runner = lope_world_find(world, "runner");
    assert_string_equal(lope_mover_order(world, runner), "go_to");
    bare_run(world, 120);
    assert_null(lope_mover_order(world, runner));
    assert_at_most(lope_vec_distance(lope_mover_position(world, runner), (lope_vec){3, 0, -9}),
                   0.25);
}

static void a_world_with_no_hooks_opens(void **state) {
    (void)state;
    lope_error error;
    lope_world *world = bare_scene();
    if (!lope_world_restore(world, bytes, read_saved("bare.snapshot"), &error))
        fail_msg("%s", error.message);
    assert_near(lope_world_time(world), 0.5, 1e-12);
    double mass = 0;
    assert_true(lope_tuning_get(lope_mover_tuning(world, lope_world_find(world, "late")), "mass",
                                &mass, NULL));
    assert_near(mass, 55, 0);
    FILE *file = tmpfile();
    describe_bare(file, world);
    assert_described(file, "bare.snapshot.txt");
    assert_runner_arrives(world);
    lope_world_destroy(world);
}

static void a_mover_with_no_hooks_opens(void **state) {
    (void)state;
    lope_error error;
    lope_world *world = bare_scene();
    lope_mover runner = lope_world_find(world, "runner");
    if (!lope_mover_restore(world, runner, bytes, read_saved("bare.mover"), &error))
        fail_msg("%s", error.message);
    assert_near(lope_mover_speed(world, runner), 6, 1e-6);
    assert_runner_arrives(world);
    lope_world_destroy(world);
}

static void a_path_opens(void **state) {
    (void)state;
    lope_error error;
    lope_path *path = lope_path_load(bytes, read_saved("curve.path"), NULL, &error);
    if (!path) fail_msg("%s", error.message);
    FILE *file = tmpfile();
    describe_path(file, path);
    assert_described(file, "curve.path.txt");
    lope_path_release(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_with_no_hooks_opens),
        cmocka_unit_test(a_mover_with_no_hooks_opens),
        cmocka_unit_test(a_path_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
