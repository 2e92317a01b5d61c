#include "plot/map/volumes.h"

#include "support/geometry.h"
#include "support/text.h"

#include <stdlib.h>

#define MAX_LABELLED 40    /* volumes: more labels would hide the map */
#define LONGEST_NAME 24    /* characters */
#define LONGEST_ARROW 40.0 /* px */
#define ARROW_HEAD 7.0     /* px */
#define NAME_DROP 15.0     /* px from the top of a volume to the foot of its name */

/* ---- Outlines ---- */

/* A half edge of a box, turned to point down the page. */
static lope_vec half_edge(const Projection *projection, lope_vec axis, double size) {
    lope_vec edge = project_direction(projection, vec_scale(axis, size / 2));
    edge.z = 0;
    return edge.y < 0 || (edge.y == 0 && edge.x < 0) ? vec_scale(edge, -1) : edge;
}

static int compare_angles(const void *first, const void *second) {
    const lope_vec *a = first, *b = second;
    double from = atan2(fabs(a->y), a->x), to = atan2(fabs(b->y), b->x);
    return (from > to) - (from < to);
}

/* The outline of a box is its three edges in order of their angle, and then the same reversed. */
static MapPolygon shadow_of(const lope_volume_def *def, const Projection *projection) {
    lope_vec edges[] = {half_edge(projection, def->frame.right, def->extent.x),
                        half_edge(projection, def->frame.up, def->extent.y),
                        half_edge(projection, def->frame.forward, def->extent.z)};
    sort_items(edges, COUNT(edges), sizeof *edges, compare_angles);
    lope_point corner = vec_sub(project_point(projection, def->center),
                                vec_add(vec_add(edges[0], edges[1]), edges[2]));
    MapPolygon shadow = {.count = 0};
    for (size_t i = 0; i < 2 * COUNT(edges); i++) {
        shadow.corners[shadow.count++] = corner;
        corner = vec_add_scaled(corner, edges[i % COUNT(edges)], i < COUNT(edges) ? 2 : -2);
    }
    return shadow;
}

MapVolumes map_volumes_gather(const Telemetry *telemetry) {
    size_t count = lope_world_volumes(telemetry->world, NULL, 0);
    lope_volume *volumes = allocate(count, sizeof *volumes);
    lope_world_volumes(telemetry->world, volumes, count);
    MapVolumes map_volumes = {0};
    for (size_t i = 0; i < count; i++) {
        const lope_volume_def *def = lope_volume_get(telemetry->world, volumes[i]);
        LIST_ADD(map_volumes, (MapVolume){def, shadow_of(def, &telemetry->projection),
                                          project_direction(&telemetry->projection, def->flow)});
    }
    free(volumes);
    return map_volumes;
}

static void enclose_polygon(lope_bounds *bounds, const MapPolygon *polygon) {
    for (size_t i = 0; i < polygon->count; i++) enclose(bounds, polygon->corners[i], 0);
}

void map_volumes_enclose(const MapVolumes *map_volumes, lope_bounds *bounds) {
    for (size_t i = 0; i < map_volumes->count; i++)
        enclose_polygon(bounds, &map_volumes->at[i].shadow);
}

bool map_volumes_have(const MapVolumes *map_volumes, bool water) {
    for (size_t i = 0; i < map_volumes->count; i++)
        if (map_volumes->at[i].def->water == water) return true;
    return false;
}

/* ---- Drawing ---- */

static void draw_arrow(FILE *file, lope_point middle, lope_vec flow, double size) {
    lope_vec along = vec_scale((lope_vec){flow.x, flow.y, 0}, 1 / hypot(flow.x, flow.y));
    lope_vec aside = vec_scale((lope_vec){-along.y, along.x, 0}, ARROW_HEAD / 2);
    lope_point tip = vec_add_scaled(middle, along, size / 2),
               neck = vec_sub(tip, vec_scale(along, ARROW_HEAD));
    lope_point shaft[] = {vec_sub(tip, vec_scale(along, size)), tip};
    lope_point head[] = {vec_add(neck, aside), tip, vec_sub(neck, aside)};
    put(file, "<path class='flow' d='");
    svg_polyline(file, shaft, COUNT(shaft));
    svg_polyline(file, head, COUNT(head));
    put(file, "'/>\n");
}

/* An arrow cannot show a flow that is mostly vertical, so the label says "up" or "down". */
static void draw_label(FILE *file, const MapVolume *volume, const MapView *view, double x,
                       double y) {
    lope_vec flow = volume->flow;
    bool named = volume->def->name && *volume->def->name;
    if (!named && vec_length(flow) == 0) return;
    char *name = text_clean(named ? volume->def->name : "");
    put(file, "<text x='%g' y='%g' class='zone middle'>", px(x), px(y));
    svg_escape(file, name, LONGEST_NAME);
    if (vec_length(flow) > 0) put(file, "%s%.3g m/s", named ? ", " : "", vec_length(flow));
    if (!view->oblique && fabs(flow.z) > hypot(flow.x, flow.y))
        put(file, flow.z > 0 ? " up" : " down");
    put(file, "</text>\n");
    free(name);
}

static void annotate(FILE *file, const MapVolume *volume, const MapView *view,
                     const MapPolygon *seen) {
    lope_bounds bounds = no_bounds();
    enclose_polygon(&bounds, seen);
    lope_point middle = vec_lerp(bounds.min, bounds.max, 0.5);
    double room = fmin(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    /* The arrow is off the middle, where a trail most often runs. */
    if (rounded(hypot(volume->flow.x, volume->flow.y), 3) > 0)
        draw_arrow(file, (lope_point){middle.x, middle.y + room / 5, 0}, volume->flow,
                   clamp(room / 2, 2 * ARROW_HEAD, LONGEST_ARROW));
    draw_label(file, volume, view, middle.x, bounds.min.y + NAME_DROP);
}

void draw_volumes(FILE *file, const MapVolumes *map_volumes, const MapView *view) {
    for (size_t i = 0; i < map_volumes->count; i++) {
        const MapVolume *volume = &map_volumes->at[i];
        MapPolygon seen = polygon_on_page(view, volume->shadow);
        if (seen.count < 3) continue;
        put(file, "<path class='%s' d='", volume->def->water ? "water" : "volume");
        svg_polygon(file, seen.corners, seen.count);
        put(file, "'/>\n");
        if (map_volumes->count <= MAX_LABELLED) annotate(file, volume, view, &seen);
    }
}
