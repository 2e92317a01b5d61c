#include "mover/order.h"

#include "base/trig.h"
#include "base/vec.h"
#include "steer/pursuit.h"

/* Metres. A go_to this near the last one is the same order, with a goal that has moved. */
#define SAME_GOAL 2.0

/* Metres. A detour that ends this near the goal ends on it. */
#define ON_GOAL 0.01

/* Degrees within which `face` is done: for a body that turns on the spot, and one that drives. */
#define FACED 0.01
#define FACED_DRIVING 1.0

#define CREEP 0.05 /* m/s */

/* The curve onto a facing is the turning circle at this share of top speed, and this many times
 * the smallest circle, which leaves room to steer. It is laid within so many radii of the goal. */
#define APPROACH_SPEED (1.0 / 3)
#define APPROACH_ROOM 1.25
#define APPROACH_RADII 8.0

enum { MOST_RETURNS = 8 };

/* cos 30 degrees. Round a planet, the curve is laid once the ups are as near as this. */
#define NEARLY_LEVEL 0.866

void lp_order_clear(Order *order) {
    lp_course_clear(&order->course);
    lp_course_clear(&order->detour);
    lp_course_clear(&order->routing.course);
    *order = (Order){0};
}

void lp_order_retain(Order *order) {
    lope_path_retain(order->course.path);
    lope_path_retain(order->detour.path);
    lope_path_retain(order->routing.course.path);
}

const char *lp_order_name(const Order *order) {
    static const char *const names[] = {NULL, "go_to", "follow", "face"};
    return names[order->kind];
}

static void drop_approach(Order *order) {
    lope_path_release(order->course.path);
    order->course.path = NULL;
    order->course.progress = 0;
    order->course.piece = 0;
    order->course.reach = 0;
    order->course.gave_up_backing = false;
}

void lp_order_go_to(Order *order, lope_point from, lope_point goal, lope_mover tracked,
                    const lope_order_def *def) {
    bool same = order->kind == ORDER_GO_TO && order->tracked.id == tracked.id &&
                vec_distance(goal, order->course.goal) <= SAME_GOAL;
    if (!same) {
        lp_order_clear(order);
        *order =
            (Order){.kind = ORDER_GO_TO, .course.goal = goal, .tracked = tracked, .origin = from};
    }
    if (!vec_equal(order->facing, def->facing) || !vec_equal(order->course.goal, goal)) {
        order->turning = order->planned = false;
    }
    if (!vec_equal(order->facing, def->facing)) drop_approach(order);
    lp_course_move_goal(&order->course, goal);
    order->course.within = def->within;
    order->course.stop = def->stop;
    order->facing = def->facing;
    order->direct = def->direct;
}

void lp_order_face(Order *order, lope_vec direction) {
    if (order->kind != ORDER_FACE) lp_order_clear(order);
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

static double flat_between(const Traveller *traveller, lope_point a, lope_point b) {
    return vec_length(vec_flatten(vec_sub(a, b), traveller->frame->up));
}

void lp_order_detour(Order *order, const Traveller *traveller, lope_path *path) {
    if (lope_path_equal(order->detour.path, path)) return;
    Course detour = lp_course_along(path, traveller);
    detour.stop = false;
    detour.any_level = true;
    lp_course_clear(&order->detour);
    order->detour = detour;
    if (order->kind != ORDER_GO_TO) return;
    drop_approach(order);
    order->turning = order->planned = false;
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
        order->course.watch.has_moved || order->returns == MOST_RETURNS)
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
    order->returns++;
    lope_path_release(path);
    return true;
}

static double approach_radius(const lope_steering *steering) {
    const Settings *settings = steering->settings;
    double speed = settings->max_speed * APPROACH_SPEED;
    double radius = speed * LP_DEGREES / lp_steering_rate_at(steering, speed);
    return lp_max(radius, settings->min_turn_radius * APPROACH_ROOM);
}

bool lp_order_plan(Order *order, const Traveller *traveller, const lope_allocator *allocator,
                   bool *out_of_memory) {
    const Settings *settings = traveller->steering->settings;
    Course *course = &order->course;
    if (order->kind != ORDER_GO_TO || vec_is_zero(order->facing) || steering_strafes(settings))
        return false;
    double within = lp_course_within(course, settings);
    if (order->routing.stage == ROUTE_WAITING || order->routing.stage == ROUTE_FOLLOWING) {
        drop_approach(order);
        return order->planned = false;
    }
    if (course->path) {
        lope_point end = lope_path_at(course->path, lope_path_length(course->path)).position;
        lope_vec up = vec_is_zero(course->goal_up) ? traveller->frame->up : course->goal_up;
        if (vec_length(vec_flatten(vec_sub(end, course->goal), up)) <= within) return false;
        drop_approach(order);
        order->planned = false;
    }
    lope_path_def def = lope_path_defaults();
    def.radius = approach_radius(traveller->steering);
    double distance =
        vec_length(vec_flatten(lp_course_way(course, traveller), traveller->frame->up));
    if (order->planned || order->detour.path || distance > APPROACH_RADII * def.radius)
        return false;
    order->planned = true;
    def.reverse = settings->min_turn_radius > 0 && settings->reverse_speed > 0;
    bool aligned =
        fabs(lope_frame_yaw_to(traveller->frame, order->facing)) <= settings->aligned_angle;
    if (distance <= within && (aligned || settings->min_turn_radius == 0)) return false;
    def.from = traveller->position;
    def.facing = traveller->frame->forward;
    def.up = traveller->frame->up;
    def.to = course->goal;
    def.arrive_facing = order->facing;
    if (!vec_is_zero(course->goal_up)) { /* so that the path's end is straight above the goal */
        double lean = vec_dot(course->goal_up, def.up);
        if (lean < NEARLY_LEVEL) return order->planned = false;
        def.to = vec_add_scaled(def.to, course->goal_up,
                                vec_dot(vec_sub(def.from, def.to), def.up) / lean);
        def.arrive_facing = vec_onto_slope(order->facing, def.up, course->goal_up);
    }
    def.allocator = allocator;
    lope_error error;
    course->path = lope_path_create(&def, &error); /* without one, it goes straight, then turns */
    *out_of_memory = !course->path && error.code == LOPE_ERROR_MEMORY;
    return course->path != NULL;
}

static void detour_aim(const Order *order, const Traveller *traveller, Aim *aim) {
    lp_course_aim(&order->detour, traveller, aim);
    if (order->kind == ORDER_FACE) return;
    Traveller later = *traveller;
    later.position = order->detour.goal;
    Aim rest;
    lp_course_aim(&order->course, &later, &rest);
    if (!order->detour.stop) aim->stop_in = aim->goal_distance + rest.stop_in;
    aim->goal_distance += rest.goal_distance;
    aim->goal = rest.goal;
}

void lp_order_aim(const Order *order, const Traveller *traveller, Aim *aim) {
    if (order->detour.path) {
        detour_aim(order, traveller, aim);
        return;
    }
    if (order->kind == ORDER_FACE) {
        aim_clear(aim);
    } else {
        lp_routing_aim(&order->routing, &order->course, traveller, aim);
    }
    /* Slower, it follows the curve more closely. */
    if (order->misses > 0)
        aim->speed_limit = lp_min(aim->speed_limit,
                                  traveller->steering->settings->max_speed / (1 + order->misses));
    if (order->turning) {
        aim->kind = AIM_FACE;
        aim->direction = order->facing;
        aim->backing = false;
    } else if (steering_strafes(traveller->steering->settings) && !vec_is_zero(order->facing)) {
        /* It starts to turn in time to be done on arrival: half a turn takes this long. */
        const lope_facts *facts = &traveller->steering->facts;
        double top = traveller->steering->settings->max_speed;
        if (aim->goal_distance * facts->turn_rate <= top * 180) aim->look = order->facing;
    }
}

static bool has_faced(const Order *order, const Traveller *traveller) {
    const lope_steering *steering = traveller->steering;
    const Settings *settings = steering->settings;
    double error = fabs(lope_frame_yaw_to(traveller->frame, order->facing));
    double slowing = settings->turn_acceleration * traveller->dt;
    if (!steering_at_rest(steering) || (slowing > 0 && fabs(steering->state.yaw_rate) > slowing))
        return false;
    return error <= (settings->min_turn_radius > 0 ? FACED_DRIVING : FACED);
}

/* A body that cannot turn on the spot would leave the goal to better its facing. */
static Outcome reach_goal(Order *order, const Traveller *traveller) {
    const Settings *settings = traveller->steering->settings;
    if (vec_is_zero(order->facing) || !order->course.stop) return (Outcome){.arrived = true};
    if (settings->min_turn_radius == 0) {
        drop_approach(order);
        order->turning = order->planned = true;
        return (Outcome){.arrived = has_faced(order, traveller)};
    }
    if (fabs(lope_frame_yaw_to(traveller->frame, order->facing)) <=
        lp_max(settings->aligned_angle, FACED_DRIVING)) {
        return (Outcome){.arrived = true};
    }
    drop_approach(order);
    order->planned = false;
    order->misses++;
    return (Outcome){0};
}

static Outcome travel(Order *order, const Traveller *traveller, lope_point from) {
    /* Held up on its goal, it need not finish the manoeuvre that it was in. */
    if (order->kind == ORDER_GO_TO && order->stall.still > 0 && vec_is_zero(order->facing) &&
        order->routing.stage != ROUTE_FOLLOWING && traveller->steering->facts.speed < CREEP &&
        lp_course_is_within(&order->course, traveller))
        return (Outcome){.arrived = true};
    if (order->detour.path) {
        if (lp_course_advance(&order->detour, traveller, from) == REACH_NOT_YET) {
            lp_course_watch_goal(&order->course, traveller);
            return (Outcome){0};
        }
        lp_course_clear(&order->detour);
    }
    if (order->turning) return (Outcome){.arrived = has_faced(order, traveller)};
    if (lp_routing_advance(&order->routing, &order->course, traveller, from)) {
        lp_course_watch_goal(&order->course, traveller);
        return (Outcome){0};
    }
    switch (lp_course_advance(&order->course, traveller, from)) {
    case REACH_ARRIVED: return reach_goal(order, traveller);
    case REACH_OTHER_LEVEL: return (Outcome){.blocked = "other_level"};
    default: return (Outcome){0};
    }
}

/* Before it gives up: a waypoint under the body is passed, and a curve onto a facing let go. */
static bool work_round(Order *order, const Traveller *traveller) {
    const Settings *settings = traveller->steering->settings;
    Course *course = order->detour.path ? &order->detour : &order->course;
    if (!course->path) return lp_routing_retry(&order->routing, traveller);
    double under =
        lp_max(settings->length / 2, settings->radius) + lp_course_within(course, settings);
    if (flat_distance(traveller, traveller->steering->facts.target) <= under &&
        lp_pursuit_skip(course, traveller)) {
        return true;
    }
    if (order->kind != ORDER_GO_TO || order->detour.path) return false;
    drop_approach(order);
    return true;
}

Outcome lp_order_advance(Order *order, const Traveller *traveller, const Progress *progress) {
    static const char *const reasons[] = {NULL,    "wall", "no_room_to_turn", "stuck", "ledge",
                                          "crowd", "crowd"};
    if (order->kind == ORDER_NONE) return (Outcome){0};
    if (order->course.watch.shift > 0) order->stall.futile = 0;
    Outcome outcome = travel(order, traveller, progress->from);
    if (progress->airborne) outcome.blocked = NULL; /* it may yet land on the goal's level */
    if (!outcome.arrived && !outcome.blocked &&
        lp_stall_watch(&order->stall, traveller, progress)) {
        order->stall.still = 0;
        if (!work_round(order, traveller)) outcome.blocked = reasons[progress->hindrance];
    }
    if (outcome.blocked && order->routing.shortfall && order->routing.stage == ROUTE_LAST_LEG)
        outcome.blocked = order->routing.shortfall;
    if (outcome.arrived || outcome.blocked) lp_order_clear(order);
    return outcome;
}
