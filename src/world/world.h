#ifndef LOPE_WORLD_WORLD_H
#define LOPE_WORLD_WORLD_H

#include "avoid/flock.h"
#include "base/error.h"
#include "camera/camera.h"
#include "nav/query/route.h"
#include "world/display/bindings.h"
#include "world/display/canvas.h"
#include "world/footholds.h"
#include "world/history.h"
#include "world/job_system.h"
#include "world/queue.h"
#include "world/scene.h"

#include <lope/lope.h>

typedef enum Phase {
    PHASE_IDLE,
    PHASE_PREPARE, /* in a step, before its first tick; or in another call that runs hooks */
    PHASE_TICK
} Phase;

typedef LP_ARRAY(const void *) Pointers;

/* For saving and restoring. It grows to the most that was needed, and then stays. */
typedef struct Scratch {
    Bytes bytes;
    Bytes steps; /* of a sequence that is being given */
    LP_ARRAY(uint64_t) tokens;
    Pointers tunings, paths;
    LP_ARRAY(lope_mover) movers;
    LP_ARRAY(lope_camera) cameras;
    uint64_t build; /* see SavedWorld; 0 until it is needed */
} Scratch;

struct lope_world {
    lope_allocator allocator;
    lope_world_def def;
    lope_hooks hooks;
    bool host_claims_links;
    bool hooked;

    Scene scene;
    Scratch scratch;
    CollisionWorld collision;
    WalkMemory memory; /* of the thread that steps */
    JobSystem jobs;

    Slots slots;
    LP_ARRAY(Mover *) movers; /* oldest first; removed ones stay until the list is swept */
    uint64_t added;
    TuningPool tunings;
    char *input_names[LOPE_MAX_INPUTS];
    Bindings *bindings;          /* NULL until some are set */
    LP_ARRAY(char *) mode_names; /* of the custom modes */

    Slots volume_slots;
    VolumeList volumes;
    bool keeps_visits; /* every mover has its Visits */
    Slots field_slots;
    Gravity gravity;
    Slots camera_slots;
    LP_ARRAY(Camera *) cameras; /* oldest first */

    Slots surface_slots;
    SurfaceList surfaces;       /* oldest first */
    SurfaceList spare_surfaces; /* see lp_world_keep_spare */
    OffMeshLinks links;
    Planner planner;
    PlanInHand plan_in_hand;
    double route_credit; /* steps left in this tick; below 0, a debt */
    size_t route_turn;   /* the mover that was last offered a plan */
    bool has_routed;     /* some movers may have routes */
    Crowd crowd;
    FlockGrid flock_grid;
    Footholds footholds;

    Queue events;
    Queue sent, delivering; /* messages for the next tick, and for this one */

    Canvas *canvas; /* NULL unless the host looks at drawings */

    History *history;      /* from the first role that needs it */
    Mover *replayed_mover; /* in a tick that one mover has alone */
    bool replaying;

    Phase phase;
    bool doomed;        /* destroyed from a hook */
    bool out_of_memory; /* the allocator refused something during this step */
    double time, time_error;
    double dt;         /* of this tick, or the last */
    size_t ticks_left; /* in this step or advance, after this one */
    double spare;      /* the share of a tick that advance has yet to run */
    double blend;      /* where between the last two ticks to draw */
    lope_stats stats;
};

/* NULL for a stale handle or a NULL world. */
static inline Mover *world_mover(const lope_world *world, lope_mover mover) {
    return world ? slots_get(&world->slots, mover.id) : NULL;
}

/* The same, with an error. */
Mover *lp_world_check_mover(const lope_world *world, lope_mover handle, lope_error *error);

/* Allocates a mover with no state or settings, in no list. NULL without memory. */
Mover *lp_world_new_mover(const lope_world *world);

/* Gives a mover that is all zeros but for its tunings and parts the state of a new one. */
void lp_mover_start(Mover *mover, double dt, lope_point feet, const lope_frame *frame);

static inline bool world_ticks_mover(const lope_world *world, const Mover *mover) {
    return mover->handle.id && (world->replayed_mover ? mover == world->replayed_mover
                                                      : mover->presence == PRESENCE_FULL);
}

/* Input from between steps holds for every tick of an advance. */
static inline void world_hold_input(const lope_world *world, Mover *mover) {
    if (world->phase != PHASE_TICK) mover_hold_input(mover);
}

/* These two bracket a call that runs hooks, and so may be made neither from a hook nor inside a
 * step. `what` is a word such as "saved". The second destroys a world that a hook has doomed. */
bool lp_world_begin_call(lope_world *world, const char *what, lope_error *error);
void lp_world_end_call(lope_world *world);

bool lp_check_input_name(const char *name, lope_error *error);

/* Finds or makes the place of an input's name. */
bool lp_world_keep_input_name(lope_world *world, const char *name, size_t *place,
                              lope_error *error);

/* The world's own copy of a custom mode's name. */
const char *lp_world_keep_mode_name(lope_world *world, const char *name, size_t length,
                                    lope_error *error);

Surroundings lp_world_surroundings(lope_world *world);

Terrain lp_world_terrain(lope_world *world);

/* Tells the movers' caches and the surfaces that the solids in a box have changed. */
void lp_world_note_change(lope_world *world, lope_bounds bounds);

/* Invalidates only the surfaces in a box. `user` is a lope_world. */
void lp_world_invalidate_surfaces(void *user, lope_bounds bounds);

/* The same after a change of gravity or of a mesh, which may leave the movers on other ground than
 * the seeds. */
void lp_world_note_upheaval(lope_world *world, lope_bounds bounds);

/* The same wherever gravity pulls toward a solid, which has come to these bounds or left them. */
void lp_world_note_pull(lope_world *world, lope_solid solid, lope_bounds bounds);

/* Makes each mesh that gravity pulls toward quick to search. */
void lp_world_prepare_pulls(lope_world *world);

Navigator lp_world_navigator(lope_world *world);

/* Finds the mover, gives it an agent, and fills `def` from `given`, which may be NULL. */
Mover *lp_world_check_order(lope_world *world, lope_mover handle, const lope_order_def *given,
                            lope_order_def *def, lope_error *error);
bool lp_check_order_def(const lope_order_def *given, lope_order_def *def, lope_error *error);

/* The mover that an order is about; NULL if it is removed, or is `mover` itself. */
const Mover *lp_world_check_other(const lope_world *world, const Mover *mover, lope_mover other,
                                  lope_error *error);
bool lp_check_offset(lope_vec offset, lope_error *error);
bool lp_world_keep_with(lope_world *world, Mover *mover, const Mover *leader,
                        const lope_order_def *def, lope_error *error);
bool lp_check_path_to_follow(const lope_path *path, const lope_order_def *def, lope_error *error);

/* The path that a body takes through the points. The caller releases it. */
lope_path *lp_path_to_follow(const Controller *body, const lope_point *points, size_t count,
                             const lope_order_def *def, size_t *loop_piece, lope_error *error);

/* Comes after every change of a mover's order. */
void lp_world_note_order(lope_world *world, Mover *mover);

/* After a mover's tick: counts down a wait, and begins the steps that are due. */
void lp_sequence_advance(lope_world *world, Mover *mover);

/* The same for a prediction's copy of the agent, which leaves out messages and jumps. */
bool lp_sequence_foresee(const lope_world *world, const Mover *mover, Agent *agent,
                         const Controller *body);

/* Ends a step that waits for the message of that name. */
void lp_sequence_hear(Mover *mover, const char *name);

/* Makes a new order wait for a route, if the order needs one. */
void lp_world_await_route(lope_world *world, Mover *mover);
void lp_world_plan_routes(lope_world *world);
void lp_world_direct_traffic(lope_world *world);

/* Gives the legs the shape that the settings or the model ask for, and stands them if they must be.
 * The caller has allocated them if the mover needs any. */
void lp_world_fit_legs(const lope_world *world, Mover *mover);

/* These two are for a mover that has `legs`. */
void lp_world_move_legs(const lope_world *world, Mover *mover);
void lp_world_report_footfalls(lope_world *world, Mover *mover);

/* Passes a solid's push on, from each pushed mover to the movers that it now overlaps. */
void lp_world_pass_on_shunts(lope_world *world);

/* Frees the movers that were removed. Not during a tick. */
void lp_world_sweep(lope_world *world);
void lp_world_free_mover(lope_world *world, Mover *mover);

/* Lets go of a mover's parts and settings. */
void lp_world_strip_mover(lope_world *world, Mover *mover);

/* Comes before the first volume. False without memory. */
bool lp_world_keep_visits(lope_world *world);

lope_bounds lp_volume_bounds(const lope_volume_def *def);
void lp_world_free_volume(lope_world *world, Volume *volume);
void lp_world_free_field(lope_world *world, GravityField *field);

/* A zero `up` is against the gravity at the point, and a zero `facing` is the default. */
bool lp_world_frame_at(const lope_world *world, lope_point point, lope_vec up, lope_vec facing,
                       lope_frame *frame, lope_error *error);

/* Cameras move in each tick, and work out their views once at the end of a step or advance. */
void lp_world_move_cameras(lope_world *world);
void lp_world_shoot_cameras(lope_world *world);

/* Runs the tick that ended at a count of ticks for one mover, among the solids as they were. */
void lp_world_tick_alone(lope_world *world, Mover *mover, uint64_t stamp);

/* The parts of a tick for movers that have roles. */
void lp_links_begin_tick(lope_world *world);
void lp_links_show_remotes(lope_world *world);
void lp_links_end_tick(lope_world *world);

void lp_world_unlink(lope_world *world, Mover *mover);
bool lp_world_check_input_travels(const lope_world *world, const Mover *mover, size_t place,
                                  lope_error *error);

/* The pose to draw, including the decaying prediction error. */
lope_pose lp_world_drawn(const lope_world *world, const Mover *mover);
lope_point lp_world_drawn_feet(const Mover *mover);
void lp_link_add_error(const struct Link *link, lope_point *feet, lope_frame *frame);

/* Copies the counts that are kept elsewhere into the stats. */
void lp_world_count(lope_world *world);

/* Drops the last step's events. */
void lp_events_begin_step(lope_world *world);

/* The same, but unread events that were raised since the step are kept for the next step. */
void lp_events_drop_step(lope_world *world);

/* Hands the sent messages to the hooks. */
void lp_events_deliver_sent(lope_world *world);

void lp_events_raise(lope_world *world, const Mover *mover, lope_event event);

/* Raises the events of what has happened to a mover, and forgets it. */
void lp_events_report(lope_world *world, Mover *mover);
bool lp_mover_has_news(const Mover *mover); /* false if lp_events_report would do nothing */

/* Hands the movers' own events, from the one at `first`, to the hooks. */
void lp_events_deliver(lope_world *world, size_t first);

/* Hands the events from the one at `first` to the hook `hear`. */
void lp_events_broadcast(lope_world *world, size_t first);

#endif
