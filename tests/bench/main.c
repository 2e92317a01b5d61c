/* Times each row on each workload, and prints a table for each workload. */
#include "measure.h"
#include "options.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Jolt is first, because the lines after it are compared with it. */
static const Row *const rows[] = {
#ifdef WITH_JOLT
    &jolt_row,
#endif
    &biped_row,
    &quadruped_row,
    &rest_row,
};

enum { ROWS = sizeof rows / sizeof *rows };

typedef struct Line {
    const Row *row;
    Result results[MAX_REPEATS]; /* fastest first */
} Line;

typedef struct Table {
    Line lines[ROWS];
    int count;
} Table;

static void choose_rows(Table *table, const char *name) {
    table->count = 0;
    for (int i = 0; i < ROWS; i++) {
        if (!name || strcmp(name, rows[i]->name) == 0) table->lines[table->count++].row = rows[i];
    }
    if (table->count == 0) die("this build has no row '%s'; see --help", name);
}

static int by_time(const void *a, const void *b) {
    double first = ((const Result *)a)->ns, second = ((const Result *)b)->ns;
    return (first > second) - (first < second);
}

/* The rows take turns, so that a noisy spell slows them alike. */
static void fill(Table *table, const Workload *workload, const Options *options) {
    Line *end = table->lines + table->count;
    for (int repeat = 0; repeat < options->repeats; repeat++) {
        for (Line *line = table->lines; line < end; line++) {
            line->results[repeat] =
                measure(line->row, workload, options->warm_ticks, options->timed_ticks);
        }
    }
    for (Line *line = table->lines; line < end; line++) {
        qsort(line->results, (size_t)options->repeats, sizeof(Result), by_time);
    }
}

static void print_heading(const Workload *workload, const Options *options) {
    printf("\n%s: %zu triangles, %zu boxes, %d bodies; %d warm and %d timed ticks; median of %d\n",
           workload->name, workload->triangle_count, workload->box_count, BODIES,
           options->warm_ticks, options->timed_ticks, options->repeats);
    printf("%-21s %6s %13s %7s %9s %7s %6s %7s %9s\n", "", "ns", "range", "x Jolt", "grounded",
           "path m", "below", "in box", "off edge");
    fflush(stdout);
}

/* `jolt_ns` is 0 without Jolt. */
static void print_line(const Line *line, int repeats, double jolt_ns) {
    Result median = line->results[repeats / 2];
    char range[32], ratio[16] = "-";
    snprintf(range, sizeof range, "%.0f..%.0f", line->results[0].ns, line->results[repeats - 1].ns);
    if (jolt_ns > 0 && line->row->walks) snprintf(ratio, sizeof ratio, "%.2f", jolt_ns / median.ns);
    printf("%-21s %6.0f %13s %7s %8.1f%% %7.2f %6d %7d %9d\n", line->row->title, median.ns, range,
           ratio, 100 * median.grounded, median.path, median.below_ground, median.inside_a_box,
           median.off_edge);
}

static void print_lines(const Table *table, int repeats) {
    const Line *first = &table->lines[0];
    double jolt_ns = strcmp(first->row->name, "jolt") == 0 ? first->results[repeats / 2].ns : 0;
    for (int i = 0; i < table->count; i++) print_line(&table->lines[i], repeats, jolt_ns);
}

static void run(Table *table, Workload *workload, const Options *options) {
    print_heading(workload, options);
    fill(table, workload, options);
    print_lines(table, options->repeats);
    workload_destroy(workload);
}

int main(int argc, char **argv) {
    Options options = read_options(argc, argv);
    Table table;
    choose_rows(&table, options.row);

    /* Read first, so that a bad file is reported before the long wait. */
    Workload *level = options.level ? workload_level(options.level) : NULL;
    if (options.terrain) run(&table, workload_terrain(), &options);
    if (level) run(&table, level, &options);
    puts("\nns: processor time for one body for one tick. x Jolt: Jolt's time over the row's.");
    return 0;
}
