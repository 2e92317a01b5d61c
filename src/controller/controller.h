/* The character controller: one body, with its modes, its ground and the forces on it. It turns a
 * MoveRequest and direct input into a MoveResult, and knows nothing of orders, routes or other
 * movers. In a phase of the tick a controller writes only itself. */
#ifndef LOPE_CONTROLLER_CONTROLLER_H
#define LOPE_CONTROLLER_CONTROLLER_H

#include "controller/input.h"
#include "controller/request.h"
#include "controller/separation.h"
#include "controller/volume.h"
#include "gravity/field.h"
#include "nav/trace.h"
#include "steer/course.h"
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

/* What happened to the body in a tick, for the world to raise as events. */
typedef struct PendingEvents {
    bool any; /* of the members below; most ticks have none */
    bool jumped, left_ground, landed;
    double landing_speed;
    lope_solid landed_on, crushed_by;
    double hit_speeds[MOST_HITS]; /* above 0 for each hit that is new */
    double shoves[MOST_HITS];     /* N s, for each hit on a dynamic solid */
    bool weighed;                 /* the ground has a mass, so the weight is among the pushes */
} PendingEvents;

/* What the body does to a solid that has a mass. */
typedef struct SolidPush {
    lope_solid solid;
    lope_point point;
    lope_vec impulse, shift;
} SolidPush;

typedef struct Jumping {
    Jump asked;
    double waits;  /* seconds for which `asked` still waits for the ground; negative for none */
    double coyote; /* seconds of coyote time left: a jump is allowed just after a ledge */
    /* These are for a jump that is still rising, and else 0. */
    double gravity_scale; /* at take-off */
    double share;         /* of the jump's speed that is left under a lower gravity scale */
    bool uphill;          /* the jump was made faster, to clear rising ground */
} Jumping;

/* Climbing out of water. */
typedef struct Clamber {
    double rise, across; /* metres left: up, then on until the middle is over the bank */
    double time;         /* seconds left to get a footing; 0 when not climbing */
} Clamber;

/* Getting out of a solid that the body is inside. */
typedef struct Depenetration {
    double inside_for;  /* seconds */
    double next_search; /* the `inside_for` at which a way out is next looked for */
    bool escaping;
    bool reported;
    lope_point way_out;
    Pin pin;
} Depenetration;

/* Where a long body has no room to turn round, the body backs out and then turns. */
typedef struct TurningRoom {
    bool cramped;       /* the body is backing out */
    bool turning_round; /* the body has backed out, and turns before going on */
    bool faces;         /* `way` is a heading to turn to on the spot */
    lope_vec way;       /* the wanted direction; zero if the body needs no room */
    lope_vec lane;      /* the heading before the body tried to turn */
} TurningRoom;

/* What the host has said of a body in mode external, since the last tick. */
typedef struct Placing {
    lope_point from; /* in a fall, where the fall began */
    bool held_back;
} Placing;

/* A surface that the body has hit, and the body's age when it last touched that surface. */
typedef struct RecentHit {
    lope_vec normal;
    double age;
} RecentHit;

/* The input that many bodies never get. The first call that needs it allocates it. */
typedef struct ExtraInput {
    Extras input, held;
    Scales last_scales; /* for predicting */
    Settings scaled;    /* in force in a tick that has scales */
} ExtraInput;

/* What every phase reads comes first, then what a plain walking tick needs, and then the rest. */
typedef struct Controller {
    Mode mode;
    bool placed; /* the body was teleported, and has yet to look for the ground */
    bool unseen; /* the body has yet to have a tick */
    bool sensed; /* the steering's facts are up to date */
    bool has_own_gravity;
    bool resized; /* `size` and `body` may not be what the settings ask for */
    bool wants_crouch, crouched;
    bool righting;            /* the body's up has yet to reach `true_up` */
    bool thrown;              /* the fall did not begin with a jump or a step */
    bool rolling;             /* about the heading, on the way to `true_up` */
    uint64_t settled_version; /* of the solids, while standing still would change nothing; else 0 */
    double dt;                /* of the tick that the facts are for */
    double age;               /* s */
    lope_vec gravity;         /* before any scale */
    ExtraInput *extras;       /* may be NULL */
    Visits *visits;           /* NULL until the world has a volume */
    SharedTuning *tuned;      /* `base` with the overrides on top */

    lope_steering steering; /* its settings are among those of `tuned` or `extras` */
    MoveRequest request;
    Stance stance;
    lope_vec constraint; /* the normal of the plane that holds the body; zero for none */
    lope_vec carried;    /* the part of `velocity` from a platform, kept after leaving it */
    lope_vec drift;      /* the part from wind or a current, except in a fall */
    lope_vec velocity;   /* the total, in the world */
    lope_vec true_up;    /* against gravity; unchanged in zero gravity */
    lope_vec setback;    /* how far the last change of up swung the feet */
    lope_vec shunted;    /* the push from solids that is yet to be passed on to other movers */
    double carried_turn; /* degrees/s at which the platform turns the body */
    Ground ground;
    size_t hit_count;
    Size size;
    Body body;
    Drive drive;
    lope_vec wanted_velocity; /* the part of `drive.wanted` that steering has reached */
    lope_frame heading;       /* the frame after the turn that steering asks for */
    lope_vec pivot_look;
    Jumping jumping;
    Depenetration inside;
    TurningRoom room;
    Stance earlier;       /* before the last tick, for drawing */
    MoveInput last_stick; /* these two are for predicting */
    SteerOverrides last_overrides;
    Input input; /* for this tick */
    Input held;  /* the host's, for every tick of an advance */
    Medium medium;
    PendingEvents pending; /* a plain tick reads only its start */

    LP_ARRAY(SolidPush) pushes; /* of this tick, until they are reported */
    SharedTuning *base;
    const char *custom_mode; /* the mode's name, which the world owns */
    lope_field field;        /* the gravity field in force */
    lope_vec own_gravity;
    lope_point constraint_point;
    Clamber clamber;
    union {
        double hover; /* in nav_walk: metres of the feet above the surface */
        double press; /* on ground with a mass: m/s downward that the ground has yet to take up */
    };
    Placing placing;
    uint64_t placings; /* a count of teleports */
    RecentHit met[MOST_HITS];
    Hit hits[MOST_HITS]; /* last, since a restore copies only those in use */

    /* A restore replaces all of the above at once; see snapshot/movers.c. */
    ShapeCache cache;
} Controller;

/* What a controller needs of its world. */
typedef struct Surroundings {
    const CollisionWorld *collision;
    const Gravity *gravity;
    const VolumeList *volumes;
    WalkMemory *memory;
    const SurfaceList *surfaces;
    const Separation *separation; /* only in the move */
} Surroundings;

/* ---- Reading ---- */

/* The settings in force: with this tick's scales, and for crouching or swimming. */
static inline const Settings *controller_settings(const Controller *controller) {
    return controller->steering.settings;
}

static inline const Settings *controller_tuned(const Controller *controller) {
    return &controller->tuned->tuning.settings;
}

/* For a query between ticks: `body` takes a new mask only in the next tick. */
static inline uint32_t controller_mask(const Controller *controller) {
    return settings_mask(controller_tuned(controller));
}

/* The settings of the present mode, without scales. */
static inline const Settings *controller_unscaled(const Controller *controller) {
    if (controller->mode == MODE_SWIM) return &controller->tuned->swimming;
    return controller->crouched && controller->mode == MODE_WALK ? &controller->tuned->crouching
                                                                 : controller_tuned(controller);
}

static inline const lope_allocator *controller_allocator(const Controller *controller) {
    return &controller->tuned->tuning.allocator;
}

/* Valid only while input_has_extras is true. */
static inline const Extras *controller_extras(const Controller *controller) {
    return &controller->extras->input;
}

extern const Scales lp_no_scales;

static inline const Scales *controller_scales(const Controller *controller) {
    return controller->input.scaled ? &controller_extras(controller)->scales : &lp_no_scales;
}

static inline const Scales *controller_last_scales(const Controller *controller) {
    return controller->extras ? &controller->extras->last_scales : &lp_no_scales;
}

static inline lope_vec controller_up(const Controller *controller) {
    return controller->stance.frame.up;
}

/* Whether the constraint plane keeps the body from falling straight down. */
static inline bool controller_is_held_up(const Controller *controller) {
    return fabs(vec_dot(controller->constraint, controller_up(controller))) > TILTED;
}

static inline bool controller_falls_freely(const Controller *controller) {
    return controller->mode == MODE_FALL && !controller_is_held_up(controller);
}

static inline bool controller_changes_mode_itself(const Controller *controller) {
    return controller->mode == MODE_WALK || controller->mode == MODE_FALL ||
           controller->mode == MODE_SWIM;
}

static inline bool controller_is_on_ground(const Controller *controller) {
    return controller->mode == MODE_WALK || controller->mode == MODE_NAV_WALK;
}

/* Whether the body steers up and down too. */
static inline bool controller_floats(const Controller *controller) {
    return controller->mode == MODE_FLY || controller->mode == MODE_SWIM;
}

/* On the ground, and not on another mover. */
static inline bool controller_stands(const Controller *controller) {
    return controller_is_on_ground(controller) && !is_mover(controller->ground.solid);
}

/* Whether a stick, root motion or a custom mode moves the body in this tick, in place of the
 * request's aim. */
static inline bool controller_is_driven(const Controller *controller) {
    return controller->input.stick.push != PUSH_NONE || controller->input.rooted ||
           controller->mode == MODE_CUSTOM;
}

/* The velocity without what a platform, wind or a current adds. */
static inline lope_vec controller_own_velocity(const Controller *controller) {
    return vec_sub(vec_sub(controller->velocity, controller->carried), controller->drift);
}

/* Sets `pending.any`, and returns the pending events for the caller to fill in. */
static inline PendingEvents *controller_notes(Controller *controller) {
    controller->pending.any = true;
    return &controller->pending;
}

const char *lp_controller_mode_name(const Controller *controller);

/* Fills in the flow that carries the body. */
void lp_controller_add_flow(const Controller *controller, Traveller *traveller);

/* The view of the body that path following needs. */
static inline Traveller controller_traveller(const Controller *controller) {
    Traveller traveller; /* member by member, as in aim_clear */
    traveller.steering = &controller->steering;
    traveller.frame = &controller->stance.frame;
    traveller.position = controller->stance.feet;
    traveller.dt = controller->dt;
    traveller.speed_limit = controller->last_overrides.speed;
    traveller.floats = controller_floats(controller);
    traveller.on_wall = controller->hit_count > 0 && controller->hits[0].solid.id;
    traveller.adrift = traveller.drifts = false;
    traveller.flow = VEC_ZERO;
    traveller.spin = traveller.lift = traveller.gait_speed = 0;
    if (controller->visits || !vec_is_zero(controller->carried) ||
        !vec_is_zero(controller->drift) || controller->carried_turn != 0)
        lp_controller_add_flow(controller, &traveller);
    return traveller;
}

/* Writes the present mode's settings, times `scales`, to `scaled`. */
const Settings *lp_controller_scale(const Controller *controller, const Scales *scales,
                                    Settings *scaled);

/* The factor on gravity, and gravity with that factor. */
double lp_gravity_scale(const Scales *scales);
lope_vec lp_controller_gravity(const Controller *controller, const Scales *scales);

/* What the tick's forces and the wind add to gravity. */
lope_vec lp_controller_acceleration(const Controller *controller);

/* Whether the body has something to jump from: ground, coyote time or the water's surface. */
bool lp_controller_can_jump(const Controller *controller);

/* The nearest wall that the body is against. Its solid is null if there is none. */
Hit lp_controller_wall(const Controller *controller, const CollisionWorld *collision);

/* The size that the settings and the crouch input ask for. */
Size lp_controller_wanted_size(const Controller *controller);

/* How the solid under the body has moved in this tick. */
lope_motion lp_controller_platform_motion(const Controller *controller,
                                          const CollisionWorld *collision);

/* The up that the body would have with its feet at a point. */
lope_vec lp_controller_up_at(const Controller *controller, const Gravity *gravity, lope_point feet);

/* The pose interpolated between the last two ticks: a blend of 0 is the earlier, and 1 the
 * later. */
lope_pose lp_controller_drawn(const Controller *controller, double blend);

/* The navigation surface for the body's size, or NULL; and the surface in use, which is a stand-in
 * while the first is being built. */
Surface *lp_controller_own_surface(const Controller *controller, const SurfaceList *surfaces);
Surface *lp_controller_surface(const Controller *controller, const SurfaceList *surfaces);

/* Where the body is on a surface, with a node of 0 if it is off the surface. The search starts at
 * `near`, which may be 0. */
Spot lp_controller_spot(const Controller *controller, const Surface *surface);

/* ---- Changes from outside the tick's phases ---- */

/* False without memory. */
bool lp_controller_need_extras(Controller *controller, const lope_allocator *allocator);

/* Teleports the body. Adding a mover does this too. */
void lp_controller_place(Controller *controller, lope_point feet, const lope_frame *frame);

/* The body keeps its velocity, except in mode none. */
void lp_controller_set_mode(Controller *controller, Mode mode);

void lp_controller_set_velocity(Controller *controller, lope_vec velocity);

/* Returns true if the crouch input has changed. */
bool lp_controller_crouch(Controller *controller, bool crouch);

/* Starts a fall, with the body's present velocity. */
void lp_controller_take_off(Controller *controller);

/* Jumps from the ground with a velocity of its own. */
void lp_controller_leap(Controller *controller, lope_vec velocity);

/* Finds out whether a body that was placed stands, falls or swims. False without memory. */
bool lp_controller_look_round(Controller *controller, const Surroundings *around);

/* Enters mode nav_walk, or returns false if the body is off the surface; and leaves that mode, or
 * returns false without memory. */
bool lp_controller_enter_surface(Controller *controller, const Surroundings *around);
bool lp_controller_leave_surface(Controller *controller, const Surroundings *around);

/* Pushes the body aside after its move, as far as solids allow. False without memory. */
bool lp_controller_shunt(Controller *controller, const Surroundings *around, lope_vec push);

/* ---- The controller's part in a tick, in order ---- */

void lp_controller_feel_gravity(Controller *controller, const Gravity *gravity);

/* Puts the settings for this tick in force. The agent then sets the request's aim. */
void lp_controller_choose_settings(Controller *controller);

/* Lays direct input over the request's aim, and works out the steering's facts. */
void lp_controller_sense(Controller *controller);

/* Turns the tick's impulses, forces and jump into velocity. True if the mode changes, and the
 * caller must then sense again. */
bool lp_controller_take_forces(Controller *controller, const Surroundings *around);

/* Chooses the tick's velocity and turn. */
void lp_controller_steer(Controller *controller);

/* Moves the body by the rules of its mode. */
void lp_controller_move(Controller *controller, const Surroundings *around, MoveResult *result);

/* Replaces the steer and the move, for a body at rest. True if its gravity or its volumes may have
 * changed. */
bool lp_controller_rest(Controller *controller, const Surroundings *around, bool *out_of_memory);

/* Replaces the steer and the move, for a body that has been given its stance and velocity from
 * outside. */
void lp_controller_act_out(Controller *controller, const Surroundings *around, MoveResult *result);

/* ---- Parts of steering that a prediction runs too ---- */

/* Lays a stick over an aim, and turns the aim round if the body must back out. */
void lp_controller_adjust_aim(const Controller *controller, const MoveInput *stick,
                              const Traveller *traveller, Aim *aim);

/* In flight or water, limits the speed along the floor to leave room for rising, and returns how
 * fast the body wants to rise. */
double lp_controller_plan_rise(const Controller *controller, lope_steering *steering,
                               const Aim *aim, const Traveller *traveller);

/* The change that a body can make to its level velocity in a tick in the air. */
lope_vec lp_air_control(const Settings *settings, const Aim *aim, lope_vec level, lope_vec wanted,
                        double dt);

#endif
