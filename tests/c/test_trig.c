/* Lope's own trigonometry against the C library's. */
#include "checks.h"

#include "base/trig.h"

#include <float.h>

enum { SAMPLES = 200000 };

/* Each side rounds a few times. */
#define FEW_BITS (4 * DBL_EPSILON)

static void sine_and_cosine_of_degrees(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        double degrees = random_between(&seed, -1, 1) * (i % 2 ? 720 : 1e9);
        long double radians = remainder(degrees, 360) * acosl(-1) / 180;
        SinCos ours = lp_sincos_degrees(degrees);
        assert_near(ours.sin, (double)sinl(radians), FEW_BITS);
        assert_near(ours.cos, (double)cosl(radians), FEW_BITS);
    }
}

/* Going by way of degrees costs a rounding of the angle. */
static void sine_and_cosine_of_radians(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        double radians = pow(10, random_between(&seed, -12, 2)) * (i % 2 ? 1 : -1);
        assert_near(lp_sincos(radians).sin, sin(radians), FEW_BITS * fabs(radians));
        assert_near(lp_sincos(radians).cos, cos(radians), FEW_BITS * fmax(1, fabs(radians)));
    }
}

static void quarter_turns_are_exact(void **state) {
    (void)state;
    static const double sines[] = {0, 1, 0, -1};
    for (int quarters = -12; quarters <= 12; quarters++) {
        SinCos ours = lp_sincos_degrees(90.0 * quarters);
        assert_near(ours.sin, sines[(quarters + 12) % 4], 0);
        assert_near(ours.cos, sines[(quarters + 13) % 4], 0);
        assert_near(lp_atan2_degrees(ours.sin, ours.cos), lp_wrap_degrees(90.0 * quarters), 0);
    }
}

static void arctangent_in_every_quadrant(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < SAMPLES; i++) {
        double x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1);
        if (i % 2) y *= pow(10, random_between(&seed, -12, 12));
        assert_near(lp_atan2(y, x), atan2(y, x), FEW_BITS * fabs(atan2(y, x)));
    }
}

static void arcsine_and_arccosine_up_to_their_ends(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < SAMPLES; i++) {
        double x = (1 - pow(10, random_between(&seed, i % 3 ? -1 : -16, 0))) * (i % 2 ? 1 : -1);
        assert_near(lp_asin(x), asin(x), FEW_BITS * fabs(asin(x)));
        assert_near(lp_acos(x), acos(x), FEW_BITS * acos(x));
    }
    assert_near(lp_asin(1.5), asin(1), FEW_BITS);
    assert_near(lp_acos(-1.5), acos(-1), FEW_BITS);
}

static void a_half_turn_is_positive(void **state) {
    (void)state;
    assert_near(lp_atan2_degrees(-0.0, -1), 180, 0);
    assert_near(lp_atan2_degrees(-1e-300, -1), 180, 0);
    assert_near(lp_wrap_degrees(-180), 180, 0);
    assert_near(lp_wrap_degrees(900), 180, 0);
    assert_near(lp_wrap_degrees(-541), 179, 0);
}

static void what_has_no_angle(void **state) {
    (void)state;
    assert_near(lp_atan2_degrees(0, 0), 0, 0);
    assert_true(isnan(lp_atan2_degrees(NAN, 1)) && isnan(lp_atan2_degrees(0, NAN)));
    assert_true(isnan(lp_sincos_degrees(INFINITY).sin) && isnan(lp_sincos(NAN).cos));
}

static void decay_from_one_to_nothing(void **state) {
    (void)state;
    for (int i = 0; i < 5000; i++) assert_near(lp_exp(-i / 97.0), exp(-i / 97.0), 1e-15);
    assert_near(lp_exp(-INFINITY), 0, 0);
}

static void exp_and_log_over_their_ranges(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < SAMPLES; i++) {
        double power = random_between(&seed, -700, 700) * pow(10, -(i % 16)), x = exp(power);
        assert_near(lp_exp(power), x, FEW_BITS * x);
        assert_near(lp_log(x), log(x), FEW_BITS * fabs(log(x)));
        assert_near(lp_log2(x), log2(x), FEW_BITS * fabs(log2(x)));
        assert_near(lp_log10(x), log10(x), FEW_BITS * fabs(log10(x)));
    }
}

static void logarithms_of_whole_powers_are_exact(void **state) {
    (void)state;
    for (int n = -1074; n < 1024; n++) assert_near(lp_log2(ldexp(1, n)), n, 0);
    double power = 1; /* exact, which pow is not on Windows */
    for (int n = 0; n <= 22; n++) {
        assert_near(lp_log10(power), n, 0);
        assert_near(lp_log10(1 / power), -n, 0);
        power *= 10;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_of_degrees),
        cmocka_unit_test(sine_and_cosine_of_radians),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(arctangent_in_every_quadrant),
        cmocka_unit_test(arcsine_and_arccosine_up_to_their_ends),
        cmocka_unit_test(a_half_turn_is_positive),
        cmocka_unit_test(what_has_no_angle),
        cmocka_unit_test(decay_from_one_to_nothing),
        cmocka_unit_test(exp_and_log_over_their_ranges),
        cmocka_unit_test(logarithms_of_whole_powers_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
