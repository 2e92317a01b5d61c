/* Sliding along a wall, for a body that moves only along its facing. Steering holds the body's real
 * speed, so after a hit the body must accelerate again. It steps into the wall anew in each tick,
 * and losing the clipped part each time would grind it to a halt. So the lost speed is given back
 * along the wall, up to what the wanted velocity would leave after clipping. */
#include "controller/move_context.h"

/* The share of its speed below which a wall is stopping a body, and not just turning it aside. */
#define STOPPED_BELOW 0.2

static lope_vec left_by_hits(const MoveContext *move, lope_vec velocity) {
    const Walker *walker = &move->walker;
    return vec_flatten(move->controller->mode == MODE_WALK
                           ? lp_walk_clip(walker, velocity)
                           : lp_walk_deflect_level(walker, velocity),
                       controller_up(move->controller));
}

lope_vec lp_controller_wanted_along(const Controller *controller, lope_vec velocity) {
    if (steering_strafes(controller_settings(controller)) || controller->input.rooted)
        return VEC_ZERO;
    lope_vec way = vec_unit(velocity);
    return vec_scale(way, lp_max(0, vec_dot(controller->drive.wanted, way)));
}

double lp_sliding_speed(double speed, double wanted, double left) {
    return lp_min(speed,
                  left < STOPPED_BELOW * wanted ? left * left / (STOPPED_BELOW * wanted) : left);
}

/* Whether the target is behind the walls, so that sliding on would lead away from it. */
static bool has_passed_target(const MoveContext *move, lope_vec way) {
    const Controller *controller = move->controller;
    lope_vec to_target = vec_flatten(controller->request.aim.way, controller_up(controller));
    return controller->request.aim.kind == AIM_TARGET && vec_dot(to_target, way) < 0 &&
           vec_length(left_by_hits(move, to_target)) < STOPPED_BELOW * vec_length(to_target);
}

/* The extra step keeps to the present ground, and leaves edges to the next tick's stride. */
static void stride_on(MoveContext *move, lope_vec step, double time) {
    Walker *walker = &move->walker;
    const CollisionWorld *collision = move->around->collision;
    Stance stance = walker->stance;
    Ground ground = walker->ground;
    lp_walk_stride(walker, &(Stride){step, 0, time, vec_length(move->acceleration)}, &(double){0});
    bool changes_platform =
        walker->ground.solid.id != ground.solid.id && (ground.movable || walker->ground.movable);
    if (!walker->ground.solid.id || changes_platform ||
        (lp_controller_minds_ledges(move->controller) && lp_walk_overhangs(walker, collision)))
        lp_walk_go_back(walker, &stance, &ground);
}

void lp_move_slide_on(MoveContext *move, lope_point start) {
    const Controller *controller = move->controller;
    Walker *walker = &move->walker;
    if (controller->mode == MODE_FALL || controller->mode == MODE_CUSTOM || move->changed_mode)
        return;
    lope_vec up = controller_up(controller),
             own = vec_flatten(vec_sub(move->velocity, controller->drift), up);
    lope_vec left = left_by_hits(move, own), way = vec_unit(left);
    lope_vec wanted = lp_controller_wanted_along(controller, own);
    double speed = lp_sliding_speed(vec_length(own), vec_length(wanted),
                                    vec_length(left_by_hits(move, wanted)));
    lope_point from = walker->stance.feet;
    lope_vec made =
        vec_add_scaled(vec_flatten(vec_sub(from, start), up), controller->drift, -controller->dt);
    double gain = speed - vec_length(left);
    if (gain <= VEC_TINY || vec_is_zero(way) || has_passed_target(move, way)) return;

    double length = lp_clamp(speed * controller->dt - vec_length(made), 0, gain * controller->dt);
    Hit hits[MOST_HITS];
    size_t hit_count = walker->hit_count;
    memcpy(hits, walker->hits, sizeof hits);
    if (length > 0 && controller->mode == MODE_WALK && !controller_is_held_up(controller)) {
        stride_on(move, vec_scale(way, length), length / speed);
    } else {
        lp_walk_glide(walker, vec_scale(way, length));
    }
    memcpy(walker->hits, hits, sizeof hits);
    walker->hit_count = hit_count;
    double missed = length - lp_clamp(vec_dot(vec_sub(walker->stance.feet, from), way), 0, length);
    move->made_up = vec_scale(way, gain - missed / controller->dt);
}
