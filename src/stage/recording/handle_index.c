#include "stage/recording/handle_index.h"

#include <stdlib.h>

static void refresh(HandleIndex *handles, const lope_world *world) {
    LIST_RESERVE(handles->movers, lope_world_movers(world, NULL, 0));
    handles->movers.count = lope_world_movers(world, handles->movers.at, handles->movers.capacity);
    LIST_RESERVE(handles->cameras, lope_world_cameras(world, NULL, 0));
    handles->cameras.count =
        lope_world_cameras(world, handles->cameras.at, handles->cameras.capacity);
}

void handle_index_free(HandleIndex *handles) {
    free(handles->movers.at);
    free(handles->cameras.at);
    *handles = (HandleIndex){0};
}

HostCommand handle_index_encode(HandleIndex *handles, const lope_world *world,
                                HostCommand command) {
    refresh(handles, world);
    size_t mover = handles->movers.count, camera = handles->cameras.count;
    while (mover > 0 && handles->movers.at[mover - 1].id != command.mover.id) mover--;
    while (camera > 0 && handles->cameras.at[camera - 1].id != command.camera.id) camera--;
    command.mover.id = mover;
    command.camera.id = camera;
    return command;
}

HostCommand handle_index_decode(HandleIndex *handles, const lope_world *world,
                                HostCommand command) {
    refresh(handles, world);
    uint64_t mover = command.mover.id, camera = command.camera.id;
    command.mover.id =
        mover && mover <= handles->movers.count ? handles->movers.at[mover - 1].id : 0;
    command.camera.id =
        camera && camera <= handles->cameras.count ? handles->cameras.at[camera - 1].id : 0;
    return command;
}

bool handle_index_hash(HandleIndex *handles, lope_world *world, Hashes *hashes, lope_error *error) {
    uint64_t hash = 0;
    refresh(handles, world);
    if (!lope_world_hash(world, &hash, error)) return false;
    hashes->world = (uint32_t)(hash >> 32);
    hashes->movers.count = 0;
    for (size_t i = 0; i < handles->movers.count; i++) {
        if (!lope_mover_hash(world, handles->movers.at[i], &hash, error)) return false;
        LIST_ADD(hashes->movers, (uint16_t)(hash >> 48));
    }
    return true;
}
