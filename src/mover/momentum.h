/* The exchange of momentum between a mover and the host's solids that have a mass. Every contact is
 * a collision with no bounce. The host's physics has moved them as if the mover were not there, so
 * the mover takes its own share at once, and `push` events give the host the solid's. */
#ifndef LOPE_MOVER_MOMENTUM_H
#define LOPE_MOVER_MOMENTUM_H

#include "mover/trip.h"

/* m/s. The most that a mover's weight or its steady push kicks a solid by in a tick. A solver
 * cannot hold a pebble still under a horse's whole weight. */
#define MOST_KICK 4.0

/* ---- In the order of a move ---- */

/* Shares momentum with the ground that it stood on. Returns the motion that it rides by. */
lope_motion lp_trip_share_with_ground(Trip *trip, const lope_motion *motion);

/* Meets the solids that have moved into it. */
void lp_trip_take_impacts(Trip *trip);

/* The velocity that the walker's ground gives it. False if that has no mass. */
bool lp_trip_carried_by_mass(const Trip *trip, lope_vec *carried);

/* After its own move: shares momentum with ground that it has left or reached, and with what
 * blocked it. */
void lp_trip_change_ground(Trip *trip);
void lp_trip_shove_solids(Trip *trip);

/* ---- For those ---- */

/* Keeps a push for the tick's events. */
void lp_trip_note_push(Trip *trip, SolidPush push);

/* Changes its velocity, as an impulse does. */
void lp_trip_add_velocity(Trip *trip, lope_vec change);

/* The mass that it has in a collision. */
static inline double mover_push_mass(const Mover *mover) {
    return mover_settings(mover)->mass * mover_settings(mover)->push_scale;
}

#endif
