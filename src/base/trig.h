/* Trigonometry, exp and log that give the same bits everywhere. The C library's do not, so the
 * simulation takes from it only what IEEE 754 defines exactly: sqrt, fabs, floor, ceil, fmod,
 * copysign, frexp and ldexp. */
#ifndef LOPE_BASE_TRIG_H
#define LOPE_BASE_TRIG_H

#define LP_PI 3.14159265358979323846
#define LP_RADIANS (LP_PI / 180) /* in a degree */
#define LP_DEGREES (180 / LP_PI) /* in a radian */

typedef struct SinCos {
    double sin, cos;
} SinCos;

/* In degrees, and exact at each quarter turn. */
SinCos lp_sincos_degrees(double degrees);

/* In (-180, 180]; 0 for (0, 0). */
double lp_atan2_degrees(double y, double x);

/* The same angle in (-180, 180]. */
double lp_wrap_degrees(double degrees);

/* In radians. asin and acos clamp their argument to [-1, 1]. */
SinCos lp_sincos(double radians);
double lp_atan2(double y, double x);
double lp_asin(double x);
double lp_acos(double x);

double lp_exp(double x);

/* lp_log2 and lp_log10 are exact for integer powers of their bases. */
double lp_log(double x);
double lp_log2(double x);
double lp_log10(double x);

#endif
