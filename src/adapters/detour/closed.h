// Whether a point is on a polygon that the filter refuses. Detour's queries cannot tell: no filter
// passes a polygon whose flags have been cleared.
#ifndef LOPE_ADAPTERS_DETOUR_CLOSED_H
#define LOPE_ADAPTERS_DETOUR_CLOSED_H

#include "adapters/detour/open.h"

namespace lp {

// Two stacked floors are always further apart than this.
constexpr float SAME_FLOOR = 0.5f; // m

struct ClosedSearch {
    bool finds_in(const dtMeshTile &tile) const {
        dtPolyRef base = query.getAttachedNavMesh()->getPolyRefBase(&tile);
        for (int i = 0; i < tile.header->offMeshBase; i++) { // links come after the ground
            dtPolyRef polygon = base | dtPolyRef(i);
            if (!query.isValidPolyRef(polygon, &filter) && is_near(polygon)) return true;
        }
        return false;
    }

    bool is_near(dtPolyRef polygon) const {
        float nearest[3];
        if (dtStatusFailed(query.closestPointOnPoly(polygon, point, nearest, nullptr)))
            return false;
        for (int axis = 0; axis < 3; axis++) {
            if (std::fabs(nearest[axis] - point[axis]) > extents[axis]) return false;
        }
        return dtVdistSqr(point, nearest) < square_to_open;
    }

    const dtNavMeshQuery &query;
    const dtQueryFilter &filter;
    const float *point, *extents;
    float square_to_open;
};

// A closed polygon counts if it is within the extents and nearer than `open`, which is the nearest
// open ground or null. A point just over or under open ground needs no search.
inline bool is_on_closed_ground(const dtNavMeshQuery &query, const dtQueryFilter &filter,
                                const float *point, const float *extents, const float *open) {
    if (open && dtVdist2D(point, open) <= slack_at(point) &&
        std::fabs(point[1] - open[1]) <= SAME_FLOOR)
        return false;
    ClosedSearch search = {query, filter, point, extents, open ? dtVdistSqr(point, open) : FLT_MAX};
    const dtNavMesh &mesh = *query.getAttachedNavMesh();
    float min[3], max[3];
    dtVsub(min, point, extents);
    dtVadd(max, point, extents);
    int min_x, min_y, max_x, max_y;
    mesh.calcTileLoc(min, &min_x, &min_y);
    mesh.calcTileLoc(max, &max_x, &max_y);
    for (int y = min_y; y <= max_y; y++) {
        for (int x = min_x; x <= max_x; x++) {
            const dtMeshTile *tiles[MOST_LAYERS];
            int count = mesh.getTilesAt(x, y, tiles, MOST_LAYERS);
            for (int i = 0; i < count; i++) {
                if (search.finds_in(*tiles[i])) return true;
            }
        }
    }
    return false;
}

} // namespace lp

#endif
