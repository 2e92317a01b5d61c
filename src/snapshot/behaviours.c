/* The behaviours' part of a snapshot, which the hooks write and read. */
#include "snapshot/save.h"

static bool hook_failed(lope_error *error, const lope_error *own, lope_error_code code,
                        const char *otherwise) {
    if (!own->message[0]) return lp_fail(error, code, "%s", otherwise);
    return lp_fail(error, own->code ? own->code : code, "%.*s", (int)sizeof own->message - 1,
                   own->message);
}

static void write_for_hook(lope_saving *saving, const void *bytes, size_t size) {
    if (bytes) write_bytes(saving->user, bytes, size);
}

static bool call_save(Saver *saver, lope_mover mover) {
    lope_world *world = saver->world;
    if (!world->hooks.save) {
        return world->scratch.tokens.count == 0 ||
               lp_fail(saver->error, LOPE_ERROR_STATE,
                       "a sent message holds a token, and the hooks have no 'save' for it");
    }
    lope_saving saving = {sizeof saving,
                          mover,
                          saver_hashes(saver),
                          world->scratch.tokens.items,
                          world->scratch.tokens.count,
                          write_for_hook,
                          &saver->writer};
    lope_error own;
    own.code = 0, own.message[0] = '\0';
    return world->hooks.save(world->hooks.user, world, &saving, &own) ||
           hook_failed(saver->error, &own, LOPE_ERROR_STATE, "the 'save' hook failed");
}

bool lp_behaviours_write(Saver *saver, lope_mover mover) {
    if (!lp_messages_list_tokens(saver->world, mover)) return lp_no_memory(saver->error);
    Nest nest = nest_begin(&saver->writer, WORLD_TAG_BEHAVIOURS, mover.id ? ROOM_TINY : ROOM_LARGE);
    if (!call_save(saver, mover)) return false;
    nest_end(&saver->writer, nest);
    return true;
}

/* ---- What `check` may call ---- */

static uint64_t id_for_hook(lope_restoring *restoring, lope_object_kind kind, uint64_t saved_id) {
    return (unsigned)kind < OBJECT_KINDS ? restored_id(restoring->user, kind, saved_id) : 0;
}

static StagedMover *staged_as(const lope_restoring *restoring, lope_mover mover) {
    Loader *loader = restoring->user;
    if (restoring->mover.id) return mover.id == restoring->mover.id ? loader->movers.items : NULL;
    const Listed *listed = listed_as(loader, LOPE_OBJECT_MOVER, mover.id);
    return listed ? &loader->movers.items[listed - loader->rosters[LOPE_OBJECT_MOVER].items.items]
                  : NULL;
}

static bool differs_for_hook(lope_restoring *restoring, lope_mover mover, const char *text) {
    const StagedMover *staged = staged_as(restoring, mover);
    if (!text) text = "the behaviours differ";
    return staged ? lp_mover_differs(restoring->user, staged, "%s", text)
                  : lp_differs(restoring->user, NULL, "%s", text);
}

static bool retune_for_hook(lope_restoring *restoring, lope_mover mover,
                            const lope_tuning *tuning) {
    Loader *loader = restoring->user;
    StagedMover *staged = staged_as(restoring, mover);
    Settings settings;
    bool good = (staged || lp_refuse(loader->source.error,
                                     "the mover to retune is not among those restored")) &&
                lp_settings_take(&settings, tuning, loader->source.error) &&
                lp_tuning_replace(loader, staged, &settings);
    loader->report.refused |= !good;
    return good;
}

/* ---- Checking ---- */

/* The arrays of movers and of cameras each hold the restored world's handles, and then the saved
 * world's. */
static bool list_handles(Loader *loader, lope_restoring *restoring) {
    const Roster *movers = &loader->rosters[LOPE_OBJECT_MOVER],
                 *cameras = &loader->rosters[LOPE_OBJECT_CAMERA];
    Scratch *scratch = &loader->world->scratch;
    size_t mover_count = movers->items.count, camera_count = cameras->items.count;
    if (!lp_reserve(loader->source.allocator, &scratch->movers,
                    mover_count + movers->saved_ids.count + 1) ||
        !lp_reserve(loader->source.allocator, &scratch->cameras,
                    camera_count + cameras->saved_ids.count + 1))
        return loader_starves(loader);
    lope_mover *mover_ids = scratch->movers.items;
    lope_camera *camera_ids = scratch->cameras.items;
    for (size_t i = 0; i < mover_count; i++) mover_ids[i].id = movers->items.items[i].id;
    for (size_t i = 0; i < camera_count; i++) camera_ids[i].id = cameras->items.items[i].id;
    for (size_t i = 0; i < movers->saved_ids.count; i++)
        mover_ids[mover_count + i].id = movers->saved_ids.items[i];
    for (size_t i = 0; i < cameras->saved_ids.count; i++)
        camera_ids[camera_count + i].id = cameras->saved_ids.items[i];
    restoring->movers = mover_ids, restoring->mover_count = mover_count;
    restoring->cameras = camera_ids, restoring->camera_count = camera_count;
    restoring->saved_movers = mover_ids + mover_count,
    restoring->saved_mover_count = movers->saved_ids.count;
    restoring->saved_cameras = camera_ids + camera_count,
    restoring->saved_camera_count = cameras->saved_ids.count;
    return true;
}

bool lp_behaviours_check(Loader *loader, lope_mover mover, lope_restoring *restoring) {
    lope_world *world = loader->world;
    Source *source = &loader->source;
    *restoring = (lope_restoring){.size = sizeof *restoring,
                                  .mover = mover,
                                  .bytes = loader->saved.behaviours.bytes,
                                  .byte_count = loader->saved.behaviours.length,
                                  .movers = &restoring->mover,
                                  .mover_count = 1,
                                  .tokens = loader->tokens.items,
                                  .token_count = loader->tokens.count,
                                  .saved_movers = &restoring->mover,
                                  .saved_mover_count = 1,
                                  .restored_id = id_for_hook,
                                  .differs = differs_for_hook,
                                  .retune = retune_for_hook,
                                  .user = loader};
    if (!mover.id && !list_handles(loader, restoring)) return false;
    if (!world->hooks.check) {
        return (restoring->byte_count == 0 && restoring->token_count == 0) ||
               lp_fail(source->error, LOPE_ERROR_FILE,
                       "the %s has the state of behaviours, but this world has none", source->what);
    }
    lope_error own;
    own.code = 0, own.message[0] = '\0';
    return world->hooks.check(world->hooks.user, world, restoring, &own) ||
           (!loader->report.refused &&
            hook_failed(source->error, &own, LOPE_ERROR_FILE, "the 'check' hook refused it"));
}
