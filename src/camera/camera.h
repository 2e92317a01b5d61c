/* The follow camera. It is told where its subject is, and knows no mover. */
#ifndef LOPE_CAMERA_CAMERA_H
#define LOPE_CAMERA_CAMERA_H

#include "collide/collision_world.h"
#include "tuning/camera_settings.h"

/* What it follows. */
typedef struct Subject {
    lope_point feet;
    lope_vec up;
    lope_vec velocity; /* to recentre behind */
    double middle;     /* the height of a point that is surely in the open */
    double roll_rate;  /* the fastest that its own up turns, in degrees/s; 0 for unknown */
    bool rolling;      /* toward `up`, at that rate */
} Subject;

/* The camera at the end of a tick. */
typedef struct Shot {
    lope_point feet;
    lope_vec up;
    lope_vec trail; /* from the feet to where the lag has them */
    double slack;   /* metres that the arm has yet to ease out by */
} Shot;

typedef struct View {
    lope_point position;
    lope_vec right, up, look;
} View;

typedef struct Camera {
    lope_camera handle;
    CameraSettings settings;
    lope_mover target;
    uint64_t placings;   /* the target's, when it was last looked at */
    Subject subject;     /* without a target: where the host last said that it is */
    lope_point followed; /* how far it has got toward that */
    bool given_up;       /* the host said which way is up, too */

    lope_frame frame;
    bool rolling;
    double pitch;
    double since_orbit; /* s */
    double middle;
    Shot now, earlier;
    View view;
} Camera;

/* What it looks into. */
typedef struct Studio {
    const CollisionWorld *collision;
    uint64_t *limits;
} Studio;

/* Goes at once to where it would settle. */
void lp_camera_cut(Camera *camera, const Subject *subject, Studio studio);

void lp_camera_tick(Camera *camera, const Subject *subject, Studio studio, double dt);

/* Keeps its place while it changes to another subject, and lets the lag take it there. */
void lp_camera_swing_to(Camera *camera, lope_point feet);

void lp_camera_orbit(Camera *camera, double yaw, double pitch);

/* Works out the view between its last two ticks: 0 is the earlier, and 1 the later. */
void lp_camera_shoot(Camera *camera, Studio studio, double blend);

#endif
