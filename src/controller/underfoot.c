/* Ground that has a mass: how such ground bears a mover's weight, and how far it carries the mover.
 * The legs' own effort is an outside force here, as it is on fixed ground. */
#include "controller/momentum.h"

#include "collide/motion.h"
#include "walk/impact.h"

/* m/s and degrees/s. The feet keep their place on ground that is this much out of step with the
 * body's momentum, since a light plank may lie on something heavy. */
#define FOLLOWS 2.0
#define FOLLOWS_TURN 90.0

/* A long body's weight acts under its middle, if the solid can be large enough to reach there.
 * Applied beside the contact with a ball, the weight would spin the ball up without end. */
static lope_point weight_point(const MoveContext *move, const Stance *stance, const Ground *ground,
                               const lope_motion *motion) {
    const Body *body = &move->controller->body;
    double reach = 2 * motion_gyration_radius(motion);
    if (body->half_length == 0 || reach < body->radius) return ground->point;
    lope_vec up = stance->frame.up, offset = vec_flatten(vec_sub(stance->feet, ground->point), up);
    return vec_add(ground->point, vec_at_most(vec_onto_slope(offset, ground->normal, up), reach));
}

/* The share of a difference in speed along `way` that a mover of that mass takes up. */
static double share_of(const lope_motion *motion, lope_point point, lope_vec way, double mass) {
    return 1 / (1 + mass * motion_inverse_mass(motion, point, way));
}

static bool is_lighter(const Controller *controller, const lope_motion *motion) {
    return motion->mass < controller_push_mass(controller);
}

/* A mover's feet on a solid, as the exchange goes on. */
typedef struct FootContact {
    lope_motion motion;
    lope_point point;
    lope_vec impulse; /* on the solid, so far */
} FootContact;

static void give(FootContact *foot, lope_vec impulse) {
    motion_add_impulse(&foot->motion, foot->point, impulse);
    foot->impulse = vec_add(foot->impulse, impulse);
}

/* Friction brings the feet and the solid to one level velocity, which is returned. */
static lope_vec grip(const Controller *controller, FootContact *foot, lope_vec velocity) {
    lope_vec ground = motion_velocity(&foot->motion, foot->point);
    lope_vec slip = vec_flatten(vec_sub(ground, velocity), controller_up(controller));
    double mass = controller_push_mass(controller);
    lope_vec gain = vec_scale(slip, share_of(&foot->motion, foot->point, vec_unit(slip), mass));
    give(foot, vec_scale(gain, -mass));
    return vec_add(vec_flatten(velocity, controller_up(controller)), gain);
}

/* The body comes down on the solid at `rise`, less a tick's gravity. Speed that a held solid does
 * not absorb stays in `press`, which grows until the solid bears the whole weight. A solid that
 * gives way is never driven faster than a fall. Returns the upward speed that the ground gives the
 * body: at most `before` plus what the impulse adds. */
static double bear(const MoveContext *move, FootContact *foot, double rise, double before,
                   double dt) {
    Controller *controller = move->controller;
    const Settings *settings = controller_settings(controller);
    lope_vec up = controller_up(controller);
    double mass = settings->mass * settings->weight_scale + move->around->separation->load;
    double ground = vec_dot(motion_velocity(&foot->motion, foot->point), up);
    rise += vec_dot(lp_controller_gravity(controller, controller_scales(controller)), up) * dt;
    double gain = (ground - rise) * share_of(&foot->motion, foot->point, up, mass);
    give(foot, vec_scale(up, -mass * lp_max(0, gain)));
    double given = gain < 0 ? rise + gain : lp_min(ground, lp_max(0, before + gain));
    controller->press = lp_max(0, given - (rise + gain));
    return given;
}

/* Friction slows a light solid, and with it the feet, or a mover would skate on a pebble. */
static lope_vec slowed_by(const Controller *controller, const lope_motion *motion,
                          lope_vec ground) {
    lope_vec up = controller_up(controller), level = vec_flatten(ground, up);
    bool slower = vec_length(level) < vec_length(vec_flatten(controller->carried, up));
    return slower && is_lighter(controller, motion) ? level : controller->carried;
}

lope_motion lp_move_share_with_ground(MoveContext *move, const lope_motion *motion) {
    Controller *controller = move->controller;
    if (!motion_has_mass(motion) || controller->mode != MODE_WALK) return *motion;
    lope_vec up = controller_up(controller);
    lope_point was = weight_point(move, &controller->stance, &controller->ground, motion);
    lope_vec step = motion_step(motion, was, controller->dt);
    FootContact foot = {*motion, vec_add(was, step), VEC_ZERO};
    lope_vec ground = motion_velocity(motion, foot.point);

    double before = vec_dot(controller->carried, up), rise = before - controller->press;
    double untaken = lp_min(controller->press, vec_dot(ground, up) - rise);
    double given = bear(move, &foot, rise + lp_max(0, untaken - MOST_KICK), before, controller->dt);
    FootContact unpressed = {*motion, foot.point, foot.impulse};
    move->carried = vec_add_scaled(
        grip(controller, &unpressed, slowed_by(controller, motion, ground)), up, given);
    move->shared_with = controller->ground.solid;

    lope_vec lag = vec_sub(ground, move->carried), lost = vec_sub(lag, vec_at_most(lag, FOLLOWS));
    move->ground_shift = vec_scale(up, -lp_max(0, vec_dot(lost, up)) * controller->dt);
    lp_move_note_push(move, (SolidPush){move->shared_with, vec_add(foot.point, move->ground_shift),
                                        unpressed.impulse, move->ground_shift});
    controller_notes(controller)->weighed = true;

    lope_motion ride = *motion;
    ride.velocity = vec_sub(vec_scale(step, 1 / controller->dt), lost);
    ride.center = vec_add_scaled(was, ride.velocity, controller->dt);
    if (is_lighter(controller, motion))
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
    double share =
        share_of(motion, ground->point, vec_unit(slip), controller_push_mass(move->controller));
    *carried = vec_at_most(vec_add_scaled(*carried, slip, share), SPEED_LIMIT);
    return true;
}

/* The part of the body's velocity that its legs will keep up on new ground. */
static lope_vec stride_of(const MoveContext *move, lope_vec velocity) {
    const Controller *controller = move->controller;
    lope_vec own = vec_flatten(vec_sub(velocity, move->carried), controller_up(controller));
    if (!controller->pending.landed) return own;
    lope_vec wanted = vec_flatten(controller->drive.wanted, controller_up(controller)),
             way = vec_unit(wanted);
    return vec_scale(way, lp_clamp(vec_dot(own, way), 0, vec_length(wanted)));
}

/* The body keeps its velocity in the world, and its feet slip until they match the ground's. */
static void meet_new_ground(MoveContext *move) {
    Controller *controller = move->controller;
    Walker *walker = &move->walker;
    const Ground *ground = &walker->ground;
    const lope_motion *motion = ground_with_mass(walker);
    if (!motion) return;
    PendingEvents *pending = controller_notes(controller);
    pending->weighed = true;
    if (controller->mode != MODE_WALK ||
        (ground->solid.id == move->shared_with.id && !pending->landed))
        return;
    lope_vec up = controller_up(controller),
             velocity = vec_add(move->velocity, controller->carried);
    FootContact foot = {*motion, weight_point(move, &walker->stance, ground, motion), VEC_ZERO};
    lope_vec level = grip(controller, &foot, vec_sub(velocity, stride_of(move, velocity)));
    double rise = pending->landed ? vec_dot(controller->carried, up) - pending->landing_speed
                                  : vec_dot(move->carried, up);
    double given = bear(move, &foot, rise, rise, pending->landed ? move->time : 0);
    lp_move_note_push(move, (SolidPush){ground->solid, foot.point, foot.impulse, VEC_ZERO});

    lope_vec carried = vec_add_scaled(level, up, given),
             change = vec_sub(controller->carried, carried);
    lp_move_add_velocity(move, change);
    for (size_t i = 0; i < walker->hit_count; i++)
        walker->hits[i].velocity = vec_add(walker->hits[i].velocity, change);
    controller->carried = walker->carried = carried;
}

/* A slope throws a runner into the air only as far as the slope's mass allows. */
static void run_off(MoveContext *move) {
    const Controller *controller = move->controller;
    const lope_motion *motion = lp_walk_mass_of(&move->walker, move->shared_with);
    double rise = vec_dot(vec_sub(move->velocity, controller->carried), controller_up(controller));
    if (!motion || rise <= 0) return;
    double mass = controller_push_mass(controller);
    move->velocity = vec_add_scaled(move->velocity, controller_up(controller),
                                    -rise * mass / (mass + motion->mass));
}

void lp_move_change_ground(MoveContext *move) {
    if (move->shared_with.id && move->controller->mode == MODE_FALL) run_off(move);
    meet_new_ground(move);
}
