/* What other movers mean for one of them in a tick. src/crowd works it out, and the mover acts on
 * it without knowing of any other. */
#ifndef LOPE_MOVER_COMPANY_H
#define LOPE_MOVER_COMPANY_H

#include "walk/walk.h"

enum { MOST_SEPARATION_PLANES = MOST_WALLS };

/* The sine of a separation plane's tilt above which the neighbour is over or under the body. */
#define OVER_OR_UNDER 0.5

/* A plane between a body and its neighbour. Both keep to their own side, so they cannot meet,
 * whichever moves first. Between two that stand on the ground it is upright. */
typedef struct SeparationPlane {
    lope_mover mover;
    lope_vec normal;     /* toward this body */
    double gap;          /* at the start of the tick */
    lope_vec velocity;   /* the neighbour's */
    lope_vec carried;    /* the separation plane's own velocity, from their platforms */
    double carried_turn; /* degrees/s that the neighbour's platform turns it at */
    double lifts; /* the share of its rise that this body keeps, with the neighbour on top of it */
    bool upright;
    bool touches; /* the bodies do by the end of the tick, or all but */
    bool bears;   /* this body can stand on it */
} SeparationPlane;

typedef struct Bounds {
    size_t count;
    SeparationPlane planes[MOST_SEPARATION_PLANES];
    lope_vec push;    /* this tick's step out of those that it overlaps */
    double load;      /* kg of the movers that stand on it */
    bool no_headroom; /* it wants to be taller, and another is in the way */
} Bounds;

typedef enum Company {
    COMPANY_NONE,
    COMPANY_STILL, /* it is held up by movers that are going nowhere */
    COMPANY_BUSY   /* by some that have somewhere to go, and so may make way */
} Company;

/* How it departs from its order, until it next decides. */
typedef struct Dodge {
    bool steers, backing;
    lope_vec direction;
    double speed; /* at most; infinite for no limit */
    Company company;

    double next;       /* the age at which it decides again */
    double sight;      /* metres; shrinks in a throng */
    double wary_until; /* till then it may be off its line, and keeps from ledges */
    double stalled;    /* seconds without headway */
    int place;         /* in a queue, where it has no cause to press; 0 for none, or at the head */
    double leads_until;
    double off_lane; /* by what share of a passage */
    bool opposed;    /* it, or the queue that it is in, meets oncoming traffic */
    double side;     /* 1 or -1: the way that it last went round, left positive */

    lope_mover yields_to;
    bool hemmed_in; /* it has found no room to yield in but straight back */
    lope_vec away;  /* from that one */
    uint8_t depth;  /* 1 if that one is going its own way, 2 if it too is yielding, and so on */
    double yield_until, stubborn_until;
    double nearest, nearest_at; /* its least distance from a shared goal, and its age then */
    bool gives_up;              /* its goal is taken */
} Dodge;

#endif
