/* Asks the host's `route` callback for routes, and whether they are still open. */
#ifndef LOPE_AGENT_HOST_ROUTES_H
#define LOPE_AGENT_HOST_ROUTES_H

#include "agent/agent.h"

/* One agent while its route is being looked at or planned. */
typedef struct Router {
    Agent *agent;
    const Controller *controller;
    const Navigator *navigator;
} Router;

/* Sets the planner's `steps` and `out_of_memory`, as a plan on a surface does. */
Plan lp_host_plan(const Navigator *navigator, const lope_tuning *tuning, lope_point from,
                  lope_point to, lope_vec way_back);

/* The `way_back` of a mover's request; see lope/route.h. */
lope_vec lp_way_back(const Router *self);

/* For a mover that has just been given a plan. */
void lp_host_route_begin(const Router *self);

/* Whether a route that may close needs a new plan at once. It is called in every tick, and looks
 * only as far as the mover needs to stop, unless `whole` is set. */
bool lp_host_route_is_stale(const Router *self, bool whole);

/* Whether it has a route that was planned for its present goal, and is open ahead of it. */
bool lp_host_route_still_serves(const Router *self);

#endif
