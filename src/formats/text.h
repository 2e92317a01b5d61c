/* Decodes a text file to UTF-8 with "\n" line ends. The script library compiles this file too, so
 * it includes nothing but base/. */
#ifndef LOPE_FORMATS_TEXT_H
#define LOPE_FORMATS_TEXT_H

#include <lope/base.h>

/* `length` does not count the NUL that ends the bytes. */
typedef struct Text {
    char *bytes;
    size_t length, capacity;
} Text;

/* Converts UTF-16 or UTF-32 that starts with a byte-order mark. Any other bytes pass through, even
 * if they are not UTF-8, but control characters are refused. On failure `out` is all zeros, and the
 * message is "name:line: cause". */
bool lp_text_decode(Text *out, const void *bytes, size_t size, const char *name,
                    const lope_allocator *allocator, lope_error *error);

/* Accepts an all-zero text, and leaves `text` all zeros. */
void lp_text_free(Text *text, const lope_allocator *allocator);

#endif
