/* Legs that have no ground: they gather in a jump and reach for the landing, paddle in water, and
 * stay folded in flight. */
#include "pose/legs/leg_tick.h"

/* In beats. A body that has only run off a bump keeps its stride for this long. */
#define KEEPS_STRIDE 0.3

/* Beats before the landing at which the legs begin to reach, and have reached. */
#define REACHES_FROM 0.75
#define REACHES_BY 0.25

/* The lag, in beats, with which a leg takes up its new pose. */
#define FOLDS_IN 0.2

/* In hip heights: how far a gathered foot is lifted, and drawn in toward the body's middle. */
#define GATHER_LIFT 0.4
#define GATHER_IN 0.15

/* Strokes in a beat, when treading water and at full speed; and their radius in hip heights. */
#define SLOW_PADDLE 0.3
#define FAST_PADDLE 0.6
#define STROKE 0.2

static Ray look_down(const LegTick *tick, lope_point from, double depth) {
    double lift = tick->controller->size.height / 2;
    Ray ray = collision_raycast(tick->collision, tick->controller->body.collides_with,
                                vec_add_scaled(from, tick->frame.up, lift),
                                vec_negate(tick->frame.up), lift + depth);
    ray.length -= lift;
    return ray;
}

/* A body that a host or a script moves has no ground of its own. With no solid under it at all, the
 * host may have collision that Lope knows nothing of, so the legs then walk on air. */
bool lp_legs_are_off_ground(const LegTick *tick) {
    const Controller *controller = tick->controller;
    const Legs *legs = tick->legs;
    if (controller->mode == MODE_EXTERNAL || controller->mode == MODE_CUSTOM) {
        Ray ray = look_down(tick, tick->feet, 100 * legs->hip_height);
        return ray.solid.id ? ray.length > 0.3 * legs->hip_height : controller->mode == MODE_CUSTOM;
    }
    if (controller->mode == MODE_NONE) return legs->off_ground;
    if (controller->mode != MODE_FALL) return !controller_is_on_ground(controller);
    if (controller->placed) return !look_down(tick, tick->feet, 0.1 * legs->hip_height).solid.id;
    return legs->off_ground || controller->pending.jumped || controller->thrown ||
           legs->air_time > KEEPS_STRIDE * tick->beat;
}

/* From y + v t - g t^2 / 2 = 0, for the ground under where the body will soon be. */
static double time_to_land(const LegTick *tick) {
    double soon = REACHES_FROM * tick->beat, rising = tick->risen / tick->dt;
    double depth = lp_max(0, tick->gravity * soon * soon / 2 - rising * soon);
    Ray ray =
        look_down(tick, vec_add_scaled(tick->feet, tick->velocity, REACHES_BY * tick->beat), depth);
    if (!ray.solid.id) return soon;
    double square = rising * rising + 2 * tick->gravity * ray.length;
    return (rising + sqrt(lp_max(0, square))) / tick->gravity;
}

/* 1 for gathered legs, and 0 for legs that reach down. */
static double gathering(const LegTick *tick) {
    if (tick->controller->mode != MODE_FALL && tick->controller->mode != MODE_EXTERNAL) return 1;
    double beats = time_to_land(tick) / tick->beat;
    return smoothstep(lp_clamp((beats - REACHES_BY) / (REACHES_FROM - REACHES_BY), 0, 1));
}

/* A foot that reaches does so ahead of its hip, as it will land. */
static lope_vec jumping_place(const LegTick *tick, size_t index, double gathered) {
    const Legs *legs = tick->legs;
    double height = legs->layout.legs[index].hip.y * legs->posture;
    double behind = share_behind(&legs->layout, index);
    lope_vec lead = vec_at_most(vec_scale(legs->velocity, 0.2 * tick->beat), 0.7 * legs->half_step);
    lope_vec fold = {0, GATHER_LIFT * height, (1 - 2 * behind) * GATHER_IN * height};
    return vec_lerp(vec_scale(lead, 1 - behind), fold, gathered);
}

/* Diagonal legs paddle together: down and back, then up and forward. */
static lope_vec paddling_place(const LegTick *tick, size_t index) {
    const Legs *legs = tick->legs;
    double height = legs->layout.legs[index].hip.y;
    SinCos stroke = lp_sincos_degrees(360 * legs->phase + ((index ^ index / 2) & 1 ? 180 : 0));
    return (lope_vec){0, STROKE * height * (1 - 0.7 * stroke.sin), -STROKE * height * stroke.cos};
}

void lp_off_ground_begin(LegTick *tick) {
    Legs *legs = tick->legs;
    for (size_t i = 0; i < legs->count; i++) {
        Leg *leg = &legs->legs[i];
        leg->hang = into_frame(&legs->frame, vec_sub(leg->earlier_sole, legs->feet));
        leg->planted = false;
    }
}

void lp_off_ground_update(LegTick *tick) {
    Legs *legs = tick->legs;
    bool swims = tick->controller->mode == MODE_SWIM;
    double gathered = swims ? 0 : gathering(tick);
    if (swims) {
        double strokes = SLOW_PADDLE + (FAST_PADDLE - SLOW_PADDLE) * lp_min(2 * legs->effort, 1);
        legs->phase += strokes * tick->dt / tick->beat;
        legs->phase -= floor(legs->phase);
    }
    for (size_t i = 0; i < legs->count; i++) {
        Leg *leg = &legs->legs[i];
        lope_vec rest = into_frame(&tick->frame, vec_sub(tick->rests[i], tick->feet));
        lope_vec wanted =
            vec_add(rest, swims ? paddling_place(tick, i) : jumping_place(tick, i, gathered));
        leg->hang = vec_lerp(leg->hang, wanted, tick->dt / (tick->dt + FOLDS_IN * tick->beat));
        leg->sole = vec_add(tick->feet, out_of_frame(&tick->frame, leg->hang));
        leg->progress =
            ease_toward(leg->progress, 1 - gathered / 2, tick->dt, FOLDS_IN * tick->beat);
        leg->forward = tick->frame.forward;
        leg->print = (Footprint){leg->sole, tick->frame.up, leg->forward, .seen.rotation.w = 1};
    }
}
