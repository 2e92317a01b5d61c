/* The entry points for libFuzzer. LOPE_FUZZ_TARGET names the target. */
#include "fuzz.h"

#include <math.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const Target *chosen(void) {
    static const Target *target;
    if (!target) target = target_named(getenv("LOPE_FUZZ_TARGET"));
    PROMISE(target);
    return target;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    chosen()->take((Input){bytes, size});
    return 0;
}

/* The ends of the ranges that a reader might allow, or a small change. */
static double other_number(double number, uint64_t *seed) {
    static const double ends[] = {0,    1e-300, 1e-160, 1e-9,  1e-6,     0.01, 0.25,
                                  1,    89,     100,    200,   1e3,      1e6,  1e9,
                                  1e12, 1e16,   1e30,   1e300, INFINITY, NAN};
    double sign = roll(seed, 3) ? 1 : -1;
    if (roll(seed, 3) == 0) return number + sign * (double)roll(seed, 200) / 100;
    return sign * ends[roll(seed, COUNT(ends))];
}

/* Numbers are not aligned, so this takes the next bytes that read as an everyday one. */
static bool change_number(uint8_t *bytes, size_t size, uint64_t *seed) {
    double number;
    for (size_t at = roll(seed, size + 1); at + sizeof number <= size; at++) {
        memcpy(&number, bytes + at, sizeof number);
        if (!(fabs(number) > 1e-4 && fabs(number) < 1e10)) continue;
        number = other_number(number, seed);
        memcpy(bytes + at, &number, sizeof number);
        return true;
    }
    return false;
}

/* libFuzzer knows bytes and integers, and would seldom make a double that is worth trying. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    uint64_t state = seed;
    if (chosen()->has_doubles && roll(&state, 2) && change_number(bytes, size, &state)) return size;
    return LLVMFuzzerMutate(bytes, size, room);
}
