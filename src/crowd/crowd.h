/* Movers as they see each other. The crowd is a copy of them, taken once in a tick, so each may
 * then steer and move by itself, in any order. */
#ifndef LOPE_CROWD_CROWD_H
#define LOPE_CROWD_CROWD_H

#include "mover/mover.h"

typedef struct Member {
    lope_mover handle;
    uint64_t serial;
    lope_point feet;
    lope_vec up, forward, velocity;
    double radius, half_length, height;
    double priority;
    uint32_t groups, ignored;
    bool solid;
    bool pushable; /* an overlap moves it */
    bool busy;     /* it has an order, or is on the move */
    bool avoids;   /* now: it has an order, and its settings say so */

    lope_vec wish;   /* unit: where it wants to go; zero for nowhere */
    lope_point goal; /* of its order, or of its last go_to */
    bool has_goal;   /* a go_to's */
    double goal_distance;
    bool presses; /* it has been held up, and wants room */
    bool jammed;  /* at the head of its queue, for so long that it wants room on all sides */
    bool stubborn;
    int place; /* in its queue */
    bool opposed;
    double off_lane;
    lope_mover blockers[MOST_BLOCKS]; /* in the last tick */
    uint8_t depth;                    /* of its yielding */
    lope_mover yields_to;
} Member;

typedef struct CrowdCell {
    int32_t at[3];
} CrowdCell;

/* What a search needs to pass a member over. */
typedef struct Pinpoint {
    lope_point feet;
    CrowdCell cell;
    uint32_t member;
} Pinpoint;

typedef struct Crowd {
    const lope_allocator *allocator;
    LP_ARRAY(Member) members;
    LP_ARRAY(Pinpoint) pins;   /* in order of bucket; the last bucket is for the very large */
    LP_ARRAY(uint32_t) starts; /* of each bucket's pins, and then their end */
    size_t buckets;            /* a power of two */
    double cell_size;
    double widest, tallest, fastest; /* of those that are not very large */
    lope_bounds bounds;
} Crowd;

static inline double member_reach(const Member *member) {
    return member->radius + member->half_length;
}

static inline bool members_ignore(const Member *a, const Member *b) {
    return (a->ignored & b->groups) || (b->ignored & a->groups);
}

/* Leaves it empty if no mover cares about another. False without memory. */
bool lp_crowd_take(Crowd *crowd, Mover *const *movers, size_t count);
void lp_crowd_free(Crowd *crowd);

/* Visits all whose bodies may be within `distance` of a point along the floor, and about level with
 * a body that stands there, in no set order. */
typedef void MemberFn(void *user, const Member *member);
void lp_crowd_visit(const Crowd *crowd, lope_point feet, const Member *body, double distance,
                    MemberFn *visit, void *user);

/* Two bodies, along the first one's floor. */
typedef struct Pair {
    double gap;      /* negative when they overlap */
    lope_vec normal; /* toward the first */
} Pair;

/* Whether they may meet: neither is above the other, and neither ignores the other's group. */
bool lp_may_meet(const Member *member, const Member *other);
Pair lp_pair(const Member *member, const Member *other);

/* How far a point is from a body's side, along its floor. */
double lp_distance_to_body(const Member *member, lope_point point);

/* The two phases. The first comes before a mover steers, and the second before it moves. */
void lp_crowd_avoid(const Crowd *crowd, Mover *mover, const Surroundings *around);
void lp_crowd_bound(const Crowd *crowd, const Mover *mover, Bounds *bounds);

/* How far apart the feet of two movers are when they touch as they now stand; 0 if they can pass
 * through each other. */
double lp_members_touch_at(const Member *member, const Member *other);
double lp_touching_distance(const Mover *mover, const Mover *other);

Member lp_member_of(const Mover *mover);

#endif
