/* One body: its settings, input and order, and its part in each phase of the tick. It knows no
 * world and no other mover, and in a phase it writes only itself. */
#ifndef LOPE_MOVER_MOVER_H
#define LOPE_MOVER_MOVER_H

#include "gravity/field.h"
#include "mover/animation.h"
#include "mover/parts.h"
#include "nav/trace.h"
#include "tuning/shared.h"

/* m/s. No body goes faster, whatever it is told. */
#define SPEED_LIMIT 2000.0

/* The sine above which a constraint's plane does not hold the vertical. */
#define TILTED 1e-6

typedef enum Mode {
    MODE_NONE,
    MODE_WALK,
    MODE_FALL,
    MODE_FLY,
    MODE_SWIM,
    MODE_EXTERNAL,
    MODE_NAV_WALK,
    MODE_CUSTOM
} Mode;

/* What happened to it in a tick, for the world to raise as events. */
typedef struct PendingEvents {
    bool any; /* of the members below; most ticks have none */
    Outcome outcome;
    bool jumped, left_ground, landed;
    double landing_speed;
    lope_solid landed_on, crushed_by;
    double hit_speeds[MOST_HITS]; /* above 0 for each of its hits that is new */
    double shoves[MOST_HITS];     /* N s, for each of its hits that is dynamic */
    bool weighed;                 /* its ground has a mass, so its weight is among the pushes */
} PendingEvents;

/* What the events have said of it so far. */
typedef struct Reported {
    const char *mode;
    bool pivoting;
    uint32_t pivots;
} Reported;

typedef struct Jumping {
    Jump asked;
    double waits;  /* seconds for which `asked` still waits for the ground; negative for none */
    double coyote; /* seconds for which it may still jump, though it has left the ground */
    /* These are for a jump that is still rising, and else 0. */
    double gravity_scale; /* at its take-off */
    double share;         /* of its speed that a lesser scale leaves it */
    bool uphill;          /* it was made to clear rising ground */
} Jumping;

/* Climbing out of water. */
typedef struct Clamber {
    double rise, across; /* metres left: up, and then on until its middle is over the bank */
    double time;         /* seconds left to get a footing; 0 when it is not climbing */
} Clamber;

/* Getting out of a place that it does not fit in. */
typedef struct Trouble {
    double inside_for;  /* seconds */
    double next_search; /* the `inside_for` at which it looks again for a way out */
    bool escaping;
    bool reported;
    lope_point way_out;
    Pin pin;
    bool cramped;       /* it has no room to turn round, and backs out */
    bool turning_round; /* it has backed out, and turns before it goes on */
    lope_vec lane;      /* its heading before it tried to turn */
} Trouble;

/* What the host has said of a body in mode external, since the last tick. */
typedef struct Placing {
    lope_point from; /* in a fall, where that began */
    bool held_back;
} Placing;

/* A surface that it has hit, and its age when it last touched it. */
typedef struct Met {
    lope_vec normal;
    double age;
} Met;

typedef struct LastGoTo {
    lope_point goal;
    lope_vec facing;
    double time;          /* its age then */
    bool reached;         /* it got there, or as near as those that were there first let it */
    double refused_until; /* its age, till which the same goal is not planned for again */
} LastGoTo;

/* How its role lets it take part in the world's ticks. */
typedef enum Presence {
    PRESENCE_FULL,
    PRESENCE_ALONE, /* it has ticks of its own, as its client's input arrives */
    PRESENCE_SHOWN  /* it is only put where its authority was */
} Presence;

/* What every phase reads comes first, then what a plain walking tick needs, and then the rest. */
typedef struct Mover {
    lope_mover handle; /* null once it is removed */
    Presence presence;
    Mode mode;
    bool placed; /* it was put here, and has yet to look for the ground */
    bool unseen; /* it has yet to have a tick */
    bool sensed; /* its facts are up to date */
    bool
        sleeping; /* a whole tick changed nothing but its age, and it has been told nothing since */
    bool has_news; /* between the move and the report: there may be events to raise */
    bool has_own_gravity;
    bool resized; /* `size` and `body` may not be what the settings ask for */
    bool wants_crouch, crouched;
    bool righting;            /* its up has yet to reach the true one */
    bool thrown;              /* its fall did not begin with its own jump or step */
    bool rolling;             /* about its heading, on the way there */
    uint32_t member;          /* its place in this tick's crowd */
    uint64_t settled_version; /* the collision world's version while standing still would change
                                 nothing; else 0 */
    double dt;                /* of the tick that its facts are for */
    double age;               /* s */
    lope_vec gravity;         /* before any scale */
    Parts parts;
    SharedTuning *tuned; /* `base` with the overrides on top */

    lope_steering steering; /* its settings are among `tuned`'s, or its extras' */
    Aim aim;
    Stance stance;
    lope_vec constraint; /* the normal of its plane; zero for none */
    lope_vec carried; /* the part of its velocity that a platform gives it, or gave it as it left */
    lope_vec drift;   /* the part that a flow gives it, except in a fall */
    lope_vec velocity;   /* in all */
    lope_vec true_up;    /* against gravity; with none, as it was */
    lope_vec setback;    /* how far the last turn of its up swung its feet */
    lope_vec shunted;    /* how far solids have pushed it, until that is passed on; then zero */
    double carried_turn; /* degrees/s that its platform turns it at */
    Ground ground;
    size_t hit_count;
    Size size;
    Body body;
    Drive drive;
    lope_vec wanted_velocity; /* what steering has got up to, of what `drive` wants */
    lope_frame heading;       /* the frame after the turn that steering asks for */
    lope_vec pivot_look;
    Jumping jumping;
    Trouble trouble;
    Animation animation;
    Stance earlier;       /* before the last tick, for drawing */
    MoveInput last_stick; /* these two are for predicting */
    Levers last_levers;
    Input input; /* for this tick */
    Input held;  /* the host's, for every tick of an advance */
    Reported reported;
    Medium medium;
    PendingEvents pending; /* such a tick reads only its start */

    uint64_t serial; /* how many movers were added before it */
    char *name;
    SharedTuning *base;
    SettingMask overridden;
    struct Link *link; /* the world's, for its role; NULL for a plain authority */
    uint64_t random;
    const char *custom_mode; /* its name, which the world keeps */
    lope_field field;        /* the one that holds for it */
    lope_vec own_gravity;
    lope_point constraint_point;
    Clamber clamber;
    NodeId node; /* of its surface, that it was last near */
    union {
        double hover; /* in nav_walk: metres above the surface that it has yet to sink */
        double press; /* on ground with a mass: m/s downward that the ground has yet to take up */
    };
    Placing placing;
    LastGoTo last_go_to;
    uint64_t placings; /* times that it has been put somewhere at once */
    Met met[MOST_HITS];
    Hit hits[MOST_HITS]; /* last, since a restore copies only those in use */

    /* A restore replaces all of the above at once; see snapshot/movers.c. */
    ShapeCache cache;
} Mover;

/* What a mover needs of its world. */
typedef struct Surroundings {
    const CollisionWorld *collision;
    const Gravity *gravity;
    const VolumeList *volumes;
    WalkMemory *memory;
    const SurfaceList *surfaces;
    const Bounds *bounds; /* only in the move */
} Surroundings;

/* Those in force: with this tick's scales, and for crouching or swimming. */
static inline const Settings *mover_settings(const Mover *mover) {
    return mover->steering.settings;
}

static inline const Settings *mover_tuned(const Mover *mover) {
    return &mover->tuned->tuning.settings;
}

static inline const lope_allocator *mover_allocator(const Mover *mover) {
    return &mover->tuned->tuning.allocator;
}

static inline const Errand *mover_errand(const Mover *mover) {
    return mover->parts.errand ? mover->parts.errand : &lp_no_errand;
}

static inline const Order *mover_order(const Mover *mover) {
    return &mover_errand(mover)->order;
}

static inline const Dodge *mover_dodge(const Mover *mover) {
    return &mover_errand(mover)->dodge;
}

static inline bool mover_has_order(const Mover *mover) {
    return mover->parts.errand && mover->parts.errand->order.kind != ORDER_NONE;
}

/* These two are for changing, and only for a mover that has been given an order at some time. */
static inline Order *own_order(Mover *mover) {
    return &mover->parts.errand->order;
}

static inline Dodge *own_dodge(Mover *mover) {
    return &mover->parts.errand->dodge;
}

static inline void mover_drop_order(Mover *mover) {
    if (mover->parts.errand) lp_order_clear(own_order(mover));
}

/* Only while one of its input's flags for them is set. */
static inline const Extras *mover_extras(const Mover *mover) {
    return &mover->parts.extras->input;
}

static inline const Scales *mover_scales(const Mover *mover) {
    return mover->input.scaled ? &mover_extras(mover)->scales : &lp_no_scales;
}

static inline const Scales *mover_last_scales(const Mover *mover) {
    return mover->parts.extras ? &mover->parts.extras->last_scales : &lp_no_scales;
}

/* A named input; 0 if it was not given. */
static inline double mover_value(const Mover *mover, size_t place) {
    return mover->input.given >> place & 1 ? mover->parts.named->input.items[place] : 0;
}

static inline void mover_give_value(Mover *mover, size_t place, double value) {
    mover->parts.named->input.items[place] = value;
    mover->input.given |= UINT32_C(1) << place;
}

/* Copies its input to what is held, and back. */
static inline void mover_hold_input(Mover *mover) {
    const Parts *parts = &mover->parts;
    mover->held = mover->input;
    if (input_has_extras(&mover->input)) parts->extras->held = parts->extras->input;
    if (mover->input.given) parts->named->held = parts->named->input;
}

static inline void mover_repeat_input(Mover *mover) {
    const Parts *parts = &mover->parts;
    mover->input = mover->held;
    if (input_has_extras(&mover->held)) parts->extras->input = parts->extras->held;
    if (mover->held.given) parts->named->input = parts->named->held;
}

static inline lope_vec mover_up(const Mover *mover) {
    return mover->stance.frame.up;
}

/* Whether its constraint keeps it from falling straight down. */
static inline bool mover_is_held_up(const Mover *mover) {
    return fabs(vec_dot(mover->constraint, mover_up(mover))) > TILTED;
}

static inline bool mover_changes_mode_itself(const Mover *mover) {
    return mover->mode == MODE_WALK || mover->mode == MODE_FALL || mover->mode == MODE_SWIM;
}

static inline bool mover_is_on_ground(const Mover *mover) {
    return mover->mode == MODE_WALK || mover->mode == MODE_NAV_WALK;
}

/* On the ground, and not on another mover. */
static inline bool mover_stands(const Mover *mover) {
    return mover_is_on_ground(mover) && !is_mover(mover->ground.solid);
}

/* Marks the tick as eventful, for whoever is about to note why. */
static inline PendingEvents *mover_notes(Mover *mover) {
    mover->pending.any = true;
    return &mover->pending;
}

/* Its velocity without what a platform or a flow adds. */
static inline lope_vec mover_own_velocity(const Mover *mover) {
    return vec_sub(vec_sub(mover->velocity, mover->carried), mover->drift);
}

const char *lp_mover_mode_name(const Mover *mover);

/* Puts a new `tuned` in force. */
void lp_mover_configure(Mover *mover);

/* Its settings in its present mode; and those under some scales, which it writes to `room`. */
static inline const Settings *mover_unscaled(const Mover *mover) {
    if (mover->mode == MODE_SWIM) return &mover->tuned->swimming;
    return mover->crouched && mover->mode == MODE_WALK ? &mover->tuned->stooping
                                                       : mover_tuned(mover);
}
const Settings *lp_mover_scale(const Mover *mover, const Scales *scales, Settings *room);

/* The factor on gravity, and gravity with it. */
double lp_gravity_scale(const Scales *scales);
lope_vec lp_mover_gravity(const Mover *mover, const Scales *scales);

/* Puts it somewhere at once, as when it is added. */
void lp_mover_place(Mover *mover, lope_point feet, const lope_frame *frame);

/* Keeps its velocity, except in mode none. */
void lp_mover_set_mode(Mover *mover, Mode mode);

void lp_mover_set_velocity(Mover *mover, lope_vec velocity);

/* True if that is a change. */
bool lp_mover_crouch(Mover *mover, bool crouch);

/* What its settings and its wish to crouch ask for. */
Size lp_mover_wanted_size(const Mover *mover);

/* Takes it off the ground, with its velocity. */
void lp_mover_take_off(Mover *mover);

/* Finds out whether a mover that was placed is standing, falling or swimming. False without memory.
 */
bool lp_mover_look_round(Mover *mover, const Surroundings *around);

Traveller lp_mover_traveller(const Mover *mover);

/* What its order and a stick add up to; what having no room to turn makes of that; and both. */
void lp_mover_free_aim(const Mover *mover, const Order *order, const MoveInput *stick,
                       const Traveller *traveller, Aim *aim);
void lp_mover_back_out(const Mover *mover, Aim *aim, const Traveller *traveller);
void lp_mover_aim(const Mover *mover, const Order *order, const MoveInput *stick,
                  const Traveller *traveller, Aim *aim);

/* Starts fetching what its move will read, or else what a new input will. Thousands of movers do
 * not fit in a processor's cache, and waiting for each line in turn would be a third of the tick.
 */
void lp_mover_prefetch(const Mover *mover);
void lp_mover_prefetch_input(const Mover *mover);

/* Whether this tick, so far, would again change nothing but its age. */
bool lp_mover_still_sleeps(Mover *mover, const CollisionWorld *collision);

/* The phases, in order. Sensing may be repeated: it is, after every change of input or order.
 * The other two are false if the allocator refused them something. */
void lp_mover_sense(Mover *mover);
bool lp_mover_steer(Mover *mover, const Surroundings *around);
bool lp_mover_move(Mover *mover, const Surroundings *around);

/* In place of those, for one that has been given its stance and velocity: works out what is round
 * it, its facts and its animation. False without memory. */
bool lp_mover_act_out(Mover *mover, const Surroundings *around);

/* Turns the tick's impulses, forces and jump into velocity. */
void lp_mover_take_forces(Mover *mover, const Surroundings *around);
void lp_mover_take_jump(Mover *mover, const Surroundings *around);

/* Whether ground that rises under a velocity is a slope that goes on, and not a bump or a crest. */
bool lp_mover_is_on_a_rise(const Mover *mover, const Surroundings *around, const Ground *ground,
                           lope_vec velocity);

/* What the tick's forces and the wind add to gravity. */
lope_vec lp_mover_acceleration(const Mover *mover);

/* In flight or water, limits its speed along the floor to leave room for rising, and returns how
 * fast it wants to rise. */
double lp_mover_plan_rise(const Mover *mover, lope_steering *steering, const Aim *aim,
                          const Traveller *traveller);

/* The change that it can make to its level velocity in a tick in the air. */
lope_vec lp_air_control(const Settings *settings, const Aim *aim, lope_vec level, lope_vec wanted,
                        double dt);

/* Changes between swimming and the other modes, by its immersion. */
void lp_mover_meet_water(Mover *mover);

/* Pushes it aside after its move, as far as solids allow. False without memory. */
bool lp_mover_shunt(Mover *mover, const Surroundings *around, lope_vec push);

/* How the solid that it stood on has moved in this tick. */
lope_motion lp_mover_platform_motion(const Mover *mover, const CollisionWorld *collision);

/* The move itself, in whichever mode. False without memory. */
bool lp_mover_travel(Mover *mover, const Surroundings *around, Progress *progress);

/* The navigation surface for its body, or NULL. */
Surface *lp_mover_own_surface(const Mover *mover, const Surroundings *around);

/* The one that it uses, which is a stand-in while its own is built; and where it is on that. */
Surface *lp_mover_surface(const Mover *mover, const Surroundings *around);
Spot lp_mover_spot(Mover *mover, const Surface *surface);

/* Into mode nav_walk, which is false if it is not on a surface; and out of it, which is false
 * without memory. */
bool lp_mover_enter_surface(Mover *mover, const Surroundings *around);
bool lp_mover_leave_surface(Mover *mover, const Surroundings *around);
bool lp_mover_nav_walk(Mover *mover, const Surroundings *around, Progress *progress);

void lp_mover_feel_gravity(Mover *mover, const Gravity *gravity);

/* Turns its frame after the gravity where it now is. False without memory. */
bool lp_mover_keep_upright(Mover *mover, const Surroundings *around);

/* The up that it would have with its feet at a point. */
lope_vec lp_mover_up_at(const Mover *mover, const Gravity *gravity, lope_point feet);

/* Tells its order which way is up at the goal. True if that has changed. */
bool lp_mover_find_goal_up(Mover *mover, const Gravity *gravity);

lope_place lp_mover_predict(const Mover *mover, const CollisionWorld *collision,
                            const Gravity *gravity, double seconds);

double lp_mover_random(Mover *mover);

/* Between its last two ticks: 0 is the earlier, and 1 the later. */
lope_pose lp_mover_drawn(const Mover *mover, double blend);

#endif
