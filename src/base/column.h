/* Reading, writing and checking the member that a Column describes. Given a constant table, a
 * compiler turns a loop over these into straight code. */
#ifndef LOPE_BASE_COLUMN_H
#define LOPE_BASE_COLUMN_H

#include "base/record.h"
#include "base/vec.h"

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) &&                   \
    !defined(__SANITIZE_ADDRESS__)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 64")
#else
#define ALWAYS_INLINE static inline
#define UNROLLED
#endif

/* The tolerance on a unit vector's squared length. Some unit vectors were rounded to floats. */
#define UNIT_SLACK 1e-3

enum { MOST_COLUMNS = 64, LONGEST_VARINT = 10 };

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

/* How many words of 8 bytes a number, a vector or a FORM_WORD has. */
static inline size_t column_words(const Column *column) {
    return column->form >= FORM_VEC ? 3 : 1;
}

/* Copies 8-byte words, converting between the machine's byte order and a file's. */
ALWAYS_INLINE void copy_words(void *to, const void *from, size_t count) {
    if (little_endian(1) == 1) {
        memcpy(to, from, 8 * count);
        return;
    }
    for (size_t at = 0; at < 8 * count; at += 8)
        set_whole((char *)to + at, 8, little_endian(get_whole((const char *)from + at, 8)));
}

/* Compares bits, so -0 does not count as zero. */
ALWAYS_INLINE bool column_is_zero(const Column *column, const void *member) {
    const char *bytes = member;
    if (column->form == FORM_TEXT || column->form == FORM_BYTES)
        return !((const Excerpt *)member)->bytes;
    if (column->form < FORM_VEC) return !get_whole(member, column->size);
    return !(get_whole(bytes, 8) | get_whole(bytes + 8, 8) | get_whole(bytes + 16, 8));
}

ALWAYS_INLINE bool column_holds(const Column *column, double value) {
    return column->least == -column->most ? fabs(value) <= column->most
                                          : value >= column->least && value <= column->most;
}

/* The column must be a number or a vector. */
ALWAYS_INLINE bool column_is_in_range(const Column *column, const void *member) {
    if (column->form == FORM_NUMBER) return column_holds(column, *(const double *)member);
    lope_vec v = *(const lope_vec *)member;
    if (column->form == FORM_VEC)
        return column_holds(column, v.x) && column_holds(column, v.y) && column_holds(column, v.z);
    return fabs(vec_dot(v, v) - 1) < UNIT_SLACK || (column->form == FORM_UNIT && vec_is_zero(v));
}

ALWAYS_INLINE bool column_allows_zero(const Column *column) {
    return column->form != FORM_AXIS && column->least <= 0;
}

/* Writes a varint without a bounds check, and returns its end. */
ALWAYS_INLINE unsigned char *put_varint(unsigned char *at, uint64_t value) {
    for (; value > 0x7f; value >>= 7) *at++ = (unsigned char)(value | 0x80);
    *at = (unsigned char)value;
    return at + 1;
}

/* Returns space for `size` unchecked bytes: the writer's buffer if they fit, or else `spare`. */
static inline unsigned char *writer_room(const Writer *writer, unsigned char *spare, size_t size) {
    return writer->size + size <= writer->capacity ? writer->bytes + writer->size : spare;
}

/* Commits the bytes that were put in the space from writer_room. */
static inline void writer_take(Writer *writer, const unsigned char *spare,
                               const unsigned char *start, const unsigned char *end) {
    if (start == spare) {
        write_bytes(writer, spare, (size_t)(end - start));
    } else {
        writer->size += (size_t)(end - start);
    }
}

#endif
