/* lope run: plays a scene with no window, and reports what its movers did. */
#include "chronicle.h"
#include "clock.h"
#include "commands.h"
#include "output.h"
#include "picture.h"
#include "progress.h"
#include "text.h"
#include "watch.h"

#include <math.h>
#include <stdlib.h>

#define TIME_LIMIT 120.0    /* s, without --seconds */
#define PATIENCE 10.0       /* idle s that end a run: a behaviour may rest between orders */
#define MAX_SECONDS 86400.0 /* a day */
#define MAX_LAG 0.25        /* s that real time makes up for; a longer stall is let go */

typedef struct Run {
    const char *scene;
    double seconds; /* NaN: until every order is done */
    double hz;
    bool live; /* --watch */
    Sandbox sandbox;
    Outputs outputs;
    Watch watch;
    Stage stages[2]; /* a saved scene is loaded beside the one that plays, in case it is bad */
    Stage *stage;
    lope_error fault; /* of the last load; empty if it was good */
} Run;

/* One playing of the scene. */
typedef struct Take {
    Chronicle chronicle;
    size_t quiet, idle; /* ticks in a row */
    double origin;      /* on the wall clock: when the world's time was 0 */
    double next_look;   /* likewise, at the scene's file */
    size_t cured;       /* errors that came before the last reload */
    bool replaced;      /* by a newer scene */
} Take;

static bool read_run(char **words, Run *run) {
    const Option options[] = {
        {"--seconds", .number = &run->seconds, .max = MAX_SECONDS},
        {"--hz", .number = &run->hz, .min = MIN_HZ, .max = MAX_HZ},
        {"--svg", .file = &run->outputs.svg.path},
        {"--csv", .file = &run->outputs.csv.path},
        {"--watch", .flag = &run->live},
    };
    Words operands = {0};
    bool ok = sandbox_read_words(&run->sandbox, words, options, COUNT(options), &operands) &&
              take_operand(&operands, "scene", &run->scene) &&
              outputs_spare(&run->outputs, run->scene, "scene");
    free(operands.at);
    return ok;
}

/* The stage before is kept until the next load, since a chronicle may still refer to it. */
static bool load(Run *run) {
    Stage *spare = &run->stages[run->stage == &run->stages[0]];
    stage_close(spare);
    run->fault = (lope_error){0};
    if (!stage_open(spare, &run->sandbox, run->hz, &run->fault) ||
        !lope_script_run_scene(spare->script, run->scene, &run->fault))
        return show_fault(run->fault.message);
    run->stage = spare;
    return true;
}

/* ---- Playing ---- */

static void take_saves(Run *run, Take *take) {
    if (watch_take(&run->watch, run->stage)) {
        take->idle = 0;
        take->cured = take->chronicle.errors;
    }
    if (clock_now() < take->next_look) return;
    take->next_look = clock_now() + WATCH_PERIOD;
    if (!watch_saved(&run->watch)) return;
    if (isnan(run->seconds)) {
        take->replaced = load(run);
    } else {
        watch_say(&run->watch, "not reloaded", run->scene, "with --seconds, a scene plays once");
    }
}

static bool is_cut_short(const Take *take) {
    return take->replaced || interrupted();
}

/* Lets the wall clock catch up with the world's, and takes saved files meanwhile. */
static void keep_pace(Run *run, Take *take) {
    double time = lope_world_time(run->stage->world);
    take->origin = fmax(take->origin, clock_now() - time - MAX_LAG);
    do {
        clock_sleep(fmin(take->origin + time - clock_now(), WATCH_PERIOD));
        take_saves(run, take);
    } while (clock_now() < take->origin + time && !is_cut_short(take));
}

/* Quiet ticks are recorded only once something follows them, so the wait at the end leaves no
 * trace in the table or the picture. Nor does it take real time. */
static void record_tick(Run *run, Take *take, bool first) {
    bool until_done = isnan(run->seconds);
    if (until_done && !first && chronicle_is_quiet(&take->chronicle)) {
        take->quiet++;
        take->idle++;
        return;
    }
    bool busy = chronicle_take(&take->chronicle, take->quiet);
    take->idle = busy || !until_done ? 0 : take->idle + 1;
    take->quiet = 0;
    if (run->live) keep_pace(run, take);
}

static bool play(Run *run, Take *take) {
    Chronicle *chronicle = &take->chronicle;
    double seconds = isnan(run->seconds) ? TIME_LIMIT : run->seconds;
    size_t ticks = ticks_in(seconds, run->hz);
    lope_error error;
    chronicle_begin(chronicle);
    for (size_t tick = 0; tick < ticks && (double)take->idle < PATIENCE * run->hz; tick++) {
        progress_show("playing", (double)tick / run->hz, run->seconds, "s");
        if (!lope_world_step(chronicle->world, chronicle->dt, &error))
            return show_fault(error.message);
        record_tick(run, take, tick == 0);
        if (is_cut_short(take)) break;
    }
    progress_wipe();
    return !take->replaced;
}

/* ---- The outcome ---- */

static void report(FILE *file, const Track *track) {
    lope_point end = track->now.position;
    Outcome outcome = track_outcome(track);
    put(file, "%s: %s%s; went %.1f m, top speed %.1f m/s", track->name, outcome.text, outcome.why,
        track->travelled, track->top_speed);
    if (track->arrivals > 1) put(file, ", %zu arrivals", track->arrivals);
    if (track->pivots) put(file, ", %zu pivot%s", track->pivots, track->pivots > 1 ? "s" : "");
    if (track->jumps) put(file, ", %zu jump%s", track->jumps, track->jumps > 1 ? "s" : "");
    put(file, "; ends at (%.2f, %.2f, %.2f)\n", rounded(end.x, 2), rounded(end.y, 2),
        rounded(end.z, 2));
}

/* Returns whether every goal was met. */
static bool report_all(const Run *run, const Chronicle *chronicle) {
    FILE *file = outputs_commentary(&run->outputs);
    bool had_time = isnan(run->seconds) && !interrupted();
    size_t missed = 0, count = chronicle->tracks.count;
    for (size_t i = 0; i < count; i++) {
        const Track *track = chronicle->tracks.at[i];
        report(file, track);
        missed += track->blocks || (track->now.order && !track->removed && had_time);
    }
    (void)fflush(file); /* so that the lines come before any complaint */
    if (count == 0) complain("%s adds no movers", run->scene);
    return missed == 0 || complain("%zu of %zu movers missed a goal", missed, count);
}

static bool keep_outputs(Run *run, Take *take) {
    Outputs *outputs = &run->outputs;
    bool failed = take->chronicle.errors > take->cured;
    if (failed && !run->live) {
        bool any = outputs->svg.path || outputs->csv.path;
        return complain("a script failed%s", any ? ", so no file was written" : "");
    }
    if (outputs->svg.draft) draw_picture(outputs->svg.draft, &take->chronicle, run->scene);
    return outputs_keep(outputs) && (!failed || complain("a script failed"));
}

/* Plays the scene that is loaded, into outputs that are open. */
static bool perform(Run *run) {
    Take take = {.origin = clock_now(),
                 .chronicle = {.world = run->stage->world,
                               .dt = 1 / run->hz,
                               .csv = run->outputs.csv.draft,
                               .sampled = run->outputs.svg.draft != NULL}};
    if (run->live) watch_say(&run->watch, "playing", run->scene, "");
    bool ok = play(run, &take);
    if (ok) {
        /* A miss is worth seeing. The files come first, since a reader of the lines may hang up. */
        bool kept = keep_outputs(run, &take);
        ok = report_all(run, &take.chronicle) && kept;
    }
    chronicle_free(&take.chronicle);
    return ok;
}

/* Plays the scene that is loaded, and each newer one that is saved while it plays. */
static void perform_latest(Run *run) {
    for (const Stage *played = NULL; run->stage != played && !interrupted();) {
        played = run->stage;
        outputs_close(&run->outputs);
        if (outputs_open(&run->outputs)) perform(run);
    }
}

static bool play_at_each_save(Run *run) {
    while (!interrupted()) {
        watch_begin(&run->watch);
        if (load(run)) {
            perform_latest(run);
            watch_pass_over_neighbours(&run->watch);
        }
        watch_wait(&run->watch, run->stage, run->stage != NULL, run->fault.message);
    }
    return true;
}

static bool run_scene(Run *run) {
    if (!outputs_open(&run->outputs)) return false;
    if (run->live) {
        run->watch.commentary = outputs_commentary(&run->outputs);
        if (!watch_add(&run->watch, run->scene)) return false;
        catch_interrupts();
        if (isnan(run->seconds)) return play_at_each_save(run);
    }
    return load(run) && perform(run);
}

static int run_main(char **words) {
    Run run = {
        .seconds = NAN, .hz = lope_world_defaults().tick_rate, .sandbox = sandbox_defaults()};
    int status = read_run(words, &run) ? exit_status(run_scene(&run)) : EXIT_USAGE;
    for (size_t i = 0; i < COUNT(run.stages); i++) stage_close(&run.stages[i]);
    outputs_close(&run.outputs);
    watch_free(&run.watch);
    free(run.sandbox.roots.at);
    return status;
}

const Command run_command = {
    "run",
    "SCENE [--seconds N] [--hz N] [--svg FILE] [--csv FILE] [--watch]",
    "lope run plays a scene, and prints a line for each mover.\n"
    "  --seconds N       run this long (default: until all orders end, at most 120 s)\n"
    "  --hz N            ticks a second, from 4 to 10000 (default: 60)\n"
    "  --svg FILE        draw the level and the trails, with speed, yaw rate and modes\n"
    "  --csv FILE        write a row for each mover and tick\n"
    "  --watch           play in real time, and take saved files as it goes; without\n"
    "                    --seconds, play again at each save, until Ctrl-C\n",
    run_main,
};
