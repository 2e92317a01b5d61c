#include "routes.h"

#include "geometry.h"
#include "trails.h"

#include <stdlib.h>
#include <string.h>

#define MAX_KEPT 8192   /* points for each mover; past that, the older half goes */
#define MAX_DRAWN 12000 /* points of all movers together; the latest are drawn */

/* ---- Keeping ---- */

/* The point of the latest route that is nearest to `point`. `after` is the mark that follows it. */
static lope_point nearest_on_route(const Routes *routes, lope_point point, size_t *after) {
    const Mark *marks = routes->marks.at;
    lope_point best = marks[routes->latest].position;
    *after = routes->latest + 1;
    for (size_t i = routes->latest + 1; i < routes->marks.count; i++) {
        lope_point from = marks[i - 1].position, to = marks[i].position;
        lope_vec way = subtract(to, from);
        double share = dot(way, way) > 0 ? dot(subtract(point, from), way) / dot(way, way) : 0;
        lope_point near = between(from, to, clamp(share, 0, 1));
        if (distance(near, point) >= distance(best, point)) continue;
        best = near;
        *after = i;
    }
    return best;
}

static void cut_latest(Routes *routes) {
    size_t after = 0;
    lope_point end = nearest_on_route(routes, routes->left_at, &after);
    routes->marks.count = after;
    LIST_ADD(routes->marks, (Mark){MARK_PATH, end, 0, false});
}

static void drop_marks(Routes *routes, size_t from, size_t to) {
    Mark *marks = routes->marks.at;
    memmove(marks + from, marks + to, (routes->marks.count - to) * sizeof *marks);
    routes->marks.count -= to - from;
}

/* After a detour, a mover takes up its route again part of the way along. */
static void add_route(Routes *routes, const lope_path *path, const Plan *plan, lope_point here) {
    if (routes->marks.count > MAX_KEPT) drop_marks(routes, 0, routes->marks.count / 2);
    routes->latest = routes->marks.count;
    add_waypoints(&routes->marks, path, plan, MAX_KEPT);
    size_t after = 0;
    routes->marks.at[routes->latest].position = nearest_on_route(routes, here, &after);
    drop_marks(routes, routes->latest + 1, after);
}

void track_route(Track *track, lope_path *path, const Plan *plan) {
    Routes *routes = &track->routes;
    lope_point here = plan_point(plan, track->now.position);
    if (path != routes->path) {
        if (routes->path) cut_latest(routes);
        add_route(routes, path, plan, here);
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

static void put_routes(FILE *file, const Marks *marks, size_t first, const View *view) {
    LIST(lope_point) line = {0};
    for (size_t i = first; i <= marks->count; i++) {
        const Mark *mark = i < marks->count ? &marks->at[i] : NULL;
        if (!mark || mark->kind == MARK_PATH_START || mark->hidden) {
            svg_polyline(file, line.at, line.count);
            line.count = 0;
        }
        if (mark && !mark->hidden) LIST_ADD(line, to_page(view, mark->position));
    }
    free(line.at);
}

/* They are one element, so that a way which many take is no darker for it. */
void draw_routes(FILE *file, const Chronicle *chronicle, const View *view) {
    bool open = false;
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        const Marks *marks = &chronicle->tracks.at[i]->routes.marks;
        size_t allowed = 2 + MAX_DRAWN / chronicle->tracks.count;
        if (marks->count == 0) continue;
        if (!open) put(file, "<path class='route%s' d='", is_crowd(chronicle) ? " many" : "");
        open = true;
        put_routes(file, marks, marks->count > allowed ? marks->count - allowed : 0, view);
    }
    if (open) put(file, "'/>\n");
}
