/* lope run: plays a scene with no window, and reports what its movers did. */
#include "cli/subcommands.h"
#include "cli/watch_mode.h"
#include "plot/run_plot.h"
#include "plot/telemetry/summary.h"
#include "plot/telemetry/telemetry.h"
#include "stage/output.h"
#include "stage/progress.h"
#include "stage/recording/recorder.h"
#include "stage/saved_game.h"
#include "support/system/process.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

#define TIME_LIMIT 120.0    /* s, without --seconds */
#define IDLE_TIMEOUT 10.0   /* idle s that end a run: a behaviour may rest between orders */
#define MAX_SECONDS 86400.0 /* a day */
#define MAX_LAG 0.25        /* s of lag that --watch catches up on */

typedef struct RunJob {
    const char *scene;
    double seconds; /* NaN: until every order is done */
    double hz;
    double seed;
    bool live; /* --watch */
    bool colours_by_limit;
    SandboxOptions sandbox;
    SavedGame saved; /* --load */
    Outputs outputs;
    WatchMode watch;
    Stage stages[2]; /* an edited scene loads into the spare one, as it may fail */
    Stage *stage;
    lope_error fault; /* of the last load; empty if it was good */
} RunJob;

/* One playing of the scene. */
typedef struct Playback {
    Telemetry telemetry;
    Recorder recorder;
    size_t idle;         /* consecutive idle ticks */
    double origin;       /* on the wall clock: when the world's time was 0 */
    size_t stale_errors; /* errors that came before the last reload */
    bool replaced;       /* by a newer scene */
} Playback;

static bool read_run(char **argv, RunJob *run) {
    const char *colour = NULL;
    const ProgramOption options[] = {
        {"--seconds", .number = &run->seconds, .max = MAX_SECONDS},
        hz_option(&run->hz),
        seed_option(&run->seed),
        {"--svg", .file = &run->outputs.svg.path},
        colour_option(&colour),
        {"--csv", .file = &run->outputs.csv.path},
        {"--record", .file = &run->outputs.record},
        {"--load", .file = &run->outputs.loaded},
        {"--save", .file = &run->outputs.save.path},
        {"--watch", .flag = &run->live},
    };
    Words operands = {0};
    bool ok = stage_parse_arguments(&run->sandbox, argv, options, COUNT(options), &operands) &&
              read_colour(colour, &run->colours_by_limit) &&
              take_operand(&operands, "scene", &run->scene) &&
              outputs_check(&run->outputs, run->scene, "scene") &&
              (!run->live || outputs_check_sources(&run->outputs));
    free(operands.at);
    run->sandbox.keeps_drawings = run->outputs.svg.path || run->outputs.csv.path;
    return ok;
}

static bool load_saved_game(RunJob *run, lope_world *world) {
    RestoreNotes differences = {0};
    bool loaded = saved_game_load(&run->saved, world, &differences, &run->fault);
    FILE *commentary = outputs_commentary(&run->outputs);
    for (size_t i = 0; i < differences.count; i++) put(commentary, "note: %s\n", differences.at[i]);
    differences_free(&differences);
    return loaded;
}

/* Loads the scene into the spare stage. The previous stage stays open until the next load, because
 * the telemetry may still refer to it. */
static bool load(RunJob *run) {
    Stage *spare = &run->stages[run->stage == &run->stages[0]];
    stage_close(spare);
    spare->seed = (uint64_t)run->seed;
    run->fault = (lope_error){0};
    if (!stage_open(spare, &run->sandbox, run->hz, &run->fault) ||
        !lope_script_run_scene(spare->script, run->scene, &run->fault) ||
        !load_saved_game(run, spare->world)) {
        sources_free(&run->outputs.sources);
        return show_fault(run->fault.message);
    }
    if (run->outputs.refused) return false;
    run->stage = spare;
    return true;
}

/* ---- Playing ---- */

static void reload_saved_files(RunJob *run, Playback *playback) {
    if (watch_reload(&run->watch, run->stage)) {
        recorder_note_reload(&playback->recorder);
        playback->idle = 0;
        playback->stale_errors = playback->telemetry.errors;
    }
    if (!file_watch_saved(&run->watch.named)) return;
    if (isnan(run->seconds)) {
        playback->replaced = load(run);
    } else {
        watch_say(&run->watch, "not reloaded", run->scene, "with --seconds, a scene plays once");
    }
}

static bool must_end(const RunJob *run) {
    return interrupted() || run->outputs.refused;
}

static bool is_cut_short(const RunJob *run, const Playback *playback) {
    return playback->replaced || must_end(run);
}

/* Sleeps until the wall clock catches up with the world's time, reloading saved files meanwhile. */
static void keep_pace(RunJob *run, Playback *playback) {
    double time = lope_world_time(run->stage->world);
    playback->origin = fmax(playback->origin, clock_now() - time - MAX_LAG);
    do {
        clock_sleep(fmin(playback->origin + time - clock_now(), WATCH_PERIOD));
        reload_saved_files(run, playback);
    } while (clock_now() < playback->origin + time && !is_cut_short(run, playback));
}

/* Quiet ticks are not paced, so the final wait takes no real time. */
static void take_tick(RunJob *run, Playback *playback) {
    Activity activity = telemetry_record_tick(&playback->telemetry);
    playback->idle = activity == BUSY || !playback->telemetry.until_idle ? 0 : playback->idle + 1;
    if (run->live && activity != QUIET) keep_pace(run, playback);
}

static bool play(RunJob *run, Playback *playback) {
    Telemetry *telemetry = &playback->telemetry;
    double seconds = isnan(run->seconds) ? TIME_LIMIT : run->seconds;
    size_t ticks = ticks_in(seconds, run->hz);
    lope_error error;
    telemetry_begin(telemetry);
    for (size_t tick = 0; tick < ticks && (double)playback->idle < IDLE_TIMEOUT * run->hz; tick++) {
        progress_show("playing", (double)tick / run->hz, run->seconds, "s");
        if (!recorder_execute(&playback->recorder, telemetry->world,
                              (HostCommand){.kind = COMMAND_STEP}, &error))
            return show_fault(error.message);
        take_tick(run, playback);
        if (is_cut_short(run, playback)) break;
    }
    progress_wipe();
    return !playback->replaced && !run->outputs.refused;
}

/* ---- The outcome ---- */

/* Returns whether every goal was met. */
static bool report_all(const RunJob *run, const Telemetry *telemetry) {
    print_summary(outputs_commentary(&run->outputs), telemetry);
    bool had_time = isnan(run->seconds) && !interrupted();
    size_t missed = 0, count = telemetry->tracks.count;
    for (size_t i = 0; i < count; i++) {
        const Track *track = telemetry->tracks.at[i];
        missed += track->blocks || (track_is_under_way(track) && had_time);
    }
    if (count == 0) complain("%s adds no movers", run->scene);
    return missed == 0 || complain("%zu of %zu movers missed a goal", missed, count);
}

/* A run that has failed must not replace a good saved game, even under --watch. */
static bool draft_saved_game(RunJob *run, bool failed) {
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

static bool keep_outputs(RunJob *run, Playback *playback) {
    Outputs *outputs = &run->outputs;
    bool failed = playback->telemetry.errors > playback->stale_errors;
    if (failed && !run->live) {
        bool any = outputs->svg.path || outputs->csv.path || outputs->save.path;
        const char *unwritten =
            outputs->record ? ", so only the recording was written" : ", so no file was written";
        return complain("a script failed%s", any ? unwritten : "");
    }
    if (!telemetry_end(&playback->telemetry)) return false;
    if (outputs->svg.draft) draw_run_plot(outputs->svg.draft, &playback->telemetry, run->scene);
    bool saved = draft_saved_game(run, failed);
    return outputs_keep(outputs) && saved && (!failed || complain("a script failed"));
}

/* Plays the scene that is loaded, into outputs that are open. */
static bool play_and_report(RunJob *run) {
    Playback playback = {.origin = clock_now() - lope_world_time(run->stage->world),
                         .telemetry = {.world = run->stage->world,
                                       .script = run->stage->script,
                                       .colours_by_limit = run->colours_by_limit,
                                       .dt = 1 / run->hz,
                                       .csv = run->outputs.csv.draft,
                                       .sampled = run->outputs.svg.draft != NULL,
                                       .until_idle = isnan(run->seconds)}};
    recorder_begin(&playback.recorder, &run->outputs, run->stage->world, run->scene,
                   playback.telemetry.until_idle);
    if (run->live) watch_say(&run->watch, "playing", run->scene, "");
    bool ok = play(run, &playback);
    /* The recording is kept however the run ended, since a failure is most worth replaying. */
    bool recorded = recorder_end(&playback.recorder);
    if (ok) {
        /* A missed goal still gets its outputs. They are written before the summary, because a
         * closed pipe on standard output would kill the process. */
        bool kept = keep_outputs(run, &playback);
        ok = report_all(run, &playback.telemetry) && kept;
    }
    telemetry_free(&playback.telemetry);
    recorder_free(&playback.recorder);
    return ok && recorded;
}

/* Plays the scene that is loaded, and each newer one that is saved while it plays. */
static void play_latest(RunJob *run) {
    for (const Stage *played = NULL; run->stage != played && !must_end(run);) {
        played = run->stage;
        outputs_close(&run->outputs);
        if (outputs_open(&run->outputs)) play_and_report(run);
    }
}

static bool play_at_each_save(RunJob *run) {
    while (!must_end(run)) {
        watch_begin(&run->watch);
        if (load(run)) {
            play_latest(run);
            watch_rescan(&run->watch);
        }
        if (!must_end(run))
            watch_wait(&run->watch, run->stage, run->stage != NULL, run->fault.message);
    }
    return true;
}

static bool run_scene(RunJob *run) {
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
    return play_and_report(run);
}

static int run_main(char **argv) {
    RunJob run = {
        .seconds = NAN, .hz = lope_world_defaults().tick_rate, .sandbox = sandbox_defaults()};
    run.sandbox.outputs = &run.outputs;
    run.sandbox.interrupted = interrupted;
    int status = read_run(argv, &run) ? exit_status(run_scene(&run)) : EXIT_USAGE;
    status = outputs_status(&run.outputs, status);
    for (size_t i = 0; i < COUNT(run.stages); i++) stage_close(&run.stages[i]);
    outputs_free(&run.outputs);
    watch_free(&run.watch);
    free(run.saved.bytes.at);
    free(run.sandbox.roots.at);
    return status;
}

const Subcommand run_command = {
    "run",
    "SCENE [--seconds N] [--hz N] [--svg FILE] [--csv FILE] [OPTION...]",
    "lope run plays a scene, and prints a line for each mover.\n"
    "  --seconds N       run this long (default: until all orders end, at most 120 s)\n"
    "  --hz N            ticks a second, from 4 to 10000 (default: 60)\n"
    "  --seed N          of the random numbers (default: 0)\n"
    "  --svg FILE        draw the level and the trails, with speed, yaw rate and modes\n"
    "  --colour WHAT     of the trails: speed (default), or limited_by\n"
    "  --csv FILE        write a row for each mover and tick\n"
    "  --record FILE     write a recording as it goes, for lope replay\n"
    "  --save FILE       write the world as it is at the end, for --load\n"
    "  --load FILE       go on from a saved game, and say what has been edited since\n"
    "  --watch           play in real time, and take saved files as it goes; without\n"
    "                    --seconds, play again at each save, until Ctrl-C\n",
    run_main,
};
