/* The last stretch of a go_to that has a facing: the curve that arrives that way round. */
#include "agent/order.h"
#include "base/trig.h"

/* Degrees off its facing within which a body that can turn on the spot arrives. */
#define FACED_WITHIN 1.0

/* The curve onto a facing is the turning circle at this share of top speed, and this many times
 * the smallest circle, which leaves room to steer. It is laid within so many radii of the goal. */
#define APPROACH_SPEED (1.0 / 3)
#define APPROACH_ROOM 1.25
#define APPROACH_RADII 8.0

/* After a miss, a body tries again at this share of its top speed, plus this many times the speed
 * of a flow. Slower, it follows the curve more closely. */
#define CAREFUL_SPEED 0.4
#define CAREFUL_IN_FLOW 1.5

/* cos 30 degrees. Round a planet, the curve is laid once the ups are as near as this. */
#define NEARLY_LEVEL 0.866

void lp_approach_drop_curve(Order *order) {
    lope_path_release(order->course.path);
    order->course.path = NULL;
    order->course.progress = 0;
    order->course.piece = 0;
    order->course.reach = 0;
    order->course.gave_up_backing = false;
}

void lp_approach_restart(Order *order) {
    lp_approach_drop_curve(order);
    order->turning = order->planned = false;
    order->rendezvous.active = false;
}

double lp_approach_speed(const Order *order, const Traveller *traveller) {
    if (!order->missed) return INFINITY;
    return CAREFUL_SPEED * (1 - order->watch.spent / 2) * traveller->steering->settings->max_speed +
           CAREFUL_IN_FLOW * vec_length(traveller->flow);
}

bool lp_approach_is_faced(const Order *order, const Traveller *traveller) {
    const Settings *settings = traveller->steering->settings;
    double within = settings->min_turn_radius > 0 ? lp_max(settings->aligned_angle, FACED_WITHIN)
                                                  : FACED_WITHIN;
    return vec_is_zero(order->facing) ||
           fabs(lope_frame_yaw_to(traveller->frame, order->facing)) <= within;
}

static double approach_radius(const lope_steering *steering) {
    const Settings *settings = steering->settings;
    double speed = settings->max_speed * APPROACH_SPEED;
    double radius = speed * LP_DEGREES / lp_steering_rate_at(steering, speed);
    return lp_max(radius, settings->min_turn_radius * APPROACH_ROOM);
}

static bool ends_on_goal(const Course *course, const Traveller *traveller) {
    lope_point end = lope_path_at(course->path, lope_path_length(course->path)).position;
    lope_vec up = vec_is_zero(course->goal_up) ? traveller->frame->up : course->goal_up;
    return vec_length(vec_flatten(vec_sub(end, course->goal), up)) <=
           lp_course_within(course, traveller->steering->settings);
}

/* Without a curve the body goes straight to the goal, and then turns. False without memory. */
static bool lay_curve(Order *order, const Traveller *traveller, lope_path_def def) {
    Course *course = &order->course;
    def.from = traveller->position;
    def.facing = traveller->frame->forward;
    def.up = traveller->frame->up;
    def.to = course->goal;
    def.arrive_facing = order->facing;
    if (!vec_is_zero(course->goal_up)) { /* so that the path's end is straight above the goal */
        double lean = vec_dot(course->goal_up, def.up);
        if (lean < NEARLY_LEVEL) return true;
        def.to = vec_add_scaled(def.to, course->goal_up,
                                vec_dot(vec_sub(def.from, def.to), def.up) / lean);
        def.arrive_facing = vec_onto_slope(order->facing, def.up, course->goal_up);
    }
    order->planned = true;
    lope_error error;
    course->path = lope_path_create(&def, &error);
    return course->path || error.code != LOPE_ERROR_MEMORY;
}

static bool lay_rendezvous(Order *order, const Traveller *traveller, lope_path_def def) {
    Traveller limited = *traveller;
    limited.speed_limit = lp_min(limited.speed_limit, lp_approach_speed(order, traveller));
    order->planned = true;
    if (!lp_rendezvous_plan(&order->rendezvous, &limited, &order->course, order->facing,
                            def.radius))
        return true;
    ProjectedBody projection;
    lp_rendezvous_project(&order->rendezvous, traveller, order->course.goal, &projection);
    def.reverse = order->rendezvous.reverses;
    return lay_curve(order, &projection.traveller, def);
}

/* A curve is laid for one goal, and either for still ground or for a flow. */
static bool is_outdated(const Order *order, const Traveller *traveller) {
    if (order->routing.stage == ROUTE_WAITING || order->routing.stage == ROUTE_FOLLOWING)
        return true;
    if (order->rendezvous.active ? !traveller->drifts : traveller->drifts && order->course.path)
        return true;
    return order->course.path && !ends_on_goal(&order->course, traveller);
}

bool lp_approach_plan(Order *order, const Traveller *traveller, const lope_allocator *allocator,
                      bool *out_of_memory) {
    const Settings *settings = traveller->steering->settings;
    Course *course = &order->course;
    bool faced = lp_approach_is_faced(order, traveller), halts = !faced || order->rendezvous.active;
    /* A body that cannot turn on the spot gets its facing only by driving the whole curve. */
    bool exact = settings->min_turn_radius > 0 && (!faced || order->rendezvous.active);
    bool changed = halts != course->halts || exact != course->exact;
    course->halts = halts;
    course->exact = exact;
    if (steering_strafes(settings)) return changed;
    if (order->planned && is_outdated(order, traveller)) lp_approach_restart(order), changed = true;
    if (order->planned || order_state(order) != STATE_APPROACH) return changed;

    lope_path_def def = lope_path_defaults();
    def.radius = approach_radius(traveller->steering);
    def.reverse = steering_backs_to_turn(settings);
    def.allocator = allocator;
    double distance =
        vec_length(vec_flatten(lp_course_way(course, traveller), traveller->frame->up));
    if (distance > APPROACH_RADII * def.radius) return changed;
    bool needs_curve = distance > lp_course_within(course, settings) ||
                       !(faced || (settings->min_turn_radius == 0 && !traveller->drifts));
    /* A curve would be left behind by a goal that moves. */
    bool goes_straight = settings->min_turn_radius == 0 && !traveller->drifts &&
                         lp_course_goal_is_moving(course, traveller);
    if (!needs_curve || goes_straight) return order->planned = true, changed;
    *out_of_memory = !(traveller->drifts ? lay_rendezvous : lay_curve)(order, traveller, def);
    return true;
}
