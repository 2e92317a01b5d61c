/* Messages that have been sent and not yet delivered. They are staged in the world's `delivering`
 * queue, which is empty between ticks. */
#include "snapshot/save.h"

static bool is_for(const Entry *entry, lope_mover mover) {
    return !mover.id || entry->event.mover.id == mover.id;
}

static bool is_saved(const lope_world *world, const Entry *entry, lope_mover mover) {
    return is_for(entry, mover) && world_mover(world, entry->event.mover);
}

void lp_messages_write(Saver *saver, lope_mover mover) {
    const Queue *sent = &saver->world->sent;
    Writer *writer = &saver->writer;
    Nest all = nest_begin(writer, WORLD_TAG_MESSAGES, ROOM_TINY);
    for (size_t i = 0; i < sent->count; i++) {
        const lope_event *event = &sent->entries.items[i].event;
        if (!is_saved(saver->world, &sent->entries.items[i], mover)) continue;
        SavedMessage saved = {.name = excerpt_of(event->name)};
        if (!mover.id) saved.mover = event->mover.id, saved.time = event->time;
        lp_message_put_value(&saved, &event->data);
        Nest one = nest_begin_bare(writer, ROOM_TINY);
        lp_saved_message_write(writer, &saved);
        lp_message_write_table(writer, MESSAGE_TAG_TABLE, &event->data);
        nest_end(writer, one);
    }
    nest_end(writer, all);
}

bool lp_messages_list_tokens(lope_world *world, lope_mover mover) {
    world->scratch.tokens.count = 0;
    for (size_t i = 0; i < world->sent.count; i++) {
        const Entry *entry = &world->sent.entries.items[i];
        if (is_saved(world, entry, mover) && entry->event.data.kind == LOPE_VALUE_TOKEN &&
            !lp_push(&world->allocator, &world->scratch.tokens, entry->event.data.token))
            return false;
    }
    return true;
}

static void renumber(Loader *loader, lope_value *value) {
    if (value->kind == LOPE_VALUE_MOVER)
        value->mover.id = restored_id(loader, LOPE_OBJECT_MOVER, value->mover.id);
    if (value->kind == LOPE_VALUE_SOLID)
        value->solid.id = restored_id(loader, LOPE_OBJECT_SOLID, value->solid.id);
}

void lp_message_renumber(Loader *loader, MessageData *data) {
    renumber(loader, &data->value);
    for (size_t i = 0; i < data->pair_count; i++)
        renumber(loader, &data->pairs[i].key), renumber(loader, &data->pairs[i].value);
}

static bool read_data(Loader *loader, const SavedMessage *saved, MessageData *data) {
    if (!lp_message_read_data(&loader->source, saved, data)) return false;
    lp_message_renumber(loader, data);
    return saved->kind != LOPE_VALUE_TOKEN ||
           lp_push(loader->source.allocator, &loader->tokens, 0) || loader_starves(loader);
}

static bool stage(Loader *loader, const lope_event *event) {
    lope_world *world = loader->world;
    return lp_queue_push(&world->delivering, &world->allocator, event) || loader_starves(loader);
}

/* A message for a mover that the patch has removed is staged too, and dropped when it is due. */
static bool read_message(Loader *loader, lope_mover mover, Source *source) {
    SavedMessage saved;
    Excerpt record = read_excerpt(&source->reader);
    if (!source_holds(source, true, "") || !lp_saved_message_read(source, record, &saved))
        return false;
    lope_event event = {.kind = LOPE_EVENT_MESSAGE, .mover = mover, .time = loader->world->time};
    if (!mover.id)
        event.mover.id = restored_id(loader, LOPE_OBJECT_MOVER, saved.mover),
        event.time = saved.time;
    bool has_mover = mover.id || event.mover.id & DEAD_SLOT ||
                     listed_as(loader, LOPE_OBJECT_MOVER, event.mover.id);
    char *copy = NULL;
    MessageData data = {0};
    bool good = source_holds(source, saved.name.length > 0 && has_mover, "a message is wrong") &&
                lp_text_copy(source, saved.name, &copy) && read_data(loader, &saved, &data);
    event.name = copy, event.data = data.value;
    good = good && stage(loader, &event);
    lp_free_text(source->allocator, copy);
    lp_message_free_data(source->allocator, &data);
    return good;
}

bool lp_messages_read(Loader *loader, lope_mover mover) {
    const Queue *sent = &loader->world->sent;
    for (size_t i = 0; i < sent->count; i++) {
        const Entry *entry = &sent->entries.items[i];
        if (!is_for(entry, mover) && !stage(loader, &entry->event)) return false;
    }
    for (Source source = source_within(&loader->source, loader->saved.messages);
         bytes_left(&source.reader) > 0;) {
        if (!read_message(loader, mover, &source)) return false;
    }
    return true;
}

void lp_messages_commit(Loader *loader, lope_mover mover) {
    lope_world *world = loader->world;
    Queue old = world->sent;
    world->sent = world->delivering;
    world->delivering = old;
    /* The new queue now owns the tokens of the other movers' messages, so those must not be
     * released. */
    for (size_t i = 0; i < old.count; i++) {
        if (!is_for(&old.entries.items[i], mover))
            old.entries.items[i].event.data = (lope_value){0};
    }
    lp_queue_filter(&world->delivering, &world->hooks, NULL);
    for (size_t i = 0, token = 0; i < world->sent.count; i++) {
        Entry *entry = &world->sent.entries.items[i];
        if (is_for(entry, mover) && entry->event.data.kind == LOPE_VALUE_TOKEN)
            entry->event.data.token = loader->tokens.items[token++];
    }
}

void lp_messages_release(Loader *loader) {
    loader->world->delivering.count = 0;
    lp_free_array(loader->source.allocator, &loader->tokens);
}
