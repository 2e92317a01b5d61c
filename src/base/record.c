#include "base/record.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vec.h"

/* How far the square of a unit vector's length may be from 1. Some have been through floats. */
#define UNIT_SLACK 1e-3

enum { MOST_BITS = 64, LONGEST_VARINT = 10 };

bool lp_damaged(Source *source, const char *what) {
    return lp_fail(source->error, LOPE_ERROR_FILE, "the %s is damaged: %s", source->what,
                   source->reader.ran_out ? "it ends too soon" : what);
}

static uint64_t get_whole(const void *member, size_t size) {
    uint64_t wide;
    uint32_t narrow;
    if (size == sizeof wide) return memcpy(&wide, member, sizeof wide), wide;
    if (size == sizeof narrow) return memcpy(&narrow, member, sizeof narrow), narrow;
    return *(const uint8_t *)member;
}

static void set_whole(void *member, size_t size, uint64_t value) {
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

static inline void mark(Packing *packing, bool present) {
    packing->mask |= present ? packing->bit : 0;
    packing->bit <<= 1;
}

/* A zero is written too, and then written over: there is no branch to guess. */
static inline void pack_double(Packing *packing, const char *member) {
    uint64_t bits = little_endian(get_whole(member, sizeof bits));
    memcpy(packing->end, &bits, sizeof bits);
    packing->end += bits ? sizeof bits : 0;
    mark(packing, bits != 0);
}

static inline void pack_whole(Packing *packing, uint64_t value) {
    Writer writer = {packing->end, LONGEST_VARINT, 0};
    if (value) write_varint(&writer, value);
    packing->end += writer.size;
    mark(packing, value != 0);
}

void lp_record_write(Writer *writer, const Record *record, const void *object) {
    unsigned char values[MOST_BITS * LONGEST_VARINT];
    Packing packing = {values, 0, 1};
    for (const Column *column = record->columns, *end = column + record->count; column < end;
         column++) {
        const char *member = (const char *)object + column->offset;
        if (column->form >= FORM_VEC) {
            pack_double(&packing, member);
            pack_double(&packing, member + sizeof(double));
            pack_double(&packing, member + 2 * sizeof(double));
        } else if (column->form == FORM_NUMBER) {
            pack_double(&packing, member);
        } else if (column->form == FORM_FLAG) {
            mark(&packing, *(const bool *)member);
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

static inline bool unpack_double(Reader *reader, uint64_t *mask, const Column *column,
                                 double *member) {
    if (take_bit(mask)) *member = read_double(reader);
    return is_in_range(column, *member);
}

static inline bool unpack_vec(Reader *reader, uint64_t *mask, const Column *column, lope_vec *v) {
    if (!(*mask & 7)) return *mask >>= 3, column->form != FORM_AXIS;
    if (!unpack_double(reader, mask, column, &v->x) ||
        !unpack_double(reader, mask, column, &v->y) || !unpack_double(reader, mask, column, &v->z))
        return false;
    return column->form == FORM_VEC || fabs(vec_dot(*v, *v) - 1) < UNIT_SLACK ||
           (column->form == FORM_UNIT && vec_is_zero(*v));
}

static inline bool unpack(Reader *reader, uint64_t *mask, const Column *column, void *member) {
    if (column->form >= FORM_VEC) return unpack_vec(reader, mask, column, member);
    if (column->form == FORM_NUMBER) return unpack_double(reader, mask, column, member);
    if (!take_bit(mask)) return true;
    if (column->form == FORM_FLAG) return *(bool *)member = true;
    uint64_t value = read_varint(reader);
    set_whole(member, column->size, value);
    return (double)value <= column->most;
}

bool lp_record_read(Source *source, const Record *record, void *object) {
    Reader reader = source->reader;
    uint64_t mask = read_varint(&reader);
    const Column *column = record->columns, *end = column + record->count;
    if (!mask && record->optional) column = end;
    while (column < end && unpack(&reader, &mask, column, (char *)object + column->offset))
        column++;
    source->reader = reader;
    if (column == end || reader.ran_out)
        return source_holds(source, mask == 0, "a record has too many members");
    return lp_fail(source->error, LOPE_ERROR_FILE,
                   "the %s is damaged: '%s' is out of range in a record '%s'", source->what,
                   column->name, record->name);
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
