#include "support/text.h"

#include "support/list.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool continues(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static bool is_printable(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return !control && !surrogate && code != 0xfffe && code != 0xffff && code <= 0x10ffff;
}

/* The bytes in the first character, or 0 if it is broken or cannot be printed. */
static size_t printable_size(const char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000}; /* less is an overlong form */
    uint32_t code = (unsigned char)*text;
    if (continues(*text) || code >= 0xf8) return 0;
    size_t size = code < 0x80 ? 1 : code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4;
    if (size > 1) code &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if (!continues(text[i])) return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    return code >= least[size] && is_printable(code) ? size : 0;
}

char *text_clean(const char *text) {
    static const char replacement[] = "\xef\xbf\xbd";
    char *clean = allocate(strlen(text) + 1, strlen(replacement));
    for (char *end = clean; *text;) {
        size_t size = printable_size(text);
        const char *shown = size ? text : strchr("\t\n\r", *text) ? " " : replacement;
        for (size_t i = 0; size ? i < size : shown[i]; i++) *end++ = shown[i];
        text += size ? size : 1;
    }
    return clean;
}

size_t text_length(const char *text) {
    size_t length = 0;
    for (; *text; text++) length += !continues(*text);
    return length;
}

size_t text_prefix(const char *text, size_t characters) {
    size_t size = 0;
    for (; text[size]; size++)
        if (!continues(text[size]) && characters-- == 0) break;
    return size;
}

double rounded(double value, int decimals) {
    double scale = 1;
    while (decimals-- > 0) scale *= 10;
    return round(value * scale) / scale + 0.0;
}
