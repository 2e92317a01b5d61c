/* Makes text safe to print. Names come from scenes, and may hold any bytes. */
#ifndef LOPE_SUPPORT_TEXT_H
#define LOPE_SUPPORT_TEXT_H

#include <stddef.h>

/* A new copy in valid UTF-8, fit for one line of a terminal, a CSV file or XML. Line breaks and
 * tabs become spaces; other control characters and broken bytes become U+FFFD. */
char *text_clean(const char *text);

/* For clean text: how many characters it has, and how many bytes the first `characters` take. */
size_t text_length(const char *text);
size_t text_prefix(const char *text, size_t characters);

/* Rounded to that many decimals, and never a negative zero, which would print its sign. */
double rounded(double value, int decimals);

#endif
