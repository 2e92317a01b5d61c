/* lope run: plays a scene with no window, and reports what its movers did. */
#include "commands.h"
#include "output.h"
#include "picture.h"
#include "recording.h"
#include "text.h"

#include <lope/script.h>
#include <math.h>
#include <stdlib.h>

#define TIME_LIMIT 120.0    /* s, without --seconds */
#define PATIENCE 10.0       /* idle s that end a run: a behaviour may rest between orders */
#define MAX_SECONDS 86400.0 /* a day */
#define TICK_SLACK 1e-6     /* ticks: 0.1 s at 30 Hz is 3 of them, however it is rounded */

typedef struct Run {
    const char *scene;
    double seconds; /* NaN: until every order is done */
    double hz;
    Output svg, csv;
} Run;

static bool read_run(char **words, Run *run) {
    const Option options[] = {
        {"--seconds", .number = &run->seconds, .max = MAX_SECONDS},
        {"--hz", .number = &run->hz, .min = 4, .max = 10000},
        {"--svg", .file = &run->svg.path},
        {"--csv", .file = &run->csv.path},
    };
    if (!read_options(words, options, COUNT(options), "scene", &run->scene)) return false;
    if (same_file(run->svg.path, run->csv.path))
        return complain("--svg and --csv both name %s", run->svg.path);
    if (same_file(run->scene, run->svg.path) || same_file(run->scene, run->csv.path))
        return complain("%s is the scene, and cannot be an output too", run->scene);
    return true;
}

/* Quiet ticks are recorded only once something follows them, so the wait at the end leaves no
 * trace in the table or the picture. */
static bool play(const Run *run, Recording *recording, lope_error *error) {
    bool until_done = isnan(run->seconds);
    size_t ticks = (size_t)ceil((until_done ? TIME_LIMIT : run->seconds) * run->hz - TICK_SLACK);
    size_t quiet = 0, idle = 0;
    recording_begin(recording);
    for (size_t tick = 0; tick < ticks && (double)idle < PATIENCE * run->hz; tick++) {
        if (!lope_world_step(recording->world, recording->dt, error)) return false;
        if (until_done && tick > 0 && recording_is_quiet(recording)) {
            quiet++;
            idle++;
        } else {
            bool busy = recording_take(recording, quiet);
            idle = busy || !until_done ? 0 : idle + 1;
            quiet = 0;
        }
    }
    return true;
}

static void report(FILE *file, const Track *track) {
    lope_point end = track->now.position;
    put(file, "%s: %s; went %.1f m, top speed %.1f m/s", track->name, track_outcome(track).text,
        track->travelled, track->top_speed);
    if (track->arrivals > 1) put(file, ", %zu arrivals", track->arrivals);
    if (track->pivots) put(file, ", %zu pivot%s", track->pivots, track->pivots > 1 ? "s" : "");
    if (track->jumps) put(file, ", %zu jump%s", track->jumps, track->jumps > 1 ? "s" : "");
    put(file, "; ends at (%.2f, %.2f, %.2f)\n", rounded(end.x, 2), rounded(end.y, 2),
        rounded(end.z, 2));
}

/* Returns whether every goal was met. */
static bool report_all(const Run *run, const Recording *recording) {
    FILE *file = output_is_stdout(&run->svg) || output_is_stdout(&run->csv) ? stderr : stdout;
    size_t missed = 0, count = recording->tracks.count;
    for (size_t i = 0; i < count; i++) {
        const Track *track = recording->tracks.at[i];
        report(file, track);
        missed += track->blocks || (track->now.order && !track->removed && isnan(run->seconds));
    }
    (void)fflush(file); /* so that the lines come before any complaint */
    if (count == 0) complain("%s adds no movers", run->scene);
    return missed == 0 || complain("%zu of %zu movers missed a goal", missed, count);
}

static bool keep_outputs(Run *run, Recording *recording) {
    if (recording->errors) {
        bool any = run->svg.path || run->csv.path;
        return complain("a script failed%s", any ? ", so no file was written" : "");
    }
    if (run->svg.draft) draw_picture(run->svg.draft, recording, run->scene);
    return output_keep(&run->svg) && output_keep(&run->csv);
}

static bool run_scene(Run *run) {
    lope_error error;
    lope_world_def def = lope_world_defaults();
    def.tick_rate = run->hz;
    lope_world *world = lope_world_create(&def, &error);
    lope_script *script = world ? lope_script_create(world, NULL, &error) : NULL;
    Recording recording = {.world = world,
                           .dt = 1 / run->hz,
                           .csv = run->csv.draft,
                           .sampled = run->svg.draft != NULL};
    bool ok = script && lope_script_run_scene(script, run->scene, &error) &&
              play(run, &recording, &error);
    if (ok) {
        /* A miss is worth seeing. The files come first, since a reader of the lines may hang up. */
        bool kept = keep_outputs(run, &recording);
        ok = report_all(run, &recording) && kept;
    } else {
        put(stderr, "%s\n", error.message);
    }
    recording_free(&recording);
    lope_script_destroy(script);
    lope_world_destroy(world);
    return ok;
}

static int run_main(char **words) {
    Run run = {.seconds = NAN, .hz = lope_world_defaults().tick_rate};
    if (!read_run(words, &run)) return EXIT_USAGE;
    bool ok = output_open(&run.svg) && output_open(&run.csv) && run_scene(&run);
    output_close(&run.svg);
    output_close(&run.csv);
    return ok ? EXIT_SUCCESS : EXIT_FAULT;
}

const Command run_command = {
    "run",
    "SCENE [--seconds N] [--hz N] [--svg FILE] [--csv FILE]",
    "lope run plays a scene, and prints a line for each mover.\n"
    "  --seconds N  run this long (default: until every order is done, at most 120 s)\n"
    "  --hz N       ticks a second, from 4 to 10000 (default: 60)\n"
    "  --svg FILE   draw the level and the trails, with speed, yaw rate and modes\n"
    "  --csv FILE   write a row for each mover and tick\n"
    "A FILE of - is standard output.\n",
    run_main,
};
