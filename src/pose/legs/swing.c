/* A foot's way through the air. Along the floor it eases toward its footprint. In height it is a
 * string drawn taut over the ground in between, with an arc on top. The ground is cut by the
 * upright plane of the swing, so even a thin rail is seen. */
#include "collide/convex/convex.h"
#include "pose/legs/leg_tick.h"

/* The share of the arc that counts toward clearing the ground; the rest is the margin. */
#define ARC_COUNTS 0.6

/* A foot is lifted by at most this share of the hips' height, or of two steps if that is more.
 * Anything higher is a wall or a roof. */
#define HIGHEST_CREST 0.8

/* The most that a foot's mean speed may be, in hip heights a beat, on top of 2.5 times its pace. */
#define FASTEST_SWING 0.5

/* In hip heights a beat: a foot's top speed, on top of what its gait and the slope call for. */
#define FASTEST_RISE 0.8

typedef struct Profile {
    Swing *swing;
    lope_point from;
    lope_vec along, across, up;
    double length, slope; /* of the line to the footprint, along the floor */
    double toe, headroom;
    double reached[SWING_KNOTS + 1]; /* metres along the floor at each knot */
} Profile;

static double progress_at(const Swing *swing, int knot) {
    return swing->begun + (1 - swing->begun) * knot / SWING_KNOTS;
}

/* The foot must be over a point from when its toe gets there until its heel has left. */
static void clear(Profile *profile, lope_point point) {
    Swing *swing = profile->swing;
    lope_vec offset = vec_sub(point, profile->from);
    double at = vec_dot(offset, profile->along);
    double above = vec_dot(offset, profile->up) - profile->slope * at;
    if (at <= 0 || at >= profile->length || above > profile->headroom) return;
    double downhill = profile->slope > 0 ? at : profile->length - at; /* the line ends there */
    double needed = above + fabs(profile->slope) * lp_min(profile->toe, downhill);
    for (int k = 1; needed > 0 && k < SWING_KNOTS && profile->reached[k - 1] <= at + profile->toe;
         k++) {
        if (profile->reached[k + 1] < at - profile->toe) continue;
        double arc = ARC_COUNTS * swing->arc * hump(progress_at(swing, k));
        swing->clearance[k] = lp_max(swing->clearance[k], needed - arc);
    }
}

static void cut_edge(Profile *profile, lope_point a, lope_point b, double radius) {
    double off_a = vec_dot(vec_sub(a, profile->from), profile->across);
    double off_b = vec_dot(vec_sub(b, profile->from), profile->across);
    if (off_a * off_b > 0 || off_a == off_b) return;
    clear(profile, vec_add_scaled(vec_lerp(a, b, off_a / (off_a - off_b)), profile->up, radius));
}

static void cut_triangle(Profile *profile, const lope_point corners[3]) {
    for (int i = 0; i < 3; i++) cut_edge(profile, corners[i], corners[(i + 1) % 3], 0);
}

static void cut_box(Profile *profile, const lope_shape_box *box) {
    lope_vec half = box->half_size;
    lope_vec axes[3] = {lp_quat_rotate(box->rotation, (lope_vec){half.x, 0, 0}),
                        lp_quat_rotate(box->rotation, (lope_vec){0, half.y, 0}),
                        lp_quat_rotate(box->rotation, (lope_vec){0, 0, half.z})};
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4;
        lope_point middle = vec_add_scaled(box->center, axes[(axis + 1) % 3], edge & 1 ? 1 : -1);
        middle = vec_add_scaled(middle, axes[(axis + 2) % 3], edge & 2 ? 1 : -1);
        cut_edge(profile, vec_sub(middle, axes[axis]), vec_add(middle, axes[axis]), box->radius);
    }
}

static void look_down_on(Profile *profile, const lope_shape *shape, double at) {
    lope_point over = vec_add_scaled(profile->from, profile->along, at);
    Ray ray = {.from = vec_add_scaled(over, profile->up, profile->headroom + profile->slope * at),
               .direction = vec_negate(profile->up),
               .length = profile->headroom};
    lp_shape_cast(shape, &ray);
    if (ray.solid.id) clear(profile, vec_add_scaled(ray.from, ray.direction, ray.length));
}

static void sample_knots(Profile *profile, const lope_shape *shape) {
    for (int k = 2; k < SWING_KNOTS; k += 2) look_down_on(profile, shape, profile->reached[k]);
}

/* A round shape has no corners, so it is sampled: at its ends, and at the knots. */
static void cut_capsule(Profile *profile, const lope_shape *shape) {
    const lope_shape_capsule *capsule = &shape->capsule;
    cut_edge(profile, capsule->from, capsule->to, capsule->radius);
    look_down_on(profile, shape, vec_dot(vec_sub(capsule->from, profile->from), profile->along));
    look_down_on(profile, shape, vec_dot(vec_sub(capsule->to, profile->from), profile->along));
    sample_knots(profile, shape);
}

static void cut_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    Profile *profile = gather->user;
    if (shape->kind == LOPE_SHAPE_BOX) cut_box(profile, &shape->box);
    if (shape->kind == LOPE_SHAPE_CAPSULE) cut_capsule(profile, shape);
    if (shape->kind == LOPE_SHAPE_PLANE && profile->slope < 0) sample_knots(profile, shape);
    if (shape->kind == LOPE_SHAPE_TRIANGLE) cut_triangle(profile, shape->triangle);
    for (size_t i = 0; shape->kind == LOPE_SHAPE_HULL && i < shape->hull.hull->face_count; i++)
        cut_triangle(profile, lp_convex_triangle(shape, i).triangle);
}

/* The share of the way that is left which is covered between two progresses. */
static double share_between(double from, double to) {
    return (smoothstep(to) - smoothstep(from)) / (1 - smoothstep(from));
}

void lp_swing_allow_time(const LegTick *tick, Leg *leg, double duration) {
    double speed = FASTEST_SWING * tick->legs->hip_height / tick->beat + 2.5 * tick->pace;
    double needed = vec_distance(leg->swing.path, leg->print.point) / (speed * duration);
    double progress = lp_min(leg->progress, lp_max(1 - needed, 0.5));
    leg->swing.rise += leg->swing.arc * (hump(leg->progress) - hump(progress));
    leg->progress = progress;
}

void lp_swing_plan(const LegTick *tick, Leg *leg) {
    Swing *swing = &leg->swing;
    lope_point from = swing->path, to = leg->print.point;
    lope_vec way = level_between(tick, from, to), up = tick->frame.up;
    double length = vec_length(way);
    swing->begun = leg->progress;
    memset(swing->clearance, 0, sizeof swing->clearance);
    if (length < VEC_TINY) return;
    Profile profile = {.swing = swing,
                       .from = from,
                       .along = vec_direction(way),
                       .across = vec_cross(vec_direction(way), up),
                       .up = up,
                       .length = length,
                       .slope = lp_clamp(height_over(tick, to, from) / length, -10, 10),
                       .toe = foot_size(tick->legs, (size_t)(leg - tick->legs->legs)),
                       .headroom =
                           lp_max(swing->rise, 0) / 2 +
                           HIGHEST_CREST * lp_min(lp_max(tick->legs->hip_height,
                                                         2 * tick->controller->body.step_height),
                                                  tick->controller->size.height)};
    for (int k = 0; k <= SWING_KNOTS; k++)
        profile.reached[k] = length * share_between(leg->progress, progress_at(swing, k));
    lope_vec over = vec_scale(up, profile.headroom);
    lope_bounds bounds =
        bounds_with(bounds_with(bounds_between(from, to), vec_add(from, over)), vec_add(to, over));
    lope_gather gather =
        gather_in(bounds, tick->controller->body.collides_with, cut_shape, &profile);
    lp_collision_gather(tick->collision, &gather);
}

/* The string leads to whichever knot is the steepest from here. */
static double taut_rise(const Swing *swing, double from, double to) {
    double height = swing->rise;
    while (from < to) {
        double slope = -height / (1 - from), until = 1;
        for (int k = 1; k < SWING_KNOTS; k++) {
            if (swing->clearance[k] == 0) continue;
            double at = progress_at(swing, k);
            if (at <= from) continue;
            double needed = (swing->clearance[k] - height) / (at - from);
            if (needed > slope) slope = needed, until = at;
        }
        until = lp_min(until, to);
        height += slope * (until - from);
        from = until;
    }
    return height;
}

/* So a foot that must rise past a riser takes its time, and the rest of its swing waits. */
double lp_swing_within_speed(const LegTick *tick, const Leg *leg, double progress) {
    const Swing *swing = &leg->swing;
    double own = FASTEST_RISE * tick->legs->hip_height / tick->beat;
    double highest = (own + 1.5 * tick->pace) * tick->dt,
           farthest = (own + 1.7 * tick->pace / (1 - tick->legs->duty)) * tick->dt;
    double left = vec_distance(swing->path, leg->print.point);
    double climb = height_over(tick, leg->print.point, swing->path);
    for (int round = 0; round < 4; round++) {
        double to = lp_min(progress, 1);
        double share = share_between(leg->progress, to), along = share * left;
        double rise = fabs(taut_rise(swing, leg->progress, to) - swing->rise + share * climb);
        if (rise <= highest && along <= farthest) break;
        progress =
            leg->progress + 0.95 * (to - leg->progress) / lp_max(rise / highest, along / farthest);
    }
    return progress;
}

void lp_swing_advance(const LegTick *tick, Leg *leg, double progress) {
    Swing *swing = &leg->swing;
    double share = share_between(leg->progress, progress);
    swing->rise = taut_rise(swing, leg->progress, progress);
    swing->path = vec_lerp(swing->path, leg->print.point, share);
    leg->progress = progress;
    leg->sole =
        vec_add_scaled(swing->path, tick->frame.up, swing->rise + swing->arc * hump(progress));
    lope_vec forward = vec_direction(vec_lerp(leg->forward, leg->print.forward, share));
    leg->forward = vec_is_zero(forward) ? leg->print.forward : forward;
}
