/* Solids with a mass that run into a mover, and those that it runs into. */
#include "controller/momentum.h"

#include "collide/motion.h"
#include "walk/impact.h"

/* A solid of more than this many times a mover's mass is not stopped by that mover when it cannot
 * give way. */
#define CRUSHES 10.0

/* A solid of less than this share of a mover's mass never pushes the mover by overlapping it. */
#define LIGHT 0.1

/* m/s along the floor, above which a light solid is passing by, and is nothing to step onto. */
#define PASSING 0.25

/* The share of its radius by which a walker may enter a small, light solid that it walks into. */
#define PLOUGHS 0.15

/* A solid that keeps less than this share of the speed that it was given is held by something. */
#define HELD_BELOW 0.01

/* m/s. Anything slower is at rest. */
#define STILL 1e-3

/* Below this squared sine, a body has no way to move along a contact's normal. */
#define BRACED 1e-9

void lp_move_note_push(MoveContext *move, SolidPush push) {
    if (vec_is_zero(push.impulse) && vec_is_zero(push.shift)) return;
    Controller *controller = move->controller;
    controller_notes(controller);
    move->out_of_memory |= !lp_push(controller_allocator(controller), &controller->pushes, push);
}

void lp_move_add_velocity(MoveContext *move, lope_vec change) {
    Controller *controller = move->controller;
    const lope_frame *frame = &move->walker.stance.frame;
    if (controller->mode == MODE_WALK) change = vec_flatten(change, frame->up);
    move->velocity = vec_add(move->velocity, change);
    lp_steering_set_velocity(&controller->steering, frame,
                             vec_add(lp_steering_velocity(&controller->steering, frame), change));
}

/* The part of a unit direction along which the body can give way. */
static lope_vec freedom_along(const MoveContext *move, lope_vec way) {
    const Controller *controller = move->controller;
    if (controller->mode == MODE_WALK && vec_dot(way, controller_up(controller)) < 0)
        way = vec_flatten(way, controller_up(controller));
    return vec_flatten(way, controller->constraint);
}

/* In a collision along a normal, the impulse is closing speed / (f^2 / M + w), for a mover of mass
 * M with freedom f and a solid of inverse mass w there. This is that impulse over M, for 1 m/s. */
static double response(const MoveContext *move, lope_vec freedom, double inverse_mass) {
    double sum = vec_dot(freedom, freedom) + controller_push_mass(move->controller) * inverse_mass;
    return sum > BRACED ? 1 / sum : 0;
}

static bool was_shoved(const MoveContext *move, lope_solid solid) {
    for (size_t i = 0; i < MOST_HITS; i++) {
        if (move->shoved_before[i].id == solid.id) return true;
    }
    return false;
}

/* ---- Solids that run into the body ---- */

/* A solid that comes along the floor gets a level normal, or it would wedge under the round foot
 * and lift the walker. */
static void stand_firm(const MoveContext *move, lope_vec closing, Impact *impact) {
    lope_vec up = controller_up(move->controller), level = vec_flatten(impact->normal, up);
    double rise = vec_dot(impact->normal, up);
    if (move->controller->mode != MODE_WALK || rise <= 0 ||
        vec_dot(closing, level) <= lp_max(0, vec_dot(closing, up) * rise))
        return;
    impact->depth = lp_min(impact->depth / vec_length(level),
                           impact->depth + vec_length(closing) * move->controller->dt);
    impact->normal = vec_unit(level);
}

/* Solids move before bodies, so one may reach a body that was getting out of its way. This is how
 * much of the overlap the body's own step undoes. */
static double head_start(const MoveContext *move, const Impact *impact) {
    lope_vec step = vec_sub(vec_scale(move->velocity, move->time), move->made);
    return lp_clamp(vec_dot(step, impact->normal), 0, impact->depth);
}

static void take_impact(MoveContext *move, lope_solid solid, lope_motion motion, Impact impact) {
    const Controller *controller = move->controller;
    lope_vec velocity = move->velocity;
    /* The body's steady push is applied after its own move, which shows whether the solid is
     * held. */
    if (controller->mode == MODE_WALK && was_shoved(move, solid) &&
        vec_dot(velocity, impact.normal) < 0)
        velocity = VEC_ZERO;
    if (controller->mode == MODE_WALK) velocity = vec_add(velocity, move->carried);
    lope_vec closing = vec_sub(motion_velocity(&motion, impact.point), velocity);
    stand_firm(move, closing, &impact);

    lope_vec way = impact.normal;
    bool crushes = motion.mass > CRUSHES * controller_settings(controller)->mass;
    lope_vec freedom =
        crushes ? vec_flatten(way, controller->constraint) : freedom_along(move, way);
    double share = response(move, freedom, motion_inverse_mass(&motion, impact.point, way));
    double early = head_start(move, &impact), depth = impact.depth - early;
    double speed = depth > 0 ? lp_max(0, vec_dot(closing, way)) * share : 0;
    lope_vec before = move->velocity;
    lp_move_add_velocity(move, vec_scale(freedom, speed));

    /* The overlap is undone as a shift of the whole solid, so only the solid's mass counts. The
     * shift stands for all that the impact adds to the body's step in this tick. */
    lope_vec push = vec_scale(freedom, depth * response(move, freedom, 1 / motion.mass));
    if (motion.mass < move->walker.light_below) push = VEC_ZERO;
    push = vec_add_scaled(push, way, early);
    lope_vec made = lp_walk_yield(&move->walker, solid, push);
    move->made = vec_add_scaled(vec_add_scaled(move->made, way, early),
                                vec_sub(move->velocity, before), move->time);
    lope_vec shift = vec_scale(way, lp_min(0, vec_dot(crushes ? push : made, way) - impact.depth));
    SolidPush taken = {solid, vec_add(impact.point, shift),
                       vec_scale(way, -speed * controller_push_mass(controller)), shift};
    motion_add_impulse(&motion, impact.point, taken.impulse);
    lp_walk_correct_solid(&move->walker, &move->around->memory->nearby, solid, shift, &motion);
    lp_move_note_push(move, taken);
}

/* Whether a light solid comes at a walker that is not itself heading into it. */
static bool passes_by(const MoveContext *move, const lope_motion *motion, const Impact *impact) {
    lope_vec slip = vec_sub(motion->velocity, move->carried);
    return move->controller->mode == MODE_WALK && vec_dot(move->velocity, impact->normal) >= 0 &&
           vec_length(vec_flatten(slip, controller_up(move->controller))) > PASSING;
}

/* Litter tumbles and catches on other litter, and would hold a walker up as a wall does. So the
 * walker may enter it a little, and the next tick shifts it. Only what the host cannot shift stays
 * so deep that it blocks. */
static void plough(MoveContext *move, lope_solid solid, const lope_motion *motion,
                   const Impact *impact) {
    const Controller *controller = move->controller;
    double room = PLOUGHS * controller->body.radius - lp_max(0, impact->depth);
    double side = sqrt(6) * motion_gyration_radius(motion); /* of such a cube */
    if (controller->mode != MODE_WALK || room <= 0 || side > controller->body.radius) return;
    lope_vec back = vec_unit(vec_flatten(impact->normal, controller_up(controller)));
    lp_walk_correct_solid(&move->walker, &move->around->memory->nearby, solid,
                          vec_scale(back, -room), NULL);
}

/* A light solid does all the giving way. The body must not then climb out of it or onto it. */
static void meet_solid(MoveContext *move, lope_solid solid, const lope_motion *motion) {
    Walker *walker = &move->walker;
    bool is_light = motion->mass < walker->light_below;
    if (!is_light && !motion_moves(motion)) return;
    Impact impact;
    bool hits = lp_walk_find_impact(walker, solid, move->controller->dt, &impact);
    bool passes = is_light && passes_by(move, motion, &impact);
    if (hits) take_impact(move, solid, *motion, impact);
    if (!is_light) return;
    if (passes || lp_walk_is_inside(walker, solid)) {
        lp_walk_ignore(walker, solid);
    } else if (vec_dot(move->velocity, impact.normal) < 0) {
        plough(move, solid, motion, &impact);
    }
}

void lp_move_take_impacts(MoveContext *move) {
    const Controller *controller = move->controller;
    Walker *walker = &move->walker;
    for (size_t i = 0; i < controller->hit_count; i++)
        move->shoved_before[i] = controller->hits[i].solid;
    if (!vec_is_zero(move->ground_shift))
        lp_walk_correct_solid(walker, &move->around->memory->nearby, move->shared_with,
                              move->ground_shift, NULL);
    walker->light_below = LIGHT * controller_settings(controller)->mass;
    lope_solid solid = {0};
    for (const lope_motion *motion; (motion = lp_walk_next_with_mass(walker, &solid));) {
        if (solid.id != walker->ground.solid.id) meet_solid(move, solid, motion);
    }
    /* A landing drops the body's own rise, which is momentum too. */
    double rise = vec_dot(vec_sub(move->velocity, move->carried), controller_up(controller));
    if (controller->mode == MODE_FALL && rise > 0)
        move->carried = vec_add_scaled(move->carried, controller_up(controller), rise);
}

/* ---- Solids that the body runs into ---- */

/* Whether the body pushed the solid in the last tick too, and the solid did not give way. A solid
 * that rocks in place has a speed, so the body's headway is checked too. */
static bool is_held(const MoveContext *move, const Hit *hit, lope_vec way) {
    if (!was_shoved(move, hit->solid)) return false;
    double given = vec_dot(controller_own_velocity(move->controller), way);
    double headway = vec_dot(vec_sub(move->walker.stance.feet, move->walker.start), way);
    return lp_min(vec_dot(hit->velocity, way), headway / move->controller->dt) <
           lp_max(HELD_BELOW * given, STILL);
}

/* Friction may be all that holds a solid, so a mover that has only just been stopped tries it with
 * as much more than its own speed as friction can take in a tick. */
static double most_kick(const Controller *controller, lope_vec way, double speed) {
    if (vec_dot(controller_own_velocity(controller), way) <= STILL) return MOST_KICK;
    return lp_min(MOST_KICK, speed + vec_length(controller->gravity) * controller->dt);
}

/* The solid's velocity at the hit, relative to the mover's ground. */
static lope_vec velocity_at(const MoveContext *move, const Hit *hit, const lope_motion *motion) {
    return vec_sub(motion_velocity(motion, hit->point), move->walker.carried);
}

/* `way` is into the solid. Returns the impulse, which `motion` takes too. */
static lope_vec shove(MoveContext *move, const Hit *hit, lope_motion *motion, lope_vec way) {
    const Controller *controller = move->controller;
    double closing = vec_dot(vec_sub(move->velocity, velocity_at(move, hit, motion)), way);
    if (closing <= 0) return VEC_ZERO;
    lope_vec freedom = vec_flatten(way, controller->constraint);
    double inverse_mass = motion_inverse_mass(motion, hit->point, way);
    double speed = closing * response(move, freedom, inverse_mass);
    double size = speed * controller_push_mass(controller);
    /* A light crate against a wall stops it as the wall would, and passes on its push. */
    if (is_held(move, hit, way)) {
        speed = lp_max(speed, lp_min(closing, vec_dot(move->velocity, way)));
        size = lp_max(size, lp_min(speed * controller_push_mass(controller),
                                   most_kick(controller, way, speed) / inverse_mass));
    }
    lope_vec impulse = vec_scale(way, size);
    motion_add_impulse(motion, hit->point, impulse);
    lp_move_add_velocity(move, vec_scale(freedom, -speed));
    return impulse;
}

/* As with fixed solids, a steep slope is a wall to a walking body, and both a wall and a slope to a
 * falling one. */
static void meet_hit(MoveContext *move, const Hit *hit, lope_motion motion) {
    Mode mode = move->controller->mode;
    lope_vec up = controller_up(move->controller), into = vec_negate(hit->normal),
             impulse = VEC_ZERO;
    if (mode == MODE_WALK || (mode == MODE_FALL && vec_dot(hit->normal, up) > 0))
        impulse = shove(move, hit, &motion, vec_unit(vec_flatten(into, up)));
    if (mode != MODE_WALK) impulse = vec_add(impulse, shove(move, hit, &motion, into));
    lp_move_note_push(move, (SolidPush){hit->solid, hit->point, impulse, VEC_ZERO});
    lp_walk_correct_solid(&move->walker, &move->around->memory->nearby, hit->solid, VEC_ZERO,
                          &motion);
}

void lp_move_shove_solids(MoveContext *move) {
    Controller *controller = move->controller;
    Walker *walker = &move->walker;
    const lope_motion *motions[MOST_HITS] = {0};
    for (size_t i = 0; i < walker->hit_count; i++) {
        const Hit *hit = &walker->hits[i];
        motions[i] = hit->dynamic ? lp_walk_mass_of(walker, hit->solid) : NULL;
        if (!motions[i]) continue;
        controller_notes(controller)->shoves[i] = 0;
        if (hit->solid.id == walker->ground.solid.id) motions[i] = NULL; /* the legs push back */
        if (motions[i]) meet_hit(move, hit, *motions[i]);
    }
    /* The hits take the solids' new velocities, so that clipping does not slow the body a second
     * time. */
    for (size_t i = 0; i < walker->hit_count; i++) {
        if (motions[i])
            walker->hits[i].velocity = controller->hits[i].velocity =
                velocity_at(move, &walker->hits[i], motions[i]);
    }
}
