/* Error reporting, and the argument checks that public calls share. */
#ifndef LOPE_BASE_ERROR_H
#define LOPE_BASE_ERROR_H

#include <lope/base.h>

/* To MinGW's GCC, `printf` means Microsoft's old one, which has no %zu. In C11 it links its own. */
#if defined(__MINGW32__) && !defined(__clang__)
#define LP_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define LP_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define LP_PRINTF(string, first)
#endif

/* Fills `error`, if there is one. */
void lp_set_error(lope_error *error, lope_error_code code, const char *format, ...) LP_PRINTF(3, 4);

/* These macros evaluate to false, so that a caller can `return lp_fail(...)`. */
#define lp_fail(...) (lp_set_error(__VA_ARGS__), false)
#define lp_refuse(error, ...) lp_fail(error, LOPE_ERROR_ARGUMENT, __VA_ARGS__)
#define lp_no_memory(error) lp_fail(error, LOPE_ERROR_MEMORY, "out of memory")

/* A number as text, with a decimal point in any locale: "%s", lp_number(x).text. */
typedef struct NumberText {
    char text[32];
} NumberText;
NumberText lp_number(double value);

static inline bool lp_check_given(const void *pointer, const char *name, lope_error *error) {
    return pointer != NULL || lp_refuse(error, "%s is NULL", name);
}

/* "max_slope is 120, but must be from 0 to 89 degrees". `unit` may be "". */
bool lp_check_range(double value, double min, double max, const char *name, const char *unit,
                    lope_error *error);

/* Checks that a vector is finite, and within LOPE_MAX_COORDINATE. */
bool lp_check_vec(lope_vec v, const char *name, lope_error *error);

/* As lp_check_vec, and not zero. Writes the unit vector. */
bool lp_check_direction(lope_vec v, const char *name, lope_vec *unit, lope_error *error);

/* These check a radius, and the full size of a box. */
bool lp_check_size(double size, const char *name, lope_error *error);
bool lp_check_extent(lope_vec size, lope_error *error);

#endif
