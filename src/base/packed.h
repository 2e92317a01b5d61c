/* A struct in the exact part of a snapshot, where only speed matters: a mask with a bit for each
 * column of its Record, and then the members that are not zero. The layout changes with the table,
 * so each table goes into the digest that names the build. */
#ifndef LOPE_BASE_PACKED_H
#define LOPE_BASE_PACKED_H

#include "base/column.h"

enum { MOST_PACKED = sizeof(uint64_t) + MOST_COLUMNS * sizeof(lope_vec) };

#define AS_SPEED(member) AS_SIGNED(member, FASTEST)
#define AS_VELOCITY(member) AS_VEC(member, FASTEST)
#define AS_TIME(member) AS_SIGNED(member, LARGEST)
#define AS_ANY(member) AS_NUMBER(member, -FASTEST, INFINITY)
#define AS_FRAME(member) AS_AXIS(member.right), AS_AXIS(member.up), AS_AXIS(member.forward)

static inline size_t mask_size(const Record *record) {
    return (record->count + 7) / 8;
}

/* False if all of it is zero. */
ALWAYS_INLINE bool packed_write(Writer *writer, const Record *record, const void *object) {
    unsigned char spare[MOST_PACKED];
    unsigned char *start = writer_room(writer, spare, sizeof spare);
    unsigned char *at = start + mask_size(record);
    uint64_t mask = 0;
    UNROLLED
    for (size_t i = 0; i < record->count; i++) {
        const Column *column = &record->columns[i];
        const void *member = (const char *)object + column->offset;
        if (column->form == FORM_FLAG) {
            mask |= (uint64_t) * (const bool *)member << i;
        } else if (!column_is_zero(column, member)) {
            mask |= UINT64_C(1) << i;
            if (column->form == FORM_WHOLE) {
                at = put_varint(at, get_whole(member, column->size));
            } else {
                copy_words(at, member, column_words(column));
                at += column->size;
            }
        }
    }
    memcpy(start, &(uint64_t){little_endian(mask)}, mask_size(record));
    writer_take(writer, spare, start, at);
    return mask != 0;
}

/* False if it is out of range, or the bytes end first. */
ALWAYS_INLINE bool unpack_member(Reader *reader, const Column *column, void *member) {
    if (column->form == FORM_WHOLE) {
        uint64_t value = read_varint(reader);
        set_whole(member, column->size, value);
        return column->most == INFINITY || value <= (uint64_t)column->most;
    }
    if (bytes_left(reader) < column->size) return reader->ran_out = true, false;
    copy_words(member, reader->bytes + reader->at, column_words(column));
    reader->at += column->size;
    return column->form == FORM_WORD || column_is_in_range(column, member);
}

/* The object's members must be zero. */
ALWAYS_INLINE bool packed_read(Source *source, const Record *record, void *object) {
    Reader reader = source->reader; /* a copy can stay in registers */
    uint64_t mask = read_whole(&reader, mask_size(record));
    size_t wrong = record->count;
    UNROLLED
    for (size_t i = 0; i < record->count; i++) {
        const Column *column = &record->columns[i];
        void *member = (char *)object + column->offset;
        bool present = mask >> i & 1;
        if (column->form == FORM_FLAG) {
            *(bool *)member = present;
        } else if (present ? !unpack_member(&reader, column, member)
                           : !column_allows_zero(column)) {
            wrong = i;
            break;
        }
    }
    source->reader = reader;
    if (wrong < record->count && !reader.ran_out) return lp_record_refuse(source, record, wrong);
    return source_holds(source, true, "");
}

static inline uint64_t digest_record(uint64_t digest, const Record *record) {
    for (const Column *column = record->columns; column < record->columns + record->count;
         column++) {
        digest = lp_digest_bytes(digest, column->name, strlen(column->name));
        digest = digest_whole(digest, column->form);
    }
    return digest;
}

#endif
