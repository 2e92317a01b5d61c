/* Where a surface starts from: the ground under its seeds. */
#include "nav/locate.h"
#include "nav/upkeep.h"
#include "nav/water.h"

/* Metres under a seed within which its ground is looked for. */
#define SEED_DEPTH 100.0

/* Cells. A seed may be this far into a wall. */
#define SEED_REACH 3.0

/* Budget steps: for passing over a seed, and for looking under one. */
#define PASSING_STEPS 0.125
#define PLANT_STEPS 10.0

/* The ground under a point, as a place to look for on the surface. False if there is none. */
static bool land(const Surface *surface, const Terrain *terrain, lope_point point,
                 Whereabouts *ground) {
    double height = surface->recipe.profile.size.height;
    lope_vec up = lp_gravity_up_for(terrain->gravity, point, height, surface->recipe.lattice.up);
    Ray ray = collision_raycast(terrain->collision, surface->recipe.profile.collides_with,
                                vec_add_scaled(point, up, height / 2), vec_negate(up),
                                height / 2 + SEED_DEPTH);
    lope_point feet = vec_add_scaled(ray.from, ray.direction, ray.length);
    lope_point lower = vec_add_scaled(point, up, -height),
               afloat = lp_water_lift(&surface->recipe, terrain, ray.solid.id ? feet : lower);
    /* A body that is put down in water floats, unless it is put on the bed. */
    bool floats = !vec_equal(afloat, ray.solid.id ? feet : lower) &&
                  vec_dot(vec_sub(afloat, point), up) < height;
    if (floats) feet = afloat;
    *ground = (Whereabouts){.feet = feet,
                            .up = lp_gravity_up_for(terrain->gravity, feet, height, up),
                            .reach = SEED_REACH * surface->recipe.lattice.spacing +
                                     surface->recipe.profile.step_height,
                            .unreached_too = true};
    return ray.solid.id != 0 || floats;
}

/* Queues the tiles round the ground. Once none is missing, the ground is reached. */
static bool plant(Surface *surface, const Terrain *terrain, lope_point point) {
    const Lattice *lattice = &surface->recipe.lattice;
    Whereabouts ground;
    if (!land(surface, terrain, point, &ground) || !vec_is_sane(ground.feet)) return true;
    lope_point ball = vec_add_scaled(ground.feet, ground.up, lp_recipe_radius(&surface->recipe));
    KeyRange range =
        lp_lattice_range(lattice, lp_lattice_chart(lattice, ground.up),
                         bounds_grow((lope_bounds){ball, ball}, SEED_REACH * lattice->spacing));
    TileKey key = range.low;
    bool is_built = true;
    do {
        lp_surface_want(surface, key);
        const TileSlot *slot = lp_surface_slot(surface, key);
        is_built &= !slot || slot->tile;
    } while (range_next(&range, &key));
    Spot spot = is_built ? lp_surface_nearest(surface, &ground) : (Spot){0};
    if (!spot.slot || spot_part(spot)->reached) return is_built;
    lp_surface_reach(surface, (PartRef){spot.slot, spot_region(spot)->component}, true);
    lp_surface_note_change(surface, spot.slot);
    lp_surface_relabel(surface);
    return true;
}

static bool may_have_new_ground(const Surface *surface, const Terrain *terrain, lope_point seed) {
    double height = surface->recipe.profile.size.height;
    lope_vec up = lp_gravity_up_for(terrain->gravity, seed, height, surface->recipe.lattice.up);
    lope_bounds changed = bounds_grow(surface->upkeep.unplanted,
                                      height + SEED_REACH * surface->recipe.lattice.spacing);
    return bounds_clip(&changed, seed, vec_negate(up), &(Span){0, SEED_DEPTH});
}

/* The ends of links are seeds too. */
static size_t count_seeds(const Surface *surface, const Terrain *terrain) {
    return surface->recipe.seeds.count + 2 * terrain->links->list.count;
}

static const lope_point *seed_at(const Surface *surface, const Terrain *terrain, size_t index) {
    size_t own = surface->recipe.seeds.count;
    if (index < own) return &surface->recipe.seeds.items[index];
    const lope_link_def *def = &terrain->links->list.items[(index - own) / 2]->def;
    return (index - own) % 2 ? &def->to : &def->from;
}

/* The seeds come first, and then the bodies. NULL if there is nothing to plant at that index. */
static const lope_point *point_to_plant(const Surface *surface, const Builders *builders,
                                        size_t index) {
    const Recipe *recipe = &surface->recipe;
    size_t seeds = count_seeds(surface, &builders->terrain);
    bool is_seed = index < seeds;
    const lope_point *point =
        is_seed ? seed_at(surface, &builders->terrain, index)
                : builders->occupants.feet(builders->occupants.user, index - seeds);
    return point && may_have_new_ground(surface, &builders->terrain, *point) &&
                   (is_seed || lp_recipe_covers(recipe, *point))
               ? point
               : NULL;
}

void lp_surface_plant(Surface *surface, const Builders *builders, Allowance *allowance) {
    Upkeep *upkeep = &surface->upkeep;
    size_t count = count_seeds(surface, &builders->terrain) +
                   (upkeep->plants_movers ? builders->occupants.count : 0);
    if (surface->recipe.streamed) count = 0;
    for (; upkeep->planted < count; upkeep->planted++) {
        const lope_point *point = point_to_plant(surface, builders, upkeep->planted);
        if (!allowance_pays(allowance, point ? PLANT_STEPS : PASSING_STEPS)) return;
        if (!point) continue;
        lope_point afloat = lp_water_lift(&surface->recipe, &builders->terrain, *point);
        upkeep->plants_again |= !plant(surface, &builders->terrain, *point);
        if (!vec_equal(afloat, *point))
            upkeep->plants_again |= !plant(surface, &builders->terrain, afloat);
    }
    if (!upkeep->plants_again) upkeep->unplanted = BOUNDS_EMPTY, upkeep->plants_movers = false;
    upkeep->planted = 0;
    upkeep->plants_again = false;
}

static Spot spot_under(const Surface *surface, const Terrain *terrain, lope_point point) {
    Whereabouts ground;
    if (!land(surface, terrain, point, &ground)) return (Spot){0};
    Spot spot = lp_surface_nearest(surface, &ground);
    return spot.slot && spot_part(spot)->reached ? spot : (Spot){0};
}

bool lp_surface_has_ground_at(const Surface *surface, const Terrain *terrain, lope_point seed) {
    return spot_under(surface, terrain, seed).slot != NULL;
}

/* ---- Ground that has been cut off ---- */

static void need_under(Surface *surface, const Terrain *terrain, const lope_point *point) {
    Spot spot = point ? spot_under(surface, terrain, *point) : (Spot){0};
    if (spot.slot) lp_surface_need(surface, (PartRef){spot.slot, spot_region(spot)->component});
}

static void need_seeds_and_bodies(Surface *surface, const Builders *builders) {
    const TileSet *tiles = &surface->tiles;
    const Terrain *terrain = &builders->terrain;
    for (size_t i = 0; tiles->strays > 0 && i < count_seeds(surface, terrain); i++)
        need_under(surface, terrain, seed_at(surface, terrain, i));
    size_t unseeded = tiles->strays;
    for (size_t i = 0; tiles->strays > 0 && i < builders->occupants.count; i++)
        need_under(surface, terrain, builders->occupants.feet(builders->occupants.user, i));
    surface->upkeep.keeps_strays = tiles->strays < unseeded;
}

static void forget_strays(Surface *surface) {
    for (size_t i = 0; i < surface->tiles.slots.count; i++) {
        TileSlot *slot = surface->tiles.slots.items[i];
        for (size_t k = 0; k < slot->parts.count; k++) {
            Part *part = &slot->parts.items[k];
            if (!part->reached || part->needed) continue;
            surface->facts.node_count -= lp_slot_count_reached(slot);
            part->reached = false;
            surface->facts.node_count += lp_slot_count_reached(slot);
        }
    }
}

typedef struct Need {
    TileKey key;
    bool is_needed;
} Need;

static void note_need(void *user, TileSlot *source) {
    Need *need = user;
    for (size_t i = 0; i < source->tile->exits.count; i++) {
        const Exit *exit = &source->tile->exits.items[i];
        need->is_needed |= keys_equal(source->tile->targets.items[exit->target], need->key) &&
                           part_of(source, exit->region)->reached;
    }
}

static void drop_unneeded_slots(Surface *surface) {
    for (size_t i = surface->tiles.slots.count; i-- > 0;) {
        TileSlot *slot = surface->tiles.slots.items[i];
        Need need = {slot->key, slot->is_first || lp_slot_count_reached(slot) > 0};
        if (!need.is_needed) lp_surface_visit_sources(surface, slot->key, note_need, &need);
        if (!need.is_needed) lp_surface_drop_slot(surface, slot);
    }
}

/* A crate may have been a step onto a roof. The roof goes when the crate does. */
bool lp_surface_drop_strays(Surface *surface, const Builders *builders) {
    need_seeds_and_bodies(surface, builders);
    bool any = surface->tiles.strays > 0;
    if (surface->tiles.is_torn) return true;
    if (any) forget_strays(surface);
    drop_unneeded_slots(surface);
    return any;
}
