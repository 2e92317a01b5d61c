/* Trajectory prediction: a copy of the body's steering and order, run ahead on open ground.
 * Client-side prediction is in net/predicted.c. */
#include "base/trig.h"
#include "gravity/frame.h"
#include "mover/mover.h"

enum { MOST_TICKS = 600 };

typedef struct Ghost {
    const Controller *controller;
    lope_steering steering;
    Order order;
    MoveInput stick;
    SteerOverrides overrides;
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

static Traveller traveller_of(const Ghost *ghost, double dt) {
    Traveller traveller = order_traveller(&ghost->order, ghost->controller);
    traveller.steering = &ghost->steering;
    traveller.frame = &ghost->frame;
    traveller.position = ghost->feet;
    traveller.dt = dt;
    traveller.on_wall = false;
    if (traveller.spin != 0)
        traveller.flow =
            vec_add(traveller.flow, vec_sub(ghost->carried, ghost->controller->carried));
    return traveller;
}

static lope_vec steered_velocity(Ghost *ghost, double dt) {
    const Controller *controller = ghost->controller;
    lope_steering *steering = &ghost->steering;
    Traveller traveller = traveller_of(ghost, dt);
    Aim aim;
    lp_order_aim(&ghost->order, &traveller, &aim);
    lp_controller_adjust_aim(controller, &ghost->stick, &traveller, &aim);
    lp_steering_sense(steering, &ghost->frame, &aim);
    steering->overrides = ghost->overrides;
    double rise = lp_controller_plan_rise(controller, steering, &aim, &traveller);
    bool airborne = ghost->mode == MODE_FALL && !controller_is_held_up(controller);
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

/* The ground is assumed to curve as gravity does. */
static void follow_gravity(Ghost *ghost) {
    lope_point middle =
        vec_add_scaled(ghost->feet, ghost->frame.up, ghost->controller->size.height / 2);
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
    if (!ray.solid.id || vec_dot(ray.normal, ghost->frame.up) < ghost->controller->body.ground_cos)
        return step;
    lope_vec made = vec_scale(ray.direction, ray.length);
    ghost->mode = MODE_WALK;
    ghost->slope = ray.normal;
    return vec_add(made, vec_onto_slope(vec_flatten(vec_sub(step, made), ghost->frame.up),
                                        ray.normal, ghost->frame.up));
}

/* On a turning platform, the ground's velocity differs from place to place. */
static void ride(Ghost *ghost, lope_vec step, double dt) {
    double rate = ghost->controller->carried_turn;
    lp_frame_turn(&ghost->frame, rate * dt);
    ghost->carried =
        vec_add_scaled(ghost->carried, vec_cross(ghost->frame.up, step), rate * LP_RADIANS);
}

static void advance(Ghost *ghost, double dt) {
    const Controller *controller = ghost->controller;
    MoveResult result = {.from = ghost->feet};
    lope_vec velocity =
        vec_add(steered_velocity(ghost, dt), vec_add(ghost->carried, controller->drift));
    lope_vec step = vec_scale(vec_flatten(velocity, controller->constraint), dt);
    if (ghost->mode == MODE_FALL) step = until_landing(ghost, step);
    if (controller->carried_turn != 0) ride(ghost, step, dt);
    ghost->feet = vec_add(ghost->feet, step);
    if (ghost->fields) follow_gravity(ghost);
    result.step = vec_add_scaled(step, vec_add(ghost->carried, controller->drift), -dt);
    Traveller traveller = traveller_of(ghost, dt);
    if (lp_order_step(&ghost->order, &traveller, &result, ghost->mode != MODE_WALK))
        lp_order_clear(&ghost->order);
}

lope_place lp_mover_predict(const Mover *mover, const CollisionWorld *collision,
                            const Gravity *gravity, double seconds) {
    const Controller *controller = &mover->controller;
    const Stance *stance = &controller->stance;
    if (controller->mode == MODE_NONE || controller->mode == MODE_CUSTOM) {
        return (lope_place){vec_add_scaled(stance->feet, controller->velocity, seconds),
                            stance->frame.forward};
    }
    const Input *input = &controller->input;
    const Scales *scales =
        input->scaled ? controller_scales(controller) : controller_last_scales(controller);
    Settings room;
    Ghost ghost = {.controller = controller,
                   .steering = controller->steering,
                   .order = *mover_order(mover),
                   .stick = controller->last_stick,
                   .overrides = controller->last_overrides,
                   .frame = stance->frame,
                   .feet = stance->feet,
                   .flight = controller_own_velocity(controller),
                   .gravity = lp_controller_gravity(controller, scales),
                   .slope = controller->ground.normal,
                   .scales = scales,
                   .mode = controller_is_on_ground(controller) ? MODE_WALK : controller->mode,
                   .carried = controller->carried,
                   .collision = collision,
                   .fields =
                       gravity_varies(gravity) && !controller->has_own_gravity ? gravity : NULL};
    ghost.steering.settings = lp_controller_scale(controller, scales, &room);
    if (input->stick.push != PUSH_NONE)
        ghost.stick.push = input->stick.push, ghost.stick.move = input->stick.move;
    if (!vec_is_zero(input->stick.look)) ghost.stick.look = input->stick.look;
    lp_order_retain(&ghost.order);

    double dt = lp_clamp(seconds / MOST_TICKS, controller->dt, LONGEST_TICK);
    int ticks = (int)(seconds / dt);
    for (int i = 0; i < ticks; i++) advance(&ghost, dt);
    if (seconds - ticks * dt >= SHORTEST_TICK) advance(&ghost, seconds - ticks * dt);
    lp_order_clear(&ghost.order);
    return (lope_place){ghost.feet, ghost.frame.forward};
}
