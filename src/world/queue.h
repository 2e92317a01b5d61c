/* A list of events that owns their text and tables. Entries keep their buffers when they are
 * dropped, so a steady flow of events allocates nothing. */
#ifndef LOPE_WORLD_QUEUE_H
#define LOPE_WORLD_QUEUE_H

#include "base/memory.h"

#include <lope/hooks.h>

typedef struct Entry {
    lope_event event;
    LP_ARRAY(char) text;
    LP_ARRAY(lope_pair) pairs;
    bool waiting; /* raised between steps, and not yet read */
    bool read;
} Entry;

typedef struct Queue {
    LP_ARRAY(Entry) entries; /* the array's count includes the spare entries */
    size_t count;
} Queue;

/* Copies the event's message, its file, its material, its data and a message's name. */
Entry *lp_queue_push(Queue *queue, const lope_allocator *allocator, const lope_event *event);

/* Drops the entries that `keep` does not want, in order, and releases their tokens. NULL keeps
 * none. */
void lp_queue_filter(Queue *queue, const lope_hooks *hooks, bool (*keep)(Entry *entry));

/* Releases every token, and takes it out of its event. */
void lp_queue_release_tokens(Queue *queue, const lope_hooks *hooks);

void lp_queue_free(Queue *queue, const lope_allocator *allocator);

#endif
