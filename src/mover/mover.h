/* A mover is an agent, a controller and a pose. In a tick, data flows through them one way:
 *
 *     agent -> MoveRequest -> controller -> MoveResult -> pose
 *       ^                                       |
 *       +------------- next tick ---------------+
 *
 * A mover knows no world, and in a phase of the tick it writes only itself. */
#ifndef LOPE_MOVER_MOVER_H
#define LOPE_MOVER_MOVER_H

#include "agent/agent.h"
#include "mover/foothold.h"
#include "pose/legs/legs.h"

#include "pose/rig/rig.h"

/* What the events have said of a mover so far. */
typedef struct Reported {
    const char *mode;
    bool pivoting;
    uint32_t pivots;
} Reported;

/* How a mover's network role lets it take part in the world's ticks. */
typedef enum Presence {
    PRESENCE_FULL,
    PRESENCE_ALONE, /* it ticks by itself, as its client's input arrives */
    PRESENCE_SHOWN  /* it only shows the poses that its authority sends */
} Presence;

typedef struct NamedInput {
    Values input, held;
} NamedInput;

/* The members are in the order of how often a tick reads them, up to the controller's first. */
typedef struct Mover {
    uint64_t serial; /* how many movers were added before it */
    char *name;
    SettingMask overridden;
    void *user;        /* the host's */
    struct Link *link; /* the network role's state; NULL for a plain authority */
    uint64_t random;
    NamedInput *named;       /* NULL until its first named input, or a role that lists some */
    Trail *trail;            /* NULL until its first keep_with */
    Foothold *foothold;      /* NULL until its world's first reload of a mesh */
    lope_model *model;       /* NULL for none */
    JointCache *joint_cache; /* there with a model */

    Pose pose;
    Reported reported;
    Ending ending;        /* of the last order, until the event is raised */
    lope_point ended_for; /* its goal */

    lope_mover handle; /* null once the mover is removed */
    Presence presence;
    uint32_t member; /* the index in this tick's crowd */
    bool sleeping;   /* the last tick changed only the age, and nothing has been asked since */
    bool has_news;   /* between the move and the report: there may be events to raise */
    Legs *legs;      /* NULL until it first has legs */
    Agent *agent;    /* NULL until its first order */
    Controller controller; /* last; see the end of Controller */
} Mover;

static inline const Settings *mover_settings(const Mover *mover) {
    return controller_settings(&mover->controller);
}

static inline const Settings *mover_tuned(const Mover *mover) {
    return controller_tuned(&mover->controller);
}

static inline lope_point mover_feet(const Mover *mover) {
    return mover->controller.stance.feet;
}

static inline lope_vec mover_up(const Mover *mover) {
    return controller_up(&mover->controller);
}

static inline size_t mover_leg_count(const Mover *mover) {
    return mover->legs ? mover->legs->layout.count : 0;
}

static inline const Agent *mover_agent(const Mover *mover) {
    return mover->agent ? mover->agent : &lp_no_agent;
}

static inline const Order *mover_order(const Mover *mover) {
    return &mover_agent(mover)->order;
}

static inline bool mover_has_order(const Mover *mover) {
    return mover->agent && mover->agent->order.kind != ORDER_NONE;
}

static inline bool mover_in_sequence(const Mover *mover) {
    return mover->agent && sequence_runs(&mover->agent->sequence);
}

static inline void mover_drop_order(Mover *mover) {
    if (mover->agent) lp_agent_stop(mover->agent);
}

/* A named input; 0 if it was not given. */
static inline double mover_value(const Mover *mover, size_t place) {
    return mover->controller.input.given >> place & 1 ? mover->named->input.items[place] : 0;
}

static inline void mover_give_value(Mover *mover, size_t place, double value) {
    mover->named->input.items[place] = value;
    mover->controller.input.given |= UINT32_C(1) << place;
}

/* Saves the host's input, and restores it for each later tick of an advance. */
static inline void mover_hold_input(Mover *mover) {
    Controller *controller = &mover->controller;
    controller->held = controller->input;
    if (input_has_extras(&controller->input)) controller->extras->held = controller->extras->input;
    if (controller->input.given) mover->named->held = mover->named->input;
}

static inline void mover_repeat_input(Mover *mover) {
    Controller *controller = &mover->controller;
    controller->input = controller->held;
    if (input_has_extras(&controller->held)) controller->extras->input = controller->extras->held;
    if (controller->held.given) mover->named->input = mover->named->held;
}

/* ---- parts.c: what many movers never need is allocated by its first use, and then kept ---- */

/* False without memory. */
bool lp_mover_need_agent(Mover *mover, const lope_allocator *allocator);
bool lp_mover_need_trail(Mover *mover, const lope_allocator *allocator);
bool lp_mover_need_named(Mover *mover, const lope_allocator *allocator);
bool lp_mover_need_legs(Mover *mover, const lope_allocator *allocator);

/* Takes from `old` the parts that the mover lacks, and resets them. */
void lp_mover_inherit_parts(Mover *mover, Mover *old);

void lp_mover_free_parts(Mover *mover, const lope_allocator *allocator);

/* ---- mover.c ---- */

/* Puts new settings in force. */
void lp_mover_configure(Mover *mover);

/* Teleports the mover. Adding a mover does this too. */
void lp_mover_place(Mover *mover, lope_point feet, const lope_frame *frame);

/* Tells the order which way is up at the goal. True if that direction has changed. */
bool lp_mover_find_goal_up(Mover *mover, const Gravity *gravity);

/* Works out the aim and the facts. Call it again after every change of input or order. */
void lp_mover_sense(Mover *mover);

/* Steers and moves the mover for one tick. False without memory. */
bool lp_mover_tick(Mover *mover, const Crowd *crowd, Surroundings *around);

/* Replaces lp_mover_tick for a mover that has been given its stance and velocity. False without
 * memory. */
bool lp_mover_act_out(Mover *mover, const Surroundings *around);

/* ---- crowd.c ---- */

/* Copies the movers into the crowd, which stays empty if none cares about another. False without
 * memory. */
bool lp_crowd_take(Crowd *crowd, Mover *const *movers, size_t count);

/* Updates the members' platform velocities, once the solids have moved. */
void lp_crowd_follow_platforms(Crowd *crowd, Mover *const *movers, size_t count,
                               const CollisionWorld *collision);

/* A mover as the goal of another. */
Goal lp_mover_as_goal(const Mover *goal, const Mover *seeker);

void lp_mover_describe_body(Member *member, const Mover *mover);

/* Takes all the bodies, without what they are after. There must be one. False without memory. */
bool lp_crowd_take_bodies(Crowd *crowd, Mover *const *movers, size_t count);

void lp_mover_track_leader(Mover *mover, const Mover *leader, const Surroundings *around);

/* The shortest move that takes a mover out of another, as they now stand; zero if they do not
 * overlap. */
lope_vec lp_mover_way_out_of(const Mover *mover, const Mover *other);

/* ---- predict.c and prefetch.c ---- */

typedef struct PredictionWorld {
    const CollisionWorld *collision;
    const VolumeList *volumes;
    const Gravity *gravity;
    /* Takes a copy of the mover's agent through a tick of its sequence. False without memory. */
    bool (*advance_sequence)(const lope_world *world, const Mover *mover, Agent *agent,
                             const Controller *body);
    const lope_world *world;
} PredictionWorld;

/* False without memory for a path. */
bool lp_mover_predict(const Mover *mover, const PredictionWorld *around, double seconds,
                      lope_place *place);

/* Prefetches what the move will read, or what a new input will. Thousands of movers do not fit in a
 * processor's cache, and waiting for each line in turn would be a third of the tick. */
void lp_mover_prefetch(const Mover *mover);
void lp_mover_prefetch_input(const Mover *mover);

#endif
