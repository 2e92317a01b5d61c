#include "mover/routing.h"

#include "path/path.h"

/* Stalls within this many metres of route are at one place. */
#define SAME_STALL 3.0
enum { MOST_RETRIES = 2 };

void lp_routing_take(Routing *routing, const Traveller *traveller, lope_path *path,
                     double last_leg) {
    lp_course_clear(&routing->course);
    routing->stage = !path ? ROUTE_NONE : last_leg > 0 ? ROUTE_FOLLOWING : ROUTE_LAST_LEG;
    routing->last_leg = last_leg;
    if (!path) return;
    routing->course = lp_course_along(path, traveller);
    routing->course.stop = routing->course.rejoining = false;
    routing->course.any_level = true;
}

static double way_left(const Routing *routing, const Course *order) {
    return routing->course.path->length - routing->course.progress +
           vec_distance(routing->course.goal, order->goal);
}

Aim lp_routing_aim(const Routing *routing, const Course *order, const Traveller *traveller) {
    Aim aim =
        lp_course_aim(routing->stage == ROUTE_FOLLOWING ? &routing->course : order, traveller);
    if (routing->stage == ROUTE_WAITING) {
        aim.settled = true; /* so that it does not turn either */
        aim.stop_in = 0;
    } else if (routing->stage == ROUTE_FOLLOWING) {
        double within = lp_course_within(order, traveller->steering->settings);
        aim.goal = order->goal;
        aim.goal_distance += vec_distance(routing->course.goal, order->goal);
        if (order->stop) aim.stop_in = aim.goal_distance - lp_max(0, within - STOPS_INSIDE);
    }
    return aim;
}

bool lp_routing_advance(Routing *routing, const Course *order, const Traveller *traveller,
                        lope_point from) {
    if (routing->stage != ROUTE_FOLLOWING) return routing->stage == ROUTE_WAITING;
    bool ended = lp_course_advance(&routing->course, traveller, from) != REACH_NOT_YET;
    if (ended || routing->course.progress >= routing->last_leg ||
        way_left(routing, order) <= lp_course_within(order, traveller->steering->settings))
        routing->stage = ROUTE_LAST_LEG;
    return routing->stage == ROUTE_FOLLOWING;
}

bool lp_routing_retry(Routing *routing, const Traveller *traveller) {
    if (!routing_has_path(routing)) return false;
    if (routing->shortfall && routing->stage == ROUTE_LAST_LEG) return false;
    double distance = traveller->steering->facts.goal_distance;
    if (routing->retries > 0 && distance < routing->retry_distance - SAME_STALL)
        routing->retries = 0;
    if (routing->retries == MOST_RETRIES) return false;
    if (routing->retries++ == 0) routing->retry_distance = distance;
    routing->stalled = routing->wanted = true;
    return true;
}
