/* The public collision queries. */
#include "collide/convex/convex.h"
#include "world/world.h"

bool lope_world_raycast_layers(const lope_world *world, lope_point from, lope_point to,
                               uint32_t collides_with, lope_hit *hit, lope_error *error) {
    if (!lp_check_given(world, "the world", error) || !lp_check_given(hit, "hit", error) ||
        !lp_check_vec(from, "from", error) || !lp_check_vec(to, "to", error)) {
        return false;
    }
    Ray ray = {
        .from = from, .direction = vec_unit(vec_sub(to, from)), .length = vec_distance(from, to)};
    if (!vec_is_zero(ray.direction)) lp_collision_cast(&world->collision, collides_with, &ray);
    *hit = (lope_hit){0};
    if (ray.solid.id)
        *hit = (lope_hit){vec_add_scaled(from, ray.direction, ray.length), ray.normal, ray.length,
                          ray.solid};
    return true;
}

bool lope_world_sweep_layers(const lope_world *world, lope_point from, lope_point to, double radius,
                             uint32_t collides_with, lope_sweep *sweep, lope_error *error) {
    if (!lp_check_given(world, "the world", error) || !lp_check_given(sweep, "sweep", error) ||
        !lp_check_vec(from, "from", error) || !lp_check_vec(to, "to", error) ||
        !lp_check_range(radius, 0, LOPE_MAX_COORDINATE, "radius", "m", error)) {
        return false;
    }
    Ball ball = {.radius = radius, .reach = vec_distance(from, to)};
    Ray ray = {.from = from,
               .direction = vec_unit(vec_sub(to, from)),
               .length = ball.reach,
               .ball = radius > 0 ? &ball : NULL};
    if (ray.ball || !vec_is_zero(ray.direction))
        lp_collision_cast(&world->collision, collides_with, &ray);
    lope_point center = ray.solid.id ? vec_add_scaled(from, ray.direction, ray.length) : to;
    *sweep = (lope_sweep){
        .center = center, .depth = lp_max(0, -ball.rank) + 0, .shapes_tested = ball.tested};
    if (ray.solid.id)
        sweep->hit = (lope_hit){ray.ball ? ball.point : center, ray.normal, ray.length, ray.solid};
    return true;
}

bool lope_world_raycast(const lope_world *world, lope_point from, lope_point to, lope_hit *hit,
                        lope_error *error) {
    return lope_world_raycast_layers(world, from, to, LOPE_ALL_LAYERS, hit, error);
}

bool lope_world_sweep(const lope_world *world, lope_point from, lope_point to, double radius,
                      lope_sweep *sweep, lope_error *error) {
    return lope_world_sweep_layers(world, from, to, radius, LOPE_ALL_LAYERS, sweep, error);
}

static void hand_out(lope_gather *own, const lope_shape *shape, const lope_motion *motion) {
    lope_gather *gather = own->user;
    if (shape->kind != LOPE_SHAPE_HULL) gather->add(gather, shape, motion);
    for (size_t i = 0; shape->kind == LOPE_SHAPE_HULL && i < shape->hull.hull->face_count; i++) {
        lope_shape triangle = lp_convex_triangle(shape, i);
        triangle.part += (uint32_t)i;
        gather->add(gather, &triangle, motion);
    }
}

bool lope_world_gather(const lope_world *world, lope_gather *gather, lope_error *error) {
    if (!lp_check_given(world, "the world", error) || !lp_check_given(gather, "gather", error))
        return false;
    if (!gather->add) return lp_refuse(error, "the gather has no add function");
    if (!lp_check_vec(gather->bounds.min, "bounds.min", error) ||
        !lp_check_vec(gather->bounds.max, "bounds.max", error))
        return false;
    bool has_mask = gather->size > offsetof(lope_gather, collides_with) && gather->collides_with;
    lope_gather own = gather_in(gather->bounds, has_mask ? gather->collides_with : LOPE_ALL_LAYERS,
                                hand_out, gather);
    own.fixed = gather->fixed, own.moving = gather->moving;
    lp_collision_gather(&world->collision, &own);
    return true;
}
