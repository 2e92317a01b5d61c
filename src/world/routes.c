/* The planning phase: keeps surfaces true and movers on routes, within a budget of steps. A plan is
 * never left half done; one that overdraws the budget is paid for by the ticks after it. */
#include "nav/build/repair.h"
#include "world/host_routes.h"
#include "world/rebuilds.h"

/* Steps in a tick, unless the host sets them. At that, planning takes about half as long as the
 * rest. */
enum { STEPS_A_MOVER = 15, LEAST_STEPS = 1500 };

/* Seconds: between looks at whether a route still holds, at least between two plans, and at least
 * for which a mover waits out repairs before it believes that there is no way. */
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
    return (Terrain){&world->collision, &world->gravity, &world->memory};
}

/* ---- One plan ---- */

Plan lp_world_plan(lope_world *world, Surface *surface, const lope_tuning *tuning, lope_point from,
                   lope_point to, double within) {
    if (!surface && world->def.route) return lp_host_plan(world, tuning, from, to, VEC_ZERO);
    world->planner.steps = 0;
    world->planner.out_of_memory = surface && !lp_surface_refresh(surface);
    if (!surface || world->planner.out_of_memory) return (Plan){.result = LOPE_ROUTE_NO_SURFACE};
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
    bool known = routing->repairs + 1 == surface->repairs && !surface->repairing;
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

/* A go_to that is given in every tick is refused once in blocked_time, as one at a wall is. */
static void give_up(Mover *mover, const char *reason) {
    lp_order_clear(own_order(mover));
    mover->last_go_to.refused_until = mover->age + mover_settings(mover)->blocked_time;
    mover_notes(mover)->outcome.blocked = reason;
}

/* What goes up comes down, so it heads straight for that until then. */
static bool chases_a_leap(lope_world *world, const Mover *mover) {
    const Mover *quarry = world_mover(world, mover_order(mover)->tracked);
    return quarry && quarry->mode == MODE_FALL;
}

/* It has stopped at the edge of the host's mesh. Its goal may have come back meanwhile. */
static void end_at_edge(lope_world *world, Mover *mover) {
    Routing *routing = &own_order(mover)->routing;
    Traveller traveller = lp_mover_traveller(mover);
    if (vec_distance(routing->goal, mover_order(mover)->course.goal) > mover->size.radius) {
        routing->wanted = true;
    } else if (lp_course_is_within(&mover_order(mover)->course, &traveller)) {
        routing->course.stop = false;
        routing->shortfall = NULL;
    } else if (!chases_a_leap(world, mover)) {
        give_up(mover, routing->shortfall);
        lp_mover_sense(mover);
    }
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
        lp_surface_invalidate(surface, (lope_bounds){mover->stance.feet, mover->stance.feet});
    routing->stalled = false;
    bool is_due = mover->age >= routing->checked_at + CHECK_TIME;
    if (is_spoilt(routing, surface) || !routing->asked || mover->placings != routing->placings ||
        (!routing->wanted && lp_host_route_is_stale(world, mover, is_due))) {
        routing->wanted = true;
        routing->least_way = INFINITY;
    }
    if (!routing->wanted && routing->stage == ROUTE_LAST_LEG && routing_ends_at_edge(routing)) {
        end_at_edge(world, mover);
        return;
    }
    if (routing->wanted || !is_due) return;
    routing->checked_at = mover->age;
    double pause = REPLAN_TIME * lp_min(1 << routing->fruitless, LONGEST_PAUSE);
    routing->wanted = mover->age >= routing->planned_at + pause && is_out_of_date(mover, surface);
}

/* ---- Serving them ---- */

static bool is_hopeless(const Plan *plan) {
    return !plan->path && !plan->out_of_range &&
           (plan->result == LOPE_ROUTE_UNREACHABLE || plan->result == LOPE_ROUTE_GOAL_OFF_SURFACE);
}

static double time_waited(const Mover *mover) {
    const Routing *routing = &mover_order(mover)->routing;
    return routing->stage == ROUTE_WAITING ? mover->age - routing->planned_at : 0;
}

/* It waits for every change from before its wait, however long that takes. Later ones do not keep
 * it, since a platform may stop and start for ever. */
static bool awaits_repair(const lope_world *world, const Mover *mover) {
    const Surface *own = lp_mover_own_surface(mover, &(Surroundings){.surfaces = &world->surfaces});
    double waited = time_waited(mover);
    return own && own->facts.repairing &&
           (own->building || waited < REPAIR_PATIENCE || own->true_at < world->time - waited);
}

/* If the way may yet come back, it stands and waits for that. */
static void refuse(Mover *mover, lope_route_result result, bool may_come_back) {
    Routing *routing = &own_order(mover)->routing;
    if (routing->stage != ROUTE_WAITING) routing->planned_at = mover->age;
    if (may_come_back) {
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

/* A host's mesh keeps clear of walls, so a goal may lie a little beyond its route's end. That goal
 * counts as on the mesh if it could be reached with the body's edge over the mesh; one on closed
 * ground only if the body would stop before the route's end. */
static bool is_off_the_mesh(const Mover *mover, const Plan *plan) {
    const Course *course = &mover_order(mover)->course;
    lope_vec beyond = vec_flatten(vec_sub(course->goal, plan->path->end), mover_up(mover));
    return vec_length(beyond) > lp_course_within(course, mover_settings(mover)) +
                                    (plan->goal_closed ? -STOPS_INSIDE : mover->size.radius);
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
    routing->repairs = surface ? surface->repairs : plan->may_close;
    routing->runs_out = plan->out_of_range && plan->snapped;
    bool found = plan->result == LOPE_ROUTE_FOUND;
    routing->shortfall = plan->snapped && plan->path && !routing->runs_out
                             ? lope_route_reason(found ? LOPE_ROUTE_GOAL_OFF_SURFACE : plan->result)
                             : NULL;
    if (surface) return;
    if (plan->result == LOPE_ROUTE_START_OFF_SURFACE)
        routing->shortfall = lope_route_reason(plan->result);
    if (!plan->path || !is_off_the_mesh(mover, plan)) return;
    routing->stage = ROUTE_FOLLOWING;
    routing->course.stop = true;
    routing->shortfall = lope_route_reason(LOPE_ROUTE_GOAL_OFF_SURFACE);
}

/* It stands on something that is off the surface, and would not step down to this route. */
static bool starts_below(Mover *mover, const Surface *surface, const Plan *plan) {
    if (!surface || !plan->path || mover->mode != MODE_WALK || lp_mover_spot(mover, surface).node)
        return false;
    lope_vec to_start = vec_sub(plan->path->pieces[0].start, mover->stance.feet);
    return vec_dot(to_start, mover_up(mover)) < -mover->body.step_height;
}

/* The host has no route just now, for a mover that had one: the tile under it has been removed, or
 * its quarry is in the air. A straight line would lead over whatever the route went round. */
static bool is_interrupted(lope_world *world, const Mover *mover, const Plan *plan) {
    const Routing *routing = &mover_order(mover)->routing;
    if (is_hopeless(plan)) return plan->may_close && chases_a_leap(world, mover);
    return plan->result == LOPE_ROUTE_START_OFF_SURFACE && routing->asked &&
           routing->stage != ROUTE_NONE && !routing->surface.id &&
           mover->placings == routing->placings;
}

static void keep_route_or_wait(const lope_world *world, Mover *mover, lope_route_result result) {
    Routing *routing = &own_order(mover)->routing;
    if (!lp_host_route_still_serves(world, mover)) {
        refuse(mover, result, time_waited(mover) < REPAIR_PATIENCE);
        return;
    }
    routing->wanted = false;
    routing->planned_at = routing->checked_at = mover->age;
}

static void serve(lope_world *world, Mover *mover) {
    Surface *surface = surface_of(world, mover);
    if (surface && surface->building) {
        refuse(mover, LOPE_ROUTE_NO_SURFACE, true);
        lp_mover_sense(mover);
        return;
    }
    const Course *course = &mover_order(mover)->course;
    const lope_tuning *tuning = &mover->tuned->tuning;
    lope_point feet = mover->stance.feet;
    bool asks_host = !surface && world->def.route;
    Plan plan = asks_host ? lp_host_plan(world, tuning, feet, course->goal, lp_way_back(mover))
                          : lp_world_plan(world, surface, tuning, feet, course->goal,
                                          lp_course_within(course, mover_settings(mover)));
    world->route_credit -= (double)world->planner.steps;
    world->stats.routes++;
    if (world->planner.out_of_memory) {
        world->out_of_memory = true;
    } else if (asks_host && is_interrupted(world, mover, &plan)) {
        keep_route_or_wait(world, mover, plan.result);
    } else if (is_hopeless(&plan) && !chases_a_leap(world, mover)) {
        refuse(mover, plan.result, awaits_repair(world, mover));
    } else if (starts_below(mover, surface, &plan)) {
        take(mover, surface, &(Plan){.result = LOPE_ROUTE_START_OFF_SURFACE});
    } else {
        take(mover, surface, &plan);
        lp_host_route_begin(world, mover);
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
    double left = steps;
    bool any_ready = false;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        Surface *surface = world->surfaces.items[(i + world->stats.ticks) % world->surfaces.count];
        bool was_building = surface->building;
        world->out_of_memory |= !lp_world_update_surface(world, surface, &left);
        any_ready |= was_building && !surface->building;
    }
    if (any_ready) lp_world_tidy_surfaces(world);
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
    if (world->replayed_mover) {
        plan_alone(world, world->replayed_mover);
        return;
    }
    bool any = world->surfaces.count > 0 || world->def.route;
    if (!any && !world->has_routed) return;
    world->has_routed = any;
    world->out_of_memory |= !lp_world_renew_surfaces(world);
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
