#ifndef LOPE_BASE_SCALAR_H
#define LOPE_BASE_SCALAR_H

#include <math.h>

/* Fast-math would change the bits, and would drop every check for NaN. */
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Compile Lope with -fno-fast-math -ffp-contract=off"
#endif

/* Unoptimised code would call MinGW's sqrt, which rounds twice on the x87 and changes the bits. */
#if defined(__MINGW32__) && defined(__SSE2__)
static inline double rounded_sqrt(double x) {
    __asm__("sqrtsd %0, %0" : "+x"(x));
    return x;
}
#define sqrt rounded_sqrt
#endif

/* For ARM64, clang turns `0 > x ? 0 : x` into an instruction that gives the other zero for -0. It
 * does so only if it knows that one side is not NaN, and the empty asm hides that at no cost. */
static inline double opaque(double x) {
#if defined(__clang__) && defined(__aarch64__)
    __asm__("" : "+w"(x));
#endif
    return x;
}

/* Not fmin and fmax: they are calls, and may give either zero for -0 and +0. */
static inline double lp_min(double a, double b) {
    a = opaque(a), b = opaque(b);
    return a < b ? a : b;
}

static inline double lp_max(double a, double b) {
    a = opaque(a), b = opaque(b);
    return a > b ? a : b;
}

static inline double lp_clamp(double x, double low, double high) {
    return lp_min(lp_max(x, low), high);
}

/* Moves `from` toward `to` by at most `step`. */
static inline double lp_approach(double from, double to, double step) {
    return lp_clamp(to, from - step, from + step);
}

static inline double lp_hypot(double x, double y) {
    return sqrt(x * x + y * y);
}

#endif
