/* Keeps a go_to's route up to date: when to plan again, and what to do with the plan. */
#include "agent/host_routes.h"
#include "nav/trace.h"
#include "nav/upkeep.h"
#include "steer/tracking.h"

/* Seconds: between looks at whether a route still holds, at least between two plans, and at least
 * for which a mover waits out repairs before it believes that there is no way. */
#define CHECK_TIME 0.25
#define REPLAN_TIME 0.5
#define REPAIR_PATIENCE 5.0

/* Seconds more between two plans, when all patience has gone. */
#define LONGEST_PAUSE 4.0

/* A goal may move by this share of the way left, and a mover stray by so many of its reaches. */
#define GOAL_DRIFT 0.15
#define STRAY 4.0

/* Radii: how far it looks ahead on its last leg, and how far short of its target. */
#define LOOK_AHEAD 18.0
#define LOOK_SHORT 2.0

/* A body has kept its place for a long plan within these radii, and this sine of a turn. It is at
 * rest below this speed in m/s. */
#define NUDGED 0.25
#define NUDGED_TURN 0.05
#define STANDING 0.05

Plan lp_navigator_plan(const Navigator *navigator, const Surface *surface,
                       const lope_tuning *tuning, const RouteRequest *request) {
    if (surface) {
        Terrain terrain = {navigator->collision, surface->gravity, navigator->volumes,
                           navigator->links};
        return lp_route_plan(navigator->planner, surface, &terrain, request);
    }
    if (navigator->host)
        return lp_host_plan(navigator, tuning, request->from, request->to, VEC_ZERO);
    navigator->planner->steps = 0;
    navigator->planner->out_of_memory = false;
    return (Plan){.result = LOPE_ROUTE_NO_SURFACE};
}

static Ending reason_for(lope_route_result result) {
    switch (result) {
    case LOPE_ROUTE_FOUND: return ENDING_NONE;
    case LOPE_ROUTE_NO_SURFACE: return BLOCKED_NO_SURFACE;
    case LOPE_ROUTE_START_OFF_SURFACE: return BLOCKED_START_OFF_SURFACE;
    case LOPE_ROUTE_GOAL_OFF_SURFACE: return BLOCKED_GOAL_OFF_SURFACE;
    default: return BLOCKED_UNREACHABLE;
    }
}

/* ---- Whether a plan is needed ---- */

static Surface *surface_of(const Router *self) {
    return lp_controller_surface(self->controller, self->navigator->surfaces);
}

static bool can_route(const Router *self) {
    const Order *order = &self->agent->order;
    Mode mode = self->controller->mode;
    return order->kind == ORDER_GO_TO && !order->direct && mode != MODE_FLY &&
           mode != MODE_CUSTOM && (self->navigator->host || surface_of(self));
}

static bool touches(const Course *course, const lope_bounds *bounds) {
    const lope_path *path = course->path;
    for (size_t i = course->piece; path && i < path->count; i++) {
        const PathPiece *piece = &path->pieces[i];
        lope_vec chord = vec_sub(lp_piece_at(piece, piece->length).position, piece->start);
        lope_bounds grown = bounds_grow(*bounds, piece->curvature == 0 ? 0 : piece->length / 8);
        if (bounds_clip(&grown, piece->start, chord, &(Span){0, 1})) return true;
    }
    return false;
}

static bool is_invalidated(Routing *routing, const Surface *surface) {
    if (routing->surface.id != (surface ? surface->handle.id : 0)) return true;
    if (!surface || routing->repairs == surface->repairs) return false;
    bool known = routing->repairs + 1 == surface->repairs;
    routing->repairs = surface->repairs;
    return !known || !routing_has_path(routing) || routing->shortfall ||
           touches(&routing->course, &surface->changed) ||
           touches(&routing->whole, &surface->changed);
}

/* Whether a route has a link ahead, or one may now make it shorter. */
static bool depends_on_links(const Router *self) {
    const Routing *routing = &self->agent->order.routing;
    const lope_path *whole = routing->whole.path;
    if (!routing_has_path(routing) || routing->shortfall) return true;
    for (size_t i = routing->whole.piece; whole && i < whole->count; i++) {
        if (whole->pieces[i].link.id) return true;
    }
    const Settings *settings = controller_tuned(self->controller);
    const OffMeshLinks *links = self->navigator->links;
    for (size_t end = 0; end < 2 * links->list.count; end++) {
        const lope_link_def *def = &links->list.items[end / 2]->def;
        double least = vec_distance(self->controller->stance.feet, links_end(links, end)) +
                       link_cost(def) + vec_distance(links_end(links, end ^ 1), routing->goal);
        if (def->enabled &&
            (settings->cost_count > 0 || least < self->controller->steering.facts.goal_distance))
            return true;
    }
    return false;
}

/* Whether the body's `costs` or its leaps, or the world's links, are not those of its plan. */
static bool has_new_rules(const Router *self) {
    Routing *routing = &self->agent->order.routing;
    if (!routing->surface.id) return false;
    if (routing->rules != lp_route_rules_digest(controller_tuned(self->controller))) return true;
    if (routing->links == self->navigator->links->digest) return false;
    if (depends_on_links(self)) return true;
    routing->links = self->navigator->links->digest;
    return false;
}

/* Whether something lies between it and what it steers at. */
static bool is_cut_off(const Router *self, const Surface *surface) {
    const Controller *controller = self->controller;
    Spot spot = lp_controller_spot(controller, surface);
    if (!spot.slot) return false;
    lope_vec way = vec_flatten(controller->request.aim.way, controller_up(controller));
    double length = lp_min(vec_length(way) - LOOK_SHORT * controller->size.radius,
                           LOOK_AHEAD * controller->size.radius);
    Trace trace = trace_from(lp_spot_inside(spot), controller_settings(controller));
    return length > 0 &&
           !lp_trace_toward(&trace, vec_add_scaled(lp_spot_ball(spot), vec_unit(way), length));
}

/* The facing that its route is to end with. In a flow, or for a goal that moves, the plain order
 * sees to that. */
static lope_vec facing_to_plan(const Router *self) {
    const Order *order = &self->agent->order;
    Traveller traveller = order_traveller(order, self->controller);
    bool is_planned = !traveller.drifts && !order->rendezvous.in_flow && !traveller.floats &&
                      self->controller->mode != MODE_NAV_WALK &&
                      !lp_course_goal_is_moving(&order->course, &traveller);
    return is_planned ? order->facing : VEC_ZERO;
}

static bool has_strayed(const Router *self) {
    const Routing *routing = &self->agent->order.routing;
    const Course *course = &routing->course;
    double reach = self->controller->size.radius + self->controller->body.half_length;
    lope_point place = lope_path_at(course->path, course->progress).position;
    if (routing->stage == ROUTE_LAST_LEG) {
        lope_vec leg =
            vec_sub(course->goal, lope_path_at(course->path, routing->last_leg).position);
        lope_vec beside =
            vec_flatten(vec_sub(self->controller->stance.feet, course->goal), vec_unit(leg));
        place = vec_sub(self->controller->stance.feet, beside);
    }
    return vec_distance(place, self->controller->stance.feet) >
           STRAY * reach + self->controller->steering.facts.turn_radius / 2;
}

static bool is_out_of_date(const Router *self, const Surface *surface) {
    const Routing *routing = &self->agent->order.routing;
    if (!routing_has_path(routing)) return true; /* it was off the surface, or its goal was */
    double drift = vec_distance(routing->goal, self->agent->order.course.goal);
    if (drift >
        self->controller->size.radius + GOAL_DRIFT * self->controller->steering.facts.goal_distance)
        return true;
    if (routing->runs_out && routing->stage == ROUTE_LAST_LEG) return false;
    if (surface && !vec_equal(routing->facing, facing_to_plan(self))) return true;
    if (self->agent->order.detour.path || self->agent->order.rendezvous.active ||
        self->controller->request.aim.kind != AIM_TARGET)
        return false;
    /* A body that is making way for another plans once, from where it ends up. */
    if (self->controller->age < self->agent->dodge.yield_until) return false;
    Traveller traveller = controller_traveller(self->controller);
    if (routing->stage == ROUTE_FOLLOWING && lp_tracking_is_lost(&routing->course, &traveller))
        return true;
    if (routing->stage == ROUTE_FOLLOWING && lp_course_is_tracked(&routing->course, &traveller))
        return false;
    if (surface && is_cut_off(self, surface)) return true;
    return (!surface || routing->stage == ROUTE_FOLLOWING) && has_strayed(self);
}

/* A goal that is in the air is off the surface, so the mover chases it directly until it lands. */
static bool chases_a_leap(const Router *self) {
    return self->agent->order.goal_falls;
}

/* It has stopped at the end of a route that falls short. Its goal may have come back meanwhile. */
static void end_at_edge(const Router *self) {
    Routing *routing = &self->agent->order.routing;
    Traveller traveller = controller_traveller(self->controller);
    if (vec_distance(routing->goal, self->agent->order.course.goal) >
        self->controller->size.radius) {
        routing->wanted = true;
    } else if (lp_course_is_within(&self->agent->order.course, &traveller)) {
        routing->course.stop = false;
        routing->shortfall = ENDING_NONE;
    } else if (!chases_a_leap(self)) {
        routing->refusal = routing->shortfall;
    }
}

/* A link that is switched off is closed only to a body that has yet to set out over it. */
static bool has_lost_link(const Router *self) {
    const Crossing *crossing = &self->agent->order.crossing;
    const OffMeshLink *link = slots_get(&self->navigator->links->slots, crossing->link.id);
    if (crossing->phase == CROSSING_HELD) return !link;
    return (!link || !link->def.enabled) &&
           vec_distance(self->controller->stance.feet, crossing->from) <=
               self->controller->size.radius + controller_settings(self->controller)->arrive_radius;
}

static bool review_crossing(const Router *self) {
    Order *order = &self->agent->order;
    Surface *surface = surface_of(self);
    bool is_lost = order->crossing.kind == LOPE_CROSSING_LINK
                       ? has_lost_link(self)
                       : order->crossing.phase == CROSSING_RUN_UP &&
                             (is_invalidated(&order->routing, surface) || has_new_rules(self));
    if (is_lost) lp_order_leave_route(order, self->controller);
    return is_lost;
}

/* True if the aim has changed. */
static bool review(const Router *self) {
    Routing *routing = &self->agent->order.routing;
    if (self->agent->order.kind == ORDER_FOLLOW) return false;
    if (self->agent->order.crossing.phase) {
        if (!review_crossing(self)) return false;
        if (can_route(self)) return true; /* one that is still on its ladder cannot plan yet */
    }
    if (!can_route(self)) {
        if (routing->stage == ROUTE_NONE) return false;
        lp_routing_take(routing, NULL, NULL, 0);
        *routing = (Routing){0};
        return true;
    }
    Surface *surface = surface_of(self);
    if (routing->stalled && surface)
        lp_surface_invalidate(
            surface, (lope_bounds){self->controller->stance.feet, self->controller->stance.feet});
    routing->stalled = false;
    bool is_due = self->controller->age >= routing->checked_at + CHECK_TIME;
    if (is_invalidated(routing, surface) || !routing->asked || has_new_rules(self) ||
        self->controller->placings != routing->placings ||
        (!routing->wanted && lp_host_route_is_stale(self, is_due)))
        routing->wanted = true;
    if (!routing->wanted && routing->stage == ROUTE_LAST_LEG && routing_ends_at_edge(routing)) {
        end_at_edge(self);
        return routing->refusal != ENDING_NONE;
    }
    if (routing->wanted || !is_due) return false;
    routing->checked_at = self->controller->age;
    /* Two routes that each lead to the other's start would have the mover dither, so it holds to
     * each for longer as its patience goes. */
    double spent = self->agent->order.watch.spent;
    double pause = REPLAN_TIME + LONGEST_PAUSE * spent * spent;
    routing->wanted =
        self->controller->age >= routing->planned_at + pause && is_out_of_date(self, surface);
    return false;
}

/* ---- Taking a plan ---- */

static bool is_hopeless(const Plan *plan) {
    return !plan->path && !plan->out_of_range &&
           (plan->result == LOPE_ROUTE_UNREACHABLE || plan->result == LOPE_ROUTE_GOAL_OFF_SURFACE);
}

static double time_waited(const Router *self) {
    const Routing *routing = &self->agent->order.routing;
    return routing->stage == ROUTE_WAITING ? self->controller->age - routing->planned_at : 0;
}

/* It waits for every change from before its wait, however long that takes. Later ones do not keep
 * it, since a platform may stop and start for ever. */
static bool awaits_repair(const Router *self) {
    const Surface *own = lp_controller_own_surface(self->controller, self->navigator->surfaces);
    double waited = time_waited(self);
    return own && own->facts.repairing &&
           (own->building || waited < REPAIR_PATIENCE ||
            own->true_at < self->navigator->time - waited);
}

/* If the way may yet come back, it stands and waits for that. */
static void refuse(const Router *self, lope_route_result result, bool may_come_back) {
    Routing *routing = &self->agent->order.routing;
    if (routing->stage != ROUTE_WAITING) routing->planned_at = self->controller->age;
    if (may_come_back) {
        lp_routing_take(routing, NULL, NULL, 0);
        routing->stage = ROUTE_WAITING;
        routing->not_before = self->controller->age + CHECK_TIME;
        return;
    }
    routing->refusal = reason_for(result);
    routing->wanted = false;
}

/* A host's mesh keeps clear of walls, so a goal may lie a little beyond its route's end. That goal
 * counts as on the mesh if it could be reached with the body's edge over the mesh; one on closed
 * ground only if the body would stop before the route's end. */
static bool is_off_the_mesh(const Router *self, const Plan *plan) {
    const Course *course = &self->agent->order.course;
    lope_vec beyond =
        vec_flatten(vec_sub(course->goal, plan->path->end), controller_up(self->controller));
    return vec_length(beyond) >
           lp_course_within(course, controller_settings(self->controller)) +
               (plan->goal_closed ? -STOPS_INSIDE : self->controller->size.radius);
}

static void take(const Router *self, const Surface *surface, const Plan *plan, lope_point goal) {
    Routing *routing = &self->agent->order.routing;
    Traveller traveller = controller_traveller(self->controller);
    /* The first route is the first true measure of the way. */
    if (!routing->asked) self->agent->order.watch = (Watch){0};
    lp_routing_take(routing, &traveller, plan->path, plan->last_leg);
    routing->wanted = false;
    routing->asked = true;
    routing->facing = surface ? facing_to_plan(self) : VEC_ZERO;
    routing->goal = goal;
    routing->planned_at = routing->checked_at = self->controller->age;
    routing->placings = self->controller->placings;
    routing->surface = surface ? surface->handle : (lope_surface){0};
    routing->repairs = surface ? surface->repairs : plan->may_close;
    routing->rules = lp_route_rules_digest(controller_tuned(self->controller));
    routing->links = self->navigator->links->digest;
    routing->runs_out = plan->out_of_range && plan->snapped;
    bool found = plan->result == LOPE_ROUTE_FOUND;
    routing->shortfall = plan->snapped && plan->path && !routing->runs_out
                             ? reason_for(found ? LOPE_ROUTE_GOAL_OFF_SURFACE : plan->result)
                             : ENDING_NONE;
    if (!surface && plan->result == LOPE_ROUTE_START_OFF_SURFACE)
        routing->shortfall = reason_for(plan->result);
    if (!plan->path ||
        (surface ? !routing->shortfall || chases_a_leap(self) : !is_off_the_mesh(self, plan)))
        return;
    routing->stage = ROUTE_FOLLOWING;
    routing->last_leg = INFINITY;
    routing->course.stop = true;
    if (!surface) routing->shortfall = reason_for(LOPE_ROUTE_GOAL_OFF_SURFACE);
}

/* It stands on something that is off the surface, and would not step down to this route. */
static bool starts_below(const Router *self, const Surface *surface, const Plan *plan) {
    if (!surface || !plan->path || self->controller->mode != MODE_WALK ||
        lp_controller_spot(self->controller, surface).slot)
        return false;
    lope_vec to_start = vec_sub(plan->path->pieces[0].start, self->controller->stance.feet);
    return vec_dot(to_start, controller_up(self->controller)) < -self->controller->body.step_height;
}

/* The host has no route just now, for a mover that had one: the tile under it has been removed, or
 * its quarry is in the air. A straight line would lead over whatever the route went round. */
static bool is_interrupted(const Router *self, const Plan *plan) {
    const Routing *routing = &self->agent->order.routing;
    if (is_hopeless(plan)) return plan->may_close && chases_a_leap(self);
    return plan->result == LOPE_ROUTE_START_OFF_SURFACE && routing->asked &&
           routing->stage != ROUTE_NONE && !routing->surface.id &&
           self->controller->placings == routing->placings;
}

static void keep_route_or_wait(const Router *self, lope_route_result result) {
    Routing *routing = &self->agent->order.routing;
    if (!lp_host_route_still_serves(self)) {
        refuse(self, result, time_waited(self) < REPAIR_PATIENCE);
        return;
    }
    routing->wanted = false;
    routing->planned_at = routing->checked_at = self->controller->age;
}

static bool has_kept_place(const Controller *controller, const Stance *stance) {
    const Stance *now = &controller->stance;
    return vec_distance(now->feet, stance->feet) <= NUDGED * controller->size.radius &&
           vec_distance(now->frame.forward, stance->frame.forward) <= NUDGED_TURN &&
           vec_distance(now->frame.right, stance->frame.right) <= NUDGED_TURN &&
           vec_distance(now->frame.up, stance->frame.up) <= NUDGED_TURN;
}

/* Fixes the ends of the long plan. False while the body is still braking for it. */
static bool stands_for_plan(const Router *self, PlanInHand *in_hand) {
    Stance *stance = &self->agent->order.routing.stance;
    bool is_in_place = has_kept_place(self->controller, stance);
    if (in_hand->plan.searches > 0 && is_in_place) return true;
    if (!is_in_place) *stance = self->controller->stance;
    in_hand->goal = self->agent->order.course.goal;
    if (fabs(self->controller->steering.state.ahead) < STANDING) return true;
    in_hand->plan.wasted += self->navigator->most_steps;
    return false;
}

static RouteRequest request_of(const Router *self) {
    const Controller *controller = self->controller;
    PlanInHand *in_hand = self->navigator->in_hand;
    const Stance *stance = in_hand ? &self->agent->order.routing.stance : &controller->stance;
    const Order *order = &self->agent->order;
    bool walks = controller->mode == MODE_WALK;
    double gait_speed = order_gait_speed(order, controller);
    return (RouteRequest){
        .settings = controller_tuned(controller),
        .from = stance->feet,
        .to = in_hand ? in_hand->goal : order->course.goal,
        .facing = walks ? stance->frame.forward : VEC_ZERO,
        .arrive_facing = facing_to_plan(self),
        .within = lp_course_within(&order->course, controller_settings(controller)),
        .partial = order->partial,
        .stance = walks ? stance : NULL,
        .most_steps = self->navigator->most_steps,
        .long_plan = in_hand ? &in_hand->plan : NULL,
        .is_for_order = true,
        .speed = walks && !in_hand ? controller->steering.state.ahead : 0,
        .glides = controller->mode == MODE_NAV_WALK,
        .is_stalled = order->routing.careful && walks,
        .top_speed = order->routing.careful
                         ? held_to_gait(controller->last_overrides.speed, gait_speed)
                         : gait_speed,
        .gravity = controller->has_own_gravity ? vec_length(controller->own_gravity) : 0,
        .shunned = order->routing.shuns ? &order->routing.shunned : NULL,
        .walks_links = self->navigator->walks_links,
        .failed_links = order->failed_links};
}

/* The search may fail from a place half way along a route that it has found. */
static bool keeps_old_route(const Router *self, const Plan *plan) {
    const Routing *routing = &self->agent->order.routing;
    return plan->is_too_tight && routing_has_path(routing) && !routing->shortfall &&
           !has_new_rules(self) && self->controller->placings == routing->placings &&
           vec_equal(routing->goal, self->agent->order.course.goal);
}

/* A route that falls short is not taken while a repair may yet open the way. */
static bool has_no_way(const Router *self, const Plan *plan) {
    return is_hopeless(plan) || (plan->result != LOPE_ROUTE_FOUND && plan->path &&
                                 !plan->out_of_range && awaits_repair(self));
}

static bool plan_route(const Router *self) {
    Surface *surface = surface_of(self);
    Routing *routing = &self->agent->order.routing;
    if (surface && surface->building) {
        routing->is_long = false;
        refuse(self, LOPE_ROUTE_NO_SURFACE, true);
        return false;
    }
    if (self->navigator->in_hand && !stands_for_plan(self, self->navigator->in_hand)) return false;
    const lope_tuning *tuning = &self->controller->tuned->tuning;
    RouteRequest request = request_of(self);
    bool asks_host = !surface && self->navigator->host;
    Plan plan = asks_host ? lp_host_plan(self->navigator, tuning, request.from, request.to,
                                         lp_way_back(self))
                          : lp_navigator_plan(self->navigator, surface, tuning, &request);
    /* It goes on from the same stance, and so finds what a query would have found just now. */
    if (plan.is_put_off && !self->navigator->in_hand) routing->stance = self->controller->stance;
    if ((routing->is_long = plan.is_put_off)) return true;
    routing->careful = routing->shuns = false;
    if (self->navigator->planner->out_of_memory) return lope_path_release(plan.path), true;
    if (asks_host && is_interrupted(self, &plan)) {
        keep_route_or_wait(self, plan.result);
    } else if (keeps_old_route(self, &plan)) {
        routing->wanted = false;
        routing->planned_at = routing->checked_at = self->controller->age;
    } else if (has_no_way(self, &plan) && !chases_a_leap(self)) {
        refuse(self, plan.result, awaits_repair(self));
    } else if (starts_below(self, surface, &plan)) {
        take(self, surface, &(Plan){.result = LOPE_ROUTE_START_OFF_SURFACE}, request.to);
    } else {
        take(self, surface, &plan, request.to);
        lp_host_route_begin(self);
        Traveller traveller = controller_traveller(self->controller);
        self->navigator->planner->out_of_memory |=
            plan.path && plan.path->crosses &&
            !lp_routing_split(routing, &traveller, controller_allocator(self->controller));
    }
    lope_path_release(plan.path);
    return true;
}

/* ---- For the world ---- */

bool lp_agent_await_route(Agent *agent, const Controller *controller, const Navigator *navigator) {
    Routing *routing = &agent->order.routing;
    if (routing->asked || routing->stage != ROUTE_NONE ||
        !can_route(&(Router){agent, controller, navigator}))
        return false;
    lp_routing_take(routing, NULL, NULL, 0);
    *routing = (Routing){ROUTE_WAITING, .planned_at = controller->age,
                         .not_before = agent->last_go_to.refused_until};
    return true;
}

bool lp_agent_review_route(Agent *agent, const Controller *controller, const Navigator *navigator) {
    /* The order may be older than the surface. */
    bool begins_to_wait = lp_agent_await_route(agent, controller, navigator);
    return review(&(Router){agent, controller, navigator}) || begins_to_wait;
}

bool lp_agent_plan_route(Agent *agent, const Controller *controller, const Navigator *navigator) {
    return plan_route(&(Router){agent, controller, navigator});
}
