/* The move phase: takes what steering asks for through the scenery, on the ground or in the air. */
#include "mover/mover.h"

/* m/s at which a body is eased out of something that it is inside. */
#define EASING_SPEED 4.0

/* The cosine above which a block is the one that it met in the last tick. */
#define SAME_BLOCK 0.9

/* Degrees of a turn that may be lost to rounding. */
#define TURN_NOISE 1e-9

typedef struct Trip {
    Mover *mover;
    Walker walker;
    double time; /* left of the tick */
    double turn; /* left to make */
    double turned;
    lope_vec velocity; /* before the blocks take their share */
} Trip;

static lope_vec up_of(const Mover *mover) {
    return mover->stance.frame.up;
}

/* Pushing at a steep slope from the air must not hold the body up on it. */
static lope_vec off_steep_slopes(const Mover *mover, lope_vec change) {
    for (size_t i = 0; i < mover->block_count; i++) {
        lope_vec normal = mover->blocks[i].normal,
                 out = vec_unit(vec_flatten(normal, up_of(mover)));
        if (vec_dot(normal, up_of(mover)) > 0.01 && vec_dot(change, out) < 0)
            change = vec_flatten(change, out);
    }
    return change;
}

/* Input never slows a body that was thrown faster than it can run, the way that it is pushed. */
static lope_vec steer_in_air(const Mover *mover) {
    const Settings *settings = &mover->tuning.settings;
    if (mover->aim.kind == AIM_NONE) return mover->velocity;
    lope_vec flat = vec_flatten(mover->velocity, up_of(mover)), wanted = mover->drive.wanted;
    double along = vec_dot(flat, vec_unit(wanted));
    if (mover->aim.kind == AIM_INPUT && along > vec_length(wanted))
        wanted = vec_scale(vec_unit(wanted), along);
    lope_vec change = vec_sub(wanted, flat);
    double most = settings->air_control * settings->acceleration * mover->dt;
    if (vec_length(change) > most) change = vec_scale(vec_unit(change), most);
    return vec_add(mover->velocity, off_steep_slopes(mover, change));
}

static void walk(Trip *trip) {
    Mover *mover = trip->mover;
    Stride stride = {vec_scale(trip->velocity, trip->time), trip->turn, trip->time,
                     vec_length(mover->gravity)};
    lope_vec slope = trip->walker.ground.normal;
    double share = lp_walk_stride(&trip->walker, &stride, &trip->turned);
    trip->time *= 1 - share;
    trip->turn *= 1 - share;
    if (trip->walker.ground.solid.id) return;
    /* It leaves the ground the way that the ground was going. */
    double rise = -vec_dot(trip->velocity, slope) / vec_dot(up_of(mover), slope);
    trip->velocity = vec_add_scaled(trip->velocity, up_of(mover), rise);
    mover->mode = MODE_FALL;
    mover->happenings.left_ground = true;
}

/* Half of gravity's change goes into the step, which makes the arc exact at any tick rate. */
static void fall(Trip *trip) {
    Mover *mover = trip->mover;
    lope_vec mean = vec_add_scaled(trip->velocity, mover->gravity, trip->time / 2);
    trip->turned += lp_walk_turn(&trip->walker, trip->turn);
    trip->turn = 0;
    lp_walk_level(&trip->walker, trip->time);
    double share = lp_walk_fall(&trip->walker, vec_scale(mean, trip->time));
    trip->velocity = vec_add_scaled(trip->velocity, mover->gravity, trip->time * share);
    trip->time *= 1 - share;
    if (!trip->walker.ground.solid.id) return;
    mover->mode = MODE_WALK;
    mover->happenings.landed = true;
    mover->happenings.landed_on = trip->walker.ground.solid;
    mover->happenings.landing_speed = lp_max(0, -vec_dot(trip->velocity, up_of(mover)));
    trip->velocity = vec_flatten(trip->velocity, up_of(mover));
}

static bool was_blocked_by(const Mover *mover, const Block *block) {
    for (size_t i = 0; i < mover->block_count; i++) {
        if (vec_dot(mover->blocks[i].normal, block->normal) > SAME_BLOCK) return true;
    }
    return false;
}

static void keep_blocks(const Trip *trip) {
    Mover *mover = trip->mover;
    const Walker *walker = &trip->walker;
    for (size_t i = 0; i < walker->block_count; i++) {
        const Block *block = &walker->blocks[i];
        mover->happenings.hit_speeds[i] =
            was_blocked_by(mover, block) ? 0 : -vec_dot(trip->velocity, block->normal);
    }
    for (size_t i = 0; i < walker->block_count; i++) mover->blocks[i] = walker->blocks[i];
    mover->block_count = walker->block_count;
}

static void keep_velocity(const Trip *trip, bool only_walked) {
    Mover *mover = trip->mover;
    const lope_frame *frame = &mover->stance.frame;
    bool blocked = mover->block_count > 0;
    lope_vec left = blocked ? lp_walk_clip(&trip->walker, trip->velocity) : trip->velocity;
    if (vec_length(left) > SPEED_LIMIT) left = vec_scale(vec_unit(left), SPEED_LIMIT);
    bool refused = fabs(trip->turned - mover->drive.turn) > TURN_NOISE;
    if (refused) mover->steering.state.yaw_rate = trip->turned / mover->dt;
    if (!only_walked) {
        lp_steering_set_velocity(&mover->steering, frame, left);
    } else if (blocked || refused) {
        lp_steering_blocked(&mover->steering, frame, &mover->drive, left);
    }
    lope_vec slope = mover->ground.normal;
    if (mover->mode == MODE_WALK)
        left = vec_add_scaled(left, frame->up, -vec_dot(left, slope) / vec_dot(frame->up, slope));
    mover->velocity = left;
}

static bool same_stance(const Stance *a, const Stance *b) {
    return vec_equal(a->feet, b->feet) && a->pitch == b->pitch;
}

static Hindrance hindrance_of(const Trip *trip, Overlap overlap) {
    if (overlap == OVERLAP_STUCK) return HINDRANCE_STUCK;
    if (trip->walker.block_count > 0) return HINDRANCE_WALL;
    return fabs(trip->turned - trip->mover->drive.turn) > TURN_NOISE ? HINDRANCE_NO_ROOM
                                                                     : HINDRANCE_NONE;
}

bool lp_mover_travel(Mover *mover, const Surroundings *around, Hindrance *hindrance) {
    bool walking = mover->mode == MODE_WALK;
    Trip trip = {.mover = mover, .time = mover->dt, .turn = mover->drive.turn};
    trip.velocity =
        walking ? lp_steering_velocity(&mover->steering, &mover->heading) : steer_in_air(mover);
    bool still = walking && vec_is_zero(trip.velocity) && trip.turn == 0;
    if (still && mover->asleep == around->scenery->version) return true;

    trip.walker = (Walker){.body = &mover->body, .stance = mover->stance, .ground = mover->ground};
    Travel travel = {vec_scale(trip.velocity, mover->dt), trip.turn,
                     (vec_length(mover->gravity) * mover->dt / 2 + EASING_SPEED) * mover->dt};
    if (!lp_walk_begin(&trip.walker, around->memory, around->scenery, &mover->cache, travel))
        return false;
    Overlap overlap = lp_walk_recover(&trip.walker, EASING_SPEED * mover->dt);
    if (overlap == OVERLAP_EASING) {
        if (!walking) trip.velocity = VEC_ZERO;
    } else {
        (walking ? walk : fall)(&trip);
        if (trip.time > 0 && walking != (mover->mode == MODE_WALK)) (walking ? fall : walk)(&trip);
    }

    lope_vec edge = {LOPE_MAX_COORDINATE, LOPE_MAX_COORDINATE, LOPE_MAX_COORDINATE};
    trip.walker.stance.feet = vec_min(vec_max(trip.walker.stance.feet, vec_negate(edge)), edge);
    bool settled =
        still && mover->mode == MODE_WALK && same_stance(&mover->stance, &trip.walker.stance);
    mover->asleep = settled && !around->scenery->host ? around->scenery->version : 0;
    mover->stance = trip.walker.stance;
    mover->ground = trip.walker.ground;
    keep_blocks(&trip);
    keep_velocity(&trip, walking && mover->mode == MODE_WALK);
    *hindrance = hindrance_of(&trip, overlap);
    return true;
}
