/* The tick. Everything that runs a world comes through `tick` below, or its form for one mover. */
#include "world/world.h"

#define LONGEST_ADVANCE 10.0 /* s */

/* The share of a tick by which `advance` may run one early, so that rounding drops none. */
#define TICK_ROUNDING 1e-6

typedef void MoverPhase(lope_world *world, Mover *mover);

static void for_each_mover(lope_world *world, MoverPhase *phase) {
    if (world->replayed_mover && world->replayed_mover->handle.id)
        phase(world, world->replayed_mover);
    for (size_t i = 0; !world->replayed_mover && i < world->movers.count; i++) {
        if (world_ticks_mover(world, world->movers.items[i])) phase(world, world->movers.items[i]);
    }
}

static void profile(const lope_world *world, const char *phase, bool begins) {
    if (world->def.profile) world->def.profile(world->def.profile_user, phase, begins);
}

static void run_phase(lope_world *world, const char *name, void (*phase)(lope_world *world)) {
    profile(world, name, true);
    phase(world);
    profile(world, name, false);
}

static unsigned in_parallel(lope_world *world, JobFunction *phase, JobPrefetch *fetch) {
    unsigned news = lp_jobs_run(world, (MoverJob){phase, fetch});
    world->out_of_memory |= (news & NEWS_OUT_OF_MEMORY) != 0;
    return news;
}

/* ---- Sense ---- */

static bool look_round(Mover *mover, const Surroundings *around) {
    bool had_memory = lp_controller_look_round(&mover->controller, around);
    /* Whether a new mover starts on the ground, in the air or in water is no change of mode. */
    if (mover->controller.unseen && controller_changes_mode_itself(&mover->controller))
        mover->reported.mode = lp_controller_mode_name(&mover->controller);
    mover->controller.placed = mover->controller.unseen = false;
    return had_memory;
}

static unsigned sense_mover(const lope_world *world, Mover *mover, Surroundings *around) {
    bool changed = mover->controller.dt != world->dt || mover->controller.placed;
    mover->controller.dt = world->dt;
    lp_controller_feel_gravity(&mover->controller, &world->gravity);
    if (mover->sleeping && mover->controller.settled_version && mover->controller.sensed &&
        !changed)
        return 0;
    unsigned news = mover->controller.placed && !look_round(mover, around) ? NEWS_OUT_OF_MEMORY : 0;
    if (mover_has_order(mover) && mover_order(mover)->tracked.id) return news | NEWS_TRACKS;
    changed |= lp_mover_find_goal_up(mover, &world->gravity);
    if (changed || !mover->controller.sensed) lp_mover_sense(mover);
    return news;
}

/* Tracking reads another mover, so it waits until the threads are done. */
static void track_goal(lope_world *world, Mover *mover) {
    if (!mover_order(mover)->tracked.id) return;
    const Mover *other = world_mover(world, mover_order(mover)->tracked);
    if (other && mover_order(mover)->station.phase) {
        Surroundings around = lp_world_surroundings(world);
        lp_mover_track_leader(mover, other, &around);
    } else if (other) {
        Goal goal = lp_mover_as_goal(other, mover);
        lp_agent_track_goal(mover->agent, &mover->controller, &goal);
    } else {
        mover->ended_for = mover_order(mover)->course.goal;
        mover->ending = lp_agent_lose_goal(mover->agent, &mover->controller);
    }
    lp_mover_find_goal_up(mover, &world->gravity);
    lp_mover_sense(mover);
}

static void sense(lope_world *world) {
    if (in_parallel(world, sense_mover, NULL) & NEWS_TRACKS) for_each_mover(world, track_goal);
}

/* ---- Behave, steer and move ---- */

static void behave(lope_world *world) {
    lp_events_deliver_sent(world);
    const lope_hooks *hooks = &world->hooks;
    if (world->doomed) return;
    if (!world->replayed_mover) {
        if (hooks->behave) hooks->behave(hooks->user, world, world->dt);
    } else if (hooks->behave_alone && world->replayed_mover->handle.id) {
        hooks->behave_alone(hooks->user, world, world->replayed_mover->handle, world->dt);
    }
}

/* A behaviour may have teleported the mover. */
static void look_again(lope_world *world, Mover *mover) {
    if (!mover->controller.placed) return;
    Surroundings around = lp_world_surroundings(world);
    world->out_of_memory |= !look_round(mover, &around);
}

static void gather_crowd(lope_world *world) {
    for_each_mover(world, look_again);
    if (!lp_crowd_take(&world->crowd, world->movers.items, world->movers.count))
        world->out_of_memory = true;
    lp_world_direct_traffic(world);
}

static void note_settling(void *world, lope_solid solid, lope_bounds bounds) {
    lp_world_invalidate_surfaces(world, bounds);
    lp_world_note_pull(world, solid, bounds);
}

static void move_solids(lope_world *world) {
    lp_store_advance(&world->collision.store, world->dt, note_settling, world);
}

/* An impulse acts once, and root motion was given in the frame of the first tick. */
static void carry_extras_over(Extras *extras, const Input *input) {
    extras->impulse = VEC_ZERO;
    if (input->rooted)
        extras->root_step =
            lp_vec_rotate(extras->root_step, (lope_vec){0, 1, 0}, -extras->root_yaw);
}

static void renew_input(const lope_world *world, Mover *mover) {
    const Input *input = &mover->controller.input;
    /* The facts stay as they are for now, so that they can be read after the step. */
    if (input->stick.push != PUSH_NONE || !vec_is_zero(input->stick.look) || input->scaled ||
        input->rooted || !vec_is_zero(mover->controller.request.aim.look) || world->ticks_left > 0)
        mover->controller.sensed = false;
    if (world->ticks_left > 0) {
        mover->controller.held.jumps = false;
        if (input_has_extras(&mover->controller.held))
            carry_extras_over(&mover->controller.extras->held, &mover->controller.held);
        mover_repeat_input(mover);
    } else {
        input_clear(&mover->controller.held);
        input_clear(&mover->controller.input);
    }
}

/* Does all of a mover's work in one visit, while the mover is in the processor's cache. */
static unsigned move_mover(const lope_world *world, Mover *mover, Surroundings *around) {
    bool had_memory = lp_mover_tick(mover, &world->crowd, around);
    if (mover->legs) lp_world_move_legs(world, mover);
    if (mover->sleeping && !mover->legs && world->volumes.count == 0 && world->ticks_left == 0)
        return 0;
    mover->has_news = lp_mover_has_news(mover);
    if (!mover->has_news) renew_input(world, mover);
    return (had_memory ? 0 : NEWS_OUT_OF_MEMORY) |
           (vec_is_zero(mover->controller.shunted) ? 0 : NEWS_SHUNTED);
}

static void move(lope_world *world) {
    lp_crowd_follow_platforms(&world->crowd, world->movers.items, world->movers.count,
                              &world->collision);
    if (in_parallel(world, move_mover, lp_mover_prefetch) & NEWS_SHUNTED)
        lp_world_pass_on_shunts(world);
    if (world->stats.networked > 0 && !world->replayed_mover) lp_links_show_remotes(world);
}

/* ---- Input and events ---- */

static void spread_root_motion(lope_world *world, Mover *mover) {
    if (!mover->controller.held.rooted) return;
    double share = 1 / (double)world->ticks_left;
    Extras *input = &mover->controller.extras->input, *held = &mover->controller.extras->held;
    input->root_step = held->root_step = vec_scale(held->root_step, share);
    input->root_yaw = held->root_yaw *= share;
}

static void age_forces(lope_world *world, Mover *mover) {
    (void)world;
    mover->controller.input.old_force = mover->controller.input.forced;
}

/* Kahan's sum, so that a day of ticks still adds up to a day. */
static void add_time(lope_world *world) {
    double step = world->dt - world->time_error, time = world->time + step;
    world->time_error = (time - world->time) - step;
    world->time = time;
    world->stats.ticks++;
}

static void report_mover(lope_world *world, Mover *mover) {
    if (!mover->has_news) return;
    mover->has_news = false;
    lp_events_report(world, mover);
    renew_input(world, mover);
    if (mover->agent) lp_sequence_advance(world, mover); /* last, since a step may give input */
}

static void report_remotes(lope_world *world) {
    for (size_t i = 0;
         world->stats.networked > 0 && !world->replayed_mover && i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        if (mover->handle.id && mover->presence == PRESENCE_SHOWN) lp_events_report(world, mover);
    }
}

static void report(lope_world *world) {
    size_t first = world->events.count;
    add_time(world);
    lp_footholds_track(world);
    for_each_mover(world, report_mover);
    report_remotes(world);
    lp_world_count(world);
    lp_events_deliver(world, first);
}

/* ---- The whole tick ---- */

static void decide(lope_world *world) {
    run_phase(world, "sense", sense);
    world->flock_grid.is_shared = true;
    run_phase(world, "behave", behave);
    world->flock_grid.is_shared = world->flock_grid.is_laid = false;
    run_phase(world, "plan", lp_world_plan_routes);
    run_phase(world, "crowd", gather_crowd);
}

static void move_and_report(lope_world *world) {
    run_phase(world, "move", move);
    if (!world->replayed_mover) run_phase(world, "cameras", lp_world_move_cameras);
    run_phase(world, "report", report);
}

static void tick(lope_world *world) {
    bool networked = world->stats.networked > 0;
    size_t first_event = world->events.count;
    if (world->canvas) lp_canvas_begin_tick(world);
    if (networked) lp_links_begin_tick(world);
    decide(world);
    run_phase(world, "solids", move_solids);
    move_and_report(world);
    if (networked) run_phase(world, "network", lp_links_end_tick);
    lp_events_broadcast(world, first_event);
    lp_world_sweep(world);
}

static void prepare(lope_world *world) {
    if (world->hooks.prepare) world->hooks.prepare(world->hooks.user, world);
}

/* If the history lacks that tick, the mover meets the solids as they are now. */
void lp_world_tick_alone(lope_world *world, Mover *mover, uint64_t stamp) {
    Store *store = &world->collision.store;
    Moment *present = &world->history->present;
    const Moment *before = lp_history_at(world->history, stamp - 1);
    const Moment *after = lp_history_at(world->history, stamp);
    Phase phase = world->phase;
    bool taken = lp_moment_take(present, world), goes_back = taken && before && after;
    world->out_of_memory |= !taken;
    if (goes_back) lp_moment_place_solids(before, store), lp_moment_set_clock(before, world);
    world->phase = PHASE_TICK;
    world->replayed_mover = mover;
    decide(world);
    if (goes_back) lp_moment_place_solids(after, store);
    move_and_report(world);
    world->replayed_mover = NULL;
    world->phase = phase;
    if (goes_back) lp_moment_place_solids(present, store);
    lp_moment_set_clock(present, world);
}

static bool run(lope_world *world, double dt, size_t ticks, lope_error *error) {
    lp_events_begin_step(world);
    if (world->canvas) lp_canvas_begin_step(world);
    world->out_of_memory = ticks > 0 && !lp_scene_note_start(world);
    world->scene.sealed |= ticks > 0;
    lp_world_sweep(world);
    world->phase = PHASE_PREPARE;
    if (ticks > 0) run_phase(world, "prepare", prepare);
    world->phase = PHASE_TICK;
    if (ticks > 0) world->dt = dt;
    world->ticks_left = ticks;
    if (ticks > 1) for_each_mover(world, spread_root_motion);
    if (ticks == 0) for_each_mover(world, age_forces);
    lp_store_schedule(&world->collision.store, (double)ticks, world->blend < 1 ? world->blend : 0);
    while (world->ticks_left > 0 && !world->doomed) {
        world->ticks_left--;
        run_phase(world, "tick", tick);
    }
    world->phase = PHASE_IDLE;
    lp_world_shoot_cameras(world);
    bool out_of_memory = world->out_of_memory;
    if (world->doomed) lope_world_destroy(world);
    return !out_of_memory ||
           lp_fail(error, LOPE_ERROR_MEMORY,
                   "out of memory: a mover stopped or strayed, or an event was lost");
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

bool lope_world_draw_between(lope_world *world, double share, lope_error *error) {
    if (!lp_check_given(world, "the world", error)) return false;
    if (!(share >= 0 && share <= 1)) return lp_refuse(error, "share must be from 0 to 1");
    if (world->phase != PHASE_IDLE)
        return lp_fail(error, LOPE_ERROR_STATE, "the drawn poses cannot be changed inside a step");
    if (share == world->blend) return true;
    world->blend = share;
    lp_world_shoot_cameras(world);
    return true;
}
