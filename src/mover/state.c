/* Changes to a mover from outside the tick's phases, and what can be read off it. */
#include "base/random.h"
#include "mover/mover.h"
#include "walk/impact.h"

/* m/s away from the ground, above which a velocity lifts the body off it. */
#define LIFT_OFF 1e-3

/* Metres under the feet of a newly placed body within which it counts as standing. */
#define STANDS_WITHIN 0.02

const char *lope_mode_at(size_t index) {
    static const char *const names[] = {"none", "walk",     "fall",    "fly",
                                        "swim", "external", "nav_walk"};
    return index < LP_COUNT(names) ? names[index] : NULL;
}

const char *lp_mover_mode_name(const Mover *mover) {
    return mover->mode == MODE_CUSTOM ? mover->custom_mode : lope_mode_at(mover->mode);
}

void lp_mover_configure(Mover *mover) {
    mover->resized = true;
    mover->settled_version = 0;
    lp_mover_sense(mover);
}

const Settings *lp_mover_scale(const Mover *mover, const Scales *scales, Settings *room) {
    const Settings *unscaled = mover_unscaled(mover);
    bool swims = unscaled == &mover->tuned->swimming, stoops = unscaled == &mover->tuned->stooping;
    *room = *unscaled;
    for (size_t i = 0; i < scales->count; i++) {
        const lope_setting *setting = lope_setting_at(scales->rows[i]);
        if (!setting) continue;
        double value = lp_settings_get(room, setting) * scales->factors[i];
        lp_settings_set(room, setting, lp_clamp(value, setting->min, setting->max), NULL);
    }
    const Settings *tuned = mover_tuned(mover);
    if (swims && tuned->swim_speed > 0) room->max_speed *= room->swim_speed / tuned->swim_speed;
    if (stoops && tuned->crouch_speed > 0)
        room->max_speed *= room->crouch_speed / tuned->crouch_speed;
    return room;
}

double lp_gravity_scale(const Scales *scales) {
    for (size_t i = 0; i < scales->count; i++) {
        if (scales->rows[i] == SCALES_GRAVITY) return scales->factors[i];
    }
    return 1;
}

lope_vec lp_mover_gravity(const Mover *mover, const Scales *scales) {
    return vec_scale(mover->gravity, lp_gravity_scale(scales));
}

void lp_mover_place(Mover *mover, lope_point feet, const lope_frame *frame) {
    mover->velocity = mover_own_velocity(mover);
    mover->carried = mover->drift = VEC_ZERO;
    if (!vec_equal(frame->forward, mover->stance.frame.forward)) {
        mover->velocity =
            lope_frame_to_world(frame, lope_frame_to_local(&mover->stance.frame, mover->velocity));
    }
    mover->stance = mover->earlier = (Stance){.feet = feet, .frame = *frame};
    mover->constraint_point = mover->placing.from = feet;
    mover->placed = mover->thrown = true;
    mover->placings++;
    mover->true_up = frame->up;
    mover->gravity = VEC_ZERO; /* until it is felt there */
    mover->ground = (Ground){.normal = frame->up};
    mover->field = (lope_field){0};
    mover->righting = mover->rolling = false;
    mover->settled_version = 0;
    mover->hit_count = 0;
    mover->trouble = (Trouble){.lane = frame->forward};
    mover->clamber = (Clamber){0};
    if (mover->parts.errand) *own_dodge(mover) = lp_no_errand.dodge;
    mover->hover = 0;
    mover->node = 0;
    mover->animation = (Animation){.phase = mover->animation.phase};
}

static void tell_steering(Mover *mover) {
    lope_vec own = mover_own_velocity(mover);
    lp_steering_set_velocity(&mover->steering, &mover->stance.frame, own);
    bool floats = mover->mode == MODE_FLY || mover->mode == MODE_SWIM;
    mover->steering.state.rise = floats ? vec_dot(own, mover_up(mover)) : 0;
}

void lp_mover_set_mode(Mover *mover, Mode mode) {
    if (mode == MODE_NONE) {
        mover->velocity = VEC_ZERO;
        mover->steering.state.yaw_rate = 0;
    }
    if (mode != MODE_FALL) mover->carried = VEC_ZERO;
    if (mode != MODE_WALK) mover->ground = (Ground){0};
    mover->mode = mode;
    mover->drift = VEC_ZERO;
    mover->settled_version = 0;
    mover->hit_count = 0;
    mover->clamber = (Clamber){0};
    mover->trouble.cramped = mover->trouble.turning_round = false;
    mover->placing = (Placing){.from = mover->stance.feet};
    tell_steering(mover);
}

bool lp_mover_crouch(Mover *mover, bool crouch) {
    if (mover->wants_crouch == crouch) return false;
    mover->wants_crouch = crouch;
    mover->crouched = mover->crouched || crouch;
    mover->resized = true;
    mover->settled_version = 0;
    return true;
}

void lp_mover_take_off(Mover *mover) {
    if (mover_is_on_ground(mover)) mover_notes(mover)->left_ground = true;
    mover->thrown = true;
    lp_mover_set_mode(mover, MODE_FALL);
}

static bool lifts_off(const Mover *mover) {
    lope_vec own = mover_own_velocity(mover);
    return vec_dot(own, mover_up(mover)) > LIFT_OFF &&
           vec_dot(own, mover->ground.normal) > LIFT_OFF;
}

void lp_mover_set_velocity(Mover *mover, lope_vec velocity) {
    if (mover->mode == MODE_NONE) return;
    mover->velocity = vec_at_most(vec_flatten(velocity, mover->constraint), SPEED_LIMIT);
    mover->thrown = true;
    mover->settled_version = 0;
    tell_steering(mover);
    if (!mover_is_on_ground(mover) || !lifts_off(mover)) return;
    lp_mover_take_off(mover);
    mover->jumping.coyote = 0;
}

bool lp_mover_look_round(Mover *mover, const Surroundings *around) {
    const Settings *settings = mover_settings(mover);
    if (mover->unseen) { /* it has no old size to keep to */
        mover->size = (Size){settings->radius,
                             mover->crouched ? lp_min(settings->crouch_height, settings->height)
                                             : settings->height,
                             settings->length};
        mover->body = lp_body(settings, mover->size);
    }
    lope_point feet = mover->stance.feet;
    if (!lp_medium_find(&mover->medium, &mover->parts.visits, mover_allocator(mover),
                        around->volumes, feet, feet,
                        vec_scale(mover_up(mover), mover->size.height)))
        return false;
    if (!mover_changes_mode_itself(mover)) return true;
    Walker walker = {.body = &mover->body, .stance = mover->stance};
    Travel travel = {.dt =
                         around->collision->host ? mover->dt : 0}; /* a host's have moved already */
    if (!lp_walk_begin(&walker, around->memory, around->collision, &mover->cache, travel))
        return false;
    lp_walk_find_ground(&walker, STANDS_WITHIN);
    if (!walker.ground.solid.id) lp_walk_find_moved_ground(&walker, STANDS_WITHIN, travel.dt);
    mover->ground = walker.ground;
    bool bears = walker.ground.solid.id &&
                 vec_dot(walker.ground.normal, mover->true_up) >= mover->body.ground_cos;
    lp_mover_set_mode(mover, bears && !lifts_off(mover) ? MODE_WALK : MODE_FALL);
    lp_mover_meet_water(mover);
    return true;
}

/* SplitMix64. */
double lp_mover_random(Mover *mover) {
    return lp_random(&mover->random);
}

lope_pose lp_mover_drawn(const Mover *mover, double blend) {
    lope_pose now = {mover->stance.feet, lope_frame_quat(&mover->stance.frame)};
    if (blend >= 1) return now;
    return (lope_pose){vec_lerp(mover->earlier.feet, now.position, blend),
                       lp_quat_blend(lope_frame_quat(&mover->earlier.frame), now.rotation, blend)};
}
