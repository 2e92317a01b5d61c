/* One mover's move in one tick, while it is being worked out. */
#ifndef LOPE_CONTROLLER_MOVE_CONTEXT_H
#define LOPE_CONTROLLER_MOVE_CONTEXT_H

#include "controller/controller.h"

/* m/s at which a body is eased out of something that it is inside. */
#define EASING_SPEED 4.0

/* Degrees of a turn that may be lost to rounding. */
#define TURN_NOISE 1e-9

typedef struct MoveContext {
    Controller *controller;
    const Surroundings *around;
    Walker walker;
    double time; /* left of the tick */
    double turn; /* left to make */
    double turned;
    lope_vec velocity;     /* that it moves at, before the hits take their share. On the ground, a
                              platform's is not in it */
    lope_vec acceleration; /* in a fall */
    lope_vec made;         /* of its next step, already */
    lope_vec made_up;      /* of the velocity that walls took, along them */
    lope_vec shoved;       /* the velocity of a solid that pushed it in a fall, along the push */
    bool changed_mode;     /* or its velocity, other than by steering and walls */
    bool at_ledge;         /* it was turned back from one */
    bool out_of_memory;    /* the allocator refused it something */
    lope_shape *planes;    /* room for MOST_FENCES */

    /* For solids that have a mass; see momentum.h. */
    lope_solid shared_with;              /* the ground that it set off on, if that is one */
    lope_vec carried;                    /* what its ground gave it as it set off */
    lope_vec ground_shift;               /* by which that rose faster than it could lift it */
    lope_solid shoved_before[MOST_HITS]; /* what blocked it in the last tick */
} MoveContext;

/* The part of a hit that is a ledge. */
enum { NO_SEPARATION_PLANE = MOST_SEPARATION_PLANES };

static inline bool move_was_refused_turn(const MoveContext *move) {
    return fabs(move->turned - move->controller->drive.turn) > TURN_NOISE;
}

/* Half of the tick's change of velocity goes into a fall's step: the arc is exact at any rate. */
static inline lope_vec move_arc(const MoveContext *move) {
    return vec_scale(vec_add_scaled(move->velocity, move->acceleration, move->time / 2),
                     move->time);
}

/* What is left to make of a step. */
static inline lope_vec move_take(MoveContext *move, lope_vec step) {
    step = vec_sub(step, move->made);
    move->made = VEC_ZERO;
    return step;
}

typedef struct ModeRules {
    const char *name;
    void (*move)(Controller *controller, const Surroundings *around, MoveResult *result);

    /* For lp_move_through_solids: the velocity that the body sets off with, its own part of the
     * move, and what it keeps of that velocity. */
    lope_vec (*velocity)(Controller *controller);
    void (*advance)(MoveContext *move);
    void (*finish)(MoveContext *move);
} ModeRules;

extern const ModeRules lp_modes[]; /* by Mode */

void lp_move_through_solids(Controller *controller, const Surroundings *around, MoveResult *result);
void lp_move_over_surface(Controller *controller, const Surroundings *around, MoveResult *result);

lope_vec lp_walking_velocity(Controller *controller);
lope_vec lp_falling_velocity(Controller *controller);
lope_vec lp_floating_velocity(Controller *controller);
void lp_move_on_foot(MoveContext *move); /* walking and falling, and from one into the other */
void lp_move_afloat(MoveContext *move);  /* flying, swimming and custom modes */
void lp_move_end_on_foot(MoveContext *move);
void lp_move_end_afloat(MoveContext *move);

/* In place of a move, for a walker with nothing in its way. False, with nothing done, for any
 * other. */
bool lp_controller_walk_in_the_open(Controller *controller, const Surroundings *around,
                                    lope_vec velocity, MoveResult *result);

/* Steps out of the bodies that it overlaps, and puts up the separation planes; and afterwards, says
 * whose each hit is. */
void lp_move_meet_others(MoveContext *move);
void lp_move_name_others(MoveContext *move);

/* Whether one of its hits is a mover. */
bool lp_move_meets_mover(const MoveContext *move);

/* Accounts for a push that a moving solid or a carried mover has given the body. */
void lp_move_take_push(MoveContext *move, lope_vec push);

/* The farthest that other movers can push a body in a tick. */
double lp_separation_reach(const Separation *separation, double dt);

/* The separation plane of the mover that this one stands on; NULL if that has gone. */
const SeparationPlane *lp_move_bearer(const MoveContext *move);

/* After a move from `start` that was blocked, makes up along the walls for what they took. */
void lp_move_slide_on(MoveContext *move, lope_point start);

/* The part of the velocity that it wants which lies along one that it has. Zero for a body that
 * does not need to make up for walls. */
lope_vec lp_controller_wanted_along(const Controller *controller, lope_vec velocity);

/* The most of its speed that it keeps along walls, which leave `left` of the speed that it wants.
 */
double lp_sliding_speed(double speed, double wanted, double left);

/* Whether the body must not go over an edge; and a stride that slides along one instead. */
bool lp_controller_minds_ledges(const Controller *controller);
double lp_move_stride_safely(MoveContext *move, const Stride *stride);

/* What is left of a step along an edge, for each of the ways that the edge may run. The first is
 * the step itself. */
enum { SIDESTEPS = 9 };
lope_vec lp_sidestep(lope_vec step, lope_vec up, int index);

/* Lets the drift catch up with a flow. */
void lp_controller_drift(Controller *controller, lope_vec flow);

/* The velocity of the ground under a walker, in this tick. */
lope_vec lp_move_ground_velocity(const MoveContext *move);

/* Takes the size that the settings ask for, or as much of it as there is room for. */
bool lp_controller_resize(Controller *controller, const Surroundings *around);

/* All of it, for a body whose room is the host's concern. */
void lp_controller_resize_at_once(Controller *controller);

/* Gets a body out of what it is inside. True while that takes the whole of its tick. */
bool lp_move_recover(MoveContext *move, MoveResult *result);

/* Notices when a long body has no room to turn round, and when it has again. */
void lp_move_watch_room(MoveContext *move, const MoveResult *result);

/* All of that, for one that has been neither blocked nor in trouble. */
void lp_controller_note_lane(Controller *controller);

/* Keeps the way that its aim leads, before anything turns that aim aside. */
void lp_controller_note_way(Controller *controller);

/* Turns an aim round, for a body that has no room to turn. */
void lp_controller_back_out(const Controller *controller, Aim *aim, const Traveller *traveller);

void lp_controller_take_jump(Controller *controller, const Surroundings *around);

/* Whether ground that rises under a velocity is a slope that goes on, and not a bump or a crest. */
bool lp_controller_is_on_a_rise(const Controller *controller, const Surroundings *around,
                                const Ground *ground, lope_vec velocity);

/* Changes between swimming and the other modes, by the body's immersion. */
void lp_controller_meet_water(Controller *controller);

/* Turns the body's frame after the gravity where it now is. False without memory. */
bool lp_controller_keep_upright(Controller *controller, const Surroundings *around);

#endif
