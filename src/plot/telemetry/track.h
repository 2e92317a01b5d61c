/* What one mover did during a run. */
#ifndef LOPE_PLOT_TELEMETRY_TRACK_H
#define LOPE_PLOT_TELEMETRY_TRACK_H

#include "plot/telemetry/projection.h"
#include "support/behaviour_states.h"
#include "support/list.h"

#include <lope/lope.h>

#define STILL_SPEED 0.01 /* m/s: would be printed as 0.00 */

typedef struct LimitName {
    char text[128];
} LimitName;

/* A mover after a tick, in world space. */
typedef struct MoverState {
    lope_point position;
    lope_frame frame;
    lope_frame compass; /* the map's frame, transported with the mover's up */
    double heading;     /* degrees left of the compass */
    double speed;       /* negative when backing */
    double yaw_rate;
    double goal_distance;
    double pace; /* the length of the world velocity */
    double bend, lean, pitch, stride_phase;
    bool pivoting, grounded, crouched;
    bool self_propelled;      /* moving or turning itself, and not only carried */
    const char *mode, *order; /* owned by the world; `order` may be NULL */
    char gait[sizeof((lope_gait){0}).name];
    LimitName limited_by; /* empty for nothing */
    BehaviourStates states;
} MoverState;

/* Whether the mover is in a mode in which Lope does not move it. */
bool is_parked(const MoverState *state);

#define SPINE_POINTS 7

/* The body's centre line from tail to nose, in metres to the right of its feet and behind them. */
typedef struct Spine {
    float right[SPINE_POINTS], behind[SPINE_POINTS];
} Spine;

/* A unit direction in world space, kept small since there are many. */
typedef struct SampledAxis {
    float x, y, z;
} SampledAxis;

static inline lope_vec widen(SampledAxis axis) {
    return (lope_vec){axis.x, axis.y, axis.z};
}

/* The part of a MoverState that a plot needs. The position is in map space. */
typedef struct TrackSample {
    lope_point position;
    double time;
    float heading, speed, yaw_rate;
    SampledAxis up, forward;
    Spine spine; /* zero for a round body */
    bool grounded;
    bool teleported; /* since the sample before */
    bool hidden;     /* behind a planet */
    uint8_t limit;   /* 0 for nothing, or a place in the telemetry's `limits`, from 1 */
} TrackSample;

/* A camera's pose in world space, at one of its target's samples. */
typedef struct CameraSample {
    size_t tick;
    lope_point position;
    lope_vec look;
} CameraSample;

typedef enum MarkKind {
    MARK_GOAL,
    MARK_PIVOT,
    MARK_BLOCKED,
    MARK_JUMP,
    MARK_PATH_START,
    MARK_PATH,
    MARK_CUSP, /* this and the next are only in a route */
    MARK_PATH_END,
    MARK_FOOTPRINT /* only in a track's prints */
} MarkKind;

typedef struct TrackMark {
    MarkKind kind;
    lope_point position; /* in map space */
    double time;         /* of an event */
    float heading;       /* in a route: of the nose */
    bool backing;        /* in a route: on the way to this mark */
    bool linked;         /* in a route: it comes to this mark by a link */
    bool hidden;
    uint8_t leg; /* of a footprint */
} TrackMark;

#define MAX_MARKS 4096 /* for each mover: more would be unreadable */

typedef LIST(TrackMark) Marks;

/* See routes.h. */
typedef struct RouteHistory {
    Marks marks;
    size_t latest;      /* index in `marks` of the latest route's start */
    lope_path *path;    /* the latest route, while a new one may still cut it short */
    lope_point left_at; /* in map space: the mover's last position on that route */
    double left_speed;
    Marks partial; /* the way toward the latest goal that had no route, and then that goal */
} RouteHistory;

/* A period in one movement mode, which lasts until the next span starts. */
typedef struct ModeSpan {
    double start;
    const char *mode;
    bool crouched; /* while walking */
} ModeSpan;

typedef struct GaitName {
    char text[sizeof((lope_gait){0}).name];
} GaitName;

/* The feet that are down, and the gait, until the next footing starts. */
typedef struct Footing {
    double start;
    uint8_t planted; /* a bit for each leg */
    uint8_t gait;    /* an index into the track's gaits */
} Footing;

#define MAX_CHARTED 4 /* only the oldest movers with legs keep their footings */

typedef struct Track {
    lope_mover mover;
    const lope_script *script; /* NULL if the states of its behaviours are not wanted */
    size_t id;                 /* from 1, in the order they were added */
    char *name;
    bool named; /* by the scene */
    double radius, length, height, step_height;
    MoverState now;
    Spine spine;
    bool teleported;     /* in the last tick */
    bool tilted;         /* its up has differed from the map's */
    lope_bounds visited; /* where it has been since it last moved itself */

    double travelled, top_speed;                   /* along the floor */
    double last_arrival, last_blocked, removed_at; /* times */
    size_t arrivals, blocks, pivots, jumps;
    char *blocked_reason;
    bool removed;
    bool had_goal;
    lope_point goal;  /* the latest, in world space */
    bool gathered;    /* it last stopped beside others with the same goal */
    double shortfall; /* m from the goal then */

    LIST(TrackSample)
    samples; /* evenly thinned as a run grows long; the last is always the latest */
    size_t ticks, stride;
    LIST(CameraSample) camera_samples;
    LIST(ModeSpan) spans;
    Marks marks;
    RouteHistory routes;
    size_t goal_mark;            /* the latest goal in `marks`, from 1 */
    double goal_time, path_time; /* when each last changed */
    lope_path *path;

    size_t leg_count; /* the most that it has had */
    bool charted;
    LIST(Footing) footings;
    LIST(GaitName) gaits; /* in the order of their first use */
    Marks prints;
} Track;

Track *track_create(lope_world *world, lope_mover mover, size_t id, const Projection *projection);
void track_destroy(Track *track);

/* Reads the mover's current state. The track supplies the previous compass. */
MoverState read_state(lope_world *world, const Track *track);

/* These record the state after a tick of `dt`, and one event of that tick. */
void track_update(Track *track, lope_world *world, const Projection *projection, double dt);
void track_event(Track *track, const lope_event *event, const Projection *projection);

/* Records an arrival in place of a `blocked` event, for a mover that got as near as it could to a
 * goal that others share. */
void track_gather(Track *track, double time);
bool tracks_share_a_goal(const Track *a, const Track *b);

/* Whether it has an order yet to finish. A go_along has nothing to finish. */
bool track_is_under_way(const Track *track);

/* Whether the last tick is a reason to keep running. Call this after each track_update. */
bool track_is_busy(Track *track);

/* Does nothing once the track has MAX_MARKS. */
void track_add_mark(Track *track, MarkKind kind, lope_point position, double time);

/* ---- samples.c ---- */

/* For the plot: track_sample keeps the current state; track_mark keeps the spine, goal and path. */
void track_sample(Track *track, const Projection *projection, double time);
void track_mark(Track *track, lope_world *world, const Projection *projection);

/* `goal` is in map space. */
void track_mark_goal(Track *track, lope_point goal, double time);

/* Samples the camera, unless thinning will drop the track's latest sample. */
void track_sample_camera(Track *track, const lope_world *world, lope_camera camera);

/* ---- steps.c ---- */

/* Keeps the number of legs, and the footing of a track that is charted. */
void track_sample_legs(Track *track, const lope_world *world);
void track_add_print(Track *track, const lope_event *footfall, const Projection *projection);

#endif
