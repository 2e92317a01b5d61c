/* The move phase: takes what steering asks for through the scenery, in whichever mode. */
#include "collide/motion.h"
#include "mover/momentum.h"

/* The cosine above which a block is the one that it met in the last tick. */
#define SAME_BLOCK 0.9

/* Seconds apart within which two touches of one surface are one hit. */
#define SAME_HIT 0.26

/* Metres round a rider's feet in which a host is asked for its platform. */
#define PLATFORM_SEARCH 0.25

/* Metres by which a falling body that a solid has caught up with goes back, so as to land on it. */
#define CAUGHT_UP 1e-3

/* m/s. A drift that is slower than this has ended. */
#define LEAST_DRIFT 1e-4

void lp_mover_drift(Mover *mover, lope_vec flow) {
    if (vec_equal(mover->drift, flow)) return;
    double share = mover_settings(mover)->drag * mover->dt;
    mover->drift = vec_lerp(mover->drift, vec_at_most(flow, SPEED_LIMIT), share / (1 + share));
    if (vec_is_zero(flow) && vec_length(mover->drift) < LEAST_DRIFT) mover->drift = VEC_ZERO;
}

lope_motion lp_mover_platform_motion(const Mover *mover, const Scenery *scenery) {
    const Ground *ground = &mover->ground;
    bool may_move = scenery->store.moving > 0 || (scenery->host && ground->movable);
    if (!real_solid(ground->solid).id || !may_move) return (lope_motion){0};
    double margin = PLATFORM_SEARCH + vec_length(mover->carried) * mover->dt;
    return lp_scenery_motion(scenery, ground->solid,
                             bounds_grow(bounds_between(ground->point, ground->point), margin));
}

/* The same for one that stands on another mover. */
static lope_motion bearer_motion(const Trip *trip) {
    const Mover *mover = trip->mover;
    const Fence *fence = lp_trip_bearer(trip);
    lope_vec velocity = fence ? fence->carried : mover->carried;
    return (lope_motion){.center = vec_add_scaled(mover->stance.feet, velocity, mover->dt),
                         .velocity = velocity,
                         .spin = vec_scale(mover_up(mover), fence ? fence->carried_turn : 0)};
}

lope_vec lp_trip_ground_velocity(const Trip *trip) {
    const Walker *walker = &trip->walker;
    if (is_mover(walker->ground.solid)) return bearer_motion(trip).velocity;
    lope_vec shared;
    if (lp_trip_carried_by_mass(trip, &shared)) return shared;
    /* It may have been a fixed solid when the body last found it. */
    bool may_move = walker->ground.movable || trip->around->scenery->store.moving > 0;
    for (const Touch *touch = walker->touches; may_move && touch < walker->end; touch++) {
        if (touch->candidate.shape->solid.id != walker->ground.solid.id ||
            !motion_moves(touch->candidate.motion))
            continue;
        return vec_at_most(motion_velocity(touch->candidate.motion, walker->stance.feet),
                           SPEED_LIMIT);
    }
    return VEC_ZERO;
}

/* Solids move before bodies, so one may push a body that was getting out of its way in time. That
 * much of the push is the body's own step, made early. */
void lp_trip_take_push(Trip *trip, lope_vec push) {
    Mover *mover = trip->mover;
    lope_vec way = vec_unit(push);
    if (vec_is_zero(way)) return;
    lope_vec step =
        mover->mode == MODE_FALL ? trip_arc(trip) : vec_scale(trip->velocity, mover->dt);
    double own = vec_dot(vec_sub(step, trip->made), way);
    if (mover->mode == MODE_FALL) own += CAUGHT_UP;
    trip->made = vec_add_scaled(trip->made, way, lp_clamp(own, 0, vec_length(push)));
    if (own < vec_length(push)) trip->shoved = vec_scale(push, 1 / mover->dt);
}

static void slip_out(Trip *trip) {
    Mover *mover = trip->mover;
    Pin pin = lp_walk_slip_out(&trip->walker, EASING_SPEED * mover->dt, mover->trouble.pin);
    if (pin.solid.id && !mover->trouble.pin.solid.id) mover_notes(mover)->crushed_by = pin.solid;
    mover->trouble.pin = pin;
}

static bool was_blocked_by(const Mover *mover, const Block *block) {
    for (size_t i = 0; i < mover->block_count; i++) {
        if (vec_dot(mover->blocks[i].normal, block->normal) > SAME_BLOCK) return true;
    }
    return false;
}

/* A body that skims a surface touches it only now and then, and that is one hit. */
static bool is_new_hit(Mover *mover, const Block *block) {
    Met *oldest = mover->met;
    for (Met *met = mover->met; met < mover->met + MOST_BLOCKS; met++) {
        bool same =
            mover->age - met->age <= SAME_HIT && vec_dot(met->normal, block->normal) > SAME_BLOCK;
        if (same) return *met = (Met){block->normal, mover->age}, false;
        if (met->age < oldest->age) oldest = met;
    }
    *oldest = (Met){block->normal, mover->age};
    return true;
}

/* It gives a dynamic solid the momentum that it loses to it along the floor: all of it at first,
 * and after that what its legs add in a tick, less what it needs to keep up with the solid. */
static double shove_on(const Trip *trip, const Block *block, bool is_new) {
    const Mover *mover = trip->mover;
    const Settings *settings = mover_settings(mover);
    lope_vec into = vec_negate(vec_unit(vec_flatten(block->normal, mover_up(mover))));
    double yields = vec_dot(block->velocity, into), speed = vec_dot(trip->velocity, into) - yields;
    if (!is_new) {
        double had = vec_dot(vec_sub(mover->velocity, mover->carried), into);
        double gained = lp_max(0, yields) - had;
        speed = lp_min(speed, settings->acceleration * mover->dt - gained);
    }
    return settings->mass * settings->push_scale * speed;
}

static void keep_blocks(const Trip *trip) {
    Mover *mover = trip->mover;
    const Walker *walker = &trip->walker;
    for (size_t i = 0; i < walker->block_count; i++) {
        const Block *block = &walker->blocks[i];
        bool is_new = !was_blocked_by(mover, block);
        if ((block->solid.id || block->mover.id) && is_new_hit(mover, block))
            mover_notes(mover)->hit_speeds[i] =
                -vec_dot(vec_sub(trip->velocity, block->velocity), block->normal);
        if (block->dynamic) mover_notes(mover)->shoves[i] = shove_on(trip, block, is_new);
    }
    for (size_t i = 0; i < walker->block_count; i++) mover->blocks[i] = walker->blocks[i];
    mover->block_count = walker->block_count;
}

static Hindrance hindrance_of(const Trip *trip) {
    const Mover *mover = trip->mover;
    bool backs_freely = mover->steering.state.ahead < 0 && trip->walker.block_count == 0;
    if (mover->trouble.cramped) return backs_freely ? HINDRANCE_NONE : HINDRANCE_NO_ROOM;
    if (trip->at_ledge) return HINDRANCE_LEDGE;
    if (lp_trip_meets_mover(trip)) return HINDRANCE_CROWD;
    if (trip->walker.block_count > 0) return HINDRANCE_WALL;
    return trip_was_refused_turn(trip) ? HINDRANCE_NO_ROOM : HINDRANCE_NONE;
}

static void keep_stance(const Trip *trip) {
    Mover *mover = trip->mover;
    lope_vec edge = {LOPE_MAX_COORDINATE, LOPE_MAX_COORDINATE, LOPE_MAX_COORDINATE};
    lope_point feet = vec_min(vec_max(trip->walker.stance.feet, vec_negate(edge)), edge);
    if (!vec_is_zero(mover->constraint)) { /* rounding must not add up */
        feet = vec_add_scaled(feet, mover->constraint,
                              vec_dot(vec_sub(mover->constraint_point, feet), mover->constraint));
    }
    mover->stance = trip->walker.stance;
    mover->stance.feet = feet;
    mover->ground = trip->walker.ground;
}

/* `extra` and `extra_turn` are what solids may add. */
static bool set_off(Trip *trip, double extra, double extra_turn) {
    Mover *mover = trip->mover;
    const Settings *settings = mover_settings(mover);
    double dt = mover->dt, spare = vec_length(trip->acceleration) * dt * dt / 2;
    spare += vec_length(mover->setback) + lp_bounds_reach(trip->around->bounds, dt);
    if (mover->trouble.cramped) spare += mover->body.half_length;
    if (mover->mode == MODE_SWIM) spare += settings->climb_height;

    Travel travel = {vec_scale(trip->velocity, dt), fabs(trip->turn) + fabs(extra_turn),
                     spare + extra, dt};
    trip->walker = (Walker){.body = &mover->body,
                            .stance = mover->stance,
                            .ground = mover->ground,
                            .constraint = mover->constraint};
    const Surroundings *around = trip->around;
    if (!lp_walk_begin(&trip->walker, around->memory, around->scenery, &mover->cache, travel))
        return false;
    if (!trip->walker.began_inside) return true;
    travel.spare += EASING_SPEED * dt;
    return lp_walk_begin(&trip->walker, around->memory, around->scenery, &mover->cache, travel);
}

/* Gathers the shapes, and lets the solids that have moved carry and push the body. */
static bool meet_scenery(Trip *trip) {
    Mover *mover = trip->mover;
    const Scenery *scenery = trip->around->scenery;
    bool on_mover = is_mover(mover->ground.solid);
    if ((!scenery_is_restless(scenery) && !on_mover) || mover->trouble.pin.solid.id)
        return set_off(trip, 0, 0);
    lope_motion motion = on_mover ? bearer_motion(trip) : lp_mover_platform_motion(mover, scenery);
    motion = lp_trip_share_with_ground(trip, &motion);
    lope_vec ride = motion_step(
        &motion, vec_add_scaled(mover->stance.feet, mover_up(mover), mover->body.radius),
        mover->dt);
    double turn = vec_dot(motion.spin, mover_up(mover)) * mover->dt, distance = vec_length(ride);
    double usual = EASING_SPEED * mover->dt;
    if (!set_off(trip, distance + 2 * usual, turn)) return false;
    /* How far they may push is only known now. Rarely, that needs the shapes of a larger box. */
    double push = lp_walk_fastest_solid(&trip->walker, mover->dt);
    if (push > usual && !set_off(trip, distance + push + usual, turn)) return false;
    if (motion_moves(&motion)) {
        turn = lp_walk_ride(&trip->walker, mover->ground.solid, ride, turn);
        mover->carried_turn = turn / mover->dt;
        trip->velocity =
            vec_add(lp_vec_rotate(vec_sub(trip->velocity, mover->drift), mover_up(mover), turn),
                    mover->drift);
    }
    lope_point ridden = trip->walker.stance.feet;
    lp_trip_take_push(trip, lp_walk_give_way(&trip->walker, mover->dt));
    lp_trip_take_impacts(trip);
    mover->shunted = vec_sub(trip->walker.stance.feet, ridden);
    trip->walker.start = trip->walker.stance.feet;
    return true;
}

static bool same_stance(const Stance *a, const Stance *b) {
    return vec_equal(a->feet, b->feet) && a->pitch == b->pitch;
}

static lope_vec first_velocity(Mover *mover) {
    if (mover->mode == MODE_WALK) return lp_walking_velocity(mover);
    return mover->mode == MODE_FALL ? lp_falling_velocity(mover) : lp_floating_velocity(mover);
}

static Trip trip_of(Mover *mover, const Surroundings *around, lope_vec velocity) {
    lope_vec pull =
        vec_add(lp_mover_gravity(mover, mover_scales(mover)), lp_mover_acceleration(mover));
    return (Trip){.mover = mover,
                  .around = around,
                  .time = mover->dt,
                  .carried = mover->carried,
                  .turn = mover->drive.turn,
                  .velocity = vec_flatten(velocity, mover->constraint),
                  .acceleration =
                      vec_at_most(vec_flatten(pull, mover->constraint), SPEED_LIMIT / mover->dt)};
}

static void make_own_move(Trip *trip, bool on_foot, Progress *progress) {
    const Mover *mover = trip->mover;
    lp_trip_meet_others(trip);
    lope_point start = trip->walker.stance.feet;
    (on_foot ? lp_trip_on_foot : lp_trip_afloat)(trip);
    lp_trip_name_others(trip);
    if (trip->walker.block_count > 0) lp_trip_slide_on(trip, start);
    progress->step =
        vec_add_scaled(vec_sub(trip->walker.stance.feet, start), mover->drift, -mover->dt);
    progress->turned = trip->turned;
    lp_trip_watch_room(trip, progress);
    progress->hindrance = hindrance_of(trip);
}

/* A tick that asks for nothing and changes nothing would do the same again, and can be skipped. */
static bool has_settled(const Trip *trip) {
    const Mover *mover = trip->mover;
    return mover->mode == MODE_WALK && same_stance(&mover->stance, &trip->walker.stance) &&
           mover->trouble.inside_for == 0 && !mover->trouble.pin.solid.id &&
           !is_mover(trip->walker.ground.solid) && !trip->around->bounds->no_headroom;
}

bool lp_mover_travel(Mover *mover, const Surroundings *around, Progress *progress) {
    bool on_foot = mover->mode == MODE_WALK || mover->mode == MODE_FALL;
    bool restless = scenery_is_restless(around->scenery);
    lope_vec velocity = first_velocity(mover);
    bool still = mover->mode == MODE_WALK && vec_is_zero(velocity) && mover->drive.turn == 0 &&
                 !restless && !mover->trouble.cramped && !mover->input.scaled &&
                 vec_is_zero(around->bounds->push);
    if (still && mover->asleep == around->scenery->version) return true;

    if (mover->resized && !lp_mover_resize(mover, around)) return false;
    bool sets_out = mover->mode == MODE_WALK && (!vec_is_zero(velocity) || mover->drive.turn != 0);
    if (sets_out && lp_mover_walk_in_the_open(mover, around, velocity, progress)) return true;
    Trip trip = trip_of(mover, around, velocity);
    lope_shape fences[MOST_FENCES];
    trip.fences = fences;
    if (!meet_scenery(&trip)) return false;
    if (!lp_trip_recover(&trip, progress)) make_own_move(&trip, on_foot, progress);
    if (restless || mover->trouble.pin.solid.id) slip_out(&trip);

    bool settled = still && has_settled(&trip);
    keep_stance(&trip);
    keep_blocks(&trip);
    if (restless) lp_trip_change_ground(&trip), lp_trip_shove_solids(&trip);
    if (trip_was_refused_turn(&trip)) mover->steering.state.yaw_rate = trip.turned / mover->dt;
    (on_foot ? lp_trip_end_on_foot : lp_trip_end_afloat)(&trip);
    mover->asleep = settled ? around->scenery->version : 0;
    return !trip.starved;
}
