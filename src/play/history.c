#include "history.h"

#include "cli/clock.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

#define SPACING 0.03                  /* s: every other tick at 60 Hz */
#define SPAN 60.0                     /* s */
#define MOST_BYTES ((size_t)64 << 20) /* or one snapshot, if that is larger */
#define REST 10.0   /* times as long as a save took, so that a large world stalls little */
#define BRIEF 0.001 /* s: a save that is quicker than this needs no rest */

static void discard(History *history, Moment moment) {
    history->size -= moment.size;
    free(moment.bytes);
}

static void forget_old(History *history) {
    Moment *moments = history->moments.at;
    size_t old = 0, count = history->moments.count;
    while (old < count - 1 &&
           (history->size > MOST_BYTES || moments[old].time < moments[count - 1].time - SPAN))
        discard(history, moments[old++]);
    history->moments.count -= old;
    memmove(moments, moments + old, history->moments.count * sizeof *moments);
}

static bool save(History *history, lope_world *world, Moment *moment) {
    for (;;) {
        moment->bytes = allocate(history->room, 1);
        moment->size = lope_world_save(world, moment->bytes, history->room, &history->failure);
        bool fits = moment->size <= history->room;
        history->room = moment->size + moment->size / 16;
        if (fits && moment->size > 0) return true;
        free(moment->bytes);
        if (fits) return false;
    }
}

void history_keep(History *history, lope_world *world, Moment moment) {
    double start = clock_now();
    moment.time = lope_world_time(world);
    if (start < history->next_save) return;
    if (history->moments.count && moment.time < LIST_LAST(history->moments).time + SPACING) return;
    history->failure.message[0] = '\0';
    if (save(history, world, &moment)) {
        LIST_ADD(history->moments, moment);
        history->size += moment.size;
        forget_old(history);
    }
    double took = clock_now() - start;
    history->next_save = took < BRIEF ? 0 : start + (1 + REST) * took;
}

const Moment *history_cut(History *history, double time) {
    while (history->moments.count > 1 && LIST_LAST(history->moments).time > time)
        discard(history, history->moments.at[--history->moments.count]);
    return history->moments.count ? &LIST_LAST(history->moments) : NULL;
}

void history_free(History *history) {
    for (size_t i = 0; i < history->moments.count; i++) free(history->moments.at[i].bytes);
    free(history->moments.at);
    *history = (History){0};
}
