#include "support/list.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory) {
    if (memory) return memory;
    complain("out of memory");
    exit(EXIT_FAULT);
}

void *list_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (items && wanted <= *capacity) return items;
    *capacity = wanted + wanted / 2 + 1;
    return or_exit(realloc(items, *capacity * item_size));
}

void *allocate(size_t count, size_t item_size) {
    return or_exit(calloc(count ? count : 1, item_size));
}

char *copy_text(const char *text) {
    return or_exit(strdup(text));
}

char *format_text(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = allocate(size, 1);
    (void)vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the count
static void merge_sort(char *items, char *spare, size_t count, size_t size, CompareFn *compare) {
    if (count < 2) return;
    size_t half = count / 2;
    char *right = items + half * size, *end = items + count * size;
    merge_sort(items, spare, half, size, compare);
    merge_sort(right, spare, count - half, size, compare);
    memcpy(spare, items, half * size);
    for (char *left = spare; left < spare + half * size; items += size) {
        char **least = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(items, *least, size);
        *least += size;
    }
}

void sort_items(void *items, size_t count, size_t item_size, CompareFn *compare) {
    char *spare = allocate(count / 2, item_size);
    merge_sort(items, spare, count, item_size, compare);
    free(spare);
}
