#include "nav/serialize.h"

#include "base/error.h"

const Format lp_surface_format = {{'L', 'O', 'P', 'E', 'S', 'U', 'R', 'F'}, 2, "surface"};

enum { SEED_BYTES = 24, LEAST_TILE_BYTES = 15 };

/* How far a stored direction may be from unit length. */
#define UNIT_SLACK 1e-9

/* ---- Writing ---- */

static void write_head(Writer *writer, const Recipe *recipe, bool streamed) {
    const AgentProfile *profile = &recipe->profile;
    const double numbers[] = {profile->size.radius, profile->size.height, profile->size.length,
                              profile->step_height, profile->max_slope,   recipe->range,
                              recipe->snap};
    size_t seeds = streamed && isinf(recipe->range) ? 0 : recipe->seeds.count;
    for (size_t i = 0; i < LP_COUNT(numbers); i++) write_double(writer, numbers[i]);
    write_whole(writer, recipe->max_nodes, 4);
    write_whole(writer, seeds, 4);
    for (size_t i = 0; i < seeds; i++) write_vec(writer, recipe->seeds.items[i]);
    write_vec(writer, recipe->lattice.up);
    write_whole(writer, streamed, 1);
    const Abilities *can = &profile->can;
    const double abilities[] = {can->drop_height, can->jump_distance, can->jump_height,
                                can->buoyancy, can->climb_height};
    for (size_t i = 0; can->is_known && i < LP_COUNT(abilities); i++)
        write_double(writer, abilities[i]);
    if (profile->collides_with != LOPE_ALL_LAYERS) write_whole(writer, profile->collides_with, 4);
}

bool lp_surface_keep_head(Surface *surface) {
    Writer writer = {0};
    write_head(&writer, &surface->recipe, surface->recipe.streamed);
    if (!lp_reserve(surface->allocator, &surface->head, writer.size)) return false;
    surface->head.count = writer.size;
    write_head(&(Writer){surface->head.items, surface->head.count, 0}, &surface->recipe,
               surface->recipe.streamed);
    return true;
}

static void write_slot(Writer *writer, const TileSlot *slot, bool streamed) {
    write_varint(writer, slot->tile->bytes.count);
    write_bytes(writer, slot->tile->bytes.items, slot->tile->bytes.count);
    for (size_t i = 0; !streamed && i < slot->parts.count; i++)
        write_whole(writer, slot->parts.items[i].reached, 1);
}

void lp_surface_write(Writer *writer, const Surface *surface, const TileSlot *only) {
    bool streamed = only || surface->recipe.streamed;
    Writer head = {0};
    write_head(&head, &surface->recipe, streamed);
    lp_seal_begin(writer, &lp_surface_format);
    write_varint(writer, head.size);
    write_head(writer, &surface->recipe, streamed);
    write_varint(writer, only ? 1 : surface->facts.tile_count);
    if (only) write_slot(writer, only, true);
    for (size_t i = 0; !only && i < surface->tiles.slots.count; i++) {
        if (surface->tiles.slots.items[i]->tile)
            write_slot(writer, surface->tiles.slots.items[i], streamed);
    }
    lp_seal_end(writer);
}

/* ---- Reading ---- */

static bool read_profile(Source *source, AgentProfile *profile) {
    static const char *const keys[] = {"radius", "height", "length", "step_height", "max_slope"};
    Settings settings;
    lp_settings_preset(&settings, NULL, NULL);
    bool in_range = true;
    for (size_t i = 0; i < LP_COUNT(keys); i++)
        in_range &= lp_settings_set(&settings, lope_setting_find(keys[i], NULL),
                                    read_double(&source->reader), NULL);
    *profile = lp_profile_of(&settings);
    profile->can = (Abilities){0};
    return source_holds(source, in_range, "its body is out of range") &&
           source_holds(source, settings.height >= 2 * settings.radius, "its body is too flat");
}

/* A head that came from format 1 ends before them. */
static bool read_abilities(Source *source, AgentProfile *profile) {
    static const char *const keys[] = {"drop_height", "jump_distance", "jump_height", "buoyancy",
                                       "climb_height"};
    Settings settings = {0};
    bool in_range = true;
    if (bytes_left(&source->reader) == 0) return true;
    for (size_t i = 0; i < LP_COUNT(keys); i++)
        in_range &= lp_settings_set(&settings, lope_setting_find(keys[i], NULL),
                                    read_double(&source->reader), NULL);
    profile->can = lp_profile_of(&settings).can;
    if (bytes_left(&source->reader) > 0)
        profile->collides_with = (uint32_t)read_whole(&source->reader, 4);
    return source_holds(source, in_range, "its body is out of range");
}

bool lp_recipe_read_start(Source *source, Recipe *recipe) {
    Reader *reader = &source->reader;
    if (!read_profile(source, &recipe->profile)) return false;
    recipe->range = read_double(reader);
    recipe->snap = read_double(reader);
    recipe->max_nodes = read_whole(reader, 4);
    size_t count = read_whole(reader, 4);
    reader->ran_out |= count > bytes_left(reader) / SEED_BYTES;
    if (!source_holds(source,
                      recipe->range > 0 && recipe->snap >= 0 && recipe->snap <= MOST_SNAP &&
                          recipe->max_nodes >= 1 && recipe->max_nodes <= MOST_NODES,
                      "a limit is wrong"))
        return false;
    for (size_t i = 0; i < count; i++) {
        lope_point seed = read_vec(reader);
        if (!vec_is_sane(seed)) return lp_damaged(source, "a starting point is wrong");
        if (!lp_push(source->allocator, &recipe->seeds, seed)) return lp_no_memory(source->error);
    }
    return true;
}

Surface *lp_surface_read_head(Source *source, const Gravity *gravity) {
    Recipe recipe = {0};
    Surface *surface = NULL;
    if (lp_recipe_read_start(source, &recipe)) {
        recipe.lattice.up = read_vec(&source->reader);
        uint64_t streamed = read_whole(&source->reader, 1);
        recipe.streamed = streamed;
        if (source_holds(source,
                         fabs(vec_length(recipe.lattice.up) - 1) < UNIT_SLACK && streamed <= 1,
                         "its lattice is wrong") &&
            source_holds(source, streamed || recipe.seeds.count > 0, "it has no starting point") &&
            read_abilities(source, &recipe.profile) && lp_source_end(source) &&
            !(surface = lp_surface_create(&recipe, gravity, source->allocator)))
            (void)lp_no_memory(source->error);
    }
    lp_free_array(source->allocator, &recipe.seeds);
    return surface;
}

static Source next_part(Source *source) {
    size_t size = read_count(&source->reader, 1);
    Source part =
        source_within(source, (Excerpt){(const char *)read_bytes(&source->reader, size), size});
    part.reader.ran_out = source->reader.ran_out;
    return part;
}

/* Tiles come in order, so none comes twice. */
static bool read_slot(Source *source, Surface *surface) {
    Source part = next_part(source);
    Tile *tile = lp_tile_read(&part, &surface->recipe.lattice);
    if (!tile) return false;
    size_t count = surface->tiles.slots.count;
    if (count > 0 && lp_keys_compare(surface->tiles.slots.items[count - 1]->key, tile->key) >= 0)
        return lp_tile_destroy(tile, surface->allocator),
               lp_damaged(source, "its tiles are out of order");
    TileSlot *slot = lp_surface_add_slot(surface, tile->key);
    if (!slot) lp_tile_destroy(tile, surface->allocator);
    if (!slot || !lp_surface_install(surface, slot, tile)) return lp_no_memory(source->error);
    for (size_t i = 0; !surface->recipe.streamed && i < slot->parts.count; i++) {
        uint64_t reached = read_whole(&source->reader, 1);
        if (!source_holds(source, reached <= 1, "a flag is wrong")) return false;
        slot->parts.items[i].reached = reached;
    }
    if (!surface->recipe.streamed) surface->facts.node_count += lp_slot_count_reached(slot);
    return true;
}

Surface *lp_surface_read(Source *source, const Gravity *gravity) {
    Source head = next_part(source);
    Surface *surface = lp_surface_read_head(&head, gravity);
    bool good = surface != NULL;
    for (size_t left = good ? read_count(&source->reader, LEAST_TILE_BYTES) : 0; good && left > 0;
         left--)
        good = read_slot(source, surface);
    good = good && lp_source_end(source);
    for (size_t i = 0; good && i < surface->tiles.slots.count; i++)
        lp_surface_spread_from(surface, surface->tiles.slots.items[i], false);
    if (good && (!surface->tiles.is_torn || lp_no_memory(source->error))) return surface;
    return lp_surface_destroy(surface), NULL;
}
