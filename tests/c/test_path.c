#include "checks.h"

#include "base/trig.h"
#include "base/vec.h"
#include "path/path.h"

#include <lope/frame.h>

#define CLOSE 1e-6 /* m, and radians */

static const lope_vec UP = {0, 1, 0}, AHEAD = {0, 0, -1}, BEHIND = {0, 0, 1};

/* 0 is +x, and 90 is +z. */
static lope_vec heading(double degrees) {
    return (lope_vec){cos(degrees * LP_RADIANS), 0, sin(degrees * LP_RADIANS)};
}

static lope_path_def trip(lope_point to, lope_vec arrive_facing, double radius, bool reverse) {
    lope_path_def def = lope_path_defaults();
    def.facing = AHEAD;
    def.to = to;
    def.arrive_facing = arrive_facing;
    def.radius = radius;
    def.reverse = reverse;
    return def;
}

static lope_point random_point(uint64_t *seed, double reach) {
    double x = random_between(seed, -reach, reach);
    return (lope_point){x, 0, random_between(seed, -reach, reach)};
}

static lope_vec random_facing(uint64_t *seed) {
    return heading(random_between(seed, 0, 360));
}

/* The same trip in a world turned by an odd rotation, 100 km from the origin. */
static lope_path_def far_and_tilted(lope_path_def def) {
    lope_vec axis = vec_unit((lope_vec){1, -2, 0.7}), shift = {61234.5, -48765.4, 62345.6};
    lope_vec *parts[] = {&def.from, &def.to, &def.up, &def.facing, &def.arrive_facing};
    for (int i = 0; i < 5; i++) *parts[i] = lp_vec_rotate(*parts[i], axis, 117.3);
    def.from = vec_add(def.from, shift);
    def.to = vec_add(def.to, shift);
    return def;
}

static lope_path *create(const lope_path_def *def) {
    lope_error error;
    lope_path *path = lope_path_create(def, &error);
    if (!path) fail_msg("%s", error.message);
    return path;
}

static double length_of(lope_path_def def) {
    lope_path *path = create(&def);
    double length = lope_path_length(path);
    lope_path_release(path);
    return length;
}

static size_t waypoint_count(lope_path_def def, double tolerance, double max_turn) {
    lope_path *path = create(&def);
    size_t count = lope_path_waypoints(path, tolerance, max_turn, NULL, 0, NULL);
    lope_path_release(path);
    return count;
}

/* Drives the pieces from the first pose to the last with no jump, and gives the length. */
static double driven_length(lope_path_def def) {
    lope_path *path = create(&def);
    lope_path_sample at = {.position = def.from, .facing = def.facing};
    double length = 0;
    for (const PathPiece *piece = path->pieces; piece < path->pieces + path->count; piece++) {
        assert_at_most(vec_distance(piece->start, at.position), CLOSE);
        assert_at_most(vec_distance(piece->facing, at.facing), CLOSE);
        assert_at_most(fabs(piece->curvature), 1 / def.radius);
        assert_true(def.reverse || !piece->backing);
        assert_true(piece->length > 0 || path->count == 1);
        at = lp_piece_at(piece, piece->length);
        length += piece->length;
    }
    assert_at_most(vec_distance(at.position, def.to), CLOSE);
    if (!vec_is_zero(def.arrive_facing))
        assert_at_most(vec_distance(at.facing, def.arrive_facing), CLOSE);
    assert_near(lope_path_length(path), length, CLOSE);
    lope_path_release(path);
    return length;
}

static void check_reference_row(char *row) {
    double v[9];
    for (int i = 0; i < 9; i++) v[i] = strtod(row + 1, &row);
    for (int reverse = 0; reverse < 2; reverse++) {
        lope_path_def def = trip((lope_point){v[3], 0, v[4]}, heading(v[5]), v[6], reverse);
        def.from = (lope_point){v[0], 0, v[1]};
        def.facing = heading(v[2]);
        assert_near(driven_length(def), v[7 + reverse], 1e-5);
        assert_near(driven_length(far_and_tilted(def)), v[7 + reverse], 1e-5);
    }
}

static void lengths_match_the_reference_table(void **state) {
    (void)state;
    size_t size, rows = 0;
    char *table = read_data("dubins_lengths.csv", &size);
    for (char *row = strchr(table, '\n'); row && row[1]; row = strchr(row + 1, '\n'), rows++) {
        check_reference_row(row);
    }
    assert_true(rows > 400);
    free(table);
}

/* Moves the goal pose on by a step of the trip's own radius. */
static void drive(lope_path_def *def, int turn, double travel) {
    if (turn == 0) {
        def->to = vec_add_scaled(def->to, def->arrive_facing, travel * def->radius);
        return;
    }
    lope_vec to_centre = vec_scale(vec_cross(UP, def->arrive_facing), turn * def->radius);
    double degrees = turn * travel * LP_DEGREES;
    def->to = vec_add(def->to, vec_sub(to_centre, lp_vec_rotate(to_centre, UP, degrees)));
    def->arrive_facing = lp_vec_rotate(def->arrive_facing, UP, degrees);
}

/* Drives of one or two steps end on the very edge of needing a loop. */
static void no_drive_beats_the_planned_path(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 40000; i++) {
        lope_path_def def = trip(VEC_ZERO, AHEAD, random_between(&seed, 0.5, 8), i % 2);
        double length = 0;
        for (int steps = random_below(&seed, 6); steps > 0; steps--) {
            double travel = random_between(&seed, def.reverse ? -1.7 : 0, 1.7);
            if (i % 3 == 0) travel = round(travel * 2) * LP_PI / 4;
            drive(&def, random_below(&seed, 3) - 1, travel);
            length += fabs(travel) * def.radius;
        }
        assert_at_most(driven_length(def), length + CLOSE);
        assert_at_most(driven_length(far_and_tilted(def)), length + CLOSE);
        def.arrive_facing = VEC_ZERO;
        assert_at_most(driven_length(far_and_tilted(def)), length + CLOSE);
    }
}

/* A missing family of curves would show here, as the rest of a path that is shorter or longer. */
static void the_rest_of_a_shortest_path_is_shortest(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        lope_point to = random_point(&seed, i % 3 ? 3 : 8);
        lope_path_def def = trip(to, random_facing(&seed), 1, i % 2), rest = def;
        lope_path *path = create(&def);
        double length = lope_path_length(path), done = random_between(&seed, 0, length);
        rest.from = lope_path_at(path, done).position;
        rest.facing = lope_path_at(path, done).facing;
        assert_near(driven_length(rest), length - done, 1e-5);
        lope_path_release(path);
    }
}

static void no_fixed_heading_beats_the_free_one(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 1000; i++) {
        lope_path_def def = trip(random_point(&seed, i % 3 ? 5 : 12), VEC_ZERO, 2, i % 2);
        double length = driven_length(def);
        for (int degrees = 0; degrees < 360; degrees++) {
            def.arrive_facing = heading(degrees);
            assert_at_most(length, length_of(def) + CLOSE);
        }
    }
}

static void curvature_is_positive_round_a_centre_on_the_left(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        double left = i % 2 ? 1 : -1, ahead = i / 2 ? 1 : -1;
        lope_vec end_facing = {-left * ahead, 0, 0};
        lope_path_def def = trip((lope_point){-2 * left, 0, -2 * ahead}, end_facing, 2, true);
        lope_path *path = create(&def);
        lope_path_sample middle = lope_path_at(path, LP_PI / 2);
        lope_point expected = {left * (sqrt(2) - 2), 0, -ahead * sqrt(2)};
        assert_near(middle.curvature, left / 2, 0);
        assert_true(middle.backing == (ahead < 0));
        assert_at_most(vec_distance(middle.position, expected), CLOSE);
        assert_at_most(vec_distance(middle.facing, vec_unit(vec_add(AHEAD, end_facing))), CLOSE);
        lope_path_release(path);
    }
}

static void it_lies_in_the_plane_through_its_start(void **state) {
    (void)state;
    lope_path_def def = trip((lope_point){0, 7, 50}, (lope_vec){0, 1, 3}, 1, false);
    def.from.z = 2;
    def.up = (lope_vec){0, 0, 5};
    def.facing = VEC_ZERO; /* +y, since -z is along up */
    lope_path *path = create(&def);
    assert_near(lope_path_length(path), 7, CLOSE);
    assert_true(vec_equal(lope_path_at(path, INFINITY).position, (lope_point){0, 7, 2}));
    assert_true(vec_equal(lope_path_at(path, -1).position, def.from));
    lope_path_release(path);
}

static void a_path_that_goes_nowhere_keeps_its_facing(void **state) {
    (void)state;
    lope_path_def def = trip(VEC_ZERO, VEC_ZERO, 3, false);
    lope_path *path = create(&def);
    assert_near(lope_path_length(path), 0, 0);
    assert_true(vec_equal(lope_path_at(path, 1).facing, AHEAD));
    assert_int_equal(lope_path_waypoints(path, 0.02, 10, NULL, 0, NULL), 1);
    lope_path_release(path);
}

static lope_path_def with_via(lope_path_def def, const lope_point *via, size_t count) {
    def.via = via;
    def.via_count = count;
    return def;
}

/* The shortest way by two via points, over a grid of headings at them. */
static double swept_length(lope_path_def def) {
    enum { HEADINGS = 72 };
    double head[HEADINGS], tail[HEADINGS], best = INFINITY;
    for (int i = 0; i < HEADINGS; i++) {
        lope_path_def last = with_via(def, NULL, 0);
        last.from = def.via[1];
        last.facing = heading(5 * i + 1);
        head[i] = length_of(trip(def.via[0], last.facing, def.radius, def.reverse));
        tail[i] = length_of(last);
    }
    for (int i = 0; i < HEADINGS; i++) {
        for (int j = 0; j < HEADINGS; j++) {
            lope_path_def leg = trip(def.via[1], heading(5 * j + 1), def.radius, def.reverse);
            leg.from = def.via[0];
            leg.facing = heading(5 * i + 1);
            best = fmin(best, head[i] + length_of(leg) + tail[j]);
        }
    }
    return best;
}

static void via_headings_serve_the_whole_path(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < 100; i++) {
        lope_point points[3];
        for (int k = 0; k < 3; k++) points[k] = random_point(&seed, i % 3 ? 4 : 10);
        lope_vec facing = i % 4 < 2 ? VEC_ZERO : random_facing(&seed);
        lope_path_def def = with_via(trip(points[2], facing, 1, i % 2), points, 2);
        assert_at_most(driven_length(def), swept_length(def) + 1e-4);
    }
}

static void near_via_points_on_a_curve_add_no_loop(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 20; i++) {
        lope_point to = random_point(&seed, 10), via[12];
        lope_path_def def = trip(to, random_facing(&seed), 2, i % 2);
        lope_path *path = create(&def);
        double length = lope_path_length(path);
        for (int k = 0; k < 12; k++) via[k] = lope_path_at(path, length * (k + 1) / 13).position;
        assert_near(driven_length(with_via(def, via, 12)), length, 1e-3);
        lope_path_release(path);
    }
}

static void via_points_on_a_line_are_joins_and_repeats_are_not(void **state) {
    (void)state;
    lope_point via[] = {{0, 0, 0}, {0, 0, -1}, {0, 0, -1}, {0, 0, -6}, {0, 0, -9}}, points[8];
    lope_path_def def = with_via(trip(via[4], AHEAD, 4, false), via, 5);
    lope_path *path = create(&def);
    assert_near(lope_path_length(path), 9, CLOSE);
    assert_int_equal(lope_path_waypoints(path, 0.02, 10, points, 8, NULL), 4);
    assert_true(vec_equal(points[1], via[1]) && vec_equal(points[2], via[3]));
    lope_path_release(path);
}

static void arcs_get_the_fewest_chords(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        lope_path_def half =
            trip((lope_point){i & 1 ? 8 : -8, 0, 0}, i & 2 ? BEHIND : VEC_ZERO, 4, false);
        lope_path_def line = trip((lope_point){0, 0, -30}, i & 2 ? AHEAD : VEC_ZERO, 4, i & 1);
        if (i & 4) half = far_and_tilted(half), line = far_and_tilted(line);
        assert_int_equal(waypoint_count(half, 0.02, 90), 17); /* pi / (2 acos(1 - 0.005)) = 15.7 */
        assert_int_equal(waypoint_count(half, 0.02, 10), 19);
        assert_int_equal(waypoint_count(half, 100, 360), 2);
        assert_int_equal(waypoint_count(line, 0.02, 10), 2);
    }
}

static double distance_to_lines(lope_point p, const lope_point *points, size_t count) {
    double nearest = INFINITY;
    for (size_t i = 1; i < count; i++) {
        lope_vec line = vec_sub(points[i], points[i - 1]);
        double t = vec_dot(vec_sub(p, points[i - 1]), line) / vec_dot(line, line);
        nearest =
            fmin(nearest, vec_distance(p, vec_add_scaled(points[i - 1], line, lp_clamp(t, 0, 1))));
    }
    return nearest;
}

static void waypoints_stay_within_the_tolerance(void **state) {
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < 100; i++) {
        lope_point to = random_point(&seed, 8), points[200];
        lope_path_def def = far_and_tilted(trip(to, random_facing(&seed), 3, i % 2));
        lope_path *path = create(&def);
        double tolerance = random_between(&seed, 0.005, 0.3);
        size_t count = lope_path_waypoints(path, tolerance, 180, points, 200, NULL);
        assert_in_range(count, 2, 200);
        for (int k = 0; k <= 200; k++) {
            lope_point p = lope_path_at(path, lope_path_length(path) * k / 200).position;
            assert_at_most(distance_to_lines(p, points, count), tolerance + CLOSE);
        }
        lope_path_release(path);
    }
}

static void lines_through_points_drop_repeats(void **state) {
    (void)state;
    lope_point given[] = {{0, 0, 0}, {0, 0, 0}, {3, 4, 0}, {3, 4, 2}, {3, 4, 2}}, two[2];
    lope_path *path = lope_path_through(given, 5, NULL, NULL);
    assert_near(lope_path_length(path), 7, 0);
    assert_at_most(vec_distance(lope_path_at(path, 2.5).position, (lope_point){1.5, 2, 0}), CLOSE);
    assert_true(vec_equal(lope_path_at(path, 5).facing, BEHIND));
    assert_int_equal(lope_path_waypoints(path, 0.02, 10, two, 2, NULL), 3);
    assert_true(vec_equal(two[1], given[2]));
    lope_path_release(path);
    path = lope_path_through(&given[3], 2, NULL, NULL);
    assert_int_equal(lope_path_waypoints(path, 0.02, 10, two, 2, NULL), 1);
    assert_true(vec_equal(lope_path_at(path, 1).position, given[3]));
    lope_path_release(path);
}

static void assert_refused(lope_path_def def, const char *message) {
    lope_error error;
    assert_null(lope_path_create(&def, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, message);
}

static void bad_definitions_are_named(void **state) {
    (void)state;
    lope_point points[] = {{1, 0, 0}, {NAN, 0, 0}};
    lope_path_def good = trip(points[0], VEC_ZERO, 1, false), no_up = good;
    no_up.up = VEC_ZERO;
    assert_refused(no_up, "up is zero");
    assert_refused(lope_path_defaults(), "radius is 0");
    assert_refused((lope_path_def){0}, "size");
    assert_refused(trip(points[1], VEC_ZERO, 1, false), "to is (NaN");
    assert_refused(trip(points[0], UP, 1, false), "arrive_facing is along up");
    assert_refused(with_via(good, points, 2), "point 2 of via is (NaN");
    assert_refused(with_via(good, NULL, 1), "via is NULL");
    assert_refused(with_via(good, points, 1001), "at most 1000");
    assert_null(lope_path_through(points, 0, NULL, NULL));
    assert_null(lope_path_through(points, 2, NULL, NULL));
}

static void bad_spacings_are_named(void **state) {
    (void)state;
    lope_path_def def = trip((lope_point){8, 0, 0}, BEHIND, 4, false);
    lope_path *path = create(&def);
    lope_error error;
    assert_int_equal(lope_path_waypoints(path, 0, 10, NULL, 0, &error), 0);
    assert_error(&error, LOPE_ERROR_ARGUMENT, "tolerance is 0");
    assert_int_equal(lope_path_waypoints(path, 1, NAN, NULL, 0, &error), 0);
    assert_error(&error, LOPE_ERROR_ARGUMENT, "max_turn is NaN");
    assert_int_equal(lope_path_waypoints(path, 1e-300, 10, NULL, 0, &error), 0);
    assert_error(&error, LOPE_ERROR_ARGUMENT, "raise tolerance");
    lope_path_release(path);
}

static void memory_goes_back_after_failure_or_the_last_release(void **state) {
    (void)state;
    Budget budget = {0};
    lope_allocator allocator = budget_allocator(&budget);
    lope_path_def def = with_via(trip(UP, AHEAD, 1, false), &BEHIND, 1);
    def.allocator = &allocator;
    lope_error error;
    lope_path *path;
    for (size_t grants = 1; !(path = lope_path_create(&def, &error)); budget.grants = grants++) {
        assert_error(&error, LOPE_ERROR_MEMORY, "out of memory");
        assert_int_equal(budget.bytes, 0);
    }
    lope_path_release(lope_path_retain(path));
    assert_true(budget.bytes > 0);
    lope_path_release(path);
    assert_int_equal(budget.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_match_the_reference_table),
        cmocka_unit_test(no_drive_beats_the_planned_path),
        cmocka_unit_test(the_rest_of_a_shortest_path_is_shortest),
        cmocka_unit_test(no_fixed_heading_beats_the_free_one),
        cmocka_unit_test(curvature_is_positive_round_a_centre_on_the_left),
        cmocka_unit_test(it_lies_in_the_plane_through_its_start),
        cmocka_unit_test(a_path_that_goes_nowhere_keeps_its_facing),
        cmocka_unit_test(via_headings_serve_the_whole_path),
        cmocka_unit_test(near_via_points_on_a_curve_add_no_loop),
        cmocka_unit_test(via_points_on_a_line_are_joins_and_repeats_are_not),
        cmocka_unit_test(arcs_get_the_fewest_chords),
        cmocka_unit_test(waypoints_stay_within_the_tolerance),
        cmocka_unit_test(lines_through_points_drop_repeats),
        cmocka_unit_test(bad_definitions_are_named),
        cmocka_unit_test(bad_spacings_are_named),
        cmocka_unit_test(memory_goes_back_after_failure_or_the_last_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
