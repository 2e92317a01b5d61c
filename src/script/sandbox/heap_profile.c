#include "script/sandbox/heap_profile.h"

#include <stdbool.h>

uint32_t lp_owner_named(const char *name) {
    uint32_t hash = 0x811c9dc5U; /* FNV-1a */
    for (; *name; name++) hash = (hash ^ (unsigned char)*name) * 0x01000193U;
    return hash | 1;
}

static Sample *slot_of(Census *census, const void *block) {
    uint64_t hash = (uint64_t)(uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15);
    return &census->samples[(hash >> 32) % CENSUS_SLOTS];
}

void lp_census_note(Census *census, const void *old, const void *block, size_t size, Owner owner) {
    Sample *slot = slot_of(census, old);
    if (slot->block == old) *slot = (Sample){0};
    if (!owner.name || census->interval == 0) return;
    census->passed += size;
    if (census->passed < census->interval) return;
    Sample sample = {block, owner.mover, lp_owner_named(owner.name),
                     (uint32_t)(census->passed / census->interval)};
    census->passed %= census->interval;
    slot = slot_of(census, block);
    if (sample.weight > slot->weight) *slot = sample;
}

static bool belongs(const Sample *sample, Leaker leaker) {
    return sample->owner == leaker.owner && (!leaker.mover || sample->mover == leaker.mover);
}

static uint64_t held_by(const Census *census, Leaker leaker) {
    uint64_t weight = 0;
    for (size_t i = 0; leaker.owner && i < CENSUS_SLOTS; i++)
        weight += belongs(&census->samples[i], leaker) ? census->samples[i].weight : 0;
    return weight;
}

/* Of the behaviours; or, given one, of its movers. */
static Leaker find_largest(const Census *census, uint32_t owner) {
    Leaker largest = {0};
    uint64_t most = 0;
    for (const Sample *sample = census->samples; sample < census->samples + CENSUS_SLOTS;
         sample++) {
        if (owner && sample->owner != owner) continue;
        Leaker suspect = {sample->owner, owner ? sample->mover : 0};
        uint64_t held = held_by(census, suspect);
        if (held > most) most = held, largest = suspect;
    }
    return largest;
}

void lp_census_forget(Census *census, Leaker leaker) {
    for (size_t i = 0; i < CENSUS_SLOTS; i++) {
        if (belongs(&census->samples[i], leaker)) census->samples[i] = (Sample){0};
    }
}

Leaker lp_census_take_largest(Census *census) {
    Leaker all = find_largest(census, 0), one = find_largest(census, all.owner);
    Leaker largest = 4 * held_by(census, one) > held_by(census, all) ? one : all;
    lp_census_forget(census, largest);
    return largest;
}
