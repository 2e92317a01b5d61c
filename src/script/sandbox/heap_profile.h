/* Who holds the heap, from a sample of its blocks. The script that asks for the last byte is often
 * not the one that has leaked the rest. */
#ifndef LOPE_SCRIPT_SANDBOX_HEAP_PROFILE_H
#define LOPE_SCRIPT_SANDBOX_HEAP_PROFILE_H

#include <stddef.h>
#include <stdint.h>

enum { HEAP_PROFILE_SLOTS = 1024 };

/* A behaviour on one mover. A NULL name is nobody. */
typedef struct Owner {
    const char *name;
    uint64_t mover;
} Owner;

/* A behaviour, as lp_owner_named gives it, or 0 for none; and one mover, or 0 for all. */
typedef struct Leaker {
    uint32_t owner;
    uint64_t mover;
} Leaker;

typedef struct HeapSample {
    const void *block; /* NULL for a free slot */
    uint64_t mover;
    uint32_t owner;
    uint32_t weight; /* in intervals */
} HeapSample;

typedef struct HeapProfile {
    size_t interval; /* bytes between samples; 0 takes none */
    size_t passed;   /* since the last */
    HeapSample samples[HEAP_PROFILE_SLOTS];
} HeapProfile;

/* Never 0. */
uint32_t lp_owner_named(const char *name);

/* Notes that a block was made, resized or freed. */
void lp_heap_profile_note(HeapProfile *heap_profile, const void *old, const void *block,
                          size_t size, Owner owner);

/* Leaves what it holds now out of later counts. */
void lp_heap_profile_forget(HeapProfile *heap_profile, Leaker leaker);

/* The behaviour that holds the most, and the mover that has over a quarter of that, if one has.
 * What they hold is then left out of later counts. */
Leaker lp_heap_profile_take_largest(HeapProfile *heap_profile);

#endif
