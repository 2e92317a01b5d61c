/* A mover's part in the phases of a tick. */
#include "mover/mover.h"

#include "gravity/frame.h"
#include "mover/move_context.h"

/* Seconds at a wall or a ledge after which a body that has been dodging goes back to its line. */
#define STRANDED 0.3

/* Metres of turning radius, which is infinite for a body that cannot turn. */
#define WIDEST_DODGE 1e4

Traveller lp_mover_traveller(const Mover *mover) {
    bool adrift =
        !vec_is_zero(mover->drift) || (mover->mode == MODE_WALK && !vec_is_zero(mover->carried));
    return (Traveller){&mover->steering,
                       &mover->stance.frame,
                       mover->stance.feet,
                       mover->dt,
                       adrift,
                       mover->hit_count > 0 && mover->hits[0].solid.id};
}

void lp_mover_free_aim(const Mover *mover, const Order *order, const MoveInput *stick,
                       const Traveller *traveller, Aim *aim) {
    if (order->kind == ORDER_NONE) {
        aim_clear(aim);
    } else {
        lp_order_aim(order, traveller, aim);
    }
    if (stick->push != PUSH_NONE) {
        aim_input(aim, traveller->frame, vec_flatten(stick->move, mover->constraint),
                  stick->push == PUSH_BACK);
        aim->look = VEC_ZERO;
    } else if (aim->kind == AIM_TARGET && !vec_is_zero(mover->constraint)) {
        aim->way = vec_flatten(aim->way, mover->constraint);
    }
    if (!vec_is_zero(stick->look)) {
        aim->look = stick->look;
    } else if (aim->kind == AIM_NONE && traveller->steering->state.pivoting) {
        aim->look = mover->pivot_look; /* a pivot finishes what a look began */
    }
}

void lp_mover_aim(const Mover *mover, const Order *order, const MoveInput *stick,
                  const Traveller *traveller, Aim *aim) {
    lp_mover_free_aim(mover, order, stick, traveller, aim);
    if (mover->trouble.cramped || mover->trouble.turning_round)
        lp_mover_back_out(mover, aim, traveller);
}

void lp_mover_sense(Mover *mover) {
    const Settings *settings = mover->input.scaled ? lp_mover_scale(mover, mover_scales(mover),
                                                                    &mover->parts.extras->scaled)
                                                   : mover_unscaled(mover);
    if (settings != mover_tuned(mover) || settings != mover->steering.settings)
        mover->resized = true;
    mover->steering.settings = settings;
    Traveller traveller = lp_mover_traveller(mover);
    lp_mover_aim(mover, mover_order(mover), &mover->input.stick, &traveller, &mover->aim);
    lp_steering_sense(&mover->steering, traveller.frame, &mover->aim);
    mover->sensed = true;
    mover->sleeping = false;
}

/* Takes a velocity and a turn from somewhere else than steering. */
static void take_over(Mover *mover, lope_vec velocity, double turn) {
    velocity = vec_at_most(velocity, SPEED_LIMIT);
    lp_frame_turn(&mover->heading, turn);
    lp_steering_take_over(&mover->steering, &mover->heading, velocity, turn / mover->dt);
    mover->drive = (Drive){.turn = turn, .wanted = velocity};
}

/* The target moves aside, and far enough off that it is not a turn to slow down for. */
static void dodge(Mover *mover) {
    Aim *aim = &mover->aim;
    if (aim->kind != AIM_TARGET) return;
    const Dodge *dodge = mover_dodge(mover);
    aim->speed_limit = lp_min(aim->speed_limit, dodge->speed);
    if (!dodge->steers || mover->trouble.cramped) return;
    double radius = lp_min(mover->steering.facts.turn_radius, WIDEST_DODGE);
    double distance = lp_max(vec_length(aim->way), 2 * radius + 1);
    aim->way = vec_scale(dodge->direction, distance);
    aim->backing = dodge->backing;
    aim->pursuit = aim->within = 0;
    if (mover->age < dodge->yield_until) aim->stop_in = INFINITY;
    lp_steering_sense(&mover->steering, &mover->stance.frame, aim);
}

bool lp_mover_steer(Mover *mover, const Surroundings *around) {
    bool out_of_memory = false;
    const Input *input = &mover->input;
    mover->last_stick = input->stick;
    mover->pivot_look = mover->aim.kind == AIM_NONE ? mover->aim.look : VEC_ZERO;
    mover->last_levers = mover->steering.levers;
    if (mover->parts.extras) mover->parts.extras->last_scales = *mover_scales(mover);
    mover->heading = mover->stance.frame;
    lp_mover_take_forces(mover, around);
    if (mover->mode == MODE_NONE) {
        take_over(mover, VEC_ZERO, 0);
    } else if (input->rooted) {
        const Extras *extras = mover_extras(mover);
        lope_vec step = lope_frame_to_world(&mover->heading, extras->root_step);
        take_over(mover, vec_scale(step, mover_settings(mover)->root_motion_scale / mover->dt),
                  extras->root_yaw);
    } else if (mover->mode == MODE_CUSTOM) {
        const Extras *extras = input->driven ? mover_extras(mover) : NULL;
        take_over(mover, extras ? extras->drive : VEC_ZERO,
                  extras ? lope_frame_yaw_to(&mover->heading, extras->drive_facing) : 0);
    } else {
        Traveller traveller = lp_mover_traveller(mover);
        if (mover_has_order(mover) &&
            lp_order_plan(own_order(mover), &traveller, mover_allocator(mover), &out_of_memory))
            lp_mover_sense(mover);
        if (mover->aim.kind != AIM_NONE) mover->steering.state.arrived = false;
        double climb = lp_mover_plan_rise(mover, &mover->steering, &mover->aim, &traveller);
        dodge(mover);
        bool airborne = mover->mode == MODE_FALL && !mover_is_held_up(mover);
        mover->drive =
            lp_steering_drive(&mover->steering, &mover->heading, &mover->aim, airborne, mover->dt);
        mover->drive.wanted = vec_add_scaled(mover->drive.wanted, mover_up(mover), climb);
    }
    double rise = vec_dot(mover->drive.wanted, mover_up(mover));
    mover->wanted_velocity = vec_add_scaled(lp_steering_velocity(&mover->steering, &mover->heading),
                                            mover_up(mover), rise);
    return !out_of_memory;
}

/* These two are false without memory. */
static bool find_medium(Mover *mover, const Surroundings *around) {
    lope_vec height = vec_scale(mover_up(mover), mover->size.height);
    return lp_medium_find(&mover->medium, &mover->parts.visits, mover_allocator(mover),
                          around->volumes, mover->earlier.feet, mover->stance.feet, height);
}

static bool feel_medium(Mover *mover, const Surroundings *around) {
    bool fed = find_medium(mover, around);
    if (mover->medium.immersion > 0 || mover->mode == MODE_SWIM) lp_mover_meet_water(mover);
    return fed;
}

static void advance_order(Mover *mover, Progress *progress) {
    if (!mover_has_order(mover)) return;
    Order *order = own_order(mover);
    Dodge *dodge = own_dodge(mover);
    progress->airborne =
        mover->mode == MODE_FALL || mover->mode == MODE_FLY || mover->mode == MODE_CUSTOM;
    Traveller traveller = lp_mover_traveller(mover);
    bool collision =
        progress->hindrance == HINDRANCE_WALL || progress->hindrance == HINDRANCE_LEDGE;
    if (collision && mover->age < dodge->wary_until && order->stall.still > STRANDED)
        progress->out_of_memory |= !lp_order_return(order, &traveller, mover_allocator(mover));
    progress->reverses &= progress->hindrance == HINDRANCE_NONE;
    if (progress->reverses)
        progress->hindrance = HINDRANCE_NO_ROOM; /* so that rocking on the spot comes to an end */
    if (dodge->company != COMPANY_NONE && progress->hindrance != HINDRANCE_STUCK)
        progress->hindrance = dodge->company == COMPANY_BUSY ? HINDRANCE_TRAFFIC : HINDRANCE_CROWD;
    if (mover->input.stick.push != PUSH_NONE)
        progress->hindrance = HINDRANCE_NONE; /* not the order's */
    bool goes_to = order->kind == ORDER_GO_TO;
    Outcome outcome = lp_order_advance(order, &traveller, progress);
    bool gives_up = dodge->gives_up && order->kind != ORDER_NONE;
    if (gives_up) lp_order_clear(order), outcome.blocked = "occupied";
    mover->last_go_to.reached = goes_to && (gives_up || outcome.arrived);
    dodge->gives_up = false;
    mover->steering.state.arrived = outcome.arrived;
    if (outcome.arrived || outcome.blocked) mover_notes(mover)->outcome = outcome;
}

/* The host moves it, and says so with lope_mover_place. */
static void leave_to_host(Mover *mover, Progress *progress) {
    if (mover->resized) lp_mover_resize_at_once(mover);
    progress->from = mover->placing.from;
    progress->step = vec_sub(mover->stance.feet, progress->from);
    progress->turned = mover->drive.turn;
    progress->hindrance = mover->placing.held_back ? HINDRANCE_WALL : HINDRANCE_NONE;
    mover->earlier.feet = progress->from;
    mover->stance.frame = mover->heading;
    mover->placing = (Placing){.from = mover->stance.feet};
}

static void animate(Mover *mover, const Progress *progress) {
    const lope_frame *frame = &mover->stance.frame;
    Gesture gesture = {.ahead = vec_dot(progress->step, frame->forward),
                       .distance = vec_length(vec_flatten(progress->step, frame->up)),
                       .turn = progress->turned,
                       .dt = mover->dt,
                       .gravity = vec_length(mover->gravity),
                       .grounded = mover->mode != MODE_FALL};
    lp_animation_advance(&mover->animation, &mover->steering, &gesture);
}

/* ---- At rest ----
 * A sleeping mover skips work whose result it has already. So a restore, which wakes it, changes no
 * bit. */

static bool is_left_alone(const Mover *mover) {
    const lope_steering *steering = &mover->steering;
    return mover->mode == MODE_WALK && !mover->resized && input_is_empty(&mover->input) &&
           !steering->state.pivoting && levers_are_idle(steering->levers);
}

static bool is_calm(const Medium *medium) {
    return medium->immersion == 0 && vec_is_zero(medium->wind);
}

static bool may_sleep(const Mover *mover) {
    const Animation *animation = &mover->animation;
    return is_left_alone(mover) && !mover_has_order(mover) && steering_at_rest(&mover->steering) &&
           mover->steering.state.yaw_rate == 0 && levers_are_idle(mover->last_levers) &&
           vec_is_zero(mover->aim.look) && vec_is_zero(mover->pivot_look) &&
           mover->jumping.waits < 0 && is_calm(&mover->medium) && vec_is_zero(mover->drift) &&
           !mover->ground.dynamic && !mover->pending.any && animation->chest == 0 &&
           animation->hips == 0 && animation->lean == 0;
}

bool lp_mover_still_sleeps(Mover *mover, const CollisionWorld *collision) {
    return mover->sleeping = mover->sleeping && mover->settled_version == collision->version &&
                             !collision_is_restless(collision) && is_left_alone(mover);
}

static bool sleep_on(Mover *mover, const Surroundings *around) {
    mover->age += mover->dt;
    if (!gravity_varies(around->gravity) && around->volumes->count == 0 &&
        visits_are_empty(mover->parts.visits))
        return true;
    bool fed = lp_mover_keep_upright(mover, around);
    fed &= feel_medium(mover, around);
    const Visits *visits = mover->parts.visits;
    if (!mover->settled_version || mover->mode != MODE_WALK || !is_calm(&mover->medium) ||
        (visits && visits->inside.count != visits->reported.count))
        lp_mover_sense(mover);
    return fed;
}

/* ---- The move ---- */

/* Its velocity is still the last tick's, and its steering's is this one's. */
static bool is_reversing_cart(const Mover *mover) {
    if (mover_settings(mover)->min_turn_radius == 0) return false;
    bool was_backing = vec_dot(mover_own_velocity(mover), mover->stance.frame.forward) < 0;
    return was_backing != (mover->steering.state.ahead < 0);
}

bool lp_mover_move(Mover *mover, const Surroundings *around) {
    if (mover->sleeping && !collision_is_restless(around->collision) &&
        vec_is_zero(around->bounds->push))
        return sleep_on(mover, around);
    bool slept = mover->settled_version == around->collision->version;
    Progress progress = {.from = mover->stance.feet,
                         .wanted_speed = vec_length(mover->drive.wanted),
                         .reverses = is_reversing_cart(mover)};
    bool moved = true;
    mover->earlier = mover->stance;
    mover->age += mover->dt;
    mover->carried_turn = 0;
    if (mover->mode == MODE_NONE) return true;
    if (mover->mode == MODE_EXTERNAL) {
        leave_to_host(mover, &progress);
    } else if (mover->mode == MODE_NAV_WALK) {
        moved = lp_mover_nav_walk(mover, around, &progress);
    } else {
        moved = lp_mover_travel(mover, around, &progress);
    }
    moved = lp_mover_keep_upright(mover, around) && moved;
    moved &= feel_medium(mover, around);
    advance_order(mover, &progress);
    lp_mover_sense(mover);
    lp_steering_check_pivot(&mover->steering);
    animate(mover, &progress);
    if (mover->input.rooted) lp_steering_take_back(&mover->steering);
    mover->sleeping = slept && mover->settled_version && may_sleep(mover);
    return moved && !progress.out_of_memory;
}

bool lp_mover_act_out(Mover *mover, const Surroundings *around) {
    lope_vec own = mover_own_velocity(mover);
    double turn = lope_frame_yaw_to(&mover->earlier.frame, mover->stance.frame.forward) -
                  mover->carried_turn * mover->dt;
    mover->gravity = lp_gravity_at(around->gravity, mover->stance.feet, NULL);
    bool fed = find_medium(mover, around);
    lp_steering_take_over(&mover->steering, &mover->stance.frame, own, turn / mover->dt);
    lp_mover_sense(mover);
    animate(mover, &(Progress){.step = vec_scale(own, mover->dt), .turned = turn});
    return fed;
}
