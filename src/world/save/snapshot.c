/* The public calls on snapshots. */
#include "world/save/save.h"

static const Format world_format = {{'L', 'O', 'P', 'E', 'S', 'N', 'A', 'P'}, 1, "world"};
static const Format mover_format = {{'L', 'O', 'P', 'E', 'M', 'O', 'V', 'R'}, 1, "mover"};

bool lp_scene_was(const Scene *scene, uint64_t digest) {
    for (size_t i = scene->earlier.count; i-- > 0;) {
        if (scene->earlier.items[i] == digest) return true;
    }
    return false;
}

static bool remember(lope_world *world, uint64_t digest, lope_error *error) {
    Scene *scene = &world->scene;
    return scene->sealed || lp_scene_was(scene, digest) ||
           lp_push(&world->allocator, &scene->earlier, digest) || lp_no_memory(error);
}

/* NULL is the whole world. */
static size_t save(lope_world *world, const Mover *mover, void *bytes, size_t capacity,
                   lope_error *error) {
    if (!lp_world_begin_call(world, "saved", error)) return 0;
    Saver saver = {world, FOR_SNAPSHOT, {bytes, bytes ? capacity : 0, 0}, .error = error};
    lp_seal_begin(&saver.writer, mover ? &mover_format : &world_format);
    if (mover) write_whole(&saver.writer, world->scene.solids, 8);
    bool good = remember(world, mover ? world->scene.solids : world->scene.digest, error) &&
                (mover ? lp_write_one_mover(&saver, mover) : lp_write_world(&saver));
    if (good) lp_seal_end(&saver.writer);
    lp_world_end_call(world);
    return good ? saver.writer.size : 0;
}

size_t lope_world_save(lope_world *world, void *bytes, size_t capacity, lope_error *error) {
    return save(world, NULL, bytes, capacity, error);
}

size_t lope_mover_save(lope_world *world, lope_mover handle, void *bytes, size_t capacity,
                       lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    return mover ? save(world, mover, bytes, capacity, error) : 0;
}

static bool has_same_solids(const Scene *scene, Source *source) {
    uint64_t solids = read_whole(&source->reader, 8);
    return source_holds(source, true, "") &&
           (solids == scene->solids || lp_scene_was(scene, solids) ||
            lp_fail(source->error, LOPE_ERROR_FILE,
                    "the snapshot is from another scene: other solids were added before its first "
                    "tick"));
}

static bool restore(lope_world *world, Mover *mover, const void *bytes, size_t size,
                    lope_error *error) {
    if (!lp_world_begin_call(world, "restored", error)) return false;
    Source source = {.what = "snapshot", .allocator = &world->allocator, .error = error};
    bool good =
        lp_seal_open(&source.reader, bytes, size, mover ? &mover_format : &world_format, error) &&
        (mover
             ? has_same_solids(&world->scene, &source) && lp_restore_one_mover(world, mover, source)
             : lp_restore_world(world, source));
    lp_world_end_call(world);
    return good;
}

bool lope_world_restore(lope_world *world, const void *bytes, size_t size, lope_error *error) {
    return restore(world, NULL, bytes, size, error);
}

bool lope_mover_restore(lope_world *world, lope_mover handle, const void *bytes, size_t size,
                        lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    return mover && restore(world, mover, bytes, size, error);
}

static bool hash_of(lope_world *world, const Mover *mover, uint64_t *hash, lope_error *error) {
    if (!lp_check_given(hash, "hash", error) || !lp_world_begin_call(world, "hashed", error))
        return false;
    bool good = lp_hash(world, mover, FOR_HASH, hash, error);
    lp_world_end_call(world);
    return good;
}

bool lope_world_hash(lope_world *world, uint64_t *hash, lope_error *error) {
    return hash_of(world, NULL, hash, error);
}

bool lope_mover_hash(lope_world *world, lope_mover handle, uint64_t *hash, lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    return mover && hash_of(world, mover, hash, error);
}
