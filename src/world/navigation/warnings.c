/* Finds what routes pass over in silence: links that lead nowhere, and costs that name nothing. */
#include "base/spell.h"
#include "collide/material.h"
#include "world/navigation/rebuilds.h"

typedef struct Warner {
    const lope_world *world;
    lope_warning_fn *warn;
    void *user;
} Warner;

/* ---- Links ---- */

/* A surface that is unfinished or streamed may yet have the ground. */
static bool is_off_every_surface(lope_world *world, lope_point end) {
    Terrain terrain = lp_world_terrain(world);
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const Surface *surface = world->surfaces.items[i];
        if (surface->building || surface->facts.repairing || surface->facts.streamed ||
            lp_route_link_end(surface, &terrain, end).slot)
            return false;
    }
    return world->surfaces.count > 0;
}

static void warn_of_end(const Warner *warner, const lope_link_def *def, const char *key,
                        lope_point end) {
    const char *name = def->name ? def->name : def->kind;
    lope_error note;
    lp_set_error(&note, LOPE_ERROR_STATE,
                 "no route can use the link '%s': its '%s', (%g, %g, %g), is too far from any "
                 "surface",
                 name ? name : "unnamed", key, end.x, end.y, end.z);
    warner->warn(warner->user, note.message);
}

/* ---- Costs ---- */

static bool offer(Speller *speller, const char *name) {
    if (!name || !name[0]) return false;
    lp_spell_offer(speller, name);
    return strcmp(name, speller->word) == 0;
}

static bool is_known(const lope_world *world, Speller *speller) {
    const Slots *solids = &world->collision.store.slots;
    for (size_t i = 0; i < solids->slots.count; i++) {
        const Solid *solid = solids->slots.items[i].object;
        if (!solid) continue;
        if (offer(speller, solid->material.text)) return true;
        const MaterialTable *parts = lp_solid_materials(solid);
        for (size_t k = 0; k < parts->names.count; k++) {
            if (offer(speller, parts->names.items[k])) return true;
        }
    }
    for (size_t i = 0; i < world->volumes.count; i++) {
        if (offer(speller, world->volumes.items[i]->def.material)) return true;
    }
    for (size_t i = 0; i < world->links.list.count; i++) {
        if (offer(speller, world->links.list.items[i]->def.kind)) return true;
    }
    return false;
}

static bool older_mover_has_cost(const lope_world *world, size_t mover, const char *name) {
    while (mover-- > 0) {
        const Settings *settings = mover_tuned(world->movers.items[mover]);
        for (size_t i = 0; i < settings->cost_count; i++) {
            if (strcmp(settings->costs[i].name, name) == 0) return true;
        }
    }
    return false;
}

static void check_costs(const Warner *warner, size_t mover) {
    const Settings *settings = mover_tuned(warner->world->movers.items[mover]);
    for (size_t i = 0; i < settings->cost_count; i++) {
        Speller speller = {.word = settings->costs[i].name};
        if (older_mover_has_cost(warner->world, mover, speller.word) ||
            is_known(warner->world, &speller))
            continue;
        lope_error note;
        lp_set_error(&note, LOPE_ERROR_STATE,
                     "the cost '%s' names no material and no kind of link in this world%s",
                     speller.word, lp_spell_hint(&speller).text);
        warner->warn(warner->user, note.message);
    }
}

void lope_world_route_warnings(lope_world *world, lope_warning_fn *warn, void *user) {
    if (!world || !warn) return;
    Warner warner = {world, warn, user};
    for (size_t i = 0; i < world->links.list.count; i++) {
        const lope_link_def *def = &world->links.list.items[i]->def;
        if (!def->enabled) continue;
        if (is_off_every_surface(world, def->from)) warn_of_end(&warner, def, "from", def->from);
        if (is_off_every_surface(world, def->to)) warn_of_end(&warner, def, "to", def->to);
    }
    /* A host's materials cannot be listed. */
    for (size_t i = 0; !world->collision.host && i < world->movers.count; i++)
        check_costs(&warner, i);
}
