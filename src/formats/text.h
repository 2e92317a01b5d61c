/* The bytes of a text file, as any editor saves them, in one form. The script library compiles
 * this too, so it uses nothing but base/. */
#ifndef LOPE_FORMATS_TEXT_H
#define LOPE_FORMATS_TEXT_H

#include <lope/base.h>

/* Valid UTF-8 with "\n" line ends. `length` does not count the NUL that follows it. */
typedef struct Text {
    char *bytes;
    size_t length, capacity;
} Text;

/* Takes UTF-8 and UTF-16, with or without a byte-order mark. A byte that is not part of a UTF-8
 * character is read as Latin-1. Failure leaves `out` all zeros, and reads "name:line: cause". */
bool lp_text_decode(Text *out, const void *bytes, size_t size, const char *name,
                    const lope_allocator *allocator, lope_error *error);

/* Takes a text that is all zeros, and leaves one. */
void lp_text_free(Text *text, const lope_allocator *allocator);

#endif
