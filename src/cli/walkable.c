#include "walkable.h"

#include "geometry.h"
#include "level.h"

#include <stdlib.h>

#define BLEED 4.0        /* spacings beyond the map: the cut, which is no border, does not show */
#define LEAST_CELL 3.0   /* px, of the grid of highest floors */
#define ROUGHNESS 0.3    /* spacings that an outline may stray, which irons out the lattice */
#define LEAST_STRAY 0.3  /* px */
#define MAX_POINTS 12000 /* in all the outlines; past it they get coarser */
#define WASH 0.16        /* of the way from white to an island's colour */

/* ---- Gathering ---- */

static lope_surface surface_of(const lope_world *world, const Track *track) {
    return lope_world_surface_for(world, lope_mover_tuning(world, track->mover));
}

static const Track *choose_owner(const Chronicle *chronicle) {
    const Track *first = NULL;
    for (size_t i = 0; i < chronicle->live.count; i++) {
        const Track *track = chronicle->live.at[i];
        if (!surface_of(chronicle->world, track).id) continue;
        if (track->blocks) return track;
        if (!first) first = track;
    }
    return first;
}

typedef struct Window {
    const Plan *plan;
    lope_bounds bounds;
} Window;

static bool is_in_window(const void *user, lope_point point) {
    const Window *window = user;
    lope_point at = plan_point(window->plan, point);
    lope_point min = window->bounds.min, max = window->bounds.max;
    return at.x >= min.x && at.x <= max.x && at.y >= min.y && at.y <= max.y;
}

Walkable walkable_gather(const Chronicle *chronicle, const View *view) {
    const lope_world *world = chronicle->world;
    lope_surface surface = {0};
    size_t count = lope_world_surfaces(world, &surface, 1);
    const Track *owner = count > 1 ? choose_owner(chronicle) : NULL;
    if (owner) surface = surface_of(world, owner);
    const lope_surface_facts *facts = lope_surface_get(world, surface);
    if (!facts) return (Walkable){0};
    Window window = {&chronicle->plan, no_bounds()};
    enclose(&window.bounds, view->plan.min, BLEED * facts->spacing);
    enclose(&window.bounds, view->plan.max, BLEED * facts->spacing);
    return (Walkable){net_gather(world, surface, is_in_window, &window), facts->island_count,
                      owner ? owner->name : NULL};
}

/* ---- Floors ---- */

/* The height of the highest knot in or beside each square of the map. */
typedef struct Tops {
    const View *view;
    double cell; /* m */
    size_t columns, rows;
    double *heights;
} Tops;

static double *top_at(const Tops *tops, double x, double y) {
    lope_point min = tops->view->plan.min;
    size_t column = (size_t)clamp((x - min.x) / tops->cell, 0, (double)tops->columns - 1);
    size_t row = (size_t)clamp((y - min.y) / tops->cell, 0, (double)tops->rows - 1);
    return &tops->heights[row * tops->columns + column];
}

static void raise_tops(const Tops *tops, lope_point at) {
    for (int across = -1; across <= 1; across++) {
        for (int down = -1; down <= 1; down++) {
            double *top = top_at(tops, at.x + across * tops->cell, at.y + down * tops->cell);
            *top = fmax(*top, at.z);
        }
    }
}

static Tops find_tops(const Net *net, const Plan *plan, const View *view) {
    Tops tops = {view, .cell = fmax(net->spacing, LEAST_CELL / view->scale)};
    tops.columns = 1 + (size_t)(view->page.width / view->scale / tops.cell);
    tops.rows = 1 + (size_t)(view->page.height / view->scale / tops.cell);
    tops.heights = allocate(tops.columns * tops.rows, sizeof *tops.heights);
    for (size_t i = 0; i < tops.columns * tops.rows; i++) tops.heights[i] = -INFINITY;
    for (size_t i = 0; i < net->knots.count; i++)
        raise_tops(&tops, plan_point(plan, net->knots.at[i].position));
    return tops;
}

/* A higher knot nearby may be on a cliff, and a solid overhead may be a mere ceiling: it takes
 * both to make a floor. */
void walkable_find_lower_floors(Walkable *walkable, const Chronicle *chronicle, const View *view) {
    Net *net = &walkable->net;
    const Plan *plan = &chronicle->plan;
    Tops tops = find_tops(net, plan, view);
    for (size_t i = 0; i < net->knots.count; i++) {
        Knot *knot = &net->knots.at[i];
        lope_point chest = add(knot->position, times(plan->frame.up, net->spacing));
        lope_point at = plan_point(plan, chest);
        double rise = *top_at(&tops, at.x, at.y) - at.z;
        knot->hidden =
            rise > 0 &&
            look_down(chronicle->world, chest, times(plan->frame.up, -1)).distance < rise;
    }
    free(tops.heights);
}

/* ---- Outlines ---- */

typedef enum Look { LOOK_NONE, LOOK_FILL, LOOK_BORDER, LOOK_UNDER } Look;

/* A run of the points, which are in pixels. */
typedef struct Stroke {
    Look look;
    size_t island, first, count;
} Stroke;

typedef struct Sketch {
    const Net *net;
    const Plan *plan;
    const View *view;
    bool *seen; /* sides */
    LIST(lope_point) points;
    LIST(Stroke) strokes;
} Sketch;

static void add_point(Sketch *sketch, uint32_t knot) {
    lope_point position = sketch->net->knots.at[knot].position;
    LIST_ADD(sketch->points, to_page(sketch->view, plan_point(sketch->plan, position)));
    LIST_LAST(sketch->strokes).count++;
}

static void begin_stroke(Sketch *sketch, Look look, uint32_t knot) {
    size_t island = sketch->net->knots.at[knot].island;
    LIST_ADD(sketch->strokes, (Stroke){look, island, sketch->points.count, 0});
    add_point(sketch, knot);
}

/* From above, a lower floor is filled like any other. */
static bool is_filled(const Sketch *sketch, uint32_t first) {
    const Side *sides = sketch->net->sides.at;
    if (sides[first].border || !sketch->view->oblique) return !sides[first].border;
    for (uint32_t at = first; !sketch->net->knots.at[sides[at].to].hidden; at = sides[at].next)
        if (sides[at].next == first) return true;
    return false;
}

static bool edges_fill(const Sketch *sketch, uint32_t side) {
    return is_filled(sketch, side) && !is_filled(sketch, twin_of(side));
}

/* Holes wind the other way, so the outlines of one path leave them open. */
static void trace_fill(Sketch *sketch, uint32_t at) {
    const Side *sides = sketch->net->sides.at;
    begin_stroke(sketch, LOOK_FILL, sides[at].from);
    while (!sketch->seen[at]) {
        sketch->seen[at] = true;
        add_point(sketch, sides[at].to);
        at = sides[at].next;
        while (!edges_fill(sketch, at)) at = sides[twin_of(at)].next;
    }
}

static Look border_look(const Sketch *sketch, const Side *side) {
    const Knot *knots = sketch->net->knots.at;
    if (!knots[side->from].hidden && !knots[side->to].hidden) return LOOK_BORDER;
    return sketch->view->oblique ? LOOK_NONE : LOOK_UNDER;
}

static void trace_border(Sketch *sketch, uint32_t at) {
    const Side *sides = sketch->net->sides.at;
    for (Look last = LOOK_NONE; !sketch->seen[at]; at = sides[at].next) {
        Look look = border_look(sketch, &sides[at]);
        if (look != LOOK_NONE && look != last) begin_stroke(sketch, look, sides[at].from);
        if (look != LOOK_NONE) add_point(sketch, sides[at].to);
        sketch->seen[at] = true;
        last = look;
    }
}

static void trace(Sketch *sketch) {
    sketch->seen = allocate(sketch->net->sides.count, sizeof *sketch->seen);
    for (uint32_t side = 0; side < sketch->net->sides.count; side++) {
        if (sketch->seen[side]) continue;
        if (sketch->net->sides.at[side].border) {
            trace_border(sketch, side);
        } else if (edges_fill(sketch, side)) {
            trace_fill(sketch, side);
        }
    }
    free(sketch->seen);
}

/* Returns how many points are left in all. A loop that is smaller than `stray` loses them all. */
static size_t thin(Sketch *sketch, double stray) {
    size_t total = 0;
    for (size_t i = 0; i < sketch->strokes.count; i++) {
        Stroke *stroke = &sketch->strokes.at[i];
        lope_point *points = &sketch->points.at[stroke->first];
        stroke->count = thin_line(points, stroke->count, stray);
        if (stroke->count == 2 && flat_distance(points[0], points[1]) < stray) stroke->count = 0;
        total += stroke->count;
    }
    return total;
}

Colour island_ink(size_t island, bool fill) {
    const uint32_t stops[] = {0xffffff, island_colour(island)};
    return colour_between(stops, COUNT(stops), fill ? WASH : 1);
}

static void draw_strokes(FILE *file, const Sketch *sketch, Look look, size_t colour) {
    static const char *const styles[] = {[LOOK_FILL] = "class='walkable' fill",
                                         [LOOK_BORDER] = "class='border' stroke",
                                         [LOOK_UNDER] = "class='border under' stroke"};
    Colour ink = island_ink(colour, look == LOOK_FILL);
    bool open = false;
    for (size_t i = 0; i < sketch->strokes.count; i++) {
        const Stroke *stroke = &sketch->strokes.at[i];
        if (stroke->look != look || stroke->count == 0) continue;
        if (island_colour(stroke->island) != island_colour(colour)) continue;
        if (!open) put(file, "<path %s='%s' d='", styles[look], ink.text);
        open = true;
        svg_polyline(file, &sketch->points.at[stroke->first], stroke->count);
    }
    if (open) put(file, "'/>\n");
}

void draw_walkable(FILE *file, const Walkable *walkable, const Plan *plan, const View *view) {
    Sketch sketch = {.net = &walkable->net, .plan = plan, .view = view};
    trace(&sketch);
    double stray = fmax(LEAST_STRAY, ROUGHNESS * walkable->net.spacing * view->scale);
    while (thin(&sketch, stray) > MAX_POINTS) stray *= M_SQRT2;
    for (Look look = LOOK_FILL; look <= LOOK_UNDER; look++)
        for (size_t colour = 1; colour <= ISLAND_COLOURS; colour++)
            draw_strokes(file, &sketch, look, colour);
    free(sketch.points.at);
    free(sketch.strokes.at);
}
