/* A navigation surface as something to draw: the cells between its links, and the borders round
 * them. The window uses it too. */
#ifndef CLI_NET_H
#define CLI_NET_H

#include "list.h"

#include <lope/lope.h>

typedef struct Knot {
    lope_point position;
    lope_vec up;
    size_t island; /* from 1 */
    bool hidden;   /* the user's to set */
} Knot;

/* One way along a link. By `next`, the sides go round each cell and along each border. */
typedef struct Side {
    uint32_t from, to; /* knots */
    uint32_t next;
    bool border; /* no cell is on its left */
} Side;

typedef struct Net {
    LIST(Knot) knots;
    LIST(Side) sides;
    double spacing;
} Net;

/* The side that goes the other way. */
static inline uint32_t twin_of(uint32_t side) {
    return side ^ 1;
}

/* Takes the links that start where `wanted` says; NULL takes all. A stale handle gives none. */
typedef bool NetFilter(const void *user, lope_point point);
Net net_gather(const lope_world *world, lope_surface surface, NetFilter *wanted, const void *user);
void net_free(Net *net);

/* Islands take these colours in turn, as 0xrrggbb. */
#define ISLAND_COLOURS 6
uint32_t island_colour(size_t island);

#endif
