/* The snapshots that a rewind goes back through. */
#ifndef LOPE_PLAY_HISTORY_H
#define LOPE_PLAY_HISTORY_H

#include "stage/recording/recorder.h"

/* A snapshot of the world, with the game's own state at that time. */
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
    size_t size;                  /* total bytes of the snapshots */
    size_t room;                  /* bytes that the next snapshot is likely to need */
    double next_save;             /* s on the wall clock */
    lope_error failure;           /* of the last save; empty if it was good */

    bool rewinding;
    double from, sought; /* the world's time: where the rewind began, and how far it has got */
} RewindBuffer;

/* If a checkpoint is due, adds a snapshot of the world to `checkpoint` and stores it. */
void history_keep(RewindBuffer *history, lope_world *world, Checkpoint checkpoint);

/* Drops the checkpoints after `time`, except the oldest. Returns the newest one left, or NULL. */
const Checkpoint *history_cut(RewindBuffer *history, double time);

void history_free(RewindBuffer *history);

#endif
