/* A route's two ends: where on the surface they are, and how a long body comes in to its goal. */
#ifndef LOPE_NAV_QUERY_ENDS_H
#define LOPE_NAV_QUERY_ENDS_H

#include "nav/query/route.h"

/* The spot has no node if none is within the surface's `snap`. */
Spot lp_query_start(const PathQuery *query, lope_point from);

/* The spot has no node if the body could not stand at the goal or walk to it. The plan's result may
 * then be set. */
Spot lp_query_goal(const PathQuery *query, lope_point to, Plan *plan);

/* Where the last leg starts and ends. */
typedef struct Approach {
    Spot run_up;   /* no node if the leg may start where it did */
    Spot lined_up; /* the body has finished turning by here */
    Spot end;
    lope_vec heading; /* zero if any will do */
    bool falls_short;
} Approach;

/* A long body that would meet a wall with its nose comes in from another side, or stops short. */
Approach lp_query_approach(const PathQuery *query, Spot from, Spot goal);

#endif
