#include "net.h"

#include "geometry.h"

#include <stdlib.h>
#include <string.h>

/* Most cells are triangles, but where the lattice has flaws, links cross and tangle a few together.
 * What tells a hole from them is its girth: area over perimeter. What stops the body keeps it off
 * at least a circle of its radius, whose girth is a third of a spacing. */
#define LARGEST_CELL 64 /* sides */
#define CELL_GIRTH 0.33 /* spacings */

#define TOOTH_SINE 0.5 /* of the least turn in a zigzag */

#define NONE UINT32_MAX

uint32_t island_colour(size_t island) {
    static const uint32_t colours[ISLAND_COLOURS] = {0x1b8fd6, 0xe07b12, 0x9655d6,
                                                     0x1f9e55, 0xd9488f, 0x8f8a14};
    return colours[(island - 1) % ISLAND_COLOURS];
}

/* ---- Knots: links that meet have ends with the very same bits ---- */

typedef struct Weaver {
    Net *net;
    NetFilter *wanted;
    const void *user;
    uint32_t *table; /* of knots by position, from 1; never more than half full */
    size_t table_size;
} Weaver;

static size_t hash(lope_point point) {
    uint64_t parts[3], mixed = 0;
    memcpy(parts, &point, sizeof parts);
    for (size_t i = 0; i < COUNT(parts); i++) {
        mixed = (mixed ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
        mixed ^= mixed >> 32;
    }
    return (size_t)mixed;
}

static uint32_t knot_at(Weaver *weaver, lope_point point, const lope_surface_link *link) {
    Net *net = weaver->net;
    size_t slot = hash(point) % weaver->table_size;
    for (; weaver->table[slot]; slot = (slot + 1) % weaver->table_size) {
        uint32_t knot = weaver->table[slot] - 1;
        if (distance(net->knots.at[knot].position, point) == 0) return knot;
    }
    LIST_ADD(net->knots, (Knot){point, link->up, link->island, false});
    weaver->table[slot] = (uint32_t)net->knots.count;
    return weaver->table[slot] - 1;
}

static void take_link(void *user, const lope_surface_link *link) {
    Weaver *weaver = user;
    if (weaver->wanted && !weaver->wanted(weaver->user, link->from)) return;
    uint32_t from = knot_at(weaver, link->from, link), to = knot_at(weaver, link->to, link);
    LIST_ADD(weaver->net->sides, (Side){from, to, NONE, false});
    LIST_ADD(weaver->net->sides, (Side){to, from, NONE, false});
}

/* ---- Cells ---- */

typedef struct Spoke {
    double yaw;
    uint32_t side;
} Spoke;

typedef LIST(Spoke) Spokes;

static void add_in_order(Spokes *spokes, Spoke spoke) {
    LIST_ADD(*spokes, spoke);
    for (Spoke *at = &LIST_LAST(*spokes); at > spokes->at && at[-1].yaw > spoke.yaw; at--) {
        at[0] = at[-1];
        at[-1] = spoke;
    }
}

/* A side that comes to a knot goes on by the sharpest turn to the left. */
static void join_at(Net *net, const Knot *knot, uint32_t first, const uint32_t *others,
                    Spokes *spokes) {
    lope_frame frame = lope_frame_identity();
    lope_frame_init(&frame, &knot->up, NULL, NULL);
    spokes->count = 0;
    for (uint32_t side = first; side != NONE; side = others[side]) {
        lope_vec way = subtract(net->knots.at[net->sides.at[side].to].position, knot->position);
        add_in_order(spokes, (Spoke){atan2(dot(way, frame.forward), dot(way, frame.right)), side});
    }
    for (size_t i = 0; i < spokes->count; i++)
        net->sides.at[twin_of(spokes->at[(i + 1) % spokes->count].side)].next = spokes->at[i].side;
}

static void join_sides(Net *net) {
    uint32_t *firsts = allocate(net->knots.count, sizeof *firsts);
    uint32_t *others = allocate(net->sides.count, sizeof *others); /* from the same knot */
    Spokes spokes = {0};
    for (size_t i = 0; i < net->knots.count; i++) firsts[i] = NONE;
    for (uint32_t side = 0; side < net->sides.count; side++) {
        others[side] = firsts[net->sides.at[side].from];
        firsts[net->sides.at[side].from] = side;
    }
    for (size_t i = 0; i < net->knots.count; i++)
        join_at(net, &net->knots.at[i], firsts[i], others, &spokes);
    free(spokes.at);
    free(others);
    free(firsts);
}

/* The way round the outside of a small island is short too, but it turns to the right. */
static bool is_of_cell(const Net *net, uint32_t first) {
    const Knot *knots = net->knots.at, *start = &knots[net->sides.at[first].from];
    double area = 0, perimeter = 0;
    uint32_t at = first;
    for (int count = 0; count < LARGEST_CELL; count++) {
        lope_vec from = subtract(knots[net->sides.at[at].from].position, start->position);
        lope_vec to = subtract(knots[net->sides.at[at].to].position, start->position);
        area += dot(start->up, cross(from, to)) / 2;
        perimeter += distance(from, to);
        at = net->sides.at[at].next;
        if (at == first) return area > 0 && area < CELL_GIRTH * net->spacing * perimeter;
    }
    return false;
}

static void find_borders(Net *net) {
    bool *seen = allocate(net->sides.count, sizeof *seen);
    for (uint32_t first = 0; first < net->sides.count; first++) {
        bool border = !seen[first] && !is_of_cell(net, first);
        for (uint32_t at = first; !seen[at]; at = net->sides.at[at].next) {
            seen[at] = true;
            net->sides.at[at].border = border;
        }
    }
    free(seen);
}

/* ---- Borders ---- */

static lope_vec way_of(const Net *net, const Side *side) {
    return subtract(net->knots.at[side->to].position, net->knots.at[side->from].position);
}

/* At the side's end: 1 for a sharp turn to the left, -1 for one to the right, and else 0. */
static int turn_after(const Net *net, const Side *side) {
    lope_vec in = unit(way_of(net, side)), out = unit(way_of(net, &net->sides.at[side->next]));
    double sine = dot(net->knots.at[side->to].up, cross(in, out));
    return (sine > TOOTH_SINE) - (sine < -TOOTH_SINE);
}

/* A straight ledge cuts the lattice in a zigzag. This puts the teeth on their middle line, and
 * leaves true corners alone. */
static void iron_borders(Net *net) {
    lope_vec *shifts = allocate(net->knots.count, sizeof *shifts);
    for (size_t i = 0; i < net->sides.count; i++) {
        const Side *before = &net->sides.at[i];
        if (!before->border) continue;
        const Side *in = &net->sides.at[before->next], *out = &net->sides.at[in->next];
        int turn = turn_after(net, in);
        if (turn && turn_after(net, before) == -turn && turn_after(net, out) == -turn)
            shifts[in->to] = times(subtract(way_of(net, out), way_of(net, in)), 0.25);
    }
    for (size_t i = 0; i < net->knots.count; i++)
        net->knots.at[i].position = add(net->knots.at[i].position, shifts[i]);
    free(shifts);
}

Net net_gather(const lope_world *world, lope_surface surface, NetFilter *wanted, const void *user) {
    const lope_surface_facts *facts = lope_surface_get(world, surface);
    if (!facts) return (Net){0};
    Net net = {.spacing = facts->spacing};
    Weaver weaver = {&net, wanted, user, .table_size = 2 * facts->node_count + 1};
    weaver.table = allocate(weaver.table_size, sizeof *weaver.table);
    lope_surface_links(world, surface, take_link, &weaver);
    free(weaver.table);
    join_sides(&net);
    find_borders(&net);
    iron_borders(&net);
    return net;
}

void net_free(Net *net) {
    free(net->knots.at);
    free(net->sides.at);
}
