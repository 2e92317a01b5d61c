/* A world's movers and cameras, oldest first: a recording knows them by their places in it. */
#ifndef LOPE_STAGE_RECORDING_HANDLE_INDEX_H
#define LOPE_STAGE_RECORDING_HANDLE_INDEX_H

#include "stage/recording/recording.h"

typedef struct HandleIndex {
    LIST(lope_mover) movers;
    LIST(lope_camera) cameras;
} HandleIndex;

void handle_index_free(HandleIndex *handles);

/* Each takes the roll, and turns a call's handles into places or back. What is not there is 0. */
HostCommand handle_index_encode(HandleIndex *handles, const lope_world *world, HostCommand command);
HostCommand handle_index_decode(HandleIndex *handles, const lope_world *world, HostCommand command);

/* Takes the roll, and the hashes. It fails if a behaviour's state cannot be saved. */
bool handle_index_hash(HandleIndex *handles, lope_world *world, Hashes *hashes, lope_error *error);

#endif
