#include "formats/text.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum { DOS_END_OF_FILE = 0x1a, ESCAPE = 0x1b };
enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, LAST_CODE_POINT = 0x10ffff };

#define UTF8_MARK "\xef\xbb\xbf"

typedef struct Encoding {
    const char *name;
    const char *mark; /* the byte-order mark, which is one code unit */
    size_t unit_size;
} Encoding;

/* UTF-32LE comes first, because its mark starts with that of UTF-16LE. */
static const Encoding encodings[] = {{"UTF-32LE", "\xff\xfe\0\0", 4},
                                     {"UTF-32BE", "\0\0\xfe\xff", 4},
                                     {"UTF-16LE", "\xff\xfe", 2},
                                     {"UTF-16BE", "\xfe\xff", 2}};

/* Returns NULL for bytes that need no conversion. */
static const Encoding *marked_encoding(const void *bytes, size_t size) {
    for (size_t i = 0; i < LP_COUNT(encodings); i++) {
        const Encoding *encoding = &encodings[i];
        if (size >= encoding->unit_size && memcmp(bytes, encoding->mark, encoding->unit_size) == 0)
            return encoding;
    }
    return NULL;
}

static uint32_t unit_at(const unsigned char *bytes, const Encoding *encoding) {
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding->unit_size; i++)
        unit = unit << 8 | bytes[encoding->mark[0] == '\xff' ? encoding->unit_size - 1 - i : i];
    return unit;
}

static void append_utf8(Text *text, uint32_t code) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text->bytes[text->length++] = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0) text->bytes[text->length++] = (char)(0x80 | (code >> 6 * more & 0x3f));
}

/* After a failure, `text` holds the characters before the bad one. Windows has no iconv, and in
 * WebAssembly its tables would add 125 kB to every download. */
static bool convert(Text *text, const Encoding *encoding, const unsigned char *bytes, size_t size) {
    size_t step = encoding->unit_size, at = 0;
    for (; at + step <= size; at += step) {
        uint32_t code = unit_at(bytes + at, encoding);
        if (step == 2 && code >> 10 == HIGH_SURROGATE >> 10 && at + 2 * step <= size) {
            at += step;
            uint32_t low = unit_at(bytes + at, encoding);
            if (low >> 10 != LOW_SURROGATE >> 10) return false;
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
        }
        if (code > LAST_CODE_POINT || code >> 11 == HIGH_SURROGATE >> 11) return false;
        append_utf8(text, code);
    }
    return at == size;
}

static bool is_text(unsigned char c) {
    return c >= ' ' || (c >= '\t' && c <= '\r') || c == ESCAPE;
}

/* Turns each line end into "\n" and drops byte-order marks, in place. Counts lines in `line`. */
static bool normalize(Text *text, const char *name, size_t *line, lope_error *error) {
    const char *from = text->bytes, *end = from + text->length;
    char *to = text->bytes;
    if (end > from && end[-1] == DOS_END_OF_FILE) end--;
    while (from < end) {
        /* Files that were concatenated have a mark at the start of each part. */
        if (end - from >= 3 && (to == text->bytes || to[-1] == '\n') &&
            memcmp(from, UTF8_MARK, 3) == 0) {
            from += 3;
            continue;
        }
        char c = *from++;
        if (!is_text((unsigned char)c)) {
            return lp_fail(error, LOPE_ERROR_FILE,
                           "%s:%zu: byte 0x%02x is not text; this is a binary file, or UTF-16 or "
                           "UTF-32 with no byte-order mark; save it as UTF-8",
                           name, *line, (unsigned)c);
        }
        if (c == '\r' && from < end && *from == '\n') from++;
        *to++ = (char)(c == '\r' ? '\n' : c);
        *line += to[-1] == '\n';
    }
    *to = '\0';
    text->length = (size_t)(to - text->bytes);
    return true;
}

static bool decode(Text *text, const void *bytes, size_t size, const char *name,
                   const lope_allocator *allocator, lope_error *error) {
    const Encoding *encoding = marked_encoding(bytes, size);
    size_t capacity = size + (encoding ? size / 2 : 0) + 1; /* 2 bytes of UTF-16 give at most 3 */
    text->bytes = lp_alloc(allocator, capacity, 1);
    if (!text->bytes) return lp_no_memory(error);
    text->capacity = capacity;
    bool converted = true;
    if (encoding) {
        converted = convert(text, encoding, bytes, size);
    } else if (size > 0) {
        memcpy(text->bytes, bytes, size);
        text->length = size;
    }
    size_t line = 1;
    if (!normalize(text, name, &line, error)) return false;
    return converted ||
           lp_fail(error, LOPE_ERROR_FILE,
                   "%s:%zu: cannot convert this from %s, which its byte-order mark names; it may "
                   "be cut short or damaged; save it as UTF-8",
                   name, line, encoding->name);
}

bool lp_text_decode(Text *out, const void *bytes, size_t size, const char *name,
                    const lope_allocator *allocator, lope_error *error) {
    *out = (Text){0};
    lope_allocator memory;
    if (!lp_allocator_take(&memory, allocator, error)) return false;
    if (decode(out, bytes, size, name, &memory, error)) return true;
    lp_text_free(out, &memory);
    return false;
}

void lp_text_free(Text *text, const lope_allocator *allocator) {
    lope_allocator memory;
    if (lp_allocator_take(&memory, allocator, NULL))
        lp_free(&memory, text->bytes, text->capacity, 1);
    *text = (Text){0};
}
