/* The public calls that give a mover input. */
#include "world/world.h"

#include <string.h>

/* Degrees that root motion may turn in a step. */
#define LARGEST_ROOT_YAW 3600.0

/* N or N s. Enough to take the heaviest body to the speed limit in the shortest tick. */
#define LARGEST_PUSH 1e19

static bool changed(const lope_world *world, Mover *mover) {
    world_hold_input(world, mover);
    lp_mover_sense(mover);
    return true;
}

/* Where a mover's extra input goes. NULL without memory. */
static Extras *extras_of(const lope_world *world, Mover *mover, lope_error *error) {
    if (lp_controller_need_extras(&mover->controller, &world->allocator))
        return &mover->controller.extras->input;
    return (void)lp_no_memory(error), NULL;
}

static bool push(lope_world *world, lope_mover handle, Push kind, lope_vec direction,
                 lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(direction, "direction", error)) return false;
    if (world->phase != PHASE_TICK) lp_mover_prefetch_input(mover);
    input_push(&mover->controller.input, kind, direction);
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
    const lope_frame *frame = &mover->controller.stance.frame;
    lope_vec away = vec_unit(vec_flatten(vec_sub(mover_feet(mover), from), frame->up));
    return lope_mover_move(world, handle, vec_is_zero(away) ? frame->forward : away, error);
}

bool lope_mover_look(lope_world *world, lope_mover handle, lope_vec direction, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(direction, "direction", error)) return false;
    mover->controller.input.stick.look = direction;
    return changed(world, mover);
}

bool lope_mover_jump(lope_world *world, lope_mover handle, double height, bool in_air,
                     lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || (height != LOPE_TUNED && !lp_check_range(height, 0, 1e6, "height", "m", error)))
        return false;
    mover->controller.input.jumps = true;
    mover->controller.input.jump = (Jump){in_air, height};
    return changed(world, mover);
}

/* Any finite size is taken, since the speed limit holds the result. */
static bool add_push(lope_world *world, lope_mover handle, lope_vec push, const char *name,
                     bool lasts, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover) return false;
    double largest = lp_max(fabs(push.x), lp_max(fabs(push.y), fabs(push.z)));
    if (!isfinite(push.x) || !isfinite(push.y) || !isfinite(push.z))
        return lp_check_vec(push, name, error);
    if (largest > LARGEST_PUSH) push = vec_scale(push, LARGEST_PUSH / largest);
    Input *input = &mover->controller.input;
    Extras *extras = extras_of(world, mover, error);
    if (!extras) return false;
    if (!input->forced) extras->impulse = extras->force = VEC_ZERO;
    if (lasts && input->old_force && world->phase != PHASE_TICK)
        extras->force = VEC_ZERO, input->old_force = false;
    input->forced = true;
    lope_vec *sum = lasts ? &extras->force : &extras->impulse;
    *sum = vec_add(*sum, push);
    return changed(world, mover);
}

bool lope_mover_add_impulse(lope_world *world, lope_mover mover, lope_vec impulse,
                            lope_error *error) {
    return add_push(world, mover, impulse, "impulse", false, error);
}

bool lope_mover_add_force(lope_world *world, lope_mover mover, lope_vec force, lope_error *error) {
    return add_push(world, mover, force, "force", true, error);
}

bool lope_mover_root_motion(lope_world *world, lope_mover handle, lope_vec translation, double yaw,
                            lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(translation, "translation", error) ||
        !lp_check_range(yaw, -LARGEST_ROOT_YAW, LARGEST_ROOT_YAW, "yaw", "degrees", error))
        return false;
    Input *input = &mover->controller.input;
    Extras *extras = extras_of(world, mover, error);
    if (!extras) return false;
    extras->root_step = input->rooted ? vec_add(extras->root_step, translation) : translation;
    extras->root_yaw = input->rooted ? extras->root_yaw + yaw : yaw;
    input->rooted = true;
    return changed(world, mover);
}

static void make_room(Scales *scales, size_t place) {
    for (size_t i = scales->count++; i > place; i--) {
        scales->rows[i] = scales->rows[i - 1];
        scales->factors[i] = scales->factors[i - 1];
    }
}

/* Scales are kept in order of row: a Lua table gives its keys in another order in each run. */
static bool add_scale(Scales *scales, const char *key, double factor, lope_error *error) {
    size_t row = SCALES_GRAVITY, place = 0;
    if (!key || strcmp(key, "gravity") != 0) {
        const lope_setting *setting = lope_setting_find(key, error);
        if (!setting) return false;
        if (setting->kind != LOPE_SETTING_NUMBER)
            return lp_refuse(error, "%s is not a number, so it cannot be scaled", key);
        if (strcmp(setting->name, "collides_with") == 0)
            return lp_refuse(error, "%s is a set of layers, so it cannot be scaled", key);
        row = lp_setting_row(setting);
    }
    if (!lp_check_range(factor, 0, LARGEST_FACTOR, key, "times", error)) return false;
    while (place < scales->count && scales->rows[place] < row) place++;
    bool is_new = place == scales->count || scales->rows[place] != row;
    if (is_new && scales->count == LOPE_MAX_SCALES)
        return lp_refuse(error, "no room to scale '%s': a mover can have %d in one tick", key,
                         LOPE_MAX_SCALES);
    if (is_new) make_room(scales, place);
    scales->rows[place] = (uint8_t)row;
    scales->factors[place] = factor;
    return true;
}

static void credit_scale(lope_steering *steering, const char *key) {
    static const char *const tops[] = {"max_speed", "reverse_speed", "crouch_speed", "swim_speed"};
    static const char *const turns[] = {"turn_rate", "grip", "jerk"};
    if (strcmp(key, "acceleration") == 0) steering->authors.acceleration = steering->author;
    for (size_t i = 0; i < LP_COUNT(tops); i++)
        if (strcmp(key, tops[i]) == 0) steering->authors.top_speed = steering->author;
    for (size_t i = 0; i < LP_COUNT(turns); i++)
        if (strcmp(key, turns[i]) == 0) steering->authors.turning = steering->author;
}

bool lope_mover_scale(lope_world *world, lope_mover handle, const char *const *keys,
                      const double *factors, size_t count, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || (count > 0 && !(lp_check_given(keys, "keys", error) &&
                                  lp_check_given(factors, "factors", error))))
        return false;
    Scales scales = *controller_scales(&mover->controller);
    for (size_t i = 0; i < count; i++) {
        if (!add_scale(&scales, keys[i], factors[i], error)) return false;
    }
    Extras *extras = extras_of(world, mover, error);
    if (!extras) return false;
    extras->scales = scales;
    for (size_t i = 0; i < count; i++)
        if (factors[i] < 1) credit_scale(&mover->controller.steering, keys[i]);
    mover->controller.input.scaled = scales.count > 0;
    return changed(world, mover);
}

bool lope_mover_drive(lope_world *world, lope_mover handle, lope_vec velocity,
                      const lope_vec *facing, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || !lp_check_vec(velocity, "velocity", error) ||
        (facing && !lp_check_vec(*facing, "facing", error)))
        return false;
    Extras *extras = extras_of(world, mover, error);
    if (!extras) return false;
    mover->controller.input.driven = true;
    extras->drive = velocity;
    extras->drive_facing = facing ? *facing : VEC_ZERO;
    return changed(world, mover);
}

/* Where the name is kept, else the first free place, else LOPE_MAX_INPUTS. */
static size_t place_of(const lope_world *world, const char *name) {
    size_t i = 0;
    while (i < LOPE_MAX_INPUTS && world->input_names[i] && strcmp(world->input_names[i], name) != 0)
        i++;
    return i;
}

bool lp_check_input_name(const char *name, lope_error *error) {
    if (!lp_check_given(name, "name", error)) return false;
    return (strcmp(name, "move") != 0 && strcmp(name, "look") != 0) ||
           lp_refuse(error, "the input '%s' is a direction; give it with %s()", name, name);
}

bool lp_world_keep_input_name(lope_world *world, const char *name, size_t *place,
                              lope_error *error) {
    if (!lp_check_input_name(name, error)) return false;
    *place = place_of(world, name);
    if (*place == LOPE_MAX_INPUTS) {
        return lp_refuse(error, "no room for the input '%s': a world can have %d names", name,
                         LOPE_MAX_INPUTS);
    }
    char **kept = &world->input_names[*place];
    if (!*kept) *kept = lp_copy_text(&world->allocator, name);
    return *kept || lp_no_memory(error);
}

bool lope_mover_set_input(lope_world *world, lope_mover handle, const char *name, double value,
                          lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    size_t place;
    if (!mover) return false;
    if (!isfinite(value))
        return lp_refuse(error, "value is %s, but must be finite", lp_number(value).text);
    if (!lp_mover_need_named(mover, &world->allocator)) return lp_no_memory(error);
    if (!lp_world_keep_input_name(world, name, &place, error) ||
        !lp_world_check_input_travels(world, mover, place, error))
        return false;
    mover_give_value(mover, place, value);
    return changed(world, mover);
}

double lope_mover_input(const lope_world *world, lope_mover handle, const char *name) {
    const Mover *mover = world_mover(world, handle);
    size_t place = mover && name ? place_of(world, name) : LOPE_MAX_INPUTS;
    return place < LOPE_MAX_INPUTS ? mover_value(mover, place) : 0;
}
