#include "base/memory.h"

#include "base/def.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static void *system_resize(void *user, void *memory, size_t old_size, size_t new_size) {
    (void)user, (void)old_size;
    if (new_size > 0) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

bool lp_allocator_take(lope_allocator *out, const lope_allocator *given, lope_error *error) {
    *out = (lope_allocator){.size = sizeof *out, .resize = system_resize};
    return lp_def_take(out, given, "lope_allocator", error) &&
           (out->resize || lp_refuse(error, "the allocator has no resize function"));
}

/* An empty block still gets a byte, because a size of 0 means "free". */
static size_t block_size(size_t count, size_t item_size) {
    return count > 0 ? count * item_size : 1;
}

void *lp_alloc(const lope_allocator *allocator, size_t count, size_t item_size) {
    if (count > SIZE_MAX / item_size) return NULL;
    size_t size = block_size(count, item_size);
    void *memory = allocator->resize(allocator->user, NULL, 0, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void lp_free(const lope_allocator *allocator, void *memory, size_t count, size_t item_size) {
    if (!memory) return;
    lope_allocator kept = *allocator; /* the allocator may live in the block */
    kept.resize(kept.user, memory, block_size(count, item_size), 0);
}

char *lp_copy_text(const lope_allocator *allocator, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = lp_alloc(allocator, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void lp_free_text(const lope_allocator *allocator, const char *text) {
    if (text) lp_free(allocator, (char *)text, strlen(text) + 1, 1);
}

bool lp_grow(const lope_allocator *allocator, void *items_pointer, size_t *capacity, size_t wanted,
             size_t item_size) {
    if (wanted > SIZE_MAX / 2 / item_size) return false;
    size_t grown = *capacity < 4 ? 8 : 2 * *capacity;
    if (grown < wanted) grown = wanted;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = allocator->resize(allocator->user, items, *capacity * item_size, grown * item_size);
    if (!items) return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

void lp_remove_from(void *pointers, size_t *count, const void *pointer) {
    char *at = pointers, *last = at + --*count * sizeof pointer;
    while (memcmp(at, (const void *)&pointer, sizeof pointer) != 0) at += sizeof pointer;
    memmove(at, at + sizeof pointer, (size_t)(last - at));
}
