/* The records of snapshot format 1. A record is a varint mask and then its members in order. Each
 * number has one bit of the mask, lowest first; if that is clear, it is zero and takes no bytes. A
 * flag is its bit alone, a whole number is a varint, and the rest are doubles. */
#ifndef LOPE_MIGRATIONS_RECORDS_1_H
#define LOPE_MIGRATIONS_RECORDS_1_H

#include "durable/saved.h"

typedef struct OldRecord {
    Reader *reader;
    uint64_t mask;
} OldRecord;

static inline OldRecord old_record(Reader *reader) {
    return (OldRecord){reader, read_varint(reader)};
}

static inline bool old_flag(OldRecord *record) {
    bool set = record->mask & 1;
    record->mask >>= 1;
    return set;
}

static inline uint64_t old_whole(OldRecord *record) {
    return old_flag(record) ? read_varint(record->reader) : 0;
}

/* A value that is too large for 32 bits stays too large for any of today's ranges. */
static inline uint32_t old_small(OldRecord *record) {
    uint64_t value = old_whole(record);
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static inline double old_number(OldRecord *record) {
    return old_flag(record) ? read_double(record->reader) : 0;
}

static inline lope_vec old_vec(OldRecord *record) {
    lope_vec v;
    v.x = old_number(record);
    v.y = old_number(record);
    v.z = old_number(record);
    return v;
}

static inline lope_frame old_frame(OldRecord *record) {
    lope_frame frame;
    frame.right = old_vec(record);
    frame.up = old_vec(record);
    frame.forward = old_vec(record);
    return frame;
}

/* Passes over members, by their types: f for a flag, w for a whole number, n for a number and v for
 * a vector. Spaces are only for the eye. */
static inline void old_skip(OldRecord *record, const char *types) {
    for (; *types; types++) {
        if (*types == 'f') old_flag(record);
        if (*types == 'w') old_whole(record);
        if (*types == 'n') old_number(record);
        if (*types == 'v') old_vec(record);
    }
}

/* Passes over the last members. A record that has more spoils the reader. */
static inline void old_end(OldRecord *record, const char *types) {
    old_skip(record, types);
    record->reader->ran_out |= record->mask != 0;
}

static inline void old_skip_record(Reader *reader, const char *types) {
    OldRecord record = old_record(reader);
    old_end(&record, types);
}

/* An old text is its length plus 1, or 0 for none, and then its bytes. */
static inline Excerpt old_text(Reader *reader) {
    uint64_t size = read_varint(reader);
    if (size == 0) return (Excerpt){0};
    size_t length = size - 1 < SIZE_MAX ? (size_t)(size - 1) : SIZE_MAX;
    const char *bytes = (const char *)read_bytes(reader, length);
    return (Excerpt){bytes, bytes ? length : 0};
}

/* What has been read since a place. */
static inline Excerpt old_since(const Reader *reader, size_t start) {
    return (Excerpt){(const char *)reader->bytes + start, reader->at - start};
}

/* Format 1 wrote a tuning or a path where it was first used, and then named it by how far back it
 * was. The bytes of both are today's too, so they are only gathered into lists. */
typedef struct OldShared {
    Writer writer;
    uint64_t count;
} OldShared;

/* Writes the fields of a SavedMover, but for its name and serial. */
void lp_migrate_mover(Reader *reader, Writer *writer, OldShared *tunings, OldShared *paths);

#endif
