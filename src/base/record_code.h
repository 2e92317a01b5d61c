/* The code of lp_record_write and lp_record_read. Given a constant record, a compiler turns it into
 * straight code for that one. */
#ifndef LOPE_BASE_RECORD_CODE_H
#define LOPE_BASE_RECORD_CODE_H

#include "base/record.h"
#include "base/vec.h"

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif

/* Define it first where the records are constant. */
#ifndef UNROLLED
#define UNROLLED
#endif

/* How far the square of a unit vector's length may be from 1. Some have been through floats. */
#define UNIT_SLACK 1e-3

enum { MOST_BITS = 64, LONGEST_VARINT = 10 };

/* The next `size` bytes. Near the end they are a copy in `room`, with zeros after it. */
const unsigned char *lp_record_padded(const Reader *reader, unsigned char *room, size_t size);

/* Always false. */
bool lp_record_refuse(Source *source, const Record *record, size_t column);

static inline uint64_t get_whole(const void *member, size_t size) {
    uint64_t wide;
    uint32_t narrow;
    if (size == sizeof wide) return memcpy(&wide, member, sizeof wide), wide;
    if (size == sizeof narrow) return memcpy(&narrow, member, sizeof narrow), narrow;
    return *(const uint8_t *)member;
}

static inline void set_whole(void *member, size_t size, uint64_t value) {
    if (size == sizeof value) {
        memcpy(member, &value, sizeof value);
    } else if (size == sizeof(uint32_t)) {
        memcpy(member, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    } else {
        *(uint8_t *)member = (uint8_t)value;
    }
}

/* ---- Writing ---- */

typedef struct Packing {
    unsigned char *end;
    uint64_t mask, bit;
} Packing;

static inline void pack_bit(Packing *packing, bool present) {
    packing->mask |= present ? packing->bit : 0;
    packing->bit <<= 1;
}

/* A zero is written too, and then written over: there is no branch to guess. */
ALWAYS_INLINE void pack_double(Packing *packing, const char *member) {
    uint64_t bits = little_endian(get_whole(member, sizeof bits));
    memcpy(packing->end, &bits, sizeof bits);
    packing->end += bits ? sizeof bits : 0;
    pack_bit(packing, bits != 0);
}

ALWAYS_INLINE void pack_whole(Packing *packing, uint64_t value) {
    Writer writer = {packing->end, LONGEST_VARINT, 0};
    if (value) write_varint(&writer, value);
    packing->end += writer.size;
    pack_bit(packing, value != 0);
}

ALWAYS_INLINE void record_write(Writer *writer, const Record *record, const void *object) {
    unsigned char values[MOST_BITS * LONGEST_VARINT];
    Packing packing = {values, 0, 1};
    UNROLLED
    for (size_t i = 0; i < record->count; i++) {
        const Column *column = &record->columns[i];
        const char *member = (const char *)object + column->offset;
        if (column->form >= FORM_VEC) {
            pack_double(&packing, member);
            pack_double(&packing, member + sizeof(double));
            pack_double(&packing, member + 2 * sizeof(double));
        } else if (column->form == FORM_NUMBER) {
            pack_double(&packing, member);
        } else if (column->form == FORM_FLAG) {
            pack_bit(&packing, *(const bool *)member);
        } else {
            pack_whole(&packing, get_whole(member, column->size));
        }
    }
    write_varint(writer, packing.mask);
    write_bytes(writer, values, (size_t)(packing.end - values));
}

/* ---- Reading ---- */

/* The bytes are known to hold as many values as a mask can ask for, so no read is checked. */
typedef struct Unpacking {
    const unsigned char *at;
    uint64_t mask;
} Unpacking;

static inline bool take_bit(Unpacking *unpacking) {
    bool present = unpacking->mask & 1;
    unpacking->mask >>= 1;
    return present;
}

/* As in writing, there is no branch to guess. */
ALWAYS_INLINE bool unpack_double(Unpacking *unpacking, const Column *column, double *member) {
    uint64_t present = take_bit(unpacking);
    uint64_t bits = little_endian(get_whole(unpacking->at, sizeof bits)) & (0 - present);
    unpacking->at += present * sizeof bits;
    memcpy(member, &bits, sizeof bits);
    return column->least == -column->most ? fabs(*member) <= column->most
                                          : *member >= column->least && *member <= column->most;
}

ALWAYS_INLINE bool unpack_vec(Unpacking *unpacking, const Column *column, lope_vec *v) {
    if (!(unpacking->mask & 7)) return unpacking->mask >>= 3, column->form != FORM_AXIS;
    if (!unpack_double(unpacking, column, &v->x) || !unpack_double(unpacking, column, &v->y) ||
        !unpack_double(unpacking, column, &v->z))
        return false;
    return column->form == FORM_VEC || fabs(vec_dot(*v, *v) - 1) < UNIT_SLACK ||
           (column->form == FORM_UNIT && vec_is_zero(*v));
}

ALWAYS_INLINE bool unpack(Unpacking *unpacking, const Column *column, void *member) {
    if (column->form >= FORM_VEC) return unpack_vec(unpacking, column, member);
    if (column->form == FORM_NUMBER) return unpack_double(unpacking, column, member);
    if (column->form == FORM_FLAG) return *(bool *)member = take_bit(unpacking), true;
    if (!take_bit(unpacking)) return true;
    Reader reader = {unpacking->at, LONGEST_VARINT, 0, false};
    uint64_t value = read_varint(&reader);
    unpacking->at += reader.at;
    set_whole(member, column->size, value);
    return !reader.ran_out && (double)value <= column->most;
}

ALWAYS_INLINE bool record_read(Source *source, const Record *record, void *object) {
    Reader *reader = &source->reader;
    uint64_t mask = read_varint(reader);
    if (!mask && record->optional) return source_holds(source, true, "");
    unsigned char padded[(MOST_BITS + 1) * LONGEST_VARINT];
    const unsigned char *start = lp_record_padded(reader, padded, sizeof padded);
    Unpacking unpacking = {start, mask};
    size_t wrong = record->count;
    UNROLLED
    for (size_t i = 0; i < record->count; i++) {
        const Column *column = &record->columns[i];
        if (unpack(&unpacking, column, (char *)object + column->offset)) continue;
        wrong = i;
        break;
    }
    read_bytes(reader, (size_t)(unpacking.at - start));
    if (wrong < record->count && !reader->ran_out) return lp_record_refuse(source, record, wrong);
    return source_holds(source, unpacking.mask == 0, "a record has too many members");
}

#endif
