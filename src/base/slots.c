#include "base/slots.h"

static size_t free_count(const Slots *slots) {
    return slots->slots.count - slots->live;
}

static uint32_t take_lowest_free(Slots *slots) {
    Slot *items = slots->slots.items;
    size_t count = free_count(slots) - 1, at = 0;
    uint32_t lowest = items[0].heap, last = items[count].heap;
    for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
        if (child + 1 < count && items[child + 1].heap < items[child].heap) child++;
        if (last < items[child].heap) break;
        items[at].heap = items[child].heap;
    }
    items[at].heap = last;
    return lowest;
}

uint64_t lp_slots_add(Slots *slots, const lope_allocator *allocator, void *object) {
    uint32_t index = (uint32_t)slots->slots.count;
    if (free_count(slots) > 0) {
        index = take_lowest_free(slots);
    } else if (index == DEAD_SLOT || !lp_push(allocator, &slots->slots, (Slot){0})) {
        return 0;
    }
    Slot *slot = &slots->slots.items[index];
    slot->object = object;
    slot->generation = slots->removals + 1;
    slots->live++;
    return (uint64_t)slot->generation << 32 | index;
}

void lp_slots_remove(Slots *slots, uint64_t id) {
    Slot *items = slots->slots.items;
    uint32_t index = (uint32_t)id;
    size_t at = free_count(slots);
    for (; at > 0 && items[(at - 1) / 2].heap > index; at = (at - 1) / 2)
        items[at].heap = items[(at - 1) / 2].heap;
    items[at].heap = index;
    items[index].object = NULL;
    slots->live--;
    slots->removals = (slots->removals + 1) % LAST_GENERATION;
}

/* Free indices are listed in rising order, which is already a min-heap. */
void lp_slots_recount(Slots *slots) {
    size_t free = 0;
    for (uint32_t i = 0; i < slots->slots.count; i++) {
        if (!slots->slots.items[i].object) slots->slots.items[free++].heap = i;
    }
    slots->live = slots->slots.count - free;
}
