/* The move phase: takes what steering asks for through the collision world, in whichever mode. */
#include "collide/motion.h"
#include "mover/momentum.h"

/* The cosine above which a hit is the one that it met in the last tick. */
#define SAME_SURFACE 0.9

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

lope_motion lp_mover_platform_motion(const Mover *mover, const CollisionWorld *collision) {
    const Ground *ground = &mover->ground;
    bool may_move = collision->store.moving > 0 || (collision->host && ground->movable);
    if (!real_solid(ground->solid).id || !may_move) return (lope_motion){0};
    double margin = PLATFORM_SEARCH + vec_length(mover->carried) * mover->dt;
    return lp_collision_motion(collision, ground->solid,
                               bounds_grow(bounds_between(ground->point, ground->point), margin));
}

/* The same for one that stands on another mover. */
static lope_motion bearer_motion(const MoveContext *move) {
    const Mover *mover = move->mover;
    const SeparationPlane *plane = lp_move_bearer(move);
    lope_vec velocity = plane ? plane->carried : mover->carried;
    return (lope_motion){.center = vec_add_scaled(mover->stance.feet, velocity, mover->dt),
                         .velocity = velocity,
                         .spin = vec_scale(mover_up(mover), plane ? plane->carried_turn : 0)};
}

lope_vec lp_move_ground_velocity(const MoveContext *move) {
    const Walker *walker = &move->walker;
    if (is_mover(walker->ground.solid)) return bearer_motion(move).velocity;
    lope_vec shared;
    if (lp_move_carried_by_mass(move, &shared)) return shared;
    /* It may have been a fixed solid when the body last found it. */
    bool may_move = walker->ground.movable || move->around->collision->store.moving > 0;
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
void lp_move_take_push(MoveContext *move, lope_vec push) {
    Mover *mover = move->mover;
    lope_vec way = vec_unit(push);
    if (vec_is_zero(way)) return;
    lope_vec step =
        mover->mode == MODE_FALL ? move_arc(move) : vec_scale(move->velocity, mover->dt);
    double own = vec_dot(vec_sub(step, move->made), way);
    if (mover->mode == MODE_FALL) own += CAUGHT_UP;
    move->made = vec_add_scaled(move->made, way, lp_clamp(own, 0, vec_length(push)));
    if (own < vec_length(push)) move->shoved = vec_scale(push, 1 / mover->dt);
}

static void slip_out(MoveContext *move) {
    Mover *mover = move->mover;
    Pin pin = lp_walk_slip_out(&move->walker, EASING_SPEED * mover->dt, mover->trouble.pin);
    if (pin.solid.id && !mover->trouble.pin.solid.id) mover_notes(mover)->crushed_by = pin.solid;
    mover->trouble.pin = pin;
}

static bool was_blocked_by(const Mover *mover, const Hit *hit) {
    for (size_t i = 0; i < mover->hit_count; i++) {
        if (vec_dot(mover->hits[i].normal, hit->normal) > SAME_SURFACE) return true;
    }
    return false;
}

/* A body that skims a surface touches it only now and then, and that is one hit. */
static bool is_new_hit(Mover *mover, const Hit *hit) {
    Met *oldest = mover->met;
    for (Met *met = mover->met; met < mover->met + MOST_HITS; met++) {
        bool same =
            mover->age - met->age <= SAME_HIT && vec_dot(met->normal, hit->normal) > SAME_SURFACE;
        if (same) return *met = (Met){hit->normal, mover->age}, false;
        if (met->age < oldest->age) oldest = met;
    }
    *oldest = (Met){hit->normal, mover->age};
    return true;
}

/* It gives a dynamic solid the momentum that it loses to it along the floor: all of it at first,
 * and after that what its legs add in a tick, less what it needs to keep up with the solid. */
static double shove_on(const MoveContext *move, const Hit *hit, bool is_new) {
    const Mover *mover = move->mover;
    const Settings *settings = mover_settings(mover);
    lope_vec into = vec_negate(vec_unit(vec_flatten(hit->normal, mover_up(mover))));
    double yields = vec_dot(hit->velocity, into), speed = vec_dot(move->velocity, into) - yields;
    if (!is_new) {
        double had = vec_dot(vec_sub(mover->velocity, mover->carried), into);
        double gained = lp_max(0, yields) - had;
        speed = lp_min(speed, settings->acceleration * mover->dt - gained);
    }
    return settings->mass * settings->push_scale * speed;
}

static void keep_hits(const MoveContext *move) {
    Mover *mover = move->mover;
    const Walker *walker = &move->walker;
    for (size_t i = 0; i < walker->hit_count; i++) {
        const Hit *hit = &walker->hits[i];
        bool is_new = !was_blocked_by(mover, hit);
        if ((hit->solid.id || hit->mover.id) && is_new_hit(mover, hit))
            mover_notes(mover)->hit_speeds[i] =
                -vec_dot(vec_sub(move->velocity, hit->velocity), hit->normal);
        if (hit->dynamic) mover_notes(mover)->shoves[i] = shove_on(move, hit, is_new);
    }
    for (size_t i = 0; i < walker->hit_count; i++) mover->hits[i] = walker->hits[i];
    mover->hit_count = walker->hit_count;
}

static Hindrance hindrance_of(const MoveContext *move) {
    const Mover *mover = move->mover;
    bool backs_freely = mover->steering.state.ahead < 0 && move->walker.hit_count == 0;
    if (mover->trouble.cramped) return backs_freely ? HINDRANCE_NONE : HINDRANCE_NO_ROOM;
    if (move->at_ledge) return HINDRANCE_LEDGE;
    if (lp_move_meets_mover(move)) return HINDRANCE_CROWD;
    if (move->walker.hit_count > 0) return HINDRANCE_WALL;
    return move_was_refused_turn(move) ? HINDRANCE_NO_ROOM : HINDRANCE_NONE;
}

static void keep_stance(const MoveContext *move) {
    Mover *mover = move->mover;
    lope_vec edge = {LOPE_MAX_COORDINATE, LOPE_MAX_COORDINATE, LOPE_MAX_COORDINATE};
    lope_point feet = vec_min(vec_max(move->walker.stance.feet, vec_negate(edge)), edge);
    if (!vec_is_zero(mover->constraint)) { /* rounding must not add up */
        feet = vec_add_scaled(feet, mover->constraint,
                              vec_dot(vec_sub(mover->constraint_point, feet), mover->constraint));
    }
    mover->stance = move->walker.stance;
    mover->stance.feet = feet;
    mover->ground = move->walker.ground;
}

/* `extra` and `extra_turn` are what solids may add. */
static bool set_off(MoveContext *move, double extra, double extra_turn) {
    Mover *mover = move->mover;
    const Settings *settings = mover_settings(mover);
    double dt = mover->dt, spare = vec_length(move->acceleration) * dt * dt / 2;
    spare += vec_length(mover->setback) + lp_bounds_reach(move->around->bounds, dt);
    if (mover->trouble.cramped) spare += mover->body.half_length;
    if (mover->mode == MODE_SWIM) spare += settings->climb_height;

    Travel travel = {vec_scale(move->velocity, dt), fabs(move->turn) + fabs(extra_turn),
                     spare + extra, dt};
    move->walker = (Walker){.body = &mover->body,
                            .stance = mover->stance,
                            .ground = mover->ground,
                            .constraint = mover->constraint};
    const Surroundings *around = move->around;
    if (!lp_walk_begin(&move->walker, around->memory, around->collision, &mover->cache, travel))
        return false;
    if (!move->walker.began_inside) return true;
    travel.spare += EASING_SPEED * dt;
    return lp_walk_begin(&move->walker, around->memory, around->collision, &mover->cache, travel);
}

/* Gathers the shapes, and lets the solids that have moved carry and push the body. */
static bool meet_scenery(MoveContext *move) {
    Mover *mover = move->mover;
    const CollisionWorld *collision = move->around->collision;
    bool on_mover = is_mover(mover->ground.solid);
    if ((!collision_is_restless(collision) && !on_mover) || mover->trouble.pin.solid.id)
        return set_off(move, 0, 0);
    lope_motion motion =
        on_mover ? bearer_motion(move) : lp_mover_platform_motion(mover, collision);
    motion = lp_move_share_with_ground(move, &motion);
    lope_vec ride = motion_step(
        &motion, vec_add_scaled(mover->stance.feet, mover_up(mover), mover->body.radius),
        mover->dt);
    double turn = vec_dot(motion.spin, mover_up(mover)) * mover->dt, distance = vec_length(ride);
    double usual = EASING_SPEED * mover->dt;
    if (!set_off(move, distance + 2 * usual, turn)) return false;
    /* How far they may push is only known now. Rarely, that needs the shapes of a larger box. */
    double push = lp_walk_fastest_solid(&move->walker, mover->dt);
    if (push > usual && !set_off(move, distance + push + usual, turn)) return false;
    if (motion_moves(&motion)) {
        turn = lp_walk_ride(&move->walker, mover->ground.solid, ride, turn);
        mover->carried_turn = turn / mover->dt;
        move->velocity =
            vec_add(lp_vec_rotate(vec_sub(move->velocity, mover->drift), mover_up(mover), turn),
                    mover->drift);
    }
    lope_point ridden = move->walker.stance.feet;
    lp_move_take_push(move, lp_walk_give_way(&move->walker, mover->dt));
    lp_move_take_impacts(move);
    mover->shunted = vec_sub(move->walker.stance.feet, ridden);
    move->walker.start = move->walker.stance.feet;
    return true;
}

static bool same_stance(const Stance *a, const Stance *b) {
    return vec_equal(a->feet, b->feet) && a->pitch == b->pitch;
}

static lope_vec first_velocity(Mover *mover) {
    if (mover->mode == MODE_WALK) return lp_walking_velocity(mover);
    return mover->mode == MODE_FALL ? lp_falling_velocity(mover) : lp_floating_velocity(mover);
}

static MoveContext move_of(Mover *mover, const Surroundings *around, lope_vec velocity) {
    lope_vec pull =
        vec_add(lp_mover_gravity(mover, mover_scales(mover)), lp_mover_acceleration(mover));
    return (MoveContext){
        .mover = mover,
        .around = around,
        .time = mover->dt,
        .carried = mover->carried,
        .turn = mover->drive.turn,
        .velocity = vec_flatten(velocity, mover->constraint),
        .acceleration = vec_at_most(vec_flatten(pull, mover->constraint), SPEED_LIMIT / mover->dt)};
}

static void make_own_move(MoveContext *move, bool on_foot, Progress *progress) {
    const Mover *mover = move->mover;
    lp_move_meet_others(move);
    lope_point start = move->walker.stance.feet;
    (on_foot ? lp_move_on_foot : lp_move_afloat)(move);
    lp_move_name_others(move);
    if (move->walker.hit_count > 0) lp_move_slide_on(move, start);
    progress->step =
        vec_add_scaled(vec_sub(move->walker.stance.feet, start), mover->drift, -mover->dt);
    progress->turned = move->turned;
    lp_move_watch_room(move, progress);
    progress->hindrance = hindrance_of(move);
}

/* A tick that asks for nothing and changes nothing would do the same again, and can be skipped. */
static bool has_settled(const MoveContext *move) {
    const Mover *mover = move->mover;
    return mover->mode == MODE_WALK && same_stance(&mover->stance, &move->walker.stance) &&
           mover->trouble.inside_for == 0 && !mover->trouble.pin.solid.id &&
           !is_mover(move->walker.ground.solid) && !move->around->bounds->no_headroom;
}

bool lp_mover_travel(Mover *mover, const Surroundings *around, Progress *progress) {
    bool on_foot = mover->mode == MODE_WALK || mover->mode == MODE_FALL;
    bool restless = collision_is_restless(around->collision);
    lope_vec velocity = first_velocity(mover);
    bool still = mover->mode == MODE_WALK && vec_is_zero(velocity) && mover->drive.turn == 0 &&
                 !restless && !mover->trouble.cramped && !mover->input.scaled &&
                 vec_is_zero(around->bounds->push);
    if (still && mover->settled_version == around->collision->version) return true;

    if (mover->resized && !lp_mover_resize(mover, around)) return false;
    bool sets_out = mover->mode == MODE_WALK && (!vec_is_zero(velocity) || mover->drive.turn != 0);
    if (sets_out && lp_mover_walk_in_the_open(mover, around, velocity, progress)) return true;
    MoveContext move = move_of(mover, around, velocity);
    lope_shape planes[MOST_SEPARATION_PLANES];
    move.planes = planes;
    if (!meet_scenery(&move)) return false;
    if (!lp_move_recover(&move, progress)) make_own_move(&move, on_foot, progress);
    if (restless || mover->trouble.pin.solid.id) slip_out(&move);

    bool settled = still && has_settled(&move);
    keep_stance(&move);
    keep_hits(&move);
    if (restless) lp_move_change_ground(&move), lp_move_shove_solids(&move);
    if (move_was_refused_turn(&move)) mover->steering.state.yaw_rate = move.turned / mover->dt;
    (on_foot ? lp_move_end_on_foot : lp_move_end_afloat)(&move);
    mover->settled_version = settled ? around->collision->version : 0;
    return !move.out_of_memory;
}
