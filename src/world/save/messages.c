/* Messages that have been sent and not yet delivered. They are staged in the queue that is only
 * used inside a tick. */
#include "world/save/save.h"

static bool is_for(const Entry *entry, lope_mover mover) {
    return !mover.id || entry->event.mover.id == mover.id;
}

static bool is_saved(const lope_world *world, const Entry *entry, lope_mover mover) {
    return is_for(entry, mover) && world_mover(world, entry->event.mover);
}

static void write_value(Writer *writer, const lope_value *value) {
    write_varint(writer, value->kind);
    switch (value->kind) {
    case LOPE_VALUE_BOOLEAN: write_varint(writer, value->boolean); break;
    case LOPE_VALUE_INTEGER: write_varint(writer, zigzag(value->integer)); break;
    case LOPE_VALUE_NUMBER: write_double(writer, value->number); break;
    case LOPE_VALUE_TEXT: lp_text_write(writer, value->text); break;
    case LOPE_VALUE_VEC: write_vec(writer, value->vec); break;
    case LOPE_VALUE_MOVER: write_varint(writer, value->mover.id); break;
    case LOPE_VALUE_SOLID: write_varint(writer, value->solid.id); break;
    default: break;
    }
}

void lp_messages_write(Saver *saver, lope_mover mover) {
    const Queue *sent = &saver->world->sent;
    Writer *writer = &saver->writer;
    for (size_t i = 0; i < sent->count; i++) {
        const Entry *entry = &sent->entries.items[i];
        if (!is_saved(saver->world, entry, mover)) continue;
        lp_text_write(writer, entry->event.name);
        if (!mover.id) write_varint(writer, entry->event.mover.id);
        if (!mover.id) write_double(writer, entry->event.time);
        write_value(writer, &entry->event.data);
    }
    lp_text_write(writer, NULL);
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

/* The caller frees `text`. */
static bool read_value(Loader *loader, lope_value *value, char **text) {
    Source *source = &loader->source;
    Reader *reader = &source->reader;
    uint64_t kind = read_varint(reader);
    Excerpt found;
    if (kind > LOPE_VALUE_TOKEN) return lp_damaged(source, "a message is of no known kind");
    value->kind = (lope_value_kind)kind;
    switch (value->kind) {
    case LOPE_VALUE_BOOLEAN: value->boolean = read_varint(reader) != 0; break;
    case LOPE_VALUE_INTEGER: value->integer = unzigzag(read_varint(reader)); break;
    case LOPE_VALUE_NUMBER: value->number = read_double(reader); break;
    case LOPE_VALUE_VEC: value->vec = read_vec(reader); break;
    case LOPE_VALUE_MOVER: value->mover.id = read_varint(reader); break;
    case LOPE_VALUE_SOLID: value->solid.id = read_varint(reader); break;
    case LOPE_VALUE_TOKEN:
        return lp_push(source->allocator, &loader->tokens, 0) || loader_starves(loader);
    case LOPE_VALUE_TEXT:
        if (!lp_text_read(source, &found) || !lp_text_copy(source, found, text)) return false;
        value->text = *text;
        break;
    default: break;
    }
    return source_holds(source, lp_check_value(value, NULL), "a message's data is wrong");
}

static bool stage(Loader *loader, const lope_event *event) {
    lope_world *world = loader->world;
    return lp_queue_push(&world->delivering, &world->allocator, event) || loader_starves(loader);
}

static bool read_message(Loader *loader, lope_mover mover, Excerpt name) {
    Source *source = &loader->source;
    lope_event event = {.kind = LOPE_EVENT_MESSAGE, .mover = mover, .time = loader->world->time};
    if (!mover.id) event.mover.id = read_varint(&source->reader);
    if (!mover.id) event.time = read_double(&source->reader);
    bool has_mover = mover.id || slots_get(&loader->mover_slots.slots, event.mover.id);
    char *copy = NULL, *text = NULL;
    bool good = source_holds(source, name.length > 0 && has_mover && isfinite(event.time),
                             "a message is wrong") &&
                lp_text_copy(source, name, &copy) && read_value(loader, &event.data, &text);
    event.name = copy;
    good = good && stage(loader, &event);
    lp_free_text(source->allocator, copy);
    lp_free_text(source->allocator, text);
    return good;
}

bool lp_messages_read(Loader *loader, lope_mover mover) {
    const Queue *sent = &loader->world->sent;
    for (size_t i = 0; i < sent->count; i++) {
        const Entry *entry = &sent->entries.items[i];
        if (!is_for(entry, mover) && !stage(loader, &entry->event)) return false;
    }
    for (Excerpt name; lp_text_read(&loader->source, &name);) {
        if (!name.bytes) return true;
        if (!read_message(loader, mover, name)) return false;
    }
    return false;
}

void lp_messages_commit(Loader *loader, lope_mover mover) {
    lope_world *world = loader->world;
    Queue old = world->sent;
    world->sent = world->delivering;
    world->delivering = old;
    /* The other movers' tokens have gone over with their copies. */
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
