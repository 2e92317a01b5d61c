/* Steering to goals that are fixed in the world, while wind, a current or a platform carries the
 * body. */
#ifndef LOPE_AGENT_DRIFT_H
#define LOPE_AGENT_DRIFT_H

#include "controller/controller.h"

/* Whether the flow is at least as fast as the body. */
bool lp_drift_outruns(const Traveller *traveller);

/* Turns an aim into the flow, so that the body's track over the ground leads to the target. */
void lp_drift_compensate(const Traveller *traveller, Aim *aim);

/* How much farther than the present wind would, the winds on the last stretch to a goal will take
 * the body. */
lope_vec lp_drift_ahead(const Controller *controller, const VolumeList *volumes, lope_point goal);

/* Leaves out of the flow what carries the goal too, as when the goal is a mover on the same deck.
 */
void lp_drift_relative_to(Traveller *traveller, lope_vec goal_flow);

#endif
