#include "base/record.h"

#include "base/column.h"
#include "base/error.h"
#include "base/memory.h"

bool lp_damaged(Source *source, const char *what) {
    return lp_fail(source->error, LOPE_ERROR_FILE, "the %s is damaged: %s", source->what,
                   source->reader.ran_out ? "it ends too soon" : what);
}

bool lp_record_refuse(Source *source, const Record *record, size_t column) {
    return lp_fail(source->error, LOPE_ERROR_FILE,
                   "the %s is damaged: '%s' is out of range in a record '%s'", source->what,
                   record->columns[column].name, record->name);
}

/* A record has flags, numbers and vectors. Each of their parts has a bit of the mask. */
static size_t part_size(const Column *column) {
    return column->form == FORM_FLAG ? sizeof(bool) : sizeof(double);
}

void lp_record_write(Writer *writer, const Record *record, const void *object) {
    unsigned char values[MOST_COLUMNS * sizeof(double)];
    size_t size = 0;
    uint64_t mask = 0, bit = 1;
    for (const Column *column = record->columns; column < record->columns + record->count;
         column++) {
        for (size_t at = 0; at < column->size; at += part_size(column), bit <<= 1) {
            const char *part = (const char *)object + column->offset + at;
            if (!get_whole(part, part_size(column))) continue;
            mask |= bit;
            if (column->form != FORM_FLAG) copy_words(values + size, part, 1), size += 8;
        }
    }
    write_varint(writer, mask);
    write_bytes(writer, values, size);
}

bool lp_record_read(Source *source, const Record *record, void *object) {
    Reader *reader = &source->reader;
    uint64_t mask = read_varint(reader);
    for (size_t i = 0; i < record->count; i++) {
        const Column *column = &record->columns[i];
        char *member = (char *)object + column->offset;
        bool is_flag = column->form == FORM_FLAG;
        for (size_t at = 0; at < column->size; at += part_size(column), mask >>= 1) {
            if (mask & 1)
                set_whole(member + at, part_size(column), is_flag ? 1 : read_whole(reader, 8));
        }
        if (!is_flag && !reader->ran_out && !column_is_in_range(column, member))
            return lp_record_refuse(source, record, i);
    }
    return source_holds(source, mask == 0, "a record has too many members");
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
