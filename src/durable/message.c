/* The data of a message, to its saved form and back. */
#include "base/error.h"
#include "base/memory.h"
#include "base/value.h"
#include "durable/saved.h"

static uint64_t whole_of(const lope_value *value) {
    uint64_t bits;
    switch (value->kind) {
    case LOPE_VALUE_BOOLEAN: return value->boolean;
    case LOPE_VALUE_INTEGER: return zigzag(value->integer);
    case LOPE_VALUE_NUMBER: return memcpy(&bits, &value->number, sizeof bits), bits;
    case LOPE_VALUE_MOVER: return value->mover.id;
    case LOPE_VALUE_SOLID: return value->solid.id;
    default: return 0;
    }
}

static lope_value value_of(uint32_t kind, uint64_t whole) {
    lope_value value = {.kind = (lope_value_kind)kind};
    switch (value.kind) {
    case LOPE_VALUE_BOOLEAN: value.boolean = whole != 0; break;
    case LOPE_VALUE_INTEGER: value.integer = unzigzag(whole); break;
    case LOPE_VALUE_NUMBER: memcpy(&value.number, &whole, sizeof value.number); break;
    case LOPE_VALUE_MOVER: value.mover.id = whole; break;
    case LOPE_VALUE_SOLID: value.solid.id = whole; break;
    default: break;
    }
    return value;
}

/* ---- Writing ---- */

void lp_message_put_value(SavedMessage *saved, const lope_value *value) {
    saved->kind = value->kind;
    saved->whole = whole_of(value);
    saved->vec = value->kind == LOPE_VALUE_VEC ? value->vec : (lope_vec){0, 0, 0};
    saved->text = value->kind == LOPE_VALUE_TEXT ? excerpt_of(value->text) : (Excerpt){0};
    saved->table = (Excerpt){0};
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void write_value(Writer *writer, const lope_value *value) {
    write_whole(writer, value->kind, 1);
    switch (value->kind) {
    case LOPE_VALUE_TEXT: write_bytes(writer, value->text, strlen(value->text) + 1); break;
    case LOPE_VALUE_VEC: write_vec(writer, value->vec); break;
    case LOPE_VALUE_TABLE:
        write_varint(writer, value->table.count);
        for (size_t i = 0; i < value->table.count; i++) {
            write_value(writer, &value->table.pairs[i].key);
            write_value(writer, &value->table.pairs[i].value);
        }
        break;
    default: write_varint(writer, whole_of(value));
    }
}

void lp_message_write_table(Writer *writer, unsigned tag, const lope_value *value) {
    if (value->kind != LOPE_VALUE_TABLE) return;
    Nest nest = nest_begin(writer, tag, ROOM_TINY);
    write_varint(writer, lp_value_size(value).pairs);
    write_value(writer, value);
    nest_end(writer, nest);
}

/* ---- Reading ---- */

typedef struct TableReader {
    Reader reader;
    lope_pair *pairs;
    size_t used, count;
} TableReader;

static const char *read_terminated(Reader *reader) {
    const unsigned char *start = reader->bytes + reader->at,
                        *end = memchr(start, 0, bytes_left(reader));
    return (const char *)read_bytes(reader, end ? (size_t)(end - start) + 1 : SIZE_MAX);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static bool read_value(TableReader *from, lope_value *value, int depth) {
    Reader *reader = &from->reader;
    uint32_t kind = (uint32_t)read_whole(reader, 1);
    if (kind == LOPE_VALUE_TEXT) {
        *value = (lope_value){LOPE_VALUE_TEXT, .text = read_terminated(reader)};
    } else if (kind == LOPE_VALUE_VEC) {
        *value = (lope_value){LOPE_VALUE_VEC, .vec = read_vec(reader)};
    } else if (kind != LOPE_VALUE_TABLE) {
        *value = value_of(kind, read_varint(reader));
    } else {
        uint64_t count = read_varint(reader);
        if (depth == LOPE_MAX_TABLE_DEPTH || count > from->count - from->used) return false;
        lope_pair *pairs = count > 0 ? from->pairs + from->used : NULL;
        from->used += (size_t)count;
        *value = (lope_value){LOPE_VALUE_TABLE, .table = {pairs, (size_t)count}};
        for (size_t i = 0; i < count; i++) {
            if (!read_value(from, &pairs[i].key, depth + 1) ||
                !read_value(from, &pairs[i].value, depth + 1))
                return false;
        }
    }
    return !reader->ran_out;
}

static bool read_table(Source *source, Excerpt bytes, MessageData *data) {
    enum { SMALLEST_PAIR = 4 };
    TableReader from = {.reader = {(const unsigned char *)bytes.bytes, bytes.length, 0, false}};
    from.count = read_count(&from.reader, SMALLEST_PAIR);
    bool fits = !from.reader.ran_out && from.count <= LOPE_MAX_TABLE_PAIRS;
    if (fits && from.count > 0) {
        data->pairs = from.pairs = lp_alloc(source->allocator, from.count, sizeof *from.pairs);
        if (!from.pairs) return lp_no_memory(source->error);
        data->pair_count = from.count;
    }
    return source_holds(source,
                        fits && read_value(&from, &data->value, 0) &&
                            data->value.kind == LOPE_VALUE_TABLE && from.used == from.count &&
                            bytes_left(&from.reader) == 0,
                        "a message's table is wrong");
}

bool lp_message_read_data(Source *source, const SavedMessage *saved, MessageData *data) {
    *data = (MessageData){.value = value_of(saved->kind, saved->whole)};
    if (saved->kind == LOPE_VALUE_TOKEN) return true;
    if (saved->kind == LOPE_VALUE_TABLE && !read_table(source, saved->table, data)) return false;
    if (saved->kind == LOPE_VALUE_VEC) data->value.vec = saved->vec;
    if (saved->kind == LOPE_VALUE_TEXT) {
        if (!lp_text_copy(source, saved->text, &data->text)) return false;
        data->value.text = data->text;
    }
    return source_holds(source, lp_check_plain_value(&data->value, "data", NULL),
                        "a message's data is wrong");
}

void lp_message_free_data(const lope_allocator *allocator, MessageData *data) {
    lp_free_text(allocator, data->text);
    lp_free(allocator, data->pairs, data->pair_count, sizeof *data->pairs);
}
