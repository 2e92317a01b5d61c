/* A world's movers and cameras, oldest first: a recording knows them by their places in it. */
#ifndef CLI_ROLL_H
#define CLI_ROLL_H

#include "recording.h"

typedef struct Roll {
    LIST(lope_mover) movers;
    LIST(lope_camera) cameras;
} Roll;

void roll_free(Roll *roll);

/* Each takes the roll, and turns a call's handles into places or back. What is not there is 0. */
Call roll_to_places(Roll *roll, const lope_world *world, Call call);
Call roll_to_handles(Roll *roll, const lope_world *world, Call call);

/* Takes the roll, and the hashes. It fails if a behaviour's state cannot be saved. */
bool roll_hash(Roll *roll, lope_world *world, Hashes *hashes, lope_error *error);

#endif
