/* The circle swap: walkers on a circle each go to the far side. Then many such swaps at once. */
#include "support.h"
#include "walkers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CIRCLE 60.0      /* m: its radius */
#define ARRIVED 0.5      /* m from the goal */
#define SWAP_PITCH 150.0 /* m between the middles of swaps that lie side by side */

enum {
    SWAP = 250, /* walkers */
    HZ = 60,
    DIRECT_TICKS = 60 * HZ, /* to walk straight across: 2 * CIRCLE / WALKER_SPEED */
    TURN_TICKS = 30,        /* that one run gets before the next has its turn */
    SWAPS_IN_A_ROW = 20,
    MAX_SECONDS = 3600
};

static const char usage[] =
    "usage: scripts/bench crowd [OPTION...]\n"
    "  --only NAME    one table: swap or scaling\n"
    "  --row NAME     one row of the swap: detour6, detour2 or lope\n"
    "  --seconds N    the length of the swap (120, twice the direct time)\n"
    "  --from N       the second of the swap at which the scaling starts (26)\n"
    "  --ticks N      timed ticks of the scaling (120)";

/* The lines after the first are compared with it. */
static const Walkers *const rows[] = {
#ifdef WITH_DETOUR
    &detour_far_walkers,
    &detour_near_walkers,
#endif
    &lope_walkers,
};

enum { ROWS = sizeof rows / sizeof *rows };

typedef struct Choices {
    bool swap, scaling;
    const char *row;
    int seconds, from, ticks;
} Choices;

/* One or more swaps in one scene. */
typedef struct Run {
    const Walkers *row;
    void *scene;
    Walker *walkers;
    int count, ticks;
    double ns, early_ns; /* in all, and within the direct time */
    double overlap;      /* m: the worst so far */
    int arrived;         /* now */
    int all_arrived_at;  /* the first such tick; 0 for none */
} Run;

/* ---- Running ---- */

static void lay_circle(Walker *walkers) {
    for (int i = 0; i < SWAP; i++) {
        double x = CIRCLE * cos(2 * M_PI * i / SWAP), z = CIRCLE * sin(2 * M_PI * i / SWAP);
        walkers[i] = (Walker){.position = {x, 0, z}, .goal = {-x, 0, -z}};
    }
}

static lope_point in_swap(lope_point point, int swap) {
    int column = swap % SWAPS_IN_A_ROW, row = swap / SWAPS_IN_A_ROW;
    return (lope_point){point.x + column * SWAP_PITCH, point.y, point.z + row * SWAP_PITCH};
}

/* Each SWAP of the `count` walkers is a copy of the model. */
static Run start(const Walkers *row, const Walker *model, int count) {
    Walker *walkers = allocate((size_t)count, sizeof *walkers);
    for (int i = 0; i < count; i++) {
        const Walker *like = &model[i % SWAP];
        walkers[i] = (Walker){in_swap(like->position, i / SWAP), in_swap(like->goal, i / SWAP),
                              like->velocity};
    }
    return (Run){
        .row = row, .scene = row->create(walkers, count), .walkers = walkers, .count = count};
}

static void finish(Run *run) {
    run->row->destroy(run->scene);
    free(run->walkers);
}

static double apart_squared(lope_point a, lope_point b) {
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

static double worst_overlap(const Walker *swap) {
    double nearest = INFINITY;
    for (const Walker *a = swap; a < swap + SWAP; a++) {
        for (const Walker *b = swap; b < a; b++) {
            double apart = apart_squared(a->position, b->position);
            if (apart < nearest) nearest = apart;
        }
    }
    return 2 * WALKER_RADIUS - sqrt(nearest);
}

static void judge(Run *run) {
    run->arrived = 0;
    for (int i = 0; i < run->count; i++) {
        Walker *walker = &run->walkers[i];
        run->row->read(run->scene, i, walker);
        run->arrived += apart_squared(walker->position, walker->goal) <= ARRIVED * ARRIVED;
    }
    if (run->arrived == run->count && !run->all_arrived_at) run->all_arrived_at = run->ticks;
    for (int i = 0; i < run->count; i += SWAP)
        run->overlap = fmax(run->overlap, worst_overlap(&run->walkers[i]));
}

/* Never inlined, so that a profiler can pick out by this name exactly what is timed. */
__attribute__((noinline)) static double timed_step(const Run *run) {
    double begun = processor_ns();
    run->row->step(run->scene);
    return processor_ns() - begun;
}

static void tick(Run *run) {
    run->ns += timed_step(run);
    if (++run->ticks <= DIRECT_TICKS) run->early_ns = run->ns;
    judge(run);
}

/* The runs take turns, so that a noisy spell slows them alike. */
static void play(Run *runs, int count, int ticks) {
    for (int done = 0; done < ticks; done += TURN_TICKS) {
        for (Run *run = runs; run < runs + count; run++) {
            for (int i = done; i < ticks && i < done + TURN_TICKS; i++) tick(run);
        }
    }
}

static double cost(const Run *run) {
    return run->ns / run->ticks / run->count;
}

static double early_cost(const Run *run) {
    return run->early_ns / fmin(run->ticks, DIRECT_TICKS) / run->count;
}

/* ---- The tables ---- */

static void print_swap(const Run *run, const Run *first) {
    char all[16] = "-";
    if (run->all_arrived_at) snprintf(all, sizeof all, "%.1f", (double)run->all_arrived_at / HZ);
    printf("%-17s %6.0f %7.2f %8.0f %7.2f %7d %8s %9.3f\n", run->row->title, cost(run),
           cost(run) / cost(first), early_cost(run), early_cost(run) / early_cost(first),
           run->arrived, all, run->overlap);
}

static void print_swap_targets(const Run *runs, int count) {
    const Run *own = &runs[count - 1];
    if (own->row != &lope_walkers) return;
    for (const Run *run = runs; run < own; run++) {
        if (is(run->row->name, "detour2"))
            print_target(own->row->title, cost(run) / cost(own), AT_LEAST, 2,
                         "times the speed of DetourCrowd, 2 m");
    }
    print_target("Its worst overlap", 100 * own->overlap, UNDER, 5, "cm");
}

static void run_swap(const Choices *choices) {
    Walker circle[SWAP];
    Run runs[ROWS];
    int count = 0;
    lay_circle(circle);
    for (int i = 0; i < ROWS; i++) {
        if (!choices->row || is(choices->row, rows[i]->name))
            runs[count++] = start(rows[i], circle, SWAP);
    }
    if (count == 0) die("this build has no row '%s'; see --help", choices->row);

    printf("\ncircle swap: %d walkers at %g m/s across a circle of radius %g m, for %d s\n", SWAP,
           WALKER_SPEED, CIRCLE, choices->seconds);
    printf("%-17s %6s %7s %8s %7s %7s %8s %9s\n", "", "ns", "x first", "early ns", "x first",
           "arrived", "all by s", "overlap m");
    fflush(stdout);
    play(runs, count, choices->seconds * HZ);
    for (int i = 0; i < count; i++) print_swap(&runs[i], runs);
    print_swap_targets(runs, count);
    for (int i = 0; i < count; i++) finish(&runs[i]);
}

/* A large crowd would take minutes to get to the middle, so it is copied from one swap that has. */
static void run_scaling(const Choices *choices) {
    Walker circle[SWAP];
    lay_circle(circle);
    Run model = start(&lope_walkers, circle, SWAP);
    play(&model, 1, choices->from * HZ);
    Run runs[] = {start(&lope_walkers, model.walkers, 1000),
                  start(&lope_walkers, model.walkers, 10000),
                  start(&lope_walkers, model.walkers, 100000)};
    int count = sizeof runs / sizeof *runs;
    finish(&model);

    printf("\nscaling: Lope's swaps side by side, for %d ticks from second %d\n", choices->ticks,
           choices->from);
    printf("%-17s %6s %7s %8s %9s\n", "movers", "ns", "x first", "tick ms", "overlap m");
    fflush(stdout);
    for (int i = 0; i < count; i++) timed_step(&runs[i]); /* the first one allocates */
    play(runs, count, choices->ticks);
    for (const Run *run = runs; run < runs + count; run++) {
        printf("%-17d %6.0f %7.2f %8.2f %9.3f\n", run->count, cost(run), cost(run) / cost(runs),
               run->ns / run->ticks / 1e6, run->overlap);
    }
    print_target("A walker among 100,000", cost(&runs[count - 1]) / cost(runs), AT_MOST, 2,
                 "times the cost of one among 1,000");
    for (int i = 0; i < count; i++) finish(&runs[i]);
}

static void keep_only(Choices *choices, const char *table) {
    choices->swap = is(table, "swap");
    choices->scaling = is(table, "scaling");
    if (!choices->swap && !choices->scaling)
        die("--only is '%s', but must be swap or scaling", table);
}

static Choices read_choices(int argc, char **argv) {
    Choices choices = {true, true, .seconds = 2 * DIRECT_TICKS / HZ, .from = 26, .ticks = 120};
    for (char **option = argv + 1; option < argv + argc; option += 2) {
        if (is(*option, "--only")) {
            keep_only(&choices, value_of(option));
        } else if (is(*option, "--row")) {
            choices.row = value_of(option);
        } else if (is(*option, "--seconds")) {
            choices.seconds = count_of(option, 1, MAX_SECONDS);
        } else if (is(*option, "--from")) {
            choices.from = count_of(option, 0, MAX_SECONDS);
        } else if (is(*option, "--ticks")) {
            choices.ticks = count_of(option, 1, MAX_SECONDS * HZ);
        } else {
            other_option(*option, usage);
        }
    }
    return choices;
}

int main(int argc, char **argv) {
    Choices choices = read_choices(argc, argv);
    if (choices.swap) run_swap(&choices);
    if (choices.scaling) run_scaling(&choices);
    printf("\nns: processor time for one walker for one tick. early: in the first %d s, before any "
           "can\n"
           "rest. x first: the row's time over the first row's. arrived: within %g m at the end.\n",
           DIRECT_TICKS / HZ, ARRIVED);
    return 0;
}
