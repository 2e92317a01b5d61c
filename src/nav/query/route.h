/* Pathfinding on a surface, in four stages: A* over the nodes, string pulling, rounding the
 * corners, and laying the path on the ground. */
#ifndef LOPE_NAV_QUERY_ROUTE_H
#define LOPE_NAV_QUERY_ROUTE_H

#include "nav/build/scout.h"
#include "nav/trace.h"
#include "path/path.h"

/* The A* state of a node, or of a hub. */
typedef struct Visit {
    uint32_t search; /* the search that wrote this entry; older entries are void */
    NodeId parent;
    float cost;
    uint16_t headings; /* those that a long body can reach by this way */
    bool closed;
} Visit;

typedef struct Open {
    float estimate;
    NodeId id;
} Open;

typedef struct Corner {
    Spot spot;
    double squeeze; /* summed from the start, for string pulling */
} Corner;

/* Scratch memory. It grows to fit the largest route planned, and never shrinks. */
typedef struct Planner {
    const lope_allocator *allocator;
    uint32_t search;
    LP_ARRAY(Visit) visits, hub_visits; /* by node */
    LP_ARRAY(Open) heap;
    LP_ARRAY(Corner) corners;
    LP_ARRAY(PathPiece) pieces;
    size_t steps; /* budget steps of the last plan: about one for each node visited */
    bool out_of_memory;
} Planner;

/* What a body needs of its routes. */
typedef struct RouteRules {
    double radius; /* of the body's turns, where there is room */
    double wanted_clearance;
    double squeeze_cost; /* metres of detour that are worth one metre with no clearance */
    double least_radius;
    double within; /* the arrival radius */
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
    /* The caller owns the path. A failed result may have one too, which ends as near the goal as
     * possible. */
    lope_path *path;
    bool snapped;      /* the path ends short of the goal */
    bool may_close;    /* a host's route, which the host wants checked while it is followed */
    bool goal_closed;  /* the host forbids the ground beyond the path's end */
    bool out_of_range; /* the goal is beyond the surface's range */
    double last_leg;   /* the distance along the path at which its last straight begins */
    lope_vec heading;  /* to keep on the last leg, so as to fit at the end; zero for any */
} Plan;

/* Finds a route. The surface must be refreshed. When out of memory, the plan has no path and
 * `planner->out_of_memory` is set. */
Plan lp_route_plan(Planner *planner, const Surface *surface, const Terrain *terrain,
                   const Settings *settings, lope_point from, lope_point to, double within);

void lp_planner_free(Planner *planner);

/* ---- The stages, which work on the planner's corners ---- */

/* The A* search. Lists each node on the way as a corner, or returns false if there is no way. */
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

/* The point at a fraction of the way along a bend. */
lope_point lp_bend_at(const Surface *surface, const Bend *bend, double share);

lope_path *lp_query_lay(const PathQuery *query, double *last_leg);

#endif
