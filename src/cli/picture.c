#include "picture.h"

#include "bands.h"
#include "charts.h"
#include "geometry.h"
#include "legend.h"
#include "oblique.h"
#include "paths.h"
#include "routes.h"
#include "text.h"
#include "trails.h"
#include "volumes.h"

#include <stdlib.h>
#include <string.h>

/* The page, in pixels. */
#define PAGE_WIDTH 1100.0
#define MARGIN 28.0
#define HEADER_HEIGHT 62.0
#define LEAST_MAP_HEIGHT 300.0
#define MAX_MAP_HEIGHT 820.0
#define MAP_PADDING 36.0 /* room for names */

#define LEAST_EXTENT 8.0    /* m: a body that stands still does not fill the page */
#define LEVEL_ZOOM 1.8      /* the whole level is shown if that shrinks the trails by no more */
#define LEAST_TOP_SPEED 1.0 /* m/s */

static const char styles[] = TEXT_STYLES
    "path{stroke-linejoin:round;stroke-linecap:round}\n"
    ".floor,.steep{stroke-width:.6}\n"
    ".wall{fill:none;stroke:#4b535c;stroke-width:1.5}.ball{stroke:#4b535c;stroke-width:1.5}\n"
    ".step{fill:none;stroke:#8f978f;stroke-width:.7}\n"
    ".roof{stroke:#7d8793;stroke-dasharray:1 3.5;stroke-width:1.2}\n"
    ".way{fill:none;stroke:" INK ";stroke-opacity:.6;stroke-dasharray:5 4}\n"
    ".trail{fill:none;stroke-width:3.5}.thin{stroke-width:1.5}\n"
    ".casing{fill:none;stroke-width:6;stroke-opacity:.8}\n"
    ".halo{fill:none;stroke-width:13;stroke-linecap:butt}\n"
    ".outline{opacity:.65}.hide{fill:none;stroke:currentColor}\n"
    ".body .hide{stroke-width:1.8}.nose{fill:currentColor}\n"
    ".water{fill:#3d9be9;fill-opacity:.35;stroke:#2b7fc4}\n"
    ".volume{fill:none;stroke:#2a6f97;stroke-width:1.3;stroke-dasharray:7 3}\n"
    ".flow{fill:none;stroke:#17557f;stroke-width:1.8}.zone{font-size:12px;fill:#17557f}\n"
    ".plate{fill:" PAPER ";fill-opacity:.85}.scale{fill:none;stroke:" INK "}\n"
    ".grid{stroke:#e6e9ed}.axis{stroke:#9aa2ad}\n"
    ".curve{fill:none;stroke-width:1.8}.spread{fill-opacity:.18}\n"
    ".crowd .body .hide{fill:" PAPER ";stroke-width:1.2}\n";

static const char oblique_styles[] =
    ".behind{fill:none;stroke-width:2.8;stroke-dasharray:.1 6;stroke-opacity:.9}\n"
    ".behind.thin{stroke-width:1.3;stroke-dasharray:.1 4}\n"
    ".faint{opacity:.42}.facet{stroke-width:.7}.edge{fill:none;stroke:#6f8580}\n"
    ".globe{stroke:#6f8580;stroke-width:1.2}.meridian{fill:none;stroke:#4f6b66;stroke-opacity:.3}\n"
    ".glass{fill:#8fa3b8;fill-opacity:.1}.cut{fill:none;stroke:#8b97a5}\n"
    ".reach{fill:none;stroke:#8a6fc0;stroke-opacity:.7;stroke-dasharray:9 4 1 4}\n"
    ".right{stroke:#d92d20}.up{stroke:#12924f}.forward{stroke:#1668e3}\n"
    ".right,.up,.forward{fill:none;stroke-width:2.2}\n"
    ".camera{fill:" INK ";fill-opacity:.25;stroke:" INK "}.eye{fill:" INK "}\n"
    ".arm{fill:none;stroke:" INK ";stroke-opacity:.55;stroke-dasharray:1 3}\n"
    ".figure.sample{stroke-width:9;opacity:.65}\n"
    ".sample{stroke:" FAINT_INK "}\n";

static const char navigation_styles[] =
    ".walkable{fill-opacity:.45}.border{fill:none;stroke-width:1.2;stroke-opacity:.85}\n"
    ".under{stroke-dasharray:4 4;stroke-opacity:.7}\n"
    ".route{fill:none;stroke:#12b5a0;stroke-opacity:.5;stroke-width:11}\n"
    ".many{stroke-opacity:.3;stroke-width:6}\n";

/* Lit from the top left, as faces are. */
static const char lit_ball[] =
    "<radialGradient id='lit' cx='.36' cy='.3' r='.78'><stop stop-color='#faf7ea'/>"
    "<stop offset='.55' stop-color='#cfdfc6'/><stop offset='1' stop-color='#8fada3'/>"
    "</radialGradient>\n";

static const char symbols[] =
    "<circle id='start' r='3.5' fill='currentColor' stroke='" PAPER "'/>\n"
    "<circle id='point' r='2' fill='" PAPER "' stroke='" INK "'/>\n"
    "<g id='goal'><circle r='6.5' fill='" PAPER "' stroke='currentColor' stroke-width='2'/>"
    "<circle r='2.6' fill='currentColor'/></g>\n"
    "<path id='pivot' d='M0-7.5 7.5 0 0 7.5-7.5 0z' fill='#19c3c9' stroke='" INK "'/>\n"
    "<path id='jump' d='M0-7 6.5 5h-13z' fill='currentColor' stroke='" PAPER "'/>\n"
    "<g id='blocked'><circle r='7.5' fill='#d92d20' stroke='" PAPER "'/>"
    "<path d='M-3-3 3 3M3-3-3 3' stroke='" PAPER "' stroke-width='2'/></g>\n";

/* Around all that the movers did or were told to do. */
static lope_bounds action_bounds(const Chronicle *chronicle) {
    lope_bounds bounds = no_bounds();
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        const Track *track = chronicle->tracks.at[i];
        for (size_t j = 0; j < track->samples.count; j++)
            enclose(&bounds, track->samples.at[j].position, track->length / 2);
        for (size_t j = 0; j < track->marks.count; j++)
            enclose(&bounds, track->marks.at[j].position, 0);
        for (size_t j = 0; j < track->routes.marks.count; j++)
            enclose(&bounds, track->routes.marks.at[j].position, 0);
    }
    return bounds;
}

static View fit_view(lope_bounds subject) {
    lope_vec size = subtract(subject.max, subject.min);
    Rect page = {MARGIN, HEADER_HEIGHT, PAGE_WIDTH - 2 * MARGIN, 0};
    double scale = fmin((page.width - 2 * MAP_PADDING) / fmax(size.x, 2 * LEAST_EXTENT),
                        (MAX_MAP_HEIGHT - 2 * MAP_PADDING) / fmax(size.y, LEAST_EXTENT));
    page.height = round(fmax(size.y * scale + 2 * MAP_PADDING, LEAST_MAP_HEIGHT));
    lope_point middle = between(subject.min, subject.max, 0.5);
    lope_vec half = {page.width / scale / 2, page.height / scale / 2, 0};
    return (View){page, {subtract(middle, half), add(middle, half)}, scale, false};
}

static bool can_show(lope_bounds action, lope_bounds whole) {
    return is_empty(action) || fit_view(whole).scale * LEVEL_ZOOM >= fit_view(action).scale;
}

/* Volumes and fields are the first to be left out: a sea may be far larger than its island. */
static View choose_view(lope_bounds action, lope_bounds level, const Zones *zones,
                        const Fields *fields) {
    if (!is_empty(action)) {
        enclose(&level, action.min, 0);
        enclose(&level, action.max, 0);
    }
    lope_bounds all = level;
    zones_enclose(zones, &all);
    fields_enclose(fields, &all);
    if (is_empty(all)) return fit_view((lope_bounds){{0, 0, 0}, {0, 0, 0}});
    return fit_view(can_show(action, all) ? all : can_show(action, level) ? level : action);
}

static Extras extras_of(const Chronicle *chronicle, const Level *level, const Zones *zones,
                        const Fields *fields, const Walkable *walkable) {
    Extras extras = {.walkable = walkable,
                     .water = zones_have(zones, true),
                     .volumes = zones_have(zones, false),
                     .movable = level->has_movable,
                     .oblique = chronicle_is_tilted(chronicle),
                     .fields = fields->count > 0};
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        extras.jumps |= chronicle->tracks.at[i]->jumps > 0;
        extras.routes |= chronicle->tracks.at[i]->routes.marks.count > 0;
        extras.cameras |= chronicle->tracks.at[i]->shots.count > 0;
    }
    return extras;
}

static double top_speed_of(const Chronicle *chronicle) {
    double top = LEAST_TOP_SPEED;
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        const Track *track = chronicle->tracks.at[i];
        top = fmax(top, fmax(track->top_speed, fabsf(track->samples.at[0].speed)));
    }
    return top;
}

static void open_page(FILE *file, double height, const char *title, const View *view,
                      Extras extras) {
    svg_open(file, PAGE_WIDTH, height);
    put(file, "<title>");
    svg_escape(file, title, SIZE_MAX);
    put(file, "</title>\n<style>\n%s%s%s</style>\n<defs>\n%s%s<clipPath id='map'>", styles,
        view->oblique ? oblique_styles : "",
        extras.routes || extras.walkable->islands ? navigation_styles : "", symbols,
        view->oblique ? lit_ball : "");
    svg_rect(file, view->page, "rx='6'");
    put(file, "</clipPath>\n</defs>\n");
    svg_rect(file, (Rect){0, 0, PAGE_WIDTH, height}, "fill='" PAPER "'");
}

static void draw_header(FILE *file, const char *title, const Chronicle *chronicle) {
    size_t count = chronicle->tracks.count;
    put(file, "<text x='%g' y='%g' class='title'>", MARGIN, HEADER_HEIGHT - 16);
    svg_escape(file, title, 40);
    put(file,
        "<tspan class='small' dx='14'>%zu mover%s, %g s at %g ticks a second</tspan></text>\n",
        count, count == 1 ? "" : "s", rounded(chronicle->end - chronicle->start, 2),
        1 / chronicle->dt);
}

/* Returns the heights that the floors' tints stand for. */
static Heights draw_from_above(FILE *file, const Chronicle *chronicle, Level *level,
                               const Zones *zones, const Walkable *walkable, const View *view,
                               lope_bounds action) {
    Heights walked =
        is_empty(action) ? (Heights){-INFINITY, INFINITY} : (Heights){action.min.z, action.max.z};
    level_crop(level, view, is_empty(action) ? 0 : action.max.z);
    level_open_roofs(level, chronicle);
    level_find_walls(level, view);
    Heights heights = level_heights(level, walked);
    draw_level(file, level, view, heights);
    draw_walkable(file, walkable, &chronicle->plan, view);
    draw_zones(file, zones, view);
    draw_routes(file, chronicle, view);
    draw_trails(file, chronicle, view, top_speed_of(chronicle));
    return heights;
}

static void draw_obliquely(FILE *file, Chronicle *chronicle, Level *level, const Zones *zones,
                           const Fields *fields, Walkable *walkable, const View *view) {
    level_cut_away(level, chronicle, &walkable->net);
    draw_solids(file, level, view, &chronicle->plan);
    draw_walkable(file, walkable, &chronicle->plan, view);
    draw_zones(file, zones, view);
    draw_fields(file, fields, view);
    draw_routes(file, chronicle, view);
    draw_trails(file, chronicle, view, top_speed_of(chronicle));
    draw_poses(file, chronicle, view);
    draw_world_axes(file, view, &chronicle->plan);
}

static void open_map(FILE *file, const View *view) {
    put(file, "<g clip-path='url(#map)'>\n");
    svg_rect(file, view->page, "fill='#eef0f3'");
}

static void close_map(FILE *file, const Chronicle *chronicle, const View *view) {
    draw_names(file, chronicle, view);
    put(file, "</g>\n");
    svg_rect(file, view->page, "rx='6' fill='none' stroke='#cfd4da'");
    draw_scale(file, view, &chronicle->plan);
}

static Rect below(Rect above, double height) {
    return (Rect){above.x, above.y + above.height, above.width, height};
}

void draw_picture(FILE *file, Chronicle *chronicle, const char *scene) {
    char *title = text_clean(path_base_name(scene));
    bool oblique = chronicle_is_tilted(chronicle);
    if (oblique) chronicle_replan(chronicle, choose_viewpoint(chronicle));
    Level level = level_gather(chronicle);
    lope_bounds action = action_bounds(chronicle);
    if (oblique) poses_enclose(chronicle, &action);
    Fields fields = oblique ? fields_gather(chronicle) : (Fields){0};
    Zones zones = zones_gather(chronicle);
    View view = choose_view(action, level.bounds, &zones, &fields);
    view.oblique = oblique;
    Walkable walkable = walkable_gather(chronicle, &view);
    if (!oblique) walkable_find_lower_floors(&walkable, chronicle, &view);
    Extras extras = extras_of(chronicle, &level, &zones, &fields, &walkable);
    bool charted = chronicle->tracks.count > 0 && chronicle->end > chronicle->start;
    Rect legend = below(view.page, legend_height(extras)),
         key = below(legend, key_height(chronicle));
    Rect charts = below(key, charted ? CHARTS_HEIGHT : 0);
    Rect bands = below(charts, charted ? bands_height(chronicle) : 0);

    open_page(file, bands.y + bands.height + MARGIN / 2, title, &view, extras);
    draw_header(file, title, chronicle);
    open_map(file, &view);
    Heights heights =
        oblique ? (Heights){0, 0}
                : draw_from_above(file, chronicle, &level, &zones, &walkable, &view, action);
    if (oblique) draw_obliquely(file, chronicle, &level, &zones, &fields, &walkable, &view);
    close_map(file, chronicle, &view);
    draw_legend(file, legend, top_speed_of(chronicle), heights, extras);
    draw_key(file, key, chronicle);
    if (charted) draw_charts(file, chronicle, charts);
    if (bands.height > 0) draw_bands(file, chronicle, bands);
    put(file, "</svg>\n");
    net_free(&walkable.net);
    free(fields.at);
    free(zones.at);
    level_free(&level);
    free(title);
}
