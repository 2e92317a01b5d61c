/* The public calls that read a mover. */
#include "base/random.h"
#include "base/trig.h"
#include "steer/gait.h"
#include "world/world.h"

/* The share of a body's height at which its eyes are. */
#define EYE_LEVEL 0.9

/* Metres. A solid this near to a point is what the point lies on, and does not hide it. */
#define LIES_ON 0.01

/* A stale handle reads as a mover that is all zeros. */
static const Mover *read_mover(const lope_world *world, lope_mover handle) {
    static const Mover nobody;
    const Mover *mover = world_mover(world, handle);
    return mover ? mover : &nobody;
}

lope_point lope_mover_position(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.stance.feet;
}

lope_vec lope_mover_velocity(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.velocity;
}

lope_frame lope_mover_frame(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.stance.frame;
}

lope_vec lope_mover_gravity(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.gravity;
}

double lope_mover_speed(const lope_world *world, lope_mover handle) {
    const Mover *mover = read_mover(world, handle);
    return vec_length(vec_flatten(controller_own_velocity(&mover->controller),
                                  mover->controller.mode == MODE_FALL ? mover->controller.true_up
                                                                      : mover_up(mover)));
}

double lope_mover_pitch(const lope_world *world, lope_mover mover) {
    return lp_asin(read_mover(world, mover)->controller.stance.pitch) * LP_DEGREES;
}

bool lope_mover_grounded(const lope_world *world, lope_mover mover) {
    const Mover *read = read_mover(world, mover);
    return read->controller.ground.solid.id != 0 || read->controller.mode == MODE_NAV_WALK;
}

lope_solid lope_mover_ground(const lope_world *world, lope_mover mover) {
    return real_solid(read_mover(world, mover)->controller.ground.solid);
}

lope_vec lope_mover_ground_normal(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.ground.normal;
}

static Hit wall_of(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    return mover ? lp_controller_wall(&mover->controller, &world->collision) : (Hit){0};
}

lope_solid lope_mover_wall(const lope_world *world, lope_mover mover) {
    return wall_of(world, mover).solid;
}

lope_vec lope_mover_wall_normal(const lope_world *world, lope_mover mover) {
    return wall_of(world, mover).normal;
}

bool lope_mover_can_jump(const lope_world *world, lope_mover mover) {
    return lp_controller_can_jump(&read_mover(world, mover)->controller);
}

double lope_mover_vertical_speed(const lope_world *world, lope_mover handle) {
    const Controller *controller = &read_mover(world, handle)->controller;
    return vec_dot(controller_own_velocity(controller), controller_up(controller));
}

const char *lope_mover_mode(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    return mover ? lp_controller_mode_name(&mover->controller) : NULL;
}

const char *lope_mover_name(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->name;
}

const char *lope_mover_gait(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    const Settings *settings = mover ? mover_tuned(mover) : NULL;
    if (!settings || settings->gait_count == 0) return NULL;
    const lope_steering *steering = &mover->controller.steering;
    return settings->gaits[gait_in_use(settings, &steering->state, steering->facts.speed)]
        .band.name;
}

lope_pose lope_mover_drawn(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    return mover ? lp_world_drawn(world, mover) : (lope_pose){0};
}

lope_steering *lope_mover_steering(lope_world *world, lope_mover handle) {
    Mover *mover = world_mover(world, handle);
    return mover ? &mover->controller.steering : NULL;
}

const char *lope_mover_limited_by(lope_world *world, lope_mover handle) {
    const Mover *mover = read_mover(world, handle);
    const SteerState *state = &mover->controller.steering.state;
    if (state->limit == LIMIT_NONE && mover->agent && sequence_waits(&mover->agent->sequence))
        return "wait";
    const char *name =
        state->limit_author && world->hooks.author_name
            ? world->hooks.author_name(world->hooks.user, handle, state->limit_author)
            : NULL;
    return name ? name : lp_limit_name(state->limit);
}

double lope_mover_random(lope_world *world, lope_mover handle) {
    Mover *mover = world_mover(world, handle);
    return mover ? lp_random(&mover->random) : 0;
}

const lope_tuning *lope_mover_tuning(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    return mover ? &mover->controller.tuned->tuning : NULL;
}

const char *lope_mover_order(const lope_world *world, lope_mover mover) {
    return lope_mover_step(world, mover) ? "sequence" : lope_mover_current_order(world, mover);
}

size_t lope_mover_step(const lope_world *world, lope_mover handle) {
    const Mover *mover = read_mover(world, handle);
    return mover_in_sequence(mover) ? mover->agent->sequence.index + 1 : 0;
}

const char *lope_mover_current_order(const lope_world *world, lope_mover mover) {
    return lp_order_name(mover_order(read_mover(world, mover)));
}

lope_path *lope_mover_path(const lope_world *world, lope_mover mover) {
    const Order *order = mover_order(read_mover(world, mover));
    if (order->detour.path) return order->detour.path;
    if (order->routing.whole.path) return order->routing.whole.path;
    return order->course.path ? order->course.path : order->routing.course.path;
}

lope_vec lope_mover_input_move(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.input.stick.move;
}

bool lope_mover_backing(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.input.stick.push == PUSH_BACK;
}

lope_vec lope_mover_input_look(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.input.stick.look;
}

lope_vec lope_mover_wanted_velocity(const lope_world *world, lope_mover handle) {
    return read_mover(world, handle)->controller.wanted_velocity;
}

bool lope_mover_crouched(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.crouched;
}

double lope_mover_immersion(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->controller.medium.immersion;
}

double lope_mover_bend(const lope_world *world, lope_mover handle) {
    const Pose *pose = &read_mover(world, handle)->pose;
    return pose->chest + pose->hips;
}

double lope_mover_lean(const lope_world *world, lope_mover mover) {
    return read_mover(world, mover)->pose.lean;
}

double lope_mover_stride_phase(const lope_world *world, lope_mover handle) {
    const Mover *mover = read_mover(world, handle);
    return mover_leg_count(mover) > 0 ? mover->legs->phase : mover->pose.phase;
}

bool lope_mover_spine(const lope_world *world, lope_mover handle, double t, lope_place *place,
                      lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_range(t, 0, 1, "t", "", error) ||
        !lp_check_given(place, "place", error))
        return false;
    *place = lp_pose_spine(&mover->pose, &mover->controller.stance, mover->controller.size, t);
    return true;
}

bool lope_mover_predict(const lope_world *world, lope_mover handle, double seconds,
                        lope_place *place, lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_range(seconds, 0, 60, "seconds", "s", error) ||
        !lp_check_given(place, "place", error))
        return false;
    PredictionWorld around = {&world->collision, &world->volumes, &world->gravity,
                              lp_sequence_foresee, world};
    return lp_mover_predict(mover, &around, seconds, place) || lp_no_memory(error);
}

bool lope_mover_custom_gravity(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    return mover && !vec_equal(mover->controller.gravity, world->gravity.usual);
}

static lope_point eyes_of(const Mover *mover) {
    return vec_add_scaled(mover_feet(mover), mover_up(mover),
                          EYE_LEVEL * mover->controller.size.height);
}

static bool is_hidden(const lope_world *world, uint32_t collides_with, lope_point eyes,
                      lope_vec way) {
    Ray ray = {.from = eyes, .direction = vec_unit(way), .length = vec_length(way) - LIES_ON};
    if (ray.length > 0) lp_collision_cast(&world->collision, collides_with, &ray);
    return ray.solid.id != 0;
}

bool lope_mover_sees_point(const lope_world *world, lope_mover handle, lope_point point,
                           double range, double angle, bool *seen, lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(point, "target", error) ||
        !lp_check_range(range, 0, INFINITY, "range", "m", error) ||
        !lp_check_range(angle, 0, 180, "angle", "degrees", error) ||
        !lp_check_given(seen, "seen", error))
        return false;
    lope_point eyes = eyes_of(mover);
    lope_vec way = vec_sub(point, eyes);
    *seen = vec_length(way) <= range &&
            fabs(lope_frame_yaw_to(&mover->controller.stance.frame, way)) <= angle &&
            !is_hidden(world, controller_mask(&mover->controller), eyes, way);
    return true;
}

bool lope_mover_sees(const lope_world *world, lope_mover handle, lope_mover other, double range,
                     double angle, bool *seen, lope_error *error) {
    if (!lp_world_check_mover(world, handle, error)) return false;
    const Mover *target = world_mover(world, other);
    if (!target)
        return lp_fail(error, LOPE_ERROR_STALE, "the target is a mover that has been removed");
    return lope_mover_sees_point(world, handle, eyes_of(target), range, angle, seen, error);
}
