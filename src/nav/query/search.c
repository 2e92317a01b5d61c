/* Hierarchical pathfinding, with two A* searches. The first runs over clusters, backward from the
 * goal, and finds each cluster's rough distance to it. Those distances are the heuristic of the
 * second, over nodes, and steer it past dead ends. */
#include "nav/query/route.h"

#include <string.h>

/* Weighted A*: the search over nodes multiplies its heuristic by this. That is many times faster,
 * and string pulling straightens the result afterwards. */
#define HEURISTIC_WEIGHT 1.5

/* A node's heuristic aims straight at the hub this many clusters farther along the coarse route. */
enum { LOOKS_PAST = 2 };

/* ---- The open list, a binary heap ---- */

static bool comes_first(Open a, Open b) {
    return a.estimate != b.estimate ? a.estimate < b.estimate : a.id < b.id;
}

static void push(Planner *planner, Open open) {
    if (!lp_push(planner->allocator, &planner->heap, open)) {
        planner->out_of_memory = true;
        return;
    }
    Open *items = planner->heap.items;
    size_t at = planner->heap.count - 1;
    for (; at > 0 && comes_first(open, items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = open;
}

static NodeId pop(Planner *planner) {
    Open *items = planner->heap.items, last = items[--planner->heap.count];
    NodeId first = items[0].id;
    size_t at = 0;
    for (size_t child = 1; child < planner->heap.count; at = child, child = 2 * child + 1) {
        child += child + 1 < planner->heap.count && comes_first(items[child + 1], items[child]);
        if (!comes_first(items[child], last)) break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

/* Closes the most promising node that is still open; 0 for none. */
static NodeId take(Planner *planner, Visit *visits) {
    while (planner->heap.count > 0 && !planner->out_of_memory) {
        NodeId id = pop(planner);
        if (visits[id].closed) continue;
        visits[id].closed = true;
        planner->steps++;
        return id;
    }
    return 0;
}

static bool is_improved(const Planner *planner, const Visit *visit, double cost) {
    return visit->search != planner->search || (!visit->closed && cost < visit->cost);
}

static bool begin(Planner *planner, size_t nodes) {
    if (!lp_reserve(planner->allocator, &planner->visits, nodes) ||
        !lp_reserve(planner->allocator, &planner->hub_visits, nodes))
        return false;
    if (++planner->search == 0) planner->visits.count = 0, planner->search = 1;
    for (; planner->visits.count < nodes; planner->visits.count++) {
        planner->visits.items[planner->visits.count] = (Visit){0};
        planner->hub_visits.items[planner->visits.count] = (Visit){0};
    }
    return true;
}

/* ---- Clusters ---- */

typedef struct AStar {
    Planner *planner;
    const Surface *surface;
    const RouteRules *rules;
    Spot start, goal;
} AStar;

/* The position of a cluster: its hub, or the goal in the goal's own cluster. */
static lope_point place_of(const AStar *search, NodeId hub) {
    bool last = hub == node_at(search->surface, search->goal.node)->hub;
    return last ? search->goal.at : node_at(search->surface, hub)->feet;
}

/* Tiles are cubes, so costs from hub to hub would follow their axes. Measuring from the grandparent
 * hub lets the coarse route cut diagonally. */
static void reach_cluster(const AStar *search, NodeId from, NodeId hub) {
    Planner *planner = search->planner;
    Visit *visits = planner->hub_visits.items;
    NodeId before = visits[from].parent ? visits[from].parent : from;
    lope_point place = place_of(search, hub);
    double cost = visits[before].cost + vec_distance(place_of(search, before), place);
    if (!is_improved(planner, &visits[hub], cost)) return;
    visits[hub] = (Visit){planner->search, from, (float)cost, 0, false};
    push(planner, (Open){(float)(cost + vec_distance(place, search->start.at)), hub});
}

static void search_clusters(const AStar *search) {
    Planner *planner = search->planner;
    const Surface *surface = search->surface;
    NodeId hub = node_at(surface, search->goal.node)->hub;
    planner->heap.count = 0;
    planner->hub_visits.items[hub] = (Visit){.search = planner->search};
    push(planner, (Open){0, hub});
    while ((hub = take(planner, planner->hub_visits.items))) {
        const Tile *tile = &surface->tiles.items[node_at(surface, hub)->tile];
        for (size_t i = 0; i < tile->portals.count; i++) {
            if (tile->portals.items[i].hub == hub)
                reach_cluster(search, hub, tile->portals.items[i].other_hub);
        }
        if (hub == node_at(surface, search->start.node)->hub) return;
    }
}

/* ---- Nodes ---- */

/* The heuristic. A cluster that the coarse search never reached gets a high estimate, as a last
 * resort. */
static double estimate(const AStar *search, const Node *node) {
    const Visit *visits = search->planner->hub_visits.items;
    NodeId hub = node->hub;
    if (visits[hub].search != search->planner->search)
        return 2 * visits[node_at(search->surface, search->start.node)->hub].cost +
               vec_distance(node->feet, search->goal.at);
    for (int i = 0; i < LOOKS_PAST && visits[hub].parent; i++) hub = visits[hub].parent;
    return visits[hub].cost + vec_distance(node->feet, place_of(search, hub));
}

static unsigned spread(unsigned headings) {
    unsigned left = headings << 1 | headings >> (HEADINGS - 1);
    return (headings | left | headings >> 1 | headings << (HEADINGS - 1)) & ALL_HEADINGS;
}

/* The headings that a long body can turn to at a node, from those that it arrives with. Where two
 * narrow passages cross, the body fits along both but can only go straight on. */
static unsigned headings_at(const Node *last, const Node *node, unsigned leaving) {
    if (node->fits == ALL_HEADINGS) return ALL_HEADINGS;
    unsigned headings = lp_carry_headings(last, node, leaving) & node->fits;
    for (int i = 0; i < HEADINGS; i++) headings = spread(headings) & node->fits;
    return headings;
}

static void reach_node(const AStar *search, NodeId from, NodeId id) {
    Planner *planner = search->planner;
    Visit *visits = planner->visits.items;
    if (visits[id].search == planner->search && visits[id].closed) return;
    const Node *last = node_at(search->surface, from), *node = node_at(search->surface, id);
    double cost_factor =
        1 + search->rules->squeeze_cost * squeeze_at(node, search->rules->wanted_clearance);
    double cost = visits[from].cost + vec_distance(last->feet, node->feet) * cost_factor;
    if (!is_improved(planner, &visits[id], cost)) return;
    unsigned headings = headings_at(last, node, visits[from].headings);
    if (!headings) return;
    visits[id] = (Visit){planner->search, from, (float)cost, (uint16_t)headings, false};
    push(planner, (Open){(float)(cost + HEURISTIC_WEIGHT * estimate(search, node)), id});
}

static bool search_nodes(const AStar *search) {
    Planner *planner = search->planner;
    NodeId id = search->start.node;
    planner->heap.count = 0;
    planner->visits.items[id] =
        (Visit){.search = planner->search, .headings = node_at(search->surface, id)->fits};
    push(planner, (Open){0, id});
    while ((id = take(planner, planner->visits.items)) && id != search->goal.node) {
        const Node *node = node_at(search->surface, id);
        for (int i = 0; i < node->link_count; i++) reach_node(search, id, node->links[i]);
    }
    return id != 0;
}

static bool list_corners(const AStar *search) {
    Planner *planner = search->planner;
    const Visit *visits = planner->visits.items;
    size_t count = 2;
    for (NodeId id = search->goal.node; id; id = visits[id].parent) count++;
    if (!lp_reserve(planner->allocator, &planner->corners, count)) return false;
    Corner *corners = planner->corners.items;
    planner->corners.count = count;
    corners[0].spot = search->start;
    corners[--count].spot = search->goal;
    for (NodeId id = search->goal.node; id; id = visits[id].parent)
        corners[--count].spot = spot_on(search->surface, id);
    return true;
}

bool lp_query_search(const PathQuery *query, Spot start, Spot goal) {
    Planner *planner = query->planner;
    AStar search = {planner, query->surface, &query->rules, start, goal};
    if (!begin(planner, query->surface->nodes.count)) return planner->out_of_memory = true, false;
    search_clusters(&search);
    if (!search_nodes(&search)) return false;
    planner->out_of_memory |= !list_corners(&search);
    return !planner->out_of_memory;
}
