/* lope replay: plays a recording again, and finds the first tick that differs. */
#include "cli/subcommands.h"
#include "plot/run_plot.h"
#include "plot/telemetry/summary.h"
#include "stage/output.h"
#include "stage/progress.h"
#include "stage/recording/handle_index.h"
#include "stage/stage.h"
#include "support/paths.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef unsigned long long Tick; /* from 1; 0 is the start */

typedef struct Divergence {
    bool found;
    Tick tick;
    char text[512];
} Divergence;

typedef struct Replay {
    const char *path;
    char *found;             /* `path`, or the .part file beside it */
    const char *other_scene; /* --scene */
    char *scene;
    SandboxOptions sandbox;
    Outputs outputs;
    Recording recording;
    bool colours_by_limit;
    bool edited; /* a source file has changed since the recording */

    Stage stage;
    Telemetry telemetry;
    HandleIndex handles;
    Hashes hashes;
    Tick ticks, compared;
    Tick last_compared;
    bool has_matched; /* some tick's hashes were as recorded */
    Divergence of_world, of_mover;
} Replay;

static bool read_replay(char **argv, Replay *replay) {
    const char *colour = NULL;
    const ProgramOption options[] = {
        {"--scene", .file = &replay->other_scene},
        {"--svg", .file = &replay->outputs.svg.path},
        colour_option(&colour),
        {"--csv", .file = &replay->outputs.csv.path},
    };
    Words operands = {0};
    bool ok = stage_parse_arguments(&replay->sandbox, argv, options, COUNT(options), &operands) &&
              read_colour(colour, &replay->colours_by_limit) &&
              take_operand(&operands, "recording", &replay->path) &&
              outputs_check(&replay->outputs, replay->path, "recording");
    free(operands.at);
    replay->sandbox.keeps_drawings = replay->outputs.svg.path || replay->outputs.csv.path;
    return ok;
}

/* ---- The scene and build that made the recording ---- */

static bool find_scene(Replay *replay) {
    char *place = path_followed(replay->found), *full = path_beside(place, replay->recording.scene);
    replay->scene = replay->other_scene ? copy_text(replay->other_scene) : path_from("", full);
    free(place);
    free(full);
    if (access(replay->scene, R_OK) == 0) return true;
    const char *why = strerror(errno);
    char *name = text_clean(replay->scene);
    complain("cannot read %s, the scene of %s: %s; say where it is with --scene", name,
             replay->path, why);
    free(name);
    return false;
}

static void note(Replay *replay, const char *before, const char *name, const char *after) {
    char *clean = text_clean(name);
    put(outputs_commentary(&replay->outputs), "note: %s%s%s\n", before, clean, after);
    free(clean);
}

static bool is_other_release(const Recording *recording) {
    return strcmp(recording->release, lope_version()) != 0;
}

static bool lope_has_changed(const Recording *recording) {
    return is_other_release(recording) || (strcmp(recording->build, UNKNOWN_BUILD) != 0 &&
                                           strcmp(recording->build, source_digest) != 0);
}

static void note_edit(Replay *replay, const char *name, const char *how) {
    note(replay, "", name, how);
    replay->edited = true;
}

/* Opens only the files that the scene names, never a path taken from the recording's list. */
static void note_changes(Replay *replay) {
    const Recording *recording = &replay->recording;
    if (is_other_release(recording))
        note(replay, "it was recorded by Lope ", recording->release,
             ", and this is " LOPE_VERSION "; hashes can be compared only within one build");
    Sources now = outputs_take_sources(&replay->outputs, replay->scene);
    for (size_t i = 0; i < recording->sources.count; i++) {
        const SourceFile *old = &recording->sources.at[i];
        const SourceFile *new = i == 0 ? now.at : source_named(&now, old->name);
        if (!new) note_edit(replay, old->name, " is missing, or is no longer used");
        if (new &&new->checksum != old->checksum)
            note_edit(replay, new->name, " has changed since it was recorded");
    }
    sources_free(&now);
}

/* ---- Comparing ---- */

static void name_mover(Replay *replay, size_t index, size_t others) {
    Divergence *divergence = &replay->of_mover;
    const char *name = lope_mover_name(replay->stage.world, replay->handles.movers.at[index]);
    char *clean = text_clean(name ? name : "");
    char *who = name ? format_text("%.*s", (int)text_prefix(clean, 80), clean)
                     : format_text("mover %zu", index + 1);
    (void)snprintf(divergence->text, sizeof divergence->text, others ? "%s, and %zu more" : "%s",
                   who, others);
    free(who);
    free(clean);
}

static bool movers_differ(Replay *replay, const Hashes *recorded) {
    const Hashes *now = &replay->hashes;
    if (now->movers.count != recorded->movers.count) {
        (void)snprintf(replay->of_mover.text, sizeof replay->of_mover.text,
                       "the number of movers, which is %zu and was %zu", now->movers.count,
                       recorded->movers.count);
        return true;
    }
    size_t first = 0, count = 0;
    for (size_t i = now->movers.count; i-- > 0;)
        if (now->movers.at[i] != recorded->movers.at[i]) first = i, count++;
    if (count) name_mover(replay, first, count - 1);
    return count > 0;
}

static void compare(Replay *replay, const Hashes *recorded) {
    Divergence *of_world = &replay->of_world, *of_mover = &replay->of_mover;
    lope_error error;
    replay->compared += replay->ticks > replay->last_compared;
    replay->last_compared = replay->ticks;
    if (of_mover->found) return;
    of_mover->tick = replay->ticks;
    if (handle_index_hash(&replay->handles, replay->stage.world, &replay->hashes, &error)) {
        of_mover->found = movers_differ(replay, recorded);
    } else {
        of_mover->found = true;
        (void)snprintf(of_mover->text, sizeof of_mover->text, "%.500s", error.message);
    }
    if (!of_world->found && (of_mover->found || replay->hashes.world != recorded->world))
        *of_world = (Divergence){true, replay->ticks, "the world, apart from its movers"};
    replay->has_matched |= !of_world->found;
}

/* ---- Playing ---- */

/* After a divergence a command may fail, for example because its mover is gone. Only a failed step
 * ends the replay. */
static bool execute(Replay *replay, HostCommand command) {
    lope_world *world = replay->stage.world;
    lope_error error;
    uint64_t before = lope_world_stats(world)->ticks;
    command = handle_index_decode(&replay->handles, world, command);
    if (!command_execute(world, &command, &error) && command_takes_time(&command))
        return show_fault(error.message);
    if (lope_world_stats(world)->ticks == before) return true;
    replay->ticks++;
    telemetry_record_tick(&replay->telemetry);
    return true;
}

static bool play(Replay *replay) {
    const Recording *recording = &replay->recording;
    RecordingEntry entry = {0};
    bool ok = true;
    for (size_t place = 0; ok && recording_next(recording, &place, &entry);) {
        progress_show("replaying", (double)replay->ticks / recording->hz, 0, "s");
        if (entry.command.kind) {
            ok = execute(replay, entry.command) && !replay->outputs.refused;
        } else {
            compare(replay, &entry.hashes);
        }
    }
    progress_wipe();
    free(entry.hashes.movers.at);
    return ok;
}

/* ---- The verdict ---- */

static void print_divergence(FILE *file, const char *lead, const Divergence *divergence,
                             double hz) {
    put(file, "%s at tick %llu (%.2f s): %s\n", lead, divergence->tick,
        (double)divergence->tick / hz, divergence->text);
}

static void name_versions(FILE *file, const Recording *recording) {
    char *release = text_clean(recording->release);
    put(file, "Lope itself is not the version that made the recording: ");
    if (is_other_release(recording)) {
        put(file, "that was Lope %s, and this is %s", release, lope_version());
    } else {
        char *build = text_clean(recording->build);
        put(file, "that was build %s of Lope %s, and this is build %s", build, release,
            source_digest);
        free(build);
    }
    free(release);
}

static void blame_lope(FILE *file, const Replay *replay) {
    name_versions(file, &replay->recording);
    put(file, ". A fix in Lope can change how a scene plays, or only its hashes, so %s\n",
        replay->edited
            ? "the cause may be that or the edits noted above"
            : "a difference is to be expected, and the files that it lists are unchanged");
}

/* Another build may hash differently, so its hashes count only if those of tick 0 match. */
static bool cannot_compare(const Replay *replay) {
    return !replay->has_matched && lope_has_changed(&replay->recording);
}

static void print_no_verdict(FILE *file, const Replay *replay) {
    put(file, "all %llu ticks were played, but whether they went as recorded is not known\n",
        replay->ticks);
    name_versions(file, &replay->recording);
    put(file, ". A hash means something only within one build, so these cannot be compared. "
              "To compare the motion, replay it with --csv in both\n");
}

static void explain(FILE *file, const Replay *replay) {
    Tick tick = replay->of_world.tick;
    Tick reloaded = replay->recording.reloaded, rewound = replay->recording.rewound;
    bool upgraded = lope_has_changed(&replay->recording);
    if (upgraded) blame_lope(file, replay);
    if (reloaded && (reloaded <= tick || replay->edited)) {
        put(file,
            "a file was reloaded before tick %llu of the recording, and a replay reloads none\n",
            reloaded);
    } else if (rewound && rewound <= tick && !replay->edited && !upgraded) {
        put(file,
            "it was rewound to before tick %llu; 'lope check' finds a behaviour that hides "
            "state from a rewind\n",
            rewound);
    }
}

static bool give_verdict(const Replay *replay) {
    FILE *file = outputs_commentary(&replay->outputs);
    const Divergence *of_world = &replay->of_world, *of_mover = &replay->of_mover;
    double hz = replay->recording.hz;
    if (cannot_compare(replay)) {
        print_no_verdict(file, replay);
    } else if (of_world->found) {
        bool at_once = of_mover->found && of_mover->tick == of_world->tick;
        print_divergence(file, "first differs", at_once ? of_mover : of_world, hz);
        if (of_mover->found && !at_once) print_divergence(file, "and then", of_mover, hz);
        explain(file, replay);
    } else if (replay->compared < replay->ticks) {
        put(file, "no difference was found, but %llu of %llu ticks were recorded with no hashes\n",
            replay->ticks - replay->compared, replay->ticks);
    } else {
        put(file, "the same as recorded on all %llu ticks (%.2f s)\n", replay->ticks,
            (double)replay->ticks / hz);
    }
    if (replay->recording.truncated)
        put(file,
            "the recording was cut short after tick %llu (%.2f s): its run was killed, crashed or "
            "is still going, or the file is incomplete\n",
            replay->ticks, (double)replay->ticks / hz);
    return cannot_compare(replay) || (!of_world->found && replay->compared == replay->ticks);
}

/* The outputs are written even after a behaviour's error, which may be the bug that was
 * recorded. */
static bool perform(Replay *replay) {
    Outputs *outputs = &replay->outputs;
    Telemetry *telemetry = &replay->telemetry;
    *telemetry = (Telemetry){.world = replay->stage.world,
                             .script = replay->stage.script,
                             .colours_by_limit = replay->colours_by_limit,
                             .dt = 1 / replay->recording.hz,
                             .csv = outputs->csv.draft,
                             .sampled = outputs->svg.draft != NULL,
                             .until_idle = replay->recording.until_idle};
    telemetry_begin(telemetry);
    if (!play(replay) || !telemetry_end(telemetry)) return false;
    if (outputs->svg.draft) draw_run_plot(outputs->svg.draft, telemetry, replay->scene);
    bool kept = outputs_keep(outputs);
    print_summary(outputs_commentary(outputs), telemetry);
    return give_verdict(replay) && kept;
}

static int replay_file(Replay *replay) {
    lope_error error;
    replay->found = recording_file_find(replay->path);
    if (strcmp(replay->found, replay->path) != 0) {
        if (!outputs_check(&replay->outputs, replay->found, "recording")) return EXIT_USAGE;
        note(replay, "the run never ended, so its recording is still ", replay->found, "");
    }
    if (!recording_read(&replay->recording, replay->found, &error))
        return exit_status(complain("cannot replay %s: %s", replay->path, error.message));
    if (!find_scene(replay)) return EXIT_FAULT;
    if (!outputs_check(&replay->outputs, replay->scene, "scene")) return EXIT_USAGE;
    if (!outputs_open(&replay->outputs)) return EXIT_FAULT;
    note_changes(replay);
    replay->stage.seed = replay->recording.seed;
    if (!stage_open(&replay->stage, &replay->sandbox, replay->recording.hz, &error) ||
        !lope_script_run_scene(replay->stage.script, replay->scene, &error))
        return exit_status(show_fault(error.message));
    return exit_status(!replay->outputs.refused && perform(replay));
}

static int replay_main(char **argv) {
    Replay replay = {.sandbox = sandbox_defaults()};
    replay.sandbox.outputs = &replay.outputs;
    int status = read_replay(argv, &replay) ? replay_file(&replay) : EXIT_USAGE;
    status = outputs_status(&replay.outputs, status);
    telemetry_free(&replay.telemetry);
    stage_close(&replay.stage);
    outputs_free(&replay.outputs);
    recording_free(&replay.recording);
    handle_index_free(&replay.handles);
    free(replay.hashes.movers.at);
    free(replay.found);
    free(replay.scene);
    free(replay.sandbox.roots.at);
    return status;
}

const Subcommand replay_command = {
    "replay",
    "RECORDING [--scene FILE] [--svg FILE] [--csv FILE]",
    "lope replay plays what --record wrote, and names the first tick and mover that\n"
    "differ. It exits with 1 if any does.\n"
    "  --scene FILE      play this scene (default: the one that the recording names)\n"
    "  --svg FILE, --csv FILE, --colour WHAT\n"
    "                    as for lope run\n",
    replay_main,
};
