#include "plot/reach/reach_panel.h"

#include "plot/body_outline.h"
#include "support/geometry.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_TICK_GAP 48.0 /* px between labels on an axis */
#define MAX_TITLED 2000     /* goals: beyond this, tooltips would be most of the file */
#define LABEL_RISE 21.0     /* px from a goal to the middle of its label */
#define LABEL_HEIGHT 19.0   /* px */

static double cell_size(const ReachPanel *panel) {
    return panel->area.width / (2 * panel->grid->steps + 1);
}

/* Pixels in a metre. */
static double zoom(const ReachPanel *panel) {
    return cell_size(panel) / panel->grid->spacing;
}

static lope_point on_page(const ReachPanel *panel, lope_point point) {
    Rect area = panel->area;
    return (lope_point){area.x + area.width / 2 + point.x * zoom(panel),
                        area.y + area.height / 2 - point.y * zoom(panel), 0};
}

/* ---- Cells ---- */

void draw_tile(FILE *file, const char *symbol, lope_point middle, double size, bool mirrored) {
    put(file, "<use xlink:href='#%s' transform='translate(%g %g) scale(%s%.4g %.4g)'/>", symbol,
        px(middle.x), px(middle.y), mirrored ? "-" : "", size / GLYPH_CELL, size / GLYPH_CELL);
}

/* Neighbouring cells round their shared edge alike, so that no seam shows. */
static void draw_patch(const ReachPanel *panel, lope_point goal, double seconds) {
    lope_point middle = on_page(panel, goal);
    double half = cell_size(panel) / 2, x = px(middle.x - half), y = px(middle.y - half);
    double share = (seconds - panel->scale.low) / (panel->scale.high - panel->scale.low);
    put(panel->file, "<path fill='%s' d='M%g %gH%gV%gH%gz'/>", panel->scale.colour(share).text, x,
        y, px(middle.x + half), px(middle.y + half), x);
}

/* A cell shows `symbol`, or without one the colour of `seconds`. */
static void draw_cell(const ReachPanel *panel, const ReachMap *map, lope_point goal,
                      const char *symbol, double seconds) {
    FILE *file = panel->file;
    bool titled = map->trials.count <= MAX_TITLED;
    if (titled && symbol) put(file, "<g><title>%g, %g: %s</title>", goal.x, goal.y, symbol);
    if (titled && !symbol) put(file, "<g><title>%g, %g: %.2f s</title>", goal.x, goal.y, seconds);
    if (symbol) {
        bool leftward = goal.x < 0 && strcmp(symbol, result_names[RESULT_ORBIT]) == 0;
        draw_tile(file, symbol, on_page(panel, goal), cell_size(panel), leftward);
    } else {
        draw_patch(panel, goal, seconds);
    }
    put(file, titled ? "</g>\n" : "\n");
}

/* ---- Lines of equal time, by marching squares ---- */

static void put_crossings(const ReachPanel *panel, const Trial *const corners[4], double time) {
    int found = 0;
    for (int i = 0; i < 4; i++) {
        const Trial *a = corners[i], *b = corners[(i + 1) % 4];
        if ((a->time < time) == (b->time < time)) continue;
        lope_point at =
            on_page(panel, vec_lerp(a->goal, b->goal, (time - a->time) / (b->time - a->time)));
        put(panel->file, "%c%g %g", found++ % 2 ? 'L' : 'M', px(at.x), px(at.y));
    }
}

static void put_square(const ReachPanel *panel, const ReachMap *map, int right, int ahead) {
    const Trial *corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = reach_map_trial(map, panel->grid, right + (i == 1 || i == 2), ahead + i / 2);
        if (!corners[i] || corners[i]->result != RESULT_REACHED) return;
    }
    for (int line = 1; line * panel->scale.step < panel->scale.high; line++)
        put_crossings(panel, corners, line * panel->scale.step);
}

static void draw_isochrones(const ReachPanel *panel, const ReachMap *map) {
    int steps = panel->grid->steps;
    put(panel->file, "<path class='level' d='");
    for (int ahead = -steps; ahead < steps; ahead++)
        for (int right = -steps; right < steps; right++) put_square(panel, map, right, ahead);
    put(panel->file, "'/>\n");
}

/* ---- The body, and some of its trials ---- */

static void draw_circles(const ReachPanel *panel, double radius) {
    if (!(radius > 0 && isfinite(radius))) return;
    for (int side = -1; side <= 1; side += 2) {
        lope_point centre = on_page(panel, (lope_point){side * radius, 0, 0});
        put(panel->file, "<circle class='turning' cx='%g' cy='%g' r='%g'/>\n", px(centre.x),
            px(centre.y), px(radius * zoom(panel)));
    }
}

static void draw_trail(const ReachPanel *panel, const Trial *trial) {
    const char *styles[] = {"casing", trial->result == RESULT_REACHED ? "trail" : "trail astray"};
    lope_point *points = allocate(trial->trail.count, sizeof *points);
    for (size_t i = 0; i < trial->trail.count; i++) points[i] = on_page(panel, trial->trail.at[i]);
    for (size_t i = 0; i < COUNT(styles); i++) {
        put(panel->file, "<path class='%s' d='", styles[i]);
        svg_polyline(panel->file, points, trial->trail.count);
        put(panel->file, "'/>\n");
    }
    free(points);
}

/* The label goes on the side that the trail does not come from. */
static void draw_goal(const ReachPanel *panel, const Trial *trial) {
    lope_point goal = on_page(panel, trial->goal);
    lope_point before = trial->trail.at[trial->trail.count - 1 - trial->trail.count / 8];
    double y = goal.y + (before.y > trial->goal.y ? LABEL_RISE : -LABEL_RISE);
    char label[32];
    int characters = trial->result == RESULT_REACHED
                         ? snprintf(label, sizeof label, "%.2f s", trial->time)
                         : snprintf(label, sizeof label, "%s", result_names[trial->result]);
    double width = text_width((size_t)characters) + 6;
    put(panel->file, "<use xlink:href='#goal' x='%g' y='%g'/>\n", px(goal.x), px(goal.y));
    svg_rect(panel->file, (Rect){goal.x - width / 2, y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT},
             "class='plate' rx='4'");
    svg_text(panel->file, goal.x, y + 4.5, "name middle", "%s", label);
}

static void draw_start_body(const ReachPanel *panel, const ReachMap *map) {
    BodyOutline body = {on_page(panel, (lope_point){0, 0, 0}), .radius = map->radius,
                        .length = map->length, .scale = zoom(panel)};
    draw_body(panel->file, &body, "body", INK);
}

/* ---- The frame ---- */

static void open_panel(const ReachPanel *panel) {
    put(panel->file, "<clipPath id='map%g'>", round(panel->area.x));
    svg_rect(panel->file, panel->area, "rx='6'");
    put(panel->file, "</clipPath>\n<g clip-path='url(#map%g)'>\n", round(panel->area.x));
    svg_rect(panel->file, panel->area, "fill='#eef0f3'");
    put(panel->file, "<g class='cells'>\n");
}

static void close_panel(const ReachPanel *panel) {
    Rect area = panel->area;
    put(panel->file, "</g>\n");
    svg_rect(panel->file, area, "rx='6' fill='none' stroke='#cfd4da'");
    double step = round_step(LEAST_TICK_GAP / zoom(panel));
    int ticks = (int)(area.width / 2 / zoom(panel) / step);
    for (int i = -ticks; i <= ticks; i++) {
        lope_point at = on_page(panel, (lope_point){i * step, i * step, 0});
        put(panel->file, "<path class='tick' d='M%g %gv4M%g %gh-4'/>", px(at.x),
            px(area.y + area.height), px(area.x), px(at.y));
        svg_text(panel->file, at.x, area.y + area.height + 18, "small middle", "%g%s", i * step,
                 i == ticks ? " m" : "");
        svg_text(panel->file, area.x - 7, at.y + 4, "small end", "%g", i * step);
    }
}

void draw_times(const ReachPanel *panel, const ReachMap *map) {
    const Trial *trials = map->trials.at, *end = trials + map->trials.count;
    open_panel(panel);
    for (const Trial *trial = trials; trial < end; trial++)
        draw_cell(panel, map, trial->goal,
                  trial->result == RESULT_REACHED ? NULL : result_names[trial->result],
                  trial->time);
    put(panel->file, "</g>\n");
    draw_isochrones(panel, map);
    draw_circles(panel, map->turn_radius);
    for (const Trial *trial = trials; trial < end; trial++)
        if (trial->trail.count) draw_trail(panel, trial);
    draw_start_body(panel, map);
    for (const Trial *trial = trials; trial < end; trial++)
        if (trial->trail.count) draw_goal(panel, trial);
    close_panel(panel);
}

void draw_difference(const ReachPanel *panel, const ReachMap *first, const ReachMap *second) {
    static const char *const symbols[2][2] = {{"neither", "gained"}, {"lost", NULL}};
    open_panel(panel);
    for (size_t i = 0; i < first->trials.count; i++) {
        const Trial *a = &first->trials.at[i], *b = &second->trials.at[i];
        draw_cell(panel, first, a->goal,
                  symbols[a->result == RESULT_REACHED][b->result == RESULT_REACHED],
                  b->time - a->time);
    }
    put(panel->file, "</g>\n");
    draw_start_body(panel, second);
    close_panel(panel);
}
