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

/* A flag takes no words, only its mask bit. An integer of any size takes one word. */
static inline size_t packed_words(const Column *column) {
    return column->form == FORM_FLAG ? 0 : column_words(column);
}

/* Returns false if every member is zero. */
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
            uint64_t whole = column->form == FORM_WHOLE ? get_whole(member, column->size) : 0;
            copy_words(at, column->form == FORM_WHOLE ? &whole : member, column_words(column));
            at += 8 * column_words(column);
            mask |= UINT64_C(1) << i;
        }
    }
    memcpy(start, &(uint64_t){little_endian(mask)}, mask_size(record));
    writer_take(writer, spare, start, at);
    return mask != 0;
}

/* Population count: sums the bits in pairs, then in fours, then over the bytes. */
static inline size_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (size_t)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) *
                        UINT64_C(0x0101010101010101) >>
                    56);
}

/* Returns the size in bytes of the members whose bits are set in `mask`. */
ALWAYS_INLINE size_t packed_size(const Record *record, uint64_t mask) {
    uint64_t words = 0, vectors = 0;
    UNROLLED
    for (size_t i = 0; i < record->count; i++) {
        words |= (uint64_t)(packed_words(&record->columns[i]) > 0) << i;
        vectors |= (uint64_t)(packed_words(&record->columns[i]) > 1) << i;
    }
    return 8 * count_bits(mask & words) + 16 * count_bits(mask & vectors);
}

/* Returns false if the member is out of range. A vector's range only keeps arithmetic finite, so
 * one test of its length covers all three components. */
ALWAYS_INLINE bool unpack_member(const unsigned char *at, const Column *column, void *member) {
    if (column->form == FORM_WHOLE) {
        uint64_t value = little_endian(get_whole(at, 8));
        set_whole(member, column->size, value);
        return column->most == INFINITY || value <= (uint64_t)column->most;
    }
    copy_words(member, at, column_words(column));
    if (column->form != FORM_VEC)
        return column->form == FORM_WORD || column_is_in_range(column, member);
    return vec_dot(*(lope_vec *)member, *(lope_vec *)member) <= 3 * column->most * column->most;
}

/* The object's members must be zero. */
ALWAYS_INLINE bool packed_read(Source *source, const Record *record, void *object) {
    uint64_t mask = read_whole(&source->reader, mask_size(record));
    const unsigned char *at = read_bytes(&source->reader, packed_size(record, mask));
    if (!at || source->reader.ran_out) return lp_damaged(source, "it ends too soon");
    UNROLLED
    for (size_t i = 0; i < record->count; i++) {
        const Column *column = &record->columns[i];
        void *member = (char *)object + column->offset;
        if (!(mask >> i & 1)) {
            if (!column_allows_zero(column)) return lp_record_refuse(source, record, i);
        } else if (column->form == FORM_FLAG) {
            *(bool *)member = true;
        } else {
            if (!unpack_member(at, column, member)) return lp_record_refuse(source, record, i);
            at += 8 * column_words(column);
        }
    }
    return true;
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
