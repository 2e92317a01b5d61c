#include "world/risen.h"

/* Metres above and below a mover within which its ground is looked for. */
#define FARTHEST_GROUND 1000.0

/* `height` is of the ray's start over the feet, and `way` is 1 for up or -1 for down. */
static Ray cast(const lope_world *world, const Mover *mover, const Solid *solid, double height,
                double way) {
    Ray ray = {.from = vec_add_scaled(mover_feet(mover), mover_up(mover), height),
               .direction = vec_scale(mover_up(mover), way),
               .length = FARTHEST_GROUND + (way < 0 ? height : 0)};
    solid ? lp_solid_cast(solid, &ray)
          : lp_store_cast(&world->collision.store, mover->controller.body.collides_with, &ray);
    return ray;
}

Ray lp_look_down(const lope_world *world, const Mover *mover, const Solid *solid) {
    return cast(world, mover, solid, mover->controller.size.height, -1);
}

Ray lp_look_up(const lope_world *world, const Mover *mover, const Solid *solid) {
    return cast(world, mover, solid, mover->controller.size.height, 1);
}

double lp_roof_distance(const lope_world *world, const Mover *mover, const Solid *mesh) {
    Ray ray = lp_look_up(world, mover, mesh);
    return ray.solid.id ? ray.length : 0;
}

/* The height of a ray's hit over the mover's feet; minus infinity for no hit. */
static double height_of(const Mover *mover, Ray ray) {
    lope_point hit = vec_add_scaled(ray.from, ray.direction, ray.length);
    return ray.solid.id ? vec_dot(vec_sub(hit, mover_feet(mover)), mover_up(mover)) : -INFINITY;
}

/* A mesh may have several storeys. The mover's is the one at its feet, or else the one as far above
 * them as the whole mesh has risen. Failing both, it is the nearest, looking down first. */
static Ray find_storey(const lope_world *world, const Mover *mover, const Solid *mesh, double roof,
                       double rise) {
    double step = lp_max(mover->controller.body.step_height, SAME_HEIGHT);
    Ray below = lp_look_down(world, mover, mesh);
    if (fabs(height_of(mover, below)) <= step) return below;
    Ray risen = cast(world, mover, mesh, rise + step, -1);
    if (rise > step && height_of(mover, risen) >= rise - step) return risen;
    if (below.solid.id) return below;
    Ray above = rise > step && risen.solid.id ? risen : lp_look_up(world, mover, mesh);
    bool is_old_roof = roof > 0 && fabs(height_of(mover, above) - mover->controller.size.height -
                                        roof) < SAME_HEIGHT;
    return is_old_roof ? below : above;
}

void lp_keep_on_top(lope_world *world, Mover *mover, const Solid *ground, double roof,
                    double rise) {
    Ray top = ground->mesh ? find_storey(world, mover, ground, roof, rise)
                           : cast(world, mover, ground, FARTHEST_GROUND, -1);
    double height = height_of(mover, top);
    if (height <= SAME_HEIGHT) return;
    /* A capsule rests r / cos - r above the point of a slope that is under its middle. */
    double cosine = fabs(vec_dot(top.normal, mover_up(mover)));
    if (cosine >= mover->controller.body.ground_cos)
        height += mover->controller.size.radius * (1 / cosine - 1);
    lope_mover_teleport(world, mover->handle,
                        vec_add_scaled(mover_feet(mover), mover_up(mover), height), NULL, NULL);
}
