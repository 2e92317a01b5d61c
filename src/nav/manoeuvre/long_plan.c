/* Spreads the searches of one plan over ticks. Each instalment plans the route from its beginning,
 * which is cheap but for the searches, and finds those in a cache.
 *
 * A search is a pure function of its line, its request and the tiles within its leash, and is done
 * once it has been granted the steps that it takes. So the cache never changes a result, and a
 * snapshot needs only a hash of those inputs and the steps. */
#include "nav/manoeuvre/search.h"
#include "tuning/archive.h"

/* Radii beyond the leash and the body's reach from which the scout gathers shapes. */
#define GATHERED 12.0

enum { WORK_A_SLOT = 40 };

typedef struct CachedSearch {
    uint64_t trail; /* a hash of its inputs, and of those of the searches before it */
    double work;    /* so far */
    bool is_done, is_found;
    Plan plan;
    lope_point stuck_at;
} CachedSearch;

typedef struct LongPlanCache {
    LP_ARRAY(CachedSearch) searches;
    /* The last of them, while it is not done. */
    Manoeuvre search;
    ManoeuvreMemory *memory;
    uint64_t addresses; /* a hash of those of the slots that its states point to */
    BoundedShapeList shapes;
    lope_bounds gathered;
} LongPlanCache;

/* ---- The inputs of a search ---- */

/* The tiles that a search may come to. */
typedef struct Area {
    uint64_t digest, addresses;
    size_t visits;
    bool is_doubted; /* one waits for repair, so its solids may not be those of its signature */
} Area;

static void add_slot(void *user, TileSlot *slot) {
    Area *area = user;
    area->visits++;
    area->is_doubted |= slot->queued;
    if (!slot->tile) return;
    area->digest = digest_whole(area->digest, tile_identity(slot->tile));
    area->addresses = digest_whole(area->addresses, (uintptr_t)slot);
    for (size_t i = 0; i < slot->parts.count; i++)
        area->digest = digest_whole(area->digest, slot->parts.items[i].reached);
}

static Area area_of(const Manoeuvre *search) {
    PathQuery *query = search->query;
    Area area = {0};
    double half = 1.5 * search->leash + 2 * search->reach + GATHERED * query->settings->radius;
    for (int i = 0; i * search->leash <= search->line->length; i++) {
        lope_point middle = line_at(search, (i + 0.5) * search->leash).position;
        for (int chart = 0; chart < CHARTS; chart++) {
            if (surface_has_chart(query->surface, chart))
                lp_surface_visit(query->surface, chart,
                                 bounds_around(middle, (lope_vec){half, half, half}), add_slot,
                                 &area);
        }
    }
    query->scout.work += WORK_A_SLOT * (double)area.visits;
    return area;
}

static uint64_t digest_request(uint64_t digest, const RouteRequest *request) {
    digest = digest_vec(digest_vec(digest, request->facing), request->arrive_facing);
    digest = digest_vec(digest, (lope_vec){request->within, request->speed, request->is_stalled});
    if (!request->stance) return digest;
    digest = digest_vec(digest_vec(digest, request->stance->feet), request->stance->frame.up);
    return digest_double(digest, request->stance->pitch);
}

static uint64_t digest_inputs(uint64_t digest, const Manoeuvre *search, const Plan *plan) {
    const PathQuery *query = search->query;
    digest = digest_whole(digest_request(digest, query->request), search->line->digest);
    digest = digest_whole(digest, lp_settings_digest(query->settings));
    digest = digest_whole(digest, lp_route_rules_digest(query->settings));
    digest = digest_vec(digest, (lope_vec){query->rules.radius, plan->last_leg, plan->snapped});
    digest = digest_vec(
        digest, (lope_vec){search->makes_do, search->starts_on_line, (double)query->ban_count});
    for (size_t i = 0; i < search->memory->tight.count; i++) {
        Span span = search->memory->tight.items[i];
        digest = digest_double(digest_double(digest, span.low), span.high);
    }
    return digest_whole(digest_vec(digest, query->start_feet), query->start.region);
}

/* ---- The cache ---- */

static void keep_first(LongPlanCache *cache, size_t count) {
    while (cache->searches.count > count)
        lope_path_release(cache->searches.items[--cache->searches.count].plan.path);
}

void lp_long_plan_cache_free(LongPlanCache *cache, const lope_allocator *allocator) {
    if (!cache) return;
    keep_first(cache, 0);
    lp_free_array(allocator, &cache->searches);
    lp_shapes_let_go(&cache->shapes);
    lp_free_array(allocator, &cache->shapes);
    lp_manoeuvre_memory_free(cache->memory, allocator);
    lp_free(allocator, cache, 1, sizeof *cache);
}

static LongPlanCache *cache_of(PathQuery *query) {
    const lope_allocator *allocator = query->planner->allocator;
    LongPlanCache **cache = &query->memory->long_plan;
    if (!*cache) *cache = lp_alloc(allocator, 1, sizeof **cache);
    if (*cache && !(*cache)->memory)
        (*cache)->memory = lp_alloc(allocator, 1, sizeof(ManoeuvreMemory));
    query->scout.out_of_memory |= !*cache || !(*cache)->memory;
    return query->scout.out_of_memory ? NULL : *cache;
}

static bool has_search(const LongPlanCache *cache, size_t index, uint64_t trail) {
    return index < cache->searches.count && cache->searches.items[index].trail == trail;
}

static bool begin(LongPlanCache *cache, const Manoeuvre *fresh, size_t index, const Area *area) {
    PathQuery *query = fresh->query;
    keep_first(cache, index);
    cache->search = *fresh;
    cache->search.memory = cache->memory;
    cache->addresses = area->addresses;
    cache->gathered = BOUNDS_EMPTY;
    lp_shapes_let_go(&cache->shapes);
    cache->memory->tight.count = 0;
    for (size_t i = 0; i < fresh->memory->tight.count; i++)
        (void)query_push(query, &cache->memory->tight, fresh->memory->tight.items[i]);
    return !query->scout.out_of_memory &&
           query_push(query, &cache->searches, (CachedSearch){.trail = query->trail});
}

/* The search has its own count of work and its own shapes, so that a pause changes neither. */
static void swap_scouts(LongPlanCache *cache, CachedSearch *own, PathQuery *query) {
    BoundedShapeList shapes = cache->shapes;
    lope_bounds gathered = cache->gathered;
    double work = own->work;
    cache->shapes = query->memory->shapes, query->memory->shapes = shapes;
    cache->gathered = query->gathered, query->gathered = gathered;
    own->work = query->scout.work, query->scout.work = work;
}

static void resume(LongPlanCache *cache, const Manoeuvre *fresh, const Plan *plan, double until) {
    PathQuery *query = fresh->query;
    CachedSearch *own = &cache->searches.items[cache->searches.count - 1];
    cache->search.query = query;
    cache->search.line = fresh->line;
    swap_scouts(cache, own, query);
    if (lp_manoeuvre_work(&cache->search, until)) {
        own->is_done = true;
        own->plan = *plan;
        own->stuck_at = query->start_feet;
        lope_path_retain(own->plan.path);
        own->is_found = lp_manoeuvre_result(&cache->search, &own->plan, &own->stuck_at);
    }
    swap_scouts(cache, own, query);
    if (query->scout.out_of_memory) keep_first(cache, 0);
}

/* ---- An instalment ---- */

/* Whether the searches that have been granted steps are no longer those of the plan. An empty cache
 * comes to the same answer as a full one, but only at the last of them. */
static bool has_changed(const PathQuery *query, const LongPlanCache *cache, size_t index,
                        const Area *area) {
    const LongPlan *saved = query->request->long_plan;
    if (index + 1 >= saved->searches)
        return index + 1 == saved->searches && query->trail != saved->trail;
    return area->is_doubted || (has_search(cache, saved->searches - 1, saved->trail) &&
                                !has_search(cache, index, query->trail));
}

/* Returns the work that the search may have done. Only the last is still granted steps. */
static double grant(PathQuery *query, size_t index) {
    LongPlan *saved = query->request->long_plan;
    if (index + 1 < saved->searches) return INFINITY;
    if (index == saved->searches) saved->searches++, saved->trail = query->trail, saved->work = 0;
    saved->work += query->work_left;
    query->work_left = 0;
    return saved->work;
}

bool lp_manoeuvre_in_instalments(const Manoeuvre *fresh, Plan *plan, lope_point *stuck_at) {
    PathQuery *query = fresh->query;
    LongPlanCache *cache = cache_of(query);
    Area area = area_of(fresh);
    size_t index = query->searches++;
    query->trail = digest_inputs(digest_whole(query->trail, area.digest), fresh, plan);
    query->is_put_off = true;
    if (!cache) return false;
    query->has_changed = has_changed(query, cache, index, &area);
    if (query->has_changed || area.is_doubted) return false;
    bool is_cached = has_search(cache, index, query->trail) &&
                     (cache->searches.items[index].is_done || cache->addresses == area.addresses);
    if (!is_cached && !begin(cache, fresh, index, &area)) return false;
    double until = grant(query, index);
    if (!cache->searches.items[index].is_done) resume(cache, fresh, plan, until);
    const CachedSearch *own = &cache->searches.items[index];
    if (query->scout.out_of_memory || !own->is_done || own->work > until) return false;
    if (!isinf(until))
        query->work_left = until - own->work, query->request->long_plan->work = own->work;
    query->is_put_off = false;
    lope_path_release(plan->path);
    lope_path_retain(plan->path = own->plan.path);
    plan->snapped = own->plan.snapped, plan->last_leg = own->plan.last_leg;
    *stuck_at = own->stuck_at;
    return own->is_found;
}
