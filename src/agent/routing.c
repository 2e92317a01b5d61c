#include "agent/routing.h"

#include "path/path.h"

/* Metres. A stall this near the end of a route is at its end. */
#define NEAR_END 3.0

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

bool lp_routing_drops(const Routing *routing, const Traveller *traveller, double reach,
                      double depth) {
    const Course *course = &routing->course;
    const PathPiece *end = course->path->pieces + course->path->count;
    for (const PathPiece *piece = course->path->pieces + course->piece;
         piece < end && piece->offset <= course->progress + reach; piece++) {
        lope_vec way = vec_sub(lp_piece_at(piece, piece->length).position, traveller->position);
        if (vec_dot(way, traveller->frame->up) < -depth) return true;
    }
    return false;
}

static double way_left(const Routing *routing, const Course *order) {
    return routing->course.path->length - routing->course.progress +
           vec_distance(routing->course.goal, order->goal);
}

/* Steering at a goal that is already under its chest would turn its nose into the wall beside it.
 * So it aims past the goal, for as long as that leads near enough, and is outside its tightest
 * circle. */
static void keep_heading(const Routing *routing, const Traveller *traveller, Aim *aim) {
    double ahead = vec_dot(aim->way, routing->heading),
           past = traveller->steering->settings->length - ahead;
    lope_vec aside = vec_flatten(vec_flatten(aim->way, traveller->frame->up), routing->heading);
    if (ahead <= 0 || past <= 0 || vec_length(aside) > aim->within + ahead / 4) return;
    lope_vec way = vec_add_scaled(aim->way, routing->heading, past);
    double radius = traveller->steering->settings->min_turn_radius;
    if (vec_dot(way, way) < 2 * radius * fabs(vec_dot(way, traveller->frame->right))) return;
    aim->way = way;
    aim->target = vec_add_scaled(aim->target, routing->heading, past);
}

/* A body that cannot turn on the spot would drive on through closed ground to turn round. */
static bool backs_out(const Routing *routing, const Traveller *traveller, const Aim *aim) {
    const Settings *settings = traveller->steering->settings;
    return routing->starts_closed && routing_has_path(routing) && routing->course.piece == 0 &&
           steering_backs_to_turn(settings) && !aim->settled &&
           vec_dot(aim->way, traveller->frame->forward) < 0;
}

void lp_routing_aim(const Routing *routing, const Course *order, const Traveller *traveller,
                    Aim *aim) {
    lp_course_aim(routing->stage == ROUTE_FOLLOWING ? &routing->course : order, traveller, aim);
    aim->backing = aim->backing || backs_out(routing, traveller, aim);
    if (routing_is_waiting(routing)) {
        aim->settled = true; /* so that it does not turn either */
        aim->stop_in = 0;
    } else if (routing->stage == ROUTE_FOLLOWING) {
        double within = lp_course_within(order, traveller->steering->settings);
        aim->goal = order->goal;
        aim->goal_distance += vec_distance(routing->course.goal, order->goal);
        if (order->stop && !routing_ends_at_edge(routing))
            aim->stop_in = aim->goal_distance - lp_max(0, within - STOPS_INSIDE);
    } else if (routing->stage == ROUTE_LAST_LEG && !order->path && !aim->settled) {
        keep_heading(routing, traveller, aim);
    }
}

bool lp_routing_advance(Routing *routing, const Course *order, const Traveller *traveller,
                        lope_point from) {
    bool ended = lp_course_advance(&routing->course, traveller, from) != REACH_NOT_YET;
    if (routing_ends_at_edge(routing)) {
        if (ended) routing->stage = ROUTE_LAST_LEG;
        return true;
    }
    const Settings *settings = traveller->steering->settings;
    double within = lp_course_within(order, settings);
    bool on_goal =
        vec_distance(traveller->position, order->goal) <= lp_min(within, settings->radius);
    if (ended || on_goal || routing->course.progress >= routing->last_leg ||
        way_left(routing, order) <= within)
        routing->stage = ROUTE_LAST_LEG;
    return routing->stage == ROUTE_FOLLOWING;
}

bool lp_routing_retry(Routing *routing) {
    if (!routing_has_path(routing)) return false;
    if (routing_ends_at_edge(routing) &&
        routing->course.path->length - routing->course.progress < NEAR_END)
        routing->stage = ROUTE_LAST_LEG;
    if (routing->shortfall && routing->stage == ROUTE_LAST_LEG) return false;
    routing->stalled = routing->wanted = true;
    return true;
}
