/* Who holds the heap, from a sample of its blocks. The script that asks for the last byte is often
 * not the one that has leaked the rest. */
#ifndef LOPE_SCRIPT_SANDBOX_HEAP_PROFILE_H
#define LOPE_SCRIPT_SANDBOX_HEAP_PROFILE_H

#include <stddef.h>
#include <stdint.h>

enum { CENSUS_SLOTS = 1024 };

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

typedef struct Sample {
    const void *block; /* NULL for a free slot */
    uint64_t mover;
    uint32_t owner;
    uint32_t weight; /* in intervals */
} Sample;

typedef struct Census {
    size_t interval; /* bytes between samples; 0 takes none */
    size_t passed;   /* since the last */
    Sample samples[CENSUS_SLOTS];
} Census;

/* Never 0. */
uint32_t lp_owner_named(const char *name);

/* Notes that a block was made, resized or freed. */
void lp_census_note(Census *census, const void *old, const void *block, size_t size, Owner owner);

/* Leaves what it holds now out of later counts. */
void lp_census_forget(Census *census, Leaker leaker);

/* The behaviour that holds the most, and the mover that has over a quarter of that, if one has.
 * What they hold is then left out of later counts. */
Leaker lp_census_take_largest(Census *census);

#endif
