/* What one mover did during a run. */
#ifndef LOPE_PLOT_TELEMETRY_TRACK_H
#define LOPE_PLOT_TELEMETRY_TRACK_H

#include "plot/telemetry/projection.h"
#include "support/list.h"

#include <lope/lope.h>

#define STILL_SPEED 0.01 /* m/s: would be printed as 0.00 */

/* A mover after a tick, in world space. */
typedef struct MoverState {
    lope_point position;
    lope_frame frame;
    lope_frame compass; /* the plan's frame, carried along with the mover's up */
    double heading;     /* degrees left of the compass */
    double speed;       /* negative when backing */
    double yaw_rate;
    double goal_distance;
    double pace; /* its whole speed through the world */
    double bend, lean, pitch, stride_phase;
    bool pivoting, grounded, crouched;
    bool self_propelled;      /* it moves or turns by its own will, and is not only carried */
    const char *mode, *order; /* they last as long as the world; `order` may be NULL */
    char gait[sizeof((lope_gait){0}).name];
} MoverState;

/* Whether it is in a mode in which Lope does not move it. */
bool is_parked(const MoverState *state);

#define SPINE_POINTS 7

/* The line that the body's radius widens, from tail to nose, in metres to its right and behind. */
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

/* What the picture keeps of a state. Its position is on the plan. */
typedef struct TrackSample {
    lope_point position;
    double time;
    float heading, speed, yaw_rate;
    SampledAxis up, forward;
    Spine spine; /* zero for a round body */
    bool grounded;
    bool teleported; /* since the sample before */
    bool hidden;     /* behind a planet */
} TrackSample;

/* Where a camera was at one of its target's samples, in world space. */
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
    MARK_PATH
} MarkKind;

typedef struct TrackMark {
    MarkKind kind;
    lope_point position; /* on the plan */
    double time;         /* of an event */
    bool hidden;
} TrackMark;

#define MAX_MARKS 4096 /* for each mover: more would only blot the picture */

typedef LIST(TrackMark) Marks;

/* Adds a path's waypoints, until the list has grown by `most`. */
void add_waypoints(Marks *marks, const lope_path *path, const Projection *projection, size_t most);

/* See routes.h. */
typedef struct RouteHistory {
    Marks marks;
    size_t latest;      /* where the latest starts in `marks` */
    lope_path *path;    /* the latest, while it may yet be cut short */
    lope_point left_at; /* on the plan: where the mover last was with that one in force */
} RouteHistory;

/* A stretch of time in one mode. It lasts until the next begins. */
typedef struct ModeSpan {
    double start;
    const char *mode;
    bool crouched; /* while walking */
} ModeSpan;

typedef struct Track {
    lope_mover mover;
    size_t id; /* from 1, in the order they were added */
    char *name;
    bool named; /* by the scene */
    double radius, length, height, step_height;
    MoverState now;
    Spine spine;
    bool teleported;     /* in the last tick */
    bool tilted;         /* its up has at some time not been the plan's */
    lope_bounds visited; /* where it has been since it last strove */

    double travelled, top_speed;                   /* along the floor */
    double last_arrival, last_blocked, removed_at; /* times */
    size_t arrivals, blocks, pivots, jumps;
    char *blocked_reason;
    bool removed;
    bool had_goal;
    lope_point goal;  /* the latest, in world space */
    bool gathered;    /* its last arrival was only as near as others with that goal let it */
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
} Track;

Track *track_create(lope_world *world, lope_mover mover, size_t id, const Projection *projection);
void track_destroy(Track *track);

/* The state that follows the track's latest. */
MoverState read_state(lope_world *world, const Track *track);

/* Takes the state after a tick of `dt`, and the events of that tick. */
void track_update(Track *track, lope_world *world, const Projection *projection, double dt);
void track_event(Track *track, const lope_event *event, const Projection *projection);

/* In place of a `blocked` event: it has got as near as it can to a goal that others share. */
void track_gather(Track *track, double time);
bool tracks_share_a_goal(const Track *a, const Track *b);

/* Whether the last tick is a reason to go on with the run. Call it after each track_update. */
bool track_is_busy(Track *track);

/* Unless it has MAX_MARKS. */
void track_add_mark(Track *track, MarkKind kind, lope_point position, double time);

/* ---- samples.c ---- */

/* For the picture: they keep the present state; and the mover's spine, goal and path. */
void track_sample(Track *track, const Projection *projection, double time);
void track_mark(Track *track, lope_world *world, const Projection *projection);

/* Keeps the camera's view, if the latest sample is one that will be kept. */
void track_sample_camera(Track *track, const lope_world *world, lope_camera camera);

#endif
