/* lope run: plays a scene with no window, and reports what its movers did. */
#include "chronicle.h"
#include "clock.h"
#include "commands.h"
#include "output.h"
#include "picture.h"
#include "progress.h"
#include "recorder.h"
#include "saves.h"
#include "summary.h"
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
    double seed;
    bool live; /* --watch */
    Sandbox sandbox;
    SavedGame saved; /* --load */
    Outputs outputs;
    Watch watch;
    Stage stages[2]; /* a saved scene is loaded beside the one that plays, in case it is bad */
    Stage *stage;
    lope_error fault; /* of the last load; empty if it was good */
} Run;

/* One playing of the scene. */
typedef struct Take {
    Chronicle chronicle;
    Recorder recorder;
    size_t idle;      /* ticks in a row */
    double origin;    /* on the wall clock: when the world's time was 0 */
    double next_look; /* likewise, at the scene's file */
    size_t cured;     /* errors that came before the last reload */
    bool replaced;    /* by a newer scene */
} Take;

static bool read_run(char **words, Run *run) {
    const Option options[] = {
        {"--seconds", .number = &run->seconds, .max = MAX_SECONDS},
        hz_option(&run->hz),
        seed_option(&run->seed),
        {"--svg", .file = &run->outputs.svg.path},
        {"--csv", .file = &run->outputs.csv.path},
        {"--record", .file = &run->outputs.record},
        {"--load", .file = &run->outputs.loaded},
        {"--save", .file = &run->outputs.save.path},
        {"--watch", .flag = &run->live},
    };
    Words operands = {0};
    bool ok = sandbox_read_words(&run->sandbox, words, options, COUNT(options), &operands) &&
              take_operand(&operands, "scene", &run->scene) &&
              outputs_spare(&run->outputs, run->scene, "scene") &&
              (!run->live || outputs_spare_sources(&run->outputs));
    free(operands.at);
    return ok;
}

static bool load_saved_game(Run *run, lope_world *world) {
    Differences differences = {0};
    bool loaded = saved_game_load(&run->saved, world, &differences, &run->fault);
    FILE *commentary = outputs_commentary(&run->outputs);
    for (size_t i = 0; i < differences.count; i++) put(commentary, "note: %s\n", differences.at[i]);
    differences_free(&differences);
    return loaded;
}

/* The stage before is kept until the next load, since a chronicle may still refer to it. */
static bool load(Run *run) {
    Stage *spare = &run->stages[run->stage == &run->stages[0]];
    stage_close(spare);
    spare->seed = (uint64_t)run->seed;
    run->fault = (lope_error){0};
    if (!stage_open(spare, &run->sandbox, run->hz, &run->fault) ||
        !lope_script_run_scene(spare->script, run->scene, &run->fault) ||
        !load_saved_game(run, spare->world))
        return show_fault(run->fault.message);
    if (run->outputs.refused) return false;
    run->stage = spare;
    return true;
}

/* ---- Playing ---- */

static void take_saves(Run *run, Take *take) {
    if (watch_take(&run->watch, run->stage)) {
        recorder_note_reload(&take->recorder);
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

static bool must_end(const Run *run) {
    return interrupted() || run->outputs.refused;
}

static bool is_cut_short(const Run *run, const Take *take) {
    return take->replaced || must_end(run);
}

/* Lets the wall clock catch up with the world's, and takes saved files meanwhile. */
static void keep_pace(Run *run, Take *take) {
    double time = lope_world_time(run->stage->world);
    take->origin = fmax(take->origin, clock_now() - time - MAX_LAG);
    do {
        clock_sleep(fmin(take->origin + time - clock_now(), WATCH_PERIOD));
        take_saves(run, take);
    } while (clock_now() < take->origin + time && !is_cut_short(run, take));
}

/* The wait at the end takes no real time. */
static void take_tick(Run *run, Take *take) {
    Activity activity = chronicle_take(&take->chronicle);
    take->idle = activity == BUSY || !take->chronicle.until_idle ? 0 : take->idle + 1;
    if (run->live && activity != QUIET) keep_pace(run, take);
}

static bool play(Run *run, Take *take) {
    Chronicle *chronicle = &take->chronicle;
    double seconds = isnan(run->seconds) ? TIME_LIMIT : run->seconds;
    size_t ticks = ticks_in(seconds, run->hz);
    lope_error error;
    chronicle_begin(chronicle);
    for (size_t tick = 0; tick < ticks && (double)take->idle < PATIENCE * run->hz; tick++) {
        progress_show("playing", (double)tick / run->hz, run->seconds, "s");
        if (!recorder_call(&take->recorder, chronicle->world, (Call){.kind = CALL_STEP}, &error))
            return show_fault(error.message);
        take_tick(run, take);
        if (is_cut_short(run, take)) break;
    }
    progress_wipe();
    return !take->replaced && !run->outputs.refused;
}

/* ---- The outcome ---- */

/* Returns whether every goal was met. */
static bool report_all(const Run *run, const Chronicle *chronicle) {
    print_summary(outputs_commentary(&run->outputs), chronicle);
    bool had_time = isnan(run->seconds) && !interrupted();
    size_t missed = 0, count = chronicle->tracks.count;
    for (size_t i = 0; i < count; i++) {
        const Track *track = chronicle->tracks.at[i];
        missed += track->blocks || (track->now.order && !track->removed && had_time);
    }
    if (count == 0) complain("%s adds no movers", run->scene);
    return missed == 0 || complain("%zu of %zu movers missed a goal", missed, count);
}

/* A run that has failed must not replace a good saved game, even under --watch. */
static bool draft_saved_game(Run *run, bool failed) {
    Output *save = &run->outputs.save;
    lope_error error = {.message = "a script failed"};
    if (!save->draft || (!failed && write_world(save->draft, run->stage->world, &error)))
        return true;
    output_close(save);
    char *why = text_clean(error.message);
    complain("%s was not written: %s", save->path, why);
    free(why);
    return false;
}

static bool keep_outputs(Run *run, Take *take) {
    Outputs *outputs = &run->outputs;
    bool failed = take->chronicle.errors > take->cured;
    if (failed && !run->live) {
        bool any = outputs->svg.path || outputs->csv.path || outputs->save.path;
        const char *unwritten =
            outputs->record ? ", so only the recording was written" : ", so no file was written";
        return complain("a script failed%s", any ? unwritten : "");
    }
    if (outputs->svg.draft) draw_picture(outputs->svg.draft, &take->chronicle, run->scene);
    bool saved = draft_saved_game(run, failed);
    return outputs_keep(outputs) && saved && (!failed || complain("a script failed"));
}

/* Plays the scene that is loaded, into outputs that are open. */
static bool perform(Run *run) {
    Take take = {.origin = clock_now() - lope_world_time(run->stage->world),
                 .chronicle = {.world = run->stage->world,
                               .dt = 1 / run->hz,
                               .csv = run->outputs.csv.draft,
                               .sampled = run->outputs.svg.draft != NULL,
                               .until_idle = isnan(run->seconds)}};
    recorder_begin(&take.recorder, &run->outputs, run->stage->world, run->scene,
                   take.chronicle.until_idle);
    if (run->live) watch_say(&run->watch, "playing", run->scene, "");
    bool ok = play(run, &take);
    /* It is kept however the run ended: a failure is what is most worth replaying. */
    bool recorded = recorder_end(&take.recorder);
    if (ok) {
        /* A miss is worth seeing. The files come first, since a reader of the lines may hang up. */
        bool kept = keep_outputs(run, &take);
        ok = report_all(run, &take.chronicle) && kept;
    }
    chronicle_free(&take.chronicle);
    recorder_free(&take.recorder);
    return ok && recorded;
}

/* Plays the scene that is loaded, and each newer one that is saved while it plays. */
static void perform_latest(Run *run) {
    for (const Stage *played = NULL; run->stage != played && !must_end(run);) {
        played = run->stage;
        outputs_close(&run->outputs);
        if (outputs_open(&run->outputs)) perform(run);
    }
}

static bool play_at_each_save(Run *run) {
    while (!must_end(run)) {
        watch_begin(&run->watch);
        if (load(run)) {
            perform_latest(run);
            watch_pass_over_neighbours(&run->watch);
        }
        if (!must_end(run))
            watch_wait(&run->watch, run->stage, run->stage != NULL, run->fault.message);
    }
    return true;
}

static bool run_scene(Run *run) {
    run->saved.path = run->outputs.loaded;
    if (!saved_game_read(&run->saved) || !outputs_open(&run->outputs)) return false;
    if (run->live) {
        run->watch.commentary = outputs_commentary(&run->outputs);
        if (!watch_add(&run->watch, run->scene)) return false;
        catch_interrupts();
        if (isnan(run->seconds)) return play_at_each_save(run);
    }
    if (!load(run)) return false;
    if (run->outputs.record) catch_interrupts();
    return perform(run);
}

static int run_main(char **words) {
    Run run = {
        .seconds = NAN, .hz = lope_world_defaults().tick_rate, .sandbox = sandbox_defaults()};
    run.sandbox.outputs = &run.outputs;
    int status = read_run(words, &run) ? exit_status(run_scene(&run)) : EXIT_USAGE;
    status = outputs_status(&run.outputs, status);
    for (size_t i = 0; i < COUNT(run.stages); i++) stage_close(&run.stages[i]);
    outputs_free(&run.outputs);
    watch_free(&run.watch);
    free(run.saved.bytes.at);
    free(run.sandbox.roots.at);
    return status;
}

const Command run_command = {
    "run",
    "SCENE [--seconds N] [--hz N] [--svg FILE] [--csv FILE] [OPTION...]",
    "lope run plays a scene, and prints a line for each mover.\n"
    "  --seconds N       run this long (default: until all orders end, at most 120 s)\n"
    "  --hz N            ticks a second, from 4 to 10000 (default: 60)\n"
    "  --seed N          of the random numbers (default: 0)\n"
    "  --svg FILE        draw the level and the trails, with speed, yaw rate and modes\n"
    "  --csv FILE        write a row for each mover and tick\n"
    "  --record FILE     write a recording as it goes, for lope replay\n"
    "  --save FILE       write the world as it is at the end, for --load\n"
    "  --load FILE       go on from a saved game, and say what has been edited since\n"
    "  --watch           play in real time, and take saved files as it goes; without\n"
    "                    --seconds, play again at each save, until Ctrl-C\n",
    run_main,
};
