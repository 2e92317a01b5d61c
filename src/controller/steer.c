/* From the request and direct input to the velocity and turn that the body sets off with. */
#include "base/trig.h"
#include "controller/move_context.h"
#include "gravity/frame.h"

/* Metres of turning radius, which is infinite for a body that cannot turn. */
#define WIDEST_SWERVE 1e4

/* The drift that the body tends to, once it has caught up with the wind or the current. */
static lope_vec steady_drift(const Controller *controller) {
    return controller_settings(controller)->drag == 0 ? controller->drift
                                                      : controller_flow(controller);
}

void lp_controller_add_flow(const Controller *controller, Traveller *traveller) {
    lope_vec drift = steady_drift(controller),
             carried = controller->mode == MODE_WALK ? controller->carried : VEC_ZERO;
    double spin = controller->mode == MODE_WALK ? controller->carried_turn : 0;
    if (spin != 0) { /* `carried` is from where the last stride began */
        lope_vec stride = vec_scale(vec_sub(controller->velocity, carried), controller->dt);
        carried = vec_add_scaled(carried, vec_cross(controller_up(controller), stride),
                                 spin * LP_RADIANS);
    }
    lope_vec flow = vec_flatten(vec_flatten(vec_add(drift, carried), controller->constraint),
                                controller_up(controller));
    traveller->adrift =
        !vec_is_zero(controller->drift) || !vec_is_zero(drift) || !vec_is_zero(carried);
    traveller->drifts = is_worth_steering_against(flow, spin);
    traveller->lift = vec_dot(drift, controller_up(controller));
    if (traveller->drifts) traveller->flow = flow, traveller->spin = spin, traveller->adrift = true;
}

void lp_controller_choose_settings(Controller *controller) {
    const Settings *settings = controller->input.scaled
                                   ? lp_controller_scale(controller, controller_scales(controller),
                                                         &controller->extras->scaled)
                                   : controller_unscaled(controller);
    if (settings != controller_tuned(controller) || settings != controller->steering.settings)
        controller->resized = true;
    controller->steering.settings = settings;
}

static void apply_stick(const Controller *controller, const MoveInput *stick,
                        const lope_steering *steering, const lope_frame *frame, Aim *aim) {
    if (stick->push != PUSH_NONE) {
        aim_input(aim, frame, vec_flatten(stick->move, controller->constraint),
                  stick->push == PUSH_BACK);
        aim->look = VEC_ZERO;
    } else if (aim->kind == AIM_TARGET && !vec_is_zero(controller->constraint)) {
        aim->way = vec_flatten(aim->way, controller->constraint);
    }
    if (!vec_is_zero(stick->look)) {
        aim->look = stick->look;
    } else if (aim->kind == AIM_NONE && steering->state.pivoting) {
        aim->look = controller->pivot_look; /* a pivot finishes what a look began */
    }
}

static bool lacks_room(const Controller *controller) {
    return controller->room.cramped || controller->room.turning_round;
}

void lp_controller_adjust_aim(const Controller *controller, const MoveInput *stick,
                              const Traveller *traveller, Aim *aim) {
    apply_stick(controller, stick, traveller->steering, traveller->frame, aim);
    if (lacks_room(controller)) lp_controller_back_out(controller, aim, traveller);
}

void lp_controller_sense(Controller *controller) {
    const lope_frame *frame = &controller->stance.frame;
    Aim *aim = &controller->request.aim;
    apply_stick(controller, &controller->input.stick, &controller->steering, frame, aim);
    controller->room.way = VEC_ZERO;
    controller->room.faces = false;
    if (lacks_room(controller)) {
        lp_controller_note_way(controller);
        Traveller traveller = controller_traveller(controller);
        lp_controller_back_out(controller, aim, &traveller);
    }
    lp_steering_sense(&controller->steering, frame, aim);
    controller->sensed = true;
}

/* Takes a velocity and a turn from somewhere else than steering. */
static void take_over(Controller *controller, lope_vec velocity, double turn, Limit why) {
    velocity = vec_at_most(velocity, SPEED_LIMIT);
    lp_frame_turn(&controller->heading, turn);
    lp_steering_take_over(&controller->steering, &controller->heading, velocity,
                          turn / controller->dt, controller->dt);
    controller->drive = (Drive){.turn = turn, .wanted = velocity};
    steering_blame(&controller->steering.state, why, 0);
}

/* A swerve moves the target aside, and far enough away that steering does not slow down for the
 * turn. */
static void swerve(Controller *controller) {
    Aim *aim = &controller->request.aim;
    const Swerve *swerve = &controller->request.swerve;
    if (aim->kind != AIM_TARGET) return;
    aim_slow(aim, swerve->speed, LIMIT_CROWD);
    if (!swerve->steers || controller->room.cramped) return;
    double radius = lp_min(controller->steering.facts.turn_radius, WIDEST_SWERVE);
    double distance = lp_max(vec_length(aim->way), 2 * radius + 1);
    aim->way = vec_scale(swerve->direction, distance);
    aim->backing = swerve->backing;
    aim->within = 0;
    if (aim->has_goal) aim->pursuit = 0; /* on a heading, it curves into a dodge too */
    aim->tracks = false;
    if (swerve->passes_stop) aim->stop_in = aim->halt_in = INFINITY;
    lp_steering_sense(&controller->steering, &controller->stance.frame, aim);
}

/* A long body feels the slope between its ends, so stairs are to it as a ramp. */
static Traction traction_of(const Controller *controller) {
    const Settings *settings = controller_settings(controller);
    bool stands = controller_is_on_ground(controller);
    Traction traction = {.airborne = controller_falls_freely(controller),
                         .centred = !stands || lacks_room(controller)};
    if (!stands || settings->uphill_scale == 1) return traction;
    const Stance *stance = &controller->stance;
    traction.slope =
        controller->body.half_length > 0 && !steering_strafes(settings)
            ? vec_add_scaled(vec_scale(stance->frame.up, sqrt(1 - stance->pitch * stance->pitch)),
                             stance->frame.forward, -stance->pitch)
            : controller->ground.normal;
    return traction;
}

static void follow_aim(Controller *controller) {
    const Aim *aim = &controller->request.aim;

    if (aim->kind != AIM_NONE) controller->steering.state.arrived = false;
    if (!lacks_room(controller)) lp_controller_note_way(controller);
    SteerOverrides *overrides = &controller->steering.overrides;
    if (aim->kind != AIM_INPUT)
        overrides->speed = held_to_gait(overrides->speed, controller->request.gait_speed);
    double climb = 0;
    if (controller_floats(controller)) {
        Traveller traveller = controller_traveller(controller);
        climb = lp_controller_plan_rise(controller, &controller->steering, aim, &traveller);
    }
    swerve(controller);
    Traction traction = traction_of(controller);
    Authors authors = controller->steering.authors;
    controller->drive = lp_steering_drive(&controller->steering, &controller->heading, aim,
                                          &traction, controller->dt);
    controller->drive.wanted =
        vec_add_scaled(controller->drive.wanted, controller_up(controller), climb);
    if (controller->steering.state.limit == LIMIT_OVERRIDE)
        lp_controller_blame_override(controller);
    if (controller_settings(controller) != controller_tuned(controller))
        lp_controller_blame_settings(controller, &authors);
}

void lp_controller_steer(Controller *controller) {
    const Input *input = &controller->input;
    const Aim *aim = &controller->request.aim;
    controller->last_stick = input->stick;
    controller->pivot_look = aim->kind == AIM_NONE ? aim->look : VEC_ZERO;
    controller->last_overrides = controller->steering.overrides;
    if (controller->extras) controller->extras->last_scales = *controller_scales(controller);
    controller->heading = controller->stance.frame;
    if (controller->mode == MODE_NONE) {
        take_over(controller, VEC_ZERO, 0, aim->kind == AIM_NONE ? LIMIT_NONE : LIMIT_MODE);
    } else if (input->rooted) {
        const Extras *extras = controller_extras(controller);
        lope_vec step = lope_frame_to_world(&controller->heading, extras->root_step);
        take_over(
            controller,
            vec_scale(step, controller_settings(controller)->root_motion_scale / controller->dt),
            extras->root_yaw, LIMIT_ROOT_MOTION);
    } else if (controller->mode == MODE_CUSTOM) {
        const Extras *extras = input->driven ? controller_extras(controller) : NULL;
        take_over(controller, extras ? extras->drive : VEC_ZERO,
                  extras ? lope_frame_yaw_to(&controller->heading, extras->drive_facing) : 0,
                  LIMIT_MODE);
    } else {
        follow_aim(controller);
    }
    double rise = vec_dot(controller->drive.wanted, controller_up(controller));
    controller->wanted_velocity = vec_add_scaled(
        steering_step_velocity(&controller->steering, &controller->heading, controller->dt),
        controller_up(controller), rise);
}
