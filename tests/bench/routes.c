/* Times the building of a walkable surface and the planning of routes, with a table for each level.
 */
#include "options.h"
#include "router.h"
#include "support.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: scripts/bench routes [OPTION...]\n"
    "  --levels DIR   where dungeon.obj, nav_test.obj and their routes are; else the meadow's "
    "hills\n"
    "  --only NAME    one level of that folder: NAME.obj, with NAME_routes.csv\n"
    "  --row NAME     one row: detour or lope\n"
    "  --repeats N    runs of each row, of which the median is shown (9)";

/* Detour is first, because the line after it is compared with it. */
static const Router *const routers[] = {
#ifdef WITH_DETOUR
    &detour_router,
#endif
    &lope_router,
};

/* Each run plans every route so many times. */
enum { ROUTERS = sizeof routers / sizeof *routers, ROUNDS = 20 };

typedef struct Choices {
    const char *folder, *only, *row;
    int repeats;
} Choices;

typedef struct Line {
    const Router *router;
    double build_ms[MAX_REPEATS], route_us[MAX_REPEATS];
    int found;
    double mean_stretch, worst_stretch; /* a route's length over the reference */
} Line;

/* ---- Levels ---- */

static void add_trip(Level *level, lope_point from, lope_point to, double length) {
    if (level->trip_count == MAX_TRIPS) die("a level may have at most %d routes", MAX_TRIPS);
    level->from[level->trip_count] = from;
    level->to[level->trip_count] = to;
    level->lengths[level->trip_count++] = length;
}

static bool read_numbers(const char *text, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || (i + 1 < count && *end != ',')) return false;
        text = end + 1;
    }
    return true;
}

static void read_trips(Level *level, const char *name) {
    FILE *file = fopen(name, "r");
    if (!file) die("%s: %s", name, strerror(errno));
    char text[256];
    for (int line = 1; fgets(text, sizeof text, file); line++) {
        double n[7];
        if (read_numbers(text, n, 7) && n[6] > 0) {
            add_trip(level, (lope_point){n[0], n[1], n[2]}, (lope_point){n[3], n[4], n[5]}, n[6]);
        } else if (line > 1) {
            die("%s:%d: a row must be sx,sy,sz,gx,gy,gz,length", name, line);
        }
    }
    fclose(file);
    if (level->trip_count == 0) die("%s: it has no routes", name);
}

/* Between every two stops of examples/meadow/ride.lua. */
static void add_hill_trips(Level *level) {
    static const lope_point stops[] = {{-26, 0, 12}, {-24, 1, -4}, {-15, 1, -12}, {-2, 0, -10},
                                       {19, 2, -10}, {18, 0, 10},  {4, 0, 10},    {-8, 0, 4}};
    for (const lope_point *a = stops; a < stops + sizeof stops / sizeof *stops; a++) {
        for (const lope_point *b = stops; b < a; b++)
            add_trip(level, *a, *b, hypot(hypot(a->x - b->x, a->y - b->y), a->z - b->z));
    }
}

/* ---- Measuring ---- */

static void judge(Line *line, const Level *level, void *surface) {
    double sum = 0;
    line->found = 0;
    for (size_t i = 0; i < level->trip_count; i++) {
        double stretch =
            line->router->route(surface, level->from[i], level->to[i]) / level->lengths[i];
        line->found += stretch > 0;
        line->worst_stretch = fmax(line->worst_stretch, stretch);
        sum += stretch;
    }
    line->mean_stretch = sum / fmax(line->found, 1);
}

/* Never inlined, so that a profiler can pick out by this name exactly what is timed. */
__attribute__((noinline)) static double timed_routes(const Router *router, const Level *level,
                                                     void *surface) {
    double start = processor_ns();
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < level->trip_count; i++)
            router->route(surface, level->from[i], level->to[i]);
    }
    return (processor_ns() - start) / ROUNDS / (double)level->trip_count;
}

static void run_once(Line *line, const Level *level, int repeat) {
    double start = processor_ns();
    void *surface = line->router->build(level);
    line->build_ms[repeat] = (processor_ns() - start) / 1e6;
    judge(line, level, surface);
    line->route_us[repeat] = timed_routes(line->router, level, surface) / 1e3;
    line->router->destroy(surface);
}

/* `peers` is NULL with nothing to compare. */
static void print_time(double *times, double *peers, int repeats) {
    char range[32], ratio[16] = "-";
    double time = median(times, repeats);
    snprintf(range, sizeof range, "%.1f..%.1f", times[0], times[repeats - 1]);
    if (peers) snprintf(ratio, sizeof ratio, "%.2f", time / median(peers, repeats));
    printf(" %8.1f %14s %6s", time, range, ratio);
}

static void print_lines(Line *lines, int count, int repeats) {
    printf("%-14s %8s %14s %6s %8s %14s %6s %5s %6s %6s\n", "", "build ms", "range", "x peer",
           "route us", "range", "x peer", "found", "length", "worst");
    for (Line *line = lines; line < lines + count; line++) {
        printf("%-14s", line->router->title);
        print_time(line->build_ms, line > lines ? lines->build_ms : NULL, repeats);
        print_time(line->route_us, line > lines ? lines->route_us : NULL, repeats);
        printf(" %5d %6.3f %6.3f\n", line->found, line->mean_stretch, line->worst_stretch);
    }
}

/* The rows take turns, so that a noisy spell slows them alike. */
static void run(const char *file, Level *level, const Choices *choices) {
    Line lines[ROUTERS];
    int count = 0;
    for (int i = 0; i < ROUTERS; i++) {
        if (!choices->row || is(choices->row, routers[i]->name))
            lines[count++] = (Line){.router = routers[i]};
    }
    if (count == 0) die("this build has no row '%s'; see --help", choices->row);

    lope_obj *obj = read_obj(file);
    lope_obj_fill(obj, &level->mesh);
    printf("\n%s: %zu triangles, %zu routes; median of %d\n", strrchr(file, '/') + 1,
           level->mesh.triangle_count, level->trip_count, choices->repeats);
    fflush(stdout);
    for (int repeat = 0; repeat < choices->repeats; repeat++) {
        for (int i = 0; i < count; i++) run_once(&lines[i], level, repeat);
    }
    print_lines(lines, count, choices->repeats);
    lope_obj_destroy(obj);
}

static void run_level(const char *name, const Choices *choices) {
    Level level = {.mesh = lope_mesh_defaults()};
    char file[4096];
    snprintf(file, sizeof file, "%s/%s_routes.csv", choices->folder, name);
    read_trips(&level, file);
    snprintf(file, sizeof file, "%s/%s.obj", choices->folder, name);
    run(file, &level, choices);
}

static void run_hills(const Choices *choices) {
    Level level = {.mesh = lope_mesh_defaults()};
    add_hill_trips(&level);
    run(HILLS_FILE, &level, choices);
}

static Choices read_choices(int argc, char **argv) {
    Choices choices = {.repeats = 9};
    for (char **option = argv + 1; option < argv + argc; option += 2) {
        if (is(*option, "--levels")) {
            choices.folder = value_of(option);
        } else if (is(*option, "--only")) {
            choices.only = value_of(option);
        } else if (is(*option, "--row")) {
            choices.row = value_of(option);
        } else if (is(*option, "--repeats")) {
            choices.repeats = count_of(option, 1, MAX_REPEATS);
        } else {
            other_option(*option, usage);
        }
    }
    if (choices.only && !choices.folder) die("--only needs --levels DIR");
    return choices;
}

int main(int argc, char **argv) {
    Choices choices = read_choices(argc, argv);
    if (choices.only) {
        run_level(choices.only, &choices);
    } else if (choices.folder) {
        run_level("dungeon", &choices);
        run_level("nav_test", &choices);
    } else {
        run_hills(&choices);
    }
    printf(
        "\nbuild: from bare triangles. Recast covers the whole level, and Lope what can be walked\n"
        "to from the routes' starts. x peer: Lope's time over the peer's. length, worst: the mean\n"
        "and the largest of a route's length over %s. Detour's cuts through rises.\n",
        choices.folder ? "its row's" : "the straight line");
    return 0;
}
