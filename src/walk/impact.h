/* Where the solids that have a mass meet the body. controller/momentum.c works out the response. */
#ifndef LOPE_WALK_IMPACT_H
#define LOPE_WALK_IMPACT_H

#include "walk/walk.h"

typedef struct Impact {
    lope_point point; /* on the solid, after its move */
    lope_vec normal;  /* toward the body */
    double depth;     /* how far the solid has gone into the body, along the normal */
} Impact;

/* The motion of a solid within reach, if it has a mass; else NULL. */
const lope_motion *lp_walk_mass_of(const Walker *walker, lope_solid solid);

/* Steps `solid` on to the next such solid, by id. NULL after the last. */
const lope_motion *lp_walk_next_with_mass(const Walker *walker, lope_solid *solid);

/* Whether a solid has moved into the body or through it in this tick. */
bool lp_walk_find_impact(Walker *walker, lope_solid solid, double dt, Impact *impact);

/* Moves out of a solid's way, as far as other shapes allow. Returns the move made. */
lope_vec lp_walk_yield(Walker *walker, lope_solid solid, lope_vec step);

/* Whether the body overlaps a solid. */
bool lp_walk_is_inside(const Walker *walker, lope_solid solid);

/* Leaves a solid out of the rest of this move. */
void lp_walk_ignore(Walker *walker, lope_solid solid);

/* Shifts the walker's own copy of a solid, and gives it a new motion unless that is NULL. */
void lp_walk_correct_solid(Walker *walker, Nearby *nearby, lope_solid solid, lope_vec shift,
                           const lope_motion *motion);

/* Finds the ground that a host's solid gave the body before the solid's move in this tick. */
void lp_walk_find_moved_ground(Walker *walker, double depth, double dt);

#endif
