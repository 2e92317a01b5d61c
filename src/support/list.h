/* Dynamic arrays and allocation. The tools exit when memory runs out. */
#ifndef LOPE_SUPPORT_LIST_H
#define LOPE_SUPPORT_LIST_H

#include "support/print.h"

#include <stddef.h>

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

#define LIST_RESERVE(list, wanted)                                                                 \
    ((list).at = list_grow((list).at, &(list).capacity, wanted, sizeof(*(list).at)))

#define LIST_ADD(list, ...)                                                                        \
    (LIST_RESERVE(list, (list).count + 1), (list).at[(list).count++] = __VA_ARGS__)

#define LIST_LAST(list) ((list).at[(list).count - 1])

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

void *list_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Returns zeroed memory, and never NULL. */
void *allocate(size_t count, size_t item_size);
char *copy_text(const char *text);

/* Like sprintf, into a new string that the caller frees. */
char *format_text(const char *format, ...) PRINTF_LIKE(1);

/* As qsort, but equal items keep their order, so that a picture is the same with any C library. */
typedef int CompareFn(const void *first, const void *second);
void sort_items(void *items, size_t count, size_t item_size, CompareFn *compare);

#endif
