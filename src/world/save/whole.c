/* The parts of a snapshot in their order, for a world and for one mover. */
#include "world/save/save.h"

static const lope_mover all;

/* What a world holds that is not in any object. */
typedef struct Clock {
    double time, time_error, dt, solids_dt;
    uint64_t ticks, added, seed;
    lope_vec gravity;
    double route_credit;
    size_t route_turn;
    bool has_routed;
    double spare, blend;
    uint64_t scene, scene_solids, reshaped;
} Clock;

#define RECORD_TYPE Clock
RECORD(world, AS_NUMBER(time, 0, LARGEST), AS_SIGNED(time_error, LARGEST),
       AS_NUMBER(dt, SHORTEST_TICK, LONGEST_TICK), AS_NUMBER(solids_dt, 0, LONGEST_TICK),
       AS_WHOLE(ticks, 0x1p62), AS_WHOLE(added, 0x1p62), AS_ID(seed),
       AS_VEC(gravity, LOPE_MAX_COORDINATE), AS_SIGNED(route_credit, FASTEST),
       AS_WHOLE(route_turn, UINT32_MAX), AS_FLAG(has_routed));
/* These do not decide what happens in a tick, so a hash leaves them out. */
RECORD(scene, AS_ID(scene), AS_ID(scene_solids), AS_ID(reshaped), AS_SIGNED(spare, 1),
       AS_NUMBER(blend, 0, 1));
#undef RECORD_TYPE

static Clock clock_of(const lope_world *world) {
    return (Clock){
        world->time,         world->time_error,   world->dt,           world->scenery.store.dt,
        world->stats.ticks,  world->added,        world->def.seed,     world->gravity.usual,
        world->route_credit, world->route_turn,   world->has_routed,   world->spare,
        world->blend,        world->scene.digest, world->scene.solids, world->scene.reshaped};
}

static void take_clock(lope_world *world, const Clock *clock) {
    world->time = clock->time;
    world->time_error = clock->time_error;
    world->dt = clock->dt;
    world->scenery.store.dt = clock->solids_dt;
    world->stats.ticks = clock->ticks;
    world->added = clock->added;
    world->def.seed = clock->seed;
    world->gravity.usual = clock->gravity;
    world->route_credit = clock->route_credit;
    world->route_turn = clock->route_turn;
    world->has_routed = clock->has_routed;
    world->spare = clock->spare;
    world->blend = clock->blend;
    world->scene.digest = clock->scene;
    world->scene.solids = clock->scene_solids;
    world->scene.sealed = true;
}

/* ---- Writing ---- */

static void write_for_hook(lope_saving *saving, const void *bytes, size_t size) {
    if (bytes) write_bytes(saving->user, bytes, size);
}

static bool hook_failed(lope_error *error, const lope_error *own, lope_error_code code,
                        const char *otherwise) {
    if (!own->message[0]) return lp_fail(error, code, "%s", otherwise);
    return lp_fail(error, own->code ? own->code : code, "%.*s", (int)sizeof own->message - 1,
                   own->message);
}

/* Their part runs to the end. */
static bool write_behaviours(Saver *saver, lope_mover mover) {
    lope_world *world = saver->world;
    lp_messages_write(saver, mover);
    if (!lp_messages_list_tokens(world, mover)) return lp_no_memory(saver->error);
    if (!world->hooks.save) {
        return world->scratch.tokens.count == 0 ||
               lp_fail(saver->error, LOPE_ERROR_STATE,
                       "a sent message holds a token, and the hooks have no 'save' for it");
    }
    lope_saving saving = {sizeof saving,
                          mover,
                          saver->purpose != FOR_SNAPSHOT,
                          world->scratch.tokens.items,
                          world->scratch.tokens.count,
                          write_for_hook,
                          &saver->writer};
    lope_error own = {0};
    return world->hooks.save(world->hooks.user, world, &saving, &own) ||
           hook_failed(saver->error, &own, LOPE_ERROR_STATE, "the 'save' hook failed");
}

bool lp_write_one_mover(Saver *saver, const Mover *mover) {
    lp_mover_write(saver, mover);
    return write_behaviours(saver, mover->handle);
}

bool lp_write_world(Saver *saver) {
    lp_world_sweep(saver->world);
    Clock clock = clock_of(saver->world);
    if (saver->purpose == FOR_SNAPSHOT) lp_record_write(&saver->writer, &scene_record, &clock);
    lp_record_write(&saver->writer, &world_record, &clock);
    lp_solids_write(saver);
    lp_fixtures_write(saver);
    if (!lp_surfaces_write(saver)) return false;
    lp_movers_write(saver);
    return write_behaviours(saver, all);
}

bool lp_hash(lope_world *world, const Mover *mover, Purpose purpose, uint64_t *hash,
             lope_error *error) {
    Scratch *scratch = &world->scratch;
    for (;;) {
        Saver saver = {
            world, purpose, {scratch->bytes.items, scratch->bytes.capacity, 0}, .error = error};
        if (!(mover ? lp_write_one_mover(&saver, mover) : lp_write_world(&saver))) return false;
        size_t size = saver.writer.size;
        if (size <= saver.writer.capacity)
            return *hash = lp_digest_bytes(0, scratch->bytes.items, size), true;
        if (!lp_reserve(&world->allocator, &scratch->bytes, size)) return lp_no_memory(error);
    }
}

/* ---- Restoring ---- */

static Loader begin_loading(lope_world *world, Source source) {
    Loader loader = {.world = world, .source = source, .mode_names = world->mode_names.count};
    while (loader.input_names < LOPE_MAX_INPUTS && world->input_names[loader.input_names])
        loader.input_names++;
    return loader;
}

static void forget_new_names(const Loader *loader) {
    lope_world *world = loader->world;
    for (size_t i = loader->input_names; i < LOPE_MAX_INPUTS; i++) {
        lp_free_text(&world->allocator, world->input_names[i]);
        world->input_names[i] = NULL;
    }
    while (world->mode_names.count > loader->mode_names)
        lp_free_text(&world->allocator, world->mode_names.items[--world->mode_names.count]);
}

/* The commit hook comes last of all, so that it may change the world. */
static bool end_loading(Loader *loader, lope_restoring *restoring) {
    lope_world *world = loader->world;
    if (!loader->committed) forget_new_names(loader);
    lp_messages_release(loader);
    lp_movers_release(loader);
    lp_surfaces_release(loader);
    lp_fixtures_release(loader);
    lp_solids_release(loader);
    restoring->tokens = NULL;
    if (loader->committed && world->hooks.commit)
        world->hooks.commit(world->hooks.user, world, restoring);
    return loader->committed;
}

/* The last thing that can fail. */
static bool check_behaviours(Loader *loader, lope_restoring *restoring) {
    lope_world *world = loader->world;
    Source *source = &loader->source;
    restoring->size = sizeof *restoring;
    restoring->byte_count = bytes_left(&source->reader);
    restoring->bytes = read_bytes(&source->reader, restoring->byte_count);
    restoring->tokens = loader->tokens.items;
    restoring->token_count = loader->tokens.count;
    if (!world->hooks.check) {
        return (restoring->byte_count == 0 && restoring->token_count == 0) ||
               lp_fail(source->error, LOPE_ERROR_FILE,
                       "the %s has the state of behaviours, but this world has none", source->what);
    }
    lope_error own = {0};
    return world->hooks.check(world->hooks.user, world, restoring, &own) ||
           hook_failed(source->error, &own, LOPE_ERROR_FILE, "the 'check' hook refused it");
}

bool lp_restore_one_mover(lope_world *world, Mover *mover, Source source) {
    Loader loader = begin_loading(world, source);
    lope_mover handle = mover->handle;
    lope_restoring restoring = {.mover = handle, .movers = &handle, .mover_count = 1};
    if (lp_mover_read(&loader, mover) && lp_messages_read(&loader, handle) &&
        check_behaviours(&loader, &restoring)) {
        lp_movers_commit_states(&loader);
        lp_messages_commit(&loader, restoring.mover);
        loader.committed = true;
    }
    return end_loading(&loader, &restoring);
}

static bool read_clock(Loader *loader, Clock *clock) {
    Source *source = &loader->source;
    const Scene *scene = &loader->world->scene;
    if (!lp_record_read(source, &scene_record, clock)) return false;
    if (clock->scene != scene->digest && !lp_scene_was(scene, clock->scene)) {
        return lp_fail(
            source->error, LOPE_ERROR_FILE,
            "the snapshot is from another scene: other %s were added before its first tick",
            clock->scene_solids == scene->solids ? "movers, volumes or fields" : "solids");
    }
    return lp_record_read(source, &world_record, clock);
}

static bool list_handles(Loader *loader, lope_restoring *restoring) {
    Scratch *scratch = &loader->world->scratch;
    size_t movers = loader->movers.count, cameras = loader->cameras.objects.count;
    if (!lp_reserve(loader->source.allocator, &scratch->movers, movers) ||
        !lp_reserve(loader->source.allocator, &scratch->cameras, cameras))
        return loader_starves(loader);
    for (size_t i = 0; i < movers; i++)
        scratch->movers.items[i] = loader->movers.items[i].state->handle;
    for (size_t i = 0; i < cameras; i++)
        scratch->cameras.items[i] = ((const Camera *)loader->cameras.objects.items[i])->handle;
    *restoring = (lope_restoring){.movers = scratch->movers.items,
                                  .mover_count = movers,
                                  .cameras = scratch->cameras.items,
                                  .camera_count = cameras};
    return true;
}

static void commit_world(Loader *loader, const Clock *clock) {
    lope_world *world = loader->world;
    take_clock(world, clock);
    lp_solids_commit(loader);
    lp_fixtures_commit(loader);
    lp_surfaces_commit(loader);
    if (clock->reshaped != world->scene.reshaped) lp_world_note_change(world, BOUNDS_ALL);
    lp_movers_commit_list(loader);
    lp_movers_commit_states(loader);
    if (clock->reshaped != world->scene.reshaped) lp_footholds_recover(world);
    lp_events_drop_step(world);
    lp_world_shoot_cameras(world);
    lp_world_count(world);
}

bool lp_restore_world(lope_world *world, Source source) {
    Loader loader = begin_loading(world, source);
    Clock clock = {0};
    lope_restoring restoring = {0};
    if (read_clock(&loader, &clock) && lp_solids_read(&loader) && lp_fixtures_read(&loader) &&
        lp_surfaces_read(&loader) && lp_movers_read(&loader, clock.added) &&
        lp_messages_read(&loader, all) && list_handles(&loader, &restoring) &&
        check_behaviours(&loader, &restoring)) {
        commit_world(&loader, &clock);
        lp_messages_commit(&loader, restoring.mover);
        loader.committed = true;
    }
    return end_loading(&loader, &restoring);
}
