/* The wall that a body is against. It is looked for when asked, so it needs no place in a snapshot,
 * and is found whether or not the body pushes at it. */
#include "controller/controller.h"

/* Radii between a body and a wall within which they touch. */
#define WALL_REACH 0.25

/* sin 30 degrees. A wall leans from the upright by less. */
#define WALL_LEAN 0.5

typedef struct WallSearch {
    Hull hull;
    lope_vec up;
    double lean, gap;
    Hit wall;
} WallSearch;

static void try_wall(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    WallSearch *search = gather->user;
    Contact contact = lp_contact(&search->hull, shape);
    double gap = hull_gap(&search->hull, &contact);
    lope_shape best = {.solid = search->wall.solid, .part = search->wall.part};
    if (fabs(vec_dot(contact.normal, search->up)) >= search->lean || gap > search->gap ||
        (gap == search->gap && !shape_comes_before(shape, &best)))
        return;
    search->gap = gap;
    search->wall =
        (Hit){shape->solid, contact.point, vec_add(contact.normal, VEC_ZERO), .part = shape->part};
}

Hit lp_controller_wall(const Controller *controller, const CollisionWorld *collision) {
    const Body *body = &controller->body;
    WallSearch search = {lp_body_hull(body, &controller->stance), controller_up(controller),
                         lp_min(WALL_LEAN, body->ground_cos), .gap = WALL_REACH * body->radius};
    lope_gather gather = gather_in(bounds_grow(lp_hull_bounds(&search.hull), search.gap),
                                   body->collides_with, try_wall, &search);
    lp_collision_gather(collision, &gather);
    return search.wall;
}
