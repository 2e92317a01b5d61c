/* Fits a restored mover to solids that a patch has edited: it stays aboard a platform, on top of
 * raised ground, and clear of a moving solid. */
#include "snapshot/save.h"
#include "world/risen.h"

void lp_ground_note(const lope_world *world, const Mover *mover, SavedBody *saved) {
    if (!world->scene.level) return;
    if (!saved->ground) saved->beneath = lp_look_down(world, mover, NULL).solid.id;
    const Solid *ground =
        lp_store_find(&world->collision.store, (lope_solid){saved->ground | saved->beneath});
    if (ground && ground->mesh) saved->roof = lp_roof_distance(world, mover, ground);
}

bool lp_ground_read(Loader *loader, StagedMover *staged, SavedMover *saved) {
    SavedBody body;
    if (!loader->matches[LOPE_OBJECT_SOLID].compared &&
        !loader->matches[LOPE_OBJECT_MOVER].compared)
        return true;
    if (!lp_saved_body_read(&loader->source, saved->body, &body)) return false;
    uint64_t id = body.ground ? body.ground : body.beneath;
    if (!(id & OWN_ID) || is_mover((lope_solid){id})) return true;
    staged->ground.id = restored_id(loader, LOPE_OBJECT_SOLID, id);
    staged->roof = body.roof;
    /* A rider has left its start as soon as its platform has. */
    const Listed *listed = listed_as(loader, LOPE_OBJECT_SOLID, staged->ground.id);
    staged->ground_stays = listed && listed->edits & LISTED_DISPLACED;
    if (staged->ground_stays) saved->changed |= MOVER_CHANGED_PLACE;
    return true;
}

/* ---- In the restored world ---- */

static const Solid *solid_of(const Loader *loader, lope_solid handle) {
    return lp_store_find(&loader->world->collision.store, handle);
}

/* The EDIT flags of a solid, which may be NULL. */
static unsigned edits_of(const Loader *loader, const Solid *solid) {
    return solid && solid->origin
               ? loader->matches[LOPE_OBJECT_SOLID].edits.items[solid->origin - 1]
               : 0;
}

static void move_to(const Loader *loader, const Mover *mover, lope_point feet) {
    lope_mover_teleport(loader->world, mover->handle, feet, NULL, NULL);
}

static void follow_own_ground(const Loader *loader, const StagedMover *staged,
                              const Solid *ground) {
    Mover *mover = staged->home;
    lope_vec shift = staged->ground_stays
                         ? VEC_ZERO
                         : loader->matches[LOPE_OBJECT_SOLID].shifts.items[ground->origin - 1];
    if (ground->movable && controller_is_on_ground(&mover->controller) && !vec_is_zero(shift)) {
        move_to(loader, mover, vec_add(mover_feet(mover), shift));
        shift = VEC_ZERO;
    }
    lp_keep_on_top(loader->world, mover, ground, staged->roof, vec_dot(shift, mover_up(mover)));
}

/* Triangles that now cut through the body are its ground. So is a new solid overhead, if the old
 * ground is gone and nothing else is below. */
static void find_other_ground(const Loader *loader, Mover *mover, bool has_lost_ground) {
    Ray below = lp_look_down(loader->world, mover, NULL);
    const Solid *solid = solid_of(loader, below.solid);
    if (solid) {
        if (!(solid->mesh || solid->field) || below.length >= mover->controller.size.height ||
            !edits_of(loader, solid))
            return;
    } else {
        solid =
            has_lost_ground ? solid_of(loader, lp_look_up(loader->world, mover, NULL).solid) : NULL;
        if (!(edits_of(loader, solid) & EDIT_NEW)) return;
    }
    lp_keep_on_top(loader->world, mover, solid, 0, 0);
}

/* The next tick would take an overlap with a moving solid for a crush. A body that is too deep to
 * be pushed out, or that has no memory for this, is left to that tick. */
static void clear_of_moving_solids(const Loader *loader, Mover *mover) {
    lope_world *world = loader->world;
    const Store *store = &world->collision.store;
    Hull hull = lp_body_hull(&mover->controller.body, &mover->controller.stance);
    lope_bounds bounds = lp_hull_bounds(&hull);
    bool is_near = false;
    for (size_t i = 0; !is_near && i < store->movable.count; i++) {
        const Solid *solid = lp_store_find(store, store->movable.items[i]);
        is_near = edits_of(loader, solid) && bounds_touch(&solid->bounds, &bounds);
    }
    Walker walker = {.body = &mover->controller.body, .stance = mover->controller.stance};
    double reach = mover->controller.size.height;
    if (is_near &&
        lp_walk_begin(&walker, &world->memory, &world->collision, &mover->controller.cache,
                      (Travel){.spare = reach}) &&
        lp_walk_overlap(&walker) > SAME_HEIGHT && lp_walk_push_out(&walker, reach))
        move_to(loader, mover, walker.stance.feet);
}

void lp_ground_settle(const Loader *loader, const StagedMover *staged) {
    if (!loader->matches[LOPE_OBJECT_SOLID].compared) return;
    const Solid *ground = solid_of(loader, staged->ground);
    if (edits_of(loader, ground)) follow_own_ground(loader, staged, ground);
    find_other_ground(loader, staged->home, staged->ground.id && !ground);
    clear_of_moving_solids(loader, staged->home);
}
