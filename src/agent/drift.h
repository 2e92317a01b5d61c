/* Steering to goals that are fixed in the world, while wind, a current or a platform carries the
 * body. */
#ifndef LOPE_AGENT_DRIFT_H
#define LOPE_AGENT_DRIFT_H

#include "steer/course.h"

/* Whether the flow is at least as fast as the body. */
bool lp_drift_outruns(const Traveller *traveller);

/* Turns an aim into the flow, so that the body's track over the ground leads to the target. */
void lp_drift_compensate(const Traveller *traveller, Aim *aim);

/* A body that turns as it goes cannot hold both a place and a facing against a flow. So it makes a
 * rendezvous: it parks upstream, where the flow will take it through the goal at a set time.
 *
 * For that it steers its projection, which is where it would be at that time if it did nothing. The
 * flow does not move the projection, so the ordinary still-ground order brings it to the goal. */
typedef struct Projection {
    lope_frame frame;
    Traveller traveller; /* points to `frame` */
} Projection;

void lp_drift_project(const Traveller *traveller, double seconds, Projection *projection);

/* Turns an aim that was made for a projection into one for the body. */
void lp_drift_unproject(const Traveller *traveller, double seconds, Aim *aim);

typedef struct Rendezvous {
    double seconds; /* from now; 0 if the body cannot make one */
    bool reverses;  /* its curve may have parts that it backs along */
} Rendezvous;

/* The soonest that it can keep, on curves of a radius. */
Rendezvous lp_drift_rendezvous(const Traveller *traveller, const Course *course, lope_vec facing,
                               double radius);

#endif
