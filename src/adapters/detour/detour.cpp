// Fills a world's `route` callback from a Detour navigation mesh.
#include <lope/detour.h>

extern "C" {
#include "base/def.h"
#include "base/error.h"
}

#include "adapters/detour/closed.h"
#include "adapters/detour/flags.h"
#include "adapters/detour/headers.h"
#include "adapters/detour/open.h"

#include <cmath>
#include <cstddef>
#include <cstdio>
#include <new>

namespace {

// These limits are Detour's: its hash table has a quarter as many buckets as nodes, and a node's
// index has 16 bits.
constexpr size_t LEAST_NODES = 4, MOST_NODES = 65535;
constexpr double MOST_EXTENT = 1000; // m

// The ground under a segment is sampled at this spacing, at no more than MOST_SAMPLES places. The
// route gets another point wherever the segment is further from the ground than the tolerance.
constexpr float SAMPLE_SPACING = 0.5f, HEIGHT_TOLERANCE = 0.1f; // m
constexpr int MOST_SAMPLES = 64;

struct DetourPoint {
    float at[3];
};

// An array of plain values, from Detour's allocator.
template <class T> struct Buffer {
    explicit Buffer(size_t count)
        : items(static_cast<T *>(dtAlloc(count * sizeof(T), DT_ALLOC_PERM))), capacity(int(count)) {
    }
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer() {
        dtFree(items);
    }

    T *const items;
    const int capacity;
};

} // namespace

// A corridor has no more polygons than the search has nodes, and each adds at most a crossing and a
// corner. So no route is too long for these buffers.
struct lope_detour {
    explicit lope_detour(const lope_detour_def &given)
        : def(given), corridor(def.max_nodes), points(2 * def.max_nodes + 2),
          entered(2 * def.max_nodes + 2) {
        if (!def.filter) def.filter = &usual_filter;
    }

    lope_detour_def def;
    dtQueryFilter usual_filter;
    dtNavMeshQuery query;
    Buffer<dtPolyRef> corridor;
    Buffer<DetourPoint> points;
    Buffer<dtPolyRef> entered; // the polygon that the route goes into at each point
    bool has_seen_tile = false;
    bool is_foreign = false; // the mesh is from a Detour with other flags
};

namespace {

DetourPoint place_of(lope_vec v) {
    return {{float(v.x), float(v.y), float(v.z)}};
}

// ---- Laying a route on the ground ----

// A straight part of a route, within one polygon.
struct LegSampler {
    const dtNavMeshQuery &query;
    dtPolyRef polygon;
    lope_route_request *request;
};

// Projects a point onto the detail mesh. Detour's straight path has only the heights of the
// polygons' corners.
DetourPoint on_ground(const LegSampler &leg, DetourPoint place) {
    DetourPoint nearest = place;
    leg.query.closestPointOnPoly(leg.polygon, place.at, nearest.at, nullptr);
    place.at[1] = nearest.at[1];
    return place;
}

void hand_over(lope_route_request *request, const DetourPoint &place) {
    request->add(request, {place.at[0], place.at[1], place.at[2]});
}

// Douglas-Peucker simplification: adds the samples between `first` and `last` that are needed to
// follow the ground's height.
void add_rises(const LegSampler &leg, const DetourPoint *first, const DetourPoint *last) {
    const DetourPoint *worst = nullptr;
    float most = HEIGHT_TOLERANCE, climb = last->at[1] - first->at[1];
    for (const DetourPoint *sample = first + 1; sample < last; sample++) {
        float line = first->at[1] + climb * float(sample - first) / float(last - first);
        float gap = std::fabs(sample->at[1] - line);
        if (gap <= most) continue;
        most = gap;
        worst = sample;
    }
    if (!worst) return;
    add_rises(leg, first, worst);
    hand_over(leg.request, *worst);
    add_rises(leg, worst, last);
}

// Adds the leg's points to the route, except its start. Returns the leg's end.
DetourPoint add_leg(const LegSampler &leg, const DetourPoint &from, const DetourPoint &to) {
    int count = int(dtMin(dtVdist2D(from.at, to.at) / SAMPLE_SPACING + 1, float(MOST_SAMPLES)));
    DetourPoint samples[MOST_SAMPLES + 1];
    samples[0] = from;
    for (int i = 1; i < count; i++) {
        dtVlerp(samples[i].at, from.at, to.at, float(i) / float(count));
        samples[i] = on_ground(leg, samples[i]);
    }
    samples[count] = on_ground(leg, to);
    add_rises(leg, samples, samples + count);
    hand_over(leg.request, samples[count]);
    return samples[count];
}

void add_route(const lope_detour &detour, int count, lope_route_request *request) {
    DetourPoint here = detour.points.items[0];
    hand_over(request, here);
    for (int i = 1; i < count; i++) {
        here = add_leg({detour.query, detour.entered.items[i - 1], request}, here,
                       detour.points.items[i]);
    }
}

// ---- Searching ----

struct Endpoint {
    dtPolyRef polygon; // 0 for none
    DetourPoint place;
};

Endpoint find_end(const lope_detour &detour, lope_point point) {
    Endpoint end = {};
    detour.query.findNearestPoly(place_of(point).at, place_of(detour.def.extents).at,
                                 detour.def.filter, &end.polygon, end.place.at);
    return end;
}

bool is_on_closed_ground(const lope_detour &detour, lope_point point, const Endpoint &open) {
    return lp::is_on_closed_ground(detour.query, *detour.def.filter, place_of(point).at,
                                   place_of(detour.def.extents).at,
                                   open.polygon ? open.place.at : nullptr);
}

void say(const lope_detour_def &def, lope_log_level level, const lope_error &message) {
    if (def.log) {
        def.log(def.log_user, level, message.message);
    } else {
        (void)std::fprintf(stderr, "%s\n", message.message);
    }
}

void warn_of_limit(const lope_detour_def &def, const lope_route_request &request) {
    lope_error warning;
    lp_set_error(&warning, LOPE_ERROR_STATE,
                 "Detour gave up on a route to (%s, %s, %s) at its limit of %zu nodes; give "
                 "lope_detour_def a larger max_nodes",
                 lp_number(request.to.x).text, lp_number(request.to.y).text,
                 lp_number(request.to.z).text, def.max_nodes);
    say(def, LOPE_LOG_WARNING, warning);
}

bool is_whole(dtStatus status) {
    return dtStatusSucceed(status) &&
           !dtStatusDetail(status, DT_PARTIAL_RESULT | DT_BUFFER_TOO_SMALL);
}

// Returns the number of points in the straight path, or 0 if the path does not reach the goal.
int find_points(lope_detour &detour, const Endpoint &start, const Endpoint &goal,
                const lope_route_request &request) {
    int polygons = 0, count = 0;
    dtStatus status = detour.query.findPath(start.polygon, goal.polygon, start.place.at,
                                            goal.place.at, detour.def.filter, detour.corridor.items,
                                            &polygons, detour.corridor.capacity);
    if (!is_whole(status)) {
        if (dtStatusDetail(status, DT_OUT_OF_NODES)) warn_of_limit(detour.def, request);
        return 0;
    }
    status = detour.query.findStraightPath(start.place.at, goal.place.at, detour.corridor.items,
                                           polygons, detour.points.items->at, nullptr,
                                           detour.entered.items, &count, detour.points.capacity,
                                           DT_STRAIGHTPATH_ALL_CROSSINGS);
    return is_whole(status) ? count : 0;
}

bool check_def(const lope_detour_def &def, lope_error *error) {
    return lp_check_given(def.mesh, "the mesh", error) &&
           lp_check_range(def.extents.x, 0, MOST_EXTENT, "extents.x", "m", error) &&
           lp_check_range(def.extents.y, 0, MOST_EXTENT, "extents.y", "m", error) &&
           lp_check_range(def.extents.z, 0, MOST_EXTENT, "extents.z", "m", error) &&
           lp_check_range(double(def.max_nodes), LEAST_NODES, MOST_NODES, "max_nodes", "", error) &&
           (def.mesh->getMaxTiles() > 0 || lp_refuse(error, "the mesh has not been initialized")) &&
           lp::check_filters(def.filter, error) && lp::check_tile(lp::first_tile(*def.mesh), error);
}

// Checks the build flags against the first tile. A streamed mesh may have had no tile when the
// adapter was created.
bool can_read_mesh(lope_detour &detour) {
    const dtMeshTile *tile = detour.has_seen_tile ? nullptr : lp::first_tile(*detour.def.mesh);
    if (!tile) return !detour.is_foreign;
    lope_error error;
    detour.has_seen_tile = true;
    detour.is_foreign = !lp::check_tile(tile, &error);
    if (detour.is_foreign) say(detour.def, LOPE_LOG_ERROR, error);
    return !detour.is_foreign;
}

} // namespace

void lope_detour_def_init(lope_detour_def *def, size_t size) {
    lope_detour_def defaults = {};
    defaults.size = sizeof defaults;
    defaults.extents = {2, 4, 2};
    defaults.max_nodes = 8192;
    lp_def_give(def, size, &defaults);
}

lope_detour *lope_detour_create(const lope_detour_def *given, lope_error *error) {
    lope_detour_def def = lope_detour_defaults();
    if (!lp_def_take(&def, given, "lope_detour_def", error) || !check_def(def, error))
        return nullptr;
    void *memory = dtAlloc(sizeof(lope_detour), DT_ALLOC_PERM);
    lope_detour *detour = memory ? new (memory) lope_detour(def) : nullptr;
    if (detour && detour->corridor.items && detour->points.items && detour->entered.items &&
        dtStatusSucceed(detour->query.init(def.mesh, int(def.max_nodes))))
        return detour;
    lope_detour_destroy(detour);
    (void)lp_no_memory(error);
    return nullptr;
}

void lope_detour_destroy(lope_detour *detour) {
    if (!detour) return;
    detour->~lope_detour();
    dtFree(detour);
}

lope_route_result lope_detour_route(void *user, lope_route_request *request) {
    if (!user || !request) return LOPE_ROUTE_NO_SURFACE;
    lope_detour &detour = *static_cast<lope_detour *>(user);
    if (!can_read_mesh(detour)) return LOPE_ROUTE_UNREACHABLE;
    bool can_check = request->size >= offsetof(lope_route_request, way_back) + sizeof(lope_vec);
    if (can_check && request->checking) {
        bool open = lp::is_open(detour.query, *detour.def.filter, float(detour.def.extents.y),
                                place_of(request->from).at, place_of(request->to).at);
        return open ? LOPE_ROUTE_FOUND : LOPE_ROUTE_UNREACHABLE;
    }
    if (can_check) request->may_close = true;
    Endpoint start = find_end(detour, request->from), goal = find_end(detour, request->to);
    bool is_shut_in = is_on_closed_ground(detour, request->from, start);
    if (is_shut_in && can_check) {
        lope_vec from = request->from, back = request->way_back;
        start = find_end(detour, {from.x + back.x, from.y + back.y, from.z + back.z});
    }
    if (!start.polygon) return is_shut_in ? LOPE_ROUTE_UNREACHABLE : LOPE_ROUTE_START_OFF_SURFACE;
    if (!goal.polygon) return LOPE_ROUTE_GOAL_OFF_SURFACE;
    int count = find_points(detour, start, goal, *request);
    if (count == 0) return LOPE_ROUTE_UNREACHABLE;
    if (can_check) request->goal_closed = is_on_closed_ground(detour, request->to, goal);
    if (is_shut_in) request->add(request, request->from);
    add_route(detour, count, request);
    return LOPE_ROUTE_FOUND;
}
