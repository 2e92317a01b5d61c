#include "nav/build/tile_build.h"
#include "collide/convex/convex.h"

typedef bool StageFn(TileBuild *build, size_t unit);

static StageFn *const stages[] = {lp_build_gather,   lp_build_floors,  lp_build_samples,
                                  lp_build_walks,    lp_build_labels,  lp_build_faces,
                                  lp_build_simplify, lp_build_regions, lp_build_heights,
                                  lp_build_grids,    lp_build_encode,  lp_build_ledges};

enum { WORK_A_UNIT = 4 };

/* Radii along the floor: the scout walks up to 2.7 between two shifted samples, and its rays look
 * past its side. */
#define SCOUT_REACH 5.0

/* sin 32 degrees: how far a body leans in a chart. */
#define MOST_LEAN 0.53

/* The rim that an arm leaves out: in cells of height, and in the cosine of the lean. */
#define RIM_CELLS 0.05
#define RIM_COSINE 0.004

/* Cells. A smaller range might hold no sample, and so not even the seed. */
#define LEAST_RANGE 1.0

TileBuild *lp_build_create(const lope_allocator *allocator) {
    TileBuild *build = lp_alloc(allocator, 1, sizeof *build);
    if (build) build->allocator = allocator;
    return build;
}

#define EACH_ARRAY(DO)                                                                             \
    DO(shapes), DO(shape_ids), DO(all), DO(at_feet), DO(in_roll), DO(batches), DO(rests),          \
        DO(contacts), DO(index.bits), DO(index.found), DO(volumes), DO(materials), DO(seeds),      \
        DO(floors), DO(column), DO(samples), DO(mesh.vertices), DO(mesh.edges), DO(mesh.labels),   \
        DO(mesh.stack), DO(targets), DO(regions), DO(sheets), DO(scratch), DO(heights), DO(bytes), \
        DO(deeps), DO(ledges.near), DO(ledges.found)

static void let_go_of_shapes(const TileBuild *build) {
    for (size_t i = 0; i < build->shapes.count; i++)
        shape_let_go(&build->shapes.items[i].world.shape);
}

void lp_build_destroy(TileBuild *build) {
    if (!build) return;
    let_go_of_shapes(build);
#define FREE(array) lp_free_array(build->allocator, &build->array)
    EACH_ARRAY(FREE);
    lp_nearby_free(&build->round_step, build->allocator);
    lp_walk_memory_free(&build->memory, build->allocator);
    lp_tile_destroy(build->tile, build->allocator);
    lp_tile_destroy(build->ledges.draft, build->allocator);
    lp_free(build->allocator, build, 1, sizeof *build);
}

void lp_build_begin(TileBuild *build, const Recipe *recipe, const Terrain *terrain, TileKey key) {
    let_go_of_shapes(build);
#define EMPTY(array) build->array.count = 0
    EACH_ARRAY(EMPTY);
    lp_tile_destroy(build->tile, build->allocator);
    lp_tile_destroy(build->ledges.draft, build->allocator);
    build->tile = build->ledges.draft = NULL;
    build->recipe = recipe;
    build->terrain = *terrain;
    build->terrain.gravity = &build->gravity;
    build->live_gravity = terrain->gravity;
    build->key = key;
    build->frame = lp_lattice_frame(&recipe->lattice, key);
    build->spacing = recipe->lattice.spacing;
    build->stage = build->unit = 0;
    build->home = NONE;
    build->scout = (Scout){.body = lp_profile_capsule(&recipe->profile),
                           .height = recipe->profile.size.height,
                           .memory = &build->memory,
                           .allocator = build->allocator,
                           .supply = lp_build_supply,
                           .user = build};
}

static bool run(TileBuild *build, size_t end, double steps) {
    double work = steps * WORK_A_STEP;
    build->gravity = *build->live_gravity; /* anew, since far fields may come and go */
    build->gravity.settled = true;
    while (build->stage < end && build->scout.work < work && !build->scout.out_of_memory) {
        build->scout.work += WORK_A_UNIT;
        if (!stages[build->stage](build, build->unit++)) build->stage++, build->unit = 0;
    }
    return build->stage >= end && !build->scout.out_of_memory;
}

bool lp_build_sign(TileBuild *build, double steps) {
    return run(build, 1, steps);
}

bool lp_build_finish(TileBuild *build, double steps) {
    return run(build, LP_COUNT(stages), steps);
}

double lp_build_margin(const Recipe *recipe, bool curved) {
    const AgentProfile *profile = &recipe->profile;
    return SCOUT_REACH * lp_recipe_radius(recipe) +
           (curved ? MOST_LEAN * (profile->size.height + 2 * profile->step_height) : 0);
}

lope_bounds lp_build_reach(const Recipe *recipe, bool curved) {
    const AgentProfile *profile = &recipe->profile;
    lope_bounds box =
        bounds_grow(lp_lattice_box(&recipe->lattice), lp_build_margin(recipe, curved));
    box.min.z -= 2 * profile->step_height;
    box.max.z += profile->size.height + profile->step_height;
    lope_vec leap = lp_leap_reach(profile, curved);
    if (curved && profile_leaps(profile))
        leap = vec_add_scaled(leap, (lope_vec){leap.z, leap.z, leap.x}, MOST_LEAN);
    lope_bounds own = lp_lattice_box(&recipe->lattice);
    return bounds_join(box, (lope_bounds){vec_sub(own.min, leap), vec_add(own.max, leap)});
}

bool lp_build_in_range(const TileBuild *build, lope_point ball, lope_vec up) {
    lope_point feet = vec_add_scaled(ball, up, -build->scout.body.radius);
    double range = lp_max(build->recipe->range, LEAST_RANGE * build->spacing);
    for (size_t i = 0; !build->in_range && i < build->seeds.count; i++) {
        lope_vec offset = vec_sub(feet, build->seeds.items[i]);
        if (vec_dot(offset, offset) <= range * range) return true;
    }
    return build->in_range;
}

bool lp_build_owns(const TileBuild *build, double height, lope_vec up, bool strict) {
    return fabs(height) <= (TILE_RISE - strict * RIM_CELLS) * build->spacing &&
           vec_dot(up, build->frame.axes.z) >= CHART_COSINE + strict * RIM_COSINE;
}

static int32_t in_quanta(const TileBuild *build, double metres) {
    return (int32_t)floor(metres / build->spacing * QUANTA + 0.5);
}

int32_t lp_build_add_vertex(TileBuild *build, lope_vec local, int32_t home) {
    MeshVertex vertex = {.x = in_quanta(build, local.x),
                         .y = in_quanta(build, local.y),
                         .z = (float)local.z,
                         .home = home,
                         .edge = NONE,
                         .across = ACROSS_WALL,
                         .first_cut = NONE};
    return build_push(build, &build->mesh.vertices, vertex)
               ? (int32_t)build->mesh.vertices.count - 1
               : NONE;
}

int32_t lp_build_exit_to(TileBuild *build, TileKey key) {
    size_t index = 0;
    while (index < build->targets.count && !keys_equal(build->targets.items[index], key)) index++;
    if (index == build->targets.count &&
        (!lp_lattice_can_lead(&build->recipe->lattice, build->key, key) ||
         !build_push(build, &build->targets, key)))
        return ACROSS_WALL;
    return FIRST_EXIT - (int32_t)index;
}
