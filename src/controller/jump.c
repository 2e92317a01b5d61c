/* Jumps, with coyote time and a jump buffer. A jump is given as a height above the ground that the
 * body runs up or rides on. */
#include "controller/move_context.h"

/* The share of a slope's rise that the ground must keep up, over the body's width, to be a slope
 * and not a bump. */
#define KEEPS_RISING 0.5

/* Metres by which the ground behind a body must be lower, for the body to be going up steps. */
#define LEAST_STEP 0.02

/* The least share of a jump's speed that is kept in zero gravity, so that the speed can be
 * restored. */
#define LEAST_SHARE 1e-6

enum { MOST_SAMPLES = 128 };

/* ---- The ground ahead ---- */

/* A point that is led over the ground, in the direction of a run. */
typedef struct GroundProbe {
    const Controller *controller;
    const Surroundings *around;
    lope_point at;
    lope_vec way;
    double rise;  /* metres, since the probe's start */
    double hover; /* how far above the ground the feet would be there: the foot is round */
} GroundProbe;

typedef enum Found { FOUND_GROUND, FOUND_WALL, FOUND_DROP } Found;

/* Moves the probe a distance on, and up or down as far as the body could walk in that distance. */
static Found advance(GroundProbe *probe, double distance) {
    const Body *body = &probe->controller->body;
    lope_vec up = lp_controller_up_at(probe->controller, probe->around->gravity, probe->at);
    double most = body->step_height + distance * body->climb + LEAST_STEP;
    lope_point over = vec_add_scaled(probe->at, up, most);
    probe->way = vec_unit(vec_flatten(probe->way, up));
    if (distance > 0 &&
        collision_raycast(probe->around->collision, body->collides_with, over, probe->way, distance)
            .solid.id)
        return FOUND_WALL;
    over = vec_add_scaled(over, probe->way, distance);
    Ray down = collision_raycast(probe->around->collision, body->collides_with, over,
                                 vec_negate(up), 2 * most + body->radius);
    if (!down.solid.id) return FOUND_DROP;
    if (vec_dot(down.normal, up) < body->ground_cos) return FOUND_WALL;
    probe->at = vec_add_scaled(over, up, -down.length);
    probe->rise += most - down.length;
    probe->hover = body->radius * (1 / vec_dot(down.normal, up) - 1);
    return FOUND_GROUND;
}

static bool has_come_up(GroundProbe probe) {
    double stride = probe.controller->size.height / 4;
    probe.rise = 0;
    probe.way = vec_negate(probe.way);
    for (int i = 0; i < 4 && advance(&probe, stride) == FOUND_GROUND; i++) {
        if (probe.rise < -LEAST_STEP) return true;
    }
    return false;
}

/* The least speed whose arc gets `height` above the ground somewhere. With H the highest that the
 * feet would have walked to by a time t, the speed is the least of (height + H + g t^2 / 2) / t. A
 * long slope adds its rise to the jump, and the arc never goes more than `height` above the top. */
static double speed_to_clear(GroundProbe probe, double run, double rising, double gravity,
                             double height) {
    double longest = (sqrt(2 * gravity * height) + run * probe.controller->body.climb) / gravity;
    double spacing = lp_max(probe.controller->body.radius / 2, run * longest / MOST_SAMPLES);
    double speed = INFINITY, top = 0, crest = 0, time = 0;
    Found found = FOUND_GROUND;
    while (time < longest && (found = advance(&probe, spacing)) == FOUND_GROUND) {
        time += spacing / run;
        top = lp_max(top, probe.rise + probe.hover);
        crest = lp_max(crest, probe.rise); /* the foot rolls over a crest, and no higher */
        speed = lp_min(speed, (height + top) / time + gravity * time / 2);
        if (gravity * time >= speed) break; /* the arc is past its peak */
    }
    if (found == FOUND_GROUND) crest = lp_max(crest, probe.rise + probe.hover);
    speed = lp_min(speed, sqrt(2 * gravity * (height + crest)));
    return found == FOUND_DROP ? lp_max(speed, rising) : speed; /* as it runs off */
}

/* The take-off speed for a body that runs up a slope or up steps; else 0. */
static double uphill_speed(const Controller *controller, const Surroundings *around, double gravity,
                           double height) {
    lope_vec own = controller_own_velocity(controller),
             run = vec_flatten(own, controller_up(controller));
    double rising = vec_dot(own, controller_up(controller));
    GroundProbe probe = {controller, around, controller->stance.feet, vec_unit(run), 0, 0};
    if (!controller_stands(controller) || vec_is_zero(probe.way)) return 0;
    advance(&probe, 0);
    if (rising <= VEC_TINY && !has_come_up(probe)) return 0;
    return speed_to_clear(probe, vec_length(run), rising, gravity, height);
}

bool lp_controller_is_on_a_rise(const Controller *controller, const Surroundings *around,
                                const Ground *ground, lope_vec velocity) {
    lope_vec up = controller_up(controller), way = vec_unit(vec_flatten(velocity, up));
    double width = 2 * controller->body.radius;
    double rise = width * vec_dot(vec_onto_slope(way, ground->normal, up), up);
    GroundProbe probe = {controller, around, ground->point, way, 0, 0};
    return rise > VEC_TINY && advance(&probe, width) == FOUND_GROUND &&
           probe.rise > KEEPS_RISING * rise;
}

/* ---- The jump ---- */

bool lp_controller_can_jump(const Controller *controller) {
    if (controller_is_on_ground(controller)) return true;
    if (controller->mode == MODE_SWIM) return controller->medium.immersion < 1;
    return controller->mode == MODE_FALL && controller->jumping.coyote > 0;
}

static bool can_jump(const Controller *controller) {
    return lp_controller_can_jump(controller) ||
           (controller->mode == MODE_FALL && controller->jumping.asked.in_air);
}

static double rise_of(const Controller *controller) {
    return vec_dot(controller_own_velocity(controller), controller_up(controller));
}

static void set_rise(Controller *controller, double speed) {
    lp_controller_set_velocity(controller,
                               vec_add_scaled(controller->velocity, controller_up(controller),
                                              speed - rise_of(controller)));
    controller->thrown = false;
}

/* v^2 = 2 g h. A jump in coyote time does not slow a body that has run off a ramp. */
static void jump(Controller *controller, const Surroundings *around) {
    Jumping *jumping = &controller->jumping;
    double height = jumping->asked.height;
    if (height == LOPE_TUNED) height = controller_settings(controller)->jump_height;
    double gravity = vec_length(lp_controller_gravity(controller, controller_scales(controller)));
    double speed = sqrt(2 * gravity * height);
    jumping->waits = -1;
    if (speed == 0) return;
    double uphill = uphill_speed(controller, around, gravity, height);
    if (controller->mode == MODE_FALL && jumping->coyote > 0)
        speed = lp_max(speed, rise_of(controller));
    jumping->uphill = uphill > speed;
    jumping->gravity_scale = lp_gravity_scale(controller_scales(controller));
    jumping->share = 1;
    lp_controller_take_off(controller);
    set_rise(controller, lp_max(speed, uphill));
    jumping->coyote = 0;
    controller_notes(controller)->jumped = true;
}

void lp_controller_leap(Controller *controller, lope_vec velocity) {
    lp_controller_take_off(controller);
    lp_controller_set_velocity(controller, vec_add(controller->carried, velocity));
    controller->thrown = false;
    controller->jumping = (Jumping){.waits = -1};
    controller_notes(controller)->jumped = true;
}

/* The height left is v^2 / 2 g. A higher gravity scale than at take-off cuts the jump short. Under
 * a lower one the rise is slowed, so that the jump is no higher. */
static void keep_to_height(Controller *controller) {
    Jumping *jumping = &controller->jumping;
    if (controller->mode != MODE_FALL || controller->thrown || rise_of(controller) <= 0) {
        jumping->gravity_scale = jumping->share = 0;
        jumping->uphill = false;
        return;
    }
    double scale = lp_gravity_scale(controller_scales(controller)) / jumping->gravity_scale;
    double share = lp_clamp(sqrt(scale), LEAST_SHARE, 1);
    if (share != jumping->share)
        set_rise(controller, rise_of(controller) * share / lp_max(jumping->share, LEAST_SHARE));
    jumping->share = share;
}

void lp_controller_take_jump(Controller *controller, const Surroundings *around) {
    Jumping *jumping = &controller->jumping;
    if (jumping->gravity_scale > 0) keep_to_height(controller);
    if (controller->mode == MODE_WALK)
        jumping->coyote = controller_settings(controller)->coyote_time;
    if (controller->input.jumps) {
        jumping->asked = controller->input.jump;
        jumping->waits = controller_settings(controller)->jump_buffer;
    }
    if (jumping->waits >= 0 && can_jump(controller)) jump(controller, around);
    if (jumping->waits >= 0) jumping->waits -= controller->dt;
    if (controller->mode != MODE_WALK)
        jumping->coyote = lp_max(0, jumping->coyote - controller->dt);
}
