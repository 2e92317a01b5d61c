#include "plot/map/routes.h"

#include "plot/map/trails.h"
#include "support/geometry.h"

#include <stdlib.h>
#include <string.h>

#define MAX_KEPT 8192   /* points for each mover; past that, the older half goes */
#define MAX_DRAWN 12000 /* points of all movers together; the latest are drawn */

/* ---- Recording ---- */

/* The point of the latest route that is nearest to `point`. `after` is the mark that follows it. */
static lope_point nearest_on_route(const RouteHistory *routes, lope_point point, size_t *after) {
    const TrackMark *marks = routes->marks.at;
    lope_point best = marks[routes->latest].position;
    *after = routes->latest + 1;
    for (size_t i = routes->latest + 1; i < routes->marks.count; i++) {
        lope_point from = marks[i - 1].position, to = marks[i].position;
        lope_vec way = vec_sub(to, from);
        double share =
            vec_dot(way, way) > 0 ? vec_dot(vec_sub(point, from), way) / vec_dot(way, way) : 0;
        lope_point near = vec_lerp(from, to, clamp(share, 0, 1));
        if (vec_distance(near, point) >= vec_distance(best, point)) continue;
        best = near;
        *after = i;
    }
    return best;
}

static void cut_latest(RouteHistory *routes) {
    size_t after = 0;
    lope_point end = nearest_on_route(routes, routes->left_at, &after);
    routes->marks.count = after;
    LIST_ADD(routes->marks, (TrackMark){MARK_PATH, end, 0, false});
}

static void drop_marks(RouteHistory *routes, size_t from, size_t to) {
    TrackMark *marks = routes->marks.at;
    memmove(marks + from, marks + to, (routes->marks.count - to) * sizeof *marks);
    routes->marks.count -= to - from;
}

/* After a detour, a mover takes up its route again part of the way along. */
static void add_route(RouteHistory *routes, const lope_path *path, const Projection *projection,
                      lope_point here) {
    if (routes->marks.count > MAX_KEPT) drop_marks(routes, 0, routes->marks.count / 2);
    routes->latest = routes->marks.count;
    add_waypoints(&routes->marks, path, projection, MAX_KEPT);
    size_t after = 0;
    routes->marks.at[routes->latest].position = nearest_on_route(routes, here, &after);
    drop_marks(routes, routes->latest + 1, after);
}

void track_route(Track *track, lope_path *path, const Projection *projection) {
    RouteHistory *routes = &track->routes;
    lope_point here = project_point(projection, track->now.position);
    if (path != routes->path) {
        if (routes->path) cut_latest(routes);
        add_route(routes, path, projection, here);
        lope_path_release(routes->path);
        routes->path = lope_path_retain(path); /* so that a new one cannot take its address */
    }
    routes->left_at = here;
}

void track_end_route(Track *track) {
    lope_path_release(track->routes.path);
    track->routes.path = NULL;
}

/* ---- Drawing ---- */

static void put_routes(FILE *file, const Marks *marks, size_t first, const MapView *view) {
    LIST(lope_point) line = {0};
    for (size_t i = first; i <= marks->count; i++) {
        const TrackMark *mark = i < marks->count ? &marks->at[i] : NULL;
        if (!mark || mark->kind == MARK_PATH_START || mark->hidden) {
            svg_polyline(file, line.at, line.count);
            line.count = 0;
        }
        if (mark && !mark->hidden) LIST_ADD(line, to_page(view, mark->position));
    }
    free(line.at);
}

/* All routes are one SVG element, so that overlapping routes do not darken. */
void draw_routes(FILE *file, const Telemetry *telemetry, const MapView *view) {
    bool open = false;
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        const Marks *marks = &telemetry->tracks.at[i]->routes.marks;
        size_t allowed = 2 + MAX_DRAWN / telemetry->tracks.count;
        if (marks->count == 0) continue;
        if (!open) put(file, "<path class='route%s' d='", is_crowd(telemetry) ? " many" : "");
        open = true;
        put_routes(file, marks, marks->count > allowed ? marks->count - allowed : 0, view);
    }
    if (open) put(file, "'/>\n");
}
