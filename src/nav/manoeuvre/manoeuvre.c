/* Decides whether a line needs a search, and runs that. */
#include "nav/manoeuvre/search.h"

/* A radian of turning costs this share of the way that the body covers in that time at speed. */
#define TURN_COST 0.5

/* The share of the arrival radius by which a plan may miss its goal. */
#define MISS 0.5

/* The leash is these reaches, and these turning radii. */
#define LEASH_REACHES 6.0
#define LEASH_RADII 2.5

static Manoeuvre manoeuvre_for(PathQuery *query, const Plan *plan) {
    bool makes_do = plan->result != LOPE_ROUTE_FOUND && !plan->out_of_range;
    const Settings *settings = query->settings;
    const RouteRequest *request = query->request;
    double half_length = lp_max(settings->length / 2, settings->radius),
           least = query->rules.least_radius;
    bool strafes = settings->strafe && least == 0 && settings->length <= 2 * settings->radius;
    double reach = 2 * half_length + lp_max(0.8 * least, half_length);
    return (Manoeuvre){
        .query = query,
        .line = plan->path,
        .makes_do = makes_do,
        .half_length = half_length,
        .stride = lp_max(lp_max(settings->radius, 0.55 * half_length),
                         lp_min(least / 6, 4 * half_length)),
        .reach = reach,
        .leash = LEASH_REACHES * reach + LEASH_RADII * query->rules.radius +
                 request->speed * request->speed / (2 * settings->braking),
        .turn_cost = strafes ? half_length / 5
                             : lp_max(lp_max(TURN_COST * query->rules.radius, least), half_length),
        .ample_room = lp_min(AMPLE_ROOM, settings->radius),
        .tolerance = lp_max(MISS * lp_min(request->within, 4 * half_length), INSIDE),
        .strafes = strafes,
        .pivots = least == 0,
        .reverses = settings->reverse_speed > 0 && !strafes,
        .arrive_facing = strafes || makes_do ? VEC_ZERO : request->arrive_facing,
        .is_exact = request->is_stalled || strafes};
}

/* Says whether the line will do as it is. */
static bool survey_line(Manoeuvre *search) {
    PathQuery *query = search->query;
    const Settings *settings = query->settings;
    double length = search->line->length;
    search->memory->tight.count = 0;
    lp_query_send_scout(query, (Size){settings->radius, settings->height, settings->length});
    if (query->scout.body.half_length > 0 || !search->pivots)
        lp_find_tight(search);
    else
        lp_find_rough_gaps(search);
    if (query->request->is_stalled) lp_add_tight(search, (Span){0, 4 * search->reach});
    if (!vec_is_zero(search->arrive_facing))
        lp_add_tight(search, (Span){length - 2 * search->reach, INFINITY});
    search->starts_on_line = lp_starts_on_line(search);
    return search->starts_on_line && search->memory->tight.count == 0;
}

static ManoeuvreStage work_on(Manoeuvre *search) {
    if (search->stage == MANOEUVRE_BEGINS)
        return lp_search_begin(search) ? MANOEUVRE_SEARCHES : MANOEUVRE_UNTRIED;
    if (search->stage == MANOEUVRE_CHECKS) {
        if (search->memory->chain.count <= 1 && !search->driven.is_unfinished)
            return MANOEUVRE_DONE;
        return lp_check_next_move(search) ? MANOEUVRE_CHECKS : MANOEUVRE_BEGINS;
    }
    if (lp_search_on(search)) return MANOEUVRE_SEARCHES;
    if (search->best_goal == NO_STATE || search->is_exact) return MANOEUVRE_DONE;
    lp_check_begin(search);
    return MANOEUVRE_CHECKS;
}

bool lp_manoeuvre_work(Manoeuvre *search, double until) {
    const Scout *scout = &search->query->scout;
    while (search->stage < MANOEUVRE_DONE && scout->work <= until && !scout->out_of_memory)
        search->stage = work_on(search);
    return search->stage >= MANOEUVRE_DONE && !scout->out_of_memory;
}

bool lp_manoeuvre_result(Manoeuvre *search, Plan *plan, lope_point *stuck_at) {
    if (search->stage == MANOEUVRE_UNTRIED) return true;
    bool is_found = search->best_goal != NO_STATE;
    double stuck_along = lp_stuck_along(search);
    if (stuck_along >= 0) *stuck_at = line_at(search, stuck_along).position;
    lp_take_moves(search, is_found ? search->best_goal : search->fallback, plan);
    return is_found;
}

/* The search chooses by its count of work. It starts from no work and no shapes, as one in
 * instalments does, so that both come to the same result. */
static bool work_at_once(Manoeuvre *search, double until) {
    PathQuery *query = search->query;
    double before = query->scout.work;
    query->scout.work = 0;
    query->gathered = BOUNDS_EMPTY;
    bool is_done = lp_manoeuvre_work(search, until - before);
    query->scout.work += before;
    return is_done;
}

bool lp_manoeuvre(PathQuery *query, Plan *plan, lope_point *stuck_at) {
    Manoeuvre search = manoeuvre_for(query, plan);
    PlannerMemory *planner = query->memory;
    *stuck_at = query->start_feet;
    if (query->request->glides) return true;
    if (!planner->manoeuvre)
        planner->manoeuvre = lp_alloc(query->planner->allocator, 1, sizeof *planner->manoeuvre);
    if (!(search.memory = planner->manoeuvre)) return query->scout.out_of_memory = true, false;
    if (survey_line(&search)) return true;
    if (query->request->long_plan) return lp_manoeuvre_in_instalments(&search, plan, stuck_at);
    double most = query->request->most_steps;
    query->is_put_off = !work_at_once(&search, most > 0 ? most * WORK_A_STEP : INFINITY);
    return !query->is_put_off && lp_manoeuvre_result(&search, plan, stuck_at);
}

void lp_manoeuvre_memory_free(ManoeuvreMemory *memory, const lope_allocator *allocator) {
    if (!memory) return;
    lp_free_array(allocator, &memory->tight);
    lp_free_array(allocator, &memory->stations);
    for (int i = 0; i < 2; i++) {
        lp_free_array(allocator, &memory->trees[i].states);
        lp_free_array(allocator, &memory->trees[i].open[THRIFTY]);
        lp_free_array(allocator, &memory->trees[i].open[EAGER]);
    }
    lp_free_array(allocator, &memory->cells);
    lp_free_array(allocator, &memory->old_cells);
    lp_free_array(allocator, &memory->chain);
    lp_free(allocator, memory, 1, sizeof *memory);
}
