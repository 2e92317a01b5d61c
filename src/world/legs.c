/* A mover's legs in its world: their upkeep, their events and the public calls. */
#include "collide/material.h"
#include "pose/rig/rig.h"
#include "world/world.h"

static Carried carried_by(const lope_world *world, const Mover *mover) {
    Carried body = {&mover->controller, &mover->pose, &world->collision, mover_feet(mover),
                    mover->controller.stance.frame};
    if (mover->link) lp_link_add_error(mover->link, &body.feet, &body.frame);
    return body;
}

/* A model brings its own legs whatever its tuning has, so only an override turns them off. */
static bool has_legs_off(const Mover *mover) {
    return mover->overridden && mover_tuned(mover)->legs == 0 &&
           mover->overridden & lp_setting_bit(lope_setting_find("legs", NULL));
}

void lp_world_fit_legs(const lope_world *world, Mover *mover) {
    Legs *legs = mover->legs;
    if (!legs) return;
    LegLayout layout;
    if (mover->model && !has_legs_off(mover)) {
        lp_model_layout(mover->model, mover_tuned(mover), &layout);
    } else {
        lp_legs_layout(mover_tuned(mover), &layout);
    }
    lp_legs_fit(legs, &layout);
    Carried body = carried_by(world, mover);
    if (legs_must_stand(legs, &mover->controller)) lp_legs_stand(legs, &body);
}

void lp_world_move_legs(const lope_world *world, Mover *mover) {
    if (world->replaying) return;
    if (mover_leg_count(mover) == 0) {
        mover->legs->count = 0; /* so that they are stood afresh when they come back */
        return;
    }
    Carried body = carried_by(world, mover);
    lp_legs_update(mover->legs, &body);
}

static const char *material_under(const lope_world *world, uint32_t collides_with,
                                  const Footprint *print, lope_vec up) {
    const char *material = lp_volume_material_at(&world->volumes, print->point, up);
    if (material || !print->solid.id) return material;
    material =
        lp_collision_ray_material(&world->collision, print->solid, print->point, print->normal);
    return lp_collision_flush_material(&world->collision, collides_with, print->solid, material,
                                       print->point, up);
}

void lp_world_report_footfalls(lope_world *world, Mover *mover) {
    Legs *legs = mover->legs;
    for (size_t i = 0; i < legs->count; i++) {
        const Footprint *print = &legs->legs[i].print;
        if (!(legs->landed >> i & 1)) continue;
        lp_events_raise(
            world, mover,
            (lope_event){.kind = LOPE_EVENT_FOOTFALL,
                         .foot = i,
                         .solid = print->solid,
                         .position = print->point,
                         .normal = print->normal,
                         .material = material_under(world, mover->controller.body.collides_with,
                                                    print, mover_up(mover))});
    }
    legs->landed = 0;
}

/* ---- The public calls ---- */

size_t lope_mover_leg_count(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    return mover ? mover_leg_count(mover) : 0;
}

static bool read_leg(const lope_world *world, lope_mover handle, size_t index, bool drawn,
                     lope_leg *leg, lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_given(leg, "leg", error)) return false;
    size_t count = mover_leg_count(mover);
    if (count == 0)
        return lp_fail(error, LOPE_ERROR_STATE,
                       "the mover has no legs; give its tuning `legs` or a `model`%s",
                       mover->model ? ", or unset its `legs`" : "");
    if (index >= count)
        return lp_refuse(error, "index is %zu, but the mover has %zu legs", index, count);
    *leg = lp_legs_leg(mover->legs, index, drawn && world->phase != PHASE_TICK ? world->blend : 1);
    return true;
}

bool lope_mover_leg(const lope_world *world, lope_mover mover, size_t index, lope_leg *leg,
                    lope_error *error) {
    return read_leg(world, mover, index, false, leg, error);
}

bool lope_mover_drawn_leg(const lope_world *world, lope_mover mover, size_t index, lope_leg *leg,
                          lope_error *error) {
    return read_leg(world, mover, index, true, leg, error);
}
