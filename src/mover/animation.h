/* What an animator reads, worked out from how the body really moved. Nothing depends on it. */
#ifndef LOPE_MOVER_ANIMATION_H
#define LOPE_MOVER_ANIMATION_H

#include "steer/steering.h"
#include "walk/walk.h"

#include <lope/mover.h>

typedef struct Animation {
    double chest, hips; /* degrees: from the middle's heading to the nose's, and from the tail's to
                           the middle's */
    double lean;
    double phase;
} Animation;

/* One tick of the body's own motion: what a platform adds is left out. */
typedef struct Gesture {
    double ahead;    /* metres along its facing */
    double distance; /* along the floor */
    double turn;
    double dt;
    double gravity;
    bool grounded;
} Gesture;

void lp_animation_advance(Animation *animation, const lope_steering *steering,
                          const Gesture *gesture);

lope_place lp_animation_spine(const Animation *animation, const Stance *stance, Size size,
                              double t);

#endif
