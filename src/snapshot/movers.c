/* Movers in a snapshot: their records, and putting their states in place. */
#include "base/prefetch.h"
#include "snapshot/progress.h"
#include "snapshot/save.h"
#include "world/navigation/rebuilds.h"

#define STATE_BYTES offsetof(Mover, controller.cache)
#define BEFORE_HITS offsetof(Mover, controller.hits)

/* Every record has an up and a forward, which take more bytes than this. */
enum { LEAST_MOVER_BYTES = 50 };

/* ---- Writing ---- */

static bool write_mover(Saver *saver, const Mover *mover, SavedMover *saved) {
    Writer *writer = &saver->writer;
    if (!lp_shared_number(saver, mover, saved)) return false;
    lp_saved_mover_write(writer, saved);
    lp_overrides_write(writer, mover);
    if (saver->purpose == FOR_SNAPSHOT) lp_progress_write(writer, saver->world, mover);
    lp_sequence_write(writer, mover);
    Nest exact = nest_begin(writer, MOVER_TAG_EXACT, ROOM_SMALL);
    lp_exact_mover_write(saver, mover);
    nest_end(writer, exact);
    return true;
}

bool lp_mover_write(Saver *saver, const Mover *mover) {
    Nest nest = nest_begin(&saver->writer, WORLD_TAG_MOVER, ROOM_SMALL);
    if (!write_mover(saver, mover, &(SavedMover){0})) return false;
    nest_end(&saver->writer, nest);
    return true;
}

bool lp_movers_write(Saver *saver) {
    const lope_world *world = saver->world;
    const Blueprints *blueprints = &world->scene.blueprints[LOPE_OBJECT_MOVER];
    ListWriter list = lp_roster_begin(saver, LOPE_OBJECT_MOVER);
    for (size_t i = 0; i < world->movers.count; i++) {
        const Mover *mover = world->movers.items[i];
        if (i + 1 < world->movers.count) prefetch(world->movers.items[i + 1], BEFORE_HITS);
        Nest item = lp_roster_begin_item(saver, &list, mover->handle.id, ROOM_SMALL);
        if (list.blueprint && list.hint < blueprints->count)
            prefetch(blueprints->items[list.hint].mover, sizeof(MoverBlueprint));
        SavedMover saved = {.name = excerpt_of(list.blueprint ? NULL : mover->name),
                            .serial = mover->serial};
        if (list.blueprint) {
            saved.changed = lp_progress_changes(mover, list.blueprint->mover);
            lp_tuning_note_changes(mover, list.blueprint->mover, &saved);
        }
        if (!write_mover(saver, mover, &saved)) return false;
        nest_end(&saver->writer, item);
    }
    lp_list_end(&saver->writer, list.nest);
    return true;
}

/* ---- Reading ---- */

static bool make_room(Loader *loader, size_t count) {
    const lope_allocator *allocator = loader->source.allocator;
    return (count < SIZE_MAX / sizeof(Mover) && lp_reserve(allocator, &loader->movers, count) &&
            lp_reserve(allocator, &loader->world->scratch.bytes,
                       count * STATE_BYTES + sizeof(Mover))) ||
           loader_starves(loader);
}

static void clear_state(Mover *state, lope_mover handle, uint64_t serial) {
    memset(state, 0, BEFORE_HITS);
    state->handle = handle;
    state->serial = serial;
}

/* The states lie end to end in the world's scratch. */
static StagedMover *stage(Loader *loader, Mover *home, lope_mover handle, uint64_t serial) {
    unsigned char *state = loader->world->scratch.bytes.items + loader->movers.count * STATE_BYTES;
    StagedMover *staged = &loader->movers.items[loader->movers.count++];
    *staged = (StagedMover){.state = (Mover *)(void *)state, .home = home};
    clear_state(staged->state, handle, serial);
    prefetch(state + STATE_BYTES, BEFORE_HITS);
    return staged;
}

static bool read_tuning(Loader *loader, StagedMover *staged, const SavedMover *saved) {
    return source_holds(&loader->source, saved->tuning < loader->tunings.count,
                        "a tuning is missing") &&
           lp_tuning_read(loader, staged, saved, loader->tunings.items[saved->tuning]);
}

static bool read_exact(Loader *loader, StagedMover *staged, const SavedMover *saved) {
    Source source = source_within(&loader->source, saved->exact);
    lope_path *path, *detour;
    return lp_shared_path(loader, saved->path, &path) &&
           lp_shared_path(loader, saved->detour, &detour) &&
           lp_exact_mover_read(loader, &source, staged->state, path, detour) &&
           lp_source_end(&source) && lp_sequence_read(loader, staged->state, saved->sequence, true);
}

/* The exact part is dropped for a mover whose values the patch has overruled. `listed` is NULL in a
 * snapshot of one mover. */
static bool read_state(Loader *loader, StagedMover *staged, const SavedMover *saved,
                       const Listed *listed) {
    Mover *state = staged->state;
    if (!read_tuning(loader, staged, saved)) return false;
    if (loader->uses_exact) {
        if (!read_exact(loader, staged, saved)) return false;
        if (!lp_progress_is_outdated(state, saved, listed)) return true;
        lp_world_strip_mover(loader->world, state);
        clear_state(state, state->handle, state->serial);
        if (!read_tuning(loader, staged, saved)) return false;
    }
    return lp_progress_read(loader, staged, saved, listed);
}

/* Legs that were not saved are stood anew, but for a network's correction, which leaves the feet
 * where they are. */
static bool need_legs(Loader *loader, const StagedMover *staged) {
    bool has_legs = mover_tuned(staged->state)->legs > 0 || staged->home->legs;
    if (!has_legs || (loader->is_packet && staged->home->legs)) return true;
    return lp_mover_need_legs(staged->state, loader->source.allocator) || loader_starves(loader);
}

bool lp_mover_read(Loader *loader, Mover *onto) {
    SavedMover saved;
    return make_room(loader, 1) &&
           lp_saved_mover_read(&loader->source, loader->saved.mover, &saved) &&
           read_state(loader, stage(loader, onto, onto->handle, onto->serial), &saved, NULL) &&
           need_legs(loader, &loader->movers.items[0]);
}

static bool find_home(Loader *loader, StagedMover *staged, Listed *listed, Excerpt name) {
    staged->is_new = !staged->home;
    if (staged->is_new) staged->home = lp_world_new_mover(loader->world);
    if (!staged->home) return loader_starves(loader);
    listed->object = staged->home;
    staged->renamed = !text_is(name, staged->home->name);
    return !staged->renamed || lp_text_copy(&loader->source, name, &staged->name);
}

/* In a renumbered list, the scene's movers are the oldest. */
static uint64_t serial_of(const Loader *loader, const Listed *listed, uint64_t saved) {
    const Blueprints *blueprints = &loader->world->scene.blueprints[LOPE_OBJECT_MOVER];
    if (!loader->rosters[LOPE_OBJECT_MOVER].renumbering.active) return saved;
    return listed->blueprint ? (uint64_t)(listed->blueprint - blueprints->items)
                             : (uint32_t)listed->id;
}

static bool read_listed(Loader *loader, Listed *listed) {
    const Blueprint *blueprint = listed->blueprint;
    bool is_newcomer = blueprint && listed->edits & EDIT_NEW;
    lope_mover handle = {listed->id};
    SavedMover saved;
    if (!lp_saved_mover_read(&loader->source,
                             is_newcomer ? start_of(blueprint->mover) : listed->record, &saved))
        return false;
    StagedMover *staged = stage(loader, world_mover(loader->world, handle), handle,
                                serial_of(loader, listed, saved.serial));
    if (!find_home(loader, staged, listed, blueprint ? blueprint->identity.name : saved.name))
        return false;
    if (is_newcomer) {
        return lp_tuning_read(loader, staged, &saved, blueprint->mover->base) &&
               lp_progress_start(loader, staged, blueprint->mover);
    }
    return lp_ground_read(loader, staged, &saved) && read_state(loader, staged, &saved, listed) &&
           (!blueprint || lp_tuning_follow_scene(loader, staged, &saved, blueprint->mover));
}

static uint64_t digest_name(Excerpt name) {
    return lp_digest_bytes(0, name.bytes, name.length);
}

/* A newcomer in the scene never takes the state of a mover from play, even one with its name. */
static bool report_namesakes(Loader *loader) {
    const Roster *roster = &loader->rosters[LOPE_OBJECT_MOVER];
    LP_ARRAY(Keyed) newcomers = {0};
    bool good = true;
    for (size_t i = 0; good && i < roster->items.count; i++) {
        const Listed *listed = &roster->items.items[i];
        if (!(listed->edits & EDIT_NEW) || !listed->blueprint->identity.name.bytes) continue;
        Keyed name = {digest_name(listed->blueprint->identity.name), 0};
        good = lp_push(loader->source.allocator, &newcomers, name) || loader_starves(loader);
    }
    lp_sort(newcomers.items, newcomers.count);
    for (size_t i = 0; good && newcomers.count > 0 && i < roster->items.count; i++) {
        const StagedMover *staged = &loader->movers.items[i];
        const char *name = staged->renamed ? staged->name : staged->home->name;
        if (name && !roster->items.items[i].blueprint &&
            lp_find_key(newcomers.items, newcomers.count, digest_name(excerpt_of(name))))
            good = lp_mover_differs(loader, staged,
                                    "it was added in play, and the scene now adds another of that "
                                    "name; both are there");
    }
    lp_free_array(loader->source.allocator, &newcomers);
    return good;
}

bool lp_movers_read(Loader *loader, Clock *clock) {
    Roster *roster = &loader->rosters[LOPE_OBJECT_MOVER];
    size_t count = roster->items.count;
    if (!source_holds(&loader->source,
                      roster->saved_ids.count <=
                          loader->saved.lists[LOPE_OBJECT_MOVER].length / LEAST_MOVER_BYTES,
                      "it ends too soon") ||
        !make_room(loader, count))
        return false;
    if (!lp_reserve(loader->source.allocator, &loader->world->movers, count) ||
        (loader->rosters[LOPE_OBJECT_VOLUME].items.count > 0 &&
         !lp_world_keep_visits(loader->world)))
        return loader_starves(loader);
    uint64_t next_serial = 0;
    for (size_t i = 0; i < count; i++) {
        if (!read_listed(loader, &roster->items.items[i]) ||
            !need_legs(loader, &loader->movers.items[i]))
            return false;
        uint64_t serial = loader->movers.items[i].state->serial;
        if (serial < next_serial) return lp_damaged(&loader->source, "movers are out of order");
        next_serial = serial + 1;
    }
    if (clock->saved.movers_added < next_serial) clock->saved.movers_added = next_serial;
    return !roster->renumbering.active || report_namesakes(loader);
}

/* ---- Committing ---- */

static void commit_state(Loader *loader, StagedMover *staged) {
    lope_world *world = loader->world;
    Mover *mover = staged->home;
    char *name = mover->name;
    staged->state->presence = mover->presence;
    staged->state->link = mover->link;
    staged->state->user = mover->user;
    Legs *legs = staged->state->legs;
    if (legs && legs->version) legs->version = world->collision.version;
    lp_mover_inherit_parts(staged->state, mover);
    lp_world_strip_mover(world, mover);
    memcpy(mover, staged->state, BEFORE_HITS + staged->state->controller.hit_count * sizeof(Hit));
    mover->name = staged->renamed ? staged->name : name;
    if (staged->renamed) staged->name = name;
    if (mover->controller.settled_version)
        mover->controller.settled_version = world->collision.version;
    if (mover->foothold) world->footholds.active = true;
}

void lp_movers_commit_states(Loader *loader) {
    for (size_t i = loader->movers.count;
         i-- > 0;) { /* the last states are still in the processor's cache */
        if (i > 0) prefetch(loader->movers.items[i - 1].home, BEFORE_HITS);
        commit_state(loader, &loader->movers.items[i]);
    }
}

void lp_movers_commit_list(Loader *loader) {
    lope_world *world = loader->world;
    lp_roster_commit(loader, LOPE_OBJECT_MOVER);
    for (size_t i = 0; i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        if (world_mover(world, mover->handle) != mover) lp_world_free_mover(world, mover);
    }
    world->movers.count = loader->movers.count;
    for (size_t i = 0; i < loader->movers.count; i++)
        world->movers.items[i] = loader->movers.items[i].home;
}

void lp_movers_settle(Loader *loader) {
    for (size_t i = 0; i < loader->movers.count; i++) {
        const StagedMover *staged = &loader->movers.items[i];
        if (staged->retuned) {
            Surface *old = lp_surface_for(&loader->world->surfaces, &staged->saved_kind);
            lp_world_refit_surface(loader->world, staged->home, old, &staged->saved_kind);
        }
        if (staged->from_progress) {
            lp_progress_settle(loader->world, staged->home);
        } else if (staged->retuned) {
            lp_mover_configure(staged->home);
        }
        lp_ground_settle(loader, staged);
        lp_world_fit_legs(loader->world, staged->home);
    }
}

void lp_movers_release(Loader *loader) {
    const lope_allocator *allocator = loader->source.allocator;
    for (size_t i = 0; i < loader->movers.count; i++) {
        const StagedMover *staged = &loader->movers.items[i];
        lp_free_text(allocator, staged->name);
        if (loader->committed) continue;
        lp_world_strip_mover(loader->world, staged->state);
        if (staged->is_new && staged->home) lp_world_free_mover(loader->world, staged->home);
    }
    lp_free_array(allocator, &loader->movers);
}
