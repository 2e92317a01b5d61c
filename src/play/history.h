/* The snapshots that a rewind goes back through. */
#ifndef PLAY_HISTORY_H
#define PLAY_HISTORY_H

#include "cli/recorder.h"

/* A snapshot, with what the game must know of that time. */
typedef struct Moment {
    double time;
    void *bytes;
    size_t size;
    Bookmark bookmark;
    lope_mover player;
    lope_camera camera;
    bool own_camera, steered, crouching;
    double zoom, lag;
    unsigned owed;
    size_t trail_marks;
} Moment;

typedef struct History {
    LIST(Moment) moments; /* oldest first */
    size_t size;          /* of their bytes */
    size_t room;          /* that the next snapshot is likely to need */
    double next_save;     /* s on the wall clock */
    lope_error failure;   /* of the last save; empty if it was good */

    bool rewinding;
    double from, sought; /* the world's time: where the rewind began, and how far it has got */
} History;

/* Adds the world as it is to `moment`, and keeps that, if one is due. */
void history_keep(History *history, lope_world *world, Moment moment);

/* Forgets what came after that time, but never the oldest. Returns the newest left, or NULL. */
const Moment *history_cut(History *history, double time);

void history_free(History *history);

#endif
