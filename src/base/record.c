#include "base/record.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/record_code.h"

bool lp_damaged(Source *source, const char *what) {
    return lp_fail(source->error, LOPE_ERROR_FILE, "the %s is damaged: %s", source->what,
                   source->reader.ran_out ? "it ends too soon" : what);
}

const unsigned char *lp_record_padded(const Reader *reader, unsigned char *room, size_t size) {
    if (bytes_left(reader) >= size) return reader->bytes + reader->at;
    memset(room, 0, size);
    return memcpy(room, reader->bytes + reader->at, bytes_left(reader));
}

bool lp_record_refuse(Source *source, const Record *record, size_t column) {
    return lp_fail(source->error, LOPE_ERROR_FILE,
                   "the %s is damaged: '%s' is out of range in a record '%s'", source->what,
                   record->columns[column].name, record->name);
}

/* Every byte from its first member to its last. */
static bool is_blank(const Record *record, const char *object) {
    const Column *first = record->columns, *last = first + record->count - 1;
    const char *start = object + first->offset;
    return !*start &&
           memcmp(start, start + 1, (size_t)last->offset + last->size - first->offset - 1) == 0;
}

void lp_record_write(Writer *writer, const Record *record, const void *object) {
    if (record->optional && is_blank(record, object)) {
        write_varint(writer, 0);
    } else {
        record_write(writer, record, object);
    }
}

bool lp_record_read(Source *source, const Record *record, void *object) {
    return record_read(source, record, object);
}

/* ---- Text ---- */

void lp_text_write(Writer *writer, const char *text) {
    size_t length = text ? strlen(text) : 0;
    write_varint(writer, text ? length + 1 : 0);
    write_bytes(writer, text, length);
}

bool lp_text_read(Source *source, Excerpt *text) {
    uint64_t size = read_varint(&source->reader);
    *text = (Excerpt){0};
    if (size > 0) {
        text->length = size - 1 < SIZE_MAX ? (size_t)(size - 1) : SIZE_MAX;
        text->bytes = (const char *)read_bytes(&source->reader, text->length);
    }
    return source_holds(source, !text->bytes || !memchr(text->bytes, 0, text->length),
                        "a name holds a zero byte");
}

bool lp_text_copy(Source *source, Excerpt text, char **copy) {
    if (!text.bytes) return *copy = NULL, true;
    *copy = lp_alloc(source->allocator, text.length + 1, 1);
    if (!*copy) return lp_no_memory(source->error);
    memcpy(*copy, text.bytes, text.length);
    return true;
}
