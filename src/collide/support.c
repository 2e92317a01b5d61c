#include "collide/support_lanes.h"

size_t lp_find_supports(const Underside *underside, const lope_shape **triangles, size_t count,
                        Supports *supports) {
#ifdef HAS_WIDE_SUPPORTS
    if (__builtin_cpu_supports("avx2"))
        return lp_find_supports_wide(underside, triangles, count, supports);
#endif
    return find_supports(underside, triangles, count, supports);
}
