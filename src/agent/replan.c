/* Keeps a go_to's route up to date: when to plan again, and what to do with the plan. */
#include "agent/host_routes.h"
#include "nav/build/repair.h"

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

/* Spacings that it looks ahead on its last leg. */
#define LOOK_AHEAD 12.0

Plan lp_navigator_plan(const Navigator *navigator, Surface *surface, const lope_tuning *tuning,
                       lope_point from, lope_point to, double within) {
    Planner *planner = navigator->planner;
    if (!surface && navigator->host) return lp_host_plan(navigator, tuning, from, to, VEC_ZERO);
    planner->steps = 0;
    planner->out_of_memory = surface && !lp_surface_refresh(surface);
    if (!surface || planner->out_of_memory) return (Plan){.result = LOPE_ROUTE_NO_SURFACE};
    return lp_route_plan(planner, surface, &navigator->terrain, &tuning->settings, from, to,
                         within);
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

static Spot locate(const Router *self, const Surface *surface) {
    NodeId near =
        self->controller->mode == MODE_NAV_WALK ? self->controller->node : self->agent->node;
    Spot spot = lp_controller_spot(self->controller, surface, near);
    self->agent->node = spot.node;
    return spot;
}

static bool can_route(const Router *self) {
    const Order *order = &self->agent->order;
    Mode mode = self->controller->mode;
    return order->kind == ORDER_GO_TO && !order->direct && mode != MODE_FLY &&
           mode != MODE_CUSTOM && (self->navigator->host || surface_of(self));
}

static bool touches(const Routing *routing, const lope_bounds *bounds) {
    const lope_path *path = routing->course.path;
    for (size_t i = routing->course.piece; i < path->count; i++) {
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
    bool known = routing->repairs + 1 == surface->repairs && !surface->repairing;
    routing->repairs = surface->repairs;
    return !known || !routing_has_path(routing) || routing->shortfall ||
           touches(routing, &surface->changed);
}

/* Whether something lies between it and what it steers at. */
static bool is_cut_off(const Router *self, const Surface *surface) {
    Spot spot = locate(self, surface);
    if (!spot.node) return false;
    double spacing = surface->facts.spacing;
    double way = vec_length(vec_flatten(self->controller->request.aim.way,
                                        controller_up(self->controller))) -
                 1.5 * spacing;
    if (self->agent->order.routing.shortfall) way -= surface->facts.snap;
    Trace trace = trace_from(spot, 0);
    return way > 0 && !lp_trace_toward(surface, &trace, self->controller->request.aim.target,
                                       lp_min(way, LOOK_AHEAD * spacing));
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
    if (self->agent->order.detour.path || self->agent->order.rendezvous.active ||
        self->controller->request.aim.kind != AIM_TARGET)
        return false;
    if (surface && is_cut_off(self, surface)) return true;
    return (!surface || routing->stage == ROUTE_FOLLOWING) && has_strayed(self);
}

/* A goal that is in the air is off the surface, so the mover chases it directly until it lands. */
static bool chases_a_leap(const Router *self) {
    return self->agent->order.goal_falls;
}

/* It has stopped at the edge of the host's mesh. Its goal may have come back meanwhile. */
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

/* True if the aim has changed. */
static bool review(const Router *self) {
    Routing *routing = &self->agent->order.routing;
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
    if (is_invalidated(routing, surface) || !routing->asked ||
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

static void take(const Router *self, const Surface *surface, const Plan *plan) {
    Routing *routing = &self->agent->order.routing;
    Traveller traveller = controller_traveller(self->controller);
    /* The first route is the first true measure of the way. */
    if (!routing->asked) self->agent->order.watch = (Watch){0};
    lp_routing_take(routing, &traveller, plan->path, plan->last_leg);
    routing->wanted = false;
    routing->asked = true;
    routing->heading = plan->heading;
    routing->goal = self->agent->order.course.goal;
    routing->planned_at = routing->checked_at = self->controller->age;
    routing->placings = self->controller->placings;
    routing->surface = surface ? surface->handle : (lope_surface){0};
    routing->repairs = surface ? surface->repairs : plan->may_close;
    routing->runs_out = plan->out_of_range && plan->snapped;
    bool found = plan->result == LOPE_ROUTE_FOUND;
    routing->shortfall = plan->snapped && plan->path && !routing->runs_out
                             ? reason_for(found ? LOPE_ROUTE_GOAL_OFF_SURFACE : plan->result)
                             : ENDING_NONE;
    if (surface) return;
    if (plan->result == LOPE_ROUTE_START_OFF_SURFACE) routing->shortfall = reason_for(plan->result);
    if (!plan->path || !is_off_the_mesh(self, plan)) return;
    routing->stage = ROUTE_FOLLOWING;
    routing->course.stop = true;
    routing->shortfall = reason_for(LOPE_ROUTE_GOAL_OFF_SURFACE);
}

/* It stands on something that is off the surface, and would not step down to this route. */
static bool starts_below(const Router *self, const Surface *surface, const Plan *plan) {
    if (!surface || !plan->path || self->controller->mode != MODE_WALK ||
        locate(self, surface).node)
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

static bool plan_route(const Router *self) {
    Surface *surface = surface_of(self);
    if (surface && surface->building) {
        refuse(self, LOPE_ROUTE_NO_SURFACE, true);
        return false;
    }
    const Course *course = &self->agent->order.course;
    const lope_tuning *tuning = &self->controller->tuned->tuning;
    lope_point feet = self->controller->stance.feet;
    bool asks_host = !surface && self->navigator->host;
    Plan plan =
        asks_host
            ? lp_host_plan(self->navigator, tuning, feet, course->goal, lp_way_back(self))
            : lp_navigator_plan(self->navigator, surface, tuning, feet, course->goal,
                                lp_course_within(course, controller_settings(self->controller)));
    if (self->navigator->planner->out_of_memory) return lope_path_release(plan.path), true;
    if (asks_host && is_interrupted(self, &plan)) {
        keep_route_or_wait(self, plan.result);
    } else if (is_hopeless(&plan) && !chases_a_leap(self)) {
        refuse(self, plan.result, awaits_repair(self));
    } else if (starts_below(self, surface, &plan)) {
        take(self, surface, &(Plan){.result = LOPE_ROUTE_START_OFF_SURFACE});
    } else {
        take(self, surface, &plan);
        lp_host_route_begin(self);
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
    *routing = (Routing){ROUTE_WAITING, .planned_at = controller->age,
                         .not_before = agent->last_go_to.refused_until};
    return true;
}

bool lp_agent_review_route(Agent *agent, const Controller *controller, const Navigator *navigator) {
    return review(&(Router){agent, controller, navigator});
}

bool lp_agent_plan_route(Agent *agent, const Controller *controller, const Navigator *navigator) {
    return plan_route(&(Router){agent, controller, navigator});
}
