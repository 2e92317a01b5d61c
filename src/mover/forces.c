/* Impulses and forces. They act before steering, so braking is the ground's friction. */
#include "mover/mover.h"

static lope_vec applied(const Mover *mover) {
    return mover->input.forced
               ? vec_scale(mover_extras(mover)->force, 1 / mover_settings(mover)->mass)
               : VEC_ZERO;
}

/* Wind drags a body toward its own speed, along its own direction only, so a level wind does not
 * slow a fall. The step is implicit, and stable at any drag. */
static lope_vec blown(const Mover *mover) {
    lope_vec wind = mover->medium.wind, way = vec_unit(wind);
    if (vec_is_zero(wind)) return VEC_ZERO;
    double drag = mover_settings(mover)->drag;
    return vec_scale(way, lp_max(0, vec_length(wind) - vec_dot(mover->velocity, way)) * drag /
                              (1 + drag * mover->dt));
}

lope_vec lp_mover_acceleration(const Mover *mover) {
    return vec_add(applied(mover), blown(mover));
}

/* The ground bears what presses the body into it, and holds it against less than its weight. */
static void push_on_ground(Mover *mover) {
    lope_vec up = mover_up(mover), gravity = lp_mover_gravity(mover, mover_scales(mover));
    if (vec_dot(vec_add(gravity, lp_mover_acceleration(mover)), up) > 0) {
        lp_mover_take_off(mover);
    } else if (mover->input.forced) {
        lope_vec along = vec_scale(vec_flatten(applied(mover), up), mover->dt);
        lope_vec own = vec_add(lp_steering_velocity(&mover->steering, &mover->stance.frame), along);
        lp_steering_set_velocity(&mover->steering, &mover->stance.frame,
                                 vec_at_most(own, SPEED_LIMIT));
    }
}

void lp_mover_take_forces(Mover *mover, const Surroundings *around) {
    Mode mode = mover->mode;
    if (mode == MODE_NONE || mode == MODE_EXTERNAL || mode == MODE_CUSTOM) {
        mover->jumping = (Jumping){.waits = -1};
        return;
    }
    lp_mover_take_jump(mover, around);
    if (mover->input.forced) {
        lope_vec change = vec_scale(mover_extras(mover)->impulse, 1 / mover_settings(mover)->mass);
        if (mode == MODE_FLY || mode == MODE_SWIM)
            change = vec_add_scaled(change, applied(mover), mover->dt);
        if (!vec_is_zero(change)) lp_mover_set_velocity(mover, vec_add(mover->velocity, change));
    }
    bool pushed = mover->input.forced || mover->input.scaled || !vec_is_zero(mover->medium.wind);
    if (mover_is_on_ground(mover) && pushed) push_on_ground(mover);
    if (mover->mode != mode) lp_mover_sense(mover);
}
