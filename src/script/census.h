/* Who holds the heap, from a sample of its blocks. The script that asks for the last byte is often
 * not the one that has leaked the rest. */
#ifndef LOPE_SCRIPT_CENSUS_H
#define LOPE_SCRIPT_CENSUS_H

#include <stddef.h>
#include <stdint.h>

enum { CENSUS_SLOTS = 1024 };

typedef struct Sample {
    const void *block; /* NULL for a free slot */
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

/* Notes that a block was made, resized or freed. A NULL `owner` is nobody. */
void lp_census_note(Census *census, const void *old, const void *block, size_t size,
                    const char *owner);

/* The owner of the most, or 0. What it holds is then left out of later counts. */
uint32_t lp_census_take_largest(Census *census);

#endif
