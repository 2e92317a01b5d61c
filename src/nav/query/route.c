/* Runs the stages of pathfinding in order. */
#include "nav/query/route.h"

#include "base/trig.h"
#include "nav/query/ends.h"

/* The fraction of a body's turn rate or grip that a route's corners may use. */
#define CORNER_SHARE 0.85

/* Metres. However fast the body, no arc is wider than this, unless it can turn no tighter. */
#define WIDEST_ARC 30.0

/* Budget steps for finding the nodes at both ends, and for snapping a goal that is off the
 * surface. */
enum { ENDS_STEPS = 30, SNAP_STEPS = 50 };

static double turning_radius(const Settings *settings) {
    double speed = settings->max_speed, rate = settings->turn_rate;
    if (settings->strafe && settings->min_turn_radius == 0)
        return speed * speed / settings->acceleration / CORNER_SHARE;
    for (size_t i = settings->gait_count; i-- > 0;) {
        const lope_gait *gait = &settings->gaits[i];
        if (gait->speed >= speed || i + 1 == settings->gait_count)
            rate = gait->turn_rate > 0 ? gait->turn_rate : settings->turn_rate;
    }
    return rate > 0 ? speed * LP_DEGREES / rate / CORNER_SHARE : INFINITY;
}

/* A capsule needs only enough clearance not to scrape walls. A long body needs clearance for its
 * ends to swing, and a body with a minimum turning radius needs more. */
static RouteRules rules_of(const Surface *surface, const Settings *settings, double within) {
    double spacing = surface->facts.spacing, least = settings->min_turn_radius / CORNER_SHARE;
    double swing = lp_max(0, settings->length / 2 - settings->radius) + least / 4;
    return (RouteRules){.radius = lp_max(lp_min(turning_radius(settings), WIDEST_ARC), least),
                        .wanted_clearance = lp_min(swing + spacing / 2, MOST_CLEARANCE * spacing),
                        .squeeze_cost = swing > 0 ? 2 : 1,
                        .least_radius = least,
                        .within = within};
}

static bool find_corners(const PathQuery *query, Spot start, Spot goal) {
    Planner *planner = query->planner;
    Trace trace = trace_from(start, query->rules.wanted_clearance);
    trace.most_squeeze = 0;
    if (lp_query_trace(query, &trace, goal)) {
        planner->corners.count = 0;
        planner->out_of_memory |=
            !lp_push(planner->allocator, &planner->corners, (Corner){start, 0}) ||
            !lp_push(planner->allocator, &planner->corners, (Corner){goal, 0});
        return !planner->out_of_memory;
    }
    if (!lp_query_search(query, start, goal)) return false;
    lp_query_straighten(query);
    return true;
}

static bool come_in(const PathQuery *query, Spot start, Spot goal, Plan *plan) {
    Planner *planner = query->planner;
    Corner *last = &planner->corners.items[planner->corners.count - 1];
    Approach approach = lp_query_approach(query, last[-1].spot, goal);
    last->spot = approach.end;
    plan->snapped |= approach.falls_short;
    plan->heading = approach.run_up.node ? VEC_ZERO : approach.heading;
    if (!approach.run_up.node) return true;
    if (!find_corners(query, start, approach.run_up)) return find_corners(query, start, goal);
    plan->heading = approach.heading;
    planner->out_of_memory |=
        !lp_push(planner->allocator, &planner->corners, (Corner){approach.lined_up, 0}) ||
        !lp_push(planner->allocator, &planner->corners, (Corner){goal, 0});
    return !planner->out_of_memory;
}

Plan lp_route_plan(Planner *planner, const Surface *surface, const Terrain *terrain,
                   const Settings *settings, lope_point from, lope_point to, double within) {
    PathQuery query = {planner, surface, terrain, rules_of(surface, settings, within)};
    Plan plan = {.result = LOPE_ROUTE_FOUND};
    planner->steps = ENDS_STEPS;
    planner->out_of_memory = false;
    Spot start = lp_query_start(&query, from);
    if (!start.node) return (Plan){.result = LOPE_ROUTE_START_OFF_SURFACE};
    uint32_t island = island_of(surface, start.node);
    Spot goal = lp_query_goal(&query, to, &plan);
    if (goal.node && island_of(surface, goal.node) != island) plan.result = LOPE_ROUTE_UNREACHABLE;
    if (!goal.node || plan.result != LOPE_ROUTE_FOUND) {
        goal = spot_on(surface, lp_surface_nearest(surface, to, surface->facts.snap, island));
        plan.snapped = true;
        planner->steps += SNAP_STEPS;
    }
    if (!goal.node && plan.result == LOPE_ROUTE_FOUND) plan.result = LOPE_ROUTE_GOAL_OFF_SURFACE;
    if (!goal.node && plan.out_of_range) {
        goal = spot_on(surface, lp_surface_toward(surface, to, island));
        planner->steps += surface->tiles.count;
    }
    if (!goal.node) return plan;
    if (!find_corners(&query, start, goal) || !come_in(&query, start, goal, &plan))
        return (Plan){.result = LOPE_ROUTE_UNREACHABLE};
    lp_query_widen(&query);
    plan.path = lp_query_lay(&query, &plan.last_leg);
    return plan;
}

void lp_planner_free(Planner *planner) {
    lp_free_array(planner->allocator, &planner->visits);
    lp_free_array(planner->allocator, &planner->hub_visits);
    lp_free_array(planner->allocator, &planner->heap);
    lp_free_array(planner->allocator, &planner->corners);
    lp_free_array(planner->allocator, &planner->pieces);
}
