#include "camera/arm.h"

#include "collide/contact.h"

#define TOUCHING 1e-4 /* m */

/* The cosine below which a move is along a surface, and not into it. */
#define PARALLEL 1e-6

enum { MOST_STEPS = 32 };

typedef struct Sweep {
    lope_point from;
    lope_vec direction;
    double length, radius;
    double reach;
    uint64_t limits;
} Sweep;

/* Conservative advancement. Each shape is swept for the whole length, so the result does not depend
 * on their order. */
static double reach_to(Sweep *sweep, const lope_shape *shape) {
    Hull ball = {sweep->from, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, 0, 0, sweep->radius};
    double gone = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        Contact contact = lp_contact(&ball, shape);
        double gap = hull_gap(&ball, &contact),
               closing = -vec_dot(contact.normal, sweep->direction);
        if (closing <= PARALLEL) return sweep->length;
        if (gap <= TOUCHING) return gone;
        gone += gap / closing;
        if (gone >= sweep->length) return sweep->length;
        ball.center = vec_add_scaled(sweep->from, sweep->direction, gone);
    }
    sweep->limits++;
    return gone;
}

static void sweep_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    Sweep *sweep = gather->user;
    sweep->reach = lp_min(sweep->reach, reach_to(sweep, shape));
}

double lp_sphere_cast(const CollisionWorld *collision, lope_point from, lope_point to,
                      double radius, uint64_t *limits) {
    double length = vec_distance(from, to);
    if (length < TOUCHING) return length;
    Sweep sweep = {from, vec_unit(vec_sub(to, from)), length, radius, length, 0};
    lope_gather gather = {
        sizeof gather, bounds_grow(bounds_between(from, to), radius + 2 * TOUCHING),
        true,          true,
        sweep_shape,   &sweep};
    lp_collision_gather(collision, &gather);
    *limits += sweep.limits;
    return sweep.reach;
}
