/* Pathfinding on a surface. */
#ifndef LOPE_NAV_QUERY_ROUTE_H
#define LOPE_NAV_QUERY_ROUTE_H

#include "nav/locate.h"
#include "path/path.h"

enum { MOST_FAILED_LINKS = 4 };

/* A plan that is spread over ticks; see manoeuvre/long_plan.c. All zeros before it begins. */
typedef struct LongPlan {
    size_t searches;      /* that have been granted steps, */
    uint64_t trail;       /* a hash of their inputs, */
    double work;          /* and what the last has been granted */
    double spent, wasted; /* steps: on those searches, and on waiting and on earlier beginnings */
} LongPlan;

typedef struct RouteRequest {
    const Settings *settings;
    lope_point from, to;
    lope_vec facing, arrive_facing; /* zero for any */
    double within;                  /* the arrival radius */
    bool partial;                   /* with no way to the goal, it ends as near as it can */

    /* For a mover. */
    const Stance *stance;      /* NULL for none */
    double most_steps;         /* if not 0, a manoeuvre that needs more is put off */
    LongPlan *long_plan;       /* if not NULL, the next request goes on from there */
    bool is_for_order;         /* the mover will drive it now */
    double speed;              /* along its facing */
    bool glides;               /* it meets no solids */
    bool is_stalled;           /* it is held up, so the first metres are tried with the real body */
    double top_speed;          /* that it can take a jump at; 0 for its max_speed */
    double gravity;            /* its own, in m/s^2; 0 for the world's */
    const lope_point *shunned; /* drops and jumps from near here are a last resort; may be NULL */
    bool walks_links;          /* nothing will take it across a link but its own legs */
    const lope_link *failed_links; /* MOST_FAILED_LINKS that have stopped it, or NULL */
} RouteRequest;

typedef struct Plan {
    lope_route_result result;
    /* The caller owns the path. A failed result may have one too, which ends as near the goal as
     * possible. */
    lope_path *path;
    bool is_put_off;   /* there is no result yet; see `most_steps` */
    bool snapped;      /* the path ends short of the goal */
    bool may_close;    /* a host's route, which the host wants checked while it is followed */
    bool goal_closed;  /* the host forbids the ground beyond the path's end */
    bool out_of_range; /* the goal is beyond the surface's range */
    bool is_too_tight; /* a capsule could get there, but no way was found for the real body */
    double
        last_leg; /* the distance along the path from which a body can steer for the goal itself */
} Plan;

/* Scratch memory. It grows to fit the largest route planned, and never shrinks. */
typedef struct Planner {
    const lope_allocator *allocator;
    struct PlannerMemory *memory;
    size_t steps; /* budget steps of the last plan */
    bool out_of_memory;
} Planner;

/* Finds a route. When out of memory, the plan has no path and `planner->out_of_memory` is set. */
Plan lp_route_plan(Planner *planner, const Surface *surface, const Terrain *terrain,
                   const RouteRequest *request);

/* Where routes take an end of a link to be. */
Spot lp_route_link_end(const Surface *surface, const Terrain *terrain, lope_point end);

/* Of the settings that say where a body may go, beside its agent profile. */
uint64_t lp_route_rules_digest(const Settings *settings);

void lp_planner_free(Planner *planner);

#endif
