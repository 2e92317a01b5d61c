/* The life of an order. Every `arrive` and every `blocked` that ends an order is decided here: by
 * the machine in lp_order_step, or by judge_progress when the body gets no nearer. */
#include "agent/agent.h"
#include "steer/pursuit.h"

/* Degrees within which a turn is done on ground that does not turn: for a body that turns on the
 * spot, and for one that drives. */
#define TURNED 0.01
#define TURNED_DRIVING 1.0

/* Seconds for which it is enough to stay turned nearly toward a mover, and the degrees of turning
 * after which that mover must be circling faster than the body can turn. */
#define FACED_FOR 0.5
#define OUTCIRCLED 720.0

#define CREEP 0.05 /* m/s */

/* Seconds at a wall or a ledge after which a body that has been dodging goes back to its line. */
#define STRANDED 0.3

/* The share of its patience after which a body that scrapes about needs a manoeuvre. */
#define SCRAPED 0.25

/* ---- What each state does with a tick ---- */

static bool has_turned(const Order *order, const Traveller *traveller) {
    const lope_steering *steering = traveller->steering;
    const Settings *settings = steering->settings;
    if (traveller->spin != 0) return lp_approach_is_faced(order, traveller);
    double error = fabs(lope_frame_yaw_to(traveller->frame, order->facing));
    double slowing = settings->turn_acceleration * traveller->dt;
    if (!steering_at_rest(steering) || (slowing > 0 && fabs(steering->state.yaw_rate) > slowing))
        return false;
    return error <= (settings->min_turn_radius > 0 ? TURNED_DRIVING : TURNED);
}

/* The body has got to the goal the wrong way round, or has been moved off it. It tries again for as
 * long as the watch allows. */
static Ending miss(Order *order) {
    lp_approach_restart(order);
    order->missed = true;
    return ENDING_NONE;
}

/* A body lags behind a mover that moves, and so may never come to rest on it. */
static Ending turn_after_mover(Order *order, const Traveller *traveller) {
    const lope_steering *steering = traveller->steering;
    double error = fabs(lope_frame_yaw_to(traveller->frame, order->facing));
    bool moves = order->course.watch.has_moved;
    bool is_near = error <= lp_max(TURNED_DRIVING, moves ? steering->settings->aligned_angle : 0);
    order->faced_for = is_near ? order->faced_for + traveller->dt : 0;
    order->turned += fabs(steering->state.yaw_rate) * traveller->dt;
    if (has_turned(order, traveller) || order->faced_for >= FACED_FOR ||
        (moves && error <= TURNED_DRIVING && steering_at_rest(steering)))
        return ENDING_ARRIVED;
    return order->turned > OUTCIRCLED ? BLOCKED_UNREACHABLE : ENDING_NONE;
}

static Ending turn(Order *order, const Traveller *traveller) {
    lp_course_watch_goal(&order->course, traveller);
    if (order->kind == ORDER_FACE && order->tracked.id) return turn_after_mover(order, traveller);
    if (order->kind == ORDER_GO_TO && !lp_course_is_within(&order->course, traveller))
        return miss(order);
    return has_turned(order, traveller) ? ENDING_ARRIVED : ENDING_NONE;
}

/* Only a body that can turn on the spot, and stay there, betters its facing at the goal. */
static Ending reach_goal(Order *order, const Traveller *traveller) {
    const Settings *settings = traveller->steering->settings;
    bool can_turn = settings->min_turn_radius == 0 && !traveller->drifts;
    if (lp_approach_is_faced(order, traveller) &&
        (vec_is_zero(order->facing) || !can_turn || !order->course.stop))
        return ENDING_ARRIVED;
    if (!can_turn) return steering_strafes(settings) ? ENDING_NONE : miss(order);
    lp_approach_drop_curve(order);
    order->turning = order->planned = true;
    return has_turned(order, traveller) && lp_course_is_within(&order->course, traveller)
               ? ENDING_ARRIVED
               : ENDING_NONE;
}

static Ending approach(Order *order, const Traveller *traveller, lope_point from, bool airborne) {
    Reach reach = lp_course_advance(&order->course, traveller, from);
    if (reach == REACH_ARRIVED) return reach_goal(order, traveller);
    /* A body in the air may yet come to the goal's level. */
    return reach == REACH_OTHER_LEVEL && !airborne ? BLOCKED_OTHER_LEVEL : ENDING_NONE;
}

static Ending keep_rendezvous(Order *order, const Traveller *traveller) {
    lp_rendezvous_advance(&order->rendezvous.legs, traveller, order->facing);
    lp_course_watch_goal(&order->course, traveller);
    return lp_course_is_within(&order->course, traveller) && lp_approach_is_faced(order, traveller)
               ? ENDING_ARRIVED
               : ENDING_NONE;
}

/* ---- The machine ----
 *
 *   state       begins with               goes on to
 *   WAITING     a go_to on a surface      ON_ROUTE with a plan; REFUSED with none
 *   REFUSED                               blocked
 *   ON_ROUTE                              APPROACH on its last leg; WAITING if its way closes
 *   CROSSING    the end of a stretch      ON_ROUTE; WAITING on a held link, or for a new plan
 *   APPROACH    follow; any other go_to   arrive; TURNING at the goal; RENDEZVOUS in a flow
 *   TURNING     face                      arrive; APPROACH if it is moved off the goal
 *   RENDEZVOUS                            arrive; APPROACH if no plan meets the goal
 *   ON_HEADING  go_along                  nothing
 *   DETOUR      detour, in any state      that state, at the detour's end
 *
 * judge_progress may end any state but ON_HEADING as blocked. */
Ending lp_order_step(Order *order, const Traveller *traveller, const MoveResult *move,
                     bool airborne) {
    switch (order_state(order)) {
    case STATE_IDLE: return ENDING_NONE;
    case STATE_REFUSED: return order->routing.refusal;
    case STATE_DETOUR:
        if (lp_course_advance(&order->detour, traveller, move->from) == REACH_NOT_YET) break;
        lp_course_clear(&order->detour);
        return lp_order_step(order, traveller, move, airborne);
    case STATE_ON_HEADING: lp_heading_ease(order, traveller->dt); break;
    case STATE_WAITING:
    case STATE_CROSSING: break;
    case STATE_ON_ROUTE:
        if (lp_routing_advance(&order->routing, &order->course, traveller, move->from)) break;
        return approach(order, traveller, move->from, airborne);
    case STATE_APPROACH: return approach(order, traveller, move->from, airborne);
    case STATE_TURNING: return turn(order, traveller);
    case STATE_RENDEZVOUS: return keep_rendezvous(order, traveller);
    }
    lp_course_watch_goal(&order->course, traveller);
    return ENDING_NONE;
}

/* ---- When the body gets no nearer ---- */

/* A waypoint that is under the body, but that a wall keeps it from reaching, counts as passed. */
static bool skip_waypoint(Order *order, const Traveller *traveller) {
    const Settings *settings = traveller->steering->settings;
    Course *course = order->detour.path ? &order->detour : &order->course;
    double under =
        lp_max(settings->length / 2, settings->radius) + lp_course_within(course, settings);
    return course->path && !order->routing.whole.path && !order->crossing.phase &&
           flat_distance(traveller, traveller->steering->facts.target) <= under &&
           lp_pursuit_skip(course, traveller);
}

/* After a stall, it lets go of the curve onto its facing, or else asks for a new route. */
static bool try_another_way(Order *order, const Attempt *attempt) {
    if (order->kind != ORDER_GO_TO || order->detour.path || !lp_watch_allows_retry(&order->watch))
        return false;
    if (attempt->move->hindrance != HINDRANCE_CROWD) lp_order_fail_link(order);
    lp_order_shun_crossing(order);
    if (!order->course.path) return lp_routing_retry(&order->routing);
    lp_approach_drop_curve(order);
    return true;
}

/* The last leg is steered with no plan. A long body that has overshot may rock among walls there,
 * and never stall. */
static bool scrapes_on_last_leg(const Order *order) {
    const Watch *watch = &order->watch;
    return order->routing.stage == ROUTE_LAST_LEG && order->routing.surface.id &&
           order_state(order) == STATE_APPROACH && !order->course.path && watch->spent >= SCRAPED &&
           (watch->cause == BLOCKED_NO_ROOM_TO_TURN || watch->cause == BLOCKED_WALL ||
            watch->cause == BLOCKED_LEDGE);
}

static Ending reason_for_giving_up(const Order *order, const Traveller *traveller) {
    const Settings *settings = traveller->steering->settings;
    Ending cause = order->watch.cause;
    if (order->rendezvous.was_tried && (!cause || cause == BLOCKED_NO_ROOM_TO_TURN))
        return BLOCKED_SWEPT_AWAY;
    if (cause) return cause;
    if (traveller->adrift) return BLOCKED_SWEPT_AWAY;
    if (order->kind != ORDER_FACE && !order->course.any_level &&
        fabs(vec_dot(lp_course_way(&order->course, traveller), traveller->frame->up)) >
            settings->height)
        return BLOCKED_OTHER_LEVEL;
    return settings->min_turn_radius > 0 ? BLOCKED_NO_ROOM_TO_TURN : BLOCKED_WALL;
}

static Ending judge_progress(Order *order, const Traveller *traveller, const Attempt *attempt) {
    bool was_hopeful = order->watch.spent < SCRAPED;
    Verdict verdict = lp_watch_update(&order->watch, traveller, attempt);
    if (was_hopeful && scrapes_on_last_leg(order)) lp_routing_retry(&order->routing);
    if (attempt->dodge->goal_taken) return BLOCKED_OCCUPIED;
    if (verdict == VERDICT_GO_ON) return ENDING_NONE;
    if (attempt->move->hindrance != HINDRANCE_NONE && skip_waypoint(order, traveller)) {
        /* A path has only so many waypoints, but a go_to can lay curves without end. */
        if (order->kind == ORDER_FOLLOW) order->watch.spent = 0;
        if (order->watch.spent < 1) return ENDING_NONE;
    }
    if (verdict == VERDICT_STALLED && try_another_way(order, attempt)) return ENDING_NONE;
    return reason_for_giving_up(order, traveller);
}

/* ---- For the mover ---- */

/* A body that is held up on its goal need not finish the manoeuvre that it was in. */
static bool is_held_on_goal(const Order *order, const Traveller *traveller) {
    return order->kind == ORDER_GO_TO && order->watch.pushed > 0 && vec_is_zero(order->facing) &&
           order->routing.stage != ROUTE_FOLLOWING && traveller->steering->facts.speed < CREEP &&
           lp_course_is_within(&order->course, traveller);
}

static Ending end_order(Agent *agent, const Controller *controller, Ending ending) {
    const Routing *routing = &agent->order.routing;
    bool got_there = ending == ENDING_ARRIVED || ending == BLOCKED_OCCUPIED;
    if (ending == ENDING_ARRIVED && agent->order.keeps_station) ending = ENDING_BACK_ON_STATION;
    if (!got_there && ending != BLOCKED_GOAL_REMOVED && routing->shortfall &&
        routing->stage == ROUTE_LAST_LEG)
        ending = routing->shortfall;
    agent->last_go_to.reached = agent->order.kind == ORDER_GO_TO && got_there;
    /* A go_to that is given in every tick is refused once in blocked_time, as one at a wall is. */
    if (routing->refusal)
        agent->last_go_to.refused_until =
            controller->age + controller_settings(controller)->blocked_time;
    if (agent->sequence.phase == SEQUENCE_ORDERED && ending != ENDING_ARRIVED &&
        ending != ENDING_BACK_ON_STATION)
        agent->sequence.phase = SEQUENCE_BLOCKED;
    agent->dodge.goal_taken = agent->dodge.joins = false;
    if (agent->order.station.phase && ending != BLOCKED_GOAL_REMOVED) {
        lp_station_halt(&agent->order, controller, ending);
        return ENDING_NONE;
    }
    lp_order_clear(&agent->order);
    return ending;
}

Ending lp_agent_lose_goal(Agent *agent, const Controller *controller) {
    return end_order(agent, controller, BLOCKED_GOAL_REMOVED);
}

/* A body that has left its line in a crowd keeps from ledges, and goes back if it is stranded. */
static void recover_from_dodge(Agent *agent, const Controller *controller,
                               const Traveller *traveller, MoveResult *move) {
    Dodge *dodge = &agent->dodge;
    if (controller->age >= dodge->wary_until) return;
    if (move->at_ledge) dodge->wary_until = lp_max(dodge->wary_until, controller->age + 1);
    if (agent->order.watch.pushed > STRANDED &&
        (move->hindrance == HINDRANCE_WALL || move->hindrance == HINDRANCE_LEDGE))
        move->out_of_memory |=
            !lp_order_return(&agent->order, traveller, controller_allocator(controller));
}

static Ending step(Order *order, const Controller *controller, const Traveller *traveller,
                   const Attempt *attempt) {
    if (is_held_on_goal(order, traveller)) return ENDING_ARRIVED;
    /* A planned path says nothing of the ground's height, so its end has no level to be at. */
    if (order->course.any_level && attempt->is_far_off_ground) return ENDING_NONE;
    Mode mode = controller->mode;
    return lp_order_step(order, traveller, attempt->move,
                         mode == MODE_FALL || mode == MODE_FLY || mode == MODE_CUSTOM);
}

Ending lp_agent_update(Agent *agent, const Controller *controller, const CollisionWorld *collision,
                       MoveResult *move) {
    Order *order = &agent->order;
    if (controller->mode == MODE_NONE && order_state(order) != STATE_REFUSED) return ENDING_NONE;
    if (order->kind == ORDER_GO_ALONG) lp_heading_carry(order, controller);
    if (order->station.phase && lp_station_step(order, controller, move)) return ENDING_NONE;
    Traveller traveller = order_traveller(order, controller);
    recover_from_dodge(agent, controller, &traveller, move);
    Attempt attempt = lp_agent_attempt(agent, controller, collision, move);
    Ending ending = step(order, controller, &traveller, &attempt);

    /* What a stick does to the body is no failure of the order's, and a heading cannot fail. */
    if (controller->input.stick.push != PUSH_NONE || order_state(order) == STATE_ON_HEADING) {
        watch_refill(&order->watch);
    } else if (!ending) {
        ending = judge_progress(order, &traveller, &attempt);
    }
    agent->last_go_to.reached = false;
    return ending ? end_order(agent, controller, ending) : ENDING_NONE;
}
