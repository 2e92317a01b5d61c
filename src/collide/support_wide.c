/* lp_find_supports for a processor with AVX2, whatever the rest is compiled for. */
#include "collide/support.h"

#ifdef HAS_WIDE_SUPPORTS
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define WIDE_LANES
#include "collide/support_lanes.h"

size_t lp_find_supports_wide(const Underside *underside, const lope_shape **triangles, size_t count,
                             Supports *supports) {
    return find_supports(underside, triangles, count, supports);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
