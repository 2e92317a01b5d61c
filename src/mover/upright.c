/* A mover's gravity, and keeping its up against it. */
#include "gravity/frame.h"
#include "mover/mover.h"

/* cos 1 degree. A smaller turn of the frame moves no part of the body by enough to check. */
#define SLIGHT 0.99985

/* cos 20 degrees. */
#define SUDDEN 0.94

static lope_point middle_of(const Mover *mover) {
    return vec_add_scaled(mover->stance.feet, mover_up(mover), mover->size.height / 2);
}

/* It is felt at the middle, which stays put while the body rolls over. */
void lp_mover_feel_gravity(Mover *mover, const Gravity *gravity) {
    lope_vec pull = mover->has_own_gravity ? mover->own_gravity
                    : gravity_varies(gravity)
                        ? lp_gravity_at(gravity, middle_of(mover), &mover->field)
                        : gravity->usual;
    if (vec_equal(pull, mover->gravity)) return;
    mover->gravity = pull;
    mover->true_up = lp_up_from(pull, mover_up(mover));
    if (vec_distance(mover->true_up, mover_up(mover)) < VEC_TINY)
        mover->true_up = mover_up(mover); /* rounding */
    mover->settled_version = 0;
    if (mover->mode != MODE_WALK) return;
    /* Under a gravity that turns smoothly, walking itself finds out when the ground is too steep.
     */
    double needed = vec_dot(mover->true_up, mover_up(mover)) > SUDDEN ? 0 : mover->body.ground_cos;
    if (vec_dot(mover->ground.normal, mover->true_up) <= needed)
        lp_mover_take_off(mover), mover->sensed = false;
}

/* On the ground it turns about the ball of its foot and keeps its lie along the ground, so that
 * what it stands on does not notice. Anywhere else it turns about its middle. */
static Stance turned_stance(const Mover *mover, const lope_frame *frame) {
    Stance stance = mover->stance;
    bool standing = mover->mode == MODE_WALK;
    double pivot = standing ? mover->body.radius : mover->size.height / 2;
    if (standing && mover->body.half_length > 0) {
        double pitch = vec_dot(lp_body_hull(&mover->body, &stance).forward, frame->up);
        stance.pitch = lp_clamp(pitch, -mover->body.ground_sin, mover->body.ground_sin);
    }
    if (mover->mode != MODE_EXTERNAL && mover->mode != MODE_NAV_WALK)
        stance.feet = vec_add_scaled(stance.feet, vec_sub(stance.frame.up, frame->up), pivot);
    stance.frame = *frame;
    return stance;
}

/* Where there is no room it turns all the same, and is eased out once it is upright. */
static bool make_room(Mover *mover, const Surroundings *around) {
    Walker walker = {
        .body = &mover->body, .stance = mover->stance, .constraint = mover->constraint};
    double most = mover->body.half_height + mover->body.half_length;
    if (!lp_walk_begin(&walker, around->memory, around->collision, &mover->cache,
                       (Travel){.spare = most}))
        return false;
    if (lp_walk_push_out(&walker, most)) mover->stance = walker.stance;
    return true;
}

/* A thrown body's velocity stays as it is in the world. Any other's goes round with its frame, also
 * in a jump: else a running jump on a small planet would be an orbit. */
static void carry_velocity(Mover *mover, const lope_frame *before) {
    const lope_frame *frame = &mover->stance.frame;
    lope_vec own = mover_own_velocity(mover);

    if ((mover->mode == MODE_FALL && mover->thrown) || mover->mode == MODE_CUSTOM) {
        lp_steering_set_velocity(&mover->steering, frame, own);
        return;
    }
    mover->wanted_velocity =
        lope_frame_to_world(frame, lope_frame_to_local(before, mover->wanted_velocity));
    if (mover->mode == MODE_EXTERNAL) return;
    lope_vec turned = lope_frame_to_world(frame, lope_frame_to_local(before, own));
    if (mover->mode == MODE_WALK)
        turned = vec_onto_slope(vec_flatten(turned, frame->up), mover->ground.normal, frame->up);
    mover->velocity = vec_add(mover->velocity, vec_sub(turned, own));
}

bool lp_mover_keep_upright(Mover *mover, const Surroundings *around) {
    if (gravity_varies(around->gravity)) lp_mover_feel_gravity(mover, around->gravity);
    mover->righting = false;
    mover->setback = VEC_ZERO;
    if (vec_equal(mover_up(mover), mover->true_up)) return true;
    lope_frame before = mover->stance.frame, frame = before;
    double rate = mover_settings(mover)->up_rate;
    mover->righting = !lp_frame_right(&frame, &mover->rolling, mover->true_up,
                                      rate == 0 ? INFINITY : rate * mover->dt);
    mover->thrown = mover->thrown || mover->righting;
    Stance stance = turned_stance(mover, &frame);
    if (mover->mode == MODE_WALK && !mover->righting)
        mover->setback = vec_sub(stance.feet, mover->stance.feet);
    mover->stance = stance;
    mover->settled_version = 0;
    carry_velocity(mover, &before);
    return mover->mode == MODE_EXTERNAL || mover->mode == MODE_NAV_WALK ||
           vec_dot(before.up, frame.up) > SLIGHT || make_room(mover, around);
}

lope_vec lp_mover_up_at(const Mover *mover, const Gravity *gravity, lope_point feet) {
    if (mover->has_own_gravity || !gravity_varies(gravity)) return mover_up(mover);
    return lp_gravity_up_for(gravity, feet, mover->size.height, mover_up(mover));
}

/* How much up changes in a metre's walk. */
static double curve_toward(const Mover *mover, const Gravity *gravity, lope_vec way) {
    return vec_distance(lp_mover_up_at(mover, gravity, vec_add(mover->stance.feet, way)),
                        mover->true_up);
}

bool lp_mover_find_goal_up(Mover *mover, const Gravity *gravity) {
    if (!mover_has_order(mover)) return false;
    Course *course = &own_order(mover)->course;
    bool curved = gravity_varies(gravity) && !mover->has_own_gravity;
    lope_vec up = curved ? lp_mover_up_at(mover, gravity, course->goal) : VEC_ZERO;
    bool across = curved && vec_length(vec_add(up, mover_up(mover))) < 2 * OPPOSITE_UPS;
    bool sideways =
        across && curve_toward(mover, gravity, mover->stance.frame.right) >
                      2 * curve_toward(mover, gravity, mover->stance.frame.forward) + VEC_TINY;
    if (vec_equal(up, course->goal_up) && sideways == course->round_sideways) return false;
    course->goal_up = up;
    course->round_sideways = sideways;
    return true;
}
