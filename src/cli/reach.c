/* lope reach: how soon a body gets to each of the goals round it. */
#include "cli/reach_trials.h"
#include "cli/subcommands.h"
#include "cli/watch_mode.h"
#include "plot/reach/reach_plot.h"
#include "plot/telemetry/csv.h"
#include "stage/output.h"
#include "support/system/process.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_RANGE 8.0 /* m */
#define DEFAULT_STEPS 10
#define MAX_STEPS 50
#define STEP_SLACK 1e-6 /* steps: 2.4 m is 3 of 0.8 m, however it is rounded */

typedef struct ReachJob {
    const char *tunings[MAX_REACH_MAPS];
    size_t count;
    ReachGrid grid; /* `seconds` is NaN until the bodies are measured */
    SandboxOptions sandbox;
    Outputs outputs;
    bool watch;
    Stage stages[MAX_REACH_MAPS]; /* kept open, so that --watch can poll their scripts */
} ReachJob;

static bool lay_grid(ReachGrid *grid, double range) {
    if (isnan(grid->spacing)) grid->spacing = range / DEFAULT_STEPS;
    double steps = floor(range / grid->spacing + STEP_SLACK);
    if (steps < 1 || steps > MAX_STEPS)
        return complain("--spacing is %g, but must be from %g to %g for a range of %g m",
                        grid->spacing, range / MAX_STEPS, range, range);
    grid->steps = (int)steps;
    return true;
}

static bool read_reach(char **argv, ReachJob *reach) {
    ReachGrid *grid = &reach->grid;
    double range = DEFAULT_RANGE;
    const ProgramOption options[] = {
        {"--compare", .file = &reach->tunings[1], .needs = "a tuning"},
        {"--range", .number = &range, .min = 0.1, .max = 10000},
        {"--spacing", .number = &grid->spacing, .min = 0.01, .max = 10000},
        {"--speed", .number = &grid->speed, .max = 1000},
        {"--stop", .flag = &grid->stop},
        {"--seconds", .number = &grid->seconds, .min = 0.1, .max = 3600},
        hz_option(&grid->hz),
        {"--svg", .file = &reach->outputs.svg.path},
        {"--csv", .file = &reach->outputs.csv.path},
        {"--watch", .flag = &reach->watch},
    };
    Words operands = {0};
    bool ok = stage_parse_arguments(&reach->sandbox, argv, options, COUNT(options), &operands) &&
              take_operand(&operands, "tuning", &reach->tunings[0]) && lay_grid(grid, range);
    free(operands.at);
    reach->count = reach->tunings[1] ? 2 : 1;
    for (size_t i = 0; ok && i < reach->count; i++)
        ok = outputs_check(&reach->outputs, reach->tunings[i], "tuning");
    return ok && (!reach->watch || outputs_check_sources(&reach->outputs));
}

static void write_table(FILE *file, const ReachMap *maps, size_t count) {
    put(file, "tuning,right,ahead,result,time,distance,turned,pivots\n");
    for (const ReachMap *map = maps; map < maps + count; map++) {
        for (size_t i = 0; i < map->trials.count; i++) {
            const Trial *trial = &map->trials.at[i];
            csv_text(file, map->tuning);
            put(file, ",%g,%g,%s,", trial->goal.x, trial->goal.y, result_names[trial->result]);
            if (trial->result == RESULT_REACHED) put(file, "%.4f", trial->time);
            put(file, ",%.3f,%.1f,%zu\n", trial->travelled, trial->turned, trial->pivots);
        }
    }
}

static void put_clause(FILE *file, Phrase phrase) {
    if (*phrase.text) put(file, "; %s", phrase.text);
}

static void report(FILE *file, const ReachMap *map, const ReachGrid *grid) {
    char *name = text_clean(map->tuning);
    put(file, "%s: %s", name, reach_map_score(map).text);
    put_clause(file, reach_map_times(map));
    put_clause(file, reach_map_misses(map));
    if (map->counts[RESULT_SLOW]) put(file, " (the limit is --seconds %g)", grid->seconds);
    put(file, "\n");
    free(name);
}

/* Returns whether every goal was reached. */
static bool report_all(const ReachJob *reach, const ReachMap *maps, const ReachGrid *grid) {
    FILE *file = outputs_commentary(&reach->outputs);
    bool all = true;
    for (size_t i = 0; i < reach->count; i++) {
        report(file, &maps[i], grid);
        all &= maps[i].counts[RESULT_REACHED] == maps[i].trials.count;
    }
    if (reach->count > 1) {
        ReachComparison comparison = reach_map_compare(&maps[0], &maps[1]);
        put(file, "second against first: %s", comparison_goals(comparison).text);
        put_clause(file, comparison_times(comparison));
        put(file, "\n");
    }
    (void)fflush(file);
    return all;
}

/* Measures each body, and chooses the time limit. On failure, `fault` says why. */
static bool measure(ReachJob *reach, ReachMap *maps, ReachGrid *grid, lope_error *fault) {
    double time_limit = 0;
    for (size_t i = 0; i < reach->count; i++) {
        Stage *stage = &reach->stages[i];
        stage_close(stage);
        maps[i].tuning = reach->tunings[i];
        if (!stage_open(stage, &reach->sandbox, grid->hz, fault) ||
            !reach_measure_body(&maps[i], grid, stage, fault))
            return show_fault(fault->message);
        time_limit = fmax(time_limit, maps[i].time_limit);
    }
    if (isnan(grid->seconds)) grid->seconds = time_limit;
    return true;
}

static bool map_reach(ReachJob *reach, lope_error *fault) {
    Outputs *outputs = &reach->outputs;
    ReachMap maps[MAX_REACH_MAPS] = {0};
    ReachGrid grid = reach->grid;
    bool ok = outputs_open(outputs) && measure(reach, maps, &grid, fault);
    for (size_t i = 0; ok && i < reach->count; i++)
        ok = !outputs->refused && reach_run_trials(&maps[i], &grid, &reach->sandbox);
    if (ok && !outputs->refused) {
        if (outputs->svg.draft) draw_reach(outputs->svg.draft, maps, reach->count, &grid);
        if (outputs->csv.draft) write_table(outputs->csv.draft, maps, reach->count);
        bool kept = outputs_keep(outputs);
        ok = report_all(reach, maps, &grid) && kept;
    }
    for (size_t i = 0; i < reach->count; i++) reach_map_free(&maps[i]);
    outputs_close(outputs);
    return ok;
}

static bool is_preset(const char *name) {
    lope_tuning *tuning = lope_tuning_create(name, NULL, NULL);
    lope_tuning_destroy(tuning);
    return tuning != NULL;
}

static bool watch_reach(ReachJob *reach) {
    WatchMode watch = {.commentary = outputs_commentary(&reach->outputs)};
    bool ok = outputs_open(&reach->outputs);
    outputs_close(&reach->outputs);
    for (size_t i = 0; ok && i < reach->count; i++)
        ok = is_preset(reach->tunings[i]) || watch_add(&watch, reach->tunings[i]);
    if (ok && watch.named.files.count == 0)
        ok = complain("--watch needs a tuning file, not a preset");
    catch_interrupts();
    while (ok && !interrupted()) {
        lope_error fault = {0};
        watch_begin(&watch);
        map_reach(reach, &fault);
        ok = !reach->outputs.refused;
        if (ok) watch_wait(&watch, reach->stages, reach->count, fault.message);
    }
    watch_free(&watch);
    return ok;
}

static int reach_main(char **argv) {
    ReachJob reach = {.sandbox = sandbox_defaults(),
                      .grid = {.spacing = NAN, .speed = NAN, .seconds = NAN}};
    reach.grid.hz = lope_world_defaults().tick_rate;
    reach.sandbox.outputs = &reach.outputs;
    lope_error fault;
    int status = EXIT_USAGE;
    if (read_reach(argv, &reach))
        status = exit_status(reach.watch ? watch_reach(&reach) : map_reach(&reach, &fault));
    for (size_t i = 0; i < MAX_REACH_MAPS; i++) stage_close(&reach.stages[i]);
    status = outputs_status(&reach.outputs, status);
    outputs_free(&reach.outputs);
    free(reach.sandbox.roots.at);
    return status;
}

const Subcommand reach_command = {
    "reach",
    "TUNING [--svg FILE] [--compare TUNING] [OPTION...]",
    "lope reach sends a body to 440 goals around it, and prints how many it reached\n"
    "and how fast. TUNING is a file, or a preset: biped, quadruped, cart, horse or dog.\n"
    "  --svg FILE        draw the map of arrival time, with orbits marked\n"
    "  --csv FILE        write a row for each goal\n"
    "  --compare TUNING  send a second body too, and show the difference\n"
    "  --range M         goals up to this far ahead, behind and aside (default: 8)\n"
    "  --spacing M       between goals (default: a tenth of the range)\n"
    "  --speed N         m/s at the start (default: its top speed)\n"
    "  --stop            come to rest at the goal, instead of running through it\n"
    "  --seconds N       give up on a goal after this (default: ample for the body)\n"
    "  --hz N            ticks a second, from 4 to 10000 (default: 60)\n"
    "  --watch           do it again at each save, until Ctrl-C\n",
    reach_main,
};
