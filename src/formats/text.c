#include "formats/text.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <iconv.h>
#endif

enum { DOS_END_OF_FILE = 0x1a, ESCAPE = 0x1b };

#define UTF8_MARK "\xef\xbb\xbf"

typedef enum Conversion { CONVERTED, NOT_CONVERTED, OUT_OF_MEMORY } Conversion;

typedef struct Encoding {
    const char *name; /* as iconv spells it */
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

#ifdef _WIN32
static uint32_t unit_at(const unsigned char *bytes, const Encoding *encoding) {
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding->unit_size; i++)
        unit = unit << 8 | bytes[encoding->mark[0] == '\xff' ? encoding->unit_size - 1 - i : i];
    return unit;
}

/* Windows has no iconv. It converts only UTF-16 in its own byte order, so the units are made that
 * first. After a failure, `text` holds the whole units, to count lines in. */
static Conversion convert(Text *text, const Encoding *encoding, const void *bytes, size_t size,
                          const lope_allocator *allocator) {
    wchar_t *units = lp_alloc(allocator, size, 1);
    if (!units) return OUT_OF_MEMORY;
    size_t at = 0;
    int count = 0;
    for (; at + encoding->unit_size <= size; at += encoding->unit_size) {
        uint32_t unit = unit_at((const unsigned char *)bytes + at, encoding);
        if (unit > 0x10ffff) break;
        if (unit > 0xffff) units[count++] = (wchar_t)(0xd7c0 + (unit >> 10));
        units[count++] = (wchar_t)(unit > 0xffff ? 0xdc00 | (unit & 0x3ff) : unit);
    }
    text->length = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count,
                                               text->bytes, (int)text->capacity, NULL, NULL);
    lp_free(allocator, units, size, 1);
    return text->length > 0 && at == size ? CONVERTED : NOT_CONVERTED;
}
#else
/* After a failure, `text` holds the characters before the bad one. */
static Conversion convert(Text *text, const Encoding *encoding, const void *bytes, size_t size,
                          const lope_allocator *allocator) {
    (void)allocator;
    iconv_t converter = iconv_open("UTF-8", encoding->name);
    if ((intptr_t)converter == -1) return NOT_CONVERTED;
    char *from = (char *)bytes, *to = text->bytes;
    size_t room = text->capacity;
    bool ok = iconv(converter, &from, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    text->length = (size_t)(to - text->bytes);
    return ok ? CONVERTED : NOT_CONVERTED;
}
#endif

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
    Conversion result = CONVERTED;
    if (encoding) {
        result = convert(text, encoding, bytes, size, allocator);
    } else if (size > 0) {
        memcpy(text->bytes, bytes, size);
        text->length = size;
    }
    if (result == OUT_OF_MEMORY) return lp_no_memory(error);
    size_t line = 1;
    if (!normalize(text, name, &line, error)) return false;
    return result == CONVERTED ||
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
