/* The slowest tick beside the median, in instructions. */
#include "errands.h"
#include "instructions.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_TICKS = 1000000 };

static const char usage[] = "usage: scripts/bench spikes [OPTION...]\n"
                            "  --level FILE   an OBJ level; else the meadow's hills\n"
                            "  --movers N     (100)\n"
                            "  --ticks N      (10,000)\n"
                            "  --uncounted    only run them, as for a profiler";

typedef struct Choices {
    const char *level;
    int movers, ticks;
    bool uncounted;
} Choices;

static Choices read_choices(int argc, char **argv) {
    Choices choices = {.level = HILLS_FILE, .movers = 100, .ticks = 10000};
    for (char **option = argv + 1; option < argv + argc; option++) {
        if (is(*option, "--level")) {
            choices.level = value_of(option++);
        } else if (is(*option, "--movers")) {
            choices.movers = count_of(option++, 1, BODIES);
        } else if (is(*option, "--ticks")) {
            choices.ticks = count_of(option++, 1, MAX_TICKS);
        } else if (is(*option, "--uncounted")) {
            choices.uncounted = true;
        } else {
            other_option(*option, usage);
        }
    }
    return choices;
}

static void run(const Choices *choices, double *counts) {
    Workload *level = workload_level(choices->level);
    level->bodies = choices->movers;
    printf("\n%s: %d movers on routes for %d ticks; one in %d is a scripted quadruped.\n"
           "Each is sent on soon after it arrives, and all at once every %d ticks. A crate moves "
           "every "
           "%d.\n",
           level->name, level->bodies, choices->ticks, QUADRUPED_IN, RECALL_TICKS, CRATE_TICKS);
    fflush(stdout);
    run_errands(level, counts, choices->ticks);
    workload_destroy(level);
}

static void print_counts(double *counts, int ticks, const char *method) {
    int slowest = 0, over = 0;
    for (int i = 0; i < ticks; i++) slowest = counts[i] > counts[slowest] ? i : slowest;
    double middle = median(counts, ticks), most = counts[ticks - 1];
    for (int i = 0; i < ticks; i++) over += counts[i] >= 3 * middle;
    printf("Instructions in a tick, by %s:\n%10s %10s %10s %8s %14s\n", method, "median",
           "99 in 100", "slowest", "at tick", "over 3 medians");
    printf("%10.0f %10.0f %10.0f %8d %14d\n", middle, counts[ticks - 1 - ticks / 100], most,
           slowest, over);
    print_target("The slowest tick", most / middle, UNDER, 3, "times the median");
}

int main(int argc, char **argv) {
    Choices choices = read_choices(argc, argv);
    double *counts = allocate((size_t)choices.ticks, sizeof *counts);
    if (choices.uncounted) {
        run(&choices, counts);
    } else if (open_counter()) {
        run(&choices, counts);
        print_counts(counts, choices.ticks, "the processor's counter");
    } else {
        count_by_callgrind(argv, "--uncounted", counts, choices.ticks);
        print_counts(counts, choices.ticks,
                     "callgrind, since the processor's counter is not to be had");
    }
    free(counts);
    return 0;
}
