#include "script/census.h"

uint32_t lp_owner_named(const char *name) {
    uint32_t hash = 0x811c9dc5U; /* FNV-1a */
    for (; *name; name++) hash = (hash ^ (unsigned char)*name) * 0x01000193U;
    return hash | 1;
}

static Sample *slot_of(Census *census, const void *block) {
    uint64_t hash = (uint64_t)(uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15);
    return &census->samples[(hash >> 32) % CENSUS_SLOTS];
}

void lp_census_note(Census *census, const void *old, const void *block, size_t size,
                    const char *owner) {
    Sample *slot = slot_of(census, old);
    if (slot->block == old) *slot = (Sample){0};
    if (!owner || census->interval == 0) return;
    census->passed += size;
    if (census->passed < census->interval) return;
    Sample sample = {block, lp_owner_named(owner), (uint32_t)(census->passed / census->interval)};
    census->passed %= census->interval;
    slot = slot_of(census, block);
    if (sample.weight > slot->weight) *slot = sample;
}

static uint64_t held_by(const Census *census, uint32_t owner) {
    uint64_t weight = 0;
    for (size_t i = 0; owner && i < CENSUS_SLOTS; i++)
        weight += census->samples[i].owner == owner ? census->samples[i].weight : 0;
    return weight;
}

uint32_t lp_census_take_largest(Census *census) {
    uint32_t largest = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < CENSUS_SLOTS; i++) {
        uint64_t held = held_by(census, census->samples[i].owner);
        if (held > most) most = held, largest = census->samples[i].owner;
    }
    for (size_t i = 0; i < CENSUS_SLOTS; i++) {
        if (census->samples[i].owner == largest) census->samples[i] = (Sample){0};
    }
    return largest;
}
