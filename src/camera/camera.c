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

static Arm arm_of(const Camera *camera, const Shot *shot, lope_vec look, Studio studio) {
    const CameraSettings *settings = &camera->settings;
    lope_point middle = vec_add_scaled(shot->feet, shot->up, camera->middle);
    lope_point pivot = vec_add_scaled(shot->feet, shot->up, settings->height);
    double rise = lp_sphere_cast(studio.collision, middle, pivot, settings->radius, studio.limits);
    Arm arm = {.root = vec_add_scaled(middle, vec_unit(vec_sub(pivot, middle)), rise),
               .span = vec_add_scaled(shot->trail, look, -settings->distance)};
    arm.length = vec_length(arm.span);
    arm.clear = lp_sphere_cast(studio.collision, arm.root, vec_add(arm.root, arm.span),
                               settings->radius, studio.limits);
    return arm;
}

void lp_camera_shoot(Camera *camera, Studio studio, double blend) {
    Shot shot = camera->now;
    if (blend < 1) {
        const Shot *earlier = &camera->earlier;
        lope_vec up = vec_unit(vec_lerp(earlier->up, shot.up, blend));
        shot = (Shot){vec_lerp(earlier->feet, shot.feet, blend), vec_is_zero(up) ? shot.up : up,
                      vec_lerp(earlier->trail, shot.trail, blend),
                      earlier->slack + (shot.slack - earlier->slack) * blend};
    }
    camera->view = aim_of(camera, shot.up);
    Arm arm = arm_of(camera, &shot, camera->view.look, studio);
    double length = lp_clamp(arm.length - shot.slack, 0, arm.clear);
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
 * any tick rate: the trail eases toward -velocity * lag. */
static void trail(Camera *camera, lope_point feet, double dt) {
    Shot *shot = &camera->now;
    double lag = camera->settings.lag;
    lope_vec steady = vec_scale(vec_sub(shot->feet, feet), lag / dt);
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

void lp_camera_tick(Camera *camera, const Subject *subject, Studio studio, double dt) {
    const CameraSettings *settings = &camera->settings;
    camera->earlier = camera->now;
    camera->middle = subject->middle;
    double rate = settings->up_rate == 0 ? INFINITY
                                         : lp_max(settings->up_rate, KEEPS_UP * subject->roll_rate);
    if (subject->rolling) rate = subject->roll_rate;
    lp_frame_right(&camera->frame, &camera->rolling, subject->up, rate * dt);
    camera->now.up = camera->frame.up;
    /* The camera hangs from the subject's middle, even while their up directions differ. */
    trail(camera,
          vec_add_scaled(subject->feet, vec_sub(subject->up, camera->frame.up), subject->middle),
          dt);
    recenter(camera, subject->velocity, dt);
    take_up_slack(camera, studio, remains(dt, settings->ease_out));
}

void lp_camera_orbit(Camera *camera, double yaw, double pitch) {
    lp_frame_turn(&camera->frame, yaw);
    camera->pitch =
        lp_clamp(camera->pitch + pitch, camera->settings.min_pitch, camera->settings.max_pitch);
    if (yaw != 0 || pitch != 0) camera->since_orbit = 0;
}
