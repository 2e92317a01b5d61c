/* The public calls that read the material at a place. They work it out when they are called, so a
 * tick spends nothing on materials, and a snapshot holds no mover's. */
#include "collide/material.h"
#include "world/world.h"

const char *lope_hit_material(const lope_world *world, const lope_hit *hit) {
    if (!world || !hit || !vec_is_sane(hit->position)) return NULL;
    return lp_collision_ray_material(&world->collision, hit->solid, hit->position, hit->normal);
}

const char *lope_shape_material(const lope_world *world, const lope_shape *shape) {
    return world && shape ? lp_collision_material(&world->collision, shape->solid, shape->part)
                          : NULL;
}

/* The farthest that the ground which bears a body can be from its feet. */
static double reach_of_feet(const Body *body) {
    return body->radius + body->half_length + body->step_height;
}

/* A body in nav_walk stands on the navigation surface, so a ray must find the solid. */
static const char *material_under_surface(const CollisionWorld *collision,
                                          const Controller *controller) {
    lope_vec up = controller_up(controller), down = vec_negate(up);
    double lift = controller->size.height / 2;
    Ray ray = collision_raycast(collision, controller->body.collides_with,
                                vec_add_scaled(controller->stance.feet, up, lift), down,
                                lift + reach_of_feet(&controller->body));
    lope_point point = vec_add_scaled(ray.from, down, ray.length);
    const char *own = lp_collision_ray_material(collision, ray.solid, point, ray.normal);
    return ray.solid.id ? lp_collision_flush_material(collision, controller->body.collides_with,
                                                      ray.solid, own, point, up)
                        : NULL;
}

/* A long body's contact changes ends as it walks, so its middle decides among triangles. */
static const char *material_of_ground(const CollisionWorld *collision,
                                      const Controller *controller) {
    const Ground *ground = &controller->ground;
    lope_point point = controller->body.half_length > 0 ? controller->stance.feet : ground->point;
    lope_vec up = controller_up(controller);
    const char *own = lp_collision_material_at(collision, ground->solid, point, up,
                                               reach_of_feet(&controller->body));
    return real_solid(ground->solid).id
               ? lp_collision_flush_material(collision, controller->body.collides_with,
                                             ground->solid, own, point, up)
               : NULL;
}

const char *lope_mover_material(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    if (!mover) return NULL;
    const char *material =
        lp_volume_material_at(&world->volumes, mover_feet(mover), mover_up(mover));
    if (material) return material;
    return mover->controller.mode == MODE_NAV_WALK
               ? material_under_surface(&world->collision, &mover->controller)
               : material_of_ground(&world->collision, &mover->controller);
}
