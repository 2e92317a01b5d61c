/* Lays a route's legs and arcs on the ground, as the pieces of a path. */
#include "base/trig.h"
#include "nav/query/route.h"

/* In spacings: between the heights that are looked at, and how far a piece may miss them by. */
#define SAMPLE_STEP 2.0
#define OFF_GROUND 0.25

/* Degrees of arc in one piece, so that it follows a slope. */
#define PIECE_TURN 45.0

#define NO_LENGTH 1e-6 /* m */

typedef struct Layer {
    Planner *planner;
    const Surface *surface;
    Spot end; /* of the pieces so far, on the ground */
    double length;
} Layer;

static void add(Layer *layer, PathPiece piece, Spot end) {
    Planner *planner = layer->planner;
    if (piece.length < NO_LENGTH) return;
    piece.start = layer->end.at;
    planner->out_of_memory |= !lp_push(planner->allocator, &planner->pieces, piece);
    layer->end = end;
    layer->length += piece.length;
}

static void add_line(Layer *layer, Spot end) {
    lope_vec line = vec_sub(end.at, layer->end.at);
    add(layer, (PathPiece){.facing = vec_unit(line), .length = vec_length(line)}, end);
}

/* An arc leaves its chord at half its turn. */
static void add_arc(Layer *layer, Spot end, double turn) {
    lope_vec chord = vec_sub(end.at, layer->end.at), along = vec_unit(chord);
    lope_vec left = vec_unit(vec_cross(node_up(node_at(layer->surface, end.node)), along));
    SinCos half = lp_sincos_degrees(turn / 2);
    if (vec_is_zero(left)) return;
    double curvature = 2 * half.sin / vec_length(chord);
    PathPiece piece = {.facing = vec_add_scaled(vec_scale(along, half.cos), left, -half.sin),
                       .left = vec_add_scaled(vec_scale(along, half.sin), left, half.cos),
                       .curvature = curvature,
                       .length = turn * LP_RADIANS / curvature};
    add(layer, piece, end);
}

/* The cone of slopes from the last piece's end that fit every height sampled so far. Each sample
 * narrows the cone. */
typedef struct Sleeve {
    double low, high; /* slopes */
} Sleeve;

static bool narrow(const Layer *layer, Sleeve *sleeve, lope_point point) {
    lope_vec up = node_up(node_at(layer->surface, layer->end.node));
    lope_vec offset = vec_sub(point, layer->end.at);
    double run = lp_max(vec_length(vec_flatten(offset, up)), NO_LENGTH);
    double slope = vec_dot(offset, up) / run,
           give = OFF_GROUND * layer->surface->facts.spacing / run;
    bool inside = slope >= sleeve->low && slope <= sleeve->high;
    *sleeve = (Sleeve){lp_max(sleeve->low, slope - give), lp_min(sleeve->high, slope + give)};
    return inside;
}

static void lay_leg(Layer *layer, Spot goal) {
    const Surface *surface = layer->surface;
    double step = SAMPLE_STEP * surface->facts.spacing;
    Sleeve sleeve = {-INFINITY, INFINITY};
    Spot last = layer->end;
    /* Half round a planet is 1.57 times the way through it. */
    for (int steps = (int)(2 * vec_distance(last.at, goal.at) / step) + 1; steps >= 0; steps--) {
        lope_vec way = vec_flatten(vec_sub(goal.at, last.at), node_up(node_at(surface, last.node)));
        bool ends = steps == 0 || vec_length(way) < 1.25 * step;
        lope_point point = vec_add_scaled(last.at, vec_unit(way), step);
        Spot next =
            ends ? goal : lp_spot_on_ground(surface, lp_spot_moved(surface, last, point), NULL);
        if (!narrow(layer, &sleeve, next.at)) {
            add_line(layer, last);
            sleeve = (Sleeve){-INFINITY, INFINITY};
            narrow(layer, &sleeve, next.at);
        }
        if (ends) break;
        last = next;
    }
    add_line(layer, goal);
}

static void lay_bend(Layer *layer, const Bend *bend) {
    const Surface *surface = layer->surface;
    int count = (int)ceil(fabs(bend->turn) / PIECE_TURN);
    Trace trace = trace_from(bend->start, 0);
    for (int i = 1; i <= count; i++) {
        lope_point point = lp_bend_at(surface, bend, (double)i / count);
        lp_trace_toward(surface, &trace, point, INFINITY); /* only to get near */
        Spot end = i == count ? bend->end : lp_spot_moved(surface, trace.spot, point);
        trace.spot = end;
        add_arc(layer, lp_spot_on_ground(surface, end, NULL), bend->turn / count);
    }
}

static lope_path *to_path(Planner *planner, lope_point end) {
    lope_path *path = planner->out_of_memory
                          ? NULL
                          : lp_path_begin(planner->allocator, planner->pieces.count + 1);
    if (!path) return planner->out_of_memory = true, NULL;
    for (; path->count < planner->pieces.count; path->count++)
        path->pieces[path->count] = planner->pieces.items[path->count];
    if (path->count == 0) path->pieces[path->count++] = (PathPiece){.start = end};
    lp_path_finish(path, end);
    return path;
}

lope_path *lp_query_lay(const PathQuery *query, double *last_leg) {
    Planner *planner = query->planner;
    const Corner *corners = planner->corners.items;
    Layer layer = {planner, query->surface, corners[0].spot, 0};
    planner->pieces.count = 0;
    for (size_t index = 1; index + 1 < planner->corners.count; index++) {
        Bend bend = lp_query_bend(query, layer.end, index);
        lay_leg(&layer, lp_spot_on_ground(query->surface, bend.start, NULL));
        lay_bend(&layer, &bend);
    }
    *last_leg = layer.length;
    lay_leg(&layer, corners[planner->corners.count - 1].spot);
    return to_path(planner, layer.end.at);
}
