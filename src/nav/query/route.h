/* Routes over a surface: search the nodes, pull the way straight, round its corners, lay the path.
 */
#ifndef LOPE_NAV_QUERY_ROUTE_H
#define LOPE_NAV_QUERY_ROUTE_H

#include "nav/build/scout.h"
#include "nav/trace.h"
#include "path/path.h"

/* What a search knows of a node, or of a hub. */
typedef struct Visit {
    uint32_t search; /* the one that wrote it */
    NodeId parent;
    float cost;
    uint16_t headings; /* that a long body can have, having come this way */
    bool closed;
} Visit;

typedef struct Open {
    float estimate;
    NodeId id;
} Open;

typedef struct Corner {
    Spot spot;
    double squeeze; /* from the start to here, while the way is being pulled straight */
} Corner;

/* Working memory. It grows to the largest route planned, and then stays. */
typedef struct Planner {
    const lope_allocator *allocator;
    uint32_t search;
    LP_ARRAY(Visit) visits, hub_visits; /* by node */
    LP_ARRAY(Open) heap;
    LP_ARRAY(Corner) corners;
    LP_ARRAY(PathPiece) pieces;
    size_t steps; /* of work in the last plan: about one for each node looked at */
    bool out_of_memory;
} Planner;

/* How a body likes to go. */
typedef struct RouteRules {
    double radius; /* of its turns, where there is room */
    double wanted_clearance;
    double squeeze_cost; /* metres that it goes out of its way to spare a metre with no room */
    double least_radius;
    double within; /* of its goal, it has arrived */
} RouteRules;

/* One route while it is being planned. */
typedef struct PathQuery {
    Planner *planner;
    const Surface *surface;
    const Terrain *terrain;
    RouteRules rules;
} PathQuery;

typedef struct Plan {
    lope_route_result result;
    /* The caller's. It may come with any result: then it ends as near the goal as it can. */
    lope_path *path;
    bool snapped;      /* it ends short of the goal */
    bool may_close;    /* it is the host's, who wants to be asked whether it is still open */
    bool goal_closed;  /* the host says that the ground beyond its end must not be entered */
    bool out_of_range; /* the surface knows nothing of the goal */
    double last_leg;   /* from this far along it, it goes straight to its end */
    lope_vec heading;  /* that it must keep on the last leg to fit at the end; zero for any */
} Plan;

/* The surface must be refreshed. Without memory there is no path, and the planner is
 * `out_of_memory`. */
Plan lp_route_plan(Planner *planner, const Surface *surface, const Terrain *terrain,
                   const Settings *settings, lope_point from, lope_point to, double within);

void lp_planner_free(Planner *planner);

/* ---- The stages, which work on the planner's corners ---- */

/* Makes a corner of each node on the way. False if there is none. */
bool lp_query_search(const PathQuery *query, Spot start, Spot goal);

/* lp_trace_to, with its steps counted. */
bool lp_query_trace(const PathQuery *query, Trace *trace, Spot to);

void lp_query_straighten(const PathQuery *query);

/* An arc that takes the place of a corner. */
typedef struct Bend {
    Spot start, end;
    double turn; /* degrees, left positive; 0 for a corner that stays sharp */
    double radius;
} Bend;

/* Moves corners outward, where that lets them be rounded more widely. */
void lp_query_widen(const PathQuery *query);

/* The widest arc round a corner that stays on the surface, and begins no earlier than `from`. */
Bend lp_query_bend(const PathQuery *query, Spot from, size_t index);

/* The point that is a share of the way round. */
lope_point lp_bend_at(const Surface *surface, const Bend *bend, double share);

lope_path *lp_query_lay(const PathQuery *query, double *last_leg);

#endif
