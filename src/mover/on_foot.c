/* Walking and falling. */
#include "mover/move_context.h"

/* A normal that points up by more than this sine is a slope's, and not a wall's. */
#define SLOPES_UP 0.01

/* Radians that up turns for each of its own heights that it walks, above which gravity wraps. */
#define WRAPS 0.7

/* The most of a step that is added to make up for curved ground. Round an edge, none is enough. */
#define MADE_UP 0.15

#define UPRIGHT 0.985 /* cos 10 degrees */

/* Metres under a body that a constraint holds up, within which it stands. */
#define STANDS_WITHIN 0.01

lope_vec lp_walking_velocity(Mover *mover) {
    const Medium *medium = &mover->medium;
    lp_mover_drift(mover,
                   vec_flatten(vec_add_scaled(medium->wind, medium->current, medium->immersion),
                               mover_up(mover)));
    return vec_add(lp_steering_velocity(&mover->steering, &mover->heading), mover->drift);
}

/* Pushing at a steep slope from the air must not hold the body up on it. */
static lope_vec off_steep_slopes(const Mover *mover, lope_vec change) {
    for (size_t i = 0; i < mover->hit_count; i++) {
        lope_vec normal = mover->hits[i].normal,
                 out = vec_unit(vec_flatten(normal, mover_up(mover)));
        if (vec_dot(normal, mover_up(mover)) > SLOPES_UP && vec_dot(change, out) < 0)
            change = vec_flatten(change, out);
    }
    return change;
}

/* Input never slows a body that was thrown faster than it can run, the way that it is pushed. */
lope_vec lp_air_control(const Settings *settings, const Aim *aim, lope_vec level, lope_vec wanted,
                        double dt) {
    if (aim->kind == AIM_NONE) return VEC_ZERO;
    double along = vec_dot(level, vec_unit(wanted));
    if (aim->kind == AIM_INPUT && along > vec_length(wanted))
        wanted = vec_scale(vec_unit(wanted), along);
    return vec_at_most(vec_sub(wanted, level), settings->air_control * settings->acceleration * dt);
}

/* Its floor is not yet level, so steering along it would carry it off to the side. */
static bool is_rolling_over(const Mover *mover) {
    return vec_dot(mover_up(mover), mover->true_up) < UPRIGHT;
}

/* It steers as seen from the platform that it left. */
lope_vec lp_falling_velocity(const Mover *mover) {
    const Settings *settings = mover_settings(mover);
    lope_vec up = mover_up(mover), wanted = mover->drive.wanted;
    lope_vec flat = vec_flatten(mover_own_velocity(mover), up);
    if (mover->input.rooted) return vec_add(mover->velocity, vec_sub(wanted, flat));
    if (mover_is_held_up(mover))
        return vec_add(mover->velocity,
                       vec_sub(lp_steering_velocity(&mover->steering, &mover->heading), flat));
    if (is_rolling_over(mover)) return mover->velocity;
    lope_vec change = lp_air_control(settings, &mover->aim, flat, wanted, mover->dt);
    return vec_add(mover->velocity, off_steep_slopes(mover, change));
}

static void leave_ground(MoveContext *move, lope_vec slope) {
    Mover *mover = move->mover;
    move->velocity =
        vec_add(vec_onto_slope(move->velocity, slope, mover_up(mover)), mover->carried);
    move->changed_mode = true;
    move->made = vec_scale(mover->carried, move->time); /* it rode for the whole tick */
    mover->mode = MODE_FALL;
    mover->placing.from = move->walker.stance.feet;
    mover->thrown = false;
    mover->drift = VEC_ZERO;
    mover_notes(mover)->left_ground = true;
}

static void land(MoveContext *move) {
    Mover *mover = move->mover;
    PendingEvents *notes = mover_notes(mover);
    mover->carried = lp_move_ground_velocity(move);
    lope_vec own = vec_sub(move->velocity, mover->carried);
    notes->landed = true;
    notes->landed_on = real_solid(move->walker.ground.solid);
    notes->landing_speed = lp_max(0, -vec_dot(own, mover_up(mover)));
    move->velocity = vec_flatten(own, mover_up(mover));
    move->changed_mode = true;
    move->made = vec_scale(mover->carried, -move->time); /* and now has yet to ride */
    mover->mode = MODE_WALK;
}

/* Where gravity itself wraps round an edge, as on a cube, the edge is no cliff to fly off. */
static double holding_gravity(const MoveContext *move, lope_vec step) {
    const Mover *mover = move->mover;
    if (gravity_varies(move->around->gravity) && !vec_is_zero(step)) {
        lope_vec way = vec_unit(step), ahead = vec_add_scaled(step, way, mover->body.radius);
        lope_vec up =
            lp_mover_up_at(mover, move->around->gravity, vec_add(move->walker.stance.feet, ahead));
        if (vec_dot(up, way) * mover->size.height > WRAPS * vec_length(ahead)) return INFINITY;
    }
    return vec_length(move->acceleration);
}

/* On a planet its foot's ball has a longer way round than the feet, whose speed is the tuned one.
 */
static lope_vec step_along_floor(const Mover *mover, lope_vec step) {
    step = vec_flatten(step, mover_up(mover));
    if (vec_is_zero(mover->setback)) return step;
    double lost = vec_dot(mover->setback, vec_unit(step)), most = MADE_UP * vec_length(step);
    return vec_add_scaled(step, vec_unit(step), -lp_clamp(lost, -most, most));
}

static bool is_untroubled(const Mover *mover) {
    const Trouble *trouble = &mover->trouble;
    const Ground *ground = &mover->ground;
    return mover->hit_count == 0 && ground->solid.id && !ground->wedged && !ground->movable &&
           !mover->righting && !trouble->cramped && !trouble->turning_round && !trouble->escaping &&
           trouble->inside_for == 0 && !trouble->pin.solid.id && vec_is_zero(mover->constraint);
}

static bool keeps_within(const Bounds *bounds, const Mover *mover, const Stride *stride) {
    for (const SeparationPlane *plane = bounds->planes; plane < bounds->planes + bounds->count;
         plane++) {
        double swing = lp_body_swing(&mover->body, &mover->stance, stride->turn);
        double spare = mover->body.half_length > 0 ? swing + OPEN_TIP * mover->size.height : 0;
        if (!plane->upright || plane->gap + vec_dot(stride->step, plane->normal) < spare)
            return false;
    }
    return vec_is_zero(bounds->push);
}

bool lp_mover_walk_in_the_open(Mover *mover, const Surroundings *around, lope_vec velocity,
                               Progress *progress) {
    if (!is_untroubled(mover)) return false;
    Stride stride = {step_along_floor(mover, vec_scale(velocity, mover->dt)), mover->drive.turn,
                     mover->dt, 0};
    lope_point start = mover->stance.feet;
    if (!keeps_within(around->bounds, mover, &stride) ||
        !lp_walk_in_the_open(&mover->body, &mover->stance, &mover->ground, &stride, &mover->heading,
                             around->memory, around->collision, &mover->cache))
        return false;
    mover->carried = VEC_ZERO;
    mover->velocity =
        vec_add(vec_onto_slope(velocity, mover->ground.normal, mover_up(mover)), VEC_ZERO);
    mover->settled_version = 0;
    progress->step = vec_add_scaled(vec_sub(mover->stance.feet, start), mover->drift, -mover->dt);
    progress->turned = stride.turn;
    lp_mover_note_lane(mover);
    return true;
}

static void walk(MoveContext *move) {
    Mover *mover = move->mover;
    Ground before = move->walker.ground;
    lope_vec step = step_along_floor(mover, move_take(move, vec_scale(move->velocity, move->time)));
    Stride stride = {step, move->turn, move->time, holding_gravity(move, step)};
    mover->carried = move->walker.carried = lp_move_ground_velocity(move);
    double share = lp_mover_minds_ledges(mover, move->around->collision)
                       ? lp_move_stride_safely(move, &stride)
                       : lp_walk_stride(&move->walker, &stride, &move->turned);
    if (move->at_ledge && mover->age < mover_dodge(mover)->wary_until)
        own_dodge(mover)->wary_until = lp_max(mover_dodge(mover)->wary_until, mover->age + 1);
    move->time *= 1 - share;
    move->turn *= 1 - share;
    if (!move->walker.ground.solid.id) {
        leave_ground(move, before.normal);
    } else if (move->walker.ground.solid.id != before.solid.id &&
               (before.movable || move->walker.ground.movable)) {
        /* On new ground it keeps its velocity in the world, and its feet slip until they match. */
        lope_vec carried = lp_move_ground_velocity(move);
        move->velocity =
            vec_add(move->velocity, vec_flatten(vec_sub(mover->carried, carried), mover_up(mover)));
        move->changed_mode = move->changed_mode || !vec_equal(carried, mover->carried);
        mover->carried = carried;
    }
}

static bool is_jumping_up(const MoveContext *move) {
    const Mover *mover = move->mover;
    return mover->jumping.gravity_scale > 0 &&
           vec_dot(vec_sub(move->velocity, mover->carried), mover_up(mover)) > 0;
}

/* Only a long slope that it has jumped into ends a rising jump. A step, a bump or a crest does not.
 */
static bool jumps_over(const MoveContext *move) {
    const Mover *mover = move->mover;
    lope_vec own = vec_sub(move->velocity, lp_move_ground_velocity(move));
    return is_jumping_up(move) && move->time > 0 && vec_dot(own, mover_up(mover)) > 0 &&
           (mover->jumping.uphill ||
            !lp_mover_is_on_a_rise(mover, move->around, &move->walker.ground, own));
}

/* It strides over the ground, and then rises to its arc if that is higher. If the ground is the
 * higher, the rise pays for it, so that the peak stays where it was: v^2 falls by 2 g h. */
static void skim(MoveContext *move) {
    Walker *walker = &move->walker;
    lope_vec up = mover_up(move->mover), step = move_arc(move);
    lope_point end = vec_add(walker->stance.feet, step);
    lp_walk_stride(walker, &(Stride){vec_flatten(step, up), 0, move->time, INFINITY}, &(double){0});
    double below = vec_dot(vec_sub(end, walker->stance.feet), up);
    if (below > 0) lp_walk_glide(walker, vec_scale(up, below));
    walker->ground = (Ground){0};
    move->velocity = vec_add_scaled(move->velocity, move->acceleration, move->time);
    move->time = 0;
    double rise = vec_dot(vec_sub(move->velocity, move->mover->carried), up);
    double paid = 2 * vec_length(move->acceleration) * lp_max(0, -below);
    if (rise > 0)
        move->velocity =
            vec_add_scaled(move->velocity, up, sqrt(lp_max(0, rise * rise - paid)) - rise);
}

static void fall(MoveContext *move) {
    move->walker.carried = VEC_ZERO;
    move->turned += lp_walk_turn(&move->walker, move->turn);
    move->turn = 0;
    lp_walk_level(&move->walker, move->time);
    double share =
        lp_walk_fall(&move->walker, move_take(move, move_arc(move)), is_jumping_up(move));
    move->velocity = vec_add_scaled(move->velocity, move->acceleration, move->time * share);
    move->time *= 1 - share;
    if (move->walker.ground.solid.id) (jumps_over(move) ? skim : land)(move);
}

/* In a plane that does not hold the vertical, it can neither step up nor drop straight down. */
static void slide_in_plane(MoveContext *move) {
    Mover *mover = move->mover;
    lope_vec slope = move->walker.ground.normal;
    move->turned += lp_walk_turn(&move->walker, move->turn);
    if (mover->mode == MODE_WALK) move->acceleration = VEC_ZERO;
    lp_walk_glide(&move->walker, move_take(move, move_arc(move)));
    move->velocity = vec_add_scaled(move->velocity, move->acceleration, move->time);
    lp_walk_find_ground(&move->walker, STANDS_WITHIN);
    bool grounded = move->walker.ground.solid.id != 0;
    if (grounded && mover->mode == MODE_FALL) land(move);
    if (!grounded && mover->mode == MODE_WALK) leave_ground(move, slope);
}

/* Until it is nearly upright it has no floor and no walls, and only slides along what it meets. */
static void tumble(MoveContext *move) {
    move->turned += lp_walk_turn(&move->walker, move->turn);
    lp_walk_level(&move->walker, move->time);
    lp_walk_glide(&move->walker, move_take(move, move_arc(move)));
    move->velocity = vec_add_scaled(move->velocity, move->acceleration, move->time);
}

void lp_move_on_foot(MoveContext *move) {
    const Mover *mover = move->mover;
    Mode mode = mover->mode;
    if (mover_is_held_up(mover)) {
        slide_in_plane(move);
        return;
    }
    if (mode == MODE_FALL && is_rolling_over(mover)) {
        tumble(move);
        return;
    }
    (mode == MODE_WALK ? walk : fall)(move);
    if (move->time > 0 && mover->mode != mode) (mode == MODE_WALK ? fall : walk)(move);
}

static void end_fall(const MoveContext *move, lope_vec left) {
    Mover *mover = move->mover;
    lope_vec way = vec_unit(move->shoved);
    if (mover->input.rooted && !move->changed_mode) { /* an animation's rise is no momentum */
        double rise = vec_dot(left, mover_up(mover)),
               root = vec_dot(mover->drive.wanted, mover_up(mover));
        if (move->walker.hit_count == 0 || rise != 0)
            left = vec_add_scaled(left, mover_up(mover), -root);
    }
    if (!vec_is_zero(way))
        left = vec_add_scaled(left, way, lp_max(0, vec_length(move->shoved) - vec_dot(left, way)));
    mover->velocity = vec_at_most(left, SPEED_LIMIT);
    lp_steering_set_velocity(&mover->steering, &mover->stance.frame, mover_own_velocity(mover));
}

void lp_move_end_on_foot(MoveContext *move) {
    Mover *mover = move->mover;
    const lope_frame *frame = &mover->stance.frame;
    bool blocked = mover->hit_count > 0;
    lope_vec left = move->velocity;
    if (blocked)
        left = (mover->mode == MODE_FALL && is_rolling_over(mover)
                    ? lp_walk_deflect
                    : lp_walk_clip)(&move->walker, left);
    if (mover->mode == MODE_FALL) {
        end_fall(move, left);
        return;
    }
    lope_vec own = vec_sub(move->velocity, mover->drift);
    if (blocked) own = vec_is_zero(mover->drift) ? left : lp_walk_clip(&move->walker, own);
    own = vec_add(own, move->made_up), left = vec_add(left, move->made_up);
    if (move->changed_mode) {
        lp_steering_set_velocity(&mover->steering, frame, own);
    } else if (blocked || move_was_refused_turn(move)) {
        lp_steering_blocked(&mover->steering, frame, own);
    }
    if (blocked && !vec_is_zero(mover->drift)) mover->drift = vec_sub(left, own);
    mover->velocity =
        vec_add(vec_onto_slope(left, mover->ground.normal, frame->up), mover->carried);
}
