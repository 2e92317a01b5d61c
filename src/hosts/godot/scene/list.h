/* A list of pointers that grows. */
#ifndef LOPE_GODOT_LIST_H
#define LOPE_GODOT_LIST_H

#include "hosts/godot/bridge/variant.h"

#include <stdlib.h>

typedef struct List {
    void **items;
    size_t count, capacity;
} List;

/* Returns the item's index. */
static inline size_t list_add(List *list, void *item) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 8;
        list->items = realloc(list->items, list->capacity * sizeof *list->items);
        if (!list->items) abort();
    }
    list->items[list->count] = item;
    return list->count++;
}

/* Moves the last item into the gap, and returns that item. */
static inline void *list_take(List *list, size_t index) {
    return list->items[index] = list->items[--list->count];
}

/* Godot's Dictionary serves as a hash table of pointers. A missing key gives NULL. */
static inline void *table_find(Var table, Var key) {
    Var found = gd_lookup(table, key);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return gd_type(found) == GD_TYPE(INT) ? (void *)(intptr_t)gd_to_int(found) : NULL;
}

static inline void table_put(Var table, Var key, void *item) {
    if (item) {
        gd_store(table, key, gd_int((intptr_t)item));
    } else {
        gd_call(table, "erase", key);
    }
}

#endif
