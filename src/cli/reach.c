/* lope reach: how soon a body gets to each of the goals round it. */
#include "commands.h"
#include "csv.h"
#include "output.h"
#include "reach_map.h"
#include "text.h"
#include "watch.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_RANGE 8.0 /* m */
#define DEFAULT_STEPS 10
#define MAX_STEPS 50
#define STEP_SLACK 1e-6 /* steps: 2.4 m is 3 of 0.8 m, however it is rounded */

typedef struct Reach {
    const char *tunings[MAX_SURVEYS];
    size_t count;
    Course course; /* its `seconds` are NaN to leave them to the bodies */
    Sandbox sandbox;
    Outputs outputs;
    bool watch;
    Stage stages[MAX_SURVEYS]; /* the bodies were measured on them, so they know the files in use */
} Reach;

static bool lay_grid(Course *course, double range) {
    if (isnan(course->spacing)) course->spacing = range / DEFAULT_STEPS;
    double steps = floor(range / course->spacing + STEP_SLACK);
    if (steps < 1 || steps > MAX_STEPS)
        return complain("--spacing is %g, but must be from %g to %g for a range of %g m",
                        course->spacing, range / MAX_STEPS, range, range);
    course->steps = (int)steps;
    return true;
}

static bool read_reach(char **words, Reach *reach) {
    Course *course = &reach->course;
    double range = DEFAULT_RANGE;
    const Option options[] = {
        {"--compare", .file = &reach->tunings[1], .needs = "a tuning"},
        {"--range", .number = &range, .min = 0.1, .max = 10000},
        {"--spacing", .number = &course->spacing, .min = 0.01, .max = 10000},
        {"--speed", .number = &course->speed, .max = 1000},
        {"--stop", .flag = &course->stop},
        {"--seconds", .number = &course->seconds, .min = 0.1, .max = 3600},
        hz_option(&course->hz),
        {"--svg", .file = &reach->outputs.svg.path},
        {"--csv", .file = &reach->outputs.csv.path},
        {"--watch", .flag = &reach->watch},
    };
    Words operands = {0};
    bool ok = sandbox_read_words(&reach->sandbox, words, options, COUNT(options), &operands) &&
              take_operand(&operands, "tuning", &reach->tunings[0]) && lay_grid(course, range);
    free(operands.at);
    reach->count = reach->tunings[1] ? 2 : 1;
    for (size_t i = 0; ok && i < reach->count; i++)
        ok = outputs_spare(&reach->outputs, reach->tunings[i], "tuning");
    return ok && (!reach->watch || outputs_spare_sources(&reach->outputs));
}

static void write_table(FILE *file, const Survey *surveys, size_t count) {
    put(file, "tuning,right,ahead,result,time,distance,turned,pivots\n");
    for (const Survey *survey = surveys; survey < surveys + count; survey++) {
        for (size_t i = 0; i < survey->trips.count; i++) {
            const Trip *trip = &survey->trips.at[i];
            csv_text(file, survey->tuning);
            put(file, ",%g,%g,%s,", trip->goal.x, trip->goal.y, result_names[trip->result]);
            if (trip->result == RESULT_REACHED) put(file, "%.4f", trip->time);
            put(file, ",%.3f,%.1f,%zu\n", trip->travelled, trip->turned, trip->pivots);
        }
    }
}

static void put_clause(FILE *file, Sentence sentence) {
    if (*sentence.text) put(file, "; %s", sentence.text);
}

static void report(FILE *file, const Survey *survey, const Course *course) {
    char *name = text_clean(survey->tuning);
    put(file, "%s: %s", name, survey_score(survey).text);
    put_clause(file, survey_times(survey));
    put_clause(file, survey_misses(survey));
    if (survey->counts[RESULT_SLOW]) put(file, " (the limit is --seconds %g)", course->seconds);
    put(file, "\n");
    free(name);
}

/* Returns whether every goal was reached. */
static bool report_all(const Reach *reach, const Survey *surveys, const Course *course) {
    FILE *file = outputs_commentary(&reach->outputs);
    bool all = true;
    for (size_t i = 0; i < reach->count; i++) {
        report(file, &surveys[i], course);
        all &= surveys[i].counts[RESULT_REACHED] == surveys[i].trips.count;
    }
    if (reach->count > 1) {
        Contrast contrast = survey_contrast(&surveys[0], &surveys[1]);
        put(file, "second against first: %s", contrast_goals(contrast).text);
        put_clause(file, contrast_times(contrast));
        put(file, "\n");
    }
    (void)fflush(file);
    return all;
}

/* If it fails, `fault` says why. */
static bool measure(Reach *reach, Survey *surveys, Course *course, lope_error *fault) {
    double patience = 0;
    for (size_t i = 0; i < reach->count; i++) {
        Stage *stage = &reach->stages[i];
        stage_close(stage);
        surveys[i].tuning = reach->tunings[i];
        if (!stage_open(stage, &reach->sandbox, course->hz, fault) ||
            !survey_measure(&surveys[i], course, stage, fault))
            return show_fault(fault->message);
        patience = fmax(patience, surveys[i].patience);
    }
    if (isnan(course->seconds)) course->seconds = patience;
    return true;
}

static bool map_reach(Reach *reach, lope_error *fault) {
    Outputs *outputs = &reach->outputs;
    Survey surveys[MAX_SURVEYS] = {0};
    Course course = reach->course;
    bool ok = outputs_open(outputs) && measure(reach, surveys, &course, fault);
    for (size_t i = 0; ok && i < reach->count; i++)
        ok = !outputs->refused && survey_run(&surveys[i], &course, &reach->sandbox);
    if (ok && !outputs->refused) {
        if (outputs->svg.draft) draw_reach(outputs->svg.draft, surveys, reach->count, &course);
        if (outputs->csv.draft) write_table(outputs->csv.draft, surveys, reach->count);
        bool kept = outputs_keep(outputs);
        ok = report_all(reach, surveys, &course) && kept;
    }
    for (size_t i = 0; i < reach->count; i++) survey_free(&surveys[i]);
    outputs_close(outputs);
    return ok;
}

static bool is_preset(const char *name) {
    lope_tuning *tuning = lope_tuning_create(name, NULL, NULL);
    lope_tuning_destroy(tuning);
    return tuning != NULL;
}

static bool watch_reach(Reach *reach) {
    Watch watch = {.commentary = outputs_commentary(&reach->outputs)};
    bool ok = outputs_open(&reach->outputs);
    outputs_close(&reach->outputs);
    for (size_t i = 0; ok && i < reach->count; i++)
        ok = is_preset(reach->tunings[i]) || watch_add(&watch, reach->tunings[i]);
    if (ok && watch.files.count == 0) ok = complain("--watch needs a tuning file, not a preset");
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

static int reach_main(char **words) {
    Reach reach = {.sandbox = sandbox_defaults(),
                   .course = {.spacing = NAN, .speed = NAN, .seconds = NAN}};
    reach.course.hz = lope_world_defaults().tick_rate;
    reach.sandbox.outputs = &reach.outputs;
    lope_error fault;
    int status = EXIT_USAGE;
    if (read_reach(words, &reach))
        status = exit_status(reach.watch ? watch_reach(&reach) : map_reach(&reach, &fault));
    for (size_t i = 0; i < MAX_SURVEYS; i++) stage_close(&reach.stages[i]);
    status = outputs_status(&reach.outputs, status);
    outputs_free(&reach.outputs);
    free(reach.sandbox.roots.at);
    return status;
}

const Command reach_command = {
    "reach",
    "TUNING [--svg FILE] [--compare TUNING] [OPTION...]",
    "lope reach sends a body to 440 goals around it, and prints how many it reached\n"
    "and how fast. TUNING is a file, or a preset: biped, quadruped or cart.\n"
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
