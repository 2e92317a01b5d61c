/* Surfaces over a host's own collision, and in a host's own memory. */
#include "journey.h"

/* A floor of 16 by 16 m. A wall along x = 0 has a near door at z = 0, and a far one at z = 6. */
enum { FLOOR, NORTH_WALL, SOUTH_WALL, NEAR_DOOR, FAR_DOOR, BOXES };

static const lope_bounds boxes[BOXES] = {
    [FLOOR] = {{-8, -1, -8}, {8, 0, 8}},        [NORTH_WALL] = {{-0.2, 0, -8}, {0.2, 3, -1}},
    [SOUTH_WALL] = {{-0.2, 0, 1}, {0.2, 3, 5}}, [NEAR_DOOR] = {{-0.2, 0, -1}, {0.2, 3, 1}},
    [FAR_DOOR] = {{-0.2, 0, 5}, {0.2, 3, 8}},
};

static const lope_point west = {-5, 0, 0}, east = {5, 0, 0};

#define BY_THE_NEAR_DOOR 10.0                /* m */
#define BY_THE_FAR_DOOR (2 * hypot(5, 5.35)) /* for a body of radius 0.35 */

typedef struct Host {
    bool open[BOXES];
    lope_world *world;
    lope_surface surface;
    lope_mover mover;
    void *saved;
    size_t saved_size;
    uint64_t hash;
    Budget budget;
    bool only_once; /* it refuses one request, or all from then on */
    int refusals;
} Host;

static void gather(void *user, lope_gather *request) {
    const Host *host = user;
    for (int i = 0; request->fixed && i < BOXES; i++) {
        lope_point min = boxes[i].min, max = boxes[i].max;
        lope_shape shape = {.solid = {(uint64_t)i + 1}, .kind = LOPE_SHAPE_BOX};
        shape.box = (lope_shape_box){
            .center = {(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2},
            .half_size = {(max.x - min.x) / 2, (max.y - min.y) / 2, (max.z - min.z) / 2},
            .rotation = {0, 0, 0, 1}};
        if (!host->open[i]) request->add(request, &shape, NULL);
    }
}

static void *resize(void *user, void *memory, size_t old_size, size_t new_size) {
    Host *host = user;
    void *block = budget_resize(&host->budget, memory, old_size, new_size);
    if (block || new_size == 0) return block;
    host->refusals++;
    if (host->only_once) host->budget.grants = SIZE_MAX;
    return NULL;
}

static lope_route_result route_by_far_door(void *user, lope_route_request *request) {
    (void)user;
    request->add(request, request->from);
    for (int i = -10; i <= 10; i++) request->add(request, (lope_point){i / 10.0, 0, 6.5});
    request->add(request, request->to);
    return LOPE_ROUTE_FOUND;
}

static void start(Host *host, lope_route_fn *route) {
    *host = (Host){.open = {[NEAR_DOOR] = true, [FAR_DOOR] = true}, .budget = {SIZE_MAX, 0}};
    lope_world_def def = lope_world_defaults();
    def.allocator = &(lope_allocator){sizeof(lope_allocator), host, resize};
    def.gather = gather;
    def.gather_user = host;
    def.route = route;
    host->world = lope_world_create(&def, NULL);
}

static void quit(Host *host) {
    lope_world_destroy(host->world);
    free(host->saved);
    assert_int_equal(host->budget.bytes, 0);
}

static bool build(Host *host, lope_error *error) {
    lope_surface_def def = lope_surface_defaults();
    def.from = &west;
    def.from_count = 1;
    host->surface = lope_world_build_navigation(host->world, &def, error);
    return host->surface.id != 0;
}

static void start_built(Host *host) {
    start(host, NULL);
    assert_true(build(host, NULL));
}

static void set_door(Host *host, int door, bool open) {
    host->open[door] = open;
    assert_true(lope_world_solids_changed_in(host->world, boxes[door], NULL));
}

static lope_surface_facts facts(const Host *host) {
    return *lope_surface_get(host->world, host->surface);
}

static void add_area(void *area, const lope_surface_region *region) {
    for (size_t i = 0; i < region->corner_count; i++) {
        lope_point a = region->corners[i], b = region->corners[(i + 1) % region->corner_count];
        *(double *)area += (a.z * b.x - a.x * b.z) / 2;
    }
}

static double area_of(const Host *host) {
    double area = 0;
    assert_true(lope_surface_regions(host->world, host->surface, add_area, &area));
    return area;
}

static void assert_route_is(const Host *host, double shortest) {
    assert_near(route_length(host->world, west, east), 1.05 * shortest, 0.051 * shortest);
}

/* ---- The host's collision ---- */

static void a_surface_follows_the_hosts_doors(void **state) {
    (void)state;
    Host host;
    start_built(&host);
    assert_route_is(&host, BY_THE_NEAR_DOOR);
    set_door(&host, NEAR_DOOR, false);
    assert_route_is(&host, BY_THE_FAR_DOOR);
    set_door(&host, FAR_DOOR, false);
    assert_int_equal(route_result(host.world, west, east), LOPE_ROUTE_UNREACHABLE);
    assert_int_equal(facts(&host).island_count, 2);
    set_door(&host, NEAR_DOOR, true);
    assert_route_is(&host, BY_THE_NEAR_DOOR);
    assert_int_equal(facts(&host).island_count, 1);
    quit(&host);
}

static void a_door_that_opens_adds_the_room_behind_it(void **state) {
    (void)state;
    Host host;
    start(&host, NULL);
    host.open[NEAR_DOOR] = host.open[FAR_DOOR] = false;
    assert_true(build(&host, NULL));
    double one_room = area_of(&host);
    assert_near(one_room, (7.8 - 0.35) * 16, 6);
    set_door(&host, FAR_DOOR, true);
    assert_arrives(host.world, send(host.world, NULL, west, east), east);
    assert_near(area_of(&host) / one_room, 2, 0.2);
    quit(&host);
}

static size_t tiles_checked(Host *host) {
    size_t count = facts(host).tiles_left;
    assert_true(facts(host).repairing);
    run(host->world, 120);
    assert_false(facts(host).repairing);
    return count;
}

static void only_the_part_in_the_box_is_rebuilt(void **state) {
    (void)state;
    Host host;
    start_built(&host);
    set_door(&host, NEAR_DOOR, false);
    assert_int_equal(tiles_checked(&host), 1);
    lope_world_solids_changed(host.world);
    assert_int_equal(tiles_checked(&host), 3 * 3); /* tiles are 11.2 m wide, and one is central */

    lope_error error = {0};
    assert_false(lope_world_solids_changed_in(host.world, (lope_bounds){.max.y = NAN}, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "bounds.max");
    assert_false(facts(&host).repairing);
    quit(&host);
}

static void a_mover_finds_another_way_when_a_door_shuts_or_says_there_is_none(void **state) {
    (void)state;
    Host host;
    start_built(&host);
    lope_mover mover = send(host.world, NULL, west, east);
    run(host.world, 15);
    set_door(&host, NEAR_DOOR, false);
    assert_at_most(BY_THE_FAR_DOOR - 1.5, assert_arrives(host.world, mover, east));
    assert_true(lope_mover_go_to(host.world, mover, west, NULL, NULL));
    run(host.world, 15);
    set_door(&host, FAR_DOOR, false);
    assert_blocked(host.world, mover, "unreachable");
    quit(&host);
}

/* ---- Snapshots ---- */

static size_t snapshot_size(const Host *host) {
    return lope_world_save(host->world, NULL, 0, NULL);
}

static void save_world(Host *host) {
    free(host->saved);
    host->saved = malloc(host->saved_size = snapshot_size(host));
    assert_true(lope_world_save(host->world, host->saved, host->saved_size, NULL));
}

static uint64_t hash_of(const Host *host) {
    uint64_t hash = 0;
    assert_true(lope_world_hash(host->world, &hash, NULL));
    return hash;
}

/* The clock and the budget are written in more bytes or fewer. A tile takes over 40. */
#define CLOCK_BYTES 24

/* What a surface says of the repair that is under way: a box, some counts, and its queue. */
#define REPAIR_BYTES (sizeof(lope_bounds) + 48)

static void the_hosts_doors_leave_no_trace_in_a_snapshot(void **state) {
    (void)state;
    Host host;
    start_built(&host);
    for (int open = 0; open <= 1; open++) set_door(&host, NEAR_DOOR, open), run(host.world, 60);
    size_t size = snapshot_size(&host);
    for (int round = 0; round < 20; round++) {
        set_door(&host, round % 2 ? NEAR_DOOR : FAR_DOOR, round % 4 >= 2);
        run(host.world, round);
    }
    run(host.world, 120);
    assert_in_range(snapshot_size(&host), size - CLOCK_BYTES, size + CLOCK_BYTES);
    lope_world_solids_changed(host.world);
    while (facts(&host).repairing) {
        assert_at_most(snapshot_size(&host), size + CLOCK_BYTES + REPAIR_BYTES);
        run(host.world, 1);
    }
    quit(&host);
}

static bool retune(Host *host, lope_error *error) {
    lope_tuning *tuning = lope_tuning_create("biped", NULL, NULL);
    assert_true(lope_tuning_set(tuning, "radius", 0.6, NULL));
    bool done = lope_mover_set_tuning(host->world, host->mover, tuning, error);
    lope_tuning_destroy(tuning);
    return done;
}

static void check_retuned(Host *host) {
    const lope_tuning *tuning = lope_mover_tuning(host->world, host->mover);
    lope_path *path = lope_world_route(host->world, west, east, tuning, NULL, NULL);
    /* A tangent to each post at a radius of 0.6, an arc of 51 degrees round it, and the wall. */
    double shortest = 2 * (sqrt(4.8 * 4.8 + 5 * 5 - 0.6 * 0.6) + 0.6 * 0.892) + 0.4;
    assert_near(lope_path_length(path), 1.05 * shortest, 0.051 * shortest);
    lope_path_release(path);
    assert_near(facts(host).spacing, 0.6, 1e-12);
    assert_int_equal(lope_world_surfaces(host->world, NULL, 0), 1);
}

static void start_with_mover(Host *host) {
    start_built(host);
    host->mover = send(host->world, NULL, west, east);
}

/* The other world's host has never had the door open. */
static void a_rebuild_while_a_door_shuts_goes_on_the_same_in_another_world(void **state) {
    (void)state;
    for (int ticks = 0; ticks < 50; ticks += 3) {
        Host host, other;
        start_with_mover(&host);
        start_with_mover(&other);
        run(host.world, 1);
        assert_true(retune(&host, NULL));
        run(host.world, 5);
        set_door(&host, NEAR_DOOR, false);
        set_door(&other, NEAR_DOOR, false);
        run(host.world, ticks);
        save_world(&host);
        assert_true(lope_world_restore(other.world, host.saved, host.saved_size, NULL));
        for (int tick = 0; tick < 70; tick++) {
            run(host.world, 1);
            run(other.world, 1);
            assert_int_equal(hash_of(&other), hash_of(&host));
        }
        assert_false(facts(&other).repairing);
        check_retuned(&other);
        quit(&host);
        quit(&other);
    }
}

/* ---- The host's memory ---- */

/* Work that is tried with the allocator failing at each of its requests in turn. */
typedef struct Job {
    void (*prepare)(Host *host);
    bool (*work)(Host *host, lope_error *error);
    void (*check)(Host *host); /* after it has been done, at the first try or the second */
} Job;

/* Returns how many requests were refused: none when the work needs no more than so many grants. */
static int starve(const Job *job, size_t grants, bool only_once) {
    Host host;
    lope_error error = {0};
    job->prepare(&host);
    host.only_once = only_once;
    host.budget.grants = grants;
    bool done = job->work(&host, &error);
    host.budget.grants = SIZE_MAX;
    if (!done) {
        assert_true(host.refusals > 0);
        assert_error(&error, LOPE_ERROR_MEMORY, "out of memory");
        assert_true(job->work(&host, NULL));
    }
    job->check(&host);
    quit(&host);
    return host.refusals;
}

static void sweep(Job job) {
    size_t grants = 0;
    for (int refusals; (refusals = starve(&job, grants, false)) > 0; grants++) {
        /* Work that asked for nothing after its first refusal would only do the same again. */
        if (refusals > 1) assert_true(starve(&job, grants, true) > 0);
    }
    assert_true(grants > 0);
}

static void start_bare(Host *host) {
    start(host, NULL);
}

static void start_with_door_shut(Host *host) {
    start_built(host);
    set_door(host, NEAR_DOOR, false);
}

/* The repair then has a whole room to add. */
static void start_with_door_opened(Host *host) {
    start(host, NULL);
    host->open[NEAR_DOOR] = host->open[FAR_DOOR] = false;
    assert_true(build(host, NULL));
    set_door(host, FAR_DOOR, true);
}

static void start_with_own_routes(Host *host) {
    start(host, route_by_far_door);
}

static bool plan(Host *host, lope_error *error) {
    lope_path *path = lope_world_route(host->world, west, east, NULL, NULL, error);
    if (path) assert_at_most(BY_THE_FAR_DOOR, lope_path_length(path));
    lope_path_release(path);
    return path != NULL;
}

static bool save(Host *host, lope_error *error) {
    size_t size = host->saved_size = lope_surface_save(host->world, host->surface, NULL, 0, error);
    if (size == 0) return false;
    free(host->saved);
    host->saved = malloc(size);
    return lope_surface_save(host->world, host->surface, host->saved, size, error) == size;
}

static bool load(Host *host, lope_error *error) {
    lope_surface loaded =
        lope_world_load_navigation(host->world, host->saved, host->saved_size, error);
    assert_int_equal(lope_surface_valid(host->world, host->surface), !loaded.id);
    if (loaded.id) host->surface = loaded;
    return loaded.id != 0;
}

static void start_saved(Host *host) {
    start_with_door_shut(host);
    assert_true(save(host, NULL));
}

static bool step_a_while(Host *host, lope_error *error) {
    for (int tick = 0; tick < 60; tick++) {
        if (!lope_world_step(host->world, TICK, error)) return false;
    }
    return true;
}

static void start_walking(Host *host) {
    start_with_door_shut(host);
    host->mover = send(host->world, NULL, west, east);
}

static void start_walking_on_own_routes(Host *host) {
    start_with_own_routes(host);
    set_door(host, NEAR_DOOR, false);
    host->mover = send(host->world, NULL, west, east);
}

static void check_near_route(Host *host) {
    assert_int_equal(lope_world_surfaces(host->world, NULL, 0), 1);
    assert_route_is(host, BY_THE_NEAR_DOOR);
}

static void check_far_route(Host *host) {
    assert_route_is(host, BY_THE_FAR_DOOR);
    assert_int_equal(facts(host).island_count, 1);
}

static void check_saved(Host *host) {
    assert_true(load(host, NULL));
    check_far_route(host);
}

static void check_own_route(Host *host) {
    assert_near(route_length(host->world, west, east), 2 * hypot(4, 6.5) + 2, 1e-9);
}

static void check_arrival(Host *host) {
    assert_arrives(host->world, host->mover, east);
}

static void a_build_survives_any_refusal(void **state) {
    (void)state;
    sweep((Job){start_bare, build, check_near_route});
}

static void a_route_survives_any_refusal(void **state) {
    (void)state;
    sweep((Job){start_saved, plan, check_far_route});
    sweep((Job){start_with_own_routes, plan, check_own_route});
}

static void a_repair_survives_any_refusal(void **state) {
    (void)state;
    sweep((Job){start_with_door_shut, plan, check_far_route});
    sweep((Job){start_with_door_opened, step_a_while, check_far_route});
}

static void saving_and_loading_survive_any_refusal(void **state) {
    (void)state;
    sweep((Job){start_with_door_opened, save, check_saved});
    sweep((Job){start_saved, load, check_far_route});
}

static void a_routed_step_survives_any_refusal(void **state) {
    (void)state;
    sweep((Job){start_walking, step_a_while, check_arrival});
    sweep((Job){start_walking_on_own_routes, step_a_while, check_arrival});
}

static bool retune_and_step(Host *host, lope_error *error) {
    return retune(host, error) && step_a_while(host, error);
}

/* The saved world has a surface that this one must build. */
static void start_with_rebuilt_world_saved(Host *host) {
    Host first;
    start_walking(&first);
    assert_true(retune_and_step(&first, NULL));
    assert_false(facts(&first).repairing);
    save_world(&first);
    start_walking(host);
    host->saved = first.saved;
    host->saved_size = first.saved_size;
    first.saved = NULL;
    quit(&first);
}

static bool restore(Host *host, lope_error *error) {
    return lope_world_restore(host->world, host->saved, host->saved_size, error);
}

static void check_restored(Host *host) {
    run(host->world, 1);
    assert_false(facts(host).repairing);
    check_retuned(host);
}

static void a_rebuild_survives_any_refusal(void **state) {
    (void)state;
    sweep((Job){start_walking, retune_and_step, check_retuned});
    sweep((Job){start_with_rebuilt_world_saved, restore, check_restored});
}

/* ---- Progress, threads and tiles ---- */

typedef struct Onlooker {
    int calls, patience;
    lope_surface_facts last;
} Onlooker;

static bool look_on(void *user, const lope_surface_facts *now) {
    Onlooker *onlooker = user;
    assert_true(now->progress >= onlooker->last.progress && now->progress <= 1);
    assert_true(now->tile_count >= onlooker->last.tile_count);
    assert_int_equal(now->progress == 1, !now->repairing);
    onlooker->last = *now;
    return ++onlooker->calls != onlooker->patience;
}

static void a_build_reports_its_progress_and_can_be_cancelled_at_any_report(void **state) {
    (void)state;
    Host host;
    start_built(&host);
    lope_surface_def def = lope_surface_defaults();
    def.from = &west;
    def.from_count = 1;
    def.progress = look_on;
    size_t held = host.budget.bytes;
    for (int patience = 1;; patience++) {
        Onlooker onlooker = {.patience = patience};
        lope_error error = {0};
        def.progress_user = &onlooker;
        if (lope_world_build_navigation(host.world, &def, &error).id) {
            assert_true(onlooker.calls > 3 && onlooker.last.progress == 1);
            break;
        }
        assert_error(&error, LOPE_ERROR_STATE, "cancelled");
        assert_int_equal(onlooker.calls, patience);
        assert_true(lope_surface_valid(host.world, host.surface));
        assert_in_range(host.budget.bytes, held, held + 1024); /* a ray's room may have grown */
    }
    quit(&host);
}

static const lope_bounds everywhere = {{-8, 0, -8}, {8, 0, 8}};

enum { MOST_TILES = 16 };

static void start_streamed(Host *host) {
    start_saved(host);
    lope_surface_def def = lope_surface_defaults();
    def.streamed = true;
    host->surface = lope_world_build_navigation(host->world, &def, NULL);
}

static bool build_tiles(Host *host, lope_error *error) {
    lope_tile tiles[MOST_TILES];
    size_t count =
        lope_surface_tiles_in(host->world, host->surface, everywhere, tiles, MOST_TILES, error);
    assert_int_equal(count, 3 * 3);
    for (size_t i = 0; i < count; i++) {
        if (!lope_surface_build_tile(host->world, host->surface, tiles[i], error)) return false;
    }
    return lope_surface_finish(host->world, host->surface, error);
}

static bool load_tiles(Host *host, lope_error *error) {
    return lope_surface_load_tiles(host->world, host->surface, host->saved, host->saved_size,
                                   error);
}

static void check_streamed(Host *host) {
    assert_route_is(host, BY_THE_FAR_DOOR);
}

static void streaming_survives_any_refusal(void **state) {
    (void)state;
    sweep((Job){start_streamed, build_tiles, check_streamed});
    sweep((Job){start_streamed, load_tiles, check_streamed});
}

/* A window of tiles crosses a kilometre, with a crate that comes and goes in each. */
static void streaming_holds_only_the_tiles_that_it_has(void **state) {
    (void)state;
    Host host;
    start(&host, NULL);
    lope_world *world = host.world;
    assert_true(lope_world_add_plane(world, (lope_point){0}, (lope_vec){0, 1, 0}, NULL).id);
    lope_surface_def def = lope_surface_defaults();
    def.streamed = true;
    host.surface = lope_world_build_navigation(world, &def, NULL);
    size_t early = 0;
    for (int64_t x = 0; x < 90; x++) {
        lope_point middle = {(double)x * facts(&host).tile_size, 0, 0};
        assert_true(lope_surface_build_tile(world, host.surface, (lope_tile){.x = x}, NULL));
        assert_true(lope_surface_drop_tile(world, host.surface, (lope_tile){.x = x - 3}, NULL));
        assert_true(lope_surface_finish(world, host.surface, NULL));
        lope_solid crate = lope_world_add_box(world, middle, (lope_vec){1, 2, 1}, NULL, NULL);
        run(world, 20);
        assert_true(lope_solid_remove(world, crate, NULL));
        run(world, 20);
        if (x == 20) early = host.budget.bytes;
    }
    assert_int_equal(lope_surface_tiles(world, host.surface, NULL, 0), 3);
    assert_at_most(host.budget.bytes, early + 256); /* one tile takes over 1,000 */
    quit(&host);
}

/* Each restore builds tiles, which the next call finishes if memory has run out. */
static void start_with_later_world_saved(Host *host) {
    Host first;
    start(&first, NULL);
    run(first.world, 1);
    assert_true(build(&first, NULL));
    set_door(&first, NEAR_DOOR, false);
    first.mover = send(first.world, NULL, west, east);
    run(first.world, 2);
    save_world(&first);
    run(first.world, 30);
    start(host, NULL);
    host->open[NEAR_DOOR] = false;
    host->saved = first.saved, host->saved_size = first.saved_size, host->hash = hash_of(&first);
    first.saved = NULL;
    quit(&first);
}

static void check_same_future(Host *host) {
    run(host->world, 30);
    assert_int_equal(hash_of(host), host->hash);
}

static void a_restore_that_runs_out_of_memory_is_still_exact(void **state) {
    (void)state;
    sweep((Job){start_with_later_world_saved, restore, check_same_future});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surface_follows_the_hosts_doors),
        cmocka_unit_test(a_door_that_opens_adds_the_room_behind_it),
        cmocka_unit_test(only_the_part_in_the_box_is_rebuilt),
        cmocka_unit_test(a_mover_finds_another_way_when_a_door_shuts_or_says_there_is_none),
        cmocka_unit_test(the_hosts_doors_leave_no_trace_in_a_snapshot),
        cmocka_unit_test(a_rebuild_while_a_door_shuts_goes_on_the_same_in_another_world),
        cmocka_unit_test(a_rebuild_survives_any_refusal),
        cmocka_unit_test(a_build_survives_any_refusal),
        cmocka_unit_test(a_route_survives_any_refusal),
        cmocka_unit_test(a_repair_survives_any_refusal),
        cmocka_unit_test(saving_and_loading_survive_any_refusal),
        cmocka_unit_test(a_routed_step_survives_any_refusal),
        cmocka_unit_test(a_build_reports_its_progress_and_can_be_cancelled_at_any_report),
        cmocka_unit_test(streaming_survives_any_refusal),
        cmocka_unit_test(streaming_holds_only_the_tiles_that_it_has),
        cmocka_unit_test(a_restore_that_runs_out_of_memory_is_still_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
