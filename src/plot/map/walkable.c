#include "plot/map/walkable.h"

#include "plot/map/level.h"
#include "support/geometry.h"

#include <stdlib.h>

#define BLEED 4.0        /* spacings beyond the map, so the cropped edge is hidden */
#define LEAST_CELL 3.0   /* px, of the grid of highest floors */
#define ROUGHNESS 0.3    /* spacings of outline error, which smooths the lattice */
#define LEAST_STRAY 0.3  /* px */
#define MAX_POINTS 12000 /* in all the outlines; past it they get coarser */
#define WASH 0.16        /* of the way from white to an island's colour */

/* ---- Gathering ---- */

static lope_surface surface_of(const lope_world *world, const Track *track) {
    return lope_world_surface_for(world, lope_mover_tuning(world, track->mover));
}

static const Track *choose_owner(const Telemetry *telemetry) {
    const Track *first = NULL;
    for (size_t i = 0; i < telemetry->live.count; i++) {
        const Track *track = telemetry->live.at[i];
        if (!surface_of(telemetry->world, track).id) continue;
        if (track->blocks) return track;
        if (!first) first = track;
    }
    return first;
}

typedef struct Crop {
    const Projection *projection;
    lope_bounds bounds;
} Crop;

static bool is_in_crop(const void *user, lope_point point) {
    const Crop *crop = user;
    lope_point at = project_point(crop->projection, point);
    lope_point min = crop->bounds.min, max = crop->bounds.max;
    return at.x >= min.x && at.x <= max.x && at.y >= min.y && at.y <= max.y;
}

Walkable walkable_gather(const Telemetry *telemetry, const MapView *view) {
    const lope_world *world = telemetry->world;
    lope_surface surface = {0};
    size_t count = lope_world_surfaces(world, &surface, 1);
    const Track *owner = count > 1 ? choose_owner(telemetry) : NULL;
    if (owner) surface = surface_of(world, owner);
    const lope_surface_facts *facts = lope_surface_get(world, surface);
    if (!facts) return (Walkable){0};
    Crop crop = {&telemetry->projection, no_bounds()};
    enclose(&crop.bounds, view->bounds.min, BLEED * facts->spacing);
    enclose(&crop.bounds, view->bounds.max, BLEED * facts->spacing);
    return (Walkable){surface_graph_build(world, surface, is_in_crop, &crop), facts->island_count,
                      owner ? owner->name : NULL};
}

/* ---- Floors ---- */

/* The height of the highest node in or beside each square of the map. */
typedef struct HeightGrid {
    const MapView *view;
    double cell; /* m */
    size_t columns, rows;
    double *heights;
} HeightGrid;

static double *top_at(const HeightGrid *grid, double x, double y) {
    lope_point min = grid->view->bounds.min;
    size_t column = (size_t)clamp((x - min.x) / grid->cell, 0, (double)grid->columns - 1);
    size_t row = (size_t)clamp((y - min.y) / grid->cell, 0, (double)grid->rows - 1);
    return &grid->heights[row * grid->columns + column];
}

static void raise_grid(const HeightGrid *grid, lope_point at) {
    for (int across = -1; across <= 1; across++) {
        for (int down = -1; down <= 1; down++) {
            double *top = top_at(grid, at.x + across * grid->cell, at.y + down * grid->cell);
            *top = fmax(*top, at.z);
        }
    }
}

static HeightGrid find_grid(const SurfaceGraph *graph, const Projection *projection,
                            const MapView *view) {
    HeightGrid grid = {view, .cell = fmax(graph->spacing, LEAST_CELL / view->scale)};
    grid.columns = 1 + (size_t)(view->page.width / view->scale / grid.cell);
    grid.rows = 1 + (size_t)(view->page.height / view->scale / grid.cell);
    grid.heights = allocate(grid.columns * grid.rows, sizeof *grid.heights);
    for (size_t i = 0; i < grid.columns * grid.rows; i++) grid.heights[i] = -INFINITY;
    for (size_t i = 0; i < graph->nodes.count; i++)
        raise_grid(&grid, project_point(projection, graph->nodes.at[i].position));
    return grid;
}

/* A node is under another floor only if a higher node is near and a solid is overhead. The first
 * alone may be a cliff, and the second alone may be a ceiling. */
void walkable_find_lower_floors(Walkable *walkable, const Telemetry *telemetry,
                                const MapView *view) {
    SurfaceGraph *graph = &walkable->graph;
    const Projection *projection = &telemetry->projection;
    HeightGrid grid = find_grid(graph, projection, view);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        GraphNode *node = &graph->nodes.at[i];
        lope_point chest = vec_add_scaled(node->position, projection->frame.up, graph->spacing);
        lope_point at = project_point(projection, chest);
        double rise = *top_at(&grid, at.x, at.y) - at.z;
        node->hidden =
            rise > 0 &&
            look_down(telemetry->world, chest, vec_scale(projection->frame.up, -1)).distance < rise;
    }
    free(grid.heights);
}

/* ---- Outlines ---- */

typedef enum StrokeStyle { STROKE_NONE, STROKE_FILL, STROKE_BORDER, STROKE_UNDER } StrokeStyle;

/* A range of `Outlines.points`, which are in pixels. */
typedef struct Stroke {
    StrokeStyle style;
    size_t island, first, count;
} Stroke;

typedef struct Outlines {
    const SurfaceGraph *graph;
    const Projection *projection;
    const MapView *view;
    bool *seen; /* edges */
    LIST(lope_point) points;
    LIST(Stroke) strokes;
} Outlines;

static void add_point(Outlines *outlines, uint32_t node) {
    lope_point position = outlines->graph->nodes.at[node].position;
    LIST_ADD(outlines->points,
             to_page(outlines->view, project_point(outlines->projection, position)));
    LIST_LAST(outlines->strokes).count++;
}

static void begin_stroke(Outlines *outlines, StrokeStyle style, uint32_t node) {
    size_t island = outlines->graph->nodes.at[node].island;
    LIST_ADD(outlines->strokes, (Stroke){style, island, outlines->points.count, 0});
    add_point(outlines, node);
}

/* From above, a lower floor is filled like any other. */
static bool is_filled(const Outlines *outlines, uint32_t first) {
    const HalfEdge *edges = outlines->graph->edges.at;
    if (edges[first].border || !outlines->view->oblique) return !edges[first].border;
    for (uint32_t at = first; !outlines->graph->nodes.at[edges[at].to].hidden; at = edges[at].next)
        if (edges[at].next == first) return true;
    return false;
}

static bool bounds_fill(const Outlines *outlines, uint32_t edge) {
    return is_filled(outlines, edge) && !is_filled(outlines, twin_of(edge));
}

/* Holes wind the other way, so the outlines of one path leave them open. */
static void trace_fill(Outlines *outlines, uint32_t at) {
    const HalfEdge *edges = outlines->graph->edges.at;
    begin_stroke(outlines, STROKE_FILL, edges[at].from);
    while (!outlines->seen[at]) {
        outlines->seen[at] = true;
        add_point(outlines, edges[at].to);
        at = edges[at].next;
        while (!bounds_fill(outlines, at)) at = edges[twin_of(at)].next;
    }
}

static StrokeStyle border_style(const Outlines *outlines, const HalfEdge *edge) {
    const GraphNode *nodes = outlines->graph->nodes.at;
    if (!nodes[edge->from].hidden && !nodes[edge->to].hidden) return STROKE_BORDER;
    return outlines->view->oblique ? STROKE_NONE : STROKE_UNDER;
}

static void trace_border(Outlines *outlines, uint32_t at) {
    const HalfEdge *edges = outlines->graph->edges.at;
    for (StrokeStyle last = STROKE_NONE; !outlines->seen[at]; at = edges[at].next) {
        StrokeStyle style = border_style(outlines, &edges[at]);
        if (style != STROKE_NONE && style != last) begin_stroke(outlines, style, edges[at].from);
        if (style != STROKE_NONE) add_point(outlines, edges[at].to);
        outlines->seen[at] = true;
        last = style;
    }
}

static void trace(Outlines *outlines) {
    outlines->seen = allocate(outlines->graph->edges.count, sizeof *outlines->seen);
    for (uint32_t edge = 0; edge < outlines->graph->edges.count; edge++) {
        if (outlines->seen[edge]) continue;
        if (outlines->graph->edges.at[edge].border) {
            trace_border(outlines, edge);
        } else if (bounds_fill(outlines, edge)) {
            trace_fill(outlines, edge);
        }
    }
    free(outlines->seen);
}

/* Returns how many points are left in all. A loop that is smaller than `tolerance` loses them all.
 */
static size_t thin(Outlines *outlines, double tolerance) {
    size_t total = 0;
    for (size_t i = 0; i < outlines->strokes.count; i++) {
        Stroke *stroke = &outlines->strokes.at[i];
        lope_point *points = &outlines->points.at[stroke->first];
        stroke->count = simplify_line(points, stroke->count, tolerance);
        if (stroke->count == 2 && flat_distance(points[0], points[1]) < tolerance)
            stroke->count = 0;
        total += stroke->count;
    }
    return total;
}

Colour island_ink(size_t island, bool fill) {
    const uint32_t stops[] = {0xffffff, island_colour(island)};
    return colour_between(stops, COUNT(stops), fill ? WASH : 1);
}

static void draw_strokes(FILE *file, const Outlines *outlines, StrokeStyle style, size_t colour) {
    static const char *const styles[] = {[STROKE_FILL] = "class='walkable' fill",
                                         [STROKE_BORDER] = "class='border' stroke",
                                         [STROKE_UNDER] = "class='border under' stroke"};
    Colour ink = island_ink(colour, style == STROKE_FILL);
    bool open = false;
    for (size_t i = 0; i < outlines->strokes.count; i++) {
        const Stroke *stroke = &outlines->strokes.at[i];
        if (stroke->style != style || stroke->count == 0) continue;
        if (island_colour(stroke->island) != island_colour(colour)) continue;
        if (!open) put(file, "<path %s='%s' d='", styles[style], ink.text);
        open = true;
        svg_polyline(file, &outlines->points.at[stroke->first], stroke->count);
    }
    if (open) put(file, "'/>\n");
}

void draw_walkable(FILE *file, const Walkable *walkable, const Projection *projection,
                   const MapView *view) {
    Outlines outlines = {.graph = &walkable->graph, .projection = projection, .view = view};
    trace(&outlines);
    double tolerance = fmax(LEAST_STRAY, ROUGHNESS * walkable->graph.spacing * view->scale);
    while (thin(&outlines, tolerance) > MAX_POINTS) tolerance *= M_SQRT2;
    for (StrokeStyle style = STROKE_FILL; style <= STROKE_UNDER; style++)
        for (size_t colour = 1; colour <= ISLAND_COLOURS; colour++)
            draw_strokes(file, &outlines, style, colour);
    free(outlines.points.at);
    free(outlines.strokes.at);
}
