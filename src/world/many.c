/* The public calls on many movers at once. A host's members need not be aligned. */
#include "base/def.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

static void get(lope_const_column column, size_t index, void *item, size_t size) {
    if (column.first)
        memcpy(item, (const char *)column.first + index * (column.stride ? column.stride : size),
               size);
}

static void put(lope_column column, size_t index, const void *item, size_t size) {
    memcpy((char *)column.first + index * (column.stride ? column.stride : size), item, size);
}

static lope_mover mover_at(lope_const_column column, size_t index) {
    lope_mover mover = {0};
    get(column, index, &mover, sizeof mover);
    return mover;
}

static lope_vec vec_at(lope_const_column column, size_t index) {
    lope_vec v = VEC_ZERO;
    get(column, index, &v, sizeof v);
    return v;
}

static bool flag_at(lope_const_column column, size_t index) {
    unsigned char flag = 0;
    get(column, index, &flag, sizeof flag);
    return flag != 0;
}

static bool check_vec_at(lope_const_column column, size_t index, const char *name,
                         lope_error *error) {
    char which[64];
    if (vec_is_sane(vec_at(column, index))) return true;
    (void)snprintf(which, sizeof which, "%s[%zu]", name, index);
    return lp_check_vec(vec_at(column, index), which, error);
}

static bool check_row(const lope_world *world, const lope_input_columns *columns, size_t index,
                      lope_error *error) {
    lope_mover mover = mover_at(columns->movers, index);
    if (!mover.id) return true;
    if (!world_mover(world, mover))
        return lp_fail(error, LOPE_ERROR_STALE,
                       "movers[%zu] has been removed, or is not this world's", index);
    return check_vec_at(columns->move, index, "move", error) &&
           check_vec_at(columns->look, index, "look", error);
}

static void give_row(lope_world *world, const lope_input_columns *columns, size_t index) {
    Mover *mover = world_mover(world, mover_at(columns->movers, index));
    if (!mover) return;
    Input *input = &mover->controller.input;
    lope_vec move = vec_at(columns->move, index), look = vec_at(columns->look, index);
    if (!vec_is_zero(move)) input_push(input, PUSH_MOVE, move);
    if (!vec_is_zero(look)) input->stick.look = look;
    if (flag_at(columns->jump, index)) input->jumps = true, input->jump = (Jump){false, LOPE_TUNED};
    if (columns->crouch.first)
        lp_controller_crouch(&mover->controller, flag_at(columns->crouch, index));
    world_hold_input(world, mover);
    mover->controller.sensed = false;
    if (world->phase == PHASE_TICK) lp_mover_sense(mover); /* this tick's sensing is past */
}

bool lope_movers_set_input(lope_world *world, const lope_input_columns *given, size_t count,
                           lope_error *error) {
    lope_input_columns columns = {.size = sizeof columns};
    if (!lp_check_given(world, "the world", error) ||
        !lp_def_take(&columns, given, "lope_input_columns", error) ||
        (count > 0 && !lp_check_given(columns.movers.first, "movers", error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!check_row(world, &columns, i, error)) return false;
    }
    for (size_t i = 0; i < count; i++) give_row(world, &columns, i);
    return true;
}

#define PUT(member, type, read)                                                                    \
    if (columns.member.first) put(columns.member, i, (type[]){read(world, mover)}, sizeof(type))

bool lope_movers_get_poses(const lope_world *world, const lope_pose_columns *given, size_t count,
                           lope_error *error) {
    lope_pose_columns columns = {.size = sizeof columns};
    if (!lp_check_given(world, "the world", error) ||
        !lp_def_take(&columns, given, "lope_pose_columns", error) ||
        (count > 0 && !lp_check_given(columns.movers.first, "movers", error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        lope_mover mover = mover_at(columns.movers, i);
        PUT(drawn, lope_pose, lope_mover_drawn);
        PUT(position, lope_point, lope_mover_position);
        PUT(velocity, lope_vec, lope_mover_velocity);
        PUT(grounded, bool, lope_mover_grounded);
        PUT(valid, bool, lope_mover_valid);
    }
    return true;
}
