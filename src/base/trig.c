#include "base/trig.h"

#include "base/scalar.h"

/* Taylor series for |x| <= pi / 4, where the first term left out is below 5e-17. */
static SinCos sincos_series(double x) {
    double z = x * x, zz = z * z;
    double s =
        (-1.0 / 6 + z * (1.0 / 120)) +
        zz * ((-1.0 / 5040 + z * (1.0 / 362880)) +
              zz * ((-1.0 / 39916800 + z * (1.0 / 6227020800)) - zz * (1.0 / 1307674368000)));
    double c = (-1.0 / 2 + z * (1.0 / 24)) +
               zz * ((-1.0 / 720 + z * (1.0 / 40320)) +
                     zz * ((-1.0 / 3628800 + z * (1.0 / 479001600)) +
                           zz * (-1.0 / 87178291200 + z * (1.0 / 20922789888000))));
    return (SinCos){x + x * z * s, 1 + z * c};
}

SinCos lp_sincos_degrees(double degrees) {
    if (fabs(degrees) <= 45) return sincos_series(degrees * LP_RADIANS);
    if (!isfinite(degrees)) return (SinCos){NAN, NAN};
    double within = fabs(degrees) < 360 ? degrees : fmod(degrees, 360);
    int quarters = (int)(within / 90 + 4.5) - 4;
    SinCos r = sincos_series((within - 90.0 * quarters) * LP_RADIANS);
    switch ((quarters + 4) % 4) {
    case 1: return (SinCos){r.cos, 0 - r.sin};
    case 2: return (SinCos){0 - r.sin, -r.cos};
    case 3: return (SinCos){-r.cos, r.sin};
    default: return r;
    }
}

SinCos lp_sincos(double radians) {
    return fabs(radians) <= LP_PI / 4 ? sincos_series(radians)
                                      : lp_sincos_degrees(radians * LP_DEGREES);
}

/* Degrees, for 0 <= t <= 1: atan t = atan k + atan((t - k) / (1 + t k)), k the nearest eighth. */
static double atan_of_fraction(double t) {
    static const double eighths[] = {0,
                                     7.125016348901798,
                                     14.036243467926479,
                                     20.556045219583464,
                                     26.56505117707799,
                                     32.005383208083494,
                                     36.86989764584402,
                                     41.18592516570965,
                                     45};
    int k = (int)(t * 8 + 0.5);
    double x = k == 0 ? t : (t - k * 0.125) / (1 + t * k * 0.125), z = x * x, zz = z * z;
    double series = (-1.0 / 3 + z * (1.0 / 5)) +
                    zz * ((-1.0 / 7 + z * (1.0 / 9)) + zz * (-1.0 / 11 + z * (1.0 / 13)));
    return eighths[k] + (x + x * z * series) * LP_DEGREES;
}

double lp_atan2_degrees(double y, double x) {
    double across = fabs(y), along = fabs(x);
    if (across == 0 && along == 0) return 0;
    double t = across <= along ? across / along : along / across;
    if (isnan(t)) return t;
    double angle = atan_of_fraction(t);
    if (across > along) angle = 90 - angle;
    if (x < 0) angle = 180 - angle;
    return y < 0 && angle < 180 ? -angle : angle;
}

double lp_wrap_degrees(double degrees) {
    if (fabs(degrees) >= 360) degrees = fmod(degrees, 360);
    if (degrees > 180) return degrees - 360;
    return degrees <= -180 ? degrees + 360 : degrees;
}

double lp_atan2(double y, double x) {
    return lp_atan2_degrees(y, x) * LP_RADIANS;
}

static double other_side(double x) {
    return sqrt(lp_max(0, (1 - x) * (1 + x)));
}

double lp_asin(double x) {
    return lp_atan2(x, other_side(x));
}

double lp_acos(double x) {
    return lp_atan2(other_side(x), x);
}

/* ln 2 in two parts. The first has 32 bits, so that its product with an exponent is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define LN2 (LN2_HIGH + LN2_LOW)
#define LN10 2.30258509299404568402

/* e^x = 2^k e^r, with |r| <= ln 2 / 2, where the first term left out is below 5e-18. */
double lp_exp(double x) {
    if (isnan(x)) return x;
    x = lp_clamp(x, -800, 800); /* past a double's range, and within an int's */
    double k = floor(x / LN2 + 0.5), r = (x - k * LN2_HIGH) - k * LN2_LOW, power = 1;
    for (int term = 13; term > 0; term--) power = 1 + power * r / term;
    return ldexp(power, (int)k);
}

/* x = 2^exponent e^rest */
typedef struct Logarithm {
    int exponent;
    double rest;
} Logarithm;

/* ln m = 2 atanh s, with s = (m - 1) / (m + 1). For m within a factor of sqrt 2 of 1, the first
 * term left out is below 1e-18. */
static Logarithm logarithm(double x) {
    if (!(x > 0) || isinf(x)) return (Logarithm){0, x == 0 ? -INFINITY : x > 0 ? x : NAN};
    int exponent;
    double m = frexp(x, &exponent);
    if (m * m < 0.5) m *= 2, exponent--;
    double s = (m - 1) / (m + 1), z = s * s, series = 0;
    for (int odd = 21; odd > 1; odd -= 2) series = (series + 1.0 / odd) * z;
    return (Logarithm){exponent, 2 * (s + s * series)};
}

double lp_log(double x) {
    Logarithm parts = logarithm(x);
    return parts.exponent * LN2_HIGH + (parts.rest + parts.exponent * LN2_LOW);
}

double lp_log2(double x) {
    Logarithm parts = logarithm(x);
    return parts.exponent + parts.rest / LN2;
}

double lp_log10(double x) {
    double power = 1;
    for (int digits = 0; digits <= 22; digits++) { /* 1e22 is the last that a double holds */
        if (x == power) return digits;
        if (x == 1 / power) return -digits;
        power *= 10;
    }
    return lp_log(x) / LN10;
}
