/* Path smoothing: rounds each corner of a route with an arc, and moves corners to make room for
 * it. */
#include "base/trig.h"
#include "nav/query/route.h"

/* Spacings of clearance that an arc may give up, since clearance is known only at nodes. */
#define CLEARANCE_SLACK 1.1

/* Degrees. A smaller turn is left sharp, and a larger one cannot be rounded. */
#define LEAST_TURN 0.5
#define MOST_TURN 150.0

/* Degrees that two corners may turn in all, and still be made one. */
#define MOST_MERGED 125.0

/* An arc that does not fit is tried this many times, each this much tighter. */
enum { TRIES = 5 };
#define TIGHTER 0.6

/* Degrees of arc that are traced as one chord. */
#define CHORD_TURN 15.0

/* ---- Arcs ---- */

/* A corner, in the plane of its floor. */
typedef struct Angle {
    lope_vec in, out; /* unit */
    double before, after;
    double turn;
    double tangent; /* of half the turn: an arc begins this many radii before the corner */
} Angle;

static Angle angle_at(const Surface *surface, Spot from, Spot corner, Spot to) {
    lope_vec up = node_up(node_at(surface, corner.node));
    lope_vec in = vec_flatten(vec_sub(corner.at, from.at), up);
    lope_vec out = vec_flatten(vec_sub(to.at, corner.at), up);
    Angle angle = {vec_unit(in), vec_unit(out), vec_length(in), vec_length(out), 0, 0};
    double sine = vec_dot(vec_cross(angle.in, angle.out), up),
           cosine = vec_dot(angle.in, angle.out);
    angle.turn = lp_atan2_degrees(sine, cosine);
    angle.tangent = fabs(sine) / (1 + cosine + VEC_TINY);
    return angle;
}

static Angle angle_of(const PathQuery *query, size_t index) {
    const Corner *corner = &query->planner->corners.items[index];
    return angle_at(query->surface, corner[-1].spot, corner->spot, corner[1].spot);
}

static bool can_round(const Angle *angle) {
    return fabs(angle->turn) >= LEAST_TURN && fabs(angle->turn) <= MOST_TURN;
}

/* Two corners share the leg between them, so that their arcs come out alike. */
static double widest_radius(const PathQuery *query, const Angle *angle, size_t index) {
    double other =
        index + 2 < query->planner->corners.count ? angle_of(query, index + 1).tangent : 0;
    double radius =
        lp_min(angle->before / angle->tangent, angle->after / (angle->tangent + lp_min(other, 2)));
    return lp_min(query->rules.radius, radius);
}

lope_point lp_bend_at(const Surface *surface, const Bend *bend, double share) {
    lope_vec up = node_up(node_at(surface, bend->start.node));
    lope_vec chord = vec_sub(bend->end.at, bend->start.at);
    double length =
        lp_sincos_degrees(share * bend->turn / 2).sin / lp_sincos_degrees(bend->turn / 2).sin;
    lope_vec level = lp_vec_rotate(vec_flatten(chord, up), up, (share - 1) * bend->turn / 2);
    return vec_add_scaled(vec_add_scaled(bend->start.at, level, length), up,
                          share * vec_dot(chord, up));
}

/* Whatever replaces a corner must keep about the corner's clearance, and must not fall to zero from
 * more. */
static bool keeps_clearance(const PathQuery *query, Spot corner, double clearance) {
    double had =
        lp_min(node_at(query->surface, corner.node)->clearance, query->rules.wanted_clearance);
    return had == 0 ||
           (clearance > 0 && clearance >= had - CLEARANCE_SLACK * query->surface->facts.spacing);
}

static bool try_bend(const PathQuery *query, Spot from, Spot corner, Spot to, Bend *bend) {
    const Surface *surface = query->surface;
    Angle angle = angle_at(surface, from, corner, to);
    double lead = bend->radius * angle.tangent;
    Trace back = trace_from(corner, 0), on = back;
    if (!lp_trace_toward(surface, &back, from.at, lead) ||
        !lp_trace_toward(surface, &on, to.at, lead))
        return false;
    *bend = (Bend){back.spot, on.spot, angle.turn, bend->radius};
    Trace trace = trace_from(bend->start, 0);
    int chords = (int)ceil(fabs(angle.turn) / CHORD_TURN);
    for (int i = 1; i < chords; i++) {
        if (!lp_trace_toward(surface, &trace, lp_bend_at(surface, bend, (double)i / chords),
                             INFINITY))
            return false;
    }
    query->planner->steps += (size_t)chords;
    return lp_query_trace(query, &trace, bend->end) &&
           keeps_clearance(query, corner, trace.least_clearance);
}

Bend lp_query_bend(const PathQuery *query, Spot from, size_t index) {
    const Corner *corner = &query->planner->corners.items[index];
    Angle angle = angle_at(query->surface, from, corner->spot, corner[1].spot);
    double radius = can_round(&angle) ? widest_radius(query, &angle, index) : 0;
    for (int i = 0; i < TRIES && radius > query->surface->facts.spacing / 10; i++) {
        Bend bend = {.radius = radius};
        if (try_bend(query, from, corner->spot, corner[1].spot, &bend)) return bend;
        radius *= TIGHTER;
    }
    return (Bend){corner->spot, corner->spot, 0, 0};
}

/* ---- Making room for arcs ---- */

/* The spot at a point near a corner, if the legs on both sides can be led to it. */
static Spot moved_corner(const PathQuery *query, Spot before, Spot corner, Spot after,
                         lope_point point) {
    Trace there = trace_from(corner, 0);
    if (!lp_trace_toward(query->surface, &there, point, INFINITY)) return (Spot){0};
    if (!keeps_clearance(query, corner, node_at(query->surface, there.spot.node)->clearance))
        return (Spot){0};
    Trace in = trace_from(there.spot, 0), out = in;
    return lp_query_trace(query, &in, before) && lp_query_trace(query, &out, after) ? there.spot
                                                                                    : (Spot){0};
}

/* Two corners that turn the same way, too close for their arcs, become one where their legs meet.
 */
static bool merge(const PathQuery *query, size_t index) {
    Planner *planner = query->planner;
    Corner *corner = &planner->corners.items[index];
    if (index + 2 >= planner->corners.count) return false;
    Angle first = angle_of(query, index), second = angle_of(query, index + 1);
    double turn = fabs(first.turn + second.turn);
    if (first.turn * second.turn <= 0 || turn > MOST_MERGED || turn < LEAST_TURN ||
        first.after >= query->rules.radius * (first.tangent + second.tangent))
        return false;
    double on =
        first.after * lp_sincos_degrees(fabs(second.turn)).sin / lp_sincos_degrees(turn).sin;
    Spot spot = moved_corner(query, corner[-1].spot, corner->spot, corner[2].spot,
                             vec_add_scaled(corner->spot.at, first.in, on));
    if (!spot.node) return false;
    corner->spot = spot;
    planner->corners.count--;
    for (size_t i = 1; index + i < planner->corners.count; i++) corner[i] = corner[i + 1];
    return true;
}

/* Moves a corner outward by as much as its arc cuts in, so that the arc passes where the corner
 * was. */
static bool push_out(const PathQuery *query, Corner *corner, const Angle *angle, double radius) {
    double cut = radius * (lp_hypot(1, angle->tangent) - 1);
    lope_point point =
        vec_add_scaled(corner->spot.at, vec_unit(vec_sub(angle->in, angle->out)), cut);
    Spot spot = moved_corner(query, corner[-1].spot, corner->spot, corner[1].spot, point);
    if (!spot.node) return false;
    Angle wider = angle_at(query->surface, corner[-1].spot, spot, corner[1].spot);
    Bend bend = {.radius = lp_min(radius, lp_min(wider.before, wider.after) / wider.tangent)};
    if (!can_round(&wider) || !try_bend(query, corner[-1].spot, spot, corner[1].spot, &bend))
        return false;
    corner->spot = spot;
    return true;
}

static void widen(const PathQuery *query, size_t index) {
    Corner *corner = &query->planner->corners.items[index];
    Angle angle = angle_of(query, index);
    double radius = can_round(&angle) ? widest_radius(query, &angle, index) : 0;
    for (int i = 0; i < TRIES && radius > query->surface->facts.spacing / 2; i++) {
        Bend bend = {.radius = radius};
        if (try_bend(query, corner[-1].spot, corner->spot, corner[1].spot, &bend) ||
            push_out(query, corner, &angle, radius))
            return;
        radius *= TIGHTER;
    }
}

void lp_query_widen(const PathQuery *query) {
    for (size_t index = 1; index + 1 < query->planner->corners.count; index++) {
        while (merge(query, index)) continue;
    }
    for (size_t index = 1; index + 1 < query->planner->corners.count; index++) widen(query, index);
}
