/* Slots as bytes: each one's generation, and the order of the free ones, which decides the handles
 * that are given out next. */
#include "gravity/frame.h"
#include "world/save/save.h"

void lp_slots_write(Writer *writer, const Slots *slots) {
    const Slot *items = slots->slots.items;
    write_varint(writer, slots->slots.count);
    for (size_t i = 0; i < slots->slots.count; i++) write_varint(writer, items[i].generation);
    for (uint32_t at = slots->first_free; at; at = items[at - 1].next_free)
        write_varint(writer, at);
    write_varint(writer, 0);
    write_varint(writer, slots->live);
}

void lp_roster_write_id(Writer *writer, uint64_t id) {
    write_varint(writer, (uint32_t)id);
}

/* While they are read, the last free slot is linked to itself, so that every free one has a link.
 */
static bool read_free(Source *source, Slots *slots) {
    uint32_t *link = &slots->first_free;
    for (uint64_t at; (at = read_varint(&source->reader)) != 0;) {
        Slot *slot = at <= slots->slots.count ? &slots->slots.items[at - 1] : NULL;
        if (!slot || slot->next_free || slot->generation == LAST_GENERATION)
            return lp_damaged(source, "a free handle is wrong");
        *link = slot->next_free = (uint32_t)at;
        link = &slot->next_free;
    }
    return true;
}

bool lp_roster_read(Source *source, Roster *roster, size_t *count) {
    Slots *slots = &roster->slots;
    size_t size = read_count(&source->reader, 1);
    if (size >= UINT32_MAX) return lp_damaged(source, "there are too many handles");
    if (!lp_reserve(source->allocator, &slots->slots, size)) return lp_no_memory(source->error);
    while (slots->slots.count < size) {
        uint64_t generation = read_varint(&source->reader);
        if (generation == 0 || generation > LAST_GENERATION)
            return lp_damaged(source, "a handle is wrong");
        slots->slots.items[slots->slots.count++] = (Slot){.generation = (uint32_t)generation};
    }
    if (!read_free(source, slots)) return false;
    *count = read_count(&source->reader, 1);
    return source_holds(source, *count <= size, "there are more objects than handles") &&
           (lp_reserve(source->allocator, &roster->objects, *count) || lp_no_memory(source->error));
}

bool lp_roster_read_id(Source *source, const Roster *roster, uint64_t *id) {
    uint64_t index = read_varint(&source->reader);
    const Slot *slot = index < roster->slots.slots.count ? &roster->slots.slots.items[index] : NULL;
    if (!slot || slot->object || slot->next_free) return lp_damaged(source, "a handle is not free");
    *id = (uint64_t)slot->generation << 32 | index;
    return source_holds(source, true, "");
}

void lp_roster_put(Roster *roster, uint64_t id, void *object) {
    roster->slots.slots.items[(uint32_t)id].object = object;
    roster->slots.live++;
    roster->objects.items[roster->objects.count++] = object;
}

void lp_roster_commit(Roster *roster, Slots *slots) {
    Slots old = *slots;
    *slots = roster->slots;
    roster->slots = old;
    for (uint32_t at = slots->first_free; at; at = slots->slots.items[at - 1].next_free) {
        Slot *slot = &slots->slots.items[at - 1];
        if (slot->next_free == at) slot->next_free = 0;
    }
}

void lp_roster_release(Roster *roster, const lope_allocator *allocator) {
    lp_free_array(allocator, &roster->slots.slots);
    lp_free_array(allocator, &roster->objects);
}

bool lp_frame_is_sound(Source *source, const lope_frame *frame) {
    return source_holds(source, lp_check_frame(frame, NULL), "a frame is not square");
}
