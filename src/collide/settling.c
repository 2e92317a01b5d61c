#include "collide/settling.h"

#include "collide/convex/convex.h"
#include "collide/motion.h"

/* Seconds. A solid with no settled pose takes one after a rest of SHORT_REST, or a sway of
 * SHORT_SWAY. A solid that has one exchanges it for its exact pose after a rest of LONG_REST. */
#define SHORT_REST 0.1
#define SHORT_SWAY 2.0
#define LONG_REST 2.0

/* Seconds. After this long a sway settles however far the solid is from its middle. */
#define LONG_SWAY 6.0

/* Metres. A solid that rests this near its home is taken to be exactly there. */
#define HOME_ROUNDING 1e-6

/* Metres a second, for the fastest point of a host's shape. */
#define SETTLED_SPEED 0.15

/* ---- The distance between two poses ---- */

/* An oriented bounding box, whose corners are center +- axes[0] +- axes[1] +- axes[2]. */
typedef struct OrientedBox {
    lope_point center;
    lope_vec axes[3];
} OrientedBox;

static OrientedBox box_around(lope_point center, lope_vec half) {
    return (OrientedBox){center, {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
}

/* The box is in the solid's own space. A capsule's is its segment, since a turn about that changes
 * nothing. A plane's is as large as a world. */
static OrientedBox local_box(const Solid *solid) {
    if (solid->mesh || solid->field) {
        lope_bounds own = solid->mesh ? solid->mesh->bounds : solid->field->bounds;
        return box_around(bounds_center(own), bounds_half(own));
    }
    const lope_shape *shape = &solid->shape;
    if (shape->kind == LOPE_SHAPE_BOX) return box_around(VEC_ZERO, shape->box.half_size);
    if (shape->kind == LOPE_SHAPE_HULL)
        return box_around(bounds_center(shape->hull.hull->bounds),
                          bounds_half(shape->hull.hull->bounds));
    if (shape->kind == LOPE_SHAPE_CAPSULE) return (OrientedBox){.axes = {shape->capsule.to}};
    return box_around(VEC_ZERO, vec_scale((lope_vec){1, 1, 1}, LOPE_MAX_COORDINATE));
}

/* The distance from the origin to the box's farthest corner. */
static double farthest_corner(const OrientedBox *box) {
    double most = 0;
    for (int corner = 0; corner < 8; corner++) {
        lope_vec at = box->center;
        for (int i = 0; i < 3; i++) at = vec_add_scaled(at, box->axes[i], corner >> i & 1 ? 1 : -1);
        most = lp_max(most, vec_dot(at, at));
    }
    return sqrt(most);
}

/* The farthest that a point of the box moves between two poses. A point's displacement is an affine
 * function of the point, so the displacements form a box too, and the longest is at a corner. */
static double pose_distance(const OrientedBox *box, const lope_pose *a, const lope_pose *b) {
    if (quat_equal(a->rotation, b->rotation)) return vec_distance(a->position, b->position);
    OrientedBox moves = {
        .center = vec_sub(pose_to_world(*a, box->center), pose_to_world(*b, box->center))};
    for (int i = 0; i < 3; i++)
        moves.axes[i] = vec_sub(lp_quat_rotate(a->rotation, box->axes[i]),
                                lp_quat_rotate(b->rotation, box->axes[i]));
    return farthest_corner(&moves);
}

/* ---- The sway ---- */

static void start_sway(Solid *solid, const OrientedBox *box) {
    Settling *settling = &solid->settling;
    settling->low = settling->high =
        (lope_pose){pose_to_world(solid->pose, box->center), solid->pose.rotation};
    settling->sway_time = 0;
}

static void widen_sway(Solid *solid, const OrientedBox *box) {
    lope_pose *low = &solid->settling.low, *high = &solid->settling.high;
    lope_point center = pose_to_world(solid->pose, box->center);
    lope_quat q = solid->pose.rotation, a = low->rotation, b = high->rotation;
    /* A quaternion and its negative are one rotation, so take the one that is nearer the range. */
    if (q.x * a.x + q.y * a.y + q.z * a.z + q.w * a.w < 0) q = (lope_quat){-q.x, -q.y, -q.z, -q.w};
    *low = (lope_pose){vec_min(low->position, center),
                       {lp_min(a.x, q.x), lp_min(a.y, q.y), lp_min(a.z, q.z), lp_min(a.w, q.w)}};
    *high = (lope_pose){vec_max(high->position, center),
                        {lp_max(b.x, q.x), lp_max(b.y, q.y), lp_max(b.z, q.z), lp_max(b.w, q.w)}};
}

static lope_pose middle_of_sway(const Solid *solid, const OrientedBox *box) {
    const lope_pose *low = &solid->settling.low, *high = &solid->settling.high;
    lope_quat rotation = quat_equal(low->rotation, high->rotation)
                             ? solid->pose.rotation
                             : lp_quat_blend(low->rotation, high->rotation, 0.5);
    lope_point center = vec_lerp(low->position, high->position, 0.5);
    return (lope_pose){vec_sub(center, lp_quat_rotate(rotation, box->center)), rotation};
}

/* ---- Settling ---- */

static Solid fixed_at_settled_pose(const Solid *solid) {
    Solid fixed = *solid;
    fixed.movable = false;
    fixed.motion = (lope_motion){0};
    lp_solid_place(&fixed, solid->settling.pose);
    return fixed;
}

void lp_settling_refresh(Solid *solid) {
    Solid fixed = fixed_at_settled_pose(solid);
    solid->settling.bounds = solid->settling.settled ? solid_reach(&fixed) : BOUNDS_EMPTY;
}

/* Returns true if that changes the solid's settled shapes. */
static bool settle(Solid *solid, const OrientedBox *box, lope_pose pose) {
    Settling *settling = &solid->settling;
    if (settling->settled && pose_distance(box, &settling->pose, &pose) == 0) return false;
    settling->settled = true;
    settling->pose = pose;
    lp_settling_refresh(solid);
    return true;
}

/* The sway keeps its range. A slow sway that was settled before the whole of it had been seen would
 * otherwise settle near each of its ends in turn. */
static void unsettle(Settling *settling) {
    settling->settled = false;
    settling->bounds = BOUNDS_EMPTY;
    settling->sway_time = 0;
}

static bool settle_at_rest(Solid *solid, const OrientedBox *box) {
    bool at_home = pose_distance(box, &solid->pose, &solid->home) <= HOME_ROUNDING;
    return settle(solid, box, at_home ? solid->home : solid->pose);
}

void lp_settling_start(Solid *solid) {
    OrientedBox box = local_box(solid);
    solid->settling = (Settling){0};
    start_sway(solid, &box);
    settle_at_rest(solid, &box);
}

/* A solid that drifts at a speed v is v * t / 2 from the middle of its range after a time t. So an
 * allowance that grows with t admits any sway in the end, but no drift over 4 cm/s, which would
 * stray again sooner than it took to settle. */
static bool follow_motion(Solid *solid, const OrientedBox *box) {
    Settling *settling = &solid->settling;
    widen_sway(solid, box);
    lope_pose middle = middle_of_sway(solid, box);
    double off_middle = pose_distance(box, &solid->pose, &middle);
    if (off_middle > SETTLED_TOLERANCE) start_sway(solid, box);
    if (settling->settled) {
        bool strays = pose_distance(box, &solid->pose, &settling->pose) > SETTLED_TOLERANCE;
        if (strays) unsettle(settling);
        return strays;
    }
    double allowance = SETTLED_TOLERANCE * settling->sway_time / LONG_SWAY;
    return settling->sway_time >= SHORT_SWAY && off_middle <= allowance &&
           settle(solid, box, middle);
}

bool lp_settling_advance(Solid *solid, double dt) {
    Settling *settling = &solid->settling;
    bool moves = motion_moves(&solid->motion);
    if (!moves && settling->rest_time >= LONG_REST) return false;
    settling->rest_time = moves ? 0 : settling->rest_time + dt;
    settling->sway_time = lp_min(settling->sway_time + dt, LONG_SWAY);
    OrientedBox box = local_box(solid);
    if (moves) return follow_motion(solid, &box);
    return settling->rest_time >= (settling->settled ? LONG_REST : SHORT_REST) &&
           settle_at_rest(solid, &box);
}

void lp_settling_gather(const Solid *solid, lope_gather *gather) {
    if (!solid->settling.settled || !bounds_touch(&solid->settling.bounds, &gather->bounds)) return;
    Solid fixed = fixed_at_settled_pose(solid);
    lp_solid_gather(&fixed, gather, 0);
}

/* ---- A host's shapes ---- */

static double fastest_of(const lope_motion *motion, const lope_point *points, size_t count) {
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = lp_max(most, vec_length(motion_velocity(motion, points[i])));
    return most;
}

/* The velocities of a box's points form a box, as their displacements do. */
static double fastest_corner(const lope_motion *motion, const lope_shape_box *box) {
    OrientedBox velocities = box_around(motion_velocity(motion, box->center), box->half_size);
    for (int i = 0; i < 3; i++) {
        lope_vec arm = lp_quat_rotate(box->rotation, velocities.axes[i]);
        velocities.axes[i] = vec_scale(vec_cross(motion->spin, arm), LP_RADIANS);
    }
    return farthest_corner(&velocities);
}

/* The speed of the shape's fastest point, or a little more for a rounded shape or a hull. */
static double top_speed(const lope_shape *shape, const lope_motion *motion) {
    double spin = vec_length(motion->spin) * LP_RADIANS;
    if (shape->kind == LOPE_SHAPE_TRIANGLE) return fastest_of(motion, shape->triangle, 3);
    if (shape->kind == LOPE_SHAPE_BOX)
        return fastest_corner(motion, &shape->box) + spin * shape->box.radius;
    if (shape->kind == LOPE_SHAPE_PLANE) return spin > 0 ? INFINITY : vec_length(motion->velocity);
    if (shape->kind == LOPE_SHAPE_HULL) {
        lope_bounds bounds = lp_shape_bounds(shape);
        return fastest_corner(motion, &(lope_shape_box){bounds_center(bounds), bounds_half(bounds),
                                                        QUAT_IDENTITY, 0});
    }
    lope_point ends[] = {shape->capsule.from, shape->capsule.to};
    return fastest_of(motion, ends, 2) + spin * shape->capsule.radius;
}

bool lp_shape_is_settled(const lope_shape *shape, const lope_motion *motion) {
    return !motion_moves(motion) || top_speed(shape, motion) <= SETTLED_SPEED;
}
