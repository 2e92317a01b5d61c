/* Handles with a generation count. An id is generation << 32 | index, and is never 0; its top bit
 * is never set. A slot whose generations have run out is retired, so no id comes round again. */
#ifndef LOPE_BASE_SLOTS_H
#define LOPE_BASE_SLOTS_H

#include "base/memory.h"

#define LAST_GENERATION UINT32_C(0x7fffffff)

typedef struct Slot {
    void *object; /* NULL while free */
    uint32_t generation;
    uint32_t next_free; /* index + 1; 0 for none */
} Slot;

typedef struct Slots {
    LP_ARRAY(Slot) slots;
    uint32_t first_free; /* index + 1; 0 for none */
    size_t live;
} Slots;

/* 0 when there is no memory. */
uint64_t lp_slots_add(Slots *slots, const lope_allocator *allocator, void *object);

/* The id must be live. */
void lp_slots_remove(Slots *slots, uint64_t id);

/* NULL for an id that is stale, or was never given out. */
static inline void *slots_get(const Slots *slots, uint64_t id) {
    uint32_t index = (uint32_t)id;
    if (index >= slots->slots.count) return NULL;
    const Slot *slot = &slots->slots.items[index];
    return slot->generation == id >> 32 ? slot->object : NULL;
}

#endif
