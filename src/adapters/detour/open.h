// Checks whether one leg of a route is still open. A leg lies within one polygon or along one
// off-mesh link, which can be found again from the leg's ends. So the adapter stores no routes.
#ifndef LOPE_ADAPTERS_DETOUR_OPEN_H
#define LOPE_ADAPTERS_DETOUR_OPEN_H

#include "adapters/detour/headers.h"

#include <cfloat>
#include <cmath>

namespace lp {

// The tolerance for a point on a polygon is ON_POLYGON, plus ROUNDINGS float steps at the point's
// distance from the origin.
constexpr float ON_POLYGON = 0.02f; // m
constexpr float ROUNDINGS = 8;

// This is added to a tile's climb, because neighbouring detail meshes may differ in height at their
// shared edge.
constexpr float HEIGHT_SLACK = 0.2f; // m

constexpr int MOST_LAYERS = 32; // of tiles at one place, as in Detour's own queries

inline float slack_at(const float *point) {
    return ON_POLYGON + ROUNDINGS * FLT_EPSILON * std::sqrt(dtVlenSqr(point));
}

struct LegSearch final : dtPolyQuery {
    LegSearch(const dtNavMeshQuery &given, const float *start, const float *end)
        : query(given), from(start), to(end), slack(slack_at(start)) {
    }

    void process(const dtMeshTile *tile, dtPoly **, dtPolyRef *refs, int count) override {
        for (int i = 0; i < count && !found; i++) found = holds_leg(*tile, refs[i]);
    }

    bool holds_leg(const dtMeshTile &tile, dtPolyRef polygon) const {
        return holds(tile, polygon, from) && holds(tile, polygon, to);
    }

    bool holds(const dtMeshTile &tile, dtPolyRef polygon, const float *point) const {
        float nearest[3];
        return dtStatusSucceed(query.closestPointOnPoly(polygon, point, nearest, nullptr)) &&
               dtVdist2D(point, nearest) <= slack &&
               std::fabs(point[1] - nearest[1]) <= tile.header->walkableClimb + HEIGHT_SLACK;
    }

    const dtNavMeshQuery &query;
    const float *from, *to;
    float slack;
    bool found = false;
};

inline bool is_on_open_link(const LegSearch &leg, const dtQueryFilter &filter,
                            const dtMeshTile &tile) {
    dtPolyRef base = leg.query.getAttachedNavMesh()->getPolyRefBase(&tile);
    for (int i = 0; i < tile.header->offMeshConCount; i++) {
        dtPolyRef link = base | dtPolyRef(tile.offMeshCons[i].poly);
        if (leg.holds_leg(tile, link) && leg.query.isValidPolyRef(link, &filter)) return true;
    }
    return false;
}

// Polygons are looked for within `height` of the leg.
inline bool is_open(const dtNavMeshQuery &query, const dtQueryFilter &filter, float height,
                    const float *from, const float *to) {
    LegSearch leg(query, from, to);
    float middle[3];
    dtVlerp(middle, from, to, 0.5f);
    float half[3] = {leg.slack, height, leg.slack};
    query.queryPolygons(middle, half, &filter, &leg);

    // A link is stored in the tile where it starts, and ends in that tile or a neighbour.
    const dtNavMesh &mesh = *query.getAttachedNavMesh();
    int x, y;
    mesh.calcTileLoc(middle, &x, &y);
    for (int around = 0; around < 9 && !leg.found; around++) {
        const dtMeshTile *tiles[MOST_LAYERS];
        int count = mesh.getTilesAt(x + around % 3 - 1, y + around / 3 - 1, tiles, MOST_LAYERS);
        for (int i = 0; i < count && !leg.found; i++)
            leg.found = is_on_open_link(leg, filter, *tiles[i]);
    }
    return leg.found;
}

} // namespace lp

#endif
