/* What avoidance is told of a mover's order, and what it answers. */
#ifndef LOPE_AVOID_DODGE_H
#define LOPE_AVOID_DODGE_H

#include "controller/controller.h"

typedef enum Company {
    COMPANY_NONE,
    COMPANY_STILL, /* it is held up by movers that are going nowhere */
    COMPANY_BUSY   /* by some that have somewhere to go, and so may make way */
} Company;

/* How a mover departs from its aim until it next decides, and what it remembers for deciding. */
typedef struct Dodge {
    Swerve swerve;
    Company company;

    double next;          /* the age at which it decides again */
    double sight;         /* metres; shrinks in a throng */
    double wary_until;    /* till then it may be off its line, and keeps from ledges */
    double traffic_until; /* till then it counts as in traffic */
    double stalled;       /* seconds without headway */
    int place; /* in a queue, where it has no cause to press; 0 for none, or at the head */
    double leads_until;
    double off_lane; /* by what share of a passage */
    bool opposed;    /* it, or the queue that it is in, meets oncoming traffic */
    double side;     /* 1 or -1: the way that it last went round, left positive */

    lope_mover yields_to;
    bool hemmed_in; /* it has found no room to yield in but straight back */
    lope_vec away;  /* from that one */
    uint8_t depth;  /* 1 if that one is going its own way, 2 if it too is yielding, and so on */
    double yield_until, stubborn_until;

    /* What it found at its goal, in its last decision: */
    bool goal_taken; /* it is up against one that stands there, or those that were sent fill the
                        ground */
    bool joins;      /* it has reached those that wait there, with nobody on the way in ahead */
} Dodge;

typedef enum Leg {
    LEG_EARLIER, /* of a route or a loop */
    LEG_LAST,    /* straight to a goal */
    LEG_PATH     /* along a path that ends at the goal */
} Leg;

typedef struct Destination {
    Leg leg;
    bool has_moved;     /* the goal has */
    lope_mover tracked; /* the goal, if that is a mover */
    double within;
    double touching; /* as in Course; avoidance finds it for a goal that moves along with a mover */
} Destination;

#endif
