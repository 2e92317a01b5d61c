/* A mover that a client drives is some ticks behind the world, and so is the platform under it. */
#include "gravity/frame.h"
#include "net/link.h"

/* The platform at the mover's last tick, and at another. */
typedef struct Ride {
    lope_pose from, to;
} Ride;

static bool find_ride(const lope_world *world, const Mover *mover, uint64_t stamp, Ride *ride) {
    const Solid *solid = lp_store_find(&world->collision.store, mover->controller.ground.solid);
    const Moment *own = lp_history_at(world->history, mover->link->inputs.stamp);
    if (!solid || !solid->movable || !own) return false;
    *ride = (Ride){lp_moment_pose(own, solid),
                   lp_moment_pose(lp_history_at(world->history, stamp), solid)};
    return true;
}

static lope_point ridden(const Ride *ride, lope_point point) {
    return pose_to_world(ride->to, pose_to_local(ride->from, point));
}

static double turn_of(const Ride *ride, const Mover *mover) {
    return vec_dot(lp_quat_turn_between(ride->from.rotation, ride->to.rotation), mover_up(mover));
}

static void cast_at(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    lp_shape_cast(shape, gather->user);
}

bool lp_rider_has_a_way(const lope_world *world, const Mover *mover, uint64_t stamp) {
    Ride ride;
    if (!find_ride(world, mover, stamp, &ride)) return true;
    lope_point from =
        vec_add_scaled(mover_feet(mover), mover_up(mover), mover->controller.size.height / 2);
    lope_point to = ridden(&ride, from);
    Ray ray = {
        .from = from, .direction = vec_unit(vec_sub(to, from)), .length = vec_distance(from, to)};
    lope_gather gather =
        gather_in(bounds_between(from, to), mover->controller.body.collides_with, cast_at, &ray);
    gather.moving = false;
    if (!vec_is_zero(ray.direction)) lp_collision_gather(&world->collision, &gather);
    return !ray.solid.id;
}

void lp_rider_carry(const lope_world *world, Mover *mover, uint64_t stamp) {
    Ride ride;
    if (!find_ride(world, mover, stamp, &ride)) return;
    double turn = turn_of(&ride, mover);
    lope_vec own = vec_sub(mover->controller.velocity, mover->controller.carried);
    mover->controller.ground.point = ridden(&ride, mover->controller.ground.point);
    mover->controller.velocity =
        vec_add(lp_vec_rotate(own, mover_up(mover), turn), mover->controller.carried);
    mover->controller.stance.feet = ridden(&ride, mover_feet(mover));
    lp_frame_turn(&mover->controller.stance.frame, turn);
    mover->controller.settled_version = 0;
}

lope_pose lp_rider_drawn(const lope_world *world, const Mover *mover, lope_pose pose) {
    Ride ride;
    if (!find_ride(world, mover, world->stats.ticks, &ride)) return pose;
    lope_vec turn = vec_scale(mover_up(mover), turn_of(&ride, mover));
    return (lope_pose){ridden(&ride, pose.position), lp_quat_turned(pose.rotation, turn)};
}
