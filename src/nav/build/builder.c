#include "nav/build/builder.h"

#include "base/error.h"
#include "nav/build/signature.h"
#include "nav/trace.h"

/* Metres under a seed within which its ground is looked for. */
#define SEED_DEPTH 100.0

/* Spacings. A second node may share a site, in a pocket of its own, if it is this far off. */
#define OWN_POCKET 0.4

/* Spacings from its site within which a node has not been pushed aside. */
#define ON_SITE 0.01

/* The share of a step's height from which a link counts as climbing. */
#define CLIMB 0.25

enum { MOST_RIVALS = 4 };

/* Budget steps that a node costs on top of the scout's: finding its rivals, clearance and
 * cluster. */
enum { NODE_STEPS = 20 };

/* Budget steps for looking up a starting point on the surface. */
enum { PLANT_STEPS = 30 };

void lp_builder_begin(Builder *builder, Surface *surface, const Terrain *terrain) {
    builder->surface = surface;
    builder->full = false;
    lp_scout_init(&builder->scout, surface, terrain);
}

bool lp_surface_covers(const Surface *surface, lope_point point, uint32_t *seed) {
    for (size_t i = 0; i < surface->seeds.count; i++) {
        size_t index = (*seed + i) % surface->seeds.count;
        if (vec_distance(point, surface->seeds.items[index]) > surface->facts.range) continue;
        *seed = (uint32_t)index;
        return true;
    }
    return false;
}

void lp_builder_enqueue(Builder *builder, NodeId id) {
    Surface *surface = builder->surface;
    Node *node = node_at(surface, id);
    if (node->queued) return;
    node->queued = lp_push(surface->allocator, &surface->queue, id);
    builder->scout.out_of_memory |= !node->queued;
}

static bool has_room_for_node(Builder *builder) {
    bool has = builder->surface->facts.node_count < builder->surface->max_nodes;
    builder->full |= !has;
    return has;
}

/* Makes a node where the scout is. */
static NodeId add_node(Builder *builder, lope_point site, uint32_t seed) {
    Surface *surface = builder->surface;
    const Stance *stance = &builder->scout.walker.stance;
    if (!has_room_for_node(builder)) return 0;
    Node node = {.feet = stance->feet,
                 .up = f3_from(stance->frame.up),
                 .east = f3_from(stance->frame.forward),
                 .shift = f3_from(vec_flatten(vec_sub(site, stance->feet), stance->frame.up)),
                 .fits = ALL_HEADINGS,
                 .seed = seed};
    node.clearance = (float)(MOST_CLEARANCE * surface->facts.spacing);
    node.signature =
        lp_node_signature(surface, builder->scout.terrain->collision, &node, &(size_t){0});
    NodeId id = lp_node_add(surface, &node);
    if (id) lp_builder_enqueue(builder, id);
    builder->scout.out_of_memory |= !id;
    return id;
}

/* ---- Probing one direction from a node ---- */

/* The existing nodes that occupy a site, on about the scout's floor, nearest first. */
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

static Rivals find_rivals(const Builder *builder, lope_point site, lope_point feet, lope_vec up) {
    const Scout *scout = &builder->scout;
    double height = lp_min(scout->body.step_height + scout->spacing * scout->body.climb,
                           scout->height + scout->spacing);
    Rivals rivals = {.site = site, .feet = feet, .up = up, .near = SAME_SITE * scout->spacing};
    rivals.height = height;
    lope_point middle = vec_add(feet, vec_flatten(vec_sub(site, feet), up));
    lope_vec half = vec_scale(vec_abs(up), height);
    lope_bounds box = bounds_grow(bounds_around(middle, half), scout->spacing);
    lp_surface_visit(builder->surface, box, note_rival, &rivals);
    return rivals;
}

static bool share_a_heading(const Node *a, const Node *b) {
    return (lp_carry_headings(a, b, a->fits) & b->fits) != 0;
}

/* Whether a node stands among the same shapes as in the baseline. */
static bool is_pristine(const Surface *surface, NodeId id) {
    const Node *base = baseline_node(surface, id), *node = node_at(surface, id);
    return base && base->signature == node->signature && !node->queued;
}

/* A pristine node may have only the baseline's links, since no later repair would remove an extra
 * one. */
static bool may_link(const Surface *surface, NodeId id, NodeId other) {
    return share_a_heading(node_at(surface, id), node_at(surface, other)) &&
           (!is_pristine(surface, other) || nodes_linked(baseline_node(surface, other), id));
}

static void probe(Builder *builder, NodeId id, int way) {
    Surface *surface = builder->surface;
    Scout *scout = &builder->scout;
    const Node *node = node_at(surface, id);
    lope_point site = lp_node_way(surface, node, way);
    uint32_t seed = node->seed;
    if (!lp_surface_covers(surface, site, &seed)) return;
    if (lp_scout_walk(scout, site) > MOST_SHIFT * scout->spacing) return;
    Stance end = scout->walker.stance;
    Rivals rivals = find_rivals(builder, site, end.feet, node_up(node));
    for (int i = 0; i < rivals.count; i++) {
        const Node *rival = node_at(surface, rivals.ids[i]);
        if (rival == node || nodes_linked(node, rivals.ids[i])) continue;
        bool there = rivals.distances[i] < 0.01 * scout->spacing;
        if (!there && !lp_scout_reaches(scout, rival)) continue;
        if (may_link(surface, id, rivals.ids[i])) lp_nodes_link(surface, id, rivals.ids[i]);
        return;
    }
    if (rivals.count > 0 && rivals.distances[0] < OWN_POCKET * scout->spacing) return;
    if (node->link_count == MOST_LINKS) return;
    scout->walker.stance = end;
    NodeId fresh = add_node(builder, site, seed);
    if (fresh) lp_nodes_link(surface, id, fresh);
}

/* ---- One node ---- */

static void check_link(Builder *builder, NodeId id, int link) {
    const Node *node = node_at(builder->surface, id);
    if (link >= node->link_count) return;
    const Node *other = node_at(builder->surface, node->links[link]);
    if (!share_a_heading(node, other) ||
        (node->invalidated && !lp_scout_reaches(&builder->scout, other)))
        lp_nodes_unlink(builder->surface, id, node->links[link]);
}

/* Where the edge of the surface climbs, a walk may have got through by luck. Each such link is
 * tried again once both of its ends are known. */
static void weed_link(Builder *builder, NodeId id, int link) {
    const Node *node = node_at(builder->surface, id);
    if (link >= node->link_count || node->open == ALL_WAYS) return;
    const Node *other = node_at(builder->surface, node->links[link]);
    double climb = fabs(vec_dot(vec_sub(other->feet, node->feet), node_up(node)));
    if (other->queued || other->open == ALL_WAYS || climb < CLIMB * builder->scout.body.step_height)
        return;
    if (!lp_scout_is_sure_of(&builder->scout, other))
        lp_nodes_unlink(builder->surface, id, node->links[link]);
}

/* Links are visited last to first, since the last link fills the place of a dropped one. */
static void do_task(Builder *builder, NodeId id, int task) {
    if (task < FIRST_PROBE) {
        check_link(builder, id, FIRST_PROBE - 1 - task);
    } else if (task >= FIRST_WEEDING) {
        weed_link(builder, id, TASKS - 1 - task);
    } else if (!(node_at(builder->surface, id)->open >> (task - FIRST_PROBE) & 1)) {
        probe(builder, id, task - FIRST_PROBE);
    }
}

static void dequeue(Surface *surface) {
    node_at(surface, surface->queue.items[surface->queue_head++])->queued = false;
    if (surface->queue_head == surface->queue.count) surface->queue_head = surface->queue.count = 0;
    surface->task = 0;
    surface->facts.surveyed++;
}

/* Removes a node. If solids have changed there, its neighbours are queued, since they may find
 * another place for its site. */
static void abandon(Builder *builder, NodeId id) {
    const Node *node = node_at(builder->surface, id);
    for (int i = 0; node->invalidated && i < node->link_count; i++)
        lp_builder_enqueue(builder, node->links[i]);
    lp_node_remove(builder->surface, id);
}

static bool stand_on(Builder *builder, Node *node) {
    if (builder->surface->task > 0) return lp_scout_stand_again(&builder->scout, node);
    unsigned fits = lp_scout_stand(&builder->scout, node) ? lp_scout_headings(&builder->scout) : 0;
    if (!fits || builder->scout.out_of_memory) return false;
    node->fits = (uint16_t)fits;
    builder->surface->task++;
    return true;
}

/* Processes the first node in the queue. Among hundreds of triangles that takes many ticks, so the
 * work pauses when the steps are spent. Every call makes some progress, whatever the budget. */
static void walk_from_first(Builder *builder, double *steps) {
    Surface *surface = builder->surface;
    Scout *scout = &builder->scout;
    NodeId id = surface->queue.items[surface->queue_head];
    bool begun = surface->task == 0, stands = stand_on(builder, node_at(surface, id));
    *steps -= NODE_STEPS + (double)lp_scout_take_steps(scout);
    if (!stands && !scout->out_of_memory) dequeue(surface), abandon(builder, id);
    if (!stands) return;
    for (; surface->task < TASKS && (*steps > 0 || !begun); surface->task++) {
        do_task(builder, id, (int)surface->task);
        size_t spent = lp_scout_take_steps(scout);
        *steps -= (double)spent;
        begun |= spent > 0;
    }
    if (surface->task < TASKS) return;
    node_at(surface, id)->invalidated = false;
    dequeue(surface);
}

/* ---- Going back to the baseline ---- */

/* Removes the nodes that repairs have put on the site of one of the baseline's. */
static void evict_rivals(Builder *builder, const Node *base) {
    Rivals rivals = find_rivals(builder, node_site(base), base->feet, node_up(base));
    for (int i = 0; i < rivals.count; i++) {
        if (baseline_node(builder->surface, rivals.ids[i])) continue;
        node_at(builder->surface, rivals.ids[i])->invalidated = true;
        abandon(builder, rivals.ids[i]);
    }
}

/* Brings back a removed baseline node, without its links. */
static bool revive(Builder *builder, NodeId id) {
    Surface *surface = builder->surface;
    const Node *base = baseline_node(surface, id);
    evict_rivals(builder, base);
    if (!has_room_for_node(builder)) return false;
    Node *node = node_at(surface, id), removed = *node;
    *node = *base;
    node->link_count = node->open = 0;
    node->signature = removed.signature;
    node->queued = true;
    if (lp_tile_add_node(surface, id)) return true;
    *node = removed;
    return builder->scout.out_of_memory = true, false;
}

/* A walk would not always find the same links as the build did, so they are copied. */
static void restore(Builder *builder, NodeId id) {
    Surface *surface = builder->surface;
    const Node *base = baseline_node(surface, id);
    Node *node = node_at(surface, id);
    if (!node->tile && !revive(builder, id)) return;
    if (node->invalidated) evict_rivals(builder, base);
    node->fits = base->fits;
    node->invalidated = false;
    for (int i = node->link_count; i-- > 0;) {
        if (!nodes_linked(base, node->links[i])) lp_nodes_unlink(surface, id, node->links[i]);
    }
    for (int i = 0; i < base->link_count; i++) {
        const Node *other = node_at(surface, base->links[i]);
        bool fits = other->fits == baseline_node(surface, base->links[i])->fits ||
                    share_a_heading(node, other);
        if (other->tile && fits && !nodes_linked(node, base->links[i]))
            lp_nodes_link(surface, id, base->links[i]);
    }
    lp_tile_invalidate(surface, node->tile);
}

static bool can_stand_again(Builder *builder, const Node *base, double *steps) {
    Scout *scout = &builder->scout;
    bool can = lp_scout_stand(scout, base) && lp_scout_headings(scout) != 0;
    *steps -= (double)lp_scout_take_steps(scout);
    return can;
}

/* The obstacle that pushed a node off its site may be gone, so a repair places such a node
 * afresh. */
static bool is_shifted(const Surface *surface, const Node *node) {
    return vec_length(f3_widen(node->shift)) > ON_SITE * surface->facts.spacing;
}

/* If the shapes change while a node is half processed, its links match neither set, so its
 * signature becomes 0. */
static void sign(Surface *surface, Node *node, uint32_t signature) {
    bool changed = node->signature != signature;
    node->invalidated |= changed && node->tile;
    node->signature = changed && surface->task > 0 ? 0 : signature;
}

void lp_builder_visit(Builder *builder, double *steps) {
    Surface *surface = builder->surface;
    NodeId id = surface->queue.items[surface->queue_head];
    Node *node = node_at(surface, id);
    const Node *base = baseline_node(surface, id);
    if (!base && !node->tile) {
        dequeue(surface);
        return;
    }
    sign(surface, node, lp_builder_signature(builder, base ? base : node, steps));
    surface->tiles.items[(base ? base : node)->tile].altered = true;
    if (base && node->signature == base->signature) {
        *steps -= NODE_STEPS;
        restore(builder, id);
    } else if (!base && node->invalidated && surface->task == 0 && is_shifted(surface, node)) {
        abandon(builder, id);
    } else if (node->tile || (can_stand_again(builder, base, steps) && revive(builder, id))) {
        walk_from_first(builder, steps);
        return;
    }
    if (!builder->scout.out_of_memory) dequeue(surface);
}

uint32_t lp_builder_signature(const Builder *builder, const Node *node, double *steps) {
    size_t spent = 0;
    uint32_t signature =
        lp_node_signature(builder->surface, builder->scout.terrain->collision, node, &spent);
    *steps -= (double)spent;
    return signature;
}

/* ---- Building ---- */

/* Adds a node under a point, unless the surface has one there. Returns false if there is no
 * ground. */
static bool plant(Builder *builder, lope_point point, double depth, uint32_t seed) {
    Surface *surface = builder->surface;
    Scout *scout = &builder->scout;
    if (lp_surface_spot_under(surface, point).node) return true;
    if (!lp_scout_land(scout, point, depth, 2 * scout->spacing)) return false;
    if (!lp_surface_spot_under(surface, scout->home.feet).node)
        add_node(builder, scout->home.feet, seed);
    return true;
}

bool lp_builder_plant(Builder *builder, uint32_t seed) {
    return plant(builder, builder->surface->seeds.items[seed], SEED_DEPTH, seed);
}

bool lp_builder_land(Builder *builder, uint32_t seed) {
    Scout *scout = &builder->scout;
    return lp_scout_land(scout, builder->surface->seeds.items[seed], SEED_DEPTH,
                         2 * scout->spacing);
}

static void plant_next(Builder *builder, Flood *flood) {
    const Surface *surface = builder->surface;
    size_t next = flood->planted++;
    uint32_t seed = 0;
    if (next < surface->seeds.count) {
        lp_builder_plant(builder, (uint32_t)next);
        return;
    }
    lope_point start = flood->starts.items[next - surface->seeds.count];
    if (lp_surface_covers(surface, start, &seed))
        plant(builder, start, surface->profile.size.height, seed);
}

bool lp_builder_flood(Builder *builder, Flood *flood, double *steps) {
    Surface *surface = builder->surface;
    while (*steps > 0 && !builder->scout.out_of_memory) {
        if (surface->queue.count > 0) {
            walk_from_first(builder, steps);
        } else if (flood->planted < surface->seeds.count + flood->starts.count) {
            plant_next(builder, flood);
            *steps -= PLANT_STEPS + (double)lp_scout_take_steps(&builder->scout);
        } else {
            lp_free_array(surface->allocator, &surface->queue);
            return true;
        }
    }
    return false;
}

static bool no_ground(const Surface *surface, size_t seed, lope_error *error) {
    lope_point point = surface->seeds.items[seed];
    return lp_refuse(error, "there is no ground for this body to stand on at or under (%s, %s, %s)",
                     lp_number(point.x).text, lp_number(point.y).text, lp_number(point.z).text);
}

bool lp_surface_build(Surface *surface, const Terrain *terrain, bool strict, lope_error *error) {
    Builder builder;
    lp_builder_begin(&builder, surface, terrain);
    for (uint32_t seed = 0; seed < surface->seeds.count; seed++) {
        bool planted = lp_builder_plant(&builder, seed);
        while (surface->queue.count > 0 && !builder.full && !builder.scout.out_of_memory)
            walk_from_first(&builder, &(double){INFINITY});
        if (builder.scout.out_of_memory) return lp_no_memory(error);
        if (!planted && strict) return no_ground(surface, seed, error);
        if (!builder.full) continue;
        return lp_fail(error, LOPE_ERROR_STATE,
                       "the surface passes its limit of %zu nodes, which are %s m apart; give a "
                       "smaller range, or a larger max_nodes",
                       surface->max_nodes, lp_number(surface->facts.spacing).text);
    }
    lp_free_array(surface->allocator, &surface->queue);
    if (surface->facts.node_count == 0) return no_ground(surface, 0, error);
    return lp_surface_refresh(surface) || lp_no_memory(error);
}
