/* The route of a go_to order. replan.c keeps it up to date, and the order follows it. */
#ifndef LOPE_AGENT_ROUTING_H
#define LOPE_AGENT_ROUTING_H

#include "agent/ending.h"
#include "nav/query/route.h"
#include "steer/course.h"

typedef enum RouteStage {
    ROUTE_NONE,    /* it heads straight for its goal */
    ROUTE_WAITING, /* for its turn to be planned, and holds back */
    ROUTE_FOLLOWING,
    ROUTE_LAST_LEG /* nothing lies between it and the goal, so the plain order takes over */
} RouteStage;

typedef struct Routing {
    RouteStage stage;
    bool asked;      /* it has had a plan, even if that found no route */
    bool wanted;     /* a new plan, when there is time for one */
    bool stalled;    /* it has been held up, by something that the surface may not know of */
    bool is_long;    /* that plan is too long for one tick, so the body stands for it */
    bool careful;    /* after that, the next plan tries the real body from the start */
    Stance stance;   /* that a long plan starts from */
    Course course;   /* has the path, also on the last leg */
    double last_leg; /* metres along it */
    lope_vec facing; /* that it ends with; or zero */
    lope_point goal; /* that it was planned for */
    double planned_at, checked_at, not_before; /* the mover's age */
    uint64_t placings;                         /* the mover's, when it was planned */
    Ending refusal;   /* why there is no route, for the state machine to end the order with */
    Ending shortfall; /* why the route ends short of the goal, for the `blocked` event to come */
    bool runs_out; /* the goal is beyond the surface's range, and is gone straight for from its edge
                    */
    bool starts_closed; /* its first piece is the way out of ground that the host has closed */
    lope_surface surface;
    union {
        uint32_t repairs;   /* of that surface, by the last check */
        uint32_t may_close; /* with no surface: the host said so of its route */
    };
    uint64_t rules, links; /* digests of the settings and the links that it was planned with */

    /* For a route with crossings, of which `course` is one stretch. */
    Course whole; /* its `piece` is the first after that stretch */
    double whole_last_leg;
    double entry_speed; /* at which the next crossing is begun */
    double waited;      /* seconds for which another mover has been in its way */
    bool at_crossing;   /* the stretch has ended */
    bool shuns;         /* the next plan avoids a drop or a jump: */
    lope_point shunned;
} Routing;

/* The one long plan that a world is making. Its goal is fixed, as the route's `stance` is, so that
 * a nudge or a goal that moves does not make it begin again. */
typedef struct PlanInHand {
    lope_mover mover; /* or the last that had one */
    bool is_active;
    lope_point goal;
    LongPlan plan;
} PlanInHand;

/* Where a mover last was on an open part of a host's route. It outlasts the order, since the mover
 * may come to rest in a door that has closed. */
typedef struct OpenGround {
    lope_point place;
    double behind; /* metres from there to the mover, when the ground under it closed */
    bool known;
    bool underfoot; /* the piece that it is on was open in the last tick */
} OpenGround;

static inline bool routing_has_path(const Routing *routing) {
    return routing->stage == ROUTE_FOLLOWING || routing->stage == ROUTE_LAST_LEG;
}

static inline bool routing_has_crossing_ahead(const Routing *routing) {
    return routing->whole.path && routing->whole.piece < routing->whole.path->count;
}

/* The next crossing's piece of the whole route, after any run-up. */
static inline size_t routing_crossing_piece(const Routing *routing) {
    return routing->whole.piece + !routing->whole.path->pieces[routing->whole.piece].crossing;
}

/* Its goal cannot be reached, so it goes no farther than the route's end. */
static inline bool routing_ends_at_edge(const Routing *routing) {
    return routing_has_path(routing) && routing->course.stop;
}

static inline bool routing_awaits_long_plan(const Routing *routing) {
    return routing->is_long && routing->wanted;
}

/* For a plan, or at the end of such a route for a refusal. */
static inline bool routing_is_waiting(const Routing *routing) {
    return routing->stage == ROUTE_WAITING || routing_awaits_long_plan(routing) ||
           (routing->stage == ROUTE_LAST_LEG && routing_ends_at_edge(routing));
}

/* It heads straight for its goal only because it is off the host's mesh. */
static inline bool routing_is_off_mesh(const Routing *routing) {
    return routing->stage == ROUTE_NONE && routing->shortfall;
}

/* Whether the route leads down by more than `depth` within `reach` of the body's place on it. */
bool lp_routing_drops(const Routing *routing, const Traveller *traveller, double reach,
                      double depth);

/* Takes its own reference to the path. NULL makes it head straight for the goal. */
void lp_routing_take(Routing *routing, const Traveller *traveller, lope_path *path,
                     double last_leg);

/* The first makes the route that has just been taken the `whole`. Each then follows one stretch of
 * it. Without memory they return false, and the body waits for another plan. */
bool lp_routing_split(Routing *routing, const Traveller *traveller,
                      const lope_allocator *allocator);
bool lp_routing_lay_stretch(Routing *routing, const Traveller *traveller, size_t first,
                            const lope_allocator *allocator);

/* Lays the route over the aim of the plain order. */
void lp_routing_aim(const Routing *routing, const Course *order, const Traveller *traveller,
                    Aim *aim);

/* Takes in a tick on the route. False once the plain order is in charge. */
bool lp_routing_advance(Routing *routing, const Course *order, const Traveller *traveller,
                        lope_point from);

/* Asks for a new plan after a stall. False if no plan could help. */
bool lp_routing_retry(Routing *routing);

#endif
