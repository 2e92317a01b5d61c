/* The public calls that give a mover input. */
#include "world/world.h"

#include <string.h>

/* Input from between steps holds for every tick of an advance. */
static bool changed(const lope_world *world, Mover *mover) {
    if (world->phase != PHASE_TICK) mover->held = mover->input;
    lp_mover_sense(mover);
    return true;
}

static bool push(lope_world *world, lope_mover handle, Push kind, lope_vec direction,
                 lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(direction, "direction", error)) return false;
    mover->input.push = kind;
    mover->input.move = vec_length(direction) > 1 ? vec_unit(direction) : direction;
    return changed(world, mover);
}

bool lope_mover_move(lope_world *world, lope_mover mover, lope_vec direction, lope_error *error) {
    return push(world, mover, PUSH_MOVE, direction, error);
}

bool lope_mover_back(lope_world *world, lope_mover mover, lope_vec direction, lope_error *error) {
    return push(world, mover, PUSH_BACK, direction, error);
}

bool lope_mover_move_away(lope_world *world, lope_mover handle, lope_point from,
                          lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(from, "from", error)) return false;
    const lope_frame *frame = &mover->stance.frame;
    lope_vec away = vec_unit(vec_flatten(vec_sub(mover->stance.feet, from), frame->up));
    return lope_mover_move(world, handle, vec_is_zero(away) ? frame->forward : away, error);
}

bool lope_mover_look(lope_world *world, lope_mover handle, lope_vec direction, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(direction, "direction", error)) return false;
    mover->input.look = direction;
    return changed(world, mover);
}

/* Where the name is kept, else the first free place, else LOPE_MAX_INPUTS. */
static size_t place_of(const lope_world *world, const char *name) {
    size_t i = 0;
    while (i < LOPE_MAX_INPUTS && world->input_names[i] && strcmp(world->input_names[i], name) != 0)
        i++;
    return i;
}

bool lope_mover_set_input(lope_world *world, lope_mover handle, const char *name, double value,
                          lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_given(name, "name", error)) return false;
    if (!isfinite(value))
        return lp_refuse(error, "value is %s, but must be finite", lp_number(value).text);
    if (strcmp(name, "move") == 0 || strcmp(name, "look") == 0) {
        return lp_refuse(error, "the input '%s' is a direction; give it with %s()", name, name);
    }
    size_t place = place_of(world, name);
    if (place == LOPE_MAX_INPUTS) {
        return lp_refuse(error, "no room for the input '%s': a world can have %d names", name,
                         LOPE_MAX_INPUTS);
    }
    if (!world->input_names[place])
        world->input_names[place] = lp_copy_text(&world->allocator, name);
    if (!world->input_names[place]) return lp_no_memory(error);
    mover->input.values[place] = value;
    mover->input.given |= UINT32_C(1) << place;
    return changed(world, mover);
}

double lope_mover_input(const lope_world *world, lope_mover handle, const char *name) {
    const Mover *mover = world_mover(world, handle);
    size_t place = mover && name ? place_of(world, name) : LOPE_MAX_INPUTS;
    return place < LOPE_MAX_INPUTS && mover->input.given >> place & 1 ? mover->input.values[place]
                                                                      : 0;
}
