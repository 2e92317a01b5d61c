/* Sorting by a key. The C library's qsort may take memory that is not the host's. */
#ifndef LOPE_BASE_SORT_H
#define LOPE_BASE_SORT_H

#include <lope/base.h>

typedef struct Keyed {
    uint64_t key, value;
} Keyed;

/* Sorts by key, and then by value. */
void lp_sort(Keyed *items, size_t count);

/* The first item of a sorted list that has the key; NULL for none. */
const Keyed *lp_find_key(const Keyed *items, size_t count, uint64_t key);

#endif
