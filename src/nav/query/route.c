/* Runs the stages of pathfinding in order. */
#include "base/trig.h"
#include "nav/manoeuvre/manoeuvre.h"
#include "nav/water.h"

/* The fraction of a body's turn rate or grip that a route's corners may use. */
#define CORNER_SHARE 0.85

/* Metres. However fast the body, no arc is wider than this, unless it can turn no tighter. */
#define WIDEST_ARC 30.0

/* The clearance of a route, in radii; and what is added for each metre of a long body's spine, and
 * of its smallest turning radius. */
#define CLEARANCE 0.7
#define SPINE_CLEARANCE 0.4
#define TURNING_CLEARANCE 0.06

#define SAME_END 1e-6 /* m */

/* A plan of more steps than HARD_PLAN, a tenth of those at which a search gives up, is hard. */
enum { WORK_A_PLAN = 3000, HARD_PLAN = 22500, MOST_PROOFS = 3 };

static double turning_radius(const Settings *settings) {
    double speed = settings->max_speed, rate = settings->turn_rate;
    if (settings->strafe && settings->min_turn_radius == 0)
        return speed * speed / settings->acceleration / CORNER_SHARE;
    for (size_t i = settings->gait_count; i-- > 0;) {
        const lope_gait *gait = &settings->gaits[i].band;
        if (gait->speed >= speed || i + 1 == settings->gait_count)
            rate = gait->turn_rate > 0 ? gait->turn_rate : settings->turn_rate;
    }
    return rate > 0 ? speed * LP_DEGREES / rate / CORNER_SHARE : INFINITY;
}

static RouteRules rules_of(const Settings *settings) {
    double least = settings->min_turn_radius / CORNER_SHARE,
           spine = lp_max(0, settings->length - 2 * settings->radius);
    RouteRules rules = {.radius = lp_max(lp_min(turning_radius(settings), WIDEST_ARC), least),
                        .least_radius = least,
                        .clearance = CLEARANCE * settings->radius + SPINE_CLEARANCE * spine +
                                     TURNING_CLEARANCE * lp_min(least, WIDEST_ARC),
                        .least_arc = least == 0 && spine == 0 ? 2 * settings->radius : 0,
                        .spine = spine,
                        .least_cost = 1};
    for (size_t i = 0; i < settings->cost_count; i++)
        rules.least_cost = lp_min(rules.least_cost, settings->costs[i].cost);
    return rules;
}

/* Adds to a copy of the settings a ban on each deep water that the body could not swim in. */
static void forbid_water(PathQuery *query, Settings *copy) {
    const Settings *own = query->settings;
    const VolumeList *volumes = query->terrain->volumes;
    PlannerMemory *memory = query->memory;
    bool has_floors = profile_floats(&query->surface->recipe.profile);
    query->swims = own->swim_speed > 0 && own->buoyancy > 1;
    /* A body that sinks goes along the bed, unless the surface is one that floats. */
    double fastest = query->swims || !has_floors ? own->swim_speed : 0;
    memory->costs.count = 0;
    for (size_t i = 0; i < volumes->count; i++) {
        if (!volumes->items[i]->def.water) continue;
        double current = 0;
        lope_cost ban = {.cost = INFINITY};
        memcpy(ban.name, lp_deep_water_name(volumes->items[i], &current).text, sizeof ban.name);
        Settings banned = {.cost_count = memory->costs.count, .costs = memory->costs.items};
        if (current >= fastest && !isinf(lp_settings_cost(&banned, ban.name)))
            (void)query_push(query, &memory->costs, ban);
    }
    if (memory->costs.count == 0) return;
    for (size_t i = 0; i < own->cost_count; i++)
        (void)query_push(query, &memory->costs, own->costs[i]);
    *copy = *own;
    copy->costs = memory->costs.items, copy->cost_count = memory->costs.count;
    query->settings = copy;
}

uint64_t lp_route_rules_digest(const Settings *settings) {
    uint64_t digest = 0;
    if (settings->drop_height > 0 || settings->jump_distance > 0)
        digest = digest_vec(
            0, (lope_vec){settings->drop_height, settings->jump_distance, settings->jump_height});
    for (size_t i = 0; i < settings->cost_count; i++)
        digest = digest_double(digest + lp_material_digest(settings->costs[i].name),
                               settings->costs[i].cost);
    return digest + (settings->swim_speed == 0);
}

/* A straight walk is the best way if no ground is cheaper than what it crosses, and no link is. */
static bool find_corridor(PathQuery *query) {
    const Corner ends[] = {{.spot = query->start}, {.spot = query->goal}};
    double cost = 0, length = vec_distance(query->start_feet, query->goal_feet),
           least = query->rules.least_cost * length;
    lp_query_find_shortcuts(query);
    if (query->ban_count == 0 && !query->start.slot->tile->curved &&
        !lp_query_best_shortcut(query, query->start_feet, &least) &&
        lp_query_trace_corridor(query, ends, 2, &cost) &&
        (query->settings->cost_count == 0 ||
         cost <= least + query->surface->recipe.lattice.spacing))
        return true;
    if (!lp_query_search(query)) return false;
    if (query->hops && query->memory->itinerary.count > 0) return true;
    lp_query_straighten(query);
    lp_query_refract(query);
    return true;
}

/* Finds a corridor or an itinerary, to the goal or as near as there is one. */
static bool find_way(PathQuery *query, Plan *plan) {
    query->memory->itinerary.count = 0;
    query->hops = true;
    bool is_found =
        find_corridor(query) ||
        (!query->scout.out_of_memory && lp_query_fall_short(query, plan) && find_corridor(query));
    query->hops = false;
    return is_found;
}

static Driving drive_corridor(PathQuery *query, Plan *plan, lope_point *stuck_at) {
    lp_query_pull_clear(query);
    if (!query->scout.out_of_memory) lp_query_round(query);
    if (query->scout.out_of_memory) return NO_LINE;
    plan->last_leg = lp_query_lay(query);
    plan->path = lp_query_path(query, query->goal_feet);
    if (!plan->path) return NO_LINE;
    return lp_manoeuvre(query, plan, stuck_at) ? DRIVEN : STUCK;
}

Driving lp_query_plan_stretch(PathQuery *query, Plan *plan, lope_point *stuck_at) {
    if (find_corridor(query)) return drive_corridor(query, plan, stuck_at);
    query->memory->corridor.count = 0;
    return NO_LINE;
}

/* Bans the narrowest way between two walls near a place, if that is narrow enough to be what
 * stopped the body. */
static bool ban_gate_near(PathQuery *query, lope_point place) {
    const PlannerMemory *memory = query->memory;
    double length = lp_max(query->settings->length, 2 * query->settings->radius),
           narrowest = length;
    if (query->ban_count == MOST_BANS) return false;
    for (size_t i = 0; i + 1 < memory->corridor.count; i++) {
        const Passage *passage = &memory->corridor.items[i];
        const Post *posts = memory->gates.items[i].posts;
        const Edge *edge = &region_edges(
            passage->slot->tile, slot_region(passage->slot, passage->region))[passage->out.edge];
        double width = v2_distance(posts[LEFT].at, posts[RIGHT].at);
        if (v2_is_zero(posts[LEFT].inward) || v2_is_zero(posts[RIGHT].inward) ||
            width >= narrowest ||
            vec_distance(
                tile_to_world(&passage->slot->frame, (lope_vec){edge->x, edge->y, edge->z}),
                place) > 2 * length + query->rules.least_radius / 2)
            continue;
        narrowest = width;
        query->bans[query->ban_count] = (Ban){passage->slot, passage->region, passage->out.edge};
    }
    query->ban_count += narrowest < length;
    return narrowest < length;
}

static bool is_beside(const PathQuery *query, const Hop *hop, lope_point place) {
    return lp_min(vec_distance(place, hop->start_feet), vec_distance(place, hop->end)) <=
           query->settings->length + query->rules.least_radius;
}

static void keep_nearer(const PathQuery *query, Plan *best, Plan plan) {
    lope_point goal = query->request->to;
    bool is_nearer = plan.path && (!best->path || vec_distance(plan.path->end, goal) <
                                                      vec_distance(best->path->end, goal));
    lope_path_release(is_nearer ? best->path : plan.path);
    if (is_nearer) *best = plan;
}

/* The corridor is for a capsule. If the real body cannot follow it, there may be another. */
static Plan plan_to_goal(PathQuery *query, Plan first) {
    Plan best = first;
    Spot goal = query->goal;
    lope_point goal_feet = query->goal_feet, stuck_at;
    for (Plan plan = first; find_way(query, &plan); plan = first) {
        bool has_hops = query->memory->itinerary.count > 0;
        Hop at_fault;
        Driving driving = has_hops ? lp_query_join_stretches(query, &plan, &stuck_at, &at_fault)
                                   : drive_corridor(query, &plan, &stuck_at);
        bool has_bans = query->ban_count > 0 || query->hop_ban_count > 0;
        if (driving == NO_LINE) break;
        if (driving == DRIVEN && (!has_bans || plan.result == first.result))
            return lope_path_release(best.path), plan;
        plan.result = LOPE_ROUTE_UNREACHABLE;
        plan.is_too_tight = best.is_too_tight = true;
        keep_nearer(query, &best, plan);
        if (driving == DRIVEN || query->scout.out_of_memory || query->is_put_off ||
            !((has_hops && is_beside(query, &at_fault, stuck_at) &&
               lp_query_ban_hop(query, &at_fault)) ||
              ban_gate_near(query, stuck_at) || (has_hops && lp_query_ban_hop(query, &at_fault))))
            break;
        query->goal = goal, query->goal_feet = goal_feet;
    }
    best.result = LOPE_ROUTE_UNREACHABLE;
    if (best.path && !query->request->partial &&
        vec_distance(best.path->end, query->request->to) > query->surface->recipe.snap)
        lope_path_release(best.path), best.path = NULL;
    return best;
}

bool lp_query_begin(PathQuery *query, Planner *planner, const Surface *surface,
                    const Terrain *terrain, const RouteRequest *request, Settings *with_water) {
    if (!planner->memory)
        planner->memory = lp_alloc(planner->allocator, 1, sizeof *planner->memory);
    planner->out_of_memory = !planner->memory;
    planner->steps = 0;
    if (!planner->memory) return false;
    *query = (PathQuery){planner,
                         planner->memory,
                         surface,
                         terrain->collision,
                         request,
                         request->settings,
                         rules_of(request->settings),
                         .scout.work = WORK_A_PLAN,
                         .gathered = BOUNDS_EMPTY,
                         .terrain = terrain};
    forbid_water(query, with_water);
    return true;
}

void lp_query_end(const PathQuery *query) {
    query->planner->steps = (size_t)(query->scout.work / WORK_A_STEP);
    query->planner->out_of_memory = query->scout.out_of_memory;
}

static void end_instalment(PathQuery *query, LongPlan *long_plan) {
    double steps = query->request->most_steps, used = steps - query->work_left / WORK_A_STEP;
    query->planner->steps += (size_t)used;
    query->is_put_off |= query->searches < long_plan->searches;
    long_plan->spent += used;
    if (query->is_put_off) long_plan->wasted += steps - used;
    if (query->has_changed || query->searches < long_plan->searches)
        *long_plan = (LongPlan){.wasted = long_plan->wasted + long_plan->spent};
}

static Plan plan_once(Planner *planner, const Surface *surface, const Terrain *terrain,
                      const RouteRequest *given) {
    RouteRequest request = *given;
    Settings with_water;
    PathQuery query;
    if (!lp_query_begin(&query, planner, surface, terrain, &request, &with_water))
        return (Plan){.result = LOPE_ROUTE_NO_SURFACE};
    query.work_left = request.most_steps * WORK_A_STEP;
    lp_query_lift_ends(&query, &request);
    Plan plan = {.result = LOPE_ROUTE_START_OFF_SURFACE};
    if (lp_query_begin_hops(&query) && lp_query_find_start(&query) &&
        lp_query_find_goal(&query, &plan))
        plan = plan_to_goal(&query, plan);
    lp_query_end(&query);
    if (request.long_plan) end_instalment(&query, request.long_plan);
    plan.is_put_off = query.is_put_off && !planner->out_of_memory;
    if (planner->out_of_memory || plan.is_put_off) lope_path_release(plan.path), plan.path = NULL;
    return plan;
}

/* Whether an order to a route's end would search for another goal than the route's own. */
static bool ends_elsewhere(const RouteRequest *request, const Plan *plan) {
    lope_vec miss = vec_sub(plan->path->end, request->to);
    return plan->snapped || vec_length(vec_flatten(miss, request->stance->frame.up)) > SAME_END;
}

/* A hard search may fail for a goal that is only a step from one that it found. So the order to
 * such a route's end is planned too. If that stops short, its own route is offered in the same way.
 */
static Plan prove_end(Planner *planner, const Surface *surface, const Terrain *terrain,
                      const RouteRequest *request, Plan plan) {
    RouteRequest order = *request;
    order.is_for_order = true;
    for (int proofs = 0; proofs < MOST_PROOFS; proofs++) {
        size_t steps = planner->steps;
        order.to = plan.path->end;
        Plan proof = plan_once(planner, surface, terrain, &order);
        planner->steps += steps;
        if (proof.result == LOPE_ROUTE_FOUND && !proof.snapped)
            return lope_path_release(proof.path), plan;
        lope_path_release(plan.path);
        plan = proof;
        if (!plan.path || vec_distance(plan.path->end, request->to) > surface->recipe.snap) break;
        plan.result = LOPE_ROUTE_FOUND;
    }
    plan.result = LOPE_ROUTE_UNREACHABLE;
    return plan;
}

Plan lp_route_plan(Planner *planner, const Surface *surface, const Terrain *terrain,
                   const RouteRequest *request) {
    Plan plan = plan_once(planner, surface, terrain, request);
    bool is_offer =
        request->stance && !request->is_for_order && plan.path && plan.result == LOPE_ROUTE_FOUND;
    return is_offer && planner->steps > HARD_PLAN && ends_elsewhere(request, &plan)
               ? prove_end(planner, surface, terrain, request, plan)
               : plan;
}

void lp_planner_free(Planner *planner) {
    const lope_allocator *allocator = planner->allocator;
    PlannerMemory *memory = planner->memory;
    if (!memory) return;
    lp_free_array(allocator, &memory->nodes);
    lp_free_array(allocator, &memory->heap);
    lp_free_array(allocator, &memory->corridor);
    lp_free_array(allocator, &memory->other_corridor);
    lp_free_array(allocator, &memory->gates);
    lp_free_array(allocator, &memory->corners);
    lp_free_array(allocator, &memory->other_corners);
    lp_free_array(allocator, &memory->legs);
    lp_free_array(allocator, &memory->leg_parts);
    lp_free_array(allocator, &memory->pieces);
    lp_free_array(allocator, &memory->hops);
    lp_free_array(allocator, &memory->itinerary);
    lp_free_array(allocator, &memory->link_ends);
    lp_free_array(allocator, &memory->link_starts);
    lp_free_array(allocator, &memory->shortcuts);
    lp_free_array(allocator, &memory->joined);
    lp_free_array(allocator, &memory->costs);
    lp_shapes_let_go(&memory->shapes);
    lp_free_array(allocator, &memory->shapes);
    lp_walk_memory_free(&memory->walk, allocator);
    lp_manoeuvre_memory_free(memory->manoeuvre, allocator);
    lp_long_plan_cache_free(memory->long_plan, allocator);
    lp_free(allocator, memory, 1, sizeof *memory);
}
