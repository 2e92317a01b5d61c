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
    lope_vec shoved;       /* the velocity of a solid that pushed it in a fall, along the push */
    bool changed_mode;     /* or its velocity, other than by steering and walls */
} Trip;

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

/* Lets the drift catch up with a flow. */
void lp_mover_drift(Mover *mover, lope_vec flow);

/* The velocity of the ground under a walker, in this tick. */
lope_vec lp_trip_ground_velocity(const Trip *trip);

/* Takes the size that the settings ask for, or as much of it as there is room for. */
bool lp_mover_resize(Mover *mover, const Surroundings *around);

/* Gets a body out of what it is inside. True while that takes the whole of its tick. */
bool lp_trip_recover(Trip *trip, Progress *progress);

/* Notices when a long body has no room to turn round, and when it has again. */
void lp_trip_watch_room(Trip *trip, const Progress *progress);

#endif
