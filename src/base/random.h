/* SplitMix64: any 64 bits are a good state. */
#ifndef LOPE_BASE_RANDOM_H
#define LOPE_BASE_RANDOM_H

#include <stdint.h>

/* The next number in [0, 1), a whole multiple of 2^-53. */
static inline double lp_random(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

#endif
