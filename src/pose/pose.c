#include "pose/pose.h"

#include "base/trig.h"

/* Seconds in which the leading half and the lean take up a turn, and a body at rest straightens. */
#define LEAD_TIME 0.08
#define LEAN_TIME 0.15
#define REST_TIME 0.3

/* Body lengths a second. A lower speed counts as this one, which limits the bend in a pivot. */
#define SLOWEST 0.5

/* One tick of the body's own motion. What a platform adds is left out. */
typedef struct Motion {
    double ahead;    /* metres along its facing */
    double distance; /* along the floor */
    double turn;
    double dt;
    double gravity;
} Motion;

static double follow(double value, double target, double share) {
    return value + (target - value) * share / (1 + share);
}

/* On an arc, each half of the body spans half its length times the curvature. The half in front
 * takes that up at once. The half behind is drawn after it like a trailer, so it lies along the
 * path that the middle has taken. */
static void bend(Pose *pose, const Settings *settings, const Motion *motion) {
    double half = settings->length / 2, most = settings->max_bend / 2;
    if (settings->length <= 2 * settings->radius) half = 1, most = 0;
    bool backing = motion->ahead < 0;
    double least = half * motion->dt * lp_min(2 * SLOWEST, 1 / REST_TIME);
    double distance = lp_max(fabs(motion->ahead), least);
    double span = (backing ? -motion->turn : motion->turn) * half / distance;
    double *leading = backing ? &pose->hips : &pose->chest;
    double *trailing = backing ? &pose->chest : &pose->hips;
    *leading = follow(*leading, lp_clamp(span, -most, most), motion->dt / LEAD_TIME);
    /* An arc's end turns twice as fast as its chord, which is what a trailer's bar is. */
    *trailing = lp_clamp(follow(*trailing, span, 2 * distance / half), -most, most);
    *leading = lp_clamp(*leading, -most, most);
}

/* The body leans until gravity and the centripetal acceleration, v w, add up along its axis. */
static void lean(Pose *pose, const Settings *settings, const Motion *motion) {
    double pull = motion->ahead / motion->dt * motion->turn / motion->dt * LP_RADIANS;
    double angle = lp_atan2_degrees(pull, motion->gravity);
    pose->lean = follow(pose->lean, lp_clamp(angle, -settings->max_lean, settings->max_lean),
                        motion->dt / LEAN_TIME);
}

static void stride(Pose *pose, const lope_steering *steering, const Motion *motion) {
    const Settings *settings = steering->settings;
    size_t gait = steering->state.gait;
    bool own = gait < settings->gait_count && settings->gaits[gait].stride_length > 0;
    double length = own ? settings->gaits[gait].stride_length : settings->stride_length;
    double phase =
        pose->phase + (steering->facts.speed < 0 ? -motion->distance : motion->distance) / length;
    phase -= floor(phase);
    pose->phase = phase < 1 ? phase : 0;
}

/* Rounds a tiny angle to 0, since decay would end in slow subnormal numbers. */
static double unless_tiny(double degrees) {
    return fabs(degrees) < 1e-9 ? 0 : degrees;
}

void lp_pose_update(Pose *pose, const Controller *controller, const MoveResult *result) {
    const lope_frame *frame = &controller->stance.frame;
    Motion motion = {.ahead = vec_dot(result->step, frame->forward),
                     .distance = vec_length(vec_flatten(result->step, frame->up)),
                     .turn = result->turned,
                     .dt = controller->dt};
    if (controller->mode != MODE_FALL && motion.distance > 0)
        stride(pose, &controller->steering, &motion);
    if (motion.turn == 0 && pose_is_straight(pose)) return;
    motion.gravity = vec_length(controller->gravity);
    bend(pose, controller_settings(controller), &motion);
    lean(pose, controller_settings(controller), &motion);
    pose->chest = unless_tiny(pose->chest);
    pose->hips = unless_tiny(pose->hips);
    pose->lean = unless_tiny(pose->lean);
}

lope_place lp_pose_spine(const Pose *pose, const Stance *stance, Size size, double t) {
    const lope_frame *frame = &stance->frame;
    double along = size.length > 2 * size.radius ? (t - 0.5) * size.length : 0;
    double angle = (2 * t - 1) * (t > 0.5 ? pose->chest : pose->hips);
    lope_vec forward =
        vec_add_scaled(vec_scale(frame->forward, sqrt(1 - stance->pitch * stance->pitch)),
                       frame->up, stance->pitch);
    lope_vec up = vec_cross(frame->right, forward);
    /* An arc's chord points half way round it, and is shorter by sin(x) / x. */
    double chord =
        angle == 0 ? along : along * lp_sincos_degrees(angle / 2).sin / (angle / 2 * LP_RADIANS);
    return (lope_place){vec_add_scaled(stance->feet, lp_vec_rotate(forward, up, angle / 2), chord),
                        lp_vec_rotate(forward, up, angle)};
}
