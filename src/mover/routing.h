/* The route of a go_to order. The world plans it; the order follows it. */
#ifndef LOPE_MOVER_ROUTING_H
#define LOPE_MOVER_ROUTING_H

#include "steer/course.h"

typedef enum RouteStage {
    ROUTE_NONE,    /* it heads straight for its goal */
    ROUTE_WAITING, /* for its turn to be planned, and holds back */
    ROUTE_FOLLOWING,
    ROUTE_LAST_LEG /* nothing lies between it and the goal, so the plain order takes over */
} RouteStage;

enum { MOST_FRUITLESS = 8 };

typedef struct Routing {
    RouteStage stage;
    bool asked;       /* it has had a plan, even if that found no route */
    bool wanted;      /* a new plan, when there is time for one */
    bool stalled;     /* it has been held up, by something that the surface may not know of */
    Course course;    /* has the path, also on the last leg */
    double last_leg;  /* metres along it */
    lope_vec heading; /* to keep at the end of it, where walls are near; or zero */
    lope_point goal;  /* that it was planned for */
    double planned_at, checked_at, not_before; /* the mover's age */
    uint64_t placings;                         /* the mover's, when it was planned */
    const char *shortfall; /* it ends short of the goal: why, for the `blocked` event to come */
    bool runs_out; /* the goal is beyond the surface's range, and is gone straight for from its edge
                    */
    lope_surface surface;
    uint32_t repairs; /* of that surface, by the last check */
    int retries;      /* after stalls at about this distance: */
    double retry_distance;
    double least_way; /* of its routes to this goal */
    int fruitless;    /* routes since that one */
} Routing;

static inline bool routing_has_path(const Routing *routing) {
    return routing->stage == ROUTE_FOLLOWING || routing->stage == ROUTE_LAST_LEG;
}

/* Takes its own reference to the path. NULL makes it head straight for the goal. */
void lp_routing_take(Routing *routing, const Traveller *traveller, lope_path *path,
                     double last_leg);

/* Lays the route over the aim of the plain order. */
void lp_routing_aim(const Routing *routing, const Course *order, const Traveller *traveller,
                    Aim *aim);

/* Takes in a tick. True while the route, and not the plain order, is in charge. */
bool lp_routing_advance(Routing *routing, const Course *order, const Traveller *traveller,
                        lope_point from);

/* Asks for a new plan after a stall. False if that has been tried here already. */
bool lp_routing_retry(Routing *routing, const Traveller *traveller);

#endif
