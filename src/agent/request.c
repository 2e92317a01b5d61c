/* What the agent asks of the controller in a tick, beside the aim: a way round other movers, and
 * care at ledges and at the edge of a surface. */
#include "agent/agent.h"
#include "agent/drift.h"
#include "nav/build/scout.h"

/* Seconds that a body stands at a ledge before it hops down, and the step heights that it may drop.
 */
#define HESITATION 0.15
#define SAFE_DROP 2.0

/* ---- Ledges ---- */

static bool is_on_manoeuvre(const Routing *routing) {
    return routing->stage == ROUTE_FOLLOWING &&
           routing->course.path->pieces[routing->course.piece].room > 0;
}

/* Beside a stair or a ramp, a route may go down where the drop is a little more than a step. A
 * manoeuvre may cross a crack that the planner's strides passed over. */
static bool may_hop_down(const Agent *agent, const Controller *controller,
                         const CollisionWorld *collision) {
    const Body *body = &controller->body;
    lope_vec up = controller_up(controller),
             way = vec_unit(vec_flatten(controller->request.aim.way, up));
    bool was_tried = is_on_manoeuvre(&agent->order.routing);
    if (agent->order.watch.pushed < HESITATION ||
        (vec_dot(controller->request.aim.way, up) >= 0 && !was_tried))
        return false;
    lope_point ahead = vec_add_scaled(controller->stance.feet, way, body->radius);
    Ray ray = {.from = vec_add_scaled(ahead, up, body->radius),
               .direction = vec_negate(up),
               .length = body->radius + SAFE_DROP * body->step_height};
    lp_collision_cast(collision, body->collides_with, &ray);
    return ray.solid.id && (was_tried || vec_dot(ray.normal, up) >= body->ground_cos);
}

/* A host's route may leave by a ledge, as an off-mesh link that goes down does. */
static bool host_leads_down(const Agent *agent, const Controller *controller) {
    const Routing *routing = &agent->order.routing;
    Traveller traveller = controller_traveller(controller);
    double reach = controller->body.radius + vec_length(controller->velocity) * controller->dt;
    return !routing->surface.id &&
           lp_routing_drops(routing, &traveller, reach, controller->body.step_height);
}

static bool minds_ledges(const Agent *agent, const Controller *controller,
                         const CollisionWorld *collision) {
    const Order *order = &agent->order;
    /* One whose route has just been refused may still be braking. */
    if (order->kind == ORDER_NONE) return controller->age < agent->last_go_to.refused_until;
    if (order->station.phase > STATION_TRAVELLING || order->kind == ORDER_GO_ALONG) return true;
    if (routing_is_off_mesh(&order->routing) || order->routing.stage == ROUTE_WAITING ||
        order->routing.refusal)
        return true;
    if (routing_has_path(&order->routing) && !order->detour.path)
        return !may_hop_down(agent, controller, collision) && !host_leads_down(agent, controller);
    /* With no route, it takes care where it has left its line: in a crowd, or to park in a flow. A
     * goal that is lower down may be meant to be reached by a drop. */
    return (controller->age < agent->dodge.wary_until || order->rendezvous.active ||
            order->missed) &&
           vec_dot(controller->request.aim.way, controller_up(controller)) >=
               -controller->body.step_height;
}

/* ---- The request ---- */

bool lp_agent_plan_approach(Agent *agent, const Controller *controller,
                            const CollisionWorld *collision, const VolumeList *volumes,
                            bool *out_of_memory) {
    Order *order = &agent->order;

    /* A body that strafes can put right whatever a change of wind does. */
    bool looks_ahead = volumes->count > 0 && order_state(order) == STATE_APPROACH &&
                       !steering_strafes(controller_settings(controller));
    order->drift_ahead =
        looks_ahead ? lp_drift_ahead(controller, volumes, order->course.goal) : VEC_ZERO;
    if (order->kind != ORDER_GO_TO || vec_is_zero(order->facing)) return false;
    return lp_approach_plan(order, controller, collision, volumes, out_of_memory);
}

/* In radii. A route was proved with strides of some length, and the tiny ones of a body that starts
 * from rest can catch on a crack or on the rim of a boulder. */
static double lunge_of(const Order *order) {
    if (!routing_has_path(&order->routing) || !order->routing.surface.id) return 0;
    return order->watch.pushed >= HESITATION  ? SLOW_PACE
           : is_on_manoeuvre(&order->routing) ? FINE_PACE
                                              : 0;
}

void lp_agent_request(const Agent *agent, const Controller *controller,
                      const CollisionWorld *collision, MoveRequest *request) {
    const Routing *routing = &agent->order.routing;
    request->swerve = agent->dodge.swerve;
    request->swerve.passes_stop = controller->age < agent->dodge.yield_until;
    request->minds_ledges =
        controller->mode != MODE_NAV_WALK && minds_ledges(agent, controller, collision);
    request->lunge = lunge_of(&agent->order) * controller->body.radius;
    request->gait_speed = order_gait_speed(&agent->order, controller);
    request->trusts_goal = routing->stage == ROUTE_LAST_LEG && !routing->shortfall;
    request->leaves_range = routing->stage == ROUTE_LAST_LEG && routing->runs_out;
    lp_crossing_request(&agent->order.crossing, request);
}
