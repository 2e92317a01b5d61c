/* An obstacle is thin if a small loop of rays goes round it and meets nothing. The test does not
 * read the size of any one shape, so a pole may be part of a mesh, and a wall may be made of
 * planks. */
#include "camera/thin.h"

#include "base/memory.h"

/* A loop is a square whose side is this many widths, so that one of the places tried has room. */
#define LOOP_SIDE 1.3

/* The loop's front is this many widths before the surface. */
#define LOOP_FRONT 0.05

/* The places of a loop's middle along the surface, in widths. */
static const double shifts[] = {0, 0.25, -0.25, 0.5, -0.5};

/* The turns of a loop about the normal, in degrees. The first fits an upright pole. */
static const double tilts[] = {0, 90, 45, 135};

/* The sine above which a surface lies in a loop's plane, so that the rays could skim it. */
#define SKIMS 0.7

/* The first side goes into the surface, so a wall costs one ray. */
static bool is_clear(const CollisionWorld *collision, uint32_t collides_with, RayLoop loop,
                     double side) {
    const lope_vec ways[] = {loop.inward, loop.across, vec_negate(loop.inward),
                             vec_negate(loop.across)};
    for (size_t i = 0; i < LP_COUNT(ways); i++) {
        if (collision_raycast(collision, collides_with, loop.corner, ways[i], side).solid.id)
            return false;
        loop.corner = vec_add_scaled(loop.corner, ways[i], side);
    }
    return true;
}

/* Slides a loop along its axis to a point. False if it does not then go round the point. */
static bool slide_to(RayLoop *loop, lope_point point, lope_vec normal, double side) {
    lope_vec axis = vec_cross(loop->inward, loop->across), offset = vec_sub(point, loop->corner);
    double in = vec_dot(offset, loop->inward), along = vec_dot(offset, loop->across);
    loop->corner = vec_add_scaled(loop->corner, axis, vec_dot(offset, axis));
    return in > 0 && in < side && along > 0 && along < side && fabs(vec_dot(normal, axis)) < SKIMS;
}

bool lp_is_thin(const CollisionWorld *collision, uint32_t collides_with, lope_point point,
                lope_vec normal, lope_vec up, double width, RayLoop *loop) {
    double side = LOOP_SIDE * width;
    if (slide_to(loop, point, normal, side) && is_clear(collision, collides_with, *loop, side))
        return true;
    lope_vec level = vec_unit(vec_cross(normal, up));
    if (vec_is_zero(level))
        level = vec_unit(
            vec_cross(normal, fabs(up.x) < 0.5 ? (lope_vec){1, 0, 0} : (lope_vec){0, 1, 0}));
    lope_point front = vec_add_scaled(point, normal, LOOP_FRONT * width);
    for (size_t i = 0; i < LP_COUNT(tilts); i++) {
        lope_vec across = lp_vec_rotate(level, normal, tilts[i]);
        for (size_t k = 0; k < LP_COUNT(shifts); k++) {
            *loop = (RayLoop){vec_add_scaled(front, across, shifts[k] * width - side / 2),
                              vec_negate(normal), across};
            if (is_clear(collision, collides_with, *loop, side)) return true;
        }
    }
    return false;
}
