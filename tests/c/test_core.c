/* The core as a game in plain C uses it: handles, definitions, hooks, its own collision and memory.
 */
#include "checks.h"

#include <lope/lope.h>

#define TICK (1.0 / 60)

static const lope_vec up = {0, 1, 0};
static const lope_point origin;

static lope_mover add(lope_world *world, const char *preset, lope_point position) {
    lope_mover_def def = lope_mover_defaults();
    lope_tuning *tuning = lope_tuning_create(preset, NULL, NULL);
    def.tuning = tuning;
    def.position = position;
    def.name = preset;
    lope_mover mover = lope_world_add_mover(world, &def, NULL);
    lope_tuning_destroy(tuning);
    return mover;
}

static lope_world *meadow(const lope_world_def *def) {
    lope_world *world = lope_world_create(def, NULL);
    assert_true(lope_world_add_plane(world, origin, up, NULL).id);
    return world;
}

static void run(lope_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) assert_true(lope_world_step(world, TICK, NULL));
}

static void a_stale_handle_is_an_error_and_never_another_mover(void **state) {
    (void)state;
    lope_error error = {0};
    lope_world *world = meadow(NULL);
    lope_mover old = add(world, "biped", (lope_point){1, 0, 0});
    assert_true(lope_mover_remove(world, old, NULL));
    lope_mover heir = add(world, "cart", (lope_point){2, 0, 0});
    assert_false(lope_mover_valid(world, old) ||
                 lope_mover_go_to(world, old, origin, NULL, &error));
    assert_error(&error, LOPE_ERROR_STALE, "removed");
    assert_false(lope_steering_limit_speed(lope_mover_steering(world, old), 1, &error));
    assert_near(lope_mover_position(world, old).x, 0, 0);
    assert_near(lope_mover_position(world, heir).x, 2, 0);
    assert_false(lope_mover_valid(world, (lope_mover){0}) || lope_mover_valid(NULL, heir));
    lope_world_destroy(world);
}

static void a_definition_from_an_older_or_newer_header_works(void **state) {
    (void)state;
    lope_error error = {0};
    struct {
        lope_world_def def;
        double added;
    } newer;
    memset(&newer, 0xff, sizeof newer);
    for (size_t size = offsetof(lope_world_def, tick_rate); size <= sizeof newer; size += 8) {
        lope_world_def_init(&newer.def, size);
        newer.def.gravity.y = -3;
        lope_world *world = lope_world_create(&newer.def, NULL);
        assert_near(lope_world_gravity_at(world, origin).y, -3, 0);
        assert_near(lope_world_tick_rate(world), 60, 0);
        lope_world_destroy(world);
    }
    assert_null(lope_world_create(&(lope_world_def){.tick_rate = 60}, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "size");
}

static void nonsense_is_refused_and_changes_nothing(void **state) {
    (void)state;
    lope_error error = {0};
    lope_world *world = meadow(NULL);
    lope_mover mover = add(world, "biped", origin);
    assert_false(lope_mover_teleport(world, mover, (lope_point){1, 1, 1}, &up, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "facing is along up");
    assert_false(lope_mover_set_velocity(world, mover, (lope_vec){NAN, 0, 0}, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "velocity is (NaN, 0, 0)");
    assert_false(lope_mover_set(world, mover, "turn_rat", 1, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "did you mean 'turn_rate'?");
    assert_false(lope_mover_set(world, mover, "max_slope", 120, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "max_slope is 120, but must be from 0 to 89 degrees");
    assert_false(lope_world_step(world, -1, NULL) || lope_world_advance(world, INFINITY, NULL));
    assert_false(lope_world_add_sphere(world, origin, 0, NULL).id ||
                 lope_world_add_box(world, origin, up, NULL, NULL).id);
    run(world, 5);
    lope_point feet = lope_mover_position(world, mover);
    assert_memory_equal(&feet, &origin, sizeof feet);
    assert_int_equal(lope_world_stats(world)->solids, 1);
    lope_world_destroy(world);
}

static void advance_holds_input_for_its_ticks_and_draws_between_the_last_two(void **state) {
    (void)state;
    lope_world *world = meadow(NULL);
    lope_mover mover = add(world, "biped", origin);
    assert_true(lope_mover_set_velocity(world, mover, (lope_vec){0, 0, -6}, NULL));
    assert_true(lope_mover_move(world, mover, (lope_vec){0, 0, -1}, NULL));
    assert_true(lope_world_advance(world, TICK / 4, NULL)); /* no tick, so the input waits */
    assert_true(lope_world_advance(world, 1, NULL));
    assert_int_equal(lope_world_stats(world)->ticks, 60);
    assert_near(lope_mover_position(world, mover).z, -6, 1e-9);
    assert_near(lope_mover_drawn(world, mover).position.z, -6 + 0.75 * 0.1, 1e-9);
    assert_near(lope_mover_input_move(world, mover).z, 0, 0);
    assert_true(lope_world_step(world, 1e-7, NULL) && lope_world_step(world, 3, NULL));
    assert_near(lope_world_time(world), 1.25, 1e-12);
    assert_int_equal(lope_world_stats(world)->cut_steps, 1);
    lope_world_destroy(world);
}

typedef struct Game {
    lope_mover horse;
    int pivots, greetings;
    bool refused_step;
} Game;

static void pivot_when_orbiting(void *user, lope_world *world, double dt) {
    Game *game = user;
    lope_steering *steering = lope_mover_steering(world, game->horse);
    if (lope_steering_facts(steering)->would_orbit)
        lope_steering_pivot(steering, LOPE_TUNED, LOPE_TUNED, NULL);
    game->refused_step = !lope_world_step(world, dt, NULL);
}

static void remove_on_arrival(void *user, lope_world *world, const lope_event *event) {
    Game *game = user;
    game->pivots += event->kind == LOPE_EVENT_PIVOT_START;
    game->greetings += strcmp(event->name, "hello") == 0 && strcmp(event->data.text, "horse") == 0;
    if (event->kind == LOPE_EVENT_ARRIVE) lope_mover_remove(world, event->mover, NULL);
}

static void hooks_in_plain_c_cure_the_orbit(void **state) {
    (void)state;
    lope_world *world = meadow(NULL);
    Game game = {.horse = add(world, "quadruped", origin)};
    lope_hooks hooks = {.size = sizeof hooks,
                        .user = &game,
                        .behave = pivot_when_orbiting,
                        .deliver = remove_on_arrival};
    char text[] = "horse";
    assert_true(lope_world_set_hooks(world, &hooks, NULL));
    assert_false(lope_world_set_hooks(world, &hooks, NULL));
    assert_true(lope_mover_send(world, game.horse, "hello",
                                &(lope_value){LOPE_VALUE_TEXT, .text = text}, NULL));
    text[0] = 'H';
    lope_mover_set(world, game.horse, "ensure_arrival", 0, NULL);
    lope_mover_set_velocity(world, game.horse, (lope_vec){0, 0, -6}, NULL);
    lope_mover_go_to(world, game.horse, (lope_point){3, 0, 0}, NULL, NULL);
    run(world, 300);
    assert_true(game.pivots == 1 && game.greetings == 1 && game.refused_step);
    assert_false(lope_mover_valid(world, game.horse));
    lope_world_destroy(world);
}

static void destroy_world(void *user, lope_world *world, double dt) {
    (void)dt;
    ++*(int *)user;
    lope_world_destroy(world);
}

static void a_world_destroyed_from_a_hook_goes_when_the_step_returns(void **state) {
    (void)state;
    int calls = 0;
    Budget budget = {SIZE_MAX, 0};
    lope_allocator allocator = budget_allocator(&budget);
    lope_world_def def = lope_world_defaults();
    def.allocator = &allocator;
    lope_world *world = meadow(&def);
    add(world, "biped", origin);
    lope_world_set_hooks(world, &(lope_hooks){sizeof(lope_hooks), &calls, .behave = destroy_world},
                         NULL);
    assert_true(lope_world_advance(world, 1, NULL));
    assert_true(calls == 1 && budget.bytes == 0);
}

/* Bumpy ground of 1 m cells, which a host offers in any order, with or without extras. */
typedef struct Ground {
    bool backward, careless;
} Ground;

static lope_point ground_at(int x, int z) {
    return (lope_point){x, 0.4 * sin(0.9 * x) * cos(0.7 * z), z};
}

static void gather_ground(void *user, lope_gather *gather) {
    const Ground *ground = user;
    int extra = ground->careless ? 3 : 0;
    int left = (int)floor(gather->bounds.min.x) - extra,
        width = (int)gather->bounds.max.x + extra + 1 - left;
    int top = (int)floor(gather->bounds.min.z) - extra,
        count = 2 * width * ((int)gather->bounds.max.z + extra + 1 - top);
    for (int i = 0; i < count && gather->fixed; i++) {
        int n = ground->backward ? count - 1 - i : i, x = left + n / 2 % width,
            z = top + n / 2 / width;
        lope_shape shape = {{7},
                            (uint32_t)(((x + 500) * 1000 + z + 500) * 2 + n % 2),
                            LOPE_SHAPE_TRIANGLE,
                            .triangle = {ground_at(x, z), ground_at(x + 1, z + 1),
                                         ground_at(x + n % 2, z + 1 - n % 2)}};
        gather->add(gather, &shape, NULL);
        shape.triangle[1].y = NAN;
        if (ground->careless) gather->add(gather, &shape, NULL);
    }
}

static lope_point cross_hosts_ground(const char *preset, Ground ground, lope_stats *stats) {
    lope_world_def def = lope_world_defaults();
    def.gather = gather_ground;
    def.gather_user = &ground;
    lope_world *world = lope_world_create(&def, NULL);
    lope_mover mover = add(world, preset, (lope_point){0, 1, 0});
    lope_mover_go_to(world, mover, (lope_point){17, 0, -9}, NULL, NULL);
    for (int tick = 0; tick < 400; tick++) {
        if (ground.backward) lope_world_solids_changed(world); /* so nothing is ever cached */
        run(world, 1);
    }
    lope_hit hit;
    assert_true(
        lope_world_raycast(world, (lope_point){40, 90, 30}, (lope_point){40, -9, 30}, &hit, NULL));
    assert_near(hit.position.y, ground_at(40, 30).y, 1e-9);
    assert_true(hit.solid.id == 7 && lope_mover_ground(world, mover).id == 7);
    lope_point feet = lope_mover_position(world, mover);
    *stats = *lope_world_stats(world);
    lope_world_destroy(world);
    return feet;
}

static void a_hosts_collision_gives_the_same_bits_in_any_order_cached_or_not(void **state) {
    (void)state;
    for (size_t i = 0; i < 3; i++) { /* the cart is too large for its cache */
        lope_stats cached, fresh;
        lope_point first = cross_hosts_ground(lope_preset_at(i), (Ground){false, false}, &cached);
        lope_point second = cross_hosts_ground(lope_preset_at(i), (Ground){true, true}, &fresh);
        assert_at_most(hypot(first.x - 17, first.z + 9), 0.5);
        assert_memory_equal(&first, &second, sizeof first);
        assert_true(i > 0 || cached.gathers < fresh.gathers / 2);
        assert_true(cached.bad_shapes == 0 && fresh.bad_shapes > 0);
    }
}

/* A turntable of the host's own, which also rises. */
static void gather_turntable(void *user, lope_gather *gather) {
    double time = *(const double *)user, half_turn = time * 3.14159265358979323846 / 4;
    lope_shape shape = {
        {9},
        0,
        LOPE_SHAPE_BOX,
        .box = {{0, 2 * time - 1, 0}, {5, 1, 5}, {0, sin(half_turn), 0, cos(half_turn)}, 0}};
    lope_motion motion = {sizeof motion, shape.box.center, {0, 2, 0}, {0, 90, 0}, .dynamic = true};
    if (gather->moving) gather->add(gather, &shape, &motion);
}

static void a_hosts_moving_solid_carries_a_mover_and_feels_its_weight(void **state) {
    (void)state;
    double time = 0;
    lope_world_def def = lope_world_defaults();
    def.gather = gather_turntable;
    def.gather_user = &time;
    lope_world *world = lope_world_create(&def, NULL);
    lope_mover mover = add(world, "biped", (lope_point){3, 0, 0});
    for (int tick = 1; tick <= 60; tick++) time = tick * TICK, run(world, 1);
    lope_point feet = lope_mover_position(world, mover);
    assert_at_most(fabs(feet.x) + fabs(feet.y - 2) + fabs(feet.z + 3), 1e-3);
    assert_near(lope_mover_frame(world, mover).forward.x, -1, 1e-9);
    const lope_event *event = lope_world_event(world, 0);
    assert_true(event && event->kind == LOPE_EVENT_PUSH && event->solid.id == 9);
    assert_near(event->impulse.y, -70 * 9.81 * TICK, 1e-9);
    lope_world_destroy(world);
}

/* Gravity goes sideways beyond x = 0, and is nonsense beyond x = 100. */
static lope_vec sideways_gravity(void *user, lope_point point, lope_vec gravity) {
    (void)user;
    return point.x > 100 ? (lope_vec){NAN, 0, 0}
           : point.x > 0 ? (lope_vec){0, 0, gravity.y}
                         : gravity;
}

static void a_host_has_the_last_word_on_gravity_unless_it_talks_nonsense(void **state) {
    (void)state;
    lope_world_def def = lope_world_defaults();
    def.gravity_at = sideways_gravity;
    lope_world *world = lope_world_create(&def, NULL);
    lope_mover plain = add(world, "biped", (lope_point){-5, 0, 0}),
               turned = add(world, "biped", (lope_point){5, 0, 0});
    lope_mover spared = add(world, "biped", (lope_point){200, 0, 0});
    run(world, 60);
    assert_near(lope_mover_position(world, plain).y, -9.81 / 2, 1e-9);
    assert_near(lope_mover_position(world, spared).y, -9.81 / 2, 1e-9);
    assert_near(lope_mover_position(world, turned).z, -9.81 / 2, 1e-9);
    assert_near(lope_mover_frame(world, turned).up.z, 1, 1e-9);
    assert_true(lope_mover_custom_gravity(world, turned) &&
                !lope_mover_custom_gravity(world, plain));
    lope_world_destroy(world);
}

static bool add_the_rest(lope_world *world, lope_mover mover, lope_error *error) {
    static const double heights[] = {0, 0, 0, 1};
    lope_height_field_def hill = lope_height_field_defaults();
    lope_volume_def breeze = lope_volume_defaults();
    lope_gravity_def field = lope_gravity_defaults();
    lope_camera_def camera = lope_camera_defaults();
    hill.heights = heights, hill.columns = hill.rows = 2, hill.position.x = 7;
    breeze.extent = (lope_vec){3, 3, 30}, breeze.flow.x = 1, breeze.name = "breeze";
    field.center.y = -500;
    camera.target = mover;
    lope_solid solid = lope_world_add_height_field(world, &hill, error);
    return solid.id && lope_solid_move_to(world, solid, hill.position, NULL, error) &&
           lope_world_add_volume(world, &breeze, error).id &&
           lope_world_add_gravity(world, &field, error).id &&
           lope_world_add_camera(world, &camera, error).id &&
           lope_mover_set_custom_mode(world, mover, "climb", error) &&
           lope_mover_set_mode(world, mover, "walk", error);
}

/* Uses a little of everything. False when the allocator refused. */
static bool play(lope_world *world, lope_error *error) {
    static const lope_point corners[] = {{-9, 0, -9}, {9, 0, -9}, {9, 0, 9}, {-9, 0, 9}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const lope_point lap[] = {{4, 0, 0}, {0, 0, 4}, {-4, 0, 0}};
    lope_mesh_def mesh = lope_mesh_defaults();
    lope_mover_def body = lope_mover_defaults();
    lope_order_def order = lope_order_defaults();
    mesh.vertices = corners, mesh.vertex_count = 4, mesh.indices = indices, mesh.triangle_count = 2;
    body.name = "runner", order.loop = true;
    bool ok = lope_world_add_mesh(world, &mesh, error).id;
    for (int i = 0; ok && i < 12; i++)
        ok = lope_world_add_sphere(world, (lope_point){i - 6, -0.2, 0}, 0.3, error).id;
    lope_mover mover = ok ? lope_world_add_mover(world, &body, error) : (lope_mover){0};
    ok = mover.id && add_the_rest(world, mover, error) &&
         lope_mover_follow_points(world, mover, lap, 3, &order, error);
    for (int tick = 0; ok && tick < 400; tick++) {
        ok = lope_mover_set_input(world, mover, "sprint", 1, error) &&
             lope_mover_emit(world, mover, "step", NULL, error) &&
             lope_mover_send(world, mover, "step", NULL, error) &&
             lope_world_step(world, TICK, error);
    }
    return ok;
}

static void any_allocation_may_fail_and_a_steady_tick_makes_none(void **state) {
    (void)state;
    bool finished = false;
    for (size_t grants = 0; !finished; grants++) {
        lope_error error = {0};
        Budget budget = {grants, 0};
        lope_allocator allocator = budget_allocator(&budget);
        lope_world_def def = lope_world_defaults();
        def.allocator = &allocator;
        lope_world *world = lope_world_create(&def, &error);
        finished = world && play(world, &error);
        if (finished) {
            budget.grants = 1;
            run(world, 1000);
            assert_int_equal(budget.grants, 1);
        } else {
            assert_error(&error, LOPE_ERROR_MEMORY, "memory");
        }
        lope_world_destroy(world);
        assert_int_equal(budget.bytes, 0);
    }
}

/* Refuses one request, and meets all that follow. */
static void *refuse_once(void *user, void *memory, size_t old_size, size_t new_size) {
    Budget *budget = user;
    if (new_size == 0 || budget->grants > 0) return budget_resize(user, memory, old_size, new_size);
    budget->grants = SIZE_MAX;
    return NULL;
}

static void arrive_with_a_facing(lope_world *world) {
    lope_order_def order = lope_order_defaults();
    order.facing.x = 1;
    lope_mover_go_to(world, add(world, "cart", origin), (lope_point){0, 0, -5}, &order, NULL);
}

/* Only the search for a way out comes near the pebbles on top. */
static void climb_out_of_a_block(lope_world *world) {
    lope_world_add_box(world, origin, (lope_vec){0.9, 8, 9}, NULL, NULL);
    lope_world_add_box(world, (lope_point){-0.7, 0, 0}, (lope_vec){0.9, 8, 9}, NULL, NULL);
    lope_world_add_box(world, (lope_point){0.7, 0, 0}, (lope_vec){0.9, 8, 9}, NULL, NULL);
    for (int i = 0; i < 40; i++)
        lope_world_add_sphere(world, (lope_point){0, 4, 0.01 * i}, 0.1, NULL);
    add(world, "biped", origin);
}

/* It steps round one who stands before a narrow passage, and so meets the wall. */
static void miss_a_passage(lope_world *world) {
    lope_world_add_box(world, (lope_point){-5.35, 1, -4}, (lope_vec){10, 2, 2}, NULL, NULL);
    lope_world_add_box(world, (lope_point){5.35, 1, -4}, (lope_vec){10, 2, 2}, NULL, NULL);
    lope_mover walker = add(world, "biped", (lope_point){0, 0, 1});
    lope_mover idler = add(world, "biped", (lope_point){0, 0, -1.5});
    lope_mover_set(world, walker, "avoid", 1, NULL);
    lope_mover_set(world, idler, "radius", 0.7, NULL);
    run(world, 1);
    lope_mover_set_mode(world, idler, "none", NULL);
    lope_mover_go_to(world, walker, (lope_point){0, 0, -900}, NULL, NULL);
}

/* The hash after three seconds, or 0 if a step failed. */
static uint64_t play_with(void (*scene)(lope_world *), size_t grants, bool *refused) {
    Budget budget = {SIZE_MAX, 0};
    lope_world_def def = lope_world_defaults();
    def.allocator = &(lope_allocator){sizeof(lope_allocator), &budget, refuse_once};
    lope_world *world = meadow(&def);
    scene(world);
    budget.grants = grants;
    lope_error error;
    bool ok = true;
    for (int tick = 0; ok && tick < 180; tick++) ok = lope_world_step(world, TICK, &error);
    if (!ok) assert_error(&error, LOPE_ERROR_MEMORY, "memory");
    *refused = budget.grants > grants;
    budget.grants = SIZE_MAX;
    uint64_t hash = 0;
    assert_true(!ok || lope_world_hash(world, &hash, NULL));
    lope_world_destroy(world);
    return hash;
}

static void a_step_that_is_refused_memory_says_so_or_gives_the_same_bits(void **state) {
    void (*const scenes[])(lope_world *) = {arrive_with_a_facing, climb_out_of_a_block,
                                            miss_a_passage};
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        bool refused;
        uint64_t usual = play_with(scenes[i], SIZE_MAX, &refused);
        size_t grants = 0;
        do {
            uint64_t hash = play_with(scenes[i], grants++, &refused);
            if (hash && hash != usual) fail_msg("scene %zu, allocation %zu", i, grants);
        } while (refused);
    }
}

static void the_nearest_movers_come_first_however_few_are_asked_for(void **state) {
    (void)state;
    lope_world *world = meadow(NULL);
    lope_mover found[50];
    for (int i = 0; i < 50; i++) add(world, "biped", (lope_point){i * 37 % 50, 0, 0});
    for (size_t capacity = 0; capacity <= 50; capacity += 5) {
        assert_int_equal(lope_world_movers_near(world, origin, 30, found, capacity), 31);
        for (size_t i = 0; i < capacity && i < 31; i++)
            assert_near(lope_mover_position(world, found[i]).x, (double)i, 0);
    }
    lope_world_destroy(world);
}

static void assert_vec(lope_vec v, double x, double y, double z) {
    assert_near(fabs(v.x - x) + fabs(v.y - y) + fabs(v.z - z), 0, 1e-15);
}

static void vectors_add_measure_and_turn(void **state) {
    (void)state;
    lope_vec a = {2, 3, 6}, b = {5, 7, 6}, ahead = {0, 0, -1};
    assert_vec(lope_vec_add(a, b), 7, 10, 12);
    assert_vec(lope_vec_sub(a, b), -3, -4, 0);
    assert_vec(lope_vec_scale(a, -2), -4, -6, -12);
    assert_near(lope_vec_dot(a, b), 67, 0);
    assert_vec(lope_vec_cross(ahead, up), 1, 0, 0);
    assert_near(lope_vec_length(a), 7, 0);
    assert_near(lope_vec_distance(a, b), 5, 0);
    assert_vec(lope_vec_unit(a), 2.0 / 7, 3.0 / 7, 6.0 / 7);
    assert_vec(lope_vec_unit(origin), 0, 0, 0);
    assert_vec(lope_vec_lerp(a, b, 2), 8, 11, 6);
    assert_vec(lope_vec_lerp((lope_vec){1e9, 0, 0}, (lope_vec){0.1, 0, 0}, 1), 0.1, 0, 0);
    assert_vec(lope_vec_rotate(ahead, lope_vec_scale(up, 5), 90), -1, 0, 0);
    assert_vec(lope_vec_rotate(a, origin, 90), 2, 3, 6);
}

static void run_here(void *user, lope_task_fn *task, void *data, size_t count) {
    (void)user;
    while (count-- > 0) task(data);
}

/* Adding a mover fills its cache of shapes, but not the memory of the job that then takes it. */
static void a_new_job_takes_movers_that_know_their_ground(void **state) {
    (void)state;
    lope_world_def def = lope_world_defaults();
    def.threads = 2;
    def.jobs = run_here;
    lope_world *world = lope_world_create(&def, NULL);
    assert_true(lope_world_add_plane(world, (lope_point){0}, (lope_vec){0, 1, 0}, NULL).id);
    lope_mover_def body = lope_mover_defaults();
    lope_mover mover = {0};
    for (int i = 0; i < 40; i++) {
        body.position.x = 3 * i;
        mover = lope_world_add_mover(world, &body, NULL);
    }
    assert_true(lope_world_step(world, 1.0 / 60, NULL));
    assert_true(lope_mover_grounded(world, mover));
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stale_handle_is_an_error_and_never_another_mover),
        cmocka_unit_test(a_definition_from_an_older_or_newer_header_works),
        cmocka_unit_test(nonsense_is_refused_and_changes_nothing),
        cmocka_unit_test(advance_holds_input_for_its_ticks_and_draws_between_the_last_two),
        cmocka_unit_test(hooks_in_plain_c_cure_the_orbit),
        cmocka_unit_test(a_world_destroyed_from_a_hook_goes_when_the_step_returns),
        cmocka_unit_test(a_hosts_collision_gives_the_same_bits_in_any_order_cached_or_not),
        cmocka_unit_test(a_hosts_moving_solid_carries_a_mover_and_feels_its_weight),
        cmocka_unit_test(a_host_has_the_last_word_on_gravity_unless_it_talks_nonsense),
        cmocka_unit_test(any_allocation_may_fail_and_a_steady_tick_makes_none),
        cmocka_unit_test(a_step_that_is_refused_memory_says_so_or_gives_the_same_bits),
        cmocka_unit_test(the_nearest_movers_come_first_however_few_are_asked_for),
        cmocka_unit_test(vectors_add_measure_and_turn),
        cmocka_unit_test(a_new_job_takes_movers_that_know_their_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
