/* Point location and raycasts on a surface, which the builder and the queries share. They read only
 * nodes, and never a solid. */
#ifndef LOPE_NAV_TRACE_H
#define LOPE_NAV_TRACE_H

#include "nav/surface.h"

/* A point, and the node nearest to it. A spot whose node is 0 is off the surface. */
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

/* Approximately the nearest node of an island, at any distance. */
NodeId lp_surface_toward(const Surface *surface, lope_point point, uint32_t island);

/* The spot for feet that are on the surface, or within one spacing of its edge. */
Spot lp_surface_spot_under(const Surface *surface, lope_point feet);

/* A faster lp_surface_spot_under, which starts from a node that was near. Any `hint` is safe. */
Spot lp_surface_track(const Surface *surface, NodeId hint, lope_point feet);

/* Whether a spot is known to be walkable: it lies on a link, or among nodes that are all linked. */
bool lp_spot_is_clear(const Surface *surface, Spot spot);

/* The spot at the height of the ground, and the ground's normal. `normal` may be NULL. */
Spot lp_spot_on_ground(const Surface *surface, Spot spot, lope_vec *normal);

/* Moves a spot a short way to `point`, projected onto the floor of the nearest node. */
Spot lp_spot_moved(const Surface *surface, Spot spot, lope_point point);

/* A navigation raycast: a straight walk along the floor, which on a planet is a great circle. */
typedef struct Trace {
    Spot spot;
    double wanted_clearance;
    double travelled;
    double squeeze;      /* metres walked, weighted by the share of clearance missing */
    double most_squeeze; /* the trace fails when `squeeze` exceeds this */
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

/* Advances the trace toward a point by at most `most` metres. Returns false if it would leave the
 * surface, and stops on the last clear spot. */
bool lp_trace_toward(const Surface *surface, Trace *trace, lope_point point, double most);

/* Whether the trace reaches the goal, on the goal's own floor. The two ends need not be clear. */
bool lp_trace_to(const Surface *surface, Trace *trace, Spot goal);

#endif
