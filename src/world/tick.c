/* The tick. Everything that runs a world comes through `tick` below, or its form for one mover. */
#include "world/world.h"

#define LONGEST_ADVANCE 10.0 /* s */

/* The share of a tick by which `advance` may run one early, so that rounding drops none. */
#define TICK_ROUNDING 1e-6

typedef void MoverPhase(lope_world *world, Mover *mover);

static void for_each_mover(lope_world *world, MoverPhase *phase) {
    if (world->soloist && world->soloist->handle.id) phase(world, world->soloist);
    for (size_t i = 0; !world->soloist && i < world->movers.count; i++) {
        if (world_ticks_mover(world, world->movers.items[i])) phase(world, world->movers.items[i]);
    }
}

static void track_goal(lope_world *world, Mover *mover) {
    Order *order = &mover->order;
    if (!order->tracked.id) return;
    const Mover *goal = world_mover(world, order->tracked);
    if (goal) {
        lp_course_move_goal(&order->course, goal->stance.feet);
        order->course.touching = lp_touching_distance(mover, goal);
    } else {
        lp_order_clear(order);
        mover_notes(mover)->outcome.blocked = "goal_removed";
    }
}

static void look_round(lope_world *world, Mover *mover) {
    if (!mover->placed) return;
    Surroundings around = lp_world_surroundings(world);
    if (!lp_mover_look_round(mover, &around)) world->starved = true;
    /* Whether it starts on the ground, in the air or in water is no change of mode. */
    if (mover->unseen && mover_changes_mode_itself(mover))
        mover->reported.mode = lp_mover_mode_name(mover);
    mover->placed = mover->unseen = false;
}

static void sense(lope_world *world, Mover *mover) {
    bool changed = mover->dt != world->dt || mover->placed || mover->order.tracked.id;
    mover->dt = world->dt;
    lp_mover_feel_gravity(mover, &world->gravity);
    look_round(world, mover);
    track_goal(world, mover);
    changed |= lp_mover_find_goal_up(mover, &world->gravity);
    if (changed || !mover->sensed) lp_mover_sense(mover);
}

static void behave(lope_world *world) {
    lp_events_deliver_sent(world);
    const lope_hooks *hooks = &world->hooks;
    if (world->doomed) return;
    if (!world->soloist) {
        if (hooks->behave) hooks->behave(hooks->user, world, world->dt);
    } else if (hooks->behave_alone && world->soloist->handle.id) {
        hooks->behave_alone(hooks->user, world, world->soloist->handle, world->dt);
    }
}

static void gather_crowd(lope_world *world) {
    for_each_mover(world, look_round); /* a behaviour may have put it somewhere */
    if (!lp_crowd_take(&world->crowd, world->movers.items, world->movers.count))
        world->starved = true;
}

static void steer(lope_world *world, Mover *mover) {
    Surroundings around = lp_world_surroundings(world);
    lp_crowd_avoid(&world->crowd, mover, &around);
    lp_mover_steer(mover);
}

static void move_solids(lope_world *world) {
    lp_store_advance(&world->scenery.store, world->dt, lp_world_doubt, world);
}

static void move(lope_world *world, Mover *mover) {
    Surroundings around = lp_world_surroundings(world);
    Bounds bounds;
    lp_crowd_bound(&world->crowd, mover, &bounds);
    around.bounds = &bounds;
    if (!lp_mover_move(mover, &around)) world->starved = true;
}

static void spread_root_motion(lope_world *world, Mover *mover) {
    if (!mover->held.rooted) return;
    double share = 1 / (double)world->ticks_left;
    mover->input.root_step = mover->held.root_step = vec_scale(mover->held.root_step, share);
    mover->input.root_yaw = mover->held.root_yaw *= share;
}

static void age_forces(lope_world *world, Mover *mover) {
    (void)world;
    mover->input.old_force = true;
}

static void renew_input(lope_world *world, Mover *mover) {
    const Input *input = &mover->input;
    /* The facts stay as they are for now, so that they can be read after the step. */
    if (input->helm.push != PUSH_NONE || !vec_is_zero(input->helm.look) ||
        input->scales.count > 0 || input->rooted || !vec_is_zero(mover->aim.look) ||
        world->ticks_left > 0)
        mover->sensed = false;
    if (world->ticks_left > 0) {
        Input *held = &mover->held;
        held->jumps = false;
        held->impulse = VEC_ZERO;
        /* Root motion was given in the frame of the first tick. */
        if (held->rooted)
            held->root_step = lp_vec_rotate(held->root_step, (lope_vec){0, 1, 0}, -held->root_yaw);
        input_copy(&mover->input, held);
    } else {
        input_clear(&mover->held);
        input_clear(&mover->input);
    }
}

/* Kahan's sum, so that a day of ticks still adds up to a day. */
static void add_time(lope_world *world) {
    double step = world->dt - world->time_error, time = world->time + step;
    world->time_error = (time - world->time) - step;
    world->time = time;
    world->stats.ticks++;
}

static void report_remotes(lope_world *world) {
    for (size_t i = 0; world->stats.networked > 0 && !world->soloist && i < world->movers.count;
         i++) {
        Mover *mover = world->movers.items[i];
        if (mover->handle.id && mover->presence == PRESENCE_SHOWN) lp_events_report(world, mover);
    }
}

static void report(lope_world *world) {
    size_t first = world->events.count;
    add_time(world);
    for_each_mover(world, lp_events_report);
    report_remotes(world);
    for_each_mover(world, renew_input);
    lp_world_count(world);
    lp_events_deliver(world, first);
}

static void decide(lope_world *world) {
    for_each_mover(world, sense);
    behave(world);
    lp_world_plan_routes(world);
    gather_crowd(world);
    for_each_mover(world, steer);
}

static void tick(lope_world *world) {
    bool networked = world->stats.networked > 0;
    if (networked) lp_links_begin_tick(world);
    decide(world);
    move_solids(world);
    for_each_mover(world, move);
    if (networked) lp_links_show_remotes(world);
    lp_world_move_cameras(world);
    report(world);
    if (networked) lp_links_end_tick(world);
    lp_world_sweep(world);
}

/* Without the history, it has the solids as they are. */
void lp_world_tick_alone(lope_world *world, Mover *mover, uint64_t stamp) {
    Store *store = &world->scenery.store;
    Moment *present = &world->history->present;
    const Moment *before = lp_history_at(world->history, stamp - 1);
    const Moment *after = lp_history_at(world->history, stamp);
    Phase phase = world->phase;
    bool goes_back = lp_moment_take(present, world) && before && after;
    if (goes_back) lp_moment_place_solids(before, store), lp_moment_set_clock(before, world);
    world->phase = PHASE_TICK;
    world->soloist = mover;
    decide(world);
    if (goes_back) lp_moment_place_solids(after, store);
    for_each_mover(world, move);
    report(world);
    world->soloist = NULL;
    world->phase = phase;
    if (goes_back) lp_moment_place_solids(present, store);
    lp_moment_set_clock(present, world);
}

static bool run(lope_world *world, double dt, size_t ticks, lope_error *error) {
    lp_events_begin_step(world);
    world->starved = false;
    world->scene.sealed |= ticks > 0;
    lp_world_sweep(world);
    world->phase = PHASE_PREPARE;
    if (ticks > 0 && world->hooks.prepare) world->hooks.prepare(world->hooks.user, world);
    world->phase = PHASE_TICK;
    if (ticks > 0) world->dt = dt;
    world->ticks_left = ticks;
    if (ticks > 1) for_each_mover(world, spread_root_motion);
    if (ticks == 0) for_each_mover(world, age_forces);
    lp_store_schedule(&world->scenery.store, (double)ticks, world->blend < 1 ? world->blend : 0);
    while (world->ticks_left > 0 && !world->doomed) {
        world->ticks_left--;
        tick(world);
    }
    world->phase = PHASE_IDLE;
    lp_world_shoot_cameras(world);
    bool starved = world->starved;
    if (world->doomed) lope_world_destroy(world);
    return !starved || lp_fail(error, LOPE_ERROR_MEMORY,
                               "out of memory: a mover stood still, or an event was lost");
}

static bool check_run(const lope_world *world, double time, const char *name, lope_error *error) {
    if (!lp_check_given(world, "the world", error) || !lp_check_tick(time, name, error))
        return false;
    return world->phase == PHASE_IDLE ||
           lp_fail(error, LOPE_ERROR_STATE, "the world cannot be stepped from inside its own step");
}

static double cut(lope_world *world, double time, double longest) {
    world->stats.cut_steps += time > longest;
    return lp_min(time, longest);
}

bool lope_world_step(lope_world *world, double dt, lope_error *error) {
    if (!check_run(world, dt, "dt", error)) return false;
    if (dt >= SHORTEST_TICK) world->blend = 1;
    return run(world, cut(world, dt, LONGEST_TICK), dt >= SHORTEST_TICK, error);
}

bool lope_world_advance(lope_world *world, double elapsed, lope_error *error) {
    if (!check_run(world, elapsed, "elapsed", error)) return false;
    double due = world->spare + cut(world, elapsed, LONGEST_ADVANCE) * world->def.tick_rate;
    double ticks = floor(due + TICK_ROUNDING);
    world->spare = due - ticks;
    world->blend = lp_max(0, world->spare);
    return run(world, 1 / world->def.tick_rate, (size_t)ticks, error);
}
