/* The parts of a mover's decision among others. Each reads the crowd, and writes only its Dodge. */
#ifndef LOPE_AVOID_RULES_H
#define LOPE_AVOID_RULES_H

#include "avoid/fan.h"

#define DECISION_TIME 0.1 /* s between two decisions */
#define LANE 0.25         /* a lane's place from the right, as a share of a passage's free width */
#define ALIKE 0.5         /* cos 60 degrees between two wishes */

/* The gap, in a body's radii, within which a neighbour is up against it. */
#define CLOSE 0.6

static inline bool is_close(const Member *member, const Neighbour *neighbour) {
    return neighbour->pair.gap < CLOSE * member->radius;
}

static inline void drop_neighbour(NeighbourList *neighbours, size_t index) {
    neighbours->count--;
    for (size_t i = index; i < neighbours->count; i++)
        neighbours->items[i] = neighbours->items[i + 1];
}

static inline bool share_a_goal(const Member *a, const Member *b) {
    lope_vec apart = vec_sub(a->goal, b->goal);
    double reach = a->radius + b->radius;
    return a->has_goal && b->has_goal && vec_dot(apart, apart) < reach * reach;
}

static inline bool go_the_same_way(const Member *a, const Member *b) {
    return vec_dot(a->wish, b->wish) > 0;
}

void lp_find_neighbours(const Crowd *crowd, Avoider *self, double speed, NeighbourList *neighbours);

/* Drops the neighbours that the mover should walk up to rather than round, and notes whether the
 * goal is taken. */
void lp_check_goal_taken(const Crowd *crowd, Avoider *self, NeighbourList *neighbours, Wish *wish);

bool lp_has_right_of_way(const Member *other, const Member *member);

/* True if the mover is yielding to another; `wish` then leads out of the way. */
bool lp_make_way(Avoider *self, const Member *member, const NeighbourList *neighbours, Wish *wish);

/* Drops the neighbours that are left to do the dodging. */
void lp_settle_precedence(const Member *member, NeighbourList *neighbours);

void lp_find_place_in_queue(Avoider *self, const Member *member, const NeighbourList *neighbours);
bool lp_meets_traffic(const Member *member, const NeighbourList *neighbours);
bool lp_keep_lane(Avoider *self, const Surroundings *around, Wish *wish);

#endif
