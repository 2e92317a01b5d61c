/* Trajectory prediction: a copy of the body's steering and order, run ahead on open ground.
 * Client-side prediction is in net/predicted.c. */
#include "base/trig.h"
#include "controller/move_context.h"
#include "gravity/frame.h"
#include "mover/mover.h"

enum { MOST_TICKS = 600 };

/* Radii past a ledge at which a body begins to fall. */
#define LEDGE_HOLD 0.7

/* The copies share the mover's parts, so only their own members may be written. */
typedef struct Ghost {
    Controller body;
    Agent agent;
    MoveInput stick;
    SteerOverrides overrides;
    lope_vec flight; /* its own velocity, in a fall */
    lope_vec gravity;
    lope_vec slope; /* the ground's normal */
    const Scales *scales;
    Mode mode;
    const CollisionWorld *collision;
    const VolumeList *volumes;
    const Gravity *fields; /* NULL where gravity is the same everywhere */
    const Mover *mover;
    const PredictionWorld *around;
    bool out_of_memory;
} Ghost;

static void sense(Ghost *ghost) {
    Controller *body = &ghost->body;
    Aim *aim = &body->request.aim;
    Traveller traveller = order_traveller(&ghost->agent.order, body);
    lp_order_aim(&ghost->agent.order, &traveller, aim);
    lp_controller_adjust_aim(body, &ghost->stick, &traveller, aim);
    lp_steering_sense(&body->steering, &body->stance.frame, aim);
}

static lope_vec steered_velocity(Ghost *ghost, double dt) {
    Controller *controller = &ghost->body;
    lope_steering *steering = &controller->steering;
    const Aim *aim = &controller->request.aim;
    if (lp_agent_plan_approach(&ghost->agent, controller, ghost->collision, ghost->volumes,
                               &ghost->out_of_memory))
        sense(ghost);
    Traveller traveller = order_traveller(&ghost->agent.order, controller);
    steering->overrides = ghost->overrides;
    if (aim->kind != AIM_INPUT)
        steering->overrides.speed = held_to_gait(ghost->overrides.speed, traveller.gait_speed);
    double rise = lp_controller_plan_rise(controller, steering, aim, &traveller);
    bool airborne = ghost->mode == MODE_FALL && !controller_is_held_up(controller);
    bool walks = ghost->mode == MODE_WALK;
    Traction traction = {airborne, !walks, walks ? ghost->slope : VEC_ZERO};
    Drive drive = lp_steering_drive(steering, &ghost->body.stance.frame, aim, &traction, dt);
    if (ghost->mode == MODE_FALL) {
        lope_vec change = lp_air_control(steering->settings, aim,
                                         vec_flatten(ghost->flight, ghost->body.stance.frame.up),
                                         drive.wanted, dt);
        ghost->flight = vec_add_scaled(vec_add(ghost->flight, change), ghost->gravity, dt);
        lp_steering_set_velocity(steering, &ghost->body.stance.frame, ghost->flight);
        return vec_add_scaled(ghost->flight, ghost->gravity, -dt / 2);
    }
    lope_vec level = steering_step_velocity(steering, &ghost->body.stance.frame, dt);
    if (ghost->mode == MODE_WALK)
        return vec_onto_slope(level, ghost->slope, ghost->body.stance.frame.up);
    steering->state.rise = lp_change_speed(steering->settings, steering->state.rise, rise, dt);
    return vec_add_scaled(level, ghost->body.stance.frame.up, steering->state.rise);
}

/* The ground is assumed to curve as gravity does. */
static void follow_gravity(Ghost *ghost) {
    lope_point middle = vec_add_scaled(ghost->body.stance.feet, ghost->body.stance.frame.up,
                                       ghost->body.size.height / 2);
    lope_vec pull = lp_gravity_at(ghost->fields, middle, NULL),
             slope = lope_frame_to_local(&ghost->body.stance.frame, ghost->slope);
    ghost->gravity = vec_scale(pull, lp_gravity_scale(ghost->scales));
    lp_frame_carry(&ghost->body.stance.frame, lp_up_from(pull, ghost->body.stance.frame.up));
    ghost->slope = lope_frame_to_world(&ghost->body.stance.frame, slope);
}

/* A fall ends on the first ground under its feet. */
static lope_vec until_landing(Ghost *ghost, lope_vec step) {
    Ray ray = {
        .from = ghost->body.stance.feet, .direction = vec_unit(step), .length = vec_length(step)};
    if (vec_dot(step, ghost->body.stance.frame.up) < 0)
        lp_collision_cast(ghost->collision, ghost->body.body.collides_with, &ray);
    if (!ray.solid.id ||
        vec_dot(ray.normal, ghost->body.stance.frame.up) < ghost->body.body.ground_cos)
        return step;
    lope_vec made = vec_scale(ray.direction, ray.length);
    ghost->mode = ghost->body.mode = MODE_WALK;
    ghost->slope = ray.normal;
    return vec_add(made,
                   vec_onto_slope(vec_flatten(vec_sub(step, made), ghost->body.stance.frame.up),
                                  ray.normal, ghost->body.stance.frame.up));
}

/* On a turning platform, the ground's velocity differs from place to place. */
static void ride(Controller *body, lope_vec last_step, double dt) {
    lp_frame_turn(&body->stance.frame, body->carried_turn * dt);
    body->carried = vec_add_scaled(body->carried, vec_cross(controller_up(body), last_step),
                                   body->carried_turn * LP_RADIANS);
}

static void begin_fall(Ghost *ghost, lope_vec velocity) {
    ghost->mode = ghost->body.mode = MODE_FALL;
    ghost->flight = velocity;
    ghost->body.drift = VEC_ZERO;
}

/* The jumps, drops and links of a route. Only on these does it look for the end of the ground. */
static void cross(Ghost *ghost) {
    Controller *body = &ghost->body;
    const Crossing *crossing = &ghost->agent.order.crossing;
    lope_vec up = controller_up(body);
    CrossingStep step = lp_agent_cross(&ghost->agent, body, &(Crowd){0}, NULL);
    ghost->out_of_memory |= step.out_of_memory;
    if (!vec_is_zero(step.take_off)) {
        begin_fall(ghost, step.take_off);
        lp_steering_set_velocity(&body->steering, &body->stance.frame, step.take_off);
    } else if (crossing->phase == CROSSING_LEAP && crossing->kind == LOPE_CROSSING_DROP &&
               ghost->mode == MODE_WALK) {
        lope_vec own = vec_sub(body->velocity, body->carried);
        lope_point rear =
            vec_add_scaled(body->stance.feet, vec_unit(own), -LEDGE_HOLD * body->size.radius);
        double reach = body->size.radius + body->body.step_height;
        if (!collision_raycast(ghost->collision, ghost->body.body.collides_with,
                               vec_add_scaled(rear, up, body->size.radius), vec_negate(up), reach)
                 .solid.id)
            begin_fall(ghost, own);
    }
    if (step.changed_aim) sense(ghost);
}

static void advance(Ghost *ghost, double dt) {
    Controller *body = &ghost->body;
    Order *order = &ghost->agent.order;
    MoveResult result = {.from = body->stance.feet};
    lope_vec last_step = vec_scale(body->velocity, body->dt);
    if (dt != body->dt) body->dt = dt, sense(ghost);
    if (agent_crosses(&ghost->agent)) cross(ghost);
    lope_vec own = steered_velocity(ghost, dt);
    if (body->carried_turn != 0) ride(body, last_step, dt);
    if (ghost->mode != MODE_FALL) lp_controller_drift(body);
    lope_vec flow = vec_add(body->carried, body->drift);
    body->velocity = vec_flatten(vec_add(own, flow), body->constraint);
    lope_vec step = vec_scale(body->velocity, dt);
    if (ghost->mode == MODE_FALL) step = until_landing(ghost, step);
    body->stance.feet = vec_add(body->stance.feet, step);
    if (ghost->fields) follow_gravity(ghost);
    body->medium = lp_medium_at(ghost->volumes, body->stance.feet,
                                vec_scale(controller_up(body), body->size.height));
    body->hit_count = 0;
    result.step = vec_add_scaled(step, flow, -dt);
    Traveller traveller = order_traveller(order, body);
    if (lp_order_step(order, &traveller, &result, ghost->mode != MODE_WALK)) lp_order_clear(order);
    if (sequence_runs(&ghost->agent.sequence))
        ghost->out_of_memory |= !ghost->around->advance_sequence(ghost->around->world, ghost->mover,
                                                                 &ghost->agent, body);
    if (ghost->fields) lp_agent_find_goal_up(&ghost->agent, body, ghost->fields);
    sense(ghost);
    lp_steering_check_pivot(&body->steering);
}

bool lp_mover_predict(const Mover *mover, const PredictionWorld *around, double seconds,
                      lope_place *place) {
    const Gravity *gravity = around->gravity;
    const Controller *controller = &mover->controller;
    const Stance *stance = &controller->stance;
    if (controller->mode == MODE_NONE || controller->mode == MODE_CUSTOM) {
        *place = (lope_place){vec_add_scaled(stance->feet, controller->velocity, seconds),
                              stance->frame.forward};
        return true;
    }
    const Input *input = &controller->input;
    const Scales *scales =
        input->scaled ? controller_scales(controller) : controller_last_scales(controller);
    Settings room;
    Ghost ghost = {.body = *controller,
                   .agent = *mover_agent(mover),
                   .stick = controller->last_stick,
                   .overrides = controller->last_overrides,
                   .flight = controller_own_velocity(controller),
                   .gravity = lp_controller_gravity(controller, scales),
                   .slope = controller->ground.normal,
                   .scales = scales,
                   .mode = controller_is_on_ground(controller) ? MODE_WALK : controller->mode,
                   .mover = mover,
                   .around = around,
                   .collision = around->collision,
                   .volumes = around->volumes,
                   .fields =
                       gravity_varies(gravity) && !controller->has_own_gravity ? gravity : NULL};
    ghost.body.steering.settings = lp_controller_scale(controller, scales, &room);
    if (input->stick.push != PUSH_NONE)
        ghost.stick.push = input->stick.push, ghost.stick.move = input->stick.move;
    if (!vec_is_zero(input->stick.look)) ghost.stick.look = input->stick.look;
    lp_order_retain(&ghost.agent.order);
    sense(&ghost);

    double dt = lp_clamp(seconds / MOST_TICKS, controller->dt, LONGEST_TICK);
    int ticks = (int)((seconds + SHORTEST_TICK / 2) / dt);
    for (int i = 0; i < ticks; i++) advance(&ghost, dt);
    if (seconds - ticks * dt >= SHORTEST_TICK) advance(&ghost, seconds - ticks * dt);
    lp_order_clear(&ghost.agent.order);
    *place = (lope_place){ghost.body.stance.feet, ghost.body.stance.frame.forward};
    return !ghost.out_of_memory;
}
