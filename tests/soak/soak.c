/* Runs a scene for hours of its own time. It fails if memory or snapshots grow, a number is not
 * finite, a behaviour fails, or a mover is stuck or has left the level.
 *
 *     soak SCENE HOURS [SEED] */
#include <lope/script.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HZ = 30, PERIODS = 24, MOST_MOVERS = 16 };

#define LEVEL_SIZE 100.0 /* m from the origin */
#define ELSEWHERE 2.0    /* m: a mover that has gone this far is not stuck */
/* Seconds. A jam may hold a mover for 64 times blocked_time before it gives up; this is twice that.
 */
#define MOST_STILL 128.0
#define MOST_LOST 300.0 /* s without an arrival: it may be moving, but in circles */
/* The later half of a run may need this many more bytes than the earlier, since what is alive
 * varies with the guest, the routes and the collector. Over a day, a leak of 35 bytes a guest is
 * more. */
#define MOST_GROWTH 32768
/* Growth is judged only in a run this long. For its first hours, repairs are still reaching parts
 * of the surfaces that a snapshot has not had to hold. */
#define SETTLED_HOURS 12

typedef struct Watch {
    lope_mover mover;
    lope_point place;
    double moved_at, arrived_at;
} Watch;

/* The least of each in a period, which leaves out garbage that waits for the collector. */
typedef struct Sizes {
    size_t memory, snapshot;
} Sizes;

typedef struct Soak {
    lope_world *world;
    size_t bytes;
    Watch watches[MOST_MOVERS];
    double longest_still, longest_lost;
    unsigned long arrivals, blocks, swims, guests;
} Soak;

static void fail(const Soak *soak, const char *who, const char *what) {
    printf("not ok 1 - at %.1f s, %s: %s\n", lope_world_time(soak->world), who, what);
    exit(EXIT_FAILURE);
}

static void fail_mover(const Soak *soak, lope_mover mover, const char *what) {
    lope_point at = lope_mover_position(soak->world, mover);
    printf("# it is at (%.2f, %.2f, %.2f), in mode %s\n", at.x, at.y, at.z,
           lope_mover_mode(soak->world, mover));
    fail(soak, lope_mover_name(soak->world, mover), what);
}

static void *resize(void *user, void *memory, size_t old_size, size_t new_size) {
    Soak *soak = user;
    soak->bytes += new_size - old_size;
    if (new_size > 0) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

/* A new mover takes the watch of one that has gone. */
static Watch *watch_of(Soak *soak, lope_mover mover) {
    Watch *spare = NULL;
    for (Watch *watch = soak->watches; watch < soak->watches + MOST_MOVERS; watch++) {
        if (watch->mover.id == mover.id) return watch;
        if (!lope_mover_valid(soak->world, watch->mover)) spare = watch;
    }
    if (!spare) fail(soak, "the scene", "it has too many movers");
    double now = lope_world_time(soak->world);
    *spare = (Watch){mover, lope_mover_position(soak->world, mover), now, now};
    soak->guests++;
    return spare;
}

static double motion_of(const lope_world *world, lope_mover mover) {
    lope_frame frame = lope_mover_frame(world, mover);
    return lope_vec_length(lope_mover_velocity(world, mover)) + lope_vec_length(frame.up) +
           lope_vec_length(frame.forward) + lope_mover_bend(world, mover) +
           lope_mover_lean(world, mover) + lope_mover_stride_phase(world, mover);
}

static void check_mover(Soak *soak, lope_mover mover) {
    Watch *watch = watch_of(soak, mover);
    lope_point place = lope_mover_position(soak->world, mover);
    double now = lope_world_time(soak->world);
    if (!isfinite(lope_vec_length(place) + motion_of(soak->world, mover)))
        fail_mover(soak, mover, "a number is not finite");
    if (lope_vec_length(place) > LEVEL_SIZE) fail_mover(soak, mover, "it has left the level");
    soak->longest_still = fmax(soak->longest_still, now - watch->moved_at);
    soak->longest_lost = fmax(soak->longest_lost, now - watch->arrived_at);
    if (now - watch->moved_at > MOST_STILL) fail_mover(soak, mover, "it is stuck");
    if (now - watch->arrived_at > MOST_LOST) fail_mover(soak, mover, "it never arrives");
    if (lope_vec_distance(place, watch->place) > ELSEWHERE)
        watch->place = place, watch->moved_at = now;
}

static void check_movers(Soak *soak) {
    lope_mover movers[MOST_MOVERS];
    size_t count = lope_world_movers(soak->world, movers, MOST_MOVERS);
    if (count > MOST_MOVERS) fail(soak, "the scene", "it has too many movers");
    for (size_t i = 0; i < count; i++) check_mover(soak, movers[i]);
}

static void take_event(Soak *soak, const lope_event *event) {
    if (event->kind == LOPE_EVENT_ERROR) fail(soak, "a script", event->message);
    soak->blocks += event->kind == LOPE_EVENT_BLOCKED;
    soak->swims += event->kind == LOPE_EVENT_MODE && strcmp(event->to, "swim") == 0;
    if (event->kind != LOPE_EVENT_ARRIVE || !lope_mover_valid(soak->world, event->mover)) return;
    soak->arrivals++;
    watch_of(soak, event->mover)->arrived_at = event->time;
}

static void tick(Soak *soak) {
    lope_error error;
    if (!lope_world_step(soak->world, 1.0 / HZ, &error)) fail(soak, "a step", error.message);
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(soak->world, i)); i++) take_event(soak, event);
}

/* A restore checks every number of the world against its range. */
static void check_snapshot(const Soak *soak) {
    static unsigned char bytes[1 << 22];
    lope_error error = {.message = "it is too large"};
    size_t size = lope_world_save(soak->world, bytes, sizeof bytes, &error);
    if (size == 0 || size > sizeof bytes || !lope_world_restore(soak->world, bytes, size, &error))
        fail(soak, "a snapshot", error.message);
}

static Sizes run_period(Soak *soak, long seconds) {
    Sizes sizes = {.memory = SIZE_MAX};
    for (long ticks = 1; ticks <= seconds * HZ; ticks++) {
        tick(soak);
        if (soak->bytes < sizes.memory) sizes.memory = soak->bytes;
        if (ticks % HZ == 0) check_movers(soak);
    }
    sizes.snapshot = lope_world_save(soak->world, NULL, 0, NULL);
    return sizes;
}

static Sizes most_of(const Sizes *sizes, size_t count) {
    Sizes most = {0};
    for (size_t i = 0; i < count; i++) {
        if (sizes[i].memory > most.memory) most.memory = sizes[i].memory;
        if (sizes[i].snapshot > most.snapshot) most.snapshot = sizes[i].snapshot;
    }
    return most;
}

static void run(Soak *soak, double hours) {
    Sizes sizes[PERIODS];
    printf("#    hour     memory   snapshot   arrivals    blocked\n");
    for (size_t i = 0; i < PERIODS; i++) {
        sizes[i] = run_period(soak, lround(hours * 3600 / PERIODS));
        printf("# %7.2f %10zu %10zu %10lu %10lu\n", lope_world_time(soak->world) / 3600,
               sizes[i].memory, sizes[i].snapshot, soak->arrivals, soak->blocks);
        (void)fflush(stdout);
    }
    check_snapshot(soak);
    if (hours < SETTLED_HOURS) return;
    Sizes early = most_of(sizes, PERIODS / 2), late = most_of(sizes + PERIODS / 2, PERIODS / 2);
    if (late.memory > early.memory + MOST_GROWTH) fail(soak, "memory", "it grows");
    if (late.snapshot > early.snapshot + MOST_GROWTH) fail(soak, "a snapshot", "it grows");
}

static void report(const Soak *soak) {
    const lope_stats *stats = lope_world_stats(soak->world);
    printf("# %lu movers, %lu routes, %lu swims; %.0f s of processor time\n", soak->guests,
           (unsigned long)stats->routes, soak->swims, (double)clock() / CLOCKS_PER_SEC);
    printf("# at most %.0f s in one place, and %.0f s between arrivals\n", soak->longest_still,
           soak->longest_lost);
}

int main(int count, char **words) {
    static Soak soak;
    double hours = count == 3 || count == 4 ? strtod(words[2], NULL) : 0;
    if (!(hours > 0 && hours < 1e5))
        return (void)fputs("usage: soak SCENE HOURS [SEED]\n", stderr), 2;
    lope_error error;
    lope_world_def def = lope_world_defaults();
    def.allocator = &(lope_allocator){sizeof(lope_allocator), &soak, resize};
    def.seed = count == 4 ? strtoull(words[3], NULL, 10) : 0;
    soak.world = lope_world_create(&def, &error);
    lope_script *script = soak.world ? lope_script_create(soak.world, NULL, &error) : NULL;
    if (!script || !lope_script_run_scene(script, words[1], &error))
        fail(&soak, "the scene", error.message);
    run(&soak, hours);
    report(&soak);
    lope_script_destroy(script);
    lope_world_destroy(soak.world);
    printf("%s 1 - a soak gives back all its memory\n", soak.bytes ? "not ok" : "ok");
    return soak.bytes ? EXIT_FAILURE : EXIT_SUCCESS;
}
