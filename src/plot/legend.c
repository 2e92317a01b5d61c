#include "plot/legend.h"

#include "plot/body_outline.h"
#include "plot/map/oblique.h"
#include "plot/map/trails.h"
#include "plot/telemetry/summary.h"
#include "support/geometry.h"
#include "support/text.h"

#include <string.h>

/* All in pixels. */
#define LEGEND_HEIGHT 58.0
#define EXTRAS_HEIGHT 24.0
#define LEAST_SCALE_BAR 60.0
#define RAMP_WIDTH 144.0
#define RAMP_STEPS 16
#define KEY_LINE 22.0
#define KEY_COLUMNS 2
#define SYMBOL_WIDTH 28.0

/* The world's axis that a direction lies along, or "" if there is none. */
static const char *axis_name(lope_vec direction) {
    static const char *const names[] = {"+x", "-x", "+y", "-y", "+z", "-z"};
    const double parts[] = {direction.x, direction.y, direction.z};
    for (size_t i = 0; i < COUNT(parts); i++)
        if (rounded(fabs(parts[i]), 3) == 1) return names[2 * i + (parts[i] < 0)];
    return "";
}

void draw_scale(FILE *file, const MapView *view, const Projection *projection) {
    double metres = round_step(LEAST_SCALE_BAR / view->scale), width = metres * view->scale;
    double x = view->page.x + view->page.width - width, y = view->page.y - 14;
    put(file, "<path class='scale' d='M%g %gv5h%gv-5'/>\n", px(x), px(y - 3), px(width));
    svg_text(file, x + width / 2, y - 4, "small middle", "%g m", metres);
    const char *right = axis_name(projection->frame.right),
               *top = axis_name(projection->frame.forward);
    if (*right && *top)
        svg_text(file, x - 24, y + 2, "small end", "%s &#8594; &#160; %s &#8593;", right, top);
}

static void draw_ramp(FILE *file, double x, double y, Colour (*colour)(double share)) {
    for (int i = 0; i < RAMP_STEPS; i++)
        put(file, "<rect x='%g' y='%g' width='%g' height='9' fill='%s'/>\n",
            px(x + i * RAMP_WIDTH / RAMP_STEPS), px(y),
            px(RAMP_WIDTH * (RAMP_STEPS - i) / RAMP_STEPS),
            colour((double)i / (RAMP_STEPS - 1)).text);
}

/* Returns the width of the entry. */
static double draw_range(FILE *file, double x, double y, const char *title, double low, double high,
                         const char *unit, Colour (*colour)(double share)) {
    draw_ramp(file, x, y - 10, colour);
    svg_text(file, x, y + 14, "small", "%g", rounded(low, 1));
    svg_text(file, x + RAMP_WIDTH / 2 - 8, y + 14, "small middle", "%s", title);
    svg_text(file, x + RAMP_WIDTH, y + 14, "small end", "%g %s", rounded(high, 1), unit);
    return RAMP_WIDTH + SYMBOL_WIDTH;
}

static double draw_caption(FILE *file, double x, double y, const char *caption) {
    svg_text(file, x + SYMBOL_WIDTH - 1, y + 4, "small", "%s", caption);
    return SYMBOL_WIDTH + text_width(strlen(caption)) + 4;
}

static double items_height(LegendItems items) {
    bool any = items.oblique || items.jumps || items.water || items.volumes || items.movable;
    return any ? EXTRAS_HEIGHT : 0;
}

double legend_height(LegendItems items) {
    bool navigation = items.routes || items.walkable->islands;
    return LEGEND_HEIGHT + items_height(items) + (navigation ? EXTRAS_HEIGHT : 0);
}

static double draw_patch(FILE *file, double x, double y, const char *look, const char *caption) {
    svg_rect(file, (Rect){x + 1, y - 6, 20, 12}, look);
    return draw_caption(file, x, y, caption);
}

static double draw_stroke(FILE *file, double x, double y, const char *style, const char *caption) {
    put(file, "<path class='%s' d='M%g %gh20'/>\n", style, px(x), px(y));
    return draw_caption(file, x, y, caption);
}

static double draw_oblique_items(FILE *file, double x, double y, LegendItems items) {
    double left = x;
    for (size_t i = 0; i < COUNT(axis_names); i++)
        x += draw_stroke(file, x, y, axis_names[i], axis_names[i]);
    if (items.cameras) {
        draw_camera(file, (lope_point){x + 4, y, 0}, (lope_vec){0.8, 0, 0});
        x += draw_caption(file, x, y, "camera");
    }
    if (items.fields) x += draw_stroke(file, x, y, "reach", "gravity field");
    return x - left;
}

static void draw_items(FILE *file, double x, double y, LegendItems items) {
    if (items.oblique) x += draw_oblique_items(file, x, y, items);
    if (items.water) x += draw_patch(file, x, y, "class='water'", "water");
    if (items.volumes) x += draw_patch(file, x, y, "class='volume'", "volume");
    if (items.movable) x += draw_patch(file, x, y, "fill='" MOVABLE_TINT "'", "movable");
    if (!items.jumps) return;
    draw_symbol(file, "jump", (lope_point){x + 13, y, 0}, 1, FAINT_INK);
    draw_caption(file, x, y, "jump");
}

/* Draws a swatch for each island colour in use. */
static double draw_islands(FILE *file, double x, double y, size_t islands) {
    char text[96];
    size_t colours = islands < ISLAND_COLOURS ? islands : ISLAND_COLOURS;
    double width = SYMBOL_WIDTH * (double)(colours - 1);
    for (size_t i = 0; i < colours; i++) {
        (void)snprintf(text, sizeof text, "class='walkable' fill='%s' stroke='%s'",
                       island_ink(i + 1, true).text, island_ink(i + 1, false).text);
        svg_rect(file, (Rect){x + 1 + SYMBOL_WIDTH * (double)i, y - 6, 20, 12}, text);
    }
    (void)snprintf(text, sizeof text, "surface, in %zu islands", islands);
    return width + draw_caption(file, x + width, y, islands > 1 ? text : "surface");
}

static bool has_lower_floor(const SurfaceGraph *graph) {
    for (size_t i = 0; i < graph->edges.count; i++)
        if (graph->edges.at[i].border && graph->nodes.at[graph->edges.at[i].to].hidden) return true;
    return false;
}

static void draw_navigation(FILE *file, double x, double y, LegendItems items) {
    const Walkable *walkable = items.walkable;
    if (items.routes) {
        put(file, "<path class='route' d='M%g %gh10'/>\n", px(x + 6), px(y));
        x += draw_caption(file, x, y, "route");
    }
    if (walkable->islands) x += draw_islands(file, x, y, walkable->islands);
    if (!items.oblique && has_lower_floor(&walkable->graph)) {
        put(file, "<path class='border under' stroke='%s' d='M%g %gh20'/>\n",
            island_ink(1, false).text, px(x), px(y));
        x += draw_caption(file, x, y, "its border under another floor");
    }
    if (!walkable->owner) return;
    put(file, "<text x='%g' y='%g' class='small'>Of the surfaces, this is the one for ", px(x),
        px(y + 4));
    svg_escape(file, walkable->owner, 24);
    put(file, ".</text>\n");
}

void draw_legend(FILE *file, Rect area, double top_speed, Heights heights, LegendItems items) {
    static const char *const symbols[] = {"start", "goal", "pivot", "blocked"};
    static const char *const lines[2][3][2] = {
        {{"way", "path"}, {"wall", "wall"}, {"roof", "overhead"}},
        {{"way", "path"}, {"behind sample", "hidden"}, {"cut", "cut away"}}};
    const char *const(*line)[2] = lines[items.oblique];
    double x = area.x, y = area.y + 26;
    x += draw_range(file, x, y, "speed", 0, top_speed, "m/s", speed_colour);
    if (rounded(heights.high - heights.low, 1) > 0)
        x += draw_range(file, x, y, "height", heights.low, heights.high, "m", floor_tint);
    BodyOutline body = {{x + 9, y, 0}, .heading = -90, .radius = 5, .length = 24, .scale = 1};
    if (!items.oblique) draw_body(file, &body, "body", FAINT_INK);
    x += items.oblique ? draw_stroke(file, x, y, "figure sample", "body")
                       : draw_caption(file, x, y, "body");
    for (size_t i = 0; i < COUNT(symbols); i++) {
        draw_symbol(file, symbols[i], (lope_point){x + 13, y, 0}, 1, FAINT_INK);
        x += draw_caption(file, x, y, symbols[i]);
    }
    for (size_t i = 0; i < COUNT(lines[0]); i++)
        x += draw_stroke(file, x, y, line[i][0], line[i][1]);
    draw_items(file, area.x, area.y + LEGEND_HEIGHT + 4, items);
    draw_navigation(file, area.x, area.y + LEGEND_HEIGHT + items_height(items) + 4, items);
}

double key_height(const Telemetry *telemetry) {
    size_t count = is_crowd(telemetry) ? 1 : telemetry->tracks.count;
    return KEY_LINE * ceil((double)count / KEY_COLUMNS);
}

static void draw_key_line(FILE *file, double x, double y, const Track *track, const char *colour) {
    put(file, "<path class='trail' stroke='%s' d='M%g %gh16'/>\n", colour, px(x + 2), px(y - 4));
    put(file, "<text x='%g' y='%g'><tspan class='name' style='fill:%s'>", px(x + SYMBOL_WIDTH),
        px(y), colour);
    svg_escape(file, track->name, 24);
    put(file, "</tspan><tspan dx='8'>");
    svg_escape(file, track_outcome(track).text, 44);
    put(file, "</tspan></text>\n");
}

static void draw_totals(FILE *file, double x, double y, const Telemetry *telemetry) {
    size_t arrived = 0, gathered = 0, blocked = 0, under_way = 0;
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        const Track *track = telemetry->tracks.at[i];
        bool busy = track->now.order && !track->removed;
        blocked += track->blocks > 0;
        under_way += !track->blocks && busy;
        arrived += !track->blocks && !busy && track->arrivals && !track->gathered;
        gathered += !track->blocks && !busy && track->gathered;
    }
    char round[64] = "";
    if (gathered) (void)snprintf(round, sizeof round, " %zu gathered round,", gathered);
    svg_text(file, x, y, "name",
             "%zu arrived,%s %zu blocked, %zu still under way"
             "<tspan class='small' dx='14'>The charts show the median, the middle half and the "
             "whole range.</tspan>",
             arrived, round, blocked, under_way);
}

void draw_key(FILE *file, Rect area, const Telemetry *telemetry) {
    double top = area.y + KEY_LINE / 2;
    if (is_crowd(telemetry)) {
        draw_totals(file, area.x, top, telemetry);
        return;
    }
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        size_t column = i % KEY_COLUMNS, row = i / KEY_COLUMNS;
        const Track *track = telemetry->tracks.at[i];
        draw_key_line(file, area.x + area.width * (double)column / KEY_COLUMNS,
                      top + KEY_LINE * (double)row, track, mover_colour(telemetry, track));
    }
}
