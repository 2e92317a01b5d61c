/* What a mover has been told to do, until it arrives or is blocked. */
#ifndef LOPE_MOVER_ORDER_H
#define LOPE_MOVER_ORDER_H

#include "mover/routing.h"

#include <lope/mover.h>

typedef enum OrderKind { ORDER_NONE, ORDER_GO_TO, ORDER_FOLLOW, ORDER_FACE } OrderKind;

/* Watches for a body that pushes and gets nowhere. */
typedef struct Stall {
    lope_point place;
    lope_vec heading;
    double still;   /* seconds of pushing near that place and heading */
    double nearest; /* the least goal_distance so far */
    double futile;  /* seconds of pushing since then */
} Stall;

typedef struct Order {
    OrderKind kind;
    Course course;
    Course detour; /* has a path while it is under way */
    Routing routing;
    lope_point origin;  /* of a go_to: where the mover was when it was given */
    int returns;        /* to the line from there, after a crowd had taken it off that */
    bool direct;        /* it takes no route */
    lope_mover tracked; /* the goal, when that is a mover */
    lope_vec facing;    /* zero for any */
    bool turning;       /* it is at the goal, and only has `facing` left to meet */
    bool planned;       /* a curve onto `facing` has been laid, or is not wanted */
    int misses;         /* times that it reached the goal too far off `facing` */
    uint64_t points;    /* a hash of the list that it follows; 0 for none */
    Stall stall;
} Order;

/* How an order ended. */
typedef struct Outcome {
    bool arrived;
    const char *blocked; /* the reason, or NULL */
} Outcome;

/* What held the body back in a tick. */
typedef enum Hindrance {
    HINDRANCE_NONE,
    HINDRANCE_WALL,
    HINDRANCE_NO_ROOM,
    HINDRANCE_STUCK,
    HINDRANCE_LEDGE,
    HINDRANCE_CROWD,
    HINDRANCE_TRAFFIC /* a crowd that is on its way somewhere */
} Hindrance;

/* What a tick came to. */
typedef struct Progress {
    lope_point from;
    lope_vec step; /* its own, without a platform's or a flow's */
    double turned; /* likewise */
    double wanted_speed;
    Hindrance hindrance;
    bool airborne;
    bool reverses;      /* it has a min_turn_radius, and changes between forward and back */
    bool out_of_memory; /* it went on without something that the allocator refused */
} Progress;

void lp_order_clear(Order *order);

/* For a copy of an order, which must then be cleared too. */
void lp_order_retain(Order *order);
const char *lp_order_name(const Order *order);

void lp_order_go_to(Order *order, lope_point from, lope_point goal, lope_mover tracked,
                    const lope_order_def *def);
void lp_order_face(Order *order, lope_vec direction);

/* These take their own reference to the path. A lap starts again at `loop_piece`. */
void lp_order_follow(Order *order, const Traveller *traveller, lope_path *path, size_t loop_piece,
                     const lope_order_def *def);
void lp_order_detour(Order *order, const Traveller *traveller, lope_path *path);

/* Lays the curve that arrives with the order's facing, once the goal is near. True if it did.
 * Sets `out_of_memory` if it had no memory to. */
bool lp_order_plan(Order *order, const Traveller *traveller, const lope_allocator *allocator,
                   bool *out_of_memory);

/* A go_to with no route can only trust the line that it began on. This leads it back there.
 * False without memory. */
bool lp_order_return(Order *order, const Traveller *traveller, const lope_allocator *allocator);

/* There must be an order. */
void lp_order_aim(const Order *order, const Traveller *traveller, Aim *aim);

/* Takes in a tick. An order that has ended is cleared. */
Outcome lp_order_advance(Order *order, const Traveller *traveller, const Progress *progress);

/* True when the body has been held back for too long. */
bool lp_stall_watch(Stall *stall, const Traveller *traveller, const Progress *progress);

#endif
