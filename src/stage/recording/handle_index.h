/* A world's movers and cameras, oldest first. A recording names each by its index here, from 1. */
#ifndef LOPE_STAGE_RECORDING_HANDLE_INDEX_H
#define LOPE_STAGE_RECORDING_HANDLE_INDEX_H

#include "stage/recording/recording.h"

typedef struct HandleIndex {
    LIST(lope_mover) movers;
    LIST(lope_camera) cameras;
} HandleIndex;

void handle_index_free(HandleIndex *handles);

/* These refresh the index, and convert a command's handles to indices or back. An unknown one is
 * 0. */
HostCommand handle_index_encode(HandleIndex *handles, const lope_world *world, HostCommand command);
HostCommand handle_index_decode(HandleIndex *handles, const lope_world *world, HostCommand command);

/* Refreshes the index and hashes the world. Fails if a behaviour's state cannot be saved. */
bool handle_index_hash(HandleIndex *handles, lope_world *world, Hashes *hashes, lope_error *error);

#endif
