/* What Lope sees of Jolt's bodies. */
#include "situation.h"

#include <float.h>

#define ODD                                                                                        \
    { 0.3, -0.5, 0.2, 0.8 }

/* Metres: a few steps of a float at 10 m, and what the manual allows a round side. */
#define EXACT 2e-5
#define FLATS 0.005

enum { SIDE = 8, MOST_SHAPES = 2048 };

static const lope_point wedge[] = {{-1, -1, -1}, {2, -1, -1},   {-1, -1, 1},
                                   {2, -1, 1},   {-1, 1, -0.5}, {-1, 1, 0.5}};

/* ---- Shapes ---- */

/* How far under Jolt's surface a hit of Lope's is. */
static double depth_in_jolts(const Rig *rig, lope_hit hit) {
    lope_vec out = vec_scale(hit.normal, 0.01);
    return 0.01 - rig_raycast(rig, vec_add(hit.position, out), vec_sub(hit.position, out)).distance;
}

/* A ray that grazes an edge may miss in one and hit in the other, so it is judged only if its
 * neighbours agree with it. */
static bool is_clean(const Rig *rig, lope_point from, lope_point to, lope_hit hit) {
    for (int i = 0; i < 8; i++) {
        lope_vec aside = {i & 1 ? 0.02 : -0.02, i & 2 ? 0.02 : -0.02, i & 4 ? 0.02 : -0.02};
        lope_hit other = rig_raycast(rig, vec_add(from, aside), vec_add(to, aside));
        if (other.solid.id != hit.solid.id || fabs(other.distance - hit.distance) > 0.12)
            return false;
    }
    return true;
}

static void assert_same_as_jolts(const Rig *rig, Form form, double tolerance) {
    form.at = (lope_point){3, -2, 5}, form.rotation = (lope_quat)ODD;
    lope_solid solid = ADD(rig, .form = form);
    uint64_t seed = 1;
    int hits = 0;
    for (int i = 0; i < 400; i++) {
        lope_point from = vec_add_scaled(form.at, vec_unit(random_vec(&seed, 1)), 9);
        lope_point to = vec_lerp(from, vec_add(form.at, random_vec(&seed, 1.5)), 2);
        lope_hit jolts = rig_raycast(rig, from, to), ours = cast(rig, from, to);
        if (!is_clean(rig, from, to, jolts) || (jolts.solid.id && jolts.distance == 0)) continue;
        lope_hit hooked = {0};
        lope_jolt_raycast(rig->jolt, &(lope_ray){sizeof(lope_ray), from, to, 1}, &hooked);
        assert_int_equal(ours.solid.id, jolts.solid.id);
        assert_int_equal(hooked.solid.id, jolts.solid.id);
        if (!ours.solid.id) continue;
        assert_near(hooked.distance, ours.distance, 0.1);
        if (tolerance == EXACT) assert_at_most(vec_distance(hooked.normal, ours.normal), 1e-3);
        assert_near(ours.distance, jolts.distance, 0.1);
        assert_near(depth_in_jolts(rig, ours), 0, tolerance);
        hits++;
    }
    assert_in_range(hits, 30, 400);
    rig_remove(rig, solid);
}

/* As it is, scaled, mirrored, moved, and with its mass elsewhere. */
static void assert_seen(const Rig *rig, Form form, lope_vec scale, double tolerance) {
    assert_same_as_jolts(rig, form, tolerance);
    assert_same_as_jolts(rig, (Form){SCALED, scale, .inner = &form}, tolerance);
    assert_same_as_jolts(rig, (Form){SCALED, vec_negate(scale), .inner = &form}, tolerance);
    assert_same_as_jolts(rig, (Form){OFF_CENTER, {1, 2, -1}, .inner = &form}, tolerance);
    form.at = (lope_point){0.5, -0.3, 0.2}, form.rotation = (lope_quat){0.6, 0, 0.1, 0.7};
    assert_same_as_jolts(rig, (Form){MOVED, .inner = &form}, tolerance);
}

static const lope_vec even = {1.4, 1.4, 1.4}, uneven = {1.5, 0.7, 1.2}, taller = {1.3, 2, 1.3};

static void a_box_is_where_jolt_has_it(void **state) {
    assert_seen(*state, (Form){BOX, .size = {3, 1, 2}}, uneven, EXACT);
}

static void a_sphere_and_a_capsule_are_where_jolt_has_them(void **state) {
    assert_seen(*state, (Form){SPHERE, .radius = 1.2}, even, EXACT);
    assert_seen(*state, (Form){CAPSULE, {0, 2, 0}, .radius = 0.8}, even, EXACT);
}

static void round_sides_are_within_5_mm(void **state) {
    assert_seen(*state, (Form){CYLINDER, {0, 2, 0}, .radius = 1.5}, taller, FLATS);
    assert_seen(*state, (Form){TAPERED_CYLINDER, {0, 2, 0}, 1.5, .top_radius = 0.5}, taller, FLATS);
    assert_seen(*state, (Form){TAPERED_CYLINDER, {0, 2, 0}, 0, .top_radius = 1.5}, taller, FLATS);
    assert_seen(*state, (Form){TAPERED_CAPSULE, {0, 2, 0}, 1.2, .top_radius = 0.4}, even, FLATS);
}

static void a_plane_is_where_jolt_has_it(void **state) {
    assert_seen(*state, (Form){PLANE, {1, 2, -1}, .radius = 0.7}, uneven, EXACT);
}

static void a_plane_ends_at_its_half_extent(void **state) {
    const Rig *rig = *state;
    ADD(rig, .form = {PLANE, .size = {0, 1, 0}});
    lope_mover mover = add_mover(rig, "biped", (lope_point){997, 0, 0}, VEC_ZERO);
    for (int tick = 0; tick < 120 && (tick == 0 || lope_mover_grounded(rig->world, mover));
         tick++) {
        lope_mover_move(rig->world, mover, (lope_vec){1, 0, 0}, NULL);
        rig_tick(rig, TICK);
    }
    assert_near(lope_mover_position(rig->world, mover).x, 1000.1, 0.1);
    assert_true(cast(rig, (lope_point){999.99, 1, 0}, (lope_point){999.99, -1, 0}).solid.id);
    assert_false(cast(rig, (lope_point){1000.01, 1, 0}, (lope_point){1000.01, -1, 0}).solid.id);
}

static void hulls_triangles_and_meshes_are_where_jolt_has_them(void **state) {
    static const lope_point two[] = {{-2, 0, -2}, {3, 0, -2}, {0, 1, 3},
                                     {-2, 0, -2}, {0, 1, 3},  {-3, 2, 2}};
    assert_seen(*state, (Form){HULL, .points = wedge, .count = 6}, uneven, EXACT);
    assert_seen(*state, (Form){TRIANGLE, .points = two, .count = 3}, uneven, EXACT);
    assert_seen(*state, (Form){MESH, .points = two, .count = 6}, uneven, EXACT);
}

static Form hills(float *heights) {
    uint64_t seed = 2;
    for (int i = 0; i < SIDE * SIDE; i++) heights[i] = (float)random_between(&seed, 0, 0.4);
    heights[SIDE + 2] = FLT_MAX;
    return (Form){HEIGHT_FIELD, {0.7, 1, 0.9}, .heights = heights, .count = SIDE};
}

static void a_height_field_with_a_hole_is_where_jolt_has_it(void **state) {
    float heights[SIDE * SIDE];
    Form field = hills(heights);
    field.at = (lope_point){-2, 0, -2};
    assert_seen(*state, (Form){MOVED, .inner = &field}, uneven, EXACT);
}

static void compounds_are_where_jolt_has_them(void **state) {
    Form parts[] = {{BOX, {2, 1, 1}, .at = {1, 0, 0}, .rotation = ODD},
                    {SPHERE, .radius = 0.7, .at = {-1, 1, 0}},
                    {HULL, .points = wedge, .count = 6, .at = {0, -1, 1}},
                    {.kind = EMPTY}};
    Form nested[] = {{COMPOUND, .inner = parts, .count = 4, .rotation = ODD},
                     {CAPSULE, {0, 2, 0}, 0.4, .at = {0, 0, -1}}};
    assert_seen(*state, nested[0], even, EXACT);
    assert_seen(*state, (Form){MUTABLE_COMPOUND, .inner = nested, .count = 2}, even, EXACT);
}

/* A float steps by 8 mm there. */
static void a_mesh_keeps_its_detail_100_km_away(void **state) {
    static const lope_point ramp[] = {{-1, 0.001, -1}, {1, 0.003, -1}, {0, 0.002, 1}};
    lope_point far = {70000, 70000, -20000};
    ADD(*state, .form = {MESH, .points = ramp, .count = 3, .at = far});
    lope_hit hit =
        cast(*state, vec_add(far, (lope_vec){0.3, 1, 0}), vec_add(far, (lope_vec){0.3, -1, 0}));
    assert_near(hit.position.y - far.y, 0.0023, 1e-6);
}

/* ---- Ids and filters ---- */

typedef struct Haul {
    size_t count;
    lope_shape shapes[MOST_SHAPES];
    lope_motion motion; /* the last; zero for a fixed solid */
} Haul;

static void keep(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    Haul *haul = gather->user;
    assert_true(haul->count < MOST_SHAPES);
    haul->shapes[haul->count++] = *shape;
    haul->motion = motion ? *motion : (lope_motion){0};
}

static Haul *gather_from(lope_jolt *jolt, lope_point center, double half, bool fixed, bool moving) {
    static Haul haul;
    lope_vec corner = {half, half, half};
    haul.count = 0;
    lope_jolt_gather(jolt, &(lope_gather){sizeof(lope_gather),
                                          {vec_sub(center, corner), vec_add(center, corner)},
                                          fixed,
                                          moving,
                                          .add = keep,
                                          .user = &haul});
    return &haul;
}

static Haul *gather_all(const Rig *rig, lope_point center, double half) {
    return gather_from(rig->jolt, center, half, true, true);
}

static const lope_shape *only_one_named(const Haul *haul, const lope_shape *like) {
    const lope_shape *found = NULL;
    for (const lope_shape *shape = haul->shapes; shape < haul->shapes + haul->count; shape++) {
        if (shape->solid.id != like->solid.id || shape->part != like->part) continue;
        assert_null(found);
        found = shape;
    }
    assert_non_null(found);
    return found;
}

static void a_piece_keeps_its_name_in_any_box_and_at_any_place(void **state) {
    const Rig *rig = *state;
    float heights[SIDE * SIDE];
    Form parts[] = {
        hills(heights), hills(heights), {TAPERED_CAPSULE, {0, 2, 0}, 1, .top_radius = 0.5}};
    parts[1].at.y = 0.5;
    lope_solid solid = ADD(rig, .form = {COMPOUND, .inner = parts, .count = 3});
    static Haul before;
    before = *gather_all(rig, VEC_ZERO, 50);
    for (size_t i = 0; i < before.count; i++) only_one_named(&before, &before.shapes[i]);

    lope_vec shift = {16, 0, 0};
    rig_teleport(rig, solid, shift);
    const Haul *some = gather_all(rig, (lope_point){19, 0.3, 4}, 0.6);
    assert_in_range(some->count, 8, before.count / 4);
    for (const lope_shape *shape = some->shapes; shape < some->shapes + some->count; shape++) {
        lope_point was = only_one_named(&before, shape)->triangle[1];
        assert_at_most(vec_distance(shape->triangle[1], vec_add(was, shift)), EXACT);
    }
}

static void each_triangle_of_a_height_field_comes_once_at_any_block_size(void **state) {
    float heights[24 * 24];
    for (size_t i = 0; i < LP_COUNT(heights); i++) heights[i] = (float)(i % 7);
    for (unsigned size = 2; size <= 8; size++) {
        Form field = {HEIGHT_FIELD, {1, 1, 1}, .heights = heights, .count = 24, .block_size = size};
        lope_solid solid = ADD(*state, .form = field);
        assert_int_equal(gather_all(*state, VEC_ZERO, 50)->count, 2 * 23 * 23);
        rig_remove(*state, solid);
    }
}

static void ground_and_hits_name_their_bodies(void **state) {
    const Rig *rig = *state;
    lope_solid floor = add_floor(rig, 0),
               wall = ADD(rig, .form = {BOX, {9, 9, 1}, .at = {0, 0, -3}});
    lope_mover mover = add_mover(rig, "biped", VEC_ZERO, (lope_vec){0, 0, -200});
    run(rig, TICK);
    assert_int_equal(lope_mover_ground(rig->world, mover).id, floor.id);
    assert_int_equal(lope_world_event(rig->world, 0)->solid.id, wall.id);

    rig_remove(rig, wall); /* Jolt uses its index again */
    assert_int_not_equal(ADD(rig, .form = {SPHERE, .radius = 1}).id, wall.id);
}

static void only_a_bodys_id_maps_to_a_solid_and_back(void **state) {
    const Rig *rig = *state;
    static const uint32_t bodies[] = {0, 1, 0x7fffffff};
    for (size_t i = 0; i < LP_COUNT(bodies); i++) {
        assert_in_range(lope_jolt_solid(bodies[i]).id, 1, LOPE_MAX_HOST_ID);
        assert_int_equal(lope_jolt_body(lope_jolt_solid(bodies[i])), bodies[i]);
    }
    assert_int_equal(lope_jolt_solid(UINT32_MAX).id, 0);
    assert_int_equal(lope_jolt_body((lope_solid){0}), UINT32_MAX);
    assert_int_equal(lope_jolt_body((lope_solid){0x80000001}), UINT32_MAX);
    assert_int_equal(lope_jolt_body(lope_world_add_sphere(rig->world, VEC_ZERO, 1, NULL)),
                     UINT32_MAX);
}

static void filters_sensors_and_soft_bodies_at_any_speed(void **state) {
    const Rig *rig = *state;
    lope_jolt_def def = lope_jolt_defaults();
    def.physics = rig->def.physics;
    lope_jolt *unfiltered = lope_jolt_create(&def, NULL);
    for (int speed = 0; speed <= 60; speed += 60) {
        Item item = {
            {SPHERE, .radius = 1, .at = {0, speed, 0}}, KINEMATIC, .velocity = {speed, 0, 0}};
        lope_solid seen = rig_add(rig, &item);
        for (item.layer = NOT_BY_BROAD_PHASE; item.layer <= NOT_BY_ID; item.layer++)
            rig_add(rig, &item);
        item.layer = SEEN, item.sensor = true;
        rig_add(rig, &item);
        ADD(rig, .form.at = item.form.at, .motion = SOFT);
        assert_true(lope_jolt_track(rig->jolt, TICK, NULL));
        const Haul *haul = gather_all(rig, item.form.at, 3);
        assert_int_equal(haul->count, 1);
        assert_int_equal(haul->shapes[0].solid.id, seen.id);
        assert_int_equal(gather_from(unfiltered, item.form.at, 3, true, true)->count, 5);
    }
    lope_jolt_destroy(unfiltered);
}

static void hulls_and_cylinders_are_solid(void **state) {
    const Rig *rig = *state;
    const Form forms[] = {{CYLINDER, {0, 3, 0}, .radius = 2}, {HULL, .points = wedge, .count = 6}};
    for (size_t i = 0; i < LP_COUNT(forms); i++) {
        lope_solid solid = ADD(rig, .form = {SCALED, {3, 3, 3}, .inner = &forms[i]});
        lope_point inside = {-1.5, -2, 0}, outside = {-1.5, -20, 0};
        lope_sweep sweep;
        assert_true(lope_world_sweep(rig->world, inside, inside, 0.1, &sweep, NULL));
        assert_near(sweep.depth, i == 0 ? 2.6 : 1.1, 1e-4);
        assert_int_equal(cast(rig, inside, outside).solid.id, 0);
        assert_false(lope_jolt_raycast(rig->jolt, &(lope_ray){sizeof(lope_ray), inside, outside, 1},
                                       &(lope_hit){0}));
        rig_remove(rig, solid);
    }
}

static void bodies_have_layers_and_their_triangles_have_materials(void **state) {
    static const lope_point two[] = {{0, 0, 0}, {0, 0, 9}, {9, 0, 0},
                                     {9, 0, 0}, {0, 0, 9}, {9, 0, 9}};
    const Rig *rig = *state;
    lope_solid ground = ADD(rig, .form = {MESH, .points = two, .count = 6, .material = "mud"});
    ADD(rig, .form = {BOX, {9, 0.2, 9}, .material = "glass", .at = {4.5, 3, 4.5}}, .layers = 2);
    const char *const under[] = {"mud", NULL};
    for (int i = 0; i < 2; i++) {
        lope_point top = {2 + 5 * i, 3.1, 2 + 5 * i}, from = {top.x, 5, top.z},
                   to = {top.x, -1, top.z};
        lope_mover mover = add_mover(rig, "biped", top, VEC_ZERO);
        run(rig, 0.1);
        assert_string_equal(lope_mover_material(rig->world, mover), "glass");
        lope_mover_set(rig->world, mover, "collides_with", 1, NULL);
        run(rig, 2);
        const char *material = lope_mover_material(rig->world, mover);
        assert_near(lope_mover_position(rig->world, mover).y, 0, 0.01);
        assert_true(under[i] ? material && strcmp(material, under[i]) == 0 : !material);
        lope_hit hit;
        assert_true(lope_jolt_raycast(rig->jolt, &(lope_ray){sizeof(lope_ray), from, to, 1}, &hit));
        assert_int_equal(hit.solid.id, ground.id);
    }
}

/* ---- Motion ---- */

static void only_static_bodies_are_fixed_and_only_dynamic_ones_are_pushed(void **state) {
    const Rig *rig = *state;
    for (Motion motion = STATIC; motion <= DYNAMIC; motion++) {
        lope_solid solid =
            ADD(rig, .form = {SPHERE, .radius = 1}, .motion = motion, .asleep = true);
        assert_int_equal(gather_from(rig->jolt, VEC_ZERO, 1, true, false)->count, motion == STATIC);
        assert_int_equal(gather_from(rig->jolt, VEC_ZERO, 1, false, true)->count, motion != STATIC);
        lope_motion given = gather_all(rig, VEC_ZERO, 1)->motion;
        assert_int_equal(given.size > 0, motion != STATIC);
        assert_int_equal(given.dynamic, motion == DYNAMIC);
        rig_remove(rig, solid);
    }
}

static void a_rider_goes_round_the_centre_of_mass(void **state) {
    const Rig *rig = *state;
    Form slab = {BOX, .size = {12, 0.2, 12}};
    ADD(rig, .form = {OFF_CENTER, {1, 0, 0}, .inner = &slab}, .motion = KINEMATIC,
        .spin = {0, acos(0), 0}, .velocity = {0, 0.5, 0});
    lope_mover rider = add_mover(rig, "biped", (lope_point){4, 0.1, 0}, VEC_ZERO);
    assert_true(lope_world_step(rig->world, 1e-6, NULL)); /* it finds its ground */
    run(rig, 1);
    assert_at_most(vec_distance(lope_mover_position(rig->world, rider), (lope_point){1, 0.6, -3}),
                   1e-3);
}

static void a_body_is_found_once_wherever_it_has_swept(void **state) {
    const Rig *rig = *state;
    for (int speed = 12; speed <= 480; speed *= 2) {
        Form form = {MESH, .points = wedge, .count = 3, .at = {0, 1, 0}};
        lope_solid solid = ADD(rig, .form = form, .motion = KINEMATIC, .velocity = {0, speed, 0});
        rig_update(rig, TICK);
        rig_forget_old_places(rig);
        for (int share = 0; share <= 4; share++)
            assert_int_equal(
                gather_all(rig, (lope_point){0, speed * TICK * share / 4, 0}, 0.01)->count, 1);
        rig_teleport(rig, solid, (lope_point){50, 1, 0});
        assert_int_equal(gather_all(rig, (lope_point){50, 0, 0}, 0.01)->count, 1);
        rig_remove(rig, solid);
        assert_int_equal(gather_all(rig, VEC_ZERO, 60)->count, 0);
    }
}

static void the_tip_of_a_blade_is_found_where_it_was(void **state) {
    ADD(*state, .form = {BOX, .size = {20, 0.01, 0.01}}, .motion = KINEMATIC, .spin = {0, 12, 0});
    rig_update(*state, TICK); /* by 11 degrees, or 2 m */
    rig_forget_old_places(*state);
    assert_int_equal(gather_all(*state, (lope_point){9.95, 0, 0}, 0.01)->count, 1);
    rig_update(*state, 0.125); /* and on past a quarter turn */
    rig_forget_old_places(*state);
    assert_int_equal(gather_all(*state, (lope_point){9.7, 0, -2}, 0.01)->count, 1);
}

/* ---- Threads and refusals ---- */

enum { WALKERS = 144 };

static void walk_a_crowd(size_t threads, lope_point *ends) {
    Rig rig = rig_open((lope_vec){0, -GRAVITY, 0}, threads);
    float heights[SIDE * SIDE];
    Form field = hills(heights);
    field.size = (lope_vec){8, 1, 8}, field.at = (lope_point){-16, -0.5, -26};
    ADD(&rig, .form = field);
    lope_mover movers[WALKERS];
    for (int i = 0; i < WALKERS; i++) {
        int row = i / 12;
        lope_point at = {i % 12 * 2.5, 0, row * 2.5};
        movers[i] = add_mover(&rig, "biped", at, VEC_ZERO);
        ADD(&rig, .form = {BOX, {0.8, 0.8, 0.8}, .at = {at.x, 0.4, at.z - 1}}, .motion = DYNAMIC,
            .mass = 30, .friction = 0.5);
    }
    for (int tick = 0; tick < 40; tick++) {
        for (int i = 0; i < WALKERS; i++)
            lope_mover_move(rig.world, movers[i], (lope_vec){0, 0, -0.5}, NULL);
        rig_tick(&rig, TICK);
    }
    for (int i = 0; i < WALKERS; i++) ends[i] = lope_mover_position(rig.world, movers[i]);
    rig_close(&rig);
}

static void four_threads_give_the_bits_of_one(void **state) {
    (void)state;
    lope_point alone[WALKERS], together[WALKERS];
    walk_a_crowd(1, alone);
    walk_a_crowd(4, together);
    assert_memory_equal(alone, together, sizeof alone);
    assert_at_most(alone[0].z, -0.5); /* past where its crate was */
}

static void bad_arguments_are_refused(void **state) {
    const Rig *rig = *state;
    lope_error error;
    lope_jolt_def raw = rig_raw_def(rig);
    assert_null(lope_jolt_create(NULL, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "the physics system is NULL");
    assert_null(lope_jolt_create(&raw, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "not been initialized");
    assert_false(lope_jolt_track(rig->jolt, NAN, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "dt");
    assert_false(lope_jolt_track(NULL, TICK, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "the adapter is NULL");
    assert_false(lope_jolt_push(rig->jolt, NULL, &error));
    assert_error(&error, LOPE_ERROR_ARGUMENT, "the world is NULL");
    assert_int_equal(gather_from(NULL, VEC_ZERO, 1, true, true)->count, 0);
    lope_jolt_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_box_is_where_jolt_has_it),
        rig_test(a_sphere_and_a_capsule_are_where_jolt_has_them),
        rig_test(round_sides_are_within_5_mm),
        rig_test(a_plane_is_where_jolt_has_it),
        rig_test(a_plane_ends_at_its_half_extent),
        rig_test(hulls_triangles_and_meshes_are_where_jolt_has_them),
        rig_test(a_height_field_with_a_hole_is_where_jolt_has_it),
        rig_test(compounds_are_where_jolt_has_them),
        rig_test(a_mesh_keeps_its_detail_100_km_away),
        rig_test(a_piece_keeps_its_name_in_any_box_and_at_any_place),
        rig_test(each_triangle_of_a_height_field_comes_once_at_any_block_size),
        rig_test(ground_and_hits_name_their_bodies),
        rig_test(only_a_bodys_id_maps_to_a_solid_and_back),
        rig_test(filters_sensors_and_soft_bodies_at_any_speed),
        rig_test(hulls_and_cylinders_are_solid),
        rig_test(bodies_have_layers_and_their_triangles_have_materials),
        rig_test(only_static_bodies_are_fixed_and_only_dynamic_ones_are_pushed),
        rig_test(a_rider_goes_round_the_centre_of_mass),
        rig_test(a_body_is_found_once_wherever_it_has_swept),
        rig_test(the_tip_of_a_blade_is_found_where_it_was),
        cmocka_unit_test(four_threads_give_the_bits_of_one),
        rig_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
