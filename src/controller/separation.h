/* The planes that keep a body apart from its neighbours in one tick. src/avoid works them out, so
 * the controller needs to know of no other mover. */
#ifndef LOPE_CONTROLLER_SEPARATION_H
#define LOPE_CONTROLLER_SEPARATION_H

#include "walk/walk.h"

enum { MOST_SEPARATION_PLANES = MOST_WALLS };

/* The sine of a separation plane's tilt above which the neighbour is over or under the body. */
#define OVER_OR_UNDER 0.5

/* A plane between a body and its neighbour. Both keep to their own side, so they cannot meet,
 * whichever moves first. Between two that stand on the ground the plane is upright. */
typedef struct SeparationPlane {
    lope_mover mover;
    lope_vec normal;     /* toward this body */
    double gap;          /* at the start of the tick */
    lope_vec velocity;   /* the neighbour's */
    lope_vec carried;    /* the separation plane's own velocity, from their platforms */
    double carried_turn; /* degrees/s at which the neighbour's platform turns */
    double lifts; /* the share of its rise that this body keeps, with the neighbour on top of it */
    bool upright;
    bool touches; /* the bodies touch, or nearly, by the end of the tick */
    bool bears;   /* this body can stand on the neighbour */
} SeparationPlane;

typedef struct Separation {
    size_t count;
    SeparationPlane planes[MOST_SEPARATION_PLANES];
    lope_vec push;    /* this tick's step out of overlapping movers */
    double load;      /* kg of the movers that stand on this body */
    bool no_headroom; /* another mover keeps this body from growing taller */
} Separation;

#endif
