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

static inline bool take_bit(uint64_t *mask) {
    bool present = *mask & 1;
    *mask >>= 1;
    return present;
}

static inline bool is_in_range(const Column *column, double value) {
    return value >= column->least && value <= column->most;
}

ALWAYS_INLINE bool unpack_double(Reader *reader, uint64_t *mask, const Column *column,
                                 double *member) {
    if (take_bit(mask)) *member = read_double(reader);
    return is_in_range(column, *member);
}

ALWAYS_INLINE bool unpack_vec(Reader *reader, uint64_t *mask, const Column *column, lope_vec *v) {
    if (!(*mask & 7)) return *mask >>= 3, column->form != FORM_AXIS;
    if (!unpack_double(reader, mask, column, &v->x) ||
        !unpack_double(reader, mask, column, &v->y) || !unpack_double(reader, mask, column, &v->z))
        return false;
    return column->form == FORM_VEC || fabs(vec_dot(*v, *v) - 1) < UNIT_SLACK ||
           (column->form == FORM_UNIT && vec_is_zero(*v));
}

ALWAYS_INLINE bool unpack(Reader *reader, uint64_t *mask, const Column *column, void *member) {
    if (column->form >= FORM_VEC) return unpack_vec(reader, mask, column, member);
    if (column->form == FORM_NUMBER) return unpack_double(reader, mask, column, member);
    if (!take_bit(mask)) return true;
    if (column->form == FORM_FLAG) return *(bool *)member = true;
    uint64_t value = read_varint(reader);
    set_whole(member, column->size, value);
    return (double)value <= column->most;
}

ALWAYS_INLINE bool record_read(Source *source, const Record *record, void *object) {
    Reader reader = source->reader;
    uint64_t mask = read_varint(&reader);
    size_t wrong = record->count;
    if (mask || !record->optional) {
        UNROLLED
        for (size_t i = 0; i < record->count; i++) {
            const Column *column = &record->columns[i];
            if (unpack(&reader, &mask, column, (char *)object + column->offset)) continue;
            wrong = i;
            break;
        }
    }
    source->reader = reader;
    if (wrong < record->count && !reader.ran_out) return lp_record_refuse(source, record, wrong);
    return source_holds(source, mask == 0, "a record has too many members");
}

#endif
