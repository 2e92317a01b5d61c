/* The order go_along: a direction to travel in, with no goal. A behaviour gives that a few times a
 * second, so it comes in steps. A body that closed each step as fast as it could would turn in
 * pulses. So the heading eases toward the direction, and the body curves onto the heading. */
#include "agent/fold.h"
#include "agent/order.h"

/* Time constants in seconds: of the heading, and of the body's turn onto that. */
#define EASING_TIME 0.1
#define CLOSING_TIME 0.125

/* Metres to the point that it steers at, which is far so that nothing slows it down for that. */
#define FAR_AHEAD 100.0

void lp_order_go_along(Order *order, lope_vec direction) {
    if (order->kind != ORDER_GO_ALONG) lp_order_clear(order);
    order->kind = ORDER_GO_ALONG;
    order->facing = direction;
}

static lope_vec heading_of(const Order *order) {
    return vec_is_zero(order->heading) ? order->facing : order->heading;
}

void lp_heading_aim(const Order *order, const Traveller *traveller, Aim *aim) {
    lope_vec way = heading_of(order);
    if (!traveller->floats) way = vec_flatten(way, traveller->frame->up);
    aim_clear(aim);
    if (vec_length(way) < VEC_TINY) return;
    aim->kind = AIM_TARGET;
    aim->dt = traveller->dt;
    aim->way = vec_scale(vec_unit(way), FAR_AHEAD);
    aim->target = vec_add(traveller->position, aim->way);
    /* Pure pursuit then turns at sin(error) / CLOSING_TIME, whatever the speed. */
    aim->pursuit = FAR_AHEAD * LONGEST_LOOKAHEAD / (2 * CLOSING_TIME);
    aim->speed_limit = aim->stop_in = INFINITY;
}

void lp_heading_ease(Order *order, double dt) {
    order->heading = vec_lerp(heading_of(order), order->facing, dt / (EASING_TIME + dt));
}

void lp_heading_carry(Order *order, const Controller *controller) {
    if (controller_floats(controller)) return;
    lope_vec from = controller->earlier.frame.up, to = controller_up(controller);
    order->heading = fold_carry(order->heading, from, to);
    order->facing = fold_carry(order->facing, from, to);
}
