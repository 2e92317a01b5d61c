/* A struct as tagged fields, in the wire format of Protocol Buffers. Its table is a Record whose
 * column n has the tag n. A member that is zero is left out, and a reader skips a tag that it does
 * not know. So a member is added by one more column, if zero is what an older file means, and is
 * retired by leaving its place empty. A tag is never used for something else. */
#ifndef LOPE_DURABLE_TAGGED_H
#define LOPE_DURABLE_TAGGED_H

#include "base/column.h"

enum { WIRE_VARINT = 0, WIRE_WORD = 1, WIRE_BYTES = 2 };

static inline unsigned wire_of(const Column *column) {
    if (column->form <= FORM_WHOLE) return WIRE_VARINT;
    return column->form == FORM_WORD || column->form == FORM_NUMBER ? WIRE_WORD : WIRE_BYTES;
}

/* The object must be all zeros. Its Excerpts are left pointing into the bytes. `source` is only for
 * errors. */
bool lp_tagged_read(const Source *source, Excerpt bytes, const Record *record, uint64_t required,
                    void *object);

ALWAYS_INLINE bool tagged_read(const Source *source, Excerpt bytes, const Record *record,
                               void *object) {
    uint64_t required = 0; /* the tags of the members that may not be zero */
    UNROLLED
    for (size_t tag = 1; tag < record->count; tag++)
        required |= (uint64_t)!column_allows_zero(&record->columns[tag]) << tag;
    return lp_tagged_read(source, bytes, record, required, object);
}

void lp_tagged_write_bytes(Writer *writer, unsigned tag, Excerpt bytes);

ALWAYS_INLINE unsigned char *put_tagged(unsigned char *at, size_t tag, const Column *column,
                                        const void *member) {
    at = put_varint(at, tag << 3 | wire_of(column));
    if (wire_of(column) == WIRE_VARINT) return put_varint(at, get_whole(member, column->size));
    if (wire_of(column) == WIRE_BYTES) *at++ = sizeof(lope_vec);
    copy_words(at, member, column_words(column));
    return at + column->size;
}

ALWAYS_INLINE void tagged_write(Writer *writer, const Record *record, const void *object) {
    unsigned char spare[MOST_COLUMNS * (3 + sizeof(lope_vec))];
    unsigned char *start = writer_room(writer, spare, sizeof spare), *at = start;
    UNROLLED
    for (size_t tag = 1; tag < record->count; tag++) {
        const Column *column = &record->columns[tag];
        const void *member = (const char *)object + column->offset;
        if (!column->name || column_is_zero(column, member)) continue;
        if (column->form != FORM_TEXT && column->form != FORM_BYTES) {
            at = put_tagged(at, tag, column, member);
            continue;
        }
        writer_take(writer, spare, start, at);
        lp_tagged_write_bytes(writer, (unsigned)tag, *(const Excerpt *)member);
        start = at = writer_room(writer, spare, sizeof spare);
    }
    writer_take(writer, spare, start, at);
}

/* ---- Bytes whose length is not known until they are written ---- */

/* A field that is being written. Its length is a varint, padded to the room that was left for it.
 */
typedef struct Nest {
    size_t start, room;
} Nest;

/* Room for lengths under 2^7, 2^14 and 2^35. A longer one moves its bytes along. */
typedef enum Room { ROOM_TINY = 1, ROOM_SMALL = 2, ROOM_LARGE = 5 } Room;

/* Begins a nest that has no tag, as an item of a list does. */
static inline Nest nest_begin_bare(Writer *writer, Room room) {
    writer->size += room;
    return (Nest){writer->size, room};
}

static inline Nest nest_begin(Writer *writer, unsigned tag, Room room) {
    write_varint(writer, tag << 3 | WIRE_BYTES);
    return nest_begin_bare(writer, room);
}

/* Ends a nest whose length needs more bytes than were left for it. */
void lp_nest_end_long(Writer *writer, Nest nest);

static inline void nest_end(Writer *writer, Nest nest) {
    uint64_t length = writer->size - nest.start;
    if (length >> 7 * nest.room) {
        lp_nest_end_long(writer, nest);
    } else if (writer->size <= writer->capacity) {
        unsigned char *at = writer->bytes + nest.start - nest.room;
        for (; nest.room > 1; nest.room--, length >>= 7) *at++ = (unsigned char)(length | 0x80);
        *at = (unsigned char)length;
    }
}

/* A varint length, and that many bytes. */
static inline Excerpt read_excerpt(Reader *reader) {
    size_t length = read_count(reader, 1);
    return (Excerpt){reader->ran_out ? NULL : (const char *)read_bytes(reader, length), length};
}

#endif
