/* A long body with no room to turn round. It backs out the way that it came, and then turns. */
#include "base/trig.h"
#include "mover/move_context.h"

/* Degrees. It backs out when it is wanted further round than this from the way that it came. */
#define BACKS_OUT_PAST 100.0

/* Degrees. A cart cannot turn while a wall stops it. So it backs up when it is wanted further round
 * than the first, until it is within the second. */
#define CART_BACKS_PAST 15.0
#define CART_TURNED_WITHIN 5.0

/* Degrees. Another mover may make way, so for that it backs up only from further round. */
#define CART_BACKS_IN_CROWD_PAST 60.0

/* Degrees from the wanted way within which any other body, having backed out, goes on. */
#define TURNED_WITHIN 40.0

/* The share of a turn or a step below which it has been refused, and not just slowed. */
#define REFUSED_BELOW 0.25

static lope_vec wanted_way(const Aim *aim) {
    return aim->kind == AIM_TARGET ? aim->way : aim->direction;
}

void lp_mover_back_out(const Mover *mover, Aim *aim, const Traveller *traveller) {
    const Settings *settings = traveller->steering->settings;
    const lope_frame *frame = traveller->frame;
    if (aim->kind == AIM_NONE || aim->backing) return;
    if (mover->trouble.turning_round || settings->reverse_speed == 0) {
        aim->speed_limit = 0;
        if (aim->kind == AIM_INPUT && mover->trouble.turning_round) aim->kind = AIM_FACE;
    } else if (settings->min_turn_radius > 0) { /* it swings its nose round as it backs */
        aim_input(aim, frame, vec_negate(vec_unit(vec_flatten(wanted_way(aim), frame->up))), true);
    } else if (aim->kind == AIM_FACE) {
        aim_input(aim, frame, vec_negate(mover->trouble.lane), true);
    } else {
        aim->backing = true;
    }
}

/* What it would be doing, if it had room. */
static Aim free_aim(const Mover *mover) {
    Traveller traveller = lp_mover_traveller(mover);
    Aim aim;
    lp_mover_free_aim(mover, mover_order(mover), &mover->input.stick, &traveller, &aim);
    return aim;
}

static bool is_stopped(const MoveContext *move, const Progress *progress) {
    double tried = vec_length(move->velocity) * move->mover->dt;
    lope_vec step = vec_add_scaled(progress->step, move->made_up, -move->mover->dt);
    return move->walker.hit_count > 0 && vec_length(step) < REFUSED_BELOW * tried;
}

static bool needs_to_back(const MoveContext *move, const Aim *aim, const Progress *progress) {
    const Mover *mover = move->mover;
    bool refused =
        move_was_refused_turn(move) && fabs(move->turned) < REFUSED_BELOW * fabs(mover->drive.turn);
    double error = fabs(lope_frame_yaw_to(&mover->stance.frame, wanted_way(aim)));
    if (mover_settings(mover)->min_turn_radius > 0) {
        return (refused || is_stopped(move, progress)) && mover->steering.state.ahead > 0 &&
               error > (lp_move_meets_mover(move) ? CART_BACKS_IN_CROWD_PAST : CART_BACKS_PAST);
    }
    double from_lane =
        lp_wrap_degrees(lope_frame_yaw_to(&mover->stance.frame, wanted_way(aim)) -
                        lope_frame_yaw_to(&mover->stance.frame, mover->trouble.lane));
    return refused && (aim->kind == AIM_FACE || fabs(from_lane) > BACKS_OUT_PAST);
}

static void watch_way_out(MoveContext *move, const Aim *aim, const Progress *progress) {
    Mover *mover = move->mover;
    Trouble *trouble = &mover->trouble;
    double error = fabs(lope_frame_yaw_to(&mover->stance.frame, wanted_way(aim)));
    if (mover_settings(mover)->min_turn_radius > 0) {
        trouble->cramped = error > CART_TURNED_WITHIN &&
                           !(mover->steering.state.ahead < 0 && is_stopped(move, progress));
    } else if (aim->kind != AIM_FACE && vec_dot(wanted_way(aim), trouble->lane) > 0) {
        trouble->cramped = false;
    } else if (lp_walk_has_room(&move->walker)) {
        trouble->cramped = false;
        trouble->turning_round = true;
    }
}

static bool needs_room(const Mover *mover) {
    return mover->body.half_length > 0 && !steering_strafes(mover_settings(mover));
}

void lp_mover_note_lane(Mover *mover) {
    if (needs_room(mover) && mover->steering.facts.aligned)
        mover->trouble.lane = mover->stance.frame.forward;
}

void lp_move_watch_room(MoveContext *move, const Progress *progress) {
    Mover *mover = move->mover;
    Trouble *trouble = &mover->trouble;
    if (!needs_room(mover)) return;
    if (!trouble->cramped && !trouble->turning_round && move->walker.hit_count == 0 &&
        !move_was_refused_turn(move)) {
        lp_mover_note_lane(mover);
        return;
    }
    Aim aim = free_aim(mover);
    if (aim.kind == AIM_NONE || aim.backing || aim.settled || mover->input.rooted ||
        mover->mode == MODE_CUSTOM) {
        trouble->cramped = trouble->turning_round = false;
    } else if (trouble->cramped) {
        watch_way_out(move, &aim, progress);
    } else {
        double error = fabs(lope_frame_yaw_to(&mover->stance.frame, wanted_way(&aim)));
        trouble->cramped = needs_to_back(move, &aim, progress);
        trouble->turning_round =
            trouble->turning_round && !trouble->cramped && error > TURNED_WITHIN;
        if (trouble->cramped) lope_steering_cancel_pivot(&mover->steering);
        if (mover->steering.facts.aligned && !trouble->cramped)
            trouble->lane = mover->stance.frame.forward;
    }
}
