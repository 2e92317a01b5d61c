#include "mover/animation.h"

#include "base/trig.h"

/* Seconds in which the leading half and the lean take up a turn, and a body at rest straightens. */
#define LEAD_TIME 0.08
#define LEAN_TIME 0.15
#define REST_TIME 0.3

/* Body lengths a second. Slower than this counts as this, so a pivot bends it and no more. */
#define SLOWEST 0.5

static double follow(double value, double target, double share) {
    return value + (target - value) * share / (1 + share);
}

/* On an arc, each half of the body spans half its length times the curvature. The half in front
 * takes that up at once. The half behind is drawn after it like a trailer, so it lies along the
 * path that the middle has taken. */
static void bend(Animation *animation, const Settings *settings, const Gesture *gesture) {
    double half = settings->length / 2, most = settings->max_bend / 2;
    if (settings->length <= 2 * settings->radius) half = 1, most = 0;
    bool backing = gesture->ahead < 0;
    double least = half * gesture->dt * lp_min(2 * SLOWEST, 1 / REST_TIME);
    double distance = lp_max(fabs(gesture->ahead), least);
    double span = (backing ? -gesture->turn : gesture->turn) * half / distance;
    double *leading = backing ? &animation->hips : &animation->chest;
    double *trailing = backing ? &animation->chest : &animation->hips;
    *leading = follow(*leading, lp_clamp(span, -most, most), gesture->dt / LEAD_TIME);
    /* An arc's end turns twice as fast as its chord, which is what a trailer's bar is. */
    *trailing = lp_clamp(follow(*trailing, span, 2 * distance / half), -most, most);
    *leading = lp_clamp(*leading, -most, most);
}

/* It leans until its weight and the turn's pull, v w, add up along the body. */
static void lean(Animation *animation, const Settings *settings, const Gesture *gesture) {
    double pull = gesture->ahead / gesture->dt * gesture->turn / gesture->dt * LP_RADIANS;
    double angle = lp_atan2_degrees(pull, gesture->gravity);
    animation->lean =
        follow(animation->lean, lp_clamp(angle, -settings->max_lean, settings->max_lean),
               gesture->dt / LEAN_TIME);
}

static void stride(Animation *animation, const lope_steering *steering, const Gesture *gesture) {
    const Settings *settings = steering->settings;
    size_t gait = steering->state.gait;
    bool own = gait < settings->gait_count && settings->gaits[gait].stride_length > 0;
    double length = own ? settings->gaits[gait].stride_length : settings->stride_length;
    double phase = animation->phase +
                   (steering->facts.speed < 0 ? -gesture->distance : gesture->distance) / length;
    phase -= floor(phase);
    animation->phase = phase < 1 ? phase : 0;
}

/* Degrees. Less is nothing, and would end as slow subnormal numbers. */
static double unless_tiny(double degrees) {
    return fabs(degrees) < 1e-9 ? 0 : degrees;
}

void lp_animation_advance(Animation *animation, const lope_steering *steering,
                          const Gesture *gesture) {
    if (gesture->grounded && gesture->distance > 0) stride(animation, steering, gesture);
    if (gesture->turn == 0 && animation->chest == 0 && animation->hips == 0 && animation->lean == 0)
        return;
    bend(animation, steering->settings, gesture);
    lean(animation, steering->settings, gesture);
    animation->chest = unless_tiny(animation->chest);
    animation->hips = unless_tiny(animation->hips);
    animation->lean = unless_tiny(animation->lean);
}

lope_place lp_animation_spine(const Animation *animation, const Stance *stance, Size size,
                              double t) {
    const lope_frame *frame = &stance->frame;
    double along = size.length > 2 * size.radius ? (t - 0.5) * size.length : 0;
    double angle = (2 * t - 1) * (t > 0.5 ? animation->chest : animation->hips);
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
