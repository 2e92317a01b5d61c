#include "support/surface_graph.h"

#include "base/bytes.h"
#include "support/geometry.h"

#include <stdlib.h>
#include <string.h>

/* Most cells are triangles, but crossing links at a flaw of the lattice can merge a few. A hole is
 * told from a cell by its area over its perimeter. An obstacle keeps the body out of at least a
 * circle of the body's radius, for which that ratio is a third of a spacing. */
#define LARGEST_CELL 64 /* edges */
#define CELL_GIRTH 0.33 /* spacings */

#define TOOTH_SINE 0.5 /* of the least turn in a zigzag */

#define NONE UINT32_MAX

uint32_t island_colour(size_t island) {
    static const uint32_t colours[ISLAND_COLOURS] = {0x1b8fd6, 0xe07b12, 0x9655d6,
                                                     0x1f9e55, 0xd9488f, 0x8f8a14};
    return colours[(island - 1) % ISLAND_COLOURS];
}

/* ---- Nodes: links that meet have bit-identical ends ---- */

typedef struct GraphBuilder {
    SurfaceGraph *graph;
    GraphFilter *wanted;
    const void *user;
    uint32_t *table; /* open hash of node indices from 1; at most half full */
    size_t table_size;
} GraphBuilder;

static uint32_t node_at(GraphBuilder *builder, lope_point point, const lope_surface_link *link) {
    SurfaceGraph *graph = builder->graph;
    size_t slot = digest_vec(0, point) % builder->table_size;
    for (; builder->table[slot]; slot = (slot + 1) % builder->table_size) {
        uint32_t node = builder->table[slot] - 1;
        if (vec_distance(graph->nodes.at[node].position, point) == 0) return node;
    }
    LIST_ADD(graph->nodes, (GraphNode){point, link->up, link->island, false});
    builder->table[slot] = (uint32_t)graph->nodes.count;
    return builder->table[slot] - 1;
}

static void take_link(void *user, const lope_surface_link *link) {
    GraphBuilder *builder = user;
    if (builder->wanted && !builder->wanted(builder->user, link->from)) return;
    uint32_t from = node_at(builder, link->from, link), to = node_at(builder, link->to, link);
    LIST_ADD(builder->graph->edges, (HalfEdge){from, to, NONE, false});
    LIST_ADD(builder->graph->edges, (HalfEdge){to, from, NONE, false});
}

/* ---- Cells ---- */

typedef struct Spoke {
    double yaw;
    uint32_t edge;
} Spoke;

typedef LIST(Spoke) Spokes;

static int compare_spokes(const void *first, const void *second) {
    const Spoke *a = first, *b = second;
    if (a->yaw != b->yaw) return a->yaw < b->yaw ? -1 : 1;
    return (a->edge < b->edge) - (a->edge > b->edge);
}

/* Links each edge that arrives at a node to the one that leaves by the sharpest left turn. */
static void join_at(SurfaceGraph *graph, const GraphNode *node, uint32_t first,
                    const uint32_t *others, Spokes *spokes) {
    lope_frame frame = lope_frame_identity();
    lope_frame_init(&frame, &node->up, NULL, NULL);
    spokes->count = 0;
    for (uint32_t edge = first; edge != NONE; edge = others[edge]) {
        lope_vec way = vec_sub(graph->nodes.at[graph->edges.at[edge].to].position, node->position);
        LIST_ADD(*spokes,
                 (Spoke){atan2(vec_dot(way, frame.forward), vec_dot(way, frame.right)), edge});
    }
    if (spokes->count) qsort(spokes->at, spokes->count, sizeof *spokes->at, compare_spokes);
    for (size_t i = 0; i < spokes->count; i++)
        graph->edges.at[twin_of(spokes->at[(i + 1) % spokes->count].edge)].next =
            spokes->at[i].edge;
}

static void join_edges(SurfaceGraph *graph) {
    uint32_t *firsts = allocate(graph->nodes.count, sizeof *firsts);
    uint32_t *others = allocate(graph->edges.count, sizeof *others); /* from the same node */
    Spokes spokes = {0};
    for (size_t i = 0; i < graph->nodes.count; i++) firsts[i] = NONE;
    for (uint32_t edge = 0; edge < graph->edges.count; edge++) {
        others[edge] = firsts[graph->edges.at[edge].from];
        firsts[graph->edges.at[edge].from] = edge;
    }
    for (size_t i = 0; i < graph->nodes.count; i++)
        join_at(graph, &graph->nodes.at[i], firsts[i], others, &spokes);
    free(spokes.at);
    free(others);
    free(firsts);
}

/* Whether the loop is a cell. A small island's outer loop is short too, but has negative area. */
static bool is_of_cell(const SurfaceGraph *graph, uint32_t first) {
    const GraphNode *nodes = graph->nodes.at, *start = &nodes[graph->edges.at[first].from];
    double area = 0, perimeter = 0;
    uint32_t at = first;
    for (int count = 0; count < LARGEST_CELL; count++) {
        lope_vec from = vec_sub(nodes[graph->edges.at[at].from].position, start->position);
        lope_vec to = vec_sub(nodes[graph->edges.at[at].to].position, start->position);
        area += vec_dot(start->up, vec_cross(from, to)) / 2;
        perimeter += vec_distance(from, to);
        at = graph->edges.at[at].next;
        if (at == first) return area > 0 && area < CELL_GIRTH * graph->spacing * perimeter;
    }
    return false;
}

static void find_borders(SurfaceGraph *graph) {
    bool *seen = allocate(graph->edges.count, sizeof *seen);
    for (uint32_t first = 0; first < graph->edges.count; first++) {
        bool border = !seen[first] && !is_of_cell(graph, first);
        for (uint32_t at = first; !seen[at]; at = graph->edges.at[at].next) {
            seen[at] = true;
            graph->edges.at[at].border = border;
        }
    }
    free(seen);
}

/* ---- Borders ---- */

static lope_vec edge_vector(const SurfaceGraph *graph, const HalfEdge *edge) {
    return vec_sub(graph->nodes.at[edge->to].position, graph->nodes.at[edge->from].position);
}

/* The turn at the edge's end: 1 for a sharp left, -1 for a sharp right, and otherwise 0. */
static int turn_after(const SurfaceGraph *graph, const HalfEdge *edge) {
    lope_vec in = vec_unit(edge_vector(graph, edge)),
             out = vec_unit(edge_vector(graph, &graph->edges.at[edge->next]));
    double sine = vec_dot(graph->nodes.at[edge->to].up, vec_cross(in, out));
    return (sine > TOOTH_SINE) - (sine < -TOOTH_SINE);
}

/* A straight ledge cuts the lattice in a zigzag. This moves the zigzag's nodes onto their middle
 * line, and leaves true corners alone. */
static void smooth_borders(SurfaceGraph *graph) {
    lope_vec *shifts = allocate(graph->nodes.count, sizeof *shifts);
    for (size_t i = 0; i < graph->edges.count; i++) {
        const HalfEdge *before = &graph->edges.at[i];
        if (!before->border) continue;
        const HalfEdge *in = &graph->edges.at[before->next], *out = &graph->edges.at[in->next];
        int turn = turn_after(graph, in);
        if (turn && turn_after(graph, before) == -turn && turn_after(graph, out) == -turn)
            shifts[in->to] =
                vec_scale(vec_sub(edge_vector(graph, out), edge_vector(graph, in)), 0.25);
    }
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.at[i].position = vec_add(graph->nodes.at[i].position, shifts[i]);
    free(shifts);
}

SurfaceGraph surface_graph_build(const lope_world *world, lope_surface surface, GraphFilter *wanted,
                                 const void *user) {
    const lope_surface_facts *facts = lope_surface_get(world, surface);
    if (!facts) return (SurfaceGraph){0};
    SurfaceGraph graph = {.spacing = facts->spacing};
    GraphBuilder builder = {&graph, wanted, user, .table_size = 2 * facts->node_count + 1};
    builder.table = allocate(builder.table_size, sizeof *builder.table);
    lope_surface_links(world, surface, take_link, &builder);
    free(builder.table);
    join_edges(&graph);
    find_borders(&graph);
    smooth_borders(&graph);
    return graph;
}

void surface_graph_free(SurfaceGraph *graph) {
    free(graph->nodes.at);
    free(graph->edges.at);
}
