#include "formats/number.h"

#include "base/scalar.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    EXACT_POWER = 22,   /* the highest power of ten that a double holds exactly */
    LARGEST_POWER = 400 /* past it, every number is zero or infinite */
};

/* digits * 10^power */
typedef struct Decimal {
    uint64_t digits;
    double power;
    bool any;
} Decimal;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *read_sign(const char *text, double *sign) {
    *sign = *text == '-' ? -1 : 1;
    return *text == '-' || *text == '+' ? text + 1 : text;
}

const char *lp_read_whole(const char *text, double *value) {
    double sign, size = 0;
    text = read_sign(text, &sign);
    if (!is_digit(*text)) return NULL;
    for (; is_digit(*text); text++) size = size * 10 + (*text - '0');
    *value = sign * size;
    return text;
}

/* Digits past the nineteenth are below a double's last bit, and count only by their place. */
static const char *read_digits(const char *text, bool fraction, Decimal *decimal) {
    for (; is_digit(*text); text++) {
        if (decimal->digits < UINT64_MAX / 10) {
            decimal->digits = decimal->digits * 10 + (uint64_t)(*text - '0');
        } else {
            decimal->power++;
        }
        if (fraction) decimal->power--;
        decimal->any = true;
    }
    return text;
}

/* When the digits and the power of ten are both exact, the one rounding is the correct one. */
static double value_of(Decimal decimal) {
    for (; decimal.digits > 0 && decimal.digits % 10 == 0; decimal.digits /= 10) decimal.power++;
    double value = (double)decimal.digits;
    for (int left = (int)lp_min(fabs(decimal.power), LARGEST_POWER); left > 0;
         left -= EXACT_POWER) {
        double scale = 1;
        for (int i = 0; i < left && i < EXACT_POWER; i++) scale *= 10;
        value = decimal.power < 0 ? value / scale : value * scale;
    }
    return value;
}

const char *lp_read_decimal(const char *text, double *value) {
    Decimal decimal = {0};
    double sign, exponent = 0;
    text = read_digits(read_sign(text, &sign), false, &decimal);
    if (*text == '.') text = read_digits(text + 1, true, &decimal);
    if (!decimal.any) return NULL;
    if (*text == 'e' || *text == 'E') text = lp_read_whole(text + 1, &exponent);
    decimal.power += exponent;
    *value = sign * value_of(decimal);
    return text;
}
