/* The exchange of momentum between a mover and the host's solids that have a mass. Every contact is
 * a collision with no bounce. The host's physics has moved those solids as if the mover were not
 * there, so the mover takes its own share at once, and `push` events give the host the solid's
 * share. */
#ifndef LOPE_CONTROLLER_MOMENTUM_H
#define LOPE_CONTROLLER_MOMENTUM_H

#include "controller/move_context.h"

/* m/s. The most that a mover's weight or its steady push kicks a solid by in a tick. A solver
 * cannot hold a pebble still under a horse's whole weight. */
#define MOST_KICK 4.0

/* ---- In the order of a move ---- */

/* Shares momentum with the ground under the body. Returns the motion that carries the body. */
lope_motion lp_move_share_with_ground(MoveContext *move, const lope_motion *motion);

/* Collides with the solids that have moved into the body. */
void lp_move_take_impacts(MoveContext *move);

/* Finds the velocity that the ground gives the body. False if the ground has no mass. */
bool lp_move_carried_by_mass(const MoveContext *move, lope_vec *carried);

/* After the body's own move: shares momentum with ground that it has left or reached, and with the
 * solids that it hit. */
void lp_move_change_ground(MoveContext *move);
void lp_move_shove_solids(MoveContext *move);

/* ---- Shared by momentum.c and underfoot.c ---- */

/* Keeps a push for the tick's events. */
void lp_move_note_push(MoveContext *move, SolidPush push);

/* Changes the body's velocity, as an impulse does. */
void lp_move_add_velocity(MoveContext *move, lope_vec change);

/* The body's mass in a collision, in kg. */
static inline double controller_push_mass(const Controller *controller) {
    return controller_settings(controller)->mass * controller_settings(controller)->push_scale;
}

#endif
