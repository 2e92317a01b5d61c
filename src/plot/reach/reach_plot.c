#include "plot/reach/reach_plot.h"

#include "plot/body_outline.h"
#include "plot/reach/reach_panel.h"
#include "support/geometry.h"
#include "support/paths.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* The page, in pixels. */
#define MARGIN 28.0
#define AXIS_WIDTH 46.0 /* left of each map */
#define LONE_MAP 714.0  /* both are whole cells of the usual grid */
#define PAIRED_MAP 420.0
#define MAP_TOP 96.0
#define BARS_TOP 40.0 /* below a map */
#define BARS_HEIGHT 34.0
#define RAMP_HEIGHT 10.0
#define LEGEND_TOP 128.0 /* below a map */
#define LEGEND_LINE 26.0
#define SWATCH 18.0
#define SEAM 0.3 /* by which patches overlap, since their places are rounded */

#define BARS 41         /* odd, so that a zero difference has the middle bar */
#define SCALE_LABELS 8  /* at most */
#define LEAST_SPAN 0.1  /* s, of a scale */
#define LONGEST_NAME 28 /* characters */

static const char styles[] = TEXT_STYLES
    "path{stroke-linejoin:round;stroke-linecap:round}\n"
    ".cells>g>path,.cells>path,.ground,.bars{shape-rendering:crispEdges}\n"
    ".level{fill:none;stroke:" PAPER ";stroke-opacity:.75}.tick{stroke:#9aa2ad}\n"
    ".turning{fill:none;stroke:" INK ";stroke-width:1.4;stroke-dasharray:6 5}\n"
    ".casing{fill:none;stroke:" PAPER ";stroke-width:5;stroke-opacity:.85}\n"
    ".trail{fill:none;stroke:" INK ";stroke-width:1.8}.astray{stroke:#b42318}\n"
    ".hide{fill:" PAPER ";fill-opacity:.85;stroke:" INK ";stroke-width:1.8}.nose{fill:" INK "}\n"
    ".plate{fill:" PAPER ";fill-opacity:.92}.glyph{fill:none;stroke-width:1.7}\n"
    ".missed{fill:#c8372d;font-weight:600}\n";

/* Each tile has its own glyph, so that the map can be read without colour. */
static const struct Tile {
    const char *id, *ground, *ink, *glyph, *caption;
} tiles[] = {
    {"orbit", "#fbd5cf", "#d92d20", "M5.5 0A5.5 5.5 0 1 1 2.4-5M1.2-8 2.8-4.8-.4-3.2", "orbit"},
    {"slow", "#e4e1ea", "#6b6480", "M-4-6h8L-4 6h8z", "slow: out of time"},
    {"blocked", "#3a3f47", PAPER, "M-4-4 4 4M4-4-4 4", "blocked"},
    {"diverted", "#fde3b8", "#a35f00", "M-4 6V2Q-4-3 1-3H5M2-6 5-3 2 0", "diverted by a behaviour"},
    {"gained", "#cdeedb", "#15805a", "M-5 .5-1.5 4 5-4", "gained"},
    {"lost", "#fbd5cf", "#d92d20", "M-4-4 4 4M4-4-4 4", "lost"},
    {"neither", "#d9dce1", FAINT_INK, "M-4 0h8", "missed by both"},
};

typedef struct ReachPage {
    FILE *file;
    const ReachMap *maps;
    size_t count;
    const ReachGrid *grid;
    double map_size; /* px along a side */
} ReachPage;

/* ---- Scales ---- */

static Colour time_colour(double share) {
    static const uint32_t stops[] = {0xfffbd1, 0xd3eeae, 0x86cfb6, 0x41aec4, 0x2479b5, 0x2b3f91};
    return colour_between(stops, COUNT(stops), share);
}

static Colour delay_colour(double share) {
    static const uint32_t stops[] = {0x5b3a9e, 0xb3a6d9, 0xfafafa, 0xf9b968, 0xb85a08};
    return colour_between(stops, COUNT(stops), share);
}

static ColourScale time_scale(const ReachPage *page) {
    double worst = LEAST_SPAN;
    for (size_t i = 0; i < page->count; i++) worst = fmax(worst, page->maps[i].worst);
    double step = round_step(worst / SCALE_LABELS);
    return (ColourScale){0, step * ceil(worst / step), step, time_colour};
}

static ColourScale delay_scale(ReachComparison comparison) {
    double widest = fmax(comparison.widest, LEAST_SPAN),
           step = round_step(2 * widest / SCALE_LABELS);
    double high = step * ceil(widest / step);
    return (ColourScale){-high, high, step, delay_colour};
}

typedef struct Bars {
    size_t counts[BARS], most;
} Bars;

static void add_to_bars(Bars *bars, ColourScale scale, double seconds) {
    double place = BARS * (seconds - scale.low) / (scale.high - scale.low);
    size_t count = ++bars->counts[(size_t)clamp(place, 0, BARS - 1)];
    if (count > bars->most) bars->most = count;
}

/* Draws the colour scale, with a histogram of the goals above it. */
static void draw_ramp(const ReachPanel *panel, const Bars *bars, const char *caption) {
    Rect area = panel->area;
    ColourScale scale = panel->scale;
    double foot = area.y + area.height + BARS_TOP + BARS_HEIGHT, width = area.width / BARS;
    put(panel->file, "<g class='bars'>\n");
    for (int i = 0; i < BARS; i++) {
        double x = area.x + i * width;
        double rise = ceil(BARS_HEIGHT * (double)bars->counts[i] / fmax((double)bars->most, 1));
        put(panel->file, "<rect x='%g' y='%g' width='%g' height='%g' fill='%s'/>", px(x), foot + 2,
            px(width + SEAM), RAMP_HEIGHT, scale.colour((i + 0.5) / BARS).text);
        if (rise > 0)
            svg_rect(panel->file, (Rect){x + 1, foot - rise, width - 2, rise}, "fill='#c3c9d1'");
    }
    put(panel->file, "</g>\n");
    long labels = lround((scale.high - scale.low) / scale.step);
    for (long i = 0; i <= labels; i++)
        svg_text(panel->file, area.x + area.width * (double)i / (double)labels,
                 foot + RAMP_HEIGHT + 17, "small middle", "%g%s",
                 rounded(scale.low + (double)i * scale.step, 3), i == labels ? " s" : "");
    svg_text(panel->file, area.x + area.width / 2, foot + RAMP_HEIGHT + 34, "small middle", "%s",
             caption);
}

/* ---- Columns ---- */

static ReachPanel panel_at(const ReachPage *page, size_t column, ColourScale scale) {
    double x = AXIS_WIDTH + (double)column * (page->map_size + AXIS_WIDTH);
    return (ReachPanel){
        page->file, {x, MAP_TOP, page->map_size, page->map_size}, page->grid, scale};
}

/* Two files with the same name are shown with their folders. */
static void put_name(const ReachPage *page, const ReachMap *map, size_t max_length) {
    bool alike = page->count > 1 && strcmp(path_base_name(page->maps[0].tuning),
                                           path_base_name(page->maps[1].tuning)) == 0;
    char *name = text_clean(alike ? map->tuning : path_base_name(map->tuning));
    svg_escape(page->file, name, max_length);
    free(name);
}

static void draw_heading(const ReachPage *page, double x, const ReachMap *map) {
    const ReachGrid *grid = page->grid;
    put(page->file, "<text x='%g' y='38' class='title'>", x);
    put_name(page, map, LONGEST_NAME);
    put(page->file, "</text>\n");
    svg_text(page->file, x, 61, "name", "%s<tspan class='missed' dx='12'>%s</tspan>",
             reach_map_score(map).text, reach_map_misses(map).text);
    Phrase times = reach_map_times(map);
    svg_text(page->file, x, 81, "small", "%s%sfrom %g m/s, %s, %g Hz", times.text,
             *times.text ? "; " : "", map->speed, grid->stop ? "stopping" : "running through",
             grid->hz);
}

static void draw_map(const ReachPage *page, size_t column) {
    const ReachMap *map = &page->maps[column];
    ReachPanel panel = panel_at(page, column, time_scale(page));
    Bars bars = {0};
    for (size_t i = 0; i < map->trials.count; i++)
        if (map->trials.at[i].result == RESULT_REACHED)
            add_to_bars(&bars, panel.scale, map->trials.at[i].time);
    draw_heading(page, panel.area.x, map);
    draw_times(&panel, map);
    draw_ramp(&panel, &bars, "time to arrive, and how many goals take it");
}

static void draw_comparison(const ReachPage *page) {
    const ReachMap *first = &page->maps[0], *second = &page->maps[1];
    ReachComparison comparison = reach_map_compare(first, second);
    ReachPanel panel = panel_at(page, 2, delay_scale(comparison));
    Bars bars = {0};
    for (size_t i = 0; i < first->trials.count; i++) {
        const Trial *a = &first->trials.at[i], *b = &second->trials.at[i];
        if (a->result == RESULT_REACHED && b->result == RESULT_REACHED)
            add_to_bars(&bars, panel.scale, b->time - a->time);
    }
    svg_text(page->file, panel.area.x, 38, "title", "second against first");
    svg_text(page->file, panel.area.x, 61, "name", "%s", comparison_goals(comparison).text);
    svg_text(page->file, panel.area.x, 81, "small", "%s", comparison_times(comparison).text);
    draw_difference(&panel, first, second);
    draw_ramp(&panel, &bars, "&#8592; the second is sooner &#160;&#183;&#160; later &#8594;");
}

/* ---- The legend ---- */

/* Returns the width that the entry took. */
static double draw_caption(FILE *file, lope_point at, const char *caption) {
    svg_text(file, at.x + SWATCH + 7, at.y + 4, "small", "%s", caption);
    return SWATCH + 12 + 0.92 * text_width(strlen(caption)) + 10;
}

static double draw_tile_key(FILE *file, lope_point at, const struct Tile *tile) {
    draw_tile(file, tile->id, (lope_point){at.x + SWATCH / 2, at.y, 0}, SWATCH, false);
    return draw_caption(file, at, tile->caption);
}

static double draw_line_key(FILE *file, lope_point at, const char *style, const char *caption) {
    put(file, "<path class='%s' d='M%g %gh%g'/>\n", style, px(at.x), px(at.y), SWATCH);
    return draw_caption(file, at, caption);
}

static void draw_legend(const ReachPage *page) {
    FILE *file = page->file;
    lope_point at = {AXIS_WIDTH, MAP_TOP + page->map_size + LEGEND_TOP + LEGEND_LINE / 2, 0};
    BodyOutline body = {{at.x + SWATCH / 2, at.y, 0}, .radius = 4.5, .length = 20, .scale = 1};
    draw_body(file, &body, "body", INK);
    at.x += draw_caption(file, at, "the body, to scale");
    at.x += draw_line_key(file, at, "turning", "its turning circles");
    at.x += draw_line_key(file, at, "trail", "a trip to one goal");
    svg_rect(file, (Rect){at.x, at.y - SWATCH / 2, SWATCH, SWATCH}, "fill='#41aec4'");
    draw_line_key(file, at, "level", "equal time");
    at = (lope_point){AXIS_WIDTH, at.y + LEGEND_LINE, 0};
    size_t misses = RESULT_COUNT - 1;
    for (size_t i = 0; i < misses; i++) at.x += draw_tile_key(file, at, &tiles[i]);
    if (page->count == 1) return;
    at = (lope_point){panel_at(page, 2, time_scale(page)).area.x, at.y - LEGEND_LINE, 0};
    for (size_t i = misses; i < COUNT(tiles); i++) at.x += draw_tile_key(file, at, &tiles[i]);
}

/* ---- The page ---- */

static void define_symbols(FILE *file) {
    double side = GLYPH_CELL + SEAM;
    put(file, "<defs>\n<g id='goal'><circle r='6' fill='" PAPER "' stroke='" INK
              "' stroke-width='1.8'/><circle r='2.3' fill='" INK "'/></g>\n");
    for (const struct Tile *tile = tiles; tile < tiles + COUNT(tiles); tile++)
        put(file,
            "<g id='%s'><rect class='ground' x='%g' y='%g' width='%g' height='%g' fill='%s'/>"
            "<path class='glyph' stroke='%s' d='%s'/></g>\n",
            tile->id, -side / 2, -side / 2, side, side, tile->ground, tile->ink, tile->glyph);
    put(file, "</defs>\n");
}

void draw_reach(FILE *file, const ReachMap *maps, size_t count, const ReachGrid *grid) {
    ReachPage page = {file, maps, count, grid, count > 1 ? PAIRED_MAP : LONE_MAP};
    Rect paper = {0, 0, (count > 1 ? 3 : 1) * (page.map_size + AXIS_WIDTH) + MARGIN,
                  MAP_TOP + page.map_size + LEGEND_TOP + 2 * LEGEND_LINE + MARGIN / 2};
    svg_open(file, paper.width, paper.height);
    put(file, "<title>Time to reach each goal: ");
    put_name(&page, &maps[0], SIZE_MAX);
    put(file, "</title>\n<style>\n%s</style>\n", styles);
    define_symbols(file);
    svg_rect(file, paper, "fill='" PAPER "'");
    for (size_t i = 0; i < count; i++) draw_map(&page, i);
    if (count > 1) draw_comparison(&page);
    draw_legend(&page);
    put(file, "</svg>\n");
}
