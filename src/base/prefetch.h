/* Hints that memory will soon be read. They change no result. */
#ifndef LOPE_BASE_PREFETCH_H
#define LOPE_BASE_PREFETCH_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

static inline void prefetch(const void *start, size_t size) {
#ifdef __GNUC__
#pragma GCC unroll 32
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at, 0, 2);
    if (size > 1) __builtin_prefetch((const char *)start + size - 1, 0, 2);
#else
    (void)start, (void)size;
#endif
}

#endif
