#include "agent/routing.h"

#include "path/path.h"
#include "steer/tracking.h"

/* Metres. A stall this near the end of a route is at its end. */
#define NEAR_END 3.0

#define AT_REST 0.05 /* m/s */

/* Radii by which a body may cut a sharp corner of its route. */
#define CORNER_MISS 0.75

/* Radii by which a body may miss the start of a run-up. */
#define RUN_UP_MISS 0.3

static void follow(Routing *routing, const Traveller *traveller, lope_path *path, double last_leg) {
    lp_course_clear(&routing->course);
    routing->at_crossing = false;
    routing->waited = routing->entry_speed = 0;
    routing->stage = !path ? ROUTE_NONE : last_leg > 0 ? ROUTE_FOLLOWING : ROUTE_LAST_LEG;
    routing->last_leg = last_leg;
    if (!path) return;
    routing->course = lp_course_along(path, traveller);
    routing->course.stop = routing->course.rejoining = false;
    routing->course.any_level = true;
    const Settings *settings = traveller->steering->settings;
    routing->course.within = lp_min(settings->arrive_radius, CORNER_MISS * settings->radius);
}

void lp_routing_take(Routing *routing, const Traveller *traveller, lope_path *path,
                     double last_leg) {
    lp_course_clear(&routing->whole);
    routing->whole_last_leg = 0;
    follow(routing, traveller, path, last_leg);
}

bool lp_routing_lay_stretch(Routing *routing, const Traveller *traveller, size_t first,
                            const lope_allocator *allocator) {
    const lope_path *whole = routing->whole.path;
    size_t end = routing->whole.piece = lp_path_next_crossing(whole, first);
    lope_path *stretch = lp_path_slice(whole, first, end, allocator);
    if (!stretch) {
        lp_routing_take(routing, NULL, NULL, 0);
        routing->stage = ROUTE_WAITING;
        routing->wanted = true;
        return false;
    }
    bool is_last = end == whole->count;
    follow(routing, traveller, stretch,
           is_last ? routing->whole_last_leg - (whole->length - stretch->length) : INFINITY);
    lope_path_release(stretch);
    routing->course.stop = is_last && routing->whole.stop;
    const Settings *settings = traveller->steering->settings;
    if (!is_last && !whole->pieces[end].crossing && steering_strafes(settings))
        routing->course.within = lp_min(routing->course.within, RUN_UP_MISS * settings->radius);
    return true;
}

bool lp_routing_split(Routing *routing, const Traveller *traveller,
                      const lope_allocator *allocator) {
    routing->whole = routing->course;
    routing->whole_last_leg = routing->last_leg;
    routing->course = (Course){0};
    return lp_routing_lay_stretch(routing, traveller, 0, allocator);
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

/* A body that cannot turn on the spot would drive on through closed ground to turn round. */
static bool backs_out(const Routing *routing, const Traveller *traveller, const Aim *aim) {
    const Settings *settings = traveller->steering->settings;
    return routing->starts_closed && routing_has_path(routing) && routing->course.piece == 0 &&
           steering_backs_to_turn(settings) && !aim->settled &&
           vec_dot(aim->way, traveller->frame->forward) < 0;
}

/* A manoeuvre that ends among walls, or with a facing, is not left to the plain order. */
static bool is_driven_to_end(const Routing *routing, const Course *order,
                             const Traveller *traveller) {
    const lope_path *path = routing->course.path;
    const Settings *settings = traveller->steering->settings;
    return path->pieces[path->count - 1].room > 0 &&
           (!vec_is_zero(routing->facing) ||
            (order->stop && lp_course_within(order, settings) <= settings->arrive_radius));
}

/* The body comes to a run-up no faster than it will go along that, and stops for a link. */
static void aim_for_crossing(const Routing *routing, const Traveller *traveller, Aim *aim) {
    const lope_path *stretch = routing->course.path, *whole = routing->whole.path;
    const PathPiece *last = &stretch->pieces[stretch->count - 1],
                    *next = &whole->pieces[routing->whole.piece];
    const Settings *settings = traveller->steering->settings;
    lope_vec up = traveller->frame->up, heading = lp_piece_at(last, last->length).facing;
    double left = aim->goal_distance,
           in_line = last->backing ? 0
                                   : lp_max(0, vec_dot(vec_unit(vec_flatten(heading, up)),
                                                       vec_unit(vec_flatten(next->facing, up))));
    double speed =
        routing->waited > 0 || routing->wanted ? 0 : routing->entry_speed * in_line * in_line;
    if (speed > 0 && aim->stop_in >= left - routing->course.within) aim->stop_in = INFINITY;
    aim->stop_in = lp_min(aim->stop_in, left + stopping_room(settings, speed));
    if (aim->stopped_by == LIMIT_GOAL) aim->stopped_by = LIMIT_LINK;
    if (aim->halted_by == LIMIT_GOAL) aim->halted_by = LIMIT_LINK;
    if (aim->slowed_by == LIMIT_GOAL) aim->slowed_by = LIMIT_LINK;
    aim->goal_distance += whole->length - next->offset;
    if (!routing->at_crossing || speed > 0) return;
    aim->settled = true;
    aim->stop_in = 0;
}

/* With no facing to reach, the rest of a manoeuvre is not worth starting again for. */
static bool has_stopped_short(const Routing *routing, const Traveller *traveller) {
    return vec_is_zero(routing->facing) && fabs(traveller->steering->state.ahead) < AT_REST;
}

void lp_routing_aim(const Routing *routing, const Course *order, const Traveller *traveller,
                    Aim *aim) {
    bool follows = routing->stage == ROUTE_FOLLOWING,
         tracks = follows && lp_course_is_tracked(&routing->course, traveller);
    (tracks ? lp_tracking_aim : lp_course_aim)(follows ? &routing->course : order, traveller, aim);
    aim->backing = aim->backing || backs_out(routing, traveller, aim);
    if (routing_is_waiting(routing)) {
        aim->settled = true; /* so that it does not turn either */
        aim->stop_in = 0;
        aim->slowed_by = aim->stopped_by = LIMIT_ROUTE;
    } else if (routing_has_crossing_ahead(routing)) {
        aim->goal = order->goal;
        aim_for_crossing(routing, traveller, aim);
    } else if (follows) {
        double within = is_driven_to_end(routing, order, traveller)
                            ? 0
                            : lp_course_within(order, traveller->steering->settings);
        aim->goal = order->goal;
        aim->goal_distance += vec_distance(routing->course.goal, order->goal);
        if ((order->stop || !vec_is_zero(routing->facing)) && !routing_ends_at_edge(routing))
            aim->stop_in =
                lp_min(tracks ? aim->stop_in : INFINITY,
                       lp_course_level_way(&routing->course, traveller, aim->goal_distance) -
                           lp_max(0, within - STOPS_INSIDE));
    }
}

bool lp_routing_advance(Routing *routing, const Course *order, const Traveller *traveller,
                        lope_point from) {
    Course *course = &routing->course;
    bool tracks = lp_course_is_tracked(course, traveller);
    bool ended = tracks ? lp_tracking_advance(course, traveller)
                        : lp_course_advance(course, traveller, from) != REACH_NOT_YET;
    if (routing_has_crossing_ahead(routing)) {
        routing->at_crossing =
            ended || (routing->at_crossing && flat_distance(traveller, course->goal) <=
                                                  traveller->steering->settings->radius);
        return true;
    }
    const Settings *settings = traveller->steering->settings;
    double within = lp_course_within(order, settings);
    /* A route that falls short is left only if the plain order would stop before its end. */
    bool is_near = routing_ends_at_edge(routing)
                       ? way_left(routing, order) <= within &&
                             vec_distance(course->goal, order->goal) <= within - STOPS_INSIDE
                       : way_left(routing, order) <= within ||
                             vec_distance(traveller->position, order->goal) <=
                                 lp_min(within, settings->radius);
    if (ended || course->progress >= routing->last_leg ||
        (is_near &&
         (!is_driven_to_end(routing, order, traveller) || has_stopped_short(routing, traveller))))
        routing->stage = ROUTE_LAST_LEG;
    return routing->stage == ROUTE_FOLLOWING || routing_ends_at_edge(routing);
}

bool lp_routing_retry(Routing *routing) {
    if (!routing_has_path(routing)) return false;
    if (routing_ends_at_edge(routing) &&
        routing->course.path->length - routing->course.progress < NEAR_END)
        routing->stage = ROUTE_LAST_LEG;
    if (routing->shortfall && routing->stage == ROUTE_LAST_LEG) return false;
    routing->stalled = routing->careful = routing->wanted = true;
    return true;
}
