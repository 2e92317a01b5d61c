#include "plot/legend.h"

#include "plot/body_outline.h"
#include "plot/map/drawings.h"
#include "plot/map/oblique.h"
#include "plot/map/trails.h"
#include "plot/telemetry/summary.h"
#include "support/geometry.h"
#include "support/text.h"

#include <stdlib.h>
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

#define LONGEST_NAME 24 /* characters */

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

static double draw_stroke(FILE *file, double x, double y, const char *style, const char *caption) {
    put(file, "<path class='%s' d='M%g %gh20'/>\n", style, px(x), px(y));
    return draw_caption(file, x, y, caption);
}

/* ---- The optional entries, which run on over as many lines as they need ---- */

typedef enum Sample { PATCH, LINE, BAND, SYMBOL, CAMERA, ARROW, NO_SAMPLE } Sample;

typedef struct Entry {
    Sample sample;
    char *look;    /* the attributes of a patch or a line, or the name of a symbol */
    char *caption; /* clean text */
    DrawnLink arrow;
    double x, y; /* from the first entry */
} Entry;

typedef struct Entries {
    LIST(Entry) list;
    double width, x, y; /* of a line; and where the next entry goes */
} Entries;

static Entry *add_entry(Entries *entries, Sample sample, const char *look, const char *caption) {
    size_t length = text_length(caption);
    double width = SYMBOL_WIDTH + (length ? text_width(length) + 4 : 0);
    if (entries->x + width > entries->width) entries->x = 0, entries->y += EXTRAS_HEIGHT;
    LIST_ADD(entries->list, (Entry){sample, copy_text(look), copy_text(caption), .x = entries->x,
                                    .y = entries->y});
    entries->x += width;
    return &LIST_LAST(entries->list);
}

static void add_level_entries(Entries *entries, LegendItems items) {
    char look[32];
    for (size_t i = 0; items.oblique && i < COUNT(axis_names); i++) {
        (void)snprintf(look, sizeof look, "class='%s'", axis_names[i]);
        add_entry(entries, LINE, look, axis_names[i]);
    }
    if (items.oblique && items.cameras) add_entry(entries, CAMERA, "", "camera");
    if (items.fields) add_entry(entries, LINE, "class='reach'", "gravity field");
    if (items.water) add_entry(entries, PATCH, "class='water'", "water");
    if (items.volumes) add_entry(entries, PATCH, "class='volume'", "volume");
    if (items.movable) add_entry(entries, PATCH, "fill='" MOVABLE_TINT "'", "movable");
    if (items.jumps) add_entry(entries, SYMBOL, "jump", "jump");
    if (items.footprints) add_entry(entries, SYMBOL, "feet", "footprints");
    if (items.drawings)
        add_entry(entries, LINE, "class='drawn' stroke='" DRAWING_INK "'", "drawn by a script");
}

static void add_limit_entries(Entries *entries, const LimitNames *limits) {
    add_entry(entries, NO_SAMPLE, "", "Speed is limited by");
    for (size_t i = 0; i <= limits->count; i++) {
        char *look = format_text("class='trail' stroke='%s'", limit_colour(i).text);
        char *name = text_clean(i == 0 ? "nothing" : limits->at[i - 1].text);
        add_entry(entries, LINE, look, name);
        entries->x += SYMBOL_WIDTH / 2;
        free(name);
        free(look);
    }
    entries->x = entries->width;
}

static void add_route_entries(Entries *entries, RouteItems routes) {
    if (routes.any) add_entry(entries, BAND, "class='route'", "route");
    if (routes.reversing) add_entry(entries, BAND, "class='reversing'", "in reverse");
    if (routes.cusps) add_entry(entries, SYMBOL, "cusp", "cusp");
    if (routes.partial) add_entry(entries, BAND, "class='partial'", "as far as it could get");
}

static void add_link_entries(Entries *entries, const DrawnLinks *links) {
    static const DrawnLink kinds[] = {{LOPE_CROSSING_LINK, .label = "link", .enabled = true},
                                      {LOPE_CROSSING_LINK, .label = "switched off"},
                                      {LOPE_CROSSING_DROP, .label = "drop", .enabled = true},
                                      {LOPE_CROSSING_JUMP, .label = "gap to jump", .enabled = true},
                                      {LOPE_CROSSING_CLIMB, .label = "climb out", .enabled = true}};
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (map_links_have(links, kinds[i].kind, kinds[i].enabled))
            add_entry(entries, ARROW, "", kinds[i].label)->arrow = kinds[i];
}

/* Each island colour in use has a swatch. */
static void add_surface_entries(Entries *entries, const Walkable *walkable) {
    char look[96], caption[64] = "surface";
    size_t colours = walkable->islands < ISLAND_COLOURS ? walkable->islands : ISLAND_COLOURS;
    if (colours > 1)
        (void)snprintf(caption, sizeof caption, "surface, in %zu islands", walkable->islands);
    for (size_t i = 1; i <= colours; i++) {
        (void)snprintf(look, sizeof look, "class='walkable' fill='%s' stroke='%s'",
                       island_ink(i, true).text, island_ink(i, false).text);
        add_entry(entries, PATCH, look, i == colours ? caption : "");
    }
    if (walkable->seams.lines.count)
        add_entry(entries, LINE, "class='seam sharp'", "edge of a region");
    (void)snprintf(look, sizeof look, "class='border under' stroke='%s'",
                   island_ink(1, false).text);
    if (walkable_has_lower_floor(walkable))
        add_entry(entries, LINE, look, "border under another floor");
}

/* The last hatching stands for all the materials that are left. */
static void add_material_entries(Entries *entries, const SeenMaterials *materials) {
    for (size_t i = 1; i <= materials->count && i <= MATERIAL_COLOURS; i++) {
        size_t left = materials->count + 1 - i;
        char *look = format_text("fill='url(#material%zu)' stroke='" FAINT_INK "'", i);
        char *name = i == MATERIAL_COLOURS && left > 1 ? format_text("%zu others", left)
                                                       : text_clean(materials->at[i - 1].name);
        add_entry(entries, PATCH, look, name);
        free(name);
        free(look);
    }
}

static Entries list_entries(LegendItems items, double width) {
    Entries entries = {.width = width};
    if (items.limits) add_limit_entries(&entries, items.limits);
    add_level_entries(&entries, items);
    add_route_entries(&entries, items.routes);
    add_link_entries(&entries, items.links);
    add_surface_entries(&entries, items.walkable);
    add_material_entries(&entries, &items.walkable->materials);
    const char *owner = items.walkable->owner;
    if (owner && items.walkable->islands) {
        char *caption = format_text("Of the surfaces, this is the one for %.*s.",
                                    (int)text_prefix(owner, LONGEST_NAME), owner);
        add_entry(&entries, NO_SAMPLE, "", caption);
        free(caption);
    }
    return entries;
}

static void free_entries(Entries *entries) {
    for (size_t i = 0; i < entries->list.count; i++) {
        free(entries->list.at[i].look);
        free(entries->list.at[i].caption);
    }
    free(entries->list.at);
}

static void draw_entry(FILE *file, Entry entry, double x, double y) {
    switch (entry.sample) {
    case PATCH: svg_rect(file, (Rect){x + 1, y - 6, 20, 12}, entry.look); break;
    case LINE: put(file, "<path %s d='M%g %gh20'/>\n", entry.look, px(x), px(y)); break;
    case BAND: put(file, "<path %s d='M%g %gh10'/>\n", entry.look, px(x + 6), px(y)); break;
    case SYMBOL: draw_symbol(file, entry.look, (lope_point){x + 13, y, 0}, 1, FAINT_INK); break;
    case CAMERA: draw_camera(file, (lope_point){x + 4, y, 0}, (lope_vec){0.8, 0, 0}); break;
    case ARROW:
        entry.arrow.from = (lope_point){x, y, 0};
        entry.arrow.to = (lope_point){x + 19, y, 0};
        entry.arrow.one_way = true;
        draw_arrows(file, &(DrawnLinks){&entry.arrow, 1, 1}, entry.arrow.kind, entry.arrow.enabled);
        break;
    case NO_SAMPLE: x -= SYMBOL_WIDTH - 1; break;
    }
    if (!*entry.caption) return;
    put(file, "<text x='%g' y='%g' class='small'>", px(x + SYMBOL_WIDTH - 1), px(y + 4));
    svg_escape(file, entry.caption, SIZE_MAX);
    put(file, "</text>\n");
}

/* ---- The whole legend ---- */

bool legend_has_navigation(LegendItems items) {
    return items.routes.any || items.routes.partial || items.links->count ||
           items.walkable->islands;
}

double legend_height(LegendItems items, double width) {
    Entries entries = list_entries(items, width);
    free_entries(&entries);
    return LEGEND_HEIGHT + (entries.list.count ? entries.y + EXTRAS_HEIGHT : 0);
}

void draw_legend(FILE *file, Rect area, double top_speed, Heights heights, LegendItems items) {
    static const char *const symbols[] = {"start", "goal", "pivot", "blocked"};
    static const char *const lines[2][3][2] = {
        {{"way", "path"}, {"wall", "wall"}, {"roof", "overhead"}},
        {{"way", "path"}, {"behind sample", "hidden"}, {"cut", "cut away"}}};
    const char *const(*line)[2] = lines[items.oblique];
    double x = area.x, y = area.y + 26;
    if (!items.limits) x += draw_range(file, x, y, "speed", 0, top_speed, "m/s", speed_colour);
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
    Entries entries = list_entries(items, area.width);
    for (size_t i = 0; i < entries.list.count; i++) {
        Entry entry = entries.list.at[i];
        draw_entry(file, entry, area.x + entry.x, area.y + LEGEND_HEIGHT + 4 + entry.y);
    }
    free_entries(&entries);
}

double key_height(const Telemetry *telemetry) {
    size_t count = is_crowd(telemetry) ? 1 : telemetry->tracks.count;
    return KEY_LINE * ceil((double)count / KEY_COLUMNS);
}

static void draw_key_line(FILE *file, double x, double y, const Track *track, const char *colour) {
    put(file, "<path class='trail' stroke='%s' d='M%g %gh16'/>\n", colour, px(x + 2), px(y - 4));
    put(file, "<text x='%g' y='%g'><tspan class='name' style='fill:%s'>", px(x + SYMBOL_WIDTH),
        px(y), colour);
    svg_escape(file, track->name, LONGEST_NAME);
    put(file, "</tspan><tspan dx='8'>");
    svg_escape(file, track_outcome(track).text, 44);
    put(file, "</tspan></text>\n");
}

static void draw_totals(FILE *file, double x, double y, const Telemetry *telemetry) {
    size_t arrived = 0, gathered = 0, blocked = 0, under_way = 0;
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        const Track *track = telemetry->tracks.at[i];
        bool busy = track_is_under_way(track);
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
