/* A host that plans routes itself, through the world's `route`. */
#include "journey.h"

/* A wall along x = 0 ends at z = 5, and the host knows one way round it. */
static const lope_point west = {-5, 0, 0}, east = {5, 0, 0};
static const lope_point corners[] = {{-1, 0, 6}, {1, 0, 6}};

#define ROUND_THE_WALL (2 * hypot(4, 6) + 2) /* m */

typedef struct Host {
    lope_world *world;
    lope_route_result result;
    const lope_point *points; /* given in place of the true route */
    size_t point_count;
    int calls;
    lope_point from, to; /* of the last call */
    double radius;
    bool may_close, is_closed; /* the piece between the corners */
    int checks;
} Host;

static lope_route_result route(void *user, lope_route_request *request) {
    Host *host = user;
    if (request->checking) {
        host->checks++;
        bool closed = host->is_closed && distance(request->from, corners[0]) < 1e-9;
        return closed ? LOPE_ROUTE_UNREACHABLE : LOPE_ROUTE_FOUND;
    }
    request->may_close = host->may_close;
    host->calls++;
    host->from = request->from;
    host->to = request->to;
    assert_true(lope_tuning_get(request->tuning, "radius", &host->radius, NULL));
    for (size_t i = 0; i < host->point_count; i++) request->add(request, host->points[i]);
    if (host->points) return host->result;
    request->add(request, request->from);
    if (request->from.x * request->to.x < 0) {
        request->add(request, corners[request->from.x > 0]);
        request->add(request, corners[request->from.x < 0]);
    }
    request->add(request, request->to);
    return host->result;
}

static lope_world *start(Host *host, double route_budget) {
    lope_world_def def = lope_world_defaults();
    def.route = route;
    def.route_user = host;
    if (route_budget > 0) def.route_budget = route_budget;
    lope_world_destroy(host->world);
    host->world = world_with_floor(&def);
    lope_point middle = {0, 1.5, -20};
    assert_true(lope_world_add_box(host->world, middle, (lope_vec){0.4, 3, 50}, NULL, NULL).id);
    return host->world;
}

static int set_up(void **state) {
    *state = calloc(1, sizeof(Host));
    return !start(*state, 0);
}

static int tear_down(void **state) {
    Host *host = *state;
    lope_world_destroy(host->world);
    free(host);
    return 0;
}

static void a_mover_asks_once_and_walks_the_route(void **state) {
    Host *host = *state;
    lope_mover mover = send(host->world, NULL, west, east);
    assert_true(lope_mover_set(host->world, mover, "radius", 0.25, NULL));
    assert_near(assert_arrives(host->world, mover, east), ROUND_THE_WALL, 1);
    assert_int_equal(host->calls, 1);
    assert_at_most(distance(host->from, west) + distance(host->to, east), 0.05);
    assert_near(host->radius, 0.25, 0);
    assert_int_equal(host->checks, 0);
    assert_near(route_length(host->world, west, east), ROUND_THE_WALL, 1e-9);
}

static void an_order_that_is_repeated_or_direct_does_not_ask(void **state) {
    Host *host = *state;
    lope_mover mover = send(host->world, NULL, west, east);
    for (int tick = 0; tick < 90; tick++) {
        assert_true(lope_mover_go_to(host->world, mover, east, NULL, NULL));
        run(host->world, 1);
    }
    lope_order_def direct = lope_order_defaults();
    direct.direct = true;
    lope_point aside = {-9, 0, 20};
    assert_true(lope_mover_go_to(host->world, mover, aside, &direct, NULL));
    assert_arrives(host->world, mover, aside);
    assert_int_equal(host->calls, 1);
}

static void the_host_is_asked_only_when_no_surface_fits(void **state) {
    Host *host = *state;
    lope_mover small = send(host->world, NULL, west, east);
    lope_surface_def def = lope_surface_defaults();
    def.range = 15;
    assert_true(lope_world_build_navigation(host->world, &def, NULL).id);
    assert_arrives(host->world, small, east);
    assert_int_equal(host->calls, 0);

    lope_point beyond = {5, 0, 3};
    lope_tuning *tuning = lope_tuning_create("biped", NULL, NULL);
    assert_true(lope_tuning_set(tuning, "radius", 0.6, NULL));
    assert_arrives(host->world, send(host->world, tuning, west, beyond), beyond);
    lope_tuning_destroy(tuning);
    assert_int_equal(host->calls, 1);
    assert_near(host->radius, 0.6, 0);
}

/* Its points count for nothing then. */
static void a_hopeless_route_blocks_the_mover_with_the_reason(void **state) {
    Host *host = *state;
    const lope_route_result results[] = {LOPE_ROUTE_GOAL_OFF_SURFACE, LOPE_ROUTE_UNREACHABLE};
    const char *const reasons[] = {"goal_off_surface", "unreachable"};
    for (size_t i = 0; i < COUNT(results); i++) {
        lope_world *world = start(host, 0);
        host->result = results[i];
        lope_mover mover = send(world, NULL, west, east);
        assert_blocked(world, mover, reasons[i]);
        assert_at_most(lope_world_time(world), 2 * TICK);

        lope_error error = {0};
        assert_null(lope_world_route(world, west, east, NULL, NULL, &error));
        assert_error(&error, LOPE_ERROR_STATE, reasons[i]);
    }
}

static void off_the_hosts_mesh_a_mover_heads_straight_and_asks_again(void **state) {
    Host *host = *state;
    const lope_route_result results[] = {LOPE_ROUTE_NO_SURFACE, LOPE_ROUTE_START_OFF_SURFACE};
    for (size_t i = 0; i < COUNT(results); i++) {
        lope_world *world = start(host, 0);
        host->result = results[i];
        host->calls = 0;
        lope_mover mover = send(world, NULL, (lope_point){-30, 0, 0}, east);
        run(world, 120);
        assert_at_most(-20, lope_mover_position(world, mover).x);
        assert_near(lope_mover_position(world, mover).z, 0, 1e-6);
        assert_in_range(host->calls, 2, 5);
        assert_int_equal(route_result(world, west, east), results[i]);
        host->result = LOPE_ROUTE_FOUND;
        assert_arrives(world, mover, east);
    }
}

static void assert_no_route(Host *host) {
    lope_world *world = start(host, 0);
    lope_mover mover = send(world, NULL, west, east);
    assert_blocked(world, mover, "unreachable");
    assert_at_most(distance(lope_mover_position(world, mover), west), 0.05);
    assert_int_equal(route_result(world, west, east), LOPE_ROUTE_UNREACHABLE);
}

static void nonsense_counts_as_unreachable(void **state) {
    Host *host = *state;
    host->result = (lope_route_result)77;
    assert_no_route(host);
    host->result = (lope_route_result)-1;
    assert_no_route(host);

    host->result = LOPE_ROUTE_FOUND;
    lope_point points[] = {west, corners[0], east};
    host->points = points;
    assert_no_route(host); /* none of them */
    host->point_count = COUNT(points);
    const double wrong[] = {NAN, INFINITY, -1e300};
    for (size_t i = 0; i < COUNT(wrong); i++) {
        points[1].y = wrong[i];
        assert_no_route(host);
    }
}

static void repeated_points_or_a_single_one_do_no_harm(void **state) {
    Host *host = *state;
    lope_point points[] = {west, west, corners[0], corners[0], corners[1], east, east};
    host->points = points;
    host->point_count = COUNT(points);
    assert_arrives(host->world, send(host->world, NULL, west, east), east);

    lope_point near = {-5, 0, 8};
    host->points = &near;
    host->point_count = 1;
    assert_arrives(host->world, send(host->world, NULL, west, near), near);
}

static void a_route_through_a_wall_ends_blocked(void **state) {
    Host *host = *state;
    host->points = (lope_point[]){west, east};
    host->point_count = 2;
    lope_mover mover = send(host->world, NULL, west, east);
    assert_blocked(host->world, mover, "wall");
    assert_in_range(host->calls, 2, 5); /* it did try again */
}

static void a_mover_that_is_pushed_off_asks_again_from_there(void **state) {
    Host *host = *state;
    lope_mover mover = send(host->world, NULL, (lope_point){-20, 0, 6}, east);
    run(host->world, 30);
    /* 20 m/s against a braking of 40 m/s^2 takes it 5 m. */
    assert_true(lope_mover_add_impulse(host->world, mover, (lope_vec){0, 0, -70 * 20}, NULL));
    assert_arrives(host->world, mover, east);
    assert_in_range(host->calls, 2, 4);
    assert_at_most(host->from.z, 6 - 1.4);
}

static void a_goal_that_moves_is_asked_for_again(void **state) {
    Host *host = *state;
    lope_point aside = {5, 0, -20};
    lope_mover quarry = send(host->world, NULL, east, east);
    assert_true(lope_mover_stop(host->world, quarry, NULL));
    lope_mover hunter = send(host->world, NULL, (lope_point){-30, 0, 0}, east);
    assert_true(lope_mover_go_to_mover(host->world, hunter, quarry, NULL, NULL));
    run(host->world, 60);
    assert_int_equal(host->calls, 1);
    assert_true(lope_mover_teleport(host->world, quarry, aside, NULL, NULL));
    run(host->world, 30);
    assert_int_equal(host->calls, 2);
    assert_at_most(distance(host->to, aside), 0.05);
    Journey journey = watch(host->world, hunter);
    assert_string_equal(journey.end, "arrive");
    assert_at_most(distance(journey.feet, aside), 1.5);
}

static void a_route_that_may_close_is_checked_also_after_a_restore(void **state) {
    Host *host = *state;
    host->may_close = true;
    lope_mover mover = send(host->world, NULL, west, east);
    run(host->world, 20);
    char bytes[8192];
    size_t size = lope_world_save(host->world, bytes, sizeof bytes, NULL);
    assert_arrives(host->world, mover, east);
    assert_int_equal(host->calls, 1);

    assert_true(lope_world_restore(host->world, bytes, size, NULL));
    host->is_closed = true;
    host->result = LOPE_ROUTE_UNREACHABLE;
    assert_blocked(host->world, mover, "unreachable");
    assert_at_most(lope_world_time(host->world), 21 * TICK + 0.25);
}

static void a_route_that_ends_well_short_of_the_goal_is_not_left(void **state) {
    Host *host = *state;
    lope_point end = {-5, 0, 8};
    host->points = (lope_point[]){west, end};
    host->point_count = 2;
    lope_mover mover = send(host->world, NULL, west, (lope_point){-5, 0, 9.5});
    assert_blocked(host->world, mover, "goal_off_surface");
    run(host->world, 30);
    assert_at_most(distance(lope_mover_position(host->world, mover), end), 0.25);
}

/* The most calls in one tick, while each of 100 movers is served once. */
static int busiest_tick(Host *host, double route_budget) {
    enum { MOVERS = 100 };
    lope_world *world = start(host, route_budget);
    lope_mover movers[MOVERS];
    for (int i = 0; i < MOVERS; i++)
        movers[i] =
            send(world, NULL, (lope_point){-5 - 3 * i, 0, 0}, (lope_point){-5 - 3 * i, 0, 99});
    int most = host->calls = 0;
    for (int tick = 0; tick < 600; tick++) {
        int before = host->calls;
        run(world, 1);
        if (host->calls - before > most) most = host->calls - before;
    }
    assert_int_equal(host->calls, MOVERS);
    for (int i = 0; i < MOVERS; i++) assert_non_null(lope_mover_path(world, movers[i]));
    return most;
}

/* A call counts for 75 steps. */
static void the_budget_spreads_the_calls_over_ticks(void **state) {
    assert_int_equal(busiest_tick(*state, 0), 20);
    assert_int_equal(busiest_tick(*state, 225), 3);
    assert_int_equal(busiest_tick(*state, 15), 1);
    assert_int_equal(busiest_tick(*state, 1e6), 100);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_mover_asks_once_and_walks_the_route),
        TEST(an_order_that_is_repeated_or_direct_does_not_ask),
        TEST(the_host_is_asked_only_when_no_surface_fits),
        TEST(a_hopeless_route_blocks_the_mover_with_the_reason),
        TEST(off_the_hosts_mesh_a_mover_heads_straight_and_asks_again),
        TEST(nonsense_counts_as_unreachable),
        TEST(repeated_points_or_a_single_one_do_no_harm),
        TEST(a_route_through_a_wall_ends_blocked),
        TEST(a_mover_that_is_pushed_off_asks_again_from_there),
        TEST(a_goal_that_moves_is_asked_for_again),
        TEST(a_route_that_may_close_is_checked_also_after_a_restore),
        TEST(a_route_that_ends_well_short_of_the_goal_is_not_left),
        TEST(the_budget_spreads_the_calls_over_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
