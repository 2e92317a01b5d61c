/* Local avoidance by sampled velocity obstacles. A fan of headings and speeds is scored by progress
 * and by time to collision. Each candidate is followed as the body would really take it: turning
 * and changing speed within its limits, with its whole length. Unlike RVO and ORCA, two movers do
 * not split the dodge equally: they decide in turn, and precedence.c says who gives way. */
#ifndef LOPE_AVOID_FAN_H
#define LOPE_AVOID_FAN_H

#include "avoid/crowd.h"

enum { MOST_NEIGHBOURS = 10 };

typedef struct Neighbour {
    const Member *member;
    BodyGap pair;
    bool deferred_to; /* the neighbour counts on this body to keep out of its way */
} Neighbour;

typedef struct NeighbourList {
    size_t count;
    Neighbour items[MOST_NEIGHBOURS];
} NeighbourList;

typedef struct Wish {
    lope_vec direction; /* unit */
    double speed;
    double distance; /* metres beyond which obstacles do not matter */
    bool backing;
    bool checked; /* the direction is known to be free of walls and ledges */
} Wish;

typedef struct Choice {
    bool steers; /* the direction is not the preferred one */
    lope_vec direction;
    double speed; /* infinite for the preferred speed */
    double side;
} Choice;

Choice lp_fan_choose(const Avoider *self, const Surroundings *around,
                     const NeighbourList *neighbours, const Wish *wish);

/* How far the body could go along a direction before a wall or a ledge; infinite beyond `most`. */
double lp_free_distance(const Avoider *self, const Surroundings *around, lope_vec direction,
                        double most);

#endif
