#include "play/history.h"

#include "support/print.h"
#include "support/system/process.h"

#include <stdlib.h>
#include <string.h>

#define SPACING 0.03                  /* s: every other tick at 60 Hz */
#define SPAN 60.0                     /* s */
#define MOST_BYTES ((size_t)64 << 20) /* or one snapshot, if that is larger */
#define REST 10.0                     /* times a save's duration, so a large world rarely stalls */
#define BRIEF 0.001                   /* s: a save that is quicker than this needs no rest */

static void discard(RewindBuffer *history, Checkpoint checkpoint) {
    history->size -= checkpoint.size;
    free(checkpoint.bytes);
}

static void forget_old(RewindBuffer *history) {
    Checkpoint *checkpoints = history->checkpoints.at;
    size_t old = 0, count = history->checkpoints.count;
    while (old < count - 1 && (history->size > MOST_BYTES ||
                               checkpoints[old].time < checkpoints[count - 1].time - SPAN))
        discard(history, checkpoints[old++]);
    history->checkpoints.count -= old;
    memmove(checkpoints, checkpoints + old, history->checkpoints.count * sizeof *checkpoints);
}

static bool save(RewindBuffer *history, lope_world *world, Checkpoint *checkpoint) {
    for (;;) {
        checkpoint->bytes = allocate(history->room, 1);
        checkpoint->size =
            lope_world_save(world, checkpoint->bytes, history->room, &history->failure);
        bool fits = checkpoint->size <= history->room;
        history->room = checkpoint->size + checkpoint->size / 16;
        if (fits && checkpoint->size > 0) return true;
        free(checkpoint->bytes);
        if (fits) return false;
    }
}

void history_keep(RewindBuffer *history, lope_world *world, Checkpoint checkpoint) {
    double start = clock_now();
    checkpoint.time = lope_world_time(world);
    if (start < history->next_save) return;
    if (history->checkpoints.count &&
        checkpoint.time < LIST_LAST(history->checkpoints).time + SPACING)
        return;
    history->failure.message[0] = '\0';
    if (save(history, world, &checkpoint)) {
        LIST_ADD(history->checkpoints, checkpoint);
        history->size += checkpoint.size;
        forget_old(history);
    }
    double took = clock_now() - start;
    history->next_save = took < BRIEF ? 0 : start + (1 + REST) * took;
}

const Checkpoint *history_cut(RewindBuffer *history, double time) {
    while (history->checkpoints.count > 1 && LIST_LAST(history->checkpoints).time > time)
        discard(history, history->checkpoints.at[--history->checkpoints.count]);
    return history->checkpoints.count ? &LIST_LAST(history->checkpoints) : NULL;
}

void history_free(RewindBuffer *history) {
    for (size_t i = 0; i < history->checkpoints.count; i++) free(history->checkpoints.at[i].bytes);
    free(history->checkpoints.at);
    *history = (RewindBuffer){0};
}
