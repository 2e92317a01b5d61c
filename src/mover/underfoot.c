/* Ground that has a mass: how it bears a mover's weight, and how far it carries it. The legs' own
 * effort is an outside force here, as it is on fixed ground. */
#include "mover/momentum.h"

#include "collide/motion.h"
#include "walk/impact.h"

/* m/s and degrees/s. The feet keep their place on ground that is this much out of step with the
 * body's momentum, since a light plank may lie on something heavy. */
#define FOLLOWS 2.0
#define FOLLOWS_TURN 90.0

/* A long body's weight acts under its middle, if the solid can be large enough to reach there.
 * Beside the contact with a ball, it would spin that up without end. */
static lope_point weight_point(const MoveContext *move, const Stance *stance, const Ground *ground,
                               const lope_motion *motion) {
    const Body *body = &move->mover->body;
    double reach = 2 * motion_gyration_radius(motion);
    if (body->half_length == 0 || reach < body->radius) return ground->point;
    lope_vec up = stance->frame.up, offset = vec_flatten(vec_sub(stance->feet, ground->point), up);
    return vec_add(ground->point, vec_at_most(vec_onto_slope(offset, ground->normal, up), reach));
}

/* The share of a difference in speed along `way` that a mover of that mass takes up. */
static double share_of(const lope_motion *motion, lope_point point, lope_vec way, double mass) {
    return 1 / (1 + mass * motion_inverse_mass(motion, point, way));
}

static bool is_lighter(const Mover *mover, const lope_motion *motion) {
    return motion->mass < mover_push_mass(mover);
}

/* A mover's feet on a solid, as the exchange goes on. */
typedef struct Footfall {
    lope_motion motion;
    lope_point point;
    lope_vec impulse; /* on the solid, so far */
} Footfall;

static void give(Footfall *foot, lope_vec impulse) {
    motion_add_impulse(&foot->motion, foot->point, impulse);
    foot->impulse = vec_add(foot->impulse, impulse);
}

/* Along the floor, feet and solid end at one velocity, which it returns. */
static lope_vec grip(const Mover *mover, Footfall *foot, lope_vec velocity) {
    lope_vec ground = motion_velocity(&foot->motion, foot->point);
    lope_vec slip = vec_flatten(vec_sub(ground, velocity), mover_up(mover));
    double mass = mover_push_mass(mover);
    lope_vec gain = vec_scale(slip, share_of(&foot->motion, foot->point, vec_unit(slip), mass));
    give(foot, vec_scale(gain, -mass));
    return vec_add(vec_flatten(velocity, mover_up(mover)), gain);
}

/* The body comes down on the solid at `rise`, less a tick's gravity. What a solid that is held does
 * not take up stays in `press`, which so grows until the solid bears the whole weight, while one
 * that gives way is never driven faster than a fall. Returns the rise that the ground gives it:
 * never more than `before` and what the impulse adds. */
static double bear(const MoveContext *move, Footfall *foot, double rise, double before, double dt) {
    Mover *mover = move->mover;
    const Settings *settings = mover_settings(mover);
    lope_vec up = mover_up(mover);
    double mass = settings->mass * settings->weight_scale + move->around->bounds->load;
    double ground = vec_dot(motion_velocity(&foot->motion, foot->point), up);
    rise += vec_dot(lp_mover_gravity(mover, mover_scales(mover)), up) * dt;
    double gain = (ground - rise) * share_of(&foot->motion, foot->point, up, mass);
    give(foot, vec_scale(up, -mass * lp_max(0, gain)));
    double given = gain < 0 ? rise + gain : lp_min(ground, lp_max(0, before + gain));
    mover->press = lp_max(0, given - (rise + gain));
    return given;
}

/* Friction slows a light solid, and with it the feet, or a mover would skate on a pebble. */
static lope_vec slowed_by(const Mover *mover, const lope_motion *motion, lope_vec ground) {
    lope_vec up = mover_up(mover), level = vec_flatten(ground, up);
    bool slower = vec_length(level) < vec_length(vec_flatten(mover->carried, up));
    return slower && is_lighter(mover, motion) ? level : mover->carried;
}

lope_motion lp_move_share_with_ground(MoveContext *move, const lope_motion *motion) {
    Mover *mover = move->mover;
    if (!motion_has_mass(motion) || mover->mode != MODE_WALK) return *motion;
    lope_vec up = mover_up(mover);
    lope_point was = weight_point(move, &mover->stance, &mover->ground, motion);
    lope_vec step = motion_step(motion, was, mover->dt);
    Footfall foot = {*motion, vec_add(was, step), VEC_ZERO};
    lope_vec ground = motion_velocity(motion, foot.point);

    double before = vec_dot(mover->carried, up), rise = before - mover->press;
    double untaken = lp_min(mover->press, vec_dot(ground, up) - rise);
    double given = bear(move, &foot, rise + lp_max(0, untaken - MOST_KICK), before, mover->dt);
    Footfall unpressed = {*motion, foot.point, foot.impulse};
    move->carried =
        vec_add_scaled(grip(mover, &unpressed, slowed_by(mover, motion, ground)), up, given);
    move->shared_with = mover->ground.solid;

    lope_vec lag = vec_sub(ground, move->carried), lost = vec_sub(lag, vec_at_most(lag, FOLLOWS));
    move->ground_shift = vec_scale(up, -lp_max(0, vec_dot(lost, up)) * mover->dt);
    lp_move_note_push(move, (SolidPush){move->shared_with, vec_add(foot.point, move->ground_shift),
                                        unpressed.impulse, move->ground_shift});
    mover_notes(mover)->weighed = true;

    lope_motion ride = *motion;
    ride.velocity = vec_sub(vec_scale(step, 1 / mover->dt), lost);
    ride.center = vec_add_scaled(was, ride.velocity, mover->dt);
    if (is_lighter(mover, motion))
        ride.spin = vec_at_most(vec_scale(up, vec_dot(ride.spin, up)), FOLLOWS_TURN);
    return ride;
}

static const lope_motion *ground_with_mass(const Walker *walker) {
    return walker->ground.dynamic ? lp_walk_mass_of(walker, walker->ground.solid) : NULL;
}

bool lp_move_carried_by_mass(const MoveContext *move, lope_vec *carried) {
    const Ground *ground = &move->walker.ground;
    const lope_motion *motion = ground_with_mass(&move->walker);
    if (!motion) return false;
    *carried = move->carried;
    if (ground->solid.id == move->shared_with.id) return true;
    lope_vec slip = vec_sub(motion_velocity(motion, ground->point), *carried);
    double share = share_of(motion, ground->point, vec_unit(slip), mover_push_mass(move->mover));
    *carried = vec_at_most(vec_add_scaled(*carried, slip, share), SPEED_LIMIT);
    return true;
}

/* The part of its velocity that its legs will keep up on new ground. */
static lope_vec stride_of(const MoveContext *move, lope_vec velocity) {
    const Mover *mover = move->mover;
    lope_vec own = vec_flatten(vec_sub(velocity, move->carried), mover_up(mover));
    if (!mover->pending.landed) return own;
    lope_vec wanted = vec_flatten(mover->drive.wanted, mover_up(mover)), way = vec_unit(wanted);
    return vec_scale(way, lp_clamp(vec_dot(own, way), 0, vec_length(wanted)));
}

/* It keeps its velocity in the world, and its feet slip until they match the common one. */
static void meet_new_ground(MoveContext *move) {
    Mover *mover = move->mover;
    Walker *walker = &move->walker;
    const Ground *ground = &walker->ground;
    const lope_motion *motion = ground_with_mass(walker);
    if (!motion) return;
    PendingEvents *notes = mover_notes(mover);
    notes->weighed = true;
    if (mover->mode != MODE_WALK || (ground->solid.id == move->shared_with.id && !notes->landed))
        return;
    lope_vec up = mover_up(mover), velocity = vec_add(move->velocity, mover->carried);
    Footfall foot = {*motion, weight_point(move, &walker->stance, ground, motion), VEC_ZERO};
    lope_vec level = grip(mover, &foot, vec_sub(velocity, stride_of(move, velocity)));
    double rise = notes->landed ? vec_dot(mover->carried, up) - notes->landing_speed
                                : vec_dot(move->carried, up);
    double given = bear(move, &foot, rise, rise, notes->landed ? move->time : 0);
    lp_move_note_push(move, (SolidPush){ground->solid, foot.point, foot.impulse, VEC_ZERO});

    lope_vec carried = vec_add_scaled(level, up, given), change = vec_sub(mover->carried, carried);
    lp_move_add_velocity(move, change);
    for (size_t i = 0; i < walker->hit_count; i++)
        walker->hits[i].velocity = vec_add(walker->hits[i].velocity, change);
    mover->carried = walker->carried = carried;
}

/* A slope throws a runner into the air only if it has the mass to. */
static void run_off(MoveContext *move) {
    const Mover *mover = move->mover;
    const lope_motion *motion = lp_walk_mass_of(&move->walker, move->shared_with);
    double rise = vec_dot(vec_sub(move->velocity, mover->carried), mover_up(mover));
    if (!motion || rise <= 0) return;
    double mass = mover_push_mass(mover);
    move->velocity =
        vec_add_scaled(move->velocity, mover_up(mover), -rise * mass / (mass + motion->mass));
}

void lp_move_change_ground(MoveContext *move) {
    if (move->shared_with.id && move->mover->mode == MODE_FALL) run_off(move);
    meet_new_ground(move);
}
