/* A navigation surface as a half-edge graph, for drawing: its cells and the borders round them. */
#ifndef LOPE_SUPPORT_SURFACE_GRAPH_H
#define LOPE_SUPPORT_SURFACE_GRAPH_H

#include "support/list.h"

#include <lope/lope.h>

typedef struct GraphNode {
    lope_point position;
    lope_vec up;
    size_t island; /* from 1 */
    bool hidden;   /* for the caller to set */
} GraphNode;

/* One direction of a link. Following `next` goes round a cell, or along a border. */
typedef struct HalfEdge {
    uint32_t from, to; /* nodes */
    uint32_t next;
    bool border; /* no cell is on its left */
} HalfEdge;

typedef struct SurfaceGraph {
    LIST(GraphNode) nodes;
    LIST(HalfEdge) edges;
    double spacing;
} SurfaceGraph;

/* The half-edge in the opposite direction. */
static inline uint32_t twin_of(uint32_t edge) {
    return edge ^ 1;
}

/* Builds the graph from the links whose start passes `wanted`, or from all if that is NULL. A stale
 * handle gives an empty graph. */
typedef bool GraphFilter(const void *user, lope_point point);
SurfaceGraph surface_graph_build(const lope_world *world, lope_surface surface, GraphFilter *wanted,
                                 const void *user);
void surface_graph_free(SurfaceGraph *graph);

/* Islands take these colours in turn, as 0xrrggbb. */
#define ISLAND_COLOURS 6
uint32_t island_colour(size_t island);

#endif
