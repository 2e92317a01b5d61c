/* The public calls on snapshots. */
#include "base/def.h"
#include "migrations/snapshot_1.h"
#include "snapshot/save.h"

static const Format world_format = {{'L', 'O', 'P', 'E', 'S', 'N', 'A', 'P'}, 2, "world"};
static const Format mover_format = {{'L', 'O', 'P', 'E', 'M', 'O', 'V', 'R'}, 2, "mover"};

/* A scene may still grow after a save before the first tick. The world keeps a digest of the scene
 * as it was, so that it recognises that snapshot. */
static bool remember(lope_world *world, bool of_mover, lope_error *error) {
    Scene *scene = &world->scene;
    if (scene->sealed) return true;
    Excerpt manifest = of_mover ? excerpt_of("") : lp_scene_manifest(world);
    uint64_t digest =
        of_mover ? scene->solids : lp_digest_bytes(0, manifest.bytes, manifest.length);
    return (manifest.bytes &&
            (lp_scene_was(scene, digest) || lp_push(&world->allocator, &scene->earlier, digest))) ||
           lp_no_memory(error);
}

/* NULL is the whole world. */
static size_t save(lope_world *world, const Mover *mover, void *bytes, size_t capacity,
                   lope_error *error) {
    if (!lp_world_begin_call(world, "saved", error)) return 0;
    Saver saver = {world, FOR_SNAPSHOT, {bytes, bytes ? capacity : 0, 0}, error};
    lp_seal_begin(&saver.writer, mover ? &mover_format : &world_format);
    bool good = remember(world, mover != NULL, error) &&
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

/* Leaves the source on contents of today's format, which may be in `migrated`. */
static bool unseal(lope_world *world, bool of_mover, Excerpt bytes, Source *source,
                   Bytes *migrated) {
    const Format *format = of_mover ? &mover_format : &world_format;
    uint32_t version =
        lp_seal_open(&source->reader, bytes.bytes, bytes.length, format, source->error);
    if (version == 0 || version == format->version) return version != 0;
    if (!lp_migrate_snapshot(source, &world->scene, of_mover, migrated)) return false;
    source->reader = (Reader){migrated->items, migrated->count, 0, false};
    return true;
}

static bool restore(lope_world *world, Mover *mover, const void *bytes, size_t size,
                    const lope_restore_def *def, lope_error *error) {
    if (!lp_world_begin_call(world, "restored", error)) return false;
    Source source = {.what = "snapshot", .allocator = &world->allocator, .error = error};
    Bytes migrated = {0};
    bool good = unseal(world, mover != NULL, (Excerpt){bytes, size}, &source, &migrated) &&
                (mover ? lp_restore_one_mover(world, mover, source, FOR_SNAPSHOT)
                       : lp_restore_world(world, source, def));
    lp_free_array(&world->allocator, &migrated);
    lp_world_end_call(world);
    return good;
}

void lope_restore_def_init(lope_restore_def *def, size_t size) {
    lp_def_give(def, size, &(lope_restore_def){.size = sizeof *def});
}

bool lope_world_restore_with(lope_world *world, const void *bytes, size_t size,
                             const lope_restore_def *given, lope_error *error) {
    lope_restore_def def = lope_restore_defaults();
    return lp_def_take(&def, given, "lope_restore_def", error) &&
           restore(world, NULL, bytes, size, &def, error);
}

bool lope_world_restore(lope_world *world, const void *bytes, size_t size, lope_error *error) {
    return lope_world_restore_with(world, bytes, size, NULL, error);
}

bool lope_mover_restore(lope_world *world, lope_mover handle, const void *bytes, size_t size,
                        lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    return mover && restore(world, mover, bytes, size, NULL, error);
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
