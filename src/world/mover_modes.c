/* The public calls on a mover's mode. */
#include "base/record.h"
#include "base/spell.h"
#include "world/world.h"

#include <string.h>

/* The share of the speed that steering wanted, below which the host's controller is held back. */
#define HELD_BELOW 0.2

/* The names of custom modes are never freed, and a packet can bring a new one, so there is a
 * limit. */
enum { MOST_CUSTOM_MODES = 1024 };

static Mode mode_named(const char *name) {
    size_t mode = 0;
    while (lope_mode_at(mode) && strcmp(lope_mode_at(mode), name) != 0) mode++;
    return (Mode)mode;
}

/* A mover with no ground falls or swims instead. */
static void walk_if_it_can(Mover *mover, const Surroundings *around) {
    if (mover->controller.mode == MODE_NAV_WALK &&
        lp_controller_leave_surface(&mover->controller, around))
        return;
    lp_controller_set_mode(&mover->controller, MODE_WALK);
    mover->controller.mode = MODE_FALL;
    mover->controller.placed =
        !lp_controller_look_round(&mover->controller, around) || mover->controller.placed;
}

static bool enter(lope_world *world, Mover *mover, Mode mode) {
    if (mode == mover->controller.mode) return true;
    Surroundings around = lp_world_surroundings(world);
    if (mode == MODE_NAV_WALK) {
        if (!lp_controller_enter_surface(&mover->controller, &around) &&
            !controller_changes_mode_itself(&mover->controller))
            walk_if_it_can(mover, &around);
    } else if (mode == MODE_WALK) {
        walk_if_it_can(mover, &around);
    } else if (mode == MODE_FALL) {
        lp_controller_take_off(&mover->controller);
    } else {
        lp_controller_set_mode(&mover->controller, mode);
    }
    lp_mover_sense(mover);
    return true;
}

bool lope_mover_set_mode(lope_world *world, lope_mover handle, const char *name,
                         lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_given(name, "name", error)) return false;
    if (mode_named(name) == MODE_NAV_WALK &&
        !lope_world_surface_for(world, &mover->controller.tuned->tuning).id) {
        return lp_fail(error, LOPE_ERROR_STATE,
                       "nav_walk needs a surface for this body; call build_navigation first");
    }
    if (mode_named(name) != MODE_CUSTOM) return enter(world, mover, mode_named(name));
    Speller speller = {.word = name};
    for (size_t i = 0; lope_mode_at(i); i++) lp_spell_offer(&speller, lope_mode_at(i));
    return lp_refuse(error, "unknown mode '%s'%s", name, lp_spell_hint(&speller).text);
}

const char *lp_world_keep_mode_name(lope_world *world, const char *name, size_t length,
                                    lope_error *error) {
    for (size_t i = 0; i < world->mode_names.count; i++) {
        if (text_is((Excerpt){name, length}, world->mode_names.items[i]))
            return world->mode_names.items[i];
    }
    if (world->mode_names.count == MOST_CUSTOM_MODES) {
        lp_set_error(error, LOPE_ERROR_STATE, "no room for another mode: a world can have %d names",
                     MOST_CUSTOM_MODES);
        return NULL;
    }
    char *copy = lp_alloc(&world->allocator, length + 1, 1);
    if (copy) memcpy(copy, name, length);
    if (copy && lp_push(&world->allocator, &world->mode_names, copy)) return copy;
    lp_free_text(&world->allocator, copy);
    return (void)lp_no_memory(error), NULL;
}

bool lope_mover_set_custom_mode(lope_world *world, lope_mover handle, const char *name,
                                lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_given(name, "name", error)) return false;
    if (!*name) return lp_refuse(error, "name is empty");
    if (mode_named(name) != MODE_CUSTOM) return lp_refuse(error, "'%s' is a built-in mode", name);
    name = lp_world_keep_mode_name(world, name, strlen(name), error);
    if (!name) return false;
    mover->controller.custom_mode = name;
    return enter(world, mover, MODE_CUSTOM);
}

bool lope_mover_in_custom_mode(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    return mover && mover->controller.mode == MODE_CUSTOM;
}

bool lope_mover_place(lope_world *world, lope_mover handle, lope_point position,
                      const lope_vec *velocity, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(position, "position", error)) return false;
    if (velocity && !lp_check_vec(*velocity, "velocity", error)) return false;
    if (mover->controller.mode != MODE_EXTERNAL) {
        return lp_fail(error, LOPE_ERROR_STATE,
                       "the mover is in mode '%s', but place needs 'external'; use teleport",
                       lp_controller_mode_name(&mover->controller));
    }
    lope_vec wanted =
        lp_steering_velocity(&mover->controller.steering, &mover->controller.stance.frame);
    mover->controller.stance.feet = mover->controller.constraint_point = position;
    mover->controller.placing.held_back =
        velocity && vec_dot(*velocity, wanted) < HELD_BELOW * vec_dot(wanted, wanted);
    if (velocity) {
        lp_controller_set_velocity(&mover->controller, *velocity);
    } else {
        mover->controller.velocity = wanted;
    }
    lp_mover_sense(mover);
    return true;
}
