/* lope-detour, as a game in plain C uses it: movers walk on routes from Recast's meshes. */
#include "journey.h"
#include "navmesh.h"

#include <lope/detour.h>

enum { MOST_QUADS = 400 };

typedef struct Game {
    lope_point vertices[4 * MOST_QUADS];
    uint32_t indices[6 * MOST_QUADS];
    lope_mesh_def level;
    dtNavMesh *mesh;
    lope_detour_def def;
    lope_detour *detour;
    lope_world *world;
    lope_tuning *agent;
    char warning[1024];
    lope_log_level log_level;
} Game;

static void take_warning(void *user, lope_log_level level, const char *message) {
    Game *game = user;
    game->log_level = level;
    (void)snprintf(game->warning, sizeof game->warning, "%s", message);
}

static int set_up(void **state) {
    Game *game = *state = calloc(1, sizeof *game);
    game->level = lope_mesh_defaults();
    game->level.vertices = game->vertices;
    game->level.indices = game->indices;
    game->def = lope_detour_defaults();
    game->def.log = take_warning;
    game->def.log_user = game;
    game->agent = lope_tuning_create("biped", NULL, NULL);
    return !(lope_tuning_set(game->agent, "radius", AGENT_RADIUS, NULL) &&
             lope_tuning_set(game->agent, "height", AGENT_HEIGHT, NULL) &&
             lope_tuning_set(game->agent, "step_height", AGENT_CLIMB, NULL));
}

static int tear_down(void **state) {
    Game *game = *state;
    lope_world_destroy(game->world);
    lope_detour_destroy(game->detour);
    navmesh_destroy(game->mesh);
    lope_tuning_destroy(game->agent);
    free(game);
    return 0;
}

/* Starts again, if it has started, with the definition as it is now. */
static lope_world *start(Game *game) {
    lope_world_destroy(game->world);
    lope_detour_destroy(game->detour);
    if (!game->mesh) game->mesh = navmesh_build(&game->level, NULL);
    game->def.mesh = game->mesh;
    lope_world_def def = lope_world_defaults();
    def.route = lope_detour_route;
    def.route_user = game->detour = lope_detour_create(&game->def, NULL);
    game->world = lope_world_create(&def, NULL);
    assert_non_null(game->detour);
    assert_true(lope_world_add_mesh(game->world, &game->level, NULL).id);
    return game->world;
}

/* ---- Levels ---- */

/* Anticlockwise from above. */
static void add_quad(Game *game, lope_point a, lope_point b, lope_point c, lope_point d) {
    uint32_t first = (uint32_t)game->level.vertex_count;
    assert_true(first < COUNT(game->vertices));
    const lope_point corners[] = {a, b, c, d};
    const uint32_t indices[] = {first, first + 1, first + 2, first, first + 2, first + 3};
    memcpy(game->vertices + first, corners, sizeof corners);
    memcpy(game->indices + 3 * game->level.triangle_count, indices, sizeof indices);
    game->level.vertex_count += 4;
    game->level.triangle_count += 2;
}

/* It may slope from west to east. */
static void add_floor(Game *game, lope_point min, lope_point max) {
    add_quad(game, min, (lope_point){min.x, min.y, max.z}, max, (lope_point){max.x, max.y, min.z});
}

static void add_wall(Game *game, double x, double from_z, double to_z) {
    add_quad(game, (lope_point){x, 0, from_z}, (lope_point){x, 0, to_z}, (lope_point){x, 3, to_z},
             (lope_point){x, 3, from_z});
}

static const lope_point west = {-6, 0, 0}, east = {6, 0, 0}, terrace = {25, 3, 0},
                        island = {-20, 0, 0};

/* A wall between west and east that ends at z = 6, a ramp up to a terrace, and an island. */
static void add_yard(Game *game) {
    add_floor(game, (lope_point){-10, 0, -10}, (lope_point){10, 0, 10});
    add_wall(game, 0, -10, 6);
    add_floor(game, (lope_point){10, 0, -10}, (lope_point){20, 3, -6});
    add_floor(game, (lope_point){20, 3, -10}, (lope_point){30, 3, 10});
    add_floor(game, (lope_point){-25, 0, -5}, (lope_point){-15, 0, 5});
}

/* Walls 3 m apart and 8 m wide, each with a gap of 3 m at the other end from the last one's. */
static void add_zigzag(Game *game, int walls) {
    add_floor(game, (lope_point){-3, 0, -4}, (lope_point){3.0 * walls, 0, 4});
    for (int i = 0; i < walls; i++) add_wall(game, 3.0 * i, i % 2 ? -1 : -4, i % 2 ? 4 : 1);
}

static double hill_height(double x, double z) {
    return 2 * exp(-(x * x + z * z) / 16);
}

static lope_point on_hill(double x, double z) {
    return (lope_point){x, hill_height(x, z), z};
}

/* ---- Tests ---- */

static void each_kind_of_body_goes_round_a_wall_and_up_a_ramp(void **state) {
    Game *game = *state;
    add_yard(game);
    lope_world *world = start(game);
    /* By the wall's end and both ends of the ramp, as a body of no width would. */
    double shortest = hypot(6, 6) + hypot(10, 12) + hypot(10, 3) + hypot(5, 6);
    assert_near(route_length(world, west, terrace), shortest + 2, 2);
    lope_tuning *horse = lope_tuning_create("quadruped", NULL, NULL);
    const lope_tuning *bodies[] = {NULL, game->agent, horse};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        lope_mover mover = send(world, bodies[i], west, terrace);
        assert_at_most(assert_arrives(world, mover, terrace), 1.25 * shortest);
        assert_true(lope_mover_remove(world, mover, NULL));
    }
    lope_tuning_destroy(horse);
}

static void a_partial_path_is_no_route(void **state) {
    add_yard(*state);
    lope_world *world = start(*state);
    assert_int_equal(route_result(world, west, island), LOPE_ROUTE_UNREACHABLE);
    lope_mover mover = send(world, NULL, west, island);
    assert_blocked(world, mover, "unreachable");
    assert_at_most(distance(lope_mover_position(world, mover), west), 0.1);
    assert_string_equal(((Game *)*state)->warning, "");
}

static void ends_snap_to_the_mesh_within_the_extents(void **state) {
    Game *game = *state;
    add_yard(game);
    lope_point high = {6, 7, 0}, far = {LOPE_MAX_COORDINATE, 0, -LOPE_MAX_COORDINATE};
    lope_world *world = start(game);
    assert_int_equal(route_result(world, high, west), LOPE_ROUTE_START_OFF_SURFACE);
    assert_int_equal(route_result(world, west, high), LOPE_ROUTE_GOAL_OFF_SURFACE);
    assert_blocked(world, send(world, NULL, west, far), "goal_off_surface");
    /* The mesh keeps the agent's radius from the wall, and a thinner body can go nearer. */
    lope_point by_the_wall = {0.4, 0, 0};
    assert_arrives(world, send(world, NULL, east, by_the_wall), by_the_wall);

    game->def.extents.y = 8;
    world = start(game);
    assert_near(route_length(world, west, high), route_length(world, west, east), 1e-3);
    assert_near(route_length(world, east, east), 0, 0);
}

static void a_route_lies_on_a_hill_inside_one_polygon(void **state) {
    Game *game = *state;
    for (int x = -10; x < 10; x++) {
        for (int z = -10; z < 10; z++)
            add_quad(game, on_hill(x, z), on_hill(x, z + 1), on_hill(x + 1, z + 1),
                     on_hill(x + 1, z));
    }
    lope_world *world = start(game);
    lope_path *path = lope_world_route(world, on_hill(-8, 1), on_hill(8, -1), NULL, NULL, NULL);
    assert_at_most(16, lope_path_length(path));
    for (int i = 0; i <= 100; i++) {
        lope_point point = lope_path_at(path, lope_path_length(path) * i / 100).position;
        /* Recast's cells put its mesh up to 0.3 m over the ground. */
        assert_near(point.y, hill_height(point.x, point.z), 0.4);
    }
    lope_path_release(path);
}

static void a_long_route_is_whole_or_says_why_not(void **state) {
    enum { WALLS = 300 }; /* more corners than the 256 that Detour's samples have room for */
    Game *game = *state;
    add_zigzag(game, WALLS);
    lope_point from = {-1.5, 0, 0}, to = {3 * WALLS - 1.5, 0, 0};
    lope_path *path = lope_world_route(start(game), from, to, NULL, NULL, NULL);
    assert_at_most(distance(lope_path_at(path, 1e6).position, to), 0.3);
    assert_at_most((WALLS - 1) * hypot(3, 2), lope_path_length(path));
    lope_path_release(path);
    assert_string_equal(game->warning, "");

    game->def.max_nodes = 100;
    assert_int_equal(route_result(start(game), from, to), LOPE_ROUTE_UNREACHABLE);
    assert_non_null(strstr(game->warning, "to (898.5, 0, 0) at its limit of 100 nodes"));
    assert_int_equal(game->log_level, LOPE_LOG_WARNING);
}

static void a_filter_decides_whether_a_link_is_taken(void **state) {
    Game *game = *state;
    add_yard(game);
    /* Too narrow for the mesh, which only has it as a link. */
    add_floor(game, (lope_point){-15, 0, -0.5}, (lope_point){-10, 0, 0.5});
    game->mesh = navmesh_build(&game->level, (lope_point[]){{-9, 0, 0}, {-16, 0, 0}});
    lope_point from = {-6, 0, 3}, to = {-20, 0, 3};
    lope_world *world = start(game);
    assert_near(route_length(world, from, to), hypot(3, 3) + 7 + hypot(4, 3), 0.2);
    assert_arrives(world, send(world, NULL, from, to), to);

    game->def.filter = navmesh_ground_only();
    assert_int_equal(route_result(start(game), from, to), LOPE_ROUTE_UNREACHABLE);
}

static void assert_refused(const lope_detour_def *def, const char *part) {
    lope_error error = {0};
    assert_null(lope_detour_create(def, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, part);
}

static void a_bad_definition_is_refused(void **state) {
    Game *game = *state;
    assert_refused(NULL, "the mesh is NULL");
    assert_refused(&(lope_detour_def){0}, "size");
    add_yard(game);
    start(game);
    lope_detour_def def = game->def;
    def.extents.z = NAN;
    assert_refused(&def, "extents.z is NaN");
    def = game->def;
    def.max_nodes = 65536;
    assert_refused(&def, "max_nodes is 65536, but must be from 4 to 65535");
    assert_int_equal(lope_detour_route(NULL, &(lope_route_request){0}), LOPE_ROUTE_NO_SURFACE);
}

static void a_definition_from_an_older_header_gets_the_other_defaults(void **state) {
    Game *game = *state;
    add_yard(game);
    memset(&game->def, 0xff, sizeof game->def);
    lope_detour_def_init(&game->def, offsetof(lope_detour_def, filter));
    assert_int_equal(route_result(start(game), west, terrace), LOPE_ROUTE_FOUND);
}

static void a_detour_with_other_flags_is_refused_by_name(void **state) {
    Game *game = *state;
    add_yard(game);
    game->mesh = navmesh_grid();
    lope_world *world = start(game); /* before there is a tile to look at */
    navmesh_add_square(game->mesh, 0, 0, 0, NULL);
    lope_error error = {0};
    lope_detour_def def = game->def;
    def.filter = navmesh_virtual_filter();
    assert_null(lope_detour_create(&def, &error));
    assert_error(&error, LOPE_ERROR_STATE, "built with DT_VIRTUAL_QUERYFILTER, and lope-detour");

    navmesh_feign_long_refs(game->mesh, 0, 0);
    assert_null(lope_detour_create(&game->def, &error));
    assert_error(&error, LOPE_ERROR_STATE, "built with DT_POLYREF64, and lope-detour without");
    assert_blocked(world, send(world, NULL, east, west), "unreachable");
    assert_non_null(strstr(game->warning, "DT_POLYREF64"));
    assert_int_equal(game->log_level, LOPE_LOG_ERROR);
}

/* ---- Edges, and ways that close ---- */

static const char *const presets[] = {"biped", "quadruped", "cart"};

static lope_mover send_preset(lope_world *world, size_t index, lope_point from, lope_point to) {
    lope_tuning *tuning = lope_tuning_create(presets[index % COUNT(presets)], NULL, NULL);
    lope_mover_def def = lope_mover_defaults();
    def.tuning = tuning, def.position = from, def.facing = (lope_vec){1, 0, 0};
    lope_mover mover = lope_world_add_mover(world, &def, NULL);
    assert_true(lope_mover_go_to(world, mover, to, NULL, NULL));
    lope_tuning_destroy(tuning);
    return mover;
}

/* Starts again with the squares that are 'o' in the rows of a picture. */
static void lay_squares(Game *game, const char *rows, const lope_point *link) {
    lope_detour_destroy(game->detour);
    game->detour = NULL;
    navmesh_destroy(game->mesh);
    game->mesh = navmesh_grid();
    game->level.vertex_count = game->level.triangle_count = 0;
    for (int x = 0, z = 0; *rows; rows++, x++) {
        if (*rows == '/') x = -1, z++;
        if (*rows == 'o') navmesh_add_square(game->mesh, x, z, 0, x + z == 0 ? link : NULL);
    }
}

static void it_stops_at_the_edge_for_a_goal_beyond_it(void **state) {
    Game *game = *state;
    uint64_t seed = 1;
    for (size_t i = 0; i < 60; i++) {
        double floor = i % 2 ? 10.1 : 30; /* the mesh ends at 10, by a drop or by more floor */
        lay_squares(game, "oo", NULL);
        add_floor(game, (lope_point){-5, 0, -5}, (lope_point){25, 0, floor});
        lope_world *world = start(game);
        double beyond = random_between(&seed, 0, 1.95);
        lope_point goal = {random_between(&seed, 8, 18), 0, 10 + beyond};
        lope_mover mover = send_preset(world, i, (lope_point){1, 0, 2}, goal);
        Journey journey = watch(world, mover);
        run(world, 60);
        lope_point feet = lope_mover_position(world, mover);
        assert_true(lope_mover_grounded(world, mover));
        /* Within the cart's arrive_radius and radius, a goal counts as on the mesh. */
        bool arrived = strcmp(journey.end, "arrive") == 0;
        assert_at_most(feet.z, i % 2 ? floor + 0.1 : arrived ? 11.1 : 10.3);
        assert_at_most(distance(feet, goal), beyond + 1);
        if (beyond > 1.2) assert_string_equal(journey.end, "goal_off_surface");
        if (beyond < 0.1) assert_string_equal(journey.end, "arrive");
    }
}

/* It goes on until it is within `short_by` of x = `edge`. */
static void approach(lope_world *world, lope_mover mover, double edge, double short_by) {
    for (int tick = 0; lope_mover_position(world, mover).x < edge - short_by; tick++) {
        assert_true(tick < PATIENCE);
        run(world, 1);
    }
}

static void it_goes_round_a_polygon_that_closes_or_a_tile_that_is_removed(void **state) {
    Game *game = *state;
    for (size_t i = 0; i < 12; i++) {
        lay_squares(game, "ooooo/ooooo", NULL);
        add_floor(game, (lope_point){-5, 0, -5}, (lope_point){55, 0, 25});
        lope_world *world = start(game);
        lope_point goal = {48, 0, 5};
        lope_mover mover = send_preset(world, i, (lope_point){1, 0, 5}, goal);
        approach(world, mover, 20, i < 6 ? 15 : 6);
        if (i % 2) navmesh_close(game->mesh, 2, 0, false);
        if (i % 2 == 0) navmesh_remove_square(game->mesh, 2, 0);
        approach(world, mover, 25, 0);
        assert_at_most(9, lope_mover_position(world, mover).z);
        assert_arrives(world, mover, goal);
    }
}

static const lope_point over_link = {18, 0, 15};

/* Two squares that touch only at a corner, and a link from the first to the second. */
static void lay_link(Game *game, double second_height) {
    lope_point link[] = {{8, 0, 8}, {12, second_height, 12}};
    lay_squares(game, "o", link);
    navmesh_add_square(game->mesh, 1, 1, second_height, NULL);
}

static void it_does_not_cross_a_link_that_has_closed(void **state) {
    Game *game = *state;
    static const double warnings[] = {INFINITY, 6, 2, 0.3}; /* m before the link; never first */
    for (size_t i = 0; i < COUNT(presets) * COUNT(warnings); i++) {
        lay_link(game, 0);
        add_floor(game, (lope_point){-5, 0, -5}, (lope_point){25, 0, 25});
        lope_world *world = start(game);
        lope_mover mover = send_preset(world, i, (lope_point){1, 0, 6}, over_link);
        if (i < COUNT(presets)) {
            assert_arrives(world, mover, over_link);
            continue;
        }
        approach(world, mover, 8, warnings[i / COUNT(presets)]);
        navmesh_close(game->mesh, 0, 0, true);
        assert_blocked(world, mover, "unreachable");
        run(world, 120);
        assert_at_most(lope_mover_position(world, mover).z, 10.5);
    }
}

static void a_link_leads_it_off_a_ledge_but_not_into_a_pit(void **state) {
    Game *game = *state;
    for (size_t i = 0; i < 2 * COUNT(presets); i++) {
        bool leads_down = i % 2;
        lope_point goal = {over_link.x, leads_down ? -0.8 : 0, over_link.z};
        lay_link(game, goal.y);
        add_floor(game, (lope_point){0, 0, 0}, (lope_point){9, 0, 12});
        add_floor(game, (lope_point){leads_down ? 9 : 11.5, goal.y, 5},
                  (lope_point){25, goal.y, 25});
        lope_world *world = start(game);
        lope_mover mover = send_preset(world, i, (lope_point){1, 0, 6}, goal);
        assert_string_equal(watch(world, mover).end, leads_down ? "arrive" : "ledge");
        run(world, 120);
        assert_true(lope_mover_grounded(world, mover));
    }
}

static void a_route_that_closes_at_a_ledge_does_not_let_it_run_off(void **state) {
    Game *game = *state;
    for (size_t i = 0; i < COUNT(presets); i++) {
        lay_squares(game, "ooo", NULL);
        add_floor(game, (lope_point){0, 0, 0}, (lope_point){20, 0, 10});
        lope_world *world = start(game);
        lope_mover mover = send_preset(world, i, (lope_point){1, 0, 5}, (lope_point){28, 0, 5});
        approach(world, mover, 20, 0.3);
        navmesh_remove_square(game->mesh, 2, 0);
        assert_blocked(world, mover, "goal_off_surface");
        run(world, 120);
        assert_true(lope_mover_grounded(world, mover));
    }
}

/* The pit is the middle square of the first row, and the way round it is the second row. */
static void off_the_mesh_it_does_not_walk_into_a_pit(void **state) {
    Game *game = *state;
    static const char *const ends[] = {"ledge", "start_off_surface", "arrive"};
    for (size_t i = 0; i < COUNT(presets) * COUNT(ends); i++) {
        size_t story = i / COUNT(presets);
        lay_squares(game, "o.o/ooo", NULL);
        add_floor(game, (lope_point){-5, 0, -5}, (lope_point){12, 0, 25});
        add_floor(game, (lope_point){12, 0, 8}, (lope_point){18, 0, 25});
        add_floor(game, (lope_point){18, 0, -5}, (lope_point){35, 0, 25});
        lope_world *world = start(game);
        lope_point goal = {28, 0, 1};
        lope_mover mover = send_preset(world, i, (lope_point){1, 0, 1}, goal);
        if (story > 0) run(world, 20);
        navmesh_remove_square(game->mesh, 0, 0);
        navmesh_remove_square(game->mesh, 1, 1);
        if (story != 1) run(world, 60);
        if (story == 2) navmesh_add_square(game->mesh, 0, 0, 0, NULL);
        if (story == 2) navmesh_add_square(game->mesh, 1, 1, 0, NULL);
        assert_string_equal(watch(world, mover).end, ends[story]);
        run(world, 120);
        assert_true(lope_mover_grounded(world, mover));
    }
}

static void it_keeps_to_a_route_that_is_open_beyond_a_removed_tile(void **state) {
    Game *game = *state;
    for (size_t i = 0; i < COUNT(presets); i++) {
        lay_squares(game, "o.o/ooo", NULL);
        add_floor(game, (lope_point){-5, 0, -5}, (lope_point){35, 0, 25});
        lope_world *world = start(game);
        lope_point goal = {28, 0, 1};
        lope_mover mover = send_preset(world, i, (lope_point){1, 0, 1}, goal);
        run(world, 20);
        navmesh_remove_square(game->mesh, 0, 0);
        approach(world, mover, 15, 0);
        assert_at_most(9, lope_mover_position(world, mover).z);
        assert_arrives(world, mover, goal);
    }
}

/* Metres in which each preset stops from its top speed. */
static const double braking[] = {0.5, 1.2, 2.3};

/* A row of three squares on a wide floor. The middle one, from x = 10 to 20, is a door. */
static lope_world *start_with_door(Game *game) {
    lay_squares(game, "ooo", NULL);
    add_floor(game, (lope_point){-15, 0, -15}, (lope_point){45, 0, 25});
    return start(game);
}

static void it_leaves_closed_ground_by_the_side_that_it_came_from(void **state) {
    Game *game = *state;
    static const double depths[] = {-0.1, 1, 5, 9}; /* at which it would come to rest */
    lope_point home = {1, 0, 5}, beyond = {28, 0, 5};
    for (size_t i = 0; i < COUNT(presets) * COUNT(depths); i++) {
        lope_world *world = start_with_door(game);
        lope_mover mover = send_preset(world, i, home, beyond);
        approach(world, mover, 10.4 + depths[i / COUNT(presets)], braking[i % COUNT(presets)]);
        char before[8192], after[8192];
        size_t size = lope_world_save(world, before, sizeof before, NULL);
        navmesh_close(game->mesh, 1, 0, false);
        assert_blocked(world, mover, "unreachable");
        run(world, 120);
        assert_near(lope_mover_position(world, mover).x, 15, 5);
        size_t later = lope_world_save(world, after, sizeof after, NULL);
        assert_true(lope_world_restore(world, before, size, NULL));
        assert_true(lope_world_restore(world, after, later, NULL));

        assert_true(lope_mover_go_to(world, mover, beyond, NULL, NULL));
        assert_blocked(world, mover, "unreachable");
        assert_true(lope_mover_go_to(world, mover, home, NULL, NULL));
        double deepest = lope_mover_position(world, mover).x + 0.3;
        for (int tick = 0; tick < PATIENCE && lope_mover_position(world, mover).x > 10; tick++) {
            run(world, 1);
            assert_at_most(lope_mover_position(world, mover).x, deepest);
        }
        assert_arrives(world, mover, home);
    }
}

static void a_goal_on_closed_ground_is_not_entered(void **state) {
    Game *game = *state;
    for (size_t i = 0; i < 3 * COUNT(presets); i++) {
        size_t depth = i / COUNT(presets);
        lope_world *world = start_with_door(game);
        navmesh_close(game->mesh, 1, 0, false);
        lope_point goal = {10.1 + 0.45 * (double)depth, 0, 5};
        lope_mover mover = send_preset(world, i, (lope_point){1, 0, 5}, goal);
        Journey journey = watch(world, mover);
        assert_near(journey.feet.x, 9.8, 0.22);
        if (depth != 1) assert_string_equal(journey.end, depth ? "goal_off_surface" : "arrive");
    }
}

static void a_goal_that_moves_does_not_lead_it_into_closed_ground(void **state) {
    Game *game = *state;
    for (size_t i = 0; i < 4 * COUNT(presets); i++) {
        size_t pace = i / COUNT(presets);
        double speed = 1 + (double)pace;
        lope_world *world = start_with_door(game);
        navmesh_close(game->mesh, 1, 0, false);
        lope_point goal = {4, 0, 5};
        lope_mover mover = send_preset(world, i, (lope_point){2, 0, 5}, goal);
        while (goal.x < 25) {
            assert_true(lope_mover_go_to(world, mover, goal, NULL, NULL));
            run(world, 1);
            assert_at_most(lope_mover_position(world, mover).x, 10 + braking[i % COUNT(presets)]);
            goal.x += speed * TICK;
        }
    }
}

static void a_quarry_that_jumps_does_not_lead_it_over_closed_ground(void **state) {
    Game *game = *state;
    lope_world *world = start_with_door(game);
    navmesh_close(game->mesh, 1, 0, false);
    lope_point beyond = {25, 0, 5};
    lope_mover quarry = send(world, NULL, beyond, beyond);
    lope_mover hunter = send(world, NULL, (lope_point){8, 0, 5}, beyond);
    for (int tick = 0; tick < 600; tick++) {
        assert_true(lope_mover_jump(world, quarry, LOPE_TUNED, false, NULL));
        assert_true(lope_mover_go_to_mover(world, hunter, quarry, NULL, NULL));
        run(world, 1);
    }
    assert_at_most(lope_mover_position(world, hunter).x, 10);
}

/* ---- Recast's own levels ---- */

static bool read_row(char **text, double row[7]) {
    *text = strchr(*text, '\n');
    if (!*text || !(*text)[1]) return false;
    for (int i = 0; i < 7; i++) row[i] = strtod(*text + 1, text);
    return true;
}

typedef struct Legs {
    lope_detour *detour;
    lope_point last;
    int points;
} Legs;

static void check_leg(lope_route_request *request, lope_point point) {
    Legs *legs = request->user;
    lope_route_request leg = {
        .size = sizeof leg, .from = legs->last, .to = point, .checking = true};
    if (legs->points++ > 0)
        assert_int_equal(lope_detour_route(legs->detour, &leg), LOPE_ROUTE_FOUND);
    legs->last = point;
}

/* A leg that was taken for closed would have the mover plan again in every tick. */
static void assert_every_leg_is_open(const Game *game, lope_point from, lope_point to) {
    lope_route_request leg = {.size = sizeof leg, .from = from, .to = to, .add = check_leg};
    Legs legs = {.detour = game->detour};
    leg.user = &legs;
    assert_int_equal(lope_detour_route(game->detour, &leg), LOPE_ROUTE_FOUND);
    assert_true(leg.may_close && legs.points > 1);
}

/* Returns how far it walked, over the row's length. */
static double walk_row(const Game *game, const double row[7]) {
    lope_point from = {row[0], row[1], row[2]}, to = {row[3], row[4], row[5]};
    assert_every_leg_is_open(game, from, to);
    lope_mover mover = send(game->world, game->agent, from, to);
    double walked = assert_arrives(game->world, mover, to);
    assert_true(lope_mover_remove(game->world, mover, NULL));
    return walked / row[6];
}

static void walk_level(Game *game, const char *level, const char *routes) {
    size_t size;
    char *bytes = read_data(level, &size);
    lope_obj *obj = lope_obj_read(bytes, size, level, NULL, NULL);
    lope_obj_fill(obj, &game->level);
    start(game);
    lope_obj_destroy(obj);
    free(bytes);

    char *text = bytes = read_data(routes, &size);
    double row[7], sum = 0;
    int count = 0;
    for (; read_row(&text, row); count++) {
        double stretch = walk_row(game, row);
        assert_at_most(stretch, 1.35);
        sum += stretch;
    }
    free(bytes);
    assert_int_equal(count, 40);
    assert_at_most(sum / count, 1.1);
}

static void movers_walk_every_route_of_the_dungeon(void **state) {
    walk_level(*state, "levels/dungeon.obj", "levels/dungeon_routes.csv");
}

static void movers_walk_every_route_of_nav_test(void **state) {
    walk_level(*state, "levels/nav_test.obj", "levels/nav_test_routes.csv");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_body_goes_round_a_wall_and_up_a_ramp),
        TEST(a_partial_path_is_no_route),
        TEST(ends_snap_to_the_mesh_within_the_extents),
        TEST(a_route_lies_on_a_hill_inside_one_polygon),
        TEST(a_long_route_is_whole_or_says_why_not),
        TEST(a_filter_decides_whether_a_link_is_taken),
        TEST(a_bad_definition_is_refused),
        TEST(a_definition_from_an_older_header_gets_the_other_defaults),
        TEST(a_detour_with_other_flags_is_refused_by_name),
        TEST(it_stops_at_the_edge_for_a_goal_beyond_it),
        TEST(it_goes_round_a_polygon_that_closes_or_a_tile_that_is_removed),
        TEST(it_does_not_cross_a_link_that_has_closed),
        TEST(a_link_leads_it_off_a_ledge_but_not_into_a_pit),
        TEST(a_route_that_closes_at_a_ledge_does_not_let_it_run_off),
        TEST(off_the_mesh_it_does_not_walk_into_a_pit),
        TEST(it_keeps_to_a_route_that_is_open_beyond_a_removed_tile),
        TEST(it_leaves_closed_ground_by_the_side_that_it_came_from),
        TEST(a_goal_on_closed_ground_is_not_entered),
        TEST(a_goal_that_moves_does_not_lead_it_into_closed_ground),
        TEST(a_quarry_that_jumps_does_not_lead_it_over_closed_ground),
        TEST(movers_walk_every_route_of_the_dungeon),
        TEST(movers_walk_every_route_of_nav_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
