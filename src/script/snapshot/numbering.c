#include "script/snapshot/numbering.h"

#include "script/bind/arguments.h"

#include <string.h>

enum { FEWEST_ENTRIES = 32 };

Numbering lp_numbering(lua_State *L, int slot, size_t expected) {
    size_t capacity = FEWEST_ENTRIES;
    while ((capacity - 1) / 2 < expected) capacity *= 2;
    if (lua_rawlen(L, slot) < capacity * sizeof(Numbered)) {
        lp_push_array(L, capacity, sizeof(Numbered));
        lua_replace(L, slot);
    }
    Numbered *entries = memset(lua_touserdata(L, slot), 0, capacity * sizeof *entries);
    return (Numbering){L, slot, entries, capacity - 1, 0};
}

void lp_numbering_grow(Numbering *numbering) {
    Numbering old = *numbering;
    size_t capacity = 2 * (old.mask + 1);
    numbering->entries = lp_push_array(old.L, capacity, sizeof(Numbered));
    numbering->mask = capacity - 1;
    memset(numbering->entries, 0, capacity * sizeof(Numbered));
    for (size_t i = 0; i <= old.mask; i++) {
        if (old.entries[i].key) *numbering_probe(numbering, old.entries[i].key) = old.entries[i];
    }
    lua_replace(old.L, old.slot);
}
