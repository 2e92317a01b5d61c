/* Movers in a snapshot: which there are, their settings, and putting their states in place. */
#include "base/prefetch.h"
#include "tuning/archive.h"
#include "world/save/save.h"

#define STATE_BYTES offsetof(Mover, cache)

/* Fewer than the numbers that a mover's records cannot leave out. */
enum { LEAST_MOVER_BYTES = 100 };

bool lp_recent_refer(Writer *writer, Recent *recent, const void *item,
                     bool (*same)(const void *a, const void *b)) {
    for (size_t back = 1; back <= RECENT && back <= recent->count; back++) {
        if (same(recent->items[(recent->count - back) % RECENT], item))
            return write_varint(writer, back), true;
    }
    recent->items[recent->count++ % RECENT] = item;
    return write_varint(writer, 0), false;
}

/* ---- Settings ---- */

/* Equal settings are shared, so they have one address. */
static bool same_tuning(const void *a, const void *b) {
    return a == b;
}

static void write_settings(Saver *saver, const Mover *mover) {
    Writer *writer = &saver->writer;
    const Settings *tuned = mover_tuned(mover), *in_force = mover_settings(mover);
    if (!lp_recent_refer(writer, &saver->tunings, mover->base, same_tuning))
        lp_settings_write(writer, &mover->base->tuning.settings, lp_settings_all());
    lp_settings_write(writer, tuned, mover->overridden);
    write_whole(writer, in_force != tuned, 1);
    if (in_force != tuned)
        lp_settings_write(writer, in_force, lp_settings_differing(in_force, tuned));
}

static bool read_new_tuning(Loader *loader) {
    Source *source = &loader->source;
    lope_gait gaits[LOPE_MAX_GAITS];
    Settings settings;
    lp_settings_preset(&settings, NULL, NULL);
    if (!lp_settings_read(source, &settings, &(SettingMask){0}, gaits)) return false;
    SharedTuning *shared = lp_tuning_share(&loader->world->tunings, &settings);
    if (shared && lp_push(source->allocator, &loader->tunings, shared)) return true;
    lp_tuning_release(&loader->world->tunings, shared);
    return loader_starves(loader);
}

static bool read_base(Loader *loader, Mover *mover) {
    uint64_t back = read_varint(&loader->source.reader);
    if (back > loader->tunings.count) return lp_damaged(&loader->source, "a tuning is missing");
    if (back == 0 && !read_new_tuning(loader)) return false;
    size_t index = loader->tunings.count - (back > 0 ? (size_t)back : 1);
    mover->base = tuning_hold(loader->tunings.items[index]);
    return true;
}

/* Most restores leave `home` with the settings that it has, which then need no search. */
static bool read_overrides(Loader *loader, Mover *mover, const Mover *home) {
    lope_gait gaits[LOPE_MAX_GAITS];
    Settings settings = mover->base->tuning.settings;
    if (!lp_settings_read(&loader->source, &settings, &mover->overridden, gaits)) return false;
    if (!mover->overridden) {
        mover->tuned = tuning_hold(mover->base);
    } else if (home && lp_settings_equal(&settings, mover_tuned(home))) {
        mover->tuned = tuning_hold(home->tuned);
    } else {
        mover->tuned = lp_tuning_share(&loader->world->tunings, &settings);
    }
    return mover->tuned || loader_starves(loader);
}

/* A copy that lasts as long as the mover's tuning. NULL without memory. */
static const Settings *keep_adjusted(Loader *loader, Mover *mover, const Settings *adjusted) {
    if (lp_settings_equal(adjusted, &mover->tuned->stooping)) return &mover->tuned->stooping;
    if (lp_settings_equal(adjusted, &mover->tuned->swimming)) return &mover->tuned->swimming;
    if (!lp_parts_need_extras(&mover->parts, loader->source.allocator)) return NULL;
    mover->parts.extras->scaled = *adjusted;
    return &mover->parts.extras->scaled;
}

static bool read_in_force(Loader *loader, Mover *mover) {
    Source *source = &loader->source;
    uint64_t differs = read_whole(&source->reader, 1);
    mover->steering.settings = mover_tuned(mover);
    if (differs != 1) return source_holds(source, differs == 0, "a flag is of no known kind");
    Settings adjusted = *mover_tuned(mover);
    if (!lp_settings_read_scaled(source, &adjusted)) return false;
    mover->steering.settings = keep_adjusted(loader, mover, &adjusted);
    return mover->steering.settings || loader_starves(loader);
}

/* ---- One mover ---- */

void lp_mover_write(Saver *saver, const Mover *mover) {
    write_settings(saver, mover);
    lp_mover_state_write(saver, mover);
}

/* The states lie end to end in the world's scratch. */
static Mover *staged_state(const Loader *loader, size_t index) {
    return (Mover *)(void *)(loader->world->scratch.bytes.items + index * STATE_BYTES);
}

static bool make_room(Loader *loader, size_t count) {
    const lope_allocator *allocator = loader->source.allocator;
    return (count < SIZE_MAX / sizeof(Mover) && lp_reserve(allocator, &loader->movers, count) &&
            lp_reserve(allocator, &loader->world->scratch.bytes,
                       count * STATE_BYTES + sizeof(Mover))) ||
           loader_starves(loader);
}

static bool read_mover(Loader *loader, StagedMover *staged) {
    Mover *state = staged_state(loader, (size_t)(staged - loader->movers.items));
    staged->state = memset(state, 0, STATE_BYTES);
    return read_base(loader, state) && read_overrides(loader, state, staged->home) &&
           read_in_force(loader, state) && lp_mover_state_read(loader, state);
}

bool lp_mover_read(Loader *loader, Mover *onto) {
    if (!make_room(loader, 1)) return false;
    StagedMover *staged = &loader->movers.items[loader->movers.count++];
    *staged = (StagedMover){.home = onto};
    if (!read_mover(loader, staged)) return false;
    staged->state->handle = onto->handle;
    staged->state->serial = onto->serial;
    return true;
}

static void commit_state(Loader *loader, StagedMover *staged) {
    lope_world *world = loader->world;
    Mover *mover = staged->home;
    char *name = mover->name;
    staged->state->presence = mover->presence;
    staged->state->link = mover->link;
    lp_parts_inherit(&staged->state->parts, &mover->parts);
    lp_world_strip_mover(world, mover);
    memcpy(mover, staged->state, STATE_BYTES);
    mover->name = staged->renamed ? staged->name : name;
    if (staged->renamed) staged->name = name;
    if (mover->asleep) mover->asleep = world->scenery.version;
}

void lp_movers_commit_states(Loader *loader) {
    for (size_t i = 0; i < loader->movers.count; i++)
        commit_state(loader, &loader->movers.items[i]);
}

/* ---- All of them ---- */

void lp_movers_write(Saver *saver) {
    const lope_world *world = saver->world;
    lp_slots_write(&saver->writer, &world->slots);
    for (size_t i = 0; i < world->movers.count; i++) {
        const Mover *mover = world->movers.items[i];
        if (i + 1 < world->movers.count)
            prefetch(world->movers.items[i + 1], offsetof(Mover, cache));
        lp_roster_write_id(&saver->writer, mover->handle.id);
        write_varint(&saver->writer, mover->serial);
        lp_text_write(&saver->writer, mover->name);
        lp_mover_write(saver, mover);
    }
}

/* `next_serial` is the least that it may have. */
static bool read_listed(Loader *loader, uint64_t *next_serial, uint64_t added) {
    Source *source = &loader->source;
    lope_mover handle;
    Excerpt name;
    if (!lp_roster_read_id(source, &loader->mover_slots, &handle.id)) return false;
    uint64_t serial = read_varint(&source->reader);
    StagedMover *staged = &loader->movers.items[loader->movers.count++];
    *staged = (StagedMover){.home = world_mover(loader->world, handle)};
    if (!source_holds(source, serial >= *next_serial && serial < added,
                      "movers are out of order") ||
        !lp_text_read(source, &name) || !read_mover(loader, staged))
        return false;
    *next_serial = serial + 1;
    staged->state->handle = handle;
    staged->state->serial = serial;
    staged->is_new = !staged->home;
    if (staged->is_new) staged->home = lp_world_new_mover(loader->world);
    if (!staged->home) return loader_starves(loader);
    lp_roster_put(&loader->mover_slots, handle.id, staged->home);
    staged->renamed = !text_is(name, staged->home->name);
    return !staged->renamed || lp_text_copy(source, name, &staged->name);
}

bool lp_movers_read(Loader *loader, uint64_t added) {
    Source *source = &loader->source;
    size_t count;
    if (!lp_roster_read(source, &loader->mover_slots, &count) ||
        !source_holds(source, count <= bytes_left(&source->reader) / LEAST_MOVER_BYTES,
                      "it ends too soon") ||
        !make_room(loader, count))
        return false;
    if (!lp_reserve(source->allocator, &loader->world->movers, count) ||
        (loader->volumes.objects.count > 0 && !lp_world_keep_visits(loader->world)))
        return loader_starves(loader);
    for (uint64_t next_serial = 0; loader->movers.count < count;) {
        if (!read_listed(loader, &next_serial, added)) return false;
    }
    return true;
}

void lp_movers_commit_list(Loader *loader) {
    lope_world *world = loader->world;
    lp_roster_commit(&loader->mover_slots, &world->slots);
    for (size_t i = 0; i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        if (world_mover(world, mover->handle) != mover) lp_world_free_mover(world, mover);
    }
    world->movers.count = loader->movers.count;
    for (size_t i = 0; i < loader->movers.count; i++)
        world->movers.items[i] = loader->movers.items[i].home;
}

void lp_movers_release(Loader *loader) {
    const lope_allocator *allocator = loader->source.allocator;
    for (size_t i = 0; i < loader->movers.count; i++) {
        const StagedMover *staged = &loader->movers.items[i];
        lp_free_text(allocator, staged->name);
        if (loader->committed) continue;
        if (staged->state) lp_world_strip_mover(loader->world, staged->state);
        if (staged->is_new && staged->home) lp_world_free_mover(loader->world, staged->home);
    }
    for (size_t i = 0; i < loader->tunings.count; i++)
        lp_tuning_release(&loader->world->tunings, loader->tunings.items[i]);
    for (size_t i = 0; i < loader->paths.count; i++) lope_path_release(loader->paths.items[i]);
    lp_free_array(allocator, &loader->movers);
    lp_free_array(allocator, &loader->paths);
    lp_free_array(allocator, &loader->tunings);
    lp_roster_release(&loader->mover_slots, allocator);
}
