#include "script/sandbox/heap_profile.h"

#include "base/bytes.h"

uint32_t lp_owner_named(const char *name) {
    return (uint32_t)lp_digest_bytes(0, name, strlen(name)) | 1;
}

static HeapSample *slot_of(HeapProfile *heap_profile, const void *block) {
    uint64_t hash = digest_whole(0, (uintptr_t)block);
    return &heap_profile->samples[(hash >> 32) % HEAP_PROFILE_SLOTS];
}

void lp_heap_profile_note(HeapProfile *heap_profile, const void *old, const void *block,
                          size_t size, Owner owner) {
    HeapSample *slot = slot_of(heap_profile, old);
    if (slot->block == old) *slot = (HeapSample){0};
    if (!owner.name || heap_profile->interval == 0) return;
    heap_profile->passed += size;
    if (heap_profile->passed < heap_profile->interval) return;
    HeapSample sample = {block, owner.mover, lp_owner_named(owner.name),
                         (uint32_t)(heap_profile->passed / heap_profile->interval)};
    heap_profile->passed %= heap_profile->interval;
    slot = slot_of(heap_profile, block);
    if (sample.weight > slot->weight) *slot = sample;
}

static bool belongs(const HeapSample *sample, Leaker leaker) {
    return sample->owner == leaker.owner && (!leaker.mover || sample->mover == leaker.mover);
}

static uint64_t held_by(const HeapProfile *heap_profile, Leaker leaker) {
    uint64_t weight = 0;
    for (size_t i = 0; leaker.owner && i < HEAP_PROFILE_SLOTS; i++)
        weight += belongs(&heap_profile->samples[i], leaker) ? heap_profile->samples[i].weight : 0;
    return weight;
}

/* Returns the behaviour that holds the most memory or, if `owner` is not 0, that behaviour's mover
 * that holds the most. */
static Leaker find_largest(const HeapProfile *heap_profile, uint32_t owner) {
    Leaker largest = {0};
    uint64_t most = 0;
    for (const HeapSample *sample = heap_profile->samples;
         sample < heap_profile->samples + HEAP_PROFILE_SLOTS; sample++) {
        if (owner && sample->owner != owner) continue;
        Leaker suspect = {sample->owner, owner ? sample->mover : 0};
        uint64_t held = held_by(heap_profile, suspect);
        if (held > most) most = held, largest = suspect;
    }
    return largest;
}

void lp_heap_profile_forget(HeapProfile *heap_profile, Leaker leaker) {
    for (size_t i = 0; i < HEAP_PROFILE_SLOTS; i++) {
        if (belongs(&heap_profile->samples[i], leaker)) heap_profile->samples[i] = (HeapSample){0};
    }
}

Leaker lp_heap_profile_take_largest(HeapProfile *heap_profile) {
    Leaker all = find_largest(heap_profile, 0), one = find_largest(heap_profile, all.owner);
    Leaker largest = 4 * held_by(heap_profile, one) > held_by(heap_profile, all) ? one : all;
    lp_heap_profile_forget(heap_profile, largest);
    return largest;
}
