/* Where a body will be: its own steering and order, run ahead on open ground. */
#include "base/trig.h"
#include "gravity/frame.h"
#include "mover/mover.h"

enum { MOST_TICKS = 600 };

typedef struct Ghost {
    const Mover *mover;
    lope_steering steering;
    Order order;
    MoveInput stick;
    Levers levers;
    lope_frame frame;
    lope_point feet;
    lope_vec flight; /* its own velocity, in a fall */
    lope_vec gravity;
    lope_vec slope; /* the ground's normal */
    const Scales *scales;
    Mode mode;
    lope_vec carried;
    const CollisionWorld *collision;
    const Gravity *fields; /* NULL where gravity is the same everywhere */
} Ghost;

static lope_vec steered_velocity(Ghost *ghost, double dt) {
    const Mover *mover = ghost->mover;
    lope_steering *steering = &ghost->steering;
    Traveller traveller = {steering, &ghost->frame, ghost->feet, dt, false, false};
    Aim aim;
    lp_mover_aim(mover, &ghost->order, &ghost->stick, &traveller, &aim);
    lp_steering_sense(steering, &ghost->frame, &aim);
    steering->levers = ghost->levers;
    double rise = lp_mover_plan_rise(mover, steering, &aim, &traveller);
    bool airborne = ghost->mode == MODE_FALL && !mover_is_held_up(mover);
    Drive drive = lp_steering_drive(steering, &ghost->frame, &aim, airborne, dt);
    if (ghost->mode == MODE_FALL) {
        lope_vec change =
            lp_air_control(steering->settings, &aim, vec_flatten(ghost->flight, ghost->frame.up),
                           drive.wanted, dt);
        ghost->flight = vec_add_scaled(vec_add(ghost->flight, change), ghost->gravity, dt);
        lp_steering_set_velocity(steering, &ghost->frame, ghost->flight);
        return vec_add_scaled(ghost->flight, ghost->gravity, -dt / 2);
    }
    lope_vec level = lp_steering_velocity(steering, &ghost->frame);
    if (ghost->mode == MODE_WALK) return vec_onto_slope(level, ghost->slope, ghost->frame.up);
    steering->state.rise = lp_change_speed(steering->settings, steering->state.rise, rise, dt);
    return vec_add_scaled(level, ghost->frame.up, steering->state.rise);
}

/* It takes the ground to curve as gravity does. */
static void follow_gravity(Ghost *ghost) {
    lope_point middle = vec_add_scaled(ghost->feet, ghost->frame.up, ghost->mover->size.height / 2);
    lope_vec pull = lp_gravity_at(ghost->fields, middle, NULL),
             slope = lope_frame_to_local(&ghost->frame, ghost->slope);
    ghost->gravity = vec_scale(pull, lp_gravity_scale(ghost->scales));
    lp_frame_carry(&ghost->frame, lp_up_from(pull, ghost->frame.up));
    ghost->slope = lope_frame_to_world(&ghost->frame, slope);
}

/* A fall ends on the first ground under its feet. */
static lope_vec until_landing(Ghost *ghost, lope_vec step) {
    Ray ray = {.from = ghost->feet, .direction = vec_unit(step), .length = vec_length(step)};
    if (vec_dot(step, ghost->frame.up) < 0) lp_collision_cast(ghost->collision, &ray);
    if (!ray.solid.id || vec_dot(ray.normal, ghost->frame.up) < ghost->mover->body.ground_cos)
        return step;
    lope_vec made = vec_scale(ray.direction, ray.length);
    ghost->mode = MODE_WALK;
    ghost->slope = ray.normal;
    return vec_add(made, vec_onto_slope(vec_flatten(vec_sub(step, made), ghost->frame.up),
                                        ray.normal, ghost->frame.up));
}

/* On a turning platform, the ground's velocity differs from place to place. */
static void ride(Ghost *ghost, lope_vec step, double dt) {
    double rate = ghost->mover->carried_turn;
    lp_frame_turn(&ghost->frame, rate * dt);
    ghost->carried =
        vec_add_scaled(ghost->carried, vec_cross(ghost->frame.up, step), rate * LP_RADIANS);
}

static void advance(Ghost *ghost, double dt) {
    const Mover *mover = ghost->mover;
    Progress progress = {.from = ghost->feet, .airborne = ghost->mode != MODE_WALK};
    lope_vec velocity = vec_add(steered_velocity(ghost, dt), vec_add(ghost->carried, mover->drift));
    lope_vec step = vec_scale(vec_flatten(velocity, mover->constraint), dt);
    if (ghost->mode == MODE_FALL) step = until_landing(ghost, step);
    if (mover->carried_turn != 0) ride(ghost, step, dt);
    ghost->feet = vec_add(ghost->feet, step);
    if (ghost->fields) follow_gravity(ghost);
    Traveller traveller = {&ghost->steering, &ghost->frame, ghost->feet, dt, false, false};
    lp_order_advance(&ghost->order, &traveller, &progress);
}

lope_place lp_mover_predict(const Mover *mover, const CollisionWorld *collision,
                            const Gravity *gravity, double seconds) {
    const Stance *stance = &mover->stance;
    if (mover->mode == MODE_NONE || mover->mode == MODE_CUSTOM) {
        return (lope_place){vec_add_scaled(stance->feet, mover->velocity, seconds),
                            stance->frame.forward};
    }
    const Input *input = &mover->input;
    const Scales *scales = input->scaled ? mover_scales(mover) : mover_last_scales(mover);
    Settings room;
    Ghost ghost = {.mover = mover,
                   .steering = mover->steering,
                   .order = *mover_order(mover),
                   .stick = mover->last_stick,
                   .levers = mover->last_levers,
                   .frame = stance->frame,
                   .feet = stance->feet,
                   .flight = mover_own_velocity(mover),
                   .gravity = lp_mover_gravity(mover, scales),
                   .slope = mover->ground.normal,
                   .scales = scales,
                   .mode = mover_is_on_ground(mover) ? MODE_WALK : mover->mode,
                   .carried = mover->carried,
                   .collision = collision,
                   .fields = gravity_varies(gravity) && !mover->has_own_gravity ? gravity : NULL};
    ghost.steering.settings = lp_mover_scale(mover, scales, &room);
    if (input->stick.push != PUSH_NONE)
        ghost.stick.push = input->stick.push, ghost.stick.move = input->stick.move;
    if (!vec_is_zero(input->stick.look)) ghost.stick.look = input->stick.look;
    lp_order_retain(&ghost.order);

    double dt = lp_clamp(seconds / MOST_TICKS, mover->dt, LONGEST_TICK);
    int ticks = (int)(seconds / dt);
    for (int i = 0; i < ticks; i++) advance(&ghost, dt);
    if (seconds - ticks * dt >= SHORTEST_TICK) advance(&ghost, seconds - ticks * dt);
    lp_order_clear(&ghost.order);
    return (lope_place){ghost.feet, ghost.frame.forward};
}
