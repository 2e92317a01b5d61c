#include "world/queue.h"

#include "base/value.h"

#include <string.h>

static bool copy_contents(Entry *entry, const lope_allocator *allocator) {
    lope_event *event = &entry->event;
    const char *none = NULL;
    const char **texts[] = {event->kind == LOPE_EVENT_MESSAGE ? &event->name : &none,
                            &event->message, &event->file, &event->behaviour, &event->material};
    ValueSize data = lp_value_size(&event->data);
    size_t size = data.text;
    for (size_t i = 0; i < LP_COUNT(texts); i++) size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    if (!lp_reserve(allocator, &entry->text, size) ||
        !lp_reserve(allocator, &entry->pairs, data.pairs))
        return false;
    char *room = entry->text.items;
    lope_pair *pairs = entry->pairs.items;
    lp_value_move(&event->data, &pairs, &room);
    for (size_t i = 0; i < LP_COUNT(texts); i++) {
        if (!*texts[i]) continue;
        size = strlen(*texts[i]) + 1;
        *texts[i] = memcpy(room, *texts[i], size);
        room += size;
    }
    return true;
}

Entry *lp_queue_push(Queue *queue, const lope_allocator *allocator, const lope_event *event) {
    if (queue->count == queue->entries.count && !lp_push(allocator, &queue->entries, (Entry){0}))
        return NULL;
    Entry *entry = &queue->entries.items[queue->count];
    entry->event = *event;
    entry->waiting = entry->read = false;
    if (!copy_contents(entry, allocator)) return NULL;
    queue->count++;
    return entry;
}

static void release_token(Entry *entry, const lope_hooks *hooks) {
    lope_event *event = &entry->event;
    bool is_data = event->data.kind == LOPE_VALUE_TOKEN;
    if (hooks->release && (is_data || event->token))
        hooks->release(hooks->user, is_data ? event->data.token : event->token);
    if (is_data) event->data = (lope_value){0};
    event->token = 0;
}

void lp_queue_filter(Queue *queue, const lope_hooks *hooks, bool (*keep)(Entry *entry)) {
    Entry *entries = queue->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++) {
        if (!keep || !keep(&entries[i])) {
            release_token(&entries[i], hooks);
            continue;
        }
        Entry spare = entries[kept];
        entries[kept++] = entries[i];
        if (kept <= i) entries[i] = spare;
    }
    queue->count = kept;
}

void lp_queue_release_tokens(Queue *queue, const lope_hooks *hooks) {
    for (size_t i = 0; i < queue->count; i++) release_token(&queue->entries.items[i], hooks);
}

void lp_queue_free(Queue *queue, const lope_allocator *allocator) {
    for (size_t i = 0; i < queue->entries.count; i++) {
        lp_free_array(allocator, &queue->entries.items[i].text);
        lp_free_array(allocator, &queue->entries.items[i].pairs);
    }
    lp_free_array(allocator, &queue->entries);
    queue->count = 0;
}
