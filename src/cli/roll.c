#include "roll.h"

#include <stdlib.h>

static void take(Roll *roll, const lope_world *world) {
    LIST_RESERVE(roll->movers, lope_world_movers(world, NULL, 0));
    roll->movers.count = lope_world_movers(world, roll->movers.at, roll->movers.capacity);
    LIST_RESERVE(roll->cameras, lope_world_cameras(world, NULL, 0));
    roll->cameras.count = lope_world_cameras(world, roll->cameras.at, roll->cameras.capacity);
}

void roll_free(Roll *roll) {
    free(roll->movers.at);
    free(roll->cameras.at);
    *roll = (Roll){0};
}

Call roll_to_places(Roll *roll, const lope_world *world, Call call) {
    take(roll, world);
    size_t mover = roll->movers.count, camera = roll->cameras.count;
    while (mover > 0 && roll->movers.at[mover - 1].id != call.mover.id) mover--;
    while (camera > 0 && roll->cameras.at[camera - 1].id != call.camera.id) camera--;
    call.mover.id = mover;
    call.camera.id = camera;
    return call;
}

Call roll_to_handles(Roll *roll, const lope_world *world, Call call) {
    take(roll, world);
    uint64_t mover = call.mover.id, camera = call.camera.id;
    call.mover.id = mover && mover <= roll->movers.count ? roll->movers.at[mover - 1].id : 0;
    call.camera.id = camera && camera <= roll->cameras.count ? roll->cameras.at[camera - 1].id : 0;
    return call;
}

bool roll_hash(Roll *roll, lope_world *world, Hashes *hashes, lope_error *error) {
    uint64_t hash = 0;
    take(roll, world);
    if (!lope_world_hash(world, &hash, error)) return false;
    hashes->world = (uint32_t)(hash >> 32);
    hashes->movers.count = 0;
    for (size_t i = 0; i < roll->movers.count; i++) {
        if (!lope_mover_hash(world, roll->movers.at[i], &hash, error)) return false;
        LIST_ADD(hashes->movers, (uint16_t)(hash >> 48));
    }
    return true;
}
