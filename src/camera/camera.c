#include "camera/camera.h"

#include "base/trig.h"
#include "camera/arm.h"
#include "gravity/frame.h"

/* The subject's speed, in m/s, from which the camera recentres at the full rate. */
#define BRISK 2.0

/* The camera may roll a little faster than its subject, or rounding would leave it behind. */
#define KEEPS_UP 1.01

/* Metres. Less lag or slack than this is none. */
#define SETTLED 1e-6

/* Seconds in which the camera goes 63% of the way to a landing's height, and to its look-ahead. */
#define LANDING_TIME 0.2
#define LEAD_TIME 0.4

/* The arm runs from the subject's own pivot, and not from the lagging one, so that no wall can
 * come between the camera and the subject. */
typedef struct Arm {
    lope_point root;
    lope_vec span;
    double length, clear;
} Arm;

static View aim_of(const Camera *camera, lope_vec up) {
    lope_frame frame = camera->frame;
    lp_frame_carry(&frame, up);
    SinCos pitch = lp_sincos_degrees(camera->pitch);
    lope_vec look = vec_add_scaled(vec_scale(frame.forward, pitch.cos), frame.up, pitch.sin);
    return (View){.right = frame.right, .up = vec_cross(frame.right, look), .look = look};
}

static double clear_length(const Camera *camera, lope_point root, lope_vec span, Studio studio) {
    const CameraSettings *settings = &camera->settings;
    return lp_sphere_cast_past(studio.collision, (uint32_t)settings->collides_with, root,
                               vec_add(root, span), settings->radius, settings->ignore_thin,
                               camera->frame.up, studio.limits);
}

static Arm arm_of(const Camera *camera, const Shot *shot, lope_vec look, Studio studio) {
    const CameraSettings *settings = &camera->settings;
    lope_point middle = vec_add_scaled(shot->feet, shot->up, camera->middle);
    lope_point pivot = vec_add_scaled(shot->feet, shot->up, settings->height);
    double rise = lp_sphere_cast(studio.collision, (uint32_t)settings->collides_with, middle, pivot,
                                 settings->radius, studio.limits);
    Arm arm = {.root = vec_add_scaled(middle, vec_unit(vec_sub(pivot, middle)), rise),
               .span = vec_add_scaled(vec_add(shot->trail, shot->lead), look, -settings->distance)};
    arm.length = vec_length(arm.span);
    arm.clear = clear_length(camera, arm.root, arm.span, studio);
    return arm;
}

void lp_camera_shoot(Camera *camera, Studio studio, double blend) {
    Shot shot = camera->now;
    if (blend < 1) {
        const Shot *earlier = &camera->earlier;
        lope_vec up = vec_unit(vec_lerp(earlier->up, shot.up, blend));
        shot = (Shot){vec_lerp(earlier->feet, shot.feet, blend), vec_is_zero(up) ? shot.up : up,
                      vec_lerp(earlier->trail, shot.trail, blend),
                      vec_lerp(earlier->lead, shot.lead, blend),
                      earlier->slack + (shot.slack - earlier->slack) * blend};
    }
    camera->view = aim_of(camera, shot.up);
    Arm arm = arm_of(camera, &shot, camera->view.look, studio);
    double length = lp_clamp(arm.length - shot.slack, 0, arm.clear);
    if (camera->settings.ignore_thin > 0 && length < arm.clear) /* it may be easing past a pole */
        length = clear_length(camera, arm.root, vec_scale(vec_unit(arm.span), length), studio);
    camera->view.position = vec_add_scaled(arm.root, vec_unit(arm.span), length);
}

/* The share of a gap that is left after easing for a time. */
static double remains(double dt, double time) {
    return time > 0 ? lp_exp(-dt / time) : 0;
}

/* The arm retracts at once, and eases back out to the free length. */
static void take_up_slack(Camera *camera, Studio studio, double left) {
    Arm arm = arm_of(camera, &camera->now, aim_of(camera, camera->frame.up).look, studio);
    double needed = arm.length - arm.clear, spare = (camera->now.slack - needed) * left;
    camera->now.slack = spare > SETTLED ? needed + spare : needed;
}

void lp_camera_cut(Camera *camera, const Subject *subject, Studio studio) {
    lp_frame_carry(&camera->frame, subject->up);
    camera->rolling = false;
    camera->middle = subject->middle;
    camera->subject_up = subject->up;
    camera->rise = 0;
    camera->ahead = VEC_ZERO;
    camera->now = (Shot){.feet = subject->feet, .up = subject->up};
    take_up_slack(camera, studio, 0);
    camera->earlier = camera->now;
}

void lp_camera_swing_to(Camera *camera, lope_point feet) {
    camera->now.trail = vec_add(camera->now.trail, vec_sub(camera->now.feet, feet));
    camera->now.feet = feet;
    camera->earlier = camera->now;
}

/* The exact answer for a subject that moved steadily through the tick, so the lag is the same at
 * any tick rate: the trail eases toward -velocity * lag. `ignored` is the part of the move that
 * the camera does not follow. */
static void trail(Camera *camera, lope_point feet, lope_vec ignored, double dt) {
    Shot *shot = &camera->now;
    double lag = camera->settings.lag;
    lope_vec steady = vec_scale(vec_add(vec_sub(shot->feet, feet), ignored), lag / dt);
    shot->trail = vec_lerp(steady, shot->trail, remains(dt, lag));
    if (vec_length(shot->trail) < SETTLED) shot->trail = VEC_ZERO;
    shot->feet = feet;
}

/* The swing goes with the sine of the angle: it eases in behind the subject, and does not whip
 * round one that runs at the camera. */
static void recenter(Camera *camera, lope_vec velocity, double dt) {
    const CameraSettings *settings = &camera->settings;
    camera->since_orbit += dt;
    if (settings->recenter == 0 || camera->since_orbit <= settings->recenter_delay) return;
    double angle = lope_frame_yaw_to(&camera->frame, velocity);
    double pace = lp_min(1, vec_length(vec_flatten(velocity, camera->frame.up)) / BRISK);
    double swing = settings->recenter * pace * fabs(lp_sincos_degrees(angle).sin) * dt;
    lp_frame_turn(&camera->frame, lp_clamp(angle, -swing, swing));
}

static double degrees_between(lope_vec a, lope_vec b) {
    return lp_atan2_degrees(vec_length(vec_cross(a, b)), vec_dot(a, b));
}

/* The most degrees that `up_lag` lets the camera roll in a tick. As in `trail`, this is exact for a
 * subject that tilted steadily. */
static double eased_roll(const Camera *camera, lope_vec up, double dt) {
    double lag = camera->settings.up_lag;
    if (lag == 0) return INFINITY;
    double angle = degrees_between(camera->frame.up, up), share = remains(dt, lag);
    double tilted = lp_min(angle, degrees_between(camera->subject_up, up));
    double left = (angle - tilted) * share + tilted * lag / dt * (1 - share);
    return left * LP_RADIANS < SETTLED ? INFINITY : angle - left;
}

static void roll(Camera *camera, const Subject *subject, double dt) {
    const CameraSettings *settings = &camera->settings;
    double rate = settings->up_rate == 0 ? INFINITY
                                         : lp_max(settings->up_rate, KEEPS_UP * subject->roll_rate);
    if (subject->rolling) rate = subject->roll_rate;
    lope_vec ahead = lope_frame_to_local(&camera->frame, camera->ahead);
    lp_frame_right(&camera->frame, &camera->rolling, subject->up,
                   lp_min(rate * dt, eased_roll(camera, subject->up, dt)));
    camera->ahead = vec_add(lope_frame_to_world(&camera->frame, ahead), VEC_ZERO);
    camera->now.up = camera->frame.up;
}

/* The subject's height within the dead zone, after its middle has made a step. Measuring along the
 * mean of the two ups finds no rise in a step round a planet. */
static double rise_after(const Camera *camera, const Subject *subject, lope_vec step, double dt) {
    double zone = camera->settings.vertical_dead_zone, rise = camera->rise;
    if (zone == 0) return 0;
    lope_vec up = vec_unit(vec_add(camera->subject_up, subject->up));
    double climbed = vec_dot(vec_add_scaled(step, subject->carried, -dt), up);
    if (subject->airborne) return lp_clamp(rise + climbed, -zone, zone);
    if (rise > 0 && climbed < 0) rise = lp_max(0, rise + climbed); /* the last of the fall */
    rise *= remains(dt, LANDING_TIME);
    return fabs(rise) < SETTLED ? 0 : rise;
}

/* The camera's frame, tilted onto the subject's floor, which it may lag behind. */
static lope_frame frame_on_floor(const Camera *camera) {
    lope_frame frame = camera->frame;
    lp_frame_carry(&frame, camera->subject_up);
    return frame;
}

static void look_ahead(Camera *camera, lope_vec velocity, double dt) {
    if (camera->settings.look_ahead == 0 && vec_is_zero(camera->ahead)) return;
    lope_frame floor = frame_on_floor(camera);
    lope_vec level = lope_frame_to_local(&floor, vec_flatten(velocity, floor.up));
    lope_vec wanted =
        vec_scale(lope_frame_to_world(&camera->frame, level), camera->settings.look_ahead);
    camera->ahead = vec_lerp(wanted, camera->ahead, remains(dt, LEAD_TIME));
    if (vec_length(camera->ahead) < SETTLED) camera->ahead = VEC_ZERO;
}

lope_vec lp_camera_lead(const Camera *camera) {
    return vec_add_scaled(camera->ahead, camera->frame.up, -camera->rise);
}

void lp_camera_tick(Camera *camera, const Subject *subject, Studio studio, double dt) {
    camera->earlier = camera->now;
    lope_point was = vec_add_scaled(camera->now.feet, camera->now.up, subject->middle);
    lope_point middle = vec_add_scaled(subject->feet, subject->up, subject->middle);
    lope_vec held = vec_scale(camera->frame.up, camera->rise);
    camera->rise = rise_after(camera, subject, vec_sub(middle, was), dt);
    camera->middle = subject->middle;
    roll(camera, subject, dt);
    camera->subject_up = subject->up;
    /* The camera hangs from the subject's middle, even while their up directions differ. */
    trail(camera,
          vec_add_scaled(subject->feet, vec_sub(subject->up, camera->frame.up), subject->middle),
          vec_sub(vec_scale(camera->frame.up, camera->rise), held), dt);
    look_ahead(camera, subject->velocity, dt);
    camera->now.lead = lp_camera_lead(camera);
    recenter(camera, subject->velocity, dt);
    take_up_slack(camera, studio, remains(dt, camera->settings.ease_out));
}

/* A subject that is rolling over has yet to reach the up that the camera knows. */
lope_vec lp_camera_stick(const Camera *camera, lope_vec stick) {
    lope_frame frame =
        camera->subject.rolling || camera->rolling ? camera->frame : frame_on_floor(camera);
    return lope_frame_to_world(&frame, stick);
}

void lp_camera_orbit(Camera *camera, double yaw, double pitch) {
    lp_frame_turn(&camera->frame, yaw);
    camera->pitch =
        lp_clamp(camera->pitch + pitch, camera->settings.min_pitch, camera->settings.max_pitch);
    if (yaw != 0 || pitch != 0) camera->since_orbit = 0;
}
