/* Reads off a tick what the watch needs to know of it. */
#include "agent/agent.h"
#include "base/trig.h"

/* m/s. A falling body that sinks more slowly is being held up. */
#define SINKS 0.05

/* Metres below a falling body within which ground is looked for, once it has used this share of its
 * patience. Most falls are over before that. */
#define LONGEST_DROP 1e5
#define LOOKS_DOWN_AFTER 0.25

/* The body heights that a fall must rise or drop by, to be more than a jump. */
#define FAR_OFF_GROUND 2.0

static bool is_far_off_ground(const Controller *controller) {
    double rise =
        vec_dot(vec_sub(controller->stance.feet, controller->placing.from), controller->true_up);
    return fabs(rise) > FAR_OFF_GROUND * controller->size.height;
}

static double sinking_speed(const Controller *controller) {
    return -vec_dot(controller->velocity, controller->true_up);
}

/* The game may stop a body by a behaviour's limit, by its tuning, or by moving the body itself. */
static bool is_held(const Order *order, const Controller *controller) {
    bool is_stopped =
        controller->last_overrides.speed == 0 || controller_settings(controller)->max_speed == 0;
    return order_state(order) == STATE_WAITING || controller->mode == MODE_EXTERNAL ||
           controller_is_driven(controller) || (is_stopped && controller->mode != MODE_FALL);
}

static bool will_land(const Order *order, const Controller *controller,
                      const CollisionWorld *collision) {
    if (order->watch.spent < LOOKS_DOWN_AFTER || sinking_speed(controller) <= SINKS) return false;
    return collision_raycast(collision, controller->body.collides_with, controller->stance.feet,
                             vec_negate(controller->true_up), LONGEST_DROP)
               .solid.id != 0;
}

Attempt lp_agent_attempt(const Agent *agent, const Controller *controller,
                         const CollisionWorld *collision, const MoveResult *move) {
    const Order *order = &agent->order;
    const Settings *settings = controller_settings(controller);
    const Aim *aim = &controller->request.aim;
    Attempt attempt = {.move = move,
                       .dodge = &agent->dodge,
                       .remaining = aim->has_goal ? aim->goal_distance : 0,
                       .goal_moves = order->course.watch.shift > 0 || order->course.loop,
                       .falls = controller_falls_freely(controller),
                       .held = is_held(order, controller),
                       .way = VEC_ZERO,
                       .is_far_off_ground = false,
                       .will_land = false,
                       .fall_cause = ENDING_NONE,
                       .orbits =
                           !settings->ensure_arrival && aim->kind == AIM_TARGET && !aim->on_path};
    if (order->turning) {
        double error = fabs(lope_frame_yaw_to(&controller->stance.frame, order->facing));
        attempt.remaining += error * LP_RADIANS * lp_max(settings->min_turn_radius, 1);
    }
    if (attempt.falls) {
        bool is_blown = !vec_is_zero(controller->medium.wind) && sinking_speed(controller) <= SINKS;
        attempt.is_far_off_ground = is_far_off_ground(controller);
        attempt.will_land = will_land(order, controller, collision);
        attempt.fall_cause = controller->thrown || is_blown ? BLOCKED_SWEPT_AWAY : ENDING_NONE;
        if (!is_blown && (attempt.is_far_off_ground || vec_is_zero(controller->gravity)))
            attempt.fall_cause = BLOCKED_FELL;
    }
    attempt.sinks = controller->mode == MODE_SWIM && sinking_speed(controller) > SINKS &&
                    vec_dot(aim->way, controller->true_up) > settings->height;
    if (aim->has_goal && (attempt.sinks || attempt.goal_moves || attempt.is_far_off_ground))
        attempt.way =
            vec_is_zero(order->course.goal_up) ? vec_sub(aim->target, move->from) : aim->way;
    attempt.tries_again = order->missed || order_state(order) == STATE_RENDEZVOUS;
    attempt.planned_time = order->rendezvous.longest;
    attempt.in_traffic = controller->age < agent->dodge.traffic_until;
    attempt.queues = (agent->dodge.waits && agent->bottleneck.flows) || agent->dodge.outwaits_queue;
    return attempt;
}
