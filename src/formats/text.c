#include "formats/text.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

typedef enum Encoding { UTF8, UTF16_LE, UTF16_BE, UTF32 } Encoding;

enum {
    DOS_END = 0x1a, /* old tools end a file with it */
    ESCAPE = 0x1b,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    PAST_SURROGATES = 0xe000,
    BYTE_ORDER_MARK = 0xfeff,
    LAST_CHARACTER = 0x10ffff,
    BROKEN = LAST_CHARACTER + 1,
    SAMPLE_SIZE = 4096 /* bytes from which the encoding is guessed */
};

typedef struct Source {
    const unsigned char *at, *end;
    Encoding encoding;
    const char *name;
} Source;

static bool starts_with(const unsigned char *bytes, size_t size, const char *mark, size_t length) {
    return size >= length && memcmp(bytes, mark, length) == 0;
}

/* Scripts and meshes are mostly ASCII, which the wide encodings pad with zeros in fixed places. */
static Encoding guess_encoding(const unsigned char *bytes, size_t size) {
    size_t zeros[4] = {0}, count = size < SAMPLE_SIZE ? size : SAMPLE_SIZE;
    for (size_t i = 0; i < count; i++) zeros[i % 4] += bytes[i] == 0;
    size_t even = zeros[0] + zeros[2], odd = zeros[1] + zeros[3], quads = count / 4;
    bool one_end_zero = (zeros[0] == quads) != (zeros[3] == quads);
    if (one_end_zero && 4 * (zeros[1] + zeros[2]) > 7 * quads) return UTF32;
    if (8 * (even + odd) < count) return UTF8;
    if (odd > 4 * even) return UTF16_LE;
    return even > 4 * odd ? UTF16_BE : UTF8;
}

static Encoding find_encoding(const unsigned char *bytes, size_t size) {
    if (starts_with(bytes, size, "\xff\xfe\0\0", 4)) return UTF32;
    if (starts_with(bytes, size, "\0\0\xfe\xff", 4)) return UTF32;
    if (starts_with(bytes, size, "\xff\xfe", 2)) return UTF16_LE;
    if (starts_with(bytes, size, "\xfe\xff", 2)) return UTF16_BE;
    if (starts_with(bytes, size, "\xef\xbb\xbf", 3)) return UTF8;
    return guess_encoding(bytes, size);
}

static bool is_surrogate(uint32_t c) {
    return c >= HIGH_SURROGATE && c < PAST_SURROGATES;
}

static size_t utf8_length(uint32_t c) {
    if (c < 0x800) return c < 0x80 ? 1 : 2;
    return c < 0x10000 ? 3 : 4;
}

/* A byte that starts no valid character stands for itself, as in Latin-1. */
static uint32_t read_utf8(Source *source) {
    uint32_t first = *source->at++;
    if (first < 0xc2 || first > 0xf4) return first;
    size_t more = (size_t)1 + (first >= 0xe0) + (first >= 0xf0);
    if ((size_t)(source->end - source->at) < more) return first;
    uint32_t c = first & (0x3fU >> more);
    for (size_t i = 0; i < more; i++) {
        if ((source->at[i] & 0xc0) != 0x80) return first;
        c = c << 6 | (source->at[i] & 0x3fU);
    }
    if (utf8_length(c) != more + 1 || is_surrogate(c) || c > LAST_CHARACTER) return first;
    source->at += more;
    return c;
}

static uint32_t read_unit(Source *source) {
    if (source->end - source->at < 2) return BROKEN;
    uint32_t first = source->at[0], second = source->at[1];
    source->at += 2;
    return source->encoding == UTF16_LE ? second << 8 | first : first << 8 | second;
}

static uint32_t read_utf16(Source *source) {
    uint32_t high = read_unit(source);
    if (!is_surrogate(high)) return high;
    uint32_t low = read_unit(source);
    if (high >= LOW_SURROGATE || low < LOW_SURROGATE || low >= PAST_SURROGATES) return BROKEN;
    return 0x10000 + ((high - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
}

static void append(Text *text, uint32_t c) {
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = utf8_length(c);
    if (text->bytes) {
        unsigned char *out = (unsigned char *)text->bytes + text->length;
        for (size_t i = length - 1; i > 0; i--, c >>= 6) out[i] = 0x80 | (c & 0x3f);
        out[0] = (unsigned char)(leads[length] | c);
    }
    text->length += length;
}

static bool check_character(uint32_t c, const char *name, size_t line, lope_error *error) {
    if (c == BROKEN) {
        return lp_fail(error, LOPE_ERROR_FILE,
                       "%s:%zu: half a UTF-16 character; the file is cut short, damaged or binary",
                       name, line);
    }
    return c >= ' ' || (c >= '\t' && c <= '\r') || c == ESCAPE ||
           lp_fail(error, LOPE_ERROR_FILE,
                   "%s:%zu: byte 0x%02x is not text; is this a binary file?", name, line,
                   (unsigned)c);
}

/* Only measures, when `text` has no bytes. */
static bool convert(Source source, Text *text, lope_error *error) {
    size_t line = 1;
    uint32_t previous = '\n';
    while (source.at < source.end) {
        uint32_t c = source.encoding == UTF8 ? read_utf8(&source) : read_utf16(&source);
        if (c == DOS_END && source.at == source.end) break;
        /* Files that were joined have a mark at the start of each part. */
        if (c == BYTE_ORDER_MARK && (previous == '\n' || previous == '\r')) continue;
        if (!check_character(c, source.name, line, error)) return false;
        if (c == '\r' || (c == '\n' && previous != '\r')) {
            append(text, '\n');
            line++;
        } else if (c != '\n') {
            append(text, c);
        }
        previous = c;
    }
    return true;
}

bool lp_text_decode(Text *out, const void *bytes, size_t size, const char *name,
                    const lope_allocator *allocator, lope_error *error) {
    *out = (Text){0};
    lope_allocator memory;
    if (!lp_allocator_take(&memory, allocator, error)) return false;
    const unsigned char *start = size > 0 ? bytes : "";
    Source source = {start, start + size, find_encoding(start, size), name};
    if (source.encoding == UTF32) {
        return lp_fail(error, LOPE_ERROR_FILE, "%s:1: this is UTF-32; save it as UTF-8", name);
    }
    Text measured = {0};
    if (!convert(source, &measured, error)) return false;
    out->bytes = lp_alloc(&memory, measured.length + 1, 1);
    if (!out->bytes) return lp_no_memory(error);
    out->capacity = measured.length + 1;
    return convert(source, out, error);
}

void lp_text_free(Text *text, const lope_allocator *allocator) {
    lope_allocator memory;
    if (lp_allocator_take(&memory, allocator, NULL))
        lp_free(&memory, text->bytes, text->capacity, 1);
    *text = (Text){0};
}
