/* How the terrain walk's cost grows with threads, movers and triangles; and its memory. */
#include "measure.h"
#include "options.h"
#include "support.h"

#include <stdio.h>

enum {
    MANY_BODIES = 100000,
    MANY_TILES = 10, /* along a side: 3,276,800 triangles */
    MAX_TICKS = 1000000
};

static const char usage[] = "usage: scripts/bench scale [OPTION...]\n"
                            "  --only NAME    one table: threads, movers, triangles or memory\n"
                            "  --warm N       ticks before the timing starts (30)\n"
                            "  --ticks N      timed ticks (90)\n"
                            "  --repeats N    runs of each row, of which the median is shown (3)";

typedef struct Choices {
    const char *only;
    int warm_ticks, timed_ticks, repeats;
} Choices;

static void print_heading(const char *table, const char *column) {
    printf("\n%s\n%-21s %7s %9s %7s %7s", table, "", "movers", "triangles", "threads", column);
    print_quality_heading();
}

static void print_line(const Row *row, const Workload *workload, const Result *result,
                       double figure) {
    printf("%-21s %7d %9zu %7d %7.0f", row->title, workload->bodies, workload->triangle_count,
           workload->threads, figure);
    print_quality(result);
}

/* The cost on `other` over that on the usual terrain. They take turns, so that a noisy spell slows
 * them alike. Only the clock on the wall can tell what threads gain. */
static double compare(const Row *row, const Workload *other, const Choices *choices) {
    Workload *usual = workload_terrain(1);
    const Workload *workloads[2] = {usual, other};
    Result results[2][MAX_REPEATS];
    double ns[2];
    for (int repeat = 0; repeat < choices->repeats; repeat++) {
        for (int i = 0; i < 2; i++)
            results[i][repeat] =
                measure(row, workloads[i], choices->warm_ticks, choices->timed_ticks);
    }
    for (int i = 0; i < 2; i++) {
        Result result = median_result(results[i], choices->repeats);
        ns[i] = other->threads > 1 ? result.wall_ns : result.ns;
        print_line(row, workloads[i], &result, ns[i]);
    }
    workload_destroy(usual);
    return ns[1] / ns[0];
}

static void run_threads(const Choices *choices) {
    Workload *workload = workload_terrain(1);
    workload->threads = 2;
    print_heading("threads, by the clock on the wall: it needs two idle cores", "ns");
    double biped = 1 / compare(&biped_row, workload, choices);
    double quadruped = 1 / compare(&quadruped_row, workload, choices);
    print_target("Bipeds on two threads", biped, AT_LEAST, 1.6, "times the speed of one");
    print_target("Quadrupeds on two threads", quadruped, AT_LEAST, 1.6, "times the speed of one");
    workload_destroy(workload);
}

static void run_movers(const Choices *choices) {
    Workload *workload = workload_terrain(1);
    workload->bodies = MANY_BODIES;
    print_heading("movers: a hundred leave each start", "ns");
    print_target("A biped among 100,000", compare(&biped_row, workload, choices), AT_MOST, 2,
                 "times the cost of one among 1,000");
    workload_destroy(workload);
}

static void run_triangles(const Choices *choices) {
    Workload *workload = workload_terrain(MANY_TILES);
    print_heading("triangles: a hundred times the land and the boxes, with movers all over it",
                  "ns");
    print_target("A biped on 3 million triangles", compare(&biped_row, workload, choices), AT_MOST,
                 2, "times the cost on 30,000");
    workload_destroy(workload);
}

static double scenery_bytes(const Workload *workload) {
    size_t before = held_bytes();
    lope_error error;
    lope_world *world = world_with_scenery(workload);
    require(lope_world_step(world, TICK, &error), &error);
    size_t bytes = held_bytes() - before;
    lope_world_destroy(world);
    return (double)bytes;
}

static double mover_bytes(const Row *row, const Workload *workload, const Choices *choices) {
    Result result = measure(row, workload, choices->warm_ticks, choices->timed_ticks);
    double bytes = (result.bytes - scenery_bytes(workload)) / workload->bodies;
    print_line(row, workload, &result, bytes);
    return bytes;
}

static void run_memory(const Choices *choices) {
    Workload *workload = workload_terrain(1);
    print_heading("memory: all that the world holds after the walk, but for its scenery", "bytes");
    double biped = mover_bytes(&biped_row, workload, choices);
    double quadruped = mover_bytes(&quadruped_row, workload, choices);
    print_target("A biped", biped, UNDER, 4000, "bytes");
    print_target("A quadruped, with its share of Lua", quadruped, UNDER, 4000, "bytes");
    workload->box_count = 0;
    print_target("A triangle", scenery_bytes(workload) / (double)workload->triangle_count, UNDER,
                 100, "bytes");
    workload_destroy(workload);
}

static const struct {
    const char *name;
    void (*run)(const Choices *choices);
} tables[] = {{"threads", run_threads},
              {"movers", run_movers},
              {"triangles", run_triangles},
              {"memory", run_memory}};

static Choices read_choices(int argc, char **argv) {
    Choices choices = {.warm_ticks = 30, .timed_ticks = 90, .repeats = 3};
    for (char **option = argv + 1; option < argv + argc; option += 2) {
        if (is(*option, "--only")) {
            choices.only = value_of(option);
        } else if (is(*option, "--warm")) {
            choices.warm_ticks = count_of(option, 0, MAX_TICKS);
        } else if (is(*option, "--ticks")) {
            choices.timed_ticks = count_of(option, 1, MAX_TICKS);
        } else if (is(*option, "--repeats")) {
            choices.repeats = count_of(option, 1, MAX_REPEATS);
        } else {
            other_option(*option, usage);
        }
    }
    return choices;
}

int main(int argc, char **argv) {
    Choices choices = read_choices(argc, argv);
    bool any = false;
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        if (choices.only && !is(choices.only, tables[i].name)) continue;
        tables[i].run(&choices);
        any = true;
    }
    if (!any) die("--only is '%s', but must be threads, movers, triangles or memory", choices.only);
    printf("\nns and bytes are for one mover. %d warm and %d timed ticks; median of %d.\n",
           choices.warm_ticks, choices.timed_ticks, choices.repeats);
    return 0;
}
