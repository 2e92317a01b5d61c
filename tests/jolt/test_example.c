/* Plays examples/jolt, which reports what Jolt's own bodies did. */
#include "../c/checks.h"

static char report[4096];

static int play(void **state) {
    (void)state;
    FILE *game = popen("\"$LOPE_GAME\" \"$LOPE_SCENE\"", "r");
    if (!game) return 1;
    report[fread(report, 1, sizeof report - 1, game)] = '\0';
    return pclose(game);
}

static double figure_after(const char *words) {
    const char *at = strstr(report, words);
    if (!at) fail_msg("\"%s\" is not in:\n%s", words, report);
    return at ? strtod(at + strlen(words), NULL) : NAN;
}

/* The mesh's hill is 1.5 m high. */
static void the_horse_crosses_the_hill(void **state) {
    (void)state;
    assert_near(figure_after("it climbed to "), 1.5, 0.1);
}

/* They are hit at 6 m/s, and only friction slows them. */
static void it_shoves_a_crate(void **state) {
    (void)state;
    assert_at_most(1, figure_after("a crate moved "));
}

/* From one end on the ground to the other: twice asin(0.5 / 4). */
static void it_tips_the_see_saw(void **state) {
    (void)state;
    assert_near(figure_after("the see-saw tipped by "), 14.4, 0.5);
}

/* On its side, its trunk is a radius above the ground. */
static void it_falls_as_a_ragdoll_and_gets_up_where_that_lies(void **state) {
    (void)state;
    assert_at_most(figure_after("goes limp at "), figure_after("gets up at ") - 1);
    assert_near(figure_after("its trunk lay "), 0.35, 0.05);
    assert_at_most(1, figure_after("it tumbled "));
    assert_at_most(figure_after("gets up at "), figure_after("is home at "));
    assert_at_most(figure_after("it walked to within "), 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_horse_crosses_the_hill),
        cmocka_unit_test(it_shoves_a_crate),
        cmocka_unit_test(it_tips_the_see_saw),
        cmocka_unit_test(it_falls_as_a_ragdoll_and_gets_up_where_that_lies),
    };
    return cmocka_run_group_tests(tests, play, NULL);
}
