/* Arriving with a facing in a flow.
 *
 * A body that turns as it goes cannot hold both a place and a facing against a flow. So it makes a
 * rendezvous: it parks upstream, where the flow will take it through the goal at a set time.
 *
 * For that it steers its projection, which is where it would be at that time if it did nothing. The
 * flow does not move the projection, so the ordinary still-ground order brings it to the goal. */
#ifndef LOPE_AGENT_RENDEZVOUS_H
#define LOPE_AGENT_RENDEZVOUS_H

#include "steer/course.h"

typedef struct Rendezvous {
    bool active;
    bool is_straight; /* the body goes straight there and turns on the spot, with no curve */
    bool reverses;    /* the curve may have parts that the body backs along */
    double seconds;   /* from now; below 0 once it is overdue */
    lope_vec flow;    /* at the goal, as the plan takes it to stay */

    /* A curve takes so long that gusts are planned for by their mean, over all tries so far. */
    lope_vec mean_flow;
    bool sways; /* the flow has turned round, so it may be counted on to bring the body back */
    bool rides; /* the plan counts on that: the body parks on what was at the goal when it began */
    lope_vec ridden; /* how far that has moved since */
    double watched;  /* s */
} Rendezvous;

typedef struct ProjectedBody {
    lope_frame frame;
    Traveller traveller; /* points to `frame` */
} ProjectedBody;

/* Plans the soonest that the body can keep, on curves of a radius and then a straight `run_in`.
 * False if there is none. */
bool lp_rendezvous_plan(Rendezvous *rendezvous, const Traveller *traveller, const Course *course,
                        lope_vec facing, double radius, double run_in);

/* Takes in a tick. */
void lp_rendezvous_advance(Rendezvous *rendezvous, const Traveller *traveller, lope_point goal);

/* Whether a body that has parked can no longer hope to be carried through the goal. */
bool lp_rendezvous_is_lost(const Rendezvous *rendezvous, const Traveller *traveller,
                           const Course *course);

void lp_rendezvous_project(const Rendezvous *rendezvous, const Traveller *traveller,
                           lope_point goal, ProjectedBody *projection);

/* The flow that the plan did not expect, which moves the projection. */
lope_vec lp_rendezvous_gust(const Rendezvous *rendezvous, const Traveller *traveller,
                            lope_point goal);

/* Degrees that the ground has yet to turn the body by. */
static inline double rendezvous_turn(const Rendezvous *rendezvous, const Traveller *traveller) {
    return traveller->spin * lp_max(rendezvous->seconds, 0);
}

#endif
