// Finds out whether the game's Detour has the adapter's build flags. Detour has no call for that,
// but each flag changes a layout that can be seen from outside.
#ifndef LOPE_ADAPTERS_DETOUR_FLAGS_H
#define LOPE_ADAPTERS_DETOUR_FLAGS_H

#include "adapters/detour/headers.h"

extern "C" {
#include "base/error.h"
}

#include <cmath>
#include <cstring>
#include <new>
#include <type_traits>

namespace lp {

constexpr bool HAS_LONG_REFS = sizeof(dtPolyRef) == 8;
constexpr bool HAS_VIRTUAL_FILTER = std::is_polymorphic<dtQueryFilter>::value;

inline bool refuse_flag(const char *flag, bool adapter_has_it, lope_error *error) {
    return lp_fail(error, LOPE_ERROR_STATE,
                   "the game's Detour was built %s %s, and lope-detour %s it; build lope-detour "
                   "against the game's own Detour",
                   adapter_has_it ? "without" : "with", flag, adapter_has_it ? "with" : "without");
}

inline const dtMeshTile *first_tile(const dtNavMesh &mesh) {
    for (int i = 0; i < mesh.getMaxTiles(); i++) {
        if (mesh.getTile(i)->header) return mesh.getTile(i);
    }
    return nullptr;
}

// Checks the size of dtPolyRef, which shows in the gap between a tile's links and its detail
// meshes. A NULL tile passes.
inline bool check_tile(const dtMeshTile *tile, lope_error *error) {
    if (!tile) return true;
    const void *end = tile->links + tile->header->maxLinkCount;
    return end == tile->detailMeshes || refuse_flag("DT_POLYREF64", HAS_LONG_REFS, error);
}

inline bool is_no_cost(float word) {
    return word != 0 && std::fabs(word) < 1e-20f;
}

// A plain filter begins with two costs, and a virtual one with a pointer. Read as a float, one half
// of a 64-bit address is far too small to be a cost.
inline bool looks_virtual(const void *filter) {
    float words[2];
    std::memcpy(words, filter, sizeof words);
    return is_no_cost(words[0]) || is_no_cost(words[1]);
}

// Runs the library's constructor, to see whether it puts the costs and flags where our headers do.
inline bool library_has_our_filter() {
    alignas(dtQueryFilter) unsigned char room[2 * sizeof(dtQueryFilter)] = {};
    const dtQueryFilter *made = new (room) dtQueryFilter;
    return made->getAreaCost(0) == 1 && made->getAreaCost(DT_MAX_AREAS - 1) == 1 &&
           made->getIncludeFlags() == 0xffff;
}

// `given` may be NULL.
inline bool check_filters(const dtQueryFilter *given, lope_error *error) {
    bool is_foreign = given && sizeof(void *) == 8 && looks_virtual(given) != HAS_VIRTUAL_FILTER;
    return (!is_foreign && library_has_our_filter()) ||
           refuse_flag("DT_VIRTUAL_QUERYFILTER", HAS_VIRTUAL_FILTER, error);
}

} // namespace lp

#endif
