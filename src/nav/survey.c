#include "nav/survey.h"

#include "base/error.h"
#include "nav/trace.h"

/* Metres under a seed within which its ground is looked for. */
#define SEED_DEPTH 100.0

/* Spacings. A second node may share a site, in a pocket of its own, if it is this far off. */
#define OWN_POCKET 0.4

/* The share of a step's height from which a link counts as climbing. */
#define CLIMB 0.25

enum { MOST_RIVALS = 4 };

/* Steps of planning that a node takes beside its scout's: its rivals, its room and its patch. */
enum { NODE_STEPS = 20 };

typedef struct Survey {
    Surface *surface;
    Scout scout;
    bool full; /* it has met the limit on nodes */
} Survey;

bool lp_survey_covers(const Surface *surface, lope_point point, uint32_t *seed) {
    for (size_t i = 0; i < surface->seeds.count; i++) {
        size_t index = (*seed + i) % surface->seeds.count;
        if (vec_distance(point, surface->seeds.items[index]) > surface->facts.range) continue;
        *seed = (uint32_t)index;
        return true;
    }
    return false;
}

static void enqueue(Survey *survey, NodeId id) {
    Surface *surface = survey->surface;
    Node *node = node_at(surface, id);
    if (node->queued) return;
    node->queued = lp_push(surface->allocator, &surface->queue, id);
    survey->scout.starved |= !node->queued;
}

/* Makes a node where the scout is. */
static NodeId add_node(Survey *survey, lope_point site, uint32_t seed) {
    Surface *surface = survey->surface;
    const Stance *stance = &survey->scout.walker.stance;
    if (surface->facts.node_count >= surface->max_nodes) return survey->full = true, 0;
    Node node = {.feet = stance->feet,
                 .up = to_short(stance->frame.up),
                 .east = to_short(stance->frame.forward),
                 .shift = to_short(vec_flatten(vec_sub(site, stance->feet), stance->frame.up)),
                 .fits = ALL_HEADINGS,
                 .seed = seed};
    NodeId id = lp_node_add(surface, &node);
    if (id) enqueue(survey, id);
    survey->scout.starved |= !id;
    return id;
}

/* ---- One way from one node ---- */

/* The nodes that have a site already, on about the scout's floor, nearest first. */
typedef struct Rivals {
    lope_point site, feet;
    lope_vec up;
    double near, height;
    int count;
    NodeId ids[MOST_RIVALS];
    double distances[MOST_RIVALS];
} Rivals;

static void note_rival(void *user, NodeId id, const Node *node) {
    Rivals *rivals = user;
    lope_vec miss = vec_sub(node_site(node), rivals->site);
    double rise = vec_dot(miss, rivals->up), square = vec_dot(miss, miss) - rise * rise;
    if (square > rivals->near * rivals->near) return;
    if (fabs(vec_dot(vec_sub(node->feet, rivals->feet), rivals->up)) > rivals->height) return;
    double distance = vec_distance(node->feet, rivals->feet);
    int at = rivals->count < MOST_RIVALS ? rivals->count++ : MOST_RIVALS - 1;
    for (; at > 0 && rivals->distances[at - 1] > distance; at--) {
        rivals->ids[at] = rivals->ids[at - 1];
        rivals->distances[at] = rivals->distances[at - 1];
    }
    rivals->ids[at] = id;
    rivals->distances[at] = distance;
}

static Rivals find_rivals(const Survey *survey, lope_point site, lope_vec up) {
    const Scout *scout = &survey->scout;
    lope_point feet = scout->walker.stance.feet;
    double height = lp_min(scout->body.step_height + scout->spacing * scout->body.climb,
                           scout->height + scout->spacing);
    Rivals rivals = {.site = site, .feet = feet, .up = up, .near = SAME_SITE * scout->spacing};
    rivals.height = height;
    lope_point middle = vec_add(feet, vec_flatten(vec_sub(site, feet), up));
    lope_vec half = vec_scale(vec_abs(up), height);
    lope_bounds box = bounds_grow(bounds_around(middle, half), scout->spacing);
    lp_surface_visit(survey->surface, box, note_rival, &rivals);
    return rivals;
}

static bool share_a_heading(const Node *a, const Node *b) {
    return (lp_carry_headings(a, b, a->fits) & b->fits) != 0;
}

static void probe(Survey *survey, NodeId id, int way) {
    Surface *surface = survey->surface;
    Scout *scout = &survey->scout;
    const Node *node = node_at(surface, id);
    lope_point site = lp_node_way(surface, node, way);
    uint32_t seed = node->seed;
    if (!lp_survey_covers(surface, site, &seed)) return;
    if (lp_scout_walk(scout, site) > MOST_SHIFT * scout->spacing) return;
    Stance end = scout->walker.stance;
    Rivals rivals = find_rivals(survey, site, node_up(node));
    for (int i = 0; i < rivals.count; i++) {
        const Node *rival = node_at(surface, rivals.ids[i]);
        if (rival == node || nodes_linked(node, rivals.ids[i])) continue;
        bool there = rivals.distances[i] < 0.01 * scout->spacing;
        if (!there && !lp_scout_reaches(scout, rival)) continue;
        if (share_a_heading(node, rival)) lp_nodes_link(surface, id, rivals.ids[i]);
        return;
    }
    if (rivals.count > 0 && rivals.distances[0] < OWN_POCKET * scout->spacing) return;
    if (node->link_count == MOST_LINKS) return;
    scout->walker.stance = end;
    NodeId fresh = add_node(survey, site, seed);
    if (fresh) lp_nodes_link(surface, id, fresh);
}

/* ---- One node ---- */

static void check_link(Survey *survey, NodeId id, int link) {
    const Node *node = node_at(survey->surface, id);
    if (link >= node->link_count) return;
    const Node *other = node_at(survey->surface, node->links[link]);
    if (!share_a_heading(node, other) ||
        (node->doubted && !lp_scout_reaches(&survey->scout, other)))
        lp_nodes_unlink(survey->surface, id, node->links[link]);
}

/* Where the edge of the surface climbs, a walk may have got through by luck. Each such link is
 * tried again once both of its ends are known. */
static void weed_link(Survey *survey, NodeId id, int link) {
    const Node *node = node_at(survey->surface, id);
    if (link >= node->link_count || node->open == ALL_WAYS) return;
    const Node *other = node_at(survey->surface, node->links[link]);
    double climb = fabs(vec_dot(vec_sub(other->feet, node->feet), node_up(node)));
    if (other->queued || other->open == ALL_WAYS || climb < CLIMB * survey->scout.body.step_height)
        return;
    if (!lp_scout_is_sure_of(&survey->scout, other))
        lp_nodes_unlink(survey->surface, id, node->links[link]);
}

/* Links are taken from the last, since that one fills the place of any that is dropped. */
static void do_chore(Survey *survey, NodeId id, int chore) {
    if (chore < FIRST_PROBE) {
        check_link(survey, id, FIRST_PROBE - 1 - chore);
    } else if (chore >= FIRST_WEEDING) {
        weed_link(survey, id, CHORES - 1 - chore);
    } else if (!(node_at(survey->surface, id)->open >> (chore - FIRST_PROBE) & 1)) {
        probe(survey, id, chore - FIRST_PROBE);
    }
}

static void dequeue(Surface *surface) {
    node_at(surface, surface->queue.items[surface->queue_head++])->queued = false;
    if (surface->queue_head == surface->queue.count) surface->queue_head = surface->queue.count = 0;
    surface->chore = 0;
    surface->facts.surveyed++;
}

/* Where solids have changed, its neighbours may find another place for its site. */
static void abandon(Survey *survey, NodeId id) {
    const Node *node = node_at(survey->surface, id);
    for (int i = 0; node->doubted && i < node->link_count; i++) enqueue(survey, node->links[i]);
    dequeue(survey->surface);
    lp_node_remove(survey->surface, id);
}

static bool stand_on(Survey *survey, Node *node) {
    if (survey->surface->chore > 0) return lp_scout_stand_again(&survey->scout, node);
    unsigned fits = lp_scout_stand(&survey->scout, node) ? lp_scout_headings(&survey->scout) : 0;
    if (!fits || survey->scout.starved) return false;
    node->fits = (uint16_t)fits;
    survey->surface->chore++;
    return true;
}

/* Works on the first node in the queue. Among hundreds of triangles that is many ticks' work, so it
 * leaves off when the steps are spent. Whatever they are, it gets further. */
static void visit(Survey *survey, double *steps) {
    Surface *surface = survey->surface;
    Scout *scout = &survey->scout;
    NodeId id = surface->queue.items[surface->queue_head];
    bool begun = surface->chore == 0, stands = stand_on(survey, node_at(surface, id));
    *steps -= NODE_STEPS + (double)lp_scout_take_steps(scout);
    if (!stands && !scout->starved) abandon(survey, id);
    if (!stands) return;
    for (; surface->chore < CHORES && (*steps > 0 || !begun); surface->chore++) {
        do_chore(survey, id, (int)surface->chore);
        size_t spent = lp_scout_take_steps(scout);
        *steps -= (double)spent;
        begun |= spent > 0;
    }
    if (surface->chore < CHORES) return;
    node_at(surface, id)->doubted = false;
    dequeue(surface);
}

/* False if there is no ground for it. One that is on the surface already adds nothing. */
static bool plant(Survey *survey, uint32_t seed) {
    Surface *surface = survey->surface;
    Scout *scout = &survey->scout;
    if (lp_surface_spot_under(surface, surface->seeds.items[seed]).node) return true;
    if (!lp_scout_land(scout, surface->seeds.items[seed], SEED_DEPTH, 2 * scout->spacing))
        return false;
    if (!lp_surface_spot_under(surface, scout->home.feet).node)
        add_node(survey, scout->home.feet, seed);
    return true;
}

/* ---- Building ---- */

static bool no_ground(const Surface *surface, size_t seed, lope_error *error) {
    lope_point point = surface->seeds.items[seed];
    return lp_refuse(error, "there is no ground for this body to stand on at or under (%s, %s, %s)",
                     lp_number(point.x).text, lp_number(point.y).text, lp_number(point.z).text);
}

bool lp_survey_build(Surface *surface, const Terrain *terrain, bool strict, lope_error *error) {
    Survey survey = {.surface = surface};
    lp_scout_init(&survey.scout, surface, terrain);
    for (uint32_t seed = 0; seed < surface->seeds.count; seed++) {
        bool planted = plant(&survey, seed);
        while (surface->queue.count > 0 && !survey.full && !survey.scout.starved)
            visit(&survey, &(double){INFINITY});
        if (survey.scout.starved) return lp_no_memory(error);
        if (!planted && strict) return no_ground(surface, seed, error);
        if (!survey.full) continue;
        return lp_fail(error, LOPE_ERROR_STATE,
                       "the surface passes its limit of %zu nodes, which are %s m apart; give a "
                       "smaller range, or a larger max_nodes",
                       surface->max_nodes, lp_number(surface->facts.spacing).text);
    }
    lp_free_array(surface->allocator, &surface->queue);
    if (surface->facts.node_count == 0) return no_ground(surface, 0, error);
    return lp_surface_refresh(surface) || lp_no_memory(error);
}

/* ---- Repairing ---- */

void lp_survey_doubt(Surface *surface, lope_bounds bounds) {
    const Size *size = &surface->kind.size;
    double reach = size->radius + lp_max(size->length / 2, LONGEST_LINK * surface->facts.spacing);
    bounds = bounds_grow(bounds, lp_max(reach, size->height + surface->kind.step_height));
    surface->facts.repairing = true;
    size_t at = 0;
    while (at < surface->change_count && !bounds_touch(&surface->changes[at], &bounds)) at++;
    if (at == MOST_CHANGES) at--;
    if (at == surface->change_count) surface->changes[surface->change_count++] = bounds;
    surface->changes[at] = bounds_join(surface->changes[at], bounds);
}

typedef struct Doubt {
    Survey *survey;
    lope_bounds bounds;
} Doubt;

static void doubt_node(void *user, NodeId id, const Node *node) {
    const Doubt *doubt = user;
    if (!bounds_hold(&doubt->bounds, &(lope_bounds){node->feet, node->feet})) return;
    node_at(doubt->survey->surface, id)->doubted = true;
    enqueue(doubt->survey, id);
}

static void take_up_changes(Survey *survey) {
    Surface *surface = survey->surface;
    if (!surface->mending) surface->changed = BOUNDS_EMPTY;
    surface->mending = true;
    for (size_t i = 0; i < surface->change_count; i++) {
        lp_surface_visit(surface, surface->changes[i], doubt_node,
                         &(Doubt){survey, surface->changes[i]});
        surface->changed = bounds_join(surface->changed, surface->changes[i]);
    }
    if (!survey->scout.starved) surface->change_count = 0;
}

/* The ground may have been replaced whole, and left no node to spread from. */
static void plant_again(Survey *survey) {
    Surface *surface = survey->surface;
    for (uint32_t seed = 0; seed < surface->seeds.count && surface->queue.count == 0; seed++) {
        lope_point point = surface->seeds.items[seed];
        if (bounds_hold(&surface->changed, &(lope_bounds){point, point})) plant(survey, seed);
    }
}

bool lp_survey_mend(Surface *surface, const Terrain *terrain, double *steps) {
    if (!surface->facts.repairing) return true;
    surface->image.count = 0;
    Survey survey = {.surface = surface};
    lp_scout_init(&survey.scout, surface, terrain);
    while (*steps > 0 && surface->facts.repairing && !survey.scout.starved) {
        if (surface->queue.count == 0) take_up_changes(&survey);
        if (surface->queue.count > 0 && !survey.scout.starved) visit(&survey, steps);
        if (surface->queue.count == 0) plant_again(&survey);
        if (surface->queue.count > 0 || survey.scout.starved) continue;
        surface->mending = false;
        surface->facts.repairing = surface->change_count > 0;
        surface->repairs++;
        lp_free_array(surface->allocator, &surface->image); /* the next save may be hours off */
        if (!lp_surface_refresh(surface)) return false;
    }
    terrain->memory->limits += survey.full;
    return !survey.scout.starved;
}
