/* All memory comes from the host's allocator, through these. */
#ifndef LOPE_BASE_MEMORY_H
#define LOPE_BASE_MEMORY_H

#include <lope/base.h>

/* Copies the host's allocator into `out`; NULL gives the C library's. */
bool lp_allocator_take(lope_allocator *out, const lope_allocator *given, lope_error *error);

/* Zeroed room for `count` items; NULL when refused, or when the size overflows. */
void *lp_alloc(const lope_allocator *allocator, size_t count, size_t item_size);

/* Takes NULL. `count` and `item_size` are those of the allocation. */
void lp_free(const lope_allocator *allocator, void *memory, size_t count, size_t item_size);

char *lp_copy_text(const lope_allocator *allocator, const char *text);
void lp_free_text(const lope_allocator *allocator, const char *text);

/* A growing array. All zeros is an empty one. */
#define LP_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items in all; on failure the array is as it was. */
#define lp_reserve(allocator, array, wanted)                                                       \
    ((wanted) <= (array)->capacity ||                                                              \
     lp_grow(allocator, &(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

/* Appends a value; false when there is no memory for it. */
#define lp_push(allocator, array, ...)                                                             \
    (lp_reserve(allocator, array, (array)->count + 1) &&                                           \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define lp_free_array(allocator, array)                                                            \
    (lp_free(allocator, (array)->items, (array)->capacity, sizeof *(array)->items),                \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Takes a pointer out of an array of pointers that holds it, and keeps the order. */
#define lp_remove_pointer(array, pointer)                                                          \
    lp_remove_from((void *)(array)->items, &(array)->count, pointer)
void lp_remove_from(void *pointers, size_t *count, const void *pointer);

bool lp_grow(const lope_allocator *allocator, void *items_pointer, size_t *capacity, size_t wanted,
             size_t item_size);

#define LP_COUNT(array) (sizeof(array) / sizeof *(array))

#endif
