/* The planning phase: keeps surfaces true and movers on routes, within a budget of steps. A plan is
 * never left half done; one that overdraws the budget is paid for by the ticks after it. */
#include "nav/survey.h"
#include "world/world.h"

/* Steps that a route from the host counts for. */
enum { HOST_STEPS = 75 };

/* Steps in a tick, unless the host sets them. At that, planning takes about half as long as the
 * rest. */
enum { STEPS_A_MOVER = 15, LEAST_STEPS = 1500 };

/* Seconds: between looks at whether a route still holds, at least between two plans, and for which
 * a mover waits out a repair before it believes that there is no way. */
#define CHECK_TIME 0.25
#define REPLAN_TIME 0.5
#define REPAIR_PATIENCE 5.0

/* Times REPLAN_TIME, after plans that were no use. */
#define LONGEST_PAUSE 8

/* A goal may move by this share of the way left, and a mover stray by so many of its reaches. */
#define GOAL_DRIFT 0.15
#define STRAY 4.0

/* Spacings that it looks ahead on its last leg. */
#define LOOK_AHEAD 12.0

Terrain lp_world_terrain(lope_world *world) {
    return (Terrain){&world->scenery, &world->gravity, &world->memory};
}

/* ---- One plan ---- */

typedef struct HostRoute {
    const lope_allocator *allocator;
    LP_ARRAY(lope_point) points;
    bool starved;
} HostRoute;

static void add_point(lope_route_request *request, lope_point point) {
    HostRoute *route = request->user;
    route->starved |= !lp_push(route->allocator, &route->points, point);
}

static Plan ask_host(lope_world *world, const lope_tuning *tuning, lope_point from, lope_point to) {
    HostRoute route = {.allocator = &world->allocator};
    lope_route_request request = {sizeof request, from, to, tuning, add_point, &route};
    Plan plan = {.result = world->def.route(world->def.route_user, &request)};
    lope_error error = {0};
    if (plan.result == LOPE_ROUTE_FOUND && !route.starved)
        plan.path =
            lope_path_through(route.points.items, route.points.count, route.allocator, &error);
    if (!plan.path && !lope_route_reason(plan.result)) plan.result = LOPE_ROUTE_UNREACHABLE;
    world->planner.starved = route.starved || error.code == LOPE_ERROR_MEMORY;
    world->planner.steps = HOST_STEPS;
    lp_free_array(route.allocator, &route.points);
    if (!plan.path) return plan;
    plan.last_leg = plan.path->pieces[plan.path->count - 1].offset;
    plan.snapped = vec_distance(plan.path->end, to) > tuning->settings.height / 2;
    return plan;
}

Plan lp_world_plan(lope_world *world, Surface *surface, const lope_tuning *tuning, lope_point from,
                   lope_point to, double within) {
    world->planner.steps = 0;
    world->planner.starved = surface && !lp_surface_refresh(surface);
    if (!surface && world->def.route) return ask_host(world, tuning, from, to);
    if (!surface || world->planner.starved) return (Plan){.result = LOPE_ROUTE_NO_SURFACE};
    Terrain terrain = lp_world_terrain(world);
    return lp_route_plan(&world->planner, surface, &terrain, &tuning->settings, from, to, within);
}

/* ---- Which movers need one ---- */

static Surface *surface_of(lope_world *world, const Mover *mover) {
    return lp_mover_surface(mover, &(Surroundings){.surfaces = &world->surfaces});
}

bool lp_world_can_route(lope_world *world, const Mover *mover) {
    Mode mode = mover->mode;
    return mover_order(mover)->kind == ORDER_GO_TO && !mover_order(mover)->direct &&
           mode != MODE_FLY && mode != MODE_CUSTOM &&
           (world->def.route || surface_of(world, mover));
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

static bool is_spoilt(Routing *routing, const Surface *surface) {
    if (routing->surface.id != (surface ? surface->handle.id : 0)) return true;
    if (!surface || routing->repairs == surface->repairs) return false;
    bool known = routing->repairs + 1 == surface->repairs && !surface->mending;
    routing->repairs = surface->repairs;
    return !known || !routing_has_path(routing) || routing->shortfall ||
           touches(routing, &surface->changed);
}

/* Whether something lies between it and what it steers at. */
static bool is_cut_off(Mover *mover, const Surface *surface) {
    Spot spot = lp_mover_spot(mover, surface);
    if (!spot.node) return false;
    double spacing = surface->facts.spacing;
    double way = vec_length(vec_flatten(mover->aim.way, mover_up(mover))) - 1.5 * spacing;
    if (mover_order(mover)->routing.shortfall) way -= surface->facts.snap;
    Trace trace = trace_from(spot, 0);
    return way > 0 &&
           !lp_trace_toward(surface, &trace, mover->aim.target, lp_min(way, LOOK_AHEAD * spacing));
}

static bool has_strayed(const Mover *mover) {
    const Routing *routing = &mover_order(mover)->routing;
    const Course *course = &routing->course;
    double reach = mover->size.radius + mover->body.half_length;
    lope_point place = lope_path_at(course->path, course->progress).position;
    if (routing->stage == ROUTE_LAST_LEG) {
        lope_vec leg =
            vec_sub(course->goal, lope_path_at(course->path, routing->last_leg).position);
        lope_vec beside = vec_flatten(vec_sub(mover->stance.feet, course->goal), vec_unit(leg));
        place = vec_sub(mover->stance.feet, beside);
    }
    return vec_distance(place, mover->stance.feet) >
           STRAY * reach + mover->steering.facts.turn_radius / 2;
}

static bool is_out_of_date(Mover *mover, const Surface *surface) {
    const Routing *routing = &mover_order(mover)->routing;
    if (!routing_has_path(routing)) return true; /* it was off the surface, or its goal was */
    double drift = vec_distance(routing->goal, mover_order(mover)->course.goal);
    if (drift > mover->size.radius + GOAL_DRIFT * mover->steering.facts.goal_distance) return true;
    if (routing->runs_out && routing->stage == ROUTE_LAST_LEG) return false;
    if (mover_order(mover)->detour.path || mover->aim.kind != AIM_TARGET) return false;
    if (surface && is_cut_off(mover, surface)) return true;
    return (!surface || routing->stage == ROUTE_FOLLOWING) && has_strayed(mover);
}

static void watch(lope_world *world, Mover *mover) {
    if (!mover->parts.errand) return;
    Routing *routing = &own_order(mover)->routing;
    if (!lp_world_can_route(world, mover)) {
        if (routing->stage == ROUTE_NONE) return;
        lp_routing_take(routing, NULL, NULL, 0);
        *routing = (Routing){0};
        lp_mover_sense(mover);
        return;
    }
    Surface *surface = surface_of(world, mover);
    if (routing->stalled && surface)
        lp_survey_doubt(surface, (lope_bounds){mover->stance.feet, mover->stance.feet});
    routing->stalled = false;
    if (is_spoilt(routing, surface) || !routing->asked || mover->placings != routing->placings) {
        routing->wanted = true;
        routing->least_way = INFINITY;
    }
    if (routing->wanted || mover->age < routing->checked_at + CHECK_TIME) return;
    routing->checked_at = mover->age;
    double pause = REPLAN_TIME * lp_min(1 << routing->fruitless, LONGEST_PAUSE);
    routing->wanted = mover->age >= routing->planned_at + pause && is_out_of_date(mover, surface);
}

/* ---- Serving them ---- */

static bool is_hopeless(const Plan *plan) {
    return !plan->path && !plan->out_of_range &&
           (plan->result == LOPE_ROUTE_UNREACHABLE || plan->result == LOPE_ROUTE_GOAL_OFF_SURFACE);
}

/* What goes up comes down, so it heads straight for that until then. */
static bool chases_a_leap(lope_world *world, const Mover *mover) {
    const Mover *quarry = world_mover(world, mover_order(mover)->tracked);
    return quarry && quarry->mode == MODE_FALL;
}

/* A go_to that is given in every tick is refused once in blocked_time, as one at a wall is. */
static void give_up(Mover *mover, const char *reason) {
    lp_order_clear(own_order(mover));
    mover->last_go_to.refused_until = mover->age + mover_settings(mover)->blocked_time;
    mover_notes(mover)->outcome.blocked = reason;
}

static void refuse(Mover *mover, const Surface *surface, lope_route_result result) {
    Routing *routing = &own_order(mover)->routing;
    if (routing->stage != ROUTE_WAITING) routing->planned_at = mover->age;
    if (surface && surface->facts.repairing && mover->age < routing->planned_at + REPAIR_PATIENCE) {
        lp_routing_take(routing, NULL, NULL, 0);
        routing->stage = ROUTE_WAITING;
        routing->not_before = mover->age + CHECK_TIME;
        return;
    }
    give_up(mover, lope_route_reason(result));
}

/* Two routes that each lead to the other's start would have it dither, so it holds to each for
 * longer while they bring it no nearer. */
static void count_fruitless(Mover *mover, const Plan *plan) {
    Routing *routing = &own_order(mover)->routing;
    double way = plan->path ? plan->path->length : INFINITY;
    bool anew = !routing->asked || !vec_equal(routing->goal, mover_order(mover)->course.goal) ||
                mover_dodge(mover)->company != COMPANY_NONE || !plan->path;
    if (anew || way < routing->least_way - mover->size.radius) {
        routing->least_way = way;
        routing->fruitless = 0;
    } else if (routing->fruitless < MOST_FRUITLESS) {
        routing->fruitless++;
    }
}

/* A route knows nothing of the way that the body faces, so one that cannot turn on the spot may
 * swing off each in turn. */
static bool goes_in_circles(const Mover *mover) {
    return mover_order(mover)->routing.fruitless == MOST_FRUITLESS &&
           mover_settings(mover)->min_turn_radius > 0;
}

static void take(Mover *mover, const Surface *surface, const Plan *plan) {
    Routing *routing = &own_order(mover)->routing;
    Traveller traveller = lp_mover_traveller(mover);
    count_fruitless(mover, plan);
    lp_routing_take(routing, &traveller, plan->path, plan->last_leg);
    routing->wanted = false;
    routing->asked = true;
    routing->heading = plan->heading;
    routing->goal = mover_order(mover)->course.goal;
    routing->planned_at = routing->checked_at = mover->age;
    routing->placings = mover->placings;
    routing->surface = surface ? surface->handle : (lope_surface){0};
    routing->repairs = surface ? surface->repairs : 0;
    routing->runs_out = plan->out_of_range && plan->snapped;
    bool found = plan->result == LOPE_ROUTE_FOUND;
    routing->shortfall = plan->snapped && plan->path && !routing->runs_out
                             ? lope_route_reason(found ? LOPE_ROUTE_GOAL_OFF_SURFACE : plan->result)
                             : NULL;
}

/* It stands on something that is off the surface, and would not step down to this route. */
static bool starts_below(Mover *mover, const Surface *surface, const Plan *plan) {
    if (!surface || !plan->path || mover->mode != MODE_WALK || lp_mover_spot(mover, surface).node)
        return false;
    lope_vec to_start = vec_sub(plan->path->pieces[0].start, mover->stance.feet);
    return vec_dot(to_start, mover_up(mover)) < -mover->body.step_height;
}

static void serve(lope_world *world, Mover *mover) {
    Surface *surface = surface_of(world, mover);
    const Course *course = &mover_order(mover)->course;
    Plan plan = lp_world_plan(world, surface, &mover->tuned->tuning, mover->stance.feet,
                              course->goal, lp_course_within(course, mover_settings(mover)));
    world->route_credit -= (double)world->planner.steps;
    world->stats.routes++;
    if (world->planner.starved) {
        world->starved = true;
    } else if (is_hopeless(&plan) && !chases_a_leap(world, mover)) {
        refuse(mover, surface, plan.result);
    } else if (starts_below(mover, surface, &plan)) {
        take(mover, surface, &(Plan){.result = LOPE_ROUTE_START_OFF_SURFACE});
    } else {
        take(mover, surface, &plan);
        if (goes_in_circles(mover)) give_up(mover, "no_room_to_turn");
    }
    lope_path_release(plan.path);
    lp_mover_sense(mover);
}

static bool wants_plan(const Mover *mover) {
    const Routing *routing = &mover_order(mover)->routing;
    return routing->wanted && mover->age >= routing->not_before;
}

/* Round and round, so that each gets its turn. */
static void serve_all(lope_world *world) {
    size_t count = world->movers.count;
    for (size_t i = 0; i < count && world->route_credit > 0; i++) {
        world->route_turn = (world->route_turn + 1) % count;
        Mover *mover = world->movers.items[world->route_turn];
        if (world_ticks_mover(world, mover) && wants_plan(mover)) serve(world, mover);
    }
}

static void repair(lope_world *world, double steps) {
    Terrain terrain = lp_world_terrain(world);
    double left = steps;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[(i + world->stats.ticks) % world->surfaces.count];
        world->starved |= !lp_survey_mend(surface, &terrain, &left);
    }
    /* However small the budget, plans get their half. */
    world->route_credit -= steps - lp_max(left, 0);
}

static double budget_of(const lope_world *world) {
    if (world->def.route_budget != LOPE_TUNED) return world->def.route_budget;
    return lp_max(LEAST_STEPS, STEPS_A_MOVER * (double)world->movers.count);
}

/* Its other end has planned in this same tick, so it cannot wait its turn. */
static void plan_alone(lope_world *world, Mover *mover) {
    if (!mover->handle.id) return;
    watch(world, mover);
    if (wants_plan(mover)) serve(world, mover);
}

void lp_world_plan_routes(lope_world *world) {
    if (world->soloist) {
        plan_alone(world, world->soloist);
        return;
    }
    bool any = world->surfaces.count > 0 || world->def.route;
    if (!any && !world->has_routed) return;
    world->has_routed = any;
    world->route_credit = lp_min(0, world->route_credit) + budget_of(world);
    /* They go first by turns, so that no tick is overdrawn by both. */
    if (world->stats.ticks % 2 == 0) repair(world, budget_of(world));
    for (size_t i = 0; i < world->movers.count; i++) {
        if (world_ticks_mover(world, world->movers.items[i])) watch(world, world->movers.items[i]);
    }
    serve_all(world);
    /* A repair may overdraw by much, so it does not follow plans that have used most. */
    if (world->route_credit > budget_of(world) / 2) repair(world, world->route_credit);
}
