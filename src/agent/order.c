/* Giving an order, and the aim that it has in each tick. */
#include "agent/order.h"

#include "path/path.h"

/* Metres. A go_to this near the last one is the same order, with a goal that has moved. */
#define SAME_GOAL 2.0

/* Metres. A detour that ends this near the goal ends on it. */
#define ON_GOAL 0.01

void lp_order_clear(Order *order) {
    lp_course_clear(&order->course);
    lp_course_clear(&order->detour);
    lp_course_clear(&order->routing.course);
    lp_course_clear(&order->routing.whole);
    *order = (Order){0};
}

void lp_order_retain(Order *order) {
    lope_path_retain(order->course.path);
    lope_path_retain(order->detour.path);
    lope_path_retain(order->routing.course.path);
    lope_path_retain(order->routing.whole.path);
}

const char *lp_order_name(const Order *order) {
    static const char *const names[] = {NULL, "go_to", "follow", "face", "go_along"};
    return order->station.phase ? "keep_with" : names[order->kind];
}

void lp_order_go_to(Order *order, lope_point from, lope_point goal, lope_mover tracked,
                    const lope_order_def *def) {
    bool same = order->kind == ORDER_GO_TO && !order->station.phase &&
                order->tracked.id == tracked.id &&
                vec_distance(goal, order->course.goal) <= SAME_GOAL;
    if (!same) {
        Crossing crossing = order->crossing;
        lp_order_clear(order);
        *order =
            (Order){.kind = ORDER_GO_TO, .course.goal = goal, .tracked = tracked, .origin = from};
        if (crossing_is_committed(&crossing) && !def->direct) order->crossing = crossing;
    }
    if (!vec_equal(order->facing, def->facing)) {
        /* A rendezvous is corrected for a new facing, as it is for a new goal. */
        if (!order->rendezvous.active || vec_is_zero(def->facing)) lp_approach_restart(order);
        order->course.halts = order->course.exact = false;
    } else if (!vec_equal(order->course.goal, goal)) {
        order->planned = order->course.path || order->turning;
    }
    lp_course_move_goal(&order->course, goal);
    order->course.within = def->within;
    order->course.stop = def->stop;
    order->facing = def->facing;
    order->direct = def->direct;
    order->partial = def->partial;
}

void lp_order_face(Order *order, lope_vec direction) {
    if (order->kind != ORDER_FACE || order->tracked.id) lp_order_clear(order);
    if (!vec_equal(order->facing, direction)) watch_refill(&order->watch);
    order->kind = ORDER_FACE;
    order->facing = direction;
    order->turning = true;
}

void lp_order_follow(Order *order, const Traveller *traveller, lope_path *path, size_t loop_piece,
                     const lope_order_def *def) {
    if (order->kind != ORDER_FOLLOW || !lope_path_equal(order->course.path, path)) {
        Course course = lp_course_along(path, traveller);
        lp_order_clear(order);
        *order = (Order){.kind = ORDER_FOLLOW, .course = course};
        order->course.loop_piece = loop_piece;
    }
    order->course.within = def->within;
    order->course.stop = def->stop;
    order->course.loop = def->loop;
}

void lp_order_detour(Order *order, const Traveller *traveller, lope_path *path) {
    if (lope_path_equal(order->detour.path, path)) return;
    Course detour = lp_course_along(path, traveller);
    detour.stop = false;
    detour.any_level = true;
    lp_course_clear(&order->detour);
    order->detour = detour;
    if (order->kind != ORDER_GO_TO) return;
    lp_approach_restart(order);
    /* A detour that ends on the goal is the way there, and ends as the order would. */
    double curve = vec_distance(lp_course_way(&order->course, traveller),
                                vec_sub(order->course.goal, traveller->position));
    if (flat_between(traveller, detour.goal, order->course.goal) + curve < ON_GOAL) {
        order->detour.within = order->course.within;
        order->detour.stop = order->course.stop && vec_is_zero(order->facing);
    }
}

bool lp_order_return(Order *order, const Traveller *traveller, const lope_allocator *allocator) {
    const Settings *settings = traveller->steering->settings;
    if (order->kind != ORDER_GO_TO || order->routing.stage != ROUTE_NONE || order->detour.path ||
        order->course.watch.has_moved)
        return true;
    lope_vec up = traveller->frame->up;
    lope_vec line = vec_unit(vec_flatten(vec_sub(order->course.goal, order->origin), up));
    lope_vec across =
        vec_flatten(vec_flatten(vec_sub(order->origin, traveller->position), up), line);
    if (vec_length(across) <= settings->radius) return true;
    lope_vec back = vec_scale(line, -lp_max(settings->radius, settings->length / 2));
    lope_point points[] = {traveller->position,
                           vec_add(traveller->position, vec_add(across, back))};
    lope_error error;
    lope_path *path = lope_path_through(points, 2, allocator, &error);
    if (!path) return error.code != LOPE_ERROR_MEMORY;
    lp_order_detour(order, traveller, path);
    order->detour.within = settings->radius;
    lope_path_release(path);
    return true;
}

/* A planned path is level, so a flier or a swimmer spreads the climb to its goal along it. */
static void climb_to_goal(const Order *order, const Traveller *traveller, const Course *course,
                          Aim *aim) {
    if (!traveller->floats || order->kind != ORDER_GO_TO || !course->path || !course->path->planned)
        return;
    lope_vec up = traveller->frame->up, level = vec_flatten(aim->way, up);
    double rise = vec_dot(lp_course_way(&order->course, traveller), up), ahead = vec_length(level);
    double left = lp_max(course->path->length - course->progress, ahead);
    aim->way = vec_add_scaled(level, up, left > 0 ? rise * ahead / left : rise);
}

static void detour_aim(const Order *order, const Traveller *traveller, Aim *aim) {
    lp_course_aim(&order->detour, traveller, aim);
    climb_to_goal(order, traveller, &order->detour, aim);
    if (!order_has_end(order)) return;
    Traveller later = *traveller;
    later.position = order->detour.goal;
    Aim rest;
    lp_course_aim(&order->course, &later, &rest);
    if (!order->detour.stop) aim->stop_in = aim->goal_distance + rest.stop_in;
    aim->goal_distance += rest.goal_distance;
    aim->goal = rest.goal;
}

static void aim_to_face(const Order *order, Aim *aim) {
    aim->kind = AIM_FACE;
    aim->direction = order->facing;
    aim->slowed_by = aim->has_goal ? LIMIT_GOAL : LIMIT_NONE;
    aim->backing = false;
}

static void aim_at_goal(const Order *order, const Traveller *traveller, Aim *aim) {
    const Settings *settings = traveller->steering->settings;
    lp_routing_aim(&order->routing, &order->course, traveller, aim);
    if (!aim->settled && vec_equal(aim->target, order->course.goal))
        aim->way = vec_sub(aim->way, order->drift_ahead);
    if (vec_is_zero(order->facing)) return;
    climb_to_goal(order, traveller, &order->course, aim);
    /* A strafing body starts to turn in time to be done on arrival, even if that is half a turn. */
    if (steering_strafes(settings) &&
        (aim->goal_distance - aim->within) * traveller->steering->facts.turn_rate <=
            (settings->max_speed + vec_length(traveller->flow)) * 180)
        aim->look = order->facing;
    if (order->turning && settings->min_turn_radius == 0) aim_to_face(order, aim);
}

void lp_order_aim(const Order *order, const Traveller *traveller, Aim *aim) {
    if (order->station.phase && lp_station_aim(order, traveller, aim)) return;
    OrderState state = order_state(order);
    if (order->crossing.phase && state == STATE_WAITING) state = STATE_CROSSING;
    switch (state) {
    case STATE_IDLE:
    case STATE_REFUSED: aim_clear(aim); return;
    case STATE_RENDEZVOUS:
        lp_rendezvous_aim(&order->rendezvous.legs, traveller, &order->course, aim);
        return;
    case STATE_CROSSING:
        lp_crossing_aim(&order->crossing, order->course.goal, traveller, aim);
        break;
    case STATE_ON_HEADING: lp_heading_aim(order, traveller, aim); break;
    case STATE_DETOUR: detour_aim(order, traveller, aim); break;
    default:
        if (order->kind == ORDER_FACE) {
            aim_clear(aim);
            aim_to_face(order, aim);
        } else {
            aim_at_goal(order, traveller, aim);
            if (order->station.phase) lp_station_limit_speed(&order->station, traveller, aim);
            if (order->missed) aim_slow(aim, lp_approach_speed(order, traveller), LIMIT_GOAL);
        }
    }
    if (traveller->gait_speed > 0 && aim->kind == AIM_TARGET)
        aim_slow(aim, traveller->gait_speed, LIMIT_GAIT);
    if (traveller->drifts) lp_drift_compensate(traveller, aim);
}
