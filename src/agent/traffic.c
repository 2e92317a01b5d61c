/* The agent's part in traffic: it shows avoidance its route, and takes a bypass in its place. */
#include "agent/agent.h"
#include "avoid/bypass.h"
#include "steer/tracking.h"

/* Seconds after a search for a bypass before the next; and the same for a body that has stopped
 * and has none. */
#define BYPASS_PAUSE 0.5
#define BOXED_IN_PAUSE 1.5

#define FRUITLESS 0.12 /* of an order's patience */

static bool is_on_a_surface_route(const Order *order) {
    return order->kind == ORDER_GO_TO && routing_has_path(&order->routing) &&
           order->routing.surface.id && !order->detour.path && !order->course.path &&
           !order->crossing.phase;
}

/* On its last leg the mover heads straight for its goal, and its place on the path is not kept. */
static RouteAhead route_ahead(const Order *order, const Controller *controller) {
    if (!is_on_a_surface_route(order)) return (RouteAhead){0};
    const Course *course = &order->routing.course;
    const lope_path *path = course->path;
    lope_point feet = controller->stance.feet;
    if (order->routing.stage == ROUTE_LAST_LEG) {
        return (RouteAhead){path, lp_max(0, path->length - vec_distance(feet, path->end)),
                            .is_straight = true};
    }
    const PathPiece *piece = &path->pieces[course->piece];
    lope_path_sample place = lp_piece_at(piece, course->progress - piece->offset);
    lope_vec offset = vec_flatten(vec_sub(feet, place.position), controller_up(controller));
    const Course *whole =
        routing_has_crossing_ahead(&order->routing) ? &order->routing.whole : NULL;
    return (RouteAhead){path,
                        course->progress,
                        offset,
                        vec_sub(controller->stance.frame.forward, place.facing),
                        vec_length(offset),
                        .is_tight = piece->room > 0,
                        .whole = whole ? whole->path : NULL,
                        .onward = whole ? whole->path->pieces[whole->piece].offset : 0};
}

static WayPart way_part_of(const Order *order, const RouteAhead *route) {
    if (order->station.phase == STATION_PACING || order_state(order) == STATE_ON_HEADING)
        return PART_ENDLESS;
    if (order->kind == ORDER_GO_TO && order->routing.stage != ROUTE_FOLLOWING) return PART_LAST;
    if (order->kind == ORDER_GO_TO) return route->is_tight ? PART_PATH : PART_EARLIER;
    return order->kind == ORDER_FOLLOW && !order->course.loop ? PART_PATH : PART_EARLIER;
}

/* A follower that paces keeps clear of its leader by itself. One that travels dodges it. */
static lope_mover undodged(const Order *order) {
    return order->station.phase == STATION_TRAVELLING ? (lope_mover){0} : order->tracked;
}

void lp_agent_leave_traffic(Agent *agent) {
    agent->bottleneck = (Bottleneck){0};
    agent->lay_by = (LayBy){0};
}

/* A body has no route to show while it is on a crossing, or plans its way on from one. */
static bool keeps_turn(const Agent *agent) {
    const Order *order = &agent->order;
    return order->kind == ORDER_GO_TO && agent->bottleneck.found && agent->bottleneck.leap > 0 &&
           (order->crossing.phase ||
            (order->routing.stage == ROUTE_WAITING && agent->bottleneck.to_go <= 0));
}

static void go_on_inside(Bottleneck *bottleneck, const Controller *controller) {
    double reach = controller->size.radius + controller->body.half_length;
    bottleneck->to_go = lp_min(bottleneck->to_go, -2 * reach) -
                        vec_length(controller_own_velocity(controller)) * controller->dt;
    bottleneck->admission = ADMISSION_GRANTED;
}

void lp_agent_avoid(Agent *agent, const Controller *controller, const Crowd *crowd,
                    const Member *member, const Surroundings *around) {
    Bottleneck *bottleneck = &agent->bottleneck;
    bool crosses = agent->dodge.has_route && member && keeps_turn(agent);
    if (crosses) {
        go_on_inside(bottleneck, controller);
    } else if (agent->dodge.has_route) {
        if (bottleneck_is_closed(bottleneck)) bottleneck->waited += controller->dt;
        agent->dodge.has_route = member && is_on_a_surface_route(&agent->order);
        if (!agent->dodge.has_route) lp_agent_leave_traffic(agent);
    }
    if (!lp_avoid_update(member, controller, &agent->dodge) || !member) return;
    Course *course = &agent->order.course;
    RouteAhead route =
        member->avoids && member->solid ? route_ahead(&agent->order, controller) : (RouteAhead){0};
    route.is_fruitless = agent->order.watch.spent > FRUITLESS;
    if (agent->dodge.has_route && !route.path && !crosses) lp_agent_leave_traffic(agent);
    agent->dodge.has_route = route.path || crosses;
    Avoider avoider = {
        member,
        controller,
        &agent->dodge,
        {way_part_of(&agent->order, &route), course->watch.has_moved, undodged(&agent->order),
         lp_course_within(course, controller_settings(controller)), course->touching},
        route,
        bottleneck,
        &agent->lay_by};
    lp_avoid_decide(crowd, &avoider, around);
    course->touching = avoider.destination.touching;
}

/* A mover that the game has stopped keeps nobody waiting, unless there is no way past it. */
bool lp_agent_claims_bottleneck(Agent *agent, const Controller *controller) {
    if (!agent->dodge.has_route || !agent->bottleneck.found) return false;
    bool is_stopped = controller->last_overrides.speed == 0 ||
                      controller_settings(controller)->max_speed == 0 ||
                      controller->request.aim.kind == AIM_INPUT || controller->mode == MODE_NONE;
    const Bottleneck *bottleneck = &agent->bottleneck;
    double length = bottleneck->exit.along - bottleneck->entry.along +
                    2 * (controller->size.radius + controller->body.half_length);
    if (!is_stopped || (is_in_one_lane(bottleneck) && -bottleneck->to_go < length)) return true;
    agent->bottleneck.admission = ADMISSION_NONE;
    return false;
}

/* The path may be one stretch of a route with crossings, which stay as they are. */
static void take_bypass(Routing *routing, const Bypass *bypass, double age) {
    Course *course = &routing->course;
    routing->last_leg =
        lp_max(routing->last_leg, bypass->rejoins) - course->path->length + bypass->path->length;
    routing->stage = ROUTE_FOLLOWING;
    routing->at_crossing = false;
    routing->planned_at = routing->checked_at = age;
    lope_path_release(course->path);
    course->path = bypass->path;
    course->progress = course->reach = 0;
    course->piece = 0;
    course->gave_up_backing = false;
}

static BypassRequest request_for(RoadUser self, const RoadUser *passer, const Crowd *crowd,
                                 const SurfaceList *surfaces) {
    const Order *order = &self.agent->order;
    return (BypassRequest){
        crowd,
        self.member,
        self.controller,
        lp_controller_surface(self.controller, surfaces),
        route_ahead(order, self.controller),
        vec_is_zero(order->routing.facing) && !routing_has_crossing_ahead(&order->routing),
        undodged(order),
        lp_course_within(&order->course, controller_settings(self.controller)),
        passer ? passer->member : NULL,
        passer ? route_ahead(&passer->agent->order, passer->controller) : (RouteAhead){0}};
}

double lp_agent_plan_bypass(RoadUser self, const RoadUser *passer, Crowd *crowd,
                            const SurfaceList *surfaces, bool *out_of_memory) {
    BypassRequest request = request_for(self, passer, crowd, surfaces);
    Dodge *dodge = &self.agent->dodge;
    LayBy *lay_by = &self.agent->lay_by;
    double age = self.controller->age;
    dodge->obstructed = lay_by->is_wanted = false;
    if (!request.surface || !request.route.path || (passer && !request.passer_route.path)) return 0;
    Bypass bypass = lp_plan_bypass(&crowd->bypass_memory, &request);
    *out_of_memory |= bypass.out_of_memory;
    dodge->boxed_in = !bypass.path && !passer && member_is_at_rest(self.member);
    dodge->bypass_at = age + (dodge->boxed_in ? BOXED_IN_PAUSE : BYPASS_PAUSE);
    dodge->next = 0;
    if (bypass.path) take_bypass(&self.agent->order.routing, &bypass, age);
    if (passer && bypass.path)
        *lay_by = (LayBy){lay_by->passer, false, bypass.path->digest, bypass.lay_by,
                          .until = age + BOXED_IN_PAUSE};
    if (passer && !bypass.path) *lay_by = (LayBy){.refused_until = age + BOXED_IN_PAUSE};
    return bypass.steps;
}
