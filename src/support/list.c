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
    char *text = NULL;
    size_t size = 0;
    FILE *stream = or_exit(open_memstream(&text, &size));
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stream, format, arguments);
    va_end(arguments);
    return or_exit(fclose(stream) == 0 ? text : NULL);
}
