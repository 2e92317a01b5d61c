/* Triangles have no inside, so a mover under ground that an edit has raised would not be eased out,
 * and would fall for ever. */
#include "snapshot/save.h"

/* Metres above and below a mover within which its ground is looked for. */
#define FARTHEST_GROUND 1000.0

static Ray cast(const lope_world *world, lope_point from, lope_vec direction) {
    Ray ray = {.from = from, .direction = direction, .length = FARTHEST_GROUND};
    lp_collision_cast(&world->collision, &ray);
    return ray;
}

/* NULL unless it is made of triangles, and has been edited. */
static const Solid *edited_ground(const Loader *loader, lope_solid handle) {
    const Solid *solid = lp_store_find(&loader->world->collision.store, handle);
    if (!solid || !solid->origin || !(solid->mesh || solid->field)) return NULL;
    return loader->matches[LOPE_OBJECT_SOLID].edits.items[solid->origin - 1] ? solid : NULL;
}

/* A mesh overhead may be a roof. It is taken for the ground only if there is no other below. */
void lp_keep_above_ground(const Loader *loader, Mover *mover) {
    lope_world *world = loader->world;
    if (!loader->matches[LOPE_OBJECT_SOLID].compared ||
        !(controller_is_on_ground(&mover->controller) || mover->controller.mode == MODE_FALL))
        return;
    lope_vec up = mover_up(mover);
    lope_point head = vec_add_scaled(mover_feet(mover), up, mover->controller.size.height);
    Ray below = cast(world, head, vec_negate(up)), ray = below;
    if (!below.solid.id || below.length > mover->controller.size.height - SAME_HEIGHT) {
        const Solid *ground = edited_ground(loader, mover->controller.ground.solid);
        ray = (Ray){.from = head, .direction = up, .length = FARTHEST_GROUND};
        if (ground && (ground->field || !below.solid.id)) lp_solid_cast(ground, &ray);
    }
    if (!edited_ground(loader, ray.solid)) return;
    lope_mover_teleport(world, mover->handle, vec_add_scaled(head, ray.direction, ray.length), NULL,
                        NULL);
}
