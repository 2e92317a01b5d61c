/* Serializes a struct by a table of its members and their ranges. A record is a varint mask with
 * one bit for each number, followed by the numbers that are not zero. Saved paths and gaits are
 * records; durable/tagged.h and base/packed.h use the same tables with other layouts. */
#ifndef LOPE_BASE_RECORD_H
#define LOPE_BASE_RECORD_H

#include "base/bytes.h"

#include <math.h>

typedef enum Form {
    FORM_FLAG,   /* its bit alone */
    FORM_WHOLE,  /* a varint; unsigned, of any size */
    FORM_WORD,   /* a uint64_t that always takes 8 bytes; not in a record */
    FORM_TEXT,   /* an Excerpt with no zero byte; likewise */
    FORM_BYTES,  /* any Excerpt; likewise */
    FORM_NUMBER, /* a double */
    FORM_VEC,    /* three of those, with a bit each */
    FORM_UNIT,   /* likewise, of length 1 or 0 */
    FORM_AXIS    /* of length 1 */
} Form;

typedef struct Column {
    uint16_t offset;
    uint8_t form, size;
    double least, most;
    const char *name;
} Column;

/* A record's mask may have at most 64 bits. */
typedef struct Record {
    const char *name;
    const Column *columns;
    size_t count;
} Record;

/* The ranges keep sums and products of a few numbers far from overflow. A body can fall out of the
 * world, and a platform can cross it in the shortest tick. */
#define FARTHEST 1e12 /* m */
#define FASTEST 1e16  /* m/s or degrees/s */
#define LARGEST 1e30

/* These take the struct from the macro RECORD_TYPE. */
#define COLUMN(form, member, least, most)                                                          \
    {                                                                                              \
        offsetof(RECORD_TYPE, member), form, sizeof(((RECORD_TYPE *)0)->member), least, most,      \
            #member                                                                                \
    }
#define AS_FLAG(member) COLUMN(FORM_FLAG, member, 0, 1)
#define AS_WHOLE(member, most) COLUMN(FORM_WHOLE, member, 0, most)
#define AS_ID(member) AS_WHOLE(member, INFINITY)
#define AS_WORD(member, most) COLUMN(FORM_WORD, member, 0, most)
#define AS_TEXT(member) COLUMN(FORM_TEXT, member, 0, 0)
#define AS_BYTES(member) COLUMN(FORM_BYTES, member, 0, 0)
#define AS_NUMBER(member, least, most) COLUMN(FORM_NUMBER, member, least, most)
#define AS_SIGNED(member, most) AS_NUMBER(member, -(most), most)
#define AS_VEC(member, most) COLUMN(FORM_VEC, member, -(most), most)
#define AS_POINT(member) AS_VEC(member, FARTHEST)
#define AS_UNIT(member) COLUMN(FORM_UNIT, member, -2, 2)
#define AS_AXIS(member) COLUMN(FORM_AXIS, member, -2, 2)

#define RECORD(name, ...)                                                                          \
    static const Column name##_columns[] = {__VA_ARGS__};                                          \
    static const Record name##_record = {#name, name##_columns,                                    \
                                         sizeof name##_columns / sizeof(Column)}

/* A reader of bytes that cannot be trusted. */
typedef struct Source {
    Reader reader;
    const char *what; /* for messages, such as "snapshot" */
    const lope_allocator *allocator;
    lope_error *error;
} Source;

/* Reports damage, and returns false. If the bytes have run out, the message says so in place of
 * `what`. */
bool lp_damaged(Source *source, const char *what);

static inline bool source_holds(Source *source, bool rule, const char *what) {
    return (rule && !source->reader.ran_out) || lp_damaged(source, what);
}

static inline bool lp_source_end(Source *source) {
    return source_holds(source, bytes_left(&source->reader) == 0, "it goes on past its end");
}

/* Reports a column that is out of range, and returns false. */
bool lp_record_refuse(Source *source, const Record *record, size_t column);

void lp_record_write(Writer *writer, const Record *record, const void *object);

/* The object's members must be zero. */
bool lp_record_read(Source *source, const Record *record, void *object);

/* A slice of a source's bytes. Text is stored as its length plus 1, or 0 for NULL, followed by
 * bytes that are not zero. */
typedef struct Excerpt {
    const char *bytes; /* points into the source, and is not NUL-terminated */
    size_t length;
} Excerpt;

void lp_text_write(Writer *writer, const char *text);
bool lp_text_read(Source *source, Excerpt *text);

/* Allocates a NUL-terminated copy. A null excerpt gives NULL. */
bool lp_text_copy(Source *source, Excerpt text, char **copy);

static inline Excerpt excerpt_of(const char *text) {
    return (Excerpt){text, text ? strlen(text) : 0};
}

/* Returns a source that reads only `part`. */
static inline Source source_within(const Source *outer, Excerpt part) {
    Source inner = *outer;
    inner.reader = (Reader){(const unsigned char *)part.bytes, part.length, 0, false};
    return inner;
}

static inline bool excerpts_equal(Excerpt a, Excerpt b) {
    if (!a.bytes || !b.bytes) return a.bytes == b.bytes;
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool text_is(Excerpt text, const char *other) {
    if (!text.bytes || !other) return text.bytes == other;
    return strncmp(other, text.bytes, text.length) == 0 && other[text.length] == '\0';
}

#endif
