#include "volumes.h"

#include "geometry.h"
#include "text.h"

#include <stdlib.h>

#define MAX_LABELLED 40    /* volumes: among more, names and arrows would be all that is seen */
#define LONGEST_NAME 24    /* characters */
#define LONGEST_ARROW 40.0 /* px */
#define ARROW_HEAD 7.0     /* px */
#define NAME_DROP 15.0     /* px from the top of a volume to the foot of its name */

/* ---- Shadows ---- */

/* A half edge of a box, turned to point down the page. */
static lope_vec half_edge(const Plan *plan, lope_vec axis, double size) {
    lope_vec edge = plan_direction(plan, times(axis, size / 2));
    edge.z = 0;
    return edge.y < 0 || (edge.y == 0 && edge.x < 0) ? times(edge, -1) : edge;
}

static int compare_angles(const void *first, const void *second) {
    const lope_vec *a = first, *b = second;
    double from = atan2(fabs(a->y), a->x), to = atan2(fabs(b->y), b->x);
    return (from > to) - (from < to);
}

/* The outline of a box is its three edges in order of their angle, and then the same reversed. */
static Polygon shadow_of(const lope_volume_def *def, const Plan *plan) {
    lope_vec edges[] = {half_edge(plan, def->frame.right, def->extent.x),
                        half_edge(plan, def->frame.up, def->extent.y),
                        half_edge(plan, def->frame.forward, def->extent.z)};
    qsort(edges, COUNT(edges), sizeof *edges, compare_angles);
    lope_point corner =
        subtract(plan_point(plan, def->center), add(add(edges[0], edges[1]), edges[2]));
    Polygon shadow = {.count = 0};
    for (size_t i = 0; i < 2 * COUNT(edges); i++) {
        shadow.corners[shadow.count++] = corner;
        corner = add(corner, times(edges[i % COUNT(edges)], i < COUNT(edges) ? 2 : -2));
    }
    return shadow;
}

Zones zones_gather(const Chronicle *chronicle) {
    size_t count = lope_world_volumes(chronicle->world, NULL, 0);
    lope_volume *volumes = allocate(count, sizeof *volumes);
    lope_world_volumes(chronicle->world, volumes, count);
    Zones zones = {0};
    for (size_t i = 0; i < count; i++) {
        const lope_volume_def *def = lope_volume_get(chronicle->world, volumes[i]);
        LIST_ADD(zones, (Zone){def, shadow_of(def, &chronicle->plan),
                               plan_direction(&chronicle->plan, def->flow)});
    }
    free(volumes);
    return zones;
}

static void enclose_polygon(lope_bounds *bounds, const Polygon *polygon) {
    for (size_t i = 0; i < polygon->count; i++) enclose(bounds, polygon->corners[i], 0);
}

void zones_enclose(const Zones *zones, lope_bounds *bounds) {
    for (size_t i = 0; i < zones->count; i++) enclose_polygon(bounds, &zones->at[i].shadow);
}

bool zones_have(const Zones *zones, bool water) {
    for (size_t i = 0; i < zones->count; i++)
        if (zones->at[i].def->water == water) return true;
    return false;
}

/* ---- Drawing ---- */

static void draw_arrow(FILE *file, lope_point middle, lope_vec flow, double size) {
    lope_vec along = times((lope_vec){flow.x, flow.y, 0}, 1 / hypot(flow.x, flow.y));
    lope_vec aside = times((lope_vec){-along.y, along.x, 0}, ARROW_HEAD / 2);
    lope_point tip = add(middle, times(along, size / 2)),
               neck = subtract(tip, times(along, ARROW_HEAD));
    lope_point shaft[] = {subtract(tip, times(along, size)), tip};
    lope_point head[] = {add(neck, aside), tip, subtract(neck, aside)};
    put(file, "<path class='flow' d='");
    svg_polyline(file, shaft, COUNT(shaft));
    svg_polyline(file, head, COUNT(head));
    put(file, "'/>\n");
}

/* No arrow can show a flow that is mostly up or down, so the label says it. */
static void draw_label(FILE *file, const Zone *zone, const View *view, double x, double y) {
    lope_vec flow = zone->flow;
    bool named = zone->def->name && *zone->def->name;
    if (!named && length(flow) == 0) return;
    char *name = text_clean(named ? zone->def->name : "");
    put(file, "<text x='%g' y='%g' class='zone middle'>", px(x), px(y));
    svg_escape(file, name, LONGEST_NAME);
    if (length(flow) > 0) put(file, "%s%.3g m/s", named ? ", " : "", length(flow));
    if (!view->oblique && fabs(flow.z) > hypot(flow.x, flow.y))
        put(file, flow.z > 0 ? " up" : " down");
    put(file, "</text>\n");
    free(name);
}

static void annotate(FILE *file, const Zone *zone, const View *view, const Polygon *seen) {
    lope_bounds bounds = no_bounds();
    enclose_polygon(&bounds, seen);
    lope_point middle = between(bounds.min, bounds.max, 0.5);
    double room = fmin(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    /* The arrow is off the middle, where a trail most often runs. */
    if (rounded(hypot(zone->flow.x, zone->flow.y), 3) > 0)
        draw_arrow(file, (lope_point){middle.x, middle.y + room / 5, 0}, zone->flow,
                   clamp(room / 2, 2 * ARROW_HEAD, LONGEST_ARROW));
    draw_label(file, zone, view, middle.x, bounds.min.y + NAME_DROP);
}

void draw_zones(FILE *file, const Zones *zones, const View *view) {
    for (size_t i = 0; i < zones->count; i++) {
        const Zone *zone = &zones->at[i];
        Polygon seen = polygon_on_page(view, zone->shadow);
        if (seen.count < 3) continue;
        put(file, "<path class='%s' d='", zone->def->water ? "water" : "volume");
        svg_polygon(file, seen.corners, seen.count);
        put(file, "'/>\n");
        if (zones->count <= MAX_LABELLED) annotate(file, zone, view, &seen);
    }
}
