/* The numbers that a snapshot has given to what it holds, by address or by digest: a hash table
 * with linear probing. It lives in a userdata, so an error cannot leak it. */
#ifndef LOPE_SCRIPT_SNAPSHOT_NUMBERING_H
#define LOPE_SCRIPT_SNAPSHOT_NUMBERING_H

#include "base/bytes.h"
#include "script/bind/binding.h"

typedef struct Numbered {
    uint64_t key; /* 0 for a free entry */
    lua_Integer number;
} Numbered;

typedef struct Numbering {
    lua_State *L;
    int slot; /* the stack index of its userdata */
    Numbered *entries;
    size_t mask, count;
} Numbering;

/* Returns an empty numbering, which reuses the userdata at `slot` if that is large enough. */
Numbering lp_numbering(lua_State *L, int slot, size_t expected);
void lp_numbering_grow(Numbering *numbering);

/* The key's entry, or else the free one where it belongs. */
static inline Numbered *numbering_probe(const Numbering *numbering, uint64_t key) {
    size_t at = (size_t)(digest_whole(0, key) >> 32) & numbering->mask;
    while (numbering->entries[at].key && numbering->entries[at].key != key)
        at = (at + 1) & numbering->mask;
    return &numbering->entries[at];
}

/* The number that the key has. If it has none, it is given ++*last, and the result is 0. */
static inline lua_Integer number_or_add(Numbering *numbering, uint64_t key, lua_Integer *last) {
    Numbered *entry = numbering_probe(numbering, key);
    if (entry->key) return entry->number;
    *entry = (Numbered){key, ++*last};
    if (++numbering->count > numbering->mask / 2) lp_numbering_grow(numbering);
    return 0;
}

#endif
