#include "mover/mover.h"

/* m/s away from the ground, above which a velocity lifts the body off it. */
#define LIFT_OFF 1e-3

const char *lp_mode_name(Mode mode) {
    static const char *const names[] = {"walk", "fall"};
    return names[mode];
}

void lp_mover_configure(Mover *mover, const Settings *settings) {
    mover->tuning.settings = *settings;
    mover->body = lp_body(settings, settings->height);
    if (mover->body.half_length == 0) mover->stance.pitch = 0;
    mover->asleep = 0;
    lp_mover_sense(mover);
}

void lp_mover_place(Mover *mover, lope_point feet, const lope_frame *frame) {
    lope_vec local = lope_frame_to_local(&mover->stance.frame, mover->velocity);
    if (!vec_equal(frame->forward, mover->stance.frame.forward)) {
        mover->velocity = lope_frame_to_world(frame, local);
    }
    mover->stance = mover->earlier = (Stance){.feet = feet, .frame = *frame};
    mover->placed = true;
    mover->asleep = 0;
    mover->block_count = 0;
}

static bool lifts_off(const Mover *mover) {
    return vec_dot(mover->velocity, mover->stance.frame.up) > LIFT_OFF &&
           vec_dot(mover->velocity, mover->ground.normal) > LIFT_OFF;
}

void lp_mover_set_velocity(Mover *mover, lope_vec velocity) {
    mover->velocity = vec_scale(velocity, lp_min(1, SPEED_LIMIT / vec_length(velocity)));
    lp_steering_set_velocity(&mover->steering, &mover->stance.frame, mover->velocity);
    if (mover->mode == MODE_WALK && lifts_off(mover)) {
        mover->mode = MODE_FALL;
        mover->ground = (Ground){0};
        mover->happenings.left_ground = true;
    }
}

bool lp_mover_find_ground(Mover *mover, const Surroundings *around) {
    Walker walker = {.body = &mover->body, .stance = mover->stance};
    if (!lp_walk_begin(&walker, around->memory, around->scenery, &mover->cache, (Travel){0}))
        return false;
    lp_walk_find_ground(&walker);
    mover->ground = walker.ground;
    if (lifts_off(mover)) mover->ground = (Ground){0};
    mover->mode = mover->ground.solid.id ? MODE_WALK : MODE_FALL;
    return true;
}

Traveller lp_mover_traveller(const Mover *mover) {
    return (Traveller){&mover->steering, &mover->stance.frame, mover->stance.feet, mover->dt};
}

void lp_mover_sense(Mover *mover) {
    const Input *input = &mover->input;
    Traveller traveller = lp_mover_traveller(mover);
    mover->aim = lp_order_aim(&mover->order, &traveller);
    if (input->push != PUSH_NONE) {
        mover->aim =
            lp_aim_input(mover->aim, traveller.frame, input->move, input->push == PUSH_BACK);
        mover->aim.look = VEC_ZERO;
    }
    if (!vec_is_zero(input->look)) mover->aim.look = input->look;
    lp_steering_sense(&mover->steering, traveller.frame, traveller.position, &mover->aim);
}

void lp_mover_steer(Mover *mover) {
    Traveller traveller = lp_mover_traveller(mover);
    if (lp_order_plan(&mover->order, &traveller, &mover->tuning.allocator)) lp_mover_sense(mover);
    if (mover->aim.kind != AIM_NONE) mover->steering.state.arrived = false;
    mover->heading = mover->stance.frame;
    mover->drive = lp_steering_drive(&mover->steering, &mover->heading, &mover->aim, mover->dt);
}

bool lp_mover_move(Mover *mover, const Surroundings *around) {
    Progress progress = {.from = mover->stance.feet,
                         .wanted_speed = vec_length(mover->drive.wanted)};
    mover->earlier = mover->stance;
    bool moved = lp_mover_travel(mover, around, &progress.hindrance);
    progress.airborne = mover->mode == MODE_FALL;
    if (mover->input.push != PUSH_NONE) progress.hindrance = HINDRANCE_NONE; /* not the order's */
    if (mover->order.kind != ORDER_NONE) {
        Traveller traveller = lp_mover_traveller(mover);
        mover->happenings.outcome = lp_order_advance(&mover->order, &traveller, &progress);
        mover->steering.state.arrived = mover->happenings.outcome.arrived;
    }
    lp_mover_sense(mover);
    lp_steering_check_pivot(&mover->steering);
    return moved;
}

/* SplitMix64. */
double lp_mover_random(Mover *mover) {
    uint64_t bits = mover->random += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

lope_pose lp_mover_drawn(const Mover *mover, double blend) {
    lope_pose now = {mover->stance.feet, lope_frame_quat(&mover->stance.frame)};
    if (blend >= 1) return now;
    return (lope_pose){vec_lerp(mover->earlier.feet, now.position, blend),
                       lp_quat_blend(lope_frame_quat(&mover->earlier.frame), now.rotation, blend)};
}
