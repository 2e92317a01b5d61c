/* One mover's move in one tick, while it is being worked out. */
#ifndef LOPE_MOVER_TRIP_H
#define LOPE_MOVER_TRIP_H

#include "mover/mover.h"

/* m/s at which a body is eased out of something that it is inside. */
#define EASING_SPEED 4.0

/* Degrees of a turn that may be lost to rounding. */
#define TURN_NOISE 1e-9

typedef struct Trip {
    Mover *mover;
    const Surroundings *around;
    Walker walker;
    double time; /* left of the tick */
    double turn; /* left to make */
    double turned;
    lope_vec velocity;     /* that it moves at, before the blocks take their share. On the ground, a
                              platform's is not in it */
    lope_vec acceleration; /* in a fall */
    lope_vec made;         /* of its next step, already */
    lope_vec made_up;      /* of the velocity that walls took, along them */
    lope_vec shoved;       /* the velocity of a solid that pushed it in a fall, along the push */
    bool changed_mode;     /* or its velocity, other than by steering and walls */
    bool at_ledge;         /* it was turned back from one */
    bool starved;          /* the allocator refused it something */
    lope_shape *fences;    /* room for MOST_FENCES */

    /* For solids that have a mass; see momentum.h. */
    lope_solid shared_with;                /* the ground that it set off on, if that is one */
    lope_vec carried;                      /* what its ground gave it as it set off */
    lope_vec ground_shift;                 /* by which that rose faster than it could lift it */
    lope_solid shoved_before[MOST_BLOCKS]; /* what blocked it in the last tick */
} Trip;

/* The part of a block that is a ledge. */
enum { NO_FENCE = MOST_FENCES };

static inline bool trip_was_refused_turn(const Trip *trip) {
    return fabs(trip->turned - trip->mover->drive.turn) > TURN_NOISE;
}

/* Half of the tick's change of velocity goes into a fall's step: the arc is exact at any rate. */
static inline lope_vec trip_arc(const Trip *trip) {
    return vec_scale(vec_add_scaled(trip->velocity, trip->acceleration, trip->time / 2),
                     trip->time);
}

/* What is left to make of a step. */
static inline lope_vec trip_take(Trip *trip, lope_vec step) {
    step = vec_sub(step, trip->made);
    trip->made = VEC_ZERO;
    return step;
}

/* Each mode has a velocity to set off with, a move, and what it keeps of that velocity. */
lope_vec lp_walking_velocity(Mover *mover);
lope_vec lp_falling_velocity(const Mover *mover);
lope_vec lp_floating_velocity(Mover *mover);
void lp_trip_on_foot(Trip *trip); /* walking and falling, and from one into the other */
void lp_trip_afloat(Trip *trip);  /* flying, swimming and custom modes */
void lp_trip_end_on_foot(Trip *trip);
void lp_trip_end_afloat(Trip *trip);

/* In place of a trip, for a walker with nothing in its way. False, with nothing done, for any
 * other. */
bool lp_mover_walk_in_the_open(Mover *mover, const Surroundings *around, lope_vec velocity,
                               Progress *progress);

/* Steps out of the bodies that it overlaps, and puts up the fences; and afterwards, says whose each
 * block is. */
void lp_trip_meet_others(Trip *trip);
void lp_trip_name_others(Trip *trip);

/* Whether one of its blocks is a mover. */
bool lp_trip_meets_mover(const Trip *trip);

/* Accounts for a push that a moving solid or a carried mover has given the body. */
void lp_trip_take_push(Trip *trip, lope_vec push);

/* The farthest that other movers can push a body in a tick. */
double lp_bounds_reach(const Bounds *bounds, double dt);

/* The fence of the mover that this one stands on; NULL if that has gone. */
const Fence *lp_trip_bearer(const Trip *trip);

/* After a move from `start` that was blocked, makes up along the walls for what they took. */
void lp_trip_slide_on(Trip *trip, lope_point start);

/* The part of the velocity that it wants which lies along one that it has. Zero for a body that
 * does not need to make up for walls. */
lope_vec lp_mover_wanted_along(const Mover *mover, lope_vec velocity);

/* The most of its speed that it keeps along walls, which leave `left` of the speed that it wants.
 */
double lp_sliding_speed(double speed, double wanted, double left);

/* Whether its order should not take it over an edge; and a stride that slides along one instead. */
bool lp_mover_minds_ledges(const Mover *mover, const Scenery *scenery);
double lp_trip_stride_safely(Trip *trip, const Stride *stride);

/* What is left of a step along an edge, for each of the ways that the edge may run. The first is
 * the step itself. */
enum { SIDESTEPS = 9 };
lope_vec lp_sidestep(lope_vec step, lope_vec up, int index);

/* Lets the drift catch up with a flow. */
void lp_mover_drift(Mover *mover, lope_vec flow);

/* The velocity of the ground under a walker, in this tick. */
lope_vec lp_trip_ground_velocity(const Trip *trip);

/* Takes the size that the settings ask for, or as much of it as there is room for. */
bool lp_mover_resize(Mover *mover, const Surroundings *around);

/* All of it, for a body whose room is the host's concern. */
void lp_mover_resize_at_once(Mover *mover);

/* Gets a body out of what it is inside. True while that takes the whole of its tick. */
bool lp_trip_recover(Trip *trip, Progress *progress);

/* Notices when a long body has no room to turn round, and when it has again. */
void lp_trip_watch_room(Trip *trip, const Progress *progress);

/* All of that, for one that has been neither blocked nor in trouble. */
void lp_mover_note_lane(Mover *mover);

#endif
