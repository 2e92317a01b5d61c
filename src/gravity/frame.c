#include "gravity/frame.h"

#include "base/error.h"
#include "base/trig.h"
#include "base/vec.h"

/* The sine of the angle from up within which a direction has no heading. It allows for
 * directions that have been through floats. */
#define ALONG_UP 1e-6

/* cos 170 degrees. Past it, a small change of the new up swings the shortest rotation widely. */
#define NEARLY_OPPOSITE (-0.984807753012208)

/* How far a caller's axes may be from unit and square: they may have been floats. */
#define AXIS_ERROR 1e-4

/* Orthonormalising at every change keeps rounding from accumulating. */
static lope_frame frame_from(lope_vec up, lope_vec forward) {
    lope_vec right = vec_add(vec_unit(vec_cross(forward, up)), VEC_ZERO); /* +0, not -0 */
    return (lope_frame){right, up, vec_add(vec_cross(up, right), VEC_ZERO)};
}

lope_frame lope_frame_identity(void) {
    return (lope_frame){{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
}

bool lp_check_facing(lope_vec direction, lope_vec up, const char *name, lope_vec *facing,
                     lope_error *error) {
    if (!lp_check_direction(direction, name, &direction, error)) return false;
    lope_vec flat = vec_flatten(direction, up);
    if (vec_length(flat) < ALONG_UP) {
        return lp_refuse(error, "%s is along up, but must point along the floor", name);
    }
    *facing = vec_unit(flat);
    return true;
}

bool lope_frame_init(lope_frame *frame, const lope_vec *up, const lope_vec *forward,
                     lope_error *error) {
    lope_frame axes = lope_frame_identity();
    if (!lp_check_given(frame, "the frame", error)) return false;
    if (up && !lp_check_direction(*up, "up", &axes.up, error)) return false;
    if (forward) {
        if (!lp_check_facing(*forward, axes.up, "forward", &axes.forward, error)) return false;
    } else if (!lp_check_facing(axes.forward, axes.up, "", &axes.forward, NULL)) {
        axes.forward = (lope_vec){0, 1, 0};
    }
    *frame = frame_from(axes.up, axes.forward);
    return true;
}

void lp_frame_carry(lope_frame *frame, lope_vec up) {
    if (vec_equal(frame->up, up)) return;
    lope_vec from = frame->up;
    if (vec_dot(from, up) < NEARLY_OPPOSITE) from = vec_unit(vec_flatten(up, frame->forward));
    /* The shortest rotation from a to b takes f, square to a, to f - (a + b)(f.b) / (1 + a.b). */
    double share = vec_dot(frame->forward, up) / (1 + vec_dot(from, up));
    *frame = frame_from(up, vec_add_scaled(frame->forward, vec_add(from, up), -share));
}

/* Turns the frame's up toward a direction by at most `*left` degrees, and subtracts the turn from
 * `*left`. */
static bool lean_toward(lope_frame *frame, lope_vec up, lope_vec axis, double *left) {
    double angle =
        lp_atan2_degrees(vec_dot(vec_cross(frame->up, up), axis), vec_dot(frame->up, up));
    double turn = lp_clamp(angle, -*left, *left);
    *frame = frame_from(vec_unit(lp_vec_rotate(frame->up, axis, turn)),
                        lp_vec_rotate(frame->forward, axis, turn));
    *left -= fabs(turn);
    return turn == angle;
}

bool lp_frame_right(lope_frame *frame, bool *rolling, lope_vec up, double most) {
    double cosine = vec_dot(frame->up, up);
    if (most >= 180 || cosine >= lp_sincos_degrees(most).cos) {
        lp_frame_carry(frame, up);
        *rolling = false;
        return true;
    }
    lope_vec over = vec_unit(vec_flatten(up, frame->forward));
    *rolling = (*rolling || cosine < NEARLY_OPPOSITE) && !vec_is_zero(over);
    if (*rolling) *rolling = !lean_toward(frame, over, frame->forward, &most);
    lope_vec axis = vec_unit(vec_cross(frame->up, up));
    if (!*rolling && !vec_is_zero(axis)) lean_toward(frame, up, axis, &most);
    return false;
}

void lp_frame_turn(lope_frame *frame, double degrees) {
    if (degrees == 0) return;
    SinCos turn = lp_sincos_degrees(degrees);
    *frame = frame_from(
        frame->up, vec_add_scaled(vec_scale(frame->forward, turn.cos), frame->right, -turn.sin));
}

bool lp_check_frame(const lope_frame *frame, lope_error *error) {
    if (!lp_check_given(frame, "the frame", error)) return false;
    double off = fabs(vec_dot(frame->up, frame->up) - 1) +
                 fabs(vec_dot(frame->forward, frame->forward) - 1) +
                 fabs(vec_dot(frame->up, frame->forward)) +
                 vec_distance(vec_cross(frame->forward, frame->up), frame->right);
    return off < AXIS_ERROR ||
           lp_refuse(error, "the frame's axes are not unit and square; use lope_frame_init");
}

bool lope_frame_set_up(lope_frame *frame, lope_vec up, lope_error *error) {
    if (!lp_check_frame(frame, error) || !lp_check_direction(up, "up", &up, error)) return false;
    lp_frame_carry(frame, up);
    return true;
}

bool lope_frame_turn(lope_frame *frame, double degrees, lope_error *error) {
    if (!lp_check_frame(frame, error)) return false;
    if (!isfinite(degrees)) {
        return lp_refuse(error, "degrees is %s, but must be finite", lp_number(degrees).text);
    }
    lp_frame_turn(frame, degrees);
    return true;
}

double lope_frame_yaw_to(const lope_frame *frame, lope_vec direction) {
    double ahead = vec_dot(direction, frame->forward), left = -vec_dot(direction, frame->right);
    double flat = ahead * ahead + left * left;
    if (flat <= ALONG_UP * ALONG_UP * vec_dot(direction, direction)) return 0;
    return lp_atan2_degrees(left, ahead);
}

lope_quat lope_frame_quat(const lope_frame *frame) {
    return lp_quat_from_axes(frame->right, frame->up, vec_negate(frame->forward));
}

lope_vec lope_frame_to_local(const lope_frame *frame, lope_vec v) {
    return (lope_vec){vec_dot(v, frame->right), vec_dot(v, frame->up),
                      0 - vec_dot(v, frame->forward)};
}

lope_vec lope_frame_to_world(const lope_frame *frame, lope_vec v) {
    lope_vec flat = vec_add_scaled(vec_scale(frame->right, v.x), frame->forward, -v.z);
    return vec_add_scaled(flat, frame->up, v.y);
}

lope_vec lope_frame_flatten(const lope_frame *frame, lope_vec v) {
    return vec_flatten(v, frame->up);
}

double lope_frame_along_up(const lope_frame *frame, lope_vec v) {
    return vec_dot(v, frame->up);
}
