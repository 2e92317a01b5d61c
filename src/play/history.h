/* The snapshots that a rewind goes back through. */
#ifndef LOPE_PLAY_HISTORY_H
#define LOPE_PLAY_HISTORY_H

#include "stage/recording/recorder.h"

/* A snapshot, with what the game must know of that time. */
typedef struct Checkpoint {
    double time;
    void *bytes;
    size_t size;
    RecordingPosition position;
    lope_mover player;
    lope_camera camera;
    bool own_camera, steered, crouching;
    double zoom, lag;
    unsigned accumulated;
    size_t trail_marks;
} Checkpoint;

typedef struct RewindBuffer {
    LIST(Checkpoint) checkpoints; /* oldest first */
    size_t size;                  /* of their bytes */
    size_t room;                  /* that the next snapshot is likely to need */
    double next_save;             /* s on the wall clock */
    lope_error failure;           /* of the last save; empty if it was good */

    bool rewinding;
    double from, sought; /* the world's time: where the rewind began, and how far it has got */
} RewindBuffer;

/* Adds the world as it is to `checkpoint`, and keeps that, if one is due. */
void history_keep(RewindBuffer *history, lope_world *world, Checkpoint checkpoint);

/* Forgets what came after that time, but never the oldest. Returns the newest left, or NULL. */
const Checkpoint *history_cut(RewindBuffer *history, double time);

void history_free(RewindBuffer *history);

#endif
