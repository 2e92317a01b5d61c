/* Places on a surface, and straight ways between them. None of it looks at a solid. */
#ifndef LOPE_NAV_TRACE_H
#define LOPE_NAV_TRACE_H

#include "nav/surface.h"

/* A point, and the node nearest to it. A null node is no spot. */
typedef struct Spot {
    NodeId node;
    lope_point at;
} Spot;

static inline Spot spot_on(const Surface *surface, NodeId id) {
    return (Spot){id, node_at(surface, id)->feet};
}

/* The node nearest a point, within `reach`. Being under a floor counts as farther than being over
 * it. An `island` of 0 is any. */
NodeId lp_surface_nearest(const Surface *surface, lope_point point, double reach, uint32_t island);

/* About the nearest of an island, however far. */
NodeId lp_surface_toward(const Surface *surface, lope_point point, uint32_t island);

/* For feet that are on the surface, or within a spacing of its edge. */
Spot lp_surface_spot_under(const Surface *surface, lope_point feet);

/* The same, quickly, given a node that was near. Any `hint` is safe. */
Spot lp_surface_track(const Surface *surface, NodeId hint, lope_point feet);

/* Whether the surface vouches for a spot: it is among nodes that are all linked. */
bool lp_spot_is_clear(const Surface *surface, Spot spot);

/* The spot at the height of the ground, and the ground's normal. `normal` may be NULL. */
Spot lp_spot_on_ground(const Surface *surface, Spot spot, lope_vec *normal);

/* One short step, to the level of the node nearest `point`. */
Spot lp_spot_moved(const Surface *surface, Spot spot, lope_point point);

/* A walk along the floor, which on a planet is a great circle. */
typedef struct Trace {
    Spot spot;
    double wanted_clearance;
    double travelled;
    double squeeze;      /* metres, each times the share of wanted_room that was missing */
    double most_squeeze; /* it fails on passing this */
    double least_clearance;
} Trace;

static inline Trace trace_from(Spot spot, double wanted_clearance) {
    return (Trace){.spot = spot,
                   .wanted_clearance = wanted_clearance,
                   .most_squeeze = INFINITY,
                   .least_clearance = INFINITY};
}

static inline double squeeze_at(const Node *node, double wanted_clearance) {
    return node->clearance < wanted_clearance ? 1 - node->clearance / wanted_clearance : 0;
}

/* Goes toward a point for at most `most` metres. False if it would leave the surface; it then stays
 * on the last spot that was clear. */
bool lp_trace_toward(const Surface *surface, Trace *trace, lope_point point, double most);

/* All the way, and onto the same floor. The ends themselves need not be clear. */
bool lp_trace_to(const Surface *surface, Trace *trace, Spot goal);

#endif
