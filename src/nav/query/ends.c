#include "nav/query/ends.h"

#include "base/trig.h"
#include "nav/build/builder.h"

/* Budget steps for finding the ground at a goal, and the most to spend on choosing an approach.
 * Only a goal among hundreds of triangles needs more, and is then approached directly. */
enum { LANDING_STEPS = 30, MOST_APPROACH_STEPS = 1000 };

/* The straight run before a goal, in body lengths, and the least fraction of that run which is
 * accepted. */
#define RUN_UP 2.0
#define LEAST_RUN_UP 0.6

/* The fraction of the arrival radius by which a plan may miss a goal beside a wall. */
#define MISS 0.6

Spot lp_query_start(const PathQuery *query, lope_point from) {
    const Surface *surface = query->surface;
    Spot spot = lp_surface_spot_under(surface, from);
    if (spot.node) return lp_spot_on_ground(surface, spot, NULL);
    NodeId id = lp_surface_nearest(surface, from, surface->facts.snap, 0);
    if (!id) return (Spot){0};
    spot = lp_spot_moved(surface, spot_on(surface, id), from); /* the body may be airborne */
    return lp_spot_is_clear(surface, spot) ? lp_spot_on_ground(surface, spot, NULL)
                                           : spot_on(surface, id);
}

static bool land(const PathQuery *query, Scout *scout, lope_point point, double aside) {
    lp_scout_init(scout, query->surface, query->terrain);
    bool stands = lp_scout_land(scout, point, query->surface->facts.snap, aside);
    query->planner->steps += LANDING_STEPS + lp_scout_take_steps(scout);
    query->planner->out_of_memory |= scout->out_of_memory;
    return stands;
}

/* One search for an approach, and the step count at which it gives up. */
typedef struct Landing {
    const PathQuery *query;
    size_t last_step;
    Scout scout;
} Landing;

static bool has_steps(const Landing *landing) {
    return landing->query->planner->steps < landing->last_step;
}

static bool land_at(Landing *landing, Spot spot) {
    const PathQuery *query = landing->query;
    return has_steps(landing) &&
           land(query, &landing->scout, spot.at, query->surface->profile.size.radius / 4);
}

static bool fits(Landing *landing, lope_vec heading, double aside) {
    bool does = has_steps(landing) && lp_scout_fits(&landing->scout, heading, aside);
    landing->query->planner->steps += lp_scout_take_steps(&landing->scout);
    return does;
}

/* A goal that is not in the open is tried by a scout. It may be beside a wall, on ground that the
 * surface never came to, or nowhere that the body could be. */
Spot lp_query_goal(const PathQuery *query, lope_point to, Plan *plan) {
    const Surface *surface = query->surface;
    Spot spot = lp_surface_spot_under(surface, to);
    bool clear = spot.node && lp_spot_is_clear(surface, spot);
    if (clear && node_at(surface, spot.node)->open == ALL_WAYS)
        return lp_spot_on_ground(surface, spot, NULL);
    if (clear) to = lp_spot_on_ground(surface, spot, NULL).at;
    Scout scout;
    plan->out_of_range = !lp_surface_covers(surface, to, &(uint32_t){0});
    if (!land(query, &scout, to, surface->facts.spacing / 10)) return (Spot){0};
    spot = lp_surface_spot_under(surface, scout.home.feet);
    if (spot.node && lp_spot_is_clear(surface, spot)) return spot;
    if (spot.node && lp_scout_reaches(&scout, node_at(surface, spot.node))) return spot;
    if (!plan->out_of_range) plan->result = LOPE_ROUTE_UNREACHABLE;
    return (Spot){0};
}

/* The start of a straight run that ends at the goal, heading that way. A goal that is hard by a
 * wall is beside the surface, so the run is looked for from its node too. */
static Spot run_up_to(const PathQuery *query, Spot goal, lope_vec heading) {
    const Surface *surface = query->surface;
    double run = RUN_UP * surface->profile.size.length + query->rules.least_radius;
    Spot from = lp_spot_is_clear(surface, goal) ? goal : spot_on(surface, goal.node);
    Trace trace = trace_from(from, 0);
    lp_trace_toward(surface, &trace, vec_add_scaled(goal.at, heading, -run), INFINITY);
    return trace.travelled >= LEAST_RUN_UP * run ? trace.spot : (Spot){0};
}

static Approach stop_short(Landing *landing, Spot goal, lope_vec heading) {
    const PathQuery *query = landing->query;
    const Size *size = &query->surface->profile.size;
    Trace trace = trace_from(goal, 0);
    lope_point behind = vec_add_scaled(goal.at, heading, -size->length);
    for (int i = 0; i < 4 && lp_trace_toward(query->surface, &trace, behind, size->length / 8);
         i++) {
        Spot spot = lp_spot_on_ground(query->surface, trace.spot, NULL);
        if (land_at(landing, spot) && fits(landing, heading, 0))
            return (Approach){.end = spot, .falls_short = true};
    }
    return (Approach){.end = goal};
}

Approach lp_query_approach(const PathQuery *query, Spot from, Spot goal) {
    const Size *size = &query->surface->profile.size;
    const Node *node = node_at(query->surface, goal.node);
    lope_vec heading = vec_unit(vec_flatten(vec_sub(goal.at, from.at), node_up(node)));
    double miss = MISS * query->rules.within, overhang = size->length / 2 - size->radius;
    Landing landing;
    landing.query = query;
    landing.last_step = query->planner->steps + MOST_APPROACH_STEPS;
    if (overhang <= miss || node->clearance > overhang + query->surface->facts.spacing ||
        vec_is_zero(heading) || !land_at(&landing, goal))
        return (Approach){.end = goal};
    if (fits(&landing, heading, miss)) return (Approach){.end = goal, .heading = heading};
    for (int i = 2; i <= 2 * HEADINGS; i++) {
        int turns = i % 2 ? i / 2 : -i / 2;
        lope_vec other = lp_vec_rotate(heading, node_up(node), turns * 180.0 / HEADINGS);
        if (!fits(&landing, other, miss / 2)) continue;
        Spot run_up = run_up_to(query, goal, other);
        if (!run_up.node) continue;
        Trace trace = trace_from(run_up, 0);
        lp_trace_toward(query->surface, &trace, goal.at, vec_distance(run_up.at, goal.at) / 2);
        return (Approach){.run_up = run_up, .lined_up = trace.spot, .end = goal, .heading = other};
    }
    return stop_short(&landing, goal, heading);
}
