#include "cli/reach_trials.h"

#include "stage/progress.h"
#include "support/geometry.h"
#include "support/system/process.h"

#define SAME_PLACE 1e-3      /* m */
#define MIN_TIME_LIMIT 12.0  /* s, to allow for pivots and slow behaviours */
#define MAX_TIME_LIMIT 120.0 /* s */
#define DRAWN_LAPS 1.5       /* of an orbit: more would hide the map */

/* ---- The body ---- */

static double setting(const lope_tuning *tuning, const char *key) {
    double value = 0;
    lope_tuning_get(tuning, key, &value, NULL);
    return value;
}

/* MIN_TIME_LIMIT, plus twice the time for one turning circle and the way to the far corner. */
static double time_limit_for(const lope_tuning *tuning, const ReachGrid *grid) {
    double speed = setting(tuning, "max_speed"), corner = M_SQRT2 * grid->steps * grid->spacing;
    double lap = fmax(360 / setting(tuning, "turn_rate"),
                      2 * M_PI * setting(tuning, "min_turn_radius") / speed);
    return fmin(ceil(MIN_TIME_LIMIT + 2 * (lap + corner / speed)), MAX_TIME_LIMIT);
}

bool reach_measure_body(ReachMap *map, const ReachGrid *grid, Stage *stage, lope_error *error) {
    lope_world *world = stage->world;
    lope_mover mover = stage_add_body(stage, map->tuning, 0, error);
    if (!mover.id) return false;
    const lope_tuning *tuning = lope_mover_tuning(world, mover);
    map->radius = setting(tuning, "radius");
    map->length = fmax(setting(tuning, "length"), 2 * map->radius);
    map->speed = isnan(grid->speed) ? setting(tuning, "max_speed") : grid->speed;
    map->time_limit = time_limit_for(tuning, grid);
    if (setting(tuning, "strafe") != 0 && setting(tuning, "min_turn_radius") == 0) return true;
    /* The steering facts are updated when an order is given. */
    lope_mover_set_velocity(world, mover, (lope_vec){0, 0, -map->speed}, NULL);
    lope_mover_go_to(world, mover, (lope_point){0, 0, -1}, NULL, NULL);
    map->turn_radius = lope_steering_facts(lope_mover_steering(world, mover))->turn_radius;
    return true;
}

/* ---- One trial ---- */

typedef struct TrialRun {
    lope_world *world;
    lope_mover mover;
    Trial *trial;
    double dt;
    bool traced;
    /* As of the last tick: */
    lope_point place;
    double speed;
    bool on_order; /* its order was still to the trial's goal */
    double laps;   /* round the goal, with their sign */
} TrialRun;

static lope_point on_map(lope_point point) {
    return (lope_point){point.x, -point.z, 0};
}

static const lope_facts *facts_of(const TrialRun *run) {
    return lope_steering_facts(lope_mover_steering(run->world, run->mover));
}

static lope_point place_of(const TrialRun *run) {
    return on_map(lope_mover_position(run->world, run->mover));
}

static bool is_on_order(const TrialRun *run) {
    const lope_facts *facts = facts_of(run);
    return lope_mover_order(run->world, run->mover) && facts->has_goal &&
           vec_distance(on_map(facts->goal), run->trial->goal) < SAME_PLACE;
}

/* Checks the position, because an `arrive` event may belong to an order that a behaviour gave in
 * this tick. The tolerance includes one tick of travel, for a body that runs through its goal. */
static bool is_at_goal(const TrialRun *run) {
    lope_point goal = run->trial->goal;
    double miss = fmin(vec_distance(run->place, goal), vec_distance(place_of(run), goal));
    double within = setting(lope_mover_tuning(run->world, run->mover), "arrive_radius");
    double speed = fmax(run->speed, lope_mover_speed(run->world, run->mover));
    return miss <= within + speed * run->dt + SAME_PLACE;
}

/* Returns whether the trial is over. */
static bool read_events(const TrialRun *run) {
    Trial *trial = run->trial;
    const lope_event *event = NULL;
    for (size_t i = 0; (event = lope_world_event(run->world, i)); i++) {
        if (event->mover.id != run->mover.id) continue;
        trial->pivots += event->kind == LOPE_EVENT_PIVOT_START;
        bool arrived = event->kind == LOPE_EVENT_ARRIVE && is_at_goal(run);
        if (!run->on_order || !(arrived || event->kind == LOPE_EVENT_BLOCKED)) continue;
        trial->result = arrived ? RESULT_REACHED : RESULT_BLOCKED;
        return true;
    }
    return false;
}

static void measure_tick(TrialRun *run) {
    Trial *trial = run->trial;
    run->on_order = is_on_order(run);
    if (!lope_mover_valid(run->world, run->mover)) return;
    lope_point place = place_of(run);
    lope_vec from = vec_sub(run->place, trial->goal), to = vec_sub(place, trial->goal);
    run->laps += atan2(vec_cross(from, to).z, vec_dot(from, to)) / (2 * M_PI);
    trial->travelled += vec_distance(run->place, place);
    trial->turned += fabs(facts_of(run)->yaw_rate) * run->dt;
    if (run->traced && fabs(run->laps) < DRAWN_LAPS) LIST_ADD(trial->trail, place);
    run->place = place;
    run->speed = lope_mover_speed(run->world, run->mover);
}

static bool simulate(TrialRun *run, const ReachGrid *grid, const Stage *stage) {
    Trial *trial = run->trial;
    lope_error error;
    size_t ticks = ticks_in(grid->seconds, grid->hz);
    if (run->traced) LIST_ADD(trial->trail, run->place);
    for (size_t tick = 1; tick <= ticks; tick++) {
        if (!lope_world_step(stage->world, run->dt, &error)) return show_fault(error.message);
        if (stage_error(stage)) return false; /* the log has shown it */
        bool over = read_events(run);
        measure_tick(run);
        trial->time = (double)tick * run->dt;
        if (over) return true;
    }
    bool circled = fabs(run->laps) >= 1;
    trial->result = !run->on_order ? RESULT_DIVERTED : circled ? RESULT_ORBIT : RESULT_SLOW;
    return true;
}

static lope_mover start_trial(Stage *stage, const ReachMap *map, const ReachGrid *grid,
                              lope_point goal, lope_error *error) {
    lope_order_def order = lope_order_defaults();
    order.stop = grid->stop;
    lope_mover mover = stage_add_body(stage, map->tuning, map->speed, error);
    bool sent = mover.id && lope_mover_go_to(stage->world, mover, (lope_point){goal.x, 0, -goal.y},
                                             &order, error);
    return sent ? mover : (lope_mover){0};
}

/* Each trial has its own world and interpreter, so that no time, random stream, module variable or
 * added object carries over from another trial. */
static bool run_trial(Trial *trial, bool traced, const ReachMap *map, const ReachGrid *grid,
                      const SandboxOptions *sandbox) {
    lope_error error;
    Stage stage = {.muted = true}; /* the output of loading was shown already */
    TrialRun run = {.trial = trial,
                    .dt = 1 / grid->hz,
                    .traced = traced,
                    .speed = map->speed,
                    .on_order = true};
    if (stage_open(&stage, sandbox, grid->hz, &error))
        run.mover = start_trial(&stage, map, grid, trial->goal, &error);
    run.world = stage.world;
    stage.muted = false;
    const char *fault = run.mover.id ? stage_error(&stage) : error.message;
    bool ok = fault ? show_fault(fault) : simulate(&run, grid, &stage);
    stage_close(&stage);
    return ok;
}

/* ---- The whole grid ---- */

/* Whether a goal's trail is drawn. Three are: one close beside the body, one ahead and one
 * behind. */
static bool is_traced(const ReachGrid *grid, int right, int ahead) {
    static const double shares[][2] = {{0.4, 0}, {-0.7, 0.8}, {-0.3, -0.7}};
    for (size_t i = 0; i < COUNT(shares); i++)
        if (right == lround(shares[i][0] * grid->steps) &&
            ahead == lround(shares[i][1] * grid->steps))
            return true;
    return false;
}

static void tally(ReachMap *map, const Trial *trial) {
    size_t count = ++map->counts[trial->result];
    if (trial->result != RESULT_REACHED) return;
    map->mean += (trial->time - map->mean) / (double)count;
    map->worst = fmax(map->worst, trial->time);
}

bool reach_run_trials(ReachMap *map, const ReachGrid *grid, const SandboxOptions *sandbox) {
    int steps = grid->steps, side = 2 * steps + 1;
    bool ok = true;
    for (int cell = 0; ok && cell < side * side; cell++) {
        int right = cell % side - steps, ahead = steps - cell / side;
        if (right == 0 && ahead == 0) continue;
        progress_show("reaching", (double)map->trials.count, side * side - 1, "goals");
        Trial trial = {.goal = {right * grid->spacing, ahead * grid->spacing, 0}};
        ok = !interrupted() && run_trial(&trial, is_traced(grid, right, ahead), map, grid, sandbox);
        LIST_ADD(map->trials, trial);
        tally(map, &trial);
    }
    progress_wipe();
    return ok;
}
