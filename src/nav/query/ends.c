/* Finds a route's start and goal on the surface. The surface's edge is only near the true one, so a
 * goal that is close to it is tried by the scout. */
#include "collide/convex/convex.h"
#include "nav/query/query.h"
#include "nav/water.h"

/* In cells: how far outside the surface a body may be able to stand, and how far inside its edge it
 * may not. */
#define MOST_LOST 0.9
#define MOST_CUT 0.3

/* Radii by which the scout may miss a goal, and the goal count as reached. */
#define NEAR_ENOUGH 0.12

/* Radii round the scout for which shapes are gathered, so that its next moves need none. */
#define GATHERS_AHEAD 6.0

enum {
    WORK_A_GATHER = 1000,
    WORK_A_SHAPE = 60,
    WORK_A_TEST = 2,
    WORK_A_NODE = 40,
    WORK_A_TILE = 100
};

/* ---- The scout ---- */

static void take_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    PathQuery *query = gather->user;
    query->scout.work += WORK_A_SHAPE;
    if (query_push(query, &query->memory->shapes, lp_shape_bounded(shape))) shape_hold(shape);
}

static void take_water(PathQuery *query) {
    const VolumeList *volumes = query->terrain->volumes;
    for (size_t i = 0; query->swims && i < volumes->count; i++) {
        lope_shape floor;
        if (bounds_touch(&volumes->items[i]->bounds, &query->gathered) &&
            lp_water_floor(&query->surface->recipe, query->surface->gravity, volumes->items[i],
                           &floor))
            (void)query_push(query, &query->memory->shapes, lp_shape_bounded(&floor));
    }
}

static bool supply(void *user, const lope_bounds *bounds, BoundedShapeList *list) {
    PathQuery *query = user;
    BoundedShapeList *shapes = &query->memory->shapes;
    if (!bounds_hold(&query->gathered, bounds)) {
        query->gathered = bounds_grow(*bounds, GATHERS_AHEAD * query->settings->radius);
        lp_shapes_let_go(shapes);
        lope_gather gather =
            gather_in(query->gathered, settings_mask(query->settings), take_shape, query);
        lp_collision_gather_settled(query->collision, &gather);
        take_water(query);
        query->scout.work += WORK_A_GATHER;
    }
    query->scout.work += WORK_A_TEST * (double)shapes->count;
    for (size_t i = 0; i < shapes->count; i++) {
        if (bounds_touch(&shapes->items[i].bounds, bounds) &&
            !query_push(query, list, shapes->items[i]))
            return false;
    }
    return !query->scout.out_of_memory;
}

void lp_query_send_scout(PathQuery *query, Size size) {
    Scout *scout = &query->scout;
    const Gravity *gravity = query->surface->gravity;
    scout->body = lp_body(query->settings, size);
    scout->height = size.height;
    scout->gravity = gravity_varies(gravity) ? gravity : NULL;
    scout->memory = &query->memory->walk;
    scout->allocator = query->planner->allocator;
    scout->supply = supply;
    scout->user = query;
}

bool lp_query_stand_scout(PathQuery *query, lope_point feet, lope_vec up, double aside,
                          double length) {
    Scout *scout = &query->scout;
    lp_query_send_scout(query, (Size){query->settings->radius, query->settings->height, 0});
    lope_vec forward = fabs(up.x) < 0.8 ? (lope_vec){1, 0, 0} : (lope_vec){0, 0, 1};
    Stance stance =
        lp_scout_stance(scout, vec_add_scaled(feet, up, scout->body.radius), up, forward);
    return lp_scout_look(scout, &stance, aside + length, 0) && lp_scout_settle(scout, aside);
}

/* ---- Under water ---- */

/* 0 for feet that are off the surface. During a repair the islands are not known, so all the ground
 * under water counts as one, and all the rest as another. */
static uint32_t island_under(const PathQuery *query, lope_point feet) {
    const Surface *surface = query->surface;
    Spot spot = lp_surface_under(surface, feet, lp_surface_up_at(surface, feet));
    if (!spot.slot) return 0;
    if (!surface->facts.repairing) return spot_part(spot)->island;
    return vec_equal(lp_water_lift(&surface->recipe, query->terrain, feet), feet) ? 1 : 2;
}

void lp_query_lift_ends(PathQuery *query, RouteRequest *request) {
    const Surface *surface = query->surface;
    if (!query->swims) return;
    lope_point from = lp_water_lift(&surface->recipe, query->terrain, request->from),
               to = lp_water_lift(&surface->recipe, query->terrain, request->to);
    if (vec_equal(from, request->from) && vec_equal(to, request->to)) return;
    uint32_t start = island_under(query, request->from), goal = island_under(query, request->to);
    if (!start || (start != goal && start != island_under(query, to))) request->from = from;
    if (!goal || goal != island_under(query, request->from)) request->to = to;
}

/* ---- The start ---- */

static lope_point ball_over(const PathQuery *query, lope_point feet, lope_vec up) {
    return vec_add_scaled(feet, up, lp_recipe_radius(&query->surface->recipe));
}

/* The point, at the height of a spot that is under it or beside it. */
static lope_point level_with(const PathQuery *query, Spot spot, lope_point point) {
    lope_point ball = lp_spot_ball(spot);
    lope_vec up = lp_spot_up(query->surface, spot, ball);
    return vec_add(vec_add_scaled(ball, up, -lp_recipe_radius(&query->surface->recipe)),
                   vec_flatten(vec_sub(point, ball), up));
}

bool lp_query_find_start(PathQuery *query) {
    const Surface *surface = query->surface;
    const RouteRequest *request = query->request;
    lope_vec up =
        request->stance ? request->stance->frame.up : lp_surface_up_at(surface, request->from);
    Spot spot = lp_surface_under(surface, request->from, up);
    if (!spot.slot)
        spot = lp_surface_nearest(
            surface,
            &(Whereabouts){.feet = request->from, .up = up, .reach = surface->recipe.snap});
    if (!spot.slot) return false;
    lope_point feet = lp_spot_feet(surface, spot), level = level_with(query, spot, request->from);
    query->start = lp_spot_inside(spot);
    query->start_feet = vec_distance(level, feet) <= surface->recipe.lattice.spacing ? level : feet;
    return true;
}

/* ---- The goal ---- */

static bool is_near_edge(PathQuery *query, Spot spot) {
    double reach = MOST_CUT * query->surface->recipe.lattice.spacing;
    const Vec2 ways[] = {{reach, 0}, {0, reach}, {-reach, 0}, {0, -reach}};
    for (size_t i = 0; i < LP_COUNT(ways); i++) {
        Trace trace = trace_from(spot, NULL);
        if (!query_traced(query, &trace, lp_trace_by(&trace, ways[i]))) return true;
    }
    return false;
}

/* Ends the route at a spot, or as much nearer the goal as the body can walk from there. Says
 * whether that is at the goal. */
static bool end_at(PathQuery *query, Spot spot) {
    const Surface *surface = query->surface;
    Scout *scout = &query->scout;
    double radius = query->settings->radius, spacing = surface->recipe.lattice.spacing;
    lope_point feet = lp_spot_feet(surface, spot),
               wanted = level_with(query, spot, query->request->to);
    lope_vec up = lp_spot_up(surface, spot, lp_spot_ball(spot));
    query->goal = lp_spot_inside(spot);
    query->goal_feet = feet;
    /* A route that falls short ends well within that, so that its end can be given as a goal. */
    double reach = MOST_LOST * spacing / (vec_distance(wanted, feet) > MOST_LOST * spacing ? 2 : 1);
    lope_point target = vec_add(feet, vec_at_most(vec_sub(wanted, feet), reach));
    Trace trace = query_trace(query, query->goal);
    lp_trace_toward(&trace, ball_over(query, target, up));
    if (!trace.is_barred && is_near_edge(query, query->goal) &&
        lp_query_stand_scout(query, feet, up, 2 * MOST_CUT * spacing, MOST_LOST * spacing)) {
        Footstep footstep = STEP_CLEAR;
        for (int i = 0; i < 4 && footstep <= STEP_HIT; i++) {
            query->goal_feet = scout->walker.stance.feet;
            lope_vec way = scout_way_to(scout, target);
            if (vec_length(way) < INSIDE) break;
            footstep = lp_scout_step(scout, vec_at_most(way, radius / 3), 0, NULL);
        }
    }
    return vec_length(vec_flatten(vec_sub(wanted, query->goal_feet), up)) <= NEAR_ENOUGH * radius;
}

/* Whether the body could stand under the goal, on ground that the surface does not have. */
static bool has_other_ground(PathQuery *query, lope_vec up) {
    double height = query->settings->height;
    Ray ray = collision_raycast(query->collision, settings_mask(query->settings),
                                vec_add_scaled(query->request->to, up, height / 2), vec_negate(up),
                                height / 2 + query->surface->recipe.snap);
    return ray.solid.id &&
           lp_query_stand_scout(query, vec_add_scaled(ray.from, ray.direction, ray.length), up,
                                NEAR_ENOUGH * query->settings->radius, 0);
}

/* Where a goal that cannot be reached is looked for instead. */
static Whereabouts near_goal(const PathQuery *query, const Plan *plan, bool at_any_distance) {
    lope_point to = query->request->to;
    bool is_far = at_any_distance && (query->request->partial || plan->out_of_range);
    return (Whereabouts){.feet = to,
                         .up = lp_surface_up_at(query->surface, to),
                         .reach = is_far ? INFINITY : query->surface->recipe.snap,
                         .settings = query->settings};
}

/* Or on one that it may get to. */
static bool is_on_its_island(PathQuery *query, Spot spot) {
    return query->surface->facts.repairing ||
           spot_part(spot)->island == spot_part(query->start)->island ||
           lp_query_has_link_onto(query, spot_part(spot)->island);
}

bool lp_query_find_goal(PathQuery *query, Plan *plan) {
    const Surface *surface = query->surface;
    const Recipe *recipe = &surface->recipe;
    Whereabouts where = near_goal(query, plan, false), under = where;
    under.settings = NULL;
    under.aside = MOST_LOST * recipe->lattice.spacing;
    under.reach = lp_max(recipe->snap, recipe->profile.step_height + recipe->lattice.spacing +
                                           recipe->profile.size.length / 2);
    Spot spot = lp_surface_nearest(surface, &under);
    double cost = spot.slot ? region_cost(spot.slot, spot.region, query->settings) : 0;
    plan->result = LOPE_ROUTE_FOUND;
    if (spot.slot && is_on_its_island(query, spot) && cost < BESIDE_FORBIDDEN &&
        end_at(query, spot))
        return true;

    plan->snapped = true;
    plan->out_of_range = !lp_recipe_covers(recipe, where.feet);
    bool is_apart = spot.slot ? !is_on_its_island(query, spot) || cost == FORBIDDEN
                              : has_other_ground(query, where.up);
    if (is_apart && !plan->out_of_range) plan->result = LOPE_ROUTE_UNREACHABLE;
    bool has_links = query->terrain->links->digest != 0;
    where.island = surface->facts.repairing || has_links ? 0 : spot_part(query->start)->island;
    if (spot.slot && !is_apart) where.reach = under.reach;
    spot = lp_surface_nearest(surface, &where);
    if (!spot.slot && plan->result == LOPE_ROUTE_FOUND) plan->result = LOPE_ROUTE_GOAL_OFF_SURFACE;
    where.reach = near_goal(query, plan, true).reach;
    if (!spot.slot && isinf(where.reach)) {
        spot = lp_surface_nearest(surface, &where);
        query->scout.work += WORK_A_TILE * (double)surface->tiles.slots.count;
    }
    if (spot.slot) end_at(query, spot);
    return spot.slot != NULL;
}

bool lp_query_fall_short(PathQuery *query, Plan *plan) {
    const PlannerMemory *memory = query->memory;
    Whereabouts where = near_goal(query, plan, true);
    Spot best = {0};
    double least = INFINITY;
    for (size_t i = 0; i < memory->nodes.count; i++) {
        Spot spot = {.slot = memory->nodes.items[i].slot, .region = memory->nodes.items[i].region};
        double distance = lp_surface_measure(query->surface, &where, &spot);
        if (distance < least) least = distance, best = spot;
    }
    query->scout.work += WORK_A_NODE * (double)memory->nodes.count;
    /* A goal on the surface's edge may be walked to from a region other than its own. */
    lope_point goal = query->goal_feet;
    if (best.slot && end_at(query, best) && !plan->snapped &&
        vec_distance(query->goal_feet, goal) <= query->settings->radius)
        return true;
    /* A goal in a wall may have been snapped to the wrong side of it. */
    bool is_in_wall =
        plan->snapped && plan->result == LOPE_ROUTE_FOUND && best.slot &&
        vec_distance(lp_spot_feet(query->surface, best), where.feet) <= query->surface->recipe.snap;
    if (!is_in_wall && plan->result == LOPE_ROUTE_FOUND) plan->result = LOPE_ROUTE_UNREACHABLE;
    plan->snapped = true;
    return best.slot != NULL;
}
