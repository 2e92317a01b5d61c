/* What a host adds to its shapes and movers: layers, materials, its own raycast and its pointers.
 */
#include "checks.h"

#include "base/vec.h"

#include <lope/lope.h>

enum { FIELD = 1, ROAD, GLASS, GLASS_LAYER = 4 };

static void add_box(lope_gather *gather, uint64_t id, uint32_t part, lope_point center,
                    lope_vec half) {
    gather->add(gather,
                &(lope_shape){{id}, part, LOPE_SHAPE_BOX, .box = {center, half, QUAT_IDENTITY, 0}},
                NULL);
}

/* A field of two parts, with mud where x is over 5. A road lies flush on it along x = -4, and a
 * pane of glass stands across z = -3. The host does no filtering of its own. */
static void gather_farm(void *user, lope_gather *gather) {
    (void)user;
    gather->material = "grass";
    add_box(gather, FIELD, 0, (lope_point){-5, -1, 0}, (lope_vec){10, 1, 15});
    gather->material = "mud";
    add_box(gather, FIELD, 1, (lope_point){10, -1, 0}, (lope_vec){5, 1, 15});
    gather->material = "road";
    add_box(gather, ROAD, 0, (lope_point){-4, -0.1, 0}, (lope_vec){1, 0.1, 2});
    gather->material = "glass", gather->layers = GLASS_LAYER;
    add_box(gather, GLASS, 0, (lope_point){0, 2, -3}, (lope_vec){2, 2, 0.1});
}

static lope_world *farm(lope_raycast_fn *raycast, void *user) {
    lope_world_def def = lope_world_defaults();
    def.gather = gather_farm, def.raycast = raycast, def.gather_user = user;
    return lope_world_create(&def, NULL);
}

static lope_mover add_at(lope_world *world, lope_point position, void *user) {
    lope_mover_def def = lope_mover_defaults();
    def.position = position, def.user = user;
    return lope_world_add_mover(world, &def, NULL);
}

static const lope_event *first_of(lope_world *world, lope_event_kind kind) {
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(world, i)) && event->kind != kind; i++) continue;
    assert_non_null(event);
    return event;
}

static void walk(lope_world *world, lope_mover mover, lope_vec way) {
    lope_mover_move(world, mover, way, NULL);
    assert_true(lope_world_advance(world, 1, NULL));
}

static void a_hosts_layers_stop_only_those_who_collide_with_them(void **state) {
    (void)state;
    lope_world *world = farm(NULL, NULL);
    lope_mover mover = add_at(world, VEC_ZERO, NULL);
    lope_hit hit;
    lope_world_raycast(world, (lope_point){0, 1, 0}, (lope_point){0, 1, -9}, &hit, NULL);
    assert_int_equal(hit.solid.id, GLASS);
    lope_world_raycast_layers(world, (lope_point){0, 1, 0}, (lope_point){0, 1, -9}, 3, &hit, NULL);
    assert_int_equal(hit.solid.id, 0);
    walk(world, mover, (lope_vec){0, 0, -1});
    assert_near(lope_mover_position(world, mover).z, -2.55, 0.02);
    assert_string_equal(first_of(world, LOPE_EVENT_HIT)->material, "glass");
    assert_true(lope_mover_set(world, mover, "collides_with", 1, NULL));
    walk(world, mover, (lope_vec){0, 0, -1});
    assert_at_most(lope_mover_position(world, mover).z, -7);
    assert_true(lope_mover_grounded(world, mover));
    lope_world_destroy(world);
}

static void movers_rays_and_routes_know_a_hosts_materials(void **state) {
    (void)state;
    lope_world *world = farm(NULL, NULL);
    const char *const names[] = {"road", "grass", "mud"};
    const double places[] = {-4, 4.9, 5.5};
    for (int i = 0; i < 3; i++) {
        lope_mover mover = add_at(world, (lope_point){places[i], 0, 0}, NULL);
        assert_true(lope_world_advance(world, 0.1, NULL));
        assert_string_equal(lope_mover_material(world, mover), names[i]);
        lope_hit hit;
        lope_world_raycast(world, (lope_point){places[i], 1, 0}, (lope_point){places[i], -1, 0},
                           &hit, NULL);
        if (i > 0) assert_string_equal(lope_hit_material(world, &hit), names[i]);
        lope_mover_remove(world, mover, NULL);
    }
    lope_tuning *tuning = lope_tuning_create("biped", NULL, NULL);
    lope_surface_def surface = lope_surface_defaults();
    surface.tuning = tuning, surface.from = &(lope_point){0}, surface.from_count = 1;
    assert_true(lope_world_build_navigation(world, &surface, NULL).id);
    assert_true(lope_tuning_set_costs(tuning, &(lope_cost){"mud", INFINITY}, 1, NULL));
    lope_mover_def def = lope_mover_defaults();
    def.tuning = tuning;
    lope_mover mover = lope_world_add_mover(world, &def, NULL);
    assert_true(lope_mover_go_to(world, mover, (lope_point){10, 0, 0}, NULL, NULL));
    assert_true(lope_world_advance(world, 5, NULL));
    first_of(world, LOPE_EVENT_BLOCKED);
    assert_at_most(lope_mover_position(world, mover).x, 5);
    lope_tuning_destroy(tuning);
    lope_world_destroy(world);
}

typedef struct Answer {
    lope_hit hit;
    lope_ray asked;
} Answer;

static bool answer_ray(void *user, const lope_ray *ray, lope_hit *hit) {
    Answer *answer = user;
    answer->asked = *ray;
    *hit = answer->hit;
    return true;
}

static void a_hosts_raycast_stands_in_for_its_gather_and_a_bad_hit_is_left_out(void **state) {
    (void)state;
    Answer answer = {.hit = {.normal = {0, 0, 2}, .distance = 1.5, .solid = {77}}};
    lope_world *world = farm(answer_ray, &answer);
    lope_solid own = lope_world_add_sphere(world, (lope_point){0, 1, -7}, 1, NULL);
    lope_point from = {0, 1, 0}, to = {0, 1, -9};
    lope_hit hit;
    lope_world_raycast_layers(world, from, to, 5, &hit, NULL);
    assert_true(hit.solid.id == 77 && hit.position.z == -1.5 && hit.normal.z == 1);
    assert_true(answer.asked.to.z == -6 && answer.asked.collides_with == 5);
    answer.hit.normal.z = -1; /* the back of a triangle, as many engines report it */
    lope_world_raycast(world, from, to, &hit, NULL);
    assert_true(hit.solid.id == 77 && hit.normal.z == 1);
    const lope_hit bad[] = {{.normal = {0, 0, 1}, .distance = NAN, .solid = {77}},
                            {.normal = {0, 0, 1}, .distance = 7, .solid = {77}},
                            {.normal = {0, 0, 1}, .distance = -1, .solid = {77}},
                            {.normal = {NAN, 0, 1}, .distance = 1, .solid = {77}},
                            {.distance = 1, .solid = {77}},
                            {.normal = {0, 0, 1}, .distance = 1}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        answer.hit = bad[i];
        lope_world_raycast(world, from, to, &hit, NULL);
        assert_true(hit.solid.id == own.id && hit.distance == 6);
    }
    lope_world_destroy(world);

    lope_world_def def = lope_world_defaults();
    lope_error error;
    def.raycast = answer_ray;
    assert_null(lope_world_create(&def, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "needs a gather");
}

static void pointers_come_back_with_events_and_outlast_a_restore(void **state) {
    (void)state;
    int first, second;
    lope_world *world = farm(NULL, NULL);
    lope_mover one = add_at(world, VEC_ZERO, &first),
               other = add_at(world, (lope_point){0, 0, 2}, NULL);
    lope_world_step(world, 0.01, NULL);
    char bytes[1 << 14];
    size_t size = lope_world_save(world, bytes, sizeof bytes, NULL);
    assert_true(lope_mover_set_user(world, other, &second, NULL));
    assert_true(lope_world_restore(world, bytes, size, NULL));
    walk(world, one, (lope_vec){0, 0, 1});
    const lope_event *bump = first_of(world, LOPE_EVENT_BUMP);
    assert_true(bump->user == &first && bump->other_user == &second);

    lope_mover_remove(world, other, NULL);
    assert_null(first_of(world, LOPE_EVENT_BUMP)->other_user);
    assert_false(lope_mover_set_user(world, other, &second, NULL));
    assert_true(lope_world_restore(world, bytes, size, NULL));
    assert_true(lope_mover_user(world, one) == &first && !lope_mover_user(world, other));
    lope_world_destroy(world);
}

/* A lift that is fixed until it has left the origin, and then moves 0.1 m in each tick. */
static void gather_lift(void *user, lope_gather *gather) {
    lope_point center = {*(const double *)user, -1, 0};
    lope_motion motion = {.size = sizeof motion, .center = center, .velocity = {6, 0, 0}};
    gather->add(gather,
                &(lope_shape){{1}, 0, LOPE_SHAPE_BOX, .box = {center, {3, 1, 3}, QUAT_IDENTITY, 0}},
                center.x > 0 ? &motion : NULL);
}

static void a_fixed_solid_that_begins_to_move_carries_at_once(void **state) {
    (void)state;
    double place = 0;
    lope_world_def def = lope_world_defaults();
    def.gather = gather_lift, def.gather_user = &place;
    lope_world *world = lope_world_create(&def, NULL);
    lope_mover rider = add_at(world, VEC_ZERO, NULL);
    assert_true(lope_world_advance(world, 1, NULL));
    place = 0.1;
    lope_world_solids_changed(world);
    assert_true(lope_world_step(world, 1.0 / 60, NULL));
    assert_near(lope_mover_position(world, rider).x, place, 1e-6);
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hosts_layers_stop_only_those_who_collide_with_them),
        cmocka_unit_test(movers_rays_and_routes_know_a_hosts_materials),
        cmocka_unit_test(a_hosts_raycast_stands_in_for_its_gather_and_a_bad_hit_is_left_out),
        cmocka_unit_test(pointers_come_back_with_events_and_outlast_a_restore),
        cmocka_unit_test(a_fixed_solid_that_begins_to_move_carries_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
