/* Chooses among a fan of headings and speeds, by how far each gets and how soon it would collide.
 * Each is followed as the body would really take it: turning and changing speed within its limits,
 * with its whole length. */
#ifndef LOPE_AVOID_FAN_H
#define LOPE_AVOID_FAN_H

#include "avoid/crowd.h"

enum { MOST_NEIGHBOURS = 10 };

typedef struct Neighbour {
    const Member *member;
    Pair pair;
    bool deferred_to; /* it counts on this body to keep out of its way */
} Neighbour;

typedef struct Neighbours {
    size_t count;
    Neighbour items[MOST_NEIGHBOURS];
} Neighbours;

typedef struct Wish {
    lope_vec direction; /* unit */
    double speed;
    double distance; /* after which it does not matter what lies ahead */
    bool backing;
    bool checked; /* for walls and ledges, by whoever gave the order */
} Wish;

typedef struct Choice {
    bool steers; /* other than as wished */
    lope_vec direction;
    double speed; /* infinite for as wished */
    double side;
} Choice;

Choice lp_fan_choose(const Avoider *self, const Surroundings *around, const Neighbours *neighbours,
                     const Wish *wish);

/* How far the body could go along a direction before a wall or a ledge; infinite beyond `most`. */
double lp_free_distance(const Avoider *self, const Surroundings *around, lope_vec direction,
                        double most);

#endif
