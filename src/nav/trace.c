#include "nav/trace.h"

/* In spacings: how far beside a link a spot still counts as walkable, the step of a trace beside an
 * edge, and how far from a node a spot may be. */
#define BESIDE_LINK 0.2
#define SHORT_STEP 0.5
#define NEAR_NODE 1.05

/* How many times as far a point counts for being under a floor. */
#define UNDERNEATH 1.5

/* cos 30 degrees: the fraction of a node's clearance that is free in every direction, between the
 * edge nodes too. */
#define CLEAR_SHARE 0.866

/* Square spacings from a node within which no nearer one is looked for. */
#define SURE 0.06
#define SURE_IN_THE_OPEN 0.25

/* Nodes that one short step may pass. */
enum { MOST_HOPS = 8 };

/* ---- Finding ---- */

typedef struct Nearest {
    const Surface *surface;
    lope_point point;
    uint32_t island;
    double square;
    NodeId id;
} Nearest;

static void weigh(void *user, NodeId id, const Node *node) {
    Nearest *nearest = user;
    lope_vec offset = vec_sub(nearest->point, node->feet);
    double square = vec_dot(offset, offset);
    if (square >= nearest->square) return;
    double under = lp_min(0, vec_dot(offset, node_up(node)));
    square += (UNDERNEATH * UNDERNEATH - 1) * under * under;
    if (square >= nearest->square) return;
    if (nearest->island && island_of(nearest->surface, id) != nearest->island) return;
    nearest->square = square;
    nearest->id = id;
}

NodeId lp_surface_nearest(const Surface *surface, lope_point point, double reach, uint32_t island) {
    Nearest nearest = {surface, point, island, reach * reach, 0};
    lp_surface_visit(surface, bounds_grow((lope_bounds){point, point}, reach), weigh, &nearest);
    return nearest.id;
}

static double flat_square(lope_vec offset, lope_vec up) {
    double rise = vec_dot(offset, up);
    return vec_dot(offset, offset) - rise * rise;
}

/* Follows links for as long as they lead nearer along the floor. */
static NodeId descend(const Surface *surface, NodeId id, lope_point point) {
    const Node *node = node_at(surface, id);
    lope_vec up = node_up(node);
    double least = flat_square(vec_sub(point, node->feet), up);
    double unit = surface->facts.spacing * surface->facts.spacing;
    for (int hop = 0; hop < MOST_HOPS; hop++) {
        if (least <= (node->open == ALL_WAYS ? SURE_IN_THE_OPEN : SURE) * unit) break;
        for (int i = 0; i < node->link_count; i++) {
            double square = flat_square(vec_sub(point, node_at(surface, node->links[i])->feet), up);
            id = square < least ? node->links[i] : id;
            least = lp_min(square, least);
        }
        if (node_at(surface, id) == node) break;
        node = node_at(surface, id);
    }
    return id;
}

NodeId lp_surface_toward(const Surface *surface, lope_point point, uint32_t island) {
    Nearest nearest = {surface, point, island, INFINITY, 0};
    for (size_t i = 1; i < surface->tiles.count; i++) {
        const Tile *tile = &surface->tiles.items[i];
        for (const Portal *portal = tile->portals.items;
             portal < tile->portals.items + tile->portals.count; portal++) {
            if (portal->hub == portal->other_hub)
                weigh(&nearest, portal->hub, node_at(surface, portal->hub));
        }
    }
    return nearest.id ? descend(surface, nearest.id, point) : 0;
}

/* How far the ground beside a node may be above or below the node. */
static double most_rise(const Surface *surface) {
    const AgentProfile *profile = &surface->profile;
    return profile->step_height + surface->facts.spacing * (profile->max_slope > 60 ? 3 : 1);
}

static Spot spot_if_near(const Surface *surface, NodeId id, lope_point feet) {
    if (!id) return (Spot){0};
    id = descend(surface, id, feet);
    const Node *node = node_at(surface, id);
    lope_vec offset = vec_sub(feet, node->feet);
    double near = NEAR_NODE * surface->facts.spacing;
    bool on = flat_square(offset, node_up(node)) <= near * near &&
              fabs(vec_dot(offset, node_up(node))) <= most_rise(surface);
    return on ? (Spot){id, feet} : (Spot){0};
}

Spot lp_surface_spot_under(const Surface *surface, lope_point feet) {
    double near = NEAR_NODE * surface->facts.spacing;
    NodeId id = lp_surface_nearest(surface, feet, near, 0);
    if (!id) id = lp_surface_nearest(surface, feet, near + most_rise(surface), 0);
    return spot_if_near(surface, id, feet);
}

Spot lp_surface_track(const Surface *surface, NodeId hint, lope_point feet) {
    bool usable = hint < surface->nodes.count && node_at(surface, hint)->tile;
    Spot spot = spot_if_near(surface, usable ? hint : 0, feet);
    return spot.node ? spot : lp_surface_spot_under(surface, feet);
}

/* ---- Between the nodes ---- */

/* The two links that a spot lies between, each with the way to its other end along the floor. */
typedef struct Wedge {
    NodeId ends[2]; /* to the right and to the left; 0 for none within half a turn */
    lope_vec ways[2];
} Wedge;

static Wedge wedge_of(const Surface *surface, const Node *node, lope_vec offset) {
    Wedge wedge = {0};
    lope_vec left = vec_cross(node_up(node), offset);
    double best[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < node->link_count; i++) {
        lope_vec way = node_offset(node, node_at(surface, node->links[i])->feet);
        double ahead = vec_dot(way, offset), aside = vec_dot(way, left);
        double closeness =
            ahead / (fabs(ahead) + fabs(aside) + VEC_TINY); /* falls with the angle */
        int side = aside > 0;
        if (closeness <= best[side]) continue;
        best[side] = closeness;
        wedge.ends[side] = node->links[i];
        wedge.ways[side] = way;
    }
    return wedge;
}

static double area(const Node *node, lope_vec a, lope_vec b) {
    return vec_dot(vec_cross(a, b), node_up(node));
}

/* How far along a link the point nearest an offset is, from 0 to 1. */
static double share_along(lope_vec way, lope_vec offset) {
    return lp_clamp(vec_dot(offset, way) / (vec_dot(way, way) + VEC_TINY), 0, 1);
}

static bool is_filled(const Surface *surface, const Node *node, const Wedge *wedge) {
    double least = 0.05 * surface->facts.spacing * surface->facts.spacing; /* no sliver */
    return wedge->ends[0] && wedge->ends[1] && area(node, wedge->ways[0], wedge->ways[1]) > least &&
           (node->open == ALL_WAYS ||
            nodes_linked(node_at(surface, wedge->ends[0]), wedge->ends[1]));
}

bool lp_spot_is_clear(const Surface *surface, Spot spot) {
    const Node *node = node_at(surface, spot.node);
    lope_vec offset = node_offset(node, spot.at);
    double square = vec_dot(offset, offset), near = NEAR_NODE * surface->facts.spacing;
    double beside = BESIDE_LINK * surface->facts.spacing;
    if (square > near * near) return false;
    if (node->open == ALL_WAYS || square <= beside * beside) return true;
    Wedge wedge = wedge_of(surface, node, offset);
    for (int side = 0; side < 2; side++) {
        lope_vec way = wedge.ways[side];
        lope_vec miss = vec_add_scaled(offset, way, -share_along(way, offset));
        if (vec_dot(miss, miss) <= beside * beside) return true;
    }
    lope_vec across = vec_sub(wedge.ways[1], wedge.ways[0]);
    return is_filled(surface, node, &wedge) &&
           area(node, across, vec_sub(offset, wedge.ways[0])) >= 0;
}

static double rise_to(const Surface *surface, const Node *node, NodeId other) {
    return vec_dot(vec_sub(node_at(surface, other)->feet, node->feet), node_up(node));
}

/* How the ground rises from a node, for each metre toward an offset. */
static lope_vec slope_at(const Surface *surface, const Node *node, lope_vec offset) {
    Wedge wedge = wedge_of(surface, node, vec_is_zero(offset) ? f3_widen(node->east) : offset);
    const lope_vec *ways = wedge.ways;
    if (is_filled(surface, node, &wedge)) {
        lope_vec sum = vec_sub(vec_scale(ways[0], rise_to(surface, node, wedge.ends[1])),
                               vec_scale(ways[1], rise_to(surface, node, wedge.ends[0])));
        return vec_scale(vec_cross(node_up(node), sum), 1 / area(node, ways[0], ways[1]));
    }
    int side = vec_dot(vec_unit(ways[1]), offset) > vec_dot(vec_unit(ways[0]), offset);
    double square = vec_dot(ways[side], ways[side]);
    if (square < VEC_TINY) return VEC_ZERO;
    return vec_scale(ways[side], rise_to(surface, node, wedge.ends[side]) / square);
}

Spot lp_spot_on_ground(const Surface *surface, Spot spot, lope_vec *normal) {
    const Node *node = node_at(surface, spot.node);
    lope_vec offset = node_offset(node, spot.at), slope = slope_at(surface, node, offset);
    double rise = lp_clamp(vec_dot(slope, offset), -most_rise(surface), most_rise(surface));
    if (normal) *normal = vec_unit(vec_sub(node_up(node), slope));
    return (Spot){spot.node, vec_add_scaled(vec_add(node->feet, offset), node_up(node), rise)};
}

/* ---- Traces ---- */

Spot lp_spot_moved(const Surface *surface, Spot spot, lope_point point) {
    NodeId id = descend(surface, spot.node, point);
    const Node *node = node_at(surface, id);
    return (Spot){id, vec_add(node->feet, node_offset(node, point))};
}

/* With `lenient`, the end point is known to be walkable and is not tested. */
static bool go(const Surface *surface, Trace *trace, lope_point point, double most, bool lenient) {
    double spacing = surface->facts.spacing;
    /* Half round a planet is 1.57 times the way through it. */
    double allowed = 2 * (vec_distance(trace->spot.at, point) + spacing);
    for (double gone = 0; gone < allowed;) {
        const Node *node = node_at(surface, trace->spot.node);
        lope_vec way = vec_flatten(vec_sub(point, trace->spot.at), node_up(node));
        double left = vec_length(way), wanted = lp_min(left, most - gone);
        double step = lp_min(wanted, lp_max(SHORT_STEP * spacing, CLEAR_SHARE * node->clearance));
        if (left < VEC_TINY) return true;
        Spot next =
            lp_spot_moved(surface, trace->spot, vec_add_scaled(trace->spot.at, way, step / left));
        if (!(lenient && step == left) && !lp_spot_is_clear(surface, next)) return false;
        node = node_at(surface, next.node);
        gone += step;
        trace->spot = next;
        trace->travelled += step;
        trace->squeeze += step * squeeze_at(node, trace->wanted_clearance);
        trace->least_clearance = lp_min(trace->least_clearance, node->clearance);
        if (trace->squeeze > trace->most_squeeze) return false;
        if (step == wanted) return true;
    }
    return false;
}

bool lp_trace_toward(const Surface *surface, Trace *trace, lope_point point, double most) {
    return go(surface, trace, point, most, false);
}

bool lp_trace_to(const Surface *surface, Trace *trace, Spot goal) {
    return go(surface, trace, goal.at, INFINITY, true) &&
           (trace->spot.node == goal.node ||
            nodes_linked(node_at(surface, goal.node), trace->spot.node));
}
