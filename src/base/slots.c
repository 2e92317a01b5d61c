#include "base/slots.h"

uint64_t lp_slots_add(Slots *slots, const lope_allocator *allocator, void *object) {
    if (slots->first_free == 0) {
        if (slots->slots.count == UINT32_MAX) return 0;
        if (!lp_push(allocator, &slots->slots, (Slot){0})) return 0;
        slots->first_free = (uint32_t)slots->slots.count;
    }
    uint32_t index = slots->first_free - 1;
    Slot *slot = &slots->slots.items[index];
    slots->first_free = slot->next_free;
    slots->live++;
    *slot = (Slot){object, slot->generation + 1, 0};
    return (uint64_t)slot->generation << 32 | index;
}

void lp_slots_remove(Slots *slots, uint64_t id) {
    uint32_t index = (uint32_t)id;
    Slot *slot = &slots->slots.items[index];
    slot->object = NULL;
    slots->live--;
    if (slot->generation == LAST_GENERATION) return;
    slot->next_free = slots->first_free;
    slots->first_free = index + 1;
}
