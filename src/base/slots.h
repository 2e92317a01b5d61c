/* Handles with a generation count. An id is generation << 32 | index, and is never 0; its top bit
 * is never set.
 *
 * A new object takes the lowest free slot and the table's present generation, which rises at each
 * removal. So the ids still to come follow from the live ones and one number, and a snapshot needs
 * no history. An id can come round again only after 2^31 removals. */
#ifndef LOPE_BASE_SLOTS_H
#define LOPE_BASE_SLOTS_H

#include "base/memory.h"

#define LAST_GENERATION UINT32_C(0x7fffffff)

/* No slot's index has this bit, so an id with it is never valid. */
#define DEAD_SLOT UINT32_C(0x80000000)

typedef struct Slot {
    void *object; /* NULL while free */
    uint32_t generation;
    uint32_t heap; /* an entry of the min-heap of free indices, which is no longer than the table */
} Slot;

typedef struct Slots {
    LP_ARRAY(Slot) slots;
    uint32_t removals; /* the present generation, less 1 */
    size_t live;
} Slots;

/* 0 when there is no memory. */
uint64_t lp_slots_add(Slots *slots, const lope_allocator *allocator, void *object);

/* The id must be live. */
void lp_slots_remove(Slots *slots, uint64_t id);

/* Rebuilds the free list and the count, after objects and generations were written directly. */
void lp_slots_recount(Slots *slots);

/* NULL for an id that is stale, or was never given out. */
static inline void *slots_get(const Slots *slots, uint64_t id) {
    uint32_t index = (uint32_t)id;
    if (index >= slots->slots.count) return NULL;
    const Slot *slot = &slots->slots.items[index];
    return slot->generation == id >> 32 ? slot->object : NULL;
}

#endif
