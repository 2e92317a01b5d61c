#include "base/error.h"

#include "base/vec.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A cut message must not end in half a UTF-8 character. */
static void drop_last_character(char *text) {
    size_t end = strlen(text);
    while (end > 0 && ((unsigned char)text[end - 1] & 0xc0) == 0x80) end--;
    if (end > 0) text[end - 1] = '\0';
}

/* The bytes of the UTF-8 character that starts here, or 0 if none does. */
static size_t character_size(const unsigned char *at) {
    if (*at < 0xc2 || *at > 0xf4) return *at < 0x80;
    size_t size = (size_t)2 + (*at >= 0xe0) + (*at >= 0xf0);
    /* These shut out overlong forms, surrogates, and what lies past U+10FFFF. */
    if (at[1] < (*at == 0xe0 ? 0xa0 : *at == 0xf0 ? 0x90 : 0x80)) return 0;
    if (at[1] > (*at == 0xed ? 0x9f : *at == 0xf4 ? 0x8f : 0xbf)) return 0;
    for (size_t i = 2; i < size; i++)
        if ((at[i] & 0xc0) != 0x80) return 0;
    return size;
}

/* A message may quote any bytes from a file or a script, but a host may count on UTF-8. */
static void mask_stray_bytes(char *text) {
    while (*text) {
        size_t size = character_size((const unsigned char *)text);
        if (size == 0) *text = '?';
        text += size;
    }
}

void lp_set_error(lope_error *error, lope_error_code code, const char *format, ...) {
    if (!error) return;
    char message[sizeof error->message]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof message) drop_last_character(message);
    mask_stray_bytes(message);
    error->code = code;
    memcpy(error->message, message, strlen(message) + 1);
}

NumberText lp_number(double value) {
    NumberText number = {"NaN"};
    if (isnan(value)) return number;
    if (isinf(value)) return value > 0 ? (NumberText){"infinity"} : (NumberText){"-infinity"};
    char local[sizeof number.text];
    (void)snprintf(local, sizeof local, "%.10g", value);
    size_t length = 0;
    for (const char *c = local; *c; c++) {
        if (strchr("0123456789+-e", *c)) {
            number.text[length++] = *c;
        } else if (length == 0 || number.text[length - 1] != '.') {
            number.text[length++] = '.'; /* the locale's mark, of one byte or several */
        }
    }
    number.text[length] = '\0';
    return number;
}

bool lp_check_range(double value, double min, double max, const char *name, const char *unit,
                    lope_error *error) {
    if (value >= min && value <= max) return true;
    return lp_refuse(error, "%s is %s, but must be from %s to %s%s%s", name, lp_number(value).text,
                     lp_number(min).text, lp_number(max).text, *unit ? " " : "", unit);
}

bool lp_check_vec(lope_vec v, const char *name, lope_error *error) {
    if (vec_is_sane(v)) return true;
    return lp_refuse(error, "%s is (%s, %s, %s), but each part must be finite and at most 1e9",
                     name, lp_number(v.x).text, lp_number(v.y).text, lp_number(v.z).text);
}

bool lp_check_direction(lope_vec v, const char *name, lope_vec *unit, lope_error *error) {
    if (!lp_check_vec(v, name, error)) return false;
    if (vec_length(v) < VEC_TINY)
        return lp_refuse(error, "%s is zero, but must be a direction", name);
    *unit = vec_unit(v);
    return true;
}

#define LEAST_SIZE 1e-6 /* m */

bool lp_check_size(double size, const char *name, lope_error *error) {
    return (size >= LEAST_SIZE && size <= LOPE_MAX_COORDINATE) ||
           lp_refuse(error, "%s is %s, but must be above 0 and at most 1e9 m", name,
                     lp_number(size).text);
}

bool lp_check_extent(lope_vec size, lope_error *error) {
    return lp_check_size(size.x, "size.x", error) && lp_check_size(size.y, "size.y", error) &&
           lp_check_size(size.z, "size.z", error);
}
