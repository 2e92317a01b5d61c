/* Movers in a snapshot: which there are, their settings, and putting their states in place. */
#include "tuning/archive.h"
#include "world/save/save.h"

#define STATE_BYTES offsetof(Mover, tuning)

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

static bool same_settings(const void *a, const void *b) {
    return lp_settings_equal(a, b);
}

static void write_settings(Saver *saver, const Mover *mover) {
    Writer *writer = &saver->writer;
    const Settings *tuned = &mover->tuning.settings;
    if (!lp_recent_refer(writer, &saver->tunings, &mover->base, same_settings))
        lp_settings_write(writer, &mover->base, lp_settings_all());
    lp_settings_write(writer, tuned, mover->overridden);
    bool adjusted = mover_settings(mover) != tuned;
    write_whole(writer, adjusted, 1);
    if (adjusted)
        lp_settings_write(writer, &mover->adjusted, lp_settings_differing(&mover->adjusted, tuned));
}

static bool keeps_the_rules(Source *source, const Settings *settings) {
    return source_holds(source, lp_settings_check(settings, NULL), "a tuning breaks its rules");
}

static bool read_tuning(Loader *loader, size_t *index) {
    Source *source = &loader->source;
    uint64_t back = read_varint(&source->reader);
    if (back > loader->tunings.count) return lp_damaged(source, "a tuning is missing");
    *index = loader->tunings.count - (size_t)back;
    if (back > 0) return true;
    Settings settings;
    lp_settings_preset(&settings, NULL, NULL);
    return lp_settings_read(source, &settings, &(SettingMask){0}, false) &&
           keeps_the_rules(source, &settings) &&
           (lp_push(source->allocator, &loader->tunings, settings) || loader_starves(loader));
}

/* Runs twice: as a check, and at the commit. */
static bool read_settings(Source *source, const Settings *base, Mover *mover) {
    Settings *tuned = &mover->tuning.settings;
    *tuned = *base;
    mover->steering.settings = tuned;
    if (!lp_settings_read(source, tuned, &mover->overridden, false) ||
        (mover->overridden && !keeps_the_rules(source, tuned)))
        return false;
    uint64_t adjusted = read_whole(&source->reader, 1);
    if (adjusted != 1) return source_holds(source, adjusted == 0, "a flag is of no known kind");
    mover->adjusted = *tuned;
    mover->steering.settings = &mover->adjusted;
    return lp_settings_read(source, &mover->adjusted, &(SettingMask){0}, true);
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
    if (!read_tuning(loader, &staged->tuning)) return false;
    staged->settings = loader->source.reader;
    staged->state = staged_state(loader, (size_t)(staged - loader->movers.items));
    /* Its settings lie where later states will go, so they only serve as a check. */
    if (!read_settings(&loader->source, &loader->tunings.items[staged->tuning], staged->state))
        return false;
    memset(staged->state, 0, STATE_BYTES);
    return lp_mover_state_read(loader, staged->state);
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
    lp_order_clear(&mover->order);
    memcpy(mover, staged->state, STATE_BYTES);
    lp_order_retain(&mover->order);
    mover->name = staged->renamed ? staged->name : name;
    if (staged->renamed) staged->name = name;
    if (mover->asleep) mover->asleep = world->scenery.version;
    mover->tuning.allocator = world->allocator;
    mover->base = loader->tunings.items[staged->tuning];
    read_settings(&(Source){.reader = staged->settings}, &mover->base, mover);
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
    if (!lp_reserve(source->allocator, &loader->world->movers, count))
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
        if (staged->is_new && staged->home && !loader->committed)
            lp_world_free_mover(loader->world, staged->home);
    }
    for (size_t i = 0; i < loader->paths.count; i++) lope_path_release(loader->paths.items[i]);
    lp_free_array(allocator, &loader->movers);
    lp_free_array(allocator, &loader->paths);
    lp_free_array(allocator, &loader->tunings);
    lp_roster_release(&loader->mover_slots, allocator);
}
