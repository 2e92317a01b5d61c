#include "camera/arm.h"

#include "camera/thin.h"
#include "collide/contact.h"

#define TOUCHING 1e-4 /* m */

/* The cosine below which a move is along a surface, and not into it. */
#define PARALLEL 1e-6

enum { MOST_STEPS = 32, MOST_PASSES = 8, BATCH = 32 };

typedef struct Sweep {
    lope_point from;
    lope_vec direction;
    double length, radius;
    double reach;
    uint64_t limits;
    const CollisionWorld *collision;
    uint32_t collides_with;
    double thin; /* 0 if every shape stops the sphere */
    lope_vec up;
} Sweep;

static Hull ball_at(const Sweep *sweep, double gone) {
    return (Hull){vec_add_scaled(sweep->from, sweep->direction, gone),
                  {1, 0, 0},
                  {0, 1, 0},
                  {0, 0, -1},
                  0,
                  0,
                  sweep->radius};
}

/* Conservative advancement. Each shape is swept for the whole length, so the result does not depend
 * on their order. */
static double reach_to(Sweep *sweep, const lope_shape *shape) {
    Hull ball = ball_at(sweep, 0);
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

/* A mesh is hollow, so the end must be half a pole's width from a shape to be surely outside. */
static bool ends_clear(const Sweep *sweep, const lope_shape *shape) {
    Hull ball = ball_at(sweep, sweep->length);
    ball.radius = lp_max(ball.radius, sweep->thin / 2);
    Contact contact = lp_contact(&ball, shape);
    return hull_gap(&ball, &contact) > 0;
}

/* The very corner of a wall is thin too, so the place where the line of sight enters also counts.
 */
static bool passes(const Sweep *sweep, const lope_shape *shape, double reach, RayLoop *loop) {
    if (!ends_clear(sweep, shape)) return false;
    Hull ball = ball_at(sweep, reach);
    Contact contact = lp_contact(&ball, shape);
    if (!lp_is_thin(sweep->collision, sweep->collides_with, contact.point, contact.normal,
                    sweep->up, sweep->thin, loop))
        return false;
    Ray sight = {.from = sweep->from, .direction = sweep->direction, .length = sweep->length};
    lp_shape_cast(shape, &sight);
    return !sight.solid.id ||
           lp_is_thin(sweep->collision, sweep->collides_with, ball_at(sweep, sight.length).center,
                      sight.normal, sweep->up, sweep->thin, loop);
}

static void gather_along(const Sweep *sweep, AddShapeFn *add, void *user) {
    lope_bounds bounds = bounds_between(sweep->from, ball_at(sweep, sweep->length).center);
    lope_gather gather = gather_in(bounds_grow(bounds, sweep->radius + 2 * TOUCHING),
                                   sweep->collides_with, add, user);
    lp_collision_gather(sweep->collision, &gather);
}

static void sweep_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    Sweep *sweep = gather->user;
    sweep->reach = lp_min(sweep->reach, reach_to(sweep, shape));
}

/* A host's gather cannot be entered twice, so the shapes in the way are listed before any rays are
 * cast round them. */
typedef struct Obstacle {
    double reach;
    lope_shape shape;
} Obstacle;

typedef struct Obstacles {
    Sweep *sweep;
    Obstacle passed; /* only those after it are listed */
    size_t count;
    Obstacle nearest[BATCH];
} Obstacles;

static bool is_before(const Obstacle *a, const Obstacle *b) {
    return a->reach != b->reach ? a->reach < b->reach : shape_comes_before(&a->shape, &b->shape);
}

static void list_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    Obstacles *list = gather->user;
    Obstacle met = {reach_to(list->sweep, shape), *shape};
    if (met.reach >= list->sweep->length || !is_before(&list->passed, &met)) return;
    if (list->count == BATCH && !is_before(&met, &list->nearest[BATCH - 1])) return;
    size_t at = list->count < BATCH ? list->count++ : BATCH - 1;
    for (; at > 0 && is_before(&met, &list->nearest[at - 1]); at--)
        list->nearest[at] = list->nearest[at - 1];
    list->nearest[at] = met;
}

static double reach_past_thin(Sweep *sweep) {
    Obstacles list = {sweep, .passed.reach = -1};
    RayLoop loop = {0};
    for (;; list.passed = list.nearest[BATCH - 1], list.count = 0) {
        gather_along(sweep, list_shape, &list);
        for (const Obstacle *met = list.nearest; met < list.nearest + list.count; met++) {
            if (!passes(sweep, &met->shape, met->reach, &loop)) return met->reach;
        }
        if (list.count < BATCH) return sweep->length;
    }
}

/* A sphere that is stopped short may end in a pole that it was to pass, so it is swept again to its
 * new end. The last sweep lets nothing through. */
double lp_sphere_cast_past(const CollisionWorld *collision, uint32_t collides_with, lope_point from,
                           lope_point to, double radius, double thin, lope_vec up,
                           uint64_t *limits) {
    double length = vec_distance(from, to);
    if (length < TOUCHING) return length;
    Sweep sweep = {from,      vec_unit(vec_sub(to, from)),
                   length,    radius,
                   length,    0,
                   collision, collides_with,
                   thin,      up};
    bool settled = false;
    for (int pass = 0; thin > 0 && !settled && pass < MOST_PASSES; pass++) {
        sweep.reach = reach_past_thin(&sweep);
        settled = sweep.length - sweep.reach < TOUCHING;
        sweep.length = sweep.reach;
    }
    if (!settled) gather_along(&sweep, sweep_shape, &sweep);
    *limits += sweep.limits + (thin > 0 && !settled);
    return sweep.reach;
}

double lp_sphere_cast(const CollisionWorld *collision, uint32_t collides_with, lope_point from,
                      lope_point to, double radius, uint64_t *limits) {
    return lp_sphere_cast_past(collision, collides_with, from, to, radius, 0, VEC_ZERO, limits);
}
