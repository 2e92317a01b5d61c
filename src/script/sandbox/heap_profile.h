/* A sampling heap profiler, which finds the behaviour that holds the memory. The script that
 * reaches the limit is often not the one that leaked. */
#ifndef LOPE_SCRIPT_SANDBOX_HEAP_PROFILE_H
#define LOPE_SCRIPT_SANDBOX_HEAP_PROFILE_H

#include <stddef.h>
#include <stdint.h>

enum { HEAP_PROFILE_SLOTS = 1024 };

/* A behaviour on one mover. The name is NULL outside a callback. */
typedef struct Owner {
    const char *name;
    uint64_t mover;
} Owner;

/* `owner` is a result of lp_owner_named, or 0 for no behaviour. `mover` is an id, or 0 for all
 * movers. */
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
    size_t passed;   /* bytes since the last sample */
    HeapSample samples[HEAP_PROFILE_SLOTS];
} HeapProfile;

/* Hashes a behaviour's name. The result is never 0. */
uint32_t lp_owner_named(const char *name);

/* Notes that a block was made, resized or freed. */
void lp_heap_profile_note(HeapProfile *heap_profile, const void *old, const void *block,
                          size_t size, Owner owner);

/* Drops the leaker's samples, so that the memory it holds now is not counted again. */
void lp_heap_profile_forget(HeapProfile *heap_profile, Leaker leaker);

/* Returns the behaviour that holds the most memory, with the mover that holds over a quarter of
 * that, if one does. Their samples are then dropped. */
Leaker lp_heap_profile_take_largest(HeapProfile *heap_profile);

#endif
