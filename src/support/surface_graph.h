/* A navigation surface as something to draw: the cells between its links, and the borders round
 * them. The window uses it too. */
#ifndef LOPE_SUPPORT_SURFACE_GRAPH_H
#define LOPE_SUPPORT_SURFACE_GRAPH_H

#include "support/list.h"

#include <lope/lope.h>

typedef struct GraphNode {
    lope_point position;
    lope_vec up;
    size_t island; /* from 1 */
    bool hidden;   /* the user's to set */
} GraphNode;

/* One way along a link. By `next`, the sides go round each cell and along each border. */
typedef struct HalfEdge {
    uint32_t from, to; /* knots */
    uint32_t next;
    bool border; /* no cell is on its left */
} HalfEdge;

typedef struct SurfaceGraph {
    LIST(GraphNode) nodes;
    LIST(HalfEdge) edges;
    double spacing;
} SurfaceGraph;

/* The side that goes the other way. */
static inline uint32_t twin_of(uint32_t edge) {
    return edge ^ 1;
}

/* Takes the links that start where `wanted` says; NULL takes all. A stale handle gives none. */
typedef bool GraphFilter(const void *user, lope_point point);
SurfaceGraph surface_graph_build(const lope_world *world, lope_surface surface, GraphFilter *wanted,
                                 const void *user);
void surface_graph_free(SurfaceGraph *graph);

/* Islands take these colours in turn, as 0xrrggbb. */
#define ISLAND_COLOURS 6
uint32_t island_colour(size_t island);

#endif
