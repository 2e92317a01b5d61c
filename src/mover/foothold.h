/* What reloads of the level have cost one mover. world/footholds.c keeps the record. */
#ifndef LOPE_MOVER_FOOTHOLD_H
#define LOPE_MOVER_FOOTHOLD_H

#include "agent/order.h"

/* A place where missing triangles would have borne or blocked the body. Its vectors are in the
 * space of the solid, since that may move. */
typedef struct Mishap {
    lope_solid solid; /* null for the world's space */
    lope_point feet;
    lope_frame frame;
    lope_vec wall;          /* the direction into the wall; zero for ground */
    double reach;           /* metres in that direction within which the wall is */
    double ground;          /* the height over `feet` of the ground that was last found there */
    double ahead, yaw_rate; /* how the mover was moving, in m/s and degrees/s */
    bool played_on;         /* the mover has since gone somewhere of its own accord */
    double progress;        /* the mover's place on the path that it follows: */
    size_t piece;
} Mishap;

enum { MOST_MISHAPS = 4 };

typedef struct Foothold {
    size_t count;
    uint64_t placings;            /* the mover's, to notice a teleport */
    double steered;               /* metres walked by direct input since the last mishap */
    bool cut_short;               /* `order` has ended for lack of ground */
    bool awaits_surface;          /* ground has come back, and its surface is not yet repaired */
    Mishap mishaps[MOST_MISHAPS]; /* earliest first */
    Order order;                  /* a copy of the mover's latest order */
} Foothold;

#endif
